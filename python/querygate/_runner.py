"""Makes requests of one native gate, on the calling thread or off an event loop."""

import asyncio
import contextvars
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from querygate import _json
from querygate._answer import Answer
from querygate._batches import batches_of
from querygate._errors import Error
from querygate._hooks import Hooks, checked
from querygate._native import Handle, Stop
from querygate._request import Request, Work, is_in_hook

Operation = Callable[[Handle, str, bytes, Stop], str]


class Runner:
    def __init__(self, policy: bytes, is_file: bool, in_part: bool, threads: int, hooks: Hooks) -> None:
        self._hooks = checked(hooks)
        # With the loop's own threads, a hook that needs one, if only to resolve a host name, could wait for ever.
        self._threads = ThreadPoolExecutor(threads, "querygate")
        self._handle = Handle()
        approve, observe, embed = (name in self._hooks for name in ("approve", "observe", "embed"))
        try:
            Request({}).perform(lambda _: self._handle.open(policy, is_file, in_part, approve, observe, embed))
        except Error as error:
            # No agent is there yet, and a traceback without the cause would be of no use.
            if error.detail:
                error.add_note(error.detail)
            raise

    def close(self) -> None:
        self._handle.close()
        self._threads.shutdown(wait=False)

    def ask(self, operation: Operation, fields: dict[str, object], sent: object = b"") -> Any:
        return Request(self._hooks).perform(self._work(operation, fields, sent))

    async def ask_off_loop(self, operation: Operation, fields: dict[str, object], sent: object) -> Any:
        self._handle.check()
        loop = asyncio.get_running_loop()
        request, work = Request(self._hooks, loop), self._work(operation, fields, sent)
        # A hook's own request must not queue behind those that wait for the hook.
        threads = None if is_in_hook() else self._threads
        try:
            return await loop.run_in_executor(threads, contextvars.copy_context().run, request.perform, work)
        except asyncio.CancelledError:
            request.cancel()
            raise

    def export(self, fields: dict[str, object], sent: object) -> Generator[Answer, None, None]:
        self._handle.check()
        return batches_of(self._work(Handle.export_rows, fields, sent), self._hooks)

    def _work(self, operation: Operation, fields: dict[str, object], sent: object) -> Work:
        return partial(operation, self._handle, _json.write(fields), _json.agents_text(sent))
