import type { Run } from "../answers";
import type { Refusal, Result, Row } from "../api";
import { counted, duration, tokens } from "../figures";
import { Empty } from "./card";
import { CopyButton } from "./copy_button";
import { ResultTable } from "./result_table";

export const resultOf = ({ value }: Run) => (value && "rows" in value ? value : undefined);

/** For the title line of a run's card. */
export function RunNote({ run }: { run: Run }) {
  const result = resultOf(run);
  const ended = Boolean(run.value ?? run.error);
  return (
    <span role="status">
      {run.running && "Running… "}
      {ended && !run.fresh && !run.running && <span class="badge warning">out of date</span>}{" "}
      {result?.truncated && <span class="badge warning">truncated</span>}{" "}
      {result && `${counted(result.rows.length, "row")} · ${duration(result.milliseconds)} · ${tokens(result.bytes)}`}
    </span>
  );
}

function download({ csv, rows, truncated }: Result): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  link.download = truncated ? `first-${rows.length}-rows.csv` : "result.csv";
  link.click();
  URL.revokeObjectURL(link.href);
}

/** For the far end of a run's title line. */
export function RunActions({ run }: { run: Run }) {
  const result = resultOf(run);
  if (run.running) return <button onClick={run.stop}>Stop</button>;
  if (!result) return null;
  return (
    <>
      {result.cursor && (
        <button disabled={!run.fresh} onClick={run.readOn}>
          Next page
        </button>
      )}
      <CopyButton text={result.csv} label="Copy" />
      <button onClick={() => download(result)}>Download</button>
    </>
  );
}

function Refused({ refusal }: { refusal: Refusal }) {
  return (
    <ul class="issues" role="alert">
      {refusal.errors.map(({ code, path, message }) => (
        <li>
          <span class="badge bad">{code}</span> <code>{path}</code>
          <p>
            {message} <span class="quiet">{refusal.detail}</span>
          </p>
        </li>
      ))}
    </ul>
  );
}

/** How a run ended, if it has. */
export function RunOutcome({ run: { value, error }, marked }: { run: Run; marked?: Set<Row> }) {
  if (!value) return error ? <Empty bad>{error}</Empty> : null;
  return "refusal" in value ? <Refused refusal={value.refusal} /> : <ResultTable table={value} marked={marked} />;
}
