"""`init` and `check` read each engine's catalog: names, keys, views, comments, enums, schemas and privileges."""

import re
import secrets

import pytest
import yaml

from support import cli
from support.driver import policy_text
from support.workloads import ALL_ITEMS, ITEMS, account, add_items, policy, resource, select, where

ODD = 'odd "na`me?$1%s'
# The account that the grants printed by `check` create.
READER = "querygate_reader"


def draft(database, *options, url=None):
    done = cli.run("init", url or database.url, "--open", "-o", "-", *options)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout) | {"source": url or database.url}


def check(settings, folder):
    (folder / "checked.yaml").write_text(policy_text(settings))
    done = cli.run("check", "-p", folder / "checked.yaml")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def relation_to(settings, source, target):
    relations = settings["resources"][source]["relations"]
    ((name, relation),) = [(name, each) for name, each in relations.items() if each["resource"] == target]
    return name, relation


@pytest.fixture(scope="module")
def shop(engine, new_module_database, module_driver):
    """The drafted policy of a database with awkward names, loaded. Its keys' columns are not in table order."""
    database = new_module_database(engine)
    state = {"sqlite": "text", "postgres": "state"}.get(engine, "enum('new', 'it''s paid')")
    inline = "COMMENT 'When: it''s # due'" if engine in ("mysql", "mariadb") else ""
    if engine == "postgres":
        database.execute("CREATE TYPE state AS ENUM ('new', 'it''s paid')")
    database.execute(
        f"""CREATE TABLE "Order" ("Number" integer NOT NULL, "group" integer NOT NULL, "select" {state},
            "Due Date" date {inline}, PRIMARY KEY ("group", "Number"))""",
        """CREATE TABLE line (id integer PRIMARY KEY, n integer, g integer, "odd ""na`me?$1%s" integer,
           FOREIGN KEY (g, n) REFERENCES "Order" ("group", "Number"))""",
        """INSERT INTO "Order" VALUES (1, 2, 'new', '2026-01-02'), (2, 1, 'it''s paid', NULL)""",
        "INSERT INTO line VALUES (1, 1, 2, 10), (2, 2, 1, 20), (3, 2, 1, 30)",
        """CREATE VIEW "Paid" AS SELECT "Number", "Due Date" FROM "Order" WHERE "select" <> 'new'""",
    )
    if engine in ("postgres", "duckdb"):
        database.execute(
            """COMMENT ON TABLE "Order" IS 'Bestellungen für Kunden'""",
            """COMMENT ON COLUMN "Order"."Due Date" IS 'When: it''s # due'""",
        )
    elif engine != "sqlite":
        database.execute("""ALTER TABLE "Order" COMMENT 'Bestellungen für Kunden'""")
    settings = draft(database)
    module_driver.load(settings, check=True)
    return settings


def test_mixed_case_reserved_and_odd_names_are_kept(shop, module_driver):
    assert set(shop["resources"]) == {"Order", "line", "Paid"}
    assert list(shop["resources"]["Order"]["columns"]) == ["Number", "group", "select", "Due Date"]
    plan = select("Order", "Number", {"column": "Due Date", "as": "due"}, filters=where("group", "=", 2))
    assert module_driver.rows(plan) == [{"Number": 1, "due": "2026-01-02"}]
    assert module_driver.rows(select("line", "id", filters=where(ODD, "=", 20))) == [{"id": 2}]


def test_a_composite_foreign_key_becomes_a_relation_each_way(shop, module_driver):
    order, to_one = relation_to(shop, "line", "Order")
    lines, to_many = relation_to(shop, "Order", "line")
    assert to_one == {"resource": "Order", "match": {"g": "group", "n": "Number"}}
    assert to_many == {"resource": "line", "many": True, "match": {"group": "g", "Number": "n"}}
    states = select("line", {"column": f"{order}.select", "as": "state"}, sort=[{"column": "id"}])
    assert [row["state"] for row in module_driver.rows(states)] == ["new", "it's paid", "it's paid"]
    # Right only if the whole composite key tells orders apart.
    counted = select("Order", {"function": "count"}, filters=where(f"{lines}.id", ">", 0))
    assert module_driver.rows(counted) == [{"count": 2}]


def test_a_view_is_a_resource(shop, module_driver):
    assert module_driver.rows(select("Paid", "Number")) == [{"Number": 2}]


@pytest.mark.parametrize("engine", ["postgres", "mysql", "mariadb"], indirect=True, scope="module")
def test_comments_and_enums_reach_the_agent(shop, module_driver):
    dictionary = module_driver.request("contract", resource="Order")["dictionary"]
    assert all(text in dictionary for text in ("Bestellungen für Kunden", "When: it's # due", "it's paid"))
    assert "description" not in shop["resources"]["Paid"]
    (error,) = module_driver.run(select("Order", "Number", filters=where("select", "=", "neww")))["errors"]
    assert (error["code"], error["did_you_mean"]) == ("value_not_in_enum", "new")


