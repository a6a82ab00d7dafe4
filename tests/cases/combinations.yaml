# Parts of the language inside each other, where engines are most apt to differ.
data: shop
defaults: {resource: invoices, select: [{column: id}]}
anchors:
  - &count {function: count}
  - &sum {function: sum, column: total}
  - &paid {column: status, operator: "=", value: paid}
  - &own {column: customer_id, operator: "=", right: {outer: id}}
  - &size {cases: [{when: {column: total, operator: ">=", value: 100}, then: {value: large}}], else: {value: small}}
  - &month {column: issued_on, bucket: month}
  - &orders {plan: {resource: invoices, select: [{function: count}], filters: *own}}
  - &buyer {plan: {resource: customers, select: [{column: name}], filters: {column: id, operator: "=", right: {outer: customer_id}}}}
  - &spent
    as: spent
    plan: {resource: invoices, select: [{column: customer_id}, {function: sum, column: total, as: amount}], group_by: [{column: customer_id}]}
  - &monthly {as: monthly, plan: {resource: invoices, select: [{<<: *month, as: month}, {<<: *sum, as: amount}], group_by: [*month]}}
cases:
  grouped and sorted by a term that is not selected:
    plan: {select: [*count, *sum], group_by: [*size], sort: [{<<: *size, direction: desc}]}
    rows: [[3, 49.5], [3, 450.5]]
  grouped and sorted by the alias of a term with values:
    plan: {select: [{<<: *size, as: size}, *sum], group_by: [{column: size}], sort: [{column: size}]}
    rows: [[large, 450.5], [small, 49.5]]
  a function of a grouped term:
    plan: {select: [{function: upper, args: [*size], as: size}, *count], group_by: [*size], sort: [{column: size}]}
    rows: [[LARGE, 3], [SMALL, 3]]
  having on a grouped term:
    plan: {select: [*sum], group_by: [*size], having: [{left: *size, operator: "=", value: small}]}
    rows: [49.5]
  having on a period:
    plan: {select: [{column: issued_on}, *count], group_by: [*month], having: [{left: {column: issued_on}, operator: ">=", value: 2026-04}]}
    rows: [[2026-04, 2], [2026-07, 1]]
  having with not:
    plan: {select: [{column: status}], group_by: [{column: status}], having: {operator: not, conditions: [{left: *sum, operator: ">", value: 50}]}}
    rows: [void]
  grouped by a constant: {plan: {select: [{value: all, as: which}, *count], group_by: [{column: which}]}, rows: [[all, 6]]}
  grouped by a number that is not selected: {plan: {select: [*count], group_by: [{value: 7}]}, rows: [6]}
  sorted by a constant: {plan: {sort: [{value: 9}, {column: id, direction: desc}]}, rows: [6, 5, 4, 3, 2, 1]}
  having alone aggregates: {plan: {select: [{value: many, as: verdict}], having: [{left: *count, operator: ">", value: 5}]}, rows: [many]}
  having without an aggregate or groups:
    plan: {having: [{left: {column: id}, operator: ">", value: 5}]}
    errors: [having misplaced_term]
  cases of aggregates:
    plan:
      select: [{column: status}, {cases: [{when: {left: *count, operator: ">", value: 1}, then: *sum}], else: {value: 0}, as: bulk}]
      group_by: [{column: status}]
    rows: [[paid, 390.5], [sent, 0], [draft, 0], [void, 0]]
  a sum of cases with constants:
    plan: {select: [{function: sum, args: [{cases: [{when: *paid, then: {value: 1}}], else: {value: 0}}], as: paid}]}
    rows: [3]
  a sum of a constant ranges over the root:
    plan: {select: [{function: sum, args: [{value: 2}], as: twice}, {function: sum, column: lines.quantity}]}
    rows: [[12, 41]]
  a relation test in cases:
    plan: {select: [{cases: [{when: {relation: payments, operator: any}, then: {value: true}}], else: {value: false}, as: settled}, *count], group_by: [{column: settled}]}
    rows: [[true, 3], [false, 3]]
  distinct terms with values, sorted:
    plan: {select: [{<<: *size, as: size}], distinct: true, sort: [{column: size}]}
    rows: [large, small]
  distinct periods with a null, sorted:
    plan: {select: [{column: paid_at, bucket: quarter}], distinct: true, sort: [{column: paid_at}]}
    rows: [2026-Q1, 2026-Q2, null]
  distinct aggregates: {plan: {select: [*count], group_by: [{column: customer_id}], distinct: true, sort: [{column: count}]}, rows: [1, 2]}
  distinct windows:
    plan: {select: [{function: max, column: total, over: {partition_by: [{column: customer_id}]}}], distinct: true, sort: [{column: max_total}]}
    rows: [9.5, 100, 250.5, null]
  distinct over a to-many path: {plan: {distinct: true, filters: {column: lines.quantity, operator: ">", value: 0}}, rows: [1, 2, 3]}
  a period keeps its spelling through aggregates:
    plan: {select: [{function: min, args: [*month], as: first}, {function: count_distinct, args: [*month], as: months}]}
    rows: [[2026-01, 4]]
  a window partitioned by a period:
    plan: {select: [{function: count, over: {partition_by: [*month]}}], sort: [{column: id}]}
    rows: [1, 2, 2, 2, 2, 1]
  a window over a term with values:
    plan: {select: [{function: row_number, over: {partition_by: [*size], sort: [{column: id}]}}], sort: [{column: id}]}
    rows: [1, 2, 3, 1, 2, 3]
  an alias is no argument of a later aggregate:
    plan: {select: [{column: total, as: amount}, {function: sum, column: amount}]}
    errors: [select.1.column unknown_column]
  the key of a to-one row frees its columns:
    plan: {select: [{column: customer.name}, *sum], group_by: [{column: customer.id}]}
    rows: [[Ada, 350.5], [Bo, 140], [Cy, null], [null, 9.5]]
  a key frees no to-many column:
    plan: {select: [{column: lines.quantity}], group_by: [{column: id}]}
    errors: [select.0.column ungrouped_column]
  up and down again returns the way it came:
    plan: {resource: lines, select: [{function: count, column: invoice.lines.id}]}
    errors: [select.0.column fan_out_aggregate]
  children of a shared parent count once:
    plan: {resource: lines, select: [{function: sum, column: invoice.payments.amount}, *count]}
    rows: [[350.5, 6]]
  children of a shared parent count once in each group:
    plan: {resource: lines, select: [{column: product.type}, {function: sum, column: invoice.payments.amount}], group_by: [{column: product.type}]}
    rows: [[widget, 350.5], [service, 100], [null, null]]
  a branch in an or repeats no row:
    plan: {select: [*count, *sum], filters: {operator: or, conditions: [{column: lines.quantity, operator: ">", value: 0}, {column: tags.name, operator: "=", value: urgent}]}}
    rows: [[3, 450.5]]
  a filtered count of children keeps the childless:
    plan: {select: [{column: id}, {function: count, column: lines.id, filters: {column: lines.quantity, operator: ">=", value: 5}}], group_by: [{column: id}]}
    rows: [[1, 2], [2, 1], [3, 0], [4, 0], [5, 0], [6, 0]]
  a row count filtered by children counts parents:
    plan: {select: [{function: count, filters: {column: lines.quantity, operator: ">=", value: 5}}]}
    rows: [2]

  grouped by a subplan's alias:
    plan: {resource: customers, select: [{<<: *orders, as: orders}, *count], group_by: [{column: orders}], sort: [{column: orders}]}
    rows: [[0, 1], [1, 1], [2, 2]]
  an aggregate of a subplan: {plan: {resource: customers, select: [{function: avg, args: [*orders], as: mean}]}, rows: [1.25]}
  a subplan on the left: {plan: {resource: customers, filters: {left: *orders, operator: between, value: [1, 1]}}, rows: [3]}
  a subplan inside a function:
    plan: {select: [{function: coalesce, args: [*buyer, {value: nobody}], as: buyer}], distinct: true}
    rows: [Ada, Bo, Cy, nobody]
  a subplan reads a group's key:
    plan: {select: [{<<: *buyer, as: buyer}, *sum], group_by: [{column: customer_id}]}
    rows: [[Ada, 350.5], [Bo, 140], [Cy, null], [null, 9.5]]
  a subplan reads no ungrouped column:
    plan: {select: [{<<: *buyer, as: buyer}, *sum], group_by: [{column: status}]}
    errors: [select.0.column ungrouped_column]
  a relation test in having:
    plan: {resource: customers, select: [{column: name}], group_by: [{column: id}], having: {relation: invoices, operator: none}}
    rows: [Di]
  an aggregate of outer alone:
    plan: {select: [{plan: {resource: products, select: [{function: sum, args: [{outer: total}]}]}, as: odd}]}
    errors: [select.0.plan.select.0.function misplaced_term]
  arithmetic on subplans alone:
    plan:
      resource: (absent)
      select: [{function: divide, args: [{plan: {resource: invoices, select: [*count]}}, {plan: {resource: customers, select: [*count]}}], as: each}]
    rows: [1.5]
  exists with groups and having:
    plan:
      resource: customers
      filters:
        operator: exists
        right: {plan: {resource: invoices, select: [{column: status}], filters: *own, group_by: [{column: status}], having: [{left: *count, operator: ">", value: 1}]}}
    rows: [1]
  a correlated second row:
    plan:
      resource: customers
      select: [{plan: {resource: invoices, select: [{column: id}], filters: *own, sort: [{column: id}], limit: 1, offset: 1}, as: second}]
      sort: [{column: id}]
    rows: [2, 4, null, null]
  in a correlated plan with a limit:
    plan:
      filters:
        column: id
        operator: in
        right:
          plan: {resource: invoices, select: [{column: id}], filters: {column: customer_id, operator: "=", right: {outer: customer_id}}, sort: [{column: total, direction: desc}], limit: 1}
    rows: [2, 3, 5, 6]
    unsupported: [mariadb]
  in a combined plan:
    plan:
      filters:
        column: id
        operator: not_in
        right: {plan: {resource: lines, select: [{column: product_id}], combine: [{operator: union, plan: {resource: customers, select: [{column: id}]}}]}}
    rows: [5, 6]
  in a plan of periods:
    plan: {filters: {left: *month, operator: in, right: {plan: {resource: invoices, select: [{column: paid_at, bucket: month}]}}}}
    rows: [1, 2, 3, 4, 5]
  a subplan inside a relation test:
    plan:
      filters: {relation: lines, operator: any, filters: {column: quantity, operator: ">", right: {plan: {resource: lines, select: [{function: avg, column: quantity}]}}}}
    rows: [1]
  outer through a subplan and a relation test:
    plan:
      resource: products
      select: [{column: name}, {plan: {resource: invoices, select: [*sum], filters: {relation: lines, operator: any, filters: {column: product_id, operator: "=", right: {outer: id, levels: 2}}}}, as: billed}]
    rows: [[bolt, 350.5], [nut, 100], [setup, 200], [audit, null]]
  steps inside a subplan:
    plan: {filters: {column: total, operator: ">", right: {plan: {with: [*spent], resource: spent, select: [{function: avg, column: amount}]}}}}
    rows: [2]
  a subplan's step is not visible outside it:
    plan:
      select: [{plan: {with: [*spent], resource: spent, select: [*count]}, as: a}, {plan: {resource: spent, select: [*count]}, as: b}]
    errors: [select.1.plan.resource unknown_resource]
  a step cannot read outer:
    plan:
      resource: customers
      filters: {operator: exists, right: {plan: {with: [{as: own, plan: {resource: invoices, select: [{column: id}], filters: *own}}], resource: own}}}
    errors: [filters.right.plan.with.0.plan.filters.right.outer invalid_outer]
  a later step is not visible:
    plan: {with: [{as: early, plan: {resource: spent, select: [*count]}}, *spent]}
    errors: [with.0.plan.resource unknown_resource]
  only the final plan takes a cursor:
    plan: {with: [{as: step, plan: {resource: invoices, select: [{column: id}], cursor: abc}}]}
    errors: [with.0.plan.cursor unknown_key]

  a step joined to itself on periods:
    plan:
      with: [*monthly]
      resource: monthly
      join: [{resource: monthly, as: earlier, on: {column: earlier.month, operator: "<", right: {column: month}}}]
      select: [{column: month}, {function: sum, column: earlier.amount}]
      group_by: [{column: month}]
      sort: [{column: month}]
    rows: [[2026-02, 100], [2026-04, 450.5], [2026-07, 490.5]]
  a step's period is filtered by its spelling:
    plan: {with: [*monthly], resource: monthly, select: [{column: amount}], filters: {column: month, operator: between, value: [2026-02, 2026-04]}}
    rows: [350.5, 40]
  a step's months make quarters:
    plan: {with: [*monthly], resource: monthly, select: [{column: month, as: quarter}, {function: max, column: amount}], group_by: [{column: month, bucket: quarter}]}
    rows: [[2026-Q1, 350.5], [2026-Q2, 40], [2026-Q3, 9.5]]
  a step's months are filled:
    plan:
      with: [*monthly]
      resource: monthly
      select: [{column: month}, {function: sum, column: amount}]
      filters: {column: month, operator: between, value: [2026-03, 2026-05]}
      group_by: [{column: month, bucket: month, fill: true}]
    rows: [[2026-03, null], [2026-04, 40], [2026-05, null]]
  fill starts after an excluded period:
    plan:
      select: [{column: issued_on}, *count]
      filters: {operator: and, conditions: [{left: *month, operator: ">", value: 2026-02}, {left: *month, operator: "<", value: 2026-06}]}
      group_by: [{<<: *month, fill: true}]
    rows: [[2026-03, 0], [2026-04, 2], [2026-05, 0]]
  fill by an alias:
    plan:
      select: [{column: paid_at, bucket: quarter, as: quarter}, *count]
      filters: {column: paid_at, operator: within, value: this_year}
      group_by: [{column: quarter, fill: true}]
    rows: [[2026-Q1, 2], [2026-Q2, 1], [2026-Q3, 0], [2026-Q4, 0]]
  fill in a zone:
    policy: {timezone: Europe/Berlin}
    plan:
      select: [{column: paid_at}, *count]
      filters: {column: paid_at, operator: between, value: [2026-04-01, 2026-04-03]}
      group_by: [{column: paid_at, bucket: day, fill: true}]
    rows: [[2026-04-01, 0], [2026-04-02, 1], [2026-04-03, 0]]
  fill beside text and dates:
    plan:
      select: [{column: issued_on}, {function: max, column: note}, {function: min, column: paid_at}]
      filters: {column: issued_on, operator: between, value: [2026-02-01, 2026-03-31]}
      group_by: [{<<: *month, fill: true}]
    rows: [[2026-02, rush_job, "2026-02-11T09:30:00+00:00"], [2026-03, null, null]]
  a left join to a step gives nulls for its constants:
    plan:
      with: [{as: payers, plan: {resource: invoices, select: [{column: customer_id}, {value: 1, as: one}], filters: *paid, distinct: true}}]
      resource: customers
      join: [{resource: payers, type: left, on: {column: payers.customer_id, operator: "=", right: {column: id}}}]
      select: [{column: payers.one}]
      sort: [{column: id}]
    rows: [1, 1, null, null]
  a step's constant finds the rows without a partner:
    plan:
      with: [{as: payers, plan: {resource: invoices, select: [{column: customer_id}, {value: 1, as: flag}], filters: *paid}}]
      resource: customers
      join: [{resource: payers, type: left, on: {column: payers.customer_id, operator: "=", right: {column: id}}}]
      filters: {column: payers.flag, operator: is_null}
    rows: [3, 4]
  a join on an inequality and a path:
    plan:
      resource: lines
      join: [{resource: products, as: dearer, on: {column: dearer.price, operator: ">", right: {column: product.price}}}]
      select: [{column: id}, *count]
      group_by: [{column: id}]
    rows: [[1, 2], [2, 3], [3, 1], [4, 2], [5, 1]]
  a relation test on a joined resource:
    plan:
      resource: customers
      join: [{resource: invoices, as: i, on: {column: i.customer_id, operator: "=", right: {column: id}}}]
      select: [{column: i.id}]
      filters: {relation: i.payments, operator: none}
    rows: [3, 5]
  a join beside a relation's sum:
    plan:
      with: [*spent]
      join: [{resource: spent, on: {column: spent.customer_id, operator: "=", right: {column: customer_id}}}]
      select: [{column: spent.amount}, {function: sum, column: lines.quantity}, *sum]
      group_by: [{column: spent.amount}]
    rows: [[350.5, 36, 350.5], [140, 5, 140], [null, null, null], [9.5, null, 9.5]]
  a join names only roots:
    plan: {join: [{resource: invoice_tags, as: link, on: {column: link.weight, operator: "=", right: {column: id}}}]}
    errors: [join.0.resource unknown_resource invoices]
  a combined plan keeps its own limit:
    plan:
      filters: {column: id, operator: "=", value: 1}
      combine: [{operator: union_all, plan: {resource: invoices, select: [{column: id}], sort: [{column: total}], limit: 1}}]
    rows: [1, 6]
  a total row under groups:
    plan:
      select: [{column: status}, {<<: *sum, as: amount}]
      group_by: [{column: status}]
      combine: [{operator: union_all, plan: {resource: invoices, select: [{value: every status}, *sum]}}]
      sort: [{column: amount, direction: desc}]
    rows: [[every status, 500], [paid, 390.5], [sent, 100], [void, 9.5], [draft, null]]
  dates and instants combine as instants:
    plan:
      select: [{column: issued_on}]
      filters: &first {column: id, operator: "=", value: 1}
      combine: [{operator: union, plan: {resource: invoices, select: [{column: paid_at}], filters: *first}}]
    rows: ["2026-01-15T00:00:00+00:00", "2026-01-20T10:00:00+00:00"]
  pages of a combined plan:
    plan: {combine: [{operator: union_all, plan: {resource: customers, select: [{column: id}]}}], sort: [{column: id}], limit: 5}
    pages: [[1, 1, 2, 2, 3], [3, 4, 4, 5, 6]]
  pages of filled periods:
    plan: {select: [{column: issued_on}], group_by: [{<<: *month, fill: true}], sort: [{column: issued_on}], limit: 4}
    pages: [[2026-01, 2026-02, 2026-03, 2026-04], [2026-05, 2026-06, 2026-07]]
  # Invoice 7, which the caller cannot see, is the only one whose tax is 900.
  no error from a row out of scope:
    plan:
      filters: {left: {function: divide, args: [{value: 1}, {function: subtract, args: [{column: tax}, {value: 900}]}]}, operator: "<", value: 0}
    rows: [1, 2, 3, 4, 6]
