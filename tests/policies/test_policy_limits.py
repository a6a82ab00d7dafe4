"""A policy at each stated limit loads, one past it is refused under a cap on work, and the next one loads."""

import pytest

from support.capped import CappedDriver
from support.driver import policy_text
from support.workloads import ALL_ITEMS, ITEMS, add_items, policy, resource, select, where


@pytest.fixture(scope="module")
def items(new_module_database):
    database = new_module_database()
    add_items(database)
    return database


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with CappedDriver(tmp_path_factory.mktemp("capped")) as driver:
        yield driver


def thresholds(count):
    return {"filterable": ["="], "filter_values": list(range(count, 0, -1))}


def variants(count):
    """Only the last is for a caller named `1`."""
    return {"variants": [{"when": {"caller": "id", "operator": "=", "value": str(n)}} for n in range(count, 0, -1)]}


@pytest.mark.parametrize(("column_of", "most"), [(thresholds, 100), (variants, 16)])
def test_a_columns_list_at_and_far_past_its_limit(items, capped, column_of, most):
    def load(count):
        return capped.load(policy(items.url, {"items": resource({"id": column_of(count)}, "name")}))

    for count in (most + 1, most * 100):
        refusal = load(count)
        assert refusal.get("error") == "invalid_policy" and str(most) in refusal["errors"][0]["message"]
    assert load(most) == {"ok": True}
    assert capped.rows(select("items", "name", filters=where("id", "=", 1)), {"id": "1"}) == [{"name": "bolt"}]


def test_a_file_far_past_its_size_is_not_read(items, capped, tmp_path):
    huge = tmp_path / "huge.yaml"
    with huge.open("wb") as sparse:
        sparse.truncate(2**32)
    whole = policy(items.url, {"items": resource("id", "name")})
    for given in (huge, whole | {"include": [str(huge)]}):
        assert "32 MB" in capped.load(given)["detail"]
    capped.load(whole, check=True)
    assert capped.rows(ALL_ITEMS) == ITEMS


def test_aliases_that_double_are_not_written_out(items, capped):
    whole = policy_text(policy(items.url, {"items": resource("id", "name")}))
    doubling = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    assert "aliases expand" in capped.load(whole + doubling)["detail"]
    capped.load(whole, check=True)
    assert capped.rows(ALL_ITEMS) == ITEMS
