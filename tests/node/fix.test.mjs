// `check --fix`, `--diff` and the library's edits. What each format makes of an edit is tested in tests/edit.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Project, TopicwiseError, unifiedDiff } from "topicwise";
import { mendedFiles, save } from "../../pkg/dist/cli/fixing.js";
import { setupOf } from "../../pkg/dist/cli/settings.js";
import { cli, folderWith, ruleIds, sources } from "../support.mjs";

const topics = (name, policy) =>
  `topicwise: 1\r\ntopics:\r\n  - name: ${name} # ours\r\n    config: { cleanup.policy: ${policy} }\r\n`;
const FAULTY = topics("my orders", "Compact");
const textOf = (cwd, path) => fs.readFileSync(join(cwd, path), "utf8");

test("--fix makes the safe fixes, and says how many more there are", () => {
  const cwd = folderWith({ "t.yaml": FAULTY });
  const before = cli(["check"], { cwd }).stdout;
  assert.match(before, /^1 can be fixed with topicwise check --fix\.\n1 more can .* --fix --unsafe-fixes\.$/m);
  const safe = cli(["check", "--fix"], { cwd });
  assert.deepEqual([safe.status, textOf(cwd, "t.yaml")], [1, topics("my orders", "compact")]);
  assert.match(safe.stdout, /^Fixed 1 finding\.\n1 more can be fixed with/m);
  const all = cli(["check", "--fix", "--unsafe-fixes", "--format", "json"], { cwd });
  assert.deepEqual([all.status, textOf(cwd, "t.yaml")], [0, topics("my-orders", "compact")]);
  assert.deepEqual(JSON.parse(all.stdout).fixed, { findings: 1, unsafe: true });
});

test("--diff changes nothing, and prints a patch that git applies", () => {
  const files = { "a b/t.yaml": FAULTY, "u.yaml": `\ufeff${topics("other", "Delete").trimEnd()}` };
  const [cwd, fixed] = [folderWith(files), folderWith(files)];
  const { status, stdout, stderr } = cli(["check", "--diff", "--unsafe-fixes"], { cwd });
  assert.deepEqual([status, stderr, textOf(cwd, "a b/t.yaml")], [1, "Would fix 3 findings.\n", FAULTY]);
  assert.equal(spawnSync("git", ["apply"], { cwd, input: stdout }).status, 0);
  cli(["check", "--fix", "--unsafe-fixes"], { cwd: fixed });
  for (const path of Object.keys(files)) assert.equal(textOf(cwd, path), textOf(fixed, path));
  const again = cli(["check", "--diff", "--unsafe-fixes"], { cwd });
  assert.deepEqual([again.status, again.stdout], [0, ""]);
});

test("a patch in a pipe gives a CI runner no commands", () => {
  const { stdout, stderr } = cli(["check", "--diff", "-"], { input: `${FAULTY}# ##[error]x \u001b[2J\r\n` });
  assert.ok(!stdout.includes("##[error]") && !stdout.includes("\u001b"), stdout);
  assert.match(stderr, /redirect it to a file/);
});

test("a patch shows no password that stands beside a fix", () => {
  const cwd = folderWith({
    "t.yaml": topics("payments", "Compact"),
    "sink.properties": "connector.class=a.Sink\nconnection.url=db://me:hunter2@db\ntopics=payment\n",
    "main.tf": `provider "kafka" { sasl_password = "hunter2" }
resource "kafka_topic" "b" {
  config = { "cleanup.policy" = "Compact" }
  name = "b"
  partitions = 1
  replication_factor = 3
}`,
  });
  const { status, stdout, stderr } = cli(["check", "--diff", "--unsafe-fixes"], { cwd });
  assert.deepEqual([status, stdout.includes("hunter2"), stdout.includes("+++ b/t.yaml")], [1, false, true]);
  assert.match(stderr, /leaves out main\.tf.*\n.*leaves out sink\.properties/);
});

test("a waived finding is not fixed", () => {
  const text = `# topicwise-ignore-file config-invalid-value\n${topics("a", "Compact")}`;
  const cwd = folderWith({ "t.yaml": text });
  assert.deepEqual([cli(["check", "--fix"], { cwd }).status, textOf(cwd, "t.yaml")], [0, text]);
});

