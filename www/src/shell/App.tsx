import type { ComponentType } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { Analysis } from "../engine/analysis";
import { messageOf } from "../format";
import { listClusters, showCluster } from "../state/actions";
import { isStoring } from "../state/keeping";
import { showFile, type ViewName, view } from "../state/navigation";
import { hasStarted } from "../state/startup";
import { analyse, analysed, analysis, failure, jobs, workspace } from "../state/store";
import { Button } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { Callout, Empty } from "../ui/layout";
import { AdvisorView } from "../views/AdvisorView";
import { ChangesView } from "../views/ChangesView";
import { ConcentrationView } from "../views/concentration/ConcentrationView";
import { ConsoleView } from "../views/console/ConsoleView";
import { EnvironmentsView } from "../views/EnvironmentsView";
import { FilesView } from "../views/files/FilesView";
import { MapView } from "../views/MapView";
import { OwnersView } from "../views/OwnersView";
import { PlanView } from "../views/PlanView";
import { RulesView } from "../views/RulesView";
import { StreamsView } from "../views/streams/StreamsView";
import { TopicsView } from "../views/topics/TopicsView";
import { Navigation } from "./Navigation";
import { Notices, Progress } from "./Status";
import { TopBar } from "./TopBar";
import { usePageEvents } from "./use-page-events";

const VIEWS: Record<Exclude<ViewName, "files" | "changes">, ComponentType<{ analysis: Analysis }>> = {
  topics: TopicsView,
  environments: EnvironmentsView,
  map: MapView,
  streams: StreamsView,
  concentration: ConcentrationView,
  owners: OwnersView,
  rules: RulesView,
  advisor: AdvisorView,
  plan: PlanView,
  console: ConsoleView,
};

/** A view that fails leaves the rest of the page, and the work, usable. */
function CurrentView({ name }: { name: ViewName }) {
  const [error] = useErrorBoundary();
  if (error) return <Callout tone="error">This view could not be drawn: {messageOf(error)}</Callout>;
  // The files stay editable when nothing can be derived from them, which is how they get mended.
  if (name === "files") return <FilesView />;
  if (name === "changes") return <ChangesView />;
  const View = VIEWS[name];
  if (analysis.value && !failure.value) return <View analysis={analysis.value} />;
  return <Empty icon="topics" title={failure.value ? "Nothing to show yet" : "Starting the engine…"} />;
}

function Failure({ message }: { message: string }) {
  const { path } = workspace.value.settings;
  return (
    <div class="failure callout error" role="alert">
      <Icon name="error" />
      <div>
        <strong>Nothing can be checked.</strong> {message}
      </div>
      {message.startsWith(path) ? (
        <Button onClick={() => showFile(path)}>Open the settings</Button>
      ) : (
        <Button onClick={analyse}>Try again</Button>
      )}
    </div>
  );
}

/** Without this, the next change would go to another cluster unannounced. */
function LostCluster() {
  const [wanted, shown] = [analysed.value?.cluster, analysis.value?.cluster];
  if (!wanted || shown === undefined || shown === wanted || failure.value) return null;
  return (
    <div class="failure callout warning" role="alert">
      <Icon name="warning" />
      <div>
        The files no longer describe <strong>{wanted}</strong>, so <strong>{shown || "the unnamed cluster"}</strong> is
        on show.
      </div>
      <Button onClick={() => showCluster(shown)}>Go on with it</Button>
    </div>
  );
}

/** Until this is settled, a form or a command could write to the wrong one. */
function MergedEnvironments() {
  const { merged = [], cluster = "" } = analysis.value ?? {};
  if (merged.length === 0 || failure.value) return null;
  const asOne = [{ name: cluster || "main", paths: merged.flatMap(({ paths }) => paths) }];
  return (
    <div class="failure callout warning" role="alert">
      <Icon name="warning" />
      <div>
        The folders of <strong>{merged.map(({ name }) => name).join(", ")}</strong> are shown as one cluster, because no
        file says which is which. Choose before you change a topic.
      </div>
      <Button tone="primary" onClick={() => listClusters(merged)}>
        Keep them apart
      </Button>
      <Button onClick={() => listClusters(asOne)}>They are one cluster</Button>
    </div>
  );
}

export function App() {
  const isDragging = usePageEvents();
  return (
    <div class="app">
      <TopBar />
      <Navigation />
      <main aria-busy={analysed.value !== workspace.value || jobs.value > 0 || isStoring.value}>
        <Progress />
        {failure.value && <Failure message={failure.value} />}
        <LostCluster />
        <MergedEnvironments />
        {hasStarted.value && <CurrentView key={view.value} name={view.value} />}
      </main>
      <Notices />
      {isDragging && (
        <div class="drop-target">
          <Empty icon="folder" title="Drop files or a folder">
            <p>They are read here in your browser. Nothing is uploaded.</p>
          </Empty>
        </div>
      )}
    </div>
  );
}
