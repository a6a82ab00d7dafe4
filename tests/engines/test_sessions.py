"""A source that runs each request as its caller, under PostgreSQL's own row security."""

import json
import threading
from pathlib import Path

import pytest
import yaml

from support.cli import run
from support.proxy import Proxy
from support.servers import PgBouncer
from support.workloads import account, eventually, policy, resource, select, told_to_agent, where

pytestmark = pytest.mark.postgres

ANN, BOB = ({"id": f"00000000-0000-4000-8000-00000000000{n}"} for n in (1, 2))
OF_ANN, OF_BOB = ["of north", "a draft of north"], ["of south"]
CLAIMS = {"request.jwt.claims": {"sub": {"caller": "id"}}}


class Application:
    """Its login has no right of its own, and may take the role that the policies name."""

    def __init__(self, database, role, login):
        self.database, self.role = database, role
        self.url = database.server.url(database.name, user=login[0], password=login[1])
        self.execute(f"ALTER ROLE {login[0]} NOINHERIT", f"GRANT AUTHENTICATED TO {login[0]}")
        self.execute((Path(__file__).parent / "supabase_style.sql").read_text())

    def execute(self, *statements):
        self.database.execute(*(statement.replace("AUTHENTICATED", self.role) for statement in statements))

    def policy(self, resources=None, url=None, settings=CLAIMS, **others):
        source = {"url": url or self.url, "pool_size": 1, "session": {"role": self.role, "settings": settings}}
        return policy(source, resources or {"notes": guarded()}, **others)


def guarded(**settings):
    return resource("id", "body", **{"scope": "database", "key": "id"} | settings)


def read(driver, caller, name="notes"):
    reply = driver.run(select(name, "body", sort=[{"column": "id"}]), caller)
    return reply.get("error") or [row["body"] for row in reply["rows"]]


@pytest.fixture
def app(new_database):
    database = new_database("postgres")
    with account(database) as (role, _), account(database) as login:
        yield Application(database, role, login)
        database.execute("DROP SCHEMA public, auth CASCADE")


def test_each_request_runs_as_its_caller(app, driver):
    driver.load(app.policy({"notes": guarded(), "invoked": guarded()}), check=True)
    for name in ("notes", "invoked"):
        assert [read(driver, caller, name) for caller in (ANN, BOB) * 8] == [OF_ANN, OF_BOB] * 8
    assert driver.explain(select("notes", "id"), BOB)["settings"] == {
        "request.jwt.claims": json.dumps({"sub": BOB["id"]}, separators=(",", ":"))
    }


@pytest.mark.parametrize("caller", [{}, {"id": ""}, {"id": None}, {"id": ANN["id"] + "\0"}])
def test_a_missing_attribute_refuses(app, driver, caller):
    driver.load(app.policy(), check=True)
    assert read(driver, ANN) == OF_ANN
    assert read(driver, caller) in ("caller_incomplete", "invalid_usage")


def test_a_setting_is_a_bound_value_in_its_attributes_own_spelling(app, driver):
    app.execute("CREATE VIEW told AS SELECT 1 AS id, current_setting('app.name') || current_setting('app.all') AS body")
    app.execute("GRANT SELECT ON told TO AUTHENTICATED")
    settings = {"app.name": {"caller": "name"}, "app.all": {"n": {"caller": "n"}, "in": [{"caller": "tags"}, True]}}
    attributes = {"name": "string", "n": "integer", "tags": ["string"]}
    driver.load(app.policy({"told": resource("id", "body")}, settings=settings, caller=attributes), check=True)
    name = "', true), set_config('role', 'none"
    told = read(driver, {"name": name, "n": "7", "tags": ['", "x": "', 5]}, "told")
    assert told == [name + '{"n":7,"in":[["\\", \\"x\\": \\"","5"],true]}']


def test_our_own_scopes_apply_on_top(app, driver):
    notes = guarded(scope={"operator": "and", "conditions": ["database", where("draft", "=", False)]})
    remarks = guarded(scope={"through": "note"}, relations={"note": {"resource": "notes", "match": {"note_id": "id"}}})
    driver.load(app.policy({"notes": notes, "remarks": remarks}), check=True)
    assert (read(driver, ANN), read(driver, BOB, "remarks")) == (["of north"], ["on south"])
    app.execute("ALTER TABLE notes DISABLE ROW LEVEL SECURITY")
    assert read(driver, BOB, "remarks") == "unavailable"


def test_nothing_outlives_the_transaction_behind_pgbouncer(app, driver):
    bouncer = PgBouncer(app.database.server, size=1).create()
    try:
        driver.load(app.policy(url=bouncer.url(app.database.name)), check=True)
        with bouncer.connect(app.database.name) as other:
            for caller, rows in [(ANN, OF_ANN), (BOB, OF_BOB)] * 3:
                assert read(driver, caller) == rows
                left = other.execute("SELECT current_user = session_user, auth.jwt()", prepare=False).fetchall()
                assert left == [(True, None)]
    finally:
        bouncer.remove()


