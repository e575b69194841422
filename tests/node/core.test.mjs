// `topicwise/core` gives the full engine's answer, or refuses by name.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as full from "topicwise";
import * as core from "topicwise/core";
import { ruleIds, seeded } from "../support.mjs";

const POLICY = {
  name: "{domain}.{entity}",
  segments: { domain: { oneOf: ["shop", "pay"] }, entity: { case: "kebab" } },
  partitions: { max: 48 },
  config: { "retention.ms": { max: "30d" } },
  scopes: [{ match: { topic: "pay.*" }, labels: { team: { required: true } } }],
  owners: [{ name: "shop", prefixes: ["shop."], quota: { topics: 2 } }],
  waivers: [{ topic: "old*", reason: "being retired", until: "2999-01-01" }],
};

// The tables are of stock brokers, which a check must be told.
for (const [table, target, brokerConfig] of [
  ["kafka", "kafka@4.3", { "remote.log.storage.system.enable": false }],
  ["redpanda", "redpanda@24.3", { cloud_storage_enabled: false, iceberg_enabled: false }],
]) {
  test(`the ${table} case table`, () => {
    const cases = JSON.parse(readFileSync(new URL(`../cases/${table}.json`, import.meta.url), "utf8"));
    // To a check, a topic that exists is an update; to a form, an empty value is none.
    const answer = ({ id, brokers = 3, existing, request }) => {
      const settings = { target, naming: "broker", brokers, brokerConfig, existing };
      const { diagnostics } = existing?.length
        ? core.previewTopic(request, settings)
        : core.checkTopics([request], settings);
      const errors = diagnostics.filter(({ severity }) => severity === "error").map(({ error }) => error);
      return `${id} ${errors[0] ?? "NONE"}`;
    };
    assert.ok(cases.length > 50);
    assert.deepEqual(
      cases.map(answer),
      cases.map(({ id, expect }) => `${id} ${expect}`),
    );
  });
}

test("every function answers as the full engine's does", () => {
  const random = seeded(19);
  const names = ["shop.orders", "shop_orders", "pay.Late", "old one", "", "/s:t", "audit.a", "shared", "é"];
  const config = () => ({ [random.pick(["retention.ms", "cleanup.polcy"])]: random.pick(["1", "9000000000", "x"]) });
  const topic = () => ({ name: random.pick(names), partitions: random.pick([0, 3, 99]), config: config() });
  const concentrationRules = [{ name: "audit", pattern: "audit\\..*", physicalTopic: "backing", autoManaged: true }];
  const seen = new Set();
  for (let round = 0; round < 300; round++) {
    const settings = { target: random.pick(full.listTargets()), policy: POLICY, existing: ["shared"] };
    const isMapr = settings.target === "mapr";
    for (const [name, ...given] of [
      ["validateName", random.pick(names), settings],
      ["resolvePath", random.pick(names), { defaultStream: "/d" }],
      ["checkTopics", [topic(), topic(), topic(), topic()], settings],
      ["previewTopic", topic(), settings, isMapr ? { streams: [{ path: "/s" }] } : {}],
      ["previewTopic", topic(), { brokers: 3 }, { concentrationRules }],
      ["listConfigKeys", settings],
      ["nameTemplates", settings],
      ["buildName", 0, { domain: "shop", entity: "a" }, settings],
      ["listTargets"],
    ]) {
      const [answer, expected] = [core, full].map((engine) => engine[name](...given));
      assert.deepEqual(answer, expected, JSON.stringify([name, given]));
      for (const { rule } of answer.diagnostics ?? []) seen.add(rule);
    }
  }
  assert.ok(seen.size > 15, [...seen].join());
});

test("the main entry has all that it has, and one class of error", () => {
  assert.deepEqual(
    Object.keys(core).filter((name) => !(name in full)),
    [],
  );
  assert.equal(core.TopicwiseError, full.TopicwiseError);
});

