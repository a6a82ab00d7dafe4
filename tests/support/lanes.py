"""Sorts the tests into lanes by what they need, so that `pytest -m LANE` runs one and several can run at once.

A test is in an engine's lane if a parameter names that engine, if it uses one of FIXTURE_MARKS, or if it has the
engine's mark. A test that needs no database server is in the lane `sqlite`, and most of those are also `quick`.
"""

import pytest

# Trino is first because it takes longest to start.
ENGINE_LANES = ("trino", "duckdb", "postgres", "mysql", "mariadb")
FIXTURE_MARKS = {
    "trino_server": "trino",
    "turnstile": "postgres",
    "browser": "client",
    "node": "client",
    "holds": "lengthy",
    "model": "lengthy",
    # A server, over HTTP or stdio, always runs on several threads.
    **dict.fromkeys(["serve", "server", "talk"], "concurrent"),
}
NOT_QUICK = ("client", "concurrent", "lengthy", "slow")
MARKS = {
    **{engine: f"needs {engine}" for engine in ENGINE_LANES},
    "sqlite": "needs no database server",
    "client": "needs a browser or Node.js",
    "concurrent": "several threads run in querygate; `make full` adds ThreadSanitizer",
    "lengthy": "takes more than a second or two, even on SQLite",
    "quick": f"`make quick` runs it: it is in the lane sqlite, and has none of the marks {', '.join(NOT_QUICK)}",
}


def pytest_configure(config):
    for name, meaning in MARKS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


def engines_in(parameter):
    if hasattr(parameter, "engine"):
        return engines_in(parameter.engine)
    if isinstance(parameter, tuple):
        return {engine for part in parameter for engine in engines_in(part)}
    return {parameter} if isinstance(parameter, str) and parameter in ENGINE_LANES else set()


def marks_of(item):
    marks = {mark.name for mark in item.iter_markers()}
    marks |= {mark for fixture, mark in FIXTURE_MARKS.items() if fixture in item.fixturenames}
    # The golden tests name engines only to say whose SQL is written.
    if hasattr(item, "callspec") and item.path.parent.name != "golden":
        marks |= engines_in(tuple(item.callspec.params.values()))
    if marks.isdisjoint(ENGINE_LANES):
        marks |= {"sqlite", "quick"} if marks.isdisjoint(NOT_QUICK) else {"sqlite"}
    return marks


@pytest.hookimpl(tryfirst=True)
def pytest_itemcollected(item):
    """Under `pytest -n`, one worker takes a whole server lane, so that server starts once. The rest go by file."""
    marks = marks_of(item)
    for name in marks & set(MARKS):
        item.add_marker(name)
    item.add_marker(pytest.mark.xdist_group(next((lane for lane in ENGINE_LANES if lane in marks), item.path.stem)))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """The workers start on the longest lanes, and so finish together."""
    if hasattr(config, "workerinput"):
        order = [*ENGINE_LANES, "client", "lengthy", "sqlite"]
        items.sort(key=lambda item: next(at for at, name in enumerate(order) if item.get_closest_marker(name)))
