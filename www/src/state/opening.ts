// Brings files into the workspace: dropped, chosen or pasted.

import type { Intake, Offered } from "../engine/intake";
import { counted } from "../format";
import { fileAt, merged, NO_SETTINGS, type TextFile, withText, workspaceOf } from "../workspace";
import { current, newEntry, switchTo } from "./keeping";
import { showFile } from "./navigation";
import { notify } from "./notices";
import { ask, attempt, commit, make, notifyUndoable, workspace } from "./store";

/** Other tools' own folders, which can be huge and hold nobody's definitions. */
const SKIPPED_FOLDERS = new Set([".git", ".hg", ".svn", "node_modules", ".terraform", ".terragrunt-cache"]);
const GIT_INDEX = ".git/index";

/** They stay while the workspace that they are about is open. */
function tell(remarks: string[]): void {
  const { id } = current.peek();
  if (remarks.length > 0)
    notify(`${remarks.join(". ")}.`, { isProblem: true, isCurrent: () => current.value.id === id });
}

/** Without git's index nothing tells of a withheld link, but the name of a cluster that was behind one is missed. */
async function keepEnvironmentsApart(): Promise<string[]> {
  const clusters = await ask("unnamedEnvironments").catch(() => []);
  if (clusters.length === 0) return [];
  await make("changeSettings", { clusters });
  return [
    `No file names the cluster of ${clusters.map(({ name }) => name).join(", ")}, perhaps because a browser withholds symbolic links. ` +
      `${workspace.peek().settings.path} now keeps them apart`,
  ];
}

async function openFolder(name: string, offered: Offered[]): Promise<void> {
  const gitIndex = offered.find(({ path }) => path === GIT_INDEX)?.file;
  const { files, settings, passedOver, remarks } = await ask(
    "takeFolder",
    offered.filter(({ path }) => path !== GIT_INDEX),
    gitIndex,
  );
  if (files.length === 0 && !settings)
    throw new Error([`no topic definitions were found among ${counted(passedOver, "file")}`, ...remarks].join(". "));
  if (
    !(await switchTo(newEntry(name, { isFromDisk: true }), workspaceOf({ files, settings: settings ?? NO_SETTINGS })))
  )
    return;
  const mayLackLinks = !gitIndex || remarks.length > 0;
  tell([...remarks, ...(mayLackLinks ? await keepEnvironmentsApart() : [])]);
  const opened = `Opened ${counted(files.length + (settings ? 1 : 0), "file")}`;
  notify(passedOver > 0 ? `${opened}, and passed over ${counted(passedOver, "other")}.` : `${opened}.`);
}

/** A browser gives only a file's name, so a second of one name goes into a folder of its own. */
function placedBeside(open: TextFile[], files: TextFile[]): TextFile[] {
  const texts = new Map(open.map(({ path, text }) => [path, text]));
  return files.flatMap((file) => {
    let { path } = file;
    for (let number = 2; texts.has(path) && texts.get(path) !== file.text; number++) path = `${number}/${file.path}`;
    if (texts.has(path)) return [];
    texts.set(path, file.text);
    return { ...file, path };
  });
}

/** Single files join the open workspace, unless that is an untouched example. */
async function join({ files: taken, settings, remarks }: Intake, isFromDisk: boolean): Promise<void> {
  if (taken.length === 0 && !settings) throw new Error(remarks.join("; ") || "there are no files");
  const isAlone = current.peek().example !== undefined && taken.length > 0;
  const before = isAlone ? workspaceOf({ files: [], settings: NO_SETTINGS }) : workspace.peek();
  const files = placedBeside(before.files, taken);
  // To a folder they are new, wherever they came from.
  const joinsFolder =
    !isAlone && (current.peek().served !== undefined || before.files.some(({ discovered }) => discovered));
  const next = {
    ...before,
    files: merged(before.files, files),
    loaded: merged(before.loaded, files),
    saved: isFromDisk && !joinsFolder ? merged(before.saved, settings ? [settings, ...files] : files) : before.saved,
    settings: settings ?? before.settings,
  };
  if (!isAlone) commit(next);
  else if (!(await switchTo(newEntry(files[0]?.path ?? "Untitled", { isFromDisk }), next))) return;
  showFile((files[0] ?? taken[0] ?? next.settings).path);
  const moved = files.filter(({ path }) => !taken.some((own) => own.path === path)).map(({ path }) => path);
  tell([
    ...remarks,
    ...(moved.length > 0 ? [`A file of that name is open already, so this one is ${moved.join(", ")}`] : []),
  ]);
  (isAlone ? notify : notifyUndoable)(`Opened ${counted(taken.length + (settings ? 1 : 0), "file")}.`);
}

