"""Builds a trial's tables and views beside a rig's own, and asks the product through a single connection."""

import json

from support.database import FILE_ENGINES

from ..values import Doubtful
from .schema import ENUMS, FIELDS, NAMES, STAGE_LIST, TENANT_IDS
from .views import table_of

POSTGRES_TYPES = [
    "CREATE EXTENSION citext",
    "CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level1', deterministic = false)",
    f"CREATE TYPE {ENUMS['postgres']} AS ENUM ({STAGE_LIST})",
]


def view_of(name):
    return f"{table_of(name)}_view"


def stored_row(row):
    return {column: None if row[column] is None else field.stored(row[column]) for column, field in FIELDS.items()}


def index_statements(engine, name, table):
    indexes = [("UNIQUE INDEX", "code"), *(("INDEX", column) for column in table.indexed)]
    if engine in ("sqlite", "postgres", "duckdb"):
        return [f"CREATE {kind} {name}_by_{column} ON {table_of(name)} ({column})" for kind, column in indexes]
    # Statistics that change in the background would keep a failure from repeating.
    added = ", ".join(f"ADD {kind} ({column})" for kind, column in indexes)
    return [f"ALTER TABLE {table_of(name)} STATS_AUTO_RECALC = 0, {added}"]


def analysis(engine, name):
    return f"ANALYZE {'TABLE ' * (engine in ('mysql', 'mariadb'))}{table_of(name)}"


def view_statements(engine, view):
    statement = f"CREATE VIEW {view_of(view.name)} AS {view.sql()}"
    if view.collation and engine in ("mysql", "mariadb"):
        return [f"SET NAMES utf8mb4 COLLATE {view.collation}", statement, "SET NAMES utf8mb4"]
    return [statement]


def cell_statements(name, rows):
    """These put the doubtful cells in."""
    serials = {}
    for row in rows:
        for column, value in row.items():
            if isinstance(value, Doubtful):
                serials.setdefault((column, value.sql), []).append(str(row["serial"]))
    for (column, sql), listed in serials.items():
        yield f"UPDATE {table_of(name)} SET {column} = {sql} WHERE serial IN ({', '.join(listed)})"


def altering(engine, name, column, how, types):
    table = table_of(name)
    if how == "renamed" and engine != "duckdb":
        return [f"ALTER TABLE {table} RENAME COLUMN {column} TO renamed"]
    if how == "dropped" and engine not in FILE_ENGINES:
        return [f"ALTER TABLE {table} DROP COLUMN {column}"]
    if engine == "postgres":
        return [f"ALTER TABLE {table} ALTER COLUMN {column} TYPE text"]
    if engine not in FILE_ENGINES:
        return [f"ALTER TABLE {table} MODIFY {column} varchar(40)"]
    # SQLite's migrations copy the table, and so must DuckDB's if it has an index.
    changed = types if how == "renamed" else types | {column: "TEXT"}
    kept = {each: kind for each, kind in changed.items() if how != "dropped" or each != column}
    columns = ", ".join([*(f"{each} {kind}" for each, kind in kept.items()), *["PRIMARY KEY (id)"] * ("id" in kept)])
    copy = [f"CREATE TABLE copied ({columns})", f"INSERT INTO copied SELECT {', '.join(kept)} FROM {table}"]
    copy += [f"ALTER TABLE copied RENAME COLUMN {column} TO renamed"] * (how == "renamed")
    return [*copy, f"DROP TABLE {table}", f"ALTER TABLE copied RENAME TO {table}"]


def loadable(trial):
    resources = {
        name: {"table": view_of(name) if trial.layout[name].view else table_of(name)} | resource
        for name, resource in trial.policy["resources"].items()
    }
    return trial.policy | {"source": {"url": "${SOURCE}", "pool_size": 1}, "resources": resources}


class UntidyRig:
    def __init__(self, rig):
        self.rig, self.database, self.engine = rig, rig.database, rig.engine
        self.views = self.tidy = self.stored = self.policy = self.driver = None

    def drop_views(self):
        self.database.execute(*(f"DROP VIEW IF EXISTS {view_of(name)}" for name in NAMES))
        self.views = self.policy = None

    def create_tables(self, layout, tidy):
        database, self.tidy = self.database, None
        self.drop_views()
        database.execute(*(f"DROP TABLE IF EXISTS {table_of(name)}" for name in [*NAMES, "tenants"]))
        if self.engine == "postgres" and not database.query("SELECT 1 FROM pg_collation WHERE collname = 'caseless'"):
            database.execute(*POSTGRES_TYPES)
        database.create_table(table_of("tenants"), {"tenant": "integer"}, zip(TENANT_IDS), key="tenant")
        for name, table in layout.items():
            database.create_table(table_of(name), table.types, key="id")
            database.execute(*index_statements(self.engine, name, table))
            database.insert(table_of(name), map(stored_row, tidy[name]))
            database.execute(*[analysis(self.engine, name)] * table.analysed)
        self.tidy = self.stored = tidy

    def load(self, trial):
        """Over tidy rows, since a policy that loads would refuse a column whose sample is mostly doubtful."""
        if trial.tidy is not self.tidy:
            self.create_tables(trial.layout, trial.tidy)
        if (views := [table.view for table in trial.layout.values() if table.view]) != self.views:
            self.drop_views()
            self.database.execute(*(sql for view in views for sql in view_statements(self.engine, view)))
            self.views = views
        if trial.policy is self.policy and self.driver is self.rig.driver and not trial.alone:
            return
        if self.stored is not self.tidy:
            for name in NAMES:
                self.database.execute(f"DELETE FROM {table_of(name)}")
                self.database.insert(table_of(name), map(stored_row, self.tidy[name]))
        self.driver, self.stored, self.policy, self.rig.policy = self.rig.driver, self.tidy, None, None
        self.driver.load(json.dumps(loadable(trial)), check=True)
        self.policy = trial.policy

    def put_cells(self, trial):
        if trial.stored is not self.stored:
            self.database.execute(*(sql for name in NAMES for sql in cell_statements(name, trial.stored[name])))
            self.stored = trial.stored

    def alter(self, trial):
        (name, column, how), self.tidy = trial.changed, None
        types = {each: self.database.native_type(kind) for each, kind in trial.layout[name].types.items()}
        self.database.execute(*altering(self.engine, name, column, how, types))
        self.put_cells(trial)

    def restart(self):
        return self.driver.request("load", policy=str(self.driver.policy_path), partial=True)

    def send(self, op, trial):
        request = {"plan": trial.plan, "caller": trial.caller, "now": trial.now.isoformat(), "timeout_ms": 30_000}
        return self.driver.request(op, **request)

    def request(self, op, trial):
        self.load(trial)
        return self.send(op, trial)
