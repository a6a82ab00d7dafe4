"""An application's ordinary queries, as plans and as SQL written by hand. They are in application.yaml."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from evaluation.databases import Database, Engine, Row
from speed import Json, Mismatch, helpdesk
from speed.figure import Figure
from speed.tpch import overall, race, ratios
from support.driver import Driver

WORK = yaml.safe_load(Path(__file__).with_name("application.yaml").read_text())
TITLES = {"postgres": "PostgreSQL", "mysql": "MySQL"}
CALLER = {"tenant_id": "tenant-0", "person": helpdesk.uuid_of(1, 7)}
ROUNDS = 15


def plan_rows(driver: Any, plan: Json) -> list[Row]:
    reply = json.loads(driver.request_text("run", plan=plan, caller=CALLER))
    if not reply.get("rows"):
        raise Mismatch(f"A plan gave no rows: {plan}: {reply}")
    return [list(row.values()) for row in reply["rows"]]


def by_hand(database: Database, query: Json) -> str:
    """`own(t)` is the tenant's filter, and `live(t)` also leaves out deleted rows."""
    sql: str = query.get(database.engine) or query["sql"]
    sql = re.sub(r"live\((\w+)\)", r"own(\1) AND \1.deleted_at IS NULL", sql)
    return re.sub(r"own\((\w+)\)", rf"\1.tenant_id = '{CALLER['tenant_id']}'", sql).replace(
        "ME", f"'{CALLER['person']}'"
    )


def measure_at(engine: Engine, tickets: int) -> Iterator[Figure]:
    with engine.new_database() as database, Driver(engine.folder, timeout=300) as driver:
        helpdesk.fill(database, tickets)
        driver.load(WORK["policy"] | {"source": database.url}, check=True)
        ways: dict[str, list[Any]] = {
            name: [partial(database.query, by_hand(database, query)), partial(plan_rows, driver, query["plan"])]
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
