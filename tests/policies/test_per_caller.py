"""A schema or a database for each tenant."""

import json
from pathlib import Path

import pytest
import yaml

from support.cli import run
from support.database import FILE_ENGINES
from support.serving import shop_policy, soon, token, write_policy
from support.tenants import Schema, Tenants
from support.workloads import eventually, policy, resource, select, told_to_agent, where

COLUMNS = {"id": "integer", "owner": "integer", "body": "string"}
NOTES = {"notes": resource("id", "body")}
BODIES = select("notes", "body")
CALLER = {"tenant": "string", "user": "integer"}


def fill(place, body, **columns):
    place.create_table("notes", COLUMNS | columns, [{"id": 1, "owner": 7, "body": body}], key="id")
    return place


@pytest.fixture
def two(tenants):
    """The tenants `a`, which is the sample, and `b`."""
    for key in "ab":
        fill(tenants.add(key), f"of {key}")
    return tenants


def load(driver, source, resources=NOTES, **options):
    return driver.load(policy(source, resources, caller=CALLER), **{"check": True} | options)


def read(driver, tenant, plan=BODIES, **caller):
    reply = driver.run(plan, {"tenant": tenant} | caller)
    return reply.get("error") or [row["body"] for row in reply["rows"]]


def test_each_caller_reads_its_own_tenants_tables(two, driver):
    load(driver, two.source("a", pool_size=1))
    assert [read(driver, key) for key in "abab" * 3] == [["of a"], ["of b"]] * 6
    assert read(driver, None) == read(driver, "") == read(driver, ["a"]) == "caller_incomplete"


def test_a_name_is_looked_up_byte_for_byte(two, driver):
    load(driver, two.source("a"))
    fill(two.add("x" * (63 - len(two.prefix))), "of the longest")
    near = ["c", "B", "b ", " b", "b\0", "b\n", "ḃ", "b😀", "%", "_", 'b"', "b`", "b'--", "b.notes", "b/", "b/../b"]
    for name in [*near, f"b/../{two.prefix}a", "x" * (64 - len(two.prefix)), "x" * 80, "x" * 5000]:
        reply = driver.run(BODIES, {"tenant": name})
        assert reply.get("error") == "caller_incomplete", (name, reply)
        assert two.prefix not in told_to_agent(reply)
    assert read(driver, "x" * (63 - len(two.prefix))) == ["of the longest"]


def test_an_unknown_tenant_is_told_nothing_and_audited(two, driver):
    driver.load(policy(two.source("a"), NOTES, caller=CALLER, audit={"file": "audit.jsonl"}), check=True)
    nobody = {"tenant": "c"}
    for op, fields in [
        ("resources", {}),
        ("tools", {}),
        ("contract", {"resource": "notes"}),
        ("run", {"plan": BODIES}),
    ]:
        assert driver.request(op, caller=nobody, **fields)["error"] == "caller_incomplete"
    assert driver.request("call", tool="describe_query_resource", arguments={}, caller=nobody)["is_error"]
    records = [json.loads(line) for line in (driver.folder / "audit.jsonl").read_text().splitlines()]
    assert [record["stage"] for record in records] == ["rejected"] * 2
    assert f"{two.prefix}c" in records[0]["error"]["detail"]


def test_tenants_come_and_go_with_no_reload(two, driver):
    load(driver, two.source("a"))
    assert (read(driver, "b"), read(driver, "c")) == (["of b"], "caller_incomplete")
    fill(two.add("c"), "of c")
    assert read(driver, "c") == ["of c"]
    two.remove("a")
    two.remove("b")
    fill(two.add("d"), "of d")
    assert (read(driver, "c"), read(driver, "d")) == (["of c"], ["of d"])
    assert eventually(lambda: read(driver, "b") == "caller_incomplete", 10)
    assert isinstance(read(driver, "a"), str)


def test_the_sample_may_be_the_urls_own_database_and_still_be_removed(two, driver):
    load(driver, two.source("a", url=two.places["a"].url))
    assert (read(driver, "a"), read(driver, "b")) == (["of a"], ["of b"])
    two.remove("a")
    fill(two.add("c"), "of c")
    assert (read(driver, "b"), read(driver, "c")) == (["of b"], ["of c"])


