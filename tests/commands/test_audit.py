"""The audit file that commands write, and what `audit report` makes of it."""

import datetime as dt
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from support.invoices import LONG_REVENUE, NORTH, REVENUE, SOUTH, Invoices
from support.workloads import select, where


@pytest.fixture
def shop(tmp_path):
    return Invoices(tmp_path)


def totals(*conditions):
    filters = {"operator": "and", "conditions": list(conditions)}
    return select("invoices", "invoice_id", "total", filters=filters, sort=[{"column": "invoice_id"}])


def report_on(shop, records, *options):
    return shop.run("audit", "report", "-", *options, stdin="".join(json.dumps(each) + "\n" for each in records)).stdout


def paste_tools(shop):
    report = shop.run("audit", "report").stdout
    entry = report[report.index("\ntools:\n") :]
    shop.policy_file.write_text(shop.policy_file.read_text() + entry)
    return yaml.safe_load(entry)["tools"]


def test_a_record_of_an_answer(shop):
    prompt = 'What did we "earn"?\n{"stage": "forged"}'
    shop.run("query", REVENUE, *NORTH, "--prompt", prompt, "--max-rows", 2, "--now", "2001-01-01")
    (record,) = shop.records()
    expected = {
        "stage": "executed",
        "caller": {"id": "north", "tenant_id": 1},
        "prompt": prompt,
        "plan": LONG_REVENUE,
        "row_count": 2,
        "truncated": True,
    } | shop.json("explain", REVENUE, *NORTH, "--max-rows", 2)
    assert {key: record[key] for key in expected} == expected
    assert re.fullmatch("[0-9a-f]{64}", record["policy"])
    assert record["request_id"] and record["duration_ms"] > 0
    assert abs(dt.datetime.now(dt.UTC) - dt.datetime.fromisoformat(record["time"])) < dt.timedelta(minutes=10)


def test_each_request_has_one_final_record(shop):
    shop.run("call", "query_data", (shop.folder / REVENUE).read_text(), *NORTH)
    shop.run("query", "refused.json", *NORTH, status=1)
    shop.run("query", REVENUE, status=1)
    shop.run("call", "absent", status=1)
    shop.query(shop.add_endless_view(), "--timeout-ms", 50, status=3)
    records = shop.records()
    assert [(each["stage"], each.get("tool"), each.get("error", {}).get("error")) for each in records] == [
        ("executed", "query_data", None),
        ("rejected", None, "invalid_query_plan"),
        ("rejected", None, "caller_incomplete"),
        ("rejected", "absent", "unknown_tool"),
        ("failed", None, "timeout"),
    ]
    assert len({each["request_id"] for each in records}) == 5
    assert records[0]["policy"] == records[1]["policy"] != records[4]["policy"]

    report = shop.run("audit", "report").stdout
    assert re.match(r"5 requests from \S+ to \S+: 1 executed, 3 rejected, 1 failed\.\n", report)
    rejections, failures = report.split("Failures by code")
    codes = ["caller_incomplete", "unknown_column", "unknown_tool", "value_not_in_enum"]
    assert re.findall(r"^ +1  (\w+)", rejections, re.MULTILINE) == codes
    assert re.findall(r"^ +1  (\w+)", failures, re.MULTILINE) == ["timeout"]


def test_values_can_be_left_out(shop):
    with shop.editing() as policy:
        policy["audit"] |= {"values": False, "sync": True}
    private = ("--prompt", "about Harbor", *NORTH)
    shop.query(select("customers", "name", filters=where("name", "=", "Harbor Bakery")), *private)
    shop.query(totals(where("status", "=", "Harbor")), *private, status=1)
    shop.run("query", "-", *private, stdin='{"value": "Harbor', status=1)
    assert len(shop.records()) == 3
    assert "Harbor" not in shop.audit_file.read_text()


def test_the_file_is_private(shop):
    shop.run("query", REVENUE, *NORTH)
    assert shop.audit_file.stat().st_mode & 0o007 == 0


@pytest.mark.parametrize("file", ["absent/audit.jsonl", "plans", "/dev/full"])
def test_no_record_means_no_rows(shop, file):
    with shop.editing() as policy:
        policy["audit"]["file"] = file
    done = shop.run("query", REVENUE, *NORTH, status=3)
    assert (done.stdout, file in done.stderr) == ("", True)


