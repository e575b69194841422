// `topicwise/eslint`.

import "../load-in-node.js";
import { readFileSync } from "node:fs";
import type { Linter } from "eslint";
import { packageFile } from "../package-files.js";
import { topicNames } from "./rule.js";

const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));

const recommended: Linter.Config = { name: "topicwise/recommended", rules: { "topicwise/topic-names": "error" } };
const plugin = {
  meta: { name: "topicwise", version: String(version) },
  rules: { "topic-names": topicNames },
  configs: { recommended },
};
recommended.plugins = { topicwise: plugin };

export default plugin;
