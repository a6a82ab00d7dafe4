"""The MCP clients for TypeScript, which tests/clients/session.js runs one step at a time."""

import contextlib
import json
import os
import subprocess

import pytest

from support import cli
from support.servers import TOOLS, find_program, missing
from support.serving import PATIENCE

CLIENTS = cli.ROOT / "tests/clients"
TYPESCRIPT = {
    "sdk": {"library": "sdk"},
    "handshake": {"library": "client"},
    "stateless": {"library": "client", "negotiation": "auto"},
}


@pytest.fixture(scope="module")
def node():
    if not (CLIENTS / "node_modules").is_dir():
        missing("tests/clients/node_modules", "run `make test`")
    return find_program("node", [TOOLS / "node/bin", *os.get_exec_path()], "install Node.js 22 or later")


@contextlib.contextmanager
def typescript(node, settings):
    command = [node, CLIENTS / "session.js", json.dumps(settings)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:

        def step(step, **argument):
            print(json.dumps({"step": step} | argument), file=process.stdin)
            return json.loads(process.stdout.readline())

        try:
            yield step
            process.communicate(timeout=PATIENCE)
            assert process.returncode == 0
        finally:
            process.kill()