def test_a_tenant_that_is_behind_is_degraded_alone(tenants, driver):
    for key in "ac":
        fill(tenants.add(key), f"of {key}", title="string").create_table("tags", {"id": "integer"}, key="id")
    behind = fill(tenants.add("b"), "of b")
    load(driver, tenants.source("a"), {"notes": resource("id", "body", "title"), "tags": resource("id")})
    titles = select("notes", "body", "title")
    assert [read(driver, key, titles) for key in "abc"] == [["of a"], "invalid_query_plan", ["of c"]]
    assert read(driver, "b") == ["of b"]
    assert "title" not in driver.request("contract", resource="notes", caller={"tenant": "b"})["dictionary"]
    degraded = driver.request("degraded")
    assert set(degraded) == {"resources.notes.columns.title", "resources.tags"}
    assert all(cause.startswith(f"In {tenants.prefix}b") for cause in degraded.values())

    behind.execute("ALTER TABLE notes ADD title varchar(255)", "CREATE TABLE tags (id integer PRIMARY KEY)")
    assert eventually(lambda: read(driver, "b", titles) == ["of b"], 10)
    assert driver.request("degraded") == {}


def test_each_tenants_own_column_types_are_checked(tenants, driver):
    fill(tenants.add("a"), "of a")
    tenants.add("b").create_table("notes", COLUMNS | {"owner": "string"}, [(1, "07", "of 07")], key="id")
    load(driver, tenants.source("a"), {"notes": resource("body", scope=where("owner", "=", {"caller": "user"}))})
    assert (read(driver, "a", user=7), read(driver, "a", user=8)) == (["of a"], [])
    assert read(driver, "b", user=7) == "invalid_query_plan"
    assert "changed its type" in driver.request("degraded")["resources.notes"]


def test_a_tenants_enum_labels_and_comments_reach_nobody_else(tenants, driver):
    if tenants.engine == "sqlite":
        pytest.skip("SQLite has neither")
    for key in "abc":
        place, labels = tenants.add(key), f"('open', 'secret_{'b' if key == 'c' else key}')"
        if tenants.engine == "postgres":
            place.execute(f"CREATE TYPE label AS ENUM {labels}", "CREATE DOMAIN state AS label")
            place.execute("CREATE TABLE notes (id int PRIMARY KEY, body state)")
            place.execute("COMMENT ON COLUMN notes.body IS 'remark'" if key == "a" else "SELECT 1")
        elif tenants.engine == "duckdb":
            place.execute(f"CREATE TABLE notes (id int PRIMARY KEY, body enum{labels})")
            place.execute(f"COMMENT ON COLUMN notes.body IS 'remark_{key}'")
        else:
            place.execute(f"CREATE TABLE notes (id int PRIMARY KEY, body enum{labels} COMMENT 'remark_{key}')")
        place.execute("INSERT INTO notes VALUES (1, 'open')")
    load(driver, tenants.source("a"))
    for key in "bc":
        told = driver.request_text("contract", resource="notes", caller={"tenant": key})
        told += json.dumps(driver.run(BODIES | {"filters": where("body", "=", "secret")}, {"tenant": key}))
        assert "secret_b" in told and "secret_a" not in told and "remark" not in told
        assert read(driver, key, BODIES | {"filters": where("body", "=", "open")}) == ["open"]


def test_a_resource_with_its_own_schema_is_shared_and_no_tenant(tenants, driver):
    if tenants.engine in FILE_ENGINES or (tenants.engine, tenants.kind) == ("postgres", "database"):
        pytest.skip("a session reads one database")
    for key in ("a", "b", "common", "archive"):
        fill(tenants.add(key), f"of {key}")
    source = tenants.source("a")
    source["per_caller"]["except"] = [f"{tenants.prefix}archive"]
    notices = resource("id", "body", table="notes", schema=f"{tenants.prefix}common")
    notes = resource("id", "body", relations={"notice": {"resource": "notices", "match": {"id": "id"}}})
    load(driver, source, {"notes": notes, "notices": notices})
    both = select("notes", "body", "notice.body")
    assert driver.rows(both, {"tenant": "b"}) == [{"body": "of b", "notice_body": "of common"}]
    assert read(driver, "common") == read(driver, "archive") == "caller_incomplete"


