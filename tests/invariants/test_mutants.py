"""The mutants keep in step with the source and the tests. `make mutants` runs them."""

import re

import pytest

from mutants.guard import Mutant, is_library_test, node_id, read_mutants, with_switches
from support.cases import read_cases
from support.cli import ROOT

MUTANTS = read_mutants()
NAMED = {test for mutant in MUTANTS for test in mutant.tests}


@pytest.mark.parametrize("file", sorted({mutant.file for mutant in MUTANTS}))
def test_each_guard_is_still_in_its_file_once(file):
    own = [mutant for mutant in MUTANTS if mutant.file == file]
    changed = with_switches((ROOT / file).read_text(), own)
    assert changed.count("mutant::is(") == sum(len(mutant.change) for mutant in own)


def test_each_named_test_exists():
    library = "".join(path.read_text() for path in (ROOT / "tests" / "library").glob("*.cpp"))
    known = {case.name for case in read_cases()} | set(map(".".join, re.findall(r"TEST_F\((\w+), (\w+)\)", library)))
    assert {test for test in NAMED if ": " in test or is_library_test(test)} - known == set()
    assert all(node_id(test, "sqlite") for test in NAMED - known)


def test_each_promise_has_its_tests_shown_to_fail():
    promised = re.findall(r"`(test_\d\w+)`", (ROOT / "docs" / "threat-model.md").read_text())
    assert set(promised) - {test.partition("[")[0] for test in NAMED} == set()


def test_switches_nest_and_ignore_white_space():
    outer, inner = Mutant("outer", "", {"a && b": "!@"}, []), Mutant("inner", "", {"(«a» &&": "true"}, [])
    changed = with_switches("if (a &&\n    b) f(a);", [inner, outer]).partition("#line 1\n")[2]
    assert (
        changed == 'if ((mutant::is("outer") ? (!(a && b)) : ((mutant::is("inner") ? (true) : (a)) &&\n    b))) f(a);'
    )
    with pytest.raises(LookupError, match="not 2 times"):
        with_switches("a && b; a&&b", [outer])
