"""Runs the text cases of tests/cases on every engine, and checks that they leave nothing out."""

import json
import re
from dataclasses import replace

import jsonschema
import pytest

from support.cases import Stage, read_cases
from support.driver import Driver
from support.manual import codes_in_source, documented_codes, documented_functions
from support.short_form import shortened, uses_short_form

CASES = read_cases()


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.name)


@pytest.fixture(scope="module")
def stage(engine, new_module_database, module_driver):
    return Stage(engine, new_module_database, module_driver)


@each(CASES)
def test_case(stage, case):
    stage.check(case)


def is_short(case):
    """The cases of these files are written in the short form."""
    return case.name.startswith("short_form") or uses_short_form(case.plan)


LONG = [case for case in CASES if isinstance(case.plan, dict) and not case.tool and not is_short(case)]


@each([case for case in LONG if case.accepted and case.after is None])
def test_the_short_form_gives_the_same_rows(sqlite_stage, case):
    sqlite_stage.check(replace(case, plan=shortened(case.plan)))


class Schemas:
    """Checks plans against the standalone JSON Schema, with a validator that is not ours."""

    def __init__(self, stage):
        self.stage = stage
        self.validators = {}

    def errors(self, case):
        """A plan whose root is a step, or that has none, is held against the first resource that it names."""
        text = json.dumps(case.plan)
        steps = re.findall(r'"as": "(\w+)", "plan"', text)
        named = [case.plan.get("resource"), *re.findall(r'"resource": "(\w+)"', text)]
        resource = next(name for name in named if name and name not in steps)
        key = json.dumps([case.policy, case.caller, resource])
        if key not in self.validators:
            assert self.stage.load(case) == {"ok": True}
            schema = self.stage.driver.request("contract", resource=resource, caller=case.caller)["schema"]
            self.validators[key] = jsonschema.Draft202012Validator(schema)
        return list(self.validators[key].iter_errors(case.plan))


@pytest.fixture(scope="module")
def sqlite_stage(new_module_database, tmp_path_factory):
    with Driver(tmp_path_factory.mktemp("sqlite")) as driver:
        yield Stage("sqlite", new_module_database, driver)


@pytest.fixture(scope="module")
def schemas(sqlite_stage):
    return Schemas(sqlite_stage)


@each([case for case in LONG if case.accepted])
def test_an_accepted_plan_fits_the_json_schema(schemas, case):
    errors = schemas.errors(case)
    assert not errors, jsonschema.exceptions.best_match(errors).message


@each([case for case in CASES if case.name.startswith("errors: ") and case.codes & {"unknown_key", "empty_select"}])
def test_a_malformed_plan_does_not_fit_the_json_schema(schemas, case):
    assert schemas.errors(case)


def test_every_code_is_in_the_manual():
    assert codes_in_source() == set().union(*documented_codes().values())


@pytest.mark.parametrize("section", ["Errors in a plan", "Errors in a policy"])
def test_every_code_has_a_case(section):
    of_policies = section == "Errors in a policy"
    covered = set().union(*(case.codes for case in CASES if (case.load_errors is not None) == of_policies))
    # A case cannot make an account, so test_row_security.py has this one.
    assert documented_codes()[section] <= covered | {"row_security"}


def test_every_function_has_a_case():
    plans = json.dumps([case.plan for case in CASES if case.accepted])
    assert set(documented_functions()) - set(re.findall(r'(?:"function": |\[)"(\w+)"', plans)) == set()
