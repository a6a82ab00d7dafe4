"""The client of an embeddings endpoint, against a mock on loopback: requests, cache, retries and faults."""

import json
import socket

import pytest

from support.agent import CLERK, Agent, policy_for
from support.capped import CappedDriver
from support.cli import run
from support.driver import Driver
from support.embedder import HANG, HANG_UP, Embedder, Reply, embedding_reply, error_reply
from support.proxy import FAULTS, Proxy
from support.vectors import create_notes, notes_policy, search
from support.workloads import promptly

KEY = "key-made-up-for-this-test"


@pytest.fixture(scope="module")
def notes(new_module_database):
    return create_notes(new_module_database(), "binary", 2, [(1, 1, [1, 0]), (2, 1, [0, 1])])


@pytest.fixture
def endpoint():
    with Embedder(lambda text: [0, 1] if text == "north" else [1, 0]) as started:
        yield started


@pytest.fixture
def agent_with(module_driver, notes, endpoint):
    def load(**settings):
        changes = {"embedders": {"default": settings}, "audit": {"file": "audit.jsonl"}}
        return Agent(module_driver, notes).load(notes_policy(2, endpoint.url), **changes)

    return load


def cause_of_failure(agent, **options):
    """The agent learns that the search is unavailable. Only the operator learns why."""
    reply = agent.driver.request("call", tool="query_data", arguments=search("north"), caller=CLERK, **options)
    told = json.loads(reply["text"])
    assert (told["error"], told["message"]) == ("unavailable", "Search by meaning is unavailable.")
    assert "Embedder" not in reply["text"] and "127.0.0.1" not in reply["text"]
    record = (agent.driver.folder / "audit.jsonl").read_text().splitlines()[-1]
    assert json.loads(record)["stage"] == "failed" and json.loads(record)["request_id"] == told["request_id"]
    assert KEY not in record + reply["detail"]
    return reply["detail"]


@pytest.mark.parametrize("ending", ["", "/", "/embeddings"])
def test_the_request_is_openais(agent_with, endpoint, ending):
    text = 'north "by"\r\nX-Header: \\ north-wést'
    agent = agent_with(url=endpoint.url + ending, api_key=KEY)
    assert agent.column("query_data", search(text)) == [1, 2]
    (request,) = endpoint.received
    assert (request.path, request.body) == ("/v1/embeddings", {"model": "a-model", "input": text})
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert request.headers["Content-Type"] == "application/json"


def test_key_and_dimensions_are_sent_only_when_set(agent_with, endpoint):
    agent_with(dimensions=2).column("query_data", search("north"))
    (request,) = endpoint.received
    assert request.body["dimensions"] == 2 and "Authorization" not in request.headers


def test_each_column_uses_its_own_embedder(module_driver, notes, endpoint):
    with Embedder(lambda _: [1, 0]) as other:
        policy = notes_policy(2, endpoint.url)
        policy["embedders"]["other"] = {"url": other.url, "model": "another"}
        resource = policy["resources"]["notes"]
        columns = {"id": {}, "embedding": {"type": "vector", "dimensions": 2, "embedder": "other"}}
        policy["resources"]["again"] = resource | {"table": "notes", "columns": columns}
        agent = Agent(module_driver, notes).load(policy)
        assert agent.column("query_data", search("north")) == [2, 1]
        assert agent.column("query_data", search("north", resource="again")) == [1, 2]


def test_recent_texts_are_cached_and_the_cache_is_small(agent_with, endpoint):
    agent = agent_with()
    assert [agent.column("query_data", search(text))[0] for text in ("north", "east", "north")] == [2, 1, 2]
    assert len(endpoint.received) == 2
    for number in range(256):
        agent.column("query_data", search(str(number)))
    agent.column("query_data", search("north"))
    assert len(endpoint.received) == 2 + 256 + 1


def test_explaining_a_plan_or_refusing_a_caller_embeds_nothing(agent_with, endpoint):
    agent = agent_with()
    assert "sql" in agent.driver.explain(search("north"), CLERK)
    assert agent.call("query_data", search("north"), {"roles": []})["error"] == "caller_incomplete"
    assert endpoint.received == []


def test_an_empty_text_is_never_sent(agent_with, endpoint):
    """OpenAI refuses one, which would pass for an outage."""
    assert agent_with().call("query_data", search(""))["error"] == "invalid_query_plan"
    assert endpoint.received == []


@pytest.mark.parametrize("fault", [error_reply(500, "oops"), error_reply(429, "slow down"), HANG_UP], ids=str)
def test_a_passing_fault_is_retried(agent_with, endpoint, fault):
    endpoint.faults = [fault, fault]
    assert agent_with().column("query_data", search("north")) == [2, 1]
    assert len(endpoint.received) == 3


@pytest.mark.parametrize("retries", [0, 2])
def test_retries_are_bounded_and_a_failure_is_not_cached(agent_with, endpoint, retries):
    # llama.cpp's answer to an input that is too long, which no retry cures.
    endpoint.faults = [error_reply(500, "input is too large to process", 500)] * (retries + 1)
    agent = agent_with(retries=retries)
    assert "status 500. input is too large" in cause_of_failure(agent)
    assert len(endpoint.received) == retries + 1
    assert agent.column("query_data", search("north")) == [2, 1]


