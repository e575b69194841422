// What the topic form holds: text as it was typed. The engine gives it meaning.

import type { Fields } from "../../engine/forms";

export interface Pair {
  id: number;
  key: string;
  value: string;
}

export interface Draft {
  name: string;
  partitions: string;
  replicationFactor: string;
  vCluster: string;
  config: Pair[];
  labels: Pair[];
}

const SCALARS = ["name", "partitions", "replicationFactor", "vCluster"] as const;
const MAPS = ["config", "labels"] as const;

let lastId = 0;

export function pair(key = "", value = ""): Pair {
  return { id: ++lastId, key, value };
}

export function draftOf(topic: object): Draft {
  const written = topic as Fields;
  const text = (key: string) => String(written[key] ?? "");
  const pairs = (key: string) => Object.entries(written[key] ?? {}).map(([own, value]) => pair(own, String(value)));
  return {
    name: text("name"),
    partitions: text("partitions"),
    replicationFactor: text("replicationFactor"),
    vCluster: text("vCluster"),
    config: pairs("config"),
    labels: pairs("labels"),
  };
}

export const BLANK = draftOf({});

export const lacksKey = ({ key, value }: Pair) => key.trim() === "" && value.trim() !== "";

export const hasKeylessRow = ({ config, labels }: Draft) => [...config, ...labels].some(lacksKey);

export const isCount = (field: string) => field === "partitions" || field === "replicationFactor";

function byKey(pairs: Pair[]): Map<string, string> {
  return new Map(pairs.filter(({ key }) => key.trim()).map(({ key, value }) => [key.trim(), value]));
}

/** Only what differs from `base`, as an edit request has it. What the user left alone is never written. */
export function changesOf(base: Draft, draft: Draft): Fields {
  const changes: Fields = {};
  for (const field of SCALARS.filter((own) => draft[own] !== base[own])) {
    const text = field === "name" ? draft.name : draft[field].trim() || null;
    changes[field] = isCount(field) && /^-?\d{1,15}$/.test(text ?? "") ? Number(text) : text;
  }
  for (const field of MAPS) {
    const [before, after] = [byKey(base[field]), byKey(draft[field])];
    const keys = [...new Set([...before.keys(), ...after.keys()])].filter((key) => before.get(key) !== after.get(key));
    if (keys.length > 0) changes[field] = Object.fromEntries(keys.map((key) => [key, after.get(key)?.trim() ?? null]));
  }
  return changes;
}

/** The user's changes, on a definition that has changed under them. */
export function rebased(draft: Draft, from: Draft, onto: Draft): Draft {
  const next = { ...onto };
  for (const field of SCALARS.filter((own) => draft[own] !== from[own])) next[field] = draft[field];
  for (const field of MAPS) {
    const [before, typed, now] = [byKey(from[field]), byKey(draft[field]), byKey(onto[field])];
    const follows = (row: Pair) => {
      if (before.get(row.key.trim()) !== row.value) return row;
      const value = now.get(row.key.trim());
      return value === undefined ? [] : { ...row, value };
    };
    next[field] = [
      ...draft[field].flatMap(follows),
      ...onto[field].filter(({ key }) => !before.has(key) && !typed.has(key)),
    ];
  }
  return next;
}
