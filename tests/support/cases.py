"""Reads the text cases under tests/cases, and checks one against a database. The format is in that folder's README."""

import functools
import json
import math
import re
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from support.cli import ROOT

FOLDER = ROOT / "tests" / "cases"
NOW = "2026-08-06T12:00:00Z"


class Near(float):
    """`~0.3333333333` in a case: an inexact number."""


class Reader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
    """Plain scalars as in JSON, so that `on`, `=`, dates and times are text. A repeated key is an error."""

    yaml_implicit_resolvers = {}

    def construct_mapping(self, node, deep=False):
        keys = [key.value for key, _ in node.value]
        assert len(keys) == len(set(keys)), f"A key is repeated {node.start_mark}"
        return super().construct_mapping(node, deep)


for tag, pattern in {
    "tag:yaml.org,2002:null": "null",
    "tag:yaml.org,2002:bool": "true|false",
    "tag:yaml.org,2002:int": "-?(0|[1-9][0-9]*)",
    "tag:yaml.org,2002:float": r"-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[+-]?[0-9]+)?",
    "tag:yaml.org,2002:merge": "<<",
    "!near": r"~-?[0-9.e+-]+",
}.items():
    Reader.add_implicit_resolver(tag, re.compile(f"(?:{pattern})$"), None)
Reader.add_constructor("!near", lambda _, node: Near(node.value[1:]))


def read_yaml(text):
    return yaml.load(text, Reader)


def merged(base, changes):
    if not isinstance(base, dict) or not isinstance(changes, dict):
        return changes
    return base | {key: merged(base.get(key), value) for key, value in changes.items()}


@dataclass
class Case:
    name: str
    tables: dict
    policy: dict | str
    plan: dict | str | None = None
    caller: dict | None = None
    now: str = NOW
    tool: str | None = None
    export: bool = False
    options: dict = field(default_factory=dict)
    after: dict | None = None
    unsupported: list = field(default_factory=list)
    # What is expected.
    rows: list | None = None
    differs: dict = field(default_factory=dict)
    pages: list | None = None
    columns: dict | list | None = None
    truncated: bool = False
    errors: list | None = None
    outcome: str | None = None
    load_errors: list | None = None

    def __post_init__(self):
        expected = [self.rows, self.pages, self.errors, self.outcome, self.load_errors]
        assert sum(each is not None for each in expected) == 1, f"{self.name} must expect exactly one thing"

    @property
    def accepted(self):
        return self.rows is not None or self.pages is not None

    @property
    def codes(self):
        found = {entry.split()[1] for entry in self.errors or self.load_errors or []}
        return found | ({"unsupported_on_engine"} if self.unsupported else set()) | {self.outcome} - {None}


def expand_calls(calls):
    """Turns `round(decimal, 1): [[2.25, 2.3]]` into a table of arguments and two cases: on columns and on values."""
    columns, rows, cases = {"id": "integer", "call": "string"}, [], {}
    for call, samples in calls.items():
        function, listed = re.match(r"(\w+)\((.*)\)", call).groups()
        words = read_yaml(f"[{listed}]")
        names = {f"{kind}_{index}": kind for index, kind in enumerate(words) if isinstance(kind, str)}
        constants = [{"value": word} for word in words[len(names) :]]
        columns |= names
        for *arguments, _ in samples:
            rows.append({"id": len(rows), "call": call} | dict(zip(names, arguments, strict=True)))
        term = {"function": function, "args": [{"column": name} for name in names] + constants, "as": "result"}
        own_rows = {"column": "call", "operator": "=", "value": call}
        cases[f"{call} of columns"] = {
            "plan": {"resource": "calls", "select": [term], "filters": own_rows, "sort": [{"column": "id"}]},
            "rows": [[sample[-1]] for sample in samples],
        }
        if "time" in words:  # A value is read as a time of day only beside a column.
            continue
        written = [sample for sample in samples if None not in sample[:-1]]
        select = [
            {"function": function, "args": [{"value": each} for each in sample[:-1]] + constants, "as": f"r{index}"}
            for index, sample in enumerate(written)
        ]
        cases[f"{call} of values"] = {
            "plan": {"resource": "calls", "select": select, "filters": {"column": "id", "operator": "=", "value": 0}},
            "rows": [[sample[-1] for sample in written]],
        }
    resource = {"scope": "public", "open": True, "columns": {name: {} for name in columns}}
    return {
        "tables": {"calls": {"columns": columns, "rows": rows}},
        "policy": {"resources": {"calls": resource}},
        "cases": cases,
    }


def read_data(name):
    return read_yaml((FOLDER / "data" / f"{name}.yaml").read_text())


def read_file(path: Path):
    file = read_yaml(path.read_text())
    if "data" in file:
        file = merged(read_data(file.pop("data")), file)
    if "calls" in file:
        file = merged(expand_calls(file.pop("calls")), file)
    cases, defaults = file.pop("cases"), file.pop("defaults", {})
    file.pop("anchors", None)
    for name, case in cases.items():
        fields = file | case | {"policy": merged(file.get("policy", {}), case.get("policy", {}))}
        if isinstance(case.get("plan"), dict):
            fields["plan"] = {key: value for key, value in (defaults | case["plan"]).items() if value != "(absent)"}
        yield Case(name=f"{path.stem}: {name}", **fields)


