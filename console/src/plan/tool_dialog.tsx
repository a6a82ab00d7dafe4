import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { useAnswer } from "../answers";
import type { Trial } from "../api";
import { entries } from "../json_text";
import { CopyButton } from "../parts/copy_button";

function nameFor(plan: string): string {
  const resource = new Map(entries(plan)).get("resource") ?? "answer";
  return `get_${resource.toLowerCase().replaceAll("-", "_").replace(/\W/g, "")}`.slice(0, 64);
}

function ToolDialog({ trial, onClose }: { trial: Trial; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [name, setName] = useState(nameFor(trial.plan));
  const [parameters, setParameters] = useState(true);
  const { value, error, fresh } = useAnswer("tool", { ...trial, name, parameters }, true);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label="As a named tool" onClose={onClose}>
      <h2>As a named tool</h2>
      <p class="quiet">
        Paste this under <code>tools:</code> in the policy, and write its description. It runs with each caller's
        scopes.
      </p>
      <div class="controls">
        <label class="field" data-wide>
          <span>name</span>
          <input type="text" value={name} spellcheck={false} onInput={(event) => setName(event.currentTarget.value)} />
        </label>
        <label class="check">
          <input type="checkbox" checked={parameters} onChange={() => setParameters(!parameters)} />
          Make the conditions' values parameters
        </label>
      </div>
      <pre tabIndex={0} class={error && "text-bad"}>
        {value?.yaml ?? error}
      </pre>
      <div class="controls end">
        <button onClick={() => dialog.current?.close()}>Close</button>
        <CopyButton text={fresh ? value?.yaml : undefined} label="Copy" primary />
      </div>
    </dialog>
  );
}

/** Opens a dialog that gives the plan as an entry for the policy's `tools`. */
export function ToolButton({ trial, disabled }: { trial: Trial; disabled: boolean }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button disabled={disabled} onClick={() => setOpen(true)}>
        As a tool…
      </button>
      {open && <ToolDialog trial={trial} onClose={() => setOpen(false)} />}
    </>
  );
}
