"""How loading, plan to SQL and suggestions grow with a policy of up to 2,000 resources of 50 columns.

    PYTHONPATH=tests .venv/bin/python bench/large_policy.py [--engine ENGINE] [--callers N]

Each size runs in fresh processes, and the least of each figure counts. QUERYGATE_BUILD names the build folder.
"""

import argparse
import contextlib
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from support.cli import BUILD
from support.database import ALL_ENGINES, Database
from support.servers import Servers
from support.warehouse import MISTYPED, PLAN, create_tables, write_policy

SIZES = (20, 200, 2000)
FIGURES = {
    "load_s": "load, s",
    "load_mb": "peak memory of the load, MB",
    "plan_us": "plan to SQL, µs",
    "resource": "suggestion for a resource, µs",
    "path": "suggestion for a path through cycles, µs",
    "tenth_of_callers_mb": "memory after a tenth of the callers, MB",
    "all_callers_mb": "memory after all callers, MB",
}


def measure(policy: Path, callers: int) -> dict[str, float]:
    def once(callers: int) -> Any:
        job = {"policy": str(policy), "plan": PLAN, "mistyped": MISTYPED, "callers": callers}
        command = [BUILD / "querygate_large_policy", json.dumps(job)]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    runs = [once(0) for _ in range(3)]
    least = {name: min(run[name] for run in runs) for name in runs[0] if not name.endswith("callers_mb")}
    return dict(once(callers)) | least


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--engine", choices=ALL_ENGINES, default="sqlite")
    parser.add_argument("--callers", type=int, default=100_000)
    options = parser.parse_args()
    found: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as scratch, contextlib.closing(Servers()) as servers:
        server = None if options.engine == "sqlite" else servers[options.engine]
        for size in SIZES:
            database = Database(options.engine, server=server, folder=Path(scratch))
            try:
                create_tables(database, size)
                for named in [True, False] if size == SIZES[-1] else [True]:
                    label = str(size) if named else f"{size}, grants written out"
                    policy = write_policy(Path(scratch) / label, database.url, size, named)
                    found[label] = measure(policy, options.callers)
            finally:
                database.drop()

    print("| resources |", " | ".join(found), "|\n" + "|-" * (len(found) + 1) + "|")
    for name, title in FIGURES.items():
        print(f"| {title} |", " | ".join(f"{figures[name]:.3g}" for figures in found.values()), "|")
    small, tenth, large = (found[str(size)] for size in SIZES)
    print(f"\nPlan to SQL, largest over smallest policy: {large['plan_us'] / small['plan_us']:.2f} (target 1.5)")
    print(f"Ten times the resources take {large['load_s'] / tenth['load_s']:.1f} times as long to load")
    per_resource = [
        (each["load_mb"] - small["load_mb"]) * 1024 / (size - SIZES[0])
        for each, size in [(tenth, SIZES[1]), (large, SIZES[2])]
    ]
    print("Memory for each further resource: {:.0f} KB at a tenth, {:.0f} KB in full".format(*per_resource))


if __name__ == "__main__":
    main()
