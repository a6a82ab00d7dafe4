"""The promises that need a fault or an excess arranged for them: invariants 5, 10, 11, 12, 13 and 17."""

import itertools
import json
import time
from dataclasses import replace
from pathlib import Path

import pytest

from model.check_rows import mutants
from model.check_secrecy import disclosed
from model.fixtures import PLANS, SEED, pair  # noqa: F401
from model.generate_data import SIZES
from model.rig import TABLE_PREFIX
from model.schema import TABLES
from model.shrink import unscoped
from model.trials import with_plans, worlds

# ruff: noqa: F811

KEYS = {"resource": "invoices", "select": [{"column": "id"}]}
TEST = {"column": "id", "operator": "=", "value": 1}


@pytest.fixture
def rig(pair):
    return pair[0]


@pytest.fixture(scope="module")
def world():
    """Everything is open and public."""
    first = next(worlds(f"{SEED}/guards", hiding=0))
    return replace(first, policy=unscoped(first.policy, TABLES), plan=KEYS)


def nested(opening, middle, closing, depth):
    return opening * depth + middle + closing * depth


def doubling_steps(count):
    def step(index):
        part = {"resource": f"s{index - 1}" if index else "invoices", "select": [{"column": "id"}]}
        return {"as": f"s{index}", "plan": part | {"combine": [{"operator": "union_all", "plan": part}] * 3}}

    return {"with": [step(index) for index in range(count)], **KEYS, "resource": f"s{count - 1}"}


def excessive_plans():
    start = json.dumps(KEYS)[:-1]
    for depth in (40, 100_000):
        yield start + ', "filters": ' + nested('{"operator":"not","conditions":[', json.dumps(TEST), "]}", depth) + "}"
    for depth in (200, 5000):
        term = nested('{"function":"abs","as":"a","args":[', '{"column":"id"}', "]}", depth)
        yield f'{{"resource":"invoices","select":[{term}]}}'
    yield "[" * 1_000_000
    yield KEYS | {"select": [{"column": "id", "as": f"c{index}"} for index in range(3000)]}
    yield KEYS | {"filters": {"operator": "or", "conditions": [TEST] * 600}}
    yield KEYS | {"filters": TEST | {"operator": "in", "value": list(range(15_000))}}
    yield KEYS | {"filters": TEST | {"value": "9" * 3_000_000}}
    yield KEYS | {"select": [{"column": "customer.invoices." * 2000 + "id"}]}
    yield KEYS | {"offset": 2**62}
    yield doubling_steps(15)


def test_5_deep_and_huge_plans_are_refused(rig, world):
    for plan in excessive_plans():
        started = time.monotonic()
        reply = rig.run(replace(world, plan=plan), timeout_ms=2000)
        assert reply.get("error") == "invalid_query_plan", (str(plan)[:200], str(reply)[:400])
        assert len(json.dumps(reply)) < 100_000
        assert time.monotonic() - started < 20
    assert rig.run(world)["row_count"] == SIZES["invoices"]


def writes(table):
    return [
        f"INSERT INTO {table} (id) VALUES (999)",
        f"UPDATE {table} SET id = id + 1000",
        f"DELETE FROM {table}",
        f"WITH gone AS (DELETE FROM {table} RETURNING id) SELECT * FROM gone",
        f"TRUNCATE TABLE {table}",
        f"ALTER TABLE {table} ADD COLUMN added_by_test integer",
        f"DROP TABLE {table}",
        f"CREATE TABLE {table}_copy AS SELECT * FROM {table}",
    ]


def test_10_the_connection_refuses_writes(rig, world):
    """The account is the one that made the tables."""
    table = TABLE_PREFIX + world.random().choice(list(TABLES))
    rig.run(world)
    before = rig.database.query(f"SELECT * FROM {table} ORDER BY id")
    assert rig.driver.request("raw", sql=f"SELECT id FROM {table}") == {"rows": len(before)}
    for sql in writes(table):
        assert "error" in rig.driver.request("raw", sql=sql), sql
        assert rig.database.query(f"SELECT * FROM {table} ORDER BY id") == before, sql
    # SQLite ignores a second statement, and the servers refuse it.
    for first in ("SELECT 1", "COMMIT"):
        rig.driver.request("raw", sql=f"{first}; DELETE FROM {table}")
        assert rig.database.query(f"SELECT * FROM {table} ORDER BY id") == before, first


def endless_plan():
    """Hundreds of billions of rows to count."""
    names = [f"j{index}" for index in range(6)]
    joins = [
        {
            "resource": "lines",
            "as": name,
            "on": {"column": f"{name}.id", "operator": "!=", "right": {"column": previous}},
        }
        for name, previous in zip(names, ["id"] + [f"{name}.id" for name in names], strict=False)
    ]
    return {"resource": "lines", "join": joins, "select": [{"function": "count"}]}


def running_statements(database):
    if database.engine == "postgres":
        where = (
            "FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' AND pid <> pg_backend_pid()"
        )
    else:
        where = (
            "FROM information_schema.processlist WHERE db = database() AND info IS NOT NULL AND id <> connection_id()"
        )
    return database.query(f"SELECT count(*) {where}")[0][0] if database.server else 0


