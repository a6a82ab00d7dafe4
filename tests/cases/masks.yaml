# Admins read these columns, support reads them masked, and others do not know of them.
data: people
tables:
  texts:
    columns: {id: integer, value: string}
    rows:
      - [1, ada@example.com]
      - [2, a@b]
      - [3, '"x@y"@example.com']
      - [4, "@handle"]
      - [5, no at sign]
      - [6, ""]
      - [7, "😀ü@日本語é"]
      - [8, "x＠y"]
      - [9, "ends@"]
      - [10, "1234"]
      - [11, null]
anchors:
  - &admin {caller: roles, operator: contains, value: admin}
  - &support {caller: roles, operator: contains, value: support}
  - &email {variants: [{when: *admin}, {when: *support, mask: email}]}
  - &last_4 {variants: [{when: *admin}, {when: *support, mask: last_4}]}
  - &year {variants: [{when: *admin}, {when: *support, mask: year}]}
  - &ids [{column: id}]
  - &first {column: id, operator: "=", value: 1}
  - &first_email {select: [{column: email}], filters: *first}
policy:
  caller: {roles: [string], level: integer}
  cursor_secret: a secret for these cases
  resources:
    people:
      scope: public
      open: true
      columns:
        id: {}
        email: *email
        card: *last_4
        pin: {type: string, <<: *last_4}
        born: *year
        seen: *year
        mail: {from: profile, path: [mail], <<: *email}
      computed:
        shout: {term: {function: upper, column: email}}
        louder: {term: {function: concat, args: [{column: shout}, {value: "!"}]}}
        age: {term: {function: years_between, args: [{column: born}, {function: today}]}}
        late: {term: {cases: [{when: {column: seen, operator: ">", value: "2026-01-01 00:10:00"}, then: {value: true}}], else: {value: false}}}
        twins: {term: {plan: {resource: people, select: [{function: count}], filters: {column: email, operator: "=", right: {outer: email}}}}}
      measures:
        addresses: {term: {function: count_distinct, column: email}}
      relations:
        login: {resource: logins, match: {email: email}}
        same: {resource: people, match: {id: id}}
    logins:
      scope: public
      open: true
      columns: {email: *email, visits: {}}
    emails: {table: texts, scope: public, columns: {id: {sortable: true}, value: {mask: email}}}
    cards: {table: texts, scope: public, columns: {id: {sortable: true}, value: {mask: last_4}}}
  tools:
    by_email:
      description: People by their address.
      parameters: {email: {type: string}}
      plan: {resource: people, select: *ids, filters: {column: email, operator: "=", value: {parameter: email}}}
