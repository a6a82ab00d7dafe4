"""`querygate export`, and what its files hold. openpyxl and the standard library read them back."""

import csv
import io
import json
import os
import pty
import subprocess
import zipfile
from datetime import UTC, date, datetime, time
from decimal import Decimal

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from support import cli
from support.serving import read_lines, write_policy
from support.workloads import add_numbers, add_wide, policy, resource, select, where

TEXTS = [
    "=1+1", "+1", "-x", "@SUM(A1)", "\t=1", " =1", "007", "1e5", "2026-01-02", 'a "quoted",\r\nsplit', "<r>x</r>",
    "_x0041_", "\x01\x1b", "\uffff", "é😀", "  ", "",
]  # fmt: skip
NUMBERS = {"numbers": resource({"n": {"type": "integer"}}, key="n")}
ALL_NUMBERS = select("numbers", "n")


class Exporter:
    def __init__(self, folder):
        self.folder = folder / "policy"
        self.folder.mkdir()

    def load(self, source, resources, **settings):
        settings = {"exports": {}, "audit": {"file": "audit.jsonl"}} | settings
        self.policy = write_policy(self.folder, policy(source, resources, **settings))

    def run(self, plan, output, *args, status=0, **options):
        done = cli.run("export", "-", "-o", output, *args, stdin=json.dumps(plan), cwd=self.folder, **options)
        assert done.returncode == status, done.stderr
        return done

    def text(self, plan, name):
        self.run(plan, name)
        return (self.folder / name).read_bytes().decode()

    def sheets(self, plan):
        self.run(plan, "out.xlsx")
        return openpyxl.load_workbook(self.folder / "out.xlsx").worksheets

    def records(self):
        return read_lines(self.folder / "audit.jsonl")

    def files(self):
        return sorted({path.name for path in self.folder.iterdir()} - {"querygate.yaml", "audit.jsonl"})


@pytest.fixture
def exporter(tmp_path):
    return Exporter(tmp_path)


@pytest.fixture
def numbers(new_database):
    database = new_database()
    add_numbers(database, 4)
    return database


def test_a_whole_result_passes_the_limits_of_a_query(database, exporter):
    add_numbers(database, 4)
    own = NUMBERS["numbers"] | {"scope": where("n", ">=", {"caller": "least"}), "max_limit": 5}
    exporter.load(database.url, {"numbers": own}, caller={"least": "integer"}, limits={"max_result_bytes": 256})
    done = exporter.run(ALL_NUMBERS, "-", "--caller", '{"least": 2500}')
    assert done.stdout.split("\r\n") == ["n", *map(str, range(2500, 10_000)), ""]
    assert done.stderr == "querygate: Exported 7500 rows.\n"
    start, end = exporter.records()
    assert (start["stage"], start["export"], start["request_id"]) == ("started", "csv", end["request_id"])
    assert (end["stage"], end["row_count"], end["truncated"], end["sql"]) == ("executed", 7500, False, start["sql"])


def test_numbers_and_dates_are_real_ones_in_a_workbook(database, exporter):
    typed = {
        "id": ("integer", 1, 1),
        "amount": ("decimal", Decimal("-19.99"), -19.99),
        "big": ("bigint", 10**15 + 1, "1000000000000001"),
        "active": ("boolean", True, True),
        "day": ("date", date(2026, 1, 2), datetime(2026, 1, 2)),
        "early": ("date", date(1900, 2, 28), "1900-02-28"),
        "moment": ("timestamptz", datetime(2026, 7, 1, 22, 30, tzinfo=UTC), datetime(2026, 7, 2, 0, 30)),
        "clock": ("time", time(23, 59, 58), time(23, 59, 58)),
        "extra": ("json", {"a": [1]}, '{"a":[1]}'),
    }
    stored = [[value for _, value, _ in typed.values()], {"id": 2}]
    database.create_table("things", {name: kind for name, (kind, _, _) in typed.items()}, stored, key="id")
    exporter.load(database.url, {"things": resource(*typed)}, timezone="Europe/Berlin")
    (sheet,) = exporter.sheets(select("things", *typed))
    assert list(sheet.values) == [tuple(typed), tuple(read for _, _, read in typed.values()), (2, *[None] * 8)]


