"""A two-tenant shop behind a running `querygate serve`, and the fixtures that the serving tests share."""

import contextlib
import hashlib
import http.client
import json
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from urllib.parse import urlsplit

import jwt
import pytest
import yaml

from support.cli import BINARY
from support.workloads import eventually

SECRET = "the secret of these tests, which is long enough for HS512 as well"
API_KEY = "qg_key_of_the_reports_job"
MODERN, LEGACY = "2026-07-28", "2025-11-25"
# For what must happen, on however busy a machine.
PATIENCE = 30

INVOICES = [
    (1, 1, 100, "paid", "=1+1"),
    (2, 1, 250, "sent", 'a "quoted", split\nnote'),
    (3, 2, 900, "paid", "of the second tenant"),
    (4, 1, -40, "draft", "@later"),
    (5, 2, 70, "sent", "also of the second tenant"),
]
IDS = {"select": [{"column": "id"}], "sort": [{"column": "id"}]}
IDS_OF = {1: [{"id": 1}, {"id": 2}, {"id": 4}], 2: [{"id": 3}, {"id": 5}]}
QUERY = "/ai-query/invoices/query"


def fill_shop(database):
    columns = {"id": "integer", "tenant_id": "integer", "total": "integer", "status": "string", "note": "string"}
    database.create_table("tbl_billing", columns, INVOICES, key="id")
    database.create_table("payroll", {"id": "integer", "salary": "integer"}, [(1, 5000)], key="id")
    return database


def shop_policy(database, **settings):
    """`server` adds to the section that holds `auth`; any other setting replaces its own."""
    auth = {
        "jwt": {"secret": SECRET, "issuer": "shop", "audience": "querygate"}
        | {"claims": {"tenant_id": "org", "roles": "roles"}},
        "api_keys": [
            {"name": "reports", "sha256": hashlib.sha256(API_KEY.encode()).hexdigest(), "caller": {"tenant_id": 2}}
        ],
    }
    server = {"auth": auth} | settings.pop("server", {})
    return {
        "version": 1,
        "source": database.url,
        "caller": {"tenant_id": "integer", "roles": ["string"]},
        "limits": {"timeout_ms": 60_000},
        "audit": {"file": "audit.jsonl"},
        "server": {key: value for key, value in server.items() if value is not None},
        "resources": {
            "invoices": {
                "table": "tbl_billing",
                "description": "Customer invoices.",
                "scope": {"column": "tenant_id", "operator": "=", "value": {"caller": "tenant_id"}},
                "open": True,
                "columns": {"id": {}, "total": {}, "status": {"enum": ["draft", "sent", "paid"]}, "note": {}},
            },
            "payroll": {
                "scope": "public",
                "visible_when": {"caller": "roles", "operator": "contains", "value": "admin"},
                "columns": {"id": {"sortable": True}, "salary": {}},
            },
        },
        "tools": {"invoice_ids": {"description": "The caller's invoices.", "plan": {"resource": "invoices"} | IDS}},
    } | settings


def write_policy(folder, policy):
    """Replaces the file in one step, as a deployment would."""
    draft = folder / "draft.yaml"
    draft.write_text(policy if isinstance(policy, str) else yaml.safe_dump(policy, sort_keys=False))
    return draft.replace(folder / "querygate.yaml")


def token(sub="ann", org=1, *, key=SECRET, algorithm="HS256", headers=None, **claims):
    """A claim given as None is left out."""
    claims = {"iss": "shop", "aud": "querygate", "sub": sub, "org": org, "exp": int(time.time()) + 86400} | claims
    return jwt.encode({name: value for name, value in claims.items() if value is not None}, key, algorithm, headers)


ANN, BOB, ADMIN = token(), token("bob", 2), token("root", 1, roles=["admin"])


def rpc(method, params=None, *, revision=MODERN, id=1):
    """An MCP message in the form of its revision."""
    params = dict(params or {})
    if revision >= MODERN:
        params["_meta"] = params.get("_meta", {}) | {
            "io.modelcontextprotocol/protocolVersion": revision,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
    return {"jsonrpc": "2.0", "method": method, "params": params} | ({} if id is None else {"id": id})


def query_call(resource="invoices", plan=IDS):
    return {"name": "query_data", "arguments": {"resource": resource} | plan}


def mcp_headers(message, revision):
    headers = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": revision}
    if revision >= MODERN:
        headers |= {"Mcp-Method": message["method"], "Mcp-Name": message["params"].get("name")}
    return headers


def read_lines(path):
    """The finished lines of a JSON Lines file that may still be growing."""
    return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1] if line] if path.exists() else []


def soon(condition):
    return eventually(condition, PATIENCE)


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @classmethod
    def read(cls, response):
        return cls(response.status, response.headers, response.read().decode())

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def rows(self):
        assert self.status == 200, self.text
        return self.json["rows"]

    @property
    def refusal(self):
        return self.status, self.json.get("error")

    @property
    def id(self):
        return self.headers["X-Request-Id"]


