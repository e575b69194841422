// What the engine makes of the form: a verdict at each keystroke, and a rehearsal of saving at each pause.

import type { Diagnostic } from "topicwise";
import type { Fields, Saving } from "../../engine/forms";
import { useAnswer } from "../../state/use-answer";
import { type Draft, hasKeylessRow, isCount } from "./draft";
import { useRehearsal } from "./use-rehearsal";

export function useJudgement(draft: Draft, changes: Fields, saving: Saving) {
  const hasWork = draft.name !== "" && !hasKeylessRow(draft) && Object.keys(changes).length > 0;
  const { supplied, refusal, isCurrent } = useRehearsal(hasWork ? changes : undefined, saving);
  const answer = useAnswer("judgeTopic", changes, saving.original, supplied);
  const verdict = draft.name && answer.value?.topic.name ? answer.value : undefined;
  const all = verdict?.diagnostics ?? [];
  // The files may fill in a count that is left empty, and only a rehearsal that succeeds can tell.
  const isInDoubt = ({ field = "" }: Diagnostic) => isCount(field) && !draft[field].trim() && (!isCurrent || !!refusal);
  const errors = all.filter(({ severity }) => severity === "error");
  const mayYetPass = errors.length > 0 && errors.every(isInDoubt);
  return {
    answer,
    verdict,
    supplied,
    findings: refusal ? all.filter((own) => !isInDoubt(own)) : all,
    hasFault: verdict?.ok === false && !mayYetPass,
    refusal: verdict?.refusal ?? refusal,
  };
}
