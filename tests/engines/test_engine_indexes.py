"""The engine's own EXPLAIN of our statements shows that filters and scopes reach an index."""

import datetime as dt
import re
import uuid

import pytest

from support.workloads import policy, resource, select, where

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
