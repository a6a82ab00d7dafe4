"""How time and memory follow the rows returned, the table's size and the page's number."""

from collections.abc import Iterator
from pathlib import Path

from evaluation.databases import Engine
from speed import Json, Mismatch
from speed.figure import Figure
from speed.library import time_calls, usual_calls
from speed.usual_work import PAGE, ROWS, TENANTS, Ask, Shop
from support.driver import Driver

CALLER = Ask(0, 1, 0).caller
# A tenth more than proportion, or than no change, is taken for noise.
LINEAR, FLAT = 11, 1.1
MANY_ROWS = (
    "SELECT id, issued_at, status, total FROM invoices WHERE tenant_id = $1 AND deleted_at IS NULL"
    " ORDER BY number, id LIMIT 10000"
)


def repeated(policy: Path, plan: Json, count: int) -> Json:
    return {"policy": str(policy), "calls": [{"plan": plan, "caller": CALLER}] * count}


def peak_mb(policy: Path, plan: Json, rows: int) -> float:
    with Driver(policy.parent) as driver:
        driver.load(policy, check=True)
        if len(driver.rows(plan, CALLER)) != rows:
            raise Mismatch(f"{plan} did not give {rows} rows.")
        return float(driver.request("memory")["peak_kb"] / 1024)


def later_page(shop: Shop, page: int) -> Json:
    plan = PAGE | {"limit": ROWS // 2}
    with Driver(shop.folder) as driver:
        driver.load(shop.policy, check=True)
        for _ in range(page - 1):
            plan |= {"cursor": driver.run(plan, CALLER)["next_cursor"]}
        if driver.rows(plan, CALLER)[0]["id"] != CALLER["tenant_id"] + TENANTS * (page - 1) * plan["limit"]:
            raise Mismatch(f"Page {page} starts at the wrong row.")
    return plan


def measure(engine: Engine, small: Shop) -> Iterator[Figure]:
    with engine.new_database() as database:
        large = Shop(database, small.folder, 1_000_000)
        roomy = large.write_policy("roomy", limits={"max_rows": 10_000, "max_result_bytes": 10_000_000})
        thousand, ten_thousand = PAGE | {"limit": 1000}, PAGE | {"limit": 10_000}
        works = [
            repeated(roomy, ten_thousand, 5),
            repeated(roomy, thousand, 50),
            usual_calls(large),
            usual_calls(small),
            repeated(large.policy, later_page(large, 1000), 200),
            repeated(large.policy, later_page(large, 2), 200),
            {"postgres": database.url, "sql": MANY_ROWS, "calls": [[CALLER["tenant_id"]]] * 5},
        ]
        times = [found["micros"] for found in time_calls(small.folder, *works, rounds=11)]
        yield Figure("10,000 rows out", "µs", times[0], "1,000 rows", times[1], at_most=LINEAR)
        yield Figure("10,000 rows out", "µs", times[0], "a prepared statement", times[6], at_most=1.5)
        yield Figure("a table of 1,000,000 rows", "µs", times[2], "100,000 rows", times[3], at_most=FLAT)
        yield Figure("page 1,000 by cursor", "µs", times[4], "page 2", times[5], at_most=FLAT)
        memory = [[peak_mb(shop.policy, thousand, 1000)] for shop in (large, small)]
        yield Figure("1,000 rows out of 1,000,000, memory", "MB", memory[0], "of 100,000", memory[1], at_most=FLAT)
        yield Figure("10,000 rows out, memory", "MB", [peak_mb(roomy, ten_thousand, 10_000)], "1,000 rows", memory[0])
