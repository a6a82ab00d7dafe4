"""A scope on text keeps `acme`, `ACME` and `acme ` apart, whatever the collation calls equal."""

import pytest

from support.database import ENGINES
from support.workloads import policy, resource, select, where

TENANTS = ["acme", "ACME", "acme ", "acmé", "0", ""]
MYSQL_TEXTS = [
    "varchar(20) COLLATE utf8mb4_general_ci",
    "varchar(20) COLLATE utf8mb4_unicode_ci",
    "varchar(20) COLLATE utf8mb4_bin",
    "varchar(20) COLLATE utf8mb3_general_ci",
    "varchar(20) COLLATE latin1_swedish_ci",
    "varchar(20) COLLATE utf16_general_ci",
]
TEXTS = {
    "sqlite": ["TEXT", "TEXT COLLATE NOCASE", "TEXT COLLATE RTRIM"],
    "duckdb": ["VARCHAR", "VARCHAR COLLATE NOCASE", "VARCHAR COLLATE NOACCENT"],
    "postgres": ["text", 'varchar(20) COLLATE "C"', "text COLLATE loose", "citext"],
    "mysql": [*MYSQL_TEXTS, "varchar(20) COLLATE utf8mb4_0900_ai_ci"],
    "mariadb": [*MYSQL_TEXTS, "varchar(20) COLLATE utf8mb4_uca1400_ai_ci"],
}
CALLER = {"tenant": "string", "tenants": ["string"]}


@pytest.fixture(scope="module")
def collated(engine, new_module_database):
    database = new_module_database(engine)
    if engine == "postgres":
        database.execute(
            "CREATE EXTENSION citext",
            "CREATE COLLATION loose (provider = icu, locale = 'und-u-ka-shifted-ks-level1', deterministic = false)",
        )
    return database


def ids(driver, name, caller, **clauses):
    return sorted(row["id"] for row in driver.rows(select(name, "id", **clauses), caller))


@pytest.mark.parametrize(
    ("engine", "text"),
    [(engine, text) for engine in ENGINES for text in TEXTS[engine]],
    indirect=["engine"],
    scope="module",
)
def test_scopes_compare_bytes(collated, driver, text):
    notes, accounts = (f"{name}{TEXTS[collated.engine].index(text)}" for name in ("notes", "accounts"))
    collated.create_table(notes, {"id": "integer", "tenant": text}, enumerate(TENANTS), key="id")
    collated.create_table(accounts, {"id": "integer", "name": text}, [(0, "acme")], key="name")

    def scoped(operator, attribute):
        return resource("id", table=notes, scope=where("tenant", operator, {"caller": attribute}))

    account = {"resource": "accounts", "match": {"tenant": "name"}}
    resources = {
        "equal": scoped("=", "tenant"),
        "unequal": scoped("!=", "tenant"),
        "among": scoped("in", "tenants"),
        "not_among": scoped("not_in", "tenants"),
        "fixed": resource("id", table=notes, scope=where("tenant", "=", "ACME")),
        "accounts": resource("id", table=accounts, scope=where("name", "=", {"caller": "tenant"})),
        "inherited": resource("id", table=notes, scope={"through": "account"}, relations={"account": account}),
    }
    driver.load(policy(collated.url, resources, caller=CALLER), check=True)

    for tenant in [*TENANTS, "Acme", "acme  ", "acm_", "ａｃｍｅ", "😀"]:
        caller = {"tenant": tenant, "tenants": [tenant, "other"]}
        own = [index for index, stored in enumerate(TENANTS) if stored == tenant]
        others = [index for index, stored in enumerate(TENANTS) if stored != tenant]
        assert ids(driver, "equal", caller) == own, tenant
        assert ids(driver, "among", caller) == own, tenant
        assert ids(driver, "unequal", caller) == others, tenant
        assert ids(driver, "not_among", caller) == others, tenant
        assert ids(driver, "inherited", caller) == ([0] if tenant == "acme" else []), tenant
    assert ids(driver, "fixed", {}) == [1]


def test_a_fixed_width_tenant_is_its_text_without_padding(database, driver):
    database.create_table("notes", {"id": "integer", "tenant": "char(8)"}, [(0, "acme"), (1, "ACME")], key="id")
    notes = resource("id", scope=where("tenant", "=", {"caller": "tenant"}))
    driver.load(policy(database.url, {"notes": notes}, caller=CALLER), check=True)
    assert [ids(driver, "notes", {"tenant": tenant}) for tenant in ("acme", "ACME", "acme ")] == [[0], [1], []]


