"""Small policies and plans, and the tables and views that the engine tests put an engine to work on."""

import contextlib
import secrets
import time

ITEMS = [{"id": 1, "name": "bolt"}, {"id": 2, "name": "nut"}]
# How long "ends promptly" may take on a busy machine. The slow statements run far longer.
PATIENCE = 4


def resource(*columns, **settings):
    """An open, public resource. A column is a name, or a mapping of names to their settings."""
    listed = {}
    for column in columns:
        listed |= column if isinstance(column, dict) else {column: {}}
    return {"scope": "public", "open": True, "columns": listed} | settings


def policy(source, resources, **settings):
    return {"version": 1, "source": source, **settings, "resources": resources}


def select(name, *columns, **clauses):
    terms = [column if isinstance(column, dict) else {"column": column} for column in columns]
    return {"resource": name, "select": terms, **clauses}


def where(column, operator, value=None):
    return {"column": column, "operator": operator, "value": value}


ALL_ITEMS = select("items", "id", "name", sort=[{"column": "id"}])
SLOW = select("slow", "id")


def add_items(database):
    database.create_table("items", {"id": "integer", "name": "string"}, ITEMS, key="id")
    return {"items": resource("id", "name")}


def add_slow(database):
    """A view over `items` that gives no row for a minute or more."""
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
    wait = {"sqlite": f"({endless}) = 0", "duckdb": f"({endless}) = 0", "postgres": "pg_sleep(60 + id) IS NULL"}
    database.execute(
        f"CREATE VIEW slow AS SELECT id FROM items WHERE {wait.get(database.engine, 'sleep(60 + id) = 2')}"
    )
    return {"slow": resource("id", key="id")}


def add_numbers(database, digits):
    """A view `numbers` whose column `n` counts from 0 to 10 ** digits - 1, in no order."""
    database.create_table("digits", {"d": "integer"}, [[digit] for digit in range(10)], key="d")
    total = " + ".join(f"d{place}.d * {10**place}" for place in range(digits))
    tables = " CROSS JOIN ".join(f"digits d{place}" for place in range(digits))
    database.execute(f"CREATE VIEW numbers AS SELECT {total} AS n FROM {tables}")


def add_wide(database, digits, width):
    """A view of 10 ** digits rows, each with a text of `width` bytes."""
    add_numbers(database, digits)
    text = f"hex(zeroblob({width // 2}))" if database.engine == "sqlite" else f"repeat('0', {width})"
    database.execute(f"CREATE VIEW wide AS SELECT n, {text} AS body FROM numbers")
    return {"wide": resource({"n": {"type": "integer"}, "body": {"type": "string"}}, key="n")}


@contextlib.contextmanager
def account(database, *grants, password=None):
    """A new login with grants such as `SELECT ON items`. Gives its name and password."""
    name, password = f"qg_{secrets.token_hex(4)}", password or secrets.token_hex(8)
    postgres = database.engine == "postgres"
    literal = "'" + password.replace("'", "''") + "'"
    database.execute(f"CREATE USER {name} {'PASSWORD' if postgres else 'IDENTIFIED BY'} {literal}")
    try:
        database.execute(*(f"GRANT {grant} TO {name}" for grant in grants))
        yield name, password
    finally:
        database.execute(*[f"DROP OWNED BY {name}"] * postgres, f"DROP USER {name}")


def eventually(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def busy(database):
    """The sessions that are running a statement or, on PostgreSQL, hold a transaction open."""
    return [session for session in database.sessions() if session.busy]


@contextlib.contextmanager
def promptly():
    started = time.monotonic()
    yield
    assert time.monotonic() - started < PATIENCE


def told_to_agent(refusal):
    """The driver adds `detail`, which is for the operator alone."""
    return str({key: value for key, value in refusal.items() if key != "detail"})
