import type { Run } from "../answers";
import type { Refusal, Result } from "../api";
import { counted, duration, tokens } from "../figures";
import { Empty } from "./card";
import { useFirstFew } from "./first_few";

export const isNumeric = (column: { type: string }) => column.type === "integer" || column.type === "number";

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

function Rows({ result }: { result: Result }) {
  const [rows, more] = useFirstFew(result.rows, 200);
  const alignments = result.columns.map((column) => (isNumeric(column) ? "number" : undefined));
  return (
    <div class="scroll rows" role="group" aria-label="Rows" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {result.columns.map(({ name, unit }, index) => (
              <th class={alignments[index]}>
                {name} {unit && <span class="unit">{unit}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {row.map((cell, index) => (
                <td class={alignments[index]}>{cell ?? <i class="quiet">null</i>}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {result.rows.length === 0 && <Empty>No row matches.</Empty>}
      {more}
    </div>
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
export function RunOutcome({ run: { value, error } }: { run: Run }) {
  if (!value) return error ? <Empty bad>{error}</Empty> : null;
  return "refusal" in value ? <Refused refusal={value.refusal} /> : <Rows result={value} />;
}
