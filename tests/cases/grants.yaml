# What a caller sees, and how grants follow the data through the full language.
data: shop
tables:
  accounts:
    columns: {id: integer, name: string, api_key: string, PasswordHash: string, token: string, sort_key: string, monkey: string, iban: string, pin: string}
    rows: [[1, one, k1, h1, t1, a, m1, DE01, "1111"], [2, two, null, h2, t2, b, m2, DE02, "2222"]]
  sales:
    columns: {id: integer, amount: decimal, currency: string}
    rows: [[1, 10, EUR], [2, 5, EUR], [3, 700, JPY]]
  passages:
    columns: {id: integer, embedding: text}
policy:
  caller: {level: integer}
  embedders: {default: {}}
  resources:
    invoices:
      columns:
        note: {visible_when: &support {caller: roles, operator: contains, value: support}}
        tax: {open: false, computable: true, aggregatable: [sum]}
        paid_at: {sortable: false, filterable: [is_null]}
      relations:
        payments: {visible_when: *support}
      computed:
        net: {term: {function: subtract, args: [{column: total}, {column: tax}]}, unit: "currency:USD", open: true}
        doubled: {term: {function: multiply, args: [{column: net}, {value: 2}]}, open: false}
        tenant: {term: {column: tenant_id}}
        shout: {term: {function: upper, column: note}}
        buyer: {term: {function: coalesce, args: [{column: customer.name}, {value: nobody}]}}
        size:
          term: {cases: [{when: {column: total, operator: ">=", value: 100}, then: {value: large}}], else: {value: small}}
          enum: [large, small]
      measures:
        revenue: {term: {function: sum, column: total, filters: &paid {column: status, operator: "=", value: paid}}, unit: "currency:USD", description: Paid totals.}
        units: {term: {function: sum, column: lines.quantity}}
        typical: {term: {function: divide, args: [{function: sum, column: total}, {function: count, column: total}]}}
        profit: {term: {function: sum, column: margin}, visible_when: {caller: level, operator: in, value: [2, 3]}}
    tags: {visible_when: {operator: not, conditions: [{caller: level, operator: "=", value: 0}]}}
    accounts:
      scope: {column: token, operator: is_not_null}
      open: true
      columns: {id: {}, name: {}, api_key: {as: access}, PasswordHash: {}, token: {}, sort_key: {redact: false}, monkey: {}, iban: {redact: true}, pin: {as: pin_secret}}
    sales:
      scope: public
      open: true
      columns: {id: {}, currency: {}, amount: {unit_column: currency}}
      measures: {takings: {term: {function: sum, column: amount}}}
    passages: {scope: public, open: true, columns: {id: {}, embedding: {type: vector, dimensions: 2}}}
defaults: {resource: invoices, select: [{column: id}]}
anchors:
  - &helper {tenant_id: 1, roles: [billing, support], level: 2}
  - &first {column: id, operator: "=", value: 1}
  - &rows {as: step, plan: {resource: invoices, select: [{column: id}, {column: tax}, {column: paid_at}]}}
  - &taxes {as: step, plan: {resource: invoices, select: [{column: status}, {function: sum, column: tax, as: taxes}], group_by: [{column: status}]}}
  - &amount {function: sum, column: amount}
