"""Reads the reference pages under docs: their examples as text cases, and the codes and functions that they list.

A `yaml` block changes the shop's policy until the next heading. A `json` block is a plan, and the table or `json`
block after it is the answer.
"""

import json
import re

from support.cases import Case, merged, read_data, read_yaml
from support.cli import ROOT

DOCS = ROOT / "docs"
REFERENCES = ["policy", "plans", "cookbook", "errors", "functions", "knowledge"]
# For the kinds of column that the shop lacks.
ACCOUNTS = {
    "columns": {
        "id": "integer",
        "state": "integer",
        "settings": "json",
        "created": "bigint",
        "currency": "string",
        "balance": "decimal",
        "api_key": "string",
    },
    "rows": [[1, 1, {"billing": {"tier": "gold"}}, 1767225600, "EUR", 10, "k1"]],
}
BLOCK = re.compile(
    r"^```(?P<language>\w*)\n(?P<code>.*?)^```$|(?P<table>(?:^\|[^\n]*\n)+)|^#+ (?P<heading>[^\n]+)", re.M | re.S
)


def page(name):
    return (DOCS / f"{name}.md").read_text()


def table_rows(table):
    """The heading first, without the rule under it."""
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()]
    return rows[:1] + rows[2:]


def cell_value(cell):
    return json.loads(cell) if re.fullmatch(r"null|true|false|-?[0-9.]+", cell) else cell


def examples(name):
    """Yields each example as a `Case`, with the whole reply where the page shows one. A policy alone has no plan."""
    shop = read_data("shop")
    blocks = BLOCK.finditer(page(name))
    title, policy, count = name, shop["policy"], 0
    for block in blocks:
        if block["heading"]:
            title, policy, count = f"{name}: {block['heading']}", shop["policy"], 0
        if block["code"] is None or block["language"] == "sh":
            continue
        count += 1
        expected, reply = {"rows": []}, None
        if block["language"] == "yaml":
            written = read_yaml(block["code"].replace("${DATABASE_URL}", "$URL"))
            policy = written if "version" in written else merged(policy, written)
        else:
            assert block["language"] == "json", f"{title} has a block that no test runs"
            answer = next(blocks)
            if answer["table"]:
                columns, *rows = table_rows(answer["table"])
                expected = {"columns": columns, "rows": [list(map(cell_value, row)) for row in rows]}
            else:
                reply = json.loads(answer["code"])
            expected["plan"] = json.loads(block["code"])
        yield (
            Case(
                f"{title} {count}", shop["tables"] | {"accounts": ACCOUNTS}, policy, caller=shop["caller"], **expected
            ),
            reply,
        )


def documented_codes():
    """The first column of the tables in errors.md, by heading."""
    codes, heading = {}, None
    for block in BLOCK.finditer(page("errors")):
        heading = block["heading"] or heading
        for row in table_rows(block["table"])[1:] if block["table"] else []:
            codes.setdefault(heading, set()).update(re.findall(r"`(\w+)`", row[0]))
    return codes


def codes_in_source():
    """Every name that the library writes before a message, and every `Failure`."""
    folders = ["value", "policy", "syntax", "bind", "sql", "gate", "tools"]
    text = "".join(
        path.read_text()
        for folder in folders
        for path in (ROOT / "src" / folder).glob("*.cpp")
        if not path.name.startswith("function")
    )
    found = set(re.findall(r'"([a-z]+(?:_[a-z]+)+)",\s*(?:\.message|fmt::format|std::string\(|R?"[^"\n]*\w \w)', text))
    failures = re.search(r"enum class Failure[^{]*{([^}]*)}", (ROOT / "include/querygate/error.hpp").read_text())[1]
    return found | set(re.findall(r"(\w+),", failures))


def documented_functions():
    """For each function in functions.md, the engines that lack it."""
    rows = re.findall(r"^\| `(\w+)\(.*\|(.*)\|$", page("functions"), re.M)
    return {name: re.findall(r"SQLite|PostgreSQL|MySQL|MariaDB", meaning) for name, meaning in rows}
