tables:
  things:
    columns:
      {id: integer, big: bigint, exact: decimal, inexact: double, flag: boolean, day: date, clock: time, code: uuid, label: string,
       document: json, bytes: binary}
    rows:
      - [1, 9007199254740992, 12.5, 0.1, true, 2024-02-29, "09:30:00", 0a0b0c0d-0000-4000-8000-000000000001, "7", {a: [1, null]}, !!binary AP8Q]
      - [2, 9007199254740993, -0.0001, 1e100, false, 0001-01-01, "23:59:59", ffffffff-0000-4000-8000-000000000002, "né😀 \"\\\n", [1, two], !!binary ""]
      - [3, -9223372036854775808, 100, -2, null, 9999-12-31, null, null, "", null, null]
  tasks:
    columns: {id: integer, state: integer, stars: integer, settings: json}
    rows:
      - [1, 0, 1, {billing: {tier: gold, seats: 12, trial: false, since: 2026-01-31, rate: 1.5}, pin: "1234"}]
      - [2, 2, 3, {billing: {tier: free, seats: 3, trial: true, since: never, rate: 0.25}}]
      - [3, 1, 3, {billing: {tier: null, seats: many}}]
      - [4, 2, null, null]
      - [5, null, 2, {billing: [1, 2]}]
  ledger:
    columns: {id: integer, amount: decimal, units: bigint}
    rows: [[1, 0.1, 9223372036854775807], [2, 0.2, 9223372036854775807], [3, 0.4, 1]]
  order:
    columns: {id: integer, select: string, Mixed Case: integer}
    rows: [[1, from, 2]]
policy:
  resources:
    things:
      scope: public
      open: true
      columns: {id: {}, big: {}, exact: {}, inexact: {}, flag: {}, day: {}, clock: {}, code: {type: uuid}, label: {}, document: {}, bytes: {}}
    tasks:
      scope: public
      open: true
      columns:
        id: {}
        state: {enum: {todo: 0, doing: 1, done: 2}}
        stars: {enum: [1, 2, 3]}
        tier: {from: settings, path: [billing, tier], type: string}
        seats: {from: settings, path: [billing, seats], type: integer}
        trial: {from: settings, path: [billing, trial], type: boolean}
        since: {from: settings, path: [billing, since], type: date}
        rate: {from: settings, path: [billing, rate], type: number}
    finished:
      table: tasks
      scope: {column: state, operator: "=", value: done}
      columns: {id: {}, state: {enum: {todo: 0, doing: 1, done: 2}}}
    ledger: {scope: public, open: true, columns: {id: {}, amount: {}, units: {}}}
    order: {scope: public, open: true, columns: {select: {}, Mixed Case: {as: mixed, description: Twice one., unit: count}}}
