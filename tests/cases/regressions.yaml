# Faults that the generated tests found, shrunk.
tables:
  items:
    columns: {id: integer, tenant_id: integer, name: string, size: bigint, price: decimal, day: date, cutoff: time}
    rows:
      - [1, 1, bolt, 2, 0.5, 2026-03-01, "08:05:09"]
      - [2, 1, nut, 0, 2.5, 2026-03-03, "23:59:59"]
      - [3, 1, nut, -9223372036854775808, null, null, null]
      - [4, 2, cog, 5, 10, 2026-03-02, "12:00:00"]
  parts:
    columns: {id: integer, item_id: integer, name: string}
    rows: [[1, 2, thread]]
  visits:
    columns: {id: integer, at: datetime, slot: time}
    rows: [[1, 2026-03-28 22:00:00, null], [2, 2026-03-29 22:00:00, null], [3, null, "00:00:00"]]
policy:
  caller: {tenant_id: integer}
  resources:
    items:
      scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
      open: true
      columns: {id: {}, name: {}, size: {}, price: {}, day: {}, cutoff: {}}
      relations: {parts: {resource: parts, many: true, match: {id: item_id}}}
    parts:
      scope: {through: item}
      open: true
      columns: {id: {}, name: {}}
      relations: {item: {resource: items, match: {item_id: id}}}
    visits: {scope: public, open: true, columns: {id: {}, at: {}, slot: {}}}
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
  a null on the right of except removes no key:
    plan:
      select: [{column: id}]
      combine: [{operator: except, plan: &null_only {resource: items, select: [{column: parts.id}], filters: {column: id, operator: "=", value: 1}}}]
    rows: [1, 2, 3]
  a null on the right of intersect keeps no key:
    plan: {select: [{column: id}], combine: [{operator: intersect, plan: *null_only}]}
    rows: []
  max along a returning path sees no row where there is no child:
    plan:
      select: [{column: id}, {function: max, args: [{function: coalesce, args: [{column: parts.item.name}, {value: none}]}], as: name}]
      group_by: [{column: id}]
    rows: [[1, null], [2, nut], [3, null]]
  distinct groups sort by a subplan:
    plan:
      select: [{plan: {resource: parts, select: [{function: count}], filters: {column: item.name, operator: "=", right: {outer: name}}}, as: parts}]
      group_by: [{column: name}]
      distinct: true
      sort: [{column: parts, direction: desc}]
    rows: [1, 0]
  distinct groups sort by a subplan that reads none of them:
    plan:
      select: [{plan: {resource: parts, select: [{function: count}]}, as: parts}]
      group_by: [{column: name}]
      distinct: true
      sort: [{column: parts}]
    rows: [1]
  nullif of a datetime is a datetime:
    plan:
      select: [{function: month, args: [{function: nullif, args: [{function: from_unix, column: size}, {function: now}]}], as: month}]
      filters: {column: id, operator: "=", value: 1}
    rows: [1]
  count_distinct of a constant null is 0:
    plan: {select: [{function: count_distinct, args: [{function: nullif, args: [{value: 1}, {value: 1}]}], as: kinds}]}
    rows: [0]
  a local date that rules a group out:
    policy: {timezone: Asia/Kolkata}
    plan:
      with: [{as: last, plan: {resource: visits, select: [{column: id}, {function: max, column: at, as: at}], group_by: [{column: id}]}}]
      resource: last
      select: [{column: id}]
      filters: {left: {function: day, column: at}, operator: "=", value: 30}
    rows: [2]
  a filled step inside an aggregate:
    plan:
      with: [{as: days, plan: {resource: items, select: [{column: day}, {function: count, as: n}], group_by: [{column: day, bucket: day, fill: true}]}}]
      select:
        - {function: count, filters: {column: id, operator: in, right: {plan: {resource: days, select: [{column: n}]}}}, as: n}
    rows: [1]
    unsupported: [mariadb]
  null times are one group:
    plan: {resource: visits, select: [{column: slot}, {function: count_distinct, column: id}], group_by: [{column: slot}]}
    rows: [[null, 2], ["00:00:00", 1]]
  null times are one partition, and tie:
    plan:
      resource: visits
      select:
        - {function: row_number, over: {partition_by: [{column: slot}], sort: [{column: id}]}, as: n}
        - {function: dense_rank, over: {sort: [{column: slot, nulls: first}]}, as: place}
      sort: [{column: id}]
    rows: [[1, 1], [2, 1], [1, 2]]
  three windows that cannot share a sort:
    plan:
      select:
        - {function: row_number, over: {sort: [{function: abs, column: price}, {column: id}]}, as: by_price}
        - {function: row_number, over: {partition_by: [{column: name}], sort: [{column: id, direction: desc}]}, as: n}
        - {function: count, over: {}, as: of}
      sort: [{column: id}]
    rows: [[1, 1, 3], [2, 2, 3], [3, 1, 3]]
  ranks sorted by a constant all tie:
    plan:
      select:
        - {function: rank, over: {sort: [{function: today}]}, as: a}
        - {function: dense_rank, over: {sort: [{function: today}]}, as: b}
        - {function: percent_rank, over: {sort: [{function: today}]}, as: c}
    rows: [[1, 1, 0], [1, 1, 0], [1, 1, 0]]
  a row has no neighbour in a partition of one, sorted by a constant:
    plan:
      select:
        - {function: lag, column: id, over: {partition_by: [{column: id}], sort: [{function: today}]}, as: a}
        - {function: lead, column: id, over: {partition_by: [{column: id}], sort: [{function: today}]}, as: b}
        - {function: first_value, column: id, over: {partition_by: [{column: id}], sort: [{function: today}]}, as: c}
        - {function: row_number, over: {partition_by: [{column: id}], sort: [{function: today}]}, as: d}
        - {function: ntile, args: [{value: 2}], over: {partition_by: [{column: id}], sort: [{function: today}]}, as: e}
      sort: [{column: id}]
    rows: [[null, null, 1, 1, 1], [null, null, 2, 1, 1], [null, null, 3, 1, 1]]
  a datetime is spelled in capitals:
    plan:
      select: [{function: to_datetime, args: [{function: lower, args: [{value: "2026-03-29T23:30:00-05:00"}]}], as: at}]
      filters: {column: id, operator: "=", value: 1}
    rows: [null]
  an aggregate of texts that are all values:
    plan:
      select:
        - {function: max, args: [{function: greatest, args: [{value: bolt}, {value: cog}]}], as: a}
        - {function: max, args: [{value: bolt}], as: b}
        - {function: max, args: [{cases: [{when: {column: id, operator: "=", value: 1}, then: {value: x}}], else: {value: b}}], as: c}
        - {function: min, args: [{function: coalesce, args: [{value: bolt}, {value: cog}]}], as: d}
    rows: [[cog, bolt, x, bolt]]
  the smallest integer, read as a number, has a size:
    plan:
      select: [{column: id}]
      filters: {function: abs, args: [{function: to_number, column: size}], operator: ">", value: 0}
      sort: [{column: id}]
    rows: [1, 3]
  a constant is one distinct value:
    plan: {select: [{function: count}, {function: count_distinct, args: [{function: today}], as: days}]}
    rows: [[3, 1]]
  a constant from a step is one distinct value:
    plan:
      with: [{as: marked, plan: {resource: items, select: [{column: id}, {value: bolt, as: mark}]}}]
      resource: marked
      select: [{function: count}, {function: count_distinct, column: mark}]
    rows: [[3, 1]]
