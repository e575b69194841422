// Finds the files that a definition leans on, so that naming one file reads it as its own tool would.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

const TERRAFORM = /\.(tf|tofu|tfvars|tfvars\.json)$/;
const YAML = /\.ya?ml$/;
/** What is larger is data, which neither refers nor is referred to. */
const LARGEST_SEARCHED_FILE = 8 * 2 ** 20;

function contentOf(path: string): Buffer | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_SEARCHED_FILE ? readFileSync(path) : undefined;
  } catch {
    // A reference may be anything, and one that leads nowhere is the engine's to report.
    return undefined;
  }
}

function filesIn(folder: string, pattern: RegExp): string[] {
  try {
    const names = readdirSync(folder).filter((name) => pattern.test(name));
    return names.sort().map((name) => join(folder, name));
  } catch {
    return [];
  }
}

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].flatMap((match) => match[1] ?? []);
}

// No pattern here may run on over line breaks or without a bound, or a file of blank lines would take hours.
function ofTerraform(folder: string, text: string, isFound: boolean): string[] {
  const modules = captures(text, /^[ \t]*source\s*=\s*"(\.\.?\/[^"\n]*)"/gm);
  const data = captures(text, /decode\(\s*file\(\s*"(?:\$\{path\.\w+\}\/)?([^"$\n]+\.(?:ya?ml|json))"/g);
  return [
    // A walk finds these by itself, unless they are ignored on purpose.
    ...(isFound ? [] : filesIn(folder, TERRAFORM)),
    ...modules.flatMap((source) => filesIn(join(folder, source), /\.(tf|tofu)$/)),
    ...data.map((path) => join(folder, path)),
  ];
}

function ofYaml(folder: string, text: string): string[] {
  const referred = [
    ...(/^[^\w\n\r]{0,99}(asyncapi|channels)\b/m.test(text)
      ? captures(text, /\$ref\W{1,99}?([\w.][\w./-]{0,999}\.(?:ya?ml|json))/g)
      : []),
    ...(/^settings:/m.test(text) ? captures(text, /^[ \t]+topics: *["']?([^\s"']+\.ya?ml)/gm) : []),
  ];
  const isDescriptor = /^context:/m.test(text);
  const needsSiblings = text.includes("configMapRefs") || (isDescriptor && /\bplan:/.test(text));
  const isResource = /^kind:\W*(Kafka|KafkaTopic|Topic)\b/m.test(text);
  const kustomizations = [folder, join(folder, "..")].flatMap((own) => [
    join(own, "kustomization.yaml"),
    join(own, "kustomization.yml"),
  ]);
  return [
    ...referred.map((path) => join(folder, path)),
    ...(needsSiblings || /^kind:\W*Kafka\b/m.test(text) ? filesIn(folder, YAML) : []),
    ...(isDescriptor ? filesIn(folder, /\.properties$/) : []),
    ...(isResource ? kustomizations : []),
  ];
}

export class SupportingFiles {
  readonly #wanted = new Set<string>();

  /** A walk brings a found file's neighbours along, so of those only Terraform is searched, for modules elsewhere. */
  search(path: string, bytes: Buffer, isFound: boolean): void {
    const isTerraform = TERRAFORM.test(basename(path));
    if ((isFound && !isTerraform) || bytes.length > LARGEST_SEARCHED_FILE) return;
    const [folder, text] = [dirname(path), bytes.toString("utf8")];
    for (const own of isTerraform ? ofTerraform(folder, text, isFound) : ofYaml(folder, text)) this.#wanted.add(own);
  }

  /** Those that exist and are not among the absolute paths `seen`, with what they refer to in turn. */
  *read(seen: Set<string>): Generator<{ path: string; bytes: Buffer }> {
    for (const path of this.#wanted) {
      const bytes = seen.has(resolve(path)) ? undefined : contentOf(path);
      seen.add(resolve(path));
      if (!bytes) continue;
      this.search(path, bytes, false);
      yield { path, bytes };
    }
  }
}