defaults: {resource: people}
cases:
  one role reads the column: {caller: {roles: [admin]}, plan: *first_email, rows: [azra@one.example]}
  another reads it masked:
    plan: *first_email
    rows: ["a***@one.example"]
    columns: {email: {description: "Masked: only the first character and the domain, as in a***@example.com."}}
  a third does not know of it: {caller: {roles: []}, plan: *first_email, errors: [select.0.column unknown_column]}
  the first match wins: {caller: {roles: [support, admin]}, plan: *first_email, rows: [azra@one.example]}
  the last variant may be for all others:
    caller: {roles: [], level: 2}
    policy: &by_level
      resources: {people: {columns: {email: {variants: [{when: {caller: level, operator: "=", value: 1}, mask: email}, {}]}}}}
    plan: *first_email
    rows: [azra@one.example]
  a missing attribute does not lead on to it:
    caller: {roles: []}
    policy: *by_level
    plan: *first_email
    errors: [select.0.column unknown_column]
  visible_when holds for every variant:
    policy: {resources: {people: {columns: {email: {visible_when: *admin}}}}}
    plan: *first_email
    errors: [select.0.column unknown_column]
  a missing attribute in a later variant does not matter:
    policy:
      resources:
        people:
          columns:
            email: {variants: [{when: *support, mask: email}, {when: {caller: level, operator: "=", value: 1}}]}
    plan: *first_email
    rows: ["a***@one.example"]
  a variant takes the keys that it lacks from its column:
    policy: &shared
      resources: {people: {columns: {email: {open: false, mask: email, filterable: ["="], sortable: true, variants: [{when: *admin, mask: false, sortable: false}, {}]}}}}
    plan: &sorted {select: [{column: id}], sort: [{column: email}, {column: id}]}
    rows: [1, 2, 3, 4]
  and overrides the others:
    caller: {roles: [admin]}
    policy: *shared
    plan: *sorted
    errors: [sort.0.column column_not_sortable]
  false lifts a mask: {caller: {roles: [admin]}, policy: *shared, plan: *first_email, rows: [azra@one.example]}

  email:
    plan: {resource: emails, select: [{column: value}], sort: *ids}
    rows: ["a***@example.com", "a***@b", '"***@example.com', "***", "***", "***", "😀***@日本語é", "***", "e***@", "***", null]
  last_4:
    plan: {resource: cards, select: [{column: value}], sort: *ids}
    rows: ["****.com", "****", "****.com", "****ndle", "****sign", "****", "****日本語é", "****", "****nds@", "****", null]
  last_4 of a number, and email of a JSON field:
    plan: {select: [{column: pin}, {column: mail}], sort: *ids}
    rows: [["****7654", "z***@home.example"], ["****", "***"], ["****0001", null], [null, null]]
  year:
    plan: {select: [{column: born}, {column: seen}], sort: *ids}
    rows: [["1990", "2025"], ["1990", "2026"], ["1985", "2026"], [null, null]]
  the year of a datetime is the local one:
    policy: {timezone: Europe/Berlin}
    plan: {select: [{column: seen}], filters: *first}
    rows: ["2026"]

  a filter cannot guess the value:
    plan:
      select: *ids
      filters:
        operator: or
        conditions:
          - {column: email, operator: "=", value: azra@one.example}
          - {column: email, operator: starts_with, value: az}
          - {column: card, operator: contains, value: "0000"}
          - {column: born, operator: between, value: [1990-01-02, 1990-12-31]}
          - {column: seen, operator: ">", value: 2026-01-01}
    rows: []
  a filter finds the masked value:
    plan:
      select: *ids
      filters: {operator: and, conditions: [{column: email, operator: ends_with, value: "@one.example"}, {column: born, operator: "=", value: 1990}]}
    rows: [1, 2]
  a year takes no window: {plan: {select: *ids, filters: {column: seen, operator: within, value: last_30_days}}, errors: [filters.operator operator_not_allowed]}
  nor a finer bucket: {plan: {select: [{function: count}], group_by: [{column: born, bucket: month}]}, errors: [group_by.0.bucket bucket_not_allowed]}
  masked values tie in a sort:
    plan: {select: *ids, sort: [{column: email}, {column: card}, {column: born}, {column: id}]}
    rows: [1, 2, 3, 4]
  and in a window:
    plan: {select: [{function: rank, over: {sort: [{column: email}]}, as: r}, {function: count, over: {partition_by: [{column: card}]}, as: n}], sort: *ids}
    rows: [[1, 2], [1, 2], [3, 1], [4, 1]]
  groups:
    plan: {select: [{column: email}, {column: born}, {function: count}], group_by: [{column: email}, {column: born}]}
    rows: [["a***@one.example", "1990", 2], ["b***@two.example", "1985", 1], [null, null, 1]]
  filled years:
    plan:
      select: [{column: seen}, {function: count}]
      filters: {column: seen, operator: between, value: ["2024", "2026"]}
      group_by: [{column: seen, bucket: year, fill: true}]
    rows: [["2024", 0], ["2025", 1], ["2026", 2]]
  a column that the group's key determines:
    plan: {select: [{column: email}, {column: born}, {function: count}], group_by: *ids, having: [{left: {column: id}, operator: "=", value: 1}]}
    rows: [["a***@one.example", "1990", 1]]
  distinct: {plan: {select: [{column: card}], distinct: true}, rows: ["****2222", "****4444", null]}
  aggregates:
    plan: {select: [{function: count_distinct, column: email}, {function: max, column: born}, {function: join_text, column: card}]}
    rows: [[2, "1990", "****2222, ****2222, ****4444"]]
  functions:
    plan:
      select: [{function: length, column: card}, {function: day_of_year, column: born}, {function: hour, column: seen}, {function: to_string, column: born}]
      filters: *first
    rows: [[8, 1, 0, 1990-01-01]]
  a relation to the column: {plan: {select: [{column: same.email}], filters: *first}, rows: ["a***@one.example"]}
  a relation test: {plan: {select: *ids, filters: {relation: same, operator: any, filters: {column: email, operator: contains, value: zra}}}, rows: []}
  a join:
    plan:
      join: [{resource: logins, on: {column: logins.email, operator: "=", right: {column: email}}}]
      select: [{column: logins.visits}]
      filters: *first
    rows: [1, 3]
  a step and a set operation:
    plan:
      with: [{as: step, plan: {resource: people, select: [{column: email}]}}]
      resource: step
      select: [{column: email}]
      combine: [{operator: intersect, plan: {resource: logins, select: [{column: email}]}}]
    rows: ["a***@one.example", "b***@two.example"]
  an outer column:
    plan:
      select: *ids
      filters:
        operator: exists
        right: {plan: {resource: logins, filters: {outer: born, operator: ">", value: 1990-01-01}}}
    rows: []
  a step gives no finer period:
    plan:
      with: [{as: step, plan: {resource: people, select: [{column: born}], filters: *first}}]
      resource: step
      select: [{column: born, bucket: day}, {function: month, column: born}]
    rows: [[1990-01-01, 1]]
  a named tool: {tool: by_email, plan: {resource: (absent), email: "a***@one.example"}, rows: [1, 2]}
  a named tool for the role that reads the column:
    {caller: {roles: [admin]}, tool: by_email, plan: {resource: (absent), email: azra@one.example}, rows: [1]}
  a named tool that only a later variant allows:
    caller: {roles: [admin]}
    policy: {resources: {people: {columns: {email: {variants: [{when: *support, mask: email, open: false}, {when: *admin}]}}}}}
    tool: by_email
    plan: {resource: (absent), email: azra@one.example}
    rows: [1]

  computed columns read the masked value:
    plan: &computed {select: [{column: louder}, {column: age}, {column: late}, {column: twins}], filters: {column: id, operator: "<", value: 3}}
    rows: [["A***@ONE.EXAMPLE!", 36, false, 2], ["A***@ONE.EXAMPLE!", 36, false, 2]]
  and the whole one where the caller does:
    caller: {roles: [admin]}
    plan: *computed
    rows: [["AZRA@ONE.EXAMPLE!", 35, false, 1], ["ABE@ONE.EXAMPLE!", 36, true, 1]]
  a measure says that it read masked values:
    plan: {select: [{column: addresses}]}
    rows: [2]
    columns: {addresses: {description: Computed from masked values.}}
  and only then: {caller: {roles: [admin]}, plan: {select: [{column: addresses}]}, rows: [3], columns: {addresses: {}}}
  terms are hidden with their column:
    caller: {roles: []}
    plan: {select: [{column: louder}, {column: addresses}]}
    errors: [select.0.column unknown_column, select.1.column unknown_column]

  a relation that matches a masked column is hidden:
    policy: &open_logins {resources: {logins: {columns: {email: {variants: [{}]}}}}}
    plan: &through_login {select: [{column: login.email}], filters: *first}
    errors: [select.0.column unknown_column email]
  also from those who lack the column: {caller: {roles: []}, policy: *open_logins, plan: *through_login, errors: [select.0.column unknown_column]}
  also where the target's side is masked:
    policy: {resources: {people: {columns: {email: {variants: [{}]}}}}}
    plan: {select: *ids, filters: {relation: login, operator: any}}
    errors: [filters.relation unknown_relation]
  also where a link's column is:
    policy:
      resources:
        cards: {relations: {logins: {resource: logins, via: {resource: people, from: {id: id}, to: {email: email}}}}}
        logins: {columns: {email: {variants: [{}]}}}
    plan: {resource: cards, select: [{column: logins.email}]}
    errors: [select.0.column unknown_column]
  it stays for those who read both sides: {caller: {roles: [admin]}, plan: *through_login, rows: [azra@one.example]}
  a scope reads the whole value, and may follow such a relation:
    policy: {resources: {people: {scope: {through: login}}, logins: {scope: {column: email, operator: "=", value: abe@one.example}}}}
    plan: {select: *ids}
    rows: [2]

  a masked key does not order the rows:
    plan: &by_pages {resource: logins, select: [{column: email}, {column: visits}], sort: [{column: email}], limit: 1}
    pages: [[["a***@one.example", 1]], [["a***@one.example", 3]], [["b***@two.example", 2]]]
  nor those of a subplan:
    plan: {select: [{plan: {resource: logins, select: [{column: visits}], limit: 1}, as: first}], filters: *first}
    rows: [1]
  nor for those who lack the column:
    caller: {roles: []}
    plan: {resource: logins, select: [{column: visits}], limit: 2}
    pages: [[1, 2], [3]]
  nor does it number tied rows:
    plan: {resource: logins, select: [{column: visits}, {function: row_number, over: {sort: [{column: email}]}, as: n}]}
    rows: [[1, 1], [3, 2], [2, 3]]
  an ordinary key does:
    plan: {select: [{column: id}, {function: lag, column: id, over: {sort: [{column: born}]}, as: before}], distinct: true, sort: [{column: before}]}
    rows: [[2, 1], [4, 2], [1, 3], [3, null]]
  a masked key does not identify a row:
    plan: {resource: logins, select: [{column: visits}], group_by: [{column: email}]}
    errors: [select.0.column ungrouped_column]
  a masked unit does not keep units apart:
    policy: {resources: {people: {columns: {currency: {mask: last_4}, salary: {unit_column: currency}}}}}
    plan: {select: [{function: sum, column: salary}], group_by: [{column: currency}]}
    errors: [select.0.column mixed_units]

  masks that do not fit:
    policy: |
      resources:
        people:
          scope: public
          columns:
            email: {mask: emial}
            pin: {mask: last_4}
            card: {mask: year}
            currency: {mask: last_4, enum: [EUR, USD]}
            born: {mask: year, groupable_by: [month]}
            seen: {mask: year, selectable: false}
            salary: {mask: }
            id: {as: api_key, type: string, mask: last_4}
    load_errors:
      - 5:21 invalid_value email
      - 6:19 type_does_not_fit
      - 7:20 type_does_not_fit
      - 8:24 type_does_not_fit
      - 9:41 grant_does_not_fit
      - 10:14 grant_does_not_fit
      - 11:16 missing_key
      - 12:39 grant_on_redacted
  variants that are not well formed:
    policy: |
      resources:
        people:
          scope: public
          columns:
            email: {variants: []}
            card: {variants: {mask: last_4}}
            born: {variants: [{mask: year}, {}]}
            seen: {variants: [{when: {caller: rank, operator: "=", value: a}, maks: year}]}
            pin: {variants: [{when: , open: true}]}
            id: {filterable: [like], variants: [{when: {caller: id, operator: "=", value: a}}, {}]}
    load_errors:
      - 5:25 invalid_type
      - 6:24 invalid_type
      - 7:25 missing_key
      - 8:41 unknown_name
      - 8:73 unknown_key mask
      - 9:25 invalid_type
      - 10:25 grant_does_not_fit
