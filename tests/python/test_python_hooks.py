"""The Python package under callbacks, threads, an event loop, a fork and the program's exit."""

import asyncio
import contextvars
import gc
import json
import os
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy
import pytest

from support.package import querygate as qg
from support.package import run_python
from support.serving import PATIENCE, soon
from support.vectors import create_notes, notes_policy, search
from support.workloads import ALL_ITEMS, ITEMS, SLOW, add_items, add_slow, busy, policy, select, where

TENANT = {"tenant_id": 1}


def slow_policy(database):
    return policy(database.url, add_items(database) | add_slow(database), limits={"timeout_ms": 600_000})


@pytest.fixture
def items(new_database):
    return slow_policy(new_database())


@pytest.fixture
def notes(new_database):
    database = create_notes(new_database(), "binary", 2, [(1, 1, [1, 0]), (2, 1, [0, 1])])
    return notes_policy(2, "") | {"source": database.url, "embedders": {"default": {"model": "a-model"}}}


def run_async(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE))


def test_hooks_see_the_request(items):
    asked, ended = [], []

    def approve(event):
        asked.append(event)
        return event.caller["id"] == "ann"

    gate = qg.Gate.open(items, approve=approve, observe=ended.append)
    plan = select("items", "id", filters=where("name", "=", "nut"))
    answer = gate.run(plan, {"id": "ann"}, prompt="Any nuts?")
    with pytest.raises(qg.NotApproved):
        gate.run(plan, {"id": "bob"})

    assert [event.stage for event in asked + ended] == ["validated", "validated", "executed", "rejected"]
    assert (asked[0].plan, asked[0].prompt, asked[0].bindings[0]) == (plan, "Any nuts?", "nut")
    assert asked[0].sql == gate.explain(plan).sql
    assert abs(datetime.now(UTC) - asked[0].time) < timedelta(hours=1)
    assert (ended[0].request_id, ended[0].row_count, ended[0].error) == (answer.request_id, 1, None)
    assert isinstance(ended[1].error, qg.NotApproved)
    assert json.loads(ended[0].to_json())["policy"] == ended[0].policy_fingerprint == gate.fingerprint


def test_the_embed_hook_gives_the_vector(notes):
    vectors = {"north": numpy.array([0, 1], "float32"), "east": (1, 0), "nan": [1, float("nan")], "short": [1]}
    gate = qg.Gate.open(notes, embed=lambda embedder, text: {"default": vectors}[embedder][text])
    assert [gate.run(search(text), TENANT).rows[0]["id"] for text in ("north", "east")] == [2, 1]
    for text, cause in [("nan", "finite"), ("short", "1 dimensions")]:
        with pytest.raises(qg.Unavailable) as caught:
            gate.run(search(text), TENANT)
        assert cause in caught.value.detail


@pytest.mark.parametrize("hook", ["approve", "observe", "embed"])
def test_a_hook_that_raises_fails_the_request_and_tells_the_agent_nothing(notes, hook):
    fault = LookupError("a secret \ud800")

    def fail(*_):
        raise fault

    gate = qg.Gate.open(notes, **{"embed": lambda *_: [1, 0], hook: fail})
    with pytest.raises(qg.Unavailable) as caught:
        gate.run(search("north"), TENANT)
    assert caught.value.__cause__ is fault
    assert "a secret" in caught.value.detail and "secret" not in f"{caught.value} {caught.value!r}"
    reply = gate.toolset().call("query_data", search("east"), TENANT)
    assert json.loads(reply.text)["error"] == "unavailable" and "secret" not in reply.text

    fault = KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt):
        gate.toolset().call("query_data", search("south"), TENANT)


async def approve_later(_):
    return True


@pytest.mark.parametrize("approve", [lambda _: None, lambda _: "no", lambda _: 1, approve_later])
def test_only_true_approves(items, approve):
    with pytest.raises(qg.Unavailable) as caught:
        qg.Gate.open(items, approve=approve).run(ALL_ITEMS)
    assert isinstance(caught.value.__cause__, TypeError)


@pytest.mark.parametrize("hooks", [{"aprove": print}, {"approve": False}])
def test_a_hook_that_would_never_run_is_refused(items, hooks):
    with pytest.raises(TypeError, match="approve"):
        qg.Gate.open(items, **hooks)


def test_threads_share_a_gate_and_a_hook_may_use_it(items):
    seen = []

    def approve(event):
        return event.caller["id"] == "inner" or gate.run(ALL_ITEMS, {"id": "inner"}).rows == ITEMS

    def ask(_):
        return gate.run(ALL_ITEMS, {"id": str(threading.get_ident())}).rows

    gate = qg.Gate.open(items, approve=approve, observe=lambda e: seen.append((e.caller["id"], threading.get_ident())))
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(ask, range(200), timeout=PATIENCE)) == [ITEMS] * 200
    assert len(seen) == 400 and all(caller in ("inner", str(thread)) for caller, thread in seen)


def test_cancelling_stops_the_statement_while_python_goes_on(database):
    """If the GIL were held, the loop could neither run the second plan nor cancel the first."""
    asked, ended = threading.Event(), []
    gate = qg.Gate.open(slow_policy(database), approve=lambda _: asked.set() or True, observe=ended.append)

    async def abandon(awaitable):
        asked.clear()
        task = asyncio.create_task(awaitable)
        assert await asyncio.to_thread(soon, lambda: busy(database) if database.server else asked.is_set())
        assert (await gate.arun(ALL_ITEMS)).rows == ITEMS
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    for awaitable in gate.arun(SLOW), gate.toolset().adispatch("mcp", {"name": "query_data", "arguments": SLOW}):
        ended.clear()
        run_async(abandon(awaitable))
        assert soon(lambda: len(ended) == 2) and isinstance(ended[1].error, qg.Cancelled)
        assert not database.server or soon(lambda: not busy(database))
    with pytest.raises(qg.Timeout):
        run_async(gate.arun(SLOW, timeout=0.05))
    gate.close()


