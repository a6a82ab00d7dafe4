"""The 22 TPC-H queries as plans and as SQL, on a Trino coordinator and two workers over Iceberg tables.

    PYTHONPATH=tests:eval .venv/bin/python bench/trino_tpch.py FOLDER [--scale 0.1] [--rounds 2]

FOLDER holds the `schema.sql` and `questions.jsonl` that eval/run takes. The plans are the translator's. The times are
not comparable to TPC benchmark results. QUERYGATE_BUILD names the build folder.
"""

import argparse
import contextlib
import json
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import sqlglot
import yaml

from evaluation import find_program
from evaluation.databases import Row, sqlite_file
from evaluation.gate import Gate, unlimited
from evaluation.rows import drawn_from, plain_rows
from support.driver import Driver
from support.trino_server import Trino
from translator import translate

Json = dict[str, Any]

SCHEMA = {"catalog": "lake", "schema": "tpch"}
JAVA = ["-Xmx3g", "-XX:+UseParallelGC", "-XX:TieredStopAtLevel=1"]
SETTINGS = {"node-scheduler.include-coordinator": "false", "query.max-history": 1000}
PARTITIONS = {"orders": "o_orderpriority"}


@dataclass
class Way:
    """One way to ask one question, with what it took each time."""

    run: Callable[[], list[Row]]
    rows: list[Row] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    cpu_seconds: list[float] = field(default_factory=list)
    scanned: int = 0


@contextlib.contextmanager
def cluster(lake: Path) -> Iterator[list[Any]]:
    catalogs = {
        "tpch": {"connector.name": "tpch", "tpch.column-naming": "STANDARD", "tpch.double-type-mapping": "DECIMAL"},
        "lake": {
            "connector.name": "iceberg",
            "iceberg.catalog.type": "TESTING_FILE_METASTORE",
            "hive.metastore.catalog.dir": lake.as_uri(),
        },
    }
    coordinator = Trino(catalogs=catalogs, settings=SETTINGS, java_options=JAVA)
    nodes = [coordinator, *(Trino(coordinator=coordinator, catalogs=catalogs, java_options=JAVA) for _ in range(2))]
    with contextlib.ExitStack() as stack:
        # Together, since the coordinator answers nothing until it has a worker.
        with ThreadPoolExecutor() as pool:
            starts = [pool.submit(lambda node: stack.callback(node.create().remove), node) for node in nodes]
        for start in starts:
            start.result()
        yield nodes


def for_trino(sql: str) -> str:
    """The reference SQL is PostgreSQL's, which may group by an output's alias."""
    tree = sqlglot.parse_one(sql, "postgres")
    for select in tree.find_all(sqlglot.exp.Select):
        aliased = {output.alias: output.this for output in select.expressions if output.alias}
        for key in list(select.args["group"].expressions) if select.args.get("group") else []:
            if isinstance(key, sqlglot.exp.Column) and key.name in aliased:
                key.replace(aliased[key.name].copy())
    return tree.sql("trino")


def draft(folder: Path, scratch: Path) -> tuple[Json, dict[str, tuple[str, Json]]]:
    """The policy, and each query's SQL and plan. Keys and relations come from the schema, which Trino cannot keep."""
    with sqlite_file(scratch / "schema.db", writable=True) as empty:
        empty.run_script((folder / "schema.sql").read_text())
        gate = Gate(find_program(), empty, scratch)
        policy = yaml.safe_load(gate.policy)
        for name, resource in policy["resources"].items():
            resource["key"] = [row[1] for row in empty.query(f"PRAGMA table_info({name})") if row[5]]
    entries = map(json.loads, (folder / "questions.jsonl").read_text().splitlines())
    plans = {
        e["id"]: (for_trino(e["sql"]), unlimited(translate(e["sql"], "postgres", gate.schema).plan)) for e in entries
    }
    return policy, plans


def last_query(coordinator: Any) -> Any:
    listing = "SELECT query_id FROM system.runtime.queries WHERE query NOT LIKE '%system.runtime%'"
    return coordinator.query_info(coordinator.execute(f"{listing} ORDER BY created DESC LIMIT 1")[0][0])


def seconds_in(duration: str) -> float:
    amount = duration.rstrip("nusmh")
    return float(amount) * {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}[duration[len(amount) :]]


def plan_rows(driver: Any, plan: Json, caller: Json | None = None) -> list[Row]:
    return [list(row.values()) for row in driver.rows(plan, caller)]


