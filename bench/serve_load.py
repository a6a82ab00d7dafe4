"""Loads `querygate serve` while its policy reloads and PostgreSQL restarts, and checks every answer.

    PYTHONPATH=tests .venv/bin/python bench/serve_load.py

Exits with 1 if an answer is wrong, lost or missing from the audit file, or if memory is not flat and under 100 MB.
"""

import argparse
import asyncio
import itertools
import json
import math
import os
import re
import resource
import signal
import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from support.database import Database
from support.servers import start
from support.serving import LEGACY, MODERN, QUERY, Served, mcp_headers, rpc, shop_policy, token, write_policy

ROWS_PER_TENANT, PAGE = 2000, 20
MEMORY_LIMIT_MB, FLAT_WITHIN = 100, 1.15
RELOAD_EVERY = 2.0


@dataclass
class Tally:
    """Times are on the monotonic clock."""

    answered: dict[str, int] = field(default_factory=dict)
    latencies: list[float] = field(default_factory=list)
    refusals: list[tuple[str, float, float]] = field(default_factory=list)
    wrong: int = 0
    dropped: int = 0
    outage: tuple[float, float] = (math.inf, math.inf)
    health: list[float] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)
    fewest_connections: float = math.inf
    peak_memory: float = 0
    processor_seconds: float = 0


def fill(database: Any, tenants: int) -> None:
    """Row `n` belongs to tenant `n % tenants`, so an answer shows by itself whose it is."""
    database.execute(
        "CREATE TABLE tbl_billing (id integer PRIMARY KEY, tenant_id integer, total integer, status text, note text)",
        f"INSERT INTO tbl_billing SELECT n, n % {tenants}, n % 997, 'paid', 'of tenant ' || n % {tenants} "
        f"FROM generate_series(0, {tenants * ROWS_PER_TENANT - 1}) n",
        "CREATE INDEX ON tbl_billing (tenant_id, id)",
        "CREATE TABLE payroll (id integer PRIMARY KEY, salary integer)",
        "ANALYZE",
    )


def request_for(turn: int, first_id: int, credential: str) -> bytes:
    """One read, by each of four routes in turn."""
    plan = {
        "resource": "invoices",
        "select": [{"column": "id"}, {"column": "note"}],
        "filters": {"column": "id", "operator": ">=", "value": first_id},
        "sort": [{"column": "id"}],
        "limit": PAGE,
    }
    path, body, headers = (QUERY, "/ai-query/tools/query_data/call")[turn % 2], plan, {}
    if turn % 4 >= 2:
        revision = (LEGACY, MODERN)[turn % 2]
        body = rpc("tools/call", {"name": "query_data", "arguments": plan}, revision=revision)
        path, headers = "/mcp", mcp_headers(body, revision)
    payload = json.dumps(body)
    headers |= {"Host": "localhost", "Authorization": f"Bearer {credential}", "Content-Length": len(payload)}
    lines = [f"POST {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", payload]
    return "\r\n".join(lines).encode()


async def exchange(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, request: bytes) -> tuple[str, Any]:
    """The request's id, and the rows or the refusal, unwrapped from MCP."""
    writer.write(request)
    head = dict(line.split(": ", 1) for line in (await reader.readuntil(b"\r\n\r\n")).decode().split("\r\n")[1:-2])
    body = json.loads(await reader.readexactly(int(head["Content-Length"])))
    if "jsonrpc" in body:
        body = json.loads(body["result"]["content"][0]["text"]) if "result" in body else body["error"]["data"]
    return head["X-Request-Id"], body