def test_text_stays_text_in_every_format(new_database, exporter):
    database = new_database()
    texts = [*TEXTS, "a\0b"]
    database.create_table("notes", {"id": "integer", "body": "string"}, [*enumerate(texts), (99, None)], key="id")
    exporter.load(database.url, {"notes": resource("id", "body")})
    plan = select("notes", "body")
    lines = exporter.text(plan, "out.jsonl").split("\n")
    assert [json.loads(line)["body"] for line in lines[:-1]] == [*texts, None]
    cells = [cell for (cell,) in csv.reader(io.StringIO(exporter.text(plan, "out.CSV"), newline=""))]
    assert cells == ["body", *("'" + text for text in texts[:6]), *texts[6:], ""]
    (sheet,) = exporter.sheets(plan)
    assert [unescape(cell.value or "") for (cell,) in sheet.rows] == ["body", *texts, ""]
    assert {cell.data_type for (cell,) in sheet.rows if cell.value} == {"s"}
    assert b"<f>" not in zipfile.ZipFile(exporter.folder / "out.xlsx").read("xl/worksheets/sheet1.xml")


def test_an_empty_result_has_its_heading(numbers, exporter):
    exporter.load(numbers.url, NUMBERS)
    nothing = ALL_NUMBERS | {"filters": ["n", "<", 0]}
    assert (exporter.text(nothing, "out.csv"), exporter.text(nothing, "out.jsonl")) == ("n\r\n", "")
    assert list(exporter.sheets(nothing)[0].values) == [("n",)]


def test_a_long_value_is_whole_or_fails_the_export(database, exporter):
    exporter.load(database.url, add_wide(database, 1, 600_000))
    first = select("wide", "body", limit=1)
    assert exporter.text(first, "out.csv") == "body\r\n" + "0" * 600_000 + "\r\n"
    assert "longer than a spreadsheet's cell" in exporter.run(first, "out.xlsx", status=1).stderr
    text = "hex(zeroblob(2200000))" if database.engine == "sqlite" else "repeat('0', 4400000)"
    database.execute(f"CREATE VIEW wider AS SELECT d, {text} AS body FROM digits")
    exporter.load(database.url, {"wider": resource({"body": {"type": "string"}}, key="d")})
    assert "too long to export" in exporter.run(select("wider", "body", limit=1), "longer.csv", status=1).stderr
    assert exporter.files() == ["out.csv"]


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.xlsx"])
@pytest.mark.parametrize(
    ("limit", "words"), [({"max_rows": 9999}, "9999 rows"), ({"max_bytes": 20_000}, "20000 bytes")]
)
def test_an_export_that_is_cut_short_leaves_no_file(numbers, exporter, name, limit, words):
    exporter.load(numbers.url, NUMBERS, exports=limit)
    (exporter.folder / name).write_text("yesterday's")
    assert words in exporter.run(ALL_NUMBERS, name, status=1).stderr
    assert (exporter.files(), (exporter.folder / name).read_text()) == ([name], "yesterday's")
    end = exporter.records()[-1]
    assert (end["stage"], end["truncated"], end["error"]["error"]) == ("failed", True, "too_costly")
    assert 0 < end["row_count"] < 10_000


def test_a_limit_that_is_met_exactly_or_is_the_plans_own_is_no_failure(numbers, exporter):
    exporter.load(numbers.url, NUMBERS, exports={"max_rows": 10_000})
    assert "10000 rows" in exporter.run(ALL_NUMBERS, "-").stderr
    assert "3000 rows" in exporter.run(ALL_NUMBERS | {"limit": 3000}, "-").stderr
    exporter.run(ALL_NUMBERS | {"limit": 3000}, "-", "--max-rows", 2999, status=1)
    assert "from 1 to 10000" in exporter.run(ALL_NUMBERS | {"limit": 10_001}, "-", status=1).stderr


