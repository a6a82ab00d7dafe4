"""The first example of docs/serving.md, as a reader would run it."""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import subprocess

import pytest

from support import cli
from support.servers import find_program, free_port

PAGE = (cli.ROOT / "docs/serving.md").read_text()


def first_block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_first_example(tmp_path):
    for program in ("curl", "openssl"):
        find_program(program, os.get_exec_path(), f"install the package {program}")
    example = cli.ROOT / "examples/invoices"
    shutil.copy(example / "querygate.yaml", tmp_path)
    with (tmp_path / "querygate.yaml").open("a") as policy:
        policy.write(first_block("yaml"))
    with contextlib.closing(sqlite3.connect(tmp_path / "invoices.db")) as database:
        database.executescript((example / "schema.sql").read_text())
        (expected,) = database.execute("SELECT count(*) FROM invoices WHERE tenant_id = 1 AND deleted_at IS NULL")
    script = "trap 'kill $!; wait' EXIT\n" + first_block("sh").replace(":8080", f":{free_port()}")
    environment = {"PATH": f"{cli.BUILD}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, timeout=90)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["rows"] == [{"count": expected[0]}]


@pytest.mark.postgres
def test_the_compose_example_has_a_policy_that_fits_its_schema(new_database):
    folder, database = cli.ROOT / "examples/compose", new_database("postgres")
    database.execute((folder / "schema.sql").read_text())
    settings = {"DATABASE_URL": database.url, "JWT_SECRET": "s" * 32}
    plan = '{"resource": "orders", "select": [["sum", "total"]]}'
    done = cli.run("query", "-", "--caller", '{"tenant_id": 1}', stdin=plan, cwd=folder, env=settings)
    assert '"rows":[{"sum_total":155.5}]' in done.stdout, done.stderr


def test_every_package_has_the_programs_version():
    version = cli.run("--version").stdout.split()[1]
    assert f'"version": "{version}"' in (cli.ROOT / "npm/package.json").read_text()
    assert f"querygate:{version}" in (cli.ROOT / "examples/compose/compose.yaml").read_text()