def test_processes_share_a_file_without_tearing_it(shop):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: shop.run("query", REVENUE, *NORTH, "--prompt", f"{n:02}" * 20_000), range(16)))
    assert sorted(int(record["prompt"][:2]) for record in shop.records()) == list(range(16))


def test_a_torn_last_line_costs_no_later_record(shop):
    shop.audit_file.write_text('{"time": "2026-01-01T00:00:00+00:00", "sta')
    shop.run("query", REVENUE, *NORTH)
    report = shop.run("audit", "report").stdout
    assert report.startswith("1 request ")
    assert "not whole records: 1, the first at line 1." in report


def test_the_slowest_plans_come_first(shop):
    records = [
        {"stage": "executed", "request_id": f"r{ms}", "duration_ms": ms, "row_count": 1, "plan": {"limit": ms}}
        for ms in (5, 900, 20, 70, 1)
    ]
    assert re.findall(r"request (r\d+)", report_on(shop, records, "--top", 3)) == ["r900", "r70", "r20"]


@pytest.mark.parametrize("depth", [98, 99, 100])
def test_the_deepest_plan_still_reaches_the_report(shop, depth):
    plan = '{"resource": "invoices", "select": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
    shop.run("query", "-", *NORTH, stdin=plan, status=1)
    assert re.match("1 request .* 1 rejected", shop.run("audit", "report").stdout)


def test_an_agents_text_stays_text_in_the_report(shop):
    issue = {"code": "unknown_column", "message": "a\x1b[2J\n    999  forged"}
    report = report_on(shop, [{"stage": "rejected", "error": {"errors": [issue, issue]}}])
    assert "\x1b" not in report
    assert re.findall(r"^ +(\d+)  (\w+)", report, re.MULTILINE) == [("1", "unknown_column")]


@pytest.mark.parametrize("values", [True, False])
def test_a_recurring_plan_becomes_a_tool_ready_to_paste(shop, values):
    with shop.editing() as policy:
        policy["audit"]["values"] = values

    def plan(statuses, least, first):
        return totals(
            where("status", "in", statuses),
            where("total", ">", least),
            where("issued_at", "between", [first, "2026-12-31"]),
        )

    shop.query(plan(["sent"], 0, "2026-01-01"), *NORTH)
    shop.query(plan(["paid", "void"], 10.5, "2026-02-01"), *SOUTH)
    assert "tools:" not in shop.run("audit", "report").stdout
    rows = json.loads(shop.query(plan(["paid"], 200, "2026-01-20"), *NORTH).stdout)["rows"]
    assert rows == [{"invoice_id": 2, "total": 400}, {"invoice_id": 3, "total": 207.5}]

    assert paste_tools(shop)["get_invoices"]["parameters"] == {
        "status": {"type": ["string"], "enum": ["draft", "sent", "paid", "void"]},
        "total": {"type": "number"},
        "issued_at_from": {"type": "date"},
        "issued_at_to": {"type": "date"},
    }
    arguments = {"status": ["paid"], "total": 200, "issued_at_from": "2026-01-20", "issued_at_to": "2026-12-31"}
    assert shop.json("call", "get_invoices", json.dumps(arguments), *NORTH)["rows"] == rows


def test_a_value_that_never_varied_stays_in_the_tool(shop):
    for window in ("today", "last_week", "last_30_days"):
        shop.query(totals(where("status", "=", "paid"), where("issued_at", "within", window)), *NORTH)
    assert paste_tools(shop)["get_invoices"]["parameters"] == {"issued_at": {"type": "window"}}
    answer = shop.json("call", "get_invoices", '{"issued_at": "this_month"}', *NORTH, "--now", "2026-03-10")
    assert answer["rows"] == [{"invoice_id": 5, "total": 180}]


def test_the_report_needs_no_database(shop):
    for _ in range(3):
        shop.run("query", REVENUE, *NORTH)
    shop.database_file.unlink()
    assert "# Ran 3 times." in shop.run("audit", "report").stdout
    shop.policy_file.unlink()
    assert "# Ran 3 times." in shop.run("audit", "report", "audit.jsonl").stdout


def test_a_report_with_nothing_to_read(shop):
    assert report_on(shop, []) == "No requests.\n"
    assert "No such file" in shop.run("audit", "report", status=2).stderr
    assert "Is a directory" in shop.run("audit", "report", "plans", status=2).stderr
    assert "no audit record" in shop.run("audit", "report", "schema.sql", status=2).stderr
    with shop.editing() as policy:
        del policy["audit"]
    assert "names no audit file" in shop.run("audit", "report", status=2).stderr
