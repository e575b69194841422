import { readFileSync } from "node:fs";
import "./tiering.js";
import "../load-in-node.js";
import { TopicwiseError } from "../engine.js";
import { packageFile } from "../package-files.js";
import { type Command, HelpRequested } from "./arguments.js";
import { complain, writeErr, writeOut } from "./output.js";

const COMMANDS = new Map([
  ["check", "judge topic definitions"],
  ["list", "show the topics that were read"],
  ["uses", "show who reads and writes each topic"],
  ["plan", "show what a change does, and stop one that loses data"],
  ["advise", "propose concentration rules that cut the partition count"],
  ["export", "write the topics in another format"],
  ["import", "write a snapshot of a live cluster"],
  ["sim", "run rpk, maprcli or Kafka commands against a simulated cluster"],
  ["serve", "serve Conduktor Gateway's admin API over a simulated cluster"],
  ["ui", "open the planner in a browser"],
  ["lsp", "serve findings, fixes and completions to an editor"],
  ["init", "write a topicwise.yaml for this repository"],
  ["explain", "describe a rule, or list them all"],
]);

const USAGE = `topicwise tells what your cluster will do with a topic before you ask it.

Usage: topicwise COMMAND [OPTIONS]

${[...COMMANDS].map(([name, summary]) => `  ${name.padEnd(9)}${summary}`).join("\n")}

Run topicwise COMMAND --help for its options.
Exit status: 0 no errors, 1 errors found, 2 could not run.
`;

async function main([name, ...rest]: string[]): Promise<number> {
  if (name === "--version" || name === "-V" || name === "-v") {
    const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
    writeOut(`topicwise ${version}\n`);
    return 0;
  }
  if (name === "help" && rest[0] !== undefined) return main([rest[0], "--help"]);
  if (name === undefined || name === "help" || name === "--help" || name === "-h") {
    (name === undefined ? writeErr : writeOut)(USAGE);
    return name === undefined ? 2 : 0;
  }
  if (!COMMANDS.has(name)) throw new TopicwiseError(`unknown command "${name}"; topicwise --help lists them`);
  // Loaded on demand, so that each command starts as quickly as it can.
  const command: Command = await import(`./commands/${name}.js`);
  try {
    return await command.run(rest);
  } catch (error) {
    if (!(error instanceof HelpRequested)) throw error;
    writeOut(command.usage);
    return 0;
  }
}

// A reader that has seen enough, such as `head`, is no error, and must not change the verdict.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    if (stream === process.stdout) complain(`cannot write to standard output: ${error.message}`);
    process.exit(2);
  });
}

main(process.argv.slice(2)).then(
  (exitCode) => {
    process.exitCode = exitCode;
  },
  (error) => {
    complain(error);
    process.exitCode = 2;
  },
);
