data: shop
defaults: {resource: invoices, select: [{column: id}], sort: [{column: id}]}
anchors:
  - &any {column: id, operator: ">", value: 0}
  - &sealed {cursor_secret: a secret of sixteen characters}
  - &small {resources: {invoices: {default_limit: 2, max_limit: 4}}}
  - &simple {limits: {filter_depth: 2, filter_nodes: 4}}
  - &by_total [{column: total, direction: desc}, {column: id}]
  - &10_tests {operator: or, conditions: [*any, *any, *any, *any, *any, *any, *any, *any, *any, *any]}
  - &100_tests {operator: or, conditions: [*10_tests, *10_tests, *10_tests, *10_tests, *10_tests, *10_tests, *10_tests, *10_tests, *10_tests, *10_tests]}
  - &1000_tests {operator: or, conditions: [*100_tests, *100_tests, *100_tests, *100_tests, *100_tests, *100_tests, *100_tests, *100_tests, *100_tests, *100_tests]}
cases:
  a limit with rows beyond it: {plan: {limit: 5}, rows: [1, 2, 3, 4, 5], truncated: true}
  a limit with no row beyond it: {plan: {limit: 6}, rows: [1, 2, 3, 4, 5, 6]}
  the largest limit: {plan: {limit: 1000}, rows: [1, 2, 3, 4, 5, 6]}
  a limit is never clamped: {plan: {limit: 1001}, errors: [limit limit_out_of_range]}
  a limit of 0: {plan: {limit: 0}, errors: [limit limit_out_of_range]}
  a negative limit: {plan: {limit: -1}, errors: [limit limit_out_of_range]}
  a limit as text: {plan: {limit: "10"}, errors: [limit limit_out_of_range]}
  a limit with a fraction: {plan: {limit: 1.5}, errors: [limit limit_out_of_range]}
  a limit beyond 64 bits: {plan: {limit: 99999999999999999999}, errors: [limit limit_out_of_range]}
  the run's row cap: {options: {max_rows: 2}, plan: {limit: 5}, rows: [1, 2], truncated: true}
  an offset: {plan: {offset: 2, limit: 2}, rows: [3, 4], truncated: true}
  an offset of 0: {plan: {offset: 0}, rows: [1, 2, 3, 4, 5, 6]}
  an offset past the end: {plan: {offset: 100000}, rows: []}
  an offset past its limit: {plan: {offset: 100001}, errors: [offset offset_out_of_range]}
  a negative offset: {plan: {offset: -1}, errors: [offset offset_out_of_range]}
  too many objects: {plan: {filters: {operator: or, conditions: [*1000_tests, *1000_tests]}}, errors: [. plan_too_large]}

  a statement that takes too long:
    options: {timeout_ms: 20}
    plan:
      select: [{column: issued_on}, {function: count}]
      filters: {column: issued_on, operator: between, value: [1000-01-01, 9999-01-01]}
      group_by: [{column: issued_on, bucket: day, fill: true}]
      sort: [{column: count}]
    outcome: timeout

  pages by position: {plan: {limit: 4}, pages: [[1, 2, 3, 4], [5, 6]]}
  pages after an offset: {plan: {limit: 2, offset: 1}, pages: [[2, 3], [4, 5], [6]]}
  ties are broken by the key: {plan: {sort: [{column: status}], limit: 2}, pages: [[5, 1], [2, 4], [3, 6]]}
  pages of groups:
    plan: {select: [{column: status}], group_by: [{column: status}], sort: [{function: count, direction: desc}, {column: status}], limit: 3}
    pages: [[paid, draft, sent], [void]]
  a cursor that was made up: {plan: {cursor: abcdef}, errors: [cursor invalid_cursor]}
  a cursor of another plan:
    after: {plan: {resource: invoices, select: [{column: total}], limit: 2}}
    plan: {limit: 2}
    errors: [cursor invalid_cursor]
  a cursor of another caller: {after: {caller: {id: bob, tenant_id: 1, roles: []}}, plan: {limit: 2}, errors: [cursor invalid_cursor]}
  a cursor keeps the first page's clock:
    after: {now: 2026-03-31T23:59:59Z}
    plan: {filters: {column: issued_on, operator: within, value: this_quarter}, limit: 2}
    rows: [3]
  pages by keyset: {policy: *sealed, plan: {limit: 2}, pages: [[1, 2], [3, 4], [5, 6]]}
  keyset across ties and nulls: {policy: *sealed, plan: {sort: *by_total, limit: 1}, pages: [[2], [1], [3], [4], [6], [5]]}
  keyset on an instant with nulls first:
    policy: *sealed
    plan: {sort: [{column: paid_at, nulls: first}], limit: 2}
    pages: [[3, 5], [6, 1], [2, 4]]
  keyset on a related text: {policy: *sealed, plan: {sort: [{column: customer.name}], limit: 3}, pages: [[1, 2, 3], [4, 5, 6]]}
  keyset over to-many rows:
    policy: *sealed
    plan: {select: [{column: lines.quantity}], limit: 2}
    pages: [[10, 20], [1, 5], [2, 3], [null, null], [null]]
  a window is the same on every page:
    policy: *sealed
    plan: {select: [{function: row_number, over: {sort: [{column: id}]}}], limit: 4}
    pages: [[1, 2, 3, 4], [5, 6]]
  a sealed cursor of another tenant:
    policy: *sealed
    after: {caller: {id: ann, tenant_id: 1, roles: []}}
    caller: {id: ann, tenant_id: 2, roles: []}
    plan: {limit: 2}
    errors: [cursor invalid_cursor]

  the default limit: {policy: *small, plan: {}, rows: [1, 2], truncated: true}
  the resource's largest limit: {policy: *small, plan: {limit: 5}, errors: [limit limit_out_of_range]}
  the policy's row cap: {policy: {limits: {max_rows: 3}}, plan: {limit: 5}, pages: [[1, 2, 3], [4, 5, 6]]}
  filters at their limits:
    policy: *simple
    plan: {filters: {operator: and, conditions: [*any, {operator: or, conditions: [*any, *any]}]}}
    rows: [1, 2, 3, 4, 5, 6]
  filters too deep:
    policy: *simple
    plan: {filters: {operator: and, conditions: [{operator: or, conditions: [*any, {operator: and, conditions: [*any]}]}]}}
    errors: [filters.conditions.0.conditions.1 filter_too_complex]
  filters with too many nodes:
    policy: *simple
    plan: {filters: {operator: and, conditions: [*any, {operator: or, conditions: [*any, *any, *any]}, *any]}}
    errors: [filters.conditions.1 filter_too_complex]
  a relation depth of 0: {policy: {limits: {relation_depth: 0}}, plan: {select: [{column: customer.name}]}, errors: [select.0.column relation_depth_exceeded]}
  a relation depth of 3:
    policy: {limits: {relation_depth: 3}}
    plan: {resource: lines, select: [{column: invoice.customer.referrer.name}]}
    rows: [null, null, null, null, Ada, Ada]
  the policy's largest offset: {policy: {limits: {max_offset: 1}}, plan: {offset: 2}, errors: [offset offset_out_of_range]}
