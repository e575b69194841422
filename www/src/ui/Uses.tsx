import type { Use } from "topicwise";
import { analysis } from "../state/store";
import { Place } from "./Findings";
import { Badge, Some } from "./layout";

const KINDS: Record<Use["kind"], string> = {
  acl: "ACL",
  connector: "connector",
  worker: "Connect cluster",
  mirror: "mirror",
  registry: "schema registry",
  application: "application",
  api: "API",
  client: "client",
};

const ROLES: Record<Use["role"], string> = {
  produces: "Writes",
  consumes: "Reads",
  both: "Reads and writes",
  stores: "Keeps its state",
  manages: "Manages",
  denied: "Denied",
  unknown: "Uses",
};

/** As `topicwise uses` spells a prefix and a pattern. */
export function referenceOf({ topic, match }: Use): string {
  return match === "prefix" ? `${topic}*` : match === "pattern" ? `/${topic}/` : topic;
}

export function describeUse(use: Use): string {
  const isUnplaced = use.cluster === undefined && Boolean(analysis.value?.cluster);
  const reach = use.match === "name" ? "" : `, by ${referenceOf(use)}`;
  return `${KINDS[use.kind]}${reach}${isUnplaced ? ", perhaps of another cluster" : ""}`;
}

export function Uses({ uses }: { uses: readonly Use[] }) {
  return (
    <Some items={uses} step={6}>
      {(shown) => (
        <ul class="uses">
          {shown.map((use) => (
            <li key={use}>
              <p>
                <Badge tone={use.role === "denied" ? "error" : undefined}>{ROLES[use.role]}</Badge>{" "}
                <code>{use.user}</code> <small>{describeUse(use)}</small>
              </p>
              <Place location={use.location} />
            </li>
          ))}
        </ul>
      )}
    </Some>
  );
}
