import { useMemo, useState } from "preact/hooks";
import type { ConcentrationRule, EditRequest } from "topicwise";
import type { Analysis } from "../../engine/analysis";
import type { RuleMatch } from "../../engine/forms";
import { counted } from "../../format";
import { identityOf } from "../../identity";
import { make } from "../../state/store";
import { useAnswer } from "../../state/use-answer";
import { useSubmission } from "../../state/use-submission";
import { Consequences } from "../../ui/Consequences";
import { Button, given, Switch, submitting, TextField } from "../../ui/controls";
import { Failure, Obstacle } from "../../ui/Findings";
import { Callout, Dialog, Some } from "../../ui/layout";

const SLOTS = [
  ["delete", "Backing for delete"],
  ["compact", "For compact"],
  ["deleteCompact", "For both"],
] as const;

function Matches({ matches }: { matches: RuleMatch[] }) {
  return (
    <section class="stack tight" aria-label="Matches">
      <h3 aria-live="polite">Matches {counted(matches.length, "topic")}</h3>
      <Some items={matches} step={24}>
        {(shown) => (
          <ul class="chips">
            {shown.map(({ name, takenBy }) => (
              <li key={name}>
                <code>{name}</code> {takenBy && <small>goes to {takenBy} first</small>}
              </li>
            ))}
          </ul>
        )}
      </Some>
    </section>
  );
}

/** Only the fields that differ, with a null for each that is gone. */
function changesOf(before: object, after: object): object {
  const old = new Map(Object.entries(before));
  const changed = Object.entries(after).filter(([key, value]) => value !== old.get(key));
  const written = (key: string, value: unknown) =>
    value && typeof value === "object" ? changesOf(old.get(key) ?? {}, value) : (value ?? null);
  return Object.fromEntries(changed.map(([key, value]) => [key, written(key, value)]));
}

export function RuleDialog({
  analysis,
  rule,
  onClose,
}: {
  analysis: Analysis;
  rule?: ConcentrationRule;
  onClose(): void;
}) {
  const [draft, setDraft] = useState<ConcentrationRule>(rule ?? { name: "", pattern: "" });
  const [sample, setSample] = useState("");
  const change = (changes: Partial<ConcentrationRule>) => setDraft((old) => ({ ...old, ...changes }));
  const original = rule && identityOf(rule);
  const named = { ...draft, name: draft.name || "new-rule" };
  const request: EditRequest = { kind: "concentrationRule", from: original, to: changesOf(rule ?? {}, named) };
  const { value: verdict } = useAnswer("matchRule", named, sample, original);
  const { value: preview, error, isCurrent } = useAnswer("preview", draft.pattern ? [request] : []);
  const submission = useSubmission(request);
  const isReady = isCurrent && !!preview && !preview.refusal && !!draft.name && !!draft.pattern;
  const bringsErrors = preview?.brings.some(({ severity }) => severity === "error");
  const physical = useMemo(
    () => analysis.rows.filter((row) => !row.physicalTopic && !row.vCluster && !row.isRefused).map(({ name }) => name),
    [analysis],
  );
  const backingField = (label: string, value: string | undefined, onInput: (name?: string) => void) => (
    <TextField
      key={label}
      label={label}
      value={value ?? ""}
      suggestions={physical.filter((name) => name.includes(value ?? "")).slice(0, 50)}
      onInput={(name) => onInput(given(name))}
    />
  );
  const save = () =>
    submission.submit(async () => {
      await make("edit", [request]);
      onClose();
    });
  const sampleVerdict = !verdict?.sample
    ? "Does not match."
    : verdict.sample.takenBy
      ? `Matches, but goes to ${verdict.sample.takenBy} first.`
      : "Matches.";
  return (
    <Dialog title={rule ? "Edit rule" : "New rule"} onClose={onClose}>
      <form class="stack" aria-busy={!isCurrent} onSubmit={submitting(save)}>
        <div class="columns">
          <TextField label="Name" value={draft.name} onInput={(name) => change({ name })} />
          <TextField
            label="Pattern"
            placeholder="tenant-.*"
            hint="A Java regular expression"
            value={draft.pattern}
            onInput={(pattern) => change({ pattern })}
          />
        </div>
        <div class="columns">
          {draft.physicalTopics
            ? SLOTS.map(([slot, label]) =>
                backingField(label, draft.physicalTopics?.[slot], (name) =>
                  change({ physicalTopics: { ...draft.physicalTopics, [slot]: name } }),
                ),
              )
            : backingField("Backing topic", draft.physicalTopic, (physicalTopic) => change({ physicalTopic }))}
          <TextField
            label="Try a name"
            hint={sample && draft.pattern && sampleVerdict}
            value={sample}
            onInput={setSample}
          />
        </div>
        <div class="stack tight">
          <Switch isOn={draft.autoManaged ?? false} onChange={(autoManaged) => change({ autoManaged })}>
            Let the gateway create and manage the backing topic
          </Switch>
          <Switch
            isOn={draft.offsetCorrectness ?? draft.compatibility !== "current"}
            onChange={(offsetCorrectness) => change({ offsetCorrectness })}
          >
            Each logical partition counts its offsets from 0
          </Switch>
        </div>
        {error && <Callout tone="error">{error}</Callout>}
        {draft.pattern && verdict && <Matches matches={verdict.matches} />}
        {preview && <Consequences findings={preview.brings} />}
        {preview?.refusal && <Obstacle lead="It cannot be saved" refusal={preview.refusal} />}
        {submission.error !== undefined && <Failure error={submission.error} />}
        <div class="actions end">
          {bringsErrors && (
            <Button disabled={!isReady} onClick={save}>
              Save anyway
            </Button>
          )}
          <Button tone="primary" disabled={!isReady || bringsErrors}>
            {rule ? "Save changes" : "Create rule"}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
