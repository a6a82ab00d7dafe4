version: 1
source: sqlite:shop.db
caller: {tenant_id: integer}
timezone: Europe/Berlin
cursor_secret: a secret for these tests only
audit: {file: audit.jsonl}
resources:
  customers:
    scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
    soft_delete: deleted_at
    open: true
    columns: {id: {}, name: {}, api_key: {}}
  orders:
    scope: {through: customer}
    open: true
    columns:
      id: {}
      total: {unit: "currency:EUR"}
      paid: {}
      placed: {type: datetime, stored_as: unix_seconds}
      sent_at: {}
    relations:
      customer: {resource: customers, match: {customer_id: id}}