def test_a_bare_name_reaches_nothing_of_the_system_or_the_application(two, driver):
    fill(two.home, "of the application")
    source = two.source("a", url=two.home.url)
    own = f"{two.prefix}a{two.suffix}"
    if two.engine in FILE_ENGINES:
        home = two.folder / "main.db"
        home.write_bytes(two.home.path.read_bytes())
        (two.folder / "link.db").symlink_to(two.places["b"].path)
        source["url"] = f"{two.engine}:{home}"
    if two.kind == "schema":
        for name in ("auth", "kept"):
            fill(Schema(two.home, name), "of the host").connection.close()
        two.home.execute("CREATE EXTENSION citext SCHEMA kept")
    source["per_caller"] = {two.kind: "{tenant}", "sample": {"tenant": own}}
    load(driver, source)
    assert read(driver, f"{two.prefix}b{two.suffix}") == ["of b"]
    names = [two.home.name, "public", "auth", "kept", "pg_catalog", "information_schema", "mysql", "sys", "postgres"]
    for name in [*names, "template1", ".", "..", "main.db", "link.db", f"../{two.home.name}.db", "dbname=postgres"]:
        assert read(driver, name) == "caller_incomplete", name


def test_two_attributes_cannot_trade_a_part(tenants, driver):
    fill(tenants.add("x_y_z"), "of x and y_z")
    source = tenants.source("x")
    name = f"{tenants.prefix}{{region}}_{{tenant}}{tenants.suffix}"
    source["per_caller"] = {tenants.kind: name, "sample": {"region": "x", "tenant": "y_z"}}
    driver.load(policy(source, NOTES, caller=CALLER | {"region": "string"}), check=True)
    assert (read(driver, "y_z", region="x"), read(driver, "z", region="x_y")) == (["of x and y_z"], "caller_incomplete")


def test_a_folder_for_each_tenant(new_database, driver, tmp_path):
    for key in "ab":
        (tmp_path / "data" / key).mkdir(parents=True)
        fill(new_database(), f"of {key}").path.rename(tmp_path / "data" / key / "app.db")
    fill(new_database(), "outside").path.rename(tmp_path / "app.db")
    load(driver, {"url": "sqlite:.", "per_caller": {"database": "data/{tenant}/app.db", "sample": {"tenant": "a"}}})
    assert [read(driver, key) for key in ("b", "..", ".", "a/../b")] == [["of b"], *["caller_incomplete"] * 3]


def test_all_tenants_together_have_no_more_connections_than_the_pool(tenants, driver):
    for key in "abcde":
        fill(tenants.add(key), f"of {key}")
    load(driver, tenants.source("a", pool_size=2))
    assert [read(driver, key) for key in "abcdeedcba"] == [[f"of {key}"] for key in "abcdeedcba"]

    def connections():
        if tenants.engine in FILE_ENGINES:
            files = Path(f"/proc/{driver.process.pid}/fd").iterdir()
            return sum(file.resolve().parent == tenants.folder for file in files)
        if tenants.kind == "schema":
            return len(tenants.home.sessions()) - len(tenants.places)
        return sum(len(place.sessions()) for place in [tenants.home, *tenants.places.values()])

    assert eventually(lambda: 1 <= connections() <= 2), connections()


@pytest.mark.postgres
def test_a_session_serves_only_so_many_schemas(new_database, driver):
    home = new_database("postgres")
    home.execute(
        "DO $$ BEGIN FOR i IN 1..260 LOOP EXECUTE format('CREATE SCHEMA t%s CREATE VIEW notes AS "
        "SELECT 1 AS id, %s AS body', i, i); END LOOP; END $$"
    )
    source = {"url": home.url, "pool_size": 1, "per_caller": {"schema": "t{tenant}", "sample": {"tenant": 1}}}
    load(driver, source)
    (first,) = home.sessions()
    assert [read(driver, key) for key in range(1, 261)] == [[key] for key in range(1, 261)]
    assert eventually(lambda: first.id not in [session.id for session in home.sessions()])


