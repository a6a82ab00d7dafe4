"""Calls of the library, beside hand-written statements that write the same JSON."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from speed import Json, Mismatch
from speed.figure import Figure
from speed.usual_work import SQL, Shop
from support.cli import BUILD


def time_calls(folder: Path, *works: Json, rounds: int = 21) -> list[Json]:
    """For each work, a digest of every reply and the microseconds per call in every round. See bench/calls.cpp."""
    job = folder / "job.json"
    job.write_text(json.dumps({"rounds": rounds, "works": works}))
    return list(json.loads(subprocess.run([BUILD / "querygate_calls", job], stdout=subprocess.PIPE, check=True).stdout))


def usual_calls(shop: Shop, policy: Path | None = None) -> Json:
    calls = [{"plan": ask.plan, "caller": ask.caller} for ask in shop.asks()]
    return {"policy": str(policy or shop.policy), "calls": calls}


def bare_calls(shop: Shop) -> Json:
    return {
        shop.database.engine: shop.database.url.removeprefix("sqlite:"),
        "sql": SQL.format("$1", "$2", "$3"),
        "calls": [ask.values for ask in shop.asks()],
    }


def units_by_product_type(days: int) -> Json:
    paid = {"column": "status", "operator": "=", "value": "paid"}
    recent = {"column": "issued_at", "operator": "within", "value": f"last_{days}_days"}
    return {
        "resource": "invoices",
        "select": [{"column": "lines.product.type"}, {"function": "sum", "column": "lines.quantity", "as": "units"}],
        "filters": {"operator": "and", "conditions": [paid, recent]},
        "group_by": [{"column": "lines.product.type"}],
        "sort": [{"column": "units", "direction": "desc"}],
    }


def measure(sqlite: Shop, postgres: Shop) -> Iterator[Figure]:
    simple = usual_calls(sqlite) | {"explain": True}
    related = simple | {
        "calls": [{"plan": units_by_product_type(a.first + 1), "caller": a.caller} for a in sqlite.asks()]
    }
    # A plan's limit is part of its shape, and these are more shapes than a gate keeps.
    fresh = simple | {
        "calls": [{"plan": a.plan | {"limit": a.user + 1}, "caller": a.caller} for a in sqlite.asks(5000)]
    }
    works = bare_calls(sqlite), simple, related, fresh
    bare, *explained = (each["micros"] for each in time_calls(sqlite.folder, *works))
    yield Figure(
        "a known shape to SQL, the usual plan", "µs", explained[0], "a prepared statement on SQLite", bare, 0.1
    )
    yield Figure("a known shape to SQL, a sum over two relations", "µs", explained[1], "the same", bare, at_most=0.1)
    yield Figure("a new shape to SQL, the usual plan", "µs", explained[2], "the same", bare)

    for shop, target in [(sqlite, 1.25), (postgres, 1.15)]:
        unaudited = usual_calls(shop, shop.write_policy("unaudited", audit=None))
        by_hand, whole, plain = time_calls(shop.folder, bare_calls(shop), usual_calls(shop), unaudited)
        if not by_hand["replies"] == whole["replies"] == plain["replies"]:
            raise Mismatch(f"The library and the prepared statement write different JSON on {shop.title}.")
        work = f"library call on {shop.title}"
        yield Figure(work, "µs", whole["micros"], "a prepared statement", by_hand["micros"], at_most=target)
        yield Figure(f"{work}, with no audit file", "µs", plain["micros"], "the same", by_hand["micros"])
