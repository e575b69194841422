// topicwise beside its peers, in one process and on the same input.

import { createRequire } from "node:module";
import Ajv from "ajv";
import { load } from "js-yaml";
import { Cluster, check, checkTopics } from "../pkg/dist/node.js";
import { NAME_PATTERN, planFile, SETTINGS, TOPIC_SCHEMA, topics } from "./inputs.mjs";
import { compare, race } from "./measure.mjs";

const validate = new Ajv({ allErrors: true }).compile({ type: "array", items: TOPIC_SCHEMA });

// Each answers with the names of the topics at fault.
const byTopicwise = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === "error").map(({ topic }) => topic);
const byAjv = (list) =>
  validate(list) ? [] : validate.errors.map(({ instancePath }) => list[instancePath.split("/")[1]].name);
const checkText = (text) => byTopicwise(check([{ path: "topics.yaml", text }], SETTINGS));

export async function yaml() {
  const text = planFile(topics(100_000));
  const times = await race(5, [() => checkText(text), () => byAjv(load(text).topics)]);
  compare("`check`, 100,000 topics of YAML", "js-yaml + Ajv", times, 0.5);
}

/** Aliases would only leave less to read. */
export async function anchors() {
  const text = Buffer.from(planFile(topics(100_000)).replace("config:", "config: &first")).toString();
  const times = await race(5, [() => checkText(text), () => byAjv(load(text).topics)]);
  compare("the same with an anchor", "js-yaml + Ajv", times, 1);
}

/** One block scalar sends the whole file to the full parser. */
export async function parser() {
  const text = Buffer.from(`x-note: |\n  a\n${planFile(topics(100_000))}`).toString();
  const times = await race(5, [() => checkText(text), () => byAjv(load(text).topics)]);
  compare("the same with a block scalar", "js-yaml + Ajv", times);
}

export async function spectral() {
  const require = createRequire(import.meta.url);
  const { Document, Spectral } = require("@stoplight/spectral-core");
  const { enumeration, length, pattern } = require("@stoplight/spectral-functions");
  const { Yaml } = require("@stoplight/spectral-parsers");
  const rule = (field, check, functionOptions) => ({
    given: `$.topics[*]${field}`,
    // biome-ignore lint/suspicious/noThenProperty: it is Spectral's word for a check.
    then: { function: check, functionOptions },
  });
  const linter = new Spectral();
  linter.setRuleset({
    rules: {
      name: rule(".name", pattern, { match: NAME_PATTERN }),
      length: rule(".name", length, { max: 249 }),
      partitions: rule(".partitions", length, { min: 1 }),
      replicas: rule(".replicationFactor", length, { min: 1, max: 3 }),
      policy: rule(".config['cleanup.policy']", enumeration, { values: ["delete", "compact", "compact,delete"] }),
    },
  });
  const list = topics(2_000);
  const text = planFile(list);
  const lint = async () => (await linter.run(new Document(text, Yaml))).map(({ path }) => list[path[1]].name);
  compare("`check`, 2,000 topics of YAML", "Spectral", await race(9, [() => checkText(text), lint]), 0.1);
}

export async function objects() {
  const list = JSON.parse(JSON.stringify(topics(100_000)));
  const times = await race(7, [() => byTopicwise(checkTopics(list, SETTINGS)), () => byAjv(list)]);
  compare("`checkTopics`, 100,000 objects", "Ajv", times);
}

export async function patterns() {
  const rules = Array.from({ length: 200 }, (_, index) => ({
    name: `rule-${String(index).padStart(3, "0")}`,
    pattern: index % 2 ? `team${index}\\..*` : `team${index}-.*-events`,
    physicalTopic: "backing",
    autoManaged: true,
  }));
  const names = Array.from(
    { length: 10_000 },
    (_, index) => `team${index % 250}${index % 3 ? "." : "-"}orders${index}-events`,
  );
  function ours() {
    const cluster = new Cluster({ gateway: { match: "whole" } });
    for (const rule of rules) cluster.putConcentrationRule(rule);
    const matches = cluster.matchingRules(names);
    cluster.dispose();
    return matches;
  }
  function loop() {
    const compiled = rules.map(({ name, pattern }) => ({ name, regex: new RegExp(`^(?:${pattern})$`) }));
    return names.map((topic) => compiled.filter(({ regex }) => regex.test(topic)).map(({ name }) => name));
  }
  compare("10,000 names against 200 rules, compiling included", "JS RegExp", await race(9, [ours, loop]), 0.5);
}
