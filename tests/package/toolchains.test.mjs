// The packed tarball under test runners and in bundles for Node, none of them configured.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { build } from "esbuild";
import { folderWith, root } from "../support.mjs";
import { installTarball } from "./tarball.mjs";

const NAMES = "{ Cluster, TopicwiseError, check, validateName }";
const IMPORT = `import ${NAMES} from "topicwise"; import { topicSchema } from "topicwise/core";`;
const REQUIRE = `const ${NAMES} = require("topicwise"); const { topicSchema } = require("topicwise/core");`;

// Text, bytes, objects and errors each cross the boundary, since a sandbox has its own classes for them all.
const suite = (environment) => `
test("topicwise", () => {
  expect(typeof document).toBe("${environment === "jsdom" ? "object" : "undefined"}");
  expect(validateName("orders")).toStrictEqual({ ok: true, diagnostics: [] });
  const text = "# é\\n".repeat(5000) + "topics: [{ name: orders, partitions: 0 }]";
  for (const content of [{ text }, { bytes: Buffer.from(text) }, { bytes: new Uint8Array(Buffer.from(text)).buffer }]) {
    expect(check([{ path: "topics.yaml", ...content }]).diagnostics[0].error).toBe("INVALID_PARTITIONS");
  }
  expect(topicSchema()["~standard"].validate({ name: "a", partitions: "3" }).value.partitions).toBe(3);
  const cluster = new Cluster();
  cluster.run("rpk topic create orders");
  cluster.produce("orders", { key: "é", value: new Uint8Array([255]) });
  expect(cluster.consume("orders").records).toMatchObject([{ key: "é", value: new Uint8Array([255]) }]);
  expect(() => new Cluster({ brokerz: 1 })).toThrow(TopicwiseError);
});`;
const PRINT = 'console.log(validateName("a b").diagnostics[0].error);';
const ESLINT_CONFIG = `[topicwise.configs.recommended, { files: ["**/*.ts"], plugins: { topicwise }, languageOptions: { parser } }]`;
const ENVIRONMENTS = ["node", "jsdom"];

const project = folderWith({
  ...Object.fromEntries(
    ENVIRONMENTS.flatMap((environment) => [
      [`jest/${environment}.test.js`, REQUIRE + suite(environment)],
      [`vitest/${environment}.test.js`, `import { expect, test } from "vitest";${IMPORT}${suite(environment)}`],
    ]),
  ),
  "jest/module.test.mjs": IMPORT + suite("node"),
  "jest/lint.test.js": `const { Linter } = require("eslint"), topicwise = require("topicwise/eslint");
    test("the rule", () => {
      const code = 'producer.send({ topic: "ordres", messages: [] });';
      const [finding] = new Linter().verify(code, topicwise.configs.recommended, "lint/app.js");
      expect(finding.message).toMatch(/"orders"/);
    });`,
  "import.mjs": IMPORT + PRINT,
  "require.cjs": REQUIRE + PRINT,
  "clients.mts": `
    import { AdminClient, KafkaJS } from "@confluentinc/kafka-javascript";
    import { Admin } from "@platformatic/kafka";
    import { Kafka } from "kafkajs";
    import { guardAdmin } from "topicwise";
    const kafkajs = guardAdmin(new Kafka({ brokers: [] }).admin(), {}, { destructive: "refuse" });
    const platformatic = guardAdmin(new Admin({ clientId: "a", bootstrapBrokers: [] }));
    const confluent = guardAdmin(new KafkaJS.Kafka({}).admin());
    const callbacks = guardAdmin(AdminClient.create({}));
    await kafkajs.createTopics({ topics: [{ topic: "a" }] }) satisfies boolean;
    await confluent.createTopics({ topics: [{ topic: "a" }] }) satisfies boolean;
    (await platformatic.createTopics({ topics: ["a"] }))[0].replicas satisfies number;
    platformatic satisfies Admin;
    callbacks.deleteTopic("a", (error) => error.code satisfies number);
    // @ts-expect-error
    platformatic.createTopics({ topics: ["a"], numPartitions: 1 });
    // @ts-expect-error
    confluent.alterConfigs;
    // @ts-expect-error
    guardAdmin(new Kafka({ brokers: [] }).producer());`,
  "lint/topics.yaml": "topicwise: 1\ntopics: [{ name: orders }]\n",
  "lint/app.ts": `enum Names { Orders = "ordres" } const TOPICS = { orders: Names.Orders } as const satisfies object;
    producer!.send({ topic: TOPICS.orders as string, messages: [] });`,
  "lint/config.mjs": `import topicwise from "topicwise/eslint"; import parser from "@typescript-eslint/parser";
    export default ${ESLINT_CONFIG};`,
  "lint/config.cjs": `const topicwise = require("topicwise/eslint"), parser = require("@typescript-eslint/parser");
    module.exports = ${ESLINT_CONFIG};`,
  "lint/typed.mts": `import topicwise from "topicwise/eslint"; import { defineConfig } from "eslint/config";
    defineConfig([topicwise.configs.recommended, { plugins: { topicwise } }]);`,
  "core.mjs": `import { validateName } from "topicwise/core";${PRINT}`,
  "form.mts": `
    import { FormApi } from "@tanstack/form-core";
    import { topicSchema } from "topicwise/core";
    const defaultValues = { name: "a b", partitions: "3", config: { retention: { ms: "soon" } }, reason: "" };
    const form = new FormApi({ defaultValues, validators: { onSubmit: topicSchema<typeof defaultValues>({ brokers: 3 }) } });
    form.mount();
    await form.handleSubmit();
    console.log(Object.keys(form.state.errorMap.onSubmit ?? {}).join());`,
  "both.mjs": `${IMPORT} import { createRequire } from "node:module";
    console.log(createRequire(import.meta.url)("topicwise").Cluster === Cluster);`,
});

