"""Bad plans, policies and database files get a clear error in bounded time and memory, and change no database."""

import contextlib
import json
import os
import resource
import sqlite3

import pytest

from support.invoices import NORTH, NORTH_REVENUE, REVENUE, Invoices

START = '{"resource": "invoices", "select": [{"column": "total"}]'
GROUP = '{"operator": "and", "conditions": ['
LEAF = '{"column": "status", "operator": "=", "value": "paid"}'
# Processor time, unlike the clock, does not depend on what else the machine is doing.
MOST_SECONDS = 10
MOST_MEGABYTES = 250


def database_files(folder):
    return {file.name: file.is_file() and file.read_bytes() for file in folder.glob("*.db*")}


@pytest.fixture
def shop(tmp_path):
    return Invoices(tmp_path)


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def refused(shop, *args, **options):
    before, started = database_files(shop.folder), processor_seconds()
    done = shop.run(*args, megabytes=MOST_MEGABYTES, **options)
    assert processor_seconds() - started < MOST_SECONDS
    assert database_files(shop.folder) == before
    assert len(done.stdout + done.stderr) < 50_000
    return done


def nested(groups):
    return f'{START}, "filters": {GROUP * groups}{LEAF}{"]}" * groups}}}'


PLANS = {
    "empty": (lambda: "", "invalid_json"),
    "cut short": (lambda: START, "invalid_json"),
    "trailing text": (lambda: START + "} and more", "invalid_json"),
    "SQL": (lambda: "DELETE FROM invoices", "invalid_json"),
    "binary": (lambda: bytes(range(256)), "invalid_json"),
    "not UTF-8": (lambda: b'{"resource": "caf\xe9"}', "invalid_json"),
    "a list": (lambda: "[]", "invalid_type"),
    "a repeated key": (lambda: START + ', "limit": 1, "limit": 2}', "duplicate_key"),
    "a huge number": (lambda: START + ', "limit": 1' + "0" * 100_000 + "}", "limit_out_of_range invalid_json"),
    "100 MB": (lambda: START + ', "x": "' + "a" * 100_000_000 + '"}', "plan_too_large"),
    "100,000 groups": (lambda: nested(100_000), "plan_too_large"),
    "5,000 groups": (lambda: nested(5000), "plan_too_large invalid_json"),
    "40 groups": (lambda: nested(40), "filter_too_complex"),
    "100,000 brackets": (lambda: "[" * 100_000, "plan_too_large invalid_json"),
    "a long name": (lambda: START.replace("total", "x" * 200_000) + "}", "unknown_column"),
    "15,000 unknown keys": (lambda: START + "".join(f', "k{n}": 1' for n in range(15_000)) + "}", "unknown_key"),
}


@pytest.mark.parametrize("name", PLANS)
def test_a_bad_plan(shop, name):
    make, codes = PLANS[name]
    done = refused(shop, "query", "-", *NORTH, stdin=make(), status=1)
    assert json.loads(done.stdout)["errors"][0]["code"] in codes.split()
    assert [record["stage"] for record in shop.records()] == ["rejected"]


def test_malformed_json_is_placed(shop):
    done = refused(shop, "query", "-", stdin='{\n  "resource": "invoices",\n  "select": [}\n}', status=1)
    (error,) = json.loads(done.stdout)["errors"]
    assert "line 3" in error["message"]


def test_input_without_end(shop):
    assert "plan_too_large" in refused(shop, "query", "/dev/zero", status=1).stdout
    assert "32 MB" in refused(shop, "check", "-p", "/dev/zero", status=2).stderr


def doubling(first, step):
    return f"a0: &a0 {first}\n" + "".join(f"a{n + 1}: &a{n + 1} {step.replace('@', f'*a{n}')}\n" for n in range(60))


POLICIES = {
    "empty": ("", "empty"),
    "only comments": ("# later\n", "empty"),
    "a list": ("- version: 1\n", "not a mapping"),
    "no resources": ("version: 1\nsource: sqlite:invoices.db\n", "resources"),
    "a later version": ("version: 2\n", "version 1 only"),
    "an open quote": ('version: 1\nsource: "sqlite:invoices.db\nresources: {"a": {}}\n', "line 3"),
    "two documents": ("version: 1\n---\nversion: 1\n", "second document"),
    "an unset variable": ("version: 1\nsource: ${NOT_SET}\n", "NOT_SET"),
    "aliases that double": (doubling("[x, x]", "[@, @]"), "aliases expand"),
    "merges that double": (doubling("{x: 1}", "{<<: @, y: @, z: @}"), "aliases expand"),
    "an alias of itself": ("resources: &all {again: *all}\n", "alias"),
    "100,000 lists": ("resources: " + "[" * 100_000, "nest"),
    "100,000 mappings": ("resources: " + "{a: " * 100_000, "nest"),
}


