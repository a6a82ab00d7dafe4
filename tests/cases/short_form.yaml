# Each short form, and each habit that is accepted. test_cases.py also runs the other files' plans in the short form.
data: shop
defaults: {resource: invoices}
tables:
  odd:
    columns: {id: integer, "-x": integer, y desc: integer, big: integer, weight: integer, größe: integer, hidden: integer, desc: string}
    rows: [[1, 2, 1, 10, 100, 5, 7, B], [2, 1, 2, 20, 200, 6, 8, A]]
policy:
  resources:
    odd:
      scope: public
      open: true
      columns:
        id: {}
        "-x": {}
        y desc: {}
        big: {as: Size}
        weight: {as: size}
        größe: {}
        desc: {}
        hidden: {as: ID, visible_when: {caller: roles, operator: contains, value: admin}}
    bills:
      table: invoices
      scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
      columns: {id: {}, status: {groupable: true}, note: {}, total: {aggregatable: [sum]}}
    products:
      computed:
        doubled: {term: ["*", price, 2]}
      measures:
        dear: {term: [count, {filters: [price, ">", 10]}]}
  tools:
    above:
      description: Invoices above an amount.
      parameters: {amount: {type: number}, states: {type: [string], required: false}}
      plan: {from: invoices, select: id, filters: [[total, ">", {parameter: amount}], [status, in, {parameter: states}]]}
