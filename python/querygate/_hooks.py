"""The program's callbacks, and the events that they see."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal, SupportsFloat, TypedDict

from querygate import _json
from querygate._errors import Error, read_error


@dataclass(frozen=True)
class Event:
    """What is known of a request so far. For the operator only."""

    stage: Literal["validated", "executed", "rejected", "failed", "described"]
    time: datetime
    request_id: str
    traceparent: str | None
    caller: dict[str, Any]
    prompt: str | None
    tool: str | None
    plan: Any
    """A dict, or the start of the agent's text if that could not be parsed."""
    sql: str | None
    """Set once the plan is accepted."""
    bindings: list[Any]
    row_count: int
    truncated: bool
    duration: timedelta
    policy_fingerprint: str
    error: Error | None
    export: str | None
    """Set for an export: `csv`, `jsonl`, `xlsx`, or `rows` for batches."""
    _text: str = field(repr=False)

    def to_json(self) -> str:
        """One audit record, with its values."""
        return self._text


class Hooks(TypedDict, total=False):
    """If one raises, the request fails and gives no rows. An `async` one serves only the awaitable methods."""

    approve: Callable[[Event], bool | Awaitable[bool]] | None
    """Sees the `validated` event before anything runs. `False` refuses the plan."""
    observe: Callable[[Event], object] | None
    """Sees the final event before the reply is given."""
    embed: Callable[[str, str], Iterable[SupportsFloat] | Awaitable[Iterable[SupportsFloat]]] | None
    """Takes an embedder's name and a text, and gives the vector, in place of the policy's endpoint."""


def checked(hooks: Hooks) -> dict[str, Any]:
    """A misspelt hook would let every plan through unseen."""
    given = {name: hook for name, hook in hooks.items() if hook is not None}
    if unknown := hooks.keys() - Hooks.__optional_keys__:
        raise TypeError(f"There is no hook {min(unknown)!r}. The hooks are approve, observe and embed.")
    for name, hook in given.items():
        if not callable(hook):
            raise TypeError(f"{name} must be callable, and is a {type(hook).__name__}.")
    return given


def read_event(text: str) -> Event:
    record = _json.read(text)
    error = record.get("error")
    return Event(
        stage=record["stage"],
        time=datetime.fromisoformat(record["time"]),
        request_id=record["request_id"],
        traceparent=record.get("traceparent"),
        caller=record["caller"],
        prompt=record.get("prompt"),
        tool=record.get("tool"),
        plan=record.get("plan"),
        sql=record.get("sql"),
        bindings=record.get("bindings", []),
        row_count=record.get("row_count", 0),
        truncated=record.get("truncated", False),
        duration=timedelta(milliseconds=float(record["duration_ms"])),
        policy_fingerprint=record["policy"],
        error=error and read_error(error, error.pop("detail", ""), record["request_id"]),
        export=record.get("export"),
        _text=text,
    )
