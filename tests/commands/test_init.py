"""`init` drafts a policy that loads, whatever the database holds, and exposes no more than it says."""

import json
import re

import pytest
import yaml

from support import cli
from support.workloads import account, add_items, select

DATA = cli.ROOT.parent / "shared" / "data"


def init(url, *options, status=0, **settings):
    done = cli.run("init", url, "-o", "-", *options, **settings)
    assert done.returncode == status, done.stderr
    return done


def resources(url, *options):
    return yaml.safe_load(init(url, *options).stdout)["resources"]


def load(driver, database, *options, edit=str):
    text = edit(init(database.url, *options).stdout).replace("${QUERYGATE_DATABASE_URL}", database.url)
    driver.load(text, check=True)
    return yaml.safe_load(text)


def read_everything(driver, settings):
    """Selects every listed column, and follows every relation."""
    for name, resource in settings["resources"].items():
        columns = [column.get("as", key) for key, column in (resource.get("columns") or {}).items()]
        terms = [{"column": column, "as": f"c{index}"} for index, column in enumerate(columns)]
        driver.rows(select(name, *terms or [{"function": "count"}], limit=3))
        for relation in resource.get("relations", {}):
            driver.rows(select(name, {"function": "count"}, filters={"relation": relation, "operator": "any"}))


@pytest.fixture(scope="module")
def app(engine, new_module_database):
    database = new_module_database(engine)
    database.execute(
        "CREATE TABLE orgs (id integer PRIMARY KEY, name varchar(20))",
        f"""CREATE TABLE users (id integer PRIMARY KEY, org_id integer NOT NULL, name varchar(20),
            password_hash varchar(20), "ApiKey" varchar(20), deleted_at {database.native_type("datetime")},
            FOREIGN KEY (org_id) REFERENCES orgs (id))""",
        "CREATE TABLE plans (plan_key varchar(20) PRIMARY KEY, price decimal(8, 2), active boolean, since date)",
        """CREATE TABLE orders (id integer PRIMARY KEY, buyer_id integer NOT NULL, seller_id integer,
           plan_key varchar(20), FOREIGN KEY (buyer_id) REFERENCES users (id),
           FOREIGN KEY (seller_id) REFERENCES users (id), FOREIGN KEY (plan_key) REFERENCES plans (plan_key))""",
        "CREATE TABLE order_notes (order_id integer PRIMARY KEY, FOREIGN KEY (order_id) REFERENCES orders (id))",
        "INSERT INTO orgs VALUES (1, 'one'), (2, 'two')",
        "INSERT INTO users VALUES (1, 1, 'a', 'x', 'y', NULL), (2, 2, 'b', 'x', 'y', NULL)",
        "INSERT INTO users VALUES (3, 1, 'c', 'x', 'y', '2026-01-01 00:00:00')",
        "INSERT INTO plans VALUES ('basic', 9.5, true, '2026-01-02')",
        "INSERT INTO orders VALUES (10, 1, 2, 'basic'), (20, 2, NULL, NULL)",
        "INSERT INTO order_notes VALUES (10), (20)",
    )
    return database


def test_an_open_draft_is_ready_to_run(app, driver):
    settings = load(driver, app, "--open")
    assert settings["limits"] == {"relation_depth": 6}
    assert {(each["scope"], each["open"]) for each in settings["resources"].values()} == {("public", True)}
    plan = select("order_notes", "order.buyer.org.name", "order.seller.name", sort=[{"column": "order_id"}])
    assert [list(row.values()) for row in driver.rows(plan)] == [["one", "b"], ["two", None]]
    assert driver.rows(select("plans", "plan_key", "price", "active", "since")) == [
        {"plan_key": "basic", "price": 9.5, "active": True, "since": "2026-01-02"}
    ]
    read_everything(driver, settings)


@pytest.mark.parametrize("options", [[], ["--open"]])
def test_secrets_are_left_out_and_named(app, options):
    done = init(app.url, *options)
    assert "password_hash" not in done.stdout and "ApiKey" not in done.stdout
    assert "users.password_hash, users.ApiKey" in done.stderr


