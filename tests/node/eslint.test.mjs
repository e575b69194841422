// `topicwise/eslint`, in ESLint itself. tests/package tries it from the tarball, in the newest ESLint and on TypeScript.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Linter } from "eslint";
import plugin from "topicwise/eslint";
import { folderWith } from "../support.mjs";
import { blocks } from "./support/manual.mjs";

const topics = (...names) => JSON.stringify({ topicwise: 1, topics: names.map((name) => ({ name })) });
const send = (name) => `producer.send({ topic: ${JSON.stringify(name)}, messages });`;

function linterOf(files = {}, options = []) {
  const cwd = folderWith(files);
  const config = [plugin.configs.recommended, { rules: { "topicwise/topic-names": ["error", ...options] } }];
  const lint = (code, file = "src/app.js") => new Linter({ cwd }).verify(code, config, join(cwd, file));
  /** The topicwise rule of each message. */
  const rules = (code, file) => lint(code, file).map(({ message }) => /\[([\w-]+)\]$/.exec(message)?.[1] ?? message);
  return { cwd, lint, rules };
}

const bare = linterOf();
const underlined = (code) => bare.lint(code).map(({ column, endColumn }) => code.slice(column - 1, endColumn - 1));

test("a name is found in each client's calls", () => {
  const calls = [
    "producer.send({ topic: NAME, messages: [] })",
    "producer.send({ messages: [{ topic: NAME, value }] })",
    "transaction.sendBatch({ topicMessages: [{ topic: NAME, messages }] })",
    "consumer.subscribe({ topics: [/orders.*/, other, NAME] })",
    "class A { #consumer; run() { this.#consumer?.subscribe({ topic: NAME }) } }",
    "consumer.consume({ topics: [NAME] })",
    "consumer.pause([{ topic: NAME }])",
    "kafka.admin().createTopics({ topics: [{ topic: NAME }] })",
    "admin.createTopics({ topics: [NAME], partitions: 3 })",
    "admin.createPartitions({ topicPartitions: [{ topic: NAME, count: 3 }] })",
    "admin.createPartitions({ topics: [{ name: NAME, count: 3 }] })",
    "admin['deleteTopics']({ topics: [NAME] })",
    "admin.fetchTopicOffsets(NAME)",
    "admin.alterConfigs({ resources: [{ type: ConfigResourceTypes.TOPIC, name: NAME }, { type: 32, name: 'a group' }] })",
    "admin.incrementalAlterConfigs({ resources: [{ resourceType: 2, resourceName: NAME }] })",
    "const source = kafka.consumer(); source.subscribe({ topics: [NAME] })",
    "import { Kafka } from 'kafkajs'; out.send({ topic: NAME, messages })",
    "import 'kafkajs'; client.createTopics({ topics: [{ ...defaults, topic: NAME }] })",
    "const K = require('@confluentinc/kafka-javascript'); const p = new K.Producer({}); p.produce(NAME, null, value)",
    "consumer.subscribe(['^orders.*', NAME]); import('@confluentinc/kafka-javascript')",
  ];
  for (const call of calls) {
    assert.deepEqual(underlined(call.replace("NAME", '"a b"')), ['"a b"'], call);
    assert.deepEqual(underlined(call.replace("NAME", '"a.b"')), [], call);
  }
});

test("other libraries' calls are left alone", () => {
  for (const code of [
    "import 'kafkajs'; mqtt.subscribe(['sensors/#']); pubsub.subscribe({ topic: 'a/b' }); socket.send({ topic: 'a b' })",
    "transactionEvents.subscribe({ topic: 'tx:done' }); adminPubSub.subscribe({ topic: 'user:created' })",
    "admin.messaging().send({ topic: '/topics/news', data })",
    "pulsar.subscribe({ topic: 'persistent://public/default/a' })",
    "producer.produce('a b'); consumer.subscribe(['a/b']); forumAdmin.deleteTopic('a b')",
    "chat.send({ topic: 'a b', messages })",
    "producer.constructor('a b'); producer.send(); producer.send(...all); consumer.subscribe({ topics: [, ...all] })",
  ]) {
    assert.deepEqual(bare.lint(code), [], code);
  }
});

test("a constant is followed, and what may change is not", () => {
  const use = (expression) => `producer.send({ topic: ${expression}, messages })`;
  assert.deepEqual(underlined(use("`a b`")), ["`a b`"]);
  assert.deepEqual(underlined(`const A = "a b"; const B = A; ${use("B")}`), ["B"]);
  assert.deepEqual(underlined('const topic = "a b"; producer.send({ topic, messages })'), ["topic"]);
  assert.deepEqual(underlined(`const T = Object.freeze({ a: "a b" }); ${use("T.a")}`), ["T.a"]);
  for (const code of [
    `let A = "a b"; ${use("A")}`,
    `const T = { a: "a b" }; T.a = "a"; ${use("T.a")}`,
    `const A = "a b"; function f(A) { ${use("A")} }`,
    `const { length: A } = "a b"; ${use("A")}`,
    `const A = B, B = A; ${use("A")}`,
    use(`\`a b\${suffix}\``),
    'producer.send({ topic: "a b", messages, ...overrides })',
  ]) {
    assert.deepEqual(bare.lint(code), [], code);
  }
});

