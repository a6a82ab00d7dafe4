"""The HTTP API with tokens, beside pgbench on the same statement."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from speed import Json, Mismatch
from speed.figure import Figure
from speed.usual_work import ROWS, SQL, TENANTS, Shop, plain_row
from speed.web import SECONDS, Post, bearer, listening, load, send
from support.cli import BINARY
from support.servers import free_port

ROUNDS = 5


def pgbench_rate(pgbench: Path, shop: Shop) -> float:
    script = shop.folder / "usual.sql"
    draws = [
        f"tenant random(0, {TENANTS - 1})",
        f"first random(0, {shop.per_tenant - ROWS})",
        f"last :first + {ROWS - 1}",
    ]
    script.write_text("".join(f"\\set {draw}\n" for draw in draws) + SQL.format(":tenant", ":first", ":last"))
    command = [str(pgbench), "-n", "-Mprepared", "-c8", "-j2", f"-T{SECONDS}", f"-f{script}", shop.database.url]
    return float(re.findall(r"tps = ([\d.]+)", subprocess.check_output(command, text=True))[0])


def measure(shop: Shop, pgbench: Path) -> Iterator[Figure]:
    port, asks = free_port(), shop.asks()
    posts = [Post("/ai-query/invoices/query", bearer(ask), ask.plan) for ask in asks]
    runs: dict[int, list[Json]] = {8: [], 256: []}
    limit = []
    with listening([BINARY, "serve", "-p", shop.policy, "--listen", f"127.0.0.1:{port}"], port, shop.folder, {}):
        for ask, post in zip(asks, posts, strict=True):
            if list(map(plain_row, json.loads(send(port, post))["rows"])) != shop.expected(ask):
                raise Mismatch(f"The HTTP API gives other rows than the SQL for {ask}.")
        for _ in range(ROUNDS):
            limit.append(pgbench_rate(pgbench, shop))
            for connections, found in runs.items():
                found.append(load(port, posts, connections, shop.folder))
    for connections, found in runs.items():
        work = f"HTTP on PostgreSQL, {connections} connections"
        rates, slow, usual = ([run[key] for run in found] for key in ("per_second", "p99_ms", "median_ms"))
        yield Figure(work, "/s", rates, "pgbench, 8 clients", limit, at_least=0.5)
        yield Figure(f"{work}, p99", "ms", slow, "its own median", usual, at_most=5)
