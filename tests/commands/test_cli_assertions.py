"""`querygate test`: each kind of expectation can pass and can fail, and a slip in the file is never a pass."""

import json

import pytest

from support.invoices import NORTH, Invoices
from support.workloads import select, where

NAMES = {"plan": select("customers", "name", "country", sort=[{"column": "name"}], limit=2)}
HARBOR, MAPLE = {"name": "Harbor Bakery", "country": "US"}, {"name": "Maple Clinic", "country": "CA"}
WRONG = {"plan": select("customers", "portal_token")}
THIS_MONTH = {"plan": select("invoices", {"function": "count"}, filters=where("issued_at", "within", "this_month"))}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Invoices(tmp_path_factory.mktemp("invoices"))


def judge(shop, *tests, status=0):
    return shop.run("test", "-", *NORTH, stdin=json.dumps({"tests": tests}), status=status)


def test_the_examples_own_file_passes(shop):
    lines = shop.run("test", "tests.yaml").stdout.splitlines()
    assert [line[:6] for line in lines[:-1]] == ["ok    "] * 5
    assert lines[-1] == "5 passed, 0 failed."


def test_a_weakened_policy_fails_it(tmp_path):
    shop = Invoices(tmp_path)
    with shop.editing() as policy:
        policy["resources"]["customers"]["scope"] = "public"
    report = shop.run("test", "tests.yaml", status=1).stdout
    assert "FAIL  another tenant's customer cannot be found (tests.yaml:8)" in report
    assert report.endswith("4 passed, 1 failed.\n")


def test_expectations_that_hold(shop):
    tests = [
        NAMES | {"rows": [HARBOR, MAPLE], "row_count": 2, "truncated": True},
        NAMES | {"rows": [["Harbor Bakery", "US"], ["Maple Clinic", "CA"]]},
        NAMES | {"rows": [MAPLE, dict(reversed(HARBOR.items()))], "any_order": True},
        NAMES | {"contains": ["Harbor", "Maple"], "excludes": "Dune"},
        WRONG | {"refused": ["invalid_query_plan", "unknown_column"]},
        THIS_MONTH | {"now": "2026-02-10", "rows": [[2.0]]},
        THIS_MONTH | {"now": "2026-02-10", "caller": {"tenant_id": 2}, "rows": [[1]]},
        {"call": "query_data", "arguments": NAMES["plan"], "rows": [HARBOR, MAPLE]},
        {"tools": ["query_data", "describe_query_resource"]},
    ]
    assert judge(shop, *tests).stdout.endswith("9 passed, 0 failed.\n")


@pytest.mark.parametrize(
    ("test", "difference"),
    [
        (NAMES | {"rows": [MAPLE, HARBOR]}, "row 1: expected"),
        (NAMES | {"rows": [HARBOR, HARBOR], "any_order": True}, "expected the 2 rows"),
        (NAMES | {"rows": [{"name": "Harbor Bakery"}, {"name": "Maple Clinic"}]}, "row 1"),
        (NAMES | {"rows": []}, "got the 2 rows"),
        (NAMES | {"row_count": 0}, "row_count of 0, got 2"),
        (NAMES | {"truncated": False}, "truncated"),
        (NAMES | {"contains": "Dune"}, 'does not contain "Dune"'),
        (NAMES | {"excludes": "Maple"}, 'contains "Maple"'),
        (NAMES | {"refused": "unknown_column"}, "got an answer"),
        (WRONG | {"refused": "caller_incomplete"}, "got invalid_query_plan, unknown_column"),
        (WRONG | {"rows": []}, "expected an answer"),
        (WRONG | {"excludes": "example-token"}, "expected an answer"),
        ({"call": "describe_query_resource", "arguments": {"resource": "invoices"}, "rows": []}, "expected rows"),
        ({"tools": []}, "query_data"),
    ],
)
def test_an_expectation_that_fails(shop, test, difference):
    assert difference in judge(shop, test, status=1).stdout


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        ([], "one or more tests"),
        ([NAMES], "Say what to expect"),
        ([{"rows": []}], "Say what to do"),
        ([NAMES | {"rowz": []}], 'Did you mean "rows"?'),
        ([NAMES | {"rows": None, "row_count": 2}], "Give a value"),
        ([NAMES | {"rows": [], "refused": "timeout"}], "one or the other"),
        ([NAMES | {"call": "query_data", "row_count": 2}], "not both"),
        ([NAMES | {"now": "noon", "row_count": 2}], "ISO 8601"),
    ],
)
def test_a_slip_in_the_file_runs_nothing(shop, tests, cause):
    done = judge(shop, *tests, status=2)
    assert (done.stdout, cause in done.stderr, "line 1, column" in done.stderr) == ("", True, True), done.stderr


def test_a_timeout_is_no_verdict(tmp_path):
    shop = Invoices(tmp_path)
    plan = shop.add_endless_view()
    with shop.editing() as policy:
        policy["limits"] = {"timeout_ms": 50}
    assert "got timeout" in judge(shop, {"plan": plan, "rows": []}, status=3).stdout
