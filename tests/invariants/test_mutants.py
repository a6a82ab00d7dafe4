"""The mutants keep in step with the source and the tests. `make mutants` runs them."""

import graphlib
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


def test_no_two_headers_define_a_type_of_one_name():
    """The linker would silently keep the members of only one of them."""
    defined = []
    for header in [*(ROOT / "src").rglob("*.hpp"), *(ROOT / "include").rglob("*.hpp")]:
        for namespace, body in re.findall(
            r"^namespace ([\w:]+) \{(.*?)^\}  // namespace \1$", header.read_text(), re.M | re.S
        ):
            defined += [f"{namespace}::{name}" for name in re.findall(r"^(?:struct|class) (\w+) [:{]", body, re.M)]
    assert defined and {name for name in defined if defined.count(name) > 1} == set()


def test_includes_between_folders_form_no_cycle():
    folders = {folder.name: set() for folder in (ROOT / "src").iterdir()}
    for name, included in folders.items():
        for source in (ROOT / "src" / name).rglob("*.?pp"):
            included |= set(re.findall(r'^#include "(\w+)/', source.read_text(), re.M)) - {name, "querygate"}
    order = list(graphlib.TopologicalSorter(folders).static_order())
    assert (order[0], order[-1]) == ("value", "cli")
