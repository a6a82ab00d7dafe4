"""What a healthy Trino never sends, from a scripted stand-in on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

PLAN = {"resource": "t", "select": [{"column": "n"}]}
NUMBERS = [{"name": "n", "type": "bigint"}]
HANG = object()


def page(rows=None, more=False, columns=NUMBERS, **others):
    body = {"id": "q", "columns": columns, "stats": {"state": "RUNNING" if more else "FINISHED"}}
    # An address that nothing answers at: the gate must keep to the one in its URL.
    following = {"nextUri": "http://coordinator.invalid:1/v1/statement/executing/q/1"} if more else {}
    return 200, body | ({"data": rows} if rows else {}) | following | others


def texts(*rows):
    return page(rows, columns=[{"type": "varchar"}] * len(rows[0]))


class Scripted(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked.append(self.command)
        reply = (204, "") if self.command == "DELETE" else self.server.replies.pop(0)
        if reply is HANG:
            self.rfile.read()
            return
        status, body, *headers = reply
        text = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for header in [("Content-Length", len(text)), *headers]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def ask(module_driver):
    """Runs a plan against these replies. Gives the gate's reply, and the methods of its requests."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.asked, server.replies = [], [texts(["s", "t", "BASE TABLE"]), texts(["s", "t", "n", "bigint", "NO", ""])]
        source = f"trino://u@127.0.0.1:{server.server_port}/c/s"
        resource = {"scope": "public", "columns": {"n": {}}}
        module_driver.load({"version": 1, "source": source, "resources": {"t": resource}}, check=True)

        def run(*replies, **options):
            server.asked, server.replies = [], list(replies)
            return module_driver.run(PLAN, **{"timeout_ms": 30_000} | options), " ".join(server.asked)

        yield run
        server.shutdown()


def test_pages_with_and_without_rows_are_joined(ask):
    reply, asked = ask(page(more=True, columns=None), page([[1]], True), page(more=True), page([[2]]))
    assert (reply["rows"], asked) == ([{"n": 1}, {"n": 2}], "POST GET GET GET")


@pytest.mark.parametrize("status", [429, 502, 503, 504])
def test_a_busy_server_is_asked_again(ask, status):
    reply, asked = ask((status, ""), page([[1]], True), (status, ""), page([[2]]))
    assert (reply["rows"], asked) == ([{"n": 1}, {"n": 2}], "POST POST GET GET")


def test_retry_after_is_heeded_within_the_deadline(ask):
    reply, asked = ask((429, "", ("Retry-After", 3600)), timeout_ms=1000)
    assert (reply["error"], asked) == ("timeout", "POST")


def test_retries_come_to_an_end(ask):
    reply, asked = ask(*[(503, "")] * 11)
    assert reply["error"] == "unavailable" and "503" in reply["detail"] and asked.count("POST") == 11


def test_the_rest_is_cancelled_at_the_cap(ask):
    reply, asked = ask(page([[1], [2], [3], [4]], True), max_rows=2)
    assert (reply["row_count"], reply["truncated"], asked) == (2, True, "POST DELETE")


@pytest.mark.parametrize("option, outcome", [("timeout_ms", "timeout"), ("cancel_after_ms", "cancelled")])
def test_a_page_that_never_comes_cancels_the_query(ask, option, outcome):
    reply, asked = ask(page([[1]], True), HANG, **{option: 1500})
    assert (reply["error"], asked) == (outcome, "POST GET DELETE")


@pytest.mark.parametrize(
    "last",
    [
        page(error={"errorName": "REMOTE_HOST_GONE", "message": "secret_table"}),
        page(stats={"state": "FAILED"}),
        page(nextUri="nowhere"),
        page(data={"segments": []}),
        page([[1, 2]]),
        page([[{"a": 1}]]),
        page([[1.5]]),
        (200, '{"id": "q", "data": [[2], [3'),
        (200, "<html>secret_table</html>"),
        (200, {}),
        (302, "", ("Location", "/elsewhere")),
        (410, "secret_table"),
        (500, "secret_table"),
    ],
)
def test_a_result_that_breaks_off_gives_no_rows(ask, last):
    reply, _ = ask(page([[1]], True), last)
    assert reply.pop("detail") and reply["error"] == "unavailable"
    assert "rows" not in reply and "secret_table" not in json.dumps(reply)


@pytest.mark.parametrize(
    "url, cause",
    [
        ("u:hunter2@127.0.0.1:1/c", "trino://user@host"),
        ("127.0.0.1:1/c/s", "trino://user@host"),
        ("u:hunter2@127.0.0.1:99999/c/s", "trino://user@host"),
        ("u:hunter2@127.0.0.1:1/c/s?ssl=false", "needs it true"),
        ("127.0.0.1:1/c/s?token=hunter2&ssl=false", "needs it true"),
        ("u:hunter2@127.0.0.1:1/c/s?token=hunter2", "not both"),
        ("u@127.0.0.1:1/c/s?password=hunter2", "ssl, ssl-ca and token"),
        ("u@127.0.0.1:1/c/s?ssl=true&ssl=false", "each once"),
    ],
)
def test_a_bad_url_is_explained_without_its_secret(driver, url, cause):
    reply = driver.load({"version": 1, "source": f"trino://{url}", "resources": {"t": {"scope": "public"}}})
    assert cause in reply["detail"] and "hunter2" not in json.dumps(reply)
