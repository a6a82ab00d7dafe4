"""What one request may take of querygate's own memory and temporary space, and that it gives them back."""

import contextlib
import json
import re
from pathlib import Path

import pytest

from support.capped import SMALL_QUARANTINE, Cap, CappedDriver
from support.cli import is_sanitized
from support.driver import Driver
from support.proxy import Proxy
from support.serving import fill_shop, shop_policy, token
from support.workloads import ALL_ITEMS, ITEMS, add_items, add_numbers, add_wide, policy, resource, select

MEGABYTE = 2**20
PATIENT = {"timeout_ms": 60_000}
CUT = "…[cut]"


def call(function, *args):
    return {"function": function, "args": [arg if isinstance(arg, dict) else {"value": arg} for arg in args]}


BODY = {"column": "body"}
COUNT = {"function": "count"}
# One text of 12 MB, and then 100 parts of it that are nearly as long.
GREEDY = {
    "with": [{"as": "long", "plan": select("pages", call("join_text", call("concat", *[BODY] * 30)) | {"as": "x"})}],
    "resource": "long",
    "select": [call("substring", {"column": "x"}, n + 1) | {"as": f"x{n}"} for n in range(100)],
}


def add_pages(database):
    database.create_table("pages", {"id": "integer", "body": "text"}, [[n, "a" * 4000] for n in range(100)], key="id")
    return {"pages": resource("id", "body")}


def resident_megabytes(process):
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]) / 1024


def refused_for(answer):
    """The setting that the operator is pointed to."""
    assert answer.get("error") == "too_costly", str(answer)[:300]
    return re.findall(r"limits\.(\w+)", answer["detail"])[0]


@pytest.mark.parametrize("host_is_first", [False, True])
def test_a_small_plan_cannot_take_much_memory(new_database, tmp_path, host_is_first):
    database = new_database()
    with CappedDriver(tmp_path, megabytes=100) as driver:
        if host_is_first:
            assert driver.request("host", sql="SELECT 1") == {"value": "1"}
        driver.load(policy(database.url, add_items(database) | add_pages(database), limits=PATIENT), check=True)
        refusal = driver.run(GREEDY)
        assert refused_for(refusal) == "max_memory_bytes" and "too much memory" in refusal["message"]
        assert driver.rows(ALL_ITEMS) == ITEMS
        assert driver.rows(select("pages", call("length", call("join_text", BODY)) | {"as": "n"})) == [{"n": 400_198}]


def test_the_hosts_own_sqlite_has_no_quota(new_database, driver):
    database = new_database()
    driver.load(policy(database.url, add_pages(database), limits=PATIENT), check=True)
    assert refused_for(driver.run(GREEDY)) == "max_memory_bytes"
    assert driver.request("host", sql="SELECT length(hex(zeroblob(40000000)))") == {"value": "80000000"}


@pytest.mark.concurrent
def test_eight_greedy_requests_at_once(serve, new_database, monkeypatch):
    monkeypatch.setenv(*next(iter(SMALL_QUARANTINE.items())))
    database = fill_shop(new_database())
    served = shop_policy(database)
    served["resources"] |= add_pages(database)
    server = serve(served)
    before = resident_megabytes(server.process)
    call_of = {"by": token(), "path": "/ai-query/tools/query_data/call", "body": GREEDY}
    # A sanitizer keeps several bytes of its own for each of the program's.
    shadow = 6 if is_sanitized() else 1
    with Cap(server.process, megabytes=450 * shadow, seconds=60).holding():
        replies = [server.background.submit(server.post, **call_of) for _ in range(8)]
        assert [reply.result().status for reply in replies] == [422] * 8
    assert {record["error"]["error"] for record in server.audit()} == {"too_costly"}
    assert resident_megabytes(server.process) - before < 60 * shadow


NUMBER = {"column": "n"}


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ([call("percentile", NUMBER, n / 16) for n in range(12)], [99_999 * n / 16 for n in range(12)]),
        ([call("length", call("join_text", call("to_string", NUMBER)))], [688_888]),
    ],
    ids=["median", "join_text"],
)
def test_what_an_aggregate_keeps_is_counted(new_database, driver, terms, expected):
    database = new_database()
    add_numbers(database, 5)
    resources = {"numbers": resource({"n": {"type": "integer"}}, key="n")}
    plan = select("numbers", *[term | {"as": f"x{n}"} for n, term in enumerate(terms)])
    driver.load(policy(database.url, resources, limits=PATIENT | {"max_memory_bytes": 8 * MEGABYTE}), check=True)
    assert refused_for(driver.run(plan)) == "max_memory_bytes"
    driver.load(policy(database.url, resources, limits=PATIENT), check=True)
    assert list(driver.rows(plan)[0].values()) == expected


@pytest.mark.lengthy
def test_a_large_sort_spills_to_temporary_space_up_to_its_limit(new_database, driver):
    """100 MB are sorted, which is twice the memory that a statement has."""
    database = new_database()
    resources = add_items(database) | add_wide(database, 5, 1000)
    groups = select("wide", "n", "body", COUNT, group_by=[{"column": "n"}, BODY])
    plan = {"with": [{"as": "groups", "plan": groups}]} | select("groups", COUNT | {"as": "n"})
    driver.load(policy(database.url, resources, limits=PATIENT), check=True)
    for _ in range(5):
        assert driver.rows(plan) == [{"n": 100_000}]
    driver.load(policy(database.url, resources, limits=PATIENT | {"max_temp_bytes": 20 * MEGABYTE}), check=True)
    refusal = driver.run(plan)
    assert refused_for(refusal) == "max_temp_bytes" and "temporary space" in refusal["message"]
    assert driver.rows(ALL_ITEMS) == ITEMS
    files = [path.readlink().name for path in Path(f"/proc/{driver.process.pid}/fd").iterdir()]
    assert not [name for name in files if name.endswith("(deleted)") and name.startswith("etilqs")]


