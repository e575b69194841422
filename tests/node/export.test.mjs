import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { Cluster, check, exportCluster, exportFiles, listExportFormats, plan, read } from "topicwise";
import { HOSTILE_NAMES, planFile, strimzi } from "../definitions.mjs";
import { cli, folderWith, ruleIds, seeded, sources } from "../support.mjs";

const FILE_NAMES = Object.fromEntries(listExportFormats().map(({ format, fileName }) => [format, fileName]));
const KAFKA_FORMATS = Object.keys(FILE_NAMES).filter((format) => format !== "maprcli");
const filesOf = (topics, sections) => sources({ "in.yaml": planFile(topics, sections).replaceAll("{{", "{\\u007b") });
const exported = (files, format) => sources({ [FILE_NAMES[format]]: exportFiles(files, format) });
const essentials = (files) =>
  read(files).topics.map(({ name, partitions, replicationFactor, config }) => ({
    name,
    partitions,
    replicationFactor,
    config,
  }));

function randomTopics(seed) {
  const { pick, below, chance } = seeded(seed);
  const awkward = ["yes", "null", "No", "010", "1e5", "1.10", "-x", "_a", "A_b", "a-b", "a.b", "a..c", "x".repeat(249)];
  const values = {
    "retention.ms": ["-1", "604800000"],
    "max.compaction.lag.ms": ["9223372036854775807"],
    "cleanup.policy": ["compact,delete", "delete"],
    "min.cleanable.dirty.ratio": ["0.50", "0.001"],
    "leader.replication.throttled.replicas": ["*", "0:1,1:2"],
    preallocate: ["true"],
  };
  return awkward
    .filter(() => chance(0.7))
    .map((name) => ({
      name,
      partitions: chance(0.8) ? 1 + below(2000) : undefined,
      replicationFactor: chance(0.8) ? 3 : undefined,
      config: Object.fromEntries(
        Object.entries(values).flatMap(([key, own]) => (chance(0.4) ? [[key, pick(own)]] : [])),
      ),
    }));
}

