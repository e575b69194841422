// How long the command takes to refuse a file that is past a limit, and its peak resident memory.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { bin, folderWith } from "../tests/support.mjs";
import { row } from "./measure.mjs";

const MiB = 2 ** 20;
const REPORT_MEMORY = new URL("report-memory.mjs", import.meta.url).href;

/** As many numbered pieces as fit in so many MiB. */
function filled(mebibytes, piece) {
  const buffer = Buffer.allocUnsafe(mebibytes * MiB);
  for (let index = 0, at = 0; ; index++) {
    const text = piece(index);
    if (at + text.length > buffer.length) return buffer.toString("latin1", 0, at);
    at += buffer.write(text, at, "latin1");
  }
}

const repeated = (count, piece) => Array.from({ length: count }, (_, index) => piece(index)).join("");
const resource = (body) => `resource "kafka_topic" "t" {\n${body}\n}\n`;
const USER =
  "apiVersion: kafka.strimzi.io/v1\nkind: KafkaUser\nmetadata: { name: a }\nspec:\n  authorization:\n    acls:\n";
const create = (name) => `kafka-topics.sh --bootstrap-server k:9092 --create --topic ${name}`;

// By kind of limit, then by file name.
const FILES = {
  size: {
    "large.yaml": () => `topics: []\n#${"x".repeat(257 * MiB)}`,
    "large.sh": () => filled(250, (index) => `${create(`t${index}`)}\n`),
    "templated.yaml": () => `kind: KafkaTopic\n${filled(250, (index) => `k${index}: {{ .Values.a }}\n`)}`,
    "wide.csv": () => `topic,partitions\na,1${",".repeat(250 * MiB)}\n`,
  },
  nesting: {
    "brackets.yaml": () => `topics: ${"[".repeat(250 * MiB)}`,
    "dashes.yaml": () => `topics:\n${"- ".repeat(125 * MiB)}`,
    "deep.json": () => '{"topics":'.repeat(25 * MiB),
    "deep.tf": () => resource(`name = ${"(".repeat(250 * MiB)}`),
  },
  expansion: {
    "aliases.yaml": () =>
      `topicwise: 1\nx-0: &l0 a\n${repeated(30, (at) => `x-${at + 1}: &l${at + 1} [${Array(9).fill(`*l${at}`)}]\n`)}`,
    "aliased-text.yaml": () =>
      `topicwise: 1\nx-a: &a ${"x".repeat(MiB)}\ntopics:\n${"- { name: *a }\n".repeat(100_000)}`,
    "count.tf": () => resource('count = 2000000000\nname = "t"'),
    "loops.tf": () =>
      resource("name = length([for a in range(1000) : [for b in range(1000) : [for c in range(1000) : c]]])"),
    "doubling.tf": () =>
      `locals {\nl0 = "ab"\n${repeated(40, (at) => `l${at + 1} = "\${local.l${at}}\${local.l${at}}"\n`)}}\n${resource("name = local.l40")}`,
    "loops.sh": () =>
      `${repeated(9, (at) => `for v${at} in 0 1 2 3 4 5 6 7 8 9; do\n`)}x=$v0\n${"done\n".repeat(9)}${create("$x")}\n`,
  },
  count: {
    "topics.yaml": () => `topics:\n${filled(250, (index) => `- name: t${index}\n`)}`,
    "topics.json": () => `{"topics":[${filled(250, (index) => `{"name":"t${index}"},`)}{"name":"a"}]}`,
    "escaped.json": () => `{"topics":[${filled(250, (index) => `{"name":"\\u0074${index}"},`)}{"name":"a"}]}`,
    "resources.yaml": () =>
      filled(250, (index) => `---\napiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic\nmetadata: { name: t${index} }\n`),
    "topics.csv": () => `topic,partitions\n${filled(250, (index) => `t${index},1\n`)}`,
    "topics.tf": () => filled(250, (index) => `resource "kafka_topic" "t${index}" {\n  name = "t${index}"\n}\n`),
    "names.txt": () => filled(250, (index) => `t${index}\n`),
    "rpk.txt": () => `NAME  PARTITIONS  REPLICAS\n${filled(250, (index) => `t${index}  1  1\n`)}`,
    "described.txt": () =>
      filled(250, (index) => `Topic: t${index}\tPartitionCount: 1\tReplicationFactor: 1\tConfigs: \n`),
    "kcat.txt": () => filled(250, (index) => `  topic "t${index}" with 0 partitions:\n`),
    "values.yaml": () => `topicwise: 1\nx-many:\n${`- [${Array(99).fill("a")}]\n`.repeat(MiB)}`,
    "repeated-keys.yaml": () => `topics: []\n${"a: 1\n".repeat(50 * MiB)}`,
    "unknown-keys.yaml": () => `topicwise: 1\n${repeated(900_000, (index) => `k${index}: 1\n`)}`,
    "compose.yaml": () => `services:\n${filled(250, (index) => `  s${index}: { command: ${create(`t${index}`)} }\n`)}`,
    Makefile: () => `topics:\n${filled(250, (index) => `\t${create(`t${index}`)}\n`)}`,
    "acls.yaml": () =>
      `${USER}${filled(250, (index) => `    - resource: { type: topic, name: t${index} }\n      operations: [Read]\n`)}`,
    "sink.properties": () => `connector.class=a.Sink\ntopics=${filled(250, (index) => `t${index},`)}t\n`,
    "comments.yaml": () => `topics: [{ name: a }]\n${"# topicwise-ignore name-collision\n".repeat(7 * MiB)}`,
  },
};

function refuse(name, text) {
  const cwd = folderWith({ [name]: text });
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, bin, "check", name], {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    maxBuffer: 512 * MiB,
    timeout: 30_000,
    killSignal: "SIGKILL",
  });
  const seconds = (performance.now() - start) / 1000;
  rmSync(cwd, { recursive: true });
  const said = output[1] + output[2];
  assert.ok(status === 2 && said.includes("the limit of"), `${name} was not refused: ${said.slice(0, 500)}`);
  return { seconds, mebibytes: Math.round(output[3] / 1024) };
}

export function refusals() {
  for (const [kind, files] of Object.entries(FILES)) {
    for (const [name, text] of Object.entries(files)) {
      const { seconds, mebibytes } = refuse(name, text());
      // A count takes as long as reading that many.
      const isMet = mebibytes < 2048 && (kind === "count" || seconds <= 2);
      row(`refusing \`${name}\` (${kind})`, `${seconds.toFixed(1)} s`, "", `${mebibytes} MiB resident`, isMet);
    }
  }
}
