"""Makes the fuzzers' worlds, first inputs and dictionary from the text cases, the examples and the source."""

import contextlib
import json
import re
import sqlite3

from support.cases import NOW, Stage, read_cases, read_data, read_yaml
from support.cli import ROOT
from support.database import Database
from support.short_form import shortened

EXAMPLES = {"invoices": {"id": "ann", "tenant_id": 1}, "support-desk": {"id": "ann", "user_id": 1, "roles": ["staff"]}}
REVISIONS = ["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]
METHODS = ["initialize", "ping", "server/discover", "tools/list", "resources/read", "notifications/cancelled"]
# Trino's type, and a value as Trino sends it.
TRINO_COLUMNS = {
    "n": ("bigint", 1),
    "flag": ("boolean", True),
    "exact": ("decimal(18,4)", "12.5000"),
    "inexact": ("double", "NaN"),
    "label": ("varchar", "text"),
    "bytes": ("varbinary", "AP8Q"),
    "day": ("date", "2024-02-29"),
    "clock": ("time(6)", "09:30:00.000000"),
    "moment": ("timestamp(6) with time zone", "2026-08-06 12:00:00.000000"),
    "code": ("uuid", "0a0b0c0d-0000-4000-8000-000000000001"),
    "document": ("json", '{"a": [1, null]}'),
}


def seed(world, variant, content):
    text = content if isinstance(content, str) else json.dumps(content, separators=(",", ":"))
    return bytes([world, variant % 256]) + text.encode(errors="surrogatepass")


def dimensions(policy):
    """Those of the policy's vector columns, which the world's embedder must give."""
    found = set(re.findall(r'"dimensions": (\d+)', json.dumps(policy)))
    assert len(found) <= 1, f"A world has one embedder, so its vectors cannot differ in length: {found}"
    return int(found.pop()) if found else 0


class Worlds:
    """Writes each policy and database once. An input's first byte is a world's number."""

    def __init__(self, folder):
        self.folder = folder
        self.entries = []
        self._numbers = {}
        self.stage = Stage("sqlite", lambda engine: Database(engine, folder=folder), driver=None)

    def add(self, policy, caller):
        key = json.dumps([policy, caller])
        if key not in self._numbers:
            name = f"world_{len(self.entries)}.yaml"
            (self.folder / name).write_text(json.dumps(policy, ensure_ascii=False))
            self._numbers[key] = len(self.entries)
            self.entries.append({"policy": name, "caller": caller or {}, "dimensions": dimensions(policy)})
            (self.folder / "worlds.json").write_text(json.dumps(self.entries))
        return self._numbers[key]

    def whole_policy(self, tables, policy):
        url = self.stage.url(tables)
        return json.loads(json.dumps({"version": 1, "source": url} | policy).replace("$URL", url))

    def add_example(self, name):
        example = ROOT / "examples" / name
        with contextlib.closing(sqlite3.connect(self.folder / f"{name}.db")) as connection:
            connection.executescript((example / "schema.sql").read_text())
        policy = read_yaml((example / "querygate.yaml").read_text()) | {"source": f"sqlite:{name}.db"}
        del policy["audit"]
        return self.add(policy, EXAMPLES[name]), policy


def rpc(method, revision="2025-11-25", over_http=False, **params):
    if revision == REVISIONS[0]:
        prefix = "io.modelcontextprotocol/"
        params["_meta"] = {f"{prefix}protocolVersion": revision, f"{prefix}clientCapabilities": {}}
    headers = {"revision": revision, "method": method, "name": params.get("name")}
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params} | ({"headers": headers} if over_http else {})


def rpc_seeds(world, policy):
    """The variant is a tool style (two tools, per resource, table) plus three times a revision's index."""
    resource = next(iter(policy["resources"]))
    calls = [(0, "describe_query_resource", each) for each in ({}, {"resource": resource}, {"resource": [resource]})]
    column = next(iter(policy["resources"][resource]["columns"]))
    calls += [(0, "describe_query_resource", {"values": f"{resource}.{column}", "search": "paid"})]
    calls += [(0, "describe_query_resource", {"search": "what was paid"})]
    calls += [(0, "query_data", {"from": resource, "select": [["count"]], "where": ["customer.name", "=", "Harbr"]})]
    calls += [(1, f"query_{resource}", {"select": [{"function": "count"}]})]
    calls += [(2, "query_table", {"table": resource, "where": [{"column": "id", "operator": "=", "value": 1}]})]
    for name, tool in policy.get("tools", {}).items():
        parameters = tool.get("parameters", {}).items()
        calls.append(
            (0, name, {key: about.get("default", about.get("enum", ["today"])[0]) for key, about in parameters})
        )
    for index, revision in enumerate(REVISIONS):
        for style, name, arguments in calls:
            yield seed(world, style + 3 * index, rpc("tools/call", revision, index < 2, name=name, arguments=arguments))
        for method in METHODS:
            yield seed(world, 3 * index, rpc(method, revision, index < 2, protocolVersion=revision))
    yield seed(world, 9, [rpc("ping"), rpc("tools/list", cursor="cXVlcnlfZGF0YQ==")])


def trino_page(types, rows, more=False):
    page = {"id": "q", "columns": [{"type": each} for each in types], "data": rows}
    following = {"nextUri": "http://coordinator/v1/statement/executing/q/1"} if more else {}
    return page | {"stats": {"state": "RUNNING" if more else "FINISHED"}} | following


