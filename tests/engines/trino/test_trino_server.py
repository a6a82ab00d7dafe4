"""The engine against a real Trino: literals, types, limits, logins and what `init` and `check` say."""

import contextlib
import json
import random
import re
import struct
import tempfile
import time
from decimal import Decimal

import jwt
import pytest

from model.fixtures import SEED
from support import cli
from support.proxy import Proxy
from support.trino_server import CATALOGS, Sql, Trino

LIMITS = {"timeout_ms": 60_000, "max_rows": 100_000, "max_result_bytes": 10**8}
# Trino's type, a value as SQL, and that value in an answer.
TYPES = [
    ("boolean", "true", True),
    ("tinyint", "-128", -128),
    ("bigint", "9223372036854775807", "9223372036854775807"),
    ("real", "0.1", 0.1),
    ("double", "-infinity()", "-Infinity"),
    ("double", "nan()", "NaN"),
    ("decimal(38,10)", "'1234567890123456789012345678.0000000001'", "1234567890123456789012345678.0000000001"),
    ("decimal(5,2)", "1.50", 1.5),
    ("char(5)", "'ab'", "ab"),
    ("varbinary", "X'00ff'", "AP8="),
    ("json", "JSON '{\"a\": [1]}'", {"a": [1]}),
    ("array(integer)", "ARRAY[1, NULL]", [1, None]),
    ("map(varchar,date)", "MAP(ARRAY['a'], ARRAY[DATE '2026-01-02'])", {"a": "2026-01-02"}),
    ("date", "'0001-01-01'", "0001-01-01"),
    ("time(3)", "'23:59:59.123'", "23:59:59.123"),
    ("timestamp(0)", "'2026-03-29 02:30:00'", "2026-03-29T02:30:00+00:00"),
    ("timestamp(9)", "'2026-03-29 02:30:00.123456'", "2026-03-29T02:30:00.123456+00:00"),
    ("timestamptz", "'2026-07-01 12:00:00.000001 Europe/Berlin'", "2026-07-01T10:00:00.000001+00:00"),
    ("uuid", "'ABCDEF00-0000-4000-8000-000000000001'", "abcdef00-0000-4000-8000-000000000001"),
    ("ipaddress", "'10.0.0.1'", "10.0.0.1"),
]


def policy(source, **resources):
    listed = {
        name: {"scope": "public", "open": True, "columns": {column: {} for column in columns}}
        for name, columns in resources.items()
    }
    return {"version": 1, "source": source, "limits": LIMITS, "resources": listed}


def select(resource, *terms, **clauses):
    entries = [{"column": term} if isinstance(term, str) else term | {"as": f"c{i}"} for i, term in enumerate(terms)]
    return {"resource": resource, "select": entries} | clauses


def call(function, *arguments):
    return {"function": function, "args": [{"column": each} if isinstance(each, str) else each for each in arguments]}


def eventually(read):
    for _ in range(300):
        if found := read():
            return found
        time.sleep(0.1)
    pytest.fail("It never came to pass.")


@pytest.fixture(scope="module")
def database(new_schema):
    made = new_schema()
    made.create_table("one", {"id": "integer", "name": "string"}, [[1, "a"]])
    made.execute("CREATE VIEW endless AS SELECT quantity FROM tpch.sf100000.lineitem")
    return made


def own_queries(database, part):
    """The newest first, as the server's own log has them."""
    return database.execute(
        f"SELECT query_id, state, error_code FROM system.runtime.queries WHERE source = 'querygate' "
        f"AND query LIKE '%{part}%' ORDER BY created DESC"
    )


def test_literals_come_back_as_they_went(database, driver):
    chance = random.Random(SEED)
    pieces = ["'", "''", '"', "\\", "\\+", "\\0041", "?1", "?", "$0", "--", "/*", ";", "U&'", " UESCAPE ", "\n", "\r"]
    pieces += ["\x01", "\x7f", "é", "ʼ", "\ufeff", "\uffff", "😀", "\U0010ffff", " ", "%", "a"]
    texts = ["", *pieces, *("".join(chance.choices(pieces, k=chance.randint(2, 9))) for _ in range(120))]
    texts += [
        "".join(chr(chance.choice([chance.randint(1, 0xD7FF), chance.randint(0xE000, 0x10FFFF)])) for _ in range(40))
    ]
    wholes = [0, -1, 2**31, 2**63 - 1, -(2**63), *(chance.randint(-(2**63), 2**63 - 1) for _ in range(10))]
    decimals = [Decimal(f"{chance.randint(-(10**28), 10**28)}e-{chance.randint(1, 28)}") for _ in range(20)]
    reals = [struct.unpack("d", struct.pack("Q", chance.randrange(1 << 52, 2046 << 52)))[0] for _ in range(20)]
    driver.load(policy(database.url, one=["id"]), check=True)

    def echo(literals):
        terms = ", ".join(f'{{"value": {literal}, "as": "c{i}"}}' for i, literal in enumerate(literals))
        reply = driver.request_text("run", plan=f'{{"resource": "one", "select": [{terms}]}}')
        assert "rows" in json.loads(reply), reply
        return list(json.loads(reply, parse_float=Decimal)["rows"][0].values())

    for start in range(0, len(texts), 50):
        assert echo(map(json.dumps, texts[start : start + 50])) == texts[start : start + 50]
    assert list(map(Decimal, echo(f"{Decimal(each):f}" for each in wholes + decimals))) == wholes + decimals
    assert list(map(float, echo(map(repr, reals)))) == reals


