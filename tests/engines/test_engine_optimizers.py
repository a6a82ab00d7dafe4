"""Statements that a server's optimiser has been seen to get wrong, on data that leads it to the faulty plan."""

import itertools
from collections import Counter

import pytest

from support.workloads import policy, resource, select, where

OWN = where("tenant_id", "=", {"caller": "tenant_id"})
ID = {"column": "id"}
CUSTOMERS = range(1, 13)
# Each customer has three invoices of tenant 1, and those of the odd ones are deleted.
INVOICES = [[n, 1 if n < 36 else 2, n % 12 + 1, None if n % 2 else "2026-01-01"] for n in range(48)]
VISIBLE = [id for id in CUSTOMERS if id % 2 == 0]
VISITS = [[n, n % 12 + 1] for n in range(30)]
TO_CUSTOMER = {"customer": "customers", "billed": "billed"}


@pytest.fixture(scope="module")
def shop(engine, new_module_database, module_driver):
    database = new_module_database(engine)
    invoices = {"id": "integer", "tenant_id": "integer", "customer_id": "integer", "deleted_at": "datetime"}
    database.create_table("invoices", invoices, INVOICES, key="id")
    database.create_table("customers", {"id": "integer", "name": "string"}, [[n, f"c{n}"] for n in CUSTOMERS], key="id")
    database.create_table("visits", {"id": "integer", "customer_id": "integer"}, VISITS, key="id")
    database.execute("CREATE INDEX by_tenant ON invoices (tenant_id)")
    if engine in ("mysql", "mariadb"):
        database.execute("ANALYZE TABLE invoices, customers, visits")
    database.execute(
        "CREATE VIEW billed AS SELECT id, name FROM customers c WHERE EXISTS "
        "(SELECT 1 FROM invoices i WHERE i.customer_id = c.id AND i.tenant_id = 1 AND i.deleted_at IS NULL)"
    )
    to_customer = {name: {"resource": target, "match": {"customer_id": "id"}} for name, target in TO_CUSTOMER.items()}
    to_invoices = {"invoices": {"resource": "invoices", "many": True, "match": {"id": "customer_id"}}}
    billed = {"relation": "invoices", "operator": "any", "filters": OWN}
    resources = {
        "invoices": resource("id", "customer_id", scope=OWN, soft_delete="deleted_at"),
        "customers": resource("id", "name", scope=billed, relations=to_invoices),
        "billed": resource("name", key="id"),
        "visits": resource("id", "customer_id", relations=to_customer),
    }
    source = {"url": database.url, "pool_size": 1}
    module_driver.load(policy(source, resources, caller={"tenant_id": "integer"}), check=True)

    def ask(plan, tenant_id=1):
        return [list(row.values()) for row in module_driver.rows(plan, {"tenant_id": tenant_id})]

    return ask


def left_join(name):
    on = {"column": "known.id", "operator": "=", "right": {"column": "customer_id"}}
    return [{"resource": name, "as": "known", "type": "left", "on": on}]


def step(name, source):
    return {"as": name, "plan": select(source, "id", "name")}


@pytest.mark.parametrize(
    "plan",
    [
        select("visits", "id", "customer.name"),
        select("visits", "id", "known.name", join=left_join("customers")),
        select("visits", "id", "known.name", join=left_join("one")) | {"with": [step("one", "customers")]},
        select("visits", "id", "known.name", join=left_join("two"))
        | {"with": [step("one", "customers"), step("two", "one")]},
    ],
    ids=["a relation", "a join", "a step", "a step of a step"],
)
def test_a_scope_with_a_subquery_holds_in_a_left_join(shop, plan):
    """As a semijoin there, MySQL 9.6 drops the test for deleted invoices."""
    expected = [[id, f"c{customer}" if customer in VISIBLE else None] for id, customer in VISITS]
    assert shop(plan | {"sort": [ID]}) == expected


def test_a_view_with_a_subquery_holds_in_a_left_join(shop):
    expected = [[id, f"c{customer}" if customer in VISIBLE else None] for id, customer in VISITS]
    assert shop(select("visits", "id", "billed.name", sort=[ID])) == expected


def test_a_scope_with_a_subquery_holds_under_a_negation(shop):
    plan = select("visits", "id", filters={"relation": "customer", "operator": "none"}, sort=[ID])
    assert shop(plan) == [[id] for id, customer in VISITS if customer not in VISIBLE]


