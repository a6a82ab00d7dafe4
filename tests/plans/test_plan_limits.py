"""Each stated limit: a plan at it runs on every engine, and one past it is refused under a cap on work."""

import json

import pytest

from support.capped import CappedDriver
from support.cases import Case, Stage, read_data

SHOP = read_data("shop")
ID = {"column": "id"}
FIRST = {"column": "id", "operator": "=", "value": 1}
PLAN = {"resource": "products", "select": [ID], "filters": FIRST}


def nested(count, inner, wrap):
    for _ in range(count):
        inner = wrap(inner)
    return inner


def either(*conditions):
    return {"operator": "or", "conditions": list(conditions)}


def text_of(size):
    return PLAN | {"filters": either(FIRST, {"column": "name", "operator": "=", "value": "x" * size})}


def list_of(count):
    return PLAN | {"filters": {"column": "id", "operator": "in", "value": [1, *range(100, 99 + count)]}}


def columns(count):
    return PLAN | {"select": [ID | {"as": f"c{index}"} for index in range(count)]}


def steps(count):
    names = ["products", *(f"step{index}" for index in range(count))]
    chain = [{"as": name, "plan": PLAN | {"resource": names[index]}} for index, name in enumerate(names[1:])]
    return PLAN | {"with": chain, "resource": names[min(count, 60)]}


def tables(count):
    on = [{"column": f"p{index}.id", "operator": "=", "right": ID} for index in range(count - 1)]
    return PLAN | {"join": [{"resource": "products", "as": f"p{index}", "on": each} for index, each in enumerate(on)]}


def levels(count):
    """The plan, its list and the innermost term are three levels, and each call adds two."""
    call = nested((count - 3) // 2, ID, lambda inner: {"function": "coalesce", "args": [inner, {"value": 0}]})
    return PLAN | {"select": [call]}


def filter_depth(count):
    return PLAN | {"filters": nested(count, FIRST, either)}


def filter_nodes(count):
    return PLAN | {"filters": either(*[FIRST] * count)}


def objects(count):
    """The plan, its filter and 400 calls are 402 objects. The rest are arguments."""
    arguments = [[ID] * len(range(index, count - 402, 400)) for index in range(400)]
    calls = [{"function": "coalesce", "args": each, "as": f"c{index}"} for index, each in enumerate(arguments)]
    return PLAN | {"select": calls}


def values(count):
    """The plan with an empty group is 8 values, and each of 20 conditions is 4 and its list."""
    lists = [list_of(len(range(index, count - 88, 20)))["filters"] for index in range(20)]
    return PLAN | {"filters": either(*lists)}


def text_bytes(count):
    return json.dumps(PLAN).ljust(count)


@pytest.fixture(scope="module")
def capped_stage(engine, new_module_database, tmp_path_factory):
    with CappedDriver(tmp_path_factory.mktemp("capped")) as driver:
        yield Stage(engine, new_module_database, driver)


@pytest.fixture
def stage(capped_stage):
    """Whatever a test has sent, the same gate answers the next plan."""
    yield capped_stage
    assert run(capped_stage, PLAN).get("rows") == [{"id": 1}]


def run(stage, plan):
    case = Case("a limit", **SHOP, rows=[])
    assert stage.load(case) == {"ok": True}
    return stage.run(case, plan if isinstance(plan, str) else json.dumps(plan))


def codes(answer):
    return [issue["code"] for issue in answer.get("errors", [])]


@pytest.mark.parametrize(
    ("plan_of", "most", "code"),
    [
        (text_bytes, 262_144, "plan_too_large"),
        (objects, 2000, "plan_too_large"),
        (values, 20_000, "plan_too_large"),
        (text_of, 4096, "invalid_value_shape"),
        (list_of, 1000, "invalid_value_shape"),
        (columns, 500, "plan_too_large"),
        (steps, 60, "plan_too_large"),
        (tables, 60, "plan_too_large"),
        (filter_depth, 10, "filter_too_complex"),
        (filter_nodes, 250, "filter_too_complex"),
    ],
)
def test_at_and_past_a_limit(stage, plan_of, most, code):
    answer = run(stage, plan_of(most))
    assert [set(row.values()) for row in answer.get("rows", [])] == [{1}], answer
    assert codes(run(stage, plan_of(most + 1))) == [code]
    # The gate refuses these before it writes SQL, so one engine shows it.
    for times in (3, 8, 40) if stage.engine == "sqlite" else ():
        assert set(codes(run(stage, plan_of(most * times)))) in ({code}, {"plan_too_large"})


def test_a_reply_lists_a_hundred_errors_at_most(stage):
    for count, listed in ((99, 99), (100, 100), (10_000, 100)):
        assert codes(run(stage, PLAN | {f"key{index}": 1 for index in range(count)})) == ["unknown_key"] * listed


def test_the_largest_offset(stage):
    assert run(stage, PLAN | {"offset": 100_000})["rows"] == []
    for offset in (100_001, 10**30):
        assert codes(run(stage, PLAN | {"offset": offset})) == ["offset_out_of_range"]


def test_deep_nesting_runs_or_is_refused_as_too_large(stage):
    """SQLite's parser gives up sooner than the gate does."""
    answer = run(stage, levels(100))
    assert answer.get("rows") == [{"coalesce": 1}] or (stage.engine, codes(answer)) == ("sqlite", ["plan_too_large"])
    for count in (101, 301):
        assert codes(run(stage, levels(count))) == ["plan_too_large"]


def test_a_union_of_many_plans(stage):
    answer = run(stage, PLAN | {"combine": [{"operator": "union_all", "plan": PLAN}] * 39})
    assert answer.get("rows") == [{"id": 1}] * 40, answer
