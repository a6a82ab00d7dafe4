"""The SQL and the errors that a small corpus compiles to are those on record. README.md says how to change them."""

import os

import pytest

from .corpus import FOLDER, URLS, Compiler, accepted_entries, refused_entries, rendered


def check_record(folder, engine, entries, file):
    with Compiler(folder) as compiler:
        text = "".join(rendered(*outcome) for outcome in compiler.outcomes(engine, entries))
    if os.environ.get("QUERYGATE_WRITE_GOLDEN"):
        (FOLDER / file).write_text(text)
    assert text.splitlines() == (FOLDER / file).read_text().splitlines()


@pytest.mark.parametrize("dialect", URLS)
def test_sql_is_as_recorded(tmp_path, dialect):
    check_record(tmp_path, dialect, accepted_entries(), f"sql/{dialect}.sql")


def test_errors_are_as_recorded(tmp_path):
    check_record(tmp_path, "sqlite", refused_entries(), "errors.txt")
