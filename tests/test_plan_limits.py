"""Each limit that the manual states: a plan at the limit runs on every engine, and one just past it is refused."""

import json

import pytest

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
    return PLAN | {"with": chain, "resource": names[min(count, 16)]}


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


def text_bytes(count):
    return json.dumps(PLAN).ljust(count)


@pytest.fixture(scope="module")
def stage(engine, new_module_database, module_driver):
    return Stage(engine, new_module_database, module_driver)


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
        (text_of, 4096, "invalid_value_shape"),
        (list_of, 1000, "invalid_value_shape"),
        (columns, 500, "plan_too_large"),
        (steps, 16, "plan_too_large"),
        (tables, 60, "plan_too_large"),
        (filter_depth, 5, "filter_too_complex"),
        (filter_nodes, 50, "filter_too_complex"),
    ],
)
def test_at_and_past_a_limit(stage, plan_of, most, code):
    answer = run(stage, plan_of(most))
    assert [set(row.values()) for row in answer.get("rows", [])] == [{1}], answer
    assert codes(run(stage, plan_of(most + 1))) == [code]


def test_too_many_values(stage):
    assert codes(run(stage, PLAN | {"filters": either(*[list_of(1000)["filters"]] * 21)})) == ["plan_too_large"]


def test_aliases_that_double_each_other(stage):
    select = [ID | {"as": "a0"}]
    select += [{"function": "add", "args": [{"column": f"a{n}"}] * 2, "as": f"a{n + 1}"} for n in range(60)]
    assert codes(run(stage, PLAN | {"select": select}))[0] == "plan_too_large"


def test_steps_that_double_each_other(stage):
    plan = steps(16)
    for step in plan["with"]:
        step["plan"] = step["plan"] | {"combine": [{"operator": "union_all", "plan": step["plan"]}]}
    assert codes(run(stage, plan)) == ["plan_too_large"]


def test_deep_nesting_runs_or_is_refused_as_too_large(stage):
    """SQLite's parser gives up sooner than the gate does."""
    answer = run(stage, levels(100))
    assert answer.get("rows") == [{"coalesce": 1}] or (stage.engine, codes(answer)) == ("sqlite", ["plan_too_large"])
    assert codes(run(stage, levels(101))) == ["plan_too_large"]


def test_a_union_of_many_plans(stage):
    answer = run(stage, PLAN | {"combine": [{"operator": "union_all", "plan": PLAN}] * 39})
    assert answer.get("rows") == [{"id": 1}] * 40, answer
