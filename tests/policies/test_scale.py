"""What must not grow with a policy or with the number of callers. Times are in bench/large_policy.py."""

import itertools

import pytest

from support import warehouse
from support.proxy import Proxy

CALLER = {"tenant_id": 1, "teams": []}


@pytest.fixture
def loaded(new_database, driver, tmp_path):
    database = new_database()
    warehouse.create_tables(database, 40)
    driver.load(warehouse.write_policy(tmp_path / "policy", database.url, 40), check=True)
    return driver


def test_the_catalog_takes_as_many_statements_for_forty_tables_as_for_two(
    server_engine, new_database, driver, tmp_path
):
    def statements_to_load(size):
        database = new_database(server_engine)
        warehouse.create_tables(database, size)
        plain = "sslmode=disable" if server_engine == "postgres" else "ssl-mode=DISABLED"
        with Proxy(database.server) as proxy:
            driver.load(warehouse.write_policy(tmp_path / str(size), proxy.url(database, plain), size), check=True)
            return bytes(proxy.requests).upper().count(b"SELECT")

    assert 0 < statements_to_load(2) == statements_to_load(40)


def test_names_and_written_out_rules_give_the_same_contract_and_sql(new_database, driver, tmp_path):
    database = new_database()
    warehouse.create_tables(database, 20)
    seen = []
    for named in (True, False):
        driver.load(warehouse.write_policy(tmp_path / str(named), database.url, 20, named), check=True)
        seen.append(
            (driver.request("contract", resource="table_3", caller=CALLER), driver.explain(warehouse.PLAN, CALLER))
        )
    assert seen[0] == seen[1]
    assert "amount_1" in seen[0][0]["dictionary"] and "tenant_id" in seen[0][1]["sql"]


def test_suggestions_find_their_way_through_cycles(loaded):
    found = {name: loaded.explain(plan, CALLER)["errors"][0] for name, plan in warehouse.MISTYPED.items()}
    assert found["resource"]["did_you_mean"] == "table_0"
    assert found["path"]["did_you_mean"] == "next.far.previous.next.next.label_44"


def test_callers_beyond_the_cache_of_views_each_get_their_own(loaded):
    """128 sets of teams, twice over, are more views than are kept."""
    teams = [1, 3, 5, 7, 9, 11, 13]
    for chosen in [*itertools.product([False, True], repeat=len(teams))] * 2:
        own = list(itertools.compress(teams, chosen))
        caller = CALLER | {"teams": [f"team{team}" for team in own]}
        seen = {each["name"] for each in loaded.request("resources", caller=caller)["resources"]}
        assert seen == {f"table_{n}" for n in range(40) if n % 2 == 0 or n <= 10 or n % 20 in own}
        reply = loaded.explain({"resource": "table_3", "select": [{"column": "far_id"}]}, caller)
        assert ("sql" in reply) == (3 in own)
