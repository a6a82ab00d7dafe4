"""Runs the generated properties for as long as asked: `PYTHONPATH=tests python -m model.soak --engine sqlite`.

It fails only if a promise is broken. Plans that the gate stops at their timeout, and features that no plan reached, are
printed.
"""

import argparse
import contextlib
import gc
import os
import secrets
import sys
import tempfile
import time
from pathlib import Path

from support.database import ALL_ENGINES, FILE_ENGINES, Database
from support.servers import Servers

from . import trials
from .campaign import Campaign
from .properties import PROPERTIES
from .rig import rigs


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", choices=ALL_ENGINES, default="sqlite")
    parser.add_argument("--seconds", type=float, default=600, help="in all, shared evenly among the properties")
    parser.add_argument("--plans", type=int, help="at most so many in all, shared in the same way")
    parser.add_argument("--seed", default=os.environ.get("QUERYGATE_SEED") or secrets.token_hex(3))
    parser.add_argument("--only", nargs="+", choices=list(PROPERTIES), default=list(PROPERTIES), metavar="INVARIANT")
    parser.add_argument("--failures", type=int, default=5, help="a property stops after so many different failures")
    parser.add_argument("--per-world", type=int, default=60, help="plans for each generated policy, data and caller")
    return parser.parse_args()


def soak(name, pair, options, seconds):
    started = time.monotonic()
    campaign = Campaign(PROPERTIES[name], pair, f"{options.seed}/{name}", options.failures, patient=True)
    # The comparison with the model keeps a part of its time for the features that it has not met by chance.
    campaign.deadline = started + seconds * (0.7 if name == "7" else 1)
    tally = campaign.run(options.plans and -(-options.plans // len(options.only)))
    if name == "7":
        campaign.deadline = started + seconds
        campaign.run_until_all_is_reached(5000)
        print(f"not reached: {', '.join(sorted(campaign.unreached())) or 'nothing'}")
    print(*tally.timed_out, *tally.failures.values(), f"invariant {name}: {tally}", sep="\n", flush=True)
    return tally


def main():
    options, tallies = arguments(), []
    end = time.monotonic() + options.seconds
    trials.plans_per_world = options.per_world
    # The model makes many small objects and few cycles.
    gc.set_threshold(100_000)
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="querygate-soak-")))
        servers = stack.enter_context(contextlib.closing(Servers()))

        def new_database():
            server = None if options.engine in FILE_ENGINES else servers[options.engine]
            database = Database(options.engine, server=server, folder=folder)
            stack.callback(database.drop)
            return database

        pair = stack.enter_context(rigs(new_database, folder))
        print(f"{options.engine}, seed {options.seed}", flush=True)
        for done, name in enumerate(options.only):
            # What one property overruns, the others give up.
            tallies.append(soak(name, pair, options, (end - time.monotonic()) / (len(options.only) - done)))
    plans, accepted, with_rows = (sum(getattr(t, key) for t in tallies) for key in ("plans", "accepted", "with_rows"))
    timed_out, failed = (sum(len(getattr(t, key)) for t in tallies) for key in ("timed_out", "failures"))
    print(
        f"in all: {plans} plans, {accepted} accepted, {with_rows} with rows, {timed_out} timed out, "
        f"{failed} failed; {sum(os.times()[:4]):.0f} CPU-seconds"
    )
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
