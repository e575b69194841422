// Finds the settings, loads the files that they name, and lays the command line's flags over them.

import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { Settings } from "../../wasm/topicwise.js";
import { callEngine } from "../engine.js";
import { parseSettings } from "../functions.js";
import { wholeNumber } from "./arguments.js";
import { readText } from "./reading.js";

export const SETTINGS_NAMES = ["topicwise.yaml", "topicwise.yml", "topicwise.json"];
export const BASELINE_NAME = "topicwise-baseline.json";

export const SETTINGS_FLAGS = {
  config: { type: "string" },
  target: { type: "string" },
  brokers: { type: "string" },
} as const;

export const SETTINGS_USAGE = `  --config FILE     the settings; otherwise the nearest topicwise.yaml upward
  --target TARGET   kafka[@VERSION], redpanda[@VERSION], mapr, confluent-cloud, msk-serverless,
                    msk-express or event-hubs
  --brokers N       how many brokers the cluster has`;

export interface Project {
  settings: Settings;
  /** The folder that paths in the settings are relative to. */
  root: string;
  /** Files that the settings name. They are not definitions. */
  ownFiles: Set<string>;
  /** Where the baseline is, or would be written. */
  baselineFile?: string;
}

interface Flags {
  config?: string;
  target?: string;
  brokers?: string;
  strict?: boolean;
  baseline?: string;
  "no-baseline"?: boolean;
  "write-baseline"?: boolean;
}

/** The search starts at the first path, if there is one, and then at the working folder. */
export function loadProject(flags: Flags, paths: readonly string[] = []): Project {
  const start = paths.find((path) => path !== "-" && existsSync(path));
  const file = flags.config ?? (start === undefined ? undefined : findUpward(start)) ?? findUpward(".");
  const root = resolve(file === undefined ? "." : dirname(file));
  const project: Project = { settings: {}, root, ownFiles: new Set() };
  if (file !== undefined) {
    project.ownFiles.add(resolve(file));
    project.settings = parseSettings(readText(file), file);
    for (const settings of [project.settings, ...(project.settings.clusters ?? [])]) {
      if (typeof settings.existing === "string") settings.existing = loadNamed(settings.existing, project);
    }
  }
  loadBaseline(flags, project);
  const overrides = { target: flags.target, brokers: wholeNumber("--brokers", flags.brokers), strict: flags.strict };
  project.settings = callEngine((engine) => engine.overrideSettings(project.settings, overrides));
  return project;
}

/** One with the usual name beside the settings is used without being named. */
function loadBaseline(flags: Flags, project: Project): void {
  const { baseline, ...rest } = project.settings;
  if (baseline !== undefined && typeof baseline !== "string") return;
  const named = flags.baseline === undefined ? baseline : resolve(flags.baseline);
  project.baselineFile = resolve(project.root, named ?? BASELINE_NAME);
  project.ownFiles.add(project.baselineFile);
  const mayBeAbsent = named === undefined || flags["write-baseline"];
  const isUsed = !flags["no-baseline"] && (!mayBeAbsent || existsSync(project.baselineFile));
  project.settings = isUsed ? { ...rest, baseline: loadNamed(project.baselineFile, project) } : rest;
}

function findUpward(start: string): string | undefined {
  const absolute = resolve(start);
  for (let folder = statSync(absolute).isDirectory() ? absolute : dirname(absolute); ; folder = dirname(folder)) {
    const found = SETTINGS_NAMES.map((name) => join(folder, name)).find((file) => existsSync(file));
    if (found) return relative(".", found);
    if (folder === dirname(folder)) return undefined;
  }
}

function loadNamed(name: string, project: Project): { path: string; text: string } {
  const file = resolve(project.root, name);
  project.ownFiles.add(file);
  const path = relative(".", file);
  return { path, text: readText(path) };
}
