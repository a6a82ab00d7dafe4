# A policy that opens nothing, so that each grant is seen alone.
data: shop
policy:
  resources:
    bills:
      table: invoices
      scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
      soft_delete: deleted_at
      columns:
        id: {as: number, sortable: true}
        status: {enum: [draft, sent, paid, void], filterable: ["=", in], groupable: true}
        total: {aggregatable: [sum, max], filterable: [">", between]}
        issued_on: {filterable: [between], groupable_by: [month]}
        note: {filterable: [like]}
        tax: {selectable: false, aggregatable: [sum]}
        margin: {selectable: false, filterable: [">"]}
        paid_at: {}
      relations:
        items: {resource: items, many: true, match: {id: invoice_id}}
    items:
      table: lines
      root: false
      scope: public
      columns: {quantity: {filterable: [">"], aggregatable: [sum]}}
defaults: {resource: bills, select: [{column: number}]}
anchors:
  - &paid {column: status, operator: "=", value: paid}
  - &count {function: count}
cases:
  a listed column is selectable: {plan: {select: [{column: paid_at}], filters: {column: status, operator: "=", value: sent}}, rows: [null]}
  and nothing else:
    plan:
      select: [{function: count, column: paid_at}]
      filters: {column: paid_at, operator: is_null}
      group_by: [{column: paid_at}]
      sort: [{column: paid_at}]
    errors:
      - select.0.function function_not_allowed
      - filters.column column_not_filterable
      - group_by.0.column column_not_groupable
      - sort.0.column column_not_sortable
  an operator that is not granted: {plan: {filters: {column: total, operator: "<", value: 1}}, errors: [filters.operator operator_not_allowed]}
  an operator that is missing: {plan: {filters: {column: total, value: 1}}, errors: [filters.operator operator_not_allowed]}
  an aggregate that is not granted: {plan: {select: [{function: avg, column: total}]}, errors: [select.0.function function_not_allowed]}
  a bucket that is not granted: {plan: {select: [*count], group_by: [{column: issued_on, bucket: day}]}, errors: [group_by.0.bucket bucket_not_allowed]}
  a bucket grant allows plain grouping: {plan: {select: [*count], group_by: [{column: issued_on}]}, rows: [1, 1, 1, 1, 1, 1]}
  between on a date grants within: {plan: {filters: {column: issued_on, operator: within, value: last_month}}, rows: [6]}
  like grants contains: {plan: {filters: {column: note, operator: contains, value: rush}}, rows: [3]}
  an alias needs no sort grant: {plan: {select: [{column: total}], sort: [{column: total}]}, rows: [9.5, 40, 100, 100, 250.5, null]}
  a granted bucket sorts by its alias:
    plan: {select: [{column: issued_on}, {function: sum, column: total}], group_by: [{column: issued_on, bucket: month}], sort: [{column: issued_on}]}
    rows: [[2026-01, 100], [2026-02, 350.5], [2026-04, 40], [2026-07, 9.5]]
  having needs no grant:
    plan: {select: [{function: sum, column: tax, as: taxes}], group_by: [{column: status}], having: [{column: taxes, operator: "<", value: 2}]}
    rows: [0, 1]
  an aggregate needs no select grant: {plan: {select: [{function: sum, column: tax}]}, rows: [40]}
  an aggregate-only column: {plan: {select: [{column: tax}]}, errors: [select.0.column column_not_selectable]}
  a filter-only column filters: {plan: {filters: {column: margin, operator: ">", value: 10}}, rows: [1, 2]}
  a filter-only column does nothing else:
    plan: {select: [{column: margin}, {function: max, column: margin}], sort: [{column: margin}]}
    errors: [select.0.column column_not_selectable, select.1.function function_not_allowed, sort.0.column column_not_sortable]
  counts and filtered aggregates need no new grant: {plan: {select: [*count, {function: sum, column: total, filters: *paid}]}, rows: [[6, 390.5]]}
  distinct and offset need no new grant: {plan: {select: [{column: status}], distinct: true, sort: [{column: status}], offset: 2}, rows: [sent, void]}
  relation tests need no new grant: {plan: {filters: {relation: items, operator: all, filters: {column: quantity, operator: ">", value: 1}}}, rows: [2, 3, 4, 5, 6]}
  no function without computable: {plan: {select: [{function: abs, args: [{column: total}]}]}, errors: [select.0.args.0.column column_not_computable]}
  no step without open:
    plan: {with: [{as: step, plan: {resource: bills, select: [{column: number}]}}], resource: step}
    errors: [with.0.plan.resource resource_not_open]
  no join without open:
    plan: {resource: customers, select: [{column: id}], join: [{resource: bills, as: b, on: {column: b.number, operator: "=", right: {column: id}}}]}
    errors: [join.0.resource resource_not_open]
  no combine without open: {plan: {combine: [{operator: union, plan: {resource: products, select: [{column: id}]}}]}, errors: [combine resource_not_open]}
  no subplan without open: {plan: {filters: {operator: exists, right: {plan: {resource: products}}}}, errors: [filters.right.plan resource_not_open]}

  every error at once, in the order of the clauses:
    plan:
      limit: 0
      sort: [{column: total}]
      having: [{column: nothing_at_all, operator: ">", value: 1}]
      group_by: [{column: note}]
      filters: {operator: and, conditions: [*paid, {operator: or, conditions: [*paid, {column: status, operator: "=", value: payed}]}]}
      select: [{column: totl}, *count, {column: paid_at}]
      groupby: []
    errors:
      - groupby unknown_key group_by
      - select.0.column unknown_column total
      - filters.conditions.1.conditions.1.value value_not_in_enum paid
      - group_by.0.column column_not_groupable
      - having.0.column unknown_alias
      - sort.0.column column_not_sortable
      - limit limit_out_of_range
      - select.2.column ungrouped_column
  an entry gives its unknown keys and then its first failure:
    plan: {select: [{column: totl, function: nonsense, as: "1", colum: x}]}
    errors: [select.0.colum unknown_key column, select.0.column unknown_column total]
  function comes before alias: {plan: {select: [{column: total, function: avg, as: "1"}]}, errors: [select.0.function function_not_allowed]}
  operator comes before value: {plan: {filters: {column: total, operator: "=", value: []}}, errors: [filters.operator operator_not_allowed]}
  direction comes before column: {plan: {sort: [{column: nothing, direction: sideways}]}, errors: [sort.0.direction invalid_value_shape]}
  a failed entry defines no alias:
    plan: {select: [{function: avg, column: total, as: mean}], having: [{column: mean, operator: ">", value: 1}]}
    errors: [select.0.function function_not_allowed, having.0.column unknown_alias]

  a misspelt resource: {plan: {resource: bils}, errors: [resource unknown_resource bills]}
  no resource: {plan: {resource: (absent)}, errors: [resource unknown_resource]}
  a suggestion along a path: {plan: {select: [{column: item.quantity}]}, errors: [select.0.column unknown_column items.quantity]}
  a suggestion for two slips: {plan: {select: [{column: sattuss}]}, errors: [select.0.column unknown_column status]}
  no suggestion beyond half the length: {plan: {select: [{column: stzzzz}]}, errors: [select.0.column unknown_column]}
  a short word with another first letter is another word: {plan: {select: [{column: vote}]}, errors: [select.0.column unknown_column]}
  an unlisted column is neither found nor suggested: {plan: {select: [{column: tenant_id}]}, errors: [select.0.column unknown_column]}
  an enum is exact: {plan: {filters: {column: status, operator: "=", value: PAID}}, errors: [filters.value value_not_in_enum paid]}
  no select: {plan: {select: (absent)}, errors: [select empty_select]}
  an empty select: {plan: {select: []}, errors: [select empty_select]}
  entries of another type: {plan: {select: [null, {column: 1}, {as: x}]}, errors: [select.0 invalid_type, select.1.column invalid_type, select.2.column invalid_type]}
  clauses of another type:
    plan: {filters: 5, group_by: 1, sort: true}
    errors: [filters invalid_type, group_by invalid_type, sort invalid_type]
  bad aliases:
    plan: {select: [{column: total, as: 1st}, {column: total, as: a b}, {column: total, as: "a\n"}, {column: total, as: 'a"'}, {column: total, as: 5}]}
    errors: [select.0.as invalid_value_shape, select.1.as invalid_value_shape, select.2.as invalid_value_shape, select.3.as invalid_value_shape, select.4.as invalid_value_shape]
  a repeated default alias: {plan: {select: [{column: total}, {column: total}]}, errors: [select.1.as duplicate_alias]}
  aliases that differ by case: {plan: {select: [{column: total}, {column: note, as: Total}]}, errors: [select.1.as duplicate_alias]}
  a long alias: {plan: {select: [{column: number, as: &long a_name_that_is_much_longer_than_any_of_the_engines_allows_for_an_identifier}], filters: *paid}, columns: [*long], rows: [1, 2, 4]}
  a direction that is no text: {plan: {sort: [{column: number, direction: -1}]}, errors: [sort.0.direction invalid_value_shape]}
  a group with another operator: {plan: {filters: {operator: neither, conditions: [*paid]}}, errors: [filters.operator invalid_value_shape]}
  a group without conditions: {plan: {filters: {operator: and}}, errors: [filters.conditions invalid_type]}
  a lone blank column is no way to drop a filter: {plan: {filters: {column: ""}}, errors: [filters.column invalid_type]}
  an empty or: {plan: {filters: {operator: or, conditions: []}}, errors: [filters.conditions invalid_type]}
  an empty inner and: {plan: {filters: {operator: or, conditions: [*paid, {operator: and, conditions: []}]}}, errors: [filters.conditions.1.conditions invalid_type]}
  there is no key for SQL: {plan: {select: [{column: number, raw: "1"}], expression: "1"}, errors: [expression unknown_key, select.0.raw unknown_key]}
  an unknown key is refused even when null: {plan: {whatever: null}, errors: [whatever unknown_key]}
  a plan cannot name the caller: {plan: {filters: {column: total, operator: ">", value: {caller: tenant_id}}}, errors: [filters.value invalid_value_shape]}
  a plan cannot name a parameter: {plan: {filters: {column: total, operator: ">", value: {parameter: least}}}, errors: [filters.value invalid_value_shape]}
  a plan cannot ask for deleted rows: {plan: {with_deleted: true}, errors: [with_deleted unknown_key]}
  similar needs a vector column: {plan: {similar: {column: note, text: rush}}, errors: [similar.column unknown_column]}

  null is an absent key:
    plan: {select: [{column: number, function: null, as: null}], filters: null, group_by: null, having: null, sort: null, limit: null}
    rows: [1, 2, 3, 4, 5, 6]
  empty is an absent key:
    plan: {select: [{column: number, function: "", as: ""}], filters: {}, group_by: [], having: [], cursor: ""}
    rows: [1, 2, 3, 4, 5, 6]
  clauses sent as JSON text:
    plan: {select: '[{"column": "number"}]', filters: '{"column": "status", "operator": "=", "value": "paid"}', sort: '[{"column": "number", "direction": "desc"}]'}
    rows: [4, 2, 1]
  a list sent as JSON text: {plan: {filters: {column: status, operator: in, value: '["sent", "void"]'}}, rows: [3, 6]}
  a whole plan sent as JSON text: {plan: '"{\"resource\": \"bills\", \"select\": [{\"function\": \"count\"}]}"', rows: [6]}
  a value that looks like JSON stays text: {plan: {filters: {column: note, operator: like, value: '["rush_job"]'}}, rows: []}
  broken JSON text in a clause: {plan: {filters: '{"column": "status"'}, errors: [filters invalid_type]}
  malformed JSON: {plan: '{"resource": "bills",}', errors: [. invalid_json]}
  text after the plan: {plan: '{"resource": "bills", "select": [{"column": "number"}]} thanks', errors: [. invalid_json]}
  a plan that is a list: {plan: "[]", errors: [. invalid_type]}
  a repeated key: {plan: '{"resource": "bills", "select": [{"column": "number"}], "limit": 1, "limit": 2}', errors: [limit duplicate_key]}
