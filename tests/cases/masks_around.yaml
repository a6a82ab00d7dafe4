# Ways round a mask: relations and terms for callers who read even less, and the order of ties.
data: people
tables:
  notes:
    columns: {email: string, body: json}
    key: email
    rows: [[a@x.example, {n: 3}], [b@x.example, {n: 1}], [c@x.example, {n: 2}]]
anchors:
  - &admin {caller: roles, operator: contains, value: admin}
  - &support {caller: roles, operator: contains, value: support}
  - &email {variants: [{when: *admin}, {when: *support, mask: email}]}
  - &unselectable {variants: [{when: *admin}, {when: *support, mask: email}, {selectable: false}]}
  - &through_login {resource: people, select: [{column: login.email}]}
policy:
  caller: {roles: [string]}
  resources:
    people:
      scope: public
      columns: {id: {}, email: *email}
      relations: {login: {resource: logins, match: {email: email}}}
    logins: {scope: public, open: true, columns: {email: {}, visits: {}}}
    notes: {scope: public, open: true, columns: {email: {mask: email}, body: {}}}
cases:
  a relation is hidden from those whom visible_when keeps from the column:
    caller: {roles: []}
    policy:
      resources:
        people:
          columns:
            email:
              visible_when: {operator: or, conditions: [*admin, *support]}
              variants: [{when: *support, mask: email}, {}]
    plan: *through_login
    errors: [select.0.column unknown_column]
  and from those who cannot select it:
    caller: {roles: []}
    policy: {resources: {people: {columns: {email: *unselectable}}}}
    plan: *through_login
    errors: [select.0.column unknown_column email]
  a term is hidden from those who cannot select a column that others see masked:
    caller: {roles: []}
    policy: {resources: {people: {columns: {email: *unselectable}, computed: {shout: {term: {function: upper, column: email}}}}}}
    plan: {resource: people, select: [{column: shout}]}
    errors: [select.0.column unknown_column]
  a masked key does not number tied rows for those who lack the column:
    caller: {roles: []}
    policy: {resources: {logins: {columns: {email: *email}}}}
    plan:
      resource: logins
      select: [{column: visits}, {function: row_number, over: {sort: [{function: multiply, args: [{column: visits}, {value: 0}]}]}, as: n}]
    rows: [[1, 1], [2, 2], [3, 3]]
  a masked key does not order JSON values:
    plan: {resource: notes, select: [{column: body}], limit: 1}
    pages: [[{n: 1}], [{n: 2}], [{n: 3}]]
  nor distinct JSON values:
    plan: {resource: notes, select: [{column: body}], distinct: true}
    rows: [{n: 1}, {n: 2}, {n: 3}]
