"""The Python package: values in and out, errors, contracts and tools."""

import json
import pickle
import re
import traceback
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal, localcontext
from enum import Enum
from types import SimpleNamespace
from uuid import UUID

import pytest

from support import cli
from support.invoices import NORTH, REVENUE, Invoices
from support.package import querygate as qg
from support.package import run_python
from support.workloads import add_items, policy, resource, select, where

CALLER = {"id": "north", "tenant_id": 1}
COUNT = {"resource": "invoices", "select": [{"function": "count"}]}
TYPED = {
    "id": ("integer", 1),
    "big": ("bigint", 2**53 + 1),
    "amount": ("decimal", Decimal("0.1")),
    "whole": ("decimal", Decimal(7)),
    "ratio": ("double", Decimal("0.1")),
    "active": ("boolean", True),
    "name": ("string", "2026-01-02"),
    "day": ("date", date(2026, 1, 2)),
    "moment": ("timestamptz", datetime(2026, 1, 2, 3, 4, 5, 678901, UTC)),
    "clock": ("time", time(23, 59, 58)),
    "ref": ("uuid", UUID("123e4567-e89b-12d3-a456-426614174000")),
    "body": ("binary", b"\x00\xff"),
    "extra": ("json", {"tiers": [1, 0.5]}),
}


@pytest.fixture
def invoices(tmp_path):
    return Invoices(tmp_path)


@pytest.fixture
def gate(invoices):
    with qg.Gate.load(invoices.policy_file) as loaded:
        yield loaded


@pytest.fixture(scope="module")
def typed(engine, new_module_database):
    database = new_module_database(engine)
    rows = [[value for _, value in TYPED.values()], {"id": 2}]
    database.create_table("typed", {name: kind for name, (kind, _) in TYPED.items()}, rows, key="id")
    columns = resource(*TYPED, {"ref": {"type": "uuid"}})
    with qg.Gate.open(policy(database.url, {"typed": columns}, timezone="Asia/Kolkata")) as opened:
        yield opened


def test_values_come_back_in_pythons_types(typed):
    full, empty = typed.run(select("typed", *TYPED)).rows
    assert [(name, type(value), value) for name, value in full.items()] == [
        (name, type(value), value) for name, (_, value) in TYPED.items()
    ]
    assert full["moment"].utcoffset() == timedelta(hours=5, minutes=30)
    assert type(full["extra"]["tiers"][1]) is Decimal
    assert empty == dict.fromkeys(TYPED) | {"id": 2}


def test_values_that_came_back_can_be_sent_again(typed):
    (row,) = typed.run(select("typed", *TYPED, limit=1)).rows
    for name in TYPED.keys() - {"body", "extra"}:
        assert typed.run(select("typed", "id", filters=where(name, "=", row[name]))).rows == [{"id": 1}], name


def test_no_digit_passes_through_a_float(server_engine, new_database):
    database = new_database(server_engine)
    amounts = [Decimal("12345678901234567890.123456789012345671"), Decimal("12345678901234567890.123456789012345672")]
    database.create_table("sums", {"id": "integer", "amount": "decimal(40,18)"}, enumerate(amounts), key="id")
    with qg.Gate.open(policy(database.url, {"sums": resource("id", "amount")})) as gate, localcontext(prec=5):
        answer = gate.run(select("sums", "id", "amount", filters=where("amount", "=", amounts[1])))
    assert answer.rows == [{"id": 1, "amount": amounts[1]}]


@pytest.mark.postgres
def test_what_python_cannot_hold_stays_as_the_gate_gave_it(new_database):
    database = new_database("postgres")
    database.execute(
        "CREATE TABLE odd AS SELECT 1 AS id, 'NaN'::numeric AS nan, '-Infinity'::float8 AS low, "
        "'infinity'::date AS day, '24:00'::time AS clock"
    )
    columns = ["nan", "low", "day", "clock"]
    with qg.Gate.open(policy(database.url, {"odd": resource(*columns, key="id")})) as gate:
        (row,) = gate.run(select("odd", *columns)).rows
    assert row.pop("nan").is_nan()
    assert row == {"low": Decimal("-Infinity"), "day": "infinity", "clock": "24:00:00"}


