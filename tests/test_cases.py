"""Runs the text cases of tests/cases on every engine, and checks that they leave nothing out."""

import json
import re

import jsonschema
import pytest

from support.cases import Stage, read_cases
from support.cli import ROOT

CASES = read_cases()


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.name)


@pytest.fixture(scope="module")
def stage(engine, new_module_database, module_driver):
    return Stage(engine, new_module_database, module_driver)


@each(CASES)
def test_case(stage, case):
    stage.check(case)