def test_a_placeholder_in_a_name_stays_a_name(new_schema, driver):
    database, odd = new_schema(), "it's ?1 \" --"
    database.create_table("odd", {odd: "string"}, [["'?1"], ["b"]])
    driver.load(policy(database.url, odd=[odd]), check=True)
    assert driver.rows(select("odd", odd, filters={"column": odd, "operator": "=", "value": "'?1"})) == [{odd: "'?1"}]


def test_every_type_keeps_its_value(new_schema, driver):
    database = new_schema()
    columns = {f"v{index}": kind for index, (kind, _, _) in enumerate(TYPES)}
    database.create_table("t", columns, [[Sql(sql) for _, sql, _ in TYPES]])
    driver.load(policy(database.url, t=columns), check=True)
    assert list(driver.rows(select("t", *columns))[0].values()) == [value for _, _, value in TYPES]
    tests = [
        {"column": name, "operator": "=", "value": value}
        for name, (kind, _, value) in zip(columns, TYPES, strict=True)
        if not isinstance(value, list | dict) and kind not in ("double", "varbinary")
    ]
    assert driver.rows(select("t", "v0", filters={"operator": "and", "conditions": tests})) == [{"v0": True}]


def test_numbers_beyond_a_common_decimal_raise_no_error(new_schema, driver):
    database, tiny = new_schema(), {"value": 1e-25}
    database.create_table("t", {"big": "decimal(38,0)", "n": "bigint"}, [[Sql(f"'{'9' * 38}'"), 2**63 - 1]] * 2)
    driver.load(policy(database.url, t=["big", "n"]), check=True)
    above = [
        {"column": "big", "operator": ">", "value": 0.5},
        {"column": "n", "operator": ">", "right": call("abs", tiny)},
    ]
    terms = call("multiply", "n", "n"), call("add", "big", "big"), call("greatest", "n", tiny)
    row, _ = driver.rows(select("t", *terms, filters={"operator": "and", "conditions": above}))
    assert list(row.values()) == [str((2**63 - 1) ** 2), None, pytest.approx(2**63)]
    assert driver.rows(select("t", call("sum", "n"))) == [{"c0": str(2**64 - 2)}]


@pytest.mark.slow
def test_fill_goes_beyond_one_sequence(new_schema, driver):
    database = new_schema()
    database.create_table("t", {"day": "date"}, [["1970-01-01"], ["2010-01-01"]])
    driver.load(policy(database.url, t=["day"]), check=True)
    day = {"column": "day", "bucket": "day"}
    rows = driver.rows(select("t", day, call("count"), group_by=[day | {"fill": True}], limit=100_000))
    assert len({row["c0"] for row in rows}) == len(rows) == 14_611 and sum(row["c1"] for row in rows) == 2


@pytest.mark.slow
def test_an_answer_of_many_pages_is_whole(database, driver):
    database.execute("CREATE VIEW many AS SELECT orderkey, linenumber, comment FROM tpch.tiny.lineitem")
    with Proxy(database.server) as proxy:
        driver.load(policy(proxy.url(database), many=["orderkey", "linenumber", "comment"]), check=True)
        rows = driver.rows(select("many", "orderkey", "linenumber", "comment", limit=100_000))
        assert bytes(proxy.replies).count(b'"data":') > 3
    assert [list(row.values()) for row in rows] == database.execute("SELECT * FROM many ORDER BY 1, 2")


@pytest.mark.parametrize("option, outcome", [("timeout_ms", "timeout"), ("cancel_after_ms", "cancelled")])
def test_an_abandoned_query_stops_on_the_server(database, driver, option, outcome):
    driver.load(policy(database.url, endless=["quantity"]), check=True)
    assert driver.run(select("endless", call("sum", "quantity")), **{option: 1500})["error"] == outcome
    eventually(lambda: {state for _, state, _ in own_queries(database, 'FROM "endless"')} == {"FAILED"})


def test_the_caller_and_the_request_reach_trinos_log(database, driver, tmp_path):
    driver.load(policy(database.url, one=["name"]) | {"audit": {"file": "audit.jsonl"}}, check=True)
    driver.rows(select("one", {"value": "tagged"}), {"id": "ann,admin\r\nX: é"})
    request = json.loads((tmp_path / "audit.jsonl").read_text().splitlines()[-1])["request_id"]
    tags = database.server.query_info(own_queries(database, "tagged")[0][0])["session"]["clientTags"]
    assert set(tags) == {"querygate", "caller=ann%2Cadmin%0D%0AX:%20%C3%A9", f"request={request}"}


