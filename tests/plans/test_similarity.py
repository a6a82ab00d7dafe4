"""`similar` on every engine and every form of stored vector, against cosines worked out here."""

import json
import math
import random

import pytest

from support.agent import CLERK, OTHER_TENANT, Agent, compact, faults, fits, policy_for
from support.database import ENGINES
from support.embedder import Embedder
from support.vectors import STORAGES, create_notes, notes_policy, search
from support.workloads import account, eventually

# Not a multiple of any vector register's width.
DIMENSIONS = 19
FORMS = [(engine, storage) for engine in ENGINES for storage in STORAGES[engine]]
IN_THE_ENGINE = [("postgres", "vector"), ("duckdb", "vector"), ("duckdb", "FLOAT[]")]


def vector_of(text):
    """Of any length, since cosine must not depend on it."""
    draw = random.Random(text)
    scale = 10 ** draw.uniform(-2, 2)
    return [draw.gauss(0, scale) for _ in range(DIMENSIONS)]


ROWS = [(key, 1 if key % 3 else 2, vector_of(f"note {key}")) for key in range(1, 91)]
WITHOUT_DIRECTION = [(91, 1, None), (92, 1, [0] * DIMENSIONS)]


def cosine(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True)) / (math.hypot(*a) * math.hypot(*b))


def nearest(text, tenant=1, rows=ROWS):
    sought = vector_of(text)
    scored = [(key, cosine(vector, sought)) for key, owner, vector in rows if owner == tenant and key % 10]
    return sorted(scored, key=lambda pair: -pair[1])


def check(answer, expected, truncated):
    assert "error" not in answer, answer
    assert [row["id"] for row in answer["rows"]] == [key for key, _ in expected]
    assert [row["similarity"] for row in answer["rows"]] == pytest.approx([score for _, score in expected], abs=1e-5)
    assert answer["truncated"] is truncated and "next_cursor" not in answer


@pytest.fixture(scope="module")
def embedder():
    with Embedder(vector_of) as endpoint:
        yield endpoint


@pytest.fixture(scope="module", params=FORMS, ids="-".join)
def notes(request, new_module_database):
    engine, storage = request.param
    database = create_notes(new_module_database(engine), storage, DIMENSIONS, ROWS + WITHOUT_DIRECTION)
    database.storage = storage
    return database


@pytest.fixture
def base(embedder):
    return notes_policy(DIMENSIONS, embedder.url)


@pytest.fixture
def agent(module_driver, notes, base):
    return Agent(module_driver, notes).load(base)


@pytest.fixture
def embedded(driver, new_database, base):
    """On SQLite alone, for what no engine has a part in."""
    return Agent(driver, create_notes(new_database(), "binary", DIMENSIONS, ROWS)).load(base)


def test_the_nearest_rows_come_first_within_scope_filters_and_limit(agent):
    run = agent.driver.run
    check(run(search("a", limit=7), CLERK), nearest("a")[:7], truncated=True)
    check(run(search("b"), CLERK), nearest("b"), truncated=False)
    check(run(search("a", limit=7), OTHER_TENANT), nearest("a", 2)[:7], truncated=True)
    check(run(search("a"), CLERK, max_rows=2), nearest("a")[:2], truncated=True)
    odd = search("a", limit=5, filters={"column": "itself.topic", "operator": "=", "value": "odd"})
    check(run(odd, CLERK), [pair for pair in nearest("a") if pair[0] % 2][:5], truncated=True)


def test_a_search_keeps_the_nearest_rows_that_fit_the_byte_budget(agent, base):
    agent.load(base, limits={"max_result_bytes": 1000})
    wide = search("a", select=[{"column": "id"}, {"value": "x" * 250, "as": "padding"}])
    check(agent.driver.run(wide, CLERK), nearest("a")[:3], truncated=True)


def test_min_similarity_cuts_the_list(agent):
    best = nearest("a")
    floor = (best[3][1] + best[4][1]) / 2
    check(agent.driver.run(search("a", floor, limit=4), CLERK), best[:4], truncated=False)
    check(agent.driver.run(search("a", floor, limit=3), CLERK), best[:3], truncated=True)
    check(agent.driver.run(search("note 7", 1), CLERK), [(7, 1)], truncated=False)
    assert "lower min_similarity" in agent.call("query_data", search("a", 0.999))["hint"]


