# `version` and `source` are added after the text, unless it has them.
data: shop
cases:
  every error at once, with suggestions:
    policy: |
      limts: {}
      resources:
        invoices:
          scope: public
          colums: {}
          soft_delete: delted_at
          columns:
            totl: {}
            tax: {sortible: true}
        product:
          table: product
          scope: public
    load_errors:
      - 1:1 unknown_key limits
      - 5:5 unknown_key columns
      - 6:5 unknown_column deleted_at
      - 8:7 unknown_column total
      - 9:13 unknown_key sortable
      - 11:12 unknown_table products
  broken YAML:
    policy: |
      resources:
        invoices: a: b
    load_errors: [2:14 invalid_yaml]
  another version:
    policy: |
      version: 2
      resources: {products: {scope: public}}
    load_errors: [1:10 invalid_value]
  an unset variable:
    policy: |
      source: ${QUERYGATE_CASE_UNSET}
      resources: {products: {scope: public}}
    load_errors: [1:9 missing_variable]
  a repeated key:
    policy: |
      resources:
        products:
          scope: none
          scope: public
    load_errors: [4:5 duplicate_key]
  a resource without a scope:
    policy: |
      resources:
        products:
          columns: {name: {}}
    load_errors: [2:3 missing_key]
  an empty scope:
    policy: |
      resources:
        products:
          scope:
    load_errors: [3:5 missing_key]
  a misspelt scope:
    policy: |
      resources:
        products:
          scope: pubic
    load_errors: [3:12 invalid_type public]
  an empty visible_when:
    policy: |
      resources:
        products:
          scope: public
          visible_when:
    load_errors: [4:5 invalid_type]
  settings out of range:
    policy: |
      timezone: Europe/Atlantis
      limits: {max_rows: 0}
      cursor_secret: short
      resources:
        products: {scope: public, open: "yes", max_limit: 5, default_limit: 6}
    load_errors: [1:11 invalid_value, 2:20 invalid_value, 3:16 invalid_value, 5:35 invalid_type, 5:71 invalid_value]
  names that plans could not spell:
    policy: |
      resources:
        my products:
          table: products
          scope: public
          columns:
            name: {as: a.b}
            id: {as: price}
            price: {}
    load_errors: [2:3 invalid_name, 6:14 invalid_name, 8:7 duplicate_key]
  there is no wildcard:
    policy: |
      resources:
        products:
          scope: public
          columns: {"*": {}}
    load_errors: [4:15 unknown_column]
  grants that do not fit:
    policy: |
      resources:
        products:
          scope: public
          columns:
            name: {aggregatable: [sum]}
            price: {filterable: [like]}
            id: {groupable_by: [month]}
            type: {selectable: false, computable: true}
    load_errors: [5:29 grant_does_not_fit, 6:28 grant_does_not_fit, 7:27 grant_does_not_fit, 8:45 grant_does_not_fit]
  a misspelt grant:
    policy: |
      resources:
        products:
          scope: public
          columns:
            price: {filterable: [betwen]}
    load_errors: [5:28 invalid_value between]
  a grant on a redacted column:
    policy: |
      resources:
        products:
          scope: public
          columns:
            name: {as: api_key, sortable: true}
    load_errors: [5:27 grant_on_redacted]
  types that do not fit:
    policy: |
      resources:
        invoices:
          scope: public
          columns:
            id: {type: datetime}
            issued_on: {stored_zone: Europe/Berlin}
            margin: {enum: [low]}
    load_errors: [5:18 type_does_not_fit, 6:32 type_does_not_fit, 7:23 invalid_value]
  a scope with an undeclared attribute:
    policy: |
      caller: {tenant_id: integer}
      resources:
        invoices:
          scope: {column: tenant_id, operator: "=", value: {caller: tenantid}}
    load_errors: [4:63 unknown_name tenant_id]
  a scope with bad values:
    policy: |
      resources:
        invoices:
          scope:
            operator: and
            conditions:
              - {column: id, operator: "=", value: one}
              - {column: id, operator: "=", value: [1]}
    load_errors: [6:46 value_type_mismatch, 7:46 invalid_value_shape]
  contains needs a list attribute:
    policy: |
      caller: {role: string}
      resources:
        invoices:
          scope: {caller: role, operator: contains, value: admin}
    load_errors: [4:37 invalid_value]
  through a key that is not unique:
    policy: |
      resources:
        lines: {scope: public}
        invoices:
          scope: {through: lines}
          relations: {lines: {resource: lines, match: {id: invoice_id}}}
    load_errors: [4:22 invalid_value]
  a cycle of scopes:
    policy: |
      resources:
        customers:
          scope: {through: referrer}
          relations: {referrer: {resource: customers, match: {referrer_id: id}}}
    load_errors: [3:12 scope_cycle]
  bad relations:
    policy: |
      resources:
        invoices: {scope: public}
        lines:
          scope: public
          relations:
            a: {resource: invoice, match: {invoice_id: id}}
            b: {resource: invoices, match: {invoiceid: id}}
            c: {resource: invoices}
            pivot: {resource: invoices, match: {invoice_id: id}}
    load_errors: [6:21 unknown_name invoices, 7:39 unknown_column invoice_id, 8:7 missing_key, 9:7 invalid_name]
  bad terms:
    policy: |
      resources:
        products:
          scope: public
          columns: {price: {}, name: {redact: true}}
          computed:
            a: {term: {function: abs, column: prise}}
            b: {term: {function: sum, column: price}}
            c: {term: {function: upper, column: name}}
          measures:
            d: {term: {column: price}}
    load_errors: [6:41 unknown_column price, 7:17 invalid_value, 8:43 grant_on_redacted, 10:17 invalid_value]
  a term with no cases:
    policy: |
      resources:
        products:
          scope: public
          computed:
            band: {term: {cases: []}}
    load_errors: [5:28 invalid_type]
  several sources need a choice:
    policy: |
      sources: {one: "$URL", two: "$URL"}
      resources:
        products: {scope: public}
    load_errors: [3:3 missing_key]

  several sources:
    policy: &sources |
      sources: {one: "$URL", two: {url: "$URL", pool_size: 1}}
      source: one
      resources:
        products: {scope: public, open: true, columns: {id: {}}}
        tags: {source: two, scope: public, open: true, columns: {id: {}}}
    plan: {resource: tags, select: [{function: count}]}
    rows: [5]
  a plan reads one source:
    policy: *sources
    plan: {resource: tags, select: [{column: id}], combine: [{operator: union, plan: {resource: products, select: [{column: id}]}}]}
    errors: [combine.0.plan.resource invalid_join]
  anchors, merges and plain words:
    policy: |
      resources:
        products: &products
          scope: public
          columns: {name: {as: no}}
        on: {<<: *products, table: products, scope: {column: id, operator: =, value: 1}}
    plan: {resource: on, select: [{column: no}]}
    rows: [bolt]
