"""A file as people save it gives the same answer as a clean one, or a message that names the cause."""

import json
import re

import pytest
import yaml

from support.invoices import NORTH, NORTH_REVENUE, REVENUE, Invoices

SAVED = {
    "byte order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "both": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no last line break": str.rstrip,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "deeper indentation": lambda text: re.sub(r"(?m)^ +", lambda spaces: spaces[0] * 2, text),
}
POLICY_FORMS = SAVED | {
    "CR": lambda text: text.replace("\n", "\r"),
    "a stray CR after a comment": lambda text: text.replace("reveals.\n", "reveals.\r"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "document markers": lambda text: f"%YAML 1.2\n---\n{text}...\n",
    "single quotes": lambda text: text.replace('"', "'"),
    "block style": lambda text: yaml.safe_dump(yaml.safe_load(text), sort_keys=False),
    "JSON": lambda text: json.dumps(yaml.safe_load(text), indent=2),
}


@pytest.fixture
def shop(tmp_path):
    return Invoices(tmp_path)


def resave(file, change):
    text = change(file.read_text())
    file.write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize("form", POLICY_FORMS)
def test_a_policy_keeps_its_meaning_and_fingerprint(shop, form):
    clean = shop.run("query", REVENUE, *NORTH).stdout
    resave(shop.policy_file, POLICY_FORMS[form])
    assert shop.run("query", REVENUE, *NORTH).stdout == clean
    first, second = shop.records()
    assert first["policy"] == second["policy"]


@pytest.mark.parametrize("form", SAVED)
def test_plans_assertions_and_audit_files(shop, form):
    resave(shop.folder / REVENUE, SAVED[form])
    assert shop.json("query", REVENUE, *NORTH)["rows"] == NORTH_REVENUE
    shop.run("query", "refused.json", *NORTH, status=1)
    report = shop.run("audit", "report").stdout
    resave(shop.audit_file, SAVED[form])
    assert shop.run("audit", "report").stdout == report
    resave(shop.folder / "tests.yaml", POLICY_FORMS["JSON" if form == "deeper indentation" else form])
    assert shop.run("test", "tests.yaml").stdout.endswith("5 passed, 0 failed.\n")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.replace("  ", "\t"), "tab"),
        (lambda text: text.replace("version: ", "version:\u00a0"), "no-break space"),
        (lambda text: f"```yaml\n{text}```\n", "Markdown"),
        (lambda text: text.replace("companies", "cafés").encode("cp1252"), "UTF-8"),
        (lambda text: text.replace('"="', "“=”"), "“=”"),
        (lambda text: text.replace('operator: "="', "operator: !="), "line 11"),
        (lambda text: text.replace("    scope: {column", "  scope: {column"), "line 1"),
    ],
)
def test_a_policy_that_cannot_be_read_says_why(shop, change, cause):
    resave(shop.policy_file, change)
    assert cause in shop.run("check", status=2).stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.encode("utf-16"), "UTF-8"),
        (lambda text: text.replace('"', "'"), "double quotes"),
        (lambda text: text.replace("]\n}", "],\n}"), "line 6"),
        (lambda text: "// revenue\n" + text, "line 1"),
    ],
)
def test_a_plan_that_cannot_be_read_says_why(shop, change, cause):
    resave(shop.folder / REVENUE, change)
    (error,) = shop.json("query", REVENUE, *NORTH, status=1)["errors"]
    assert error["code"] == "invalid_json"
    assert cause in error["message"]
