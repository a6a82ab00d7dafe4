# Tenant 1 sees invoices 1 to 6, which total 500. The rows that it must not see hold large numbers.
tables:
  customers:
    columns: {id: integer, tenant_id: integer, name: string, country: string, referrer_id: integer, deleted_at: datetime}
    rows:
      - [1, 1, Ada, DE, null, null]
      - [2, 1, Bo, US, 1, null]
      - [3, 1, Cy, US, 1, null]
      - [4, 1, Di, null, 2, null]
      - [5, 2, Eve, FR, 1, null]
      - [6, 1, Flo, DE, 1, 2026-08-01 00:00:00]
  invoices:
    columns:
      {id: integer, tenant_id: integer, customer_id: integer, status: string, total: decimal, tax: decimal, margin: integer,
       issued_on: date, paid_at: datetime, note: string, deleted_at: datetime}
    rows:
      - [1, 1, 1, paid, 100, 10, 30, 2026-01-15, 2026-01-20 10:00:00, First order, null]
      - [2, 1, 1, paid, 250.5, 25, 80, 2026-02-10, 2026-02-11 09:30:00, 50% off, null]
      - [3, 1, 2, sent, 100, 0, 10, 2026-02-28, null, rush_job, null]
      - [4, 1, 2, paid, 40, 4, -5, 2026-04-01, 2026-04-01 23:59:59, null, null]
      - [5, 1, 3, draft, null, null, null, 2026-04-30, null, 'C:\temp', null]
      - [6, 1, 6, void, 9.5, 1, 2, 2026-07-31, null, first ORDER again, null]
      - [7, 2, 5, paid, 9000, 900, 900, 2026-01-15, 2026-01-16 00:00:00, First order, null]
      - [8, 1, 1, paid, 7000, 700, 700, 2026-03-03, 2026-03-04 00:00:00, First order, 2026-08-01 00:00:00]
  lines:
    columns: {id: integer, invoice_id: integer, product_id: integer, quantity: integer}
    rows:
      - [1, 1, 1, 10]
      - [2, 1, 2, 20]
      - [3, 1, 3, 1]
      - [4, 2, 1, 5]
      - [5, 3, 3, 2]
      - [6, 3, null, 3]
      - [7, 7, 4, 500]
      - [8, 8, 1, 700]
      - [9, null, 1, 900]
  products:
    columns: {id: integer, name: string, type: string, price: decimal}
    rows:
      - [1, bolt, widget, 2]
      - [2, nut, widget, 0.5]
      - [3, setup, service, 50]
      - [4, audit, service, 80]
  payments:
    columns: {id: integer, invoice_id: integer, amount: decimal}
    rows: [[1, 1, 60], [2, 1, 40], [3, 2, 250.5], [4, 4, 40], [5, 7, 9000]]
  tags:
    columns: {id: integer, tenant_id: integer, name: string, retired: boolean}
    rows: [[1, 1, urgent, false], [2, 1, export, false], [3, 1, spare, false], [4, 2, foreign, false], [5, 1, old, true]]
  invoice_tags:
    columns: {invoice_id: integer, tag_id: integer, weight: integer}
    key: [invoice_id, tag_id]
    rows: [[1, 1, 5], [1, 2, 3], [2, 1, 1], [3, 4, 900], [3, 5, 800], [7, 1, 700]]

caller: {id: ann, tenant_id: 1, roles: []}

policy:
  caller: {tenant_id: integer, roles: [string]}
  resources:
    invoices:
      scope: &own {column: tenant_id, operator: "=", value: {caller: tenant_id}}
      soft_delete: deleted_at
      open: true
      columns:
        id: {}
        customer_id: {}
        status: {enum: [draft, sent, paid, void]}
        total: {unit: "currency:USD"}
        tax: {}
        issued_on: {}
        paid_at: {}
        note: {}
        margin: {selectable: false, filterable: [">", "<"]}
      relations:
        customer: {resource: customers, match: {customer_id: id}}
        lines: {resource: lines, many: true, match: {id: invoice_id}}
        payments: {resource: payments, many: true, match: {id: invoice_id}}
        tags: {resource: tags, many: true, via: {resource: invoice_tags, from: {id: invoice_id}, to: {tag_id: id}}}
    customers:
      scope: *own
      soft_delete: deleted_at
      open: true
      columns: {id: {}, name: {}, country: {}, referrer_id: {}}
      relations:
        invoices: {resource: invoices, many: true, match: {id: customer_id}}
        referrer: {resource: customers, match: {referrer_id: id}}
    lines:
      scope: {through: invoice}
      open: true
      columns: {id: {}, invoice_id: {}, product_id: {}, quantity: {}}
      relations:
        invoice: {resource: invoices, match: {invoice_id: id}}
        product: {resource: products, match: {product_id: id}}
    products:
      scope: public
      open: true
      columns: {id: {}, name: {}, type: {enum: [widget, service]}, price: {}}
      relations:
        lines: {resource: lines, many: true, match: {id: product_id}}
    payments:
      root: false
      scope: {through: invoice}
      open: true
      columns: {amount: {}}
      relations:
        invoice: {resource: invoices, match: {invoice_id: id}}
    tags:
      scope: *own
      soft_delete: retired
      open: true
      columns: {name: {}}
      relations:
        invoices: {resource: invoices, many: true, via: {resource: invoice_tags, from: {id: tag_id}, to: {invoice_id: id}}}
    invoice_tags:
      root: false
      scope: public
      open: true
      columns: {weight: {}}