@pytest.mark.parametrize("tenants", [(1, 3, 1), (3, 1, 3)])
def test_a_repeated_statement_keeps_nothing_of_its_last_run(shop, tenants):
    """Null is outside an empty list, and not known to be outside any other. MariaDB 10.11 works that out only once."""
    null = {"function": "nullif", "args": [ID, ID]}
    unbilled = {"left": null, "operator": "not_in", "right": {"plan": select("invoices", "customer_id")}}
    plan = select("visits", {"function": "count"}, filters=unbilled)
    assert [shop(plan, tenant) for tenant in tenants] == [[[len(VISITS) if tenant == 3 else 0]] for tenant in tenants]


def test_a_window_sorted_by_a_steps_constant_lends_no_other_its_sort(shop):
    stamped = select("visits", "id", "customer_id", {"function": "now", "as": "moment"})
    last = {"function": "max", "column": "moment", "over": {"sort": [{"column": "moment"}]}, "as": "last"}
    place = {"function": "rank", "over": {"sort": [{"column": "customer_id", "nulls": "first"}]}, "as": "place"}
    plan = select("stamped", "id", last, place, sort=[ID]) | {"with": [{"as": "stamped", "plan": stamped}]}
    places = [1 + sum(other < customer for _, other in VISITS) for _, customer in VISITS]
    assert [row[2] for row in shop(plan)] == places


NOTES = 2000
TEXT, KIND = {"column": "text"}, {"column": "kind"}
COUNTED = select("notes", "text", {"function": "count", "as": "n"}, group_by=[TEXT, KIND], distinct=True)
RANKED = select("notes", "text", {"function": "count", "over": {"partition_by": [ID]}, "as": "n"}, distinct=True)
PAGE = {"sort": [TEXT | {"direction": "desc"}], "limit": 3, "offset": 1}


@pytest.mark.parametrize("unique", [COUNTED, RANKED], ids=["groups", "a window"])
@pytest.mark.parametrize(
    "place",
    [
        lambda plan: plan | PAGE,
        lambda plan: select("part", "text", "n", sort=PAGE["sort"]) | {"with": [{"as": "part", "plan": plan | PAGE}]},
        lambda plan: plan | {"combine": [{"operator": "intersect", "plan": plan}]} | PAGE,
    ],
    ids=["alone", "in a step", "combined"],
)
def test_distinct_long_texts_are_not_compared_pair_by_pair(engine, new_database, driver, unique, place):
    database = new_database(engine)
    notes = [[n, f"note {n // 2:04}", n % 2] for n in range(NOTES)]
    database.create_table("notes", {"id": "integer", "text": "text", "kind": "integer"}, notes, key="id")
    driver.load(policy(database.url, {"notes": resource("id", "text", "kind")}), check=True)

    def rows_read():
        return int(database.query("SHOW GLOBAL STATUS LIKE 'Handler_read_rnd_next'")[0][1])

    before = rows_read() if engine == "mariadb" else None
    assert driver.rows(place(unique), {}) == [{"text": f"note {n:04}", "n": 1} for n in (998, 997, 996)]
    if engine == "mariadb":
        assert rows_read() - before < 20 * NOTES


PAIRS = {
    "loose": [(1, 12), (None, None), (2, 0), (None, 5), (3, None), (None, None)],
    "half": [(None, 12), (None, 0), (2, 0), (3, 5), (None, 5)],
    "firm": [(1, 12), (0, 0), (2, 5), (3, 5), (3, 0)],
}


@pytest.mark.parametrize(("kind", "spelled"), [("integer", int), ("string", lambda n: "x" * n)])
def test_a_null_matches_only_a_null_in_combine(engine, new_database, driver, kind, spelled):
    """MySQL 9.6 can take the column for one without nulls, and then keeps the last row's value in place of a null."""
    database, firm, rows = new_database(engine), f"{kind} not null", {}
    for name, (a, b) in {"loose": (kind, kind), "half": (kind, firm), "firm": (firm, firm)}.items():
        rows[name] = [tuple(None if n is None else spelled(n) for n in pair) for pair in PAIRS[name]]
        numbered = [[id, *pair] for id, pair in enumerate(rows[name])]
        database.create_table(name, {"id": "integer", "a": a, "b": b}, numbered, key="id")
    driver.load(policy(database.url, {name: resource("a", "b") for name in PAIRS}), check=True)
    operators = {"union": set.union, "intersect": set.intersection, "except": set.difference}
    steps = list(itertools.product(operators, PAIRS))
    for first, chain in itertools.product(PAIRS, [*zip(steps), *itertools.product(steps, steps)]):
        expected = set(rows[first])
        for operator, name in chain:
            expected = operators[operator](expected, rows[name])
        combine = [{"operator": operator, "plan": select(name, "a", "b")} for operator, name in chain]
        answer = driver.rows(select(first, "a", "b", combine=combine), {})
        assert Counter((row["a"], row["b"]) for row in answer) == Counter(expected), (first, chain)


