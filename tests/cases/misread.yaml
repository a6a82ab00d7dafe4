# Most of a column does not fit the type that the policy gives it.
tables:
  parts:
    columns: {id: integer, made: string}
    rows: [[1, spring], [2, autumn], [3, "2026-01-01"]]
policy:
  resources:
    parts: {scope: public, open: true, columns: {id: {}, made: {type: date}}}
    recent:
      table: parts
      scope: {column: made, operator: ">", value: "2025-01-01"}
      columns: {id: {}, made: {type: date}}
cases:
  a plan that names it is refused:
    plan: {resource: parts, select: [{column: id}], sort: [{column: made}]}
    errors: [sort.0.column column_unreadable]
  a scope that reads it closes its resource:
    plan: {resource: recent, select: [{column: id}]}
    outcome: unavailable
  other columns are answered:
    plan: {resource: parts, select: [{column: id}]}
    rows: [1, 2, 3]
