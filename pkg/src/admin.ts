// Checks an admin client's topic requests before they are sent.

import type { Diagnostic, Settings, TopicInput } from "../wasm/topicwise.js";
import { checkTopics } from "./basics.js";
import { callEngine, TopicwiseError, wrongType } from "./engine.js";
import type { ClusterReader, Dialect, TopicRequest } from "./live/client.js";
import { judge, type Known, type Verdict, withCluster } from "./live/judge.js";
import { KAFKAJS } from "./live/kafkajs.js";
import { PLATFORMATIC } from "./live/platformatic.js";
import { RDKAFKA } from "./live/rdkafka.js";
import { readCluster } from "./live/snapshot.js";
import { ownCopy, unknownKey } from "./plain-data.js";

/** An admin client of KafkaJS, `@platformatic/kafka` or `@confluentinc/kafka-javascript`. */
type AdminClient = { createTopics(...args: never[]): unknown } | { createTopic(...args: never[]): unknown };

export interface GuardOptions {
  /** Whether to read the cluster before each request; true unless given. If false, the settings alone describe it. */
  readCluster?: boolean;
  /** What to do with a request that loses data, such as a deletion or a cut in retention; `warn` unless given. */
  destructive?: "warn" | "refuse";
  /** Gets the warnings and notes of a request that goes ahead. Unless given, warnings go to `console.warn`. */
  onFindings?: (diagnostics: Diagnostic[]) => void;
}

/** A guarded request was not sent. */
export class RequestRefusedError extends Error {
  override name = "RequestRefusedError";
  /** Every finding of the request, warnings too. */
  readonly diagnostics: Diagnostic[];

  /** The message names the client's method, and lists the errors. */
  constructor(method: string, diagnostics: Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const reasons = errors.length > 0 ? errors : diagnostics;
    super([`${method} was not sent:`, ...reasons.map(oneLine)].join("\n  "));
    this.diagnostics = diagnostics;
  }
}

/**
 * The same admin client, but requests that create, alter or delete topics are checked first. If any topic of a request
 * has an error, nothing is sent and the call fails with a `RequestRefusedError`.
 */
export function guardAdmin<Admin extends AdminClient>(
  admin: Admin,
  settings: Settings = {},
  options: GuardOptions = {},
): Admin {
  const {
    readCluster: isLive = true,
    destructive = "warn",
    onFindings = printWarnings,
    ...others
  } = ownCopy("options", options);
  const stranger = unknownKey(others);
  if (stranger !== undefined) {
    throw new TopicwiseError(
      `options: unknown field ${JSON.stringify(stranger)}; expected destructive, readCluster or onFindings`,
    );
  }
  const dialect = dialectOf(admin);
  if (typeof onFindings !== "function") throw wrongType("options.onFindings", "a function", onFindings);
  if (destructive !== "warn" && destructive !== "refuse") {
    throw new TopicwiseError('options.destructive must be "warn" or "refuse"');
  }
  const reader = isLive ? readerOf(admin, dialect) : undefined;
  // Bad settings should stop a service as it starts, not at its first request.
  checkTopics([], settings);

  async function admit(method: string, request: TopicRequest): Promise<void> {
    // A deletion loses the topic whatever it holds, and must work on a cluster that is too unwell to be read.
    const known = reader && request.kind !== "delete" ? await knownLive(reader, settings) : knownFrom(settings);
    const { verdicts, losses } = judge(request, known);
    verdicts.push(destructive === "refuse" ? refusing(losses, settings) : warning(losses));
    const diagnostics = verdicts.flatMap((verdict) => verdict.diagnostics);
    if (!verdicts.every(({ ok }) => ok)) throw new RequestRefusedError(method, diagnostics);
    if (diagnostics.length > 0) onFindings(diagnostics);
  }

  function guarded(method: string, member: (...args: unknown[]) => unknown, read: Dialect["requests"][string]) {
    async function send(args: unknown[]): Promise<unknown> {
      await admit(method, read(...(args as never[])));
      return Reflect.apply(member, admin, args);
    }
    return (...args: unknown[]) => {
      const last = args.at(-1);
      const hasCallback = typeof last === "function" && dialect.answersBy !== "promise";
      if (!hasCallback && dialect.answersBy !== "callback") return send(args);
      return void send(args).catch(hasCallback ? (error) => last(error) : printFailure);
    };
  }

  // The proxy's own target is blank, because a frozen client would forbid it to answer with other functions.
  return new Proxy(Object.create(admin), {
    get(_, property) {
      const member = Reflect.get(admin as object, property);
      if (typeof member !== "function") return member;
      const read = Object.hasOwn(dialect.requests, property) ? dialect.requests[property as string] : undefined;
      return read ? guarded(property as string, member, read) : member.bind(admin);
    },
    ownKeys: () => Reflect.ownKeys(admin),
    getOwnPropertyDescriptor: (_, property) =>
      Object.hasOwn(admin, property) ? { enumerable: true, configurable: true } : undefined,
  });
}

