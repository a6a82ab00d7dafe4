caller: {id: ann, tenant_id: 1}
tests:
  - name: a tenant counts its own orders
    plan: {resource: orders, select: [{function: count}]}
    rows: [{count: 4}]
  - name: a caller without a tenant gets nothing
    caller: {id: bo}
    plan: {resource: orders, select: [{column: id}]}
    refused: caller_incomplete
