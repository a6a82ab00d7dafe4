"""Copies a SQLite database to a server, so that questions written for SQLite can be asked of every engine."""

import contextlib
import itertools
import re
from typing import Any

from evaluation.databases import DRIVER_ERRORS, Database, Table, quoted


def server_type(declared: str, values: list[Any], engine: str) -> str:
    """SQLite holds any value in any column, so the values decide where they contradict the declaration."""
    declared, postgres = declared.lower(), engine == "postgres"
    if engine == "duckdb":
        return server_type(declared, values, "postgres").removesuffix(' COLLATE "C"')
    kinds = {type(value) for value in values}
    textual = any(word in declared for word in ("char", "text", "clob"))
    if kinds <= {int} and "bool" in declared and set(values) <= {0, 1}:
        return "boolean"
    if kinds <= {int} and not textual and ("int" in declared or not declared):
        return "bigint"
    if "date" in declared or "timestamp" in declared:
        if declared == "date" and all(re.fullmatch(r"\d{4}-\d\d-\d\d", str(value)) for value in values):
            return "date"
        if all(re.fullmatch(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?", str(value)) for value in values):
            return "timestamp" if postgres else "datetime(6)"
    if kinds <= {int, float} and not textual:
        return "double precision"
    if kinds == {bytes}:
        return "bytea" if postgres else "longblob"
    longest = max((len(str(value)) for value in values), default=1)
    return 'text COLLATE "C"' if postgres else f"varchar({max(longest, 1)})" if longest < 500 else "longtext"


def constraints(source: Database, table: Table) -> tuple[list[str], list[str]]:
    def names(columns: list[str]) -> str:
        return ", ".join(map(quoted, columns))

    def primary_key(name: str) -> list[str]:
        columns = source.query(f"PRAGMA table_info({quoted(name)})")
        return [row[1] for row in sorted(columns, key=lambda row: row[5]) if row[5]]

    spelled = {each.name.lower(): each.name for each in source.tables()}
    foreign = []
    for _, group in itertools.groupby(
        source.query(f"PRAGMA foreign_key_list({quoted(table.name)})"), lambda row: row[0]
    ):
        rows = list(group)
        target = spelled.get(rows[0][2].lower()) or str(rows[0][2])
        theirs = [row[4] for row in rows] if rows[0][4] else primary_key(target)
        foreign.append(f"FOREIGN KEY ({names([row[3] for row in rows])}) REFERENCES {quoted(target)} ({names(theirs)})")
    key = primary_key(table.name)
    return [f"PRIMARY KEY ({names(key)})"] if key else [], foreign


def copy_database(source: Database, target: Database) -> None:
    primary, foreign = [], []
    for table in source.tables():
        if table.name.startswith("sqlite_"):
            continue
        name = quoted(table.name)
        rows = source.query(f"SELECT * FROM {name}")
        columns = [
            f"{quoted(column)} {server_type(declared, [row[at] for row in rows if row[at] is not None], target.engine)}"
            for at, (column, declared) in enumerate(table.columns.items())
        ]
        target.query(f"CREATE TABLE {name} ({', '.join(columns)})")
        target.insert(name, rows)
        own, references = constraints(source, table)
        primary += [f"ALTER TABLE {name} ADD {each}" for each in own]
        foreign += [f"ALTER TABLE {name} ADD {each}" for each in references]
    for statement in primary + foreign:
        # SQLite does not enforce every key that it declares. One that the rows break is left out.
        with contextlib.suppress(*DRIVER_ERRORS):
            target.query(statement)
    target.analyze()