test("a file behind a link is mended once, and the link stays", { skip: process.platform === "win32" }, () => {
  const cwd = folderWith({ "dev/t.yaml": topics("a", "Compact"), "prod/keep": "" });
  fs.symlinkSync("../dev/t.yaml", join(cwd, "prod/t.yaml"));
  assert.equal(cli(["check", "--fix"], { cwd }).status, 0);
  assert.ok(fs.lstatSync(join(cwd, "prod/t.yaml")).isSymbolicLink());
  assert.equal(textOf(cwd, "dev/t.yaml"), topics("a", "compact"));
});

test("a read-only file is left alone and named, and the others are mended", () => {
  const cwd = folderWith({ "t.yaml": topics("a", "Compact"), "u.yaml": topics("b", "Compact") });
  fs.chmodSync(join(cwd, "t.yaml"), 0o444);
  const { status, stdout, stderr } = cli(["check", "--fix"], { cwd });
  assert.deepEqual([status, textOf(cwd, "t.yaml")], [2, topics("a", "Compact")]);
  assert.match(stderr, /t\.yaml/);
  assert.match(stdout, /Fixed 1 finding/);
});

test("a file that changed meanwhile is left alone and named", async (context) => {
  const cwd = folderWith({ "t.yaml": FAULTY });
  const mended = await mendedFiles(setupOf(join(cwd, "topicwise.yaml"), "", {}), [cwd], true);
  fs.writeFileSync(join(cwd, "t.yaml"), "newer");
  const said = context.mock.method(process.stderr, "write", () => true);
  assert.deepEqual([mended.length, save(mended), textOf(cwd, "t.yaml")], [1, [], "newer"]);
  assert.match(said.mock.calls[0].arguments[0], /t\.yaml changed while/);
});

test("flags that do not go together", () => {
  for (const flags of [
    ["--unsafe-fixes"],
    ["--fix", "-"],
    ["--fix", "--write-baseline"],
    ["--fix", "--target", "kafka", "--target", "redpanda"],
  ]) {
    const cwd = folderWith({ "t.yaml": FAULTY });
    assert.deepEqual([cli(["check", ...flags], { cwd }).status, textOf(cwd, "t.yaml")], [2, FAULTY], flags.join(" "));
  }
});

test("fixes and edits change nothing until they are applied", () => {
  const project = new Project(sources({ "t.yaml": FAULTY }));
  assert.deepEqual(
    project
      .check()
      .diagnostics.map(({ fix }) => fix.safe)
      .sort(),
    [false, true],
  );
  const { ok, edits } = project.fixes({ unsafe: true });
  assert.deepEqual([ok, project.check().ok], [true, false]);
  assert.equal(project.apply(edits)[0].text, topics("my-orders", "compact"));
  const [file] = project.apply(
    project.editTopic({ name: "my-orders" }, { config: { "cleanup.policy": "delete" } }).edits,
  );
  assert.equal(Buffer.from(file.bytes).toString(), topics("my-orders", "delete"));
  assert.match(Buffer.from(unifiedDiff(file.path, undefined, file.bytes)).toString(), /^\+\+\+ b\/t\.yaml$/m);
  assert.deepEqual(ruleIds(project.editTopic({ name: "absent" }, { partitions: 3 })), ["edit-refused"]);
  project.apply(project.editTopic({ name: "my-orders" }, null).edits);
  assert.deepEqual(project.topics(), []);
});

test("misuse throws, and leaves the project as it was", () => {
  const project = new Project(sources({ "t.yaml": FAULTY }));
  const { edits } = project.fixes();
  for (const misuse of [
    () => project.editTopic({ name: "my orders" }),
    () => project.editTopic({ name: "my orders", vcluster: "x" }, null),
    () => project.editTopic({ name: "my orders", clustr: "x" }, null),
    () => project.editTopic({ name: "my orders" }, { partitons: 3 }),
    () => project.editTopic({ name: "my orders" }, { partitions: 1.5 }),
    () => project.fixes({ safe: true }),
    () => project.apply([...edits, ...edits]),
    () => project.apply([{ ...edits[0], location: { ...edits[0].location, line: 99, endLine: 99 } }]),
  ]) {
    assert.throws(misuse, TopicwiseError, String(misuse));
  }
  assert.deepEqual(project.fixes().edits, edits);
});
