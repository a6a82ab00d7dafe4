"""Lists, JSON keys and intervals, over generated rows. Another tenant's rows hold whatever the column allows."""

import json
from collections import Counter
from random import Random

import pytest

from model.fixtures import PLANS, SEED

ITEMS = ["red", "Red", "red ", "", "1", "é/😀", 'a"b\\', "%", "null", "true", 1, 0, -7, 2.5, 2**40, True, False]
KEYS = ["region", "a.b", "$", "0", "two words", "größe", "*", "w/h 😀"]
LEAVES = ["north", "south", "x1", 5, 40, 300]
JUNK = ["", "{", "[1,", "red", "NaN", '["\\ud800"]', '["\\u0000"]', "[1e999999]", '{"region": "\\u0000"}']
UNITS = [("W", 604_800), ("D", 86_400), ("H", 3600), ("M", 60), ("S", 1)]


def document(random, depth=0):
    kind = random.random()
    if kind < 0.45 and depth == 0:
        return [random.choice([*ITEMS, None, ["red"], {"red": 1}]) for _ in range(random.randrange(6))]
    if kind < 0.9 - depth / 2:
        return {key: document(random, depth + 1) for key in random.sample(KEYS, random.randrange(5))}
    return random.choice(LEAVES)


def duration(random):
    unit, seconds = random.choice(UNITS)
    count = random.randrange(4)
    return f"P{'T' * (seconds < 86_400)}{count}{unit}", count * seconds


def same_item(first, second):
    return isinstance(first, bool) == isinstance(second, bool) and first == second


def at(value, keys):
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def list_test(random):
    operator, values = random.choice(["has", "has_any", "has_all"]), random.sample(ITEMS, random.randint(1, 3))
    values = values[:1] if operator == "has" else values

    def truth(row):
        if not isinstance(row["body"], list):
            return None
        found = [any(same_item(value, item) for item in row["body"]) for value in values]
        return any(found) if operator == "has_any" else all(found)

    return ["body", operator, values[0] if operator == "has" else values], truth


def length_test(random):
    least = random.randrange(5)
    return [["length", "body"], ">", least], lambda row: len(row["body"]) > least if type(row["body"]) is list else None


def key_test(random):
    keys, least = random.sample(KEYS, random.randint(1, 2)), random.choice([5, 40])

    def truth(row):
        value = at(row["body"], keys)
        return value > least if type(value) is int else None

    return [["json_key", "body", *keys], ">", least], truth


def interval_test(random):
    text, seconds = duration(random)
    condition = random.choice([["took", "<=", text], [["to_seconds", "took"], "<=", seconds]])
    return condition, lambda row: None if row["took"] is None else row["took"] <= seconds


def load(driver, database, types, rows):
    database.create_table("docs", {"id": "integer", "tenant_id": "integer"} | types, rows, "id")
    columns = {"id": {}, "body": {"type": "json"}, "took": {"type": "interval"}}
    columns["body"]["any_key"] = not types["body"].endswith("[]")
    docs = {"scope": {"column": "tenant_id", "operator": "=", "value": 1}, "open": True, "columns": columns}
    driver.load({"version": 1, "source": database.url, "resources": {"docs": docs}}, check=True)

    def ask(**plan):
        reply = driver.request("run", plan={"resource": "docs"} | plan, caller={})
        assert "rows" in reply, (plan, reply)
        return [list(row.values()) for row in reply["rows"]]

    return ask


@pytest.mark.parametrize("stored", ["json", "text"])
def test_7_lists_keys_and_intervals_give_the_models_rows(engine, new_database, driver, stored):
    random = Random(f"{SEED}/{stored}")
    own = [
        {"id": key, "body": document(random), "took": random.choice([None, duration(random)[1]])} for key in range(80)
    ]
    rows = [[row["id"], 1, json.dumps(row["body"], ensure_ascii=row["id"] % 2 == 0), row["took"]] for row in own]
    foreign = [json.dumps(document(random)) for _ in range(20)] + JUNK * (stored == "text")
    rows += [[100 + place, 2, body, 2**63 - 1] for place, body in enumerate(foreign)]
    ask = load(driver, new_database(engine), {"body": stored, "took": "bigint"}, rows)

    kept = Counter()
    for _ in range(PLANS // 2):
        make = random.choice([list_test, list_test, length_test, key_test, interval_test])
        condition, truth = make(random)
        for filters, wanted in ((condition, True), (["not", condition], False)):
            expected = [[row["id"]] for row in own if truth(row) is wanted]
            assert ask(select="id", filters=filters, sort="id") == expected, filters
            kept[make] += len(expected)
    assert len(+kept) == 4

    for key in KEYS:
        texts = Counter(value for row in own if type(value := at(row["body"], [key])) is str)
        term = ["json_key", "body", key]
        assert dict(ask(select=[term, ["count"]], filters=[term, "in", LEAVES[:3]])) == texts


@pytest.mark.parametrize("engine", ["postgres"], indirect=True)
@pytest.mark.parametrize(
    ("kind", "items"), [("text[]", ["red", "Red", "", "NULL", 'a"b,{']), ("bigint[]", [1, -7, 2**40])]
)
def test_7_arrays_and_native_intervals_give_the_models_rows(engine, new_database, driver, kind, items):
    random, database = Random(f"{SEED}/{kind}"), new_database(engine)
    ask = load(driver, database, {"body": kind, "took": "interval"}, [])
    own = [(key, random.choices([*items, None], k=key % 4), *duration(random)) for key in range(40)]
    for key, body, text, _ in own:
        database.query("INSERT INTO docs VALUES (%s, 1, %s, %s) RETURNING id", [key, body, text])
    database.execute("INSERT INTO docs VALUES (99, 2, '{{1},{2}}', '178000000 years')")

    for item in items:
        expected = [[key, len(body)] for key, body, *_ in own if item in body]
        assert ask(select=["id", ["length", "body"]], filters=["body", "has", item], sort="id") == expected != []
    for text, seconds in (duration(random) for _ in range(10)):
        total = sum(row[3] for row in own if row[3] >= seconds)
        assert ask(select=[["to_seconds", ["sum", "took"]]], filters=["took", ">=", text]) == [[total or None]]
