import assert from "node:assert/strict";
import { test } from "node:test";
import { check, Project, plan, TopicwiseError } from "topicwise";
import { cli, folderWith, sources } from "../support.mjs";

const topics = (partitions) => ({ path: "topics.yaml", text: `topics: [{ name: orders, partitions: ${partitions} }]` });
const rules = (report) => report.diagnostics.map(({ rule }) => rule);

test("a project follows its edits, and answers as the functions do", () => {
  const project = new Project([topics(0)], { target: "redpanda" });
  assert.deepEqual(project.check(), check([topics(0)], { target: "redpanda" }));
  project.setFile(topics(6));
  assert.equal(project.check().ok, true);
  assert.equal(project.topics()[0].partitions, 6);
  assert.equal(project.cluster().describeTopic("orders").partitions, 6);
  assert.deepEqual(project.plan(new Project([topics(9)])), plan([topics(9)], [topics(6)], { target: "redpanda" }));
  assert.deepEqual(project.plan(project).changes, []);
  assert.deepEqual([project.removeFile("topics.yaml"), project.removeFile("topics.yaml")], [true, false]);
  assert.deepEqual(project.topics(), []);
});

test("settings come from among the files unless they are given", () => {
  const settings = {
    path: "topicwise.yaml",
    discovered: true,
    text: "policy: { partitions: { max: 2 } }\nclusters: [{ name: a, paths: ['*'], brokers: 5 }]",
  };
  assert.equal(new Project([topics(3), settings]).check().ok, false);
  assert.equal(new Project([topics(3), settings], {}).check().ok, true);
  assert.deepEqual(new Project([topics(3), settings]).settings("a"), {
    policy: { partitions: { max: 2 } },
    brokers: 5,
  });

  const project = new Project([topics(3), { ...settings, text: "brokers: many" }]);
  assert.throws(() => project.check(), /^TopicwiseError: topicwise.yaml:1:10: /);
  project.removeFile("topicwise.yaml");
  assert.equal(project.check().ok, true);
});

test("misuse throws and leaves the project usable", () => {
  const project = new Project([topics(3)]);
  for (const misuse of [
    () => project.setFile({ path: "a.yaml" }),
    () => project.removeFile(7),
    () => project.plan([topics(1)]),
    () => project.plan(project, { alow: [] }),
    () => project.cluster("absent"),
    () => project.export("xml"),
    () => new Project("topics.yaml"),
  ]) {
    assert.throws(misuse, TopicwiseError);
  }
  project.setFile(topics(4));
  assert.match(project.export("csv"), /orders,4/);
  project.dispose();
  assert.throws(() => project.check(), /disposed/);
});

const terraform = {
  "env/main.tf": `locals { path = "\${path.module}/../data/list.yaml" }
module "m" { source = "../modules/outer" }
resource "kafka_topic" "t" {
  for_each = yamldecode(file(local.path))
  name = each.key
  partitions = each.value
  replication_factor = 1
}`,
  "data/list.yaml": "from-data: 3",
  "modules/outer/main.tf": 'module "inner" { source = "../inner" }',
  "modules/inner/main.tf":
    'resource "kafka_topic" "t" {\n name = "from-module"\n partitions = 1\n replication_factor = 1\n}',
};

test("wantedFiles names what readers refer to, until it is given", () => {
  const [main, data] = sources(terraform);
  const project = new Project([main]);
  assert.ok(project.wantedFiles().includes("modules/outer/*.tf"));
  assert.ok(project.wantedFiles().includes("data/list.yaml"));
  assert.deepEqual(rules(project.check()), ["template-unchecked"]);
  project.setFile({ ...data, supporting: true });
  assert.ok(!project.wantedFiles().includes("data/list.yaml"));
  assert.equal(project.topics()[0].name, "from-data");
});

test("a named file, its folder and the repository give the same topics", () => {
  const folder = folderWith(terraform);
  for (const [path, cwd] of [
    ["env/main.tf", ""],
    ["env", ""],
    [".", ""],
    ["main.tf", "/env"],
    [`${folder}/env/main.tf`, "/data"],
  ]) {
    const listed = JSON.parse(cli(["list", path, "--format", "json"], { cwd: folder + cwd }).stdout);
    assert.deepEqual(
      listed.map(({ name }) => name),
      ["from-module", "from-data"],
      path,
    );
  }
});

test("JSON names a cluster by its addresses, with the label beside them", () => {
  const address = "b-1.bus.x1y2z3.c4.kafka.eu-west-1.amazonaws.com:9092";
  const version = (partitions) =>
    sources({
      "main.tf": `provider "kafka" {\n bootstrap_servers = ["${address}"]\n}
        resource "kafka_topic" "a" {\n name = "a"\n partitions = ${partitions}\n replication_factor = 3\n}`,
    });
  const { targets, diagnostics, changes } = plan(version(6), version(3));
  const shrinking = diagnostics.find(({ severity }) => severity === "error");
  const refusal = check(version(0)).diagnostics.find(({ rule }) => rule === "partitions-invalid");
  for (const { cluster, clusterLabel } of [targets[0], shrinking, changes[0], refusal])
    assert.deepEqual([cluster, clusterLabel], [address, "bus.x1y2z3"]);
});