def test_a_row_out_of_scope_or_deleted_is_not_found_by_its_own_text(agent):
    assert agent.column("query_data", search("note 3", 0.99)) == []
    assert agent.column("query_data", search("note 10", 0.99)) == []
    assert agent.column("query_data", search("note 3", 0.99), OTHER_TENANT) == [3]


def test_a_named_tool_takes_the_text_the_floor_and_the_limit(agent, base):
    parameters = {
        "question": {"type": "string"},
        "floor": {"type": "number", "min": 0, "max": 1, "required": False},
        "count": {"type": "integer", "default": 3},
    }
    plan = search({"parameter": "question"}, {"parameter": "floor"}, limit={"parameter": "count"})
    agent.load(base, tools={"find": {"description": "Finds notes.", "parameters": parameters, "plan": plan}})
    check(agent.call("find", {"question": "c"}), nearest("c")[:3], truncated=True)
    check(agent.call("find", {"question": "note 8", "floor": 0.99}), [(8, 1)], truncated=False)
    assert faults(agent.call("find", {"question": " "})) == ["question invalid_value_shape"]


def test_a_scan_in_the_gate_is_bounded(agent, base, notes):
    in_the_engine = notes.engine == "sqlite" or (notes.engine, notes.storage) in IN_THE_ENGINE
    candidates = len(nearest("a")) + 1
    agent.load(base, limits={"max_vector_scan": candidates})
    check(agent.driver.run(search("a"), CLERK), nearest("a"), truncated=False)
    agent.load(base, limits={"max_vector_scan": candidates - 1})
    assert agent.driver.run(search("a"), CLERK).get("error") == (None if in_the_engine else "too_costly")
    check(agent.driver.run(search("a"), OTHER_TENANT), nearest("a", 2), truncated=False)


@pytest.mark.parametrize(("engine", "storage"), [form for form in FORMS if form[1] != "vector"])
def test_a_stored_vector_of_the_wrong_size_fails_only_its_own_tenant(driver, new_database, base, engine, storage):
    Agent(driver, create_notes(new_database(engine), storage, DIMENSIONS, [*ROWS, (93, 2, [1, 2, 3])])).load(base)
    check(driver.run(search("a"), CLERK), nearest("a"), truncated=False)
    failure = driver.run(search("a"), OTHER_TENANT)
    if storage == "FLOAT[]":
        # In the engine, such a list has no distance.
        check(failure, nearest("a", 2), truncated=False)
        return
    assert failure["error"] == "unavailable" and "has 3 dimensions, and the policy says 19" in failure["detail"]


@pytest.mark.parametrize("text", ["hello", "[]", '["a"]', "[1, 2", "{}"])
def test_stored_text_that_is_no_vector_is_an_error(driver, new_database, base, text):
    database = create_notes(new_database(), "text", DIMENSIONS, ROWS)
    database.query("UPDATE notes SET embedding = ? WHERE id = 1", [text])
    Agent(driver, database).load(base)
    assert "neither float32 bytes nor a JSON array" in driver.run(search("a"), CLERK)["detail"]


@pytest.mark.postgres
@pytest.mark.parametrize("usage", [["USAGE ON SCHEMA extensions"], []], ids=["with usage", "without"])
def test_pgvector_may_be_installed_outside_the_search_path(driver, new_database, base, usage):
    database = create_notes(new_database("postgres"), "vector", DIMENSIONS, ROWS)
    database.execute("CREATE SCHEMA extensions", "ALTER EXTENSION vector SET SCHEMA extensions")
    with account(database, "SELECT ON notes", *usage) as (user, password):
        source = database.server.url(database.name, user=user, password=password)
        driver.load({"version": 1, "source": source} | base, check=True)
        check(driver.run(search("a question", limit=3), CLERK), nearest("a question")[:3], truncated=True)


def test_sqlite_reads_blobs_and_arrays_in_one_column_however_they_are_laid_out(embedded):
    for key, _, vector in ROWS[::2]:
        embedded.database.query("UPDATE notes SET embedding = ? WHERE id = ?", [json.dumps(vector, indent=1), key])
    check(embedded.driver.run(search("a"), CLERK), nearest("a"), truncated=False)


