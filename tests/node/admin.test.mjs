// The admin guard round a stand-in client. tests/kafka/live/admin.mjs tests it on a real broker.
import assert from "node:assert/strict";
import { test } from "node:test";
import { guardAdmin, plan, RequestRefusedError, TopicwiseError } from "topicwise";
import { ruleIds, sources } from "../support.mjs";

const [TOPIC, BROKER] = [2, 4];
const entries = (config) => Object.entries(config).map(([name, value]) => ({ name, value }));
const alteration = (name, config, type = TOPIC) => ({ resources: [{ type, name, configEntries: entries(config) }] });

/** Three brokers, and topics of two partitions whose overrides are given, or denied where null. */
class StandIn {
  #topics;
  sent = [];

  constructor(topics = {}) {
    this.#topics = topics;
    for (const method of ["createTopics", "createPartitions", "alterConfigs", "deleteTopics"]) {
      this[method] = async (request) => this.sent.push([method, request]);
    }
  }

  async describeCluster() {
    return { brokers: [1, 2, 3].map((nodeId) => ({ nodeId })) };
  }

  async fetchTopicMetadata() {
    const partitions = [{ replicas: [1, 2, 3] }, { replicas: [1, 2, 3] }];
    return { topics: Object.keys(this.#topics).map((name) => ({ name, partitions })) };
  }

  async describeConfigs({ resources }) {
    const describe = ({ type, name }) => {
      const config = type === BROKER ? {} : this.#topics[name];
      if (config === null) throw Object.assign(new Error("denied"), { type: "TOPIC_AUTHORIZATION_FAILED" });
      const configEntries = Object.entries(config).map(([configName, configValue]) => ({
        configName,
        configValue,
        configSource: 1,
      }));
      return { resourceName: name, configEntries };
    };
    return { resources: resources.map(describe) };
  }
}

const quiet = { onFindings() {} };
const refusal = (promise) =>
  promise.then(assert.fail, (error) => (error instanceof RequestRefusedError ? error : Promise.reject(error)));

test("a sound request is passed on untouched, and its answer comes back", async () => {
  const admin = new StandIn();
  const request = { topics: [{ topic: "orders", numPartitions: -1, replicationFactor: 3 }], validateOnly: true };
  assert.equal(await guardAdmin(admin).createTopics(request), 1);
  assert.equal(admin.sent[0][1], request);
});

test("a refusal names every error, and nothing is sent", async () => {
  const admin = new StandIn({ "a.b": {} });
  const topics = [{ topic: "fine" }, { topic: "a_b" }, { topic: "wide", replicationFactor: 4 }];
  const error = await refusal(guardAdmin(admin).createTopics({ topics }));
  assert.match(error.message, /^createTopics was not sent:\n {2}"a_b": .*collides.*\n {2}"wide": .*3 brokers.*$/);
  assert.deepEqual(admin.sent, []);
});

test("a replica assignment gives the counts", async () => {
  const replicaAssignment = [{ partition: 0, replicas: [1, 2, 3, 4] }];
  const error = await refusal(guardAdmin(new StandIn()).createTopics({ topics: [{ topic: "t", replicaAssignment }] }));
  assert.deepEqual(ruleIds(error, "error"), ["replication-factor-exceeds-brokers"]);
});

test("alterConfigs is judged as replacing every override", async () => {
  const admin = new StandIn({ t: { "max.compaction.lag.ms": "5" } });
  await guardAdmin(admin, {}, quiet).alterConfigs(alteration("t", { "min.compaction.lag.ms": "10" }));
  assert.equal(admin.sent.length, 1);
});

test("resources other than topics are not judged", async () => {
  const admin = new StandIn();
  await guardAdmin(admin, { target: "kafka" }).alterConfigs(alteration("1", { "log.cleaner.threads": "2" }, BROKER));
  assert.equal(admin.sent.length, 1);
});

test("an existing topic's odd name or vendor keys stop nothing", async () => {
  const admin = new StandIn({ "old topic": { "vendor.key": "1" }, secret: null });
  const client = guardAdmin(admin, { target: "kafka", naming: "strict" }, quiet);
  await client.createTopics({ topics: [{ topic: "old topic" }] });
  await client.createPartitions({
    topicPartitions: [
      { topic: "old topic", count: 3 },
      { topic: "secret", count: 3 },
    ],
  });
  await client.alterConfigs(alteration("old topic", { "retention.ms": "86400000" }));
  assert.equal(admin.sent.length, 3);
});

test("a topic that the metadata does not show yet has its values judged, and is left to the broker", async () => {
  const admin = new StandIn();
  const client = guardAdmin(admin, {}, quiet);
  await client.createPartitions({ topicPartitions: [{ topic: "new", count: 3 }] });
  await refusal(client.createPartitions({ topicPartitions: [{ topic: "new", count: 0 }] }));
  await refusal(client.alterConfigs(alteration("new", { "retention.ms": "7d" })));
  assert.equal(admin.sent.length, 1);
});

test("warnings go to onFindings, or else to the console", async (t) => {
  const request = { topicPartitions: [{ topic: "t", count: 3 }] };
  const admin = new StandIn({ t: { "cleanup.policy": "compact" } });
  const warn = t.mock.method(console, "warn", () => {});
  const found = [];
  await guardAdmin(admin, {}, { onFindings: (diagnostics) => found.push(...diagnostics) }).createPartitions(request);
  assert.deepEqual([found.map(({ rule }) => rule), warn.mock.callCount()], [["partitions-move-keys"], 0]);
  await guardAdmin(admin).createPartitions(request);
  assert.match(warn.mock.calls[0].arguments[0], /^topicwise: "t": .*\[partitions-move-keys\]$/);
});

test("with readCluster off, the settings alone describe the cluster", async () => {
  const { createTopics, createPartitions, alterConfigs } = new StandIn();
  const bare = Object.freeze({ createTopics, createPartitions, alterConfigs });
  assert.throws(() => guardAdmin(bare), /no fetchTopicMetadata; pass \{ readCluster: false \}/);
  const client = guardAdmin(bare, { existing: [{ name: "a.b", partitions: 4 }] }, { readCluster: false });
  await refusal(client.createTopics({ topics: [{ topic: "a_b" }] }));
  await refusal(client.createPartitions({ topicPartitions: [{ topic: "a.b", count: 4 }] }));
  assert.equal(await client.createPartitions({ topicPartitions: [{ topic: "a.b", count: 5 }] }), 1);
});

test("strict settings stop what could not be checked", async () => {
  const client = guardAdmin(new StandIn(), { strict: true }, { readCluster: false });
  const error = await refusal(client.createTopics({ topics: [{ topic: "t", replicationFactor: 3 }] }));
  assert.match(error.message, /broker count/);
});

test("the client's other members work, and a copy of it is still guarded", async () => {
  const client = guardAdmin(new StandIn({ t: {} }));
  assert.equal((await client.fetchTopicMetadata()).topics[0].name, "t");
  assert.ok(client instanceof StandIn);
  await refusal({ ...client }.createTopics({ topics: [{ topic: "a b" }] }));
});

test("a cluster that cannot be read fails the request", async () => {
  const admin = Object.assign(new StandIn(), { describeConfigs: () => Promise.reject(new Error("connection lost")) });
  await assert.rejects(guardAdmin(admin).createTopics({ topics: [{ topic: "t" }] }), /connection lost/);
  assert.deepEqual(admin.sent, []);
});

test("misuse throws TopicwiseError", async () => {
  assert.throws(() => guardAdmin(undefined), TopicwiseError);
  assert.throws(() => guardAdmin(new StandIn(), { target: "kafak" }), TopicwiseError);
  assert.throws(() => guardAdmin(new StandIn(), {}, { destructive: true }), /"warn" or "refuse"/);
  await assert.rejects(guardAdmin(new StandIn()).deleteTopics({ topics: "t" }), TopicwiseError);
  for (const request of [
    undefined,
    {},
    { topics: [null] },
    { topics: [{ topic: 1 }] },
    { topics: [{ topic: "t", configEntries: {} }] },
  ]) {
    await assert.rejects(guardAdmin(new StandIn()).createTopics(request), TopicwiseError);
  }
});

test("policy holds for each guarded request", async () => {
  const policy = { partitions: { max: 4 }, config: { "retention.ms": { required: true, max: "30d" } } };
  const day = { "retention.ms": "86400000" };
  const admin = new StandIn({ t: day });
  const client = guardAdmin(admin, { policy }, quiet);
  const attempts = [
    () => client.createTopics({ topics: [{ topic: "u", numPartitions: 5, configEntries: entries(day) }] }),
    () => client.createPartitions({ topicPartitions: [{ topic: "t", count: 5 }] }),
    () => client.createPartitions({ topicPartitions: [{ topic: "not-listed-yet", count: 5 }] }),
    () => client.alterConfigs(alteration("t", { "retention.ms": "-1" })),
    // It would drop the required override.
    () => client.alterConfigs(alteration("t", { "flush.ms": "1000" })),
  ];
  for (const attempt of attempts) {
    const errors = (await refusal(attempt())).diagnostics.filter(({ severity }) => severity === "error");
    assert.deepEqual(
      errors.map((error) => error.class),
      ["policy"],
    );
  }
  await client.createPartitions({ topicPartitions: [{ topic: "t", count: 4 }] });
  await client.createPartitions({ topicPartitions: [{ topic: "not-listed-yet", count: 4 }] });
  assert.equal(admin.sent.length, 2);
});

test("a quota counts the live topics and the whole request", async () => {
  const policy = { owners: [{ name: "shop", prefixes: ["shop."], quota: { partitions: 6 } }] };
  const admin = new StandIn({ "shop.a": {}, "shop.b": {} });
  const client = guardAdmin(admin, { policy }, quiet);
  const create = (numPartitions) =>
    client.createTopics({ topics: ["shop.c", "shop.d"].map((topic) => ({ topic, numPartitions })) });
  const grow = (count) =>
    client.createPartitions({ topicPartitions: ["shop.a", "shop.b"].map((topic) => ({ topic, count })) });
  await refusal(create(2));
  await refusal(grow(4));
  await create(1);
  await grow(3);
  assert.equal(admin.sent.length, 2);
});

/** Whether a request was sent, and each finding as "rule severity". */
async function outcome(admin, settings, options, [method, request]) {
  let found = [];
  const client = guardAdmin(admin, settings, { ...options, onFindings: (diagnostics) => (found = diagnostics) });
  await client[method](request).catch((error) => {
    assert.ok(error instanceof RequestRefusedError, error.stack);
    found = error.diagnostics;
  });
  return [admin.sent.length > 0, ...found.map(({ rule, severity }) => `${rule} ${severity}`)];
}

const REFUSE = { destructive: "refuse" };
const deletion = (...topics) => ["deleteTopics", { topics }];
const change = (config) => ["alterConfigs", alteration("t", config)];

test("a deletion warns, is refused when asked, and can be allowed by name", async () => {
  const of = (settings, options, request = deletion("t")) =>
    outcome(new StandIn({ t: {} }), settings, options, request);
  assert.deepEqual(await of({}, {}), [true, "change-deletes-topic warning"]);
  assert.deepEqual(await of({ strict: true }, {}), [true, "change-deletes-topic warning"]);
  assert.deepEqual(await of({}, REFUSE), [false, "change-deletes-topic error"]);
  assert.deepEqual(await of({}, REFUSE, deletion("_schemas", "_schemas")), [false, "change-deletes-topic error"]);
  assert.deepEqual(await of({ allowDestructive: ["t*", "u"] }, REFUSE), [true, "change-deletes-topic warning"]);
  assert.deepEqual(await of({ rules: { "change-deletes-topic": "off" } }, REFUSE), [true]);
  assert.equal((await of({ allowDestructive: ["t"] }, REFUSE, deletion("t", "u")))[0], false);
});

test("no name slips past a refusal of deletions", async () => {
  for (const name of ["old topic", "{{t}}", `\${t}`, "<t>", "%t%", "a/b:c", "1", "null", "é", "", "t\n"]) {
    assert.equal((await outcome(new StandIn(), {}, REFUSE, deletion(name)))[0], false, name);
  }
});

test("a refused deletion says how to allow it, and names no file", async () => {
  const { diagnostics } = await refusal(guardAdmin(new StandIn(), {}, REFUSE).deleteTopics({ topics: ["t"] }));
  assert.deepEqual(
    diagnostics.map(({ topic, help, location }) => [topic, help, location]),
    [["t", "if that is meant, add the name to allowDestructive", undefined]],
  );
});

test("a deletion does not need the cluster to be read", async () => {
  const admin = Object.assign(new StandIn(), { fetchTopicMetadata: () => Promise.reject(new Error("no leader")) });
  assert.equal((await outcome(admin, {}, {}, deletion("t")))[0], true);
});

test("a change of config is refused exactly when plan blocks it", async () => {
  const configs = [
    {},
    { "retention.ms": "86400000" },
    { "retention.ms": "-1" },
    { "retention.bytes": "1073741824" },
    { "cleanup.policy": "compact" },
    { "cleanup.policy": "compact,delete" },
    { "flush.ms": "1000" },
  ];
  const files = (config) => sources({ "t.json": JSON.stringify({ topicwise: 1, topics: [{ name: "t", config }] }) });
  let blocked = 0;
  for (const before of configs) {
    for (const after of configs) {
      const { ok } = plan(files(before), files(after));
      const sent = async (options) => (await outcome(new StandIn({ t: before }), {}, options, change(after)))[0];
      assert.deepEqual([await sent({}), await sent(REFUSE)], [true, ok], JSON.stringify([before, after]));
      if (!ok) blocked += 1;
    }
  }
  assert.ok(blocked > 10 && blocked < 40);
});

test("dropping an override is a cut only if the broker's default is shorter", async () => {
  const topics = [{ name: "t", partitions: 1, replicationFactor: 1, config: { "retention.ms": "172800000" } }];
  const sent = async (hours) => {
    const existing = { brokers: 1, brokerConfig: { "log.retention.hours": hours }, topics };
    return outcome(new StandIn(), { existing }, { ...REFUSE, readCluster: false }, change({}));
  };
  assert.deepEqual(await sent(24), [false, "change-cuts-retention error"]);
  assert.deepEqual(await sent(72), [true]);
});

test("a config that could not be read is no proof that nothing is lost", async () => {
  for (const topics of [{ t: null }, {}]) {
    const of = (settings) => outcome(new StandIn(topics), settings, REFUSE, change({ "retention.ms": "86400000" }));
    const [isSent, ...found] = await of({});
    assert.ok(isSent && found.includes("change-unchecked warning"), found.join());
    assert.equal((await of({ rules: { "change-unchecked": "error" } }))[0], false);
    assert.equal((await of({ strict: true }))[0], false);
  }
});

test("a topic that breaks a house rule can still be changed in other ways", async () => {
  const rules = [{ id: "one-partition", require: "topic.partitions == 1", message: "m" }];
  const client = new StandIn({ old: { "flush.ms": "5" } });
  const admin = guardAdmin(client, { policy: { rules, partitions: { max: 1 } } });
  await admin.alterConfigs(alteration("old", { "segment.ms": "3600000" }));
  assert.equal(client.sent.length, 1);
});

test("rules on labels and paths are unchecked, as a request has neither", async () => {
  const policy = {
    labels: { team: { required: true } },
    scopes: [{ match: { paths: ["prod"] }, partitions: { max: 1 } }],
  };
  let found;
  const admin = guardAdmin(new StandIn(), { policy }, { onFindings: (diagnostics) => (found = diagnostics) });
  await admin.createTopics({ topics: [{ topic: "a", numPartitions: 2, replicationFactor: 3 }] });
  assert.deepEqual(ruleIds({ diagnostics: found }), ["policy-unchecked", "policy-unchecked"]);
});

test("a bare name in existing says nothing of what a change would cut", async () => {
  const options = { readCluster: false, destructive: "refuse" };
  const admin = guardAdmin(new StandIn(), { existing: ["orders"], strict: true }, options);
  await assert.rejects(admin.alterConfigs(alteration("orders", { "retention.ms": "1209600000" })), /change-unchecked/);
});

test("a misspelt option is refused", () => {
  assert.throws(() => guardAdmin(new StandIn(), {}, { destrutive: "refuse" }), /unknown field "destrutive"/);
});
