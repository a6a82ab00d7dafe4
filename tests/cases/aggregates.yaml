data: shop
defaults: {resource: invoices}
anchors:
  - &count {function: count}
  - &sum {function: sum, column: total}
  - &paid {column: status, operator: "=", value: paid}
  - &nothing {column: id, operator: "<", value: 0}
  - &by_customer {select: [{column: customer_id}, {function: sum, column: total, as: spent}], group_by: [{column: customer_id}]}
cases:
  the base aggregates and their default aliases:
    plan:
      select: &six
        - {function: sum, column: total}
        - {function: avg, column: total}
        - {function: min, column: total}
        - {function: max, column: total}
        - {function: count, column: total}
        - {function: count_distinct, column: total}
        - {function: count}
    columns:
      sum_total: {unit: "currency:USD"}
      avg_total: {unit: "currency:USD"}
      min_total: {unit: "currency:USD"}
      max_total: {unit: "currency:USD"}
      count_total: {}
      count_distinct_total: {}
      count: {}
    rows: [[500, 100, 9.5, 250.5, 5, 4, 6]]
  over no rows: {plan: {select: *six, filters: *nothing}, rows: [[null, null, null, null, 0, 0, 0]]}
  over nulls alone: {plan: {select: *six, filters: {column: id, operator: "=", value: 5}}, rows: [[null, null, null, null, 0, 0, 1]]}
  the mean of integers is not rounded: {plan: {resource: lines, select: [{function: avg, column: quantity}]}, rows: [~6.8333333333]}
  min and max keep the type:
    plan: {select: [{function: min, column: issued_on}, {function: max, column: paid_at}, {function: min, column: status}]}
    rows: [[2026-01-15, "2026-04-01T23:59:59+00:00", draft]]
  median:
    plan: {select: [{function: median, column: total}, {function: median, column: tax}]}
    rows: [[100, 4]]
  median interpolates: {plan: {resource: lines, select: [{function: median, column: quantity}]}, rows: [4]}
  median of nothing: {plan: {select: [{function: median, column: total}], filters: *nothing}, rows: [null]}
  percentile:
    plan:
      select:
        - {function: percentile, args: [{column: tax}, {value: 0}], as: least}
        - {function: percentile, args: [{column: tax}, {value: 0.875}], as: high}
        - {function: percentile, args: [{column: tax}, {value: 1}], as: most}
    rows: [[0, 17.5, 25]]
  percentile beyond 1: {plan: {select: [{function: percentile, args: [{column: tax}, {value: 90}]}]}, errors: [select.0.args invalid_arguments]}
  # The squares about the mean of 8 add up to 422, and the root of 422 / 4 is 10.27.
  stddev is that of a sample: {plan: {select: [{function: stddev, column: tax}]}, rows: [~10.2713192921]}
  stddev of one value: {plan: {select: [{function: stddev, column: tax}], filters: {column: id, operator: "=", value: 1}}, rows: [null]}
  join_text in byte order without nulls:
    plan: {select: [{function: join_text, column: note}]}
    rows: ['50% off, C:\temp, First order, first ORDER again, rush_job']
  join_text of nothing: {plan: {select: [{function: join_text, column: note}], filters: *nothing}, rows: [null]}
  an aggregate of a term: {plan: {select: [{function: sum, args: [{function: subtract, args: [{column: total}, {column: tax}]}], as: net}]}, rows: [460]}
  a term of aggregates: {plan: {select: [{function: divide, args: [{function: sum, column: tax}, *sum], as: rate}]}, rows: [~0.08]}

  grouped:
    plan: {select: [{column: status}, *count, *sum], group_by: [{column: status}]}
    rows: [[paid, 3, 390.5], [sent, 1, 100], [draft, 1, null], [void, 1, 9.5]]
  null is a group:
    plan: {resource: customers, select: [{column: country}, *count], group_by: [{column: country}], sort: [{column: country}]}
    rows: [[DE, 1], [US, 2], [null, 1]]
  two keys:
    plan: {select: [{column: customer_id}, {column: status}, *count], group_by: [{column: customer_id}, {column: status}]}
    rows: [[1, paid, 2], [2, paid, 1], [2, sent, 1], [3, draft, 1], [6, void, 1]]
  a key need not be selected: {plan: {select: [*count], group_by: [{column: customer_id}]}, rows: [2, 2, 1, 1]}
  groups without an aggregate: {plan: {select: [{column: status}], group_by: [{column: status}]}, rows: [paid, sent, draft, void]}
  no rows make no groups: {plan: {select: [*count], group_by: [{column: status}], filters: *nothing}, rows: []}
  grouped by a term with a value in it:
    plan:
      select: [{function: modulo, args: [{column: id}, {value: 2}], as: odd}, *count]
      group_by: [{function: modulo, args: [{column: id}, {value: 2}]}]
    rows: [[0, 3], [1, 3]]
  grouped by an alias:
    plan:
      select: [{cases: [{when: *paid, then: {value: done}}], else: {value: open}, as: state}, *sum]
      group_by: [{column: state}]
    rows: [[done, 390.5], [open, 109.5]]
  group_by means the column before the alias:
    plan: {select: [{function: max, column: total, as: status}], group_by: [{column: status}]}
    rows: [250.5, 100, null, 9.5]
  grouping by the key frees the other columns:
    plan: {resource: customers, select: [{column: name}, {function: count, column: invoices.id}], group_by: [{column: id}]}
    rows: [[Ada, 2], [Bo, 2], [Cy, 1], [Di, 0]]
  sorted by an aggregate that is not selected:
    plan: {select: [{column: status}], group_by: [{column: status}], sort: [{function: sum, column: total, direction: desc}]}
    rows: [paid, sent, void, draft]
  sorted by an aggregate's alias:
    plan: {<<: *by_customer, sort: [{column: spent}], limit: 2}
    rows: [[6, 9.5], [2, 140]]
    truncated: true
  filters on an aggregate drop no group:
    plan:
      select: [{column: customer_id}, {function: count, filters: *paid, as: paid}, {function: sum, column: total, filters: *paid}, *count]
      group_by: [{column: customer_id}]
    rows: [[1, 2, 350.5, 2], [2, 1, 40, 2], [3, 0, null, 1], [6, 0, null, 1]]
  filters on count_distinct: {plan: {select: [{function: count_distinct, column: customer_id, filters: *paid}]}, rows: [2]}

  having equal: {plan: {<<: *by_customer, having: [{column: spent, operator: "=", value: 140}]}, rows: [[2, 140]]}
  having not equal: {plan: {<<: *by_customer, having: [{column: spent, operator: "!=", value: 140}]}, rows: [[1, 350.5], [6, 9.5]]}
  having greater: {plan: {<<: *by_customer, having: [{column: spent, operator: ">", value: 140}]}, rows: [[1, 350.5]]}
  having less: {plan: {<<: *by_customer, having: [{column: spent, operator: "<", value: 140}]}, rows: [[6, 9.5]]}
  having between: {plan: {<<: *by_customer, having: [{column: spent, operator: between, value: [9.5, 140]}]}, rows: [[2, 140], [6, 9.5]]}
  having is_null: {plan: {<<: *by_customer, having: [{column: spent, operator: is_null}]}, rows: [[3, null]]}
  having entries all hold:
    plan: {<<: *by_customer, having: [{column: spent, operator: ">=", value: 140}, {column: spent, operator: "<=", value: 140}, {column: spent, operator: is_not_null}]}
    rows: [[2, 140]]
  having converts its value:
    plan: {<<: *by_customer, having: [{column: spent, operator: ">", value: "99"}]}
    rows: [[1, 350.5], [2, 140]]
  having a group:
    plan: {<<: *by_customer, having: {operator: or, conditions: [{column: spent, operator: ">", value: 200}, {column: spent, operator: is_null}]}}
    rows: [[1, 350.5], [3, null]]
  having an aggregate that is not selected:
    plan: {<<: *by_customer, having: [{left: *count, operator: ">", value: 1}]}
    rows: [[1, 350.5], [2, 140]]
  having two terms:
    plan: {<<: *by_customer, having: [{left: {function: min, column: total}, operator: "=", right: {function: max, column: total}}]}
    rows: [[6, 9.5]]
  having an alias that is also a column:
    plan: {select: [{function: sum, column: total, as: tax}], group_by: [{column: customer_id}], having: [{column: tax, operator: ">", value: 100}]}
    rows: [350.5, 140]
  having on a date:
    plan:
      select: [{function: max, column: issued_on, as: last}]
      group_by: [{column: customer_id}]
      having: [{column: last, operator: "<", value: 2026-04-30}]
    rows: [2026-02-10, 2026-04-01]
  having without groups: {plan: {select: [*count], having: [{column: count, operator: ">", value: 6}]}, rows: []}
  having checks its value: {plan: {<<: *by_customer, having: [{column: spent, operator: ">", value: lots}]}, errors: [having.0.value value_type_mismatch]}
  having takes no list: {plan: {<<: *by_customer, having: [{column: spent, operator: in, value: [1]}]}, errors: [having.0.operator operator_not_allowed]}
  having a misspelt alias: {plan: {<<: *by_customer, having: [{column: spend, operator: ">", value: 1}]}, errors: [having.0.column unknown_alias spent]}
  having a plain column: {plan: {<<: *by_customer, having: [{column: customer_id, operator: ">", value: 1}]}, errors: [having.0.column unknown_alias]}

  a column outside the groups: {plan: {select: [{column: note}], group_by: [{column: status}]}, errors: [select.0.column ungrouped_column]}
  a sort outside the groups: {plan: {<<: *by_customer, sort: [{column: note}]}, errors: [sort.0.column ungrouped_column]}
  an aggregate in filters:
    plan: {select: [*count], filters: {left: *sum, operator: ">", value: 1}}
    errors: [filters.left.function misplaced_term]
  an aggregate in an aggregate: {plan: {select: [{function: max, args: [*sum]}]}, errors: [select.0.args.0.function misplaced_term]}
  an aggregate in group_by: {plan: {select: [*count], group_by: [*sum]}, errors: [group_by.0.function misplaced_term]}
  no sum of a key: {plan: {select: [{function: sum, column: id}]}, errors: [select.0.function function_not_allowed]}
  no sum of text: {plan: {select: [{function: sum, column: note}]}, errors: [select.0.function function_not_allowed]}
  no star: {plan: {select: [{function: count, column: "*"}]}, errors: [select.0.column unknown_column]}

  # Never inflated. Invoice 1 has three lines, two payments and two tags.
  three branches in one plan:
    plan:
      select: [*sum, {function: sum, column: lines.quantity}, {function: sum, column: payments.amount}, {function: count, column: tags.name}, *count]
    columns:
      sum_total: {unit: "currency:USD", per: invoices}
      sum_lines_quantity: {per: lines}
      sum_payments_amount: {per: payments}
      count_tags_name: {per: invoice_tags}
      count: {per: invoices}
    rows: [[500, 41, 390.5, 3, 6]]
  branches by group:
    plan:
      select: [{column: customer.name}, *sum, {function: sum, column: lines.quantity}, {function: avg, column: payments.amount}]
      group_by: [{column: customer.name}]
    rows: [[Ada, 350.5, 36, ~116.8333333333], [Bo, 140, 5, 40], [Cy, null, null, null], [null, 9.5, null, null]]
  a parent counts once for each child's group:
    plan: {select: [{column: lines.product.type}, *sum, *count, {function: sum, column: lines.quantity}], group_by: [{column: lines.product.type}]}
    rows: [[widget, 350.5, 2, 35], [service, 200, 2, 3], [null, 149.5, 4, 3]]
  equal totals of two parents both count:
    plan: {select: [*sum, {function: avg, column: total}, *count], filters: {column: lines.quantity, operator: ">", value: 0}}
    rows: [[450.5, ~150.1666666667, 3]]
  a filter on one branch and a sum on another:
    plan: {select: [{function: sum, column: payments.amount}], filters: {column: lines.quantity, operator: ">=", value: 10}}
    rows: [100]
  grouped by one branch and summed on another:
    plan: {select: [{column: tags.name}, {function: sum, column: lines.quantity}, *sum], group_by: [{column: tags.name}]}
    rows: [[urgent, 36, 350.5], [export, 31, 100], [null, 5, 149.5]]
  a path is the same row in filter and aggregate:
    plan: {select: [{function: sum, column: lines.quantity}, *sum], filters: {column: lines.product.type, operator: "=", value: service}}
    rows: [[3, 200]]
  an aggregate's filters on a child count the parent once:
    plan: {select: [{function: sum, column: total, filters: {column: lines.product.type, operator: "=", value: widget}}, *count]}
    rows: [[350.5, 6]]
  a to-one column adds once for each row that reaches it:
    plan: {resource: lines, select: [{function: sum, column: product.price, per: lines}]}
    columns: {sum_product_price: {per: lines}}
    rows: [104.5]
  a term along one path:
    plan:
      select: [{function: sum, args: [{function: multiply, args: [{column: lines.quantity}, {column: lines.product.price}]}], as: listed}, *sum]
    rows: [[190, 500]]
  a childless parent is no child:
    plan: {select: [{function: sum, args: [{function: coalesce, args: [{column: lines.product.price}, {value: 1000}]}], per: lines, as: listed}]}
    rows: [1104.5]
  two levels of children:
    plan:
      resource: customers
      select: [{column: name}, *count, {function: sum, column: invoices.total}, {function: sum, column: invoices.lines.quantity}]
      group_by: [{column: name}]
    rows: [[Ada, 1, 350.5, 36], [Bo, 1, 140, 5], [Cy, 1, null, null], [Di, 1, null, null]]
  many-to-many ranges over the links:
    plan: {resource: tags, select: [{function: sum, column: invoices.total}, {function: sum, column: invoices.pivot.weight}, *count]}
    rows: [[450.5, 9, 3]]
  having and sort on other branches:
    plan:
      select: [{column: id}, {function: sum, column: lines.quantity}]
      group_by: [{column: id}]
      having: [{left: {function: sum, column: payments.amount}, operator: "<=", value: 100}]
      sort: [{function: count, column: tags.name, direction: desc}]
    rows: [[1, 31], [4, null]]
  min, max and count_distinct beside a branch:
    plan: {select: [{function: max, column: total}, {function: min, column: lines.quantity}, {function: count_distinct, column: tags.name}]}
    rows: [[250.5, 1, 2]]
  stddev and join_text beside a branch:
    plan: {select: [{function: stddev, column: tax}, {function: join_text, column: tags.name}, {function: sum, column: lines.quantity}]}
    rows: [[~10.2713192921, "export, urgent, urgent", 41]]
  median beside a branch:
    plan: {select: [{function: median, column: tax}, {function: sum, column: lines.quantity}]}
    rows: [[4, 41]]
  branches over no rows:
    plan: {select: [*count, {function: sum, column: lines.quantity}, {function: count, column: payments.amount}], filters: *nothing}
    rows: [[0, null, 0]]
  a path that returns the way it came: {plan: {select: [{function: sum, column: lines.invoice.total}]}, errors: [select.0.column fan_out_aggregate]}
  max may return the way it came: {plan: {select: [{function: max, column: lines.invoice.total}]}, rows: [250.5]}
  one term on two branches:
    plan: {select: [{function: sum, args: [{function: multiply, args: [{column: lines.quantity}, {column: payments.amount}]}], as: x}]}
    errors: [select.0.column fan_out_aggregate]

  # With no filter and no scope on the root, an engine may add up the children before it joins them.
  branches of a public root keep their own scopes:
    policy: &every_invoice
      resources:
        bills:
          table: invoices
          scope: public
          open: true
          columns: {id: {}, status: {}}
          relations:
            lines: {resource: lines, many: true, match: {id: invoice_id}}
            bulk: {resource: lines, many: true, match: {id: invoice_id}, scope: {column: quantity, operator: ">=", value: 5}}
            payments: {resource: payments, many: true, match: {id: invoice_id}}
    plan:
      resource: bills
      select: [{column: id}, {function: sum, column: lines.quantity}, {function: count, column: bulk.id}, {function: sum, column: payments.amount}]
      group_by: [{column: id}]
    rows: [[1, 31, 2, 100], [2, 5, 1, 250.5], [3, 5, 0, null], [4, null, 0, 40], [5, null, 0, null], [6, null, 0, null], [7, null, 0, null], [8, null, 0, null]]
  branches of a public root by group:
    policy: *every_invoice
    plan:
      resource: bills
      select:
        - {column: status}
        - *count
        - {function: avg, column: lines.quantity}
        - {function: max, column: lines.quantity}
        - {function: count_distinct, column: lines.product_id}
        - {function: count, column: payments.amount}
      group_by: [{column: status}]
    rows: [[paid, 5, 9, 20, 3, 4], [sent, 1, 2.5, 3, 1, 0], [draft, 1, null, null, 0, 0], [void, 1, null, null, 0, 0]]
  branches of a public root without groups:
    policy: *every_invoice
    plan: {resource: bills, select: [{function: sum, column: lines.quantity}, {function: sum, column: payments.amount}, {function: count, column: bulk.id}]}
    rows: [[41, 390.5, 3]]