def test_async_hooks_run_on_the_loop_in_the_callers_context(notes):
    user, seen = contextvars.ContextVar("user"), []

    async def approve(event):
        # Both need a thread while every thread of the gate waits for this hook.
        await asyncio.to_thread(int)
        return event.prompt == "inner" or bool(await gate.arun(select("notes", "id"), TENANT, prompt="inner"))

    async def embed(_embedder, _text):
        return [0, 1]

    async def observe(event):
        seen.append((event.prompt, user.get(), threading.current_thread()))

    async def ask(name):
        user.set(name)
        return (await gate.arun(search(name), TENANT, prompt=name)).rows[0]["id"]

    async def ask_all():
        return await asyncio.gather(*(ask(f"user {number}") for number in range(20)))

    gate = qg.Gate.open(notes, threads=1, approve=approve, embed=embed, observe=observe)
    assert run_async(ask_all()) == [2] * 20
    assert len(seen) == 40
    assert all(prompt in ("inner", name) and thread is threading.main_thread() for prompt, name, thread in seen)


def test_cancelling_gives_up_on_an_approval_and_is_still_observed(items):
    async def scene():
        asked, dropped, ended = asyncio.Event(), asyncio.Event(), asyncio.Queue()

        async def approve(_):
            asked.set()
            try:
                await asyncio.Future()
            finally:
                dropped.set()

        task = asyncio.create_task(qg.Gate.open(items, approve=approve, observe=ended.put).arun(ALL_ITEMS))
        await asked.wait()
        task.cancel()
        await dropped.wait()
        return await ended.get()

    assert run_async(scene()).stage == "failed"


def open_files(source):
    return [link for link in Path("/proc/self/fd").iterdir() if f"sqlite:{os.path.realpath(link)}" == source]


def test_a_gate_that_its_own_hook_refers_to_is_collected(items):
    class Service:
        def __init__(self):
            self.gate = qg.Gate.open(items, observe=self.observe)

        def observe(self, _):
            raise ValueError(self)

    before, service = open_files(items["source"]), Service()
    assert service.gate.toolset().call("query_data", ALL_ITEMS).error
    assert open_files(items["source"]) != before
    service = weakref.ref(service)
    gc.collect()
    assert (service(), open_files(items["source"])) == (None, before)


def test_closing_lets_a_running_request_end(items):
    before = open_files(items["source"])
    gate = qg.Gate.open(items, approve=lambda _: gate.close() or True)
    tools = gate.toolset()
    assert gate.run(ALL_ITEMS).rows == ITEMS
    assert open_files(items["source"]) == before
    for ask in tools.definitions, lambda: gate.run(ALL_ITEMS), lambda: run_async(gate.arun(ALL_ITEMS)):
        with pytest.raises(RuntimeError, match="The gate is closed"):
            ask()


PRELUDE = f"""
import asyncio, json, os, sys, threading, time
from querygate import Gate
policy, slow, quick = json.loads(sys.argv[1]), {SLOW}, {ALL_ITEMS}
asked = threading.Event()
def tell(event):
    asked.set()
    return True
def in_background(work):
    threading.Thread(target=work, daemon=True).start()
    asked.wait()
"""
ENDINGS = {
    "in a statement": "gate = Gate.open(policy, approve=tell); in_background(lambda: gate.run(slow))",
    "in a loop of requests": """
gate = Gate.open(policy, observe=tell)
for _ in range(4):
    in_background(lambda: [gate.run(quick) for _ in iter(int, 1)])
""",
    "in a hook": """
gate = Gate.open(policy, approve=lambda event: [(tell(event), time.sleep(0.0001)) for _ in iter(int, 1)])
in_background(lambda: gate.run(quick))
""",
    "in an awaited statement": """
gate = Gate.open(policy, approve=tell)
async def main():
    task = asyncio.create_task(gate.arun(slow))
    await asyncio.to_thread(asked.wait)
asyncio.run(main())
""",
    "in an async hook of a loop that was left": """
async def approve(event):
    loop.stop()
    await asyncio.Future()
gate, loop = Gate.open(policy, approve=approve), asyncio.new_event_loop()
loop.set_exception_handler(lambda *_: None)
task = loop.create_task(gate.arun(quick))
loop.run_forever()
""",
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_program_exits_cleanly_with_a_thread(items, ending):
    done = run_python(f"{PRELUDE}{ENDINGS[ending]}\nsys.exit(7)", json.dumps(items))
    assert done.returncode == 7, done.stderr
    assert [line for line in done.stderr.splitlines() if "ResourceWarning: unclosed" not in line] == []


def test_a_forked_child_cannot_use_or_close_its_parents_connections(database):
    script = """
gate = Gate.open(policy)
asyncio.run(gate.arun(quick))
if os.fork() == 0:
    for ask in lambda: gate.run(quick), lambda: asyncio.run(gate.arun(quick)):
        try:
            ask()
        except RuntimeError as error:
            print("after the fork" in str(error))
    gate.close()
    print(len(Gate.open(policy).run(quick).rows))
    sys.exit()
print(os.wait()[1], len(gate.run(quick).rows))
"""
    done = run_python(PRELUDE + script, json.dumps(slow_policy(database)))
    assert (done.stdout.split(), done.returncode) == (["True", "True", "2", "0", "2"], 0), done.stderr
