# Every caller can read every listed column of every row.
# Before others use this policy, remove what they do not need and give each resource a scope.
version: 1
source: "sqlite:shop.db"
limits: {relation_depth: 6}
# audit: {file: audit.jsonl}

resources:
  customers:
    scope: public
    open: true
    # soft_delete: deleted_at
    columns:
      id: {type: integer}
      tenant_id: {type: integer}
      name: {type: string}
      deleted_at: {type: datetime}
    relations:
      orders: {resource: orders, many: true, match: {id: customer_id}}

  orders:
    scope: public
    open: true
    columns:
      id: {type: integer}
      customer_id: {type: integer}
      total: {type: number}
      paid: {type: boolean}
      placed: {type: integer}
      sent_at: {type: datetime}
    relations:
      customer: {resource: customers, match: {customer_id: id}}
