// Many topics at once. Crossing into WebAssembly costs by the value, so they cross as two strings and one array.

import type { TopicInput } from "../wasm/topicwise.js";

export interface PackedTopics {
  /** Each name, followed by a line break. */
  names: Uint8Array;
  /** Each distinct config key and value, followed by a line break. */
  words: Uint8Array;
  /** For each topic: partitions, replication factor, the count of config keys, then each key and value as a word. */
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

class Numbers {
  array = new Int32Array(1024);
  length = 0;

  push(number: number): void {
    if (this.length === this.array.length) {
      const larger = new Int32Array(4 * this.length);
      larger.set(this.array);
      this.array = larger;
    }
    this.array[this.length++] = number;
  }
}

function lines(list: unknown[]): Uint8Array {
  return new TextEncoder().encode(list.length > 0 ? `${list.join("\n")}\n` : "");
}

/** Undefined unless every topic has just a name, counts and a config, all well formed; the engine then looks closer. */
export function pack(topics: readonly TopicInput[]): PackedTopics | undefined {
  const names: string[] = new Array(topics.length);
  const [words, numbers] = [new Words(), new Numbers()];
  for (let index = 0; index < topics.length; index++) {
    const topic: unknown = topics[index];
    if (!isPlainObject(topic)) return undefined;
    for (const key in topic) {
      if (key !== "name" && key !== "partitions" && key !== "replicationFactor" && key !== "config") return undefined;
    }
    const { name, config = {} } = topic;
    const partitions = count(topic.partitions);
    const replicas = count(topic.replicationFactor);
    if (typeof name !== "string" || name.includes("\n") || !isPlainObject(config)) return undefined;
    if (partitions === undefined || replicas === undefined) return undefined;
    names[index] = name;
    numbers.push(partitions);
    numbers.push(replicas);
    numbers.push(0);
    const start = numbers.length;
    for (const key in config) {
      const keyIndex = words.indexAt(numbers.length - start, key);
      const valueIndex = words.indexAt(numbers.length - start + 1, config[key]);
      if (keyIndex < 0 || valueIndex < 0) return undefined;
      numbers.push(keyIndex);
      numbers.push(valueIndex);
    }
    numbers.array[start - 1] = (numbers.length - start) / 2;
  }
  return {
    names: lines(names),
    words: lines([...words.indexes.keys()]),
    numbers: numbers.array.subarray(0, numbers.length),
  };
}
