"""One Trino for all the tests in this folder. QUERYGATE_TEST_TRINO may hold the URL of a running one to use instead."""

import os
from urllib.parse import urlsplit

import pytest

from support.trino_server import Trino, TrinoDatabase

SMALL_DATA = {"task.concurrency": 1, "query.max-hash-partition-count": 1, "query.min-hash-partition-count": 1}


@pytest.fixture(scope="session")
def trino_server(authority):
    if os.environ.get("QUERYGATE_ENGINES"):
        pytest.skip("QUERYGATE_ENGINES leaves out Trino")
    server = Trino(authority.issue("127.0.0.1"), settings=SMALL_DATA)
    if url := os.environ.get("QUERYGATE_TEST_TRINO"):
        server.host, server.port, server.tls = urlsplit(url).hostname, urlsplit(url).port, None
        yield server
        return
    yield server.create()
    server.remove()


@pytest.fixture(scope="module")
def new_schema(trino_server):
    made = []

    def create(_engine="trino"):
        made.append(TrinoDatabase(trino_server))
        return made[-1]

    yield create
    for database in made:
        database.drop()
