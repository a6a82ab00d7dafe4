"""Where a policy's terms differ from a plan's: their blanks are not made null, and they read no joins or steps."""

import copy

import pytest

from model.tree import nodes
from support.workloads import add_items, policy, select, where

ID, BY_ID = {"column": "id"}, [{"column": "id", "direction": "desc", "nulls": "last"}]
SOME = {"operator": "or", "conditions": [where("id", "in", [1]), {"left": ID, "operator": ">", "right": {"value": 1}}]}
WINDOW = {"function": "sum", "args": [ID], "over": {"partition_by": [{"column": "name"}], "sort": BY_ID}}
TERMS = {
    "cases": {"cases": [{"when": SOME, "then": {"function": "abs", "args": [ID]}}], "else": {"value": 7}},
    "cases alone": {"cases": [{"when": SOME, "then": ID}]},
    "an aggregate": {"plan": select("items", {"function": "max", "column": "id", "filters": SOME})},
    "groups": {
        "plan": select(
            "items",
            {"function": "count"},
            filters={"column": "id", "operator": "=", "right": {"outer": "id", "levels": 1}},
            group_by=[ID],
            having={"function": "count", "operator": ">", "value": 0},
            sort=BY_ID,
            limit=1,
        )
    },
    "a window": {"plan": select("items", WINDOW | {"as": "w"}, sort=BY_ID, limit=1, offset=1)},
    "a combination": {
        "plan": select("items", "id", combine=[{"operator": "union", "plan": select("items", "id")}], limit=1)
        | {"sort": BY_ID}
    },
}
ABSENT = object()


def changed(term, place, key, blank):
    term = copy.deepcopy(term)
    node = list(nodes(term))[place]
    node[key] = blank
    if blank is ABSENT:
        del node[key]
    return term


@pytest.mark.parametrize("name", TERMS)
def test_a_blank_in_a_term_is_refused_or_means_what_its_absence_does(new_database, driver, name):
    database = new_database()
    items = add_items(database)["items"]

    def rows_of(term):
        loaded = driver.load(policy(database.url, {"items": items | {"computed": {"it": {"term": term}}}}))
        assert loaded.get("error", "invalid_policy") == "invalid_policy", (term, loaded)
        return None if "error" in loaded else driver.rows(select("items", "it", sort=[ID]))

    term = TERMS[name]
    assert rows_of(term)
    for place, node in enumerate(nodes(copy.deepcopy(term))):
        for key in node:
            without = rows_of(changed(term, place, key, ABSENT))
            for blank in [], {}, "":
                rows = rows_of(changed(term, place, key, blank))
                assert not rows or not without or rows == without, (key, blank)


def test_no_cases_leave_the_else(new_database, driver):
    database = new_database()
    items = add_items(database)["items"] | {"computed": {"it": {"term": {"cases": [], "else": {"value": 7}}}}}
    driver.load(policy(database.url, {"items": items}), check=True)
    assert driver.rows(select("items", "it")) == [{"it": 7}] * 2


def test_a_join_in_a_term_is_refused_with_what_to_use(new_database, driver):
    database = new_database()
    join = {"resource": "items", "as": "other", "on": {"column": "other.id", "operator": "=", "right": ID}}
    term = {"plan": select("items", {"function": "count"}, join=[join])}
    items = add_items(database)["items"] | {"computed": {"it": {"term": term}}}
    assert "cannot read a join. Use a relation" in driver.load(policy(database.url, {"items": items}))["detail"]