cases:
  a visible column: {caller: *helper, plan: {select: [{column: note}, {column: shout}], filters: *first}, rows: [[First order, FIRST ORDER]]}
  a hidden column is unknown in every clause:
    plan: {select: [{column: note}], filters: {column: note, operator: is_null}, group_by: [{column: note}], sort: [{column: note}]}
    errors: [select.0.column unknown_column, filters.column unknown_column, group_by.0.column unknown_column, sort.0.column unknown_column]
  a visible column is suggested: {caller: *helper, plan: {select: [{column: notes_}]}, errors: [select.0.column unknown_column note]}
  a hidden column is not suggested: {plan: {select: [{column: notes__}]}, errors: [select.0.column unknown_column]}
  a hidden column along a path: {plan: {resource: lines, select: [{column: invoice.note}]}, errors: [select.0.column unknown_column]}
  a missing attribute hides: {caller: {tenant_id: 1}, plan: {select: [{column: note}]}, errors: [select.0.column unknown_column]}
  a mistyped attribute hides: {caller: {tenant_id: 1, roles: support}, plan: {select: [{column: note}]}, errors: [select.0.column unknown_column]}
  a visible relation: {caller: *helper, plan: {filters: {relation: payments, operator: any}}, rows: [1, 2, 4]}
  a hidden relation: {plan: {filters: {relation: payments, operator: any}}, errors: [filters.relation unknown_relation]}
  a visible resource: {caller: *helper, plan: {resource: tags, select: [{function: count}]}, rows: [3]}
  a hidden resource: {caller: {tenant_id: 1, level: 0}, plan: {resource: tags, select: [{function: count}]}, errors: [resource unknown_resource]}
  a missing attribute hides under not: {plan: {resource: tags, select: [{function: count}]}, errors: [resource unknown_resource]}
  a relation to a hidden resource is hidden: {plan: {filters: {relation: tags, operator: any}}, errors: [filters.relation unknown_relation]}

  secret names are redacted:
    plan: {resource: accounts, select: [{column: access}, {column: PasswordHash}, {column: token}, {column: pin_secret}, {column: iban}], filters: *first}
    rows: [["[REDACTED]", "[REDACTED]", "[REDACTED]", "[REDACTED]", "[REDACTED]"]]
  a null secret is redacted too: {plan: {resource: accounts, select: [{column: access}]}, rows: ["[REDACTED]", "[REDACTED]"]}
  other names are not: {plan: {resource: accounts, select: [{column: sort_key}, {column: monkey}], filters: *first}, rows: [[a, m1]]}
  distinct does not count secrets: {plan: {resource: accounts, select: [{column: token}], distinct: true}, rows: ["[REDACTED]"]}
  open gives a secret nothing:
    plan:
      resource: accounts
      select: [{function: max, column: token}, {function: length, args: [{column: token}]}]
      filters: {column: token, operator: "=", value: t1}
      group_by: [{column: token}]
      sort: [{column: token}]
    errors:
      - select.0.function function_not_allowed
      - select.1.args.0.column column_not_computable
      - filters.column column_not_filterable
      - group_by.0.column column_not_groupable
      - sort.0.column column_not_sortable
  a secret stays redacted through a step:
    plan: {with: [{as: step, plan: {resource: accounts, select: [{column: iban, as: plain}]}}], resource: step, select: [{column: plain}]}
    rows: ["[REDACTED]", "[REDACTED]"]

  a grant overrides open key by key:
    plan: {select: [{function: max, column: paid_at}], filters: {column: paid_at, operator: ">", value: 2026-01-01}}
    errors: [filters.operator operator_not_allowed]
  a function earns no filter:
    plan: {filters: {left: {function: abs, args: [{column: tax}]}, operator: ">", value: 1}}
    errors: [filters.left.args.0.column column_not_filterable]
  a function earns no operator:
    plan: {filters: {left: {function: year, column: paid_at}, operator: "=", value: 2026}}
    errors: [filters.operator operator_not_allowed]
  a function earns no sort: {plan: {sort: [{function: year, args: [{column: paid_at}]}]}, errors: [sort.0.args.0.column column_not_sortable]}
  a function earns no grouping:
    plan: {select: [{function: count}], group_by: [{function: abs, args: [{column: tax}]}]}
    errors: [group_by.0.args.0.column column_not_groupable]
  a function earns no aggregate: {plan: {select: [{function: max, args: [{function: abs, column: tax}]}]}, errors: [select.0.function function_not_allowed]}
  a function keeps the granted aggregate: {plan: {select: [{function: sum, args: [{function: multiply, args: [{column: tax}, {value: 2}]}], as: twice}]}, rows: [80]}
  the right side is filtered too: {plan: {filters: {column: total, operator: ">", right: {column: tax}}}, errors: [filters.operator operator_not_allowed]}
  a window earns no sort: {plan: {select: [{function: rank, over: {sort: [{column: tax}]}}]}, errors: [select.0.over.sort.0.column column_not_sortable]}
  a filter-only column is no argument: {plan: {select: [{function: abs, args: [{column: margin}]}]}, errors: [select.0.args.0.column column_not_computable]}
  a filter-only column is not compared with a term: {plan: {filters: {column: margin, operator: ">", right: {column: total}}}, errors: [filters.column column_not_computable]}
  a filter-only column is no partition:
    plan: {select: [{function: count, over: {partition_by: [{column: margin}]}}]}
    errors: [select.0.over.partition_by.0.column column_not_computable]
  a filter-only column decides no case:
    plan: {select: [{cases: [{when: {column: margin, operator: ">", value: 5}, then: {value: 1}}], as: high}]}
    errors: [select.0.cases.0.when.column column_not_computable]
  a filter-only column filters an aggregate: {plan: {select: [{function: count, filters: {column: margin, operator: ">", value: 5}}]}, rows: [3]}
  a filter-only column does not leave by outer:
    plan: {select: [{plan: {resource: products, select: [{outer: margin}], limit: 1}, as: leaked}]}
    errors: [select.0.plan.select.0.outer column_not_selectable]
  a step selects only what is selectable:
    plan: {with: [{as: step, plan: {resource: invoices, select: [{column: margin}]}}], resource: step, select: [{function: count}]}
    errors: [with.0.plan.select.0.column column_not_selectable]
  a filter-only column is no join key:
    plan: {join: [{resource: products, as: p, on: {column: margin, operator: ">", right: {column: p.price}}}]}
    errors: [join.0.on.column column_not_computable]
  a filter-only column is not looked up in a plan:
    plan: {filters: {column: id, operator: in, right: {plan: {resource: invoices, select: [{column: margin}]}}}}
    errors: [filters.right.plan.select.0.column column_not_selectable]
  a filter-only column is not combined:
    plan: {combine: [{operator: intersect, plan: {resource: invoices, select: [{column: margin}]}}]}
    errors: [combine.0.plan.select.0.column column_not_selectable]
  a relation test earns no filter:
    plan: {resource: customers, filters: {relation: invoices, operator: any, filters: {column: tax, operator: ">", value: 1}}}
    errors: [filters.filters.column column_not_filterable]
  an aggregate's filters earn no filter:
    plan: {select: [{function: count, filters: {column: tax, operator: ">", value: 1}}]}
    errors: [select.0.filters.column column_not_filterable]
  a subplan earns no filter:
    plan: {filters: {left: {plan: {resource: invoices, select: [{column: tax}], filters: *first}}, operator: ">", value: 1}}
    errors: [filters.left.plan column_not_filterable]
  a subplan earns no operator for in:
    plan: {filters: {column: id, operator: in, right: {plan: {resource: invoices, select: [{column: tax}]}}}}
    errors: [filters.operator operator_not_allowed]
  an alias earns no grouping:
    plan: {select: [{column: tax, as: levy}], group_by: [{column: levy}]}
    errors: [group_by.0.column column_not_groupable, select.0.column ungrouped_column]
  a period earns no operator:
    plan: {filters: {left: {column: paid_at, bucket: day}, operator: "=", value: 2026-01-20}}
    errors: [filters.operator operator_not_allowed]
  a step earns nothing:
    plan: {with: [*rows], resource: step, select: [{function: max, column: tax}], filters: {column: tax, operator: ">", value: 1}, sort: [{column: paid_at}]}
    errors: [select.0.function function_not_allowed, filters.column column_not_filterable, sort.0.column column_not_sortable]
  nor does a term in a step:
    plan:
      with: [{as: step, plan: {resource: invoices, select: [{function: abs, column: tax, as: levy}]}}]
      resource: step
      select: [{function: count}]
      filters: {column: levy, operator: ">", value: 1}
    errors: [filters.column column_not_filterable]
  a step keeps its inputs' grants: {plan: {with: [*rows], resource: step, select: [{function: sum, column: tax}], filters: {column: paid_at, operator: is_null}}, rows: [1]}
  a step's aggregate may be filtered and sorted:
    plan: {with: [*taxes], resource: step, select: [{column: status}], filters: {column: taxes, operator: ">", value: 0}, sort: [{column: taxes}]}
    rows: [void, paid]
  a step's aggregate earns no grouping:
    plan: {with: [*taxes], resource: step, select: [{function: count}], group_by: [{column: taxes}]}
    errors: [group_by.0.column column_not_groupable]
  combine keeps the grants that both sides share:
    plan:
      with: [{as: step, plan: {resource: invoices, select: [{column: total}], combine: [{operator: union, plan: {resource: invoices, select: [{column: tax}]}}]}}]
      resource: step
      select: [{column: total}]
      filters: {column: total, operator: ">", value: 1}
    errors: [filters.column column_not_filterable]

  a computed column:
    plan: {select: [{column: net}], filters: {column: net, operator: ">", value: 50}, sort: [{column: net}]}
    columns: {net: {unit: "currency:USD"}}
    rows: [90, 100, 225.5]
  a computed column is aggregated along a path:
    plan: {resource: customers, select: [{column: name}, {function: sum, column: invoices.net}], group_by: [{column: name}]}
    rows: [[Ada, 315.5], [Bo, 136], [Cy, null], [Di, null]]
  a computed column of a missing row is null:
    plan: {resource: customers, select: [{column: invoices.size}], filters: {column: id, operator: "=", value: 4}}
    rows: [null]
  a missing row's computed column is not counted:
    plan: {resource: customers, select: [{function: count, column: invoices.size}]}
    rows: [5]
  a computed column reads another, and an unlisted one: {plan: {select: [{column: doubled}, {column: tenant}], filters: *first}, rows: [[180, 1]]}
  a computed column has its own grants: {plan: {filters: {column: doubled, operator: ">", value: 1}}, errors: [filters.column column_not_filterable]}
  a computed column follows a relation in scope: {plan: {select: [{column: buyer}], distinct: true}, rows: [Ada, Bo, Cy, nobody]}
  a computed column groups: {plan: {select: [{column: size}, {function: count}], group_by: [{column: size}]}, rows: [[large, 3], [small, 3]]}
  a computed column checks its enum: {plan: {filters: {column: size, operator: "=", value: larger}}, errors: [filters.value value_not_in_enum large]}
  a computed column is hidden with its input: {plan: {select: [{column: shout}]}, errors: [select.0.column unknown_column]}
  a computed column in a relation test:
    plan: {resource: customers, filters: {relation: invoices, operator: any, filters: {column: size, operator: "=", value: small}}}
    rows: [2, 3]
  a missing row's computed column matches no filter:
    plan: {resource: customers, filters: {column: invoices.size, operator: "=", value: small}}
    rows: [2, 3]
  a computed column with a subplan sees the caller's rows:
    policy:
      resources:
        products:
          computed:
            sold: {term: {plan: {resource: lines, select: [{function: sum, column: quantity}], filters: {column: product_id, operator: "=", right: {outer: id}}}}}
    plan: {resource: products, select: [{column: sold}], sort: [{column: id}]}
    rows: [15, 20, 3, null]
  a measure: {plan: {select: [{column: revenue}]}, columns: {revenue: {unit: "currency:USD", description: Paid totals.}}, rows: [390.5]}
  measures are not inflated:
    plan: {select: [{column: customer_id}, {column: revenue}, {column: units}, {column: typical}], group_by: [{column: customer_id}]}
    rows: [[1, 350.5, 36, 175.25], [2, 40, 5, 70], [3, null, null, null], [6, null, null, 9.5]]
  a measure in having and sort:
    plan: {select: [{column: customer_id}], group_by: [{column: customer_id}], having: [{column: revenue, operator: ">", value: 0}], sort: [{column: revenue}]}
    rows: [2, 1]
  a measure along a path:
    plan: {resource: customers, select: [{column: country}, {column: invoices.revenue}], group_by: [{column: country}]}
    rows: [[DE, 350.5], [US, 40], [null, null]]
  a measure reads a filter-only column: {caller: *helper, plan: {select: [{column: profit}]}, rows: [117]}
  a hidden measure: {plan: {select: [{column: profit}]}, errors: [select.0.column unknown_column]}
  a measure in filters: {plan: {filters: {column: revenue, operator: ">", value: 1}}, errors: [filters.column misplaced_term]}
  a measure is not aggregated again: {plan: {select: [{function: sum, column: revenue}]}, errors: [select.0.column misplaced_term]}
  a measure in a function and a window:
    plan:
      select: [{function: divide, args: [{column: revenue}, {value: 10}], as: tenth}, {function: sum, column: revenue, over: {}, as: whole}]
      group_by: [{column: customer_id}]
      having: [{column: revenue, operator: is_not_null}]
    rows: [[~35.05, 390.5], [4, 390.5]]
  a measure of rows along a path:
    policy: {resources: {invoices: {measures: {orders: {term: {function: count}}}}}}
    plan: {resource: customers, select: [{column: name}, {column: invoices.orders}], group_by: [{column: name}]}
    rows: [[Ada, 2], [Bo, 2], [Cy, 1], [Di, 0]]
  a measure along a to-one path would be inflated:
    plan: {resource: lines, select: [{column: invoice.revenue}]}
    errors: [select.0.column fan_out_aggregate]
  a measure beside a column is grouped by it:
    plan: {select: [{column: revenue}, {column: status}], filters: {column: status, operator: in, value: [paid, sent]}}
    rows: [[390.5, paid], [null, sent]]

  mixed units: {plan: {resource: sales, select: [*amount]}, errors: [select.0.column mixed_units]}
  units by group: {plan: {resource: sales, select: [{column: currency}, *amount], group_by: [{column: currency}]}, rows: [[EUR, 15], [JPY, 700]]}
  units fixed by equality: {plan: {resource: sales, select: [*amount], filters: &euros {column: currency, operator: "=", value: EUR}}, rows: [15]}
  units are not fixed under or: {plan: {resource: sales, select: [*amount], filters: {operator: or, conditions: [*euros, *first]}}, errors: [select.0.column mixed_units]}
  units fixed by the aggregate's own filters: {plan: {resource: sales, select: [{<<: *amount, filters: *euros}]}, rows: [15]}
  units are not fixed by a list:
    plan: {resource: sales, select: [*amount], filters: {column: currency, operator: in, value: [EUR, JPY]}}
    errors: [select.0.column mixed_units]
  the greatest of mixed units: {plan: {resource: sales, select: [{function: max, column: amount}]}, errors: [select.0.column mixed_units]}
  mixed units in having:
    plan: {resource: sales, select: [{function: count}], having: [{left: *amount, operator: ">", value: 1}]}
    errors: [having.0.left.column mixed_units]
  a step carries the unit's column:
    plan:
      with: [{as: step, plan: {resource: sales, select: [{column: currency, as: money}, {column: amount}]}}]
      resource: step
      select: [*amount]
      group_by: [{column: money}]
    rows: [15, 700]
  totals by unit do not add up:
    plan:
      with: [{as: step, plan: {resource: sales, select: [{column: currency}, {<<: *amount, as: amount}], group_by: [{column: currency}]}}]
      resource: step
      select: [*amount]
    errors: [select.0.column mixed_units]
  combine keeps the unit:
    plan:
      with: [{as: step, plan: {resource: sales, select: [{column: amount}], filters: *euros, combine: [{operator: union, plan: {resource: sales, select: [{column: amount}], filters: {column: currency, operator: "=", value: JPY}}}]}}]
      resource: step
      select: [*amount]
    errors: [select.0.column mixed_units]
  a measure keeps the unit: {plan: {resource: sales, select: [{column: takings}]}, errors: [select.0.column mixed_units]}
  a measure by unit: {plan: {resource: sales, select: [{column: takings}], group_by: [{column: currency}]}, rows: [15, 700]}
  a count has no unit: {plan: {resource: sales, select: [{function: count, column: amount}]}, rows: [3]}
  a function keeps the unit: {plan: {resource: sales, select: [{function: sum, args: [{function: abs, column: amount}]}]}, errors: [select.0.column mixed_units]}
  a step keeps the unit:
    plan: {with: [{as: step, plan: {resource: sales, select: [{column: amount}]}}], resource: step, select: [*amount]}
    errors: [select.0.column mixed_units]
  a window mixes units: {plan: {resource: sales, select: [{<<: *amount, over: {}}]}, errors: [select.0.column mixed_units]}
  a window by unit: {plan: {resource: sales, select: [{<<: *amount, over: {partition_by: [{column: currency}]}}]}, rows: [15, 15, 700]}

  a vector is never selectable: {plan: {resource: passages, select: [{column: embedding}]}, errors: [select.0.column column_not_selectable]}
  similar has its own order: {plan: {resource: passages, similar: {column: embedding, text: hello}, sort: [{column: id}]}, errors: [similar invalid_similar]}
