# An export's own limits take the place of a query's.
tables:
  notes:
    columns: {id: integer, tenant_id: integer, email: string}
    rows: [[1, 1, ann@example.com], [2, 2, bob@example.com], [3, 1, cy@example.com], [4, 1, null]]
policy:
  caller: {tenant_id: integer}
  exports: {max_rows: 3}
  limits: {max_rows: 1}
  resources:
    notes:
      scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
      max_limit: 1
      columns: {id: {sortable: true}, email: {mask: email}}
caller: {tenant_id: 1}
export: true
defaults: {resource: notes, select: [{column: id}], sort: [{column: id}]}
cases:
  scopes and masks apply: {plan: {select: [{column: email}]}, rows: ["a***@example.com", "c***@example.com", null]}
  a result past max_rows fails: {plan: {}, policy: {exports: {max_rows: 2}}, outcome: too_costly}
  a limit past max_rows: {plan: {limit: 4}, errors: [limit limit_out_of_range]}
  an export has no pages: {plan: {cursor: abc}, errors: [cursor not_exportable]}
  a policy without exports: {plan: {}, policy: {exports: null}, outcome: not_approved}
