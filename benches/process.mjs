// The whole command, beside a Node that does nothing.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { bin, folderWith } from "../tests/support.mjs";
import { strimziFile, topics } from "./inputs.mjs";
import { compare, race, row } from "./measure.mjs";

// Extra certificates slow every start of Node, which would flatter the ratio.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
const node = (args, cwd) => spawnSync(process.execPath, args, { cwd, env, encoding: "utf8" });

export async function commands() {
  const cwd = folderWith(
    Object.fromEntries(topics(3_000).map((topic, index) => [`team${index % 40}/${index}.yaml`, strimziFile(topic)])),
  );
  for (const [work, path, summary, limit] of [
    ["whole process, one file", "team0/0.yaml", "1 topic in 1 file", 3],
    ["whole process, 3,000 Strimzi files", ".", "3000 topics in 3000 files", 12],
  ]) {
    const ours = () => assert.ok(node([bin, "check", path], cwd).stdout.includes(summary));
    compare(work, "bare Node", await race(15, [ours, () => assert.equal(node(["-e", ""], cwd).status, 0)]), limit);
  }
}

export function size() {
  for (const [work, name, limit] of [
    ["size of the .wasm", "topicwise", 2000],
    ["size of the .wasm of `topicwise/core`", "topicwise_core", 300],
  ]) {
    const wasm = readFileSync(new URL(`../pkg/wasm/${name}_bg.wasm`, import.meta.url));
    const gzipped = gzipSync(wasm, { level: 9 }).length / 1000;
    row(work, `${Math.round(wasm.length / 1000)} kB`, "", `${Math.round(gzipped)} kB gzipped`, gzipped <= limit);
  }
}
