import type { Resource } from "../api";

/** A plan to begin from, as JSON: a figure by period or by kind where the grants allow one, or else some columns. */
export function starterPlan({ name: resource, columns }: Resource): string {
  const shown = columns.filter((column) => column.selectable && !column.grants.includes("measure"));
  const month = shown.find((column) => column.buckets.includes("month"));
  const key = month ?? shown.find((column) => column.groupable && column.labels.length > 0);
  if (!key) {
    const select = shown.slice(0, 6).map(({ name }) => name);
    return JSON.stringify({ resource, select: select.length > 0 ? select : [["count"]] });
  }
  const summed = columns.find((column) => column.aggregates.includes("sum"));
  return JSON.stringify({
    resource,
    select: [month ? { column: key.name, bucket: "month" } : key.name, summed ? ["sum", summed.name] : ["count"]],
  });
}
