"""What is particular to a DuckDB file: its types, its locks, and the limits on what DuckDB may do."""

import json
import os
import subprocess
import sys

import pytest

from support import cli, duckdb_file
from support.cli import BUILD
from support.driver import Driver
from support.workloads import (
    ALL_ITEMS,
    ITEMS,
    add_items,
    add_wide,
    policy,
    resource,
    select,
    told_to_agent,
    where,
)

pytestmark = pytest.mark.parametrize("engine", ["duckdb"])

UUID = "1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed"
# A type, a value as DuckDB is given it, and that value as an agent reads and sends it.
TYPED = [
    ("DECIMAL(38, 10)", "'1234567890123456789012345678.0123456789'", "1234567890123456789012345678.0123456789"),
    ("DECIMAL(4, 2)", "-0.05", -0.05),
    ("HUGEINT", "'-99999999999999999999999999999'", "-99999999999999999999999999999"),
    ("UBIGINT", "18446744073709551615", "18446744073709551615"),
    ("UHUGEINT", "'340282366920938463463374607431768211455'", "340282366920938463463374607431768211455"),
    ("FLOAT", "0.1", 0.1),
    ("TIMESTAMPTZ", "'2026-03-01 12:00:00.000001+05:45'", "2026-03-01T06:15:00.000001Z"),
    ("TIMESTAMP_S", "'1969-12-31 23:59:59'", "1969-12-31T23:59:59Z"),
    ("TIMESTAMP_NS", "'2026-03-01 12:00:00.123456'", "2026-03-01T12:00:00.123456Z"),
    ("ENUM('low', 'it''s high')", "'it''s high'", "it's high"),
    ("UUID", f"'{UUID}'", UUID),
    ("INTERVAL", "'1 day 2 hours'", "P1DT2H"),
]


@pytest.mark.parametrize("in_struct", [False, True])
def test_each_type_is_read_and_found_exactly(database, driver, in_struct):
    names = [f"c{at}" for at in range(len(TYPED))]
    columns = ", ".join(f"{name} {native}" for name, (native, _, _) in zip(names, TYPED, strict=True))
    stored = ", ".join(given for _, given, _ in TYPED)
    if in_struct:
        columns, stored = f"""whole STRUCT("a, 'b" integer, "the rest" STRUCT({columns}))""", f"(1, ({stored}))"
    database.execute(f"CREATE TABLE t ({columns})", f"INSERT INTO t VALUES ({stored})", "INSERT INTO t DEFAULT VALUES")
    listed = {name: {"from": "whole", "path": ["the rest", name]} if in_struct else {} for name in names}
    driver.load(policy(database.url, {"t": resource(listed)}), check=True)
    for name, (native, _, value) in zip(names, TYPED, strict=True):
        found = driver.rows(select("t", name, filters=where(name, "=", value)))
        assert json.dumps(found).replace("+00:00", "Z") == json.dumps([{name: value}]), native


def test_a_scope_on_a_structs_field_notices_a_new_type(database, driver):
    database.execute("CREATE TABLE t AS SELECT 1 AS id, {tenant: 7} AS owner")
    fields = {"tenant": {"from": "owner", "path": ["tenant"]}}
    driver.load(policy(database.url, {"t": resource("id", fields, scope=where("tenant", "=", 7))}), check=True)
    assert driver.rows(select("t", "id")) == [{"id": 1}]
    database.execute("CREATE OR REPLACE TABLE t AS SELECT 2 AS id, {tenant: '007'} AS owner")
    assert "rows" not in driver.run(select("t", "id"))


def test_lists_and_the_fields_of_a_struct(database, driver):
    database.execute(
        "CREATE TABLE t (id integer PRIMARY KEY, tags varchar[], buyer struct(name varchar, owed decimal(30, 2)))",
        "INSERT INTO t VALUES (1, ['a', 'b'], ('Ann', 12345678901234567.89)), (2, [], ('Bo', 1.5)), (3, NULL, NULL)",
    )
    fields = {
        "name": {"from": "buyer", "path": ["name"]},
        "owed": {"from": "buyer", "path": ["owed"], "type": "number"},
    }
    driver.load(policy(database.url, {"t": resource("id", "tags", fields)}), check=True)
    assert driver.rows(select("t", "tags", "name", "owed", filters=where("tags", "has", "b"))) == [
        {"tags": ["a", "b"], "name": "Ann", "owed": "12345678901234567.89"}
    ]
    assert driver.rows(select("t", "id", filters=where("owed", "<", 2))) == [{"id": 2}]
    driver.load(policy(database.url, {"t": resource("id", {"buyer": {"any_key": True}})}), check=True)
    by_key = {
        "resource": "t",
        "select": [{"function": "json_key", "args": [{"column": "buyer"}, {"value": "name"}], "as": "name"}],
        "sort": ["id"],
    }
    assert driver.rows(by_key) == [{"name": "Ann"}, {"name": "Bo"}, {"name": None}]


