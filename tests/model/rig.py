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
        self._driver = None
        folder.mkdir()
        for name, fields in TABLES.items():
            table = TABLE_PREFIX + name
            database.create_table(table, {column: field.storage for column, field in fields.items()}, key="id")
            for column in INDEXED.get(name, []):
                database.execute(f'CREATE INDEX {name}_by_{column} ON {table} ("{column}")')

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

    def fill(self, data):
        for name, rows in data.items():
            if rows is self.data[name]:
                continue
            table = TABLE_PREFIX + name
            self.database.execute(f"DELETE FROM {table}")
            plain = [{column: value for column, value in row.items() if not isinstance(value, Raw)} for row in rows]
            self.database.insert(table, [stored_row(name, row) for row in plain])
            for row in rows:
                if changes := [f'"{column}" = {value.sql}' for column, value in row.items() if isinstance(value, Raw)]:
                    self.database.execute(f"UPDATE {table} SET {', '.join(changes)} WHERE id = {row['id']}")
            if self.engine == "postgres":
                self.database.execute(f"ANALYZE {table}")
            self.data[name] = rows

    def load(self, policy):
        driver = self.driver
        if policy is not self.policy and policy != self.policy:
            self.policy = None
            resources = {name: {"table": TABLE_PREFIX + name} | each for name, each in policy["resources"].items()}
            driver.load(json.dumps(policy | {"source": "${SOURCE}", "resources": resources}), check=True)
            self.policy = policy

    def request(self, op, trial, **fields):
        self.fill(trial.data)
        self.load(trial.policy)
        request = {"plan": trial.plan, "caller": trial.caller, "now": trial.now.isoformat()} | fields
        return self.driver.request(op, **request)

    def run(self, trial, **options):
        # The time limit has its own test. Elsewhere a busy machine must not look like a fault.
        return self.request("run", trial, **{"timeout_ms": 30_000} | options)


@contextlib.contextmanager
def rigs(new_database, folder):
    """Two rigs that share neither process nor database."""
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(contextlib.closing(Rig(new_database(), folder / name))) for name in ("one", "two")]