function hasMethod(admin: unknown, name: string): boolean {
  return typeof (admin as Record<string, unknown> | undefined)?.[name] === "function";
}

function dialectOf(admin: unknown): Dialect {
  if (hasMethod(admin, "createTopics")) return hasMethod(admin, "metadata") ? PLATFORMATIC : KAFKAJS;
  if (hasMethod(admin, "createTopic")) return RDKAFKA;
  throw wrongType("admin", "an admin client", admin);
}

function readerOf(admin: object, { readsWith, reader }: Dialect): ClusterReader {
  if (hasMethod(admin, readsWith)) return reader(admin as never);
  throw new TopicwiseError(`the admin client has no ${readsWith}; pass { readCluster: false }`);
}

async function knownLive(reader: ClusterReader, settings: Settings): Promise<Known> {
  const existing = await readCluster(reader);
  return { settings: { ...ownCopy("settings", settings), existing }, topics: byName(existing.topics) };
}

function knownFrom(settings: Settings): Known {
  const { existing } = ownCopy("settings", settings) ?? {};
  // A bare name says that a topic is there, and nothing of its config.
  const bare = new Set<unknown>(Array.isArray(existing) ? existing : []);
  const topics = withCluster(settings, (cluster) => cluster.listTopics());
  return {
    settings,
    topics: byName(topics.map((own) => (bare.has(own.name) ? { ...own, unknown: ["config"] } : own))),
  };
}

function byName(topics: TopicInput[]): Map<string, TopicInput> {
  return new Map(topics.map((topic) => [topic.name, topic]));
}

function warning(losses: Diagnostic[]): Verdict {
  const lowered = (loss: Diagnostic): Diagnostic =>
    loss.severity === "error" ? { ...loss, severity: "warning" } : loss;
  return { ok: true, diagnostics: losses.map(lowered) };
}

function refusing(losses: Diagnostic[], settings: Settings): Verdict {
  const { strict } = ownCopy("settings", settings) ?? {};
  const blocks = (loss: Diagnostic) => loss.severity === "error" || (strict === true && loss.class === "unchecked");
  const advised = (loss: Diagnostic): Diagnostic =>
    blocks(loss) && loss.class === "risk"
      ? { ...loss, help: "if that is meant, add the name to allowDestructive" }
      : loss;
  return { ok: !losses.some(blocks), diagnostics: losses.map(advised) };
}

function oneLine({ topic, message, rule }: Diagnostic): string {
  const line = `${topic === undefined ? "" : `${JSON.stringify(topic)}: `}${message} [${rule}]`;
  return callEngine((engine) => engine.withoutCiCommands(line));
}

function printWarnings(diagnostics: Diagnostic[]): void {
  for (const diagnostic of diagnostics) {
    if (diagnostic.severity === "warning") console.warn(`topicwise: ${oneLine(diagnostic)}`);
  }
}

/** A call without a callback has no other way to tell that nothing was sent. */
function printFailure(error: Error): void {
  console.warn(`topicwise: ${error.message}`);
}