def test_relations_are_named_after_their_keys(app):
    drafted = resources(app.url)
    assert drafted["orders"]["relations"] == {
        "buyer": {"resource": "users", "match": {"buyer_id": "id"}},
        "seller": {"resource": "users", "match": {"seller_id": "id"}},
        "plans": {"resource": "plans", "match": {"plan_key": "plan_key"}},
        "order_notes": {"resource": "order_notes", "match": {"id": "order_id"}},
    }
    assert list(drafted["users"]["relations"]) == ["org", "orders_by_buyer", "orders_by_seller"]
    assert drafted["users"]["relations"]["orders_by_buyer"]["many"] is True


def test_a_plain_draft_exposes_no_column(app, driver):
    assert {each["columns"] for each in load(driver, app)["resources"].values()} == {None}
    assert driver.run(select("users", "name"), {"org_id": 1})["errors"][0]["code"] == "unknown_column"


def test_the_guessed_scopes_keep_tenants_apart(app, driver):
    settings = load(driver, app, edit=lambda text: re.sub(r"(?m)^      # ", "      ", text))
    assert settings["caller"] == {"org_id": "integer"}
    for name, column, own in [
        ("orgs", "id", 1),
        ("users", "id", 1),
        ("orders", "id", 10),
        ("order_notes", "order_id", 10),
    ]:
        assert driver.rows(select(name, column), {"org_id": 1}) == [{column: own}]
    assert driver.rows(select("plans", "price"), {"org_id": 1}) == []


def test_table_patterns(app):
    assert list(resources(app.url, "--table", "ORDER?", "--table", "u*")) == ["orders", "users"]
    assert list(resources(app.url, "--table", "order*")["orders"]["relations"]) == ["order_notes"]
    assert 'No table matches "x*"' in init(app.url, "--table", "users", "--table", "x*").stderr
    assert 'No table matches "x*"' in init(app.url, "--table", "x*", status=2).stderr


def test_schema_patterns(server_engine, new_database, driver):
    database = new_database(server_engine)
    add_items(database)
    if server_engine == "postgres":
        schemas = ["sales_eu", "sales_us"]
        database.execute(*(f"CREATE SCHEMA {schema}" for schema in schemas))
    else:
        schemas = [new_database(server_engine).name for _ in range(2)]
    for number, schema in enumerate(schemas):
        database.execute(
            f"CREATE TABLE {schema}.deals (id integer PRIMARY KEY)",
            f"CREATE TABLE {schema}.drafts (id integer PRIMARY KEY)",
            f"INSERT INTO {schema}.deals VALUES ({number})",
        )
    patterns = [part for schema in schemas for part in ("--schema", f"?{schema[1:].upper()}*")]
    settings = load(driver, database, "--open", *patterns, "--table", "deal*")
    assert set(settings["resources"]) == {f"{schema}_deals" for schema in schemas}
    assert [driver.rows(select(f"{schema}_deals", "id")) for schema in schemas] == [[{"id": 0}], [{"id": 1}]]
    assert "Use --schema to draft" in init(database.url, "--schema", "absent", status=2).stderr


def test_names_that_yaml_or_a_plan_would_misread(database, driver):
    names = [
        "no",
        "null",
        "007",
        "1.5",
        "a.b",
        "a_b",
        "a: b",
        "#x",
        "*y",
        "größe",
        "two\nlines",
        "it's",
        "pivot",
        "a\u2028b",
    ]
    columns = {"id": "integer"} | dict.fromkeys(names, "integer")
    for table in ("order items", "order_items", "注文", "true", "2024"):
        database.create_table(table, columns, [range(len(columns))], key="id")
    settings = load(driver, database, "--open")
    assert set(settings["resources"]) == {"order_items", "order_items_2", "注文", "true", "2024"}
    assert list(settings["resources"]["注文"]["columns"]) == list(columns)
    read_everything(driver, settings)
    assert driver.rows(select("order_items_2", "a_b", "a_b_2")) == [{"a_b": 6, "a_b_2": 5}]
    assert {each["columns"] for each in load(driver, database)["resources"].values()} == {None}


