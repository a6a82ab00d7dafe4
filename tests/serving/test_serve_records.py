"""What a server leaves behind: the audit file, its log and its metrics."""

import contextlib
import http.client
import json
import resource
import subprocess
import threading

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families

from support import cli
from support.serving import (
    ANN,
    API_KEY,
    IDS,
    IDS_OF,
    QUERY,
    SECRET,
    fill_shop,
    query_call,
    read_lines,
    rpc,
    shop_policy,
    soon,
    token,
    write_policy,
)

PRIVATE = IDS | {"filters": {"column": "note", "operator": "!=", "value": "private value"}}
PROMPT = {"Querygate-Prompt": "private question"}


@contextlib.contextmanager
def traffic(server):
    """Gives the ids of the answers received so far, from clients that ask until the block or the server ends."""
    answered, finished = [], threading.Event()

    def ask(number):
        options = {"by": token(f"user{number}"), "headers": {"Querygate-Prompt": "x" * 3000 * number}}
        with contextlib.suppress(OSError, http.client.HTTPException), contextlib.closing(server.connect()) as kept:
            while not finished.is_set():
                reply = server.query(connection=kept, **options)
                assert reply.rows == IDS_OF[1]
                answered.append(reply.id)

    clients = [server.background.submit(ask, number) for number in range(6)]
    try:
        yield answered
    finally:
        finished.set()
    for client in clients:
        client.result()


def more(answered, count):
    target = len(answered) + count
    return soon(lambda: len(answered) >= target)


@pytest.mark.parametrize("sync", [False, True])
def test_no_answer_is_lost_from_the_audit_file_when_the_process_is_killed(serve, shop, sync):
    policy, sent = shop_policy(shop, audit={"file": "audit.jsonl", "sync": sync}), []
    for _ in range(2):
        server = serve(policy)
        with traffic(server) as answered:
            assert more(answered, 20)
            server.process.kill()
            server.process.wait()
        sent += answered
    server = serve(policy)
    sent.append(server.query().id)
    # The system may cut short a write that the kill interrupts. Its answer was never sent.
    whole = [line for line in server.audit_file.read_text().splitlines() if line.endswith("}")]
    assert set(sent) <= {json.loads(line)["request_id"] for line in whole}


def test_a_torn_line_never_spoils_the_next_record(serve, shop, tmp_path):
    (tmp_path / "audit.jsonl").write_text('{"time":"2026-')
    server = serve(shop_policy(shop))
    reply = server.query()
    assert json.loads(server.audit_file.read_text().splitlines()[-1])["request_id"] == reply.id


def test_rotation_under_load_loses_nothing(serve, shop):
    server = serve(shop_policy(shop))
    with traffic(server) as answered:
        for number in range(4):
            assert more(answered, 20) and soon(server.audit_file.exists)
            server.audit_file.rename(server.folder / f"audit.jsonl.{number}")
        assert more(answered, 20)
    recorded = [record["request_id"] for path in server.folder.glob("audit.jsonl*") for record in read_lines(path)]
    assert sorted(recorded) == sorted(answered)
    assert server.record_of(server.query())


def test_a_deleted_or_truncated_file_starts_again(serve, shop):
    server = serve(shop_policy(shop))
    for clear in (lambda: None, server.audit_file.unlink, lambda: server.audit_file.write_bytes(b"")):
        clear()
        reply = server.query()
        assert [record["request_id"] for record in server.audit()] == [reply.id]


def test_requests_fail_while_the_audit_file_cannot_be_opened(serve, shop):
    server = serve(shop_policy(shop))
    assert server.query().status == 200
    server.audit_file.unlink()
    server.audit_file.mkdir()
    for reply in (server.query(), server.post("/ai-query/tools/invoice_ids/call", {})):
        assert reply.refusal == (503, "unavailable") and "rows" not in reply.json
    result = server.mcp("tools/call", query_call()).json["result"]
    assert result["isError"] is True and "structuredContent" not in result
    assert server.get("/readyz").status == 503
    assert soon(lambda: "audit" in str(server.log("not_ready")))
    server.audit_file.rmdir()
    assert server.query().status == server.get("/readyz").status == 200


