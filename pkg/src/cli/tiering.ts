// Node waits at exit for V8 to finish optimising, which can take longer than the whole command. With this budget only
// code that has run for some tenths of a second is optimised. It must be set before the engine loads.

import { setFlagsFromString } from "node:v8";

setFlagsFromString("--wasm-tiering-budget=250000000");
// Most commands call a small part of the engine, which the build has validated.
setFlagsFromString("--wasm-lazy-validation");

/** For a process that stays. It holds for the engines that are started after it. */
export function optimiseEarly(): void {
  setFlagsFromString("--wasm-tiering-budget=1800000");
}