@functools.cache
def read_cases():
    return [case for path in sorted(FOLDER.glob("*.yaml")) for case in read_file(path)]


def same(got, expected):
    """Equality in which true is not 1, and only a `Near` has any tolerance."""
    if isinstance(expected, list):
        return isinstance(got, list) and len(got) == len(expected) and all(map(same, got, expected))
    if isinstance(expected, Near):
        return isinstance(got, int | float) and math.isclose(got, expected, rel_tol=1e-9)
    return got == expected and isinstance(got, bool) == isinstance(expected, bool)


def check_rows(answer, expected, ordered):
    """A row of one column may be written without its brackets."""
    assert "error" not in answer, " ".join(answer.get("detail", str(answer)).split())
    assert set(answer) - {"next_cursor"} == {"resource", "columns", "rows", "row_count", "truncated"}
    assert answer["row_count"] == len(answer["rows"])
    assert all(list(row) == list(answer["columns"]) for row in answer["rows"])
    got = [list(row.values()) for row in answer["rows"]]
    expected = [row if isinstance(row, list) else [row] for row in expected]
    if not ordered:
        got.sort(key=lambda row: next((index for index, each in enumerate(expected) if same(row, each)), -1))
        expected = sorted(expected, key=expected.index)
    assert same(got, expected), f"got {got}, expected {expected}"


def spelled(issue, place):
    return " ".join(filter(None, [place, issue["code"], issue.get("did_you_mean")]))


class Stage:
    """One engine's databases and gate. Cases with equal tables share a database, and a policy loads when it changes."""

    def __init__(self, engine, new_database, driver):
        self.engine = engine
        self.driver = driver
        self._new_database = new_database
        self._urls = []
        self._loaded = None

    def url(self, tables):
        for known, url in self._urls:
            if known == tables:
                return url
        database = self._new_database(self.engine)
        for name, table in tables.items():
            key = table.get("key", "id" if "id" in table["columns"] else None)
            database.create_table(name, table["columns"], table.get("rows", []), key)
        self._urls.append((tables, database.url))
        return database.url

    def load(self, case):
        head = {"version": 1, "source": self.url(case.tables)}
        if isinstance(case.policy, dict):
            policy = json.loads(json.dumps(head | case.policy).replace("$URL", head["source"]))
        else:
            # After the text, so that its lines keep their numbers.
            lacking = [key for key in head if not re.search(f"^{key}s?:", case.policy, re.MULTILINE)]
            policy = case.policy.replace("$URL", head["source"]) + "".join(f"\n{key}: {head[key]}" for key in lacking)
        if policy == self._loaded:
            return {"ok": True}
        reply = self.driver.load(policy)
        self._loaded = policy if reply == {"ok": True} else None
        return reply

    def run(self, case, plan):
        if case.tool:
            reply = self.driver.request("call", tool=case.tool, arguments=plan, caller=case.caller, now=case.now)
            return json.loads(reply["text"])
        op = "export" if case.export else "run"
        return self.driver.request(op, plan=plan, caller=case.caller, now=case.now, **case.options)

    def check(self, case):
        loaded = self.load(case)
        if case.load_errors is not None:
            issues = loaded.get("errors", [])
            got = [spelled(issue, f"{issue.get('line')}:{issue.get('column')}") for issue in issues]
            assert got == case.load_errors, f"got {got}, expected {case.load_errors}\n{loaded.get('detail')}"
            return
        assert loaded == {"ok": True}, loaded["detail"]
        plan = case.plan
        if case.after is not None:
            first = {"plan": plan, "caller": case.caller, "now": case.now} | case.after
            plan = plan | {"cursor": self.driver.run(**first)["next_cursor"]}
        answer = self.run(case, plan)
        if self.engine in case.unsupported:
            assert {issue["code"] for issue in answer.get("errors", [])} == {"unsupported_on_engine"}, answer
        elif case.errors is not None:
            got = [spelled(issue, issue["path"] or ".") for issue in answer.get("errors", [])]
            assert got == case.errors, f"got {got}, expected {case.errors}\n{answer.get('detail', answer)}"
            assert all(issue["message"] for issue in answer["errors"])
        elif case.outcome:
            assert answer.get("error") == case.outcome and "rows" not in answer, answer
        else:
            self._check_answer(case, answer)

    def _check_answer(self, case, answer):
        *earlier, last = case.pages or [case.differs.get(self.engine, case.rows)]
        ordered = "sort" in json.dumps(case.plan if isinstance(case.plan, str) else list(case.plan))
        for page in earlier:
            check_rows(answer, page, ordered)
            assert answer["truncated"] is True
            answer = self.run(case, case.plan | {"cursor": answer["next_cursor"]})
        check_rows(answer, last, ordered)
        assert answer["truncated"] is case.truncated
        assert case.truncated or "next_cursor" not in answer
        if case.columns is not None:
            assert list(answer["columns"]) == list(case.columns), answer["columns"]
        if isinstance(case.columns, dict):
            for name, metadata in answer["columns"].items():
                assert metadata == {"type": metadata["type"]} | case.columns[name], answer["columns"]
