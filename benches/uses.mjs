// A check of topics with as many ACLs, beside one of the topics alone.

import assert from "node:assert/strict";
import { check } from "../pkg/dist/node.js";
import { planFile, SETTINGS, topics } from "./inputs.mjs";
import { compare, race } from "./measure.mjs";

const COUNT = 100_000;
const ACLS_A_USER = 10;
const USERS_A_FILE = 50;

const chunks = (list, size) =>
  Array.from({ length: list.length / size }, (_, index) => list.slice(index * size, (index + 1) * size));

/** A tenth are prefixes, and a hundredth name no topic. */
function acl({ name }, index) {
  const legal = name.replace("bad name", "elsewhere");
  const isPrefix = index % 10 === 9;
  const subject = index % 100 === 0 ? `other.${legal}` : legal;
  return `      - resource:
          type: topic
          name: ${isPrefix ? subject.replace("events", "") : subject}
          patternType: ${isPrefix ? "prefix" : "literal"}
        operations: [${index % 2 ? "Read" : "Write"}]
`;
}

const user = (acls, index) => `apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: app-${index}
  labels:
    strimzi.io/cluster: main
spec:
  authorization:
    type: simple
    acls:
${acls.join("")}`;

/** One ACL for each topic. */
export function aclFiles(list) {
  const users = chunks(chunks(list.map(acl), ACLS_A_USER).map(user), USERS_A_FILE);
  return users.map((own, index) => ({ path: `${index}.yaml`, bytes: Buffer.from(own.join("---\n")) }));
}

export async function uses() {
  const list = topics(COUNT);
  const alone = [{ path: "topics.yaml", bytes: Buffer.from(planFile(list)) }];
  const all = [...alone, ...aclFiles(list)];
  const note = check(all, SETTINGS).diagnostics.find(({ rule }) => rule === "use-defined-elsewhere");
  assert.match(note.message, new RegExp(`use ${COUNT / 100} topics`));
  const errors = (files) => () => check(files, SETTINGS).summary.errors;
  compare(
    "`check`, 100,000 topics and 100,000 ACLs",
    "the topics alone",
    await race(7, [errors(all), errors(alone)]),
    2,
  );
}
