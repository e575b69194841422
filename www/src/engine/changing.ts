// Every form, command and proposal ends here, as edits to the files of the cluster on show.

import type {
  AdviceOptions,
  Cluster,
  Diagnostic,
  Edit,
  EditOutcome,
  EditRequest,
  NewRecord,
  Outcome,
  Stream,
} from "topicwise";
import type { FollowOptions } from "#workbench";
import type { Identity } from "../identity";
import { type Change, fileAt, realPath } from "../workspace";
import { borrowing, type Session } from "./session";

export type Refusal = Pick<Diagnostic, "message" | "help" | "location">;

/** Has a change or a refusal, or neither where there was nothing to do. */
export interface Changed {
  change?: Change;
  refusal?: Refusal;
  notes?: string[];
}

/** The engine reads a link and the file behind it as two, and does not know that an edit changes both. */
function sharedByLink({ workspace }: Session, edits: readonly Edit[]): Refusal | undefined {
  for (const [path, { location }] of new Map(edits.map((edit) => [edit.location.file, edit]))) {
    const file = fileAt(workspace, path);
    const twin = file && workspace.files.find((other) => other !== file && realPath(other) === realPath(file));
    if (twin) return { message: `a link makes ${path} and ${twin.path} one file, so change it by hand`, location };
  }
  return undefined;
}

function inMergedEnvironments({ shown }: Session, edits: readonly Edit[]): Refusal | undefined {
  const names = shown.overview.merged.map(({ name }) => name);
  if (edits.length === 0 || names.length === 0) return undefined;
  return { message: `it could be meant for ${names.join(" or ")}; first say above whether they are one cluster` };
}

function obstacleTo(session: Session, edits: readonly Edit[]): Refusal | undefined {
  const wanted = session.workspace.cluster;
  if (wanted && wanted !== session.shown.name)
    return { message: `the files no longer describe ${wanted}; pick a cluster` };
  return inMergedEnvironments(session, edits) ?? sharedByLink(session, edits);
}

function made(session: Session, edits: readonly Edit[], kept: string | undefined): Changed {
  const { name, kept: keptBefore } = session.shown;
  if (edits.length === 0 && kept === keptBefore) return {};
  const refusal = obstacleTo(session, edits);
  if (refusal) return { refusal };
  return { change: { ...session.apply(edits), cluster: { name, kept } } };
}

/** Why `carryOut` would refuse. */
export function refusalOf(session: Session, { ok, edits, diagnostics }: EditOutcome): Refusal | undefined {
  return ok ? obstacleTo(session, edits) : diagnostics[0];
}

export function carryOut(session: Session, { ok, edits, diagnostics }: EditOutcome): Changed {
  return ok ? made(session, edits, session.shown.kept) : { refusal: diagnostics[0] };
}

export function edit(session: Session, requests: EditRequest[]): Changed {
  return carryOut(session, session.project.edit(requests, { cluster: session.shown.name }));
}

/** Has the files follow a changed copy of their cluster. */
export function follow(session: Session, after: Cluster, options?: Partial<FollowOptions>): Changed {
  const { name, cluster, kept } = session.shown;
  const followed = session.project.follow(cluster, after, { cluster: name, kept, ...options });
  return followed.refusal
    ? { refusal: followed.refusal }
    : { ...made(session, followed.edits, followed.kept), notes: followed.notes };
}

function act<T>(session: Session, action: (cluster: Cluster) => T): Changed & { result: T } {
  return borrowing(session.shown.cluster.fork(), (cluster) => {
    const result = action(cluster);
    return { result, ...follow(session, cluster) };
  });
}

/** What the cluster refuses is not done to the files either. */
function request(session: Session, action: (cluster: Cluster) => Outcome): Changed {
  const { result, ...changed } = act(session, action);
  const objection = result.diagnostics.find(({ severity }) => severity === "error") ?? result.diagnostics.at(-1);
  return result.ok ? changed : { refusal: objection };
}

export function runCommand(session: Session, line: string) {
  return act(session, (cluster) => cluster.run(line));
}

export function produce(session: Session, { name, vCluster }: Identity, record: NewRecord) {
  return act(session, (cluster) => cluster.produce(name, record, { vCluster }));
}

export function deleteTopic(session: Session, topic: Identity): Changed {
  const scope = { vCluster: topic.vCluster };
  if (!session.shown.cluster.describeTopic(topic.name, scope)) return edit(session, [{ kind: "topic", from: topic }]);
  return request(session, (cluster) => cluster.deleteTopic(topic.name, scope));
}

/** The way round a move: the topic is deleted, and defined alike in the other stream. */
export function recreateTopic(session: Session, topic: Identity, name: string): Changed {
  const { partitions, labels } = session.shown.cluster.describeTopic(topic.name) ?? {};
  return request(session, (cluster) => {
    const created = cluster.createTopic({ name, partitions, labels });
    return created.ok ? cluster.deleteTopic(topic.name) : created;
  });
}

const holdsStream = ({ shown }: Session, path: string) => shown.cluster.listStreams().some((own) => own.path === path);

export function saveStream(session: Session, stream: Stream, isNew: boolean): Changed {
  const { path, ...changes } = stream;
  if (isNew) return edit(session, [{ kind: "stream", to: stream }]);
  if (!holdsStream(session, path)) return edit(session, [{ kind: "stream", from: { path }, to: changes }]);
  return request(session, (cluster) => cluster.editStream(path, changes));
}

export function deleteStream(session: Session, path: string): Changed {
  if (!holdsStream(session, path)) return edit(session, [{ kind: "stream", from: { path } }]);
  return request(session, (cluster) => cluster.deleteStream(path));
}

export function takeAdvice(session: Session, options: AdviceOptions): Changed {
  const [, { refusal, edits }] = session.project.previewAdvice({ ...options, cluster: session.shown.name });
  return refusal ? { refusal } : made(session, edits, session.shown.kept);
}

/** A fix mends a file for whoever reads it. */
export function applyFix(session: Session, edits: readonly Edit[]): Changed {
  return { change: session.apply(edits) };
}

/** In the shown cluster's entry if that has the key, and else at the top. It works where no cluster can be shown, too. */
export function changeSettings(session: Session, to: object, cluster?: string): Changed {
  const { ok, edits, diagnostics } = session.project.edit([{ kind: "settings", to }], { cluster });
  return ok ? { change: session.apply(edits) } : { refusal: diagnostics[0] };
}

export function changeHouseRule(session: Session, id: string | undefined, changes: object | undefined): Changed {
  const { ok, edits, diagnostics } = session.project.editHouseRule(id, changes);
  return ok ? { change: session.apply(edits) } : { refusal: diagnostics[0] };
}
