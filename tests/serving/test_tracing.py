"""Spans for OpenTelemetry, and a request's id in the database's own log."""

import json
import re

import pytest

from support import cli
from support.collector import Collector, attributes_of
from support.serving import IDS, IDS_OF, fill_shop, query_call, shop_policy, soon, token, write_policy
from support.workloads import ALL_ITEMS, add_items, policy, resource, select, where

TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
TRACEPARENT = f"00-{TRACE}-{PARENT}-01"
SERVER, CLIENT, ERROR = 2, 3, 2


@pytest.fixture
def collector():
    with Collector() as started:
        yield started


def traced(database, collector, **settings):
    return shop_policy(database, tracing={"endpoint": collector.url} | settings)


def tree(collector, root):
    assert soon(lambda: root in [span.name for span in collector.spans()]), collector.bodies
    (top,) = [span for span in collector.spans() if span.name == root]
    return top, [span for span in collector.spans() if span.parent_span_id == top.span_id]


def test_a_request_has_a_span_for_its_compile_and_one_for_its_statement(serve, database, collector):
    server = serve(traced(fill_shop(database), collector, service_name="shop", headers={"X-Key": "k"}))
    reply = server.query(headers={"traceparent": TRACEPARENT})
    request, (compiling, statement) = tree(collector, "POST /ai-query/{resource}/query")
    assert {span.trace_id.hex() for span in collector.spans()} == {TRACE}
    assert (request.parent_span_id.hex(), request.kind, statement.kind) == (PARENT, SERVER, CLIENT)
    assert (compiling.name, statement.name) == ("compile", "SELECT tbl_billing")
    times = [request.start_time_unix_nano, compiling.end_time_unix_nano, statement.start_time_unix_nano]
    assert sorted(times := [*times, statement.end_time_unix_nano, request.end_time_unix_nano]) == times
    assert (
        attributes_of(request).items() >= {"http.response.status_code": 200, "querygate.request_id": reply.id}.items()
    )
    expected = {"db.system.name": database.engine.replace("postgres", "postgresql"), "db.response.returned_rows": 3}
    expected |= {"db.query.text": server.record_of(reply)["sql"], "db.collection.name": "tbl_billing"}
    if database.server:
        expected |= {"server.address": "127.0.0.1", "server.port": database.server.port}
        assert database.server.password not in "".join(collector.bodies)
    assert attributes_of(statement).items() >= expected.items()
    assert (attributes_of(collector.batches()[0].resource), collector.headers["X-Key"]) == (
        {"service.name": "shop"},
        "k",
    )


def test_an_mcp_call_joins_the_trace_in_its_meta(serve, shop, collector):
    server = serve(traced(shop, collector))
    server.mcp("tools/call", query_call(plan={"select": ["totl"]}) | {"_meta": {"traceparent": TRACEPARENT}})
    call, (compiling,) = tree(collector, "tools/call query_data")
    assert (call.trace_id.hex(), call.parent_span_id.hex(), call.status.code) == (TRACE, PARENT, ERROR)
    expected = {"mcp.method.name": "tools/call", "gen_ai.tool.name": "query_data", "error.type": "tool_error"}
    assert attributes_of(call).items() >= (expected | {"gen_ai.operation.name": "execute_tool"}).items()
    assert attributes_of(compiling) == {"error.type": "invalid_query_plan"}


def test_no_span_holds_a_value(serve, shop, collector):
    server = serve(traced(shop, collector))
    by = token("zq_user", 1, roles=["zq_role"])
    plan = {"select": [{"column": "note", "as": "zq_alias"}], "filters": where("note", "=", "zq_value")}
    server.query(plan, by=by, headers={"Querygate-Prompt": "zq_prompt"})
    server.query(IDS, "zq_resource", by=by)
    server.post("/ai-query/tools/zq_tool/call", {}, by=by)
    for call in (query_call(plan=plan), query_call(plan={"select": ["zq_column"]}), {"name": "zq_tool"}):
        server.mcp("tools/call", call, by=by, id="zq_id")
    server.mcp("zq_method", by=by)
    server.close()
    assert len(collector.spans()) > 14 and "zq_" not in "".join(collector.bodies)


def test_nor_the_name_of_a_tenants_schema(tenants, driver, collector):
    tenants.add("zq").create_table("notes", {"id": "integer"})
    own = policy(
        tenants.source("zq"),
        {"notes": resource("id")},
        caller={"tenant": "string"},
        tracing={"endpoint": collector.url},
    )
    driver.load(own, check=True)
    driver.request("call", tool="query_data", arguments=select("notes", "id"), caller={"tenant": "zq"})
    assert [span.name for span in tree(collector, "execute_tool query_data")[1]] == ["compile", "SELECT notes"]
    assert "zq" not in "".join(collector.bodies)


def test_the_caller_decides_what_is_sampled(serve, shop, collector):
    server = serve(traced(shop, collector, sample=0))
    for traceparent in (None, TRACEPARENT[:-1] + "0", TRACEPARENT):
        server.query(headers={"traceparent": traceparent})
    server.close()
    assert len(collector.spans()) == 3


def test_a_command_sends_its_spans_before_it_ends(shop, collector, tmp_path):
    file = write_policy(tmp_path, traced(shop, collector))
    cli.run("query", "-", "-p", file, "--caller", '{"tenant_id": 1}', stdin=json.dumps({"resource": "invoices"} | IDS))
    assert [span.name for span in collector.spans()] == ["compile", "SELECT tbl_billing", "querygate run"]


def test_a_collector_that_fails_is_logged_and_costs_no_answer(serve, shop, collector):
    collector.status = 500
    server = serve(traced(shop, collector))
    assert server.query().rows == IDS_OF[1]
    assert soon(lambda: server.log("tracing_failed")) and "500" in server.log("tracing_failed")[0]["cause"]


def test_a_requests_id_reaches_the_databases_own_log(private_servers, server_engine, new_database, driver):
    """The later runs of a statement are of a prepared one."""
    database = new_database(server_engine, private_servers[server_engine])
    own = policy(database.url, add_items(database))
    if server_engine == "postgres":
        database.execute(f"ALTER DATABASE {database.name} SET log_min_duration_statement = 0")
    else:
        database.execute("SET GLOBAL log_output = 'TABLE'", "SET GLOBAL general_log = 1")
    driver.load(own, check=True)
    for number in range(8):
        assert len(driver.rows(ALL_ITEMS, request_id=f"r{number}*/'; --")) == 2
    if server_engine == "postgres":
        log = database.server.log()
    else:
        database.execute("SET GLOBAL general_log = 0")
        log = str(database.query("SELECT argument FROM mysql.general_log"))
    assert set(re.findall(r"r(\d)%2A%2F%27%3B%20--", log)) == set("01234567")
