# The salaries are 900, 50, 1500 and null. A plan may learn on which side of 100 and 1000 each lies, and no more.
data: people
anchors:
  - &admin {caller: roles, operator: contains, value: admin}
  - &ids [{column: id}]
  - &count [{function: count}]
  - &guess {column: salary, operator: ">", value: 500}
  - &guessed {resource: people, select: *ids, filters: *guess}
  - &allowed {column: salary, operator: ">", value: 100}
  - &same_row {column: p.id, operator: "=", right: {column: id}}
policy:
  caller: {roles: [string]}
  resources:
    people:
      scope: public
      open: true
      columns:
        id: {}
        salary: {filterable: true, filter_values: [100, 1000]}
        born: {filterable: ["<", between], filter_values: [1980-01-01, 1990-01-01]}
        currency: {filterable: true, filter_values: [EUR]}
      computed:
        band: {term: {cases: [{when: {column: salary, operator: ">=", value: 800}, then: {value: high}}], else: {value: low}}}
        year: {term: {function: year, column: seen}, filterable: [">"], filter_values: [2025]}
      measures:
        well_paid: {term: {function: count, filters: *allowed}}
      relations:
        same: {resource: people, match: {id: id}}
    logins:
      scope: public
      columns: {email: {filterable: ["="], filter_values: [bo@two.example]}, visits: {}}
  tools:
    above:
      description: People above a salary.
      parameters: {least: {type: integer}}
      plan: {resource: people, select: *ids, filters: {column: salary, operator: ">", value: {parameter: least}}}
