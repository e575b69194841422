// Only the rows in sight are in the document, so the table costs the same at any length.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { TopicRow } from "../../engine/analysis";
import { counted, figure } from "../../format";
import { keyOf } from "../../identity";
import { showTopic, topicPanel } from "../../state/navigation";
import { Icon } from "../../ui/Icon";
import { Badge } from "../../ui/layout";

/** The height of a row, and of the header, in topics.css. */
const ROW_PX = 42;
const SPARE_ROWS = 8;

const COLUMNS = [
  { id: "name", title: "Name", value: (row: TopicRow) => row.name },
  { id: "partitions", title: "Partitions", value: (row: TopicRow) => row.partitions ?? 0 },
  { id: "replicas", title: "Replicas", value: (row: TopicRow) => row.replicationFactor ?? 0 },
  { id: "source", title: "Defined in", value: (row: TopicRow) => row.file ?? "" },
  { id: "status", title: "Status", value: (row: TopicRow) => -(row.errors * 1e6 + row.warnings) },
] as const;

/** Where a topic comes from that no file defines. */
export const ORIGINS = {
  snapshot: { title: "In the snapshot", explanation: "It is in the cluster's snapshot, and no file defines it." },
  adopted: { title: "Adopted", explanation: "It was adopted, which no file can say, so it is kept beside them." },
  automatic: { title: "Auto-created", explanation: "A client or a rule brought it about, and no file defines it." },
  unwritten: { title: "In no file", explanation: "No file defines it, so it is kept beside them." },
};

const collator = new Intl.Collator("en", { numeric: true });

function compare(left: string | number, right: string | number): number {
  return typeof left === "number" ? left - Number(right) : collator.compare(left, String(right));
}

export function StatusBadge({ row }: { row: TopicRow }) {
  // With no error against it, only what the simulation assumes of the cluster keeps it out.
  if (row.isRefused) return row.errors > 0 ? <Badge tone="error">Refused</Badge> : <Badge tone="note">Left out</Badge>;
  if (row.errors > 0) return <Badge tone="error">{counted(row.errors, "error")}</Badge>;
  if (row.warnings > 0) return <Badge tone="warning">{counted(row.warnings, "warning")}</Badge>;
  if (row.isPartlyUnknown) return <Badge tone="note">Unchecked</Badge>;
  return <Badge tone="ok">OK</Badge>;
}

function Row({
  row,
  index,
  isSelected,
  isTabStop,
}: {
  row: TopicRow;
  index: number;
  isSelected: boolean;
  isTabStop: boolean;
}) {
  const { name, vCluster, partitions, replicationFactor, physicalTopic, file, origin } = row;
  // The name's button is the keyboard's way in; its click reaches the row too.
  return (
    <tr
      aria-rowindex={index + 2}
      aria-current={isSelected || undefined}
      onClick={() => showTopic({ mode: "detail", topic: { name, vCluster } })}
    >
      <td class="name">
        <div>
          <button type="button" tabIndex={isTabStop ? 0 : -1} title={name}>
            <span>{name}</span>
          </button>
          {origin && origin !== "snapshot" && <Badge tone="note">{ORIGINS[origin].title}</Badge>}
          {vCluster && <span class="aside">in {vCluster}</span>}
          {physicalTopic && <span class="aside">→ {physicalTopic}</span>}
        </div>
      </td>
      <td class="partitions">{partitions === undefined ? "–" : figure(partitions)}</td>
      <td class="replicas">{replicationFactor ?? "–"}</td>
      <td class="source" title={file}>
        <bdi>{file ?? (origin === "snapshot" ? "the snapshot" : "no file")}</bdi>
      </td>
      <td class="status">
        <StatusBadge row={row} />
      </td>
    </tr>
  );
}

/** `filter` stands for the search and the switches: when it changes, the table starts at its top again. */
export function TopicTable({ rows, filter }: { rows: TopicRow[]; filter: string }) {
  const [order, setOrder] = useState<{ column: (typeof COLUMNS)[number]; sign: number }>({
    column: COLUMNS[0],
    sign: 1,
  });
  const [top, setTop] = useState(0);
  const [focused, setFocused] = useState({ index: 0, isMoved: false });
  const scroller = useRef<HTMLDivElement>(null);
  const sorted = useMemo(
    () => rows.toSorted((left, right) => order.sign * compare(order.column.value(left), order.column.value(right))),
    [rows, order],
  );
  const inSight = Math.ceil(Math.max(screen.height, innerHeight) / ROW_PX);
  const first = Math.max(0, Math.min(top, sorted.length - inSight) - SPARE_ROWS);
  const end = Math.min(sorted.length, first + inSight + 2 * SPARE_ROWS);
  const tabStop =
    focused.index >= first && focused.index < end ? focused.index : Math.min(Math.max(top, first), end - 1);
  const panel = topicPanel.value;
  const selected = panel && "topic" in panel ? keyOf(panel.topic) : undefined;

  useLayoutEffect(() => {
    if (focused.isMoved) scroller.current?.querySelector<HTMLElement>('tbody [tabindex="0"]')?.focus();
  }, [focused]);

  useLayoutEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
    setTop(0);
    setFocused({ index: 0, isMoved: false });
  }, [filter, order]);

  function onKeyDown(event: KeyboardEvent): void {
    const element = scroller.current;
    const from = Number((event.target as Element).closest("tr")?.ariaRowIndex) - 2;
    const page = Math.floor((element?.clientHeight ?? 0) / ROW_PX) - 1;
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const step = steps[event.key];
    if (!element || step === undefined) return;
    event.preventDefault();
    if (from === 0 && step === -1) {
      document.querySelector<HTMLElement>(".search input")?.focus();
      return;
    }
    const index = Math.max(0, Math.min(sorted.length - 1, from + step));
    element.scrollTop = Math.max((index + 1 - page) * ROW_PX, Math.min(element.scrollTop, index * ROW_PX));
    setTop(Math.floor(element.scrollTop / ROW_PX));
    setFocused({ index, isMoved: true });
  }

  return (
    <div
      class="topic-table"
      ref={scroller}
      onScroll={(event) => setTop(Math.floor(event.currentTarget.scrollTop / ROW_PX))}
    >
      <div style={{ paddingTop: `${first * ROW_PX}px`, height: `${(sorted.length + 1) * ROW_PX}px` }}>
        <table aria-label="Topics" aria-rowcount={sorted.length + 1}>
          <thead>
            <tr aria-rowindex={1}>
              {COLUMNS.map((column) => {
                const sign = order.column === column ? order.sign : 0;
                return (
                  <th
                    key={column.id}
                    class={column.id}
                    scope="col"
                    aria-sort={sign > 0 ? "ascending" : sign < 0 ? "descending" : undefined}
                  >
                    <button type="button" onClick={() => setOrder({ column, sign: -sign || 1 })}>
                      {column.title}
                      {sign !== 0 && <Icon name={sign > 0 ? "up" : "down"} />}
                    </button>
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody onKeyDown={onKeyDown}>
            {sorted.slice(first, end).map((row, offset) => (
              <Row
                key={row.key}
                row={row}
                index={first + offset}
                isSelected={row.key === selected}
                isTabStop={first + offset === tabStop}
              />
            ))}
          </tbody>
        </table>
      </div>
      {sorted.length === 0 && <p class="nothing">No topic matches.</p>}
    </div>
  );
}
