// Copies a caller's arguments before the engine sees them. An exception from a getter or a proxy must not unwind
// through WebAssembly, whose stack would never be given back.

import { TopicwiseError } from "./error.js";

/** The engine's own limit. Here it also ends a circular value. */
const DEEPEST = 64;
/** A sparse array can be of any length at no cost to its maker. */
const LONGEST_LIST = 16_000_000;
const NEEDS_ESCAPES = /[^ !#-[\]-~]/;
const LONE_SURROGATE = /\p{Surrogate}/gu;

/** On a copy, the keys that its original only inherited. The engine passes over those that it does not know. */
const INHERITED = Symbol("inherited");
/** In JSON, the key that comes before them. */
const INHERITED_FOLLOW = "\0inherited";

type Properties = Record<string, unknown> & { [INHERITED]?: Set<string> };
type Path = (string | number)[];

function refusal(path: Path, reason: string): TopicwiseError {
  const steps = path.map((step, index) => (typeof step === "number" ? `[${step}]` : index === 0 ? step : `.${step}`));
  return new TopicwiseError(`${steps.join("")}: ${reason}`);
}

function notData(path: Path, kind: string): TopicwiseError {
  const advice = kind === "Promise" ? "; await it first" : "";
  return refusal(path, `expected plain data, found a value of type ${kind}${advice}`);
}

/** Whatever reading the object would give, inherited or not. Methods, and the `__marks__` of libraries, are not data. */
function dataKeys(object: object): string[] {
  const keys = new Set(Object.keys(object));
  for (let owner = object; owner !== null && owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const key of Object.getOwnPropertyNames(owner)) {
      if (!key.startsWith("__") && typeof Object.getOwnPropertyDescriptor(owner, key)?.value !== "function")
        keys.add(key);
    }
  }
  return [...keys];
}

function isOrdinary(object: object, keys: string[]): boolean {
  return (
    Object.getPrototypeOf(object) === Object.prototype && Object.getOwnPropertyNames(object).length === keys.length
  );
}

/** Anything that keeps its contents elsewhere than in properties would pass for empty, and is refused. */
function entriesOf(object: object, path: Path): [string, unknown][] {
  const own = Object.keys(object);
  const entry = (key: string): [string, unknown] => [key, (object as Properties)[key]];
  if (isOrdinary(object, own)) return own.map(entry);
  const kind = Object.prototype.toString.call(object).slice("[object ".length, -1);
  if (kind === "Map") {
    const entries = [...(object as Map<string, unknown>)];
    if (entries.some(([key]) => typeof key !== "string")) throw refusal(path, "the keys of a Map must be strings");
    return entries;
  }
  if (typeof (object as Properties).then === "function") throw notData(path, "Promise");
  if (kind !== "Object" && kind !== "Module") throw notData(path, kind);
  if (Symbol.iterator in object) throw notData(path, "Iterable");
  return dataKeys(object).map(entry);
}

function inheritedKeys(object: object, entries: [string, unknown][]): Set<string> {
  // A Map's keys are all its own, even one that is called `size`.
  if (Symbol.iterator in object) return new Set();
  const isInherited = (key: string) => key in object && !Object.prototype.propertyIsEnumerable.call(object, key);
  return (object as Properties)[INHERITED] ?? new Set(entries.map(([key]) => key).filter(isInherited));
}

function quoted(text: string): string {
  return NEEDS_ESCAPES.test(text) ? JSON.stringify(text.replace(LONE_SURROGATE, "\ufffd")) : `"${text}"`;
}

function writeObject(object: object, path: Path): string {
  if (path.length > DEEPEST)
    throw refusal(path.slice(0, 1), `nesting is past the limit of ${DEEPEST} levels, or circular`);
  if (Array.isArray(object)) {
    if (object.length > LONGEST_LIST) throw refusal(path, `the list is past the limit of ${LONGEST_LIST} items`);
    return `[${Array.from(object, (item, index) => writeAt(index, item, path)).join(",")}]`;
  }
  const entries = entriesOf(object, path);
  const inherited = inheritedKeys(object, entries);
  const ordered: typeof entries =
    inherited.size === 0
      ? entries
      : [
          ...entries.filter(([key]) => !inherited.has(key)),
          [INHERITED_FOLLOW, null],
          ...entries.filter(([key]) => inherited.has(key)),
        ];
  const members = ordered.map(([key, value]) => `${quoted(key)}:${writeAt(key, value, path)}`);
  return `{${members.join(",")}}`;
}

function writeAt(step: string | number, value: unknown, path: Path): string {
  path.push(step);
  const json = write(value, path);
  path.pop();
  return json;
}

/** Not `JSON.stringify`, which drops what it cannot write and has no spelling for a bigint. */
function write(value: unknown, path: Path): string {
  if (value === undefined || value === null) return "null";
  switch (typeof value) {
    case "string":
      return quoted(value);
    case "boolean":
      return String(value);
    case "number":
      if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
      throw refusal(path, `${value} is not a safe integer; pass a string or a bigint`);
    case "bigint":
      if (BigInt.asIntN(64, value) === value || BigInt.asUintN(64, value) === value) return String(value);
      throw refusal(path, "the bigint does not fit 64 bits");
    case "object":
      return writeObject(value, path);
    default:
      throw notData(path, typeof value);
  }
}

/** The argument as JSON text. `undefined` becomes `null`, and a bigint keeps every digit. */
export function asJson(name: string, value: unknown): string {
  return write(value, [name]);
}

/** Several arguments as one JSON object. */
export function namedAsJson(named: Properties): string {
  return writeObject(named, []);
}

/** A shallow copy that is safe to spread or take apart, as what was inherited is now its own. */
export function ownCopy<T>(name: string, value: T): T {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  if (!isObject) return value;
  const entries = entriesOf(value, [name]);
  return { ...Object.fromEntries(entries), [INHERITED]: inheritedKeys(value, entries) } as T;
}

/** Of what is left of a copy once its known keys are taken out, the first key that its original had as its own. */
export function unknownKey(rest: object): string | undefined {
  return Object.keys(rest).find((key) => !(rest as Properties)[INHERITED]?.has(key));
}
