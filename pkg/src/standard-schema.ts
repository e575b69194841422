// A new topic's verdict, in the shape that form libraries take: https://standardschema.dev

import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { PreviewOptions, Settings, Topic, TopicForm } from "../wasm/topicwise.js";
import { previewTopic } from "./basics.js";
import { TopicwiseError } from "./error.js";

const FIELDS = ["name", "partitions", "replicationFactor", "config", "labels", "cluster", "vCluster"] as const;

/** The keys that lead to a field in the form's own values, where `retention.ms` may be one key or two. */
function pathTo(field: string, form: TopicForm): string[] {
  const [first = "", ...rest] = field.split(".");
  const map = first === "config" || first === "labels" ? form[first] : undefined;
  const isNested = rest.length > 1 && typeof map?.[rest[0] ?? ""] === "object";
  return isNested || rest.length === 0 ? [first, ...rest] : [first, rest.join(".")];
}

/** An empty number input gives NaN. The keys of a config lie a few levels down at most. */
function withoutNaN(value: unknown, levels = 8): unknown {
  if (Number.isNaN(value)) return undefined;
  if (levels === 0 || value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, own]) => [key, withoutNaN(own, levels - 1)]));
}

/**
 * A Standard Schema for a new topic. It takes a form's strings, such as "3" and "7d", and gives the topic with numbers
 * for its counts and plain values in its config. Each error is an issue at its field; warnings are not issues.
 * `Form` is the type of the form's own values.
 */
export function topicSchema<Form extends TopicForm = TopicForm>(
  settings?: Settings,
  options?: PreviewOptions,
): StandardSchemaV1<Form, Topic> {
  // A fault in the settings is the program's, so it throws here and never reaches the person who types.
  previewTopic({ name: "" }, settings, options);

  function validate(value: unknown): StandardSchemaV1.Result<Topic> {
    if (typeof value !== "object" || value === null) return { issues: [{ message: "expected a topic's fields" }] };
    // A form may have fields of its own.
    const form = Object.fromEntries(
      FIELDS.map((key) => [key, withoutNaN((value as TopicForm)[key])]),
    ) as unknown as TopicForm;
    try {
      const { request, diagnostics } = previewTopic(form, settings, options);
      if (request) return { value: request };
      const errors = diagnostics.filter(({ severity }) => severity === "error");
      const refusals = errors.length > 0 ? errors : diagnostics.filter((own) => own.class === "unchecked");
      return { issues: refusals.map(({ message, field }) => ({ message, path: pathTo(field ?? "name", form) })) };
    } catch (error) {
      if (error instanceof TopicwiseError) return { issues: [{ message: error.message }] };
      throw error;
    }
  }
  return { "~standard": { version: 1, vendor: "topicwise", validate } };
}
