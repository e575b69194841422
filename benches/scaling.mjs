// How time and memory grow with the number of topics. Each measurement has a process of its own, because
// WebAssembly memory never shrinks.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { advise, Cluster, check, plan } from "../pkg/dist/node.js";
import { initSync } from "../pkg/wasm/topicwise.js";
import { planFile, SETTINGS, topics } from "./inputs.mjs";
import { median, row } from "./measure.mjs";
import { aclFiles } from "./uses.mjs";

const asFiles = (list) => [{ path: "topics.yaml", bytes: Buffer.from(planFile(list)) }];
const memory = () => initSync().memory.buffer.byteLength;

// Each prepares its input, and returns the bytes of it and the work to time. The objects that a file was written from
// are let go: V8 would walk them all each time that WebAssembly memory grows.
const WORK = {
  check(count) {
    const files = asFiles(topics(count));
    return [files[0].bytes.length, () => assert.equal(check(files, SETTINGS).summary.topics, count)];
  },
  "check with ACLs"(count) {
    const files = [...asFiles(topics(count)), ...aclFiles(topics(count))];
    const bytes = files.reduce((sum, file) => sum + file.bytes.length, 0);
    return [bytes, () => assert.equal(check(files, SETTINGS).summary.topics, count)];
  },
  plan(count) {
    const before = asFiles(topics(count));
    const after = asFiles(topics(count).map((topic, index) => (index % 100 ? topic : { ...topic, partitions: 24 })));
    return [2 * before[0].bytes.length, () => assert.equal(plan(before, after, SETTINGS).changes.length, count / 100)];
  },
  advise(count) {
    const files = asFiles(topics(count));
    return [files[0].bytes.length, () => assert.ok(advise(files, SETTINGS).groups.length > 0)];
  },
  createTopic(count) {
    const list = topics(count);
    function createAll() {
      const cluster = new Cluster(SETTINGS);
      assert.equal(list.filter((topic) => cluster.createTopic(topic).ok).length, count * 0.98);
      cluster.dispose();
    }
    return [0, createAll];
  },
};

function measure(work, count) {
  // Warm, so that compiling the engine does not flatter the growth.
  for (let round = 0; round < 10; round++) WORK[work](1_000)[1]();
  const [inputBytes, run] = WORK[work](count);
  globalThis.gc();
  const [before, start] = [memory(), performance.now()];
  run();
  return { time: performance.now() - start, bytesPerTopic: (memory() - before - inputBytes) / count };
}

function inOwnProcess(work, count) {
  const args = ["--expose-gc", fileURLToPath(import.meta.url), work, count];
  return JSON.parse(execFileSync(process.execPath, args, { timeout: 120_000, encoding: "utf8" }));
}

export function scaling() {
  const counts = [10_000, 100_000, 500_000];
  for (const work of Object.keys(WORK)) {
    // Round by round, so that a slow minute on a shared machine falls on every size.
    const rounds = Array.from({ length: 3 }, () => counts.map((count) => inOwnProcess(work, count)));
    const results = rounds[0].map((first, size) => ({ ...first, time: median(rounds.map((own) => own[size].time)) }));
    const growth = [1, 2].map(
      (step) => results[step].time / results[step - 1].time / (counts[step] / counts[step - 1]),
    );
    const times = results.map(({ time }) => Math.round(time)).join(" / ");
    const bytes = Math.round(Math.max(results[1].bytesPerTopic, results[2].bytesPerTopic));
    const result = `grows ${growth.map((own) => `${own.toFixed(2)}x`).join(", ")} as fast as the input; ${bytes} B a topic`;
    row(
      `\`${work}\`, 10,000 / 100,000 / 500,000 topics`,
      `${times} ms`,
      "",
      result,
      Math.max(...growth) <= 1.3 && bytes <= 1500,
    );
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  console.log(JSON.stringify(measure(process.argv[2], Number(process.argv[3]))));
