import { useState } from "preact/hooks";
import type { EffectiveValue, Location, Topic } from "topicwise";
import type { Analysis, TopicRow } from "../../engine/analysis";
import { figure } from "../../format";
import { type Identity, identityOf } from "../../identity";
import { deleteTopic } from "../../state/actions";
import { showCompared, showMap, showTopic } from "../../state/navigation";
import { useAnswer } from "../../state/use-answer";
import { Button, Switch } from "../../ui/controls";
import { Exported, exportFormat } from "../../ui/Exported";
import { Findings, Place } from "../../ui/Findings";
import { Badge, Callout, Stat } from "../../ui/layout";
import { Uses } from "../../ui/Uses";
import { createLike } from "./open-drafts";
import { closePanel, SidePanel } from "./SidePanel";
import { ORIGINS, StatusBadge } from "./TopicTable";

const SOURCES: Record<EffectiveValue["source"], string> = {
  topic: "This topic",
  backing: "Backing topic",
  broker: "Broker setting",
  default: "Default",
  assumed: "Assumed default",
};

/** What people look for first, so these are shown even where nobody set them. */
const HEADLINE_KEYS = ["cleanup.policy", "retention.ms", "retention.bytes", "min.insync.replicas"];

function Config({ values }: { values: EffectiveValue[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const isStock = ({ source }: EffectiveValue) => source === "default" || source === "assumed";
  const shown = values
    .filter((own) => showsAll || !isStock(own) || HEADLINE_KEYS.includes(own.key))
    .sort((left, right) => Number(isStock(left)) - Number(isStock(right)));
  return (
    <div class="stack tight">
      <div class="card-head">
        <h3>Effective config</h3>
        <Switch isOn={showsAll} onChange={setShowsAll}>{`All ${values.length} keys`}</Switch>
      </div>
      <table class="data config" aria-label="Effective config">
        <thead class="visually-hidden">
          <tr>
            <th>Key</th>
            <th>Value</th>
            <th>From</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((own) => (
            <tr key={own.key}>
              <th scope="row">{own.key}</th>
              <td>
                {own.readable ?? own.value}
                {own.readable && <small> {own.value}</small>}
              </td>
              <td class="end">
                <Badge tone={isStock(own) ? undefined : "note"}>{SOURCES[own.source] ?? own.source}</Badge>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Users({ topic }: { topic: Identity }) {
  const { value: uses } = useAnswer("usersOf", topic);
  if (!uses) return null;
  return (
    <section class="stack tight" aria-label="Users">
      <div class="card-head">
        <h3>Used by</h3>
        {uses.length > 0 && (
          <Button icon="map" tone="quiet" onClick={() => showMap(topic)}>
            Show the map
          </Button>
        )}
      </div>
      {uses.length > 0 ? <Uses uses={uses} /> : <p class="hint">Nothing in these files uses it.</p>}
    </section>
  );
}

interface ActionsProps {
  row: TopicRow;
  held?: Topic | null;
  location?: Location;
  canCompare: boolean;
}

function Actions({ row, held, location, canCompare }: ActionsProps) {
  const { file, origin } = row;
  const topic = identityOf(row);
  const remove = async () => (await deleteTopic(topic)) && closePanel();
  return (
    <div class="stack tight">
      <div class="actions">
        {file ? (
          <Button icon="edit" onClick={() => showTopic({ mode: "edit", topic })}>
            Edit
          </Button>
        ) : (
          <Button icon="plus" disabled={!held} onClick={() => createLike(held ?? topic)}>
            Define it in a file
          </Button>
        )}
        {file && canCompare && (
          <Button icon="environments" label="Compare environments" onClick={() => showCompared(row.name)}>
            Compare
          </Button>
        )}
        {origin !== "snapshot" && (
          <Button icon="trash" tone="danger" onClick={remove}>
            Delete
          </Button>
        )}
      </div>
      {location && <Place location={location} />}
      {origin && <p class="hint">{ORIGINS[origin].explanation}</p>}
    </div>
  );
}

export function TopicDetail({ analysis, row }: { analysis: Analysis; row: TopicRow }) {
  const topic = identityOf(row);
  const { value, error } = useAnswer("describeTopic", topic);
  const exported = useAnswer("exportTopic", topic, exportFormat.value);
  const { held, defined, location } = value ?? {};
  const findings = row.findings?.flatMap((index) => analysis.report.diagnostics[index] ?? []) ?? [];
  const labels = Object.entries((defined ?? held)?.labels ?? {});
  return (
    <SidePanel label="Topic details" title={<code>{row.name}</code>}>
      <div class="panel-body stack">
        <Actions row={row} held={held} location={location} canCompare={analysis.clusters.length > 1} />
        {error && <Callout tone="error">{error}</Callout>}
        <dl class="stats small">
          <Stat label="Partitions">{row.partitions === undefined ? "–" : figure(row.partitions)}</Stat>
          <Stat label="Replicas">{row.replicationFactor ?? "–"}</Stat>
          <Stat label="Status">
            <StatusBadge row={row} />
          </Stat>
        </dl>
        {held?.physicalTopic && (
          <Callout tone="note">
            The rule <code>{held.rule}</code> stores it on <code>{held.physicalTopic}</code>.
          </Callout>
        )}
        {row.isRefused && !findings.some(({ severity }) => severity === "error") && value && (
          <Callout tone="note">
            The check reports no error, but the simulated cluster would not create it. A finding may be waived, or the
            topic may be for another target.
          </Callout>
        )}
        <Findings findings={findings.length > 0 ? findings : (held?.diagnostics ?? [])} />
        {labels.length > 0 && (
          <p class="chips">
            {labels.map(([key, text]) => (
              <code key={key}>
                {key}={text}
              </code>
            ))}
          </p>
        )}
        {analysis.hasUses && <Users topic={topic} />}
        {held && held.effectiveConfig.length > 0 && <Config values={held.effectiveConfig} />}
        <div class="stack tight">
          <h3>Definition</h3>
          <Exported answer={exported} />
        </div>
      </div>
    </SidePanel>
  );
}
