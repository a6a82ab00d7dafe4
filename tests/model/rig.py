"""The product, loaded with a trial's policy over a database that holds a trial's data."""

import contextlib
import json

from support.driver import Driver

from .schema import TABLES, stored_row
from .values import Raw

# No resource has its table's name, so a table's name in a reply is a leak.
TABLE_PREFIX = "stored_"
INDEXED = {"invoices": ["tenant_id", "total", "created"], "lines": ["invoice_id"], "customers": ["seen", "email"]}


class Rig:
    def __init__(self, database, folder):
        self.database, self.folder, self.engine = database, folder, database.engine
        self.policy, self.data = None, dict.fromkeys(TABLES)
        self.raw_written = {}  # for each table with raw cells, whether they are in place
        self._driver = None
        folder.mkdir()
        self.create_tables()

    def create_tables(self):
        for name, fields in TABLES.items():
            table = TABLE_PREFIX + name
            self.database.create_table(table, {column: field.storage for column, field in fields.items()}, key="id")
            # DuckDB renames no table that has an index.
            for column in INDEXED.get(name, []) * (self.engine != "duckdb"):
                self.database.execute(f'CREATE INDEX {name}_by_{column} ON {table} ("{column}")')

    @property
    def driver(self):
        """A driver that a plan crashed is replaced, so that the plan can shrink."""
        if self._driver is None or self._driver.process.poll() is not None:
            self.close()
            self._driver, self.policy = Driver(self.folder, env={"SOURCE": self.database.url}), None
        return self._driver

    def close(self):
        if self._driver:
            self._driver.close()

    def write(self, name, rows):
        """A table's rows, with nulls in the place of raw cells."""
        table = TABLE_PREFIX + name
        self.database.execute(f"DELETE FROM {table}")
        plain = [{column: value for column, value in row.items() if not isinstance(value, Raw)} for row in rows]
        self.database.insert(table, [stored_row(name, row) for row in plain])
        if self.engine == "postgres":
            self.database.execute(f"ANALYZE {table}")

    def write_raw(self, name, rows):
        table = TABLE_PREFIX + name
        for row in rows:
            if changes := [f'"{column}" = {value.sql}' for column, value in row.items() if isinstance(value, Raw)]:
                self.database.execute(f"UPDATE {table} SET {', '.join(changes)} WHERE id = {row['id']}")
        if self.engine == "postgres":
            self.database.execute(f"ANALYZE {table}")

    def fill(self, data):
        """Raw cells wait for a request. A policy that loads samples the tables, and would refuse a column of them."""
        for name, rows in data.items():
            if rows is not self.data[name]:
                self.write(name, rows)
                self.data[name] = rows
                self.raw_written.pop(name, None)
                if any(isinstance(value, Raw) for row in rows for value in row.values()):
                    self.raw_written[name] = False

    def set_raw_cells(self, present):
        for name, written in self.raw_written.items():
            if written != present:
                (self.write_raw if present else self.write)(name, self.data[name])
                self.raw_written[name] = present

    def load(self, policy):
        driver = self.driver
        if policy is not self.policy and policy != self.policy:
            self.policy = None
            self.set_raw_cells(False)
            resources = {name: {"table": TABLE_PREFIX + name} | each for name, each in policy["resources"].items()}
            driver.load(json.dumps(policy | {"source": "${SOURCE}", "resources": resources}), check=True)
            self.policy = policy

    def request(self, op, trial, **fields):
        self.fill(trial.data)
        self.load(trial.policy)
        self.set_raw_cells(True)
        request = {"plan": trial.sent(), "caller": trial.caller, "now": trial.now.isoformat()} | fields
        return self.driver.request(op, **request)

    def run(self, trial, **options):
        # The time limit has its own test. Elsewhere a busy machine must not look like a fault.
        return self.request("run", trial, **{"timeout_ms": 30_000} | options)


@contextlib.contextmanager
def rigs(new_database, folder):
    """Two rigs that share neither process nor database."""
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(contextlib.closing(Rig(new_database(), folder / name))) for name in ("one", "two")]
