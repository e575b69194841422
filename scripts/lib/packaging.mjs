// Turns a compiled engine into files that every kind of consumer can load.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, runQuietly } from "./shell.mjs";

const FOLDER = "pkg/wasm";

/**
 * Writes `NAME.js`, `NAME_bg.wasm` and `NAME_embedded.cjs` in pkg/wasm. The last is the same engine as base64: a bundler
 * for Node carries a module along without being told to, and no other kind of file.
 */
export function bindEngine(compiled, name, { optimisation, keepsNames }) {
  const flags = ["--target", "web", "--omit-default-module-path", "--out-dir", FOLDER, "--out-name", name];
  runQuietly("wasm-bindgen", [...flags, compiled]);
  const engine = `${FOLDER}/${name}_bg.wasm`;
  if (optimisation)
    runQuietly("wasm-opt", [engine, "-o", engine, optimisation, ...(keepsNames ? ["--debuginfo"] : [])]);

  const embedded = join(root, FOLDER, `${name}_embedded`);
  writeFileSync(`${embedded}.cjs`, `module.exports = "${readFileSync(join(root, engine), "base64")}";\n`);
  writeFileSync(`${embedded}.d.cts`, "declare const base64: string;\nexport = base64;\n");
}

/** Writes a module in pkg/dist again as one CommonJS file, for a `require` that cannot load ES modules, such as Jest's. */
export async function bundleAsCommonJs(entry, output) {
  // On a fresh clone it is installed only after this file has been loaded.
  const { build } = await import("esbuild");
  await build({
    absWorkingDir: root,
    entryPoints: [`pkg/dist/${entry}`],
    outfile: `pkg/dist/${output}`,
    bundle: true,
    platform: "node",
    format: "cjs",
    external: ["*_embedded.cjs"],
    // jsdom hides these two globals.
    banner: { js: '"use strict";\nconst { TextDecoder, TextEncoder } = require("node:util");' },
  });
}

/** As `bundleAsCommonJs`, for a module that reads the engine and other files of the package from the disk. */
export async function bundleTool(entry, output) {
  const { build } = await import("esbuild");
  await build({
    absWorkingDir: root,
    entryPoints: [`pkg/dist/${entry}`],
    outfile: `pkg/dist/${output}`,
    bundle: true,
    platform: "node",
    format: "cjs",
    packages: "external",
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: '"use strict";\nconst bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  });
}

/** Replaces a module in pkg/dist with a bundle of it that calls another engine. Both entries keep one class of error. */
export async function bundleWithEngine(entry, name) {
  const { build } = await import("esbuild");
  const swap = ({ onResolve }) =>
    onResolve({ filter: /\/wasm\/topicwise/ }, ({ path }) => ({
      path: path.replace("topicwise", name),
      external: true,
    }));
  const file = `pkg/dist/${entry}.js`;
  await build({
    absWorkingDir: root,
    entryPoints: [file],
    outfile: file,
    allowOverwrite: true,
    bundle: true,
    format: "esm",
    external: ["./error.js"],
    packages: "external",
    plugins: [{ name: "engine", setup: swap }],
  });
}
