"""Measures querygate beside the bare drivers and two other MCP servers, on loopback. `make bench` runs it."""

import argparse
import contextlib
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from evaluation.databases import Engine
from speed import application, growth, http_rate, library, peers, tpch, tpch_duckdb
from speed.chart import draw
from speed.figure import HEADING, Figure
from speed.usual_work import Shop

PARTS = ("library", "http", "peers", "growth", "application", "tpch", "tpch-duckdb")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--tpch", type=Path, help="a folder with TPC-H's schema.sql and questions.jsonl")
    parser.add_argument("--scale", type=float, default=0.1, help="TPC-H's scale factor; DuckDB gets ten times it")
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    options = parser.parse_args()
    figures: list[Figure] = []
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="querygate-bench-")))
        names = ("sqlite", "postgres", "mysql")
        engines = [stack.enter_context(contextlib.closing(Engine(name, folder))) for name in names]
        shops = [Shop(stack.enter_context(engine.new_database()), folder) for engine in engines[:2]]
        parts: dict[str, Callable[[], Iterator[Figure]]] = {
            "library": partial(library.measure, *shops),
            "http": partial(http_rate.measure, shops[1], engines[1].server().programs / "pgbench"),
            "peers": partial(peers.measure, shops),
            "growth": partial(growth.measure, engines[1], shops[1]),
            "application": partial(application.measure, engines[1:]),
            "tpch": partial(tpch.measure, engines[1], options.tpch, options.scale),
            "tpch-duckdb": partial(tpch_duckdb.measure, folder, options.tpch, options.scale * 10),
        }
        print(HEADING, flush=True)
        for name in options.only:
            if name.startswith("tpch") and not options.tpch:
                print("TPC-H was not measured: name the folder of its queries with --tpch.", file=sys.stderr)
                continue
            for figure in parts[name]():
                print(figure.row(), flush=True)
                figures.append(figure)
    if options.chart:
        options.chart.write_text(draw(figures))


if __name__ == "__main__":
    main()
