// Forms that were begun and neither saved nor cancelled. They wait while another view or topic is on show.

import { signal } from "@preact/signals";
import type { Topic } from "topicwise";
import type { TopicRow } from "../../engine/analysis";
import { type Identity, keyOf } from "../../identity";
import { showTopic } from "../../state/navigation";
import { analysis, opening } from "../../state/store";
import { changesOf, type Draft } from "./draft";

export interface OpenDraft {
  /** The definition that it started from. */
  base: Draft;
  draft: Draft;
  /** That defines the topic, or that a new one is to go into. */
  file?: string;
}

const drafts = signal(new Map<string, OpenDraft>());

const prefix = () => `${opening.peek()} `;
const slotIn = (cluster: string | undefined, original?: Identity) =>
  prefix() + JSON.stringify([cluster, original && keyOf(original)]);

/** A form that is begun before the environments are told apart has no cluster. It is for the one that has its file. */
function slotOf(original?: Identity): string {
  const { cluster, merged = [], rows = [] } = analysis.peek() ?? {};
  const loose = slotIn(undefined, original);
  const early = drafts.peek().get(loose);
  const isInItsFile = ({ file, key }: TopicRow) => file === early?.file && (!original || key === keyOf(original));
  return merged.length > 0 || (early && (!early.file || rows.some(isInItsFile))) ? loose : slotIn(cluster, original);
}

export function draftFor(original?: Identity): OpenDraft | undefined {
  return drafts.value.get(slotOf(original));
}

export function setDraft(original: Identity | undefined, open: OpenDraft | undefined): void {
  const next = new Map(drafts.peek());
  if (open) next.set(slotOf(original), open);
  else next.delete(slotOf(original));
  drafts.value = next;
}

/** Opens the form for a new topic with these values, over whatever was typed for one before. */
export function createLike(like: Partial<Topic>): void {
  setDraft(undefined, undefined);
  showTopic({ mode: "create", like });
}

export function hasUnsavedForm(): boolean {
  const isChanged = ({ base, draft }: OpenDraft) => Object.keys(changesOf(base, draft)).length > 0;
  return [...drafts.peek()].some(([slot, open]) => slot.startsWith(prefix()) && isChanged(open));
}
