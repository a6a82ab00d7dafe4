"""The engine's own EXPLAIN of our statements shows that filters and scopes reach an index."""

import datetime as dt
import json
import re
import uuid

import pytest

from support import cli
from support.workloads import ALL_ITEMS, add_items, add_numbers, policy, resource, select, where

ROWS = 1000
START = dt.datetime(2024, 1, 1)
BIG = 2**60


def token(number):
    return str(uuid.UUID(int=number * 2**100 + 2**78 + 2**63 + number))


# Column: its type, and its value in row n.
COLUMNS = {
    "big": ("bigint", lambda n: BIG + n),
    "amount": ("decimal", lambda n: f"{n}.25"),
    "reference": ("uuid", token),
    "state": ("state", lambda n: "rare" if n == 7 else "usual"),
    "code": ("integer", lambda n: 2 if n == 7 else 0),
    "name": ("string", lambda n: f"name {n}"),
    "day": ("date", lambda n: (START + dt.timedelta(days=n)).date()),
    "moment": ("datetime", lambda n: START + dt.timedelta(days=n)),
    "instant": ("timestamptz", lambda n: START + dt.timedelta(days=n)),
    "wall": ("datetime", lambda n: START + dt.timedelta(days=n)),
    "epoch": ("bigint", lambda n: 1704067200 + n * 86400),
}
SETTINGS = {
    "code": {"enum": {"todo": 0, "done": 2}},
    "wall": {"stored_zone": "Europe/Berlin"},
    "epoch": {"type": "datetime", "stored_as": "unix_seconds"},
}
# Each is met by row 7 alone.
FILTERS = [
    where("big", "=", str(BIG + 7)),
    where("big", "in", [BIG + 7, 1]),
    where("amount", "=", 7.25),
    where("amount", "between", [7, 8]),
    where("reference", "=", token(7)),
    where("reference", "in", [token(7), token(ROWS)]),
    where("state", "=", "rare"),
    where("code", "=", "done"),
    where("name", "=", "name 7"),
    where("name", "in", ["name 7", "nobody"]),
    where("day", "=", "2024-01-08"),
    where("day", "within", "today"),
    *(
        where(column, *test)
        for column in ("moment", "instant", "wall", "epoch")
        for test in [("between", ["2024-01-07T12:00:00+00:00", "2024-01-08T12:00:00+00:00"]), ("within", "today")]
    ),
]
NOW = "2024-01-08T12:00:00Z"


@pytest.fixture(scope="module")
def events(engine, new_module_database, module_driver):
    if engine == "duckdb":
        pytest.skip("DuckDB scans, and skips row groups and partitions")
    database = new_module_database(engine)
    types = {name: kind for name, (kind, _) in COLUMNS.items()}
    if engine == "postgres":
        database.execute("CREATE TYPE state AS ENUM ('usual', 'rare')")
    else:
        types["state"] = "TEXT" if engine == "sqlite" else "enum('usual', 'rare')"
    rows = [[n, "filler", *(value(n) for _, value in COLUMNS.values())] for n in range(ROWS)]
    database.create_table("events", {"id": "integer", "note": "string"} | types, rows, key="id")
    database.execute(*(f"CREATE INDEX by_{name} ON events ({name})" for name in COLUMNS))
    if engine != "sqlite":
        database.execute("ANALYZE events" if engine == "postgres" else "ANALYZE TABLE events")

    everything = resource("id", "note", {name: SETTINGS.get(name, {}) for name in COLUMNS}, table="events")
    resources = {"events": everything} | {
        f"by_{name}": everything | {"scope": where(name, "=", {"caller": name})}
        for name in ("name", "reference", "big")
    }
    caller = {"name": "string", "reference": "uuid", "big": "integer"}
    module_driver.load(policy(database.url, resources, caller=caller, timezone="Europe/Berlin"), check=True)
    return database


def searched_indexes(database, statement):
    """The indexes that the engine would search, as opposed to read from end to end."""
    sql, bindings = statement["sql"], statement["bindings"]
    if database.engine == "sqlite":
        for function in set(re.findall(r"\bqg_\w+", sql)):
            database.connection.create_function(function, -1, lambda *_: None, deterministic=True)
        steps = "\n".join(row[3] for row in database.query(f"EXPLAIN QUERY PLAN {sql}", bindings))
        return set(re.findall(r"SEARCH .* INDEX (\w+)", steps))
    if database.engine == "postgres":
        values = [str(value).encode() for value in bindings]
        result = database.connection.pgconn.exec_params(f"EXPLAIN {sql}".encode(), values)
        assert not result.error_message
        steps = b"\n".join(result.get_value(row, 0) for row in range(result.ntuples)).decode()
        return set(re.findall(r"Index Scan (?:using|on) (\w+).*\n\s+Index Cond", steps))
    with database.connection.cursor() as cursor:
        cursor.execute("EXPLAIN FORMAT=TRADITIONAL " + sql.replace("%", "%%").replace("?", "%s"), bindings)
        steps = [dict(zip((column[0] for column in cursor.description), row, strict=True)) for row in cursor]
    return {step["key"] for step in steps if step["type"] in ("ref", "range", "const", "eq_ref")}


