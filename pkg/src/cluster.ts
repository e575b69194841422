import type {
  Acl,
  Client,
  ClientRole,
  ClusterHandle,
  ConcentrationRule,
  ConfigChanges,
  OperationOptions,
  Outcome,
  OwnerUsage,
  ProduceOutcome,
  ReferenceTrace,
  Settings,
  Stream,
  StreamChanges,
  Topic,
  TopicDescription,
  TopicInput,
  TopicMapping,
  TopicPreview,
} from "../wasm/topicwise.js";
import { callEngine, expectString, optionalString, TopicwiseError, using, withArguments, wrongType } from "./engine.js";
import { asBytes, type SourceFile, withProject } from "./files.js";
import { asJson, ownCopy, unknownKey } from "./plain-data.js";
import { type ConsumedRecord, decodeRecord, type EncodedRecord, encodeRecord, type NewRecord } from "./records.js";

export interface ConsumeOptions extends OperationOptions {
  /** Every partition unless given. */
  partition?: number;
  /** The first offset to read, in each partition. */
  offset?: number;
  limit?: number;
  /** Adds each record's `timestamp` and, on a concentrated topic, its `physical` place. */
  details?: boolean;
}

export type ConsumeOutcome = Outcome & { records: ConsumedRecord[] };

/** What `toJSON` gives and `fromJSON` takes. Store it whole; only its version is public. */
export interface SavedCluster {
  topicwiseState: number;
}

export interface RunOptions extends Pick<OperationOptions, "vCluster" | "defaultStream"> {
  /** The records for a produce command that has no pipe in front of it. */
  stdin?: string | Uint8Array;
}

export interface RunResult {
  /** 0, 1 if anything was refused, or 2 if a command could not run. */
  exitCode: number;
  /** In the real tool's layout. */
  stdout: string;
  /** Findings, help and notes. */
  stderr: string;
}

type Scope = Pick<OperationOptions, "vCluster">;

/** Carries a ready-made handle into the constructor. */
class Adopted {
  constructor(readonly handle: ClusterHandle) {}
}

/** A simulated cluster: three brokers and stock settings, unless the settings say otherwise. */
export class Cluster {
  #handle: ClusterHandle | undefined;

  /** Starts with no topics, except those of `existing`. */
  constructor(settings?: Settings) {
    this.#handle =
      settings instanceof Adopted
        ? settings.handle
        : callEngine((engine) => new engine.ClusterHandle(asJson("settings", settings), Date.now()));
  }

  /** @internal For the package's own modules. */
  static adopt(handle: ClusterHandle): Cluster {
    return new Cluster(new Adopted(handle) as Settings);
  }

  /** Restores a cluster from what `toJSON` gave, also in an earlier release. */
  static fromJSON(saved: unknown): Cluster {
    return Cluster.adopt(callEngine((engine) => engine.ClusterHandle.fromSaved(asJson("saved", saved))));
  }

  /** The cluster that the files describe, without what it would refuse. Of several, the first unless one is named. */
  static fromFiles(files: readonly SourceFile[], settings?: Settings, options?: { cluster?: string }): Cluster {
    const name = optionalString("options.cluster", ownCopy("options", options)?.cluster);
    return Cluster.adopt(withProject(files, settings, (project) => project.cluster(name, Date.now())));
  }

  /** @internal For the package's own modules. */
  static handleOf(cluster: Cluster): ClusterHandle {
    if (!(cluster instanceof Cluster)) throw new TopicwiseError("cluster must be a Cluster");
    if (!cluster.#handle) throw new TopicwiseError("this cluster has been disposed");
    return cluster.#handle;
  }

  #call<T = Outcome>(method: string, named: Record<string, unknown> = {}): T {
    return withArguments(named, (given) => Cluster.handleOf(this).call(method, given, Date.now()));
  }

  /** The target with its version, such as `kafka@4.3`. */
  get target(): string {
    return this.#call("target");
  }

  /** Creates a topic as the target would, or gives the reasons why it is refused. */
  createTopic(topic: TopicInput, options?: OperationOptions): Outcome {
    return this.#call("createTopic", { topic, options });
  }

  /** Creates several topics in one request, and gives an outcome for each. */
  createTopics(topics: readonly TopicInput[], options?: OperationOptions): Outcome[] {
    return this.#call("createTopics", { topics, options });
  }

