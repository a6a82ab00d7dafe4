"""The routes under the prefix, as a program in any language meets them."""

import csv
import io
import json
from urllib.parse import quote

import jsonschema
import pytest

from support import cli
from support.serving import ADMIN, BOB, IDS, IDS_OF, LEGACY, QUERY, fill_shop, query_call, shop_policy, token

TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"


def test_a_plan_gives_the_callers_rows_on_every_engine(serve, database):
    server = serve(shop_policy(fill_shop(database)))
    reply = server.query()
    assert reply.headers["Content-Type"] == "application/json"
    assert reply.headers["Cache-Control"] == "no-store"
    assert reply.json == {
        "resource": "invoices",
        "columns": {"id": {"type": "integer"}},
        "rows": IDS_OF[1],
        "row_count": 3,
        "truncated": False,
    }
    assert server.query(by=BOB).rows == IDS_OF[2]


@pytest.mark.parametrize("named", ["payroll", "absent", 7, None])
def test_the_url_overrides_the_body(server, named):
    assert server.query(IDS | {"resource": named}, by=ADMIN).rows == IDS_OF[1]


def test_a_refusal_lists_every_error(server):
    reply = server.query({"select": [{"column": "totl"}], "sort": [{"column": "nope"}], "limit": 0})
    assert reply.refusal == (422, "invalid_query_plan")
    assert [(error["path"], error["code"]) for error in reply.json["errors"]] == [
        ("select.0.column", "unknown_column"),
        ("sort.0.column", "unknown_column"),
        ("limit", "limit_out_of_range"),
    ]
    assert reply.json["errors"][0]["did_you_mean"] == "total"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"", "invalid_json"),
        (b'{"select": [', "invalid_json"),
        (b'{"select": "\xff"}', "invalid_json"),
        (b"[]", "invalid_type"),
        (b'{"select": [{"column": "id"}], "limit": 1, "limit": 2}', "duplicate_key"),
    ],
)
def test_a_body_that_is_no_plan_is_refused_and_audited(server, body, code):
    reply = server.query(body)
    assert (reply.status, reply.json["errors"][0]["code"]) == (422, code)
    assert server.record_of(reply)["stage"] == "rejected"


def test_a_body_as_an_editor_saves_it(server):
    assert server.query(b"\xef\xbb\xbf" + json.dumps(IDS, indent="\t").replace("\n", "\r\n").encode()).rows == IDS_OF[1]


@pytest.mark.parametrize(("method", "route"), [("POST", "query"), ("POST", "validate"), ("GET", "contract")])
def test_hidden_and_absent_resources_give_the_same_404(server, method, route):
    body = IDS if method == "POST" else None
    hidden, absent = (server.request(method, f"/ai-query/{name}/{route}", body) for name in ("payroll", "payrolls"))
    assert (hidden.status, hidden.text) == (absent.status, absent.text)
    assert hidden.status == 404 and hidden.headers.keys() == absent.headers.keys()
    assert "payroll" not in hidden.text and "invoices" not in hidden.text
    assert server.request(method, f"/ai-query/payroll/{route}", body, by=ADMIN).status == 200


def test_no_reply_holds_sql_or_a_drivers_words(serve, new_database):
    database = fill_shop(new_database())
    server = serve(shop_policy(database))
    replies = [server.query(), server.post("/ai-query/invoices/validate", IDS), server.query({"select": []})]
    replies += [server.get(f"/ai-query/{path}") for path in ("invoices/contract", "tools", "openapi.json")]
    database.execute("DROP TABLE tbl_billing")
    failed = server.query()
    assert failed.refusal == (503, "unavailable") and "Retry-After" in failed.headers
    assert failed.json["request_id"] == failed.id
    replies += [failed, server.mcp("tools/call", query_call()), server.post("/ai-query/tools/invoice_ids/call", {})]
    for reply in replies:
        assert not [word for word in ("tbl_billing", "SELECT", "no such table", database.name) if word in reply.text]
    assert "no such table" in server.record_of(failed)["error"]["detail"]


def test_validate_checks_a_plan_and_runs_nothing(serve, turnstile):
    server = serve(turnstile.policy())
    valid = server.post("/ai-query/held/validate", IDS)
    assert (valid.status, valid.json) == (200, {"valid": True})
    assert server.record_of(valid)["stage"] == "validated"
    wrong = {"select": [{"column": "di"}]}
    assert server.post("/ai-query/held/validate", wrong).text == server.query(wrong, "held").text


def test_resources_are_listed_per_caller(server):
    assert server.get("/ai-query/resources").json == {
        "resources": [{"name": "invoices", "description": "Customer invoices."}]
    }
    assert [each["name"] for each in server.get("/ai-query/resources", by=ADMIN).json["resources"]] == [
        "invoices",
        "payroll",
    ]