@pytest.mark.parametrize("condition", FILTERS, ids=lambda each: f"{each['column']} {each['operator']}")
def test_filter_searches_the_columns_index(events, module_driver, condition):
    plan = select("events", "id", "note", filters=condition)
    assert module_driver.rows(plan, now=NOW) == [{"id": 7, "note": "filler"}]
    statement = module_driver.explain(plan, now=NOW)
    assert searched_indexes(events, statement) == {f"by_{condition['column']}"}, statement


@pytest.mark.parametrize("column", ["name", "reference", "big"])
def test_scope_searches_the_columns_index(events, module_driver, column):
    plan, caller = select(f"by_{column}", "id", "note"), {column: COLUMNS[column][1](7)}
    assert module_driver.rows(plan, caller) == [{"id": 7, "note": "filler"}]
    statement = module_driver.explain(plan, caller)
    assert searched_indexes(events, statement) == {f"by_{column}"}, statement


def test_the_start_of_a_pattern_searches_an_index_on_sqlite(new_database, driver):
    database = new_database()
    names = {"id": "integer", "name": "TEXT COLLATE NOCASE", "note": "string"}
    database.create_table("people", names, [[n, f"Name {n}", "filler"] for n in range(ROWS)], key="id")
    database.execute("CREATE INDEX by_name ON people (name)")
    driver.load(policy(database.url, {"people": resource(*names)}), check=True)
    for condition in where("name", "starts_with", "name 789"), where("name", "like", "NAME 78%9"):
        plan = select("people", "id", "note", filters=condition)
        assert driver.rows(plan) == [{"id": 789, "note": "filler"}]
        assert searched_indexes(database, driver.explain(plan)) == {"by_name"}


def test_a_column_without_an_index_is_seen_to_scan(events, module_driver):
    statement = module_driver.explain(select("events", "id", filters=where("note", "=", "filler")))
    assert searched_indexes(events, statement) == set()


@pytest.mark.parametrize("engine", ["mysql", "mariadb"])
def test_a_scope_through_a_parent_starts_from_the_parents_index(database, driver):
    database.create_table("orders", {"id": "integer", "tenant": "integer"}, [[n, n] for n in range(ROWS)], key="id")
    lines = [[n, n % ROWS, "filler"] for n in range(3 * ROWS)]
    database.create_table("items", {"id": "integer", "order_id": "integer", "note": "string"}, lines, key="id")
    database.execute("CREATE INDEX by_tenant ON orders (tenant)", "CREATE INDEX by_order ON items (order_id)")
    database.execute(
        "ANALYZE TABLE orders, items", "SET optimizer_switch = 'semijoin=off'" if database.engine == "mysql" else "DO 0"
    )
    order = {"order": {"resource": "orders", "match": {"order_id": "id"}}}
    resources = {"orders": resource(scope=where("tenant", "=", 7))}
    resources["items"] = resource("note", scope={"through": "order"}, relations=order)
    driver.load(policy(database.url, resources), check=True)
    plan = select("items", {"function": "count", "column": "note"})
    assert driver.rows(plan) == [{"count_note": 3}]
    assert searched_indexes(database, driver.explain(plan)) == {"by_tenant", "by_order"}


def analysed(driver, plan, caller=None):
    arguments = ["explain", "--analyze", "-p", driver.policy_path, "--caller", json.dumps(caller or {}), "-"]
    done = cli.run(*arguments, stdin=json.dumps(plan))
    assert done.returncode == 0, done.stdout + done.stderr
    return "\n".join(json.loads(done.stdout)["plan"])


def test_explain_shows_how_the_database_ran_the_plan_and_is_audited(database, driver, tmp_path):
    driver.load(policy(database.url, add_items(database), audit={"file": "audit.jsonl"}), check=True)
    assert re.search(r"items|t0", analysed(driver, ALL_ITEMS | {"filters": where("name", "=", "nut")}))
    assert json.loads((tmp_path / "audit.jsonl").read_text())["stage"] == "executed"


@pytest.fixture
def notes(new_database):
    database = new_database("postgres")
    database.execute(
        "CREATE EXTENSION pg_trgm",
        "CREATE TABLE notes AS SELECT n AS id, ('t' || n % 10)::varchar AS tenant, 'In ' || md5(n::text) AS title,"
        " jsonb_build_object('order', 'PO-' || n) AS custom FROM generate_series(1, 20000) n",
        "INSERT INTO notes VALUES (0, 't0', 'İSTANBUL Straße ΟΔΟΣ', '{}')",
        "CREATE INDEX by_title ON notes USING gin (title gin_trgm_ops)",
        "CREATE INDEX by_order ON notes ((custom ->> 'order'))",
        "ANALYZE notes",
    )
    return database