defaults: {resource: people}
cases:
  a listed value: {plan: {select: *ids, filters: *allowed}, rows: [1, 3]}
  in another spelling: {plan: {select: *ids, filters: {column: salary, operator: between, value: ["100", 1000.0]}}, rows: [1]}
  a test for null: {plan: {select: *ids, filters: {column: salary, operator: is_null}}, rows: [4]}
  a listed date: {plan: {select: *ids, filters: {column: born, operator: between, value: [1980-01-01, 1990-01-01]}}, rows: [3]}
  a listed text: {plan: {select: *ids, filters: {column: currency, operator: not_in, value: [EUR]}}, rows: [3, 4]}
  a listed value on the left: {plan: {select: *ids, filters: {left: {value: 100}, operator: ">", right: {column: salary}}}, rows: [2]}
  a listed value of a computed column: {plan: {select: *ids, filters: {column: year, operator: ">", value: 2025}}, rows: [2, 3]}

  any other value:
    plan:
      select: *ids
      filters:
        operator: or
        conditions:
          - *guess
          - {column: salary, operator: between, value: [100, 500]}
          - {column: salary, operator: in, value: [100, 1000, 900]}
          - {column: salary, operator: "!=", right: {value: 900}}
          - {left: {value: 500}, operator: "<", right: {column: salary}}
          - {left: {column: salary}, operator: "<", value: "500"}
          - {column: born, operator: "<", value: 1990-06-01}
          - {column: currency, operator: "=", value: eur}
          - {column: year, operator: ">", value: 2024}
          - {column: same.salary, operator: ">", value: 500}
          - {relation: same, operator: any, filters: *guess}
          - {relation: same, operator: any, filters: {outer: salary, operator: ">", value: 500}}
          - {operator: exists, right: {plan: *guessed}}
    errors:
      - filters.conditions.0.value value_not_allowed
      - filters.conditions.1.value value_not_allowed
      - filters.conditions.2.value value_not_allowed
      - filters.conditions.3.right.value value_not_allowed
      - filters.conditions.4.left.value value_not_allowed
      - filters.conditions.5.value value_not_allowed
      - filters.conditions.6.value value_not_allowed
      - filters.conditions.7.value value_not_allowed
      - filters.conditions.8.value value_not_allowed
      - filters.conditions.9.value value_not_allowed
      - filters.conditions.10.filters.value value_not_allowed
      - filters.conditions.11.filters.value value_not_allowed
      - filters.conditions.12.right.plan.filters.value value_not_allowed
  a list as text, or on the right:
    plan:
      select: *ids
      filters:
        operator: or
        conditions:
          - {column: salary, operator: between, value: "[100, 500]"}
          - {column: salary, operator: between, right: {value: [100, 500]}}
    errors: [filters.conditions.0.value value_not_allowed, filters.conditions.1.right.value value_not_allowed]
  another label of an enum:
    policy: {resources: {people: {columns: {currency: {enum: {euro: EUR, dollar: USD}, filter_values: [euro]}}}}}
    plan: {select: *ids, filters: {column: currency, operator: "=", value: dollar}}
    errors: [filters.value value_not_allowed]
  in an aggregate's filter, a case and having:
    plan:
      select: [{function: count, filters: *guess}, {cases: [{when: *guess, then: {value: 1}}], as: c}]
      group_by: *ids
      having: [{left: {column: salary}, operator: ">", value: 500}]
    errors: [select.0.filters.value value_not_allowed, select.1.cases.0.when.value value_not_allowed, having.0.value value_not_allowed]
  in a join:
    plan: {select: *ids, join: [{resource: people, as: p, on: {operator: and, conditions: [*same_row, {column: p.salary, operator: ">", value: 500}]}}]}
    errors: [join.0.on.conditions.1.value value_not_allowed]
  in a step and a combined plan:
    plan: {with: [{as: step, plan: *guessed}], select: *ids, combine: [{operator: except, plan: *guessed}]}
    errors: [with.0.plan.filters.value value_not_allowed, combine.0.plan.filters.value value_not_allowed]
  a term on either side:
    plan:
      select: *ids
      filters:
        operator: or
        conditions:
          - {left: {function: add, args: [{column: salary}, {value: 500}]}, operator: ">", value: 1000}
          - {column: salary, operator: ">", right: {function: add, args: [{value: 100}, {value: 100}]}}
          - {column: salary, operator: ">", right: {column: id}}
          - {column: id, operator: "<", right: {column: salary}}
          - {column: salary, operator: ">", right: {plan: {resource: people, select: *count}}}
          - {column: salary, operator: in, right: {plan: {resource: people, select: *ids}}}
          - {column: id, operator: in, right: {plan: {resource: people, select: [{column: salary}]}}}
    errors:
      - filters.conditions.0.left.args.0.column column_not_computable
      - filters.conditions.1.column column_not_computable
      - filters.conditions.2.column column_not_computable
      - filters.conditions.3.right.column column_not_computable
      - filters.conditions.4.column column_not_computable
      - filters.conditions.5.column column_not_computable
      - filters.conditions.6.right.plan.select.0.column column_not_selectable
  windows, buckets and patterns:
    plan:
      select: *ids
      filters:
        operator: or
        conditions:
          - {column: born, operator: within, value: last_13000_days}
          - {column: born, bucket: year, operator: "<", value: 1990-01-01}
          - {column: currency, operator: like, value: EUR}
    errors:
      - filters.conditions.0.operator operator_not_allowed
      - filters.conditions.1.bucket bucket_not_allowed
      - filters.conditions.2.operator operator_not_allowed
  open gives it nothing:
    plan:
      select: [{column: salary}, {function: max, column: salary}, {function: rank, over: {sort: [{column: salary}]}, as: r}]
      group_by: [{column: salary}]
      sort: [{column: salary}]
    errors:
      - select.0.column column_not_selectable
      - select.1.function function_not_allowed
      - select.2.over.sort.0.column column_not_sortable
      - group_by.0.column column_not_groupable
      - sort.0.column column_not_sortable
  as a key, it does not order the rows: {plan: {resource: logins, select: [{column: visits}], limit: 2}, pages: [[1, 2], [3]]}
  a relation that matches it is hidden:
    policy: {resources: {people: {relations: {paid_as: {resource: people, match: {salary: id}}}}}}
    plan: {select: [{column: paid_as.id}]}
    errors: [select.0.column unknown_column]

  a named tool with a listed value: {tool: above, plan: {resource: (absent), least: 1000}, rows: [3]}
  a named tool with another: {tool: above, plan: {resource: (absent), least: 500}, errors: [least value_not_allowed]}
  the table tool:
    policy: {toolset: {style: table}}
    tool: query_table
    plan: {resource: (absent), table: people, columns: [id], where: [{column: salary, operator: ">", value: "500"}]}
    errors: [where.0.value value_not_allowed]

  a term of the policy may test it against constants:
    plan: {select: [{column: band}, {column: well_paid}], group_by: [{column: band}]}
    rows: [[high, 2], [low, 0]]
  any other term is for those whose variant has no filter_values:
    caller: {roles: [admin]}
    policy: &payroll
      resources:
        people:
          columns: {salary: {variants: [{when: *admin, filter_values: false}, {}]}}
          measures: {payroll: {term: {function: sum, column: salary}}}
    plan: {select: [{column: payroll}], filters: *guess}
    rows: [2400]
  and is hidden from the others:
    policy: *payroll
    plan: {select: [{column: payroll}], filters: *guess}
    errors: [select.0.column unknown_column, filters.value value_not_allowed]
  a term that would get round them for everyone:
    policy: |
      resources:
        people:
          scope: public
          columns:
            salary: {filterable: [">"], filter_values: [100]}
            born: {filterable: [between], filter_values: [1990-01-01]}
          computed:
            copy: {term: {column: salary}}
            double: {term: {function: add, args: [{column: salary}, {column: salary}]}}
          measures:
            payroll: {term: {function: sum, column: salary}}
            young: {term: {function: count, filters: {column: born, operator: within, value: last_30_years}}}
    load_errors: [8:20 column_not_computable, 9:22 column_not_computable, 11:23 column_not_computable, 12:21 column_not_computable]
  a named tool that names another value:
    policy: |
      resources:
        people: {scope: public, columns: {id: {}, salary: {filterable: [">"], filter_values: [100]}}}
      tools:
        above:
          description: People above a salary.
          parameters: {least: {type: integer, enum: [100, 500]}}
          plan: {resource: people, select: [{column: id}], filters: {column: salary, operator: ">", value: {parameter: least}}}
    load_errors: [7:102 value_not_allowed]
  filter_values that do not fit:
    policy: |
      resources:
        people:
          scope: public
          columns:
            salary: {filterable: [">"], filter_values: [100, many]}
            pin: {filterable: [">"], filter_values: []}
            id: {filter_values: [1]}
            seen: {filterable: [within], filter_values: [2026-01-01]}
            born: {filterable: [">"], filter_values: [1990-01-01], selectable: true, sortable: true}
            email: {filterable: ["="], filter_values: [a], mask: email}
            card: {filterable: ["="], filter_values: }
    load_errors:
      - 5:56 value_type_mismatch
      - 6:47 invalid_type
      - 7:7 missing_key
      - 8:27 grant_does_not_fit
      - 9:62 grant_does_not_fit
      - 9:80 grant_does_not_fit
      - 10:54 grant_does_not_fit
      - 11:33 missing_key
