"""An export in batches of rows."""

import contextlib

import pytest

from support.package import querygate as qg
from support.serving import fill_shop, shop_policy, soon
from support.workloads import add_wide, select

WIDE = select("wide", "n", "body")


@pytest.fixture
def gate(new_database):
    events = []
    database = fill_shop(new_database())
    policy = shop_policy(database, exports={"max_rows": 9000}, audit=None, server={"auth": None})
    policy["resources"] |= add_wide(database, 4, 2000)
    with qg.Gate.open(policy, observe=events.append) as opened:
        opened.events = events
        yield opened


def test_python_reads_batches_and_is_told_of_an_early_end(gate):
    batches = list(gate.export(select("wide", "n", limit=2500)))
    assert [len(batch.rows) for batch in batches] == [1000, 1000, 500] and batches[2].rows[-1] == {"n": 2499}
    assert (gate.events[-1].export, gate.events[-1].row_count) == ("rows", 2500)
    with pytest.raises(qg.TooCostly):
        list(gate.export(select("wide", "n")))
    with pytest.raises(qg.InvalidPlan):
        next(gate.export(select("wide", "absent")))


def test_python_gives_the_connection_back_when_its_reader_stops(gate):
    with contextlib.closing(gate.export(WIDE)) as batches:
        next(batches)
    assert soon(lambda: gate.events) and gate.events.pop().error.code == "cancelled"
    idle = gate.export(select("wide", "n"), timeout=3)
    next(idle)
    assert soon(lambda: gate.events)
    with pytest.raises(qg.Timeout):
        list(idle)
