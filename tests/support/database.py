"""A fresh database on any engine, filled through that engine's own Python driver.

SQL given to `execute` and `query` is standard on every engine: "double quotes" for names, `||`, no backslash escapes,
and a session in UTC.
"""

import contextlib
import datetime as dt
import json
import os
import re
import secrets
import sqlite3
import uuid
from collections import namedtuple
from decimal import Decimal

from support import duckdb_file
from support.servers import DRIVER_ERRORS, missing

ALL_ENGINES = ("sqlite", "postgres", "mysql", "mariadb", "duckdb")
FILE_ENGINES = ("sqlite", "duckdb")
ENGINES = tuple(os.environ.get("QUERYGATE_ENGINES", "").replace(",", " ").split()) or ALL_ENGINES
if unknown := set(ENGINES) - set(ALL_ENGINES):
    raise ValueError(f"QUERYGATE_ENGINES names {sorted(unknown)}; the engines are {', '.join(ALL_ENGINES)}")

# Portable type: its spelling in the order of ALL_ENGINES. Any other type goes to the engine as it is written.
TYPES = {
    "integer": ("INTEGER", "integer", "int", "int", "INTEGER"),
    "bigint": ("BIGINT", "bigint", "bigint", "bigint", "BIGINT"),
    "decimal": ("DECIMAL(18,4)", "numeric(18,4)", "decimal(18,4)", "decimal(18,4)", "DECIMAL(18,4)"),
    "double": ("REAL", "double precision", "double", "double", "DOUBLE"),
    "string": ("TEXT", "text", "varchar(255)", "varchar(255)", "VARCHAR"),
    "text": ("TEXT", "text", "longtext", "longtext", "VARCHAR"),
    "boolean": ("BOOLEAN", "boolean", "tinyint(1)", "tinyint(1)", "BOOLEAN"),
    "date": ("DATE", "date", "date", "date", "DATE"),
    "datetime": ("DATETIME", "timestamp", "datetime(6)", "datetime(6)", "TIMESTAMP"),
    "timestamptz": ("DATETIME", "timestamptz", "timestamp(6)", "timestamp(6)", "TIMESTAMPTZ"),
    "time": ("TIME", "time", "time(6)", "time(6)", "TIME"),
    "uuid": ("UUID", "uuid", "char(36)", "uuid", "UUID"),
    "json": ("JSON", "jsonb", "json", "json", "JSON"),
    "binary": ("BLOB", "bytea", "longblob", "longblob", "BLOB"),
}
TYPES["number"] = TYPES["double"]

Session = namedtuple("Session", "id busy")


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def split_type(portable):
    """`"date not null"` is the type `date` and the rest."""
    return re.fullmatch(r"(\S+)(.*)", portable, re.DOTALL).groups()


