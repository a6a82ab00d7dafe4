// Decides whether a result suits a chart. It does when each figure has a place of its own: nothing is ever added up.
import type { ResultColumn, Table } from "../api";
import { isNumeric } from "./result_table";

const MOST_BARS = 60;
const MOST_SERIES = 6;
const DAY_MS = 86_400_000;

export interface ChartShape {
  labels: string[];
  /** When the labels are times: each one's, in order, so that a gap takes up room. */
  times?: number[];
  /** The name of the column that gives the labels. */
  by: string;
  /** Each has its own chart, since their units may differ. */
  measures: { name: string; unit: string; series: { name: string; values: (number | null)[] }[] }[];
}

/** Of a date, a datetime or a period as results write them; otherwise NaN. */
function timeOf(label: string): number {
  const [, year, kind, count] = /^(\d{4})-([QW])(\d\d?)$/.exec(label) ?? [];
  if (kind === "Q") return Date.UTC(Number(year), 3 * (Number(count) - 1));
  if (kind === "W") {
    const fourth = new Date(Date.UTC(Number(year), 0, 4));
    return fourth.getTime() + (7 * (Number(count) - 1) - ((fourth.getUTCDay() + 6) % 7)) * DAY_MS;
  }
  return /^\d{4}(-\d\d(-\d\d(T.+)?)?)?$/.test(label) ? Date.parse(label) : NaN;
}

/** A key, or else named like one: `id`, `order_id`, `OrderID`. A count of ids is a figure. */
export const isIdentifier = ({ name, isKey }: ResultColumn) =>
  isKey || (/(^|[_. ])(id|ID|Id)$|[a-z]I[dD]$/.test(name) && !name.startsWith("count_"));

export function chartShape({ columns, rows }: Table): ChartShape | undefined {
  const all = columns.map((column, index) => ({ ...column, index }));
  let figures = all.filter((column) => isNumeric(column) && !isIdentifier(column));
  // With numbers alone, such as a year and a count, the first says what the others are of.
  if (figures.length === all.length) figures = figures.slice(1);
  const distinct = (index: number) => [...new Set(rows.map((row) => row[index] ?? null))];
  const isTimeline = ({ index, type }: (typeof all)[number]) =>
    !isNumeric({ type }) && distinct(index).every((label) => !Number.isNaN(timeOf(label ?? "")));
  let keys = all.filter((column) => !figures.includes(column));
  // An id beside a name that tells the rows apart as well adds nothing.
  const named = keys.filter((column) => !isIdentifier(column));
  if (new Set(rows.map((row) => JSON.stringify(named.map(({ index }) => row[index])))).size === rows.length)
    keys = named;
  const axis = keys.find(isTimeline) ?? keys[0];
  const split = keys.find((column) => column !== axis);
  if (!axis || figures.length === 0 || keys.length > 2 || rows.length < 2) return undefined;

  const labels = distinct(axis.index);
  const names = split ? distinct(split.index) : [null];
  const byPlace = new Map(rows.map((row) => [JSON.stringify([row[axis.index], split ? row[split.index] : null]), row]));
  const timeline = isTimeline(axis) && labels.length > 1;
  if (byPlace.size < rows.length || names.length > MOST_SERIES || (!timeline && labels.length > MOST_BARS))
    return undefined;
  if (timeline) labels.sort((one, other) => timeOf(one ?? "") - timeOf(other ?? ""));

  const figureAt = (label: string | null, name: string | null, index: number) => {
    const value = Number(byPlace.get(JSON.stringify([label, name]))?.[index] ?? NaN);
    return Number.isFinite(value) ? value : null;
  };
  return {
    labels: labels.map((label) => label ?? "null"),
    times: timeline ? labels.map((label) => timeOf(label ?? "")) : undefined,
    by: axis.name,
    measures: figures.map(({ name, unit, index }) => ({
      name,
      unit,
      series: names.map((each) => ({
        name: split ? (each ?? "null") : name,
        values: labels.map((label) => figureAt(label, each, index)),
      })),
    })),
  };
}
