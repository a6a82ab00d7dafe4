// What a chat shows of a tool's result.
import { render } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";

import type { Clause, ResultColumn, Table } from "../api";
import { counted } from "../figures";
import { Empty } from "../parts/card";
import { chartShape } from "../parts/chart_shape";
import { Dark } from "../parts/dark";
import { PlanWords } from "../parts/plan_words";
import { ResultChart } from "../parts/result_chart";
import { ResultTable } from "../parts/result_table";
import { formatCell, formatFigure, unitInHeading } from "./formats";
import { connect, type HostContext, type ToolResult } from "./host";

interface Reply {
  rows: (unknown[] | Record<string, unknown>)[];
  columns: Record<string, Partial<ResultColumn>>;
  truncated: boolean;
}

interface Shown extends Table {
  words: Clause[];
  truncated: boolean;
}

const asText = (value: unknown) => (value === null || typeof value === "string" ? value : JSON.stringify(value));

/** Digits that a JavaScript number would lose come as strings, so parsing loses none. Some hosts drop `_meta`. */
function read({ content, _meta }: ToolResult): Shown {
  const { rows, columns: declared, truncated } = JSON.parse(content?.[0]?.text ?? "") as Reply;
  const {
    columns = Object.entries(declared).map(([name, { type = "", unit = "" }]) => ({ name, type, unit, isKey: false })),
    words = [],
  } = (_meta?.["querygate/view"] ?? {}) as Partial<Shown>;
  const values = rows.map((row) => (Array.isArray(row) ? row : columns.map(({ name }) => row[name])));
  return { columns, rows: values.map((row) => row.map(asText)), words, truncated };
}

function Rows({ result, locale }: { result: ToolResult; locale?: string }) {
  const shown = useMemo(() => read(result), [result]);
  const shape = useMemo(() => chartShape(shown), [shown]);
  const count = counted(shown.rows.length, "row");
  return (
    <>
      {shape && <ResultChart key={locale} shape={shape} format={(value, unit) => formatFigure(value, unit, locale)} />}
      <ResultTable table={shown} format={(value, column) => formatCell(value, column, locale)} unitOf={unitInHeading} />
      <p class="aside" role="status">
        {shown.truncated ? <span class="badge warning">Only the first {count}. There is more.</span> : count}
      </p>
      {shown.words.length > 0 && (
        <details open>
          <summary>
            <span>What was asked</span>
          </summary>
          <PlanWords words={shown.words} />
        </details>
      )}
    </>
  );
}

function View() {
  const [context, setContext] = useState<HostContext>({});
  const [result, setResult] = useState<ToolResult | "cancelled">();
  useLayoutEffect(() => {
    connect({
      context: (changes) => setContext((known) => ({ ...known, ...changes })),
      result: setResult,
      cancelled: () => setResult("cancelled"),
    });
  }, []);
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = context.theme ?? "";
  }, [context.theme]);
  if (!result) return <Empty>Running the query…</Empty>;
  if (result === "cancelled") return <Empty>The query was stopped.</Empty>;
  if (result.isError) return <Empty>This query did not run.</Empty>;
  return (
    <Dark.Provider value={context.theme === "dark"}>
      <Rows result={result} locale={context.locale} />
    </Dark.Provider>
  );
}

render(<View />, document.body);