  /** A dry `createTopic` that takes units such as `7d`, and says where the topic would land. */
  previewTopic(topic: TopicInput, options?: OperationOptions): TopicPreview {
    return this.#call("preview", { topic, options });
  }

  /** Adds a topic that is already there in the real cluster, whatever its name. */
  adoptTopic(topic: TopicInput, options?: OperationOptions): Outcome {
    return this.#call("adoptTopic", { topic, options });
  }

  /** Brings an existing topic to a definition: overrides that it leaves out are removed. */
  updateTopic(topic: TopicInput, options?: OperationOptions): Outcome {
    return this.#call("updateTopic", { topic, options });
  }

  /** Deletes a topic and its records. */
  deleteTopic(name: string, options?: OperationOptions): Outcome {
    return this.#call("deleteTopic", { name, options });
  }

  /** Raises the partition count of a topic to `total`. */
  addPartitions(name: string, changes: { total: number } & OperationOptions, options?: OperationOptions): Outcome {
    return this.#call("addPartitions", { name, changes, options });
  }

  /** Sets, deletes, appends to or subtracts from some of a topic's overrides, and keeps the others. */
  alterConfig(name: string, changes: ConfigChanges & OperationOptions, options?: OperationOptions): Outcome {
    return this.#call("alterConfig", { name, changes, options });
  }

  /** Asks to move a MapR topic to another stream. That is always refused, and the finding gives the way round. */
  moveTopic(name: string, toStream: string, options?: OperationOptions): Outcome {
    return this.#call("moveTopic", { name, toStream, options });
  }

  /** Creates a MapR stream. */
  createStream(stream: Stream, options?: OperationOptions): Outcome {
    return this.#call("createStream", { stream, options });
  }

  /** Changes the settings of a MapR stream. */
  editStream(path: string, changes: StreamChanges & OperationOptions, options?: OperationOptions): Outcome {
    return this.#call("editStream", { path, changes, options });
  }

  /** Deletes a MapR stream, and its topics with it. */
  deleteStream(path: string, options?: OperationOptions): Outcome {
    return this.#call("deleteStream", { path, options });
  }

  /** Adds a concentration rule, or replaces the one of its name. It acts only on topics that are created later. */
  putConcentrationRule(rule: ConcentrationRule, options?: OperationOptions): Outcome {
    return this.#call("putConcentrationRule", { rule, options });
  }

  /** Deletes a concentration rule. The topics that it concentrated stay where they are. */
  deleteConcentrationRule(name: string, options?: OperationOptions): Outcome {
    return this.#call("deleteConcentrationRule", { name, options });
  }

  /** Creates a virtual cluster. One also comes into being when a topic, rule or ACL names it. */
  createVirtualCluster(name: string, options?: OperationOptions): Outcome {
    return this.#call("createVirtualCluster", { name, options });
  }

  /** Deletes a virtual cluster. */
  deleteVirtualCluster(name: string, options?: OperationOptions): Outcome {
    return this.#call("deleteVirtualCluster", { name, options });
  }

  /** Adds an ACL on a topic name or prefix. */
  createAcl(acl: Acl, options?: OperationOptions): Outcome {
    return this.#call("createAcl", { acl, options });
  }

  /** Removes an ACL. */
  deleteAcl(acl: Acl, options?: OperationOptions): Outcome {
    return this.#call("deleteAcl", { acl, options });
  }

  /** Declares a producer or consumer with the topics that it uses, or replaces the one of its name. */
  putClient(client: Client, options?: OperationOptions): Outcome {
    return this.#call("putClient", { client, options });
  }

  /** Appends a record to a topic, and tells its partition and offset. */
  produce(name: string, record: NewRecord, options?: OperationOptions): ProduceOutcome {
    return this.#call("produce", { name, record: encodeRecord(record), options });
  }

  /** Reads a topic's records, by partition and then by offset. */
  consume(name: string, options?: ConsumeOptions): ConsumeOutcome {
    const given = ownCopy("options", options);
    const changes = given?.details === undefined ? given : withoutDetails(given);
    const outcome = this.#call<Outcome & { records: EncodedRecord[] }>("consume", { name, changes });
    return { ...outcome, records: outcome.records.map((record) => decodeRecord(record, given?.details === true)) };
  }

