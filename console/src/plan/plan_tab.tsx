// The editor, and what the gate makes of its plan. Typing only checks; a run is a real request.
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";

import { useLoaded, useRun } from "../answers";
import { type Access, ask, type Checked } from "../api";
import { counted } from "../figures";
import { layOut } from "../json_text";
import { Card, Empty } from "../parts/card";
import { useCodeMirror } from "../parts/code";
import { CopyButton } from "../parts/copy_button";
import { resultOf, RunNote, RunOutcome } from "../parts/result_view";
import { chartShape } from "./chart_shape";
import { editing, goToMark, showMarks } from "./editing";
import { type Mark, marksFor } from "./marks";
import { ResultChart } from "./result_chart";
import { Statement } from "./statement";
import { ToolButton } from "./tool_dialog";

function Words({ checked }: { checked: Checked }) {
  return (
    <>
      <dl class="facts words">
        {checked.words.map(({ label, text }) => (
          <>
            <dt data-scope={label === "Scope"}>{label}</dt>
            <dd>{text}</dd>
          </>
        ))}
      </dl>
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
  /** Each change puts the cursor in the editor. */
  summons: number;
  onRun: () => void;
}

export function PlanTab({ active, access, audited, caller, plan, setPlan, summons, onRun }: Props) {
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
      <button onClick={format}>Format</button>
      <ToolButton trial={trial} disabled={!checked} />
      <button class="primary" aria-keyshortcuts="Control+Enter" onClick={start}>
        Run <kbd>Ctrl ↵</kbd>
      </button>
    </>
  );
  return (
    <div class="plan">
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
        actions={run.running && <button onClick={run.stop}>Stop</button>}
        class="fills result"
        stale={Boolean(run.value) && !run.fresh}
      >
        {shape && <ResultChart shape={shape} />}
        <RunOutcome run={run} />
        {!run.value && !run.error && (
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
