"""Usage, `query`, `explain`, `describe`, `tools` and `call`: what each prints, where, and with which exit status."""

import contextlib
import csv
import io
import json
import os
import pty
import re
import signal
import sqlite3
import subprocess
import time

import jsonschema
import pytest

from support import cli
from support.invoices import LONG_REVENUE, NORTH, NORTH_REVENUE, REVENUE, SOUTH, Invoices
from support.workloads import select, where

COMMANDS = ["init", "check", "describe", "query", "explain", "tools", "call", "mcp", "serve", "token", "test"]
SUPPORT = ("--caller", '{"tenant_id": 1, "roles": ["support"]}')
COUNT = select("invoices", {"function": "count"})


@pytest.fixture
def shop(tmp_path):
    return Invoices(tmp_path)


def on_terminal(shop, *args, no_color="1", term="xterm"):
    ours, theirs = pty.openpty()
    env = os.environ | {"NO_COLOR": no_color, "TERM": term}
    with subprocess.Popen([cli.BINARY, *args], cwd=shop.folder, env=env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        # Linux reports the end of a terminal's output as an error.
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")


def test_version_and_help():
    assert re.fullmatch(r"querygate \d+\.\d+\.\d+\n", cli.run("--version").stdout)
    done = cli.run("--help")
    assert done.returncode == 0
    assert all(re.search(rf"^  {command} ", done.stdout, re.MULTILINE) for command in [*COMMANDS, "audit"])


@pytest.mark.parametrize("command", [*COMMANDS, "audit report"])
def test_each_command_has_help_with_an_example(command):
    done = cli.run(*command.split(), "--help")
    assert done.returncode == 0
    assert f"Example:\n  querygate {command} " in done.stdout
    assert "--policy" in done.stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "Usage"),
        (["qeury"], 'Did you mean "query"?'),
        (["query"], "file is required"),
        (["audit"], "subcommand is required"),
        (["query", REVENUE, "--colour"], "--colour"),
        (["query", REVENUE, "--format", "xml"], "--format"),
        (["query", REVENUE, "--max-rows", "0"], "--max-rows"),
        (["query", REVENUE, "--timeout-ms", "soon"], "--timeout-ms"),
        (["query", REVENUE, "--now", "yesterday"], "ISO 8601"),
        (["query", REVENUE, "--now", "9999-01-01"], "1700 to 2200"),
        (["query", REVENUE, "--caller", "{tenant_id: 1}"], "caller"),
        (["query", REVENUE, "--caller", "[1]"], "JSON object"),
        (["query", REVENUE, "--caller", '{"tenant_id": 1, "tenant_id": 2}'], "tenant_id"),
        (["query", REVENUE, *NORTH, *SOUTH], "--caller"),
        (["query", REVENUE, *NORTH, "--source", "replica"], "replica"),
        (["query", "absent.json"], "absent.json: No such file"),
        (["query", "plans"], "plans: Is a directory"),
        (["query", REVENUE, "-p", "absent.yaml"], "querygate init"),
        (["tools", "--for", "nobody"], "anthropic"),
        (["check", "--update-snapshot"], "--snapshot"),
    ],
)
def test_bad_usage_names_its_cause(shop, args, cause):
    done = shop.run(*args, status=2)
    assert (done.stdout, cause in done.stderr) == ("", True), done.stderr


def test_a_result_is_one_line_of_json(shop):
    done = shop.run("query", REVENUE, *NORTH)
    assert (done.stdout.count("\n"), done.stderr) == (1, "")
    assert json.loads(done.stdout) == {
        "resource": "invoices",
        "columns": {
            "month": {"type": "string", "description": "Date the invoice was issued"},
            "revenue": {"type": "number", "unit": "currency:USD"},
        },
        "rows": NORTH_REVENUE,
        "row_count": 3,
        "truncated": False,
    }


def test_each_caller_gets_its_own_rows(shop):
    assert shop.json("query", REVENUE, *SOUTH, "--compact")["rows"] == [["2026-01", 2300], ["2026-03", 450]]


def test_paths_in_the_policy_start_at_its_folder(shop):
    policy = ("-p", "../querygate.yaml")
    for args in (["query", *policy], [*policy, "query"]):
        done = cli.run(*args, "revenue_by_month.json", *NORTH, cwd=shop.folder / "plans")
        assert json.loads(done.stdout)["rows"] == NORTH_REVENUE
    assert len(shop.records()) == 2


