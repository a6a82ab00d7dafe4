data: shop
tables:
  profiles:
    columns: {customer_id: integer, motto: string}
    key: customer_id
    rows: [[1, onward], [3, later], [5, hidden]]
  comments:
    columns: {id: integer, owner_type: string, owner_id: integer, body: string}
    rows: [[1, invoice, 1, on invoice], [2, customer, 1, on customer], [3, invoice, 7, on a foreign invoice]]
  labelings:
    columns: {id: integer, owner_type: string, owner_id: integer, tag_id: integer}
    rows: [[1, customer, 1, 3], [2, invoice, 1, 1], [3, customer, 2, 2]]
  visits:
    columns: {customer_id: integer, minutes: integer}
    rows: [[1, 5], [1, 5], [2, 7]]
  rates:
    columns: {tenant_id: integer, country: string, percent: integer}
    key: [tenant_id, country]
    rows: [[1, DE, 19], [2, DE, 99], [1, US, 5]]
policy:
  resources:
    invoices:
      relations:
        any_customer: {resource: customers, match: {customer_id: id}, with_deleted: true}
        bulk_lines: {resource: lines, many: true, match: {id: invoice_id}, scope: {column: quantity, operator: ">=", value: 5}}
        comments: {resource: comments, many: true, match: {id: owner_id}, scope: {column: owner_type, operator: "=", value: invoice}}
        heavy_tags:
          resource: tags
          via: {resource: invoice_tags, from: {id: invoice_id}, to: {tag_id: id}, scope: {column: weight, operator: ">", value: 3}}
    customers:
      relations:
        visits: {resource: visits, many: true, match: {id: customer_id}}
        profile: {resource: profiles, match: {id: customer_id}}
        rate: {resource: rates, match: {tenant_id: tenant_id, country: country}}
        referred: {resource: customers, many: true, match: {id: referrer_id}}
        lines: {resource: lines, via: {resource: invoices, from: {id: customer_id}, to: {id: invoice_id}}}
        tags:
          resource: tags
          via: {resource: labelings, from: {id: owner_id}, to: {tag_id: id}, scope: {column: owner_type, operator: "=", value: customer}}
    lines:
      relations:
        customer: {resource: customers, many: false, via: {resource: invoices, from: {invoice_id: id}, to: {customer_id: id}}}
    profiles: {root: false, scope: public, columns: {motto: {}}}
    visits: {root: false, scope: public, open: true, columns: {minutes: {}}}
    rates: {root: false, scope: public, columns: {percent: {}}}
    labelings: {root: false, scope: public}
    comments:
      scope: {operator: or, conditions: [{through: invoice}, {through: customer}]}
      columns: {id: {}, body: {}}
      relations:
        invoice: {resource: invoices, match: {owner_id: id}, when: {column: owner_type, operator: "=", value: invoice}}
        customer: {resource: customers, match: {owner_id: id}, when: {column: owner_type, operator: "=", value: customer}}
defaults: {resource: invoices, select: [{column: id}]}
anchors:
  - &bulk {column: quantity, operator: ">=", value: 5}
  - &widget {column: product.type, operator: "=", value: widget}
