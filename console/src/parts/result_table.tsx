// Rows that can be sorted by a column. The console and the view in a chat share it.
import { useMemo, useState } from "preact/hooks";

import type { ResultColumn, Row, Table } from "../api";
import { Empty } from "./card";
import { useFirstFew } from "./first_few";

export const isNumeric = (column: { type: string }) => column.type === "integer" || column.type === "number";

const collator = new Intl.Collator(undefined, { numeric: true });

/** Numbers that a double cannot tell apart go by their digits. An instant's offset may differ from row to row. */
function order({ type }: ResultColumn, one: string, other: string): number {
  const byDigits = collator.compare(one, other);
  if (type === "datetime") return Date.parse(one) - Date.parse(other) || byDigits;
  if (!isNumeric({ type })) return byDigits;
  return Number(one) - Number(other) || (one.startsWith("-") ? -byDigits : byDigits);
}

interface Sorting {
  index: number;
  descending: boolean;
}

/** Nulls go last either way. */
function sorted({ columns, rows }: Table, sorting?: Sorting): Row[] {
  const column = sorting && columns[sorting.index];
  if (!column) return rows;
  return rows.toSorted((a, b) => {
    const [one, other] = [a[sorting.index] ?? null, b[sorting.index] ?? null];
    if (one === null || other === null) return Number(one === null) - Number(other === null);
    return order(column, one, other) * (sorting.descending ? -1 : 1);
  });
}

interface Props {
  table: Table;
  /** How a value is shown, if not as it came. */
  format?: (value: string, column: ResultColumn) => string;
  unitOf?: (column: ResultColumn) => string;
  marked?: Set<Row>;
}

export function ResultTable({ table, format = (value) => value, unitOf = ({ unit }) => unit, marked }: Props) {
  const [sorting, sortBy] = useState<Sorting & { name: string }>();
  const current = sorting && table.columns[sorting.index]?.name === sorting.name ? sorting : undefined;
  const [rows, more] = useFirstFew(
    useMemo(() => sorted(table, current), [table, current]),
    200,
  );
  const sort = (index: number, name: string) =>
    sortBy(
      current?.index === index && current.descending
        ? undefined
        : { index, name, descending: current?.index === index },
    );
  return (
    <div class="scroll rows" role="group" aria-label="Rows" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {table.columns.map((column, index) => (
              <th
                class={isNumeric(column) ? "number" : undefined}
                aria-sort={current?.index === index ? (current.descending ? "descending" : "ascending") : undefined}
              >
                <button title="Sort the rows shown" onClick={() => sort(index, column.name)}>
                  {column.name} {unitOf(column) && <span class="unit">{unitOf(column)}</span>}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr data-differs={marked?.has(row)}>
              {table.columns.map((column, index) => {
                const value = row[index] ?? null;
                const shown = value === null ? null : format(value, column);
                return (
                  <td
                    class={isNumeric(column) ? "number" : undefined}
                    data-long={(shown?.length ?? 0) > 40}
                    title={shown === value ? undefined : (value ?? undefined)}
                  >
                    {shown ?? <i class="quiet">null</i>}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {table.rows.length === 0 && <Empty>No row matches.</Empty>}
      {more}
    </div>
  );
}
