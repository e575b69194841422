import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { Cluster } from "topicwise";
import { bin, cli, folderWith, root } from "../support.mjs";

const fixture = readFileSync(join(root, "tests/fixtures/state-v1.json"), "utf8");
const onPosix = { skip: process.platform === "win32" };

function lab(files) {
  const cwd = folderWith(files);
  const file = join(cwd, "s.json");
  const cluster = () => Cluster.fromJSON(JSON.parse(readFileSync(file, "utf8")));
  return {
    cwd,
    file,
    cluster,
    names: () =>
      cluster()
        .listTopics()
        .map(({ name }) => name),
    sim: (args, options) => cli(["sim", "--state", "s.json", ...args], { cwd, ...options }),
  };
}

test("rpk creates a valid topic, refuses bad names, and keeps two that differ in case", () => {
  const { sim, names, cluster } = lab();
  const create = (...args) => sim(["rpk", "topic", "create", ...args]);
  const valid = create("my-valid-topic", "--partitions", "3", "--replication-factor", "3");
  assert.deepEqual([valid.status, valid.stdout], [0, "TOPIC           STATUS\nmy-valid-topic  OK\n"]);
  assert.match(valid.stderr, /--replicas/);
  const spaces = create("topic with spaces");
  assert.equal(spaces.status, 1);
  assert.match(spaces.stdout, /INVALID_TOPIC_EXCEPTION: topic name contains invalid characters/);
  const dots = create("my..topic");
  assert.equal(dots.status, 1);
  assert.match(dots.stdout, /POLICY_VIOLATION/);
  assert.deepEqual([create("My-Topic").status, create("my-topic").status], [0, 0]);
  assert.deepEqual(names(), ["My-Topic", "my-topic", "my-valid-topic"]);
  assert.match(cluster().target, /^redpanda@/);
});

test("without --state nothing is written", () => {
  const { status, cwd } = cli(["sim", "rpk", "topic", "create", "a"]);
  assert.deepEqual([status, readdirSync(cwd)], [0, []]);
});

test("topicwise's own option after the command is named", () => {
  const { status, stderr } = cli(["sim", "rpk", "topic", "list", "--state", "s.json"]);
  assert.deepEqual([status, /--state .* goes before the command/.test(stderr)], [2, true]);
});

test("the target is the settings', else the first tool's, and stays", () => {
  const first = lab();
  assert.deepEqual([first.sim(["help"]).status, first.sim(["rpk", "tpic"]).status, readdirSync(first.cwd)], [0, 2, []]);
  first.sim(["/opt/mapr/bin/maprcli", "stream", "create", "-path", "/s"]);
  assert.equal(first.cluster().target, "mapr");
  const other = first.sim(["--target", "kafka", "kafka-topics", "--list"]);
  assert.deepEqual([other.status, /another --target/.test(other.stderr)], [2, true]);

  const configured = lab({ "topicwise.yaml": "target: kafka@4.0\n" });
  assert.equal(configured.sim(["rpk", "topic", "create", "my..topic"]).status, 0);
  assert.equal(configured.cluster().target, "kafka@4.0");
  assert.equal(
    configured.sim(["--target", "kafka", "--brokers", "3", "rpk topic list"]).stderr.includes("differ"),
    false,
  );
  writeFileSync(join(configured.cwd, "topicwise.yaml"), "naming: strict\n");
  assert.match(configured.sim(["kafka-topics --list"]).stderr, /differ now: naming/);
});