def test_a_table(shop):
    table = "month    revenue\n-------  -------\n2026-01      675\n2026-02    207.5\n2026-03      180\n(3 rows)\n"
    assert shop.run("query", REVENUE, *NORTH, "--format", "table").stdout == table
    assert on_terminal(shop, "query", REVENUE, *NORTH) == table


def test_a_table_aligns_wide_characters_and_shows_nulls(shop):
    shop.execute("UPDATE invoices SET customer_notes = '請求書' WHERE id = 1")
    plan = select("invoices", {"column": "customer_notes", "as": "n"}, "total", sort=[{"column": "invoice_id"}])
    shop.execute("UPDATE invoices SET customer_notes = NULL WHERE id = 2")
    lines = shop.query(plan | {"limit": 2}, *SUPPORT, "--format", "table").stdout.splitlines()
    assert lines == ["n       total", "------  -----", "請求書    275", "NULL      400", "(2 rows, truncated)"]


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_stored_text_cannot_steer_a_terminal(shop, form):
    shop.execute("UPDATE customers SET name = 'a' || char(27) || '[2J' || char(155, 8238, 13) || 'b' WHERE id = 1")
    (shop.folder / "names.json").write_text(json.dumps(select("customers", "name")))
    shown = on_terminal(shop, "query", "names.json", *NORTH, "--format", form)
    assert "Maple Clinic" in shown
    assert not set(shown) & set("\x1b\x9b\u202e\r")


@pytest.mark.parametrize(
    ("args", "coloured"),
    [
        (["query", REVENUE, *NORTH], "\x1b[1mmonth    revenue\x1b[0m\n"),
        (["check"], "\x1b[33mfilter_only\x1b[0m"),
        (["test", "tests.yaml"], "\x1b[32mok    \x1b[0m"),
        (["query", "absent\x1b[2J.json"], "\x1b[1;31mquerygate: \x1b[0m"),
    ],
)
def test_colour_is_only_for_a_terminal_that_wants_it(shop, args, coloured):
    piped = cli.run(*args, cwd=shop.folder, env={"NO_COLOR": "", "TERM": "xterm"})
    plain = on_terminal(shop, *args)
    assert "\x1b" not in piped.stdout + piped.stderr + plain + on_terminal(shop, *args, no_color="", term="dumb")
    shown = on_terminal(shop, *args, no_color="")
    assert coloured in shown
    assert re.sub(r"\x1b\[[\d;]+m", "", shown) == plain


def test_csv_keeps_text_as_text(shop):
    shop.execute(
        """UPDATE customers SET name = '=1+1' WHERE id = 1;
           UPDATE customers SET name = 'a,"b"' || char(10) || 'c' WHERE id = 2"""
    )
    done = shop.query(select("customers", "name", "country", sort=[{"column": "name"}]), *NORTH, "--format", "csv")
    rows = list(csv.reader(io.StringIO(done.stdout, newline="")))
    assert rows == [["name", "country"], ["'=1+1", "US"], ["Quarry Works", "US"], ['a,"b"\nc', "CA"]]


def test_every_format_says_when_rows_are_left_out(shop):
    capped = ("query", REVENUE, *NORTH, "--max-rows", 2)
    answer = shop.json(*capped)
    assert (answer["rows"], answer["truncated"]) == (NORTH_REVENUE[:2], True)
    assert shop.run(*capped, "--format", "table").stdout.endswith("(2 rows, truncated)\n")
    done = shop.run(*capped, "--format", "csv")
    assert done.stdout == "month,revenue\r\n2026-01,675\r\n2026-02,207.5\r\n"
    assert "truncated" in done.stderr


@pytest.mark.parametrize(
    ("now", "count"), [("2026-02-15", 2), ("2026-03-31T23:00:00", 3), ("2026-03-31T23:00:00-02:00", 0)]
)
def test_now_sets_the_clock(shop, now, count):
    plan = COUNT | {"filters": where("issued_at", "within", "this_month")}
    assert json.loads(shop.query(plan, *NORTH, "--now", now).stdout)["rows"] == [{"count": count}]


