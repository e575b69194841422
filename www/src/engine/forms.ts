// Judges what a form holds, as `check` would judge it once saved.

import {
  type ConcentrationRule,
  type Diagnostic,
  type EditRequest,
  outline,
  Project,
  plan,
  read,
  type Stream,
  type Topic,
} from "topicwise";
import type { Identity } from "../identity";
import type { TextFile } from "../workspace";
import { type Changed, carryOut, type Refusal, refusalOf } from "./changing";
import { borrowing, type Session } from "./session";

export type Fields = Record<string, unknown>;

export interface Verdict {
  ok: boolean;
  diagnostics: Diagnostic[];
}

/** A form's text goes through the plan-file reader, which converts units and reports what is no number. */
export function asPlanFile(section: string, fields: object): TextFile[] {
  return [{ path: "form.json", text: JSON.stringify({ topicwise: 1, [section]: [fields] }, null, 1) }];
}

export function definitionOf({ name, partitions, replicationFactor, config, labels, vCluster }: Topic) {
  return { name, partitions, replicationFactor, config, labels, vCluster };
}

function unplaced(diagnostics: Diagnostic[]): Diagnostic[] {
  return diagnostics.map(({ location: _location, fix: _fix, ...rest }) => rest);
}

/** What the change would destroy, in the words of `topicwise plan`. */
function lossesOf({ shown }: Session, earlier: Topic, later: Topic): string[] {
  const [before, after] = [earlier, later].map((topic) => asPlanFile("topics", definitionOf(topic)));
  const { changes } = plan(before ?? [], after ?? [], shown.settings);
  return changes.flatMap(({ destructive, effects }) => (destructive ? effects : []));
}

export function judgeTopic(session: Session, changes: Fields, original?: Identity, supplied?: Topic) {
  const verdict = session.trial(original).judge(changes, supplied);
  const { earlier, topic, isBlocked } = verdict;
  return { ...verdict, losses: earlier && !isBlocked ? lossesOf(session, earlier, topic) : [] };
}

export interface Saving {
  original?: Identity;
  /** That holds the topic, or is to. */
  file?: string;
  /** An old topic may break rules that the change is not about. */
  isForced?: boolean;
}

function rehearse(session: Session, changes: Fields, { original, file }: Saving) {
  const request: EditRequest = { kind: "topic", from: original, to: changes, file };
  return session.project.rehearse(session.trial(original), request, session.shown.name);
}

/** Why the form could not be saved, or what the files would add to its topic. It changes nothing. */
export function rehearseTopic(
  session: Session,
  changes: Fields,
  saving: Saving,
): { refusal?: Refusal; supplied?: Topic } {
  if (session.trial(saving.original).judge(changes).isBlocked) return {};
  const { outcome, supplied } = rehearse(session, changes, saving);
  return { refusal: refusalOf(session, outcome), supplied };
}

/** Without `saved`, the form's findings or the refusal say why not. */
export function saveTopic(session: Session, changes: Fields, saving: Saving): Changed & { saved?: Identity } {
  const trial = session.trial(saving.original);
  if (trial.judge(changes).isBlocked) return {};
  const { outcome, supplied } = rehearse(session, changes, saving);
  const { ok, landed } = trial.judge(changes, supplied);
  if (!(ok || saving.isForced)) return {};
  const changed = carryOut(session, outcome);
  return changed.refusal ? changed : { ...changed, saved: { name: landed.name, vCluster: landed.vCluster } };
}

/** The form's fields with a finding's suggestion taken. */
export function mendTopic({ shown }: Session, fields: Fields, { rule, field = "", suggestion }: Diagnostic): Fields {
  // A fix may change a key and its value together, so the engine's own edits come first.
  const [fixed] = borrowing(new Project(asPlanFile("topics", fields), shown.settings), (project) => {
    const isMeant = (own: Diagnostic) => own.rule === rule && own.field === field && own.suggestion === suggestion;
    return project.apply(project.check().diagnostics.find(isMeant)?.fix?.edits ?? []);
  });
  if (fixed?.text) return JSON.parse(fixed.text).topics[0];
  const [section = "", ...key] = field.split(".");
  return {
    ...fields,
    [section]: key.length > 0 ? { ...(fields[section] as Fields), [key.join(".")]: suggestion } : suggestion,
  };
}

function readOne(section: string, fields: object): { rule?: ConcentrationRule; stream?: Stream; verdict: Verdict } {
  const files = asPlanFile(section, fields);
  return { ...outline(files)[0], verdict: { ok: false, diagnostics: unplaced(read(files).diagnostics) } };
}

export function judgeStream({ shown }: Session, fields: object, isNew: boolean): Verdict & { stream?: Stream } {
  const { stream, verdict } = readOne("streams", fields);
  if (!stream) return verdict;
  return borrowing(shown.cluster.fork(), (cluster) => {
    if (!isNew) cluster.deleteStream(stream.path);
    return { ...cluster.createStream(stream), stream };
  });
}

export interface RuleMatch {
  name: string;
  /** The rule that comes first for this name, if it is another. */
  takenBy?: string;
}

/** The names that the rule would take, among the cluster's topics and the sample. */
export function matchRule(
  { shown }: Session,
  fields: object,
  sample: string,
  original?: Identity,
): { matches: RuleMatch[]; sample?: RuleMatch } {
  const { rule } = readOne("concentrationRules", fields);
  if (!rule) return { matches: [] };
  return borrowing(shown.cluster.fork(), (cluster) => {
    const scope = { vCluster: rule.vCluster };
    if (original) cluster.deleteConcentrationRule(original.name, { vCluster: original.vCluster });
    // While the backing topic is still to be chosen, a stand-in lets the pattern show its matches.
    if (!cluster.putConcentrationRule(rule).ok) {
      cluster.adoptTopic({ name: "\u0000", partitions: 1 });
      cluster.putConcentrationRule({ name: rule.name, pattern: rule.pattern, physicalTopic: "\u0000", ...scope });
    }
    const matching = (names: string[]): RuleMatch[] =>
      cluster.matchingRules(names, scope).flatMap((rules, index) => {
        const takenBy = rules[0] === rule.name ? undefined : rules[0];
        return rules.includes(rule.name) ? { name: names[index] ?? "", takenBy } : [];
      });
    const known = shown.overview.topics.filter(({ vCluster }) => vCluster === rule.vCluster);
    return { matches: matching(known.map(({ name }) => name).sort()), sample: matching([sample])[0] };
  });
}

/** Why the requests cannot be written, or the findings that they would bring in any cluster. */
export function preview(
  { project, shown }: Session,
  requests: EditRequest[],
): { refusal?: Refusal; brings: Diagnostic[] } {
  const { refusal, brings } = project.preview(requests, shown.name);
  return { refusal, brings };
}