def test_a_write_that_is_cut_short_fails_the_request_and_spoils_no_later_record(serve, shop, tmp_path):
    (tmp_path / "audit.jsonl").write_text("{}\n" * 100_000)
    server = serve(shop_policy(shop))
    limit = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (300_100, limit[1]))
    assert [server.query().refusal for _ in range(2)] == [(503, "unavailable")] * 2
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limit)
    reply = server.query()
    assert json.loads(server.audit_file.read_text().splitlines()[-1])["request_id"] == reply.id


def test_values_can_be_left_out_of_the_audit_file(serve, shop):
    server = serve(shop_policy(shop, audit={"file": "audit.jsonl", "values": False}))
    wrong = IDS | {"filters": {"column": "status", "operator": "=", "value": "private label"}}
    for plan in (PRIVATE, wrong, '{"filters": "private and unfinished'):
        server.query(plan, headers=PROMPT)
    assert [record["stage"] for record in server.audit()] == ["executed", "rejected", "rejected"]
    assert server.audit()[0]["plan"]["filters"]["column"] == "note"
    assert "private" not in server.audit_file.read_text()


def test_a_malformed_traceparent_is_left_out(server):
    for text in ("nonsense", "00-" + "0" * 32 + "-b7ad6b7169203331-01", "ff-" + "a" * 32 + "-b7ad6b7169203331-01"):
        assert not server.record_of(server.query(headers={"traceparent": text})).get("traceparent")


def test_the_log_has_a_line_for_each_request_and_no_value_or_token(serve, shop):
    server = serve(shop_policy(shop))
    expired = token("private name", exp=1)
    replies = [
        server.query(PRIVATE, headers=PROMPT),
        server.query({"select": [{"column": "private"}]}, by=API_KEY),
        server.query(by=expired),
        server.get(f"/private?access_token={ANN}"),
        server.mcp("tools/call", {"name": "private"}),
    ]
    server.close()
    assert [(line["request_id"], line["status"]) for line in server.log("request")] == [
        (reply.id, reply.status) for reply in replies
    ]
    log = server.log_file.read_text()
    assert not [word for word in ("private", ANN[-20:], expired[-20:], API_KEY, SECRET) if word in log]
    assert ANN[-20:] not in server.audit_file.read_text() and API_KEY not in server.audit_file.read_text()


def test_a_log_that_nobody_reads_holds_up_nothing(shop, tmp_path):
    command = [cli.BINARY, "serve", "-p", write_policy(tmp_path, shop_policy(shop)), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            address = json.loads(process.stderr.readline())["url"].removeprefix("http://")
            with contextlib.closing(http.client.HTTPConnection(address, timeout=30)) as connection:
                for _ in range(800):
                    connection.request("GET", "/healthz")
                    assert connection.getresponse().read() == b'{"status":"ok"}'
            process.terminate()
            assert process.wait(30) == 0
        finally:
            process.kill()


def test_metrics_count_what_happened_and_name_nobody(serve, shop):
    server = serve(shop_policy(shop))
    for plan in (IDS, IDS, {"select": []}):
        server.query(plan)
    server.query(by=None)
    server.mcp("tools/call", query_call(plan={"select": []}))
    reply = server.get("/metrics", by=None)
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(reply.text)
        for sample in family.samples
    }
    assert [samples["querygate_requests_total", "query", status] for status in ("200", "422", "401")] == [2, 1, 1]
    assert samples["querygate_errors_total", "invalid_query_plan"] == 2
    assert samples[("querygate_rows_total",)] == 6
    assert samples["querygate_request_duration_seconds_bucket", "query", "+Inf"] == 4
    assert samples["querygate_request_duration_seconds_count", "query"] == 4
    assert samples["querygate_policy_info", server.audit()[0]["policy"]] == 1
    assert samples[("process_resident_memory_bytes",)] > 1e6
    assert '"ann"' not in reply.text and "invoices" not in reply.text
    server.edit(shop_policy(shop, server={"metrics": False}))
    assert server.get("/metrics").status == 404


