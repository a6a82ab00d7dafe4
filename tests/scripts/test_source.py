"""Rules of docs/architecture.md that the compiler cannot check."""

import re

from support.cli import ROOT

SOURCES = {path.relative_to(ROOT / "src"): path.read_text() for path in (ROOT / "src").rglob("*.[ch]pp")}


def in_an_engine(path):
    return path.parts[0] == "engine" and len(path.parts) > 2


def files_with(pattern):
    return {path for path, text in SOURCES.items() if re.search(pattern, text, re.IGNORECASE)}


def test_only_an_engines_folder_and_the_registry_name_it():
    names = {path.parts[1] for path in SOURCES if in_an_engine(path)} | {"mariadb"}
    assert {str(path) for path in files_with("|".join(names)) if not in_an_engine(path)} == {"engine/registry.cpp"}


def test_only_catalogs_make_identifiers():
    assert {path.name for path in files_with("from_catalog")} == {"catalog.cpp", "catalog.hpp", "sampler.cpp"}


def test_no_stage_after_the_parser_looks_a_plan_up_by_key():
    """The scopes read the policy's JSON, and a named tool's arguments are put into its plan before that is parsed."""
    later = {str(path) for path in files_with(r'\w\["\w+"\]') if path.parts[0] in ("bind", "lower", "sql", "tree")}
    assert later <= {"bind/scopes.cpp", "bind/stored_plan.cpp", "bind/stored_argument.cpp"}
