// The editor, and what the gate makes of its plan. Typing only checks; a run is a real request.
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";

import { useLoaded, useRun } from "../answers";
import { type Access, ask, type Checked } from "../api";
import { counted, shortened } from "../figures";
import { layOut } from "../json_text";
import { Card, Empty } from "../parts/card";
import { chartShape } from "../parts/chart_shape";
import { useCodeMirror } from "../parts/code";
import { CopyButton } from "../parts/copy_button";
import { PlanWords } from "../parts/plan_words";
import { ResultChart } from "../parts/result_chart";
import { resultOf, RunActions, RunNote, RunOutcome } from "../parts/result_view";
import { editing, goToMark, showMarks } from "./editing";
import { type Mark, marksFor } from "./marks";
import { Statement } from "./statement";
import { ToolButton } from "./tool_dialog";

/** A result with more columns gets the whole width. */
const MOST_COLUMNS_BESIDE_EDITOR = 6;

function Words({ checked }: { checked: Checked }) {
  return (
    <>
      <PlanWords words={checked.words} />
      {!checked.offered && (
        <p class="aside text-warning">
          The policy's toolset would not take this plan from an agent, except as a named tool.
        </p>
      )}
    </>
  );
}

function Mistakes({
  marks,
  detail,
  visit,
}: {
  marks: Mark[];
  detail: string;
  visit?: (mark: Mark, mend: boolean) => void;
}) {
  return (
    <ul class="issues">
      {/* Keyed, so that a button that is about to be pressed never turns into another error's. */}
      {marks.map((mark) => (
        <li key={JSON.stringify(mark.issue)}>
          <span class="badge bad">{mark.issue.code}</span>
          {mark.range && (
            <button class="link" disabled={!visit} onClick={() => visit?.(mark, false)}>
              {mark.issue.path || "show where"}
            </button>
          )}
          {mark.mended && (
            <button disabled={!visit} onClick={() => visit?.(mark, true)}>
              Use {mark.mended}
            </button>
          )}
          <p>
            {mark.issue.message}{" "}
            {!mark.mended && mark.issue.did_you_mean && `Did you mean "${mark.issue.did_you_mean}"?`}{" "}
            <span class="quiet">{detail}</span>
          </p>
        </li>
      ))}
    </ul>
  );
}

interface Props {
  active: boolean;
  access?: Access;
  audited: boolean;
  caller: string;
  plan: string;
  setPlan: (text: string) => void;
  /** What the editor held before other plans took its place. */
  earlier: string[];
  restore: (text: string) => void;
  /** Each change puts the cursor in the editor. */
  summons: number;
  onRun: () => void;
}

export function PlanTab({ active, access, audited, caller, plan, setPlan, earlier, restore, summons, onRun }: Props) {
  const trial = { caller, plan };
  const check = useLoaded(
    JSON.stringify(trial),
    async (signal) => {
      const outcome = await ask("check", trial, signal);
      if (!("refusal" in outcome)) return { checked: outcome, marks: [], detail: "" };
      return { marks: plan.trim() ? marksFor(plan, outcome.refusal.errors) : [], detail: outcome.refusal.detail };
    },
    true,
  );
  const { checked, marks = [], detail = "" } = check.value ?? {};
  const run = useRun(trial);
  const result = resultOf(run);
  const shape = useMemo(() => result && chartShape(result), [result]);
  const start = () => {
    onRun();
    run.start();
  };
  const format = () => setPlan(layOut(plan));

  const latest = useRef({ access, setPlan, start });
  latest.current = { access, setPlan, start };
  const { host, view } = useCodeMirror(plan, "The plan", () => editing(() => latest.current));
  useLayoutEffect(() => {
    if (view.current && check.fresh) showMarks(view.current, marks);
  }, [check.value, check.fresh]);
  useEffect(() => {
    if (summons > 0) view.current?.focus();
  }, [summons]);
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      latest.current.start();
    };
    if (active) addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [active]);

  const visit = (mark: Mark, mend: boolean) => view.current && goToMark(view.current, mark, mend);
  const actions = (
    <>
      {earlier.length > 0 && (
        <select
          class="drafts"
          aria-label="Earlier drafts"
          value=""
          onChange={({ currentTarget }) => restore(currentTarget.value)}
        >
          <option value="" disabled>
            Earlier drafts
          </option>
          {earlier.map((text) => (
            <option value={text}>{shortened(text.replace(/\s+/g, " "), 90)}</option>
          ))}
        </select>
      )}
      <button onClick={format}>Format</button>
      <ToolButton trial={trial} disabled={!checked} />
      <button class="primary" aria-keyshortcuts="Control+Enter" onClick={start}>
        Run <kbd>Ctrl ↵</kbd>
      </button>
    </>
  );
  return (
    <div class="plan" data-wide={(result?.columns.length ?? 0) > MOST_COLUMNS_BESIDE_EDITOR}>
      <Card title="Plan" note="Ctrl+Space completes" actions={actions} class="fills editor">
        <div class="code" ref={host} />
      </Card>
      <Card
        title={marks.length > 0 ? "Errors" : "In plain words"}
        note={<span role="status">{marks.length > 0 && counted(marks.length, "error")}</span>}
        class="fills verdict"
        stale={!check.fresh}
      >
        {check.error && <Empty bad>{check.error}</Empty>}
        {checked && <Words checked={checked} />}
        {marks.length > 0 && <Mistakes marks={marks} detail={detail} visit={check.fresh ? visit : undefined} />}
      </Card>
      <Card
        title="Result"
        note={<RunNote run={run} />}
        actions={<RunActions run={run} />}
        class="fills result"
        stale={Boolean(run.value) && !run.fresh}
      >
        {shape && <ResultChart shape={shape} />}
        <RunOutcome run={run} />
        {!run.value && !run.error && !run.running && (
          <Empty>Run the plan to see this caller's rows.{audited && " A run is written to the audit file."}</Empty>
        )}
      </Card>
      <Card
        title="SQL"
        note={checked?.engine}
        actions={<CopyButton text={checked?.sql} label="Copy" />}
        class="fills statement"
        stale={!check.fresh}
      >
        {checked ? <Statement checked={checked} /> : <Empty>Only a plan that the gate accepts has a statement.</Empty>}
      </Card>
    </div>
  );
}
