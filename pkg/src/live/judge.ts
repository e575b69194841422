// Puts an admin request to the engine: `check` says whether it is sound, and `plan` what it loses.

import type { ConfigChanges, Diagnostic, Settings, TopicInput } from "../../wasm/topicwise.js";
import { checkTopics } from "../basics.js";
import { Cluster } from "../cluster.js";
import { asJson } from "../plain-data.js";
import { plan } from "../plan.js";
import type { Config, TopicRequest } from "./client.js";

/** What a request is judged against. */
export interface Known {
  settings: Settings;
  topics: Map<string, TopicInput>;
}

export interface Verdict {
  ok: boolean;
  diagnostics: Diagnostic[];
}

export interface Judgement {
  verdicts: Verdict[];
  /** As `plan` grades them. */
  losses: Diagnostic[];
}

const COUNTS = ["partitions", "replicationFactor"];

export function judge(request: TopicRequest, known: Known): Judgement {
  switch (request.kind) {
    case "create": {
      // Services create their topics at every start, and each client has its own answer for those that exist.
      const fresh = request.topics.filter(({ name }) => !known.topics.has(name));
      return { verdicts: [checkRequested(fresh, known)], losses: [] };
    }
    case "grow":
      return { verdicts: judgeGrowth(request.topics, known), losses: [] };
    case "replaceConfig":
      return judgeReplacement(request.topics, known);
    case "editConfig":
      return judgeEdits(request.topics, known);
    case "delete": {
      const topics = [...new Set(request.names)].map((name) => ({ name }));
      return { verdicts: [], losses: planned({ topicwise: 1 }, topics, [], known.settings) };
    }
  }
}

export function withCluster<T>(settings: Settings, use: (cluster: Cluster) => T): T {
  const cluster = new Cluster(settings);
  try {
    return use(cluster);
  } finally {
    cluster.dispose();
  }
}

/** A request cannot carry labels, so it says nothing of them. */
function checkRequested(topics: TopicInput[], known: Known): Verdict {
  return checkTopics(
    topics.map((topic) => ({ ...topic, unknown: [...(topic.unknown ?? []), "labels"] })),
    known.settings,
  );
}

function judgeGrowth(topics: { name: string; total: number }[], known: Known): Verdict[] {
  return withCluster(known.settings, (cluster) =>
    topics.map(({ name, total }) =>
      known.topics.has(name)
        ? cluster.addPartitions(name, { total })
        : checkRequested([{ name, partitions: total, unknown: ["replicationFactor", "config"] }], known),
    ),
  );
}

/** This request replaces all of a topic's overrides, so it deletes those that it leaves out. */
function judgeReplacement(topics: { name: string; config: Config }[], known: Known): Judgement {
  const verdicts = withCluster(known.settings, (cluster) =>
    topics.map(({ name, config }) => {
      if (!known.topics.has(name)) return checkRequested([{ name, config, unknown: COUNTS }], known);
      const omitted = Object.keys(known.topics.get(name)?.config ?? {}).filter((key) => !Object.hasOwn(config, key));
      return cluster.alterConfig(name, { set: config, delete: omitted });
    }),
  );
  return { verdicts, losses: verdicts.every(({ ok }) => ok) ? cuts(topics, known) : [] };
}

function judgeEdits(topics: { name: string; changes: ConfigChanges }[], known: Known): Judgement {
  return withCluster(known.settings, (cluster) => {
    const verdicts = topics.map(({ name, changes }) =>
      known.topics.has(name)
        ? cluster.alterConfig(name, changes)
        : checkRequested([{ name, config: changes.set, unknown: [...COUNTS, "config"] }], known),
    );
    const edited = topics.map(({ name }) => ({ name, config: cluster.describeTopic(name)?.config ?? {} }));
    return { verdicts, losses: verdicts.every(({ ok }) => ok) ? cuts(edited, known) : [] };
  });
}

/** What the topics lose by going from the overrides that they have to these. */
function cuts(topics: { name: string; config: Config }[], known: Known): Diagnostic[] {
  const isShown = ({ name }: { name: string }) => {
    const topic = known.topics.get(name);
    return topic !== undefined && !topic.unknown?.some((field) => field.startsWith("config"));
  };
  const [shown, hidden] = [topics.filter(isShown), topics.filter((topic) => !isShown(topic))];
  const earlier = shown.map(({ name }) => ({ name, config: known.topics.get(name)?.config }));
  const unknown = hidden.map(({ name }) => ({ name, unknown: ["config"] }));
  // Only a snapshot can say that a config is unknown, but it takes the place of `existing` and its broker defaults.
  return [
    ...planned({ topicwise: 1 }, earlier, shown, known.settings),
    ...planned({ topicwiseSnapshot: 1 }, unknown, hidden, known.settings),
  ];
}

/** The findings of `plan` on the change itself. `header` picks the format that the two versions are written in. */
function planned(header: object, before: TopicInput[], after: TopicInput[], settings: Settings): Diagnostic[] {
  if (before.length === 0) return [];
  const files = (topics: TopicInput[]) => [{ path: "request.json", text: asLiteralJson({ ...header, topics }) }];
  // No such file exists, and no flag can be passed, so neither a place nor the command line's advice applies.
  return plan(files(before), files(after), settings)
    .diagnostics.filter(({ rule }) => rule.startsWith("change-"))
    .map(({ location: _place, related: _related, help: _help, ...finding }) => finding);
}

/** What would open a template's tag is escaped. It can stand only inside a string. */
function asLiteralJson(document: object): string {
  return asJson("request", document).replace(/\{(?=[{%#])/g, "\\u007b");
}
