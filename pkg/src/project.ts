import type {
  Advice,
  AdviceOptions,
  Edit,
  EditOptions,
  EditOutcome,
  EditRequest,
  ExportFormat,
  FixOptions,
  HouseRule,
  OutlineEntry,
  Plan,
  PlanOptions,
  ProjectHandle,
  Report,
  RuleTrial,
  Settings,
  Topic,
  Use,
  UseQuery,
} from "../wasm/topicwise.js";
import { Cluster } from "./cluster.js";
import type { ChangedFile, TopicChanges } from "./edits.js";
import { callEngine, expectString, optionalString, TopicwiseError, withArguments, wrongType } from "./engine.js";
import { addFiles, copyFile, type SourceFile } from "./files.js";
import { asJson, ownCopy } from "./plain-data.js";

/** A set of files with their settings. After an edit it reads again only what the edit bears on. */
export class Project {
  #handle: ProjectHandle | undefined;

  /** Without `settings`, they come from the topmost `topicwise.yaml` among the files. */
  constructor(files: readonly SourceFile[], settings?: Settings) {
    const given = settings === undefined || settings === null ? undefined : asJson("settings", settings);
    this.#handle = callEngine((engine) => new engine.ProjectHandle(given, true));
    try {
      this.#call((project) => addFiles(project, files));
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** @internal For the package's own modules. */
  static handleOf(project: Project): ProjectHandle {
    if (!(project instanceof Project)) throw wrongType("earlier", "a Project", project);
    if (!project.#handle) throw new TopicwiseError("this project has been disposed");
    return project.#handle;
  }

  #call<T>(use: (project: ProjectHandle) => T): T {
    return callEngine(() => use(Project.handleOf(this)));
  }

  /** Adds the file, or replaces the one of its path. */
  setFile(file: SourceFile): void {
    this.#call((project) => project.setFile(copyFile(project, file)));
  }

  /** Answers whether there was such a file. */
  removeFile(path: string): boolean {
    return this.#call((project) => project.removeFile(expectString("path", path)));
  }

  /**
   * The paths that the settings and definitions refer to and the project lacks; they need not exist.
   * A file name such as `*.tf` stands for each file of the folder that ends so.
   */
  wantedFiles(): string[] {
    return this.#call((project) => project.wantedFiles()).map(({ path }) => path);
  }

  /** Every problem of every definition. */
  check(): Report {
    return this.#call((project) => project.check(Date.now()));
  }

  /** What a rule in CEL would catch, or what is wrong with it. It changes nothing, and the rule may be unfinished. */
  tryRule(rule: Partial<HouseRule>): RuleTrial {
    return withArguments({ rule }, (given) => Project.handleOf(this).tryRule(given, Date.now()));
  }

  /** The topics that the files define, without judging them. */
  topics(): Topic[] {
    return this.#call((project) => project.topics());
  }

  /** Each topic, stream and concentration rule, with its place. */
  outline(): OutlineEntry[] {
    return this.#call((project) => project.outline());
  }

  /** Who reads and writes the topics, by file and position. With `topic`, only the uses that reach that one. */
  uses(query?: UseQuery): Use[] {
    return withArguments({ query }, (given) => Project.handleOf(this).uses(given));
  }

  /** A new simulation of what the files describe. Of several clusters, the first unless one is named. */
  cluster(name?: string): Cluster {
    return Cluster.adopt(this.#call((project) => project.cluster(optionalString("name", name), Date.now())));
  }

  /** The settings that hold for that cluster, without `existing` and `baseline`. */
  settings(cluster?: string): Settings {
    return this.#call((project) => project.clusterSettings(optionalString("cluster", cluster)));
  }

  /** What going from `earlier` to this project does, judged under this project's settings. */
  plan(earlier: Project, options?: PlanOptions): Plan {
    return withArguments({ options }, (given) =>
      Project.handleOf(this).plan(Project.handleOf(earlier), given, Date.now()),
    );
  }

  /** The same plan as a comment for a pull request. */
  planMarkdown(earlier: Project, options?: PlanOptions): string {
    return withArguments(
      { options, output: { format: "markdown" } },
      (given) => Project.handleOf(this).planCommand(Project.handleOf(earlier), given, Date.now()).stdout,
    );
  }

  /** The edits that mend what can be mended, and the findings that would remain. It changes nothing. */
  fixes(options?: FixOptions): EditOutcome {
    return withArguments({ options }, (given) => Project.handleOf(this).fixes(given, Date.now()));
  }

  /** The edits that change a topic, or with null remove it; or the reason why not. It changes nothing. */
  editTopic(topic: { name: string; cluster?: string; vCluster?: string }, changes: TopicChanges | null): EditOutcome {
    if (typeof topic !== "object" || topic === null) throw wrongType("topic", "an object with a name", topic);
    // A forgotten argument must not remove the topic.
    if (typeof changes !== "object") throw wrongType("changes", "an object or null", changes);
    const { cluster, ...from } = ownCopy("topic", topic);
    expectString("topic.name", from.name);
    return this.edit([{ kind: "topic", from, to: changes }], { cluster });
  }

  /** The edits that make all of the changes, or the reason to make none. It changes nothing. */
  edit(changes: readonly EditRequest[], options?: EditOptions): EditOutcome {
    return withArguments({ changes, options }, (given) => Project.handleOf(this).edit(given));
  }

  /** Makes the edits in this project, all or none, and answers with the files to save. */
  apply(edits: readonly Edit[]): ChangedFile[] {
    const changed = withArguments({ edits }, (given) => Project.handleOf(this).apply(given));
    return changed.map(([path, bytes]) =>
      bytes ? { path, bytes, text: callEngine((engine) => engine.textOfFile(bytes)) ?? "" } : { path, removed: true },
    );
  }

  /** Proposes concentration rules and backing topics for these topics. */
  advise(options?: AdviceOptions): Advice {
    return withArguments({ options }, (given) => Project.handleOf(this).advise(given, Date.now()));
  }

  /** The definitions in another format. */
  export(format: ExportFormat): string {
    return withArguments({ format: expectString("format", format) }, (given) => Project.handleOf(this).export(given));
  }

  /** Frees its memory now. Otherwise that happens some time after it is garbage. */
  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