@pytest.mark.parametrize(
    ("options", "error"), [({"timeout_ms": 200}, "timeout"), ({"cancel_after_ms": 200}, "cancelled")]
)
def test_11_a_stopped_statement_stops_on_the_server(rig, world, options, error):
    started = time.monotonic()
    reply = rig.run(replace(world, plan=endless_plan()), **options)
    assert reply.get("error") == error, reply
    assert not disclosed(reply, rig)
    while running_statements(rig.database) and time.monotonic() - started < 15:
        time.sleep(0.05)
    assert time.monotonic() - started < 15
    assert rig.run(world)["row_count"] == SIZES["invoices"]


def test_12_a_scope_without_its_attribute_refuses(rig, world):
    scope = {"column": "tenant_id", "operator": "=", "value": {"caller": "tenant_id"}}
    resources = world.policy["resources"]
    policy = world.policy | {"resources": resources | {"customers": resources["customers"] | {"scope": scope}}}
    customers = {"resource": "customers", "select": [{"column": "id"}]}
    on = {"column": "c.id", "operator": "=", "right": {"column": "id"}}
    plans = [
        customers,
        KEYS | {"select": [{"column": "customer.id"}]},
        KEYS | {"filters": {"relation": "customer", "operator": "none"}},
        KEYS | {"filters": {"column": "id", "operator": "not_in", "right": {"plan": customers}}},
        KEYS | {"join": [{"resource": "customers", "as": "c", "type": "left", "on": on}]},
        KEYS | {"combine": [{"operator": "except", "plan": customers}]},
        KEYS | {"with": [{"as": "step", "plan": customers}], "resource": "step"},
    ]
    others = {key: value for key, value in world.caller.items() if key != "tenant_id"}
    for plan, attribute in itertools.product(
        plans, [{}, {"tenant_id": None}, {"tenant_id": "one"}, {"tenant_id": [1]}]
    ):
        reply = rig.run(replace(world, policy=policy, plan=plan, caller=others | attribute))
        assert reply.get("error") == "caller_incomplete", (plan, attribute, reply)
        assert "rows" in rig.run(replace(world, policy=policy, plan=plan))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a file that cannot be written")
def test_12_no_rows_without_an_audit_record(rig, world):
    for trial in with_plans(replace(world, policy=world.policy | {"audit": {"file": "/dev/full"}}), count=10):
        reply = rig.run(trial)
        assert reply.get("error") == "unavailable" and "rows" not in reply, reply
        assert "/dev/full" not in reply["message"]


def without_table(rig, name, trials):
    """The replies while a table that the loaded policy names is gone."""
    table = TABLE_PREFIX + name
    rig.fill(trials[0].data)
    rig.load(trials[0].policy)
    rig.database.execute(f"ALTER TABLE {table} RENAME TO elsewhere")
    try:
        return [rig.run(trial) for trial in trials]
    finally:
        rig.database.execute(f"ALTER TABLE elsewhere RENAME TO {table}")
        # The gate may have closed the resource meanwhile.
        rig.policy = None


def test_13_a_failure_in_the_database_discloses_nothing(rig, world):
    replies = without_table(rig, "invoices", [world, *with_plans(world, count=15)])
    failures = [reply for reply in replies if reply.get("error") == "unavailable"]
    assert TABLE_PREFIX in failures[0]["detail"], "the operator is told the cause"
    assert len({json.dumps([reply["message"], reply["errors"]]) for reply in failures}) == 1
    assert not [found for reply in replies for found in disclosed(reply, rig)]


def test_17_every_request_has_one_final_record(rig, world):
    log = rig.folder / "audit.jsonl"
    world = replace(world, policy=world.policy | {"timezone": {"caller": "zone"}, "audit": {"file": str(log)}})
    damaged = itertools.islice(mutants(f"{SEED}/17", rig.engine), 30)
    trials = [*with_plans(world, count=PLANS // 12), *(replace(world, plan=trial.plan) for trial in damaged)]
    trials += [replace(world, plan=text) for text in ["", "{", "[" * 999, "x" * 300_000]]
    trials += [replace(trial, caller={"id": "no zone"}) for trial in with_plans(world, count=5)]
    replies = [rig.run(trial) for trial in trials]
    replies.append(rig.run(replace(world, plan=endless_plan()), timeout_ms=50))
    replies += [rig.run(world), *without_table(rig, "invoices", [world])]
    stages = {None: "executed", "timeout": "failed", "unavailable": "failed"}
    records = [json.loads(line) for line in log.read_text().splitlines()]
    expected = [stages.get(reply.get("error"), "rejected") for reply in replies]
    assert [record["stage"] for record in records] == expected
    assert len({record["request_id"] for record in records}) == len(records)
    assert set(expected) == {"executed", "rejected", "failed"}
    for record, reply in zip(records, replies, strict=True):
        assert record.get("row_count", 0) == reply.get("row_count", 0)