def test_source_chooses_a_replica(shop):
    (shop.folder / "replica.db").write_bytes(shop.database_file.read_bytes())
    shop.execute("DELETE FROM invoices")
    with shop.editing() as policy:
        policy |= {"source": "main", "sources": {"main": "sqlite:invoices.db", "replica": "sqlite:replica.db"}}
    assert shop.json("query", REVENUE, *NORTH)["rows"] == []
    assert shop.json("query", REVENUE, *NORTH, "--source", "replica")["rows"] == NORTH_REVENUE


@pytest.mark.parametrize("command", ["query", "explain"])
def test_a_refusal_lists_every_error_on_standard_output(shop, command):
    done = shop.run(command, "refused.json", *NORTH, status=1)
    refusal = json.loads(done.stdout)
    assert (list(refusal), done.stderr) == (["error", "message", "errors"], "")
    assert [(error["path"], error["code"], error["did_you_mean"]) for error in refusal["errors"]] == [
        ("select.1.1", "unknown_column", "total"),
        ("filters.2", "value_not_in_enum", "sent"),
    ]


@pytest.mark.parametrize("caller", ["{}", '{"tenant_id": null}', '{"tenant_id": "one"}', '{"tenantid": 1}'])
def test_an_incomplete_caller_is_refused(shop, caller):
    done = shop.run("query", REVENUE, "--caller", caller, status=1)
    assert json.loads(done.stdout)["error"] == "caller_incomplete"
    assert "tenant_id" in done.stdout + done.stderr


def test_a_timeout(shop):
    done = shop.query(shop.add_endless_view(), "--timeout-ms", 50, status=3)
    assert (done.stdout, shop.records()[0]["error"]["error"]) == ("", "timeout")
    assert "50 ms" in done.stderr or "time" in done.stderr


def awaits(process, number):
    with open(f"/proc/{process.pid}/status") as status:
        return int(re.search(r"SigBlk:\s*(\w+)", status.read())[1], 16) >> (number - 1) & 1


