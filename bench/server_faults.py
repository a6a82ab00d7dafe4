"""What it costs to turn off the faulty optimisations of MySQL and MariaDB, on the TPC-H queries.

    PYTHONPATH=tests:eval .venv/bin/python bench/server_faults.py TPCH_FOLDER

Each query becomes a plan, first with no scope and then with every large table scoped through its customer. The plan's
SQL runs in two sessions in turn: one with the server's defaults, and one with querygate's settings. The two must give
the same rows. QUERYGATE_BUILD names the build folder.
"""

import argparse
import contextlib
import json
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import yaml

from evaluation import find_program
from evaluation.databases import Database, Engine, Row
from evaluation.datasets import Tpch
from evaluation.gate import Gate, unlimited
from support.driver import Driver
from translator import translate

ROUNDS = 5
SETTINGS = {
    "mysql": "optimizer_switch = 'semijoin=off,subquery_to_derived=off'",
    "mariadb": "optimizer_switch = 'subquery_cache=off', in_predicate_conversion_threshold = 0",
}
SCOPES = {
    "customer": {"column": "c_nationkey", "operator": "<", "value": 5},
    "orders": {"through": "customer"},
    "lineitem": {"through": "orders"},
}


def timed(session: Database, statement: dict[str, Any]) -> tuple[float, list[Row]]:
    with contextlib.closing(session.connection.cursor()) as cursor:
        start = time.perf_counter()
        cursor.execute(statement["sql"].replace("%", "%%").replace("?", "%s"), statement["bindings"])
        return time.perf_counter() - start, list(cursor.fetchall())


def ratio(usual: Database, ours: Database, statement: dict[str, Any]) -> float:
    rounds = [(timed(usual, statement), timed(ours, statement)) for _ in range(ROUNDS)]
    if any(before[1] != after[1] for before, after in rounds):
        raise SystemExit(f"The two sessions give other rows for {statement['sql']}")
    return statistics.median(after[0] for _, after in rounds) / statistics.median(before[0] for before, _ in rounds)


def measure(name: str, tpch: Path, folder: Path) -> None:
    with contextlib.closing(Engine(name, folder)) as engine, engine.new_database() as usual, Driver(folder) as driver:
        Tpch(tpch).fill(usual)

        ours = Database(name, usual.url, engine.server().connect(usual.url.rpartition("/")[2]))
        for session in (usual, ours):
            session.query("SET sql_mode = '', optimizer_search_depth = 0")
        ours.query(f"SET {SETTINGS[name]}")
        gate = Gate(find_program(), usual, folder)
        entries = map(json.loads, (tpch / "questions.jsonl").read_text().splitlines())
        plans = {entry["id"]: unlimited(translate(entry["sql"], "postgres", gate.schema).plan) for entry in entries}
        policy = yaml.safe_load(gate.policy) | {"source": usual.url}
        for label, scopes in (("no scope", {}), ("scopes through the customer", SCOPES)):
            for resource, scope in scopes.items():
                policy["resources"][resource]["scope"] = scope
            driver.load(policy, check=True)
            ratios = {query: ratio(usual, ours, driver.explain(plan)) for query, plan in plans.items()}
            worst = max(ratios, key=lambda query: ratios[query])
            mean = statistics.geometric_mean(ratios.values())
            print(f"| {name} | {label} | {mean:.2f} | {ratios[worst]:.1f} ({worst}) |", flush=True)
        ours.connection.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tpch", type=Path, help="a folder with TPC-H's schema, data and questions")
    tpch = parser.parse_args().tpch
    print("| server | policy | geometric mean | worst |\n|-|-|-|-|")
    with tempfile.TemporaryDirectory(prefix="querygate-bench-") as folder:
        for name in SETTINGS:
            measure(name, tpch, Path(folder))


if __name__ == "__main__":
    main()
