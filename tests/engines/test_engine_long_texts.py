"""Work on long texts ends at the timeout, and a pattern matches as the plan language says."""

import functools
import itertools
import re

import pytest

from support.capped import CappedDriver
from support.workloads import ALL_ITEMS, ITEMS, add_items, policy, promptly, resource, select, where

# Patterns that fit a text of `a`s everywhere, up to their last letter.
ALMOST = "a" * 4000 + "b"
WITH_GAPS = "%" + "a_" * 2000 + "b%"


def call(function, *args):
    return {"function": function, "args": [arg if isinstance(arg, dict) else {"value": arg} for arg in args]}


BODY = {"column": "body"}
# The plan itself makes a million characters from one.
GROWN = call("replace", call("replace", {"column": "letter"}, "a", "a" * 1000), "a", "a" * 1000)
LONGEST = call("concat", *[GROWN] * 16)
# Many short calls: one that has begun runs to its end, and an unoptimised build is slow.
RECASED = functools.reduce(lambda text, function: call(function, text), ["lower", "upper"] * 4, BODY)
# Each takes many seconds, in fewer rows than SQLite would otherwise read between two looks at the clock.
LABORIOUS = {
    "a pattern on a column": where("body", "contains", ALMOST),
    "a pattern with single characters": where("body", "like", WITH_GAPS),
    "a pattern at the end": where("body", "ends_with", ALMOST),
    "a pattern on a made text": {"left": LONGEST, "operator": "contains", "value": ALMOST},
    "functions in one row": {
        "operator": "or",
        "conditions": [{"left": RECASED, "operator": "=", "value": str(n)} for n in range(40)],
    },
}


@pytest.fixture(scope="module")
def texts(new_module_database):
    database = new_module_database("sqlite")
    columns = {"id": "integer", "letter": "string", "body": "text"}
    database.create_table("texts", columns, [[n, "a", "a" * 2_000_000] for n in range(3)], key="id")
    return policy(database.url, add_items(database) | {"texts": resource(*columns)})


@pytest.mark.parametrize("name", LABORIOUS)
@pytest.mark.parametrize(("option", "error"), [("timeout_ms", "timeout"), ("cancel_after_ms", "cancelled")])
def test_sqlite_stops_within_a_row(texts, tmp_path, name, option, error):
    with CappedDriver(tmp_path, megabytes=500, seconds=3) as driver:
        driver.load(texts, check=True)
        assert driver.run(select("texts", "id", filters=LABORIOUS[name]), **{option: 100}).get("error") == error
        assert driver.rows(ALL_ITEMS) == ITEMS


def test_a_server_in_a_long_match_holds_up_no_request(server_engine, new_database, driver):
    database = new_database(server_engine)
    database.create_table("texts", {"id": "integer", "body": "text"}, [[n, "a" * 50_000] for n in range(500)], key="id")
    driver.load(policy(database.url, add_items(database) | {"texts": resource("id", "body")}), check=True)
    plan = select("texts", "id", filters=where("body", "like", WITH_GAPS))
    with promptly():
        assert driver.run(plan, timeout_ms=100).get("error") == "timeout"
    assert driver.rows(ALL_ITEMS) == ITEMS


def sequences(parts, longest):
    return [each for length in range(longest + 1) for each in itertools.product(parts, repeat=length)]


# A part of a pattern, and its regular expression.
PARTS = {"%": ".*", "_": ".", "a": "[aA]", "é": "é", "\\%": "%"}


@pytest.mark.parametrize("left", [BODY, call("concat", BODY, "")], ids=["stored", "computed"])
def test_every_short_pattern_on_sqlite(new_database, driver, left):
    database, texts = new_database(), ["".join(each) for each in sequences("Aé%", 5)]
    database.create_table("texts", {"id": "integer", "body": "text"}, enumerate([*texts, None]), key="id")
    driver.load(policy(database.url, {"texts": resource("id", "body")}), check=True)
    for parts in sequences(PARTS, 4):
        test = {"left": left, "operator": "not_like", "value": "".join(parts)}
        rows = driver.rows(select("texts", "body", filters=test, sort=[{"column": "id"}], limit=1000))
        expression = re.compile("".join(map(PARTS.get, parts)))
        assert [row["body"] for row in rows] == list(itertools.filterfalse(expression.fullmatch, texts)), parts