function run(command, args, cwd = project) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return { stdout, stderr };
}

before(() => {
  for (const name of ["package.json", "package-lock.json"]) {
    cpSync(join(root, "tests/package/toolchains", name), join(project, name));
  }
  installTarball(project);
});

for (const environment of ENVIRONMENTS) {
  for (const [runner, ...flags] of [
    ["jest", "--json", `--env=${environment}`],
    ["vitest", "run", "--reporter=json", `--environment=${environment}`],
  ]) {
    test(`${runner}, in its ${environment} environment`, () => {
      const file = `${runner}/${environment}.test.js`;
      const { stdout } = run(join(project, "node_modules/.bin", runner), [...flags, file]);
      assert.match(stdout, /"numPassedTests":1,/);
    });
  }
}

test("jest, in its ES module mode", () => {
  const jest = ["--experimental-vm-modules", "node_modules/jest/bin/jest.js"];
  assert.match(run(process.execPath, [...jest, "--json", "jest/module.test.mjs"]).stdout, /"numPassedTests":1,/);
});

test("jest runs the ESLint rule", () => {
  const { stdout } = run(join(project, "node_modules/.bin/jest"), ["--json", "jest/lint.test.js"]);
  assert.match(stdout, /"numPassedTests":1,/);
});

for (const format of ["esm", "cjs"]) {
  for (const entry of ["import.mjs", "require.cjs", "core.mjs"]) {
    test(`esbuild bundles ${entry} as ${format}, and the one file runs alone`, async () => {
      const folder = folderWith();
      const outfile = join(folder, format === "esm" ? "index.mjs" : "index.cjs");
      const entryPoints = [join(project, entry)];
      const { warnings } = await build({ entryPoints, outfile, format, bundle: true, platform: "node" });
      assert.deepEqual(warnings, []);
      assert.deepEqual(run(process.execPath, [outfile], folder), { stdout: "INVALID_TOPIC_EXCEPTION\n", stderr: "" });
    });
  }
}

test("a program that both imports and requires has one engine", () => {
  assert.equal(run(process.execPath, ["both.mjs"]).stdout, "true\n");
});

test("a bundle for a browser does not embed the engine", async () => {
  for (const entry of ["import.mjs", "require.cjs"]) {
    const options = { entryPoints: [join(project, entry)], bundle: true, format: "esm", write: false, metafile: true };
    const inputs = Object.keys((await build(options)).metafile.inputs);
    assert.deepEqual(
      ["dist/web.js", "_embedded.cjs"].map((ending) => inputs.some((path) => path.endsWith(ending))),
      [true, false],
    );
  }
});

test("a guarded client keeps its library's own types, and the plugin fits ESLint's", () => {
  // The clients' own declarations do not pass a strict check.
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  run(join(root, "node_modules/.bin/tsc"), [...flags, "clients.mts", "lint/typed.mts"]);
});

for (const config of ["config.mjs", "config.cjs"]) {
  test(`ESLint finds a misspelt topic in TypeScript, with the plugin in a ${config}`, () => {
    const eslint = join(project, "node_modules/.bin/eslint");
    const options = { cwd: join(project, "lint"), encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(eslint, ["--config", config, "app.ts"], options);
    assert.equal(status, 1, stderr);
    assert.match(stdout, /2:29 +error +"ordres" is not defined, and "orders" is.*topicwise\/topic-names/);
  });
}
test("a form library takes the Standard Schema as it is, types included", () => {
  const flags = ["--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  run(join(root, "node_modules/.bin/tsc"), [...flags, "form.mts"]);
  assert.equal(run(process.execPath, ["form.mjs"]).stdout, "name,config.retention.ms\n");
});