  /** Runs the log cleaner to its end, keeping the last record of each key. */
  compact(name: string, options?: OperationOptions): Outcome {
    return this.#call("compact", { name, options });
  }

  /** Lists the topics by name, as a client of the virtual cluster sees them. */
  listTopics(options?: Scope): Topic[] {
    return this.#call("listTopics", { options });
  }

  /** Gives a topic with its effective config and its partitions, or null if there is none. */
  describeTopic(name: string, options?: OperationOptions): TopicDescription | null {
    return this.#call("describeTopic", { name, options });
  }

  /** Lists each concentrated topic with its backing topic, in every virtual cluster unless one is given. */
  mappings(options?: Scope): TopicMapping[] {
    return this.#call("mappings", { options });
  }

  /** Lists the concentration rules, in every virtual cluster unless one is given. */
  listConcentrationRules(options?: Scope): ConcentrationRule[] {
    return this.#call("listConcentrationRules", { options });
  }

  /** For each name, the rules that match it; the first would take it. */
  matchingRules(names: readonly string[], options?: Scope): string[][] {
    return this.#call("matchingRules", { names, options });
  }

  /** Lists the MapR streams. */
  listStreams(): Stream[] {
    return this.#call("listStreams");
  }

  /** Lists the virtual clusters, without the built-in `passthrough`. */
  listVirtualClusters(): string[] {
    return this.#call("listVirtualClusters");
  }

  /** Lists the ACLs. */
  listAcls(): Acl[] {
    return this.#call("listAcls");
  }

  /** Lists the declared clients. */
  listClients(): Client[] {
    return this.#call("listClients");
  }

  /** What each of the policy's owners uses, beside its quota. */
  ownerUsage(): OwnerUsage[] {
    return this.#call("ownerUsage");
  }

  /** What would become of a client's reference to a topic, step by step. */
  traceReference(name: string, role: ClientRole = "produces", options?: OperationOptions): ReferenceTrace {
    return this.#call("traceReference", { name, role, options });
  }

  /** Runs a console command such as `rpk topic create orders -p 3`, or a script of them. `help` lists them. */
  run(script: string, options?: RunOptions): RunResult {
    const text = expectString("script", script);
    const { input, vCluster, defaultStream } = checkRunOptions(options);
    const { exitCode, replies } = callEngine((engine) =>
      using(new engine.Script(text), (parsed) =>
        parsed.run(Cluster.handleOf(this), input, vCluster, defaultStream, false, Date.now()),
      ),
    );
    return {
      exitCode,
      stdout: replies.map(([stdout]) => stdout).join(""),
      stderr: replies.map(([, stderr]) => stderr).join(""),
    };
  }

  /** Makes an independent copy. */
  fork(): Cluster {
    return Cluster.adopt(callEngine(() => Cluster.handleOf(this).fork()));
  }

  /** Gives the whole state, records included, as plain data for `Cluster.fromJSON`. */
  toJSON(): SavedCluster {
    return this.#call("toJSON");
  }

  /** Frees its memory now. Only a tight loop needs this: finalizers do not run until the loop ends. */
  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

function withoutDetails({ details: _, ...options }: ConsumeOptions): OperationOptions {
  return options;
}

function checkRunOptions(options: RunOptions | undefined) {
  if (typeof (options ?? {}) !== "object") throw wrongType("options", "an object", options);
  const { stdin, vCluster, defaultStream, ...others } = ownCopy("options", options) ?? {};
  // Other methods take `dryRun`. Passing over it here would run a command that was meant as a rehearsal.
  const unknown = "dryRun" in others ? "dryRun" : unknownKey(others);
  if (unknown !== undefined) {
    throw new TopicwiseError(`options: unknown key "${unknown}"; expected stdin, vCluster or defaultStream`);
  }
  const input = typeof stdin === "string" ? new TextEncoder().encode(stdin) : asBytes(stdin);
  if (!input && stdin !== undefined) throw wrongType("options.stdin", "a string or a Uint8Array", stdin);
  return {
    input,
    vCluster: optionalString("options.vCluster", vCluster),
    defaultStream: optionalString("options.defaultStream", defaultStream),
  };
}