def test_a_stored_text_is_not_read_as_what_it_resembles(new_database):
    database = new_database()
    database.execute(
        "CREATE TABLE loose (n INTEGER, m DECIMAL, day DATE)", "INSERT INTO loose VALUES ('1_0', 'inf', '2026-W01-1')"
    )
    with qg.Gate.open(policy(database.url, {"loose": resource("n", "m", "day")})) as gate:
        assert gate.run(select("loose", "n", "m", "day")).rows == [{"n": "1_0", "m": "inf", "day": "2026-W01-1"}]


def test_an_answer_is_the_commands_own(gate, invoices):
    text = (invoices.folder / REVENUE).read_text()
    answer = gate.run(json.loads(text), caller=CALLER)
    assert answer.rows[1] == {"month": "2026-02", "revenue": Decimal("207.5")}
    assert [(column.name, column.type, column.unit) for column in answer.columns] == [
        ("month", "string", ""),
        ("revenue", "number", "currency:USD"),
    ]
    assert (answer.resource, answer.truncated, answer.next_cursor) == ("invoices", False, None)
    assert answer.request_id == invoices.records()[0]["request_id"]
    assert answer.to_json() == invoices.run("query", REVENUE, *NORTH).stdout.strip()
    assert gate.run(text, CALLER).rows == gate.run(text.encode(), CALLER).rows == answer.rows
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert vars(gate.explain(text, CALLER)) == invoices.json("explain", REVENUE, *NORTH) | {"settings": {}}
    assert qg.__version__ in cli.run("--version").stdout


def test_options_reach_the_gate(gate, invoices):
    plan = select("invoices", "invoice_id", filters=where("issued_at", "within", "last_month"))
    # It is still March in UTC, the policy's zone.
    now = datetime(2026, 4, 1, 1, tzinfo=timezone(timedelta(hours=2)))
    first = gate.run(plan, CALLER, now=now, max_rows=1, timeout=float("inf"), prompt="Why\ud800", request_id="r1")
    second = gate.run(plan | {"cursor": first.next_cursor}, CALLER, now=now)
    assert (first.rows, first.truncated, second.rows) == ([{"invoice_id": 3}], True, [{"invoice_id": 4}])
    assert [invoices.records()[0][key] for key in ("prompt", "request_id")] == ["Why?", "r1"]


@pytest.mark.parametrize(
    ("options", "raised", "words"),
    [
        ({"timeout": -1}, qg.InvalidUsage, "at least 1"),
        ({"timeout": float("nan")}, qg.InvalidUsage, "at least 1"),
        ({"max_rows": -1}, qg.InvalidUsage, "at least 1"),
        ({"max_rows": 1.5}, TypeError, "float"),
        ({"source": "replica"}, qg.InvalidUsage, "source"),
        ({"now": datetime(2026, 1, 1)}, ValueError, "time zone"),
        ({"now": datetime(9999, 1, 1, tzinfo=UTC)}, ValueError, "2200"),
        ({"timeout_ms": 5}, TypeError, "timeout_ms"),
        ({"caller": "north"}, qg.InvalidUsage, "object"),
        ({"caller": {"tenant_id": object()}}, TypeError, "object cannot be written"),
        ({"caller": None}, qg.CallerIncomplete, "caller"),
    ],
)
def test_a_bad_option_is_named(gate, options, raised, words):
    with pytest.raises(raised, match=words):
        gate.run(COUNT, **{"caller": CALLER} | options)


def test_a_caller_may_hold_sets_and_enums(gate):
    role = Enum("Role", {"SUPPORT": "support"})
    assert "customer_notes" in gate.contract("invoices", CALLER | {"roles": {role.SUPPORT}}).dictionary
    assert "customer_notes" not in gate.contract("invoices", CALLER).dictionary


def test_an_enum_as_a_key_stands_for_its_value(gate):
    attribute = Enum("Attribute", {"ROLES": "roles"}, type=str)
    assert "customer_notes" in gate.contract("invoices", CALLER | {attribute.ROLES: ["support"]}).dictionary