class Served:
    """A server on a free port of loopback. `tls` is the client's context, for a policy with `server.tls`."""

    def __init__(self, folder, policy, *arguments, tls=None):
        self.folder, self.policy, self.tls = folder, policy, tls
        self.policy_file = write_policy(folder, policy)
        self.audit_file, self.log_file = folder / "audit.jsonl", folder / f"log-{time.monotonic_ns()}.jsonl"
        self.background = ThreadPoolExecutor(64)
        with self.log_file.open("wb") as log:
            command = [BINARY, "serve", "-p", self.policy_file, "--listen", "127.0.0.1:0", *arguments]
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        soon(lambda: b"\n" in self.log_file.read_bytes() or self.process.poll() is not None)
        if b'"listening"' not in self.log_file.read_bytes():
            self.process.kill()
            self.process.wait()
            pytest.fail(f"serve did not start: {self.log_file.read_text()}")
        self.url = self.log("listening")[0]["url"]
        self.port = urlsplit(self.url).port

    def close(self):
        """A server that crashed, or that cannot drain, fails the test."""
        killed = self.process.returncode == -9
        self.process.terminate()
        try:
            assert self.process.wait(PATIENCE) == 0 or killed, self.log_file.read_text()[-3000:]
        finally:
            self.process.kill()
            self.background.shutdown()

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE, context=self.tls)
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def socket(self):
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE)

    def send(self, connection, method, path, body=None, *, by=ANN, headers=None):
        """A header given as None is left out, and so is the credential."""
        headers = {"Authorization": by and f"Bearer {by}", "Content-Type": "application/json"} | (headers or {})
        payload = json.dumps(body) if isinstance(body, dict | list) else body
        connection.request(method, path, payload, {name: value for name, value in headers.items() if value is not None})

    def request(self, method, path, body=None, *, connection=None, **options):
        with contextlib.nullcontext(connection) if connection else contextlib.closing(self.connect()) as used:
            self.send(used, method, path, body, **options)
            return Reply.read(used.getresponse())

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body, **options):
        return self.request("POST", path, body, **options)

    def query(self, plan=IDS, resource="invoices", **options):
        return self.post(f"/ai-query/{resource}/query", plan, **options)

    def mcp(self, method, params=None, *, revision=MODERN, id=1, headers=None, **options):
        message = rpc(method, params, revision=revision, id=id)
        return self.post("/mcp", message, headers=mcp_headers(message, revision) | (headers or {}), **options)

    def log(self, event):
        return [line for line in read_lines(self.log_file) if line["event"] == event]

    def audit(self):
        return read_lines(self.audit_file)

    def record_of(self, reply):
        (record,) = [record for record in self.audit() if record["request_id"] == reply.id]
        return record

    def metric(self, sample):
        lines = dict(line.rsplit(" ", 1) for line in self.get("/metrics", by=None).text.splitlines())
        return float(lines.get(sample, 0))

    def edit(self, policy, event="policy_reloaded"):
        """Changes the policy file, and gives the log's line about it."""
        before = len(self.log(event))
        write_policy(self.folder, policy)
        assert soon(lambda: len(self.log(event)) > before), self.log_file.read_text()[-3000:]
        return self.log(event)[-1]


class Turnstile:
    """A PostgreSQL view, `held`, whose statements wait until the test lets them go."""

    def __init__(self, database):
        self.database = database
        database.execute(
            "CREATE VIEW held AS SELECT id FROM payroll WHERE pg_advisory_xact_lock_shared(1)::text = ''",
            "SELECT pg_advisory_lock(1)",
        )

    def policy(self, **settings):
        policy = shop_policy(self.database, **settings)
        policy["resources"]["held"] = {"scope": "public", "open": True, "key": "id", "columns": {"id": {}}}
        return policy

    def waiting(self):
        here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        return self.database.query(f"SELECT count(*) FROM pg_locks WHERE NOT granted AND {here}")[0][0]

    def holds(self, count):
        return soon(lambda: self.waiting() == count)

    def open(self):
        self.database.execute("SELECT pg_advisory_unlock_all()")


@pytest.fixture(scope="module")
def shop(new_module_database):
    return fill_shop(new_module_database("sqlite"))


@pytest.fixture(scope="module")
def server(shop, tmp_path_factory):
    """The shop as it comes, for the tests that change nothing."""
    with contextlib.closing(Served(tmp_path_factory.mktemp("served"), shop_policy(shop))) as served:
        yield served


@pytest.fixture
def serve(tmp_path):
    """`serve(policy, *arguments)` starts a server that lasts for the test."""
    with contextlib.ExitStack() as stack:
        yield lambda *given, **options: stack.enter_context(contextlib.closing(Served(tmp_path, *given, **options)))


@pytest.fixture
def turnstile(new_database, serve):
    """It asks for `serve` so that it opens before any server has to drain."""
    turnstile = Turnstile(fill_shop(new_database("postgres")))
    yield turnstile
    turnstile.open()
