# Plans that could be read in two ways are refused with a question, and no relation repeats a row unasked.
data: shop
defaults: {resource: invoices}
anchors:
  - &total {function: sum, column: invoice.total}
  - &big {column: lines.quantity, operator: ">", value: 2}
  - &statuses {select: [{column: status}, {function: count, over: {}, as: n}], group_by: [{column: status}], sort: [{column: status}]}
tables:
  accounts:
    columns: {id: integer, balance: integer, count: integer}
    rows: [[1, 100, 7], [2, 30, 5], [3, 1, 6]]
  cards:
    columns: {id: integer, account_id: integer, kind: string, cap: integer}
    rows: [[1, 1, debit, 10], [2, 1, debit, 20], [3, 2, credit, 5]]
  memos:
    columns: {account_id: integer, amount: integer}
    key: []
    rows: [[1, 4], [1, 4], [3, 9]]
policy:
  resources:
    lines:
      measures: {invoiced: {term: *total}, invoiced_once: {term: {<<: *total, per: invoice}}}
    accounts:
      scope: public
      open: true
      columns: {id: {}, balance: {}, count: {}}
      relations: {card: {resource: cards, match: {id: account_id}}}
    cards:
      scope: public
      open: true
      columns: {kind: {}, cap: {}}
    memos:
      scope: public
      open: true
      columns: {amount: {}}
      relations: {cards: {resource: cards, many: true, match: {account_id: account_id}}}
