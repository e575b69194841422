// The engine's thread. It answers one request at a time, in order.

import { init } from "topicwise";
import { messageOf } from "../format";
import type { Workspace } from "../workspace";
import { type Api, api } from "./api";
import { Session } from "./session";

export interface Request {
  id: number;
  method: keyof Api;
  input: unknown[];
  workspace?: Workspace;
}

export type Reply =
  | { id: number; result: unknown }
  | { id: number; error: string; isFatal: boolean }
  | { progress: { done: number; total: number } };

const send = (reply: Reply) => postMessage(reply);
const session = new Session((done, total) => send({ progress: { done, total } }));

async function answer({ id, method, input, workspace }: Request): Promise<void> {
  let isLoaded = false;
  try {
    await init();
    isLoaded = true;
    if (workspace) session.follow(workspace);
    const handler = api[method] as (session: Session, ...input: unknown[]) => unknown;
    send({ id, result: await handler(session, ...input) });
  } catch (error) {
    // After a trap, nothing in the module's memory can be trusted.
    const isTrap = error instanceof Error && error.cause instanceof WebAssembly.RuntimeError;
    send({ id, error: messageOf(error), isFatal: !isLoaded || isTrap });
  }
}

let queue = Promise.resolve();
self.onmessage = ({ data }: MessageEvent<Request>) => {
  queue = queue.then(() => answer(data));
};