def compare(coordinator: Any, driver: Any, queries: dict[str, tuple[str, Json]], rounds: int) -> bool:
    """The two ways take turns in going first. The first round also warms the cluster, and the least time counts."""
    ways = {
        name: (Way(partial(coordinator.execute, sql, **SCHEMA)), Way(partial(plan_rows, driver, plan)))
        for name, (sql, plan) in queries.items()
    }
    for number in range(rounds):
        for index, pair in enumerate(ways.values()):
            for way in pair if (number + index) % 2 else reversed(pair):
                start = time.perf_counter()
                way.rows = way.run()
                way.seconds.append(time.perf_counter() - start)
                stats = last_query(coordinator)["queryStats"]
                way.scanned = stats["physicalInputPositions"]
                way.cpu_seconds.append(seconds_in(stats["totalCpuTime"]))
        print(f"Round {number + 1} of {rounds} is done.", file=sys.stderr)

    print("| query | rows | same | SQL, s | plan, s | ratio | rows scanned, plan / SQL |\n|-|-|-|-|-|-|-|")
    ratios, agreed = [], 0
    for name, (sql, plan) in ways.items():
        same = same_rows(sql.rows, plan.rows)
        agreed += same
        ratios.append(min(plan.seconds) / min(sql.seconds))
        times = f"{min(sql.seconds):.2f} | {min(plan.seconds):.2f} | {ratios[-1]:.2f}"
        print(f"| {name} | {len(plan.rows)} | {'yes' if same else 'NO'} | {times} | {plan.scanned / sql.scanned:.2f} |")
    print(f"\nSame rows: {agreed} of {len(ways)}")
    print(f"Time, plan over SQL, geometric mean: {statistics.geometric_mean(ratios):.2f} (target 1.1)")
    work = [min(plan.cpu_seconds) / min(sql.cpu_seconds) for sql, plan in ways.values()]
    print(f"The workers' CPU time, plan over SQL, geometric mean: {statistics.geometric_mean(work):.2f}")
    scans = [plan.scanned / sql.scanned for sql, plan in ways.values()]
    print(f"Rows scanned, plan over SQL, geometric mean: {statistics.geometric_mean(scans):.2f}")
    print(f"Peak memory of the gate: {driver.request('memory')['peak_kb'] / 1024:.1f} MB (target 50)")
    return agreed == len(ways)


def same_rows(reference: list[Row], answer: list[Row]) -> bool:
    """Trino rounds a decimal mean or quotient to its operands' scale. A plan's is a double, so it is rounded alike."""
    scales = {
        index: -value.as_tuple().exponent
        for row in reference
        for index, value in enumerate(row)
        if hasattr(value, "as_tuple")
    }
    rounded = [
        [round(value, scales[i]) if isinstance(value, float) and i in scales else value for i, value in enumerate(row)]
        for row in answer
    ]
    return len(reference) == len(answer) and drawn_from(plain_rows(rounded, reference), plain_rows(reference))


def show_pushdown(coordinator: Any, driver: Any, policy: Json) -> None:
    """Orders are partitioned by priority, so a test of it that reaches the scan spares the other partitions' files."""
    priority = {"column": "o_orderpriority", "operator": "="}
    orders = policy["resources"]["orders"] | {"scope": priority | {"value": {"caller": "priority"}}}
    scoped = policy | {"caller": {"priority": "string"}, "resources": policy["resources"] | {"orders": orders}}
    total: Json = {"resource": "orders", "select": [{"function": "sum", "column": "o_totalprice"}]}
    for label, under, plan in [
        ("neither scope nor filter", policy, total),
        ("a scope", scoped, total),
        ("a filter", policy, total | {"filters": priority | {"value": "1-URGENT"}}),
    ]:
        driver.load(under, check=True)
        plan_rows(driver, plan, {"priority": "1-URGENT"})
        print(f"Orders scanned with {label}: {last_query(coordinator)['queryStats']['physicalInputPositions']:,}")


def lose_a_worker(nodes: list[Any], driver: Any, plan: Json) -> bool:
    whole = driver.rows(plan)
    working = f"SELECT 1 FROM system.runtime.tasks WHERE node_id = 'node{nodes[2].port}' AND state = 'RUNNING'"
    own = "query_id IN (SELECT query_id FROM system.runtime.queries WHERE source = 'querygate')"
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(driver.run, plan, timeout_ms=90_000)
        while not asked.done() and not nodes[0].execute(f"{working} AND {own}"):
            time.sleep(0.02)
        in_time = not asked.done()
        nodes[2].kill()
        killed = time.perf_counter()
        reply = asked.result()
    outcome = re.sub(r"\s+", " ", reply["detail"])[:120] if "error" in reply else f"{reply['row_count']} rows"
    print(f"A worker killed {'in mid-query' if in_time else 'TOO LATE'}: {reply.get('error', 'an answer')}", end="")
    print(f" after {time.perf_counter() - killed:.0f} s ({outcome})")
    return in_time and ("rows" not in reply if "error" in reply else reply["rows"] == whole)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=0.1)
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as lake:
        policy, queries = draft(options.folder, Path(scratch))
        with cluster(Path(lake)) as nodes, Driver(scratch, timeout=600) as driver:
            nodes[0].own(Path(lake))
            nodes[0].execute("CREATE SCHEMA lake.tpch")
            for table in policy["resources"]:
                layout = f"WITH (partitioning = ARRAY['{PARTITIONS[table]}'])" if table in PARTITIONS else ""
                copy = f'CREATE TABLE {table} {layout} AS SELECT * FROM tpch."sf{options.scale:g}".{table}'
                nodes[0].execute(copy, **SCHEMA)
            policy["source"] = nodes[0].url(**SCHEMA)
            driver.load(policy, check=True)
            agreed = compare(nodes[0], driver, queries, options.rounds)
            show_pushdown(nodes[0], driver, policy)
            safe = lose_a_worker(nodes, driver, queries["tpch-21"][1])
    return 0 if agreed and safe else 1


if __name__ == "__main__":
    sys.exit(main())
