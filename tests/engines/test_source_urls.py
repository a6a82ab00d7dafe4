"""A DATABASE_URL works as Prisma, SQLAlchemy, Rails, Django and JDBC write it."""

import re
import shutil

import pytest

from support.cli import ROOT
from support.workloads import ALL_ITEMS, ITEMS, add_items, policy

POSTGRES = [
    "postgresql://{account}@{place}?schema=public&connection_limit=5&pool_timeout=10&pgbouncer=true",
    "postgresql+psycopg2://{account}@{place}?sslmode=prefer",
    "postgresql+asyncpg://{account}@{place}?ssl=disable&prepared_statement_cache_size=0",
    "postgres://{account}@{place}?pool=5&encoding=unicode&checkout_timeout=5&prepared_statements=false",
    "postgis://{account}@{place}?conn_max_age=600",
    "jdbc:postgresql://{place}?user={user}&password={password}&ApplicationName=me@work&currentSchema=public&ssl=false",
]
MYSQL = [
    "mysql://{account}@{place}?connection_limit=5&socket_timeout=3&connect_timeout=5",
    "mysql+pymysql://{account}@{place}?charset=utf8mb4",
    "mariadb+mariadbconnector://{account}@{place}",
    "mysql2://{account}@{place}?encoding=utf8mb4&pool=5&reconnect=true&ssl_mode=preferred",
    "trilogy://{account}@{place}",
    "jdbc:mysql://{place}?user={user}&password={password}&serverTimezone=UTC&useUnicode=true&sslMode=PREFERRED",
    "jdbc:mariadb://{place}?user={user}&password={password}",
]


def filled(form, database):
    server = database.server
    account, place = re.fullmatch(r"\w+://(.*)@(.*)", database.url).groups()
    return form.format(account=account, place=place, user=server.user, password=server.password)


def test_a_server_is_reached_by_each_stacks_url(server_engine, new_database, driver):
    database = new_database(server_engine)
    items = add_items(database)
    for form in POSTGRES if server_engine == "postgres" else MYSQL:
        assert driver.load(policy(filled(form, database), items)) == {"ok": True}, form
        assert driver.rows(ALL_ITEMS) == ITEMS


@pytest.mark.postgres
@pytest.mark.parametrize("option", ["schema", "currentSchema", "schema_search_path"])
def test_the_schema_of_a_url_replaces_the_search_path(new_database, driver, option):
    database = new_database("postgres")
    items = add_items(database)
    database.execute('CREATE SCHEMA "My app"', 'CREATE TABLE "My app".items AS SELECT * FROM items WHERE id = 2')
    driver.load(policy(f"{database.url}?{option}=My%20app", items), check=True)
    assert driver.rows(ALL_ITEMS) == ITEMS[1:]


@pytest.mark.parametrize(
    ("engine", "option"),
    [
        *(("postgres", option) for option in ["sslidentity=a.p12", "targetServerType=primary"]),
        *(("mariadb", option) for option in ["init_command=DO+1", "serverTimezone=Europe/Berlin", "sslkey=k.pem"]),
        ("sqlite", "key=1"),
    ],
)
def test_any_other_option_is_refused_by_name(database, driver, option):
    refusal = driver.load(policy(f"{database.url}?{option}", add_items(database)))
    assert option.partition("=")[0] in refusal["detail"]


@pytest.mark.parametrize(
    ("engine", "options"),
    [
        *(("postgres", options) for options in ["sslaccept=strict", "ssl=require", "sslmode=no-verify"]),
        *(("mariadb", options) for options in ["sslaccept=strict", "useSSL=true", "sslMode=verify-full", "ssl=true"]),
    ],
)
def test_an_option_that_asks_for_tls_is_never_dropped(database, driver, options):
    """The shared servers of these two engines offer none."""
    refusal = driver.load(policy(f"{database.url}?{options}", add_items(database)))
    assert re.search("SSL|TLS", refusal["detail"])


@pytest.mark.parametrize(
    "form",
    [
        "file:./db/app.db",
        "file:db/app.db?connection_limit=1&mode=ro",
        "file://{folder}/db/app.db",
        "sqlite3:db/app.db?pool=5&timeout=5000",
        "sqlite3://{folder}/db/app.db",
        "sqlite:///db/app.db",
        "sqlite:///{folder}/db/app.db",
        "sqlite://{folder}/db/app.db",
        "sqlite+aiosqlite:///./db/app.db",
        "jdbc:sqlite:db/app.db",
    ],
)
def test_a_file_is_found_by_each_stacks_url(new_database, driver, tmp_path, form):
    database = new_database()
    items = add_items(database)
    (tmp_path / "db").mkdir()
    shutil.copy(database.path, tmp_path / "db/app.db")
    driver.load(policy(form.format(folder=tmp_path), items), check=True)
    assert driver.rows(ALL_ITEMS) == ITEMS


def test_three_slashes_that_could_mean_two_files_are_refused(new_database, driver, tmp_path):
    database = new_database()
    items = add_items(database)
    twin = tmp_path / database.path.relative_to("/")
    twin.parent.mkdir(parents=True)
    shutil.copy(database.path, twin)
    assert "Both" in driver.load(policy(f"sqlite://{database.path}", items))["detail"]


def test_every_server_url_in_the_manual_is_understood(server_engine, private_servers, authority, new_database, driver):
    """Each gets this server's account and place, and keeps its form and its options."""
    server = private_servers[server_engine]
    database = new_database(server_engine, server)
    items = add_items(database)
    manual = "".join(path.read_text() for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")])
    schemes = "postgres" if server_engine == "postgres" else "mysql|mariadb"
    urls = set(re.findall(rf"((?:jdbc:)?(?:{schemes})[\w+]*)://([\w:@.]+)/shop([^\s`\"']*)", manual))
    assert len(urls) >= 4
    for scheme, authority_part, options in urls:
        host = "" if authority_part.endswith("@") else f"{server.host}:{server.port}"
        account = f"{server.user}:{server.password}@" * ("@" in authority_part)
        options = options.replace("user=reader", f"user={server.user}").replace("=secret", f"={server.password}")
        options = options.replace("/var/run/postgresql", f"{server.folder}&port={server.port}")
        options = options.replace("/run/mysqld/mysqld.sock", f"{server.folder}/socket")
        if "verify" in options.lower():
            options += f"&{'sslrootcert' if server_engine == 'postgres' else 'ssl-ca'}={authority.certificate}"
        url = f"{scheme}://{account}{host}/{database.name}{options}"
        assert driver.load(policy(url, items)) == {"ok": True}, url
