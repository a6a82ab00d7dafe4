"""A small store, and an agent that reaches it through its tools."""

import json

import jsonschema

from support.cases import merged, read_yaml

NOW = "2026-08-06T12:00:00Z"
CLERK = {"id": "clerk", "tenant_id": 1, "roles": []}
MANAGER = {"id": "manager", "tenant_id": 1, "roles": ["manager"]}
OTHER_TENANT = {"id": "other", "tenant_id": 2, "roles": []}

TABLES = read_yaml("""
customers:
  columns: {id: integer, tenant_id: integer, name: string, country: string, api_token: string}
  rows: [[1, 1, Ada, DE, t-one], [2, 1, Bo, US, t-two], [3, 1, Cy, US, null], [4, 2, Eve, US, t-four]]
orders:
  columns: {id: integer, tenant_id: integer, customer_id: integer, placed_at: datetime, status: string, total: decimal,
            priority: integer, gift: boolean, note: string, margin: integer, cost: integer}
  rows:
    - [1, 1, 1, 2026-05-03 10:00:00, paid, 100, 1, false, first, 30, 70]
    - [2, 1, 1, 2026-05-20 10:00:00, paid, 50, 2, true, null, 5, 45]
    - [3, 1, 1, 2026-07-01 10:00:00, open, 30, 1, false, "[1, 2]", 10, 20]
    - [4, 1, 2, 2026-07-31 23:00:00, open, 20, 3, false, rush, 1, 19]
    - [5, 1, 2, 2026-08-05 10:00:00, void, 200, 1, true, null, 90, 110]
    - [6, 2, 4, 2026-05-03 10:00:00, paid, 9000, 1, false, foreign, 900, 900]
payroll:
  columns: {id: integer, salary: integer}
  rows: [[1, 5000]]
""")

CLOSED = read_yaml("""
caller: {tenant_id: integer, roles: [string]}
resources:
  orders:
    description: One row per order.
    scope: &own {column: tenant_id, operator: "=", value: {caller: tenant_id}}
    default_limit: 20
    max_limit: 50
    columns:
      id: {filterable: ["=", in], sortable: true}
      placed_at: {description: When it was placed, filterable: [">=", between], groupable_by: [month], sortable: true}
      status: {enum: [open, paid, void], filterable: ["=", in], groupable: true}
      total: {unit: "currency:USD", filterable: [">", between], aggregatable: [sum, avg]}
      priority: {enum: [1, 2, 3], filterable: ["=", in]}
      gift: {filterable: ["="]}
      note: {filterable: ["=", is_null]}
      margin: {selectable: false, filterable: [">"]}
      cost: {visible_when: &managers {caller: roles, operator: contains, value: manager}, filterable: [">"]}
    relations:
      customer: {resource: customers, match: {customer_id: id}}
  customers:
    description: People who order.
    scope: *own
    columns:
      name: {filterable: ["=", like], sortable: true}
      country: {filterable: ["="], groupable: true}
      api_token: {}
    relations:
      orders: {resource: orders, many: true, match: {id: customer_id}}
  payroll: {scope: public, visible_when: *managers, columns: {salary: {}}}
""")

OPEN = CLOSED | {
    "resources": {
        name: CLOSED["resources"][name] | {"open": True, "columns": {column: {} for column in columns}}
        for name, columns in {
            "orders": ["id", "customer_id", "placed_at", "status", "total"],
            "customers": ["id", "name", "country"],
        }.items()
    }
}


def create_tables(database, tables=TABLES):
    for name, table in tables.items():
        database.create_table(name, table["columns"], table.get("rows", []), "id")
    return database


def policy_for(database, base=CLOSED, **changes):
    return merged({"version": 1, "source": database.url} | base, changes)


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def fits(value, schema):
    return jsonschema.Draft202012Validator(schema).is_valid(value)


def faults(reply):
    """A refusal's errors as `PATH CODE [DID_YOU_MEAN]`."""
    assert "errors" in reply, reply
    return [" ".join(filter(None, [e["path"], e["code"], e.get("did_you_mean")])) for e in reply["errors"]]


class Agent:
    def __init__(self, driver, database):
        self.driver = driver
        self.database = database

    def load(self, base=CLOSED, **changes):
        self.driver.load(policy_for(self.database, base, **changes), check=True)
        return self

    def definitions(self, caller=CLERK, provider="mcp", strict=False):
        return self.driver.request("tools", caller=caller, strict=strict, **{"for": provider})["tools"]

    def tools(self, caller=CLERK):
        return {tool["name"]: tool for tool in self.definitions(caller)}

    def contract(self, resource, caller=CLERK):
        return self.driver.request("contract", resource=resource, caller=caller)

    def text(self, tool, arguments, caller=CLERK):
        """A reply that is not a refusal, as the model reads it."""
        reply = self.driver.request("call", tool=tool, arguments=arguments, caller=caller, now=NOW)
        assert not reply["is_error"], reply["detail"]
        return reply["text"]

    def call(self, tool, arguments, caller=CLERK):
        reply = self.driver.request("call", tool=tool, arguments=arguments, caller=caller, now=NOW)
        result = json.loads(reply["text"])
        assert reply["is_error"] == ("error" in result)
        return result

    def column(self, tool, arguments, caller=CLERK):
        """The first value of each row."""
        return [next(iter(row.values())) for row in json.loads(self.text(tool, arguments, caller))["rows"]]
