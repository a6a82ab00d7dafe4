"""Small plans that would grow without end, in terms, text or digits, run or are refused under a cap on work."""

import json
import math

import pytest

from support.capped import CappedDriver
from support.cases import Case, Stage, merged, read_data
from support.workloads import policy, resource, select

SHOP = read_data("shop")
FIRST = {"resource": "products", "filters": {"column": "id", "operator": "=", "value": 1}}
X = {"column": "x"}


def call(function, *arguments):
    return {"function": function, "args": [each if isinstance(each, dict) else {"value": each} for each in arguments]}


def by_aliases(start, grow, count):
    names = [{"column": f"a{index}"} for index in range(count)]
    return FIRST | {"select": [term | {"as": f"a{index}"} for index, term in enumerate([start, *map(grow, names)])]}


def by_steps(start, grow, count, last=X):
    """Each step has one row, and a column x."""
    plans = [FIRST | {"select": [start | {"as": "x"}]}]
    plans += [{"resource": f"s{index}", "select": [grow(X) | {"as": "x"}]} for index in range(count)]
    steps = [{"as": f"s{index}", "plan": plan} for index, plan in enumerate(plans)]
    return {"with": steps, "resource": f"s{count}", "select": [last | {"as": "x"}]}


def squared(term, times=1):
    return squared(call("multiply", term, term), times - 1) if times else term


def as_aggregate(term):
    """A later step reads an aggregate as one value, however large its term was."""
    return call("max", term)


PRICE, NAME = {"column": "price"}, {"column": "name"}
MEGABYTE = call("replace", "a" * 1000, "a", "b" * 1000)


@pytest.fixture(scope="module")
def stage(engine, new_module_database, tmp_path_factory):
    with CappedDriver(tmp_path_factory.mktemp("capped")) as driver:
        yield Stage(engine, new_module_database, driver)


@pytest.fixture
def capped(tmp_path):
    with CappedDriver(tmp_path) as driver:
        yield driver


def outcome(stage, plan, **changes):
    """The first row's last value, or the first error's code."""
    case = Case("growth", **merged(SHOP, {"policy": changes}), rows=[], options={"timeout_ms": 30_000})
    assert stage.load(case) == {"ok": True}
    reply = stage.run(case, json.dumps(plan))
    assert reply.get("error") != "unavailable", reply["detail"][:300]
    if "error" in reply:
        assert stage.run(case, FIRST | {"select": [{"column": "id"}]}).get("rows") == [{"id": 1}]
    return reply["errors"][0]["code"] if "error" in reply else list(reply["rows"][0].values())[-1]


DOUBLING = {
    "add": lambda term: call("add", term, term),
    "multiply": squared,
    "divide": lambda term: call("divide", term, term),
    "one argument, written often": lambda term: call("power", term, 1),
    "cases": lambda term: {"cases": [{"when": term | {"operator": ">", "value": 0}, "then": term}], "else": term},
}


@pytest.mark.parametrize("name", DOUBLING)
def test_aliases_that_double_each_other(stage, name):
    assert outcome(stage, by_aliases({"column": "id"}, DOUBLING[name], 2)) == (4 if name == "add" else 1)
    assert outcome(stage, by_aliases({"column": "id"}, DOUBLING[name], 200)) == "plan_too_large"


def test_terms_that_double_from_step_to_step(stage):
    assert outcome(stage, by_steps(PRICE, squared, 2)) == 16
    assert outcome(stage, by_steps(PRICE, lambda term: squared(term, 2), 15)) == "plan_too_large"


def test_steps_that_read_each_other_twice(stage):
    plan = by_steps(PRICE, lambda term: term, 15)
    for step in plan["with"]:
        step["plan"] = step["plan"] | {"combine": [{"operator": "union_all", "plan": step["plan"]}]}
    assert outcome(stage, plan) == "plan_too_large"


def test_a_term_that_is_written_out_may_have_50000_parts(stage):
    """`coalesce` writes each argument once. The columns have 1, 101 and 101 * count + 1 parts."""

    def plan(count):
        wide = call("coalesce", *[{"column": "a0"}] * 100) | {"as": "a1"}
        rest = [call("coalesce", *[{"column": "a1"}] * count) | {"as": f"b{index}"} for index in range(5)]
        return FIRST | {"select": [{"column": "id", "as": "a0"}, wide, *rest]}

    assert outcome(stage, plan(98)) == 1
    assert outcome(stage, plan(99)) == "plan_too_large"


@pytest.mark.slow
def test_a_statement_may_have_32000_parameters(stage):
    def plan(count):
        wide = call("coalesce", *[7] * 100) | {"as": "a"}
        return FIRST | {"select": [wide, *(call("coalesce", *[{"column": "a"}] * count) | {"as": n} for n in "bcde")]}

    assert outcome(stage, plan(79)) == 7
    assert outcome(stage, plan(80)) == "plan_too_large"


def test_a_statement_may_have_2_megabytes(new_database, capped):
    """A column's name is written at each use, so a long one makes a long statement of few terms."""
    database, name = new_database(), "n" * 10_000
    database.create_table("t", {name: "integer"}, [[7]], key=name)
    capped.load(policy(database.url, {"t": resource({name: {"as": "x"}})}), check=True)

    def plan(count):
        return select("t", *(X | {"as": f"c{index}"} for index in range(count)))

    assert 2**21 - 11_000 < len(capped.explain(plan(208))["sql"]) <= 2**21
    for count in (209, 500):
        assert [issue["code"] for issue in capped.run(plan(count))["errors"]] == ["plan_too_large"]
    assert list(capped.rows(plan(208))[0].values()) == [7] * 208


