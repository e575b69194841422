import { useRef, useState } from "preact/hooks";
import { inTurn, workspace } from "./store";

/** Runs a form's job once at a time. Its failure is for the form to show, until `input` or the files change. */
export function useSubmission(input: unknown): { submit(job: () => Promise<unknown>): Promise<void>; error?: unknown } {
  const key = JSON.stringify(input);
  const [failure, setFailure] = useState<{ error: unknown; key: string; subject: unknown }>();
  const isRunning = useRef(false);
  async function submit(job: () => Promise<unknown>): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setFailure(undefined);
    await inTurn(job).catch((error: unknown) => setFailure({ error, key, subject: workspace.peek() }));
    isRunning.current = false;
  }
  const isCurrent = failure?.key === key && failure?.subject === workspace.value;
  return { submit, error: isCurrent ? failure?.error : undefined };
}
