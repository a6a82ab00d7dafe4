"""A schema or a database for each tenant, on any engine."""

import secrets

import pytest

from support.database import ENGINES, FILE_ENGINES, Database, quoted

LAYOUTS = [(engine, "database") for engine in ENGINES] + [("postgres", "schema")] * ("postgres" in ENGINES)


class Schema(Database):
    """A schema of a PostgreSQL database, which statements find first."""

    def __init__(self, home, name):
        self.engine, self.server, self.name, self.url, self._types = home.engine, home.server, name, home.url, {}
        self.connection = home.server.connect(home.name)
        self.execute(f"CREATE SCHEMA {quoted(name)}", f"SET search_path = {quoted(name)}")

    def drop(self):
        self.execute(f"DROP SCHEMA {quoted(self.name)} CASCADE")
        self.connection.close()


class Tenants:
    """`home` is the database of the URL. A tenant's name is `prefix` and its key."""

    def __init__(self, home, kind, folder):
        self.home, self.kind, self.folder, self.engine = home, kind, folder, home.engine
        self.prefix = f"t{secrets.token_hex(4)}_"
        self.suffix = ".db" if self.engine in FILE_ENGINES else ""
        self.places = {}

    def add(self, key):
        name = f"{self.prefix}{key}"
        if self.kind == "schema":
            self.places[key] = Schema(self.home, name)
        else:
            self.places[key] = Database(self.engine, server=self.home.server, folder=self.folder, name=name)
        return self.places[key]

    def remove(self, key):
        self.places.pop(key).drop()

    def source(self, sample, attribute="tenant", **settings):
        url = f"{self.engine}:{self.folder}/" if self.engine in FILE_ENGINES else self.home.url
        layout = {self.kind: f"{self.prefix}{{{attribute}}}{self.suffix}", "sample": {attribute: sample}}
        return {"url": url, "per_caller": layout} | settings

    def close(self):
        for key in list(self.places):
            self.remove(key)


@pytest.fixture(params=LAYOUTS, ids="-".join)
def tenants(request, new_database, tmp_path):
    engine, kind = request.param
    (tmp_path / "tenants").mkdir()
    made = Tenants(new_database(engine), kind, tmp_path / "tenants")
    yield made
    made.close()
