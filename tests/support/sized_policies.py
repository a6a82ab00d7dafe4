"""Policies of known sizes, for measuring what an agent is told. Each function gives the tables and the policy."""

from support.cases import read_yaml

EIGHT_COLUMNS = """
tables:
  invoices: {columns: {id: integer, issued_at: date, total: decimal, status: string, margin: decimal, notes: text}}
  lines: {columns: {id: integer, invoice_id: integer, product_id: integer, quantity: integer}}
  products: {columns: {id: integer, type: string}}
resources:
  invoices:
    description: Customer invoices, one row per invoice.
    scope: public
    columns:
      id: {as: invoice_id, sortable: true}
      issued_at:
        description: Date the invoice was issued
        filterable: ["=", ">", "<", ">=", "<=", between]
        groupable_by: [day, month, quarter, year]
        sortable: true
      total:
        description: Amount due, including tax
        unit: "currency:USD"
        aggregatable: [sum, avg, min, max]
        filterable: [">", "<", between]
        sortable: true
      status: {enum: [draft, sent, paid, void], filterable: ["=", in], groupable: true}
      margin: {as: internal_margin, selectable: false, filterable: [">", "<"]}
      notes: {as: customer_notes, description: Free text from the customer}
    relations:
      lines: {resource: lines, many: true, match: {id: invoice_id}}
  lines:
    root: false
    scope: public
    columns: {quantity: {aggregatable: [sum]}}
    relations:
      product: {resource: products, match: {product_id: id}}
  products:
    root: false
    scope: public
    columns: {type: {enum: [widget, service], filterable: ["=", in], groupable: true}}
"""

KINDS = {
    "integer": {"filterable": ["=", "in", ">", "<"], "aggregatable": ["sum", "avg", "min", "max"], "sortable": True},
    "decimal": {"filterable": [">", "<", "between"], "aggregatable": ["sum", "avg"], "unit": "currency:USD"},
    "string": {"filterable": ["=", "like", "is_null"], "groupable": True, "sortable": True},
    "datetime": {"filterable": [">=", "<=", "between"], "groupable_by": ["day", "week", "month", "quarter", "year"]},
    "boolean": {"filterable": ["="], "groupable": True},
}
TWENTY_COLUMNS = {
    name: kind
    for kind, names in {
        "integer": "id parent_id quantity revision",
        "decimal": "net_amount tax_amount discount balance",
        "string": "name reference region channel owner status",
        "datetime": "created_at updated_at due_at closed_at",
        "boolean": "archived flagged",
    }.items()
    for name in names.split()
}
SIX = ["customers", "orders", "invoices", "payments", "shipments", "tickets"]


def eight_columns():
    """Six columns of its own and two through relations."""
    sample = read_yaml(EIGHT_COLUMNS)
    return sample.pop("tables"), sample


def twenty_columns(description, is_open):
    columns = {
        name: {"description": f"The record's {name.replace('_', ' ')}"} | ({} if is_open else KINDS[kind])
        for name, kind in TWENTY_COLUMNS.items()
    }
    columns["status"]["enum"] = ["new", "active", "held", "closed"]
    return {"table": "records", "description": description, "scope": "public", "open": is_open, "columns": columns}


def chained(names, is_open):
    """Twenty columns each. Every resource is related to the one before it, in both directions."""
    resources = {name: twenty_columns(f"The company's {name}, one row for each.", is_open) for name in names}
    for parent, child in zip(names, names[1:], strict=False):
        resources[child]["relations"] = {"parent": {"resource": parent, "match": {"parent_id": "id"}}}
        children = {"resource": child, "many": True, "match": {"id": "parent_id"}}
        resources[parent].setdefault("relations", {})["children"] = children
    return {"records": {"columns": TWENTY_COLUMNS}}, {"resources": resources}


def six_resources(is_open=False):
    return chained(SIX, is_open)


def many_resources(count, is_open=False):
    return chained([f"{SIX[index % 6]}_{index}" for index in range(count)], is_open)
