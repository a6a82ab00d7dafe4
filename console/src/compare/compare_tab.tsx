// Two callers side by side: what each can reach, and what one plan gives each.
import { json } from "@codemirror/lang-json";
import { useMemo, useState } from "preact/hooks";

import { type Answer, useAnswer, useRun } from "../answers";
import type { Access, Attribute } from "../api";
import { callerInBrief } from "../caller";
import { CallerBar } from "../caller_bar";
import { counted } from "../figures";
import { Card, Empty } from "../parts/card";
import { Code } from "../parts/code";
import { useFirstFew } from "../parts/first_few";
import { ComparedRun } from "./compared_runs";
import { compare, type Line } from "./comparison";

function Lines({ lines, callers, flagged }: { lines: Line[]; callers: string[]; flagged: boolean }) {
  const [shown, more] = useFirstFew(lines, 300);
  return (
    <>
      <table class="comparison">
        <thead>
          <tr>
            <th>Part</th>
            {callers.map((caller) => (
              <th>{callerInBrief(caller)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ group, item, sides, differs }, index) => (
            <>
              {group !== shown[index - 1]?.group && (
                <tr class="group">
                  <th colSpan={3}>{group}</th>
                </tr>
              )}
              <tr data-differs={differs}>
                <th scope="row">
                  <code>{item}</code> {flagged && differs && <span class="badge warning">differs</span>}
                </th>
                {sides.map((text) => (
                  <td>{text ?? <i class="quiet">hidden</i>}</td>
                ))}
              </tr>
            </>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}

interface Props {
  active: boolean;
  attributes: Attribute[];
  known: string[];
  access: Answer<Access>;
  caller: string;
  other: string;
  setOther: (caller: string) => void;
  plan: string;
}

export function CompareTab({ active, attributes, known, access, caller, other, setOther, plan }: Props) {
  const second = useAnswer("access", active ? { caller: other } : null, true);
  const [onlyDifferences, setOnlyDifferences] = useState(true);
  const runs = [useRun({ caller, plan }), useRun({ caller: other, plan })] as const;
  const lines = useMemo(
    () => (active && access.value && second.value ? compare(access.value, second.value) : undefined),
    [active, access.value, second.value],
  );
  const differences = lines?.filter((line) => line.differs) ?? [];
  const shown = onlyDifferences ? differences : (lines ?? []);
  const error = access.error ?? second.error;
  const actions = (
    <label class="check">
      <input type="checkbox" checked={onlyDifferences} onChange={() => setOnlyDifferences(!onlyDifferences)} />
      Differences only
    </label>
  );
  return (
    <>
      <CallerBar
        label="Against"
        caller={other}
        onChange={setOther}
        mistyped={second.value?.mistyped}
        {...{ attributes, known }}
      />
      <div class="compare stack">
        <Card
          title="The editor's plan"
          class="compared-plan"
          actions={<button onClick={() => runs.forEach((run) => run.start())}>Run the editor's plan as both</button>}
        >
          {active && <Code text={plan} label="The plan that is compared" language={json()} />}
        </Card>
        {runs.some((run) => run.running || (run.value ?? run.error)) && (
          <div class="pair">
            <ComparedRun title="The caller's rows" run={runs[0]} other={runs[1]} />
            <ComparedRun title="The other caller's rows" run={runs[1]} other={runs[0]} />
          </div>
        )}
        <Card
          title="Side by side"
          note={<span role="status">{lines && counted(differences.length, "difference")}</span>}
          actions={actions}
          stale={!access.fresh || !second.fresh}
        >
          {error && <Empty bad>{error}</Empty>}
          {shown.length > 0 && <Lines lines={shown} callers={[caller, other]} flagged={!onlyDifferences} />}
          {lines && shown.length === 0 && (
            <Empty>Both callers have the same scopes, columns, relations and tools.</Empty>
          )}
        </Card>
      </div>
    </>
  );
}
