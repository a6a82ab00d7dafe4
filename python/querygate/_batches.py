"""An export as an iterator. The gate pushes batches from a thread of its own, and waits while the reader is behind."""

import contextvars
import threading
from collections import deque
from collections.abc import Generator
from typing import Any

from querygate._answer import Answer, read_answer
from querygate._request import Request, Work


class _Handover:
    """Holds one batch at a time."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._batches: deque[dict[str, Any]] = deque()
        self._ended = False
        self._error: BaseException | None = None

    def give(self, batch: dict[str, Any], seconds_left: float) -> bool:
        with self._changed:
            if not self._changed.wait_for(lambda: self._ended or not self._batches, seconds_left) or self._ended:
                return False
            self._batches.append(batch)
            self._changed.notify_all()
            return True

    def end(self, error: BaseException | None = None) -> None:
        with self._changed:
            self._ended, self._error = True, error
            self._changed.notify_all()

    def take(self) -> dict[str, Any] | None:
        """None after the last batch of a whole export."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended or self._batches)
            self._changed.notify_all()
            if self._batches:
                return self._batches.popleft()
            if self._error:
                raise self._error
            return None


def batches_of(work: Work, hooks: dict[str, Any]) -> Generator[Answer, None, None]:
    handover = _Handover()
    request = Request(hooks | {"batch": handover.give})

    def export() -> None:
        try:
            request.perform(work)
        except BaseException as error:
            handover.end(error)
        else:
            handover.end()

    thread = threading.Thread(target=contextvars.copy_context().run, args=[export], name="querygate", daemon=True)
    thread.start()
    try:
        while batch := handover.take():
            yield read_answer(batch)
    finally:
        request.stop()
        handover.end()
        # The collector may close the iterator on that very thread. At exit, a daemon thread may never run again.
        if thread is not threading.current_thread():
            thread.join(5)