def test_the_audit_report_reads_what_the_server_wrote(serve, shop):
    server = serve(shop_policy(shop))
    answered = [server.query(IDS | {"filters": {"column": "total", "operator": ">", "value": n}}) for n in range(6)]
    server.query({"select": [{"column": "totl"}]})
    report = cli.run("audit", "report", "-p", server.policy_file).stdout
    rejections, rest = report.split("Slowest plans")
    slowest, recurring = rest.split("Recurring plans")
    assert "6 executed" in rejections and "unknown_column" in rejections
    assert any(reply.id in slowest for reply in answered)
    assert "total" in recurring and "parameter" in recurring


@pytest.mark.parametrize("audited", [True, False])
def test_the_log_has_a_failures_cause_only_where_no_audit_file_does(new_database, serve, audited):
    database = fill_shop(new_database())
    server = serve({key: value for key, value in shop_policy(database).items() if audited or key != "audit"})
    database.execute("DROP TABLE tbl_billing")
    reply = server.query()
    assert reply.status == 503
    soon(lambda: server.log("request"))
    causes = [(line["request_id"], "no such table" in line["cause"]) for line in server.log("query_failed")]
    assert causes == ([] if audited else [(reply.id, True)])


def test_what_a_caller_is_told_of_the_schema_is_audited(serve, shop):
    server = serve(shop_policy(shop))
    arguments = {"search": "unpaid"}
    replies = [server.get("/ai-query/resources"), server.get("/ai-query/invoices/contract")]
    replies += [server.mcp("tools/call", {"name": "describe_query_resource", "arguments": arguments})]
    records = [server.record_of(reply) for reply in replies]
    assert {(record["stage"], record["caller"]["id"]) for record in records} == {("described", "ann")}
    assert [record["arguments"] for record in records] == [{}, {"resource": "invoices"}, arguments]
    assert server.record_of(server.get("/ai-query/payroll/contract"))["stage"] == "rejected"

    server.edit(shop_policy(shop, audit={"file": "audit.jsonl", "values": False}))
    record = server.record_of(server.post("/ai-query/tools/describe_query_resource/call", arguments))
    assert record["tool"] == "describe_query_resource" and "arguments" not in record
    server.edit(shop_policy(shop, audit={"file": "/dev/full"}))
    assert server.post("/ai-query/tools/describe_query_resource/call", {}).status == 503


@pytest.mark.parametrize("file", ["-", "/dev/stdout"])
def test_records_can_go_to_standard_output(shop, tmp_path, file):
    policy_file = write_policy(tmp_path, shop_policy(shop, audit={"file": file}))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([cli.BINARY, "serve", "-p", policy_file, "--listen", "127.0.0.1:0"], **pipes) as process:
        try:
            url = json.loads(process.stderr.readline())["url"] + QUERY
            headers = {"Authorization": f"Bearer {ANN}", "Querygate-Prompt": "long" * 5000}
            reply = httpx2.post(url, json=IDS, headers=headers, trust_env=False)
            assert json.loads(process.stdout.readline())["request_id"] == reply.headers["X-Request-Id"]
            process.stdout.close()
            assert httpx2.post(url, json=IDS, headers=headers, trust_env=False).status_code == 503
        finally:
            process.kill()

    # Where standard output carries answers, they go to standard error.
    call = json.dumps(rpc("tools/call", query_call()))
    done = cli.run("mcp", "-p", policy_file, "--caller", '{"tenant_id": 1}', stdin=call + "\n")
    assert (json.loads(done.stdout)["id"], json.loads(done.stderr)["stage"]) == (1, "executed")
