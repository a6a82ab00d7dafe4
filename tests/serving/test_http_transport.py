"""HTTP/1.1 itself: framing, limits on size and time, TLS, and what keeps web pages out."""

import contextlib
import http.client
import json
import signal
import ssl
import time

import pytest

from support import cli
from support.certificates import Authority
from support.serving import ANN, IDS, IDS_OF, QUERY, Reply, shop_policy, soon, write_policy

BODY = json.dumps(IDS).encode()
HEAD = f"POST {QUERY} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {ANN}\r\n".encode()
WHOLE = HEAD + b"Content-Length: %d\r\n\r\n" % len(BODY) + BODY


def reply_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return Reply.read(response)


def exchange(server, data):
    with server.socket() as connection:
        connection.sendall(data)
        return reply_on(connection)


def read_to_end(connection):
    return b"".join(iter(lambda: connection.recv(65536), b""))


def test_requests_sent_together_are_answered_in_order(server):
    with server.socket() as connection:
        connection.sendall(WHOLE + b"GET /healthz HTTP/1.1\r\n\r\n" + WHOLE + b"GET /nothing HTTP/1.0\r\n\r\n")
        statuses = [part[:3] for part in read_to_end(connection).split(b"HTTP/1.1 ")[1:]]
    assert statuses == [b"200", b"200", b"200", b"404"]


def test_a_request_may_arrive_in_pieces_or_in_chunks(server):
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (BODY[:9], BODY[9:], b""))
    for request in (WHOLE, HEAD + b"Transfer-Encoding: chunked\r\n\r\n" + chunks):
        with server.socket() as connection:
            for start in range(0, len(request), 7):
                connection.sendall(request[start : start + 7])
                time.sleep(0.001)
            assert reply_on(connection).rows == IDS_OF[1]


