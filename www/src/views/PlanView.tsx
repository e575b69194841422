// What the current files change, against the files as they were opened.

import type { Diagnostic } from "topicwise";
import type { Output } from "../engine/client";
import { counted, figure } from "../format";
import { ask, attempt, commit, notifyUndoable, workspace } from "../state/store";
import { useAnswer } from "../state/use-answer";
import { Button } from "../ui/controls";
import { Findings, Place } from "../ui/Findings";
import { Badge, Callout, Card, Empty, Heading, Some, Stat, type Tone } from "../ui/layout";
import { copy } from "../ui/transfer";
import { Uses } from "../ui/Uses";
import { areSameFiles } from "../workspace";

type Change = Output<"plan">["changes"][number];

const ACTIONS: [Change["action"], string, Tone][] = [
  ["create", "Create", "ok"],
  ["update", "Update", "note"],
  ["replace", "Replace", "warning"],
  ["delete", "Delete", "error"],
];

function ChangeRow({ change }: { change: Change }) {
  const [, title, tone] = ACTIONS.find(([action]) => action === change.action) ?? [];
  return (
    <li class="change">
      <Badge tone={tone}>{title ?? change.action}</Badge>
      <div class="stack tight">
        <p class="change-title">
          <code>{change.topic}</code>
          {change.vCluster && <small>in {change.vCluster}</small>}
          {change.clusterLabel && <small>on {change.clusterLabel}</small>}
          {change.destructive && (
            <Badge tone={change.allowed ? "warning" : "error"}>
              {change.allowed ? "Destructive, allowed" : "Destructive"}
            </Badge>
          )}
          {change.location && change.action !== "delete" && <Place location={change.location} />}
        </p>
        {change.differences.length > 0 && (
          <pre class="code">{change.differences.map(({ text }) => text).join("\n")}</pre>
        )}
        {change.effects.map((effect) => (
          <p class="hint" key={effect}>
            {effect}
          </p>
        ))}
        {change.usedBy.length > 0 && <Uses uses={change.usedBy} />}
      </div>
    </li>
  );
}

function OtherChanges({ changes }: { changes: Output<"plan">["otherChanges"] }) {
  return (
    <Card title={counted(changes.length, "other change")}>
      <Some items={changes}>
        {(shown) => (
          <ul class="rows">
            {shown.map((change) => {
              const [, title, tone] = ACTIONS.find(([action]) => action === change.action) ?? [];
              return (
                <li class="change" key={change}>
                  <Badge tone={tone}>{title}</Badge>
                  <p class="change-title">
                    <code>{change.name}</code>
                    <small>{change.kind}</small>
                  </p>
                </li>
              );
            })}
          </ul>
        )}
      </Some>
    </Card>
  );
}

const SEVERITIES = ["error", "warning", "note"];

/** Errors first, and among notes those on what could not be compared. */
function byWeight(findings: readonly Diagnostic[]): Diagnostic[] {
  const rank = ({ severity, rule }: Diagnostic) =>
    2 * SEVERITIES.indexOf(severity) + Number(rule !== "change-unchecked");
  return findings.toSorted((left, right) => rank(left) - rank(right));
}

function compareFromHere(): void {
  commit({ ...workspace.value, loaded: workspace.value.files });
  notifyUndoable("The plan now starts from the files as they are.");
}

const copyMarkdown = () =>
  attempt("write the plan", async () => copy(await ask("planMarkdown"), "the plan as Markdown"));

export function PlanView() {
  const { value: plan, error } = useAnswer("plan");
  const { files, loaded } = workspace.value;
  const hasChanges = plan !== undefined && plan.changes.length > 0;
  const isUntold = plan?.complete === false;
  const hasOthers = plan !== undefined && plan.otherChanges.length > 0;
  const hasNews = hasChanges || hasOthers || isUntold;
  return (
    <div class="page stack">
      <Heading title="Plan" lead="What your edits would do to the cluster, against the files as you opened them.">
        <Button disabled={areSameFiles(files, loaded)} onClick={compareFromHere}>
          Compare from here
        </Button>
        <Button icon="copy" tone="primary" disabled={!hasNews} onClick={copyMarkdown}>
          Copy as Markdown
        </Button>
      </Heading>
      {error && <Callout tone="error">{error}</Callout>}
      {isUntold && (
        <Callout tone="warning">
          <strong>Could not tell.</strong> Something changed whose effect on topics is not known, so it may lose data.
        </Callout>
      )}
      {plan && !hasNews && (
        <Empty icon="plan" title="No changes">
          <p>Create, edit or delete a topic, and its effect appears here, with any data that it would cost.</p>
        </Empty>
      )}
      {hasChanges && (
        <>
          <dl class="stats">
            {ACTIONS.map(([action, title, tone]) => {
              const count = plan.changes.filter((change) => change.action === action).length;
              return (
                <Stat key={action} label={`To ${title.toLowerCase()}`} tone={count > 0 ? tone : undefined}>
                  {figure(count)}
                </Stat>
              );
            })}
          </dl>
          <Card title={`${counted(plan.changes.length, "change")}, ${figure(plan.unchanged)} unchanged`}>
            <Some items={plan.changes}>
              {(shown) => (
                <ul class="rows">
                  {shown.map((change) => (
                    <ChangeRow key={change} change={change} />
                  ))}
                </ul>
              )}
            </Some>
          </Card>
        </>
      )}
      {hasOthers && <OtherChanges changes={plan.otherChanges} />}
      {plan && (hasNews || !plan.ok) && plan.diagnostics.length > 0 && (
        <Card title={plan.ok ? "Findings" : "Why this plan would fail"}>
          <Findings findings={byWeight(plan.diagnostics)} showsTopic />
        </Card>
      )}
    </div>
  );
}
