"""What a gate gives back, with values in Python's own types."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any
from uuid import UUID

from querygate import _json

_DATE = r"\d{4}-\d\d-\d\d"
_TIME = r"([01]\d|2[0-3]):\d\d:\d\d(\.\d{1,6})?"


def _reader(spelling: str, convert: Callable[[str], object]) -> Callable[[str], object]:
    """Python reads more spellings than the gate writes, and would make a number of a stored text such as `1_0`."""
    pattern, converted = re.compile(spelling, re.ASCII), _json.or_text(convert)
    return lambda text: converted(text) if pattern.fullmatch(text) else text


_READERS = {
    "integer": _reader(r"-?\d+", int),
    "number": _reader(r"-?(\d+(\.\d+)?|Infinity)|NaN", Decimal),
    "date": _reader(_DATE, date.fromisoformat),
    "datetime": _reader(rf"{_DATE}T{_TIME}[+-]\d\d:\d\d", datetime.fromisoformat),
    "time": _reader(_TIME, time.fromisoformat),
    "uuid": _reader(r"[\da-fA-F]{8}(-[\da-fA-F]{4}){3}-[\da-fA-F]{12}", UUID),
    "binary": _reader(r"[A-Za-z\d+/]*={0,2}", base64.b64decode),
}


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    """One of the policy's type names; `string` for a period or a label."""
    unit: str
    description: str
    per: str
    """For an aggregate in a plan with relations: the resource whose rows it ranges over."""


@dataclass(frozen=True)
class Answer:
    """The rows of a plan that ran. It holds no SQL and no timing, so all of it may go to the agent."""

    resource: str | None
    columns: tuple[Column, ...]
    rows: list[dict[str, Any]]
    truncated: bool
    """A further row exists, or a text was cut to fit the byte budget."""
    next_cursor: str | None
    """The `cursor` with which the same plan gives its next page."""
    request_id: str
    _text: str = field(repr=False)

    def to_json(self) -> str:
        """The result as the command line and the HTTP API give it."""
        return self._text


@dataclass(frozen=True)
class Explanation:
    """The statement that a plan compiles to. For the operator only."""

    sql: str
    bindings: list[Any]
    settings: dict[str, str]
    """What the source's `session` sets for this caller."""


@dataclass(frozen=True)
class Contract:
    """What one caller's agent is told about one resource."""

    dictionary: str
    schema: dict[str, Any]
    """A standalone JSON Schema (2020-12) for the resource's plans."""
    fingerprint: str


def read_answer(record: dict[str, Any]) -> Answer:
    columns = tuple(Column(*column) for column in record["columns"])
    result = _json.read(record["text"])
    for name, kind in [(column.name, column.type) for column in columns if column.type in _READERS]:
        read = _READERS[kind]
        for row in result["rows"]:
            value = row[name]
            if type(value) is str:
                row[name] = read(value)
            elif kind == "number" and type(value) is int:
                row[name] = Decimal(value)
    return Answer(
        result["resource"],
        columns,
        result["rows"],
        result["truncated"],
        result.get("next_cursor"),
        record["request_id"],
        record["text"],
    )
