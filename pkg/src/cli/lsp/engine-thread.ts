// Runs the workspace in a thread of its own, and starts another when that one has ended.

import { Worker } from "node:worker_threads";
import { packageFile } from "../../package-files.js";
import type { Listener, Workspace } from "./workspace.js";

export interface ToWorker {
  method: keyof Workspace;
  args: unknown[];
}

export type FromWorker = { kind: "answer"; value: unknown } | { kind: "disk" } | { kind: "warning"; message: string };

export interface Supervisor extends Listener {
  /** A new thread knows nothing yet. */
  onStart(): void;
  onStop(reason: string): void;
}

export class EngineThread {
  #worker: Worker | undefined;
  /** Answers come in the order of their questions. */
  readonly #waiting: ((value: never) => void)[] = [];

  constructor(private readonly supervisor: Supervisor) {}

  /** The answer is undefined if the thread ends first. */
  ask<Method extends keyof Workspace>(
    method: Method,
    ...args: Parameters<Workspace[Method]>
  ): Promise<ReturnType<Workspace[Method]> | undefined> {
    const worker = this.#worker ?? this.#start();
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      worker.postMessage({ method, args } satisfies ToWorker);
    });
  }

  #start(): Worker {
    const worker = new Worker(packageFile("pkg/dist/cli/lsp/worker.js"));
    let reason = "the engine stopped";
    worker.on("message", (message: FromWorker) => {
      if (message.kind === "answer") this.#waiting.shift()?.(message.value as never);
      else if (message.kind === "disk") this.supervisor.onDisk();
      else this.supervisor.warn(message.message);
    });
    worker.on("error", (error) => {
      reason = error.message;
    });
    worker.on("exit", () => {
      this.#worker = undefined;
      for (const resolve of this.#waiting.splice(0)) resolve(undefined as never);
      this.supervisor.onStop(reason);
    });
    this.#worker = worker;
    this.supervisor.onStart();
    return worker;
  }
}
