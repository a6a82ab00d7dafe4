"""Fixtures for every test: engines, fresh databases and the library's driver."""

import contextlib
import gc

import pytest

from support.certificates import Authority
from support.database import ENGINES, FILE_ENGINES, Database
from support.driver import Driver
from support.servers import SERVER_ENGINES, Servers

pytest_plugins = ["support.console", "support.lanes", "support.serving", "support.tenants", "support.typescript"]

RUNNING = pytest.StashKey[pytest.Item]()


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is collected lasts for the whole run, so looking for garbage in it would only take time."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        # The model makes many small objects and few cycles.
        gc.set_threshold(100_000)
        gc.enable()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    item.config.stash[RUNNING] = item


class LaneServers(Servers):
    """Fails a test that takes a server outside its lanes (see support/lanes.py), so that no mark can be forgotten."""

    def __init__(self, config, **options):
        super().__init__(**options)
        self._config = config

    def __getitem__(self, engine):
        if not self._config.stash[RUNNING].get_closest_marker(engine):
            pytest.fail(f"This test uses a {engine} server, so it needs @pytest.mark.{engine}.", pytrace=False)
        return super().__getitem__(engine)


@pytest.fixture(scope="session")
def servers(pytestconfig):
    """`servers[engine]` is the session's server for that engine."""
    with contextlib.closing(LaneServers(pytestconfig)) as started:
        yield started


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="session")
def private_servers(pytestconfig, authority):
    """Servers with TLS that a test may kill or reconfigure, as long as it puts them back."""
    tls = authority.issue("127.0.0.1")
    with contextlib.closing(LaneServers(pytestconfig, private=True, tls=tls)) as started:
        yield started


@pytest.fixture(params=ENGINES, scope="module")
def engine(request):
    return request.param


@pytest.fixture(params=[name for name in ENGINES if name in SERVER_ENGINES], scope="module")
def server_engine(request):
    """Every engine that has a server."""
    return request.param


@contextlib.contextmanager
def database_factory(servers, folder):
    with contextlib.ExitStack() as stack:

        def create(engine="sqlite", server=None):
            if engine not in ENGINES and engine != "sqlite":
                pytest.skip(f"QUERYGATE_ENGINES leaves out {engine}")
            database = Database(
                engine, server=None if engine in FILE_ENGINES else server or servers[engine], folder=folder
            )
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
