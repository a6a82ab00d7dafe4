"""Sums over two to-many relations in one plan, against SQL that aggregates each leg first.

    PYTHONPATH=tests .venv/bin/python bench/fan_out.py [--engine ENGINE] [--invoices N]

A plan is timed as a whole call of `querygate mcp`, and the SQL as a call of the engine's Python driver. The two take
turns, and must give the same rows. QUERYGATE_BUILD names the build folder.
"""

import argparse
import contextlib
import importlib
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Rows = list[tuple[Any, ...]]

ENGINES = ("sqlite", "postgres", "mysql", "mariadb")
TARGET = 1.5
LINES, PAYMENTS, CUSTOMERS = 10, 4, 200

POLICY = """\
version: 1
source: "${DATABASE_URL}"
limits: {timeout_ms: 60000}
resources:
  invoices:
    scope: public
    open: true
    columns: {id: {}, customer_id: {}, status: {}, total: {}}
    relations:
      items: {resource: items, many: true, match: {id: invoice_id}}
      payments: {resource: payments, many: true, match: {id: invoice_id}}
  items: {root: false, scope: public, open: true, columns: {quantity: {}}}
  payments: {root: false, scope: public, open: true, columns: {amount: {}}}
"""
SUMS = [{"function": "sum", "column": column} for column in ("total", "items.quantity", "payments.amount")]


@dataclass
class Case:
    name: str
    plan: Json
    sql: str


def case(name: str, key: str = "", customers: int = 0, top: int = 0) -> Case:
    """The three sums by `key`, for so many customers or all, and only the `top` groups by total."""
    keys = [{"column": key}] if key else []
    plan: Json = {"resource": "invoices", "select": keys + SUMS, "limit": top or 1000}
    where = f" WHERE i.customer_id < {customers}" if customers else ""
    # A filter goes into the legs too, as anyone who tuned the SQL would put it.
    narrowed = f" JOIN invoices i ON i.id = invoice_id{where}" if customers else ""
    sql = f"SELECT {key and f'i.{key}, '}sum(i.total), sum(items.total), sum(payments.total) FROM invoices i"
    for table, column in (("items", "quantity"), ("payments", "amount")):
        leg = f"SELECT invoice_id, sum({column}) AS total FROM {table}{narrowed} GROUP BY invoice_id"
        sql += f" LEFT JOIN ({leg}) {table} ON {table}.invoice_id = i.id"
    sql += where
    if customers:
        plan["filters"] = {"column": "customer_id", "operator": "<", "value": customers}
    if key:
        plan |= {"group_by": keys, "sort": ([{"column": "sum_total", "direction": "desc"}] if top else []) + keys}
        sql += f" GROUP BY i.{key} ORDER BY {f'2 DESC, 1 LIMIT {top}' if top else '1'}"
    return Case(name, plan, sql)


CASES = [
    case("one total"),
    case("by status", "status"),
    case("by customer", "customer_id"),
    case("top 100 invoices", "id", top=100),
    case("a tenth of the customers, by status", "status", customers=CUSTOMERS // 10),
]


def fill(database: Any, invoices: int) -> None:
    chance = random.Random(1)
    statuses = ("draft", "sent", "paid", "void")
    rows = [
        (number, chance.randrange(CUSTOMERS), chance.choice(statuses), chance.randrange(100_000))
        for number in range(invoices)
    ]
    columns = {"id": "integer", "customer_id": "integer not null", "status": "string not null", "total": "integer"}
    database.create_table("invoices", columns, rows, key="id")
    database.execute("CREATE INDEX invoices_customer ON invoices (customer_id)")
    for table, column, mean in (("items", "quantity", LINES), ("payments", "amount", PAYMENTS)):
        parents = [number for number in range(invoices) for _ in range(chance.randint(0, 2 * mean))]
        children = [(number, parent, chance.randrange(1000)) for number, parent in enumerate(parents)]
        columns = {"id": "integer", "invoice_id": "integer not null", column: "integer"}
        database.create_table(table, columns, children, key="id")
        database.execute(f"CREATE INDEX {table}_invoice ON {table} (invoice_id)")
    statistics_of = {"sqlite": "ANALYZE", "postgres": "VACUUM ANALYZE"}
    database.execute(statistics_of.get(database.engine, "ANALYZE TABLE invoices, items, payments"))


@contextlib.contextmanager
def gate(folder: Path, url: str) -> Iterator[Callable[[Json], Rows]]:
    (folder / "querygate.yaml").write_text(POLICY)
    command = [importlib.import_module("support.cli").BINARY, "mcp"]
    environment = os.environ | {"DATABASE_URL": url}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:

        def request(method: str, parameters: Json) -> Any:
            assert server.stdin and server.stdout
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}
            server.stdin.write(json.dumps(message).encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())["result"]

        def run(plan: Json) -> Rows:
            result = request("tools/call", {"name": "query_data", "arguments": plan})
            if result.get("isError"):
                raise SystemExit(result["content"][0]["text"])
            return [tuple(row.values()) for row in result["structuredContent"]["rows"]]

        client = {"name": "fan_out", "version": "1"}
        request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        yield run


def medians(runs: int, *works: Callable[[], Rows]) -> list[float]:
    """Milliseconds for each of `works`."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(runs):
        for work, own in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            own.append((time.perf_counter() - start) * 1000)
    return [statistics.median(own) for own in times]


def measure(engine: str, invoices: int, runs: int) -> Iterator[str]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        servers = stack.enter_context(contextlib.closing(importlib.import_module("support.servers").Servers()))
        server = None if engine == "sqlite" else servers[engine]
        database = importlib.import_module("support.database").Database(engine, server=server, folder=folder)
        stack.callback(database.drop)
        fill(database, invoices)
        run = stack.enter_context(gate(folder, database.url))
        for each in CASES:
            if run(each.plan) != database.query(each.sql):
                raise SystemExit(f"{engine}, {each.name}: the plan's rows are not those of the SQL")
            plan, sql = medians(runs, partial(run, each.plan), partial(database.query, each.sql))
            verdict = "" if plan <= TARGET * sql else f" (over {TARGET})"
            yield f"| {engine} | {each.name} | {plan:.1f} | {sql:.1f} | {plan / sql:.2f}{verdict} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--engine", choices=ENGINES, action="append", help="may be repeated (default: all)")
    parser.add_argument("--invoices", type=int, default=20_000)
    parser.add_argument("--runs", type=int, default=9)
    arguments = parser.parse_args()
    print("| engine | sums | plan, ms | SQL, ms | ratio |\n|-|-|-|-|-|")
    for engine in arguments.engine or ENGINES:
        for line in measure(engine, arguments.invoices, arguments.runs):
            print(line, flush=True)


if __name__ == "__main__":
    main()