test("standard input is a script, or a producer's records", () => {
  const { sim, cluster } = lab();
  const script = "rpk topic create a \\\n -p 1\n# note\nrpk topic produce a <<END\none\nEND\n";
  const saved = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`);
  assert.equal(sim([], { input: saved(script) }).status, 0);
  assert.equal(sim(["rpk", "topic", "produce", "a"], { input: Buffer.from([0xff, 0, 10]) }).status, 0);
  assert.deepEqual(
    cluster()
      .consume("a")
      .records.map(({ value }) => value),
    ["one", Uint8Array.of(0xff, 0)],
  );
  const binary = sim([], { input: Buffer.from([0, 0, 0, 1]) });
  assert.deepEqual([binary.status, binary.stderr], [2, "topicwise: standard input is a binary file, not text\n"]);
});

test("--load creates and updates what files define, and reports what is refused", () => {
  const plan = (partitions) => `topics:
  - { name: c-1, partitions: ${partitions} }
  - { name: backing }
  - { name: "no good" }
concentrationRules: [{ name: r, pattern: "c-.*", physicalTopic: backing }]
`;
  const { sim, cluster, cwd } = lab({ "plan.yaml": plan(2), "streams.yaml": "streams: [{ path: /s }]\n" });
  const first = sim(["--load", "plan.yaml", "gateway", "mappings"]);
  assert.equal(first.status, 1);
  assert.match(first.stdout, /passthrough +c-1 +backing/);
  assert.match(
    first.stderr,
    /^plan\.yaml:4:\d+: error\[name-invalid-characters\].*Loaded 3 definitions into kafka@[\d.]+, and left out 1\.\n$/s,
  );
  writeFileSync(join(cwd, "plan.yaml"), plan(5));
  sim(["--load", "plan.yaml"]);
  assert.equal(cluster().describeTopic("c-1").partitions, 5);
  assert.match(cli(["sim", "--load", "streams.yaml", "maprcli stream list"], { cwd }).stdout, /^\/s /m);
  assert.match(sim(["--load", "absent.yaml"]).stderr, /^topicwise: cannot read absent\.yaml/);
});

test("a new state keeps the Conduktor policies that it is loaded with", () => {
  const policy = `apiVersion: gateway/v2
kind: Interceptor
metadata: { name: few-partitions }
spec:
  pluginClass: io.conduktor.gateway.interceptor.safeguard.CreateTopicPolicyPlugin
  config: { numPartition: { min: 1, max: 3 } }
`;
  const [fresh, older] = [lab({ "policy.yaml": policy }), lab({ "policy.yaml": policy, "s.json": fixture })];
  assert.doesNotMatch(fresh.sim(["--load", "policy.yaml"]).stderr, /does not apply/);
  assert.match(fresh.sim(["rpk topic create roads -p 100"]).stdout, /POLICY_VIOLATION/);
  assert.match(older.sim(["--load", "policy.yaml"]).stderr, /does not apply/);
});

test("the version 1 fixture opens, with everything that it holds", () => {
  const { sim, file, cluster } = lab({ "s.json": fixture });
  const { status, stdout } = sim([String.raw`rpk topic consume c-1 --vcluster teamA -f '%p %o %k %v%h{ %k=%v}\n'`]);
  assert.deepEqual([status, stdout], [0, "4 0 ada one trace=7\n"]);
  assert.equal(readFileSync(file, "utf8"), fixture, "reading rewrites nothing");
  const opened = cluster();
  assert.equal(opened.target, "kafka@4.3");
  assert.deepEqual(opened.consume("old orders").records[0].value, Uint8Array.of(0, 255));
  assert.deepEqual([opened.listAcls().length, opened.listClients()[0].name], [1, "ingest"]);
  assert.equal(opened.produce("c-1", { partition: 4 }, { vCluster: "teamA" }).offset, 1);
});

test("a damaged or newer file is refused and left untouched", () => {
  const edited = (edit) => JSON.stringify(edit(JSON.parse(fixture)));
  for (const [text, message] of [
    ["", /it is empty/],
    [fixture.slice(0, 200), /not valid JSON/],
    ["\0\0\0\0", /not valid JSON/],
    ["[]", /not a saved topicwise state/],
    [edited((state) => ({ ...state, topicwiseState: 2 })), /newer topicwise/],
    [edited((state) => ({ ...state, topics: state.topics.slice(1) })), /backing topic is missing/],
    [edited((state) => ({ ...state, topics: [...state.topics, state.topics[0]] })), /damaged/],
  ]) {
    const { sim, file, cwd } = lab({ "s.json": text });
    const { status, stdout, stderr } = sim(["rpk topic create a"]);
    assert.deepEqual([status, stdout, readFileSync(file, "utf8"), readdirSync(cwd)], [2, "", text, ["s.json"]]);
    assert.match(stderr, /^topicwise: s\.json: [^\n]*\n$/);
    assert.match(stderr, message);
  }
});

test("a state that cannot be written is an error, and no success is printed", () => {
  const { status, stdout, stderr } = cli(["sim", "--state", "absent/s.json", "rpk topic create a"]);
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /^topicwise: cannot write absent\/s\.json: no such file/);
  assert.match(cli(["sim", "--state", ".", "rpk topic list"]).stderr, /not a regular file/);
});

test("a link stays a link, and the file keeps its mode", onPosix, () => {
  const { sim, file, cwd, names } = lab();
  symlinkSync("real.json", file);
  sim(["rpk topic create a"]);
  chmodSync(file, 0o600);
  sim(["rpk topic create b"]);
  assert.deepEqual([lstatSync(file).isSymbolicLink(), statSync(join(cwd, "real.json")).mode & 0o777], [true, 0o600]);
  assert.deepEqual(names(), ["a", "b"]);
});

test("20 processes on one file lose no topic", async () => {
  const { cwd, names } = lab();
  const wanted = Array.from({ length: 20 }, (_, index) => `topic-${10 + index}`);
  const create = (name) =>
    promisify(execFile)(process.execPath, [bin, "sim", "--state", "s.json", "rpk", "topic", "create", name], { cwd });
  await Promise.all(wanted.map(create));
  assert.deepEqual([names(), readdirSync(cwd)], [wanted, ["s.json"]]);
});

test("kill -9 at each step leaves the old state or the new, and no lock in the way", onPosix, () => {
  const preload = join(root, "tests/node/support/kill-at-step.mjs");
  const seen = new Set();
  for (let step = 1; ; step++) {
    const { sim, cwd, names } = lab({ "s.json": fixture });
    const before = names();
    const { signal } = spawnSync(
      process.execPath,
      ["--import", preload, bin, "sim", "--state", "s.json", "rpk topic create y"],
      {
        cwd,
        env: { ...process.env, KILL_AT: String(step) },
      },
    );
    if (signal !== "SIGKILL") break;
    const isSaved = names().includes("y");
    seen.add(isSaved);
    assert.equal(sim(["rpk topic create z"]).status, 0);
    assert.deepEqual([names(), readdirSync(cwd)], [[...before, ...(isSaved ? ["y"] : []), "z"], ["s.json"]]);
  }
  assert.deepEqual([...seen], [false, true], "it was killed both before and after the rename");
});

test("an old ticket from another machine does not block", () => {
  const { sim, file, cwd } = lab();
  const ticket = join(`${file}.lock`, "00000000-1-1-000000000000");
  mkdirSync(`${file}.lock`);
  writeFileSync(ticket, "");
  utimesSync(ticket, 1, 1);
  assert.deepEqual([sim(["rpk topic create a"]).status, readdirSync(cwd)], [0, ["s.json"]]);
});

test("the prompt takes commands, continued lines, pipes and typed records", () => {
  const { cwd, cluster } = lab({ "terminal.cjs": "process.stdin.isTTY = true;" });
  const input =
    "oops\nrpk topic create \\\n a\necho one | rpk topic produce a\nrpk topic produce a\ntwo\n\nexit\nrpk topic delete a\n";
  const args = ["--require", "./terminal.cjs", bin, "sim", "--state", "s.json"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, input, encoding: "utf8" });
  assert.equal(status, 0);
  assert.match(stdout, /topicwise> /);
  assert.match(stderr, /unknown command "oops"/);
  assert.deepEqual(
    cluster()
      .consume("a")
      .records.map(({ value }) => value),
    ["one", "two"],
  );
});

for (const [name, expected] of Object.entries({
  "redpanda-names": [
    /my\.\.topic +POLICY_VIOLATION/,
    /^hello$/m,
    /My-Topic +1 +1\nmy-topic +1 +1\nmy-valid-topic +3 +3\n$/,
  ],
  "mapr-streams": [/^strain 12\nstrain 14\n#/m, /^bridge +4 .*\ntunnel +4 .*\n#/m, /--list\n\/archive:bridge\n$/],
  concentration: [
    /concentration-audit partition 0 offset 0: login/,
    /offset 2: login PDK_originalPartition=0 PDK_originalTopic=concentration-audit/,
    /teamA\nstate-carts ada=full\nstate-users ada=active\n$/,
  ],
})) {
  test(`the ${name} walk-through goes as it tells`, () => {
    const { status, stdout, stderr } = cli(["sim", "--echo", "--script", `examples/walkthroughs/${name}.sim`], {
      cwd: root,
    });
    assert.equal(status, 0, stderr);
    for (const pattern of expected) assert.match(stdout, pattern);
  });
}
