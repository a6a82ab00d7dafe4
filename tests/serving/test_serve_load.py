"""A short run of the load benchmark, held to what it says of answers. Memory and speed are the benchmark's own."""

import os
import re
import subprocess
import sys

import pytest

from support import cli
from support.database import ENGINES


@pytest.mark.slow
@pytest.mark.postgres
@pytest.mark.skipif("postgres" not in ENGINES, reason="QUERYGATE_ENGINES leaves out postgres")
def test_no_answer_crosses_tenants_or_escapes_the_audit_file():
    command = [sys.executable, cli.ROOT / "bench/serve_load.py", "--connections", "200", "--seconds", "10"]
    environment = os.environ | {"PYTHONPATH": str(cli.ROOT / "tests")}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300, check=False)
    lines = dict(re.split(r"\s{2,}", line, maxsplit=1) for line in done.stdout.splitlines())
    assert lines, done.stderr
    assert not [label for label, value in lines.items() if "MISSED" in value and "memory" not in label], done.stdout
