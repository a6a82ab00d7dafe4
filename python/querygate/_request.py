"""One call into the native gate: its hooks, its cancellation, and what becomes of it when the program exits."""

import asyncio
import atexit
import concurrent.futures
import contextvars
import inspect
import json
import math
import os
import threading
import time
from collections.abc import Awaitable, Callable
from typing import Any

from querygate._errors import read_error
from querygate._hooks import read_event
from querygate._native import Stop
from querygate._options import well_formed

Work = Callable[[Stop], str]

_SECONDS_TO_STOP_AT_EXIT = 2

_current: contextvars.ContextVar["Request"] = contextvars.ContextVar("querygate.request")
_running: set["Request"] = set()
_exiting_thread: int | None = None


class Request:
    """`loop` is where the coroutines of `async` hooks run."""

    def __init__(self, hooks: dict[str, Any], loop: asyncio.AbstractEventLoop | None = None) -> None:
        self._hooks = hooks
        self._loop = loop
        self._stop = Stop()
        self._cancelled: concurrent.futures.Future[None] | None = concurrent.futures.Future() if loop else None
        self._raised: list[BaseException] = []

    def perform(self, work: Work) -> Any:
        """Gives the work's value, or raises its error."""
        token = _current.set(self)
        _running.add(self)
        try:
            _end_thread_at_exit()
            outcome = json.loads(work(self._stop))
        finally:
            _running.discard(self)
            _current.reset(token)
            # Their tracebacks lead back here.
            raised, self._raised = self._raised, []
        _end_thread_at_exit()
        for exception in raised:
            if not isinstance(exception, Exception):
                raise exception
        if "error" in outcome:
            raise read_error(**outcome["error"]) from (raised[-1] if raised else None)
        return outcome["value"]

    def stop(self) -> None:
        self._stop.request()

    def cancel(self) -> None:
        """Also gives up on a coroutine that has yet to approve or embed."""
        self.stop()
        if self._cancelled:
            self._cancelled.set_result(None)

    def answer_hook(self, name: str, question: str) -> str:
        try:
            return json.dumps({"value": self._ask(name, question)})
        except BaseException as exception:
            self._raised.append(exception)
            return json.dumps({"raised": well_formed(f"{name}: {exception!r}")})

    def _ask(self, name: str, question: str) -> object:
        told = self._hooks[name](*(json.loads(question) if name in ("embed", "batch") else [read_event(question)]))
        if inspect.isawaitable(told):
            told = self._awaited(name, told)
        if name == "embed":
            return [part if math.isfinite(part) else None for part in map(float, told)]
        if name == "approve" and not isinstance(told, bool):
            raise TypeError(f"approve must return True or False, and gave a {type(told).__name__}.")
        return told is True

    def _awaited(self, name: str, told: Awaitable[Any]) -> Any:
        async def awaiting() -> Any:
            return await told

        if not self._loop or not self._cancelled or self._loop.is_closed():
            if inspect.iscoroutine(told):
                told.close()
            raise TypeError(f"{name} is async, so it needs arun, acall or adispatch, and their event loop.")
        future = asyncio.run_coroutine_threadsafe(told if inspect.iscoroutine(told) else awaiting(), self._loop)
        # A cancelled request is still observed.
        ends = [future] if name == "observe" else [future, self._cancelled]
        while not concurrent.futures.wait(ends, 1, concurrent.futures.FIRST_COMPLETED).done and self._loop.is_running():
            pass
        future.cancel()
        return future.result()


def answer_hook(name: str, question: str) -> str:
    """The native module calls this, on the thread of the request."""
    return _current.get().answer_hook(name, question)


def is_in_hook() -> bool:
    return _current.get(None) in _running


def _end_thread_at_exit() -> None:
    if _exiting_thread not in (None, threading.get_ident()):
        raise SystemExit


@atexit.register
def _stop_daemon_threads() -> None:
    """They must be out of the drivers before those are torn down. One that is stuck in a hook is left there."""
    global _exiting_thread
    _exiting_thread = threading.get_ident()
    for request in _running.copy():
        request.stop()
    deadline = time.monotonic() + _SECONDS_TO_STOP_AT_EXIT
    while _running and time.monotonic() < deadline:
        time.sleep(0.005)


# A child must not stop its parent's statements.
os.register_at_fork(after_in_child=_running.clear)
