"""MCP over stdio and HTTP, beside MCP Toolbox and DBHub, which are handed the finished SQL."""

import contextlib
import json
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any
from urllib.parse import urlsplit

from speed import Json, Mismatch
from speed.figure import Figure
from speed.usual_work import SQL, Ask, Shop, plain_row
from speed.web import Post, bearer, listening, load, send
from support.cli import BINARY
from support.servers import free_port
from support.serving import MODERN, mcp_headers, rpc

PACKAGES = Path(__file__).parents[1] / "peers/node_modules"
ROUNDS, CHECKED = 3, 100
# A stdio session has one caller.
TENANT = 1


@dataclass
class Server:
    name: str
    stdio: list[object]
    http: Callable[[int], list[object]]
    env: dict[str, str] = field(default_factory=dict)
    # Samples, by what was measured.
    found: dict[str, list[float]] = field(default_factory=dict)

    def message(self, ask: Ask) -> Json:
        ours = {"name": "query_data", "arguments": ask.plan}
        theirs = {"name": "execute_sql", "arguments": {"sql": SQL.format(*ask.values)}}
        meta = {"_meta": {"io.modelcontextprotocol/clientInfo": {"name": "bench", "version": "1"}}}
        return dict(rpc("tools/call", (ours if self.name == "querygate" else theirs) | meta, id=ask.user))

    def note(self, what: str, sample: float) -> None:
        self.found.setdefault(what, []).append(sample)


def servers_for(shop: Shop) -> list[Server]:
    """The peers are started without their npm wrappers, whose time and memory are not theirs."""
    engine, url = shop.database.engine, urlsplit(shop.database.url)
    caller = json.dumps({"tenant_id": TENANT})
    toolbox: list[object] = [next(PACKAGES.glob("@toolbox-sdk/server-*/bin/toolbox")), "--prebuilt", engine]
    toolbox.append("--disable-version-check")
    account = {"HOST": url.hostname, "PORT": url.port, "USER": url.username, "PASSWORD": url.password}
    postgres = {f"POSTGRES_{key}": str(value) for key, value in (account | {"DATABASE": url.path[1:]}).items()}
    dsn = f"sqlite://{url.path}" if engine == "sqlite" else f"{shop.database.url}?sslmode=disable"
    dbhub: list[object] = ["node", PACKAGES / "@bytebase/dbhub/dist/index.js", "--dsn", dsn, "--transport"]
    return [
        Server(
            "querygate",
            [BINARY, "mcp", "-p", shop.policy, "--caller", caller],
            lambda port: [BINARY, "serve", "-p", shop.policy, "--listen", f"127.0.0.1:{port}"],
        ),
        Server(
            "Toolbox",
            [*toolbox, "--stdio"],
            lambda port: [*toolbox, "--address", "127.0.0.1", "--port", port],
            {"SQLITE_DATABASE": url.path} if engine == "sqlite" else postgres,
        ),
        Server("DBHub", [*dbhub, "stdio"], lambda port: [*dbhub, "http", "--host", "127.0.0.1", "--port", port]),
    ]


def rows_in(value: Any) -> list[Json]:
    """Each server wraps its rows differently."""
    if isinstance(value, dict) and "issued_at" in value and "id" in value:
        return [value] if value["issued_at"] and not isinstance(value["id"], dict) else []
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [row for part in parts for row in rows_in(part)]


def check(server: Server, shop: Shop, ask: Ask, reply: str) -> None:
    result = json.loads(reply[reply.index("{") :]).get("result", {})
    texts = [json.loads(block["text"]) for block in result.get("content", []) if not result.get("isError")]
    if list(map(plain_row, rows_in(texts))) != shop.expected(ask):
        raise Mismatch(f"{server.name} gives other rows than the SQL for {ask}: {reply[:500]}")


def read_reply(line: bytes) -> object:
    """What a plain client does to get at the rows."""
    result = json.loads(line)["result"]
    return result.get("structuredContent") or [json.loads(block["text"]) for block in result["content"]]


def peak_mb(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def over_stdio(server: Server, shop: Shop) -> None:
    """One session: its first answer, a round to warm it, and a round that counts. Each call waits for the last."""
    asks = [replace(ask, tenant=TENANT) for ask in shop.asks()]
    lines = [json.dumps(server.message(ask)).encode() + b"\n" for ask in asks]
    command, env = list(map(str, server.stdio)), os.environ | server.env
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=shop.folder, env=env, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    with process, contextlib.ExitStack() as stack:
        stack.callback(process.kill)

        def call(line: bytes) -> bytes:
            assert process.stdin and process.stdout
            os.write(process.stdin.fileno(), line)
            return process.stdout.readline()

        first = call(lines[0])
        server.note("start", (time.perf_counter() - start) * 1000)
        for line in lines:
            call(line)
        start = time.perf_counter()
        replies = [call(line) for line in lines]
        server.note("stdio", len(lines) / (time.perf_counter() - start))
        start = time.perf_counter()
        for ask in asks:
            read_reply(call(json.dumps(server.message(ask)).encode() + b"\n"))
        server.note("Python", len(asks) / (time.perf_counter() - start))
        server.note("stdio memory", peak_mb(process.pid))
    for ask, reply in zip([asks[0], *asks], [first, *replies], strict=True):
        check(server, shop, ask, reply.decode())


def over_http(server: Server, shop: Shop) -> None:
    """The checked calls and a first load warm the server."""
    port, asks, posts = free_port(), shop.asks(), []
    for ask in asks:
        token = bearer(ask) if server.name == "querygate" else {}
        posts.append(Post("/mcp", mcp_headers(server.message(ask), MODERN) | token, server.message(ask)))
    with listening(server.http(port), port, shop.folder, server.env) as pid:
        for ask, post in zip(asks[:CHECKED], posts, strict=False):
            check(server, shop, ask, send(port, post))
        load(port, posts, 8, shop.folder)
        for _ in range(ROUNDS):
            server.note("HTTP", load(port, posts, 8, shop.folder)["per_second"])
        server.note("HTTP memory", peak_mb(pid))


def measure(shops: list[Shop]) -> Iterator[Figure]:
    for shop in shops:
        servers = servers_for(shop)
        for server in servers * ROUNDS:
            over_stdio(server, shop)
        for server in servers:
            over_http(server, shop)
        rate, start = (5, 0.1) if shop.database.engine == "sqlite" else (3.5, 0.25)
        for way in ("stdio", "HTTP"):
            work = f"MCP over {way} on {shop.title}"
            yield against_best(servers, way, work, "/s", at_least=rate)
            yield against_best(servers, f"{way} memory", f"{work}, memory", "MB", at_most=0.2)
        yield against_best(servers, "Python", f"MCP from a Python client on {shop.title}", "/s", at_least=3)
        yield against_best(servers, "start", f"start to first answer on {shop.title}", "ms", at_most=start)


def against_best(
    servers: list[Server], what: str, work: str, unit: str, at_most: float | None = None, at_least: float | None = None
) -> Figure:
    ours, *others = servers
    best = sorted(others, key=lambda server: statistics.median(server.found[what]))[-1 if at_least else 0]
    return Figure(work, unit, ours.found[what], best.name, best.found[what], at_most, at_least)