test("a setting that needs the full engine is refused by name", () => {
  for (const [settings, named] of [
    [{ baseline: { topicwiseBaseline: 1, findings: [] } }, /baseline/],
    [{ rules: { "topic-unused": "warning" } }, /topic-unused/],
    [{ existing: { path: "topics.yaml", text: "topics: [a]" } }, /existing/],
    [{ existing: "snapshot.json" }, /existing/],
    [{ policy: { rules: [{ id: "a-b", require: "true", message: "m" }] } }, /policy: rules/],
    [
      { policy: { conduktor: [{ kind: "ResourcePolicy", spec: { rules: [{ condition: "true" }] } }] } },
      /ResourcePolicy/,
    ],
  ]) {
    for (const call of [() => core.checkTopics([{ name: "a" }], settings), () => core.topicSchema(settings)]) {
      assert.throws(call, ({ message }) => named.test(message) && message.includes("needs the full engine"));
    }
  }
});

test("a form's topic is judged against what is known of the cluster, and no more", () => {
  const five = { name: "a", replicationFactor: "5" };
  assert.deepEqual(ruleIds(core.previewTopic(five)), ["cluster-setting-unknown"]);
  assert.equal(core.previewTopic(five, { brokers: 3 }).ok, false);
  const clusters = [
    { name: "dev", brokers: 1 },
    { name: "prod", brokers: 6 },
  ];
  assert.deepEqual(
    ["dev", "prod"].map((cluster) => core.previewTopic({ ...five, cluster }, { clusters }).ok),
    [false, true],
  );
});

test("a rule that cannot be made is the program's fault", () => {
  for (const rule of [{ pattern: "a(" }, { physicalTopic: "absent" }]) {
    const concentrationRules = [{ name: "r", pattern: "a.*", physicalTopic: "shared", ...rule }];
    assert.throws(() => core.topicSchema({ existing: ["shared"] }, { concentrationRules }), core.TopicwiseError);
  }
});

const validate = (value, settings) => core.topicSchema(settings)["~standard"].validate(value);
const places = (...given) => validate(...given).issues.map(({ path }) => path);

test("the schema takes a form's strings, and gives a request", () => {
  const config = { retention: { ms: " 7d", bytes: "" }, "cleanup.policy": ["compact", "delete"], "segment.ms": null };
  assert.deepEqual(validate({ name: "a", partitions: " 3", replicationFactor: "", config, reason: "ours" }), {
    value: { name: "a", partitions: 3, config: { "retention.ms": "604800000", "cleanup.policy": "compact,delete" } },
  });
});

test("what a form gives is taken or refused at its field, and never dropped", () => {
  assert.deepEqual(places({ name: "a", config: { "cleanup.policy": [{ value: "compact" }] } }), [
    ["config", "cleanup.policy"],
  ]);
  assert.deepEqual(places({ name: "a", config: [{ key: "retention.ms", value: "1" }] }), [["config"]]);
  assert.deepEqual(places({ name: "a b", partitions: NaN, config: { retention: { ms: NaN } } }), [["name"]]);
});

test("under strict, what could not be checked is an issue", () => {
  assert.deepEqual(places({ name: "a", replicationFactor: 9 }, { strict: true }), [["replicationFactor"]]);
  const clusters = [{ name: "prod" }];
  assert.deepEqual(places({ name: "a", cluster: "prd" }, { strict: true, brokers: 3, clusters }), [["cluster"]]);
});

test("each issue is at its field, as the form spelled it", () => {
  assert.deepEqual(places({ name: "a b", partitions: "three" }), [["partitions"], ["name"]]);
  assert.deepEqual(places({ name: "a", partitions: "1.5" }, { policy: { partitions: { min: 3 } } }), [["partitions"]]);
  assert.deepEqual(places({ name: "a", config: { "retention.ms": "soon" } }), [["config", "retention.ms"]]);
  assert.deepEqual(places({ name: "a", config: { retention: { ms: "soon" } } }), [["config", "retention", "ms"]]);
  assert.deepEqual(places({ name: "pay.a" }, { policy: { scopes: POLICY.scopes } }), [["labels", "team"]]);
  assert.deepEqual(places({}), [["name"]]);
});

test("the schema never throws on a value", () => {
  for (const value of [null, "a", { name: [] }, { name: "a", partitions: Infinity }, { name: "a", config: "x" }]) {
    assert.ok(validate(value).issues.length > 0, JSON.stringify(value));
  }
});