LASTING_FAULTS = {
    "no quota": (error_reply(429, "Check your billing", "insufficient_quota"), "Check your billing"),
    "a wait beyond the timeout": (error_reply(429, "slow down", Retry_After=3600), "status 429"),
    "a wrong key, repeated in the reply": (error_reply(401, f"Incorrect key {KEY}"), "status 401"),
    "an unknown model": (Reply(404, {"error": 'model "a-model" not found'}), 'model "a-model" not found'),
    "embeddings turned off": (error_reply(501, "Start it with --embeddings", 501), "--embeddings"),
    "a redirect": (Reply(307, b"", {"Location": "/elsewhere"}), "status 307"),
    "a web page": (Reply(200, b"<html>Sign in</html>"), "no list of numbers"),
    "no data": (Reply(200, {"data": []}), "no list of numbers"),
    "two vectors for one text": (Reply(200, {"data": embedding_reply([0, 1]).body["data"] * 2}), "no list of numbers"),
    "base64": (embedding_reply("AACAPwAAAAA="), "no list of numbers"),
    "too many dimensions": (embedding_reply([1, 0, 0]), "gave 3 dimensions, and column embedding has 2"),
    "too few dimensions": (embedding_reply([1]), "gave 1 dimensions"),
    "zeros": (embedding_reply([0, 0]), "all zeros"),
    "a null": (embedding_reply([1, None]), "finite numbers"),
    "beyond float32": (embedding_reply([1e300, 1]), "finite numbers"),
}


@pytest.mark.parametrize("name", LASTING_FAULTS)
def test_a_lasting_fault_is_named_and_not_retried(agent_with, endpoint, name):
    fault, cause = LASTING_FAULTS[name]
    endpoint.faults = [fault]
    agent = agent_with(api_key=KEY)
    assert cause in cause_of_failure(agent)
    assert len(endpoint.received) == 1
    assert agent.column("query_data", search("north")) == [2, 1]


def test_an_endless_reply_is_cut_off(notes, endpoint, tmp_path):
    whole = json.dumps(embedding_reply([0, 1]).body).encode()
    endpoint.faults = [Reply(200, whole.rjust(size)) for size in (2**24 + 1, 2**27, 2**24)]
    changes = {"embedders": {"default": {"retries": 0}}, "audit": {"file": "audit.jsonl"}}
    with CappedDriver(tmp_path) as driver:
        agent = Agent(driver, notes).load(notes_policy(2, endpoint.url), **changes)
        assert all("larger than" in cause_of_failure(agent) for _ in range(2))
        assert agent.column("query_data", search("north")) == [2, 1]


def test_a_reply_with_the_fields_that_openai_adds(agent_with, endpoint):
    usage = {"model": "a-model", "usage": {"prompt_tokens": 1, "total_tokens": 1}}
    endpoint.faults = [Reply(200, embedding_reply([-1.5e-9, 1]).body | usage)]
    assert agent_with().column("query_data", search("east")) == [2, 1]


def test_an_endpoint_that_hangs_times_out(agent_with, endpoint):
    endpoint.faults = [HANG] * 3
    assert "time" in cause_of_failure(agent_with(timeout_ms=300)).lower()
    assert len(endpoint.received) <= 1


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_on_the_way_costs_one_search(agent_with, endpoint, fault):
    with Proxy(endpoint) as proxy:
        agent = agent_with(url=f"http://{proxy.host}:{proxy.port}/v1", timeout_ms=1000)
        with proxy.failing(**FAULTS[fault]), promptly():
            assert "Embedder default" in cause_of_failure(agent)
        proxy.chunk = 3
        assert agent.column("query_data", search("north")) == [2, 1]


@pytest.mark.concurrent
def test_a_stop_ends_the_wait(agent_with, endpoint):
    endpoint.faults = [HANG]
    assert (
        agent_with(timeout_ms=600_000).driver.run(search("north"), CLERK, cancel_after_ms=100)["error"] == "cancelled"
    )


def test_a_dead_endpoint_stops_only_searches(agent_with):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        agent = agent_with(url=f"http://127.0.0.1:{not_listening.getsockname()[1]}/v1")
        assert "connect" in cause_of_failure(agent).lower()
    assert agent.column("query_data", {"resource": "notes", "select": [{"column": "id"}]}) == [1, 2]


def test_the_command_reads_the_environment_and_names_a_variable_that_is_missing(notes, endpoint, tmp_path):
    policy = policy_for(notes, notes_policy(2, "${NOTES_URL}"), embedders={"default": {"api_key": "${NOTES_KEY}"}})
    with Driver(tmp_path) as driver:
        driver.load(policy, check=True)

    def query(**env):
        return run(
            "query", "-", "--caller", json.dumps(CLERK), stdin=json.dumps(search("north")), cwd=tmp_path, env=env
        )

    assert json.loads(query(NOTES_URL=endpoint.url, NOTES_KEY=KEY).stdout)["rows"][0] == {"id": 2, "similarity": 1}
    missing = query(NOTES_URL=endpoint.url)
    assert missing.returncode == 3 and "NOTES_KEY" in missing.stderr
    assert query(NOTES_URL=endpoint.url, NOTES_KEY="a\r\nX-Other: b").returncode == 3
    assert len(endpoint.received) == 1


def test_a_urls_query_stays_last(agent_with, endpoint):
    agent_with(url=endpoint.url + "?api-version=1").column("query_data", search("north"))
    assert [request.path for request in endpoint.received] == ["/v1/embeddings?api-version=1"]
