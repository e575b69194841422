import { useEffect, useState } from "preact/hooks";
import type { EditRequest } from "topicwise";
import type { Refusal } from "../engine/changing";
import { analysed, ask, jobs } from "./store";

/** Trying an edit reads its file again, which in a large one is too slow for each keystroke. */
const PAUSE_MS = 400;

/** Why the request could not be written into the files. It is tried once the user pauses. */
export function useRefusal(request: EditRequest | undefined): Refusal | undefined {
  const [question, subject, isIdle] = [JSON.stringify(request), analysed.value, jobs.value === 0];
  const [answer, setAnswer] = useState<{ refusal?: Refusal; question: string; subject: unknown }>();
  const isAnswered = answer?.question === question && answer?.subject === subject;

  useEffect(() => {
    if (!request || !isIdle || isAnswered) return;
    const timer = setTimeout(async () => {
      // Saving reports a request that is itself at fault.
      const refusal = await ask("refusalOf", [request]).catch(() => undefined);
      setAnswer({ refusal, question, subject });
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [question, subject, isIdle]);

  return isAnswered ? answer?.refusal : undefined;
}
