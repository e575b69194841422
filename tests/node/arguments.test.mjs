// What the library makes of arguments that are not plain object literals.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import * as topicwise from "topicwise";

const { Cluster, Project, TopicwiseError, checkTopics } = topicwise;

function withOrders() {
  const cluster = new Cluster();
  cluster.createTopic({ name: "orders" });
  return cluster;
}

const shared = withOrders();
const admin = { createTopics() {} };
/** Each puts the value where an object belongs. */
const CALLS = [
  (value) => topicwise.validateName("a", value),
  (value) => topicwise.resolvePath("a", value),
  (value) => topicwise.check([], value),
  (value) => checkTopics([], value),
  (value) => checkTopics([{ name: "a", config: value }]),
  (value) => topicwise.listConfigKeys(value),
  (value) => topicwise.nameTemplates(value),
  (value) => topicwise.buildName(0, value, { policy: { name: { template: "{a}" } } }),
  (value) => topicwise.plan([], [], {}, value),
  (value) => topicwise.advise([], {}, value),
  (value) => topicwise.guardAdmin(admin, value, { readCluster: false }),
  (value) => topicwise.guardAdmin(admin, {}, value),
  (value) => new Project([], value),
  (value) => new Cluster(value),
  (value) => Cluster.fromJSON(value),
  (value) => Cluster.fromFiles([], {}, value),
  (value) => shared.deleteTopic("orders", value),
  (value) => shared.produce("orders", value),
  (value) => shared.produce("orders", { headers: value }),
  (value) => shared.consume("orders", value),
  (value) => shared.run("rpk topic delete orders", value),
];

test("exceptions from getters and proxies reach the caller, and wear nothing out", () => {
  const own = new Error("not configured");
  function fail() {
    throw own;
  }
  const getter = Object.defineProperty({}, "target", { get: fail, enumerable: true });
  for (const value of [getter, new Proxy({}, { ownKeys: fail })]) {
    for (const call of CALLS) {
      for (let round = 0; round < 1000; round++)
        assert.throws(
          () => call(value),
          (error) => error === own,
          `${call}`,
        );
    }
  }
  assert.equal(shared.listTopics().length, 1);
  assert.equal(checkTopics([{ name: "a b" }]).ok, false);
});

test("a promise or any other object that is not data is refused, and does not pass for empty", () => {
  // biome-ignore lint/suspicious/noThenProperty: it stands for another library's promise
  const thenable = Object.create({ then() {} });
  const values = [
    Promise.resolve({}),
    thenable,
    new Date(),
    new Set(),
    new WeakMap(),
    /a/,
    new Error(),
    new URL("a:b"),
  ];
  for (const value of values) {
    for (const call of CALLS)
      assert.throws(() => call(value), { name: "TopicwiseError", message: /plain data/ }, `${call}`);
  }
  assert.throws(() => checkTopics([{ name: "a", config: { k: () => 1 } }]), /topics\[0\]\.config\.k: .*function/);
});

test("an option counts however the object holds it", () => {
  class Options {
    get dryRun() {
      return true;
    }
    describe() {}
  }
  const holders = [
    new Options(),
    Object.create({ dryRun: true }),
    Object.create(Object.assign(Object.create(null), { dryRun: true })),
    Object.defineProperty({}, "dryRun", { value: true }),
    runInNewContext("({ dryRun: true })"),
    new Map([["dryRun", true]]),
  ];
  for (const options of holders) {
    const cluster = withOrders();
    const before = cluster.toJSON();
    assert.ok(cluster.deleteTopic("orders", options).ok);
    assert.ok(
      cluster.consume("orders", Object.assign(Object.create({ dryRun: true }), { details: true, client: "c" })).ok,
    );
    assert.throws(() => cluster.run("rpk topic delete orders", options), /unknown key "dryRun"/);
    assert.deepEqual(cluster.toJSON(), before);
  }
  const cluster = withOrders();
  assert.equal(cluster.produce("orders", Object.create({ partition: 5 })).ok, false);
});

test("a class may have getters of its own beside ours", () => {
  class Model {
    constructor(fields) {
      Object.assign(this, fields);
    }
    get isLarge() {
      return false;
    }
  }
  const topic = new Model({ name: "orders", partitions: 3, replicationFactor: 2 });
  assert.equal(checkTopics([topic], new Model({ brokers: 3, policy: new Model({}) })).ok, true);
  assert.equal(checkTopics([topic], new Model({ brokers: 1 })).ok, false);
  assert.throws(() => checkTopics([new Model({ name: "a", partitons: 3 })]), /unknown key "partitons"/);
  assert.throws(() => checkTopics([], new Map([["size", 3]])), /unknown key "size"/);
  const cluster = new Cluster(new Model({ brokers: 3 }));
  assert.ok(cluster.createTopic(topic, new Model({})).ok);
  assert.ok(cluster.produce("orders", new Model({ value: "a" })).ok);
  assert.equal(cluster.consume("orders", new Model({})).records.length, 1);
  assert.equal(cluster.run("rpk topic list", new Model({})).exitCode, 0);
  assert.ok(topicwise.guardAdmin(admin, new Model({ brokers: 3 }), new Model({ readCluster: false })));
});

test("numbers and text cross unchanged, or are refused", () => {
  const stored = (value) => {
    const cluster = new Cluster();
    cluster.adoptTopic({ name: "t", config: { k: value } });
    return cluster.listTopics()[0].config.k;
  };
  for (const value of [2n ** 63n - 1n, -(2n ** 63n), 2 ** 53 - 1, 0.1 + 0.2, 0.9238829120510785, false, '"\\\n😀']) {
    assert.equal(stored(value), String(value));
  }
  assert.equal(stored("a\ud800"), "a\ufffd");
  const circular = {};
  circular.self = circular;
  for (const value of [
    Number.NaN,
    Number.POSITIVE_INFINITY,
    2 ** 53,
    2n ** 64n,
    Symbol(),
    circular,
    new Array(2 ** 31),
  ]) {
    assert.throws(() => stored(value), TopicwiseError);
  }
});
