"""A database on any engine, reached through that engine's own Python driver."""

import contextlib
import datetime as dt
import importlib
import os
import secrets
import sqlite3
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import psycopg
import pymysql
import pytest

from evaluation import ROOT, Unusable, with_clock

ENGINES = ("sqlite", "postgres", "mysql", "mariadb", "duckdb")
DRIVER_ERRORS = (sqlite3.Error, duckdb.Error, psycopg.Error, pymysql.Error)

Row = Sequence[Any]


@dataclass
class Table:
    schema: str
    name: str
    # Declared types, in the table's order.
    columns: dict[str, str] = field(default_factory=dict)
    # The columns of its primary and foreign keys.
    keys: set[str] = field(default_factory=set)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@dataclass
class Database:
    engine: str
    url: str
    connection: Any

    def query(self, sql: str) -> list[Row]:
        with contextlib.closing(self.connection.cursor()) as cursor:
            cursor.execute(sql)
            return list(cursor.fetchall()) if cursor.description else []

    def run_script(self, script: str) -> None:
        if self.engine == "sqlite":
            self.connection.executescript(script)
            return
        for statement in [script] if self.engine == "postgres" else filter(str.strip, script.split(";")):
            self.query(statement)

    def insert(self, table: str, rows: Iterable[Row]) -> None:
        """`table` is spelled as SQL needs it."""
        listed = list(rows)
        if self.engine == "postgres":
            with self.connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                for row in listed:
                    copy.write_row(row)
        elif listed and self.engine == "duckdb":
            self.query(importlib.import_module("support.duckdb_file").insertion(table, listed))
        elif listed:
            marks = ", ".join(["?" if self.engine == "sqlite" else "%s"] * len(listed[0]))
            self.query("BEGIN")
            self.connection.cursor().executemany(f"INSERT INTO {table} VALUES ({marks})", listed)
            self.query("COMMIT")

    def analyze(self) -> None:
        """The last step of filling it."""
        if self.engine == "duckdb":
            # querygate cannot open a file that another process writes.
            self.connection.close()
            self.connection = duckdb.connect(self.url.removeprefix("duckdb:"), read_only=True)
        elif self.engine in ("sqlite", "postgres"):
            self.query("ANALYZE")
        else:
            self.query(f"ANALYZE TABLE {', '.join(quoted(table.name) for table in self.tables())}")

    def query_at(self, sql: str, now: dt.datetime) -> list[Row]:
        """A server keeps its own clock."""
        return self.query(with_clock(sql, now) if self.engine == "sqlite" else sql)

    @contextlib.contextmanager
    def reading(self, now: dt.datetime) -> Iterator[dt.datetime]:
        """Gives the instant that queries see meanwhile, and lets none of them write."""
        if self.engine != "postgres":
            yield now
            return
        self.query("BEGIN READ ONLY")
        try:
            yield self.query("SELECT now()")[0][0]
        finally:
            self.query("ROLLBACK")

    def tables(self) -> list[Table]:
        if self.engine == "sqlite":
            return self.sqlite_tables()
        own = "NOT IN ('pg_catalog', 'information_schema')" if self.engine in ("postgres", "duckdb") else "= database()"
        source = f"FROM information_schema.{{}} WHERE table_schema {own} ORDER BY table_name, ordinal_position"
        tables: dict[tuple[str, str], Table] = {}
        names = "SELECT table_schema, table_name, column_name"
        for schema, name, column, declared in self.query(f"{names}, data_type {source.format('columns')}"):
            tables.setdefault((schema, name), Table(schema, name)).columns[column] = declared
        for schema, name, column in self.query(f"{names} {source.format('key_column_usage')}"):
            tables[schema, name].keys.add(column)
        return list(tables.values())

    def sqlite_tables(self) -> list[Table]:
        tables = []
        for (name,) in self.query("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')"):
            with contextlib.suppress(sqlite3.Error):
                columns = self.query(f"PRAGMA table_xinfo({quoted(name)})")
                keys = {row[1] for row in columns if row[5]}
                keys |= {row[3] for row in self.query(f"PRAGMA foreign_key_list({quoted(name)})")}
                tables.append(Table("main", name, {row[1]: row[2] for row in columns}, keys))
        return tables


@contextlib.contextmanager
def sqlite_file(path: Path, writable: bool = False) -> Iterator[Database]:
    uri = f"{path.resolve().as_uri()}?mode={'rwc' if writable else 'ro'}"
    with contextlib.closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as connection:
        connection.text_factory = lambda data: data.decode(errors="replace")
        yield Database("sqlite", f"sqlite:{path.resolve()}", connection)


class Engine:
    """Makes empty databases. A server is the one that QUERYGATE_TEST_<ENGINE> names, or else a throw-away one."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.folder = name, folder
        self.servers = importlib.import_module("support.servers").Servers()

    def server(self) -> Any:
        absent = (pytest.skip.Exception, pytest.fail.Exception)
        with contextlib.suppress(*absent):
            return self.servers[self.name]
        # The script passes over a server whose variable is set.
        others = {f"QUERYGATE_TEST_{name.upper()}": "unused" for name in ENGINES if name != self.name}
        subprocess.run([ROOT / "scripts/setup", "servers"], env=os.environ | others, stdout=sys.stderr, check=False)
        try:
            return self.servers[self.name]
        except absent as error:
            raise Unusable(str(error)) from error

    @contextlib.contextmanager
    def new_database(self) -> Iterator[Database]:
        name = f"qg_{secrets.token_hex(6)}"
        if self.name == "sqlite":
            with sqlite_file(self.folder / f"{name}.sqlite", writable=True) as database:
                database.query("PRAGMA synchronous = OFF")
                yield database
            return
        if self.name == "duckdb":
            path = self.folder / f"{name}.duckdb"
            database = Database(
                "duckdb", f"duckdb:{path}", importlib.import_module("support.duckdb_file").connect(path)
            )
            try:
                yield database
            finally:
                database.connection.close()
            return
        server = self.server()
        # The gold SQL was written for engines that tell upper from lower case.
        collations = {"mysql": " COLLATE utf8mb4_0900_bin", "mariadb": " COLLATE utf8mb4_nopad_bin"}
        server.execute(f"CREATE DATABASE {name}{collations.get(self.name, '')}")
        try:
            with contextlib.closing(server.connect(name)) as connection:
                yield Database(self.name, server.url(name), connection)
        finally:
            server.execute(f"DROP DATABASE {name}" + (" WITH (FORCE)" if self.name == "postgres" else ""))

    def close(self) -> None:
        self.servers.close()
