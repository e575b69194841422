// From the paths on a command line to the files that the engine reads.

import { statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import type { Files } from "../../wasm/topicwise.js";
import { callEngine } from "../engine.js";
import { addFile, type SourceFile } from "../files.js";
import { attempt } from "./output.js";
import { readBytes, readStandardInput, type SizeCheck } from "./reading.js";
import { type Project, SETTINGS_NAMES } from "./settings.js";
import { SupportingFiles } from "./supporting.js";
import { walk } from "./walk.js";

/** A found file larger than this is data, not definitions, and is not even opened. */
const LARGEST_DISCOVERED_FILE = 512 * 2 ** 20;

function isWorthOpening(path: string): boolean {
  const isSmall = () => attempt(`read ${path}`, () => statSync(path).size) <= LARGEST_DISCOVERED_FILE;
  return callEngine((engine) => engine.isWorthOpening(path)) && isSmall();
}

export interface Receiver {
  add(file: SourceFile): void;
  /** Told the size of a named file before it is read. Unless given, each file has the whole limit to itself. */
  reserve?: SizeCheck;
  passOver?(): void;
}

/** No path means the working folder, and `-` means standard input. */
export async function gather(paths: readonly string[], project: Project, receiver: Receiver): Promise<void> {
  const seen = new Set<string>();
  const rootPrefix = project.root + sep;
  const supporting = new SupportingFiles();
  const inProject = (absolute: string) =>
    absolute.startsWith(rootPrefix) ? absolute.slice(rootPrefix.length) : relative(project.root, absolute);

  function take(path: string, discovered: boolean): void {
    const absolute = resolve(path);
    // A pre-commit hook names the settings along with the other files that changed.
    const isOwn = project.ownFiles.has(absolute) && (discovered || SETTINGS_NAMES.some((name) => path.endsWith(name)));
    if (isOwn || absolute === project.baselineFile || seen.has(absolute)) return;
    seen.add(absolute);
    if (discovered && !isWorthOpening(path)) {
      receiver.passOver?.();
      return;
    }
    const bytes = readBytes(path, discovered ? () => {} : receiver.reserve);
    supporting.search(path, bytes, discovered);
    receiver.add({ path: path.replaceAll(sep, "/"), bytes, discovered, projectPath: inProject(absolute) });
  }

  const folders: string[] = [];
  for (const path of new Set(paths.length > 0 ? paths : ["."])) {
    if (path === "-") receiver.add({ path: "<stdin>", bytes: await readStandardInput(receiver.reserve) });
    else if (attempt(`read ${path}`, () => statSync(path)).isDirectory()) folders.push(path);
    else take(path, false);
  }
  for (const folder of folders) for (const path of walk(folder)) take(path, true);
  for (const { path, bytes } of supporting.read(seen)) {
    receiver.add({ path: path.replaceAll(sep, "/"), bytes, supporting: true, projectPath: inProject(resolve(path)) });
  }
}

/** Straight into the engine, one file at a time. */
export async function loadFiles(paths: readonly string[], project: Project): Promise<Files> {
  const files = callEngine((engine) => new engine.Files());
  await gather(paths, project, {
    add: (file) => callEngine(() => addFile(files, file)),
    reserve: (bytes) => callEngine(() => files.reserve(bytes)),
    passOver: () => files.passOver(1),
  });
  return files;
}

/** As a list, for the library's functions. */
export async function readFiles(paths: readonly string[], project: Project): Promise<SourceFile[]> {
  const list: SourceFile[] = [];
  await gather(paths, project, { add: (file) => list.push(file) });
  return list;
}