@pytest.mark.parametrize(
    "caller, raised",
    [
        ('{"tenant_id": 1}', qg.InvalidUsage),
        ([CALLER], qg.InvalidUsage),
        (CALLER | {"tenant_id": float("nan")}, ValueError),
        (CALLER | {"id": b"u7"}, TypeError),
    ],
)
def test_a_caller_that_is_no_json_object_gets_no_rows(gate, caller, raised):
    with pytest.raises(raised):
        gate.run({"resource": "invoices", "select": [{"column": "total"}]}, caller)


def test_a_refusal_carries_every_issue(gate, invoices):
    with pytest.raises(qg.InvalidPlan) as caught:
        gate.run((invoices.folder / "refused.json").read_text(), CALLER)
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, qg.Refused) and error.code == "invalid_query_plan"
    assert [(issue.path, issue.code, issue.did_you_mean) for issue in error.issues] == [
        ("select.1.1", "unknown_column", "total"),
        ("filters.2", "value_not_in_enum", "sent"),
    ]
    assert re.search(r'\n  select.1.1: .* Did you mean "total"\?\n  filters.2: ', str(error))
    assert json.loads(error.to_json()) == invoices.json("query", "refused.json", *NORTH, status=1)


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    "plan",
    [
        COUNT | {"limit": float("nan")},
        COUNT | {"resource": "\ud800"},
        '{"resource": "\ud800"}',
        COUNT | {"filters": nested(5000)},
        '{"limit": 1e99999999999999999999999, "offset": ' + "9" * 5000 + "}",
        b"\xff\0",
        [COUNT],
        None,
    ],
    ids=range(8),
)
def test_whatever_an_agent_sends_is_refused_and_observed(invoices, plan):
    events = []
    with qg.Gate.load(invoices.policy_file, observe=events.append) as gate, pytest.raises(qg.InvalidPlan):
        gate.run(plan, CALLER)
    assert [event.stage for event in events] == ["rejected"]


def test_a_gate_may_open_without_what_does_not_fit(new_database):
    database = new_database()
    items = add_items(database)
    database.execute("ALTER TABLE items DROP COLUMN name")
    with qg.Gate.open(policy(database.url, items), partial=True) as gate:
        assert list(gate.degraded) == ["resources.items.columns.name"]
        assert gate.run(select("items", "id")).rows == [{"id": 1}, {"id": 2}]


def test_the_cause_of_a_failure_is_in_detail_alone(new_database):
    database = new_database()
    with qg.Gate.open(policy(database.url, {"things": add_items(database)["items"] | {"table": "items"}})) as gate:
        database.execute("DROP TABLE items")
        with pytest.raises(qg.Unavailable) as caught:
            gate.run(select("things", "id"))
        reply = gate.toolset().call("query_data", select("things", "id"))
    for error in caught.value, reply.error:
        assert "items" in error.detail
        assert (
            "items" not in f"{error} {error!r} {error.args} {error.to_json()} {traceback.format_exception_only(error)}"
        )
        assert json.loads(error.to_json())["request_id"] == error.request_id
    assert "items" not in f"{reply} {reply!r}"


def test_a_policy_that_does_not_load_says_where_and_why(invoices):
    invoices.policy_file.write_text(invoices.policy_file.read_text().replace("soft_delete", "soft_delet"))
    with pytest.raises(qg.InvalidPolicy, match=r'line 12, column 5: .* Did you mean "soft_delete"'):
        qg.Gate.load(invoices.policy_file)
    with pytest.raises(qg.Error, match="absent.yaml"):
        qg.Gate.load(invoices.folder / "absent.yaml")
    with pytest.raises(qg.Unavailable) as caught:
        qg.Gate.open(policy(f"sqlite:{invoices.folder}/absent.db", {"items": resource("id")}))
    assert "absent.db" in "".join(traceback.format_exception_only(caught.value))
    with pytest.raises(TypeError, match="Gate.load takes a file"):
        qg.Gate.open(str(invoices.policy_file))


def test_contracts(gate, invoices):
    assert list(gate.resources(CALLER)) == ["invoices", "customers", "products"]
    assert gate.resources(CALLER)["customers"] == "The companies that are invoiced."
    contract = gate.contract("invoices", CALLER)
    assert contract.dictionary.strip() == invoices.run("describe", "invoices", *NORTH).stdout.strip()
    assert contract.schema == invoices.json("describe", "invoices", "--json", *NORTH)
    gate.run(COUNT, CALLER)
    assert gate.fingerprint == invoices.records()[0]["policy"]
    with pytest.raises(qg.UnknownResource, match='Did you mean "invoices"'):
        gate.contract("invoice", CALLER)


