"""The work that most figures share: 20 of a tenant's invoices, found by an index."""

import datetime as dt
import random
from dataclasses import dataclass
from pathlib import Path

import yaml

from evaluation.databases import Database, Row
from speed import Json

TENANTS, ROWS = 50, 20
TITLES = {"sqlite": "SQLite", "postgres": "PostgreSQL"}
SECRET = "a secret that only this benchmark uses"
SQL = (
    "SELECT id, issued_at, status, total FROM invoices WHERE tenant_id = {} AND deleted_at IS NULL"
    " AND number BETWEEN {} AND {} ORDER BY number, id LIMIT 101"
)
TABLES = """
CREATE TABLE invoices (id INTEGER PRIMARY KEY, tenant_id INTEGER NOT NULL, number INTEGER NOT NULL,
  issued_at DATE NOT NULL, status TEXT NOT NULL, total DECIMAL(10, 2) NOT NULL, deleted_at TIMESTAMP);
CREATE TABLE products (id INTEGER PRIMARY KEY, type TEXT NOT NULL);
CREATE TABLE invoice_lines (id INTEGER PRIMARY KEY, invoice_id INTEGER, product_id INTEGER, quantity INTEGER)"""
RESOURCES = """
invoices:
  scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
  soft_delete: deleted_at
  max_limit: 10000
  open: true
  columns: {id: {}, number: {}, issued_at: {}, status: {enum: [draft, sent, paid, void]}, total: {}}
  relations:
    lines: {resource: invoice_lines, many: true, match: {id: invoice_id}}
invoice_lines:
  root: false
  scope: {through: invoice}
  columns: {quantity: {aggregatable: [sum]}}
  relations:
    invoice: {resource: invoices, match: {invoice_id: id}}
    product: {resource: products, match: {product_id: id}}
products: {scope: public, open: true, columns: {type: {}}}
"""
PAGE: Json = {
    "resource": "invoices",
    "select": [{"column": name} for name in ("id", "issued_at", "status", "total")],
    "sort": [{"column": "number"}],
}


@dataclass
class Ask:
    """One request, in each of the forms that it is made in."""

    user: int
    tenant: int
    first: int

    @property
    def values(self) -> list[int]:
        return [self.tenant, self.first, self.first + ROWS - 1]

    @property
    def plan(self) -> Json:
        return PAGE | {"filters": {"column": "number", "operator": "between", "value": self.values[1:]}}

    @property
    def caller(self) -> Json:
        return {"id": f"user-{self.user}", "tenant_id": self.tenant}


class Shop:
    """The tables, filled, and a policy with an audit file and authentication."""

    def __init__(self, database: Database, folder: Path, invoices: int = 100_000) -> None:
        self.database, self.folder, self.title = database, folder, TITLES[database.engine]
        self.per_tenant = invoices // TENANTS
        if database.engine == "postgres":
            name = database.query("SELECT current_database()")[0][0]
            database.query(f"ALTER DATABASE {name} SET DateStyle = ISO; ALTER DATABASE {name} SET TimeZone = UTC")
        database.run_script(TABLES)
        database.insert("invoices", map(self.invoice, range(invoices)))
        database.run_script("CREATE INDEX by_number ON invoices (tenant_id, number)")
        database.analyze()
        self.policy = self.write_policy(f"{database.engine}-{invoices}")

    @staticmethod
    def invoice(index: int) -> list[object]:
        number, tenant = divmod(index, TENANTS)
        day = dt.date(2021, 1, 1) + dt.timedelta(number)
        return [index, tenant, number, day.isoformat(), "paid" if index % 3 else "sent", index % 9973 / 4, None]

    def write_policy(self, name: str, **settings: object) -> Path:
        tokens = {"secret": SECRET, "issuer": "bench", "audience": "querygate", "claims": {"tenant_id": "org"}}
        policy = {
            "version": 1,
            "source": self.database.url,
            "caller": {"tenant_id": "integer"},
            "audit": {"file": f"{name}.jsonl"},
            "cursor_secret": SECRET,
            "server": {"auth": {"jwt": tokens}, "rate_limit": {"per_minute": 100_000, "concurrent": 8}},
            "resources": yaml.safe_load(RESOURCES),
        } | settings
        path = self.folder / f"{name}.yaml"
        path.write_text(yaml.safe_dump({key: value for key, value in policy.items() if value}, sort_keys=False))
        return path

    def asks(self, count: int = 1000) -> list[Ask]:
        draw = random.Random(1)
        return [Ask(user, user % TENANTS, draw.randrange(self.per_tenant - ROWS)) for user in range(count)]

    def expected(self, ask: Ask) -> list[list[object]]:
        return [plain_row(row) for row in self.database.query(SQL.format(*ask.values))]


def plain_row(row: Json | Row) -> list[object]:
    """Servers spell dates and decimals in their own ways."""
    key, day, status, total = (row[each["column"]] for each in PAGE["select"]) if isinstance(row, dict) else row
    return [int(key), str(day)[:10], status, float(total)]