def test_expect_continue(server):
    with server.socket() as connection:
        connection.sendall(HEAD + b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(BODY))
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(BODY)
        assert reply_on(connection).rows == IDS_OF[1]


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (b"not http at all\r\n\r\n", 400),
        (HEAD + b"Content-Length: -1\r\n\r\n", 400),
        (HEAD + b"Content-Length: 2\r\nContent-Length: 3\r\n\r\n{} ", 400),
        (HEAD + b"Content-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", 400),
        (HEAD + b"Transfer-Encoding: chunked\r\nContent-Length: 2\r\n\r\n0\r\n\r\n", 400),
        (HEAD + b"Transfer-Encoding: gzip\r\n\r\n", 400),
        (HEAD + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
        (HEAD + b"Content-Length: 100000000\r\n\r\n", 413),
        (HEAD + b"Transfer-Encoding: chunked\r\n\r\n" + (b"10000\r\n" + b" " * 0x10000 + b"\r\n") * 9, 413),
        (HEAD + b"X-Long: " + b"a" * 40_000 + b"\r\n\r\n", 431),
        (HEAD + b"".join(b"X-%d: a\r\n" % number for number in range(101)) + b"\r\n", 431),
        (HEAD + b"".join(b"X-%d: %s\r\n" % (number, b"a" * 3000) for number in range(20)) + b"\r\n", 431),
        (b"GET /" + b"a" * 40_000, 431),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_a_request_that_cannot_be_read_is_told_why_and_ends_the_connection(server, data, status):
    reply = exchange(server, data)
    assert (reply.status, reply.headers["Connection"]) == (status, "close")
    assert reply.json["message"]
    assert server.query().rows == IDS_OF[1]


def test_the_body_limit_is_exact(serve, shop):
    server = serve(shop_policy(shop, server={"max_body_bytes": 2000}))
    assert server.query(BODY.ljust(2000)).rows == IDS_OF[1]
    refused = server.query(BODY.ljust(2001))
    assert refused.refusal == (413, "body_too_large") and "2000" in refused.json["message"]


def test_slow_and_silent_clients_are_dropped(serve, shop):
    server = serve(shop_policy(shop, server={"read_timeout_ms": 1500, "idle_timeout_ms": 1500}))
    with server.socket() as silent, server.socket() as idle, server.socket() as stalled, server.socket() as dripping:
        idle.sendall(WHOLE)
        stalled.sendall(WHOLE[:-5])
        dripping.sendall(HEAD + b"X-Slow: ")
        dripping.settimeout(0.05)

        def drip():
            dripping.sendall(b"a")
            with contextlib.suppress(TimeoutError):
                return dripping.recv(100).startswith(b"HTTP/1.1 408")

        assert soon(drip)
        assert reply_on(stalled).refusal == (408, "request_timeout")
        assert read_to_end(silent) == b""
        assert read_to_end(idle).startswith(b"HTTP/1.1 200")


def test_a_client_that_never_reads_is_dropped(serve, shop):
    server = serve(shop_policy(shop, server={"read_timeout_ms": 1500}))
    with server.socket() as deaf:
        deaf.sendall(b"GET /ai-query/openapi.json HTTP/1.1\r\n\r\n" * 1000)
        assert soon(lambda: server.metric("querygate_connections") == 1)


def test_half_sent_requests_hold_no_worker(serve, shop):
    server = serve(shop_policy(shop, server={"workers": 1, "read_timeout_ms": 60_000}))
    with contextlib.ExitStack() as stack:
        for _ in range(200):
            stack.enter_context(server.socket()).sendall(WHOLE[:-5])
        assert server.query().rows == IDS_OF[1]


def test_connections_past_the_limit_get_503(serve, shop):
    server = serve(shop_policy(shop, server={"max_connections": 2}))
    with contextlib.closing(server.connect()) as first, contextlib.closing(server.connect()) as second:
        assert [server.query(connection=each).status for each in (first, second)] == [200, 200]
        refused = server.query()
        assert refused.refusal == (503, "unavailable") and refused.headers["Retry-After"] == "1"
        assert server.query(connection=first).status == 200
    assert soon(lambda: server.query().status == 200)


def test_tls_and_a_renewed_certificate(serve, shop, authority, tmp_path):
    own = Authority(tmp_path)
    certificate, key = own.issue("127.0.0.1")
    policy = shop_policy(shop, server={"tls": {"certificate": certificate.name, "key": key.name}})
    server = serve(policy, tls=ssl.create_default_context(cafile=own.certificate))
    assert server.url.startswith("https://") and server.query().rows == IDS_OF[1]
    assert server.get("/.well-known/oauth-protected-resource").json["resource"] == f"{server.url}/mcp"
    with pytest.raises((ConnectionError, http.client.HTTPException)):
        exchange(server, WHOLE)

    def serial():
        with contextlib.closing(server.connect()) as connection:
            connection.connect()
            return connection.sock.getpeercert()["serialNumber"]

    before = serial()
    own.issue("127.0.0.1")
    server.process.send_signal(signal.SIGHUP)
    assert soon(lambda: serial() != before)


def test_unusable_tls_files_are_named(shop, tmp_path):
    policy = write_policy(tmp_path, shop_policy(shop, server={"tls": {"certificate": "absent.crt", "key": "a.key"}}))
    done = cli.run("serve", "-p", policy, "--listen", "127.0.0.1:0")
    assert done.returncode == 2 and "absent.crt" in done.stderr and "No such file" in done.stderr


@pytest.mark.parametrize("path", [QUERY, "/mcp"])
def test_other_origins_and_hosts_are_refused(server, path):
    for origin in ("https://page.example", "null", "http://127.0.0.1:1"):
        refused = server.post(path, IDS, headers={"Origin": origin})
        assert refused.refusal == (403, "origin_not_allowed")
        assert "Access-Control-Allow-Origin" not in refused.headers
    for host in ("page.example", f"page.example:{server.port}", "localhost.page.example"):
        headers = {"Host": host, "Origin": f"http://{host}"}
        assert server.post(path, IDS, headers=headers).refusal == (403, "host_not_allowed")
    assert server.post(path, IDS, headers={"Host": 'a"b'}).status == 400
    assert server.post(path, IDS, headers={"Origin": server.url}).status != 403


def test_listed_origins_and_hosts_are_let_in(serve, shop):
    settings = {"allowed_origins": ["https://app.example"], "allowed_hosts": ["data.example"]}
    server = serve(shop_policy(shop, server=settings))
    page = {"Origin": "https://app.example", "Host": "data.example:8443"}
    preflight = server.request("OPTIONS", "/mcp", by=None, headers=page | {"Access-Control-Request-Method": "POST"})
    assert preflight.status == 204 and "Mcp-Method" in preflight.headers["Access-Control-Allow-Headers"]
    for reply in (preflight, server.query(headers=page), server.query(by=None, headers=page)):
        assert reply.headers["Access-Control-Allow-Origin"] == "https://app.example"
        assert "WWW-Authenticate" in reply.headers["Access-Control-Expose-Headers"]
        assert "Origin" in reply.headers["Vary"]
    assert server.query(headers=page | {"Origin": "http://app.example"}).status == 403
