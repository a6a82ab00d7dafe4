"""The programs in examples/agents, on the real SDKs, against a scripted model on loopback."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from support import cli
from support.invoices import EXAMPLE, REVENUE, Invoices
from support.package import FOLDER
from support.scripted_model import ScriptedModel
from support.servers import TOOLS, find_program, missing
from support.serving import SECRET, token

pytestmark = pytest.mark.client

AGENTS = cli.ROOT / "examples/agents"
QUESTION = "Who owes us money?"
SCRIPT = [
    ("describe_query_resource", {"resource": "invoices"}),
    ("query_data", json.loads((EXAMPLE / "refused.json").read_text())),
    ("query_data", json.loads((EXAMPLE / "plans/unpaid_by_customer.json").read_text())),
]
NO_TELEMETRY = {
    "LANGSMITH_TRACING": "false",
    "OTEL_SDK_DISABLED": "true",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
    "PYDANTIC_AI_NO_BANNER": "1",
    "DO_NOT_TRACK": "1",
}


@pytest.fixture
def invoices(tmp_path):
    return Invoices(tmp_path)


def command_for(example, folder):
    """A TypeScript example runs in a copy beside the packages that it names."""
    if example.endswith(".py"):
        return [sys.executable, AGENTS / example]
    packages = cli.ROOT / "tests/clients/node_modules"
    if not (packages / "openai").is_dir():
        missing("tests/clients/node_modules", "run `make test`")
    (folder / "node_modules").symlink_to(packages)
    shutil.copy(AGENTS / "package.json", folder)
    node = find_program("node", [TOOLS / "node/bin", *os.get_exec_path()], "install Node.js 22.18 or later")
    return [node, shutil.copy(AGENTS / example, folder)]


def run(command, folder, **variables):
    """Nothing of the developer's environment is passed on, so no real key, proxy or endpoint is used."""
    environment = {"PATH": str(cli.BUILD), "PYTHONPATH": str(FOLDER), "HOME": str(folder)} | NO_TELEMETRY | variables
    environment["QUERYGATE_PROGRAM"] = str(cli.BINARY)
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=180)


@pytest.mark.parametrize(
    ("example", "model_name"),
    [
        ("openai_agent.py", "scripted"),
        ("anthropic_agent.py", "scripted"),
        ("langchain_agent.py", "openai:scripted"),
        ("pydantic_ai_agent.py", "openai-chat:scripted"),
        ("mcp_agent.ts", "scripted"),
        ("vercel_agent.ts", "scripted"),
        ("openai_agent.ts", "scripted"),
        ("anthropic_agent.ts", "scripted"),
    ],
)
def test_an_agent_reads_the_dictionary_mends_its_plan_and_answers(invoices, example, model_name):
    with contextlib.closing(ScriptedModel(SCRIPT)) as model:
        done = run(
            [*command_for(example, invoices.folder), invoices.policy_file, model_name, QUESTION],
            invoices.folder,
            OPENAI_BASE_URL=f"{model.url}/v1",
            OPENAI_API_BASE=f"{model.url}/v1",
            ANTHROPIC_BASE_URL=model.url,
            OPENAI_API_KEY="made-up",
            ANTHROPIC_API_KEY="made-up",
        )
    assert done.returncode == 0, done.stderr

    offered = [tool.get("function", tool) for tool in model.requests[0]["tools"]]
    assert sorted(tool["name"] for tool in offered) == ["describe_query_resource", "query_data"]
    (query,) = [tool for tool in offered if tool["name"] == "query_data"]
    assert {"resource", "select", "filters"} <= query.get("parameters", query.get("input_schema"))["properties"].keys()

    dictionary, refusal, _ = model.results
    assert "- issued_at" in dictionary and "customer_notes" not in dictionary
    assert [error["did_you_mean"] for error in json.loads(refusal)["errors"]] == ["total", "sent"]
    assert [list(row.values()) for row in json.loads(done.stdout)["rows"]] == [
        ["Quarry Works", 900],
        ["Harbor Bakery", 62.5],
    ]
    audited = [(record["stage"], record["caller"]["id"], record["prompt"]) for record in invoices.records()]
    assert audited == [(stage, "u7", QUESTION) for stage in ("described", "rejected", "executed")]


def test_the_dashboard_gives_each_viewer_their_own_rows_from_one_plan(invoices, serve):
    with invoices.editing() as policy:
        jwt = {"secret": SECRET, "issuer": "shop", "audience": "querygate", "claims": {"tenant_id": "org"}}
        policy["server"] = {"auth": {"jwt": jwt}}
    command = [*command_for("dashboard.ts", invoices.folder), serve(policy).url]

    def tile(tenant):
        done = run([*command, REVENUE], invoices.folder, QUERYGATE_TOKEN=token(org=tenant))
        assert done.returncode == 0, done.stderr
        return re.findall(r"'(\d{4}-\d\d)' +│ ([\d.]+)", done.stdout)

    assert tile(1) == [("2026-01", "675"), ("2026-02", "207.5"), ("2026-03", "180")]
    assert tile(2) == [("2026-01", "2300"), ("2026-03", "450")]
    stale = run([*command, "refused.json"], invoices.folder, QUERYGATE_TOKEN=token())
    assert (stale.returncode, stale.stdout) == (1, "")
    assert 'select.1.1: There is no column "totals"' in stale.stderr
