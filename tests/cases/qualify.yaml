# Keeping rows by a window: `qualify` and `with_ties`. The totals are 250.5, 100, 100, 40, 9.5 and null.
data: shop
defaults: {resource: invoices, select: [id]}
anchors:
  - &place [row_number, {over: {partition_by: customer_id, sort: [-total]}}]
cases:
  the first of each group: {plan: {qualify: [*place, "=", 1]}, rows: [2, 3, 5, 6]}
  by an alias: {plan: {select: [id, [rank, {as: r, over: {sort: -total}}]], qualify: [r, "=", 2]}, rows: [[1, 2], [3, 2]]}
  beside a column that is not selected: {plan: {qualify: [total, ">", [avg, total, {over: {partition_by: customer_id}}]]}, rows: [2, 3]}
  windows see the rows before it: {plan: {select: [id, [count, {as: n, over: {all: true}}]], qualify: [*place, "=", 2]}, rows: [[1, 6], [4, 6]]}
  sort and limit come after it: {plan: {qualify: [*place, "=", 1], sort: [-total], limit: 2}, pages: [[2, 3], [6, 5]]}
  distinct comes after it: {plan: {select: [status], distinct: true, qualify: [[rank, {over: {sort: -total}}], "<=", 3], sort: [-status]}, rows: [sent, paid]}
  over groups: {plan: {select: [status], group_by: status, qualify: [[rank, {over: {sort: [[desc, [count]]]}}], "=", 1]}, rows: [paid]}
  over implied groups and legs: {plan: {select: [customer.name, [sum, total], [sum, lines.quantity]], qualify: [[rank, {over: {sort: -sum_total}}], "=", 2]}, rows: [[Bo, 140, 5]]}
  with a subplan: {plan: {qualify: [[*place, "=", 1], [lines, any]]}, rows: [2, 3]}
  in a step: {plan: {with: {top: {resource: invoices, select: [total], qualify: [*place, "=", 1]}}, resource: top, select: [[sum, total]]}, rows: [360]}
  before combine: {plan: {qualify: [*place, "=", 2], combine: [[union, {resource: customers, select: id, filters: [id, "=", 3]}]], sort: [id]}, rows: [1, 3, 4]}
  it needs a window: {plan: {qualify: [total, ">", 1]}, errors: [qualify misplaced_term]}
  it needs the grant to filter: {plan: {qualify: [[*place, "=", 1], [margin, "=", 30]]}, errors: [qualify.1.1 operator_not_allowed]}
  it is no way round grouping: {plan: {select: [status, [count]], qualify: [[rank, {over: {sort: total}}], "=", 1]}, errors: [qualify ungrouped_column]}

  ties at the limit are kept: {plan: {sort: [-total], limit: 2, with_ties: true}, rows: [2, 3, 1]}
  no tie: {plan: {sort: [-total], limit: 1, with_ties: true}, rows: [2]}
  ties after an offset: {plan: {sort: [-total], limit: 1, offset: 1, with_ties: true}, rows: [3, 1]}
  ties of an aggregate: {plan: {select: [customer_id], sort: [[desc, [count]]], limit: 1, with_ties: true}, rows: [2, 1]}
  ties of distinct rows: {plan: {select: [customer_id, status], distinct: true, sort: [customer_id], limit: 2, with_ties: true}, rows: [[1, paid], [2, paid], [2, sent]]}
  ties in pages: {plan: {sort: [-total], limit: 2, with_ties: true}, options: {max_rows: 2}, pages: [[2, 3], [1]]}
  ties after in: {plan: {resource: customers, select: [name], filters: [id, in, {resource: invoices, select: customer_id, sort: -total, limit: 2, with_ties: true}]}, rows: [Ada, Bo]}
  ties are not one row: {plan: {filters: [id, "=", {resource: invoices, select: id, sort: -total, limit: 1, with_ties: true}]}, errors: [filters.2 invalid_subplan]}
  ties need a sort: {plan: {limit: 2, with_ties: true}, errors: [with_ties invalid_type]}
  a filtered step after in:
    plan:
      with: {ranked: {resource: invoices, select: [customer_id, [rank, {as: place, over: {sort: -total}}]]}}
      resource: customers
      filters: [id, in, {resource: ranked, select: customer_id, filters: [place, "<=", 2]}]
    rows: [1, 2]