cases:
  belongs-to keeps the row of a deleted target:
    plan: {select: [{column: id}, {column: customer.name}]}
    columns: [id, customer_name]
    rows: [[1, Ada], [2, Ada], [3, Bo], [4, Bo], [5, Cy], [6, null]]
  with_deleted: {plan: {select: [{column: any_customer.name}, {column: customer.name}], filters: {column: id, operator: "=", value: 6}}, rows: [[Flo, null]]}
  has-one: {plan: {resource: customers, select: [{column: name}, {column: profile.motto}]}, rows: [[Ada, onward], [Bo, null], [Cy, later], [Di, null]]}
  has-many gives a row for each child:
    plan: {select: [{column: id}, {column: lines.quantity}]}
    rows: [[1, 10], [1, 20], [1, 1], [2, 5], [3, 2], [3, 3], [4, null], [5, null], [6, null]]
  a filter on a to-many path keeps the rows with a match: {plan: {filters: {column: lines.quantity, operator: ">=", value: 5}}, rows: [1, 2]}
  a path is one row throughout the filters:
    plan:
      filters: {operator: and, conditions: [{column: lines.quantity, operator: ">", value: 5}, {column: lines.product.type, operator: "=", value: service}]}
    rows: []
  a missing child is null: {plan: {filters: {column: lines.id, operator: is_null}}, rows: [4, 5, 6]}
  two hops:
    plan: {resource: lines, select: [{column: id}, {column: invoice.customer.name}, {column: product.name}]}
    rows: [[1, Ada, bolt], [2, Ada, nut], [3, Ada, setup], [4, Ada, bolt], [5, Bo, setup], [6, Bo, null]]
  sorted by a related column: {plan: {sort: [{column: customer.name, direction: desc}, {column: id}]}, rows: [5, 3, 4, 1, 2, 6]}
  a relation to the same resource:
    plan: {resource: customers, select: [{column: name}, {column: referrer.name}, {column: referrer.referrer.name}]}
    rows: [[Ada, null, null], [Bo, Ada, null], [Cy, Ada, null], [Di, Bo, Ada]]
  children out of scope or deleted are absent:
    plan: {resource: customers, select: [{column: referred.name}], filters: {column: id, operator: "=", value: 1}}
    rows: [Bo, Cy]
  a public root reaches only the caller's rows:
    plan: {resource: products, select: [{column: name}, {function: sum, column: lines.quantity}], group_by: [{column: name}]}
    rows: [[bolt, 15], [nut, 20], [setup, 3], [audit, null]]
  a match on two columns: {plan: {resource: customers, select: [{column: name}, {column: rate.percent}]}, rows: [[Ada, 19], [Bo, 5], [Cy, 5], [Di, null]]}
  a relation's scope keeps the parent:
    plan: {select: [{column: id}, {column: bulk_lines.quantity}], filters: {column: id, operator: "<=", value: 3}}
    rows: [[1, 10], [1, 20], [2, 5], [3, null]]

  many-to-many with link columns:
    plan: {select: [{column: id}, {column: tags.name}, {column: tags.pivot.weight}], filters: {column: id, operator: "<=", value: 2}}
    columns: [id, tags_name, tags_pivot_weight]
    rows: [[1, urgent, 5], [1, export, 3], [2, urgent, 1]]
  a link to a hidden target is hidden:
    plan: {select: [{column: tags.pivot.weight}], filters: {column: id, operator: "=", value: 3}}
    rows: [null]
  a filter on a link column: {plan: {filters: {column: tags.pivot.weight, operator: ">", value: 2}}, rows: [1]}
  a scope on the link:
    plan: {select: [{column: id}, {column: heavy_tags.name}], filters: {column: id, operator: "<=", value: 3}}
    rows: [[1, urgent], [2, null], [3, null]]
  many-to-many and pivot are one step:
    plan: {resource: customers, select: [{function: sum, column: invoices.tags.pivot.weight}]}
    rows: [9]
  pivot needs a link: {plan: {select: [{column: lines.pivot.id}]}, errors: [select.0.column unknown_column lines.id]}
  many through another resource:
    plan: {resource: customers, select: [{column: name}, {function: sum, column: lines.quantity}], group_by: [{column: name}]}
    rows: [[Ada, 36], [Bo, 5], [Cy, null], [Di, null]]
  one through another resource:
    plan: {resource: lines, select: [{column: customer.name}, {function: count}], group_by: [{column: customer.name}]}
    rows: [[Ada, 4], [Bo, 2]]
  polymorphic many: {plan: {select: [{column: comments.body}], filters: {column: id, operator: "=", value: 1}}, rows: [on invoice]}
  polymorphic owner:
    plan: {resource: comments, select: [{column: id}, {column: invoice.total}, {column: customer.name}]}
    rows: [[1, 100, null], [2, null, Ada]]
  polymorphic many-to-many:
    plan: {resource: customers, select: [{column: name}, {column: tags.name}]}
    rows: [[Ada, spare], [Bo, export], [Cy, null], [Di, null]]
  a resource that is no root: {plan: {resource: payments, select: [{column: amount}]}, errors: [resource unknown_resource]}
  three hops: {plan: {select: [{column: lines.invoice.customer.name}]}, errors: [select.0.column relation_depth_exceeded]}
  depth is tested before existence: {plan: {select: [{column: a.b.c.d}]}, errors: [select.0.column relation_depth_exceeded]}
  a relation is no column: {plan: {select: [{column: customer}]}, errors: [select.0.column unknown_column customer_id]}

  any repeats no row: {plan: {filters: {relation: lines, operator: any, filters: *bulk}}, rows: [1, 2]}
  any without filters: {plan: {filters: {relation: lines, operator: any}}, rows: [1, 2, 3]}
  none: {plan: {filters: {relation: lines, operator: none, filters: *bulk}}, rows: [3, 4, 5, 6]}
  none without filters: {plan: {resource: customers, filters: {relation: invoices, operator: none}}, rows: [4]}
  all holds on no rows: {plan: {filters: {relation: lines, operator: all, filters: *bulk}}, rows: [2, 4, 5, 6]}
  all fails on an unknown:
    plan: {filters: {relation: lines, operator: all, filters: {column: product.price, operator: ">", value: 0}}}
    rows: [1, 2, 4, 5, 6]
  any sees no hidden row: {plan: {resource: products, filters: {relation: lines, operator: any}}, rows: [1, 2, 3]}
  all sees no hidden row:
    plan: {resource: products, filters: {relation: lines, operator: all, filters: {column: quantity, operator: "<", value: 100}}}
    rows: [1, 2, 3, 4]
  none on a to-one relation: {plan: {filters: {relation: customer, operator: none}}, rows: [6]}
  any on many-to-many: {plan: {filters: {relation: tags, operator: any}}, rows: [1, 2]}
  any on a link column: {plan: {filters: {relation: tags, operator: any, filters: {column: pivot.weight, operator: "=", value: 1}}}, rows: [2]}
  two tests are about different rows:
    plan:
      filters:
        operator: and
        conditions:
          - {relation: lines, operator: any, filters: *bulk}
          - {relation: lines, operator: any, filters: {column: product.type, operator: "=", value: service}}
    rows: [1]
  a test along a path: {plan: {resource: customers, filters: {relation: invoices.lines, operator: none, filters: *bulk}}, rows: [2, 3, 4]}
  tests nest:
    plan: {resource: customers, filters: {relation: invoices, operator: all, filters: {relation: lines, operator: any}}}
    rows: [1, 4]
  outer from a test:
    plan: {filters: {relation: payments, operator: any, filters: {column: amount, operator: "<", right: {outer: total}}}}
    rows: [1]
  a test under not: {plan: {filters: {operator: not, conditions: [{relation: lines, operator: any, filters: *widget}]}}, rows: [3, 4, 5, 6]}
  a test in an aggregate's filters: {plan: {select: [{function: sum, column: total, filters: {relation: lines, operator: any}}]}, rows: [450.5]}
  a misspelt relation: {plan: {filters: {relation: line, operator: any}}, errors: [filters.relation unknown_relation lines]}
  a test with another operator: {plan: {filters: {relation: lines, operator: some}}, errors: [filters.operator operator_not_allowed]}
  paths in a test start at its target:
    plan: {filters: {relation: payments, operator: any, filters: {column: status, operator: is_null}}}
    errors: [filters.filters.column unknown_column]
  tests count towards the depth:
    plan: {resource: customers, filters: {relation: invoices.lines, operator: any, filters: *widget}}
    errors: [filters.filters.column relation_depth_exceeded]

  # `visits` has no key, and two of its rows are alike.
  rows without a key are all counted: {plan: {resource: customers, select: [{function: sum, column: visits.minutes}, {function: count}]}, rows: [[17, 4]]}
  rows without a key beside another branch:
    plan: {resource: customers, select: [{function: sum, column: visits.minutes}, {function: sum, column: invoices.total}]}
    rows: [[17, 490.5]]
  a declared key tells rows apart:
    policy: {resources: {long_visits: {table: visits, key: [customer_id], scope: {column: minutes, operator: ">", value: 5}, open: true, columns: {customer_id: {}, minutes: {}}}}}
    plan: {resource: long_visits, select: [{column: minutes}], group_by: [{column: customer_id}]}
    rows: [7]
  rows without a key are paged:
    plan: {resource: customers, select: [{column: visits.minutes}], sort: [{column: visits_minutes}], limit: 2}
    pages: [[5, 5], [7, null], [null]]