def test_a_request_is_one_round_trip(app, driver):
    with Proxy(app.database.server) as proxy:
        url = app.database.server.url(app.database.name, port=proxy.port, options="sslmode=disable")
        driver.load(app.policy(url=url), check=True)
        before = proxy.turns
        assert (read(driver, ANN), read(driver, BOB)) == (OF_ANN, OF_BOB)
        assert proxy.turns - before == 2


LOOPHOLES = {
    "disabled": ("ALTER TABLE notes DISABLE ROW LEVEL SECURITY", "ALTER TABLE notes ENABLE ROW LEVEL SECURITY"),
    "BYPASSRLS": ("ALTER ROLE AUTHENTICATED BYPASSRLS", "ALTER ROLE AUTHENTICATED NOBYPASSRLS"),
    "FORCE": ("ALTER TABLE notes OWNER TO AUTHENTICATED", "ALTER TABLE notes FORCE ROW LEVEL SECURITY"),
    "security_invoker": (
        "ALTER VIEW invoked RESET (security_invoker)",
        "ALTER VIEW invoked SET (security_invoker = on)",
    ),
    "not enabled on remarks": (
        "CREATE OR REPLACE VIEW invoked WITH (security_invoker) AS SELECT id, body FROM remarks",
        "CREATE OR REPLACE VIEW invoked WITH (security_invoker) AS SELECT id, body FROM notes",
    ),
}
CASES = [
    (name, loophole)
    for loophole in LOOPHOLES
    for name in ("notes", "invoked")
    if name == "invoked" or "VIEW" not in LOOPHOLES[loophole][0]
]


@pytest.mark.parametrize(("name", "loophole"), CASES)
def test_a_loophole_closes_the_resource_at_once_and_stops_a_load(app, driver, name, loophole):
    opening, closing = LOOPHOLES[loophole]
    driver.load(app.policy({name: guarded()}), check=True)
    assert [read(driver, BOB, name) for _ in range(8)] == [OF_BOB] * 8
    app.execute(opening)
    refusal = driver.run(select(name, "body"), BOB)
    assert "Row security is not in force" in refusal["detail"] and name not in told_to_agent(refusal)
    assert eventually(lambda: read(driver, BOB, name) == "invalid_query_plan")
    checked = run("check", "-p", driver.policy_path)
    assert checked.returncode == 2 and loophole.replace("disabled", "not enabled") in checked.stderr
    app.execute(closing)
    assert eventually(lambda: read(driver, BOB, name) == OF_BOB, 10)


@pytest.mark.parametrize(("name", "loophole"), [("notes", "disabled"), ("invoked", "security_invoker")])
def test_a_statement_that_waits_for_the_change_sees_it(app, driver, name, loophole):
    """Its first check has passed by then. The account's own isolation level would hide the change from a second."""
    app.execute(f"ALTER DATABASE {app.database.name} SET default_transaction_isolation = 'repeatable read'")
    driver.load(app.policy({name: guarded()}), check=True)
    app.execute("BEGIN", f"LOCK TABLE {name}")

    def change():
        waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = %s::regclass"
        eventually(lambda: app.database.query(waiting, [name]) == [(1,)])
        app.execute(LOOPHOLES[loophole][0], "COMMIT")

    changer = threading.Thread(target=change)
    changer.start()
    outcome = read(driver, BOB, name)
    changer.join()
    assert outcome == "unavailable"


def test_a_statement_that_was_planned_in_a_loophole_does_not_run(app, driver):
    """It is parsed while the role has BYPASSRLS, and waits for an index until the role has lost that."""
    driver.load(app.policy(), check=True)
    app.execute(LOOPHOLES["BYPASSRLS"][0])
    with app.database.server.connect(app.database.name) as holder:
        holder.execute("BEGIN; ALTER INDEX notes_pkey SET TABLESPACE pg_default")

        def mend():
            waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'notes_pkey'::regclass"
            eventually(lambda: app.database.query(waiting) == [(1,)], 1)
            app.execute(LOOPHOLES["BYPASSRLS"][1])
            holder.execute("COMMIT")

        mender = threading.Thread(target=mend)
        mender.start()
        outcome = read(driver, BOB)
        mender.join()
    assert outcome in ("unavailable", OF_BOB)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("CREATE MATERIALIZED VIEW v AS SELECT id, body FROM notes", "materialized"),
        ("CREATE VIEW v WITH (security_invoker) AS SELECT 1 AS id, 'x' AS body", "reads no table"),
        ("CREATE VIEW v WITH (security_invoker) AS SELECT id, body FROM notes WHERE is_member(1)", "calls is_member"),
        ("CREATE VIEW w AS SELECT * FROM notes; CREATE VIEW v WITH (security_invoker) AS SELECT * FROM w", "view w"),
        ("CREATE TABLE v (id int, body text); ALTER TABLE v ENABLE ROW LEVEL SECURITY", "no policy"),
        ("ALTER TABLE notes RENAME TO v; ALTER FUNCTION auth.uid() IMMUTABLE", "IMMUTABLE"),
    ],
)
def test_what_row_security_cannot_guard_does_not_load(app, driver, statement, words):
    app.execute(statement, "GRANT SELECT ON v TO AUTHENTICATED")
    (error,) = driver.load(app.policy({"v": guarded()}))["errors"]
    assert (error["code"], error["path"]) == ("row_security", "resources.v.scope") and words in error["message"]