def test_a_tenant_is_not_cut_short_at_a_nul(database, driver):
    """libpq takes a parameter as a C string."""
    database.create_table("notes", {"id": "integer", "tenant": "string"}, [(0, "acme")], key="id")
    for operator, attribute in (("=", "tenant"), ("in", "tenants")):
        notes = resource("id", scope=where("tenant", operator, {"caller": attribute}))
        driver.load(policy(database.url, {"notes": notes}, caller=CALLER), check=True)
        caller = {"tenant": "acme\0x", "tenants": ["acme\0x"]}
        assert driver.run(select("notes", "id"), caller).get("error") == "caller_incomplete"


def test_a_number_never_matches_text_that_is_no_number(database, driver):
    """To MySQL, 'acme' = 0 and '7 dwarfs' = 7."""
    rows = enumerate(["acme", "0", "7 dwarfs", "7", "07"])
    database.create_table("notes", {"id": "integer", "tenant": "string"}, rows, key="id")
    notes = resource("id", "tenant", table="notes")
    resources = {"notes": notes, "scoped": notes | {"scope": where("tenant", "=", 7)}}
    driver.load(policy(database.url, resources), check=True)
    assert ids(driver, "scoped", {}) == [3]
    assert ids(driver, "notes", {}, filters=where("tenant", "=", 0)) == [1]


@pytest.mark.parametrize("engine", ["mysql", "mariadb"])
def test_columns_of_different_collations_work_together(database, driver):
    columns = {"id": "integer", "a": MYSQL_TEXTS[0], "b": MYSQL_TEXTS[1], "c": MYSQL_TEXTS[4]}
    database.create_table("t", columns, [(1, "x", "x", "é"), (2, "x", "y", "z")], key="id")
    driver.load(policy(database.url, {"t": resource(*columns)}), check=True)
    assert ids(driver, "t", {}, filters={"column": "a", "operator": "=", "right": {"column": "b"}}) == [1]
    assert ids(driver, "t", {}, filters=where("c", "in", ["é", "😀"])) == [1]
    joined = {"function": "concat", "args": [{"column": name} for name in "abc"] + [{"value": "😀"}], "as": "all"}
    assert driver.rows(select("t", joined, sort=[{"column": "all"}], limit=1)) == [{"all": "xxé😀"}]


@pytest.mark.parametrize("engine", ["postgres", "mysql", "mariadb"], indirect=True, scope="module")
def test_two_named_collations_meet_in_every_clause(collated, driver):
    one, other = TEXTS["postgres"][1:3] if collated.engine == "postgres" else MYSQL_TEXTS[:2]
    collated.create_table("pairs", {"id": "integer", "a": one, "b": other}, [(1, "5", "5"), (2, "x", "y")], key="id")
    alike = {"alike": {"resource": "pairs", "many": True, "match": {"a": "b"}}}
    resources = {"pairs": resource("id", "a", "b", relations=alike)}
    resources["scoped"] = resource("id", table="pairs", scope={"relation": "alike", "operator": "any"}, relations=alike)
    driver.load(policy(collated.url, resources), check=True)
    a, b = {"column": "a"}, {"column": "b"}
    every_b = {"plan": select("pairs", "b", distinct=True)}
    assert ids(driver, "scoped", {}) == ids(driver, "pairs", {}, filters=a | {"operator": "=", "right": b}) == [1]
    assert ids(driver, "pairs", {}, filters=a | {"operator": "not_in", "right": every_b}) == [2]
    thrice = [{"operator": "union", "plan": select("pairs", "b")}] * 2
    assert [row["a"] for row in driver.rows(select("pairs", "a", combine=thrice, sort=[a]))] == ["5", "x", "y"]
    terms = [{"function": "to_number", "args": [b]}, {"function": "replace", "args": [b, a, {"value": "six"}]}]
    rows = driver.rows(select("pairs", *terms, sort=[{"column": "id"}]))
    assert [list(row.values()) for row in rows] == [[5, "six"], [None, "y"]]


@pytest.mark.parametrize("engine", ["mysql", "mariadb"])
def test_json_is_read_in_a_database_with_a_binary_collation(new_database, engine, driver):
    database = new_database(engine)
    collation = "utf8mb4_0900_bin" if engine == "mysql" else "utf8mb4_nopad_bin"
    database.execute(f"ALTER DATABASE {database.name} COLLATE {collation}")
    database.create_table("t", {"id": "integer", "tags": "json", "custom": "json"}, [(1, ["a"], {"k": "v"})], key="id")
    driver.load(policy(database.url, {"t": resource("tags", {"k": {"from": "custom", "path": ["k"]}})}), check=True)
    plan = select("t", "k", {"function": "length", "column": "tags", "as": "n"}, filters=where("tags", "has", "a"))
    assert driver.rows(plan) == [{"k": "v", "n": 1}]
