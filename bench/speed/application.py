"""An application's ordinary queries, as plans and as SQL written by hand. They are in application.yaml."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import yaml

import querygate
from evaluation.databases import Database, Engine, Row
from speed import Json, Mismatch, helpdesk
from speed.figure import Figure
from speed.tpch import overall, race, ratios

WORK = yaml.safe_load(Path(__file__).with_name("application.yaml").read_text())
TITLES = {"postgres": "PostgreSQL", "mysql": "MySQL"}
CALLER = {"tenant_id": "tenant-0", "person": helpdesk.uuid_of(1, 7)}
ROUNDS = 15


def plan_rows(gate: querygate.Gate, plan: str) -> list[Row]:
    rows = gate.run(plan, CALLER).rows
    if not rows:
        raise Mismatch(f"A plan gave no rows: {plan}")
    return [list(row.values()) for row in rows]


def by_hand(database: Database, query: Json) -> str:
    """`own(t)` is the tenant's filter, and `live(t)` also leaves out deleted rows. The caller's values are bound."""
    sql: str = query.get(database.engine) or query["sql"]
    sql = re.sub(r"live\((\w+)\)", r"own(\1) AND \1.deleted_at IS NULL", sql.replace("%", "%%"))
    return re.sub(r"own\((\w+)\)", r"\1.tenant_id = %(tenant_id)s", sql).replace("ME", "%(person)s")


def sql_rows(database: Database, sql: str) -> list[Row]:
    with database.connection.cursor() as cursor:
        cursor.execute(sql, CALLER)
        return list(cursor.fetchall())


def measure_at(engine: Engine, tickets: int) -> Iterator[Figure]:
    with engine.new_database() as database:
        helpdesk.fill(database, tickets)
        policy = engine.folder / "application.yaml"
        policy.write_text(json.dumps(WORK["policy"] | {"source": database.url}))
        gate = querygate.Gate.load(policy)
        ways: dict[str, list[Any]] = {
            name: [
                partial(sql_rows, database, by_hand(database, query)),
                partial(plan_rows, gate, json.dumps(query["plan"])),
            ]
            for name, query in WORK["queries"].items()
        }
        theirs, ours = race(ways, ROUNDS)
    work = f"{len(ours)} application queries on {TITLES[engine.name]}, {tickets:,} tickets"
    yield overall(work, ours, "SQL written by hand", theirs)
    ranked = sorted(ratios(ours, theirs).items(), key=lambda each: -each[1])
    for name, _ in [ranked[0], *(each for each in ranked[1:] if each[1] > 1.5)]:
        yield Figure(f"of those, {name}", "ms", ours[name], "the same", theirs[name], at_most=1.5)


def measure(engines: list[Engine]) -> Iterator[Figure]:
    for engine in engines:
        for tickets in (helpdesk.TICKETS, 10 * helpdesk.TICKETS):
            yield from measure_at(engine, tickets)
