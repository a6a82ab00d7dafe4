"""What a text case cannot say about pages: many rows, rows that change in between, and what a cursor holds."""

import base64
import json

import pytest

SECRET = {"cursor_secret": "a secret of sixteen characters"}
CALLER = {"id": "ann"}
PLAN = {"resource": "items", "select": [{"column": "id"}], "sort": [{"column": "name"}]}


def open_items(database, driver, count, **settings):
    rows = [[index, f"private name {index:04}"] for index in range(1, count + 1)]
    database.create_table("items", {"id": "integer", "name": "string"}, rows, "id")
    items = {"scope": "public", "open": True, "columns": {"id": {}, "name": {}}}
    driver.load({"version": 1, "source": database.url, "resources": {"items": items}} | settings, check=True)


def ids(answer):
    return [row["id"] for row in answer["rows"]]


def test_default_and_largest_limits_bound_the_final_result_alone(database, driver):
    open_items(database, driver, 1001)
    for plan, count in [(PLAN, 100), (PLAN | {"limit": 1000}, 1000)]:
        answer = driver.run(plan, CALLER)
        assert (ids(answer), answer["truncated"]) == (list(range(1, count + 1)), True)
    for step in [PLAN, PLAN | {"limit": 5000}]:
        counted = {"with": [{"as": "step", "plan": step}], "resource": "step", "select": [{"function": "count"}]}
        assert driver.rows(counted, CALLER) == [{"count": 1001}]


@pytest.mark.parametrize(("settings", "expected"), [(SECRET, [4, 5, 6]), ({}, [6, 7, 8])], ids=["keys", "position"])
def test_rows_deleted_between_pages_shift_only_a_position(database, driver, settings, expected):
    open_items(database, driver, 10, **settings)
    first = driver.run(PLAN | {"limit": 3}, CALLER)
    database.execute("DELETE FROM items WHERE id IN (1, 3)")
    assert ids(driver.run(PLAN | {"limit": 3, "cursor": first["next_cursor"]}, CALLER)) == expected


@pytest.mark.parametrize("settings", [SECRET, {}], ids=["keys", "position"])
def test_a_cursor_resumes_after_the_last_row_that_the_byte_budget_let_through(database, driver, settings):
    open_items(database, driver, 60, limits={"max_result_bytes": 800}, **settings)
    plan = PLAN | {"select": [{"column": "id"}, {"column": "name"}]}
    pages = [driver.run(plan, CALLER)]
    while pages[-1]["truncated"] and len(pages) <= 60:
        pages.append(driver.run(plan | {"cursor": pages[-1]["next_cursor"]}, CALLER))
    assert len(pages) > 2
    assert [each for page in pages for each in ids(page)] == list(range(1, 61))


@pytest.mark.parametrize("settings", [SECRET, {}], ids=["keys", "position"])
def test_a_cursor_is_the_same_each_time_and_shows_no_key(new_database, driver, settings):
    open_items(new_database(), driver, 5, **settings)
    cursor, again = (driver.run(PLAN | {"limit": 2}, CALLER)["next_cursor"] for _ in range(2))
    assert cursor == again
    assert b"private" not in cursor.encode() + base64.urlsafe_b64decode(cursor + "==")


def test_a_changed_cursor_is_refused(new_database, driver):
    open_items(new_database(), driver, 5, **SECRET)
    cursor = driver.run(PLAN | {"limit": 2}, CALLER)["next_cursor"]
    # The last character of base64 may hold unused bits.
    for index in range(len(cursor.rstrip("=")) - 1):
        changed = cursor[:index] + ("B" if cursor[index] == "A" else "A") + cursor[index + 1 :]
        answer = driver.run(PLAN | {"limit": 2, "cursor": changed}, CALLER)
        assert [issue["code"] for issue in answer["errors"]] == ["invalid_cursor"]


def test_keys_page_beyond_the_largest_offset(database, driver):
    open_items(database, driver, 7, limits={"max_offset": 2}, **SECRET)
    answer = driver.run(PLAN | {"limit": 3}, CALLER)
    for expected in [[4, 5, 6], [7]]:
        answer = driver.run(PLAN | {"limit": 3, "cursor": answer["next_cursor"]}, CALLER)
        assert ids(answer) == expected


def test_a_first_row_over_the_byte_budget_is_cut_and_says_so(database, driver):
    database.create_table("notes", {"id": "integer", "body": "text"}, [[1, "é" * 5000]], "id")
    notes = {"scope": "public", "columns": {"id": {}, "body": {}}}
    policy = {"version": 1, "source": database.url, "limits": {"max_result_bytes": 1000}, "resources": {"notes": notes}}
    driver.load(policy, check=True)
    plan = {"resource": "notes", "select": [{"column": "id"}, {"column": "body"}]}
    (row,) = driver.rows(plan)
    assert (row["id"], row["body"].lstrip("é")) == (1, "…[cut]")
    assert 900 < len(json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode()) <= 1000
