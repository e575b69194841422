// Changes to the workspace that several views make.

import type { Fix } from "topicwise";
import type { ChangedFile } from "../changed-files";
import type { Identity } from "../identity";
import { hasUnsavedForm } from "../views/topics/open-drafts";
import { NO_SETTINGS, realPath, withChange } from "../workspace";
import { topicPanel } from "./navigation";
import { analysed, analysis, attempt, commit, make, notifyUndoable, workspace } from "./store";

export function chooseTarget(target: string | undefined): Promise<boolean> {
  return attempt("change the target", async () => {
    await make("changeSettings", { target: target ?? null }, analysis.peek()?.cluster);
    // A choice made here takes the place of the command line's.
    const { flags } = workspace.peek();
    if (flags?.target) workspace.value = { ...workspace.peek(), flags: { ...flags, target: undefined } };
  });
}

export function listClusters(clusters: { name: string; paths: string[] }[]): Promise<boolean> {
  return attempt("list the clusters", async () => {
    await make("changeSettings", { clusters });
    showCluster(clusters[0]?.name ?? "");
    const ofForm = hasUnsavedForm() ? " Your form is kept: open it again in the cluster that it is for." : "";
    notifyUndoable(`Listed the clusters in ${workspace.peek().settings.path}.${ofForm}`);
  });
}

/** It is no step of undo, but undo returns to the cluster that a change was made in. */
export function showCluster(cluster: string): void {
  topicPanel.value = undefined;
  workspace.value = { ...workspace.peek(), cluster };
}

export function deleteTopic(topic: Identity): Promise<boolean> {
  return attempt("delete the topic", async () => {
    await make("deleteTopic", topic);
    notifyUndoable(`Deleted the topic ${topic.name}.`);
  });
}

export function applyFix({ edits }: Fix): Promise<boolean> {
  const checked = analysed.peek();
  return attempt("apply the fix", async () => {
    if (checked?.files !== workspace.peek().files)
      throw new Error("the file has changed since it was checked; try again");
    await make("applyFix", edits);
  });
}

export function revert({ path, before }: ChangedFile): void {
  const now = workspace.peek();
  if (path === realPath(now.settings))
    commit({ ...now, settings: before ?? { ...NO_SETTINGS, path: now.settings.path } });
  else
    commit(
      withChange(now, { files: now.saved.filter((file) => realPath(file) === path), removed: before ? [] : [path] }),
    );
  notifyUndoable(`Reverted ${path}.`);
}
