"""The 22 TPC-H queries as plans and as SQL on PostgreSQL, then again with two tenants' rows in every table."""

import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import sqlglot
import yaml
from sqlglot import exp

from evaluation import find_program
from evaluation.databases import Database, Engine, Row
from evaluation.gate import Gate, unlimited
from evaluation.rows import drawn_from, plain_rows
from speed import Json, Mismatch
from speed.figure import Figure
from support.driver import Driver
from translator import translate

# PostgreSQL may change its plan at a prepared statement's sixth run.
ROUNDS = 9
CALLER = {"tenant_id": 1}
Times = dict[str, list[float]]


def fill(database: Database, schema: str, data: Path) -> list[str]:
    """Foreign keys are declared, for `init` to find, and not checked while loading."""
    name = database.query("SELECT current_database()")[0][0]
    database.run_script(f"{schema}; ALTER DATABASE {name} SET jit = off; SET jit = off")
    database.query("SET session_replication_role = replica")
    tables: list[str] = re.findall(r"CREATE TABLE (\w+)", schema)
    for table in tables:
        with database.connection.cursor().copy(f"COPY {table} FROM STDIN (DELIMITER '|')") as copy:
            copy.write((data / f"{table}.tbl").read_bytes().replace(b"|\n", b"\n"))
    database.query("VACUUM ANALYZE")
    return tables


def add_second_tenant(database: Database) -> None:
    """It gets a copy of every row under other keys. Row-level security holds for a role that only reads."""
    for table in database.tables():
        copied = ", ".join(f"{name} + 100000000" if name.endswith("key") else name for name in table.columns)
        database.run_script(f"""
            ALTER TABLE {table.name} ADD tenant_id integer NOT NULL DEFAULT 1, ENABLE ROW LEVEL SECURITY;
            INSERT INTO {table.name} SELECT {copied}, 2 FROM {table.name};
            CREATE POLICY own ON {table.name} USING (tenant_id = current_setting('app.tenant')::integer)""")
    database.query("SET app.tenant = 1")
    database.query("VACUUM ANALYZE")


def scoped_by_hand(sql: str, tables: list[str]) -> str:
    tree = sqlglot.parse_one(sql, "postgres")
    for table in [each for each in tree.find_all(exp.Table) if each.name in tables]:
        table.replace(exp.select("*").from_(table.name).where("tenant_id = 1").subquery(table.alias_or_name))
    return tree.sql("postgres")


def under_row_security(database: Database, sql: str) -> list[Row]:
    database.query("SET ROLE pg_read_all_data")
    rows = database.query(sql)
    database.query("RESET ROLE")
    return rows


def plan_rows(driver: Any, plan: Json) -> list[Row]:
    reply = json.loads(driver.request_text("run", plan=plan, caller=CALLER), parse_float=Decimal)
    if "rows" not in reply:
        raise Mismatch(f"A plan was not answered: {reply}")
    return [list(row.values()) for row in reply["rows"]]


def race(ways: dict[str, list[Callable[[], list[Row]]]], rounds: int = ROUNDS) -> list[Times]:
    """For each way of asking, each query's milliseconds in each round. All must give the first way's rows."""
    times: list[Times] = [{name: [] for name in ways} for _ in next(iter(ways.values()))]
    for name, askers in ways.items():
        reference = askers[0]()
        for rows in (ask() for ask in askers[1:]):
            if len(rows) != len(reference) or not drawn_from(plain_rows(rows, reference), plain_rows(reference)):
                raise Mismatch(f"{name} gives other rows than its reference SQL.")
        for _ in range(rounds):
            for ask, found in zip(askers, times, strict=True):
                start = time.perf_counter()
                ask()
                found[name].append((time.perf_counter() - start) * 1000)
        print(name, *(f"{statistics.median(found[name]):.2f} ms" for found in times), sep="\t", file=sys.stderr)
    return times


def ratios(ours: Times, theirs: Times) -> dict[str, float]:
    return {name: statistics.median(ours[name]) / statistics.median(theirs[name]) for name in ours}


def overall(work: str, ours: Times, beside: str, theirs: Times, at_most: float | None = None) -> Figure:
    def means(times: Times) -> list[float]:
        return [statistics.geometric_mean(each) for each in zip(*times.values(), strict=True)]

    ratio = statistics.geometric_mean(ratios(ours, theirs).values())
    return Figure(work, "ms", means(ours), beside, means(theirs), at_most, given_ratio=ratio)


def measure(engine: Engine, folder: Path, scale: float) -> Iterator[Figure]:
    generator = Path(sys.executable).with_name("tpchgen-cli")
    subprocess.run([generator, "-s", str(scale), "--output-dir", engine.folder / "tpch"], check=True)
    with engine.new_database() as database, Driver(engine.folder, timeout=300) as driver:
        tables = fill(database, (folder / "schema.sql").read_text(), engine.folder / "tpch")
        gate = Gate(find_program(), database, engine.folder)
        entries = map(json.loads, (folder / "questions.jsonl").read_text().splitlines())
        queries = {entry["id"]: entry["sql"] for entry in entries}
        plans = {
            name: partial(plan_rows, driver, unlimited(translate(sql, "postgres", gate.schema).plan))
            for name, sql in queries.items()
        }
        policy = yaml.safe_load(gate.policy) | {"source": database.url, "audit": {"file": "tpch.jsonl"}}
        driver.load(policy, check=True)
        by_hand, ours = race({name: [partial(database.query, sql), plans[name]] for name, sql in queries.items()})
        yield overall("TPC-H, geometric mean", ours, "the reference SQL", by_hand, 1.05)
        worst = max(ratios(ours, by_hand).items(), key=lambda each: each[1])[0]
        yield Figure(f"TPC-H, the worst ratio ({worst})", "ms", ours[worst], "the same", by_hand[worst], at_most=1.5)

        add_second_tenant(database)
        for resource in policy["resources"].values():
            resource["scope"] = {"column": "tenant_id", "operator": "=", "value": {"caller": "tenant_id"}}
        driver.load(policy | {"caller": {"tenant_id": "integer"}}, check=True)
        by_hand, ours, secured = race(
            {
                name: [
                    partial(database.query, scoped_by_hand(sql, tables)),
                    plans[name],
                    partial(under_row_security, database, sql),
                ]
                for name, sql in queries.items()
            }
        )
        yield overall("TPC-H with a scope on every table", ours, "scopes written by hand", by_hand, 1.1)
        yield overall("TPC-H with a scope on every table", ours, "row-level security", secured)