for (const format of KAFKA_FORMATS) {
  test(`${format}: what is exported reads back as the same topics, with no fault`, () => {
    for (let seed = 1; seed <= 20; seed++) {
      const files = filesOf(randomTopics(seed));
      const back = exported(files, format);
      assert.deepEqual(essentials(back), essentials(files), back[0].text);
      assert.deepEqual(ruleIds(read(back), "error"), [], back[0].text);
    }
  });

  test(`${format}: no control character or template gets through`, () => {
    const text = exportFiles(filesOf(HOSTILE_NAMES.map((name) => ({ name, config: { [name]: name } }))), format);
    // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not get through
    assert.doesNotMatch(text, /[\u0000-\u0009\u000b-\u001f\u007f-\u009f]|^::/m);
    if (["plan", "strimzi", "conduktor", "terraform"].includes(format)) assert.doesNotMatch(text, /[$%{]\{/);
  });
}

test("a spreadsheet cell never starts a formula", () => {
  const text = exportFiles(
    filesOf(["=1+1", "+a", "-x", "@b", ' =c,"d"'].map((name) => ({ name, partitions: -1 }))),
    "csv",
  );
  assert.deepEqual(text.split("\n").slice(1, -1), ["'=1+1,-1,", "'+a,-1,", "'-x,-1,", "'@b,-1,", `"' =c,""d""",-1,`]);
});

test("a script hands each word to the tool as it is", { skip: process.platform === "win32" }, () => {
  const names = HOSTILE_NAMES.filter((name) => /^[ -~]*$/.test(name));
  for (const [format, tool, prefix] of [
    ["rpk", "rpk", ""],
    ["kafka-topics", "kafka-topics.sh", ""],
    ["maprcli", "maprcli", "/s:"],
  ]) {
    const own = names.filter((name) => !prefix || !name.includes("/"));
    const script = exportFiles(filesOf(own.map((name) => prefix + name)), format);
    const cwd = folderWith({ script, [tool]: "#!/bin/sh\nprintf '%s\\n' \"$@\"\n" });
    chmodSync(join(cwd, tool), 0o755);
    const run = spawnSync("sh", ["script"], {
      cwd,
      encoding: "utf8",
      env: { PATH: cwd + delimiter + process.env.PATH },
    });
    const words = run.stdout.split("\n").map((word) => word.replace(/^--topic=/, ""));
    assert.deepEqual(
      words.filter((word) => own.includes(word)),
      own,
      run.stderr,
    );
    assert.equal(existsSync(join(cwd, "hit")), false);
  }
});

const GATEWAY = {
  virtualClusters: [{ name: "team" }],
  concentrationRules: [{ name: "r", pattern: "log\\..*", physicalTopic: "shared", autoManaged: true }],
  acls: [
    { principal: "User:a", topic: "x", operation: "describeConfigs", patternType: "prefixed", permission: "deny" },
  ],
  clients: [{ name: "app", produces: ["log.a"], consumes: ["shared"] }],
};
const STREAMS = { streams: [{ path: "/a b", autoCreate: false, defaultPartitions: 4 }] };

test("a plan file holds everything, from files and from a cluster", () => {
  for (const files of [
    filesOf(["shared", "log.a", { name: "own", vCluster: "team", labels: { owner: "no" } }], GATEWAY),
    filesOf(["/a b:t"], { ...STREAMS, clients: [{ name: "app", defaultStream: "/a b", produces: ["t"] }] }),
  ]) {
    const { changes, otherChanges } = plan(files, exported(files, "plan"));
    assert.deepEqual([changes, otherChanges], [[], []]);
    const cluster = Cluster.fromFiles(files);
    const again = Cluster.fromFiles(sources({ "t.yaml": exportCluster(cluster, "plan") }));
    assert.deepEqual(again.toJSON(), cluster.toJSON());
  }
});

test("Conduktor resources keep the mappings, and a maprcli script the streams", () => {
  const files = filesOf(["log.a", "shared"], GATEWAY);
  assert.deepEqual(Cluster.fromFiles(exported(files, "conduktor")).mappings(), [
    { topic: "log.a", physicalTopic: "shared" },
  ]);
  const streamed = filesOf([{ name: "/a b:t", partitions: 2 }, "/a b:u"], STREAMS);
  assert.deepEqual(read(exported(streamed, "maprcli")).topics, read(streamed).topics);
  assert.deepEqual(plan(streamed, exported(streamed, "maprcli")).otherChanges, []);
  assert.throws(() => exportFiles(files, "maprcli"), /"log.a" is in no stream/);
});

test("Strimzi resources get names that are legal and distinct", () => {
  const back = exported(
    filesOf(["A_b", "a-b", "A-b", "_", "a-b-2"].map((name) => ({ name, cluster: "c" }))),
    "strimzi",
  );
  const names = [...back[0].text.matchAll(/^ {2}name: (.*)$/gm)].map(([, name]) => name);
  assert.deepEqual(names, ["a-b-3", "a-b", "a-b-4", "topic", "a-b-2"]);
  assert.deepEqual(ruleIds(check(back), "error"), []);
  assert.ok(read(back).topics.every(({ cluster }) => cluster === "c"));
});

test("Strimzi resources are of v1, unless the files use v1beta2 or Kafka is old", () => {
  const versionFor = (text) => /^apiVersion: .*\/(.*)$/m.exec(exportFiles(sources({ "t.yaml": text }), "strimzi"))[1];
  const current = strimzi("t").replace("v1beta2", "v1");
  const texts = [planFile(["t"]), current, `# was apiVersion: kafka.strimzi.io/v1beta2\n${current}`, strimzi("t")];
  assert.deepEqual(texts.map(versionFor), ["v1", "v1", "v1", "v1beta2"]);
  const onTarget = (target) => exportFiles(sources({ "t.yaml": planFile(["t"]) }), "strimzi", { target });
  assert.match(onTarget("kafka@4.0"), /strimzi.io\/v1beta2$/m);
  assert.match(onTarget("kafka@4.1"), /strimzi.io\/v1$/m);
});

test("the command says what is left out, and writes nothing of malformed files", () => {
  const files = { "a.yaml": planFile(["shared"], GATEWAY), "b.yaml": strimzi("t", { partitions: "{{ .n }}" }) };
  const { status, stdout, stderr } = cli(["export", "--format", "rpk"], { files });
  assert.equal(status, 0);
  for (const output of [stdout, stderr])
    assert.match(output, /not known are left out: "t"[\s\S]*no concentration rules: "r"/);
  const broken = cli(["export", "a.yaml"], { files: { "a.yaml": "topics: [" } });
  assert.deepEqual([broken.status, broken.stdout], [2, ""]);
  assert.match(broken.stderr, /cannot export: a\.yaml:\d+:\d+/);
  assert.throws(() => exportFiles([], "yaml"), /format.*strimzi/);
});
