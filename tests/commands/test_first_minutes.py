"""The commands that need no policy."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from support import cli
from support.serving import rpc
from support.workloads import ALL_ITEMS, ITEMS, add_items


def test_mcp_open_serves_a_database_without_secrets_and_says_that_it_has_no_scopes(database, tmp_path):
    add_items(database)
    database.create_table("logins", {"id": "integer", "password": "string"}, [(1, "swordfish")], key="id")
    plans = [ALL_ITEMS, {"resource": "logins", "select": ["password"]}]
    calls = [rpc("tools/call", {"name": "query_data", "arguments": plan}, id=at) for at, plan in enumerate(plans)]
    (tmp_path / "empty").mkdir()
    done = cli.run(
        "mcp", "--open", database.url, stdin="".join(f"{json.dumps(call)}\n" for call in calls), cwd=tmp_path / "empty"
    )
    results = {reply["id"]: reply["result"] for reply in map(json.loads, done.stdout.splitlines())}
    assert results[0]["structuredContent"]["rows"] == ITEMS and results[1]["isError"]
    assert "no scopes" in done.stderr and "querygate init --open" in done.stderr
    assert database.url not in done.stderr and not list((tmp_path / "empty").iterdir())


@pytest.mark.parametrize(
    "arguments",
    [["serve"], ["mcp", "-p", "a.yaml"], ["-p", "a.yaml", "mcp"], ["mcp", "--caller", '{"tenant_id": 1}']],
    ids=" ".join,
)
def test_open_never_stands_in_for_a_policy_or_a_scope(new_database, arguments):
    database = new_database("sqlite")
    add_items(database)
    done = cli.run(*arguments, "--open", database.url)
    assert done.returncode == 2 and "--open" in done.stderr


@pytest.mark.client
def test_demo_opens_the_console_on_the_sample_and_leaves_nothing(browser, tmp_path):
    settings = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        [cli.BINARY, "demo"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=settings, text=True
    ) as demo:
        try:
            with browser.new_page() as page:
                page.goto(demo.stdout.readline().strip())
                page.get_by_text("invoices").locator("visible=true").first.wait_for()
            policy = Path(demo.stderr.readline().split()[-1])
            plan = '{"resource": "invoices", "select": [["sum", "total"]]}'
            assert (
                '"row_count":1'
                in cli.run("query", "-", "-p", policy, "--caller", '{"tenant_id": 1}', stdin=plan).stdout
            )
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0 and not list(tmp_path.iterdir())


def test_a_system_without_time_zones_is_told_so(new_database, tmp_path):
    database = new_database("sqlite")
    settings = {"version": 1, "source": database.url, "timezone": "Asia/Tokyo", "resources": add_items(database)}
    done = cli.run("check", "-p", "-", stdin=json.dumps(settings), env={"TZDIR": str(tmp_path)})
    assert "Install tzdata" in done.stderr
