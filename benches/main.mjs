const BENCHMARKS = {
  yaml: "peers",
  anchors: "peers",
  parser: "peers",
  spectral: "peers",
  objects: "peers",
  recheck: "recheck",
  editor: "editor",
  uses: "uses",
  patterns: "peers",
  rules: "house-rules",
  commands: "process",
  size: "process",
  walking: "repositories",
  rendering: "repositories",
  scaling: "scaling",
  refusals: "refusals",
};

console.log("| Work | topicwise | Peer | Result | Target |\n|---|---|---|---|---|");
const chosen = process.argv.length > 2 ? process.argv.slice(2) : [...Object.keys(BENCHMARKS), "planner"];
for (const name of chosen.filter((name) => name !== "planner")) {
  if (!Object.hasOwn(BENCHMARKS, name))
    throw new Error(`the benchmarks are ${Object.keys(BENCHMARKS).join(", ")} and planner`);
  await (await import(`./${BENCHMARKS[name]}.mjs`))[name]();
}
// It drives a browser, and prints lines of its own.
if (chosen.includes("planner")) await import("./planner.mjs");