def test_a_table_in_another_schema(server_engine, new_database, driver):
    database = new_database(server_engine)
    add_items(database)
    if server_engine == "postgres":
        schema = "Sales"
        database.execute('CREATE SCHEMA "Sales"')
    else:
        schema = new_database(server_engine).name
    database.execute(
        f'CREATE TABLE "{schema}".items (id integer PRIMARY KEY, price integer)',
        f'INSERT INTO "{schema}".items VALUES (1, 25)',
    )
    assert list(draft(database)["resources"]["items"]["columns"]) == ["id", "name"]
    (other,) = draft(database, "--schema", schema)["resources"].values()
    assert (other["schema"], list(other["columns"])) == (schema, ["id", "price"])

    items = resource("id", "name", relations={"offer": {"resource": "offers", "match": {"id": "id"}}})
    driver.load(policy(database.url, {"items": items, "offers": other | {"table": "items"}}), check=True)
    rows = driver.rows(select("items", "name", "offer.price", sort=[{"column": "id"}]))
    assert rows == [{"name": "bolt", "offer_price": 25}, {"name": "nut", "offer_price": None}]


@pytest.mark.postgres
def test_postgres_partitions_materialized_views_and_dropped_columns(new_database, driver):
    database = new_database("postgres")
    database.execute(
        "CREATE TABLE events (old text, id integer PRIMARY KEY, size integer) PARTITION BY RANGE (id)",
        "CREATE TABLE events_low PARTITION OF events FOR VALUES FROM (0) TO (10)",
        "ALTER TABLE events DROP COLUMN old",
        "INSERT INTO events VALUES (1, 5), (2, 6)",
        "CREATE MATERIALIZED VIEW totals AS SELECT sum(size) AS size FROM events",
    )
    settings = draft(database)
    assert list(settings["resources"]["events"]["columns"]) == ["id", "size"]
    driver.load(settings, check=True)
    assert driver.rows(select("events", {"function": "sum", "column": "size", "as": "size"})) == [{"size": 11}]
    assert driver.rows(select("totals", "size")) == [{"size": 11}]


@pytest.mark.parametrize("engine", ["sqlite", "mysql", "mariadb"])
def test_a_broken_view_does_not_stop_a_load(database, driver):
    add_items(database)
    database.execute("CREATE TABLE gone (id integer)", "CREATE VIEW broken AS SELECT id FROM gone", "DROP TABLE gone")
    driver.load(draft(database), check=True)
    assert driver.rows(ALL_ITEMS) == ITEMS


def test_only_an_index_on_whole_rows_and_columns_makes_a_key(database, tmp_path):
    add_items(database)
    database.create_table("codes", {"id": "integer", "whole": "integer", "part": "integer"}, key="id")
    partial = "(part) WHERE id > 5" if database.engine in ("sqlite", "postgres") else "(part, id)"
    database.execute("CREATE UNIQUE INDEX whole ON codes (whole)", f"CREATE UNIQUE INDEX part ON codes {partial}")
    if database.engine != "mariadb":
        database.execute("CREATE UNIQUE INDEX computed ON codes (part, (abs(id)))")

    def warnings(column):
        items = resource("id", relations={"code": {"resource": "codes", "match": {"id": column}}})
        return check(policy(database.url, {"items": items, "codes": resource("id")}), tmp_path)

    assert "to_one_not_unique" not in warnings("whole")
    assert "to_one_not_unique" in warnings("part")


def test_check_warns_of_a_whole_json_column(database, tmp_path):
    database.create_table("t", {"id": "integer", "settings": "json"}, key="id")
    assert "whole_json" in check(policy(database.url, {"t": resource("id", "settings")}), tmp_path)
    one_field = resource("id", {"tier": {"from": "settings", "path": ["tier"]}})
    assert "whole_json" not in check(policy(database.url, {"t": one_field}), tmp_path)


@pytest.mark.parametrize("grant", [None, "INSERT", "UPDATE (name)", "DELETE"])
def test_check_warns_when_the_account_can_write(server_engine, new_database, tmp_path, grant):
    database = new_database(server_engine)
    resources = add_items(database)
    with account(database, "SELECT ON items", *[f"{grant} ON items"] * bool(grant)) as (user, password):
        url = database.server.url(database.name, user=user, password=password)
        assert ("account_can_write" in check(policy(url, resources), tmp_path)) == bool(grant)


