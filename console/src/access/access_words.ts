// One wording of a resource's parts, for its own page and for comparisons.
import type { Column, Relation, Resource } from "../api";

export const rowsInWords = ({ rows, softDelete }: Resource) =>
  softDelete && rows !== "no rows" ? `${rows}, except deleted ones` : rows;

export function entryInWords({ root, offered }: Resource): string {
  if (!root) return "through relations only";
  return offered ? "plans may start here" : "only named tools start here";
}

/** What keeps a column's whole value from this caller, whatever its grants. */
export const boundsInWords = ({ mask, filterValues }: Column) => [
  ...(mask ? [`masked: ${mask}`] : []),
  ...(filterValues ? [`only with ${filterValues.join(", ")}`] : []),
];

export const relationInWords = ({ many, target, via, terms }: Relation) =>
  [`${many ? "many rows" : "one row"} of ${target}${via && ` via ${via}`}`, ...terms].join(", ");
