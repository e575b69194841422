// Builds the package. --dev skips the optimisers; --names keeps function names, for a profiler; --no-www leaves out
// the planner.

import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { root, runQuietly } from "./lib/shell.mjs";
import { ensureBuildTools } from "./lib/tools.mjs";

const TARGET = "wasm32-unknown-unknown";
const ENGINE = "pkg/wasm/topicwise_bg.wasm";
const isDev = process.argv.includes("--dev");

// The messages of dependencies' assertions hold their paths, which must not tell whose machine built the package.
const remapping = [homedir(), process.env.CARGO_HOME].filter(Boolean).map((path) => `--remap-path-prefix=${path}=~`);
const RELEASE = [
  "--release",
  `--config=target.${TARGET}.rustflags=${JSON.stringify(remapping)}`,
  "--",
  // Small functions with small frames repeat each other's bytes. That saves a tenth once gzipped, and no time is lost.
  "-Cllvm-args=-inline-max-stacksize=0",
];

ensureBuildTools();
// Not `wasm-pack build`: Cargo skips link-time optimisation while it also makes the rlib that the tests need.
runQuietly(
  "cargo",
  ["rustc", "--quiet", "--lib", "--crate-type=cdylib", "--target", TARGET, ...(isDev ? [] : RELEASE)],
  { shell: false },
);
const folder = resolve(root, process.env.CARGO_TARGET_DIR || "target", TARGET, isDev ? "debug" : "release");

for (const output of ["pkg/wasm", "pkg/dist"]) rmSync(join(root, output), { recursive: true, force: true });
runQuietly("wasm-bindgen", ["--target", "web", "--out-dir", "pkg/wasm", join(folder, "topicwise.wasm")]);
if (!isDev) {
  // These passes make the file smaller and its gzip larger. Sorting by name puts like functions together.
  const skipped = ["inlining-optimizing", "merge-similar-functions", "local-cse", "simplify-locals"];
  // The lowest kilobyte is the far end of the stack, which the limits on nesting keep out of reach.
  const flags = ["-Oz", "--low-memory-unused", ...skipped.map((pass) => `--skip-pass=${pass}`)];
  const last = ["--reorder-functions-by-name", process.argv.includes("--names") ? "--debuginfo" : "--strip-producers"];
  runQuietly("wasm-opt", [ENGINE, "-o", ENGINE, ...flags, ...last]);
}
runQuietly("tsc", ["-p", "pkg"]);
if (!process.argv.includes("--no-www")) runQuietly("vite", ["build", "www", "--logLevel", "warn"]);
