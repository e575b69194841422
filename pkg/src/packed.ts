// Many topics at once. Crossing into WebAssembly costs by the value, so they cross as two strings and one array.

import type { TopicInput } from "../wasm/topicwise.js";

export interface PackedTopics {
  /** The names, run together. */
  names: Uint8Array;
  /** Each distinct config key and value, followed by a line break. */
  words: Uint8Array;
  /** For each topic: its name's bytes, partitions, replication factor, the count of config keys, then each key and value. */
  numbers: Int32Array;
}

const ABSENT = -(2 ** 31);

function count(value: unknown): number | undefined {
  if (value === undefined) return ABSENT;
  return typeof value === "number" && (value | 0) === value && value !== ABSENT ? value : undefined;
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Gives each distinct key and value a number. */
class Words {
  readonly indexes = new Map<unknown, number>();
  // Topics are alike, so the word that stood at the same position last time is tried before the map.
  readonly #lastWords: unknown[] = [];
  readonly #lastIndexes: number[] = [];

  /** -1 for what is no word. */
  indexAt(position: number, word: unknown): number {
    if (word === this.#lastWords[position]) return this.#lastIndexes[position] ?? -1;
    const index = this.indexes.get(word) ?? this.#add(word);
    this.#lastWords[position] = word;
    this.#lastIndexes[position] = index;
    return index;
  }

  #add(word: unknown): number {
    const isScalar =
      typeof word === "string" ? !word.includes("\n") : typeof word === "boolean" || Number.isSafeInteger(word);
    return isScalar ? this.indexes.set(word, this.indexes.size).size - 1 : -1;
  }
}

/** The same numbers, with room for more. */
function grown(numbers: Int32Array): Int32Array {
  const larger = new Int32Array(2 * numbers.length);
  larger.set(numbers);
  return larger;
}

const encoder = new TextEncoder();

/** Quicker than joining the names and encoding the whole. */
class Names {
  bytes = new Uint8Array(1 << 12);
  length = 0;

  /** Answers how many bytes the name took. */
  add(name: string): number {
    const start = this.length;
    if (start + 3 * name.length > this.bytes.length) {
      const larger = new Uint8Array(Math.max(4 * start, start + 3 * name.length));
      larger.set(this.bytes);
      this.bytes = larger;
    }
    const { bytes } = this;
    let codes = 0;
    for (let index = 0; index < name.length; index++) {
      const code = name.charCodeAt(index);
      bytes[start + index] = code;
      codes |= code;
    }
    this.length += codes < 0x80 ? name.length : encoder.encodeInto(name, bytes.subarray(start)).written;
    return this.length - start;
  }
}

/** Undefined unless every topic has just a name, counts and a config, all well formed; the engine then looks closer. */
export function pack(topics: readonly TopicInput[]): PackedTopics | undefined {
  const [names, words] = [new Names(), new Words()];
  let numbers: Int32Array = new Int32Array(12 * topics.length);
  let length = 0;
  for (let index = 0; index < topics.length; index++) {
    const topic: unknown = topics[index];
    if (!isPlainObject(topic)) return undefined;
    for (const key in topic) {
      if (key !== "name" && key !== "partitions" && key !== "replicationFactor" && key !== "config") return undefined;
    }
    const { name, config = {} } = topic;
    const partitions = count(topic.partitions);
    const replicas = count(topic.replicationFactor);
    if (typeof name !== "string" || !isPlainObject(config)) return undefined;
    if (partitions === undefined || replicas === undefined) return undefined;
    if (length + 4 > numbers.length) numbers = grown(numbers);
    numbers[length] = names.add(name);
    numbers[length + 1] = partitions;
    numbers[length + 2] = replicas;
    length += 4;
    const start = length;
    for (const key in config) {
      const keyIndex = words.indexAt(length - start, key);
      const valueIndex = words.indexAt(length - start + 1, config[key]);
      if (keyIndex < 0 || valueIndex < 0) return undefined;
      if (length + 2 > numbers.length) numbers = grown(numbers);
      numbers[length++] = keyIndex;
      numbers[length++] = valueIndex;
    }
    numbers[start - 1] = (length - start) / 2;
  }
  return {
    names: names.bytes.subarray(0, names.length),
    words: encoder.encode([...words.indexes.keys(), ""].join("\n")),
    numbers: numbers.subarray(0, length),
  };
}
