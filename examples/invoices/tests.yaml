# querygate test tests.yaml
caller: {id: u1, tenant_id: 1}
tests:
  - name: a tenant counts its own invoices, without the deleted one
    plan: {resource: invoices, select: [[count]]}
    rows: [{count: 7}]

  - name: another tenant's customer cannot be found
    plan: {resource: customers, select: [name], filters: [name, "=", Dune Hotel]}
    rows: []

  - name: notes are hidden from most callers
    plan: &notes {resource: invoices, select: [customer_notes]}
    refused: unknown_column

  - name: support reads notes
    caller: {id: u2, tenant_id: 1, roles: [support]}
    plan: *notes
    contains: Wants paper copies.

  - name: a caller without a tenant gets nothing
    caller: {id: u3}
    call: query_data
    arguments: {resource: invoices, select: [total]}
    refused: caller_incomplete
