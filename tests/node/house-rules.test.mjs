// Rules in CEL through each front door. tests/check/house_rules.rs has what they mean.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Cluster, check, checkTopics, guardAdmin, listRules, Project, validateName } from "topicwise";
import { cli, corpus, folderWith, sources } from "../support.mjs";

const rule = {
  id: "few-partitions",
  require: "topic.partitions <= 6",
  message: "use at most 6 partitions",
  help: "ask the platform team",
};
const settings = { policy: { rules: [rule] } };
const topics = `topics:
  - { name: small, partitions: 3, replicationFactor: 3 }
  - { name: large, partitions: 12, replicationFactor: 3, labels: { tier: gold } }
`;

test("the command line explains a rule, describes it in SARIF and baselines it", () => {
  const cwd = folderWith({ "topicwise.yaml": JSON.stringify(settings), "topics.yaml": topics });
  const explained = cli(["explain", rule.id], { cwd }).stdout.replaceAll("\n", " ");
  for (const part of [rule.message, rule.require, rule.help]) assert.ok(explained.includes(part), explained);
  assert.match(cli(["explain"], { cwd }).stdout, /^few-partitions +policy +error +use at most 6 partitions$/m);

  const [{ tool, results }] = JSON.parse(cli(["check", "--format", "sarif"], { cwd }).stdout).runs;
  const { ruleIndex } = results.find(({ ruleId }) => ruleId === rule.id);
  assert.equal(tool.driver.rules[ruleIndex].shortDescription.text, rule.message);

  assert.equal(cli(["check"], { cwd }).status, 1);
  cli(["check", "--write-baseline"], { cwd });
  assert.equal(cli(["check"], { cwd }).status, 0);
});

test("a baseline lists every value that a rule read, so a worse breach is new", () => {
  const rules = [{ ...rule, when: "topic.replicationFactor > 1" }];
  const cwd = folderWith({ "topicwise.yaml": JSON.stringify({ policy: { rules } }), "topics.yaml": topics });
  cli(["check", "--write-baseline"], { cwd });
  writeFileSync(join(cwd, "topics.yaml"), topics.replaceAll("replicationFactor: 3", "replicationFactor: 4"));
  assert.equal(cli(["check"], { cwd }).status, 1);
});

test("broken settings do not keep a built-in rule from being explained", () => {
  const cwd = folderWith({ "topicwise.yaml": "policy: { rules: [{ id: a-b, message: m, require: '(' }] }" });
  assert.equal(cli(["explain", "single-replica"], { cwd }).status, 0);
  assert.match(cli(["explain", "a-b"], { cwd }).stderr, /topicwise\.yaml:1:\d+: .*not valid CEL/);
});

test("listRules adds the rules of the settings", () => {
  assert.equal(listRules(settings).length, listRules().length + 1);
  assert.equal(listRules(settings).at(-1).summary, rule.message);
});

test("a simulated change is refused only for a rule whose values it touches, and a saved state keeps the rules", () => {
  const gently = { id: "keep-it", when: "before != null", message: "m" };
  gently.require = 'topic.config["retention.ms"] >= before.config["retention.ms"]';
  const first = new Cluster({ policy: { rules: [rule, gently] }, existing: [{ name: "old", partitions: 12 }] });
  const cluster = Cluster.fromJSON(first.toJSON());
  assert.equal(cluster.alterConfig("old", { set: { "retention.ms": 999999999 } }).ok, true);
  assert.equal(cluster.alterConfig("old", { set: { "retention.ms": 1 } }).error, "POLICY_VIOLATION");
  assert.equal(cluster.addPartitions("old", { total: 13 }).error, "POLICY_VIOLATION");
});

test("the admin guard and validateName apply them", async () => {
  const admin = guardAdmin({ createTopics: async () => true }, settings, { readCluster: false, onFindings() {} });
  assert.equal(await admin.createTopics({ topics: [{ topic: "a", numPartitions: 6 }] }), true);
  await assert.rejects(admin.createTopics({ topics: [{ topic: "a", numPartitions: 7 }] }), /\[few-partitions\]/);
  const named = (require) => validateName("a", { policy: { rules: [{ ...rule, require }] } }).ok;
  assert.equal(named("size(topic.name) > 1"), false);
  assert.equal(named("size(topic.name) > 1 || topic.partitions > 1"), true);
});

