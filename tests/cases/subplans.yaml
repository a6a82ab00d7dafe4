data: shop
defaults: {resource: invoices, select: [{column: id}]}
anchors:
  - &paid {column: status, operator: "=", value: paid}
  - &own {column: customer_id, operator: "=", right: {outer: id}}
  - &mean {plan: {resource: invoices, select: [{function: avg, column: total}]}}
  - &sold {plan: {resource: lines, select: [{column: product_id}]}}
  - &spent
    as: spent
    plan: {resource: invoices, select: [{column: customer_id}, {function: sum, column: total, as: amount}], group_by: [{column: customer_id}]}
  - &to_spent {column: spent.customer_id, operator: "=", right: {column: id}}
  - &to_invoice {column: i.customer_id, operator: "=", right: {column: id}}
  - &payers {resource: invoices, select: [{column: customer_id}], filters: *paid}
  - &americans {resource: customers, select: [{column: id}], filters: {column: country, operator: "=", value: US}}
cases:
  an aggregate as a value sees only the caller's rows: {plan: {filters: {column: total, operator: ">", right: *mean}}, rows: [2]}
  a full key as a value:
    plan: {filters: {column: total, operator: "=", right: {plan: {resource: invoices, select: [{column: total}], filters: {column: id, operator: "=", value: 3}}}}}
    rows: [1, 3]
  a key out of scope gives null:
    plan:
      resource: (absent)
      select: [{plan: {resource: invoices, select: [{column: total}], filters: {column: id, operator: "=", value: 7}}, as: foreign}]
    rows: [null]
  limit 1 as a value:
    plan: {filters: {column: id, operator: "=", right: {plan: {resource: invoices, select: [{column: id}], sort: [{column: total, direction: desc}], limit: 1}}}}
    rows: [2]
  only subplans:
    plan: {resource: (absent), select: [{<<: *mean, as: mean}, {plan: {resource: customers, select: [{function: count}]}, as: customers}]}
    rows: [[100, 4]]
  a correlated count:
    plan: {resource: customers, select: [{column: name}, {plan: {resource: invoices, select: [{function: count}], filters: *own}, as: orders}]}
    rows: [[Ada, 2], [Bo, 2], [Cy, 1], [Di, 0]]
  a correlated latest row:
    plan:
      resource: customers
      select:
        - {column: name}
        - {plan: {resource: invoices, select: [{column: issued_on}], filters: *own, sort: [{column: issued_on, direction: desc}], limit: 1}, as: latest}
    rows: [[Ada, 2026-02-10], [Bo, 2026-04-01], [Cy, 2026-04-30], [Di, null]]
  above the mean of one's own group:
    plan:
      filters:
        column: total
        operator: ">"
        right: {plan: {resource: invoices, select: [{function: avg, column: total}], filters: {column: customer_id, operator: "=", right: {outer: customer_id}}}}
    rows: [2, 3]
  a correlated sum is not inflated:
    plan:
      resource: customers
      select:
        - {column: name}
        - plan: {resource: invoices, select: [{function: sum, column: total}], filters: {operator: and, conditions: [*own, {column: lines.quantity, operator: ">", value: 0}]}}
          as: spent
    rows: [[Ada, 350.5], [Bo, 100], [Cy, null], [Di, null]]
    unsupported: [mariadb]
  a subplan in having:
    plan: {select: [{column: customer_id}], group_by: [{column: customer_id}], having: [{left: {function: sum, column: total}, operator: ">", right: *mean}]}
    rows: [1, 2]
  a subplan in sort:
    plan: {resource: customers, sort: [{plan: {resource: invoices, select: [{function: min, column: total}], filters: *own}}, {column: id}]}
    rows: [2, 1, 3, 4]
  outer follows a path:
    plan:
      filters:
        operator: exists
        right: {plan: {resource: customers, select: [{column: id}], filters: {column: id, operator: "=", right: {outer: customer.referrer_id}}}}
    rows: [3, 4, 5]
  outer two levels out:
    plan:
      resource: customers
      filters:
        relation: invoices
        operator: any
        filters: {relation: lines, operator: any, filters: {column: quantity, operator: "=", right: {outer: id, levels: 2}}}
    rows: [1, 2]
  exists: {plan: {resource: customers, filters: {operator: exists, right: {plan: {resource: invoices, select: [{column: id}], filters: *own}}}}, rows: [1, 2, 3]}
  not_exists needs no select: {plan: {resource: customers, filters: {operator: not_exists, right: {plan: {resource: invoices, filters: *own}}}}, rows: [4]}
  in a plan: {plan: {resource: products, filters: {column: id, operator: in, right: *sold}}, rows: [1, 2, 3]}
  not_in ignores the plan's nulls: {plan: {resource: products, filters: {column: id, operator: not_in, right: *sold}}, rows: [4]}
  not_in leaves out a null on the left:
    plan: {resource: customers, filters: {column: referrer_id, operator: not_in, right: {plan: *americans}}}
    rows: [2, 3]
  in a plan with a limit:
    plan: {filters: {column: id, operator: in, right: {plan: {resource: invoices, select: [{column: id}], sort: [{column: total}], limit: 2}}}}
    rows: [4, 6]
  in a grouped plan:
    plan:
      resource: customers
      filters:
        column: id
        operator: in
        right: {plan: {resource: invoices, select: [{column: customer_id}], group_by: [{column: customer_id}], having: [{left: {function: count}, operator: ">", value: 1}]}}
    rows: [1, 2]
  many rows as a value: {plan: {filters: {column: id, operator: "=", right: *sold}}, errors: [filters.right.plan invalid_subplan]}
  two columns under in:
    plan: {filters: {column: id, operator: in, right: {plan: {resource: lines, select: [{column: id}, {column: quantity}]}}}}
    errors: [filters.right.plan.select invalid_subplan]
  outer at the top: {plan: {filters: {column: id, operator: "=", right: {outer: id}}}, errors: [filters.right.outer invalid_outer]}
  outer too far:
    plan: {filters: {relation: lines, operator: any, filters: {column: id, operator: "=", right: {outer: id, levels: 2}}}}
    errors: [filters.filters.right.outer invalid_outer]
  errors inside carry the whole path:
    plan: {filters: {column: id, operator: in, right: {plan: {resource: lines, select: [{column: quantiy}]}}}}
    errors: [filters.right.plan.select.0.column unknown_column quantity]
  a subplan names only roots:
    plan: {filters: {operator: exists, right: {plan: {resource: invoice_tags}}}}
    errors: [filters.right.plan.resource unknown_resource invoices]

  a step:
    plan: {with: [*spent], resource: spent, select: [{function: max, column: amount}, {function: count}]}
    columns: {max_amount: {unit: "currency:USD"}, count: {}}
    rows: [[350.5, 4]]
  a step's aggregate is filtered and sorted:
    plan: {with: [*spent], resource: spent, select: [{column: customer_id}], filters: {column: amount, operator: ">", value: 10}, sort: [{column: amount}]}
    rows: [2, 1]
  a step reads an earlier one:
    plan:
      with: [*spent, {as: large, plan: {resource: spent, select: [{column: customer_id, as: who}], filters: {column: amount, operator: ">", value: 200}}}]
      resource: large
      select: [{column: who}]
    rows: [1]
  a step is visible in a subplan:
    plan:
      with: [*spent]
      resource: spent
      select: [{column: customer_id}]
      filters: {column: amount, operator: "<", right: {plan: {resource: spent, select: [{function: avg, column: amount}]}}}
    rows: [2, 6]
  an inner limit is honoured:
    plan:
      with: [{as: top, plan: {resource: invoices, select: [{column: total}], sort: [{column: total, direction: desc}], limit: 2}}]
      resource: top
      select: [{function: sum, column: total}]
    rows: [350.5]
  an inner offset is honoured:
    plan:
      with: [{as: rest, plan: {resource: invoices, select: [{column: id}], sort: [{column: id}], offset: 4}}]
      resource: rest
    rows: [5, 6]
  the default limit is for the final result alone:
    policy: {resources: {invoices: {default_limit: 2, max_limit: 2}}}
    plan: {with: [{as: every, plan: {resource: invoices, select: [{column: id}]}}], resource: every, select: [{function: count}]}
    rows: [6]
  a step keeps periods and enums:
    plan:
      with: [{as: months, plan: {resource: invoices, select: [{column: issued_on, bucket: month, as: month}, {column: status}]}}]
      resource: months
      select: [{column: month}]
      filters: *paid
      sort: [{column: month, direction: desc}]
    rows: [2026-04, 2026-02, 2026-01]
  a step offers only its aliases: {plan: {with: [*spent], resource: spent, select: [{column: status}]}, errors: [select.0.column unknown_column]}
  a step cannot take a resource's name: {plan: {with: [{<<: *spent, as: customers}]}, errors: [with.0.as duplicate_alias]}
  two steps of one name: {plan: {with: [*spent, *spent]}, errors: [with.1.as duplicate_alias]}
  a step cannot read itself:
    plan: {with: [{as: forever, plan: {resource: forever, select: [{column: id}]}}]}
    errors: [with.0.plan.resource unknown_resource]
  a step needs a name: {plan: {with: [{plan: *payers}]}, errors: [with.0.as invalid_value_shape]}

  an inner join to a step:
    plan: {with: [*spent], resource: customers, join: [{resource: spent, as: spent, type: inner, on: *to_spent}], select: [{column: name}, {column: spent.amount}]}
    columns: [name, spent_amount]
    rows: [[Ada, 350.5], [Bo, 140], [Cy, null]]
  a left join keeps the row and the scope:
    plan: {resource: customers, join: [{resource: invoices, as: i, type: left, on: *to_invoice}], select: [{column: name}, {column: i.id}]}
    rows: [[Ada, 1], [Ada, 2], [Bo, 3], [Bo, 4], [Cy, 5], [Di, null]]
  a condition in a left join's on drops no row:
    plan:
      resource: customers
      join: [{resource: invoices, as: i, type: left, on: {operator: and, conditions: [*to_invoice, {column: i.total, operator: ">", value: 200}]}}]
      select: [{column: name}, {column: i.id}]
    rows: [[Ada, 2], [Bo, null], [Cy, null], [Di, null]]
  joined rows multiply as in SQL:
    plan:
      join: [{resource: lines, as: l, on: {column: l.invoice_id, operator: "=", right: {column: id}}}]
      select: [{function: sum, column: total}, {function: count}]
    rows: [[750.5, 6]]
  a relation does not multiply joined rows:
    plan:
      resource: customers
      join: [{resource: invoices, as: i, on: *to_invoice}]
      select: [{function: sum, column: i.total}, {function: sum, column: i.lines.quantity}, {function: count}]
    rows: [[490.5, 41, 5]]
  a join of a resource to itself:
    plan:
      join:
        - resource: invoices
          as: twin
          on: {operator: and, conditions: [{column: twin.total, operator: "=", right: {column: total}}, {column: twin.id, operator: ">", right: {column: id}}]}
      select: [{column: id}, {column: twin.id}]
    rows: [[1, 3]]
  a second join reads the first:
    plan:
      resource: customers
      join: [{resource: invoices, as: i, on: *to_invoice}, {resource: lines, as: l, on: {column: l.invoice_id, operator: "=", right: {column: i.id}}}]
      select: [{column: name}, {function: sum, column: l.quantity}]
      group_by: [{column: name}]
    rows: [[Ada, 36], [Bo, 5]]
  a single row needs no on:
    plan:
      with: [{as: whole, plan: {resource: invoices, select: [{function: sum, column: total, as: amount}]}}]
      join: [{resource: whole, as: whole}]
      select: [{function: divide, args: [{column: total}, {column: whole.amount}], as: share}]
      filters: *paid
    rows: [~0.2, ~0.501, ~0.08]
  a join without on: {plan: {join: [{resource: products, as: p}]}, errors: [join.0.on invalid_join]}
  on that reads one side: {plan: {join: [{resource: products, as: p, on: {column: p.id, operator: ">", value: 0}}]}, errors: [join.0.on invalid_join]}
  on with a way round the comparison:
    plan: {resource: customers, join: [{resource: invoices, as: i, on: {operator: or, conditions: [*to_invoice, {column: id, operator: ">", value: 0}]}}]}
    errors: [join.0.on invalid_join]
  a join named as a relation: {plan: {join: [{resource: customers, as: customer}]}, errors: [join.0.as duplicate_alias]}
  a right join: {plan: {resource: customers, join: [{resource: invoices, as: i, type: right, on: *to_invoice}]}, errors: [join.0.type invalid_value_shape]}

  union: {plan: {<<: *payers, combine: [{operator: union, plan: *americans}]}, columns: [customer_id], rows: [1, 2, 3]}
  union_all: {plan: {<<: *payers, combine: [{operator: union_all, plan: *americans}]}, rows: [1, 1, 2, 2, 3]}
  intersect: {plan: {<<: *payers, combine: [{operator: intersect, plan: *americans}]}, rows: [2]}
  except: {plan: {<<: *payers, combine: [{operator: except, plan: *americans}]}, rows: [1]}
  operators apply from left to right:
    plan: {<<: *payers, combine: [{operator: union, plan: *americans}, {operator: intersect, plan: *americans}]}
    rows: [2, 3]
  sort and limit come after combine:
    plan: {<<: *payers, combine: [{operator: union, plan: *americans}], sort: [{column: customer_id, direction: desc}], limit: 2}
    rows: [3, 2]
    truncated: true
  nulls are equal in a set:
    plan: {resource: customers, select: [{column: country}], combine: [{operator: intersect, plan: {resource: invoices, select: [{column: customer.country}]}}]}
    rows: [DE, US, null]
  integers and numbers combine:
    plan: {select: [{function: count}], combine: [{operator: union_all, plan: {resource: invoices, select: [{function: max, column: total}]}}]}
    rows: [6, 250.5]
  two enums combine:
    plan: {select: [{column: status}], combine: [{operator: union, plan: {resource: products, select: [{column: type}]}}]}
    rows: [draft, sent, paid, void, widget, service]
  combine in a step:
    plan: {with: [{as: both, plan: {<<: *payers, combine: [{operator: union, plan: *americans}]}}], resource: both, select: [{function: count}]}
    rows: [3]
  another number of columns:
    plan: {select: [{column: id}, {column: total}], combine: [{operator: union, plan: *americans}]}
    errors: [combine.0.plan.select invalid_combine]
  another type: {plan: {select: [{column: note}], combine: [{operator: union, plan: *americans}]}, errors: [combine.0.plan invalid_arguments]}
  another operator: {plan: {combine: [{operator: minus, plan: *americans}]}, errors: [combine.0.operator invalid_combine]}
  after combine only aliases sort: {plan: {combine: [{operator: union, plan: *americans}], sort: [{column: total}]}, errors: [sort.0.column invalid_combine]}