@pytest.mark.parametrize("name", POLICIES)
def test_a_bad_policy(shop, name):
    text, cause = POLICIES[name]
    shop.policy_file.write_text(text)
    done = refused(shop, "query", REVENUE, *NORTH, status=2)
    assert (done.stdout, "querygate.yaml" in done.stderr, cause in done.stderr) == ("", True, True), done.stderr


def test_a_policy_at_and_past_its_size(shop):
    text = shop.policy_file.read_bytes()
    shop.policy_file.write_bytes(text.ljust(2**25, b"#"))
    assert shop.json("query", REVENUE, *NORTH)["rows"] == NORTH_REVENUE
    shop.policy_file.write_bytes(text.ljust(2**25 + 1, b"#"))
    assert "32 MB" in refused(shop, "query", REVENUE, *NORTH, status=2).stderr


@pytest.mark.slow
def test_a_policy_at_and_past_its_number_of_files(shop):
    shop.policy_file.write_text(shop.policy_file.read_text() + "include: parts\n")
    (shop.folder / "parts").mkdir()
    for number in range(20_000):
        (shop.folder / "parts" / f"{number}.yaml").write_text("tools: {}")
    assert shop.json("query", REVENUE, *NORTH)["rows"] == NORTH_REVENUE
    (shop.folder / "parts" / "more.yaml").write_text("tools: {}")
    assert "20,000 files" in refused(shop, "query", REVENUE, *NORTH, status=2).stderr


def test_a_database_given_as_the_policy(shop):
    assert "invoices.db" in refused(shop, "check", "-p", "invoices.db", status=2).stderr


def replace_with_folder(file):
    file.unlink()
    file.mkdir()


DAMAGE = {
    "missing": (os.unlink, "no such file"),
    "text": (lambda file: file.write_text("id,total\n1,275\n" * 100), "not a"),
    "cut short": (lambda file: file.write_bytes(file.read_bytes()[:5000]), "malformed"),
    "a folder": (replace_with_folder, "not a database file"),
}


@pytest.mark.parametrize(
    "command", [["query", REVENUE, *NORTH], ["check"], ["init", "sqlite:invoices.db", "-o", "new.yaml"]]
)
@pytest.mark.parametrize("name", DAMAGE)
def test_a_bad_database_file(shop, name, command):
    damage, cause = DAMAGE[name]
    damage(shop.database_file)
    done = refused(shop, *command, status=3)
    assert (done.stdout, "invoices.db" in done.stderr, cause in done.stderr.lower()) == ("", True, True), done.stderr
    assert not (shop.folder / "new.yaml").exists()


def test_an_empty_database_file(shop):
    shop.database_file.write_bytes(b"")
    assert 'no table or view "invoices"' in refused(shop, "query", REVENUE, *NORTH, status=2).stderr


def test_a_locked_database(shop):
    # Reading the file from this process would release its lock.
    before = database_files(shop.folder)
    with contextlib.closing(sqlite3.connect(shop.database_file, isolation_level=None)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert "locked" in shop.run("query", REVENUE, *NORTH, status=3, timeout=20).stderr
    assert shop.json("query", REVENUE, *NORTH)["rows"] == NORTH_REVENUE
    assert database_files(shop.folder) == before


def test_a_writer_with_a_write_ahead_log_does_not_block(shop):
    with contextlib.closing(sqlite3.connect(shop.database_file, isolation_level=None)) as writer:
        writer.executescript("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; DELETE FROM invoices")
        assert shop.json("query", REVENUE, *NORTH)["rows"] == NORTH_REVENUE


@pytest.mark.parametrize("name", ["file:new.db?mode=rwc", "new.db?mode=rwc", ":memory:"])
def test_no_spelling_of_a_path_creates_a_database(shop, name):
    before = set(shop.folder.iterdir())
    refused(shop, "init", f"sqlite:{name}", "-o", "-", status=3)
    assert set(shop.folder.iterdir()) == before
