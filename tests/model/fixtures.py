"""What the tests of the invariants share. QUERYGATE_SEED picks the trials and QUERYGATE_PLANS scales their number."""

import os

import pytest

from .campaign import Campaign
from .properties import PROPERTIES
from .rig import rigs

SEED = os.environ.get("QUERYGATE_SEED", "1")
# The plans that the comparison with the model gets on each engine. The other properties get a share of it.
PLANS = int(os.environ.get("QUERYGATE_PLANS", "120"))
# What the gate decides before it writes SQL is the same on every engine, so the servers get few such plans.
BEFORE_SQL = {"1", "3", "3-values", "5", "12", "15", "15-values", "15-masked-values"}


@pytest.fixture(scope="module")
def pair(engine, new_module_database, tmp_path_factory):
    with rigs(lambda: new_module_database(engine), tmp_path_factory.mktemp("rigs")) as started:
        yield started


@pytest.fixture
def holds(pair, capsys, request):
    """`holds(name, share)` runs a property, and fails on a violation or if too few plans put it to the test."""

    def run(name, share, accepted=0.7, reach_all=False, least=20):
        campaign = Campaign(PROPERTIES[name], pair, f"{SEED}/{name}")
        count = int(PLANS * share) // (4 if name in BEFORE_SQL and campaign.engine != "sqlite" else 1)
        # Of fewer plans, the share that is accepted would be left to chance.
        tally = campaign.run(max(count, least))
        while not tally.with_rows and not tally.failures and tally.plans < count + 100:
            campaign.run(5)
        if reach_all:
            campaign.run_until_all_is_reached(5000)
        if request.config.get_verbosity() > 0:
            with capsys.disabled():
                print(f"\n  invariant {name} on {campaign.engine}: {tally}")
        if tally.failures:
            pytest.fail(f"QUERYGATE_SEED={SEED}\n" + "\n".join(tally.failures.values()), pytrace=False)
        assert tally.accepted >= accepted * tally.plans, str(tally)
        assert tally.with_rows >= max(1, tally.accepted / 3), str(tally)
        assert not reach_all or not campaign.unreached(), campaign.unreached()
        return tally

    return run
