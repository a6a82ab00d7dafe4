"""A value of every type keeps its spelling and its order, whichever part of the language it passes through."""

import pytest

from support.cases import Case, Stage

# Name: the table's type, the policy's entry, two stored values in ascending order, and how results spell them.
UUIDS = ["0a0b0c0d-0000-4000-8000-000000000002", "ffffffff-0000-4000-8000-000000000001"]
INSTANTS = ["2026-01-01 00:00:00.25", "2026-07-01 00:00:00"]
IN_BERLIN = ["2026-01-01T01:00:00.25+01:00", "2026-07-01T02:00:00+02:00"]
KINDS = {
    "big": ("bigint", {}, [2**53, 2**53 + 1], [2**53, str(2**53 + 1)]),
    "exact": ("decimal", {}, [-0.0001, 12.5], [-0.0001, 12.5]),
    "inexact": ("double", {}, [0.1, 1e100], [0.1, 1e100]),
    "words": ("string", {}, ["", "né😀"], ["", "né😀"]),
    "flag": ("boolean", {}, [False, True], [False, True]),
    "day": ("date", {}, ["1969-12-31", "2024-02-29"], ["1969-12-31", "2024-02-29"]),
    "clock": ("time", {}, ["09:30:00", "23:59:59.5"], ["09:30:00", "23:59:59.5"]),
    "stamp": ("datetime", {}, INSTANTS, IN_BERLIN),
    "zoned": ("timestamptz", {}, INSTANTS, IN_BERLIN),
    "millis": (
        "bigint",
        {"type": "datetime", "stored_as": "unix_milliseconds"},
        [1767225600250, 1782864000000],
        IN_BERLIN,
    ),
    "local": ("datetime", {"stored_zone": "Asia/Tokyo"}, ["2026-01-01 09:00:00.25", "2026-07-01 09:00:00"], IN_BERLIN),
    "code": ("uuid", {"type": "uuid"}, UUIDS, UUIDS),
    "state": ("integer", {"enum": {"todo": 0, "done": 2}}, [0, 2], ["todo", "done"]),
    "tier": (
        "json",
        {"from": "tier", "path": ["a"], "type": "string"},
        [{"a": "free"}, {"a": "gold"}],
        ["free", "gold"],
    ),
}
TABLES = {
    "things": {
        "columns": {"id": "integer"} | {name: kind[0] for name, kind in KINDS.items()},
        "rows": [{"id": 1 + index} | {name: kind[2][index] for name, kind in KINDS.items()} for index in (0, 1)]
        + [{"id": 3}],
    },
    "parts": {"columns": {"id": "integer", "thing_id": "integer"}, "rows": [[1, 1], [2, 1], [3, 2]]},
}
POLICY = {
    "timezone": "Europe/Berlin",
    "cursor_secret": "a secret of sixteen characters",
    "resources": {
        "things": {
            "scope": "public",
            "open": True,
            "columns": {"id": {}} | {name: kind[1] for name, kind in KINDS.items()},
            "relations": {"parts": {"resource": "parts", "many": True, "match": {"id": "thing_id"}}},
        },
        "parts": {"scope": "public", "open": True, "columns": {"id": {}}},
    },
}
ID = {"column": "id"}


def plan(*select, **clauses):
    return {"resource": "things", "select": list(select)} | clauses


def ways(name, low, high):
    """Each way is a plan and what it expects."""
    own = {"column": name}
    result = {"as": "result"}
    second = ID | {"operator": "=", "value": 2}
    of_second = {"plan": plan(own, filters=second)}
    counts = [{"function": "count"}, {"function": "count", "column": "parts.id"}]
    by_id = {"sort": [ID]}
    twin = {"resource": "things", "as": "twin", "on": {"column": f"twin.{name}", "operator": "=", "right": own}}
    row_ways = {
        "step": (
            plan(own, sort=[own], resource="step") | {"with": [{"as": "step", "plan": plan(own)}]},
            [low, high, None],
        ),
        "distinct": (plan(own, distinct=True, sort=[own | {"direction": "desc"}]), [high, low, None]),
        "union": (plan(own, combine=[{"operator": "union", "plan": plan(own)}], sort=[own]), [low, high, None]),
        "except": (plan(own, combine=[{"operator": "except"} | of_second]), [low, None]),
        "groups": (plan(own, *counts, group_by=[own], sort=[own]), [[low, 1, 2], [high, 1, 1], [None, 1, 0]]),
        "subplan": (plan(of_second | result), [high] * 3),
        "lag": (plan({"function": "lag", "over": {"sort": [own]}} | own, **by_id), [None, low, high]),
        "coalesce": (plan({"function": "coalesce", "args": [own, of_second]}, **by_id), [low, high, high]),
        "default": (plan({"function": "coalesce", "args": [own, {"value": low}]}, **by_id), [low, high, low]),
        "nullif": (plan({"function": "nullif", "args": [own, {"value": low}]}, **by_id), [None, high, None]),
        "cases": (plan({"cases": [{"when": second, "then": own}]} | result, **by_id), [None, high, None]),
        "count_distinct": (plan({"function": "count_distinct"} | own), [2]),
        "equal": (plan(ID, filters=own | {"operator": "=", "value": high}), [2]),
        "not_in": (plan(ID, filters=own | {"operator": "not_in", "value": [high]}), [1]),
        "in a plan": (plan(ID, filters=own | {"operator": "in", "right": of_second}), [2]),
        "join": (plan(ID, {"column": "twin.id"}, join=[twin]), [[1, 1], [2, 2]]),
    }
    if name not in ("flag", "code"):
        extremes = [{"function": "min"} | own, {"function": "max"} | own]
        row_ways["extremes"] = (plan(*extremes, *counts), [[low, high, 3, 3]])
        row_ways["having"] = (
            plan(ID, group_by=[ID], having=[{"left": extremes[1], "operator": ">", "value": low}]),
            [2],
        )
    for way, (asked, rows) in row_ways.items():
        yield Case(f"{name} {way}", TABLES, POLICY, asked, rows=rows)
    yield Case(f"{name} pages", TABLES, POLICY, plan(own, sort=[own], limit=1), pages=[[low], [high], [None]])


@pytest.fixture(scope="module")
def stage(engine, new_module_database, module_driver):
    return Stage(engine, new_module_database, module_driver)


@pytest.mark.parametrize(
    "case", [case for name, kind in KINDS.items() for case in ways(name, *kind[3])], ids=lambda case: case.name
)
def test_type(stage, case):
    stage.check(case)