def test_a_replica_must_find_tenants_in_the_same_way(two, driver):
    sources = {"main": two.source("a"), "copy": two.source("a"), "plain": two.places["a"].url}
    driver.load(policy("main", NOTES, caller=CALLER, sources=sources), check=True)
    assert driver.rows(BODIES, {"tenant": "b"}, source="copy") == [{"body": "of b"}]
    assert driver.run(BODIES, {"tenant": "b"}, source="plain")["error"] == "invalid_usage"


@pytest.mark.parametrize(
    ("layout", "words"),
    [
        ({"database": "t_{tenant}.db"}, '"sample" is required'),
        ({"database": "t_{tenat}.db", "sample": {"tenant": "a"}}, "Declare"),
        ({"database": "t_a.db", "sample": {"tenant": "a"}}, "in braces"),
        ({"database": "t_{tenant.db", "sample": {"tenant": "a"}}, "in braces"),
        ({"database": "{tenant}{user}", "sample": {"tenant": "a", "user": 1}}, "separator"),
        ({"database": "t_{tenant}.db", "sample": {"user": 1}}, '"tenant" is missing'),
        ({"database": "t_{tenant}.db", "sample": {"tenant": "a"}}, "t_a.db"),
        ({"schema": "t_{tenant}", "sample": {"tenant": "a"}}, "told apart by database"),
        ({"sample": {"tenant": "a"}}, "exactly one"),
    ],
)
def test_a_mistake_names_its_cause(driver, layout, words):
    assert words in load(driver, {"url": "sqlite:.", "per_caller": layout}, check=False)["detail"]


@pytest.mark.postgres
def test_a_sample_that_is_absent_or_shared_does_not_load(new_database, driver, tmp_path):
    tenants = Tenants(new_database("postgres"), "schema", tmp_path)
    fill(tenants.add("a"), "of a")
    assert "Name a tenant that exists" in load(driver, tenants.source("b"), check=False)["detail"]
    named = {"notes": resource("id", schema=f"{tenants.prefix}a")}
    assert "has no schema key" in load(driver, tenants.source("a"), named, check=False)["detail"]
    tenants.close()


def test_the_commands_read_the_samples_tables(two, tmp_path):
    two.places["a"].create_table("tags", {"id": "integer", "tenant_id": "integer"}, key="id")
    file = write_policy(tmp_path, policy(two.source("a"), NOTES, caller=CALLER))
    assert "unlisted: tags" in run("check", "-p", file, "--unlisted").stdout
    added = yaml.safe_load(run("init", "--update", "-p", file).stdout)["resources"]["tags"]
    assert added["scope"] == "public" and "schema" not in added
    file = write_policy(tmp_path, policy(two.source("a"), NOTES | {"tags": resource("id")}, caller=CALLER))
    assert "public_tenant_table" not in run("check", "-p", file).stdout
    assert run("describe", "-p", file, "--caller", '{"tenant": "b"}').stdout == "notes\n"


def test_a_server_serves_each_token_from_its_own_tenant(two, serve):
    two.places["a"].create_table("tags", {"id": "integer"}, key="id")
    served = shop_policy(two.home, source=two.source("a", "tenant_id"), tools={})
    served |= {"caller": {"tenant_id": "string", "roles": ["string"]}, "resources": NOTES | {"tags": resource("id")}}
    server = serve(served)
    asked = [server.background.submit(server.query, BODIES, "notes", by=token(f"u{n}", "ab"[n % 2])) for n in range(40)]
    assert [each.result().rows for each in asked] == [[{"body": "of a"}], [{"body": "of b"}]] * 20
    assert server.query(BODIES, "notes", by=token(org="c")).refusal == (403, "caller_incomplete")
    call = {"name": "query_data", "arguments": BODIES}
    assert "of b" in server.mcp("tools/call", call, by=token(org="b")).text
    assert server.get("/readyz").json == {"status": "degraded", "degraded": 1}
    assert soon(lambda: server.log("degraded"))
