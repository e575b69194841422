import { useMemo, useState } from "preact/hooks";
import type { Analysis } from "../../engine/analysis";
import { counted, figure } from "../../format";
import { keyOf } from "../../identity";
import { targetTitle } from "../../shell/targets";
import { showTopic, topicPanel, topicSearch } from "../../state/navigation";
import { openChosen } from "../../state/opening";
import { Button, Switch, VERBATIM } from "../../ui/controls";
import { Icon } from "../../ui/Icon";
import { Empty, Heading } from "../../ui/layout";
import { choose } from "../../ui/transfer";
import { TopicDetail } from "./TopicDetail";
import { EditTopic, TopicForm } from "./TopicForm";
import { TopicTable } from "./TopicTable";

function Panel({ analysis }: { analysis: Analysis }) {
  const panel = topicPanel.value;
  if (!panel) return null;
  if (panel.mode === "create")
    return <TopicForm key={JSON.stringify(panel)} analysis={analysis} written={panel.like ?? {}} />;
  const key = keyOf(panel.topic);
  const row = analysis.rows.find((own) => own.key === key);
  if (!row) return null;
  if (panel.mode === "edit") return <EditTopic key={key} analysis={analysis} row={row} />;
  return <TopicDetail key={key} analysis={analysis} row={row} />;
}

function enterResults(event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "Enter") return;
  event.preventDefault();
  document.querySelector<HTMLElement>('.topic-table tbody [tabindex="0"]')?.focus();
}

export function TopicsView({ analysis }: { analysis: Analysis }) {
  const [isOnlyProblems, setOnlyProblems] = useState(false);
  const search = topicSearch.value.trim().toLowerCase();
  const { rows } = analysis;
  const shown = useMemo(
    () =>
      rows.filter(
        (row) => row.name.toLowerCase().includes(search) && (!isOnlyProblems || row.errors + row.warnings > 0),
      ),
    [rows, search, isOnlyProblems],
  );
  const lead = useMemo(() => {
    const held = rows.filter((row) => !row.isRefused);
    const partitions = held.reduce((sum, row) => sum + (row.physicalTopic ? 0 : (row.partitions ?? 0)), 0);
    const target = targetTitle(analysis.target);
    const where = analysis.clusters.length > 1 && analysis.cluster ? `${analysis.cluster} (${target})` : target;
    const refused = rows.length > held.length ? `, and ${figure(rows.length - held.length)} left out` : "";
    const atLeast = held.some((row) => row.partitions === undefined) ? "at least " : "";
    return `${counted(held.length, "topic")} with ${atLeast}${counted(partitions, "partition")} on ${where}${refused}`;
  }, [analysis]);
  return (
    <div class="topics">
      <div class="topic-list">
        <Heading title="Topics" lead={lead}>
          <Button icon="plus" tone="primary" onClick={() => showTopic({ mode: "create" })}>
            New topic
          </Button>
        </Heading>
        {rows.length === 0 ? (
          <Empty icon="topics" title="No topics yet">
            <p>Create one, or drop in a repository: Strimzi, Terraform, Conduktor, scripts and more.</p>
            <Button icon="folder" onClick={() => choose("folder", openChosen)}>
              Open a folder
            </Button>
          </Empty>
        ) : (
          <>
            <div class="filters">
              <div class="search">
                <Icon name="search" />
                <input
                  {...VERBATIM}
                  type="search"
                  aria-label="Search topics"
                  placeholder="Search topics"
                  value={topicSearch.value}
                  onInput={(event) => {
                    topicSearch.value = event.currentTarget.value;
                  }}
                  onKeyDown={enterResults}
                />
              </div>
              <p class="hint found" role="status">
                {(search || isOnlyProblems) && `${figure(shown.length)} of ${figure(rows.length)}`}
              </p>
              <Switch isOn={isOnlyProblems} onChange={setOnlyProblems}>
                Only problems
              </Switch>
            </div>
            <TopicTable rows={shown} filter={`${isOnlyProblems} ${search}`} />
          </>
        )}
      </div>
      <Panel analysis={analysis} />
    </div>
  );
}