def trino_seeds(folder):
    """The world is 0 for a plan, 1 for an estimate and a plan, 2 for the catalog. The variant is a plan's index."""
    policy = {"version": 1, "source": "trino://u@127.0.0.1:1/c/s", "cursor_secret": "0123456789abcdef"}
    policy["resources"] = {
        "t": {"scope": "public", "open": True, "key": "n", "columns": {c: {} for c in TRINO_COLUMNS}}
    }
    columns = [["s", "t", name, kind, "YES", None] for name, (kind, _) in TRINO_COLUMNS.items()]
    catalog = [trino_page(["varchar"] * 3, [["s", "t", "BASE TABLE"]]), trino_page(["varchar"] * 6, columns)]
    plans = [{"resource": "t", "select": [{"column": name}], "limit": 2} for name in TRINO_COLUMNS]
    (folder / "trino.yaml").write_text(json.dumps(policy))
    (folder / "trino_with_max_cost.yaml").write_text(json.dumps(policy | {"limits": {"max_cost": 1000}}))
    (folder / "trino_catalog.json").write_text(json.dumps(catalog))
    (folder / "trino_plans.json").write_text(json.dumps(plans))
    estimate = json.dumps({"inputTableColumnInfos": [{"estimate": {"outputSizeInBytes": 10.5}}]})
    yield seed(2, 0, catalog)
    for index, (kind, value) in enumerate(TRINO_COLUMNS.values()):
        pages = [trino_page([kind, "bigint"], [[value, 1], [None, 2]], more) for more in (True, False)]
        yield seed(0, index, pages)
        yield seed(1, index, [trino_page(["varchar"], [[estimate]]), pages[1]])
    for name in ("EXCEEDED_TIME_LIMIT", "EXCEEDED_SCAN_LIMIT", "QUERY_TEXT_TOO_LARGE", "NOT_SUPPORTED"):
        yield seed(0, 0, [{"id": "q", "error": {"errorName": name, "message": "correlated"}}, {"status": 500}])


def time_seeds():
    text = "".join(
        (ROOT / "tests" / "cases" / name).read_text() for name in ("time.yaml", "operators.yaml", "calendar.yaml")
    )
    found = re.findall(
        r"FY[-\dQ]+|\d{4}-[\dWQ][-\d:.T+Z ]*\w|\d\d:\d\d:\d\d|(?:last|this)_\w+|\w+_to_date|yesterday", text
    )
    for index, written in enumerate(sorted({*found, "30 days ago"})):
        yield seed(index % 256, index, f"{written}\n{NOW}")


def cursor_seeds():
    contents = [
        [1, None],
        [2, 1786017600000000],
        [1, None, 3],
        [1, None, "100.5", "2026-01-20T10:00:00+00:00", "a", None, 1],
    ]
    for world in (0, 1):
        for variant in range(8):
            yield from (seed(world, variant, content) for content in [*contents, [1, None, "2026-01-15", 1]])


def make_seeds(folder):
    """Fills `folder` with what the targets read, and gives each target's first inputs."""
    worlds, shop = Worlds(folder), read_data("shop")
    for changes in ({}, {"cursor_secret": "0123456789abcdef"}):
        worlds.add(worlds.whole_policy(shop["tables"], shop["policy"] | changes), shop["caller"])
    plans, policies, messages = [], [], []
    for name in EXAMPLES:
        world, policy = worlds.add_example(name)
        first = next(iter(policy["resources"]))
        policies += [seed(world, 0, policy), seed(world, 1, (ROOT / "examples" / name / "querygate.yaml").read_text())]
        known = {
            "notes": ["Be exact."],
            "examples": [{"question": "How many?", "plan": {"from": first, "select": [["count"]]}}],
        }
        policies.append(
            seed(world, 0, policy | known | {"glossary": {"all": {"meaning": "Every row.", "resource": first}}})
        )
        plans += [seed(world, 0, path.read_text()) for path in sorted((ROOT / "examples" / name).glob("plans/*.json"))]
        plans += [seed(world, 0, tool["plan"]) for tool in policy.get("tools", {}).values()]
        messages += rpc_seeds(world, policy)
    for index, case in enumerate(read_cases()):
        if isinstance(case.policy, str):
            policies.append(seed(0, index, f"{case.policy}\nversion: 1\nsource: sqlite:shop.db"))
            continue
        policy = worlds.whole_policy(case.tables, case.policy)
        # A world's number is one byte. In a world that misreads a scope's column, no plan runs.
        if case.load_errors is not None or case.outcome == "unavailable" or len(worlds.entries) == 256:
            policies.append(seed(0, index, policy))
            continue
        known = len(worlds.entries)
        world = worlds.add(policy, case.caller)
        if world == known:
            policies.append(seed(world, index, policy))
        plans += [seed(world, index, case.plan), seed(world, index, shortened(case.plan))]
        if case.tool or index % 20 == 0:
            messages.append(seed(world, 3, rpc("tools/call", name=case.tool or "query_data", arguments=case.plan)))
    return {
        "plans": plans,
        "policies": policies,
        "times": list(time_seeds()),
        "cursors": list(cursor_seeds()),
        "json_rpc": messages,
        "trino_replies": list(trino_seeds(folder)),
    }


def dictionary(folders):
    """Each word that the source in these folders has in quotes: keys, operators, functions, methods, types."""
    text = "".join(path.read_text() for folder in folders for path in (ROOT / "src" / folder).rglob("*.[ch]pp"))
    words = set(re.findall(r'(?<!#include )"([\w/.=!<>?:-]{1,48})"', text, re.ASCII))
    return "".join(f'"{word}"\n' for word in sorted(words))
