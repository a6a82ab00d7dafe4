# Plans that arrive through a tool, which bounds what they may name.
data: shop
policy:
  toolset: {resources: [invoices, customers]}
  tools:
    by_status:
      description: Invoices of one status.
      parameters: {status: {type: string, enum: [paid, sent]}}
      plan: {resource: invoices, select: [{column: id}], filters: {column: status, operator: "=", value: {parameter: status}}}
tool: query_data
anchors:
  - &ids {resource: invoices, select: [{column: id}]}
  - &products {resource: products, select: [{column: id}]}
cases:
  an offered resource in a subplan:
    plan: {<<: *ids, filters: {column: id, operator: in, right: {plan: {resource: customers, select: [{column: id}]}}}}
    rows: [1, 2, 3, 4]
  a relation leads beyond the offer: {plan: {resource: invoices, select: [{function: count_distinct, column: lines.product.name}]}, rows: [3]}
  a root beyond the offer: {plan: *products, outcome: unknown_resource}
  a subplan beyond the offer:
    plan: {<<: *ids, filters: {column: id, operator: in, right: {plan: *products}}}
    errors: [filters.right.plan.resource unknown_resource]
  a step beyond the offer: {plan: {<<: *ids, with: [{as: step, plan: *products}]}, errors: [with.0.plan.resource unknown_resource]}
  a join beyond the offer:
    plan: {<<: *ids, join: [{resource: products, on: {column: products.id, operator: "=", right: {column: id}}}]}
    errors: [join.0.resource unknown_resource]
  a combined plan beyond the offer: {plan: {<<: *ids, combine: [{operator: union, plan: *products}]}, errors: [combine.0.plan.resource unknown_resource]}
  a named tool: {tool: by_status, plan: {status: sent}, rows: [3]}
  a missing parameter: {tool: by_status, plan: {}, errors: [status invalid_parameter]}
  a tool that is not there: {tool: run_sql, plan: {}, outcome: unknown_tool}
