import { useMemo } from "preact/hooks";
import type { Diagnostic, Topic } from "topicwise";
import type { Analysis, TopicRow } from "../../engine/analysis";
import { type Identity, identityOf } from "../../identity";
import { showTopic } from "../../state/navigation";
import { ask, attempt, make } from "../../state/store";
import { useAnswer } from "../../state/use-answer";
import { useSubmission } from "../../state/use-submission";
import { Button, Select, submitting, TextField } from "../../ui/controls";
import { Failure, Findings, Obstacle } from "../../ui/Findings";
import { Callout } from "../../ui/layout";
import { BLANK, changesOf, type Draft, draftOf, hasKeylessRow, isCount, rebased } from "./draft";
import { NameBuilder } from "./NameBuilder";
import { NameField } from "./NameField";
import { draftFor, setDraft } from "./open-drafts";
import { PairsField } from "./PairsField";
import { closePanel, SidePanel } from "./SidePanel";
import { useJudgement } from "./use-judgement";
import { Verdict } from "./Verdict";

export function EditTopic({ analysis, row }: { analysis: Analysis; row: TopicRow }) {
  const { value, error } = useAnswer("writtenTopic", identityOf(row));
  if (value)
    return (
      <TopicForm analysis={analysis} written={value.topic} original={identityOf(row)} home={value.location?.file} />
    );
  return (
    <SidePanel label="Edit topic" title="Edit topic">
      <div class="panel-body">
        {(error || value === null) && <Callout tone="warning">{error ?? "No file defines it."}</Callout>}
      </div>
    </SidePanel>
  );
}

function FileField({ rows, value, onChange }: { rows: TopicRow[]; value?: string; onChange(file?: string): void }) {
  const paths = useMemo(() => [...new Set(rows.flatMap(({ file }) => file ?? []))].sort(), [rows]);
  if (paths.length < 2) return null;
  return (
    <Select
      label="Beside the topics in"
      value={value ?? ""}
      options={[["", "The file with the most alike name"], ...paths.map((path) => [path, path] as const)]}
      onChange={(path) => onChange(path || undefined)}
    />
  );
}

interface Props {
  analysis: Analysis;
  /** The definition that is edited, or what a new topic starts as. */
  written: Partial<Topic>;
  original?: Identity;
  /** The file that defines the original. */
  home?: string;
}

