"""Knowledge in included files, over MCP, in the audit report and after a migration; and accepted warnings."""

import asyncio
import json

import mcp
import pytest
import yaml

from support.cli import BUILD
from support.invoices import NORTH, Invoices


@pytest.fixture
def shop(tmp_path):
    return Invoices(tmp_path)


def include(shop, text):
    (shop.folder / "more.yaml").write_text(text)
    with shop.editing() as policy:
        policy["include"] = ["more.yaml"]


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_top_level_notes_are_the_mcp_instructions(shop, mode):
    include(shop, "notes: [Totals include tax., Read customer_notes first.]\n")
    with shop.editing() as policy:
        policy["notes"] = "Be brief."

    async def instructions(caller):
        server = mcp.StdioServerParameters(
            command=str(BUILD / "querygate"), args=["mcp", "--caller", caller], cwd=shop.folder
        )
        async with mcp.Client(server, mode=mode) as client:
            return client.instructions

    assert asyncio.run(instructions("{}")) == "Note: Be brief.\nNote: Totals include tax."
    assert asyncio.run(instructions('{"roles": ["support"]}')).endswith("customer_notes first.")


def test_a_mistake_in_an_included_example_has_its_file_and_line(shop):
    include(shop, "examples:\n  - question: Totals?\n    plan: {resource: invoices, select: [totl]}\n")
    assert "more.yaml, line 3, column 41" in shop.run("check", status=2).stderr


def test_knowledge_that_a_migration_breaks_closes_alone(shop):
    include(
        shop,
        """
notes: [Totals include tax., Read customer_notes first.]
glossary: {remark: {meaning: What staff wrote., column: invoices.customer_notes}, bill: An invoice.}
examples:
  - {question: Remarks?, plan: {resource: invoices, select: [customer_notes]}}
  - {question: Totals?, plan: {resource: invoices, select: [total]}}
""",
    )
    shop.execute("ALTER TABLE invoices DROP COLUMN customer_notes")
    told = shop.run("describe", "--all", *NORTH).stdout
    assert all(kept in told for kept in ("include tax", "bill", "Totals?"))
    assert "customer_notes" not in told and "emark" not in told


def test_the_report_gives_what_was_not_found_as_lines_to_paste(shop):
    for plan in [
        {"resource": "invoices", "select": ["revenue", "totl"]},
        {"resource": "invoices", "select": [["sum", "Revenue"]], "filters": ["status", "=", "settled"]},
        {"resource": "bills: [x]\n", "select": ["total"]},
        {"resource": "invoices", "select": ["customer_notes"]},
    ]:
        shop.query(plan, *NORTH, status=1)
    with shop.editing() as policy:
        policy["limits"] = {"hint_timeout_ms": 30_000}
    shop.run(
        "call",
        "query_data",
        json.dumps({"resource": "customers", "select": "name", "filters": ["name", "=", "Harbour"]}),
        *NORTH,
    )

    lines = "glossary:" + shop.run("audit", "report").stdout.partition("\nglossary:")[2]
    glossary = yaml.safe_load(lines)["glossary"]
    assert list(glossary) == ["revenue", "bills: [x]\n", "Harbour", "settled", "totl"]
    assert glossary["totl"]["column"] == "invoices.total"
    assert "Asked for 2 times, as a column of invoices" in lines and "as a value of customers.name" in lines
    include(shop, lines)
    shop.run("check", status=2)
    include(shop, lines.replace('meaning: ""', "meaning: A word."))
    assert "glossary" not in shop.run("audit", "report").stdout
    shop.run("check")


def test_an_accepted_warning_passes_strict_and_accepts_no_other(shop):
    shop.run("check", "--strict", status=1)
    with shop.editing() as policy:
        policy["accepted_warnings"] = [
            {"code": "filter_only", "subject": "invoices.internal_margin", "reason": "Margins are no secret."},
            {"code": "no_key", "subject": "invoices", "reason": "It was a view."},
        ]
    done = shop.run("check", "--strict")
    assert "0 warnings, 1 accepted." in done.stdout and 'code "no_key" and the subject "invoices"' in done.stderr
    with shop.editing() as policy:
        policy["resources"]["invoices"]["columns"]["total"]["selectable"] = False
    assert "filter_only: invoices.total" in shop.run("check", "--strict", status=1).stdout


def test_showing_a_note_to_more_callers_is_a_widening(shop):
    with shop.editing() as policy:
        policy["notes"] = [
            {"text": "Be kind.", "visible_when": {"caller": "roles", "operator": "contains", "value": "support"}}
        ]
    (shop.folder / "old.yaml").write_text(shop.policy_file.read_text())
    with shop.editing() as policy:
        policy["notes"] = ["Be kind.", "Be brief."]
    assert "1 widening" in shop.run("check", "--against", "old.yaml", status=1).stdout