def test_no_plan_is_kept_from_one_caller_to_the_next(app, driver):
    """A kept plan would hold the value that an immutable function had when it was made."""
    driver.load(app.policy({"members": resource({"team_id": {"as": "body"}}, {"user_id": {"as": "id"}})}), check=True)
    app.execute(
        "ALTER FUNCTION auth.uid() IMMUTABLE",
        f"ALTER DATABASE {app.database.name} SET plan_cache_mode = force_generic_plan",
    )
    app.database.end_sessions()
    assert [read(driver, caller, "members") for caller in (ANN, ANN, ANN, BOB)] == [[1], [1], [1], [2]]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"settings": {"role": "postgres"}}, "custom setting"),
        ({"settings": {"app.tenant": {"caller": "tenant"}}}, "Declare"),
        ({"settings": {"app.tenant": 1}}, "does not set"),
        (
            {"resources": {"notes": guarded(scope={"operator": "or", "conditions": ["database", "none"]})}},
            "whole scope",
        ),
        ({"resources": {"notes": guarded(scope={"operator": "not", "conditions": ["database"]})}}, "whole scope"),
    ],
)
def test_a_mistake_names_its_cause(app, driver, change, words):
    assert words in driver.load(app.policy(**change))["detail"]


def test_other_engines_have_no_row_security(new_database, driver):
    database = new_database()
    database.create_table("notes", {"id": "integer", "body": "string"})
    assert "SQLite has no row security" in driver.load(policy(database.url, {"notes": guarded()}))["detail"]
    source = {"url": database.url, "session": {"role": "x"}}
    assert "SQLite has no row security" in driver.load(policy(source, {"notes": resource("id")}))["detail"]


@pytest.mark.parametrize("as_owner", [False, True])
def test_init_drafts_the_session_and_leaves_the_scopes_to_the_database(app, tmp_path, as_owner):
    env = {"URL": app.database.url if as_owner else app.url}
    assert "Row security does not guard: remarks." in run("init", "${URL}", "--scoped", cwd=tmp_path, env=env).stderr
    draft = yaml.safe_load((tmp_path / "querygate.yaml").read_text())
    claims = {"app_metadata": {"plan": {"caller": "plan"}}, "sub": {"caller": "id"}}
    assert draft["source"]["session"] == {"role": app.role, "settings": {"request.jwt.claims": claims}}
    scopes = {name: each["scope"] for name, each in draft["resources"].items()}
    assert scopes.pop("remarks") == {"through": "note"} and set(scopes.values()) == {"database"}
    assert "open_row_security: countries" in run("check", cwd=tmp_path, env=env).stdout
    caller = json.dumps(BOB | {"plan": "paid"})
    for name, rows in {"remarks": [{"id": 2}], "offers": [{"id": 2}], "teams": [{"id": 2}]}.items():
        plan = json.dumps(select(name, "id"))
        assert (
            json.loads(run("query", "-", "--caller", caller, stdin=plan, cwd=tmp_path, env=env).stdout)["rows"] == rows
        )
    app.execute("CREATE TABLE pins (LIKE members)", "ALTER TABLE pins ENABLE ROW LEVEL SECURITY")
    app.execute("CREATE POLICY own ON pins USING (user_id = auth.uid())", "GRANT SELECT ON pins TO AUTHENTICATED")
    assert (
        yaml.safe_load(run("init", "--update", cwd=tmp_path, env=env).stdout)["resources"]["pins"]["scope"]
        == "database"
    )


def test_init_drafts_a_setting_of_the_applications_own(new_database, tmp_path):
    database = new_database("postgres")
    database.create_table("notes", {"id": "integer", "org": "integer"}, [(1, 1), (2, 2)], key="id")
    database.execute("ALTER TABLE notes ENABLE ROW LEVEL SECURITY")
    database.execute("CREATE POLICY own ON notes USING (org = current_setting('app.current_org')::int)")
    with account(database, "SELECT ON notes") as (user, password):
        env = {"URL": database.server.url(database.name, user=user, password=password)}
        assert run("init", "${URL}", "--scoped", cwd=tmp_path, env=env).returncode == 0
        draft = yaml.safe_load((tmp_path / "querygate.yaml").read_text())
        assert draft["source"]["session"] == {"settings": {"app.current_org": {"caller": "org"}}}
        asked = run(
            "query", "-", "--caller", '{"org": 2}', stdin=json.dumps(select("notes", "id")), cwd=tmp_path, env=env
        )
        assert json.loads(asked.stdout)["rows"] == [{"id": 2}]
