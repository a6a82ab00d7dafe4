"""Runs the generated properties for as long as asked: `PYTHONPATH=tests python -m model.soak --engine sqlite`."""

import argparse
import contextlib
import gc
import os
import secrets
import sys
import tempfile
from pathlib import Path

from support.database import ALL_ENGINES, Database
from support.servers import Servers

from . import trials
from .campaign import Campaign
from .properties import PROPERTIES
from .rig import rigs


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", choices=ALL_ENGINES, default="sqlite")
    parser.add_argument("--plans", type=int, default=10_000, help="in all, shared evenly among the properties")
    parser.add_argument("--seed", default=os.environ.get("QUERYGATE_SEED") or secrets.token_hex(3))
    parser.add_argument("--only", nargs="+", choices=list(PROPERTIES), default=list(PROPERTIES), metavar="INVARIANT")
    parser.add_argument("--failures", type=int, default=5, help="a property stops after so many different failures")
    parser.add_argument("--per-world", type=int, default=60, help="plans for each generated policy, data and caller")
    return parser.parse_args()


def main():
    options, tallies = arguments(), []
    trials.plans_per_world = options.per_world
    # The model makes many small objects and few cycles.
    gc.set_threshold(100_000)
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="querygate-soak-")))
        servers = stack.enter_context(contextlib.closing(Servers()))

        def new_database():
            server = None if options.engine == "sqlite" else servers[options.engine]
            database = Database(options.engine, server=server, folder=folder)
            stack.callback(database.drop)
            return database

        pair, failed = stack.enter_context(rigs(new_database, folder)), False
        print(f"{options.engine}, seed {options.seed}", flush=True)
        for name in options.only:
            campaign = Campaign(PROPERTIES[name], pair, f"{options.seed}/{name}", options.failures)
            tally = campaign.run(-(-options.plans // len(options.only)))
            if name == "7":
                campaign.run_until_all_is_reached(5000)
                failed |= bool(campaign.unreached())
                print(f"not reached: {', '.join(sorted(campaign.unreached())) or 'nothing'}")
            print(*tally.failures.values(), f"invariant {name}: {tally}", sep="\n", flush=True)
            failed |= bool(tally.failures)
            tallies.append(tally)
    plans, accepted, with_rows = (sum(getattr(t, key) for t in tallies) for key in ("plans", "accepted", "with_rows"))
    print(
        f"in all: {plans} plans, {accepted} accepted, {with_rows} with rows, "
        f"{sum(len(tally.failures) for tally in tallies)} failed; {sum(os.times()[:4]):.0f} CPU-seconds"
    )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
