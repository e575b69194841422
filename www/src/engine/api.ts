// What the page may ask of the worker. Each handler takes the session, then the caller's arguments.

import {
  type AdviceOptions,
  buildName,
  type ExportFormat,
  type HouseRule,
  listExportFormats,
  listRules,
  validateName,
} from "topicwise";
import { Workbench } from "#workbench";
import type { Identity } from "../identity";
import type { TextFile } from "../workspace";
import { analyse } from "./analysis";
import {
  applyFix,
  changeHouseRule,
  changeSettings,
  deleteStream,
  deleteTopic,
  edit,
  produce,
  recreateTopic,
  runCommand,
  saveStream,
  takeAdvice,
} from "./changing";
import { bytesOf } from "./encoding";
import {
  asPlanFile,
  definitionOf,
  judgeStream,
  judgeTopic,
  matchRule,
  mendTopic,
  preview,
  rehearseTopic,
  saveTopic,
} from "./forms";
import { takeFiles, takeFolder } from "./intake";
import { changedBytes, difference, patch, zip } from "./packing";
import { borrowing, type Session } from "./session";
import { share } from "./sharing";
import { withSandbox, workspaceOfState } from "./states";
import { busiestTopic, mapOf, usersOf } from "./using";

function writtenTopic({ project, shown }: Session, identity: Identity) {
  return project.writtenTopic({ cluster: shown.name, ...identity });
}

function describeTopic(session: Session, identity: Identity) {
  const held = session.shown.cluster.describeTopic(identity.name, { vCluster: identity.vCluster });
  const written = writtenTopic(session, identity);
  return { held, defined: written?.topic, location: written?.location };
}

function exportTopic(session: Session, identity: Identity, format: ExportFormat) {
  const { held, defined } = describeTopic(session, identity);
  const topic = defined ?? held;
  if (!topic) throw new Error(`there is no topic ${identity.name}`);
  const { overview, name, settings } = session.shown;
  const used = overview.report.targets.find(({ clusterLabel }) => clusterLabel === name);
  const files = asPlanFile("topics", { ...definitionOf(topic), cluster: used?.declaredAs ?? used?.cluster });
  const [text, notes] = borrowing(new Workbench(files, settings), (project) => project.exportWithNotes(format));
  const hidden = topic.unknown?.length ? [`values that are not known are left out: ${topic.unknown.join(", ")}`] : [];
  return { text, notes: [...notes, ...hidden] };
}

function exportAll({ project }: Session, format: ExportFormat) {
  const [text, notes] = project.exportWithNotes(format);
  return { text, notes };
}

function builtName({ shown }: Session, template: number, segments: Record<string, string>) {
  const name = buildName(template, segments, shown.settings);
  return { name, ...validateName(name, shown.settings) };
}

function advise({ project, shown }: Session, options: AdviceOptions) {
  const [advice, { edits, ...preview }] = project.previewAdvice({ ...options, cluster: shown.name });
  const isOnExisting = shown.overview.hasSnapshot;
  return { ...advice, preview, isOnExisting, files: [...new Set(edits.map(({ location }) => location.file))] };
}

export const api = {
  edit,
  runCommand,
  produce,
  deleteTopic,
  recreateTopic,
  saveStream,
  deleteStream,
  takeAdvice,
  applyFix,
  changeHouseRule,
  changeSettings,
  analyse,
  takeFiles,
  takeFolder,
  workspaceOfState,
  withSandbox,
  share,
  changedBytes,
  difference,
  patch,
  zip,
  writtenTopic,
  judgeTopic,
  rehearseTopic,
  saveTopic,
  mendTopic,
  judgeStream,
  matchRule,
  preview,
  describeTopic,
  exportTopic,
  exportAll,
  builtName,
  usersOf,
  mapOf,
  busiestTopic,
  advise,
  bytesOf: (_: Session, file: TextFile) => bytesOf(file),
  savedState: ({ shown }: Session) => JSON.stringify(shown.cluster, null, 2),
  tryRule: ({ project }: Session, rule: Partial<HouseRule>) => project.tryRule(rule),
  explain: ({ shown }: Session, id: string) => listRules(shown.settings).find((rule) => rule.id === id),
  exportFormats: (_: Session) => listExportFormats(),
  consume: ({ shown }: Session, { name, vCluster }: Identity) =>
    shown.cluster.consume(name, { vCluster, details: true, dryRun: true }),
  judgeMove: ({ shown }: Session, name: string, stream: string) =>
    shown.cluster.moveTopic(name, stream, { dryRun: true }),
  traceReference: ({ shown }: Session, name: string, role: "produces" | "consumes", defaultStream?: string) =>
    shown.cluster.traceReference(name, role, { defaultStream }),
  partitionsOf: ({ shown }: Session, topics: Identity[]) =>
    topics.map(({ name, vCluster }) => shown.cluster.describeTopic(name, { vCluster })?.partitionStates ?? []),
  plan: ({ project, loaded }: Session) => project.plan(loaded),
  planMarkdown: ({ project, loaded }: Session) => project.planMarkdown(loaded),
  spreads: ({ project }: Session) => project.spreads(),
  sideBySide: ({ project }: Session, name: string) => project.sideBySide(name),
  unnamedEnvironments: ({ project }: Session) => project.unnamedEnvironments(),
};

export type Api = typeof api;
