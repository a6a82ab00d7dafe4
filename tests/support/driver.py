"""Talks to tests/driver.cpp, which offers the library as one JSON object a line."""

import json
import os
import select
import subprocess
from pathlib import Path

import yaml

from support.cli import BUILD


class _PolicyDumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):
    def ignore_aliases(self, data):
        return True


def policy_text(policy):
    """A policy given as a dict becomes YAML, in its own key order."""
    if isinstance(policy, str):
        return policy
    return yaml.dump(policy, Dumper=_PolicyDumper, sort_keys=False, allow_unicode=True)


class Driver:
    """One process with one gate. Every method returns the reply, which on a refusal has `error` and `detail`."""

    program = BUILD / "tests" / "querygate_driver"

    def __init__(self, folder, env=None, timeout=60):
        self.folder = Path(folder)
        self.policy_path = self.folder / "querygate.yaml"
        self.timeout = timeout
        self.process = subprocess.Popen(
            [self.program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder, env=os.environ | (env or {})
        )

    def load(self, policy, check=False):
        """`policy` is a dict, YAML text or a `Path`. With `check`, a policy that does not load fails the test."""
        if not isinstance(policy, Path):
            self.policy_path.write_bytes(policy_text(policy).encode())
            policy = self.policy_path
        reply = self.request("load", policy=str(policy))
        assert not check or reply == {"ok": True}, reply.get("detail", reply)
        return reply

    def run(self, plan, caller=None, **options):
        return self.request("run", plan=plan, caller=caller, **options)

    def explain(self, plan, caller=None, **options):
        return self.request("explain", plan=plan, caller=caller, **options)

    def rows(self, plan, caller=None, **options):
        """The rows of a plan that must succeed."""
        answer = self.run(plan, caller, **options)
        assert "error" not in answer, answer
        return answer["rows"]

    def request(self, op, **fields):
        return json.loads(self.request_text(op, **fields))

    def request_text(self, op, **fields):
        """The reply as it was written, for tests of bytes or exact digits."""
        self.process.stdin.write(json.dumps({"op": op, **fields}).encode() + b"\n")
        self.process.stdin.flush()
        if not select.select([self.process.stdout], [], [], self.timeout)[0]:
            self.process.kill()
            raise TimeoutError(f"No reply in {self.timeout} s to {op} {fields}")
        line = self.process.stdout.readline()
        if not line:
            raise RuntimeError(f"The driver ended with status {self.process.wait()} on {op} {fields}")
        return line.decode()

    def close(self):
        """A bad exit status here is how a sanitizer reports a leak."""
        was_running = self.process.poll() is None
        try:
            self.process.communicate(timeout=self.timeout)
        finally:
            self.process.kill()
        assert not was_running or self.process.returncode == 0, f"The driver ended with {self.process.returncode}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
