"""A newcomer's first steps on databases that real application stacks wrote; see tests/stacks/README.md.

Every expected row is worked out here from shop.json.
"""

import csv
import datetime as dt
import functools
import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from statistics import mean
from zoneinfo import ZoneInfo

import pytest
import yaml

from support import cli
from support.cases import Near, same
from support.driver import policy_text
from support.servers import TOOLS, missing
from support.workloads import select, where

pytestmark = pytest.mark.slow

FOLDER = cli.ROOT / "tests" / "stacks"
SHOP = json.loads((FOLDER / "shop.json").read_text())
NOW = dt.datetime(2026, 3, 31, 9, tzinfo=dt.UTC)
ADVICE = "run `scripts/setup stacks`"


def instant(text):
    return text and dt.datetime.fromisoformat(text).astimezone(dt.UTC)


ORDERS = [
    row | {"placed_at": instant(row["placed_at"]), "expires_at": instant(row["expires_at"])} for row in SHOP["orders"]
]


def write(folder, *command, stdin="shop.json"):
    # Away from UTC, so that a stack that writes local times shows it.
    env = os.environ | {"TZ": "Asia/Kolkata", "PGOPTIONS": "-c DateStyle=ISO"}
    text = (FOLDER / stdin).read_text()
    done = subprocess.run(command, input=text, cwd=folder, env=env, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr


def installed(path):
    return path if path.exists() else missing(path, ADVICE)


def program(name):
    return shutil.which(name) or missing(name, ADVICE)


def prisma(*options):
    def fill(folder, url):
        installed(FOLDER / "prisma/node_modules/.generated")
        write(folder, program("node"), FOLDER / "prisma/fill.js", url, *options)

    return fill


def go(options=""):
    return lambda folder, url: write(folder, installed(TOOLS / "stacks-go"), url + options)


def rails(folder, url):
    libraries = subprocess.run([program("ruby"), "-ractive_record", "-rsqlite3", "-e", ""], capture_output=True)
    if libraries.returncode != 0:
        missing("Active Record with SQLite", ADVICE)
    (folder / "db").mkdir()
    write(folder, "ruby", FOLDER / "rails/fill.rb", url)


def python(name):
    return lambda folder, url: write(folder, installed(TOOLS / "stacks-python/bin/python"), FOLDER / name, url)


def shell(script):
    return lambda folder, _: write(folder, program("sqlite3"), "-bail", "shop.db", stdin=script)


def imported(script):
    def cell(row, name):
        if name == "weight" and row[name] is None:
            return "N/A" if row["id"] % 2 else ""
        return int(row[name]) if name == "paid" else row[name]

    def fill(folder, url):
        for table, rows in SHOP.items():
            with (folder / f"{table}.csv").open("w", newline="") as file:
                csv.writer(file).writerows([list(rows[0]), *([cell(row, name) for name in rows[0]] for row in rows)])
        shell(script)(folder, url)

    return fill


@dataclass
class Stack:
    fill: object
    # As the stack spells it. {place} is a server's account, address and database.
    url: str
    engine: str = "sqlite"
    # Columns and relations that the stack cannot express.
    lacks: tuple = ()
    # A missing value is stored as a text, and not as null.
    blanks: bool = False


DJANGO, SQLALCHEMY = python("django/fill.py"), python("sqlalchemy/fill.py")
STACKS = {
    "prisma-iso": Stack(prisma("iso8601"), "file:./dev.db", lacks=("due_on", "pickup_at")),
    "prisma-milliseconds": Stack(prisma("unixepoch-ms"), "file:./dev.db", lacks=("due_on", "pickup_at")),
    "prisma-postgres": Stack(prisma(), "postgresql://{place}?schema=public&connection_limit=5", "postgres"),
    "go-text": Stack(go(), "file:shop.db", lacks=("pickup_at",)),
    "go-microseconds": Stack(go("?_time_integer_format=unix_micro"), "file:shop.db", lacks=("pickup_at",)),
    "go-nanoseconds": Stack(go("?_time_integer_format=unix_nano"), "file:shop.db", lacks=("pickup_at",)),
    "rails": Stack(rails, "sqlite3:db/development.sqlite3"),
    "django-sqlite": Stack(DJANGO, "sqlite:///db.sqlite3"),
    "django-postgres": Stack(DJANGO, "postgres://{place}", "postgres"),
    "django-mysql": Stack(DJANGO, "mysql://{place}", "mysql"),
    "django-mariadb": Stack(DJANGO, "mysql://{place}", "mariadb"),
    "sqlalchemy-sqlite": Stack(SQLALCHEMY, "sqlite:///shop.db"),
    "sqlalchemy-postgres": Stack(SQLALCHEMY, "postgresql+psycopg://{place}", "postgres"),
    "sqlalchemy-mysql": Stack(SQLALCHEMY, "mysql+pymysql://{place}?charset=utf8mb4", "mysql"),
    "sqlalchemy-mariadb": Stack(SQLALCHEMY, "mariadb+pymysql://{place}?charset=utf8mb4", "mariadb"),
    "efcore": Stack(shell("efcore/shop.sql"), "sqlite:shop.db"),
    "csv-typed": Stack(imported("csv/typed.sql"), "sqlite:shop.db", blanks=True),
    "csv-untyped": Stack(imported("csv/untyped.sql"), "sqlite:shop.db", lacks=("tenant.name",), blanks=True),
}


def plain(name):
    """The same for `tenant_id` and `TenantId`, and for `orders` and `Order`."""
    return name.lower().replace("_", "").removesuffix("s")


def spelled(name, among):
    return next(each for each in among if plain(each) == plain(name))


@dataclass
class Project:
    """An application's folder. Plans and scopes are written with the names of shop.json, and respelled here."""

    stack: Stack
    folder: Path
    url: str

    def run(self, *args, stdin=""):
        done = cli.run(*args, stdin=stdin, cwd=self.folder, env={"QUERYGATE_DATABASE_URL": self.url})
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def draft(self):
        return yaml.safe_load((self.folder / "querygate.yaml").read_text())

    def respelled(self, value):
        resources = self.draft()["resources"]
        orders = spelled("orders", resources)

        def path(name):
            resource, (*relations, column), steps = resources[orders], name.split("."), []
            for relation in relations:
                steps.append(spelled(relation, resource["relations"]))
                resource = resources[resource["relations"][steps[-1]]["resource"]]
            return ".".join([*steps, spelled(column, resource["columns"])])

        text = re.sub(r'"column": "([\w.]+)"', lambda found: f'"column": "{path(found[1])}"', json.dumps(value))
        return json.loads(text.replace('"resource": "orders"', f'"resource": "{orders}"'))

    def edited(self, scope="public", **settings):
        """The open draft, with a scope on the orders."""
        policy = self.draft() | settings
        policy["resources"][spelled("orders", policy["resources"])]["scope"] = self.respelled(scope)
        return policy_text(policy)

    def expect(self, plan, rows, policy=None, caller=None):
        options = ["--now", NOW.isoformat(), "--caller", json.dumps(caller or {})]
        if policy:
            (self.folder / "edited.yaml").write_text(policy)
            options += ["-p", "edited.yaml"]
        answer = json.loads(self.run("query", "-", *options, stdin=json.dumps(self.respelled(plan))))
        got = [list(row.values()) for row in answer["rows"]]
        assert same(got, rows), f"got {got}, expected {rows}"


@pytest.fixture(scope="module")
def projects(new_module_database, tmp_path_factory):
    """Each stack writes its database once, in whatever order the tests come."""

    @functools.cache
    def create(name):
        stack, folder = STACKS[name], tmp_path_factory.mktemp(name)
        place = None if stack.engine == "sqlite" else new_module_database(stack.engine).url.split("://")[1]
        project = Project(stack, folder, stack.url.format(place=place))
        stack.fill(folder, project.url)
        return project

    return create


def in_its_lane(stack, *others):
    return pytest.param(stack, *others, marks=getattr(pytest.mark, STACKS[stack].engine))


@pytest.fixture(params=[in_its_lane(stack) for stack in STACKS])
def project(request, projects):
    project = projects(request.param)
    if not (project.folder / "querygate.yaml").exists():
        project.run("init", project.url, "--open")
    return project


def ids(test):
    return [[row["id"]] for row in ORDERS if test(row)]


def ids_where(filters=None):
    return select("orders", "id", filters=filters, sort=[{"column": "id"}])


def revenue(rows):
    return Near(sum(Decimal(row["total"]) for row in rows))


def revenue_by(key):
    return [[each, revenue(row for row in ORDERS if key(row) == each)] for each in sorted(set(map(key, ORDERS)))]


def revenue_plan(column, **bucket):
    return select("orders", column, REVENUE, group_by=[{"column": column, **bucket}], sort=[{"column": column}])


REVENUE = {"function": "sum", "column": "total"}
NAMES = {tenant["id"]: tenant["name"] for tenant in SHOP["tenants"]}
WEIGHTS = [row["weight"] for row in ORDERS if row["weight"] is not None]
BY_TIME = sorted(ORDERS, key=lambda row: row["placed_at"])
BY_TOTAL = sorted(ORDERS, key=lambda row: Decimal(row["total"]))
QUESTIONS = {
    "revenue by month": (
        revenue_plan("placed_at", bucket="month"),
        revenue_by(lambda row: f"{row['placed_at']:%Y-%m}"),
    ),
    "the last 30 days": (
        ids_where(where("placed_at", "within", "last_30_days")),
        ids(lambda row: NOW - dt.timedelta(days=30) <= row["placed_at"] <= NOW),
    ),
    "one day": (
        ids_where(where("placed_at", "=", "2026-01-31")),
        ids(lambda row: row["placed_at"].date() == dt.date(2026, 1, 31)),
    ),
    "in order of time": (
        select("orders", "id", "placed_at", sort=[{"column": "placed_at"}]),
        [[row["id"], re.sub(r"(\.\d*?)0*\+", r"\1+", row["placed_at"].isoformat())] for row in BY_TIME],
    ),
    "due last month": (
        select("orders", "due_on", filters=where("due_on", "within", "last_month"), sort=[{"column": "due_on"}]),
        sorted([row["due_on"]] for row in ORDERS if row["due_on"].startswith("2026-02")),
    ),
    "picked up in the morning": (
        select(
            "orders", "pickup_at", filters=where("pickup_at", "between", ["09:00", "12:00"]), sort=[{"column": "id"}]
        ),
        [[row["pickup_at"]] for row in ORDERS if "09:00:00" <= row["pickup_at"] <= "12:00:00"],
    ),
    "weights, where known": (
        select("orders", *({"function": name, "column": "weight"} for name in ("avg", "max", "count"))),
        [[Near(mean(WEIGHTS)), max(WEIGHTS), len(WEIGHTS)]],
    ),
    "heavy ones": (ids_where(where("weight", ">", 5)), ids(lambda row: (row["weight"] or 0) > 5)),
    "one by its uuid": (
        select("orders", "id", "reference", filters=where("reference", "=", ORDERS[2]["reference"])),
        [[ORDERS[2]["id"], ORDERS[2]["reference"]]],
    ),
    "totals over 20": (
        select("orders", "total", filters=where("total", ">", 20), sort=[{"column": "total"}]),
        [[float(row["total"])] for row in BY_TOTAL if Decimal(row["total"]) > 20],
    ),
    "an exact total": (ids_where(where("total", "=", 19.99)), ids(lambda row: row["total"] == "19.99")),
    "unpaid ones": (ids_where(where("paid", "=", 0)), ids(lambda row: not row["paid"])),
    "revenue by tenant": (revenue_plan("tenant.name"), revenue_by(lambda row: NAMES[row["tenant_id"]])),
}


def test_check_accepts_the_draft(project):
    assert "fits the database" in project.run("check")


def can_be_asked(stack, question):
    return not any(f'"{name}"' in json.dumps(QUESTIONS[question][0]) for name in STACKS[stack].lacks)


@pytest.mark.parametrize(
    ("project", "question"),
    [in_its_lane(stack, question) for stack in STACKS for question in QUESTIONS if can_be_asked(stack, question)],
    indirect=["project"],
)
def test_question(project, question):
    project.expect(*QUESTIONS[question])


def test_months_follow_the_time_zone_of_the_policy(project):
    project.expect(
        revenue_plan("placed_at", bucket="month"),
        revenue_by(lambda row: f"{row['placed_at'].astimezone(ZoneInfo('Europe/Berlin')):%Y-%m}"),
        project.edited(timezone="Europe/Berlin"),
    )


def test_the_drafted_tenant_scope_shows_each_tenant_its_own_orders(project):
    # The tenant's column stays commented out, as most operators will leave it.
    policy = re.sub(r"(?i)# (id|total):", r"\1:", project.run("init", project.url, "-o", "-"))
    policy = policy.replace("\n    columns:", "\n    open: true\n    columns:")
    [attribute] = yaml.safe_load(policy)["caller"]
    for tenant in [*NAMES, "00000000-0000-4000-8000-000000000000"]:
        own = [[row["id"], float(row["total"])] for row in ORDERS if row["tenant_id"] == tenant]
        project.expect(select("orders", "id", "total", sort=[{"column": "id"}]), own, policy, {attribute: tenant})


def test_a_scope_hides_what_has_expired(project):
    never = {"column": "expires_at", "operator": "is_null"}
    scope = {"operator": "or", "conditions": [never, where("expires_at", ">", NOW.isoformat())]}
    # A blank is no datetime, so it passes no test in a scope, not even is_null.
    current = ids(lambda row: row["expires_at"] > NOW if row["expires_at"] else not project.stack.blanks)
    project.expect(ids_where(), current, project.edited(scope))


def test_a_scope_admits_no_unknown_weight(project):
    scope = {"operator": "not", "conditions": [where("weight", "<", 3)]}
    project.expect(ids_where(), ids(lambda row: (row["weight"] or 0) >= 3), project.edited(scope))