async def client(port: int, number: int, tenants: int, until: float, tally: Tally) -> None:
    tenant = number % tenants
    credential = token(f"user{number}", tenant)
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        for turn in itertools.count(number // tenants):
            if (sent := time.monotonic()) > until:
                break
            first_id = (turn * 37 + number) % (ROWS_PER_TENANT - PAGE) * tenants
            request_id, body = await exchange(reader, writer, request_for(turn, first_id, credential))
            if "error" in body:
                tally.refusals.append((body["error"], sent, time.monotonic()))
                await asyncio.sleep(1)
                continue
            tally.latencies.append(time.monotonic() - sent)
            tally.answered[request_id] = tenant
            ids = range(first_id + tenant, first_id + PAGE * tenants, tenants)
            tally.wrong += body["rows"] != [{"id": each, "note": f"of tenant {tenant}"} for each in ids]
    except (OSError, asyncio.IncompleteReadError):
        tally.dropped += 1
    writer.close()


def megabytes(server: Any, measure: str) -> float:
    (kibibytes,) = re.findall(rf"{measure}:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())
    return int(kibibytes) * 1024 / 1e6


def watch(server: Any, until: float, tally: Tally) -> None:
    while time.monotonic() < until - 1:
        time.sleep(0.25)
        asked = time.monotonic()
        tally.dropped += server.get("/healthz").status != 200
        tally.health.append(time.monotonic() - asked)
        tally.memory.append(megabytes(server, "VmRSS"))
        if len(tally.memory) > 8 and time.monotonic() < until:
            tally.fewest_connections = min(tally.fewest_connections, server.metric("querygate_connections") - 1)


def keep_reloading(server: Any, until: float) -> None:
    """Every other edit is left for the server to notice."""
    for edit in itertools.takewhile(lambda _: time.monotonic() < until - RELOAD_EVERY, itertools.count()):
        write_policy(server.folder, server.policy | {"limits": {"max_rows": 1000 + edit}})
        if edit % 2:
            server.process.send_signal(signal.SIGHUP)
        time.sleep(RELOAD_EVERY)


def restart(postgres: Any, after: float, tally: Tally) -> None:
    time.sleep(after)
    stopped = time.monotonic()
    postgres.stop()
    time.sleep(1)
    postgres.start()
    tally.outage = (stopped, time.monotonic())


async def load(server: Any, postgres: Any, options: argparse.Namespace) -> Tally:
    tally, until = Tally(), time.monotonic() + options.seconds
    await asyncio.gather(
        asyncio.to_thread(watch, server, until, tally),
        asyncio.to_thread(keep_reloading, server, until),
        asyncio.to_thread(restart, postgres, options.seconds / 2, tally),
        *(client(server.port, number, options.tenants, until, tally) for number in range(options.connections)),
    )
    tally.peak_memory = megabytes(server, "VmHWM")
    user, system = Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15]
    tally.processor_seconds = (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
    return tally


def count_unaudited(audit_file: Path, answered: dict[str, int]) -> int:
    """An answer is audited when one whole record has its id, its tenant and its number of rows."""
    found: Counter[str] = Counter()
    with audit_file.open() as lines:
        for record in map(json.loads, lines):
            if (answered.get(record["request_id"]), PAGE) == (record["caller"]["tenant_id"], record.get("row_count")):
                found[record["request_id"]] += 1
    return sum(found[request_id] != 1 for request_id in answered)


def report(server: Any, tally: Tally, options: argparse.Namespace) -> bool:
    began, ended = tally.outage
    unexplained = Counter(code for code, sent, received in tally.refusals if received < began or sent > ended)
    quarter = len(tally.memory) // 4
    memory = [statistics.median(tally.memory[part * quarter : (part + 1) * quarter]) for part in range(4)]
    unaudited, reloads = count_unaudited(server.audit_file, tally.answered), server.log("policy_reloaded")

    def spread(seconds: list[float]) -> str:
        cuts = statistics.quantiles(seconds, n=100, method="inclusive")
        return f"median {cuts[49] * 1000:.1f} ms, 99th percentile {cuts[98] * 1000:.1f} ms"

    lines = [
        (
            "open connections, at fewest",
            f"{tally.fewest_connections:.0f}",
            tally.fewest_connections >= options.connections,
        ),
        ("answers", f"{len(tally.answered)}, {len(tally.answered) / options.seconds:.0f} a second", tally.answered),
        ("reloads", len(reloads), reloads),
        ("answers with other rows than the tenant's", tally.wrong, tally.wrong == 0),
        ("answers missing from the audit file", unaudited, unaudited == 0),
        ("connections dropped", tally.dropped, tally.dropped == 0),
        (f"refused in the outage of {ended - began:.1f} s", len(tally.refusals) - unexplained.total(), True),
        ("refused outside it", dict(unexplained) or 0, not unexplained),
        (
            "server's processor time an answer, ms",
            f"{tally.processor_seconds * 1000 / max(len(tally.answered), 1):.2f}",
            True,
        ),
        ("time to an answer", spread(tally.latencies), True),
        ("time to a health check", spread(tally.health), True),
        ("memory by quarter, MB", ", ".join(f"{each:.1f}" for each in memory), memory[3] < memory[1] * FLAT_WITHIN),
        ("memory at its peak, MB", f"{tally.peak_memory:.1f}", tally.peak_memory < MEMORY_LIMIT_MB),
    ]
    for label, value, met in lines:
        print(f"{label:<44}{value}{'' if met else '  MISSED'}")
    return all(met for _, _, met in lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--connections", type=int, default=1000)
    parser.add_argument("--tenants", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=48)
    options = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    postgres = start("postgres")
    try:
        with tempfile.TemporaryDirectory() as folder:
            database = Database("postgres", server=postgres)
            fill(database, options.tenants)
            server = Served(Path(folder), shop_policy(database, limits={}))
            try:
                tally = asyncio.run(load(server, postgres, options))
            finally:
                server.close()
            return 0 if report(server, tally, options) else 1
    finally:
        postgres.remove()


if __name__ == "__main__":
    sys.exit(main())