@pytest.mark.postgres
def test_pgvector_uses_its_index_and_still_gives_a_small_tenant_the_full_top_k(driver, new_database, base):
    def owner(key):
        return 2 if key % 100 == 1 else 1

    rows = [(key, owner(key), vector_of(f"note {key}")) for key in range(1, 4001)]
    # A tenant whose rows all lie opposite the question, where a walk of the index comes last.
    rows += [
        (key, 3, [-part * (1 + key * i % 7) for i, part in enumerate(vector_of("a"))]) for key in range(4001, 4008)
    ]
    database = create_notes(new_database("postgres"), "vector", DIMENSIONS, rows)
    database.execute(
        "CREATE INDEX nearest ON notes USING hnsw (embedding vector_cosine_ops)",
        "ANALYZE notes",
        # At this size a scan is cheaper, so the planner needs a push.
        f"ALTER DATABASE {database.name} SET enable_seqscan = off",
    )
    agent = Agent(driver, database).load(base)
    for tenant in (1, 2, 3):
        found = agent.column("query_data", search("a", limit=10), {"tenant_id": tenant})
        expected = [key for key, _ in nearest("a", tenant, rows)[:10]]
        assert len(found) == len(expected) and len(set(found) & set(expected)) >= len(expected) - 1
    # A session reports its statistics as it ends.
    driver.close()
    scans = "SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = 'nearest'"
    assert eventually(lambda: database.query(scans)[0][0] >= 3, 30)


@pytest.mark.postgres
def test_an_ivfflat_index_finds_the_nearest_rows(driver, new_database, base):
    rows = [(key, 1, vector_of(f"note {key}")) for key in range(1, 2001)]
    database = create_notes(new_database("postgres"), "vector", DIMENSIONS, rows)
    database.execute(
        "CREATE INDEX ON notes USING ivfflat (embedding vector_cosine_ops) WITH (lists = 40)",
        "ANALYZE notes",
        f"ALTER DATABASE {database.name} SET enable_seqscan = off",
    )
    agent = Agent(driver, database).load(base)
    for text in "abcde":
        found = agent.column("query_data", search(text, limit=10), {"tenant_id": 1})
        assert set(found) == {key for key, _ in nearest(text, 1, rows)[:10]}


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        (search("a", select=[{"column": "embedding"}]), "select.0.column column_not_selectable"),
        (search("a", filters={"column": "embedding", "operator": "is_null"}), "filters.column column_not_filterable"),
        (search("a", similar={"column": "topic", "text": "a"}), "similar.column unknown_column"),
        (search("a", similar={"column": "embedding", "text": "a", "k": 1}), "similar.k unknown_key"),
        (search(""), "similar.text invalid_value_shape"),
        (search([1.0] * DIMENSIONS), "similar.text invalid_value_shape"),
        (search("a" * 4097), "similar.text invalid_value_shape"),
        (search("a", 1.5), "similar.min_similarity invalid_value_shape"),
        (search("a", "high"), "similar.min_similarity invalid_value_shape"),
        (search("a", sort=[{"column": "id"}]), "similar invalid_similar"),
        (search("a", select=[{"function": "count"}]), "similar invalid_similar"),
        (search("a", offset=1), "similar invalid_similar"),
        (search("a", select=[{"column": "id", "as": "similarity"}]), "similar duplicate_alias"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_search_is_refused_before_anything_is_embedded(embedded, embedder, plan, expected):
    embedder.received.clear()
    (fault,) = faults(embedded.call("query_data", plan))
    assert fault.startswith(expected) and embedder.received == []


def test_the_contract_offers_similar_only_with_a_visible_vector(embedded, base):
    plan = search("a", 0.5)
    assert "- embedding: similar only" in embedded.contract("notes")["dictionary"]
    assert fits(plan, embedded.contract("notes")["schema"])
    assert "similar" in embedded.tools()["query_data"]["inputSchema"]["properties"]
    hidden = {"visible_when": {"caller": "roles", "operator": "contains", "value": "manager"}}
    embedded.load(base, resources={"notes": {"columns": {"embedding": hidden}}})
    assert "similar" not in compact([embedded.definitions(), embedded.contract("notes")["dictionary"]])
    assert faults(embedded.call("query_data", plan)) == ["similar.column unknown_column"]


def test_the_text_is_never_part_of_the_statement(embedded):
    assert embedded.driver.explain(search("a"), CLERK)["sql"] == embedded.driver.explain(search("'; --"), CLERK)["sql"]


@pytest.mark.parametrize(
    "column", [{"dimensions": None}, {"embedder": "other"}, {"selectable": True}, {"sortable": True}]
)
def test_a_wrong_vector_column_is_a_load_error(embedded, base, column):
    policy = policy_for(embedded.database, base, resources={"notes": {"columns": {"embedding": column}}})
    (fault,) = faults(embedded.driver.load(policy))
    assert fault.startswith(f"resources.notes.columns.embedding.{next(iter(column))}")
