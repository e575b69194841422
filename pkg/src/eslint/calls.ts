// Where the Kafka clients' calls name topics.

import type { SourceCode } from "eslint";
import type { CallExpression, Node } from "estree";
import { TOPIC_RESOURCE } from "../live/client.js";
import { initialValue, keyName, propertyOf, resolved, textOf, unwrapped } from "./values.js";

export const CLIENT_PACKAGES = ["kafkajs", "@platformatic/kafka", "@confluentinc/kafka-javascript"];

/** By method, the paths from its first argument to a name. `*` is each item of a list, and "" the argument itself. */
type Places = Record<string, string[]>;

/** Hardly any other library has these. Either the receiver's name or an import of a client will do. */
const DISTINCT: Places = {
  send: ["topic", "messages.*.topic"],
  sendBatch: ["topicMessages.*.topic"],
  createTopics: ["topics.*.topic", "topics.*"],
  createPartitions: ["topicPartitions.*.topic", "topics.*.name", ""],
  deleteTopics: ["topics.*"],
  deleteTopicRecords: ["topic"],
  alterConfigs: ["resources.*.name", "resources.*.resourceName"],
  describeConfigs: ["resources.*.name", "resources.*.resourceName"],
  incrementalAlterConfigs: ["resources.*.resourceName"],
  fetchTopicMetadata: ["topics.*"],
  fetchTopicOffsets: [""],
  fetchTopicOffsetsByTimestamp: [""],
};

/** Other messaging libraries have these too, so the receiver must be named like a consumer. */
const OF_CONSUMER: Places = {
  subscribe: ["topic", "topics.*"],
  consume: ["topics.*"],
  seek: ["topic"],
  pause: ["*.topic"],
  resume: ["*.topic"],
  commitOffsets: ["*.topic"],
};

/** Likewise, it must be named like some Kafka client. */
const COMMON: Places = {
  fetchOffsets: ["topics.*"],
  resetOffsets: ["topic"],
  setOffsets: ["topic"],
  createTopic: ["topic"],
  deleteRecords: ["topics.*.name", "*.topic"],
  metadata: ["topics.*"],
};

/** Confluent's callback clients. Any library may have these, so it takes both the name and the import. */
const BARE: Places = {
  produce: [""],
  subscribe: ["*"],
  deleteTopic: [""],
};

const CLIENT_NAME = /kafka|producer|consumer|admin|transaction/i;
const CONSUMER_NAME = /kafka|consumer/i;

export interface Mention {
  name: string;
  /** In the call: the literal itself, or a reference to a constant. */
  node: Node;
}

export function mentionsIn(call: CallExpression, source: SourceCode, importsClient: boolean): Mention[] {
  const {
    callee,
    arguments: [first],
  } = call;
  if (callee.type !== "MemberExpression" || !first) return [];
  const method = keyName(callee.property, callee.computed) ?? "";
  const pathsIn = (places: Places) => (Object.hasOwn(places, method) ? (places[method] ?? []) : []);
  if ([DISTINCT, OF_CONSUMER, COMMON, BARE].every((places) => pathsIn(places).length === 0)) return [];
  // Without `messages`, it is some other library's `send`.
  if (method === "send" && !mayHave(resolved(first, source), "messages")) return [];

  const isNamed = isNamedLike(CLIENT_NAME, callee.object, source);
  const paths = [
    ...(isNamed || importsClient ? pathsIn(DISTINCT) : []),
    ...(isNamedLike(CONSUMER_NAME, callee.object, source) ? pathsIn(OF_CONSUMER) : []),
    ...(isNamed ? pathsIn(COMMON) : []),
    ...(isNamed && importsClient ? pathsIn(BARE) : []),
  ];
  const mentions = paths.flatMap((path) => follow(first, path.split(".").filter(Boolean), source));
  // Confluent's consumers take a name that starts with a caret for a pattern.
  return mentions.filter(({ name }) => !(method === "subscribe" && name.startsWith("^")));
}

function mayHave(object: Node, name: string): boolean {
  if (object.type !== "ObjectExpression") return false;
  return object.properties.some((own) => own.type === "Property" && keyName(own.key, own.computed) === name);
}

function follow(node: Node, [step, ...rest]: string[], source: SourceCode): Mention[] {
  const value = resolved(node, source);
  if (step === undefined) {
    const name = textOf(value);
    return name === undefined ? [] : [{ name, node }];
  }
  if (step === "*") {
    const items = value.type === "ArrayExpression" ? value.elements : [];
    return items.flatMap((item) => (item ? follow(item, rest, source) : []));
  }
  const property = propertyOf(value, step);
  if (!property) return [];
  if (step !== "resources") return follow(property, rest, source);
  const resources = resolved(property, source);
  const items = resources.type === "ArrayExpression" ? resources.elements : [];
  return items.flatMap((item) => (item && isTopicResource(item) ? follow(item, rest.slice(1), source) : []));
}

function isTopicResource(resource: Node): boolean {
  const type = propertyOf(resource, "type") ?? propertyOf(resource, "resourceType");
  if (type?.type === "Literal") return type.value === TOPIC_RESOURCE;
  return type?.type === "MemberExpression" && keyName(type.property, type.computed) === "TOPIC";
}

/** By its own last name, or by that of whatever made it, as in `const sink = kafka.producer()`. */
function isNamedLike(pattern: RegExp, receiver: Node, source: SourceCode): boolean {
  const origin = initialValue(unwrapped(receiver), source);
  return [receiver, origin].some((node) => node !== undefined && pattern.test(lastName(node) ?? ""));
}

function lastName(given: Node): string | undefined {
  const node = unwrapped(given);
  switch (node.type) {
    case "Identifier":
    case "PrivateIdentifier":
      return node.name;
    case "MemberExpression":
      return lastName(node.property);
    case "CallExpression":
    case "NewExpression":
      return lastName(node.callee);
    case "AwaitExpression":
      return lastName(node.argument);
    default:
      return undefined;
  }
}
