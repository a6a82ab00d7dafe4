# Features that are each right alone, and must stay so together.
tables:
  people:
    columns: {id: integer, name: string, born: date}
    rows: [[1, Ada, 1990-03-14], [2, Bo, 1991-03-20], [3, Cy, 1991-04-02]]
  tasks:
    columns: {id: integer, person_id: integer, rank: integer, was: integer, hours: integer, due: date, done_at: datetime}
    rows:
      - [1, 1, 2, 1, 10, 2026-03-01, "2026-03-01 09:30:00"]
      - [2, 1, 0, 2, 30, 2026-03-02, "2026-03-05 00:00:00"]
      - [3, 2, null, 0, 20, 2026-03-03, null]
policy:
  resources:
    people:
      scope: public
      open: true
      columns: {id: {}, name: {}, born: {selectable: false, filterable: ["="], groupable_by: [day, year]}}
    tasks:
      scope: public
      open: true
      columns:
        id: {}
        person_id: {}
        rank: {enum: {low: 0, medium: 1, high: 2}}
        was: {enum: {low: 0, medium: 1, high: 2}}
        hours: {}
        due: {}
        done_at: {}
      measures: {number: {term: {function: count}}}
anchors:
  - &mean [{as: s, plan: {resource: tasks, select: [{function: avg, column: hours, as: mean}]}}]
defaults: {resource: tasks}
cases:
  fill would show the distances between unselectable dates:
    plan: {resource: people, select: [{function: max, column: name}], group_by: [{column: born, bucket: day, fill: true}]}
    errors: [group_by.0.column column_not_selectable]
  a period on the right earns no range test:
    plan:
      resource: people
      select: [{column: name}]
      filters: {left: {value: "1990"}, operator: "=", right: {column: born, bucket: year}}
    errors: [filters.right.column column_not_computable]
  nor does a period in having:
    plan:
      resource: people
      select: [{function: count}]
      group_by: [{column: born, bucket: year}]
      having: [{left: {column: born}, operator: "=", value: "1990"}]
    errors: [having.0.left.column column_not_computable]
  two columns of one enum compare by their codes:
    plan: {select: [{column: id}], filters: {column: rank, operator: ">", right: {column: was}}}
    rows: [1]
  a label beside an enum keeps the order of the codes:
    plan:
      select: [{function: greatest, args: [{function: coalesce, args: [{column: rank}, {value: low}]}, {value: medium}], as: r}]
      sort: [{column: id}]
    rows: [high, medium, medium]
  a union of one enum sorts by its codes:
    plan:
      select: [{column: was}]
      combine: [{operator: union, plan: {resource: tasks, select: [{column: rank}]}}]
      sort: [{column: was}]
    rows: [low, medium, high, null]
  an enum has no order against text:
    plan:
      select: [{column: id}]
      filters: {column: rank, operator: ">", right: {function: to_string, column: hours}}
    errors: [filters.operator operator_not_allowed]
  a measure of a left join skips the missing row:
    plan:
      resource: people
      join: [{resource: tasks, as: t, type: left, on: {column: t.person_id, operator: "=", right: {column: id}}}]
      select: [{column: name}, {column: t.number}]
      group_by: [{column: name}]
      sort: [{column: name}]
    rows: [[Ada, 2], [Bo, 1], [Cy, 0]]
  a datetime is in a subplan of dates on any time of those days:
    plan:
      select: [{column: id}]
      filters: {column: done_at, operator: in, right: {plan: {resource: tasks, select: [{column: due}]}}}
    rows: [1]
  a single row that a left join finds for some rows is no group key:
    plan:
      with: *mean
      join: [{resource: s, type: left, on: {column: hours, operator: ">", right: {column: s.mean}}}]
      select: [{column: person_id}, {function: count}, {column: s.mean}]
      group_by: [{column: person_id}]
    errors: [select.2.column ungrouped_column]
  a single row beside an aggregate:
    plan: {with: *mean, join: [{resource: s}], select: [{function: count}, {column: s.mean}]}
    rows: [[3, 20]]
  a single row beside an aggregate over no rows:
    plan:
      with: *mean
      join: [{resource: s}]
      select: [{function: count}, {column: s.mean}]
      filters: {column: id, operator: "<", value: 0}
    rows: [[0, null]]
  a constant group key that equals a pattern:
    plan:
      resource: people
      select: [{function: count}]
      group_by: [{value: bo}, {column: name}]
      having: [{left: {column: name}, operator: like, value: bo}]
    rows: [1]
