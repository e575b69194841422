// Reads files and streams, never further than the limit on input.

import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { callEngine, TopicwiseError } from "../engine.js";
import { attempt } from "./output.js";

const CHUNK = 2 ** 20;

/** Throws if so many bytes are too many. */
export type SizeCheck = (bytes: number) => void;

const withinInputLimit: SizeCheck = (bytes) => callEngine((engine) => engine.expectInputSize(bytes));

/** A pipe or a device tells no size, and may never end. */
function readToEnd(descriptor: number, checkSize: SizeCheck): Buffer {
  const chunks: Buffer[] = [];
  for (let size = 0, buffer = Buffer.allocUnsafe(CHUNK); ; ) {
    const length = readSync(descriptor, buffer);
    if (length === 0) return Buffer.concat(chunks);
    size += length;
    checkSize(size);
    chunks.push(Buffer.from(buffer.subarray(0, length)));
  }
}

export function readBytes(path: string, checkSize = withinInputLimit): Buffer {
  return attempt(`read ${path}`, () => {
    const descriptor = openSync(path, "r");
    try {
      const stats = fstatSync(descriptor);
      checkSize(stats.size);
      return stats.isFile() ? readFileSync(descriptor) : readToEnd(descriptor, checkSize);
    } finally {
      closeSync(descriptor);
    }
  });
}

export async function readStandardInput(checkSize = withinInputLimit): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    checkSize(size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function asText(name: string, bytes: Uint8Array): string {
  const text = callEngine((engine) => engine.textOfFile(bytes));
  if (text === undefined) throw new TopicwiseError(`${name} is a binary file, not text`);
  return text;
}

export function readText(path: string): string {
  return asText(path, readBytes(path));
}