@pytest.mark.parametrize("provider", ["mcp", "openai", "openai-responses", "anthropic", "gemini"])
@pytest.mark.parametrize("strict", [False, True])
def test_definitions_are_the_commands_own(gate, invoices, provider, strict):
    printed = invoices.json("tools", "--for", provider, *["--strict"] * strict, *NORTH)
    assert gate.toolset().definitions(provider, CALLER, strict=strict) == printed


@pytest.mark.parametrize(
    "changes",
    [
        {"style": "two_tools", "detail": "enumerated", "rows": "arrays"},
        {"style": "per_resource", "detail": "generic", "filter_depth": 1, "rows": "objects"},
        {"style": "table", "resources": ["products"], "max_reply_bytes": 300},
        {"style": "none", "tools": []},
    ],
)
def test_a_toolset_replaces_keys_of_the_policys_own(invoices, changes):
    with invoices.editing() as edited:
        edited["toolset"] = {"resources": ["invoices"]}
        edited["tools"] = {"how_many": {"description": "Counts invoices.", "plan": COUNT}}
    with qg.Gate.load(invoices.policy_file) as gate:
        with invoices.editing() as edited:
            edited["toolset"] |= changes
        tools = gate.toolset(**changes)
        assert tools.definitions(caller=CALLER) == invoices.json("tools", *NORTH)
        assert tools.call("how_many", None, CALLER).text == cli.run(
            "call", "how_many", "{}", *NORTH, cwd=invoices.folder
        ).stdout.rstrip("\n")


def test_a_toolset_that_does_not_fit_is_refused_at_once(gate):
    with pytest.raises(qg.InvalidUsage, match='Did you mean "invoices"'):
        gate.toolset(resources=["invoice"])
    with pytest.raises(ValueError, match="two_tools, per_resource"):
        gate.toolset(style="two")
    with pytest.raises(TypeError, match="list of names"):
        gate.toolset(resources="invoices")


def test_dispatch_answers_in_each_providers_form(gate):
    tools = gate.toolset()
    for arguments, failed in [(COUNT, False), (select("invoices", "tenant_id"), True)]:
        reply = tools.call("query_data", arguments, CALLER)
        assert (reply.is_json, reply.row_count, isinstance(reply.error, qg.InvalidPlan)) == (True, 1 - failed, failed)
        text, call = reply.text, {"id": "c1", "name": "query_data"}
        function = SimpleNamespace(name="query_data", arguments=json.dumps(arguments))
        assert tools.dispatch("openai", SimpleNamespace(id="c1", function=function), CALLER) == (
            {"role": "tool", "tool_call_id": "c1", "content": text}
        )
        assert tools.dispatch(
            "openai-responses", call | {"call_id": "c2", "arguments": function.arguments}, CALLER
        ) == ({"type": "function_call_output", "call_id": "c2", "output": text})
        assert tools.dispatch("anthropic", call | {"input": arguments}, CALLER) == (
            {"type": "tool_result", "tool_use_id": "c1", "content": text, "is_error": failed}
        )
        assert tools.dispatch("gemini", call | {"args": arguments}, CALLER) == (
            {"function_response": call | {"response": {"error" if failed else "output": text}}}
        )
        assert tools.dispatch("mcp", call | {"arguments": arguments}, CALLER) == (
            {"content": [{"type": "text", "text": text}], "isError": failed}
        )
    assert isinstance(tools.call("drop\ud800", {}, CALLER).error, qg.UnknownTool)
    for provider in "openai", "gemini":
        with pytest.raises(TypeError, match=f"no tool call in the form of {provider}"):
            tools.dispatch(provider, call | {"input": COUNT}, CALLER)


def test_the_manuals_code_runs(invoices):
    page = (cli.ROOT / "docs/python.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```$", page, re.M | re.S)
    done = run_python("".join(blocks), cwd=invoices.folder)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == re.findall(r"^ *# > (.*)", "".join(blocks), re.M) != []
