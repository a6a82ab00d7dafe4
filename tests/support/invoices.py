"""A private copy of examples/invoices, for tests of the command line."""

import contextlib
import json
import shutil
import sqlite3

import yaml

from support import cli
from support.driver import policy_text

EXAMPLE = cli.ROOT / "examples" / "invoices"
NORTH = ("--caller", '{"id": "north", "tenant_id": 1}')
SOUTH = ("--caller", '{"id": "south", "tenant_id": 2}')
REVENUE = "plans/revenue_by_month.json"
LONG_REVENUE = {
    "resource": "invoices",
    "select": [{"column": "issued_at", "as": "month"}, {"function": "sum", "column": "total", "as": "revenue"}],
    "filters": {"column": "status", "operator": "=", "value": "paid"},
    "group_by": [{"column": "issued_at", "bucket": "month"}],
    "sort": [{"column": "month"}],
}
NORTH_REVENUE = [
    {"month": "2026-01", "revenue": 675},
    {"month": "2026-02", "revenue": 207.5},
    {"month": "2026-03", "revenue": 180},
]


def copy_example(folder):
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.db", "audit.jsonl"))


class Invoices:
    """Commands run in `folder`, which holds the policy, the plans and the database."""

    def __init__(self, folder):
        self.folder = folder
        self.policy_file = folder / "querygate.yaml"
        self.database_file = folder / "invoices.db"
        self.audit_file = folder / "audit.jsonl"
        copy_example(folder)
        self.execute((folder / "schema.sql").read_text())

    def execute(self, script):
        with contextlib.closing(sqlite3.connect(self.database_file)) as connection:
            connection.executescript(f"PRAGMA synchronous = OFF; {script}")

    def run(self, *args, status=0, **options):
        """Fails the test on any exit status but `status`."""
        done = cli.run(*args, cwd=self.folder, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self.run(*args, **options).stdout)

    def query(self, plan, *args, **options):
        return self.run("query", "-", *args, stdin=json.dumps(plan), **options)

    @contextlib.contextmanager
    def editing(self):
        """Gives the policy as a dict, and writes it back."""
        policy = yaml.safe_load(self.policy_file.read_text())
        yield policy
        self.policy_file.write_text(policy_text(policy))

    def add_endless_view(self):
        """The resource `endless`, whose statements run until they are stopped."""
        self.execute(
            "CREATE VIEW endless AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) "
            "SELECT id FROM n WHERE id < 0"
        )
        with self.editing() as policy:
            policy["resources"]["endless"] = {"scope": "public", "columns": {"id": {"type": "integer"}}}
        return {"resource": "endless", "select": [{"column": "id"}]}

    def records(self):
        return [json.loads(line) for line in self.audit_file.read_text().splitlines() if line]
