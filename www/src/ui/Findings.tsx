import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Diagnostic, FindingClass, Location } from "topicwise";
import type { Refusal } from "../engine/changing";
import { messageOf } from "../format";
import { applyFix } from "../state/actions";
import { showFile } from "../state/navigation";
import { Refused } from "../state/store";
import { useAnswer } from "../state/use-answer";
import { Button } from "./controls";
import { Icon } from "./Icon";
import { Callout, Some } from "./layout";

const OBJECTOR: Record<FindingClass, string> = {
  broker: "Broker",
  gateway: "Gateway",
  policy: "Policy",
  risk: "Risk",
  input: "Input",
  unchecked: "Unchecked",
};

export function Place({ location }: { location: Location }) {
  return (
    <button type="button" class="link place" onClick={() => showFile(location.file, location)}>
      {location.file}:{location.line}:{location.column}
    </button>
  );
}

export function Obstacle({ lead, refusal: { message, help, location } }: { lead: string; refusal: Refusal }) {
  return (
    <Callout tone="error">
      <strong>{lead}:</strong> {message}
      {help && `; ${help}`}. {location && <Place location={location} />}
    </Callout>
  );
}

/** Why a change was not made. */
export function Failure({ error }: { error: unknown }) {
  const refusal = error instanceof Refused ? error.refusal : { message: messageOf(error) };
  return (
    <div role="alert">
      <Obstacle lead="Nothing was changed" refusal={refusal} />
    </div>
  );
}

function Explanation({ rule }: { rule: string }) {
  const { value } = useAnswer("explain", rule);
  return <p class="explanation">{value && `${value.summary} ${value.explanation}`.replaceAll("`", "")}</p>;
}

interface Props {
  /** In place of the finding's own fix, which edits a file. */
  action?(finding: Diagnostic): ComponentChildren;
  showsTopic?: boolean;
}

function Finding({ finding, action, showsTopic }: { finding: Diagnostic } & Props) {
  const [isExplained, setExplained] = useState(false);
  const { severity, message, help, rule, location, fix, topic } = finding;
  return (
    <li class={`finding ${severity}`}>
      <Icon name={severity} />
      <div>
        <p class="message">
          <span class="visually-hidden">{severity}: </span>
          {message}
        </p>
        {help && <p class="help">{help}</p>}
        <p class="facts">
          {location && <Place location={location} />}
          {showsTopic && topic && <code>{topic}</code>}
          {showsTopic && finding.clusterLabel && <span>on {finding.clusterLabel}</span>}
          <span>{OBJECTOR[finding.class] ?? finding.class}</span>
          <button
            type="button"
            class="link rule"
            aria-expanded={isExplained}
            onClick={() => setExplained(!isExplained)}
          >
            {rule}
          </button>
        </p>
        {finding.related?.map((related) => (
          <p class="facts" key={related}>
            {related.message} <Place location={related.location} />
          </p>
        ))}
        {isExplained && <Explanation rule={rule} />}
      </div>
      {action ? action(finding) : fix && <Button onClick={() => applyFix(fix)}>{fix.title}</Button>}
    </li>
  );
}

export function Findings({ findings, step, ...props }: { findings: readonly Diagnostic[]; step?: number } & Props) {
  if (findings.length === 0) return null;
  return (
    <Some items={findings} step={step}>
      {(shown) => (
        <ul class="findings">
          {shown.map((finding, index) => (
            <Finding key={`${finding.rule} ${index}`} finding={finding} {...props} />
          ))}
        </ul>
      )}
    </Some>
  );
}
