"""Reads the mutants in guards/*.yaml, and writes them into source text.

A file maps a source file's path to its mutants by name. Each has:

change   C++ expressions, each with what takes its place; `@` there is the expression itself. One must occur exactly
         once in the source file, whatever the white space. To make it do so, quote more and put «» round it.
tests    what must each fail: a test function, a text case as `FILE: NAME`, or a library test as `Suite.Name`.
engine   what they run on; SQLite by default.
"""

import functools
import re
from dataclasses import dataclass
from pathlib import Path

from support.cases import read_yaml
from support.cli import ROOT

FOLDER = Path(__file__).parent


@dataclass
class Mutant:
    name: str
    file: str
    change: dict
    tests: list
    engine: str = "sqlite"


def read_mutants():
    mutants = [
        Mutant(name, file, **fields)
        for path in sorted((FOLDER / "guards").glob("*.yaml"))
        for file, named in read_yaml(path.read_text()).items()
        for name, fields in named.items()
    ]
    assert len({mutant.name for mutant in mutants}) == len(mutants), "Two mutants have one name"
    return mutants


def find(anchor, source, mutant):
    """The start and end of the anchor's expression."""
    parts = re.split("[«»]", anchor) if "«" in anchor else ["", anchor, ""]
    before, expression, after = (r"\s*".join(map(re.escape, "".join(part.split()))) for part in parts)
    found = list(re.finditer(r"\s*".join(filter(None, [before, f"({expression})", after])), source))
    if len(found) != 1:
        raise LookupError(f"The mutant '{mutant.name}' needs `{anchor}` once in {mutant.file}, not {len(found)} times.")
    return found[0].span(1)


def with_switches(source, mutants):
    """Every mutant goes into one program, where QUERYGATE_MUTANT picks the one that is at work."""
    insertions = []
    for mutant in mutants:
        for anchor, replacement in mutant.change.items():
            start, end = find(anchor, source, mutant)
            changed = replacement.replace("@", f"({' '.join(source[start:end].split())})")
            # Of two expressions that start together, the longer opens first.
            insertions += [(start, -end, f'(mutant::is("{mutant.name}") ? ({changed}) : ('), (end, -len(source), "))")]
    for at, _, text in sorted(insertions, reverse=True):
        source = source[:at] + text + source[at:]
    return f'#include "{FOLDER / "switch.hpp"}"\n#line 1\n{source}'


@functools.cache
def _test_files():
    files = {}
    for path in (ROOT / "tests").rglob("test_*.py"):
        for name in re.findall(r"^def (test_\w+)", path.read_text(), re.MULTILINE):
            files.setdefault(name, []).append(path.relative_to(ROOT))
    return files


def is_library_test(test):
    return re.fullmatch(r"\w+\.\w+", test) is not None


def node_id(test, engine):
    """What pytest calls a test function or a text case."""
    if ": " in test:
        return f"tests/plans/test_cases.py::test_case[{engine}-{test}]"
    files = _test_files().get(test.partition("[")[0], [])
    if len(files) != 1:
        raise LookupError(f"A mutant needs one test named {test}, not {len(files)}.")
    return f"{files[0]}::{test}"