def test_a_stored_value_beyond_the_memory_limit_is_refused_by_sqlite(new_database, driver):
    database = new_database()
    database.create_table("pages", {"id": "integer", "body": "text"}, [[1, "a" * 12 * MEGABYTE]], key="id")
    resources = {"pages": resource("id", "body")}
    driver.load(policy(database.url, resources, limits={"max_memory_bytes": 8 * MEGABYTE}), check=True)
    assert refused_for(driver.run(select("pages", "body"))) == "max_memory_bytes"
    assert driver.rows(select("pages", "id")) == [{"id": 1}]
    driver.load(policy(database.url, resources, limits={"max_result_bytes": 256}), check=True)
    assert re.fullmatch(f"a{{200,256}}{re.escape(CUT)}", driver.rows(select("pages", "body"))[0]["body"])


def test_many_long_documents_in_one_row_are_cut_as_they_are_read(new_database, tmp_path):
    database = new_database()
    database.create_table("pages", {"id": "integer", "body": "json"}, key="id")
    database.execute(f"INSERT INTO pages VALUES (1, '{json.dumps([1] * 10_000, separators=(',', ':'))}')")
    with CappedDriver(tmp_path, megabytes=25, seconds=60) as driver:
        limits = PATIENT | {"max_result_bytes": 25_000}
        driver.load(policy(database.url, {"pages": resource("id", "body")}, limits=limits), check=True)
        answer = driver.run(select("pages", *[BODY | {"as": f"x{n}"} for n in range(100)]))
    (value,) = set(answer["rows"][0].values())
    assert answer["truncated"] and re.fullmatch(rf"\[(1,){{110,125}}1?{re.escape(CUT)}", value)


@pytest.fixture(scope="module")
def long_values(server_engine, new_module_database):
    """Two rows whose values differ only after three million characters."""
    database = new_module_database(server_engine)
    columns = {"id": "integer", "body": "text", "document": "json", "image": "binary"}
    database.create_table("pages", columns, key="id")
    for key, end in ((1, "b"), (2, "a")):
        text = f"concat(repeat('é', 3000000), '{end}')"
        values = f"jsonb_build_array({text}), convert_to({text}, 'UTF8')"
        values = values if server_engine == "postgres" else f"json_array({text}), {text}"
        database.execute(f"INSERT INTO pages VALUES ({key}, {text}, {values})")
    return database


@pytest.mark.parametrize(
    ("term", "start"),
    [("body", "ééé"), ("document", '["é'), ("image", "w6nDqc"), (call("concat", "x", BODY), "xéé")],
    ids=["text", "json", "binary", "computed"],
)
def test_a_server_sends_only_the_start_of_a_long_value(long_values, driver, term, start):
    resources = {"pages": resource("id", "body", "document", "image")}
    column = {"column": term} if isinstance(term, str) else term
    with Proxy(long_values.server) as proxy:
        driver.load(policy(proxy.url(long_values), resources, limits={"max_result_bytes": 1000}), check=True)
        proxy.replies.clear()
        answer = driver.run(select("pages", column | {"as": "x"}, sort=[{"column": "id"}]))
        assert len(proxy.replies) < 200_000
    (row,) = answer["rows"]
    assert answer["truncated"] and row["x"].startswith(start) and row["x"].endswith(CUT)
    assert 950 < len(json.dumps(answer["rows"], ensure_ascii=False, separators=(",", ":")).encode()) <= 1000


@pytest.mark.postgres
@pytest.mark.parametrize("clause", [{"distinct": True}, {"group_by": [BODY]}], ids=["distinct", "groups"])
def test_values_that_tell_rows_apart_stay_whole(new_database, driver, clause):
    database = new_database("postgres")
    rows = [[n, "a" * 5000 + str(n)] for n in (1, 2)]
    database.create_table("pages", {"id": "integer", "body": "text"}, rows, key="id")
    driver.load(policy(database.url, {"pages": resource("id", "body")}, limits={"max_result_bytes": 256}), check=True)
    assert len(driver.rows(select("pages", "body", offset=1, **clause))) == 1


@pytest.mark.postgres
def test_a_sort_by_a_long_computed_value_goes_by_all_of_it(new_database, driver):
    database = new_database("postgres")
    rows = [[1, "a" * 5000 + "z"], [2, "a" * 5000 + "b"]]
    database.create_table("pages", {"id": "integer", "body": "text"}, rows, key="id")
    driver.load(policy(database.url, {"pages": resource("id", "body")}, limits={"max_result_bytes": 256}), check=True)
    plan = select("pages", "id", call("upper", BODY) | {"as": "x"}, sort=[{"column": "x"}])
    assert driver.rows(plan)[0]["id"] == 2


def test_a_session_that_read_a_huge_row_is_not_kept(long_values, tmp_path):
    """Closing it is the only way to free the driver's buffer."""
    with contextlib.closing(Driver(tmp_path)) as driver:
        driver.load(policy(long_values.url, {"pages": resource("id", "body")}, limits=PATIENT), check=True)
        assert driver.rows(select("pages", "id", limit=1)) == [{"id": 1}]
        before = {session.id for session in long_values.sessions()}
        plan = select("pages", "body", distinct=True, filters={"column": "id", "operator": "=", "value": 1})
        assert driver.rows(plan)[0]["body"].endswith(CUT)
        assert driver.rows(select("pages", "id", limit=1)) == [{"id": 1}]
        assert len({session.id for session in long_values.sessions()} - before) == 1
