"""The console's plain words for the plans in the manual."""

import json

import pytest

from support.cases import Stage
from support.console import running
from support.driver import policy_text
from support.manual import documented_functions, examples

CASES = {case.name: case for page in ("plans", "cookbook", "functions") for case, _ in examples(page)}
# The keys whose values are names or constants, which the words must repeat.
LANGUAGE = {*documented_functions(), *"+-*/", "if", "any", "none", "except", "between", "within", "in"}
NAMING_KEYS = {"resource", "column", "relation", "outer", "as", "value", "bucket", "limit", "preceding"}


@pytest.fixture(scope="module")
def words(new_module_database, tmp_path_factory):
    case = next(iter(CASES.values()))
    folder = tmp_path_factory.mktemp("words")
    source = Stage("sqlite", new_module_database, None).url(case.tables)
    (folder / "querygate.yaml").write_text(policy_text({"version": 1, "source": source} | case.policy))
    with running(folder) as console:
        console.enter()
        yield lambda plan: [
            f"{line['label']} {line['text']}" for line in console.ask("check", caller=case.caller, plan=plan)["words"]
        ]


def named_in(part, key=None):
    if isinstance(part, dict):
        return [name for key, value in part.items() for name in named_in(value, key)]
    if isinstance(part, list):
        # In the short form, a word of the language leads a call or a group, and follows a comparison's first item.
        items = [item for item in part if not (isinstance(item, str) and (item in LANGUAGE or item[0] in "<>="))]
        return [name for item in items for name in named_in(item, "column" if key != "value" else key)]
    return [part.lstrip("-") if isinstance(part, str) else json.dumps(part)] if key in NAMING_KEYS else []


def test_the_words_leave_out_no_name_and_no_value(words):
    assert len(CASES) > 20
    for case in CASES.values():
        said = " ".join(words(case.plan)).replace("_", " ")
        assert [name for name in named_in(case.plan) if name.replace("_", " ") not in said] == [], case.name


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "plans: Plans 1",
            [
                "Read invoices",
                'Keep rows where status is "paid"',
                "Group by what is shown beside the aggregates",
                "Show customer.name, the sum of total as spent",
                "Sort by spent descending",
                "Stop after 100 rows",
                "Scope invoices: rows where tenant_id = 1; deleted rows are left out",
                "Scope customers: rows where tenant_id = 1; deleted rows are left out",
            ],
        ),
        (
            "plans: Relation tests 1",
            [
                "Read invoices",
                'Keep rows where some row of its lines has (product.type is "widget")',
                "Show id",
                "Stop after 100 rows",
                "Scope invoices: rows where tenant_id = 1; deleted rows are left out",
                "Scope lines: rows where its invoice is a visible row of invoices (where tenant_id = 1)",
                "Scope products: all rows",
            ],
        ),
        (
            "plans: Set operations 1",
            [
                "Read customers",
                "Show id",
                'Leave out [read invoices; keep rows where status is "paid"; show customer_id]',
                "Sort by id ascending",
                "Stop after 100 rows",
                "Scope customers: rows where tenant_id = 1; deleted rows are left out",
                "Scope invoices: rows where tenant_id = 1; deleted rows are left out",
            ],
        ),
    ],
)
def test_a_plan_in_words(words, name, expected):
    assert words(CASES[name].plan) == expected


A, B, C = ({"column": "id", "operator": op, "value": n} for op, n in (("=", 1), (">", 2), ("<=", 3)))


def group(operator, *conditions):
    return {"operator": operator, "conditions": conditions}


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (group("and", group("or", A, B), C), "(id is 1 or id is greater than 2) and id is at most 3"),
        (group("and", group("and", group("or", A, B)), C), "(id is 1 or id is greater than 2) and id is at most 3"),
        (group("or", group("not", A, B), C), "not (id is 1 and id is greater than 2) or id is at most 3"),
        ({"column": "total", "operator": "between", "value": [1, 2.5]}, "total is from 1 to 2.5"),
        ({"column": "id", "operator": "not_in", "value": "[1, 9007199254740993]"}, "id is none of 1, 9007199254740993"),
        ({"column": "note", "operator": "=", "right": {"value": 'a" or "b'}}, r'note is "a\" or \"b"'),
        ({"column": "paid_at", "operator": "is_null"}, "paid_at is null"),
        ({"column": "tax", "operator": "<", "right": {"column": "total"}}, "tax is less than total"),
        ({"relation": "lines", "operator": "none"}, "no row of its lines exists"),
    ],
)
def test_a_condition_in_words(words, filters, expected):
    plan = {"resource": "invoices", "select": [{"column": "id"}], "filters": filters}
    assert words(plan)[1] == f"Keep rows where {expected}"
