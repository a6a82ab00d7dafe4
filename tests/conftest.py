"""Fixtures for every test: engines, fresh databases and the library's driver."""

import contextlib

import pytest

from support.certificates import Authority
from support.database import ENGINES, Database
from support.driver import Driver
from support.servers import SERVER_ENGINES, Servers

pytest_plugins = ["support.serving", "support.typescript"]

# A server, over HTTP or stdio, always runs on several threads.
THREADED_FIXTURES = {"serve", "server", "talk"}


def pytest_configure(config):
    config.addinivalue_line("markers", "concurrent: several threads run in querygate; `make full` adds ThreadSanitizer")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if THREADED_FIXTURES & set(item.fixturenames):
            item.add_marker("concurrent")


@pytest.fixture(scope="session")
def servers():
    """`servers[engine]` is the session's server for that engine."""
    with contextlib.closing(Servers()) as started:
        yield started


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="session")
def private_servers(authority):
    """Servers with TLS that a test may kill or reconfigure, as long as it puts them back."""
    with contextlib.closing(Servers(private=True, tls=authority.issue("127.0.0.1"))) as started:
        yield started


@pytest.fixture(params=ENGINES, scope="module")
def engine(request):
    return request.param


@pytest.fixture(params=[name for name in ENGINES if name in SERVER_ENGINES], scope="module")
def server_engine(request):
    """Every engine but SQLite."""
    return request.param


@contextlib.contextmanager
def database_factory(servers, folder):
    with contextlib.ExitStack() as stack:

        def create(engine="sqlite", server=None):
            if engine not in ENGINES and engine != "sqlite":
                pytest.skip(f"QUERYGATE_ENGINES leaves out {engine}")
            database = Database(engine, server=None if engine == "sqlite" else server or servers[engine], folder=folder)
            stack.callback(database.drop)
            return database

        yield create


@pytest.fixture
def new_database(servers, tmp_path):
    """`new_database(engine)` makes an empty database that lasts for the test."""
    with database_factory(servers, tmp_path) as create:
        yield create


@pytest.fixture(scope="module")
def new_module_database(servers, tmp_path_factory):
    """The same, for a module's fixtures."""
    with database_factory(servers, tmp_path_factory.mktemp("databases")) as create:
        yield create


@pytest.fixture
def database(new_database, engine):
    return new_database(engine)


@pytest.fixture
def driver(tmp_path):
    with Driver(tmp_path) as started:
        yield started


@pytest.fixture(scope="module")
def module_driver(tmp_path_factory):
    with Driver(tmp_path_factory.mktemp("driver")) as started:
        yield started