def test_a_reading_account_sees_its_columns_and_their_keys(server_engine, new_database, driver):
    database = new_database(server_engine)
    add_items(database)
    database.execute(
        "CREATE TABLE stock (id integer PRIMARY KEY, item integer, FOREIGN KEY (item) REFERENCES items (id))",
        "CREATE TABLE staff (id integer PRIMARY KEY, salary integer)",
        "CREATE TABLE vault (id integer)",
    )
    with account(database, "SELECT ON items", "SELECT ON stock", "SELECT (id) ON staff") as (user, password):
        settings = draft(database, url=database.server.url(database.name, user=user, password=password))
        assert set(settings["resources"]) == {"items", "stock", "staff"}
        assert list(settings["resources"]["staff"]["columns"]) == ["id"]
        assert relation_to(settings, "stock", "items")[1]["match"] == {"item": "id"}
        driver.load(settings, check=True)
        assert driver.rows(select("staff", "id")) == []


def test_the_printed_grants_make_a_read_only_account(server_engine, new_database, driver, tmp_path):
    database = new_database(server_engine)
    resources = add_items(database) | {"Order": resource("id")}
    database.create_table("Order", {"id": "integer"}, key="id")
    database.create_table("vault", {"id": "integer"})
    printed = re.findall(r"^    (.*;)$", check(policy(database.url, resources), tmp_path), re.MULTILINE)
    user, password = f"qg_{secrets.token_hex(4)}", secrets.token_hex(8)
    statements = [re.sub(r"(PASSWORD|BY) '.*'", rf"\1 '{password}'", line).replace(READER, user) for line in printed]
    try:
        database.execute(*statements)
        url = database.server.url(database.name, user=user, password=password)
        assert "account_can_write" not in check(policy(url, resources), tmp_path)
        assert set(draft(database, url=url)["resources"]) == {"items", "Order"}
        driver.load(policy(url, resources), check=True)
        assert driver.rows(ALL_ITEMS) == ITEMS
    finally:
        database.execute(*[f"DROP OWNED BY {user}"] * (server_engine == "postgres"), f"DROP USER {user}")


def test_a_reading_account_gets_the_same_types(server_engine, new_database, driver):
    database = new_database(server_engine)
    database.create_table("t", {"id": "integer", "settings": "json", "on": "boolean"}, [(1, {"a": 1}, True)], key="id")
    with account(database, "SELECT ON t") as (user, password):
        driver.load(draft(database, url=database.server.url(database.name, user=user, password=password)), check=True)
        assert driver.rows(select("t", "settings", "on")) == [{"settings": {"a": 1}, "on": True}]


@pytest.mark.parametrize("privileges", ["SELECT", "SELECT, DELETE"])
def test_privileges_may_come_from_a_role(server_engine, new_database, driver, tmp_path, privileges):
    database = new_database(server_engine)
    add_items(database)
    role = f"UPDATE_{secrets.token_hex(4)}"
    database.execute(f"CREATE ROLE {role}", f"GRANT {privileges} ON items TO {role}")
    try:
        with account(database, role) as (user, password):
            if server_engine != "postgres":
                database.execute(f"SET DEFAULT ROLE {role} {'TO' if server_engine == 'mysql' else 'FOR'} {user}")
            settings = draft(database, url=database.server.url(database.name, user=user, password=password))
            driver.load(settings, check=True)
            assert driver.rows(ALL_ITEMS) == ITEMS
            assert ("account_can_write" in check(settings, tmp_path)) == ("DELETE" in privileges)
    finally:
        database.execute(*[f"DROP OWNED BY {role}"] * (server_engine == "postgres"), f"DROP ROLE {role}")


def test_tables_that_differ_only_in_case_stay_apart(server_engine, new_database, driver):
    database = new_database(server_engine)
    database.create_table("note", {"id": "integer", "small": "integer"}, [(1, 2)], key="id")
    database.create_table("Note", {"code": "integer", "big": "integer"}, [(3, 4)], key="code")
    driver.load(policy(database.url, {"note": resource("small"), "Note": resource("big")}), check=True)
    assert driver.rows(select("note", "small")) + driver.rows(select("Note", "big")) == [{"small": 2}, {"big": 4}]


def test_every_label_of_an_enum_can_be_asked_for(server_engine, new_database, driver):
    labels = ["a,b", "back\\slash", "two\nlines", "cr\rlf", "é", "日本", "😀", "?", '"', ""]
    listed = ", ".join(f"'{label}'" for label in labels)
    database = new_database(server_engine)
    if server_engine == "postgres":
        database.execute(f"CREATE TYPE label AS ENUM ({listed})")
    kind = "label" if server_engine == "postgres" else f"enum({listed}) COLLATE utf8mb4_bin"
    database.create_table("t", {"id": "integer", "label": kind}, enumerate(labels), key="id")
    driver.load(policy(database.url, {"t": resource("id", "label")}), check=True)
    for index, label in enumerate(labels):
        assert driver.rows(select("t", "id", "label", filters=where("label", "=", label))) == [
            {"id": index, "label": label}
        ]
