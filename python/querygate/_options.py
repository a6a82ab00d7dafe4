"""What a program passes with a request."""

import math
import operator
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, TypeAlias, TypedDict

Caller: TypeAlias = Mapping[str, Any]
"""Who is asking, as the program vouches for it: `{"id": "u7", "tenant_id": 1}`. It never comes from the agent."""

Plan: TypeAlias = Mapping[str, Any] | str | bytes
"""A plan or a tool's arguments, parsed or as the agent's own text."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MOST = 2**62


class RunOptions(TypedDict, total=False):
    timeout: float | None
    """Seconds. It and `max_rows` replace the policy's limits for one run."""
    max_rows: int | None
    source: str | None
    """Another of the policy's sources with the same engine and schema, such as a replica."""
    now: datetime | None
    """The clock for time windows. It needs a time zone."""
    prompt: str | None
    """This, `request_id` and `traceparent` are carried into events and the audit record."""
    request_id: str | None
    traceparent: str | None


def request_fields(
    caller: Caller | None,
    *,
    timeout: float | None = None,
    max_rows: int | None = None,
    source: str | None = None,
    now: datetime | None = None,
    prompt: str | None = None,
    request_id: str | None = None,
    traceparent: str | None = None,
) -> dict[str, object]:
    """A limit below 1 is passed on as 0, for the gate to refuse."""
    fields: dict[str, object] = {"caller": {} if caller is None else caller}
    if timeout is not None:
        fields["timeout_ms"] = math.ceil(min(timeout * 1000, _MOST)) if timeout > 0 else 0
    if max_rows is not None:
        fields["max_rows"] = min(max(operator.index(max_rows), 0), _MOST)
    if now is not None:
        if now.utcoffset() is None or not 1700 <= now.year <= 2200:
            raise ValueError(f"now must have a time zone and be in the years 1700 to 2200, and is {now}.")
        fields["now_us"] = (now - _EPOCH) // timedelta(microseconds=1)
    texts = {"source": source, "prompt": prompt, "request_id": request_id, "traceparent": traceparent}
    return fields | {name: well_formed(str(text)) for name, text in texts.items() if text is not None}


def well_formed(text: str) -> str:
    """Half of a surrogate pair, which JSON from a user or a model can hold, becomes a question mark."""
    return text.encode(errors="replace").decode()