def test_what_only_sqlite_allows(new_database, driver):
    database = new_database("sqlite")
    database.execute(
        "CREATE TABLE loose (a, b WHATEVER, c BLOB, d AS (a + 1))",
        "CREATE TABLE parent (id INTEGER PRIMARY KEY AUTOINCREMENT, up REFERENCES PARENT, code TEXT)",
        """CREATE TABLE child (a REFERENCES absent, b REFERENCES parent (absent), c REFERENCES loose,
           d TEXT REFERENCES parent (ID), e REFERENCES parent (code))""",
        "CREATE TABLE pairs (a TEXT, b TEXT, PRIMARY KEY (a, b)) WITHOUT ROWID",
        "CREATE TABLE only_secrets (password TEXT)",
        "CREATE VIRTUAL TABLE notes USING fts5 (body)",
        "CREATE VIEW broken AS SELECT x FROM absent",
        "INSERT INTO loose VALUES (1, 'x', x'00ff')",
    )
    settings = load(driver, database, "--open")
    assert set(settings["resources"]) == {"loose", "parent", "child", "pairs", "only_secrets", "notes"}
    to_parent = settings["resources"]["child"]["relations"].values()
    assert [(each["match"], "many" in each) for each in to_parent] == [({"d": "id"}, False), ({"e": "code"}, True)]
    read_everything(driver, settings)
    assert driver.rows(select("loose", "a", "b", "c", "d")) == [{"a": 1, "b": "x", "c": "AP8=", "d": 2}]


@pytest.mark.skipif(not DATA.exists(), reason="needs ../shared/data")
@pytest.mark.lengthy
def test_public_databases(driver):
    files = sorted(DATA.glob("**/*.sqlite"))
    assert files
    for file in files:
        text = init(f"sqlite:{file}", "--open").stdout
        driver.load(text, check=True)
        read_everything(driver, yaml.safe_load(text))
        driver.load(init(f"sqlite:{file}").stdout, check=True)


def test_a_password_stays_out_of_the_draft(server_engine, new_database, tmp_path):
    database = new_database(server_engine)
    add_items(database)
    with account(database, "SELECT ON items") as (user, password):
        url = database.server.url(database.name, user=user, password=password)
        done = cli.run("init", url, "--open", cwd=tmp_path)
        assert password not in done.stderr + (tmp_path / "querygate.yaml").read_text()
        assert "QUERYGATE_DATABASE_URL" in done.stderr
        plan = json.dumps(select("items", {"function": "count"}))
        done = cli.run("query", "-", stdin=plan, cwd=tmp_path, env={"QUERYGATE_DATABASE_URL": url})
        assert json.loads(done.stdout)["rows"] == [{"count": 2}]
        referring = url.replace(password, "${SECRET}")
        assert yaml.safe_load(init(referring, env={"SECRET": password}).stdout)["source"] == referring


def test_the_draft_finds_its_database_from_its_own_folder(new_database, tmp_path):
    database = new_database("sqlite")
    add_items(database)
    (tmp_path / "config").mkdir()
    done = cli.run("init", f"sqlite:{database.path.name}", "--open", "-o", "config/shop.yaml", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert f'source: "sqlite:../{database.path.name}"' in (tmp_path / "config" / "shop.yaml").read_text()
    assert cli.run("describe", "-p", tmp_path / "config" / "shop.yaml").stdout == "items\n"


def test_it_never_overwrites(new_database, tmp_path):
    database = new_database("sqlite")
    add_items(database)
    (tmp_path / "querygate.yaml").write_text("mine")
    (tmp_path / "link.yaml").symlink_to("elsewhere.yaml")
    for options in ([], ["-o", database.path], ["-o", "link.yaml"]):
        done = cli.run("init", database.url, *options, cwd=tmp_path)
        assert (done.returncode, "never overwrites" in done.stderr) == (2, True)
    assert (tmp_path / "querygate.yaml").read_text() == "mine"
    assert not (tmp_path / "elsewhere.yaml").exists()


@pytest.mark.parametrize(
    ("url", "cause"), [("shop.db", "sqlite:"), ("sqlite:", "needs a file"), ("sqlite:${NOT_SET}", "NOT_SET")]
)
def test_a_bad_url(url, cause):
    assert cause in init(url, status=2).stderr


def test_an_empty_database(database):
    assert "no table or view" in init(database.url, status=2).stderr
