"""A loaded policy with its connections."""

import os
from collections.abc import Generator, Mapping, Sequence
from typing import Any, Self, Unpack

from querygate import _json
from querygate._answer import Answer, Contract, Explanation, read_answer
from querygate._hooks import Hooks
from querygate._native import Handle
from querygate._options import Caller, Plan, RunOptions, request_fields
from querygate._runner import Runner
from querygate._toolset import Detail, RowForm, Style, Toolset, toolset_changes


class Gate:
    """Load one and keep it. Every method is safe on any thread, and releases the GIL while the gate works."""

    def __init__(self, runner: Runner) -> None:
        """Use `load` or `open`."""
        self._runner = runner

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *, partial: bool = False, threads: int = 16, **hooks: Unpack[Hooks]
    ) -> Self:
        """Reads a policy file and checks it against its databases. `threads` awaited requests run at once.

        With `partial`, what does not fit the schema is closed, and is no error.
        """
        name = os.fsencode(path)
        if b"\0" in name:
            raise ValueError("The policy's path holds a NUL character.")
        return cls(Runner(name, True, partial, threads, hooks))

    @classmethod
    def open(
        cls, policy: Mapping[str, Any], *, partial: bool = False, threads: int = 16, **hooks: Unpack[Hooks]
    ) -> Self:
        """Like `load`, from what the file would hold. Relative paths start at the working directory."""
        if not isinstance(policy, Mapping):
            raise TypeError("Gate.open takes a policy as a dict. Gate.load takes a file.")
        return cls(Runner(_json.write(policy).encode(), False, partial, threads, hooks))

    def run(self, plan: Plan, caller: Caller | None = None, **options: Unpack[RunOptions]) -> Answer:
        """Checks the plan, runs it with the caller's scopes, and audits the outcome. Raises `Refused` or `Failed`."""
        return read_answer(self._runner.ask(Handle.run, request_fields(caller, **options), plan))

    async def arun(self, plan: Plan, caller: Caller | None = None, **options: Unpack[RunOptions]) -> Answer:
        """`run` on another thread. Cancelling it stops the statement in the database."""
        return read_answer(await self._runner.ask_off_loop(Handle.run, request_fields(caller, **options), plan))

    def export(
        self, plan: Plan, caller: Caller | None = None, **options: Unpack[RunOptions]
    ) -> Generator[Answer, None, None]:
        """The plan's whole result in batches, within the policy's `exports`.

        It raises if it ends before the last row. Closing it early stops the statement.
        """
        return self._runner.export(request_fields(caller, **options), plan)

    def explain(self, plan: Plan, caller: Caller | None = None, **options: Unpack[RunOptions]) -> Explanation:
        """Checks the plan and gives its statement, without running or auditing anything."""
        explained = _json.read(self._runner.ask(Handle.explain, request_fields(caller, **options), plan))
        return Explanation(explained["sql"], explained["bindings"], explained.get("settings", {}))

    def resources(self, caller: Caller | None = None) -> dict[str, str]:
        """The description of each root resource that this caller can see, by name."""
        return dict(self._runner.ask(Handle.resources, request_fields(caller)))

    def contract(self, resource: str, caller: Caller | None = None) -> Contract:
        return Contract(*self._runner.ask(Handle.contract, request_fields(caller), resource))

    def toolset(
        self,
        *,
        style: Style | None = None,
        resources: Sequence[str] | None = None,
        tools: Sequence[str] | None = None,
        detail: Detail | None = None,
        filter_depth: int | None = None,
        rows: RowForm | None = None,
        max_reply_bytes: int | None = None,
    ) -> Toolset:
        """The policy's `toolset`, with the keys that are given here replaced."""
        return Toolset(
            self._runner, toolset_changes(style, resources, tools, detail, filter_depth, rows, max_reply_bytes)
        )

    @property
    def fingerprint(self) -> str:
        """SHA-256 of the policy's content, in hex."""
        return str(self._runner.ask(Handle.fingerprint, request_fields(None)))

    @property
    def degraded(self) -> dict[str, str]:
        """For the operator: why each closed part of the policy does not fit the schema, by its path in the policy."""
        return dict(self._runner.ask(Handle.degraded, request_fields(None)))

    def close(self) -> None:
        """Closes the connections once the running requests have ended. Later ones raise `RuntimeError`."""
        self._runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