def test_a_file_that_is_being_written_is_named(database, driver):
    settings = policy(database.url, add_items(database))
    with duckdb_file.connect(str(database.path)):
        assert "another process has it open for writing" in driver.load(settings)["detail"]
    driver.load(settings, check=True)


def test_a_replaced_file_is_read_at_once(database, driver):
    driver.load(policy(database.url, add_items(database)), check=True)
    assert driver.rows(ALL_ITEMS) == ITEMS
    database.execute("DELETE FROM items WHERE id = 2")
    assert driver.rows(ALL_ITEMS) == ITEMS[:1]


def test_a_view_reads_no_other_file(database, driver, tmp_path):
    (tmp_path / "secret.csv").write_text("word\nswordfish\n")
    database.execute(f"CREATE VIEW outside AS FROM read_csv('{tmp_path}/secret.csv', header = true)")
    driver.load(policy(database.url, {"outside": resource("word")}), check=True)
    refusal = driver.run(select("outside", "word"))
    assert refusal.get("error") == "unavailable" and "disabled by configuration" in refusal["detail"]


def test_the_settings_are_bounded_and_locked(database, driver):
    database.execute("CREATE VIEW settings AS SELECT name, value FROM duckdb_settings()")
    source = f"{database.url}?threads=1&memory_limit=128MiB"
    driver.load(policy(source, {"settings": resource("name", "value")}), check=True)
    found = {row["name"]: row["value"] for row in driver.rows(select("settings", "name", "value", limit=1000))}
    off = ["enable_external_access", "autoinstall_known_extensions", "autoload_known_extensions"]
    expected = dict.fromkeys(off, "false") | {"lock_configuration": "true", "access_mode": "read_only"}
    expected |= {"threads": "1", "memory_limit": "128.0 MiB", "max_temp_directory_size": "3.7 GiB"}
    assert {name: found[name] for name in expected} == expected


def test_a_plan_past_the_memory_limit_is_refused_and_the_next_runs(database, driver):
    resources = add_items(database) | add_wide(database, digits=4, width=6000)
    source = f"{database.url}?memory_limit=20MB&max_temp_directory_size=1MB"
    driver.load(policy(source, resources, limits={"max_rows": 10**6}), check=True)
    refusal = driver.run(select("wide", "n", "body", limit=10**6))
    assert refusal.get("error") == "too_costly" and "memory_limit" in refusal["detail"]
    assert str(database.path) not in told_to_agent(refusal)
    assert driver.rows(ALL_ITEMS) == ITEMS


def test_the_library_is_loaded_at_first_use(database, new_database, tmp_path):
    settings, other = policy(database.url, add_items(database)), new_database("sqlite")
    with Driver(tmp_path, env={"QUERYGATE_DUCKDB_LIBRARY": str(tmp_path / "absent.so")}) as driver:
        driver.load(policy(other.url, add_items(other)), check=True)
        assert "set QUERYGATE_DUCKDB_LIBRARY" in driver.load(settings)["detail"]


def test_python_lends_its_own_duckdb(database, tmp_path):
    if cli.is_sanitized():
        pytest.skip("Python cannot load a sanitized module")
    (tmp_path / "querygate.yaml").write_text(json.dumps(policy(database.url, add_items(database))))
    program = f"import duckdb, querygate; print(querygate.Gate.load('querygate.yaml').run({ALL_ITEMS}).rows)"
    settings = os.environ | {"PYTHONPATH": str(BUILD / "python"), "QUERYGATE_DUCKDB_LIBRARY": ""}
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=settings, text=True)
    assert printed == f"{ITEMS}\n"
