# Faults that the generated tests found, shrunk.
tables:
  items:
    columns: {id: integer, tenant_id: integer, name: string, size: bigint, price: decimal, day: date, cutoff: time}
    rows:
      - [1, 1, bolt, 2, 0.5, 2026-03-01, "08:05:09"]
      - [2, 1, nut, 0, 2.5, 2026-03-03, "23:59:59"]
      - [3, 1, nut, -9223372036854775808, null, null, null]
      - [4, 2, cog, 5, 10, 2026-03-02, "12:00:00"]
policy:
  caller: {tenant_id: integer}
  resources:
    items:
      scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
      open: true
      columns: {id: {}, name: {}, size: {}, price: {}, day: {}, cutoff: {}}
caller: {tenant_id: 1}
defaults: {resource: items}
cases:
  a filter on an unknown column is refused, and not dropped:
    plan: {select: [{column: id}], filters: {column: tenant_id, operator: "=", value: 2}}
    errors: [filters.column unknown_column]
  group_by takes the alias of a plain column:
    plan: {select: [{column: name, as: kind}, {function: count}], group_by: [{column: kind}]}
    rows: [[bolt, 1], [nut, 2]]
  exp and power of the least integer are null:
    plan:
      select:
        - {function: exp, column: size, as: e}
        - {function: power, args: [{column: size}, {value: 2}], as: p}
      filters: {column: id, operator: "=", value: 3}
    rows: [[null, null]]
  a time of day differs from another:
    plan: {select: [{column: id}], filters: {column: cutoff, operator: "!=", value: "08:05:09"}}
    rows: [2]
  two aggregates read one step that aggregates:
    plan:
      with: [{as: lowest, plan: {resource: items, select: [{function: min, column: price, as: price}]}}]
      select:
        - {function: sum, args: [{function: subtract, args: [{column: price}, &lowest {plan: {resource: lowest, select: [{column: price}]}}]}], as: excess}
        - {function: max, args: [{function: multiply, args: [{column: price}, *lowest]}], as: scaled}
    rows: [[2, 1.25]]
