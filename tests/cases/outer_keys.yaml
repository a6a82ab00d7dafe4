# The outer row in the keys of a subplan's sort, groups and windows.
tables:
  items:
    columns: {id: integer, price: integer}
    rows: [[1, 10], [2, 14], [3, 30]]
policy:
  resources:
    items: {scope: public, open: true, columns: {id: {}, price: {}}}
defaults: {resource: items, sort: [{column: id}]}
anchors:
  gap: &gap {function: abs, args: [{function: subtract, args: [{column: price}, {outer: price}]}]}
  others: &others {column: id, operator: "!=", right: {outer: id}}
cases:
  a sort by the outer row alone:
    plan:
      select:
        - as: it
          plan: {resource: items, select: [{column: id}], sort: [{outer: price}, {column: id, direction: desc}], limit: 1}
    rows: [3, 3, 3]
  a sort by the distance from the outer row:
    plan:
      select:
        - as: nearest
          plan: {resource: items, select: [{column: id}], filters: *others, sort: [*gap], limit: 1}
    rows: [2, 1, 2]
  a sort by that distance where it is selected:
    plan:
      select:
        - as: least
          plan: {resource: items, select: [*gap], filters: *others, sort: [*gap], limit: 1}
    rows: [4, 4, 16]
  a sort by that distance under in:
    plan:
      select: [{column: id}]
      filters:
        left: {function: add, args: [{column: id}, {value: 1}]}
        operator: in
        right: {plan: {resource: items, select: [{column: id}], filters: *others, sort: [*gap], limit: 1}}
    rows: [1]
    unsupported: [mariadb]
  groups by that distance:
    plan:
      select:
        - as: most
          plan: {resource: items, select: [{function: count, as: n}], group_by: [*gap], sort: [{column: n}], limit: 1}
    rows: [1, 1, 1]
  a window sorted by that distance:
    plan:
      select:
        - as: place
          plan:
            resource: items
            select: [{function: rank, over: {sort: [*gap]}}]
            sort: [{column: id}]
            limit: 1
    rows: [1, 2, 3]
    unsupported: [duckdb]
  a sort by the outer row where it is selected:
    plan:
      select: [{as: it, plan: {resource: items, select: [{outer: price}], sort: [{outer: price}], limit: 1}}]
    rows: [10, 14, 30]
  groups by that distance under exists:
    plan:
      select: [{column: id}]
      filters:
        operator: exists
        right:
          plan:
            resource: items
            select: [{function: count}]
            group_by: [{cases: [{when: {left: *gap, operator: "<", value: 5}, then: {value: 1}}]}]
            having: {function: min, column: price, operator: ">", value: 20}
            filters: *others
    rows: [1, 2]
  distinct counts of groups by that distance:
    plan:
      select:
        - as: n
          plan: {resource: items, select: [{function: count}], distinct: true, group_by: [*gap], limit: 1}
    rows: [1, 1, 1]
    unsupported: [sqlite]
