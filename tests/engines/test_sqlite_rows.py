"""SQLite lets a key be null or malformed, and cannot interrupt a function. Neither may spoil an answer."""

import pytest

from support.workloads import policy, promptly, resource, select, where


@pytest.fixture(params=[("GUID NOT NULL", ["a" * 32, "b" * 32, "c" * 32]), ("text", [None, None, "c"])])
def orders(request, new_database, driver):
    declared, ids = request.param
    database = new_database()
    database.execute(f"CREATE TABLE orders (id {declared} PRIMARY KEY, n integer, total integer)")
    for n, key in enumerate(ids, 1):
        database.query(f"INSERT INTO orders VALUES (?, {n}, {n * 10})", [key])
    database.create_table("lines", {"n": "integer", "size": "integer"}, [(1, 1), (1, 1), (2, 1), (3, 1)])
    lines = {"lines": {"resource": "lines", "many": True, "match": {"n": "n"}}}
    resources = {"orders": resource("id", "total", relations=lines), "lines": resource("size")}
    driver.load(policy(database.url, resources, cursor_secret="s" * 32), check=True)
    return driver


def test_a_key_that_reads_as_null_merges_no_rows(orders):
    total = {"function": "sum", "column": "total", "as": "total"}
    plan = select("orders", total, {"function": "count"}, filters=where("lines.size", "=", 1))
    assert orders.rows(plan) == [{"total": 60, "count": 3}]


def test_a_key_that_reads_as_null_loses_no_page(orders):
    plan, totals = select("orders", "total", limit=1), []
    for more in (True, True, False):
        page = orders.run(plan)
        assert page["truncated"] == more
        totals += [row["total"] for row in page["rows"]]
        plan["cursor"] = page.get("next_cursor")
    assert sorted(totals) == [10, 20, 30]


@pytest.fixture
def one_row(new_database, driver):
    database = new_database()
    database.create_table("t", {"id": "integer"}, [[1]], key="id")
    driver.load(policy(database.url, {"t": resource("id")}, limits={"timeout_ms": 30_000}), check=True)
    return driver


def call(function, *args):
    return {"function": function, "args": [arg if isinstance(arg, dict) else {"value": arg} for arg in args]}


MILLION = call("replace", "a" * 1000, "a", "a" * 1000)
NEAR_MISS = call("concat", call("substring", MILLION, 1, 500_000), "b")


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (call("position", MILLION, NEAR_MISS), 0),
        (call("length", call("replace", MILLION, NEAR_MISS, "")), 1_000_000),
        (call("length", call("concat", *[MILLION] * 17)), None),
    ],
    ids=["position", "replace", "concat"],
)
def test_functions_of_long_texts_are_bounded(one_row, term, value):
    with promptly():
        assert one_row.rows(select("t", term | {"as": "x"})) == [{"x": value}]


def test_a_grouped_plan_is_weighed_before_it_is_expanded(one_row):
    names = ["id"] + [f"a{level}" for level in range(12)]
    doubling = [call("add", {"column": a}, {"column": a}) | {"as": b} for a, b in zip(names, names[1:], strict=False)]
    copies = [{"column": "a11", "as": f"b{copy}"} for copy in range(400)]
    with promptly():
        refusal = one_row.run(select("t", *doubling, *copies, group_by=[{"column": "id"}]))
    assert [error["code"] for error in refusal["errors"]] == ["plan_too_large"]
