// What a user is told when the engine traps, as it does when memory runs out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { TopicwiseError } from "topicwise";
import { callEngine, using } from "../../pkg/dist/engine.js";

test("a trap is explained, though what the call had borrowed can no longer be freed", () => {
  const borrowed = {
    free() {
      throw new Error("attempted to take ownership of Rust value while it was borrowed");
    },
  };
  function trap() {
    throw new WebAssembly.RuntimeError("unreachable");
  }
  assert.throws(
    () => callEngine(() => using(borrowed, trap)),
    (error) => error instanceof TopicwiseError && /lack of memory/.test(error.message),
  );
});