@pytest.mark.parametrize("tenant", [1, 2])
def test_a_scopes_verdict_on_one_key_is_not_lent_to_its_twin(engine, new_database, driver, tenant):
    """MariaDB caches a subquery's result under the outer value, as that value's collation compares it."""
    database = new_database(engine)
    collations = {"mysql": "utf8mb4_0900_bin", "mariadb": "utf8mb4_nopad_bin"}
    exact = f"varchar(9) COLLATE {collations[engine]}" if engine in collations else "string"
    owners = {"qx": 1, "QX": 2, "qx ": 2, "Qx": 1}
    database.create_table("shelves", {"code": exact, "tenant_id": "integer"}, owners.items(), key="code")
    database.create_table("books", {"id": "integer", "code": "string"}, enumerate(owners), key="id")
    shelf = {"shelf": {"resource": "shelves", "match": {"code": "code"}}}
    resources = {"shelves": resource(scope=OWN), "books": resource("id", scope={"through": "shelf"}, relations=shelf)}
    driver.load(policy(database.url, resources, caller={"tenant_id": "integer"}), check=True)
    own = [{"id": id} for id, owner in enumerate(owners.values()) if owner == tenant]
    assert driver.rows(select("books", "id", sort=[ID]), {"tenant_id": tenant}) == own


def test_a_view_with_a_subquery_keeps_nothing_of_its_last_run(engine, new_database, driver):
    database = new_database(engine)
    database.create_table("teams", {"id": "integer"}, [[1], [2]], key="id")
    database.create_table("boards", {"id": "integer", "team_id": "integer not null"}, [(7, 1), (8, 2)], key="id")
    cards = {"id": "integer", "board_id": "integer not null", "pinned": "integer not null"}
    database.create_table("cards", cards, [(1, 7, 0), (2, 8, 0)], key="id")
    database.execute(
        "CREATE VIEW readable AS SELECT t.id AS tenant_id, c.id FROM teams t, cards c "
        "WHERE c.pinned = 1 OR t.id IN (SELECT b.team_id FROM boards b WHERE b.id = c.board_id)"
    )
    source = {"url": database.url, "pool_size": 1}
    driver.load(policy(source, {"readable": resource("id", scope=OWN)}, caller={"tenant_id": "integer"}), check=True)
    for tenant in (1, 1, 2, 2, 1):
        assert driver.rows(select("readable", "id"), {"tenant_id": tenant}) == [{"id": tenant}]


def test_a_long_list_is_not_cut_to_the_width_of_an_earlier_one(engine, new_database, driver):
    """From 1,000 values on, MariaDB would make a table of the list."""
    database = new_database(engine)
    database.create_table("codes", {"id": "integer", "code": "string not null"}, [(1, "a12"), (2, "a12-b")], key="id")
    driver.load(policy({"url": database.url, "pool_size": 1}, {"codes": resource("id", "code")}), check=True)
    for ending, id in [("", 1), ("-b", 2), ("", 1)]:
        listed = [f"a{n % 100}{ending}" for n in range(1000)]
        assert driver.rows(select("codes", "id", filters=where("code", "in", listed))) == [{"id": id}]


def test_a_remainder_of_nothing_is_zero(engine, new_database, driver):
    """MariaDB 10.11 gives a negative zero for a negative decimal."""
    database = new_database(engine)
    database.create_table("sums", {"id": "integer", "amount": "decimal"}, [(1, -20), (2, -21)], key="id")
    driver.load(policy(database.url, {"sums": resource("id", "amount")}), check=True)
    even = {"left": {"function": "modulo", "args": [{"column": "amount"}, {"value": 2}]}, "operator": "=", "value": 0}
    assert driver.rows(select("sums", "id", filters=even)) == [{"id": 1}]
