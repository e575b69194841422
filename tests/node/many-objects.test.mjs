// checkTopics takes shortcuts for plain topics, and for configs that repeat. Neither may change a verdict.

import assert from "node:assert/strict";
import { test } from "node:test";
import { checkTopics } from "topicwise";
import { seeded } from "../support.mjs";

const VALUES = {
  "retention.ms": ["0", 1000, "7d"],
  "cleanup.policy": ["delete", "compact", "purge"],
  "min.insync.replicas": [1, "2", 3],
  "remote.storage.enable": [true, false],
  "no.such.key": ["1"],
};

function topics(seed) {
  const { pick, chance } = seeded(seed);
  return Array.from({ length: 600 }, (_, index) => ({
    name: pick(["a", "a", "a", "é", "注😀", "x\ny", "\ud800", "_.", "b".repeat(5_000)]) + index,
    ...(chance(0.8) && { partitions: pick([1, 6, 0, -1]) }),
    ...(chance(0.8) && { replicationFactor: pick([1, 2, 3]) }),
    config: Object.fromEntries(
      Object.entries(VALUES).flatMap(([key, values]) => (chance(0.3) ? [[key, pick(values)]] : [])),
    ),
  }));
}

for (const target of ["kafka", "redpanda", "confluent-cloud"]) {
  test(`on ${target}, each of many topics gets the errors and warnings that it gets alone`, () => {
    const list = topics(target.length);
    const findings = (some) =>
      checkTopics(some, { target, brokers: 3 })
        .diagnostics.filter(({ severity }) => severity !== "note")
        .map((finding) => JSON.stringify(finding));
    // With labels, a topic takes the general way in.
    const alone = list.flatMap((topic) => findings([{ ...topic, labels: {} }]));
    assert.ok(alone.length > 300);
    assert.deepEqual(findings(list).sort(), alone.sort());
  });
}
