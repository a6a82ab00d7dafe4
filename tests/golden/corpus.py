"""The plans whose SQL and errors are pinned, and the program that compiles them without a server."""

import json
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from model.rig import TABLE_PREFIX
from support.cases import NOW, read_cases, read_data
from support.cli import BUILD
from support.driver import Driver, policy_text

FOLDER = Path(__file__).parent
URLS = {
    "sqlite": "sqlite:none.db",
    "postgres": "postgres://none/none",
    "mysql": "mysql://none/none",
    "mariadb": "mysql://none/none",
    "trino": "trino://none/none/none",
    "duckdb": "duckdb:none.duckdb",
}
SHOP = read_data("shop")["tables"]


@dataclass
class Entry:
    name: str
    policy: dict
    caller: dict | None
    plan: dict | str
    now: str = NOW


class Compiler(Driver):
    """Talks to compile.cpp."""

    program = BUILD / "tests" / "querygate_compile"

    def write_policy(self, policy):
        self.policy_path.write_text(policy_text(policy))
        return str(self.policy_path)

    def outcomes(self, engine, entries):
        catalog, loaded = json.loads((FOLDER / "catalogs" / f"{engine}.json").read_text()), None
        for entry in entries:
            if entry.policy != loaded:
                loaded = entry.policy
                policy = self.write_policy({"version": 1} | keyed(entry.policy, engine) | {"source": URLS[engine]})
                assert (reply := self.request("load", policy=policy, catalog=catalog)) == {"ok": True}, reply
            yield entry, self.request("explain", plan=entry.plan, caller=entry.caller, now=entry.now)


def keyed(policy, engine):
    """Trino's catalog has no keys, so the policy must name them."""
    if engine != "trino":
        return policy
    keys = {name: table.get("key", "id" if "id" in table["columns"] else None) for name, table in SHOP.items()}
    resources = {}
    for name, resource in policy["resources"].items():
        key = keys.get(resource.get("table", name), "id")
        resources[name] = ({"key": key} if key else {}) | resource
    return policy | {"resources": resources}


def shop_cases():
    """The text cases that need no tables but the shop's."""
    return [
        case
        for case in read_cases()
        if case.tables == SHOP and case.plan is not None and not case.tool and isinstance(case.policy, dict)
        if "sources" not in case.policy
    ]


def entry_of(case):
    return Entry(case.name, case.policy, case.caller, case.plan, case.now)


def accepted_entries():
    cases = {case.name: case for case in shop_cases()}
    chosen = [entry_of(cases[name]) for name in (FOLDER / "chosen.txt").read_text().splitlines()]
    world, *plans = map(json.loads, (FOLDER / "generated.jsonl").read_text().splitlines())
    resources = {name: {"table": TABLE_PREFIX + name} | each for name, each in world["policy"]["resources"].items()}
    policy = world["policy"] | {"resources": resources}
    return chosen + [Entry(f"generated {n}", policy, world["caller"], plan) for n, plan in enumerate(plans, 1)]


def refused_entries():
    return [entry_of(case) for case in shop_cases() if case.errors is not None]


def rendered(entry, reply):
    """A clause a line, so that a diff shows where a statement has changed."""
    if "sql" in reply:
        clauses = re.split(
            r" (?=(?:FROM [(\"`q]|(?:LEFT )?(?<!LEFT )JOIN|WHERE|GROUP BY|HAVING|UNION|LIMIT) ?)", reply["sql"]
        )
        lines = [line for clause in clauses for line in textwrap.wrap(clause, 200, break_long_words=False)]
        lines.append(f"-- {json.dumps(reply['bindings'], ensure_ascii=False)}")
    else:
        issues = reply.get("errors") or [{"code": reply["error"], "message": reply["message"]}]
        lines = [" | ".join(str(part) for part in issue.values()).strip() for issue in issues]
    return "\n".join([f"-- {entry.name}", *lines, "", ""])