cases:
  a sum beyond a shared to-one relation: {plan: {resource: lines, select: [*total]}, errors: [select.0.per ambiguous_aggregate]}
  a count and a mean there:
    plan: {select: [{function: count, column: customer.name}, {function: avg, column: lines.product.price}]}
    errors: [select.0.per ambiguous_aggregate, select.1.per ambiguous_aggregate]
  a function of such columns:
    plan: {resource: lines, select: [{function: sum, args: [{function: add, args: [{column: invoice.total}, {column: invoice.tax}]}]}]}
    errors: [select.0.per ambiguous_aggregate]
  the same in having and sort:
    plan: {resource: lines, select: [{column: product_id}], group_by: [{column: product_id}], having: [{<<: *total, operator: ">", value: 1}], sort: [*total]}
    errors: [having.0.per ambiguous_aggregate, sort.0.per ambiguous_aggregate]
  per says which rows count once:
    plan: {resource: lines, select: [{<<: *total, per: invoice, as: once}, {<<: *total, per: lines, as: again}, {function: sum, column: quantity}]}
    rows: [[450.5, 750.5, 41]]
  per counts a row once in each group:
    plan: {resource: lines, select: [{column: product.type}, {<<: *total, per: invoice}], group_by: [{column: product.type}], sort: [{column: product.type}]}
    rows: [[service, 200], [widget, 350.5], [null, 100]]
  per in having:
    plan: {resource: lines, select: [{function: count}], having: [{<<: *total, per: invoice, operator: "=", value: 450.5}]}
    rows: [6]
  per beyond a to-many relation:
    plan: {select: [{function: sum, column: lines.product.price, per: lines.product, as: a}, {function: sum, column: lines.product.price, per: lines, as: b}]}
    rows: [[52.5, 104.5]]
  a count of related rows: {plan: {select: [{function: count, per: customer, as: a}, {function: count, per: tags, as: b}, {function: count, per: tags.pivot, as: c}]}, rows: [[3, 2, 3]]}
  a parent's value for each child: {plan: {select: [{function: sum, column: total, per: lines}]}, rows: [750.5]}
  a product with the row's own column is not ambiguous:
    plan: {resource: lines, select: [{function: sum, args: [{function: multiply, args: [{column: quantity}, {column: product.price}]}]}]}
    rows: [190]
  repeats change no min, max or count_distinct:
    plan: {resource: lines, select: [{function: max, column: invoice.total}, {function: count_distinct, column: invoice.id}]}
    rows: [[250.5, 3]]
  a measure keeps its meaning: {plan: {resource: lines, select: [{column: invoiced}, {column: invoiced_once}]}, rows: [[750.5, 450.5]]}
  a named tool keeps its meaning:
    policy: {tools: {invoiced: {description: The total for each line., plan: {resource: lines, select: [*total]}}}}
    tool: invoiced
    plan: {resource: (absent)}
    rows: [750.5]
  per cannot stand above the values: {plan: {select: [{function: sum, column: lines.quantity, per: invoices}]}, errors: [select.0.per invalid_arguments]}
  per cannot be a row that the values differ in: {plan: {resource: lines, select: [{function: sum, column: quantity, per: invoice}]}, errors: [select.0.column fan_out_aggregate]}
  per names a relation: {plan: {resource: lines, select: [{<<: *total, per: invoce}]}, errors: [select.0.per unknown_relation invoice]}
  per goes with no window: {plan: {resource: lines, select: [{<<: *total, per: invoice, over: {}}]}, errors: [select.0.per unknown_key]}

  a filter on a to-many path repeats no row: {plan: {select: [{column: id}], filters: *big}, rows: [1, 2, 3]}
  its conditions mean one related row:
    plan: {select: [{column: id}], filters: {operator: and, conditions: [*big, {column: lines.product.type, operator: "=", value: service}]}}
    rows: []
  a row without partners meets nulls: {plan: {select: [{column: id}], filters: {column: lines.id, operator: is_null}}, rows: [4, 5, 6]}
  so does a negation:
    plan: {select: [{column: id}], filters: {operator: not, conditions: [{column: lines.id, operator: is_not_null}]}}
    rows: [4, 5, 6]
  but a negated comparison needs a partner:
    plan: {select: [{column: id}], filters: {operator: not, conditions: [*big]}}
    rows: [1, 3]
  an or of two relations:
    plan: {select: [{column: id}], filters: {operator: or, conditions: [*big, {column: payments.amount, operator: ">", value: 1}]}}
    rows: [1, 2, 3, 4]
  an or with the row's own column:
    plan: {select: [{column: id}], filters: {operator: or, conditions: [*big, {column: status, operator: "=", value: void}]}}
    rows: [1, 2, 3, 6]
  two relations in the filters:
    plan: {select: [{column: id}], filters: {operator: and, conditions: [*big, {column: payments.amount, operator: ">", value: 1}, {column: tags.name, operator: "!=", value: x}]}}
    rows: [1, 2]
  a selected relation still gives its rows:
    plan: {select: [{column: id}, {column: payments.amount}], filters: *big}
    rows: [[1, 60], [1, 40], [2, 250.5], [3, null]]
  a step and a window see each row once:
    plan:
      with: [{as: large, plan: {resource: invoices, select: [{column: total}, {function: count, over: {}, as: of}], filters: *big}}]
      resource: large
      select: [{function: sum, column: total}, {function: max, column: of}]
    rows: [[450.5, 3]]
  pages hold each row once: {plan: {select: [{column: id}], filters: *big, sort: [{column: id}], limit: 2}, pages: [[1, 2], [3]]}
  rows without a key keep their twins and no more:
    plan: {resource: memos, select: [{column: amount}], filters: {column: cards.kind, operator: "=", value: debit}}
    rows: [4, 4]
  and can be added up:
    plan: {resource: memos, select: [{function: sum, column: amount}], filters: {column: cards.kind, operator: "=", value: debit}}
    rows: [8]

  a to-one relation with two matches inflates no group:
    plan: {resource: accounts, select: [{column: card.kind}, {function: sum, column: balance}, {function: count}], group_by: [{column: card.kind}]}
    rows: [[credit, 30, 1], [debit, 100, 1], [null, 1, 1]]
  nor an aggregate beside its own:
    plan: {resource: accounts, select: [{function: sum, column: balance}, {function: sum, column: card.cap}]}
    rows: [[131, 35]]
  nor the rows that it filters:
    plan: {resource: accounts, select: [{column: id}], filters: {column: card.kind, operator: "=", value: debit}}
    rows: [1]
  pages hold each of its matches:
    plan: {resource: accounts, select: [{column: id}, {column: card.cap}], sort: [{column: id}], limit: 1}
    policy: {cursor_secret: 0123456789abcdef0123456789abcdef}
    pages: [[[1, 10]], [[1, 20]], [[2, 5]], [[3, null]]]

  an empty over on a grouped count: {plan: *statuses, errors: [select.1.over ambiguous_window]}
  an over of empty keys:
    plan: {<<: *statuses, select: [{column: status}, {function: sum, column: total, over: {partition_by: [], sort: []}}]}
    errors: [select.1.over ambiguous_window]
  an empty over on an alias that is also a column:
    plan: {<<: *statuses, select: [{function: sum, column: total, as: total}, {function: avg, column: total, over: {}}]}
    errors: [select.1.over ambiguous_window]
  all says that the groups are meant:
    plan: {<<: *statuses, select: [{column: status, over: {}}, {function: count, over: {all: true}}]}
    rows: [[draft, 4], [paid, 4], [sent, 4], [void, 4]]
  all stands alone: {plan: {select: [{function: count, over: {all: true, sort: [{column: id}]}}]}, errors: [select.0.over.all invalid_value_shape]}

  a default alias that is also a column:
    plan: {select: [{column: id}, {column: customer.id}], sort: [{column: customer_id}]}
    errors: [sort.0.column ambiguous_alias]
  the same in a window:
    plan: {select: [{column: customer.id}, {function: rank, over: {sort: [{column: customer_id}]}}]}
    errors: [select.1.over.sort.0.column ambiguous_alias]
  the same in having:
    plan: {resource: accounts, select: [{function: count}], group_by: [{column: count}], having: [{column: count, operator: ">", value: 5}]}
    errors: [having.0.column ambiguous_alias]
  a column that grouping took away hides nothing:
    plan: {select: [{column: customer.id}], group_by: [{column: customer.id}], sort: [{column: customer_id}]}
    rows: [1, 2, 3, null]

  the next thirty days: {now: "2026-01-15T12:00:00Z", plan: {select: [{column: id}], filters: {column: issued_on, operator: within, value: next_30_days}}, rows: [1, 2]}
  the next hours: {now: "2026-02-11T08:00:00Z", plan: {select: [{column: id}], filters: {column: paid_at, operator: within, value: next_2_hours}}, rows: [2]}
  tomorrow: {now: "2026-02-27T12:00:00Z", plan: {select: [{column: id}], filters: {column: issued_on, operator: within, value: tomorrow}}, rows: [3]}
  next quarter: {now: "2026-02-27T12:00:00Z", plan: {select: [{column: id}], filters: {column: issued_on, operator: within, value: next_quarter}}, rows: [4, 5]}
  a suggestion keeps the direction of time:
    plan:
      select: [{column: id}]
      filters:
        operator: or
        conditions:
          - {column: issued_on, operator: within, value: in 30 days}
          - {column: issued_on, operator: within, value: upcoming_week}
          - {column: issued_on, operator: within, value: previous_month}
          - {column: issued_on, operator: within, value: 30 days}
          - {column: issued_on, operator: within, value: last_year_to_date}
    errors:
      - filters.conditions.0.value unknown_time_window next_30_days
      - filters.conditions.1.value unknown_time_window next_week
      - filters.conditions.2.value unknown_time_window last_month
      - filters.conditions.3.value unknown_time_window
      - filters.conditions.4.value unknown_time_window
  a word of SQL is translated: {plan: {select: [{function: mean, column: total}], orderby: [{column: id}]}, errors: [orderby unknown_key sort, select.0.function function_not_allowed avg]}
  nothing of another meaning is suggested:
    plan:
      select: [{column: issued_by}]
      filters: {operator: or, conditions: [{column: status, operator: "=", value: unpaid}, {column: status, operator: "=", value: not_sent}, {column: id, operator: not_between, value: [1, 2]}]}
    errors:
      - select.0.column unknown_column
      - filters.conditions.0.value value_not_in_enum
      - filters.conditions.1.value value_not_in_enum
      - filters.conditions.2.operator operator_not_allowed