@pytest.mark.postgres
def test_a_piece_of_text_and_a_json_field_search_their_indexes(notes, driver):
    order = {"order": {"from": "custom", "path": ["order"]}}
    driver.load(policy(notes.url, {"notes": resource("id", "title", order)}), check=True)
    for index, condition in [("by_title", ("title", "contains", "8F14E45FCEEA")), ("by_order", ("order", "=", "PO-7"))]:
        plan = select("notes", "id", filters=where(*condition))
        assert driver.rows(plan) == [{"id": 7}] and index in analysed(driver, plan)
    for pattern in ("_stanbul%", "%οδοσ", "%STRA_E%"):
        assert driver.rows(select("notes", "id", filters=where("title", "like", pattern))) == [{"id": 0}]


@pytest.mark.postgres
def test_a_scope_on_text_is_estimated_once_and_stays_exact_under_a_new_type(notes, driver):
    scope = where("tenant", "=", {"caller": "tenant"})
    driver.load(policy(notes.url, {"notes": resource("id", scope=scope)}, caller={"tenant": "string"}), check=True)
    count = select("notes", {"function": "count"})
    assert re.search(r"Scan on notes t0 .* rows=200[01] ", analysed(driver, count, {"tenant": "t1"}))
    notes.execute(
        "CREATE EXTENSION citext",
        "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)",
    )
    for kind in ("citext", "text COLLATE loose"):
        notes.execute(f"ALTER TABLE notes ALTER tenant TYPE {kind}")
        assert driver.rows(count, {"tenant": "T1"}) == [{"count": 0}]


@pytest.mark.parametrize("engine", ["mysql"])
@pytest.mark.parametrize("kind", ["datetime NOT NULL", "timestamp NULL", "date"])
def test_the_first_by_a_date_follow_its_index_and_zero_dates_come_last(database, driver, kind):
    days = [f"({n}, '{START.date() + dt.timedelta(n)}')" for n in range(ROWS)]
    last = "'0000-00-00'" if "NOT" in kind else "NULL"
    database.execute(
        "SET sql_mode = ''",
        f"CREATE TABLE t (id int PRIMARY KEY, at {kind}, note int DEFAULT 0, INDEX by_time (at))",
        f"INSERT INTO t (id, at) VALUES {', '.join(days)}, (-2, '0000-00-00'), (-1, {last})",
        "ANALYZE TABLE t",
    )
    settings = policy(database.url, {"t": resource("id", "at", "note")}, cursor_secret="a secret for tests only")
    driver.load(settings, check=True)
    for direction, first, rest in [("asc", [0, 1], [ROWS - 1, -2, -1]), ("desc", [ROWS - 1, ROWS - 2], [0, -1, -2])]:
        plan = select("t", "id", "note", sort=[{"column": "at", "direction": direction}], limit=2)
        assert [row["id"] for row in driver.rows(plan)] == first
        assert "Index range scan on t0 using by_time" in analysed(driver, plan)
        assert [row["id"] for row in driver.rows(plan | {"offset": ROWS - 1, "limit": 5})] == rest


@pytest.mark.parametrize("engine", ["sqlite", "postgres", "mysql", "mariadb"])
def test_check_names_what_no_index_serves_in_a_large_table(database, driver):
    add_numbers(database, digits=4)
    database.create_table("orders", {"id": "integer", "tenant": "integer"}, key="id")
    database.create_table("parts", {"id": "integer", "tenant": "integer", "order_id": "integer"}, key="id")
    own = where("tenant", "=", {"caller": "tenant"})
    parts = {"parts": {"resource": "parts", "many": True, "match": {"id": "order_id"}}}
    resources = {"orders": resource("id", scope=own, relations=parts), "parts": resource("id", scope=own)}
    driver.load(policy(database.url, resources, caller={"tenant": "integer"}), check=True)

    def warnings():
        return re.findall(r"(\w+)_not_indexed: ([\w.]+):", cli.run("check", "-p", driver.policy_path).stdout)

    assert warnings() == []
    analyze = "ANALYZE TABLE parts" if database.engine in ("mysql", "mariadb") else "ANALYZE parts"
    database.execute("INSERT INTO parts SELECT n, n, n FROM numbers", analyze)
    assert sorted(warnings()) == [("relation", "orders.parts"), ("scope", "parts")]
    database.execute("CREATE INDEX by_order ON parts (tenant, order_id)")
    assert warnings() == []