def test_the_contract_is_the_one_that_describe_prints(server):
    contract = server.get("/ai-query/invoices/contract").json
    described = cli.run("describe", "invoices", "-p", server.policy_file, "--caller", '{"tenant_id": 1}')
    assert contract["dictionary"].strip() in described.stdout and "status" in contract["dictionary"]
    jsonschema.validate({"resource": "invoices"} | IDS, contract["schema"])


@pytest.mark.parametrize("path", ["resources", "tools", "invoices/contract"])
def test_an_etag_holds_until_what_the_caller_sees_changes(serve, shop, path):
    server = serve(shop_policy(shop))
    tag = server.get(f"/ai-query/{path}").headers["ETag"]
    again = server.get(f"/ai-query/{path}", by=BOB, headers={"If-None-Match": f'"other", W/{tag}'})
    assert (again.status, again.text, again.headers["ETag"]) == (304, "", tag)
    assert "private" in again.headers["Cache-Control"]
    invoices = server.policy["resources"]["invoices"]
    server.policy["resources"] |= {"invoices": invoices | {"description": "Bills."}, "bills": invoices}
    server.edit(server.policy)
    assert server.get(f"/ai-query/{path}", headers={"If-None-Match": tag}).status == 200


@pytest.mark.parametrize("provider", ["mcp", "openai", "anthropic", "gemini"])
def test_tool_definitions_are_those_of_the_command(server, provider):
    printed = cli.run("tools", "--for", provider, "-p", server.policy_file, "--caller", '{"tenant_id": 1}')
    assert server.get(f"/ai-query/tools?for={provider}").json == {"tools": json.loads(printed.stdout)}


def test_strict_definitions_and_bad_parameters(server):
    assert any(
        tool["function"]["strict"] for tool in server.get("/ai-query/tools?for=openai&strict=true").json["tools"]
    )
    for query in ("for=other", "for=", "strict=1", "for=mcp&for=openai"):
        assert server.get(f"/ai-query/tools?{query}").refusal == (400, "bad_request")


def test_a_tool_is_called_by_name(server):
    assert server.post("/ai-query/tools/invoice_ids/call", b"", by=BOB).rows == IDS_OF[2]
    described = server.post("/ai-query/tools/describe_query_resource/call", {"resource": "invoices"})
    assert described.headers["Content-Type"].startswith("text/plain") and "total" in described.text
    assert server.post("/ai-query/tools/invoice_idz/call", {}).refusal == (404, "unknown_tool")
    assert server.post("/ai-query/tools/query_data/call", {"resource": "invoices"}).refusal[0] == 422


def test_csv_is_safe_to_open_in_a_spreadsheet(server):
    plan = IDS | {"select": [{"column": "total"}, {"column": "note"}]}
    reply = server.query(plan, headers={"Accept": "text/csv"})
    assert reply.headers["Content-Type"] == "text/csv; charset=utf-8"
    assert list(csv.reader(io.StringIO(reply.text, newline=""))) == [
        ["total", "note"],
        ["100", "'=1+1"],
        ["250", 'a "quoted", split\nnote'],
        ["-40", "'@later"],
    ]
    assert reply.headers["Querygate-Truncated"] == "false"


def test_csv_says_in_its_headers_where_the_next_page_starts(server):
    first = server.query(IDS | {"limit": 2}, headers={"Accept": "text/csv"})
    assert first.headers["Querygate-Truncated"] == "true"
    assert server.query(IDS | {"limit": 2, "cursor": first.headers["Querygate-Next-Cursor"]}).rows == [{"id": 4}]


@pytest.mark.parametrize(
    ("accept", "kind"),
    [
        ("*/*", "application/json"),
        ("application/json, text/plain, */*", "application/json"),
        ("text/html,application/xhtml+xml,*/*;q=0.8", "application/json"),
        ("text/html, */*", "application/json"),
        ("text/csv;q=0.5, application/json", "application/json"),
        ("text/csv;q=0", "application/json"),
        ("TEXT/CSV; charset=utf-8", "text/csv"),
        ("text/csv, */*", "text/csv"),
        ("application/json;q=0.1, text/*", "text/csv"),
    ],
)
def test_accept_chooses_the_format(server, accept, kind):
    assert server.query(headers={"Accept": accept}).headers.get_content_type() == kind


def test_the_prefix_is_configurable(serve, shop):
    server = serve(shop_policy(shop, server={"prefix": "/api/v1/"}))
    assert server.post("/api/v1/invoices/query", IDS).rows == IDS_OF[1]
    assert server.query().refusal == (404, "not_found")
    assert "/api/v1/{resource}/query" in server.get("/api/v1/openapi.json").json["paths"]


