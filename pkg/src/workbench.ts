// What only the planner asks of the engine. The package does not export it, so it may change with the planner.

import type {
  Advice,
  AdviceOptions,
  EditOutcome,
  EditRequest,
  ExportFormat,
  Flags,
  Followed,
  Overview,
  Preview,
  ProjectHandle,
  Reduction,
  Rehearsal,
  SideBySide,
  Topic,
  TopicSpread,
  TopicVerdict,
  TrialHandle,
  UnnamedEnvironment,
  WrittenTopic,
} from "../wasm/topicwise.js";
import { Cluster } from "./cluster.js";
import { callEngine, withArguments } from "./engine.js";
import { Project } from "./project.js";

export type { Overview, Preview, ReducedFile, SideBySide, TopicEntry, TopicSpread } from "../wasm/topicwise.js";

/** `cluster` is `""` for the one without a name. */
export interface TopicInCluster {
  cluster: string;
  name?: string;
  vCluster?: string;
}

export interface FollowOptions {
  cluster: string;
  kept?: string;
  since?: object[];
  keepsRefused?: boolean;
}

/** Judges changes to one topic, or a new one. It does not see later changes to the project. */
export class TopicTrial {
  constructor(readonly handle: TrialHandle) {}

  judge(changes: object, supplied?: Topic): TopicVerdict {
    return withArguments({ changes, supplied }, (given) => this.handle.judge(given));
  }

  dispose(): void {
    this.handle.free();
  }
}

export class Workbench extends Project {
  #call<T>(use: (project: ProjectHandle) => T): T {
    return callEngine(() => use(Project.handleOf(this)));
  }

  setFlags(flags: Flags): void {
    withArguments({ flags }, (given) => Project.handleOf(this).setFlags(given));
  }

  /** `kept` is by cluster. */
  overview(cluster: string, kept: Record<string, string>): [Overview, Cluster] {
    const [overview, handle] = withArguments({ kept }, (given) =>
      Project.handleOf(this).overview(cluster, given, Date.now()),
    );
    return [overview, Cluster.adopt(handle)];
  }

  follow(before: Cluster, after: Cluster, options: FollowOptions): Followed {
    return withArguments({ options }, (given) =>
      Project.handleOf(this).follow(Cluster.handleOf(before), Cluster.handleOf(after), given),
    );
  }

  writtenTopic(options: TopicInCluster): WrittenTopic | null {
    return withArguments({ options }, (given) => Project.handleOf(this).writtenTopic(given));
  }

  topicTrial(options: TopicInCluster): TopicTrial {
    return new TopicTrial(withArguments({ options }, (given) => Project.handleOf(this).topicTrial(given, Date.now())));
  }

  /** The edits that would save the trial's topic, and what the files would add to it. */
  rehearse(trial: TopicTrial, request: EditRequest, cluster: string): Rehearsal {
    return withArguments({ request }, (given) => Project.handleOf(this).rehearse(trial.handle, given, cluster));
  }

  /** In `policy.rules`. Without an id it adds a rule, and without changes it removes one. */
  editHouseRule(id: string | undefined, changes: object | undefined): EditOutcome {
    return withArguments({ changes }, (given) => Project.handleOf(this).editHouseRule(id, given));
  }

  preview(changes: readonly EditRequest[], cluster: string): Preview {
    return withArguments({ changes }, (given) => Project.handleOf(this).preview(given, cluster, Date.now()));
  }

  previewAdvice(options: AdviceOptions): [Advice, Preview] {
    return withArguments({ options }, (given) => Project.handleOf(this).previewAdvice(given, Date.now()));
  }

  spreads(): TopicSpread[] {
    return this.#call((project) => project.spreads());
  }

  sideBySide(name: string): SideBySide {
    return this.#call((project) => project.sideBySide(name));
  }

  unnamedEnvironments(): UnnamedEnvironment[] {
    return this.#call((project) => project.unnamedEnvironments());
  }

  neededFiles(): string[] {
    return this.#call((project) => project.neededFiles(Date.now()));
  }

  reduced(): Reduction {
    return this.#call((project) => project.reduced(Date.now()));
  }

  exportWithNotes(format: ExportFormat): [text: string, notes: string[]] {
    return withArguments({ format }, (given) => Project.handleOf(this).exportWithNotes(given));
  }
}

/** The text in the encoding of `original`, with its byte-order mark. Undefined if that would take a guess. */
export function encodeLike(original: Uint8Array, text: string): Uint8Array | undefined {
  return callEngine((engine) => engine.encodeLike(original, text));
}

/** What a settings file may be called, the preferred name first. */
export function settingsNames(): string[] {
  return callEngine((engine) => engine.settingsNames());
}
