// Builds the package. --names keeps function names, for a profiler, and --no-www leaves out the planner.
//
// --quick skips most optimisation, unless TOPICWISE_RELEASE is set. It builds the small engine of `topicwise/core` only
// with --core. TOPICWISE_QUICK asks for the quick build where npm runs this script.

import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { bindEngine, bundleAsCommonJs, bundleTool, bundleWithEngine } from "./lib/packaging.mjs";
import { root, runQuietly } from "./lib/shell.mjs";
import { ensureBuildTools } from "./lib/tools.mjs";

const TARGET = "wasm32-unknown-unknown";
const isQuick = process.env.TOPICWISE_QUICK || (process.argv.includes("--quick") && !process.env.TOPICWISE_RELEASE);
const hasCore = !isQuick || process.argv.includes("--core");

// The messages of dependencies' assertions hold their paths, which must not tell whose machine built the package.
const remapping = [homedir(), process.env.CARGO_HOME].filter(Boolean).map((path) => `--remap-path-prefix=${path}=~`);

function buildEngine(name, { profile, optimisation, features = [] }) {
  const chosen = isQuick ? "quick" : profile;
  // Not `wasm-pack build`: it needs the crate to be a cdylib in every build, and then link-time optimisation is skipped.
  const crate = ["--lib", "--crate-type=cdylib", "--features=wasm", `--target=${TARGET}`, `--profile=${chosen}`];
  const rustflags = `--config=target.${TARGET}.rustflags=${JSON.stringify(remapping)}`;
  runQuietly("cargo", ["rustc", "--quiet", ...crate, ...features, rustflags], { shell: false });
  const compiled = resolve(root, process.env.CARGO_TARGET_DIR || "target", TARGET, chosen, "topicwise.wasm");
  bindEngine(compiled, name, { optimisation: !isQuick && optimisation, keepsNames: process.argv.includes("--names") });
}

ensureBuildTools();
for (const output of ["pkg/wasm", "pkg/dist"]) rmSync(join(root, output), { recursive: true, force: true });
// The higher levels inline more, which gains nothing here and makes V8 slower to start.
buildEngine("topicwise", { profile: "release", optimisation: "-O1" });
runQuietly("tsc", ["-p", "pkg"]);
// Node starts one CommonJS file much sooner than thirty ES modules.
await bundleTool("cli/main.js", "command.cjs");
await bundleTool("eslint/commonjs.cjs", "eslint-commonjs.cjs");
await bundleAsCommonJs("node.js", "commonjs.cjs");
if (hasCore) {
  buildEngine("topicwise_core", { profile: "small", optimisation: "-Oz", features: ["--no-default-features"] });
  for (const entry of ["core-node", "core-web"]) await bundleWithEngine(entry, "topicwise_core");
}
await bundleAsCommonJs("core-node.js", "core-commonjs.cjs");
if (!process.argv.includes("--no-www")) runQuietly("vite", ["build", "www", "--logLevel", "warn"]);