export function TopicForm({ analysis, written, original, home }: Props) {
  const first = useMemo(() => draftOf(written), [JSON.stringify(written)]);
  const base = original ? first : BLANK;
  const open = draftFor(original);
  const draft = !open ? first : open.base === base ? open.draft : rebased(open.draft, open.base, base);
  const file = home ?? open?.file;
  // The draft is read anew, since two changes may come before the next drawing.
  function change(changed: Partial<Draft>): void {
    const latest = draftFor(original);
    setDraft(original, { base, file, draft: { ...(latest?.base === base ? latest.draft : draft), ...changed } });
  }
  const changes = changesOf(base, draft);
  const isHalfFilled = hasKeylessRow(draft);
  const { answer, verdict, findings, hasFault, refusal, supplied } = useJudgement(draft, changes, { original, file });
  const { submit, error } = useSubmission([changes, file]);
  const isInvalid = (field: string) => findings.some((own) => own.field === field && own.severity === "error");
  const isMapr = analysis.target === "mapr";
  const hidden = written.unknown ?? [];
  function placeholderOf(field: "partitions" | "replicationFactor", usual: string): string {
    if (supplied?.[field] !== undefined) return `${supplied[field]}, from the files`;
    return [...hidden, ...(supplied?.unknown ?? [])].includes(field) ? "From a variable" : usual;
  }

  // Enter can come before the verdict on the last keystroke, so the engine judges again.
  async function save(isForced = false): Promise<void> {
    if (!draft.name || isHalfFilled) return;
    const { saved } = await make("saveTopic", changes, { original, file, isForced });
    if (!saved) return;
    setDraft(original, undefined);
    showTopic({ mode: "detail", topic: saved });
  }

  function cancel(): void {
    setDraft(original, undefined);
    if (original) showTopic({ mode: "detail", topic: original });
    else closePanel();
  }

  function offerSuggestion(finding: Diagnostic) {
    const mend = () =>
      attempt("use the suggestion", async () =>
        change(draftOf(await ask("mendTopic", changesOf(BLANK, draft), finding))),
      );
    return finding.suggestion !== undefined && <Button onClick={mend}>Use {finding.suggestion}</Button>;
  }

  const about = (isOwn: (field: string) => boolean) => (
    <Findings findings={findings.filter(({ field }) => isOwn(field ?? ""))} action={offerSuggestion} />
  );
  const title = original ? "Edit topic" : "New topic";
  return (
    <SidePanel label={title} title={title} onClose={() => setDraft(original, undefined)}>
      <form class="topic-form" aria-busy={!answer.isCurrent} onSubmit={submitting(() => submit(save))}>
        <div class="panel-body stack">
          {analysis.templates.length > 0 && !original && (
            <NameBuilder templates={analysis.templates} onName={(name) => change({ name })} />
          )}
          <div class="stack tight">
            <NameField
              value={draft.name}
              placeholder={isMapr ? "/stream:topic" : (analysis.templates[0]?.template ?? "shop.orders")}
              findings={findings.filter(({ field }) => field === "name")}
              onInput={(name) => change({ name })}
            />
            {about((field) => field === "name")}
          </div>
          <div class="stack tight">
            <div class="columns">
              <TextField
                label="Partitions"
                isNumeric
                placeholder={placeholderOf("partitions", isMapr ? "Stream's default" : "Cluster's default")}
                hint="Caps parallel consumers"
                value={draft.partitions}
                isInvalid={isInvalid("partitions")}
                onInput={(partitions) => change({ partitions })}
              />
              {(!isMapr || written.replicationFactor !== undefined) && (
                <TextField
                  label="Replicas"
                  isNumeric
                  placeholder={placeholderOf("replicationFactor", "Cluster's default")}
                  hint="Brokers that keep a copy"
                  value={draft.replicationFactor}
                  isInvalid={isInvalid("replicationFactor")}
                  onInput={(replicationFactor) => change({ replicationFactor })}
                />
              )}
            </div>
            {about(isCount)}
          </div>
          {(written.vCluster !== undefined || analysis.rules.some(({ rule }) => rule.vCluster)) && (
            <TextField
              label="Virtual cluster"
              placeholder="passthrough"
              value={draft.vCluster}
              onInput={(vCluster) => change({ vCluster })}
            />
          )}
          <div class="stack tight">
            {(!isMapr || draft.config.length > 0) && (
              <PairsField
                title="Config"
                noun="config"
                pairs={draft.config}
                keys={analysis.configKeys}
                converted={verdict?.topic.config}
                readable={verdict?.readable}
                isInvalid={(key) => isInvalid(`config.${key}`)}
                onChange={(config) => change({ config })}
              />
            )}
            {hidden.some((field) => field.startsWith("config")) && (
              <p class="hint">
                Not known, and left as it is: {hidden.filter((field) => field.startsWith("config")).join(", ")}
              </p>
            )}
            {about((field) => field.startsWith("config"))}
          </div>
          <div class="stack tight">
            <PairsField
              title="Labels"
              noun="label"
              pairs={draft.labels}
              isInvalid={(key) => isInvalid(`labels.${key}`)}
              onChange={(labels) => change({ labels })}
            />
            {about((field) => field !== "name" && !isCount(field) && !field.startsWith("config"))}
          </div>
          {!original && (
            <FileField
              rows={analysis.rows}
              value={file}
              onChange={(chosen) => setDraft(original, { base, draft, file: chosen })}
            />
          )}
        </div>
        <div class="panel-foot stack tight">
          <div id="topic-verdict" class="stack tight" role="status">
            {answer.error ? (
              <Callout tone="error">{answer.error}</Callout>
            ) : !verdict ? (
              <Callout tone="note">
                {draft.name ? "Checking…" : "Give it a name to see what the cluster will say."}
              </Callout>
            ) : isHalfFilled ? (
              <Callout tone="error">A row has a value and no key. Fill it in, or remove it.</Callout>
            ) : error !== undefined ? (
              <Failure error={error} />
            ) : (
              <>
                {(!refusal || hasFault) && <Verdict verdict={verdict} target={analysis.target} />}
                {refusal && <Obstacle lead="It cannot be saved" refusal={refusal} />}
              </>
            )}
          </div>
          <div class="actions end">
            <Button tone="quiet" onClick={cancel}>
              Cancel
            </Button>
            {original && verdict?.ok === false && !verdict.isBlocked && !refusal && !isHalfFilled && (
              <Button onClick={() => submit(() => save(true))}>Save anyway</Button>
            )}
            <Button tone="primary" disabled={isHalfFilled || (answer.isCurrent && (!verdict || hasFault))}>
              {original ? "Save changes" : "Create topic"}
            </Button>
          </div>
        </div>
      </form>
    </SidePanel>
  );
}
