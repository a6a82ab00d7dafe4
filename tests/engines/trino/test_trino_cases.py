"""The text cases on Trino. By default a seeded sample runs, which QUERYGATE_SEED picks; the rest are slow."""

import random
from dataclasses import replace

import pytest

from model.fixtures import SEED
from support.cases import Stage, read_cases

# The others are settled before any engine is asked.
CASES = [case for case in read_cases() if case.accepted]
SHOP = [case for case in CASES if "invoice_tags" in case.tables]
SAMPLE = {case.name for case in random.Random(SEED).sample(SHOP, 25)}
# Trino cannot decorrelate these, and the gate must say so.
UNSUPPORTED = {
    "combinations: a correlated second row",
    "subplans: outer two levels out",
    "combinations: in a correlated plan with a limit",
    "combinations: outer through a subplan and a relation test",
    *(case.name for case in CASES if case.name.startswith("outer_keys: ")),
}


def keyed(case):
    """Trino has no keys, so the policy names those that the other engines' catalogs know."""
    if not isinstance(case.policy, dict):
        return case
    resources = {}
    for name, resource in case.policy["resources"].items():
        table = case.tables[resource.get("table", name)]
        key = table.get("key", "id" if "id" in table["columns"] else None)
        resources[name] = ({"key": key} if key else {}) | resource
    return replace(case, policy=case.policy | {"resources": resources}, options={"timeout_ms": 60_000} | case.options)


@pytest.fixture(scope="module")
def stage(new_schema, module_driver):
    return Stage("trino", new_schema, module_driver)


@pytest.mark.parametrize(
    "case", [pytest.param(case, id=case.name, marks=[] if case.name in SAMPLE else pytest.mark.slow) for case in CASES]
)
def test_case(stage, case):
    stage.check(keyed(replace(case, unsupported=["trino"]) if case.name in UNSUPPORTED else case))
