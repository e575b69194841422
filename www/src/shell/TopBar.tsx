import { useState } from "preact/hooks";
import type { Analysis } from "../engine/analysis";
import { EXAMPLES } from "../examples";
import { counted, figure } from "../format";
import { chooseTarget, showCluster } from "../state/actions";
import { current, shelf } from "../state/keeping";
import { view } from "../state/navigation";
import { analysis, attempt, failure, future, past, redo, undo } from "../state/store";
import { openExample, reopen } from "../state/workspaces";
import { Button, IconButton, Select } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { MoreMenu } from "./MoreMenu";
import { ShareDialog } from "./ShareDialog";
import { targetTitle } from "./targets";
import { toggleTheme } from "./theme";

function WorkspacePicker() {
  const { id, name, example } = current.value;
  const stored = shelf.value.map((own) => [own.id, own.name] as const);
  const isListed = example !== undefined || stored.some(([own]) => own === id);
  function open(chosen: string): Promise<boolean> {
    const wanted = EXAMPLES.find(({ title }) => title === chosen);
    return attempt("open the workspace", () => (wanted ? openExample(wanted) : reopen(chosen)));
  }
  return (
    <Select
      label="Workspace"
      value={example ?? id}
      options={isListed ? [] : [[id, name]]}
      groups={{ "Your workspaces": stored, Examples: EXAMPLES.map(({ title }) => [title, title]) }}
      onChange={open}
    />
  );
}

function TargetPickers({ analysis }: { analysis: Analysis }) {
  const { target, targets, chosenTarget, cluster, clusters, environments } = analysis;
  // The picker cuts a long name at its end.
  const titleOf = (name: string) =>
    Object.hasOwn(environments, name) ? `${environments[name]}: ${name}` : name || "(unnamed)";
  const known = [...new Set([...targets, ...(chosenTarget ? [target] : [])])];
  const automatic = chosenTarget ? "From the files" : `${targetTitle(target)} (auto)`;
  return (
    <>
      <Select
        label="Target"
        value={chosenTarget ? target : ""}
        options={[["", automatic], ...known.map((own) => [own, targetTitle(own)] as const)]}
        onChange={(chosen) => chooseTarget(chosen || undefined)}
      />
      {clusters.length > 1 && (
        <Select
          label="Cluster"
          value={cluster}
          options={clusters.map((name) => [name, titleOf(name)])}
          onChange={showCluster}
        />
      )}
    </>
  );
}

function Verdict({ analysis: { report } }: { analysis: Analysis }) {
  const { errors, warnings, unchecked } = report.summary;
  const tone = !report.ok ? "error" : warnings > 0 ? "warning" : "ok";
  const verdict = errors > 0 ? counted(errors, "error") : report.ok ? "Passes" : "Fails: not all checked";
  const showFindings = () => {
    view.value = "files";
  };
  return (
    <button type="button" class={`verdict ${tone}`} title="Show the findings" aria-live="polite" onClick={showFindings}>
      <Icon name={tone} />
      <span>
        {verdict}
        {warnings > 0 && <span class="wide-only">, {counted(warnings, "warning")}</span>}
        {unchecked > 0 && <small> {figure(unchecked)} unchecked</small>}
      </span>
    </button>
  );
}

export function TopBar() {
  const [isSharing, setSharing] = useState(false);
  return (
    <header class="top-bar">
      <div class="brand">
        <img src="./icon.svg" alt="" width="26" height="26" />
        <span class="wide-only">topicwise</span>
      </div>
      <div class="pickers">
        <WorkspacePicker />
        {analysis.value && <TargetPickers analysis={analysis.value} />}
      </div>
      {analysis.value && !failure.value && <Verdict analysis={analysis.value} />}
      <div class="tools">
        <IconButton icon="undo" label="Undo" repeats disabled={past.value.length === 0} onClick={undo} />
        <IconButton icon="redo" label="Redo" repeats disabled={future.value.length === 0} onClick={redo} />
        <IconButton icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
        <Button icon="share" label="Share" onClick={() => setSharing(true)}>
          Share
        </Button>
        <MoreMenu />
      </div>
      {isSharing && <ShareDialog onClose={() => setSharing(false)} />}
    </header>
  );
}
