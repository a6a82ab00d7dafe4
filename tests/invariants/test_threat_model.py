"""The threat model's evidence exists."""

import re

from support.cli import ROOT

TEXT = (ROOT / "docs" / "threat-model.md").read_text()


def test_each_test_that_it_names_exists():
    sources = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    named = set(re.findall(r"`(test_\w+)`", TEXT))
    assert named and named - set(re.findall(r"^def (test_\w+)", sources, re.MULTILINE)) == set()


def test_each_file_that_it_names_exists():
    named = re.findall(r"`(tests/[\w./]+)`", TEXT)
    assert named and [path for path in named if not (ROOT / path).exists()] == []
