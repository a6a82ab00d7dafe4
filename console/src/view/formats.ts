// Values as a reader expects them. A cell's exact value stays in its tooltip.
import type { ResultColumn } from "../api";
import { isIdentifier } from "../parts/chart_shape";
import { isNumeric } from "../parts/result_table";

const currencyOf = (unit: string) => /^currency:([A-Za-z]{3})$/.exec(unit)?.[1];
const isPercent = (unit: string) => unit === "%" || unit === "percent";

/** What a heading says, where the cells do not. */
export const unitInHeading = ({ unit }: ResultColumn) => (currencyOf(unit) || isPercent(unit) ? "" : unit);

/** Given as text, a number keeps all its digits. An amount too small for the usual places must not read as zero. */
export function formatFigure(value: number | `${number}`, unit: string, locale?: string): string {
  const currency = currencyOf(unit);
  const options: Intl.NumberFormatOptions = {
    ...(currency ? { style: "currency", currency } : { maximumFractionDigits: 4 }),
    ...(isPercent(unit) && { style: "unit", unit: "percent" }),
    ...(Number(value) !== 0 && Math.abs(Number(value)) < 0.01 && { maximumSignificantDigits: 3 }),
  };
  return new Intl.NumberFormat(locale, options).format(value);
}

export function formatCell(value: string, column: ResultColumn, locale?: string): string {
  if (column.type === "datetime") return value.replace(/^([\d-]{10})T(\d\d:\d\d:\d\d)\S*$/, "$1 $2");
  // A short whole number may be a year.
  const isPlain = isIdentifier(column) || (!column.unit && /^\d{4}$/.test(value));
  if (!isNumeric(column) || isPlain || !/^-?\d/.test(value) || Number.isNaN(Number(value))) return value;
  return formatFigure(value as `${number}`, column.unit, locale);
}
