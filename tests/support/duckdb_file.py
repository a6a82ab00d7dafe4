"""A DuckDB file that querygate can hold open while a test changes it. The test writes a copy, as a real writer must."""

import os
import shutil

import duckdb

from support.servers import TOOLS, missing

LIBRARY = os.environ.setdefault("QUERYGATE_DUCKDB_LIBRARY", str(TOOLS / "duckdb" / "libduckdb.so"))


def connect(path=":memory:"):
    """Gives a connection in UTC that fetches no extension."""
    if not os.path.exists(LIBRARY):
        missing("DuckDB's library", "run `make test`, or set QUERYGATE_DUCKDB_LIBRARY")
    settings = {"autoinstall_known_extensions": False, "default_block_size": 16384, "threads": 1}
    connection = duckdb.connect(path, config=settings)
    connection.execute("SET GLOBAL TimeZone = 'UTC'")
    return connection


def publish(connection, written, path):
    connection.execute("CHECKPOINT")
    os.replace(shutil.copy(written, f"{path}.next"), path)


def literal(value):
    """The Python driver takes a millisecond for each row of parameters."""
    if value is None:
        return "NULL"
    if isinstance(value, bytes):
        return f"from_hex('{value.hex()}')"
    return "'" + str(value).replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def insertion(table, rows):
    return f"INSERT INTO {table} VALUES " + ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
