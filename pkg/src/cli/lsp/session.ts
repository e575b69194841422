// Keeps the engine told of the editor's files, and the editor told of their findings.

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Connection, MessageType, ShowMessageNotification } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Notice } from "../../../wasm/topicwise.js";
import { EngineThread, type Supervisor } from "./engine-thread.js";
import { diagnostic } from "./protocol.js";

/** A checkout or a save is many changes, and a file is empty for a moment while it is written. */
const DISK_PAUSE_MS = 50;

export class Session implements Supervisor {
  readonly engine = new EngineThread(this);
  /** By absolute path. */
  readonly open = new Map<string, TextDocument>();
  #folders: readonly string[] = [];
  readonly #published = new Map<string, Notice[]>();
  /** Editors move or drop the findings of a file that is opened or edited, so those are sent again. */
  #touched = new Set<string>();
  #checking: Promise<void> = Promise.resolve();
  #isCheckDue = false;
  #diskTimer: NodeJS.Timeout | undefined;
  /** Whether the engine has stopped since it last finished a check. */
  #hasStopped = false;
  readonly #said = new Set<string>();

  /** `onOutsideChange` runs when files have changed that the editor knows nothing of. */
  constructor(
    private readonly connection: Connection,
    private readonly onOutsideChange: () => void,
  ) {}

  readonly uriOf = (file: string): string => this.open.get(resolve(file))?.uri ?? pathToFileURL(file).href;

  get folders(): readonly string[] {
    return this.#folders;
  }

  setFolders(folders: readonly string[]): void {
    this.#folders = folders;
    void this.engine.ask("setFolders", folders);
    this.#checkSoon();
  }

  /** Without `document`, the file has been closed. */
  setDocument(path: string, document?: TextDocument): void {
    if (document) this.open.set(path, document);
    else this.open.delete(path);
    this.#touched.add(path);
    void this.engine.ask("setText", path, document?.getText());
    this.#checkSoon();
  }

  /** Waits until the editor has the findings for all that it has sent. */
  async checked(): Promise<void> {
    for (let last: Promise<void> | undefined; last !== this.#checking; await last) last = this.#checking;
  }

  onStart(): void {
    void this.engine.ask("setFolders", this.#folders);
    for (const [path, document] of this.open) void this.engine.ask("setText", path, document.getText());
  }

  /** The first time it starts again at once. If that fails too, it waits for the next edit. */
  onStop(reason: string): void {
    for (const path of [...this.#published.keys()]) this.#publish(path, []);
    this.connection.console.error(reason);
    if (this.#hasStopped) this.#say(MessageType.Error, `nothing is checked until the next edit: ${reason}`);
    else this.#checkSoon();
    this.#hasStopped = true;
  }

  onDisk(): void {
    this.#diskTimer ??= setTimeout(() => {
      this.#diskTimer = undefined;
      this.#checkSoon();
      this.onOutsideChange();
    }, DISK_PAUSE_MS);
  }

  warn(message: string): void {
    this.#say(MessageType.Warning, message);
  }

  #say(type: MessageType, message: string): void {
    if (this.#said.has(message)) return;
    this.#said.add(message);
    void this.connection.sendNotification(ShowMessageNotification.type, { type, message: `topicwise: ${message}` });
  }

  /** All that changes during one check is covered by the next. */
  #checkSoon(): void {
    if (this.#isCheckDue) return;
    this.#isCheckDue = true;
    this.#checking = this.#checking.then(() => this.#check());
  }

  async #check(): Promise<void> {
    const touched = this.#touched;
    this.#touched = new Set();
    this.#isCheckDue = false;
    const changed = await this.engine.ask("check");
    if (!changed) return;
    if (this.#hasStopped) this.#said.clear();
    this.#hasStopped = false;
    for (const path of touched) {
      const standing = this.#published.get(path);
      if (standing && !changed.has(path)) this.#publish(path, standing);
    }
    for (const [path, notices] of changed) this.#publish(path, notices);
  }

  #publish(path: string, notices: Notice[]): void {
    if (notices.length > 0) this.#published.set(path, notices);
    else this.#published.delete(path);
    // An editor may show nothing of a closed file, and then the others would seem to pass.
    const failure = notices.find(({ rule }) => rule === undefined);
    if (failure && !this.open.has(path)) this.#say(MessageType.Error, `${path}: ${failure.message}`);
    const diagnostics = notices.map((notice) => diagnostic(notice, this.uriOf));
    void this.connection.sendDiagnostics({ uri: this.uriOf(path), diagnostics });
  }
}