test("the target and the policy judge a name, as they are graded", () => {
  const settings = "target: redpanda\npolicy: { name: 'shop.{entity}' }\n";
  const { rules } = linterOf({ "topicwise.yaml": settings });
  assert.deepEqual(rules(send("shop.orders")), []);
  const [rule, ...others] = rules(send("billing"));
  assert.deepEqual([rule.startsWith("policy-"), others], [true, []]);
  assert.deepEqual(linterOf({ "topicwise.yaml": `${settings}rules: { ${rule}: off }` }).rules(send("billing")), []);
});

test("a near miss of a definition is reported, with a suggestion that keeps the quotes", () => {
  const strimzi =
    "apiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic\nmetadata: { name: orders }\nspec: { partitions: 3 }\n";
  const { lint, rules } = linterOf({ "deploy/orders.yaml": strimzi });
  assert.deepEqual(rules(send("orders") + send("orders-v2") + send("payments")), []);
  const [{ message, fix, suggestions }] = lint("consumer.subscribe({ topic: 'ordres' })");
  assert.match(message, /^"ordres" is not defined, and "orders" is;.*\[use-near-miss\]$/);
  assert.deepEqual([fix, suggestions.map((own) => own.fix.text)], [undefined, ["'orders'"]]);
  assert.equal(lint('const topic = "ordres"; consumer.subscribe({ topic })')[0].suggestions, undefined);
});

test("defined, existing, external and system topics are not held to the policy", () => {
  const { rules } = linterOf({
    "topicwise.yaml":
      "naming: strict\nexisting: [{ name: old topic }]\nexternalTopics: ['_mirror.*']\nrules: { use-undefined: error }\n",
    "topics.json": topics("_legacy"),
  });
  assert.deepEqual(rules(["_legacy", "old topic", "_mirror.a", "__consumer_offsets"].map(send).join("")), []);
  assert.deepEqual(rules(send("_mirror.a b")), ["name-invalid-characters"]);
  assert.deepEqual(rules(send("payments")), ["use-undefined"]);
});

test("a name is not called undefined while a chart that may define it is not rendered", () => {
  const settings = "render: [{ helm: charts/shop }]\nrules: { use-undefined: error }\n";
  assert.deepEqual(linterOf({ "topicwise.yaml": settings }).rules(send("payments")), []);
});

test("a file is judged in its own cluster, and otherwise only for what every cluster objects to", () => {
  const { rules } = linterOf({
    "topicwise.yaml":
      "rules: { use-undefined: error }\nclusters: [{ name: eu, paths: [eu/**] }, { name: us, paths: [us/**], externalTopics: [far] }]",
    "eu/topics.json": topics("orders"),
    "us/topics.json": topics("payments"),
  });
  assert.deepEqual(rules(send("orders") + send("payments") + send("far")), []);
  assert.deepEqual(rules(send("orders") + send("payments") + send("far"), "eu/app.js"), Array(2).fill("use-undefined"));
  assert.deepEqual(rules(send("nowhere")), ["use-undefined"]);
});

test("the config option names settings that are not above the file", () => {
  const files = { "infra/topicwise.yaml": "naming: broker\n", "infra/topics.json": topics("orders") };
  const { rules } = linterOf(files, [{ config: "infra/topicwise.yaml" }]);
  assert.deepEqual(rules(send("_a") + send("ordres")), ["use-near-miss"]);
});

test("settings that cannot be used are one message, and only where there is a name to check", () => {
  const broken = linterOf({ "topicwise.yaml": "target: kafak\n" });
  assert.match(
    broken.rules(send("a") + send("b")).join("\n"),
    /^topic names were not checked: .*topicwise\.yaml:1:\d+.*$/,
  );
  assert.deepEqual(broken.rules("console.log(1)"), []);
  assert.match(linterOf({}, [{ config: "none.yaml" }]).rules(send("a"))[0], /not checked: cannot read .*none\.yaml/);
});

test("an ESLint that keeps running sees new definitions after half a minute", (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const { cwd, rules } = linterOf({ "topics.json": topics("orders") });
  assert.deepEqual(rules(send("order")), ["use-near-miss"]);
  writeFileSync(join(cwd, "topics.json"), topics("orders", "order"));
  t.mock.timers.tick(30_000);
  assert.deepEqual(rules(send("order")), []);
});

test("the manual's example gets the messages in its comments", () => {
  const { code } = blocks("mjs").find((block) => block.code.startsWith("// app.mjs"));
  const expected = [...code.matchAll(/; \/\/ (.+)$/gm)].map(([, rule]) => rule);
  assert.deepEqual([expected.length, linterOf({ "topics.json": topics("orders") }).rules(code)], [2, expected]);
});

test("a definitions file that cannot be parsed is named, since it may define the topic", () => {
  const { rules } = linterOf({ "topics.yaml": "topicwise: 1\ntopics: [orders" });
  assert.match(rules(send("orders")).join(), /^topic names were not checked: .*topics\.yaml:\d/);
});