@pytest.mark.skipif(not os.path.exists("/proc/self/status"), reason="needs /proc")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_statement_and_is_audited(shop, stop):
    (shop.folder / "endless.json").write_text(json.dumps(shop.add_endless_view()))
    command = [cli.BINARY, "query", "endless.json", "--timeout-ms", "60000"]
    with subprocess.Popen(command, cwd=shop.folder) as process:
        while process.poll() is None and not awaits(process, stop):
            time.sleep(0.01)
        process.send_signal(stop)
    assert process.returncode == 3
    assert [record["error"]["error"] for record in shop.records()] == ["cancelled"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_result_that_cannot_be_written_is_a_failure(shop):
    with open("/dev/full", "w") as full:
        command = [cli.BINARY, "query", REVENUE, *NORTH]
        done = subprocess.run(command, cwd=shop.folder, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 3
    assert "standard output" in done.stderr


def test_explain_gives_a_statement_with_the_scope_and_runs_nothing(shop):
    statement = shop.json("explain", "-", *SOUTH, stdin=json.dumps(COUNT | {"filters": where("status", "=", "paid")}))
    assert list(statement) == ["sql", "bindings"]
    assert "paid" in statement["bindings"] and "paid" not in statement["sql"]
    with contextlib.closing(sqlite3.connect(shop.database_file)) as connection:
        assert connection.execute(statement["sql"], statement["bindings"]).fetchall() == [(2,)]
    assert shop.json("explain", "-", stdin=json.dumps(shop.add_endless_view()))["sql"]
    assert not shop.audit_file.exists() or shop.records() == []


def test_describe_lists_the_root_resources(shop):
    assert shop.run("describe").stdout.splitlines() == [
        "invoices: Customer invoices, one row per invoice.",
        "customers: The companies that are invoiced.",
        "products: The catalog that all tenants share.",
    ]
    assert list(shop.json("describe", "--json")) == ["invoices", "customers", "products"]


def test_describe_shows_what_this_caller_is_told(shop):
    dictionary = shop.run("describe", "invoices", *NORTH).stdout
    assert "invoice_id" in dictionary
    assert "customer_notes" not in dictionary and "tenant_id" not in dictionary
    assert shop.run("describe", "invoices", *SOUTH).stdout == dictionary
    assert "customer_notes" in shop.run("describe", "invoices", *SUPPORT).stdout
    assert shop.run("call", "describe_query_resource", '{"resource": "invoices"}').stdout.startswith(dictionary)


def test_describe_prints_what_the_describe_tool_gives(shop):
    for words, arguments in [
        (["--all"], {}),
        (["customers", "products"], {"resource": ["customers", "products"]}),
        (["--functions"], {"functions": True}),
    ]:
        told = shop.run("call", "describe_query_resource", json.dumps(arguments), *NORTH).stdout
        assert shop.run("describe", *words, *NORTH).stdout.strip() == told.strip() != ""


def test_describe_gives_a_schema_that_judges_plans(shop):
    good, bad = LONG_REVENUE, LONG_REVENUE | {"select": [{"column": "totals"}]}
    schema = shop.json("describe", "invoices", "--json")
    jsonschema.validate(good, schema)
    assert not jsonschema.Draft202012Validator(schema).is_valid(bad)
    generic = shop.json("describe", "invoices", "--json", "--generic")
    jsonschema.validate(good, generic)
    assert "internal_margin" in str(schema) and "internal_margin" not in str(generic)


def test_describe_weighs_the_contract(shop):
    text = shop.run("describe", "invoices", "--cost").stdout
    assert all(part in text for part in ("dictionary", "select", "filters", "depth"))
    assert shop.json("describe", "--cost", "--json")["invoices"] == shop.json(
        "describe", "invoices", "--cost", "--json"
    )


def test_describe_explains_the_language(shop):
    assert "coalesce" in shop.run("describe", "--language").stdout


@pytest.mark.parametrize(("name", "hint"), [("invoice", '"invoices"'), ("tags", "querygate describe")])
def test_describe_refuses_what_is_no_root(shop, name, hint):
    assert hint in shop.run("describe", name, status=1).stderr


@pytest.mark.parametrize(
    ("args", "schema_key"),
    [
        ([], "inputSchema"),
        (["--for", "anthropic"], "input_schema"),
        (["--for", "openai"], "parameters"),
        (["--for", "gemini"], "parameters"),
    ],
)
def test_tools_for_each_provider(shop, args, schema_key):
    tools = [tool.get("function", tool) for tool in shop.json("tools", *args, *NORTH)]
    assert [tool["name"] for tool in tools] == ["describe_query_resource", "query_data"]
    assert tools[0][schema_key]["type"] == "object"


def test_strict_tools(shop):
    assert '"strict":true' in shop.run("tools", "--for", "openai", "--strict").stdout
    assert '"strict":true' not in shop.run("tools", "--for", "openai").stdout


def test_call_takes_arguments_inline_or_from_standard_input(shop):
    plan = (shop.folder / REVENUE).read_text()
    assert shop.json("call", "query_data", plan, *NORTH)["rows"] == NORTH_REVENUE
    assert shop.json("call", "query_data", "-", *NORTH, stdin=plan)["rows"] == NORTH_REVENUE


@pytest.mark.parametrize(
    ("args", "error"),
    [
        (["query_dta"], "unknown_tool"),
        (["query_data", "{"], "invalid_query_plan"),
        (["query_data", json.dumps(select("tags", "name"))], "unknown_resource"),
        (["query_data", json.dumps(COUNT)], "caller_incomplete"),
    ],
)
def test_a_refused_call(shop, args, error):
    assert shop.json("call", *args, status=1)["error"] == error


def test_a_failed_call_shows_the_agent_no_cause(shop):
    shop.execute("CREATE VIEW broken AS SELECT abs(-9223372036854775807 - id) AS id FROM tenants")
    with shop.editing() as policy:
        policy["resources"]["broken"] = {"scope": "public", "columns": {"id": {"type": "integer"}}}
    done = shop.run("call", "query_data", json.dumps(select("broken", "id")), status=3)
    assert json.loads(done.stdout)["error"] == "unavailable"
    assert "overflow" in done.stderr and "overflow" not in done.stdout


def test_the_toolset_bounds_call(shop):
    with shop.editing() as policy:
        policy["toolset"] = {"style": "none"}
        policy["tools"] = {"count_invoices": {"description": "How many invoices there are.", "plan": COUNT}}
    assert [tool["name"] for tool in shop.json("tools", *NORTH)] == ["count_invoices"]
    assert shop.json("call", "count_invoices", *NORTH)["rows"] == [{"count": 7}]
    assert shop.json("call", "query_data", json.dumps(COUNT), *NORTH, status=1)["error"] == "unknown_tool"