cases:
  a whole plan:
    plan:
      select: [customer.name, [sum, total, {as: spent}]]
      filters: [[status, "=", paid], [issued_on, within, this_year]]
      sort: [-spent]
    columns: [customer_name, spent]
    rows: [[Ada, 350.5], [Bo, 40]]
  constants and calls: {plan: {select: [[round, ["/", total, 3], 2, {as: a}], [coalesce, tax, 0.5], [concat, status, {value: "!"}]], filters: [id, "=", 1]}, rows: [[33.33, 10, paid!]]}
  arithmetic goes from left to right: {plan: {select: [["-", total, tax, id, 1, {as: a}], ["/", total, 5, 2, {as: b}], ["-", id, {as: c}]], filters: [id, "=", 1]}, rows: [[88, 10, -1]]}
  if: {plan: {select: [[if, [total, ">", 200], {value: large}, [total, ">", 50], {value: fair}, {value: small}, {as: size}]], filters: [id, "<=", 4], sort: id}, rows: [fair, large, fair, small]}
  if without a last result: {plan: {select: [[if, [id, "=", 1], total, {as: x}]], filters: [id, "<=", 2], sort: id}, rows: [100, null]}
  a subplan as a term: {plan: {select: [id, {resource: lines, select: [[count]], filters: [invoice_id, "=", {outer: id}], as: n}], filters: [id, "<=", 2]}, rows: [[1, 3], [2, 1]]}
  a subplan on the right: {plan: {select: id, filters: [total, "=", {resource: invoices, select: [[max, total]]}]}, rows: [2]}
  in a subplan: {plan: {select: id, filters: [id, not in, {from: lines, select: invoice_id}]}, rows: [4, 5, 6]}
  exists: {plan: {select: id, filters: [exists, {resource: lines, filters: [[invoice_id, "=", {outer: id}], [quantity, ">", 9]]}]}, rows: [1]}
  a relation test: {plan: {select: id, filters: [[lines, any], [lines, none, [quantity, ">", 9]]]}, rows: [2, 3]}
  groups of conditions: {plan: {select: id, filters: [or, [not, [status, "!=", void]], [[status, "=", paid], [tax, "<", 5]], [total, is_null]]}, rows: [4, 5, 6]}
  a string on the right is a value: {plan: {select: id, filters: [note, "=", note]}, rows: []}
  even one that is JSON: {plan: {select: id, filters: [note, "!=", '["upper", "note"]']}, rows: [1, 2, 3, 5, 6]}
  a list after in is values: {plan: {select: id, filters: [note, in, [upper, note, rush_job]]}, rows: [3]}
  a column on the right: {plan: {select: id, filters: [id, "=", {column: customer_id}]}, rows: [1, 6]}
  having takes any term: {plan: {select: [status, [count]], having: [[count, ">", 0], [status, in, [paid, void]]]}, rows: [[paid, 3], [void, 1]]}
  each way to sort down: {plan: {select: id, sort: [-customer_id, total DESC, [desc, [abs, id]]], limit: 4}, truncated: true, rows: [6, 5, 3, 4]}
  a direction after its term: {plan: {select: id, sort: [[total, desc]], limit: 1}, truncated: true, rows: [2]}
  nulls beside a direction: {plan: {select: id, sort: [[desc, total, {nulls: first}]], limit: 1}, truncated: true, rows: [5]}
  steps by name: {plan: {with: {a: {resource: invoices, select: [customer_id, [sum, total, {as: spent}]]}, b: {resource: a, select: [[max, spent]]}}, resource: b, select: max_spent}, rows: [350.5]}
  combine: {plan: {select: id, filters: [id, "<", 3], combine: [except, {resource: customers, select: id, filters: [id, "=", 1]}]}, rows: [2]}
  the forms mix: {plan: {select: [{function: round, args: [["/", total, 3], 1]}], filters: {operator: or, conditions: [[id, "=", 1], {left: [abs, id], operator: "=", value: 3}]}}, rows: [33.3, 33.3]}
  a short form as JSON text: {plan: {select: '["id"]', filters: '[["id", "=", 2]]'}, rows: [2]}

  words of SQL: {plan: {resource: (absent), from: invoices, select: [status, [COUNT, "*"]], where: [AND, [id, "<>", 1], [status, NOT IN, [void]], [customer_id, "==", 2], [total, IS NOT NULL]], order_by: {column: status, direction: DESC}, limit: 2.0}, rows: [[sent, 1], [paid, 1]]}
  one value for a list: {plan: {select: id, filters: [status, in, void]}, rows: [6]}
  two ends without brackets: {plan: {select: id, filters: [id, between, 2, 3]}, rows: [2, 3]}
  count with distinct: {plan: {select: [[count, status, {distinct: true}]]}, rows: [4]}
  a column with an alias: {plan: {select: [[id, {as: n}]], filters: [id, "=", 1]}, columns: [n], rows: [1]}

  the list under select is its entries: {plan: {select: [sum, total]}, errors: [select.0 unknown_column]}
  a long column is literal: {plan: {resource: odd, select: id, sort: [{column: "-x"}, {column: y desc}]}, rows: [2, 1]}
  a column named desc: {plan: {resource: odd, select: id, sort: [[lower, desc]]}, rows: [2, 1]}
  names in another case: {plan: {resource: INVOICES, select: [Customer.NAME, [sum, Total, {as: spent}]], filters: [Lines, any], having: [SPENT, ">", 200], sort: -Spent}, columns: [customer_name, spent], rows: [[Ada, 350.5]]}
  a bucket of a name in another case: {plan: {select: [Issued_On, [count]], group_by: [{column: ISSUED_ON, bucket: year}]}, rows: [["2026", 6]]}
  another case beyond ASCII: {plan: {resource: odd, select: GRÖßE}, rows: [5, 6]}
  an exact name wins: {plan: {resource: odd, select: [[sum, Size, {as: a}], [sum, size, {as: b}]]}, rows: [[30, 300]]}
  two names that fit are refused: {plan: {resource: odd, select: SIZE}, errors: [select unknown_column Size]}
  a hidden name is as if absent: {plan: {resource: odd, select: ID}, rows: [1, 2]}
  and is itself where it is visible: {caller: {roles: [admin]}, plan: {resource: odd, select: ID}, rows: [7, 8]}
  a value keeps its case: {plan: {select: id, filters: [status, "=", PAID]}, errors: [filters.2 value_not_in_enum paid]}

  an aggregate in sort implies groups: {plan: {select: status, sort: [[desc, [count]]], limit: 1}, truncated: true, rows: [paid]}
  a bucket is grouped by: {plan: {select: [{column: issued_on, bucket: quarter}, [count]]}, rows: [[2026-Q1, 3], [2026-Q2, 2], [2026-Q3, 1]]}
  a constant implies no groups: {plan: {select: [{value: x, as: x}, [count]], filters: [id, "=", 0]}, rows: [[x, 0]]}
  a window implies no groups: {plan: {select: [status, [count, {as: n}], [sum, n, {as: total, over: {all: true}}]], sort: -n, limit: 1}, truncated: true, rows: [[paid, 3, 6]]}
  an outer term implies no groups: {plan: {select: [{resource: lines, select: [["+", [count], {outer: id}]], filters: [id, "=", 0], as: n}], filters: [id, "=", 4]}, rows: [4]}
  a subplan beside implied groups: {plan: {select: [customer_id, [count], {resource: customers, select: name, filters: [id, "=", {outer: customer_id}]}], filters: [id, "<", 3]}, rows: [[1, 2, Ada]]}
  implied groups need the grant: {plan: {resource: bills, select: [status, note, [sum, total]]}, errors: [select.1 column_not_groupable]}
  implied groups are never one row: {plan: {select: [{resource: lines, select: quantity, having: [[count], ">", 0]}]}, errors: [select.0 invalid_subplan]}
  group_by is taken as whole: {plan: {select: [status, note, [count]], group_by: status}, errors: [select.1 ungrouped_column]}

  errors point into the plan as it was sent:
    plan:
      resource: (absent)
      from: invoices
      select: [id, [round, ["+", tax, 1, totl], 1], [sum, total, {as: "1", filters: [stats, "=", paid]}], [if, [id, "~", 1], 1, {as: x}]]
      where: [[id, ">", 0], [or, [status, "=", payed], [lines, any, [quantiy, ">", 1]]]]
      order_by: [-idd, [desc, [abs, taxx]]]
    errors:
      - select.1.1.3 unknown_column total
      - select.2.2.filters.0 unknown_column status
      - select.3.1.1 operator_not_allowed
      - where.1.1.2 value_not_in_enum paid
      - where.1.2.2.0 unknown_column quantity
      - order_by.0 unknown_column id
      - order_by.1.1.1 unknown_column tax
  an error in a named step: {plan: {with: {a: {from: lines, select: quantiy}}, resource: a, select: id}, errors: [with.a.select unknown_column quantity]}
  an unknown key of a call: {plan: {select: [[sum, total, {sql: x}]]}, errors: [select.0.2.sql unknown_key]}
  a key beside its synonym: {plan: {select: id, filters: [id, "=", 1], where: [id, "=", 2]}, errors: [where unknown_key filters]}
  a call as a string: {plan: {select: ["sum(total)"]}, errors: [select.0 unknown_column]}
  a condition as a string: {plan: {select: id, filters: "id = 1"}, errors: [filters invalid_type]}
  an operator first: {plan: {select: id, filters: [["=", status, paid]]}, errors: [filters.0 invalid_type]}
  too many items: {plan: {select: id, filters: [id, in, 1, 2]}, errors: [filters invalid_type]}
  an or of one list: {plan: {select: id, filters: [or, [[id, "=", 1], [id, "=", 2]]]}, errors: [filters invalid_type]}
  an empty condition is not dropped: {plan: {select: id, filters: [[id, "=", 1], []]}, errors: [filters.1 invalid_type]}
  a number in sort: {plan: {select: id, sort: [1, [desc, 1]]}, errors: [sort.0 invalid_type, sort.1 invalid_type]}
  two directions: {plan: {select: id, sort: [[desc, {column: id, direction: asc}]]}, errors: [sort.0 invalid_value_shape]}
  a text without its value: {plan: {select: [[if, [id, "=", 1], yes, {as: x}]]}, errors: [select.0.2 unknown_column]}

  terms of the policy: {plan: {resource: products, select: [[sum, doubled], dear]}, rows: [[265, 2]]}
  an error in a term of the policy:
    policy: |
      resources:
        products:
          scope: public
          columns: {price: {}}
          computed: {x: {term: ["+", 1, [abs, prize]]}}
    load_errors: ["5:41 unknown_column price"]
  a named tool: {tool: above, plan: {resource: (absent), amount: 50, states: [paid]}, rows: [1, 2]}
  a named tool drops a condition: {tool: above, plan: {resource: (absent), amount: 50}, rows: [1, 2, 3]}
