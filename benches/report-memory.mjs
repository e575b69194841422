// Loaded before a command. At its exit, writes the peak resident kilobytes to descriptor 3.

import { readFileSync, writeSync } from "node:fs";

process.on("exit", () => {
  // On Linux, maxRSS starts from the parent's.
  const own = process.platform === "linux" && readFileSync("/proc/self/status", "utf8").match(/VmHWM:\s*(\d+)/)[1];
  writeSync(3, String(own || process.resourceUsage().maxRSS));
});
