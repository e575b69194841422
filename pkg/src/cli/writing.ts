// Every file that the command line writes is replaced here: whole or not at all, and never over someone else's change.

import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { TopicwiseError } from "../engine.js";
import { attempt } from "./output.js";

/** A file as it was when the work on its new contents began. */
export interface SeenFile {
  path: string;
  /** Undefined if there was no regular file. */
  bytes: Uint8Array | undefined;
}

const statOf = (path: string) => fs.statSync(path, { throwIfNoEntry: false });

export function see(path: string): SeenFile {
  return { path, bytes: attempt(`read ${path}`, () => (statOf(path)?.isFile() ? fs.readFileSync(path) : undefined)) };
}

/** The file that a path leads to, even if it is not there yet. */
export function followLinks(path: string): string {
  if (statOf(path)) return fs.realpathSync.native(path);
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(fs.realpathSync.native(dirname(path)), fs.readlinkSync(path)));
}

function isAsSeen({ path, bytes }: SeenFile): boolean {
  const stats = statOf(path);
  if (!stats || !bytes) return !stats && !bytes;
  return stats.size === bytes.length && fs.readFileSync(path).equals(bytes);
}

/** A rename would replace even a read-only file, and root passes every test of access. */
export function isReadOnly(path: string): boolean {
  const stats = statOf(path);
  if (!stats) return false;
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return (stats.mode & 0o222) === 0;
  } catch {
    return true;
  }
}

function copyOwnerAndMode(descriptor: number, { uid, gid, mode }: fs.Stats): void {
  try {
    fs.fchownSync(descriptor, process.getuid?.() === 0 ? uid : -1, gid);
  } catch {
    // It is a group that we are not in, or a file system without owners.
  }
  fs.fchmodSync(descriptor, mode);
}

/**
 * Writes a draft beside the file and renames it over the file, which keeps its mode and any symbolic link to it.
 * `madeDraft` is an empty file to use as the draft. If it has been taken away, nothing is written.
 */
export function replaceFile(seen: SeenFile, text: string | Uint8Array, madeDraft?: string): void {
  attempt(`write ${seen.path}`, () => {
    const stats = statOf(seen.path);
    // A device or a pipe holds nothing to lose, and must not be renamed over.
    if (stats && !stats.isFile()) return fs.writeFileSync(seen.path, text);
    const target = followLinks(seen.path);
    if (isReadOnly(target)) throw new TopicwiseError(`${seen.path} is read-only, so it is left as it is`);
    const draft = madeDraft ?? join(dirname(target), `.topicwise-${crypto.randomUUID()}.tmp`);
    const descriptor = fs.openSync(draft, madeDraft ? "r+" : "wx", stats?.mode);
    try {
      try {
        if (stats) copyOwnerAndMode(descriptor, stats);
        fs.writeFileSync(descriptor, text);
        fs.fsyncSync(descriptor);
      } finally {
        fs.closeSync(descriptor);
      }
      if (!isAsSeen(seen)) throw new TopicwiseError(`${seen.path} changed while topicwise ran, so it is left as it is`);
      fs.renameSync(draft, target);
    } catch (error) {
      fs.rmSync(draft, { force: true });
      throw error;
    }
  });
}
