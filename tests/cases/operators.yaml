data: shop
defaults: {resource: invoices, select: [{column: id}]}
cases:
  no filter: {plan: {}, rows: [1, 2, 3, 4, 5, 6]}
  equal: {plan: {filters: {column: total, operator: "=", value: 100}}, rows: [1, 3]}
  equal to a fraction: {plan: {filters: {column: total, operator: "=", value: 250.5}}, rows: [2]}
  not equal leaves out null: {plan: {filters: {column: total, operator: "!=", value: 100}}, rows: [2, 4, 6]}
  greater: {plan: {filters: {column: total, operator: ">", value: 100}}, rows: [2]}
  at least: {plan: {filters: {column: total, operator: ">=", value: 100}}, rows: [1, 2, 3]}
  less: {plan: {filters: {column: total, operator: "<", value: 40}}, rows: [6]}
  at most: {plan: {filters: {column: total, operator: "<=", value: 40}}, rows: [4, 6]}
  in: {plan: {filters: {column: status, operator: in, value: [sent, void]}}, rows: [3, 6]}
  in with a repeat: {plan: {filters: {column: id, operator: in, value: [2, 2, 7, 8]}}, rows: [2]}
  not_in leaves out null: {plan: {filters: {column: total, operator: not_in, value: [100, 9.5]}}, rows: [2, 4]}
  between is inclusive: {plan: {filters: {column: total, operator: between, value: [40, 100]}}, rows: [1, 3, 4]}
  between is not reordered: {plan: {filters: {column: total, operator: between, value: [100, 40]}}, rows: []}
  is_null: {plan: {filters: {column: paid_at, operator: is_null}}, rows: [3, 5, 6]}
  is_not_null: {plan: {filters: {column: paid_at, operator: is_not_null}}, rows: [1, 2, 4]}
  within: {plan: {filters: {column: issued_on, operator: within, value: last_quarter}}, rows: [4, 5]}
  text order: {plan: {resource: products, filters: {column: name, operator: ">", value: bolt}}, rows: [2, 3]}

  like adds no wildcard: {plan: {filters: {column: note, operator: like, value: first}}, rows: []}
  like ignores ASCII case: {plan: {filters: {column: note, operator: like, value: FIRST order%}}, rows: [1, 6]}
  like with _ for one character: {plan: {filters: {column: note, operator: like, value: 5__ off}}, rows: [2]}
  like with an escaped percent: {plan: {filters: {column: note, operator: like, value: '%\%%'}}, rows: [2]}
  like with an escaped underscore: {plan: {filters: {column: note, operator: like, value: '%\_%'}}, rows: [3]}
  like with an escaped backslash: {plan: {filters: {column: note, operator: like, value: '%\\%'}}, rows: [5]}
  like with a lone backslash: {plan: {filters: {column: note, operator: like, value: 'c:\t%'}}, rows: [5]}
  like ending in a backslash: {plan: {filters: {column: note, operator: like, value: '%\'}}, rows: []}
  like has no character classes: {plan: {filters: {column: note, operator: like, value: "[a-z]%"}}, rows: []}
  like anything leaves out null: {plan: {filters: {column: note, operator: like, value: "%"}}, rows: [1, 2, 3, 5, 6]}
  not_like: {plan: {filters: {column: note, operator: not_like, value: "%order%"}}, rows: [2, 3, 5]}
  contains: {plan: {filters: {column: note, operator: contains, value: Order}}, rows: [1, 6]}
  contains takes percent literally: {plan: {filters: {column: note, operator: contains, value: "%"}}, rows: [2]}
  contains takes underscore literally: {plan: {filters: {column: note, operator: contains, value: _}}, rows: [3]}
  contains takes backslash literally: {plan: {filters: {column: note, operator: contains, value: '\'}}, rows: [5]}
  starts_with: {plan: {filters: {column: note, operator: starts_with, value: 50%}}, rows: [2]}
  ends_with: {plan: {filters: {column: note, operator: ends_with, value: order}}, rows: [1]}
  a value stays text: {plan: {filters: {column: note, operator: "=", value: "x' OR '1'='1"}}, rows: []}

  and:
    plan:
      filters: {operator: and, conditions: [&paid {column: status, operator: "=", value: paid}, &large {column: total, operator: ">=", value: 100}]}
    rows: [1, 2]
  or stays inside the scope: {plan: {filters: {operator: or, conditions: [*paid, *large]}}, rows: [1, 2, 3, 4]}
  groups nest:
    plan:
      filters: {operator: and, conditions: [{operator: or, conditions: [*paid, *large]}, {column: customer_id, operator: "=", value: 2}]}
    rows: [3, 4]
  not leaves out unknown: {plan: {filters: {operator: not, conditions: [*large]}}, rows: [4, 6]}
  not negates the conjunction: {plan: {filters: {operator: not, conditions: [*paid, *large]}}, rows: [3, 4, 5, 6]}
  not of not: {plan: {filters: {operator: not, conditions: [{operator: not, conditions: [*large]}]}}, rows: [1, 2, 3]}
  blank keys of other kinds of condition are absent:
    plan: {filters: {column: id, operator: "=", value: 2, conditions: [], relation: "", filters: null}}
    rows: [2]
  an empty root and is no filter: {plan: {filters: {operator: and, conditions: []}}, rows: [1, 2, 3, 4, 5, 6]}

  two columns: {plan: {filters: {column: id, operator: "=", right: {column: customer_id}}}, rows: [1, 6]}
  two columns leave out null: {plan: {filters: {column: total, operator: "!=", right: {column: tax}}}, rows: [1, 2, 3, 4, 6]}
  a term on the left:
    plan: {filters: {left: {function: divide, args: [{column: tax}, {column: total}]}, operator: ">", value: 0.1}}
    rows: [6]
  a term on the right:
    plan: {filters: {column: total, operator: "=", right: {function: multiply, args: [{column: tax}, {value: 10}]}}}
    rows: [1, 4]
  a value on the left: {plan: {filters: {left: {value: 100}, operator: "<", right: {column: total}}}, rows: [2]}
  a value as right: {plan: {filters: {left: {column: total}, operator: "<", right: {value: 40}}}, rows: [6]}
  a function beside column: {plan: {filters: {function: month, column: issued_on, operator: in, value: [2, 7]}}, rows: [2, 3, 6]}
  beside an instant a date is its whole day: {plan: {filters: {column: paid_at, operator: "=", right: {column: issued_on}}}, rows: [4]}
  an instant after a whole day: {plan: {filters: {column: paid_at, operator: ">", right: {column: issued_on}}}, rows: [1, 2]}
  a date before an instant: {plan: {filters: {column: issued_on, operator: "<", right: {column: paid_at}}}, rows: [1, 2]}
  a period: {plan: {filters: {left: {column: issued_on, bucket: month}, operator: "=", value: 2026-02}}, rows: [2, 3]}
  periods in order: {plan: {filters: {left: {column: issued_on, bucket: quarter}, operator: ">", value: 2026-Q1}}, rows: [4, 5, 6]}
  two periods:
    plan: {filters: {left: {column: issued_on, bucket: week}, operator: "=", right: {column: paid_at, bucket: week}}}
    rows: [2, 4]
  unlike types: {plan: {filters: {column: total, operator: "=", right: {column: note}}}, errors: [filters.right invalid_arguments]}
  like between terms: {plan: {filters: {column: note, operator: like, right: {column: status}}}, errors: [filters.right invalid_value_shape]}
  value and right:
    plan: {filters: {column: id, operator: "=", value: 1, right: {column: customer_id}}}
    errors: [filters.right invalid_value_shape]
  a term as value: {plan: {filters: {column: id, operator: "=", value: {column: customer_id}}}, errors: [filters.value invalid_value_shape]}

  ascending with nulls last: {plan: {sort: [{column: total}]}, rows: [6, 4, 1, 3, 2, 5]}
  descending with nulls last: {plan: {sort: [{column: total, direction: desc}, {column: id}]}, rows: [2, 1, 3, 4, 6, 5]}
  ascending with nulls first: {plan: {sort: [{column: total, nulls: first}]}, rows: [5, 6, 4, 1, 3, 2]}
  descending with nulls first: {plan: {sort: [{column: total, direction: desc, nulls: first}, {column: id}]}, rows: [5, 2, 1, 3, 4, 6]}
  two sort keys: {plan: {sort: [{column: customer_id, direction: desc}, {column: issued_on}]}, rows: [6, 5, 3, 4, 1, 2]}
  sort by a term: {plan: {sort: [{function: day, column: issued_on}]}, rows: [4, 2, 1, 3, 5, 6]}
  sort means the alias before the column:
    plan: {select: [{column: tax, as: total}], sort: [{column: total}]}
    rows: [0, 1, 4, 10, 25, null]
  distinct: {plan: {select: [{column: total}], distinct: true, sort: [{column: total}]}, rows: [9.5, 40, 100, 250.5, null]}
  distinct on two columns:
    plan: {select: [{column: customer_id}, {column: status}], distinct: true}
    rows: [[1, paid], [2, sent], [2, paid], [3, draft], [6, void]]
  distinct sorts by what it selects:
    plan: {select: [{column: status}], distinct: true, sort: [{column: total}]}
    errors: [sort.0.column ungrouped_column]
  distinct is a flag: {plan: {distinct: "yes"}, errors: [distinct invalid_type]}

  cases take the first match:
    plan:
      select: [{cases: [{when: *large, then: {value: large}}, {when: *paid, then: {value: paid}}], else: {value: other}, as: size}]
      sort: [{column: id}]
    rows: [large, large, large, paid, other, other]
  cases without else give null:
    plan: {select: [{cases: [{when: *paid, then: {column: total}}], as: taken}], sort: [{column: id}]}
    rows: [100, 250.5, null, 40, null, null]
  cases give booleans:
    plan: {select: [{cases: [{when: *large, then: {value: true}}], else: {value: false}, as: large}], sort: [{column: id}]}
    rows: [true, true, true, false, false, false]
  cases of two types:
    plan: {select: [{cases: [{when: *paid, then: {column: total}}], else: {column: note}, as: mixed}]}
    errors: [select.0.cases invalid_arguments]
  constants:
    plan: {select: [{value: 1, as: a}, {value: 2.5, as: b}, {value: "it's", as: c}, {value: true, as: d}], limit: 1}
    rows: [[1, 2.5, "it's", true]]
    truncated: true
  a constant needs a name: {plan: {select: [{value: 1}]}, errors: [select.0.as invalid_value_shape]}
