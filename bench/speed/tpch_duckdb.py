"""The 22 TPC-H queries as plans and as SQL on DuckDB, with a scope on every table."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
import yaml

from evaluation import find_program
from evaluation.databases import Database
from evaluation.gate import Gate, unlimited
from speed.figure import Figure
from speed.tpch import overall, plan_rows, race, ratios, scoped_by_hand
from support import duckdb_file
from support.driver import Driver
from translator import translate

MEMORY = "4GB"


def fill(path: Path, schema: str, data: Path) -> list[str]:
    """Keys are declared for `init` to find. Tenant 2 has a copy of the first orders, under other keys."""
    tables: list[str] = re.findall(r"CREATE TABLE (\w+)", schema)
    with duckdb.connect(path) as connection:
        connection.execute(re.sub(r"(CREATE TABLE \w+ \()", r"\1tenant_id integer NOT NULL, ", schema))
        for table in tables:
            connection.execute(f"INSERT INTO {table} SELECT 1, * FROM '{data / table}.parquet'")
        for table, key in ("orders", "o_orderkey"), ("lineitem", "l_orderkey"):
            copied = f"* REPLACE (2 AS tenant_id, {key} + 100000000 AS {key})"
            connection.execute(f"INSERT INTO {table} SELECT {copied} FROM {table} WHERE {key} < 600000")
    return tables


def measure(scratch: Path, folder: Path, scale: float) -> Iterator[Figure]:
    generator, path = Path(sys.executable).with_name("tpchgen-cli"), scratch / "tpch.duckdb"
    subprocess.run([generator, "parquet", "-s", str(scale), "--output-dir", scratch / "parquet"], check=True)
    tables = fill(path, (folder / "schema.sql").read_text(), scratch / "parquet")
    connection = duckdb.connect(path, read_only=True, config={"memory_limit": MEMORY})
    database = Database("duckdb", f"duckdb:{path}?memory_limit={MEMORY}", connection)
    with connection, Driver(scratch, env={"QUERYGATE_DUCKDB_LIBRARY": duckdb_file.LIBRARY}, timeout=300) as driver:
        gate = Gate(find_program(), database, scratch)
        policy = yaml.safe_load(gate.policy) | {"source": database.url, "audit": {"file": "tpch.jsonl"}}
        for resource in policy["resources"].values():
            resource["scope"] = {"column": "tenant_id", "operator": "=", "value": {"caller": "tenant_id"}}
        driver.load(policy | {"caller": {"tenant_id": "integer"}}, check=True)
        entries = map(json.loads, (folder / "questions.jsonl").read_text().splitlines())
        by_hand, ours = race(
            {
                entry["id"]: [
                    partial(database.query, scoped_by_hand(entry["sql"], tables)),
                    partial(plan_rows, driver, unlimited(translate(entry["sql"], "postgres", gate.schema).plan)),
                ]
                for entry in entries
            }
        )
    yield overall("TPC-H on DuckDB, with a scope on every table", ours, "scopes written by hand", by_hand, 1.05)
    worst = max(ratios(ours, by_hand).items(), key=lambda each: each[1])[0]
    yield Figure(f"TPC-H on DuckDB, the worst ratio ({worst})", "ms", ours[worst], "the same", by_hand[worst])
