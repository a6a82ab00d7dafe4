import { MySQL, PostgreSQL, SQLite, StandardSQL } from "@codemirror/lang-sql";
import { useMemo } from "preact/hooks";
import { formatDialect, mariadb, mysql, postgresql, sqlite, trino } from "sql-formatter";

import type { Checked } from "../api";
import { Code } from "../parts/code";
import { useFirstFew } from "../parts/first_few";

const DIALECTS = new Map([
  ["SQLite", { layout: sqlite, colours: SQLite }],
  ["PostgreSQL", { layout: postgresql, colours: PostgreSQL }],
  ["MySQL", { layout: mysql, colours: MySQL }],
  ["MariaDB", { layout: mariadb, colours: MySQL }],
  ["Trino", { layout: trino, colours: StandardSQL }],
]);
/** The formatter takes seconds over a longer statement. */
const LONGEST_LAID_OUT = 20_000;

/** Only white space may change. A statement that the formatter cannot read, or would alter, stays on one line. */
function laidOut({ sql, engine }: Checked): string {
  const dialect = DIALECTS.get(engine)?.layout;
  if (!dialect || sql.length > LONGEST_LAID_OUT) return sql;
  try {
    const paramTypes = {
      positional: engine !== "PostgreSQL",
      numbered: [engine === "SQLite" ? "?" : "$"] as ("?" | "$")[],
    };
    const text = formatDialect(sql, { dialect, paramTypes, expressionWidth: 80 });
    return text.replace(/\s/g, "") === sql.replace(/\s/g, "") ? text : sql;
  } catch {
    return sql;
  }
}

export function Statement({ checked }: { checked: Checked }) {
  const text = useMemo(() => laidOut(checked), [checked.sql, checked.engine]);
  const [bindings, more] = useFirstFew(checked.bindings, 50);
  return (
    <>
      <ol class="bindings" aria-label="Bindings">
        {bindings.map((value, index) => (
          <li>
            <span class="quiet">{`${checked.engine === "PostgreSQL" ? "$" : "?"}${index + 1} =`}</span>{" "}
            <bdi>{value}</bdi>
          </li>
        ))}
      </ol>
      {more}
      <Code key={checked.engine} text={text} label="The statement" language={DIALECTS.get(checked.engine)?.colours} />
    </>
  );
}
