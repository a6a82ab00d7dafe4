"""Chinook, loaded from its own script for each engine, gives the same answers on all of them."""

import re

import pytest
import yaml

from support import cli
from support.driver import Driver
from support.workloads import select, where

SCRIPTS = cli.ROOT.parent / "shared/data/chinook"
pytestmark = pytest.mark.skipif(not SCRIPTS.is_dir(), reason="The Chinook scripts are not in ../shared/data")


def fill(database):
    """The servers' scripts start by making a database of their own. That part is left out."""
    dialect = {"sqlite": "Sqlite", "postgres": "PostgreSql"}.get(database.engine, "MySql")
    script = (SCRIPTS / f"Chinook_{dialect}.sql").read_text(encoding="utf-8-sig")
    script = script[script.index("CREATE TABLE") :]
    if database.engine == "sqlite":
        database.connection.executescript(script)
    else:
        database.execute(*filter(str.strip, re.split(r";\n", script)))


def plain(name):
    """The scripts spell one name `InvoiceLine` or `invoice_line`."""
    return name.replace("_", "").lower()


def drafted_policy(database):
    done = cli.run("init", database.url, "--open", "-o", "-")
    assert done.returncode == 0, done.stderr
    resources = {}
    for name, drafted in yaml.safe_load(done.stdout)["resources"].items():
        resources[plain(name)] = drafted | {
            "table": name,
            "columns": {
                column: (settings or {}) | {"as": plain(column)} for column, settings in drafted["columns"].items()
            },
            "relations": {
                plain(relation["resource"]): relation | {"resource": plain(relation["resource"])}
                for relation in drafted.get("relations", {}).values()
                if relation["resource"] != name and "via" not in relation
            },
        }
    limits = {"max_rows": 10_000, "max_result_bytes": 2**22, "relation_depth": 6, "timeout_ms": 30_000}
    return {"version": 1, "source": database.url, "limits": limits, "resources": resources}


@pytest.fixture(scope="module")
def open_chinook(new_module_database, tmp_path_factory, request):
    def open_on(engine):
        database = new_module_database(engine)
        fill(database)
        driver = Driver(tmp_path_factory.mktemp(engine))
        request.addfinalizer(driver.close)
        settings = drafted_policy(database)
        driver.load(settings, check=True)
        return driver, settings["resources"]

    return open_on


@pytest.fixture(scope="module")
def reference(open_chinook):
    return open_chinook("sqlite")


@pytest.fixture(scope="module")
def chinook(open_chinook, server_engine):
    return open_chinook(server_engine)


def of(function, column=None, **more):
    return {"function": function, "as": function, **({"column": column} if column else {}), **more}


def by(*columns):
    return [{"column": name.lstrip("-"), "direction": "desc" if name[0] == "-" else "asc"} for name in columns]


def bucketed(period):
    groups = [{"column": "invoicedate", "bucket": period}]
    return select("invoice", "invoicedate", of("sum", "total"), of("count"), group_by=groups, limit=1000)


def grouped(name, key, *terms, **clauses):
    return select(name, key, *terms, group_by=[{"column": key}], **{"limit": 1000} | clauses)


LINE_TOTAL = {"function": "multiply", "args": [{"column": "unitprice"}, {"column": "quantity"}]}
QUESTIONS = {
    **{f"revenue by {period}": bucketed(period) for period in ("day", "week", "month", "quarter", "year")},
    "revenue by country": grouped("invoice", "billingcountry", of("sum", "total"), of("max", "invoicedate")),
    "revenue by genre": grouped("invoiceline", "track.genre.name", of("sum", args=[LINE_TOTAL])),
    "invoices by genre, each once": grouped("invoice", "invoiceline.track.genreid", of("sum", "total"), of("count")),
    "revenue by agent": grouped("invoice", "customer.employee.lastname", of("sum", "total")),
    "best customers": grouped("invoice", "customerid", of("sum", "total"), sort=by("-sum", "customerid"), limit=5),
    "prolific artists": grouped("track", "album.artistid", of("count"), having=[where("count", ">", 50)]),
    "artists per playlist": grouped(
        "playlist", "playlistid", of("count_distinct", "playlisttrack.track.album.artistid")
    ),
    "mean length": grouped(
        "track", "mediatype.name", of("round", args=[{"function": "avg", "column": "milliseconds"}])
    ),
    "tracks about love": select("track", "trackid", "name", filters=where("name", "contains", "LOVE"), limit=1000),
    "an accented name": select("customer", "customerid", "city", filters=where("city", "starts_with", "São")),
    "no company": select("customer", "customerid", filters=where("company", "is_null")),
    "one quarter": select(
        "invoice", "invoiceid", filters=where("invoicedate", "between", ["2023-04-01", "2023-06-30"])
    ),
    "last month": select("invoice", "invoiceid", "total", filters=where("invoicedate", "within", "last_month")),
    "never sold": select("track", of("count"), filters={"relation": "invoiceline", "operator": "none"}),
    "above the mean": select(
        "invoice",
        of("count"),
        filters={"column": "total", "operator": ">", "right": {"plan": select("invoice", of("avg", "total"))}},
    ),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_question_has_one_answer(reference, chinook, question):
    plan = QUESTIONS[question]
    expected, got = (driver.rows(plan, now="2024-03-15T00:00:00Z") for driver, _ in (reference, chinook))
    assert expected
    # The order of texts follows each engine's collation.
    arrange = list if "sort" in plan else lambda rows: sorted(rows, key=str)
    assert arrange(got) == arrange(expected)


@pytest.mark.slow
def test_every_row_of_every_table_is_the_same(reference, chinook):
    assert set(chinook[1]) == set(reference[1])
    count = 0
    for name, drafted in reference[1].items():
        plan = select(name, *(column["as"] for column in drafted["columns"].values()), limit=1000)
        expected, got = (list(all_pages(driver, plan)) for driver, _ in (reference, chinook))
        assert sorted(got, key=str) == sorted(expected, key=str), name
        count += len(got)
    assert count == 15_607


def all_pages(driver, plan):
    page = {"next_cursor": None}
    while "next_cursor" in page:
        page = driver.run(plan | {"cursor": page["next_cursor"]})
        # PostgreSQL's script stores N'Edinburgh ' without its last space.
        for row in page["rows"]:
            yield {name: value.rstrip(" ") if isinstance(value, str) else value for name, value in row.items()}
