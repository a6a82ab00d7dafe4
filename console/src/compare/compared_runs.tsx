// One plan's rows for two callers.
import { useMemo } from "preact/hooks";

import type { Run } from "../answers";
import { counted } from "../figures";
import { Card } from "../parts/card";
import { resultOf, RunActions, RunNote, RunOutcome } from "../parts/result_view";
import { unmatched } from "./comparison";

export function ComparedRun({ title, run, other }: { title: string; run: Run; other: Run }) {
  const [own, theirs] = [resultOf(run), resultOf(other)];
  const marked = useMemo(() => own && theirs && unmatched(own.rows, theirs.rows), [own, theirs]);
  return (
    <Card title={title} note={<RunNote run={run} />} actions={<RunActions run={run} />} stale={!run.fresh}>
      <RunOutcome run={run} marked={marked} />
      {own && (
        <p class="aside">
          Time zone: {own.zone}.{" "}
          {marked &&
            (marked.size > 0
              ? `Marked: ${counted(marked.size, "row")} that the other lacks.`
              : "The other has all of these.")}
          {marked && theirs?.truncated && " Only the rows read so far are compared."}
        </p>
      )}
    </Card>
  );
}