defaults: {resource: things, select: [{column: id}]}
cases:
  integers beyond 2^53 are text: {plan: {select: [{column: big}]}, rows: [9007199254740992, "9007199254740993", "-9223372036854775808"]}
  decimals: {plan: {select: [{column: exact}]}, rows: [12.5, -0.0001, 100]}
  doubles: {plan: {select: [{column: inexact}]}, rows: [0.1, 1e100, -2]}
  booleans: {plan: {select: [{column: flag}], sort: [{column: flag}]}, rows: [false, true, null]}
  dates: {plan: {select: [{column: day}]}, rows: [2024-02-29, 0001-01-01, 9999-12-31]}
  times: {plan: {select: [{column: clock}]}, rows: ["09:30:00", "23:59:59", null]}
  uuids: {plan: {select: [{column: code}]}, rows: [0a0b0c0d-0000-4000-8000-000000000001, ffffffff-0000-4000-8000-000000000002, null]}
  texts: {plan: {select: [{column: label}]}, rows: ["7", "né😀 \"\\\n", ""]}
  JSON is JSON: {plan: {select: [{column: document}]}, rows: [[{a: [1, null]}], [[1, two]], [null]]}
  binary is base64: {plan: {select: [{column: bytes}]}, rows: [AP8Q, "", null]}
  a sum of decimals is exact: {plan: {resource: ledger, select: [{function: sum, column: amount}]}, rows: [0.7]}
  a running sum of decimals is exact:
    plan: {resource: ledger, select: [{function: sum, column: amount, over: {sort: [{column: id}]}}]}
    rows: [0.1, 0.3, 0.7]
  # SQLite has no exact number beyond 64 bits.
  a sum beyond 64 bits:
    plan: {resource: ledger, select: [{function: sum, column: units}]}
    rows: ["18446744073709551615"]
    differs: {sqlite: [~1.8446744073709551615e19]}
  arithmetic beyond 64 bits:
    plan: {select: [{function: abs, column: big}, {function: subtract, args: [{column: big}, {value: 1}]}], filters: {column: id, operator: "=", value: 3}}
    rows: [["9223372036854775808", "-9223372036854775809"]]
    differs: {sqlite: [[~9.223372036854775808e18, ~-9.223372036854775809e18]]}
  reserved words and metadata:
    plan: {resource: order, select: [{column: select}, {column: mixed, as: group}]}
    columns: {select: {}, group: {unit: count, description: Twice one.}}
    rows: [[from, 2]]
  a renamed column has only its new name: {plan: {resource: order, select: [{column: Mixed Case}]}, errors: [select.0.column unknown_column mixed]}

  an integer as 3.0: {plan: {filters: {column: id, operator: "=", value: 3.0}}, rows: [3]}
  an integer as text: {plan: {filters: {column: id, operator: in, value: ["2", "-1"]}}, rows: [2]}
  a large integer keeps its digits: {plan: {filters: {column: big, operator: "=", value: 9007199254740993}}, rows: [2]}
  a large integer as text: {plan: {filters: {column: big, operator: "<", value: "9007199254740993"}}, rows: [1, 3]}
  an integer beyond the column's range: {plan: {filters: {column: id, operator: "<", value: 99999999999999999999}}, rows: [1, 2, 3]}
  a number as text: {plan: {filters: {column: exact, operator: "=", value: "12.50"}}, rows: [1]}
  a number finer than the column: {plan: {filters: {column: exact, operator: ">", value: -0.00011}}, rows: [1, 2, 3]}
  a double: {plan: {filters: {column: inexact, operator: in, value: [0.1, 1e100]}}, rows: [1, 2]}
  a boolean: {plan: {filters: {column: flag, operator: "=", value: true}}, rows: [1]}
  a boolean as 0: {plan: {filters: {column: flag, operator: "=", value: 0}}, rows: [2]}
  a boolean as text: {plan: {filters: {column: flag, operator: "=", value: "FALSE"}}, rows: [2]}
  a boolean as the text 1: {plan: {filters: {column: flag, operator: "!=", value: "1"}}, rows: [2]}
  a number against text is text: {plan: {filters: {column: label, operator: in, value: [7, 0]}}, rows: [1]}
  the empty text: {plan: {filters: {column: label, operator: "=", value: ""}}, rows: [3]}
  like ignores case beyond ASCII: {plan: {filters: {column: label, operator: starts_with, value: NÉ}}, rows: [2]}
  like keeps accents apart: {plan: {filters: {column: label, operator: starts_with, value: ne}}, rows: []}
  like counts characters: {plan: {filters: {column: label, operator: like, value: "N__ %"}}, rows: [2]}
  a time: {plan: {filters: {column: clock, operator: "<=", value: "09:30"}}, rows: [1]}
  a uuid in capitals: {plan: {filters: {column: code, operator: "=", value: 0A0B0C0D-0000-4000-8000-000000000001}}, rows: [1]}
  null tests on JSON: {plan: {filters: {column: document, operator: is_null}}, rows: [3]}
  JSON has no equality: {plan: {filters: {column: document, operator: "=", value: x}}, errors: [filters.operator operator_not_allowed]}
  JSON has no order: {plan: {select: [{column: document}], sort: [{column: document}]}, errors: [sort.0.column column_not_sortable]}

  values of another type:
    plan:
      filters:
        operator: and
        conditions:
          - {column: id, operator: "=", value: 1.5}
          - {column: id, operator: "=", value: "3.0"}
          - {column: id, operator: "=", value: true}
          - {column: exact, operator: "=", value: "1,000"}
          - {column: exact, operator: between, value: [1, NaN]}
          - {column: flag, operator: "=", value: "yes"}
          - {column: flag, operator: "=", value: 2}
          - {column: day, operator: "=", value: 2026-02-29}
          - {column: day, operator: "=", value: 2026-8-6}
          - {column: day, operator: "=", value: 20260806}
          - {column: clock, operator: "=", value: "25:00"}
          - {column: code, operator: in, value: [abc, def]}
          - {column: label, operator: "=", value: "a\0b"}
    errors:
      - filters.conditions.0.value value_type_mismatch
      - filters.conditions.1.value value_type_mismatch
      - filters.conditions.2.value value_type_mismatch
      - filters.conditions.3.value value_type_mismatch
      - filters.conditions.4.value value_type_mismatch
      - filters.conditions.5.value value_type_mismatch
      - filters.conditions.6.value value_type_mismatch
      - filters.conditions.7.value value_type_mismatch
      - filters.conditions.8.value value_type_mismatch
      - filters.conditions.9.value value_type_mismatch
      - filters.conditions.10.value value_type_mismatch
      - filters.conditions.11.value value_type_mismatch
      - filters.conditions.12.value value_type_mismatch
  values of another shape:
    plan:
      filters:
        operator: and
        conditions:
          - {column: id, operator: "=", value: null}
          - {column: id, operator: "="}
          - {column: id, operator: "=", value: [1]}
          - {column: id, operator: in, value: 1}
          - {column: id, operator: in, value: []}
          - {column: id, operator: not_in, value: [1, null]}
          - {column: id, operator: in, value: [[1]]}
          - {column: id, operator: between, value: [1]}
          - {column: id, operator: between, value: [1, 2, 3]}
          - {column: id, operator: is_null, value: true}
          - {column: day, operator: within, value: [today]}
    errors:
      - filters.conditions.0.value invalid_value_shape
      - filters.conditions.1.value invalid_value_shape
      - filters.conditions.2.value invalid_value_shape
      - filters.conditions.3.value invalid_value_shape
      - filters.conditions.4.value invalid_value_shape
      - filters.conditions.5.value invalid_value_shape
      - filters.conditions.6.value invalid_value_shape
      - filters.conditions.7.value invalid_value_shape
      - filters.conditions.8.value invalid_value_shape
      - filters.conditions.9.value invalid_value_shape
      - filters.conditions.10.value invalid_value_shape

  an enum of numbers: {plan: {resource: tasks, filters: {column: stars, operator: in, value: [1, 2]}}, rows: [1, 5]}
  an enum takes its own JSON type: {plan: {resource: tasks, filters: {column: stars, operator: "=", value: "3"}}, errors: [filters.value value_not_in_enum 3]}
  labels in results: {plan: {resource: tasks, select: [{column: state}], sort: [{column: id}]}, rows: [todo, done, doing, done, null]}
  labels in filters: {plan: {resource: tasks, filters: {column: state, operator: not_in, value: [todo, doing]}}, rows: [2, 4]}
  labels sort by their codes:
    plan: {resource: tasks, select: [{column: state}, {function: count}], group_by: [{column: state}], sort: [{column: state}]}
    rows: [[todo, 1], [doing, 1], [done, 2], [null, 1]]
  labels compare by their codes: {plan: {resource: tasks, filters: {column: state, operator: ">", value: todo}}, rows: [2, 3, 4]}
  max of labels: {plan: {resource: tasks, select: [{function: max, column: state}]}, rows: [done]}
  functions see labels:
    plan: {resource: tasks, select: [{function: upper, column: state}, {function: coalesce, args: [{column: state}, {value: none}], as: known}], filters: {column: id, operator: ">", value: 3}}
    rows: [[DONE, done], [null, none]]
  labels pass through a step:
    plan: {with: [{as: step, plan: {resource: tasks, select: [{column: state}]}}], resource: step, select: [{column: state}], filters: {column: state, operator: "=", value: doing}}
    rows: [doing]
  labels in a scope: {plan: {resource: finished}, rows: [2, 4]}
  a code is no label: {plan: {resource: tasks, filters: {column: state, operator: "=", value: 2}}, errors: [filters.value value_not_in_enum]}
  a misspelt label: {plan: {resource: tasks, filters: {column: state, operator: in, value: [todo, Done, x]}}, errors: [filters.value value_not_in_enum done]}
  no sum of labels: {plan: {resource: tasks, select: [{function: sum, column: state}]}, errors: [select.0.function function_not_allowed]}

  JSON fields are typed, and null where they do not fit:
    plan: {resource: tasks, select: [{column: tier}, {column: seats}, {column: trial}, {column: since}, {column: rate}], sort: [{column: id}]}
    rows:
      - [gold, 12, false, 2026-01-31, 1.5]
      - [free, 3, true, null, 0.25]
      - [null, null, null, null, null]
      - [null, null, null, null, null]
      - [null, null, null, null, null]
  a filter on a JSON text: {plan: {resource: tasks, filters: {column: tier, operator: "=", value: gold}}, rows: [1]}
  JSON null is null: {plan: {resource: tasks, filters: {column: tier, operator: is_null}}, rows: [3, 4, 5]}
  a JSON integer compares as a number: {plan: {resource: tasks, filters: {column: seats, operator: ">", value: 4}}, rows: [1]}
  a filter on a JSON boolean: {plan: {resource: tasks, filters: {column: trial, operator: "=", value: true}}, rows: [2]}
  JSON fields group and sum:
    plan: {resource: tasks, select: [{column: tier}, {function: sum, column: seats}], group_by: [{column: tier}], sort: [{column: tier}]}
    rows: [[free, 3], [gold, 12], [null, null]]
  the rest of the JSON column stays hidden: {plan: {resource: tasks, select: [{column: settings}]}, errors: [select.0.column unknown_column]}
