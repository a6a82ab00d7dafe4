"""The generated properties on Trino. A small sample of the comparison with the model runs by default.

The untidy worlds are left out: the memory catalog has no collations, indexes or ill-typed cells, and cannot retype.
"""

import contextlib

import pytest

from model.campaign import Campaign
from model.fixtures import PLANS, SEED
from model.properties import TIDY_PROPERTIES
from model.rig import TABLE_PREFIX, Rig
from model.schema import TABLES, stored_row
from model.values import Raw
from support.trino_server import Sql


class TrinoRig(Rig):
    """The memory catalog can neither update nor delete, so a table that changes is made anew."""

    _keyed = None, None

    def create_tables(self):
        pass

    def fill(self, data):
        super().fill({name: rows for name, rows in data.items() if rows != self.data[name]})

    def write(self, name, rows):
        self.write_raw(name, [{key: value for key, value in row.items() if not isinstance(value, Raw)} for row in rows])

    def write_raw(self, name, rows):
        stored = [
            stored_row(name, {column: value for column, value in row.items() if not isinstance(value, Raw)})
            | {column: Sql(value.sql) for column, value in row.items() if isinstance(value, Raw)}
            for row in rows
        ]
        columns = {column: field.storage for column, field in TABLES[name].items()}
        self.database.execute(f"DROP TABLE IF EXISTS {TABLE_PREFIX}{name}")
        self.database.create_table(TABLE_PREFIX + name, columns, stored)

    def load(self, policy):
        if policy is not self._keyed[0]:
            resources = {name: {"key": "id"} | each for name, each in policy["resources"].items()}
            self._keyed = policy, policy | {"resources": resources}
        super().load(self._keyed[1])

    def run(self, trial, **options):
        # On a busy machine, Trino can take a minute to plan and compile a large term.
        self.driver.timeout = 330
        return super().run(trial, **{"timeout_ms": 300_000} | options)


@pytest.fixture(scope="module")
def pair(new_schema, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rigs")
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(contextlib.closing(TrinoRig(new_schema(), folder / name))) for name in "ab"]


def run(pair, name, plans):
    tally = Campaign(TIDY_PROPERTIES[name], pair, f"{SEED}/{name}").run(plans)
    print(f"invariant {name} on Trino: {tally}")
    assert not tally.failures, f"QUERYGATE_SEED={SEED}\n" + "\n".join(tally.failures.values())
    return tally


def test_a_sample_gives_the_models_rows(pair):
    assert run(pair, "7", 15).with_rows >= 5


@pytest.mark.slow
@pytest.mark.parametrize("name", TIDY_PROPERTIES)
def test_invariant(pair, name):
    tally = run(pair, name, PLANS if name == "7" else max(30, PLANS // 8))
    assert tally.accepted >= (0.7 * tally.plans if name in ("2", "7", "8", "9") else 0), str(tally)
    assert tally.with_rows >= tally.accepted / 4, str(tally)
