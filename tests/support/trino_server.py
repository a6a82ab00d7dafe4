"""A throw-away Trino on loopback, and databases on it that are filled through Trino's own Python client."""

import base64
import contextlib
import datetime as dt
import hashlib
import json
import math
import secrets
import time
from decimal import Decimal
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

import trino

from support.database import quoted, split_type
from support.servers import TOOLS, LocalServer, find_program, free_port

HOME = TOOLS / "trino/opt/trino-server"
ERRORS = (trino.exceptions.Error, trino.exceptions.HttpError)
TYPES = {
    "decimal": "decimal(18,4)",
    "number": "double",
    "string": "varchar",
    "text": "varchar",
    "datetime": "timestamp(6)",
    "timestamptz": "timestamp(6) with time zone",
    "time": "time(6)",
    "binary": "varbinary",
}
CATALOGS = {"memory": {"connector.name": "memory"}, "tpch": {"connector.name": "tpch"}}


class Trino(LocalServer):
    """A coordinator, or a worker of `coordinator`. The user `reader` may only read.

    With `tls`, `tls_port` takes `password` and tokens signed with `token_key`. The plain port asks for no login.
    """

    def __init__(self, tls=None, coordinator=None, catalogs=CATALOGS, settings=None, java_options=None):
        super().__init__("trino", tls)
        self.java = find_program("java", [TOOLS / "trino/bin"], "put micromamba on PATH and run `make test`")
        self.scheme, self.tls_port, self.token_key = "trino", free_port(), secrets.token_bytes(32)
        self.coordinator, self.catalogs, self.settings = coordinator or self, catalogs, settings or {}
        # The quick compiler alone starts sooner, and small tables need no more. Trino's parser keeps a cache that grows
        # with each new form of statement, and generated plans take it past a gigabyte.
        self.java_options = java_options or ["-Xmx4g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]

    def url(self, schema="default", *, user=None, password="", host=None, port=None, options="", catalog="memory"):
        return super().url(f"{catalog}/{schema}", user=user, password=password, host=host, port=port, options=options)

    def write_properties(self, name, properties):
        return self.write(name, "".join(f"{key}={value}\n" for key, value in properties.items()))

    def initialize(self):
        for folder in ("etc", "etc/catalog", "plugin"):
            (self.folder / folder).mkdir(mode=0o755)
        plugins = {catalog["connector.name"] for catalog in self.catalogs.values()}
        for name, catalog in self.catalogs.items():
            self.write_properties(f"etc/catalog/{name}.properties", catalog)
        settings = {
            "node.environment": "test",
            "node.id": f"node{self.port}",
            "node.bind-ip": self.host,
            "node.internal-address": self.host,
            "coordinator": str(self.coordinator is self).lower(),
            "http-server.http.port": self.port,
            "http-server.log.enabled": "false",
            "discovery.uri": f"http://{self.host}:{self.coordinator.port}",
            "plugin.dir": "plugin",
        }
        rules = {"catalogs": [{"user": "reader", "allow": "read-only"}, {"allow": "all"}]}
        access = {"access-control.name": "file", "security.config-file": self.write("rules.json", json.dumps(rules))}
        self.write_properties("etc/access-control.properties", access)
        if self.tls:
            settings |= self._logins()
            plugins.add("password-authenticators")
        for plugin in plugins:
            (self.folder / "plugin" / plugin).symlink_to(HOME / "plugin" / plugin)
        self.write_properties("etc/config.properties", settings | self.settings)

    def _logins(self):
        salt = secrets.token_bytes(16)
        digest = hashlib.pbkdf2_hmac("sha1", self.password.encode(), salt, 1000, 64)
        passwords = self.write("passwords", f"{self.user}:1000:{salt.hex()}:{digest.hex()}\n")
        authenticator = {"password-authenticator.name": "file", "file.password-file": passwords}
        self.write_properties("etc/password-authenticator.properties", authenticator)
        return {
            "http-server.https.enabled": "true",
            "http-server.https.port": self.tls_port,
            "http-server.https.keystore.path": self.write("server.pem", "".join(f.read_text() for f in self.tls[::-1])),
            "http-server.authentication.type": "PASSWORD,JWT",
            "http-server.authentication.jwt.key-file": self.write(
                "token.key", base64.b64encode(self.token_key).decode()
            ),
            "http-server.authentication.allow-insecure-over-http": "true",
            "internal-communication.shared-secret": secrets.token_hex(32),
        }

    def command(self):
        options = [
            "-XX:+ExitOnOutOfMemoryError",
            "-Dfile.encoding=UTF-8",
            "-Djdk.attach.allowAttachSelf=true",
            "-Duser.timezone=Pacific/Chatham",
        ]
        program = ["-Dconfig=etc/config.properties", "-cp", f"{HOME}/lib/*", "io.trino.server.TrinoServer"]
        return [self.java, *self.java_options, *options, *program]

    def start(self):
        """Trino says that it has started before it can run anything, so this waits for the node to be listed."""
        self.process = self._spawn(self.command())
        listed = f"SELECT 1 FROM system.runtime.nodes WHERE node_id = 'node{self.port}' AND state = 'active'"
        deadline = time.monotonic() + 600
        while self.running and time.monotonic() < deadline:
            with contextlib.suppress(*ERRORS):
                if "SERVER STARTED" in self.log()[-3000:] and self.coordinator.execute(listed):
                    return
            time.sleep(0.5)
        raise RuntimeError(f"Trino did not start:\n{self.log()[-3000:]}")

    def _log(self):
        text = (self.folder / "log").read_text(errors="replace")
        return text[text.rfind("SERVER STARTED") :] if "SERVER STARTED" in text else text[-6000:]

    def connect(self, schema="default", catalog="memory"):
        return trino.dbapi.connect(
            self.host, self.port, self.user, catalog=catalog, schema=schema, timezone="UTC", request_timeout=300
        )

    def execute(self, *statements, schema="default", catalog="memory"):
        with self.connect(schema, catalog) as connection:
            return [connection.cursor().execute(statement).fetchall() for statement in statements][-1]

    def own(self, folder):
        """Lets the server's account write there."""
        self._hand_over(folder)

    def query_info(self, query_id):
        """All that the coordinator knows of a query."""
        asking = Request(f"http://{self.host}:{self.port}/v1/query/{query_id}", headers={"X-Trino-User": self.user})
        with build_opener(ProxyHandler({})).open(asking) as reply:
            return json.load(reply)


class Sql(str):
    """A cell that goes into a table as this SQL."""


def cell_sql(value, kind):
    """Texts travel as hexadecimal, so that the data owes nothing to the way the gate writes a literal."""
    if isinstance(value, Sql):
        return f"CAST({value} AS {TYPES.get(kind, kind)})"
    if value is None:
        return f"CAST(NULL AS {TYPES.get(kind, kind)})"
    if isinstance(value, bytes):
        return f"X'{value.hex()}'"
    if kind in ("datetime", "timestamptz"):
        value = dt.datetime.fromisoformat(value) if isinstance(value, str) else value
        value = value.astimezone(dt.UTC).replace(tzinfo=None) if value.tzinfo else value
    if isinstance(value, dict | list) or (kind == "json" and not isinstance(value, str)):
        value = json.dumps(value)
    if isinstance(value, float) and not math.isfinite(value):
        value = json.dumps(value)
    elif kind == "decimal":
        value = f"{Decimal(str(value)):f}"
    text = str(bool(value) if kind == "boolean" else value)
    usual = text == quote(text, safe=" :,+")
    written = f"'{text}'" if usual else f"from_utf8(X'{text.encode().hex()}')"
    return f"json_parse({written})" if kind == "json" else f"CAST({written} AS {TYPES.get(kind, kind)})"


class TrinoDatabase:
    """A schema of the memory catalog. It takes the portable types of `Database`, and keeps no key or constraint."""

    engine = "trino"

    def __init__(self, server):
        self.server = server
        self.name = f"qg_{secrets.token_hex(6)}"
        self.url = server.url(self.name)
        server.execute(f"CREATE SCHEMA {self.name}")

    def execute(self, *statements):
        return self.server.execute(*statements, schema=self.name)

    def create_table(self, name, columns, rows=(), key=None):
        kinds = [split_type(portable)[0] for portable in columns.values()]
        listed = [[row.get(column) for column in columns] if isinstance(row, dict) else row for row in rows]
        cells = [", ".join(map(cell_sql, row, kinds)) for row in listed or [[None] * len(kinds)]]
        values = ", ".join(f"ROW({row})" for row in cells)
        head = f"CREATE TABLE {quoted(name)} ({', '.join(map(quoted, columns))})"
        self.execute(f"{head} AS VALUES {values} WITH {'' if listed else 'NO '}DATA")

    def drop(self):
        self.server.execute(f"DROP SCHEMA {self.name} CASCADE")