class Database:
    """`url` is what a policy's `source` takes. SQLite and DuckDB need a `folder`, the other engines a `server`."""

    def __init__(self, engine, *, server=None, folder=None, name=None):
        self.engine = engine
        self.server = server
        self.name = name or f"qg_{secrets.token_hex(6)}"
        self._types = {}
        if engine in FILE_ENGINES:
            self.path = folder / f"{self.name}.db"
            self.url = f"{engine}:{self.path}"
        else:
            server.execute(f"CREATE DATABASE {self.name}")
            self.url = server.url(self.name)
        self.reconnect()

    def reconnect(self):
        if self.server:
            self.connection = self.server.connect(self.name)
        elif self.engine == "duckdb":
            self.connection = duckdb_file.connect(f"{self.path}.written")
            self.execute()
        else:
            self.connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
            self.connection.executescript("PRAGMA synchronous = OFF; PRAGMA user_version = 1")

    def execute(self, *statements):
        """One statement per argument. An extension that the server lacks counts as a missing server."""
        for statement in statements:
            wanted = re.fullmatch(r"CREATE EXTENSION (\w+)", statement)
            if wanted and not self.query("SELECT 1 FROM pg_available_extensions WHERE name = %s", [wanted[1]]):
                missing(
                    f"PostgreSQL's extension {wanted[1]}", "install it, or put micromamba on PATH and run `make test`"
                )
            self.query(statement)
        if self.engine == "duckdb":
            duckdb_file.publish(self.connection, f"{self.path}.written", self.path)

    def query(self, sql, parameters=None):
        """Rows as tuples. Placeholders are the Python driver's own: `?` on SQLite, otherwise `%s`."""
        cursor = self.connection if self.engine == "duckdb" else self.connection.cursor()
        cursor.execute(sql, *([parameters] if parameters else []))
        return list(cursor.fetchall()) if cursor.description else []

    def create_table(self, name, columns, rows=(), key=None):
        """`columns` maps names to portable types, perhaps followed by constraints. `key` is a name or several."""
        self._types[name] = {column: split_type(portable)[0] for column, portable in columns.items()}
        parts = [f"{quoted(column)} {self.native_type(portable)}" for column, portable in columns.items()]
        if key:
            parts.append(f"PRIMARY KEY ({', '.join(map(quoted, [key] if isinstance(key, str) else key))})")
        self.execute(f"CREATE TABLE {quoted(name)} ({', '.join(parts)})")
        self.insert(name, rows)

    def insert(self, name, rows):
        """Adds to a table made by `create_table`. A row is a sequence, or a mapping in which absent means null."""
        types = self._types[name]
        listed = ([row.get(column) for column in types] if isinstance(row, dict) else row for row in rows)
        values = [[self._stored(*pair) for pair in zip(row, types.values(), strict=True)] for row in listed]
        if not values:
            return
        if self.engine == "duckdb":
            self.execute(duckdb_file.insertion(quoted(name), values))
            return
        table, marks = (quoted(name).replace("%", "%%"), "%s") if self.server else (quoted(name), "?")
        self.execute("BEGIN")
        try:
            self.connection.cursor().executemany(
                f"INSERT INTO {table} VALUES ({', '.join([marks] * len(types))})", values
            )
        finally:
            self.execute("COMMIT")

    def native_type(self, portable):
        kind, rest = split_type(portable)
        return TYPES[kind][ALL_ENGINES.index(self.engine)] + rest if kind in TYPES else portable

    def _stored(self, value, kind):
        """Instants are stored in UTC. Text in a `json` column is taken to be JSON already."""
        if value is None:
            return None
        if isinstance(value, dict | list) or (kind == "json" and not isinstance(value, str)):
            return json.dumps(value)
        if kind in ("datetime", "timestamptz") and isinstance(value, str):
            value = dt.datetime.fromisoformat(value)
        if isinstance(value, dt.datetime) and value.tzinfo:
            value = value.astimezone(dt.UTC).replace(tzinfo=None)
        if kind == "boolean":
            return bool(value)
        return str(value) if isinstance(value, Decimal | uuid.UUID | dt.date | dt.time) else value

    def drop(self):
        with contextlib.suppress(*DRIVER_ERRORS):
            self.connection.close()
        if self.engine in FILE_ENGINES:
            for file in self.path.parent.glob(f"{self.path.name}*"):
                file.unlink()
        elif self.engine == "postgres":
            self.server.execute(f"DROP DATABASE {self.name} WITH (FORCE)")
        else:
            self.end_sessions()
            self.server.execute(f"DROP DATABASE {self.name}")

    def sessions(self):
        """Everyone else's sessions in this database, as the server lists them."""
        if self.engine == "postgres":
            own = 0 if self.connection.closed else self.connection.info.backend_pid
            listing = (
                "SELECT pid, state <> 'idle' FROM pg_stat_activity "
                f"WHERE backend_type = 'client backend' AND datname = '{self.name}'"
            )
        else:
            own = self.connection.thread_id() if self.connection.open else 0
            listing = f"SELECT id, command <> 'Sleep' FROM information_schema.processlist WHERE db = '{self.name}'"
        return [Session(*row) for row in self.server.execute(listing) if row[0] != own]

    def end_sessions(self):
        for session in self.sessions():
            # It may have ended by itself since.
            with contextlib.suppress(*DRIVER_ERRORS):
                postgres = self.engine == "postgres"
                self.server.execute(f"SELECT pg_terminate_backend({session.id})" if postgres else f"KILL {session.id}")
