"""A child's scope through the very row that it is joined to is not tested again, and hides as much as before."""

import pytest

from support.workloads import policy, resource, select, where

COUNT = {"function": "count", "column": "parts.id", "as": "n"}


@pytest.fixture
def load(database, driver):
    caseless = "TEXT COLLATE NOCASE" if database.engine == "sqlite" else "string"
    orders = {"code": caseless, "tenant": "integer", "is_deleted": "boolean", "earlier": caseless}
    database.create_table("orders", orders, [("a", 1, False, "d"), ("b", 2, False, None), ("d", 1, True, None)], "code")
    parts = [(1, "a", "b"), (2, "A", "a"), (3, "b", "a"), (4, "d", "a")]
    database.create_table("parts", {"id": "integer", "code": caseless, "other": caseless}, parts, key="id")

    def with_parts(matching="code", **back):
        relations = {
            "parts": {"resource": "parts", "many": True, "match": {"code": matching}},
            "before": {"resource": "orders", "match": {"earlier": "code"}, "with_deleted": True},
        }
        order = {"order": {"resource": "orders", "match": {"code": "code"}} | back}
        resources = {
            "orders": resource("code", scope=where("tenant", "=", 1), soft_delete="is_deleted", relations=relations),
            "parts": resource("id", scope={"through": "order"}, relations=order),
        }
        driver.load(policy(database.url, resources), check=True)

    return with_parts


def test_the_join_stands_for_the_scope_and_matches_bytes(load, driver):
    load()
    assert driver.rows(select("orders", COUNT)) == [{"n": 1}]
    assert "EXISTS" not in driver.explain(select("orders", COUNT))["sql"]


def test_a_join_on_other_columns_stands_for_no_scope(load, driver):
    load(matching="other")
    assert driver.rows(select("orders", COUNT)) == [{"n": 0}]


def test_a_deleted_parent_stands_for_no_scope(load, driver):
    load()
    assert driver.rows(select("orders", COUNT | {"column": "before.parts.id"})) == [{"n": 0}]


def test_a_parent_stands_for_no_scope_that_asks_more_of_it(load, driver):
    load(scope=where("code", "=", "z"))
    assert driver.rows(select("orders", COUNT)) == [{"n": 0}]
