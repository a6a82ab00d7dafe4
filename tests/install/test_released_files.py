"""What users stored with a release opens, whole. That release's own program wrote the files in tests/released."""

import json
import shutil
import sqlite3

import pytest

from support.cli import ROOT, run

CALLER = '{"id": "ann", "tenant_id": 1}'


@pytest.fixture(params=sorted((ROOT / "tests" / "released").iterdir()), ids=lambda path: path.name)
def folder(request, tmp_path):
    copy = shutil.copytree(request.param, tmp_path / "release")
    with sqlite3.connect(copy / "shop.db") as database:
        database.executescript((copy / "schema.sql").read_text())
    return copy


def output(folder, *arguments, stdin=""):
    done = run(*arguments, cwd=folder, stdin=stdin)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_its_policies_snapshot_and_assertions_hold(folder):
    assert "0 changes since" in output(folder, "check", "--snapshot", "columns.json")
    assert "fits the database" in output(folder, "check", "-p", "drafted.yaml")
    assert "2 passed" in output(folder, "test", "assertions.yaml")


def test_its_plans_and_cursors_give_the_rows_that_it_gave(folder):
    for exchange in map(json.loads, (folder / "exchanges.jsonl").read_text().splitlines()):
        reply = output(folder, "query", "-", "--caller", CALLER, "--format", "json", stdin=json.dumps(exchange["plan"]))
        assert json.loads(reply)["rows"] == exchange["rows"], exchange


def test_its_audit_records_are_all_read(folder):
    report = output(folder, "audit", "report", "records.jsonl")
    assert report.startswith("7 requests") and "6 executed, 1 rejected" in report and "totl" in report