def test_wrong_methods_and_paths(server):
    wrong = server.get(QUERY)
    assert (wrong.status, wrong.headers["Allow"]) == (405, "POST")
    for path in ("/", "/ai-query//query", "/ai-query/a/b/query", "/ai-queryx/invoices/query", QUERY + "/"):
        assert server.post(path, IDS).refusal == (404, "not_found")
    head = server.request("HEAD", "/healthz", by=None)
    assert (head.status, head.text) == (200, "")


def test_the_toolset_bounds_http_too(serve, shop):
    server = serve(shop_policy(shop, toolset={"resources": ["invoices"]}))
    assert server.query(resource="payroll", by=ADMIN).status == 404
    server.edit(shop_policy(shop, toolset={"style": "none"}))
    assert server.query().status == 404
    assert server.get("/ai-query/resources").json == {"resources": []}
    assert server.post("/ai-query/tools/invoice_ids/call", {}).rows == IDS_OF[1]


def test_a_caller_never_comes_from_the_request(server):
    assert server.query(IDS | {"caller": {"tenant_id": 2}}).json["errors"][0]["code"] == "unknown_key"
    assert server.post(f"{QUERY}?tenant_id=2&org=2", IDS, headers={"Tenant-Id": "2"}).rows == IDS_OF[1]
    claimed = query_call() | {"caller": {"tenant_id": 2}, "_meta": {"caller": {"tenant_id": 2}}}
    assert server.mcp("tools/call", claimed).json["result"]["structuredContent"]["rows"] == IDS_OF[1]
    assert server.query(by=token(org=None)).refusal == (403, "caller_incomplete")


def test_one_read_has_the_same_scope_and_audit_record_through_every_route(serve, shop):
    prompt = "Which are mine? 100% – “all”\nof them"
    options = {"by": BOB, "headers": {"Querygate-Prompt": quote(prompt), "traceparent": TRACE}}
    in_meta = query_call() | {"_meta": {"querygate/prompt": prompt, "traceparent": TRACE}}
    server = serve(shop_policy(shop))
    replies = [
        server.query(**options),
        server.post("/ai-query/tools/query_data/call", query_call()["arguments"], **options),
        server.post("/ai-query/tools/invoice_ids/call", {}, **options),
    ]
    assert [reply.rows for reply in replies] == [IDS_OF[2]] * 3
    over_mcp = [
        server.mcp("tools/call", query_call(), **options),
        server.mcp("tools/call", query_call(), revision=LEGACY, **options),
        server.mcp("tools/call", {"name": "invoice_ids"}, **options),
        server.mcp("tools/call", in_meta, by=BOB),
    ]
    assert [reply.json["result"]["structuredContent"]["rows"] for reply in over_mcp] == [IDS_OF[2]] * 4
    as_csv = server.query(by=BOB, headers=options["headers"] | {"Accept": "text/csv"})
    assert as_csv.text == "id\r\n3\r\n5\r\n"

    local = ["-p", server.policy_file, "--caller", '{"id": "bob", "tenant_id": 2}']
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": in_meta})
    assert (
        json.loads(json.loads(cli.run("mcp", *local, stdin=message).stdout)["result"]["content"][0]["text"])["rows"]
        == IDS_OF[2]
    )

    records = server.audit()
    assert [record["request_id"] for record in records[:-1]] == [reply.id for reply in [*replies, *over_mcp, as_csv]]
    tools = [record.pop("tool", None) or None for record in records]
    assert tools == [None, "query_data", "invoice_ids", *["query_data"] * 2, "invoice_ids", "query_data", None] + [
        "query_data"
    ]
    for record in records:
        del record["time"], record["request_id"], record["duration_ms"]
    first = records[0]
    assert records == [first] * 9
    assert (first["stage"], first["prompt"], first["traceparent"], first["row_count"]) == ("executed", prompt, TRACE, 2)
    assert first["caller"] == {"id": "bob", "tenant_id": 2} and 2 in first["bindings"]


@pytest.mark.parametrize(
    ("style", "tool", "arguments"),
    [("per_resource", "query_invoices", IDS), ("table", "query_table", {"table": "invoices", "columns": ["id"]})],
)
def test_the_other_tool_styles_keep_the_scope(serve, shop, style, tool, arguments):
    server = serve(shop_policy(shop, toolset={"style": style}))
    direct = server.post(f"/ai-query/tools/{tool}/call", arguments, by=BOB)
    over_mcp = server.mcp("tools/call", {"name": tool, "arguments": arguments}, by=BOB)
    assert direct.rows == over_mcp.json["result"]["structuredContent"]["rows"] == IDS_OF[2]
    assert server.record_of(direct)["sql"] == server.record_of(over_mcp)["sql"]
