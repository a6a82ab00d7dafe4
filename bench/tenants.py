"""What a call costs with 5,000 tenants, against one. Usage: PYTHONPATH=tests:BUILD/python python bench/tenants.py"""

import contextlib
import itertools
import json
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import querygate
from support.database import Database
from support.servers import Servers

TENANTS = 5000
ROUNDS, CALLS = 5, 2000
TABLE = "CREATE TABLE {}notes (id integer PRIMARY KEY, body varchar(40))"
ROWS = "INSERT INTO {}notes VALUES " + ", ".join(f"({n}, 'note {n}')" for n in range(50))
PLAN = json.dumps({"resource": "notes", "select": ["id", "body"], "filters": ["id", ">", 9], "limit": 20})


def source_with(tenants: int, home: Any, folder: Path) -> dict[str, Any]:
    name = f"{home.name}_{{tenant}}"
    if home.engine == "sqlite":
        home.execute(TABLE.format(""), ROWS.format(""))
    for tenant in range(tenants):
        own = name.format(tenant=tenant)
        if home.engine == "sqlite":
            shutil.copy(home.path, folder / own)
        else:
            home.execute(f"CREATE SCHEMA {own}", TABLE.format(f"{own}."), ROWS.format(f"{own}."))
    kind = "database" if home.engine == "sqlite" else "schema"
    return {"url": home.url, "pool_size": 32, "per_caller": {kind: name, "sample": {"tenant": 0}}}


def gate_with(tenants: int, home: Any, folder: Path) -> querygate.Gate:
    policy = {"version": 1, "source": source_with(tenants, home, folder), "caller": {"tenant": "integer"}}
    notes = {"scope": "public", "open": True, "columns": {"id": {}, "body": {}}}
    file = folder / f"{home.name}.yaml"
    file.write_text(json.dumps(policy | {"audit": {"file": "audit.jsonl"}, "resources": {"notes": notes}}))
    return querygate.Gate.load(file)


def asker(gate: querygate.Gate, active: int) -> Callable[[int], float]:
    """Gives the mean seconds of some calls, from each of the active tenants in turn."""
    tenants = itertools.cycle(range(active))

    def ask(calls: int) -> float:
        started = time.perf_counter()
        for tenant in itertools.islice(tenants, calls):
            assert len(gate.run(PLAN, {"tenant": tenant}).rows) == 20
        return (time.perf_counter() - started) / calls

    return ask


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) / 256


def measure(engine: str, servers: Any, folder: Path) -> None:
    homes = [Database(engine, server=None if engine == "sqlite" else servers[engine], folder=folder) for _ in range(2)]
    alone, among = gate_with(1, homes[0], folder), gate_with(TENANTS, homes[1], folder)
    askers = {"alone": asker(alone, 1)} | {f"{n} active": asker(among, n) for n in (1, 25, TENANTS)}
    before = resident_megabytes()
    first = askers[f"{TENANTS} active"](TENANTS)
    times: dict[str, list[float]] = {name: [] for name in askers}
    for _ in range(ROUNDS):
        for name, ask in askers.items():
            ask(200)
            times[name].append(ask(CALLS))
    usual = statistics.median(times.pop("alone"))
    ratios = ", ".join(f"{name} {statistics.median(each) / usual:.2f}" for name, each in times.items())
    print(f"{engine}: {usual * 1e6:.0f} us alone; {ratios}; a first call {first / usual:.0f}")
    print(f"  {resident_megabytes() - before:.1f} MB more once every tenant has called")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Servers(private=True)) as servers:
        for engine in sys.argv[1:] or ("sqlite", "postgres"):
            measure(engine, servers, Path(folder))


if __name__ == "__main__":
    main()
