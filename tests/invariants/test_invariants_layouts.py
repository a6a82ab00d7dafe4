"""Promises 2 and 14 where the database keeps the tenants apart."""

import contextlib

import pytest

from model import layouts
from model.campaign import Campaign
from model.fixtures import PLANS, SEED
from support.tenants import LAYOUTS, Tenants
from support.workloads import account

pytestmark = pytest.mark.lengthy

ROW_SECURITY = [("postgres", "row_security")] * (("postgres", "schema") in LAYOUTS)


@pytest.fixture(scope="module", params=LAYOUTS + ROW_SECURITY, ids="-".join)
def layout(request, new_module_database, tmp_path_factory):
    engine, kind = request.param
    home, folder = new_module_database(engine), tmp_path_factory.mktemp("layout")
    with contextlib.ExitStack() as stack:
        if kind == "row_security":
            made = layouts.RowSecurity(home, stack.enter_context(account(home))[0], folder)
        else:
            made = layouts.OwnTables(stack.enter_context(contextlib.closing(Tenants(home, kind, folder))), folder)
        yield stack.enter_context(contextlib.closing(made))


def holds_in(layout, promise):
    split = layouts.own_tables if isinstance(layout, layouts.OwnTables) else layouts.own_rows
    tally = Campaign(layouts.properties(split)[promise], [layout, layout], f"{SEED}/layouts/{promise}").run(PLANS // 4)
    print(tally)
    if tally.failures:
        pytest.fail(f"QUERYGATE_SEED={SEED}\n" + "\n".join(tally.failures.values()), pytrace=False)
    assert tally.accepted >= 0.7 * tally.plans and tally.with_rows >= tally.accepted / 3, str(tally)


def test_2_another_tenants_tables_or_rows_affect_nothing(layout):
    holds_in(layout, "2")


def test_14_tenants_in_turn_get_their_own_tables_or_rows(layout):
    holds_in(layout, "14")
