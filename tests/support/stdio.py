"""A running `querygate mcp`, for tests that need its process and its pipes."""

import contextlib
import json
import os
import subprocess

from support.capped import SMALL_QUARANTINE
from support.cli import BINARY
from support.serving import write_policy


@contextlib.contextmanager
def stdio(policy, folder):
    """The caller is Ann, of the first tenant. The pipes carry bytes."""
    command = [BINARY, "mcp", "-p", write_policy(folder, policy), "--caller", '{"id": "ann", "tenant_id": 1}']
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | SMALL_QUARANTINE, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def send(process, *messages):
    process.stdin.write("".join(json.dumps(message) + "\n" for message in messages).encode())
    process.stdin.flush()
