// Our HCL parser against the recorded answers of HashiCorp's.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { read } from "topicwise";
import { ruleIds, sources } from "../support.mjs";

const { expressions, files } = JSON.parse(readFileSync(new URL("../cases/hcl.json", import.meta.url), "utf8"));
const readText = (text) => read(sources({ "main.tf": text }));
const isAccepted = (result) => !ruleIds(result).includes("file-malformed");

test("expressions are accepted and worked out as Terraform does", () => {
  for (const [expression, isValid, value] of expressions) {
    const result = readText(`resource "kafka_topic" "t" {\n  name = ${expression}\n}\n`);
    assert.equal(isAccepted(result), isValid, expression);
    if (value !== undefined) assert.equal(result.topics[0]?.name, value, expression);
  }
});

test("blocks and arguments are accepted as Terraform does", () => {
  for (const [text, isValid] of files) assert.equal(isAccepted(readText(text)), isValid, text);
});

test("a syntax error says what is wrong, and where", () => {
  for (const [text, expected] of [
    ['a {\n  b = "c\n}\n', "2:7 this quote is not closed on its line"],
    ["a {\n  b = 1\n", "1:3 this bracket is never closed"],
    ["a = 1\na = 2\n", '2:1 "a" is set twice'],
    ["a = [1 2]\n", '1:8 expected "]"'],
    ["a {\r  b = 1\r}\r", "1:4 a lone carriage return ends no line; save the file with LF or CRLF"],
    ["a = 1 /* b\n", "1:7 this comment is never closed"],
  ]) {
    const [{ location, message }] = readText(text).diagnostics;
    assert.equal(`${location.line}:${location.column} ${message.replace(/^.*?: /, "")}`, expected);
  }
});
