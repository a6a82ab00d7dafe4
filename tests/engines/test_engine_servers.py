"""How the tests get their servers, and what they say when one cannot be had."""

import pytest

from support import servers


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip), ("true", pytest.fail)], ids=["skips", "fails in CI"])
def test_a_missing_server_is_named_with_how_to_get_it(monkeypatch, tmp_path, ci, outcome):
    monkeypatch.setattr(servers, "TOOLS", tmp_path)
    monkeypatch.setenv("CI", ci)
    with pytest.raises(outcome.Exception, match=r"mysqld is missing: .*micromamba.*QUERYGATE_TEST_MYSQL"):
        servers.start("mysql")


def test_the_environment_may_name_an_existing_server(monkeypatch):
    monkeypatch.setenv("QUERYGATE_TEST_POSTGRES", "postgres://admin:p%40ss@127.0.0.1:6543")
    server = servers.Servers()["postgres"]
    assert not isinstance(server, servers.LocalServer)
    assert server.url("app") == "postgres://admin:p%40ss@127.0.0.1:6543/app"


@pytest.mark.postgres
def test_a_removed_server_leaves_nothing(new_database):
    bouncer = servers.PgBouncer(new_database("postgres").server).create()
    assert bouncer.execute("SELECT 1") == [(1,)]
    bouncer.remove()
    assert not bouncer.running and not bouncer.folder.exists()