test("tryRule tells what an unfinished rule would catch, or what is wrong with it", () => {
  const waivers = [{ topic: "*", reason: "r", until: "2999-01-01" }];
  const own = { rules: { [rule.id]: "off" }, policy: { rules: [rule], waivers } };
  const project = new Project(sources({ "topics.yaml": topics }), own);
  const outcome = (draft) => {
    const { errors, caught, undecided } = project.tryRule(draft);
    return [errors.map(({ key }) => key), caught.map(({ topic }) => topic), undecided.map(({ rule }) => rule)];
  };
  assert.deepEqual(outcome(rule), [[], ["large"], []]);
  assert.deepEqual(outcome({ id: "", when: " ", require: "topic.partitions > 3" }), [[], ["small"], []]);
  assert.deepEqual(outcome({ require: "topic.labels.tier == 'x'" }), [[], ["large"], ["policy-rule-failed"]]);
  assert.deepEqual(outcome({ ...rule, id: "single-replica", field: "x" }), [["id", "field"], ["large"], []]);
  assert.deepEqual(outcome({ ...rule, examples: { fail: [{ partitions: 1 }] } }), [["examples"], ["large"], []]);
  assert.deepEqual(outcome({ when: "(", require: ")" }), [["when", "require"], [], []]);
  assert.deepEqual(outcome({}), [["require"], [], []]);
  assert.deepEqual(outcome({ ...rule, colour: "red" }), [[""], [], []]);
  const require = "'😀' != topic.nam";
  const [{ range }] = project.tryRule({ require }).errors;
  assert.equal(require.slice(range.start, range.end), "nam");
  assert.equal(project.tryRule(rule).caught[0].location.line, 3);
});

test("the deepest and the costliest expressions leave the engine whole", () => {
  const run = (require) => checkTopics([{ name: "a" }], { policy: { rules: [{ ...rule, require }] } });
  assert.equal(run(`${"[1].all(x, ".repeat(23)}true${")".repeat(23)}`).ok, true);
  assert.equal(run(`${"dyn(".repeat(46)}true${")".repeat(46)}`).ok, true);
  for (const deep of ["(".repeat(4000), `1${"+1".repeat(2000)}`, `'a'${".trim()".repeat(500)}`, "{1:".repeat(1000)]) {
    assert.throws(() => run(deep), /limit of 48 levels/);
  }
  assert.throws(() => run(" ".repeat(4097)), /limit of 4096 characters/);
  assert.throws(() => run(`['ab']${".map(s, s + s + s + s)".repeat(30)} == []`), /limit of 1000000 steps/);
  assert.equal(run("true").ok, true);
});

test("the ResourcePolicy of the corpus gives the verdicts that its messages describe", { skip: !corpus }, () => {
  const policy = readFileSync(join(corpus, "conduktor/resource-policy-cel.yml"), "utf8");
  const spec = { policyRef: ["topic-rules-prod"], resources: [{ type: "TOPIC", name: "a" }] };
  const instance = { apiVersion: "self-serve/v1", kind: "ApplicationInstance", metadata: { name: "i" }, spec };
  const good = { "retention.ms": 3600000, "min.insync.replicas": 2 };
  const fields = (changes) => {
    const spec = { partitions: 12, replicationFactor: 3, configs: good, ...changes };
    const topic = { apiVersion: "kafka/v2", kind: "Topic", metadata: { name: "a", cluster: "c" }, spec };
    const files = { "p.yaml": policy, "i.yaml": JSON.stringify(instance), "t.yaml": JSON.stringify(topic) };
    const { diagnostics } = check(sources(files), { brokers: 9 });
    return diagnostics.filter(({ rule }) => rule.includes("policy")).map(({ field }) => field);
  };
  assert.deepEqual(fields({}), []);
  assert.deepEqual(fields({ replicationFactor: 4 }), ["replicationFactor"]);
  assert.deepEqual(fields({ partitions: 13 }), ["partitions"]);
  assert.deepEqual(fields({ configs: { ...good, "retention.ms": 3599999 } }), ["config.retention.ms"]);
  assert.deepEqual(fields({ configs: {} }), ["config.retention.ms", "config.min.insync.replicas"]);
});
