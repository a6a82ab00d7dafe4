"""Runs every example of the reference pages on every engine, and holds their tables against the program."""

import asyncio
import json
import os
import re
import subprocess

import mcp
import pytest

from support.cases import Stage
from support.cli import BUILD, ROOT
from support.invoices import NORTH, Invoices, copy_example
from support.manual import DOCS, REFERENCES, documented_functions, examples, page

EXAMPLES = [example for name in [*REFERENCES, "laravel"] for example in examples(name)]
ENGINE_NAMES = {
    "sqlite": "SQLite",
    "postgres": "PostgreSQL",
    "mysql": "MySQL",
    "mariadb": "MariaDB",
    "duckdb": "DuckDB",
}
FUNCTION_HEADINGS = {"Aggregates": "Aggregates", "Window": "Window functions", "Other": "Functions of one row"}


@pytest.fixture(scope="module")
def stage(engine, new_module_database, module_driver):
    return Stage(engine, new_module_database, module_driver)


@pytest.mark.parametrize(("case", "reply"), EXAMPLES, ids=[case.name for case, _ in EXAMPLES])
def test_example(stage, case, reply):
    assert stage.load(case) == {"ok": True}
    if reply:
        answer = stage.run(case, case.plan)
        answer.pop("detail", None)
        assert answer == reply
    elif case.plan:
        stage.check(case)


def test_the_cookbook_has_a_plan_under_every_heading():
    headings = re.findall(r"^## (.*)", page("cookbook"), re.M)
    assert [case.name for case, _ in examples("cookbook")] == [f"cookbook: {heading} 1" for heading in headings]


def test_getting_started_ends_with_a_scoped_agent(tmp_path):
    """Runs the page's commands, and then its host entry with MCP's own client, from another folder."""
    copy_example(tmp_path / "examples" / "invoices")
    script = "".join(re.findall(r"^[$>] (.*\n)", page("getting-started"), re.M))
    environment = os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}"}
    subprocess.run(["sh", "-c", script], cwd=tmp_path, env=environment, capture_output=True, check=True)
    (entry,) = json.loads((tmp_path / "tour/mcp.json").read_text())["mcpServers"].values()

    async def ask():
        async with mcp.Client(mcp.StdioServerParameters(**entry, cwd="/")) as client:
            return await client.call_tool("query_data", json.loads((tmp_path / "tour/owed.json").read_text()))

    assert asyncio.run(ask()).structured_content["rows"] == [{"customer_name": "Dune Hotel", "owed": 1250}]
    last_record = json.loads((tmp_path / "tour/audit.jsonl").read_text().splitlines()[-1])
    assert last_record["caller"] == {"id": "me", "tenant_id": 2}


def test_the_internals_page_shows_what_its_plan_compiles_to(tmp_path):
    plan, sql = (re.search(f"```{kind}\n(.*?)```", page("internals"), re.S)[1] for kind in ("json", "sql"))
    explained = Invoices(tmp_path).json("explain", "-", *NORTH, stdin=plan)
    assert explained["sql"] == " ".join(sql.split())
    assert f"`{json.dumps(explained['bindings'])}`" in page("internals")


def offered_functions(stage):
    """The function table as an agent is told it: (heading, name, forms, description) for each that the engine has."""
    case = next(examples("functions"))[0]
    assert stage.load(case) == {"ok": True}
    reply = stage.driver.request(
        "call", tool="describe_query_resource", arguments={"functions": True}, caller=case.caller
    )
    return [
        (FUNCTION_HEADINGS[heading], *line)
        for heading, lines in re.findall(r"^# (\w+).*\n((?:- .*\n)+)", reply["text"], re.M)
        if heading in FUNCTION_HEADINGS
        for line in re.findall(r"^- (\w+)(\(.*?\)): (.*)", lines, re.M)
    ]


def test_the_function_reference_is_the_function_table(new_database, driver):
    """SQLite has every function. Notes on other engines are kept, and the next test checks them."""
    lacking = documented_functions()
    before, marker, written = page("functions").partition("-->\n")
    made, last_heading = "", None
    for heading, name, forms, description in offered_functions(Stage("sqlite", new_database, driver)):
        if heading != last_heading:
            made += f"\n## {heading}\n\n| function | gives |\n|-|-|\n"
        last_heading = heading
        note = f" Not on {' or '.join(lacking[name])}." if lacking.get(name) else ""
        made += f"| {', '.join(f'`{name}{form}`' for form in forms.split(' or '))} | {description}{note} |\n"
    if os.environ.get("QUERYGATE_WRITE_MANUAL"):
        (DOCS / "functions.md").write_text(before + marker + made)
        written = made
    assert written == made


def test_the_function_reference_says_what_an_engine_lacks(stage):
    documented = {name for name, lacking in documented_functions().items() if ENGINE_NAMES[stage.engine] not in lacking}
    assert {name for _, name, _, _ in offered_functions(stage)} == documented


@pytest.mark.parametrize("path", [*sorted(ROOT.glob("*.md")), *sorted(DOCS.glob("*.md"))], ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!\w+://)([^)#\s]*)#?([^)\s]*)\)", path.read_text()):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], target