async function openFiles(files: File[]): Promise<void> {
  await join(
    await ask(
      "takeFiles",
      files.map((file) => ({ path: file.name, file })),
    ),
    true,
  );
}

/** From a file input. Paths are relative to the chosen folder, as if the command line ran there. */
export function openChosen(chosen: File[]): Promise<boolean> {
  const folder = chosen[0]?.webkitRelativePath.split("/")[0];
  if (!folder) return attempt("open the files", () => openFiles(chosen));
  const offered = chosen.map((file) => ({ path: file.webkitRelativePath.slice(folder.length + 1), file }));
  const isWanted = ({ path }: Offered) =>
    path === GIT_INDEX || !path.split("/").some((part) => SKIPPED_FOLDERS.has(part));
  return attempt("open the folder", () => openFolder(folder, offered.filter(isWanted)));
}

/** A link to nothing has no file. */
function fileOf(entry: FileSystemEntry): Promise<File | undefined> {
  return new Promise((resolve) => (entry as FileSystemFileEntry).file(resolve, () => resolve(undefined)));
}

async function gitIndexIn(folder: FileSystemDirectoryEntry): Promise<Offered[]> {
  const entry = await new Promise<FileSystemEntry | undefined>((resolve) =>
    folder.getFile(GIT_INDEX, {}, resolve, () => resolve(undefined)),
  );
  const file = entry && (await fileOf(entry));
  return file ? [{ path: GIT_INDEX, file }] : [];
}

async function walk(folder: FileSystemDirectoryEntry, prefix: string): Promise<Offered[]> {
  const reader = folder.createReader();
  const found: Offered[][] = [];
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat();
    for (const entry of entries.filter(({ name }) => !SKIPPED_FOLDERS.has(name))) {
      const path = prefix + entry.name;
      if (entry.isDirectory) found.push(await walk(entry as FileSystemDirectoryEntry, `${path}/`));
      else {
        const file = await fileOf(entry);
        if (file) found.push([{ path, file }]);
      }
    }
  }
}

export function openDropped(transfer: DataTransfer): Promise<boolean> {
  // The items are gone once the event has been handled, so they are taken before anything is awaited.
  const items = [...transfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const folders = items.flatMap(({ entry }) => (entry?.isDirectory ? (entry as FileSystemDirectoryEntry) : []));
  const files = items.flatMap(({ entry, file }) => (entry?.isDirectory ? [] : (file ?? [])));
  return attempt("open the files", async () => {
    const [first] = folders;
    if (!first) return openFiles(files);
    const lists =
      items.length === 1
        ? [walk(first, ""), gitIndexIn(first)]
        : folders.map((folder) => walk(folder, `${folder.name}/`));
    const loose = files.map((file) => ({ path: file.name, file }));
    await openFolder(folders.map(({ name }) => name).join(", "), [...(await Promise.all(lists)).flat(), ...loose]);
  });
}

/** Without a name it gets one with no extension, and the engine tells its format from the text. */
export function openPasted(text: string, name = ""): Promise<boolean> {
  let path = name.trim() || "pasted";
  for (let number = 2; !name.trim() && fileAt(workspace.value, path); number++) path = `pasted-${number}`;
  return attempt("add the text", async () => {
    if (!fileAt(workspace.peek(), path)) return join(await ask("takeFiles", [{ path, file: new Blob([text]) }]), false);
    commit(withText(workspace.peek(), path, text));
    showFile(path);
  });
}
