version: 1
source: sqlite:invoices.db
caller:
  tenant_id: integer
  roles: [string]
audit: {file: audit.jsonl}

resources:
  invoices:
    description: Customer invoices, one row per invoice.
    scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
    soft_delete: deleted_at
    columns:
      id: {as: invoice_id, sortable: true}
      issued_at:
        description: Date the invoice was issued
        filterable: ["=", ">", "<", ">=", "<=", between]
        groupable_by: [day, month, quarter, year]
        sortable: true
      total: {unit: "currency:USD", aggregatable: [sum, avg, min, max], filterable: [">", "<", between], sortable: true}
      status: {enum: [draft, sent, paid, void], filterable: ["=", in], groupable: true}
      # Filter-only. `querygate check` says what that still reveals.
      internal_margin: {selectable: false, filterable: [">", "<"]}
      customer_notes: {visible_when: {caller: roles, operator: contains, value: support}}
    relations:
      customer: {resource: customers, match: {customer_id: id}}
      lines: {resource: invoice_lines, many: true, match: {id: invoice_id}}
      tags: {resource: tags, many: true, via: {resource: invoice_tags, from: {id: invoice_id}, to: {tag_id: id}}}

  customers:
    description: The companies that are invoiced.
    scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
    columns:
      name: {filterable: ["=", like], groupable: true, sortable: true}
      country: {description: ISO 3166 code, filterable: ["=", in], groupable: true}
    relations:
      invoices: {resource: invoices, many: true, match: {id: customer_id}}

  invoice_lines:
    root: false
    scope: {through: invoice}
    columns:
      quantity: {aggregatable: [sum]}
    relations:
      invoice: {resource: invoices, match: {invoice_id: id}}
      product: {resource: products, match: {product_id: id}}

  products:
    description: The catalog that all tenants share.
    scope: public
    open: true
    columns: {id: {}, name: {}, price: {unit: "currency:USD"}, type: {enum: [widget, service]}}

  invoice_tags:
    root: false
    scope: {through: invoice}
    columns: {assigned_at: {}}
    relations:
      invoice: {resource: invoices, match: {invoice_id: id}}

  tags: {root: false, scope: public, open: true, columns: {name: {}}}