def test_what_a_pipe_got_of_a_failed_export_does_not_parse(numbers, exporter):
    exporter.load(numbers.url, NUMBERS, exports={"max_rows": 5000})
    with pytest.raises(csv.Error, match="unexpected end"):
        list(csv.reader(io.StringIO(exporter.run(ALL_NUMBERS, "-", status=1).stdout), strict=True))
    *whole, last = exporter.run(ALL_NUMBERS, "-", "--format", "jsonl", status=1).stdout.splitlines()
    assert json.loads(whole[-1]) and last.startswith('"THIS EXPORT IS INCOMPLETE. An export may have 5000 rows')


def test_exports_are_for_those_whom_the_policy_names(numbers, exporter):
    exporter.load(numbers.url, NUMBERS, exports=None)
    assert "The policy has no exports" in exporter.run(ALL_NUMBERS, "out.csv", status=1).stderr
    staff = {"caller": "staff", "operator": "=", "value": True}
    exporter.load(numbers.url, NUMBERS, caller={"staff": "boolean"}, exports={"visible_when": staff})
    for caller in ("{}", '{"staff": false}'):
        assert "may not export" in exporter.run(ALL_NUMBERS, "out.csv", "--caller", caller, status=1).stderr
    assert exporter.files() == [] and {record["stage"] for record in exporter.records()} == {"rejected"}
    exporter.run(ALL_NUMBERS, "out.csv", "--caller", '{"staff": true}')


def test_no_byte_goes_out_without_an_audit_record(numbers, exporter):
    exporter.load(numbers.url, NUMBERS, audit={"file": "/dev/full"})
    assert exporter.run(ALL_NUMBERS, "-", status=3).stdout == ""


def test_a_mistake_names_its_cause(numbers, exporter):
    exporter.load(numbers.url, NUMBERS)
    assert "--format" in exporter.run(ALL_NUMBERS, "out.xls", status=2).stderr
    assert "No such file or directory" in exporter.run(ALL_NUMBERS, "absent/out.csv", status=2).stderr
    assert "No space left" in exporter.run(ALL_NUMBERS, "/dev/full", status=3).stderr
    assert "has no pages" in exporter.run(ALL_NUMBERS | {"cursor": "abc"}, "out.csv", status=1).stderr
    exporter.load(numbers.url, NUMBERS, exports={"plain_links": True})
    assert "exports.link_secret" in exporter.run(ALL_NUMBERS, "out.csv", status=2).stderr


def test_a_terminal_shows_the_progress(numbers, exporter):
    exporter.load(numbers.url, NUMBERS)
    screen, terminal = pty.openpty()
    command = [cli.BINARY, "export", "-", "-o", "out.csv"]
    subprocess.run(command, input=json.dumps(ALL_NUMBERS).encode(), stderr=terminal, cwd=exporter.folder, check=True)
    shown = os.read(screen, 4096).decode()
    os.close(screen), os.close(terminal)
    assert shown.startswith("\rquerygate: 1000 rows") and shown.endswith("\rquerygate: Exported 10000 rows.\r\n")


def test_check_reports_what_exports_newly_allow(numbers, exporter):
    def widened(before, after):
        exporter.load(numbers.url, NUMBERS, exports=before)
        exporter.policy.rename(exporter.folder / "before.yaml")
        exporter.load(numbers.url, NUMBERS, exports=after)
        return cli.run("check", "--against", "before.yaml", cwd=exporter.folder).stdout

    assert "may now export up to 1000000 rows" in widened(None, {})
    assert "max_rows rose from 10 to 11" in widened({"max_rows": 10}, {"max_rows": 11})
    assert "widened" not in widened({"max_rows": 11}, {"max_rows": 10}) + widened({}, None)


@pytest.mark.slow
def test_rows_beyond_one_sheet_go_on_in_the_next_in_little_memory(new_database, exporter):
    database = new_database()
    database.create_table("numbers", {"n": "integer"}, [[n] for n in range(1_048_580)], key="n")
    exporter.load(database.url, NUMBERS, exports={"max_rows": 2_000_000})
    exporter.run(ALL_NUMBERS, "out.xlsx", megabytes=50, timeout=600)
    _, second = openpyxl.load_workbook(exporter.folder / "out.xlsx", read_only=True).worksheets
    assert [n for (n,) in second.values] == ["n", *range(1_048_575, 1_048_580)]
