"""Runs the text cases on the oldest servers that the manual claims.

MariaDB is absent because neither conda-forge nor Debian 12 has a server older than the one that every test uses.
"""

import re

import pytest

from support.cases import Stage, read_cases
from support.cli import ROOT
from support.database import ENGINES, Database
from support.driver import Driver
from support.servers import start_oldest

pytestmark = pytest.mark.slow

NAMES = {"postgres": "PostgreSQL", "mysql": "MySQL"}


@pytest.fixture(scope="module", params=[engine for engine in NAMES if engine in ENGINES])
def oldest(request):
    started = start_oldest(request.param)
    yield started
    started.remove()


@pytest.fixture(scope="module")
def stage(oldest, tmp_path_factory):
    # Its databases go with the server, so they need no dropping.
    with Driver(tmp_path_factory.mktemp("driver")) as driver:
        yield Stage(oldest.engine, lambda engine: Database(engine, server=oldest), driver)


def test_the_server_is_the_one_that_the_manual_needs(oldest):
    manual = (ROOT / "docs" / "engines.md").read_text()
    needed = re.search(rf"^\| {NAMES[oldest.engine]} \| ([0-9.]+) \|", manual, re.MULTILINE)[1]
    [(version,)] = oldest.execute("SELECT version()")
    assert re.match(rf"(PostgreSQL )?{re.escape(needed)}\b", version)


@pytest.mark.parametrize("case", read_cases(), ids=lambda case: case.name)
def test_case(stage, case):
    if (stage.engine, case.name) == ("postgres", "documents: has on a step"):
        pytest.skip("The manual says that this needs PostgreSQL 16")
    stage.check(case)
