import { useEffect, useState } from "preact/hooks";
import type { Output } from "../../engine/client";
import type { Fields, Saving } from "../../engine/forms";
import { analysed, ask, jobs } from "../../state/store";

type Rehearsed = Output<"rehearseTopic">;

/** A rehearsal reads the topic's file again, which in a large one is too slow for each keystroke. */
const PAUSE_MS = 400;

/** What saving would come to, asked once the user pauses. The last answer stays until the next, so nothing flickers. */
export function useRehearsal(changes: Fields | undefined, saving: Saving): Rehearsed & { isCurrent: boolean } {
  const [question, subject, isIdle] = [JSON.stringify([changes, saving]), analysed.value, jobs.value === 0];
  const [answer, setAnswer] = useState<Rehearsed & { question: string }>();

  useEffect(() => {
    if (!changes) setAnswer(undefined);
    if (!changes || !isIdle) return;
    let isWanted = true;
    const timer = setTimeout(async () => {
      // The verdict and the saving report a failure of the engine.
      const latest = await ask("rehearseTopic", changes, saving).catch(() => undefined);
      if (isWanted) setAnswer({ ...latest, question });
    }, PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [question, subject, isIdle]);

  return changes ? { ...answer, isCurrent: answer?.question === question } : { isCurrent: true };
}
