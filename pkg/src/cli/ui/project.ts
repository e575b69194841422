// The files that `topicwise ui` hands to the page: what `check` would read, as text.

import { existsSync } from "node:fs";
import { relative, sep } from "node:path";
import { TopicwiseError } from "../../engine.js";
import { decodeText, mayDefineTopics } from "../../outline.js";
import { wholeNumber } from "../arguments.js";
import { readFiles } from "../inputs.js";
import { readText } from "../reading.js";
import { loadProject } from "../settings.js";

interface TextFile {
  path: string;
  text: string;
  discovered?: boolean;
  supporting?: boolean;
  projectPath?: string;
}

export interface ServedProject {
  files: TextFile[];
  settings?: TextFile;
  /** Settings that the command line overrides. */
  flags: { target?: string; brokers?: number };
}

const withoutMark = (text: string) => text.replace(/^\uFEFF/, "");

export async function readProject(
  paths: readonly string[],
  flags: { config?: string; target?: string; brokers?: string },
): Promise<ServedProject> {
  const project = loadProject(flags, paths);
  const from = (folder: string, file: string) => relative(folder, file).replaceAll(sep, "/");
  const own = (file: string): TextFile => ({
    path: from(".", file),
    projectPath: from(project.root, file),
    text: withoutMark(readText(file)),
  });
  // The settings file, if there is one, is the first of the project's own. A baseline is listed even where it is absent.
  const [first] = project.ownFiles;
  const settings = first === undefined || first === project.baselineFile ? undefined : first;
  const named = [...project.ownFiles].filter((file) => file !== settings && existsSync(file)).map(own);
  const files = (paths.length > 0 ? await readFiles(paths, project) : []).flatMap((file): TextFile[] => {
    const { discovered, supporting, projectPath } = file;
    const path = file.path.replace(/^(\.\/)+/, "");
    const text = "text" in file ? file.text : decodeText(file.bytes);
    if (text === undefined && !discovered && !supporting)
      throw new TopicwiseError(`${path} is a binary file, not text`);
    if (text === undefined || (discovered && !mayDefineTopics(path, text))) return [];
    return [{ path, text: withoutMark(text), discovered, supporting, projectPath }];
  });
  return {
    files: [...files, ...named],
    settings: settings === undefined ? undefined : own(settings),
    flags: { target: flags.target, brokers: wholeNumber("--brokers", flags.brokers) },
  };
}