def test_the_cost_guard_goes_by_the_estimate(database, driver):
    database.execute("CREATE VIEW lines AS SELECT quantity FROM tpch.tiny.lineitem")
    driver.load(policy({"url": database.url, "max_cost": 10_000}, lines=["quantity"], one=["id"]), check=True)
    reply = driver.run(select("lines", call("max", "quantity")))
    assert reply["error"] == "too_costly" and not re.search(r"\d", reply["message"])
    assert driver.rows(select("one", "id")) == [{"id": 1}]


def test_trino_takes_the_limits_of_a_query(database, driver):
    driver.load(policy({"url": database.url, "max_scan_bytes": 5_000_000}, one=["name"]), check=True)
    driver.rows(select("one", {"value": "limited"}))
    session = database.server.query_info(own_queries(database, "limited")[0][0])["session"]["systemProperties"]
    assert session["query_max_scan_physical_bytes"] == "5000000B" and "query_max_run_time" in session


@pytest.mark.slow
def test_a_query_that_reads_more_than_max_scan_bytes_is_stopped(trino_server, driver):
    """Only a connector that reads files counts bytes. Trino looks once a second, so the query must last."""
    lake = {"connector.name": "iceberg", "iceberg.catalog.type": "TESTING_FILE_METASTORE"}
    server = Trino(catalogs=CATALOGS | {"lake": lake}, settings=trino_server.settings)
    with tempfile.TemporaryDirectory() as files, contextlib.ExitStack() as stack:
        lake["hive.metastore.catalog.dir"] = f"file://{files}"
        server.own(files)
        stack.callback(server.create().remove)
        server.execute(
            "CREATE SCHEMA lake.s", "CREATE TABLE lake.s.lines AS SELECT orderkey, quantity FROM tpch.tiny.lineitem"
        )
        unequal = [{"column": f"{name}.orderkey", "operator": "!=", "right": {"column": "orderkey"}} for name in "ab"]
        joins = [{"resource": "lines", "as": name, "on": on} for name, on in zip("ab", unequal, strict=True)]
        source = {"url": server.url("s", catalog="lake"), "max_scan_bytes": 10**9}
        driver.load(policy(source, lines=["orderkey", "quantity"]), check=True)
        assert driver.rows(select("lines", call("max", "quantity"))) == [{"c0": 50}]
        driver.load(policy(source | {"max_scan_bytes": 1000}, lines=["orderkey", "quantity"]), check=True)
        assert driver.run(select("lines", call("count"), join=joins))["error"] == "too_costly"


def test_the_catalog_takes_two_statements(database, driver):
    with Proxy(database.server) as proxy:
        driver.load(policy(proxy.url(database), endless=["quantity"], one=["id"]), check=True)
        assert bytes(proxy.requests).count(b"POST /v1/statement") == 2


def test_logins_over_tls(database, driver, authority):
    server = database.server
    if not server.tls:
        pytest.skip("QUERYGATE_TEST_TRINO names a server whose logins are unknown")

    def answer(options="", trusted=f"ssl-ca={authority.certificate}", **account):
        url = server.url(database.name, port=server.tls_port, options=f"{trusted}&{options}", **account)
        loaded = driver.load(policy(url, one=["id"]))
        return loaded.get("detail") or driver.rows(select("one", "id"))

    token, forged = (jwt.encode({"sub": "reader"}, key) for key in (server.token_key, b"x" * 32))
    assert answer(password=server.password) == answer(f"token={token}", user="") == [{"id": 1}]
    for refusal in (answer(password="hunter2"), answer(f"token={forged}", user=""), answer()):
        assert "refuses this login" in refusal and "hunter2" not in refusal and forged not in refusal
    assert "certificate" in answer(password=server.password, trusted="")


def test_init_and_check_say_what_trino_lacks(new_schema, tmp_path):
    database = new_schema()
    database.execute("CREATE TABLE t (id integer COMMENT 'Its number') COMMENT 'Things'", "INSERT INTO t VALUES 7")
    assert cli.run("init", database.url, "--open", cwd=tmp_path).returncode == 0
    path = tmp_path / "querygate.yaml"
    assert "Its number" in path.read_text() and "Things" in path.read_text()
    said = cli.run("check", cwd=tmp_path).stdout
    assert "no_key" in said and "account_can_write" in said and "read-only" in said
    path.write_text(
        path.read_text().replace("//qg@", "//reader@").replace("scope: public", "key: id\n    scope: public")
    )
    done = cli.run("check", cwd=tmp_path)
    assert done.returncode == 0 and "no_key" not in done.stdout and "account_can_write" not in done.stdout
    assert database.execute("SELECT * FROM t") == [[7]]
