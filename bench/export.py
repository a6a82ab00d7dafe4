"""A million rows as each kind of file, beside psql's copy. Usage: PYTHONPATH=tests python bench/export.py"""

import contextlib
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from support.cli import BINARY
from support.database import Database
from support.servers import TOOLS, Servers, find_program

ROWS, ROUNDS = 1_000_000, 5
COLUMNS = ["id", "customer", "status", "total", "placed_at", "note"]
FILL = f"""CREATE TABLE orders AS SELECT n::bigint AS id, 1 AS tenant_id, n % 5000 AS customer,
  (ARRAY['paid', 'sent', 'void'])[n % 3 + 1] AS status, (n % 99991 / 100.0)::numeric(12, 2) AS total,
  timestamptz '2026-01-01' + n * interval '17 seconds' AS placed_at, 'note ' || md5(n::text) AS note
  FROM generate_series(1, {ROWS}) n"""


def timed(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds, and the peak of resident memory in MB."""
    started = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *command], cwd=folder, check=True, capture_output=True, text=True)
    return time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024


def main() -> None:
    with tempfile.TemporaryDirectory() as name, contextlib.closing(Servers()) as servers:
        folder, database = Path(name), Database("postgres", server=servers["postgres"])
        database.execute(FILL, "ALTER TABLE orders ADD PRIMARY KEY (id)", "VACUUM ANALYZE orders")
        scope = {"column": "tenant_id", "operator": "=", "value": {"caller": "tenant_id"}}
        policy = {"version": 1, "source": database.url, "caller": {"tenant_id": "integer"}, "exports": {}}
        policy |= {"audit": {"file": "audit.jsonl"}}
        policy |= {"resources": {"orders": {"scope": scope, "columns": {column: {} for column in COLUMNS}}}}
        (folder / "querygate.yaml").write_text(json.dumps(policy))
        (folder / "plan.json").write_text(json.dumps({"resource": "orders", "select": COLUMNS}))
        query = f"SELECT {', '.join(COLUMNS)} FROM orders WHERE tenant_id = 1 ORDER BY id"
        psql = str(find_program("psql", [TOOLS / "postgres/bin", Path("/usr/bin")], "install PostgreSQL's client"))
        commands = {"psql": [psql, database.url, "-c", f"\\copy ({query}) TO 'psql.csv' CSV HEADER"]}
        for kind in ("csv", "jsonl", "xlsx"):
            commands[kind] = [str(BINARY), "export", "plan.json", "-o", f"out.{kind}", "--caller", '{"tenant_id": 1}']
        runs: dict[str, list[tuple[float, float]]] = {kind: [] for kind in commands}
        for turn in range(ROUNDS):
            for kind, command in commands.items():
                if kind != "xlsx" or turn == 0:
                    runs[kind].append(timed(command, folder))
        database.drop()
    usual = statistics.median(seconds for seconds, _ in runs["psql"])
    for kind, measured in runs.items():
        median = statistics.median(seconds for seconds, _ in measured)
        print(f"{kind}: {median:.2f} s, {median / usual:.2f} of psql's, {max(peak for _, peak in measured):.0f} MB")


if __name__ == "__main__":
    main()
