// How the files differ from the disk, and the ways to get that out of the page.

import { type ChangedFile, fateOf } from "../changed-files";
import { counted } from "../format";
import { revert } from "../state/actions";
import { showFile } from "../state/navigation";
import { canSave, changes, downloadChanged, downloadPatch, saveToDisk } from "../state/saving";
import { useAnswer } from "../state/use-answer";
import { Button } from "../ui/controls";
import { Badge, Empty, Heading, Some } from "../ui/layout";

const TONES = { New: "ok", Changed: "note", Deleted: "error" } as const;
const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

function FileChange({ change }: { change: ChangedFile }) {
  const { path, after } = change;
  const lines = useAnswer("difference", path).value ?? [];
  return (
    <section class="card file-change" aria-label={path}>
      <div class="card-head">
        <h2>
          <Badge tone={TONES[fateOf(change)]}>{fateOf(change)}</Badge> <code>{path}</code>
        </h2>
        <div class="actions">
          {after && (
            <Button tone="quiet" label={`Open ${path}`} onClick={() => showFile(after.path)}>
              Open
            </Button>
          )}
          <Button tone="quiet" label={`Revert ${path}`} onClick={() => revert(change)}>
            Revert
          </Button>
        </div>
      </div>
      <Some items={lines} step={200}>
        {(shown) => (
          <pre class="code difference">
            {shown.map((line, index) => (
              <span key={`${index} ${line}`} class={LINE_KINDS[line.charAt(0)]}>
                {line}
                {"\n"}
              </span>
            ))}
          </pre>
        )}
      </Some>
    </section>
  );
}

export function ChangesView() {
  const all = changes.value;
  const disabled = all.length === 0;
  return (
    <div class="page stack">
      <Heading
        title="Changes"
        lead={
          disabled
            ? "How your files differ from those on disk."
            : `${counted(all.length, "file")} not yet saved to disk.`
        }
      >
        <Button icon="download" label="Download a patch" disabled={disabled} onClick={downloadPatch}>
          Patch
        </Button>
        <Button icon="download" label="Download a zip" disabled={disabled} onClick={downloadChanged}>
          Zip
        </Button>
        {canSave() && (
          <Button icon="save" tone="primary" disabled={disabled} onClick={saveToDisk}>
            Save to disk
          </Button>
        )}
      </Heading>
      {disabled && (
        <Empty icon="changes" title="No file is changed">
          <p>Each form, console command and proposal edits your files. The lines that change appear here.</p>
        </Empty>
      )}
      <Some items={all} step={20}>
        {(shown) => shown.map((change) => <FileChange key={change.path} change={change} />)}
      </Some>
      {!disabled && (
        <p class="hint">
          <code>git apply</code> takes the patch, in the folder that you opened. A zip holds the new and changed files
          under their paths, and cannot delete one.
        </p>
      )}
    </div>
  );
}
