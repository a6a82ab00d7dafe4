# Named conditions, and scopes that use each other. The totals are 100, 250.5, 100, 40, null and 9.5.
data: shop
policy:
  resources:
    bills:
      table: invoices
      scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
      soft_delete: deleted_at
      columns: {id: {}}
      segments:
        large: [total, ">=", 100]
        settled: {condition: {column: status, operator: "=", value: paid}, description: Paid in full.}
        both: [[large], [settled]]
        secret: {condition: [total, ">", 0], visible_when: {caller: roles, operator: contains, value: admin}}
      measures: {large_ones: {term: [count, {filters: large}]}}
defaults: {resource: bills, select: [id]}
anchors:
  - &own {column: tenant_id, operator: "=", value: {caller: tenant_id}}
cases:
  a boolean column: {plan: {filters: [large, "=", true]}, rows: [1, 2, 3]}
  its name alone: {plan: {filters: [or, both, [not, large]]}, rows: [1, 2, 4, 5, 6]}
  unknown counts as false: {plan: {select: [large, [count]]}, rows: [[true, 3], [false, 3]]}
  a measure can use one: {plan: {select: [large_ones]}, rows: [3]}
  it grants nothing on its columns: {plan: {filters: [total, ">", 1]}, errors: [filters.0 unknown_column]}
  it can be hidden: {plan: {filters: secret}, errors: [filters unknown_column]}

  a named scope uses another:
    policy:
      scopes: {own: *own, mine: own, paid: {operator: and, conditions: [mine, {column: status, operator: "=", value: paid}]}}
      resources: {paid_bills: {table: invoices, scope: paid, soft_delete: deleted_at, columns: {id: {}}}}
    plan: {resource: paid_bills}
    rows: [1, 2, 4]
  visible_when names a test:
    policy:
      scopes: {admin: {caller: roles, operator: contains, value: admin}}
      resources: {bills: {columns: {total: {visible_when: admin}}}}
    plan: {select: [total]}
    errors: [select.0 unknown_column]
  scopes that use each other:
    policy: |
      scopes: {a: {operator: not, conditions: [b]}, b: {operator: not, conditions: [a]}}
      resources: {invoices: {scope: a}}
    load_errors: ["1:13 scope_cycle"]
