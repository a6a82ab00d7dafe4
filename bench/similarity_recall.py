"""Recall@10 of `similar` on pgvector's HNSW index, for tenants that own a small share of the rows.

    PYTHONPATH=tests .venv/bin/python bench/similarity_recall.py [--rows N] [--questions N]

The vectors are synthetic: 100 topics in 32 dimensions, mapped into 384 with noise. The truth is an exact scan in NumPy.
The table has no index on the tenant, so the planner cannot avoid the vector index. QUERYGATE_BUILD names the build.
"""

import argparse
import contextlib
import importlib
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

DIMENSIONS, LATENT, TOPICS, TOP = 384, 32, 100, 10
TARGET = 0.95
TENANTS = {1: "1%, over all topics", 2: "1%, in one topic", 3: "98%"}
NEAREST = "SELECT id FROM notes WHERE tenant_id = %s ORDER BY {} LIMIT 10"
BY_INDEX, BY_SCAN = NEAREST.format("embedding <=> %s::vector"), NEAREST.format("(embedding <=> %s::vector) + 0")


@dataclass
class Corpus:
    vectors: Vectors
    tenants: NDArray[np.int64]
    questions: Vectors

    def truth(self, tenant: int, question: int) -> set[int]:
        own = np.flatnonzero(self.tenants == tenant)
        return set(own[np.argsort(-(self.vectors @ self.questions[question])[own])[:TOP]].tolist())


def make_corpus(rows: int, questions: int) -> Corpus:
    random = np.random.default_rng(1)
    centres, mapping = random.normal(size=(TOPICS, LATENT)), random.normal(size=(LATENT, DIMENSIONS))
    topics = random.integers(TOPICS, size=rows + questions)
    points = (centres[topics] + random.normal(size=(len(topics), LATENT))) @ mapping
    points += 2 * random.normal(size=points.shape)
    vectors = (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)
    tenants = np.where(topics[:rows] == 0, 2, np.where(random.random(rows) < 0.01, 1, 3))
    return Corpus(vectors[:rows], tenants, vectors[rows:])


def spelled(vector: Vectors) -> str:
    return str(vector.tolist())


def fill(database: Any, corpus: Corpus) -> None:
    database.execute(
        "CREATE EXTENSION vector",
        f"CREATE TABLE notes (id integer PRIMARY KEY, tenant_id integer, embedding vector({DIMENSIONS}))",
    )
    # pgvector's binary form: the dimensions, two unused bytes, then big-endian floats.
    head = DIMENSIONS.to_bytes(2, "big") + bytes(2)
    with database.connection.cursor().copy("COPY notes FROM STDIN (FORMAT BINARY)") as copy:
        copy.set_types(["int4", "int4", "bytea"])
        for index, vector in enumerate(corpus.vectors):
            copy.write_row((index, int(corpus.tenants[index]), head + vector.astype(">f4").tobytes()))
    database.execute(
        "SET maintenance_work_mem = '1GB'",
        "SET max_parallel_maintenance_workers = 0",
        "CREATE INDEX notes_nearest ON notes USING hnsw (embedding vector_cosine_ops)",
        "ANALYZE notes",
    )


def policy(source: str, embedder: str) -> dict[str, Any]:
    notes = {
        "scope": {"column": "tenant_id", "operator": "=", "value": {"caller": "tenant_id"}},
        "columns": {"id": {}, "embedding": {"type": "vector", "dimensions": DIMENSIONS}},
    }
    return {
        "version": 1,
        "source": source,
        "caller": {"tenant_id": "integer"},
        "limits": {"timeout_ms": 60_000},
        "embedders": {"default": {"url": embedder, "model": "numbered-questions"}},
        "resources": {"notes": notes},
    }


def by_sql(database: Any, corpus: Corpus, sql: str, tenant: int, question: int) -> list[int]:
    arguments = (tenant, spelled(corpus.questions[question]))
    return [row[0] for row in database.connection.execute(sql, arguments, prepare=False)]


def by_gate(driver: Any, tenant: int, question: int) -> list[int]:
    similar = {"column": "embedding", "text": str(question)}
    plan = {"resource": "notes", "select": [{"column": "id"}], "similar": similar, "limit": TOP}
    return [row["id"] for row in driver.rows(plan, {"tenant_id": tenant})]


def compare(corpus: Corpus, tenant: int, ways: dict[str, Callable[[int, int], list[int]]]) -> float:
    """Prints a line for each way, timed against the first, and returns the recall of the last."""
    recalls: dict[str, list[float]] = {name: [] for name in ways}
    counts: dict[str, list[int]] = {name: [] for name in ways}
    seconds: dict[str, list[float]] = {name: [] for name in ways}
    for question in range(len(corpus.questions)):
        truth = corpus.truth(tenant, question)
        for name, search in ways.items():
            started = time.perf_counter()
            found = search(tenant, question)
            seconds[name].append(time.perf_counter() - started)
            recalls[name].append(len(truth & set(found)) / TOP)
            counts[name].append(len(found))
    first, *_, last = ways
    for name in ways:
        median = statistics.median(seconds[name])
        print(
            f"| {TENANTS[tenant]} | {name} | {statistics.mean(recalls[name]):.3f} | {min(counts[name])} "
            f"| {median * 1000:.1f} | {median / statistics.median(seconds[first]):.2f} |",
            flush=True,
        )
    return statistics.mean(recalls[last])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--questions", type=int, default=50)
    arguments = parser.parse_args()
    corpus = make_corpus(arguments.rows, arguments.questions)
    servers, databases, drivers, embedders = (
        importlib.import_module(f"support.{name}") for name in ("servers", "database", "driver", "embedder")
    )
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(contextlib.closing(servers.Servers()))["postgres"]
        database = databases.Database("postgres", server=server)
        stack.callback(database.drop)
        fill(database, corpus)
        embedder = stack.enter_context(embedders.Embedder(lambda text: corpus.questions[int(text)].tolist()))
        driver = stack.enter_context(drivers.Driver(stack.enter_context(tempfile.TemporaryDirectory())))
        driver.load(policy(database.url, embedder.url), check=True)
        ways: dict[str, Callable[[int, int], list[int]]] = {
            "exact SQL": partial(by_sql, database, corpus, BY_SCAN),
            "SQL on the index": partial(by_sql, database, corpus, BY_INDEX),
            "querygate": partial(by_gate, driver),
        }
        print("| tenant's rows | search | recall@10 | fewest rows | median ms | against exact |\n|-|-|-|-|-|-|")
        recalls = [compare(corpus, tenant, ways) for tenant in TENANTS]
    print(f"\nLowest recall {min(recalls):.3f}; the target is {TARGET}.")
    return 0 if min(recalls) >= TARGET else 1


if __name__ == "__main__":
    raise SystemExit(main())