def computed(count):
    terms = [{"column": "id"}, *(call("add", {"column": f"c{n}"}, {"column": f"c{n}"}) for n in range(count))]
    return {"products": {"computed": {f"c{index}": {"term": term} for index, term in enumerate(terms)}}}


def test_computed_columns_that_double_each_other(stage):
    def plan(count):
        return FIRST | {"select": [{"column": "c8", "as": f"a{index}"} for index in range(count)]}

    assert outcome(stage, plan(1), resources=computed(8)) == 256
    assert outcome(stage, plan(500), resources=computed(8)) == "plan_too_large"
    refusal = stage.load(Case("growth", **merged(SHOP, {"policy": {"resources": computed(60)}}), rows=[]))
    assert refusal["errors"][0]["code"] == "plan_too_large"


def test_a_long_value_counts_each_time_that_it_is_written_out(stage):
    def twice(term):
        return call("coalesce", term, term)

    assert outcome(stage, by_aliases({"value": "x" * 4096}, twice, 3)) == "x" * 4096
    assert outcome(stage, by_aliases({"value": "x" * 4096}, twice, 13)) == "plan_too_large"


def hundredfold(term):
    return as_aggregate(call("concat", *[term] * 100))


def test_a_text_that_grows_from_step_to_step(stage):
    assert outcome(stage, by_steps(NAME, hundredfold, 2, last=call("length", X))) == 40_000
    assert outcome(stage, by_steps(NAME, hundredfold, 15, last=call("length", X))) == "plan_too_large"


@pytest.mark.parametrize("through", ["an aggregate", "the right side of a union"])
def test_a_long_text_in_many_columns(stage, through):
    plan = by_steps(as_aggregate(MEGABYTE), None, 0)
    if through != "an aggregate":
        (step,) = plan["with"]
        step["plan"] = FIRST | {
            "select": [NAME | {"as": "x"}],
            "combine": [{"operator": "union", "plan": step["plan"]}],
        }
    assert outcome(stage, plan | {"select": [call("max", call("length", X))]}) == 10**6
    assert outcome(stage, plan | {"select": [X | {"as": f"c{index}"} for index in range(500)]}) == "plan_too_large"


def test_a_long_stored_text_many_times_over_is_null(engine, new_database, driver):
    """An error could come from a row out of scope. MySQL and MariaDB stop at their `max_allowed_packet`.
    SQLite reads the text once for each argument, so 100 copies would be past its memory."""
    database = new_database(engine)
    database.create_table("notes", {"id": "integer", "body": "text"}, [[1, "x" * 10**6]], key="id")
    driver.load(policy(database.url, {"notes": resource("id", "body")}, limits={"timeout_ms": 30_000}), check=True)
    for copies, length in ((2, 2 * 10**6), (30 if engine == "sqlite" else 100, None)):
        assert driver.rows(select("notes", call("length", call("concat", *[{"column": "body"}] * copies)))) == [
            {"length": length}
        ]


def test_a_long_text_joined_over_many_rows(stage):
    joins = [
        {"resource": "lines", "as": name, "on": {"column": f"{name}.id", "operator": "!=", "right": {"column": "id"}}}
        for name in "abcd"
    ]
    joined = call("length", call("join_text", MEGABYTE)) | {"as": "x"}
    assert outcome(stage, FIRST | {"select": [joined]}) == 10**6
    if stage.engine == "sqlite":  # The others' memory is their own.
        assert outcome(stage, {"resource": "lines", "join": joins, "select": [joined]}) == "plan_too_large"


@pytest.mark.parametrize(("start", "expected"), [(1, 1), (0.5, 0), (2, None)])
def test_digits_that_double_from_step_to_step(stage, start, expected):
    """To the power of 2 ** 45. An operand beyond 10 ** 30 gives null."""
    grown = outcome(stage, by_steps(call("multiply", PRICE, start / 2), lambda x: as_aggregate(squared(x, 3)), 15))
    assert grown == expected


EXTREMES = {
    "a small product": (call("multiply", PRICE, 1e-29), lambda term: as_aggregate(squared(term, 2))),
    "a small quotient": (PRICE, lambda term: as_aggregate(call("divide", term, squared({"value": 1e14}, 2)))),
    "a large quotient": (PRICE, lambda term: as_aggregate(call("divide", 1e29, squared({"value": 1e-25}, 4)))),
}


@pytest.mark.parametrize("name", EXTREMES)
def test_no_function_fails_on_a_number_beyond_a_double(stage, name):
    functions = ["sum", "avg", "median", "stddev", "sqrt", "ln", "exp", "round", "floor", "to_integer"]
    lasts = [call(function, X) for function in functions] + [call(each, X, X) for each in ("power", "modulo", "divide")]
    for last in lasts:
        got = outcome(stage, by_steps(*EXTREMES[name], 2, last=last))
        assert got in (None, "unsupported_on_engine") or not math.isnan(float(got)), last


@pytest.mark.parametrize(
    ("function", "term", "depth"), [("median", PRICE, 11), ("join_text", call("concat", *[NAME] * 100), 17)]
)
def test_aggregates_of_subplans_count_each_copy(stage, function, term, depth):
    for _ in range(depth):
        term = {"plan": {"resource": "products", "select": [call(function, term)]}}
    plan = {"resource": "products", "select": [term | {"as": "x"}], "limit": 1}
    assert outcome(stage, plan) in ("plan_too_large", "unsupported_on_engine")
