"""JSON to and from the gate, with every digit kept."""

import contextlib
import json
from collections.abc import Callable, Mapping, Sequence, Set
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

# Past the gate's own limit of 100 levels.
_TOO_DEEP = b"[" * 200 + b"]" * 200


def write(value: object) -> str:
    """`json.dumps` cannot write a `Decimal` as a number."""
    match value:
        case Enum():
            return write(value.value)
        case str() | int() | float() | None:
            return json.dumps(value)
        case Mapping():
            return "{" + ",".join([f"{_write_key(key)}:{write(item)}" for key, item in value.items()]) + "}"
        case Decimal():
            return str(value)
        case date() | time():
            return json.dumps(value.isoformat())
        case UUID():
            return f'"{value}"'
        case Set():
            return "[" + ",".join(sorted(map(write, value))) + "]"
        case Sequence() if not isinstance(value, bytes | bytearray | memoryview):
            return "[" + ",".join([write(item) for item in value]) + "]"
    raise TypeError(f"A {type(value).__name__} cannot be written as JSON.")


def _write_key(key: object) -> str:
    return json.dumps(str(key.value if isinstance(key, Enum) else key))


def agents_text(sent: object) -> bytes:
    """Whatever an agent can send reaches the gate, to be refused and audited there."""
    if isinstance(sent, bytes):
        return sent
    try:
        return (sent if isinstance(sent, str) else write(sent)).encode(errors="surrogatepass")
    except RecursionError:
        return _TOO_DEEP


def read(text: str) -> Any:
    """A number with a fraction is a `Decimal`. One that is too long or large for Python stays text."""
    with contextlib.suppress(ValueError, ArithmeticError):
        return json.loads(text, parse_float=Decimal)
    return json.loads(text, parse_int=or_text(int), parse_float=or_text(Decimal))


def or_text(convert: Callable[[str], object]) -> Callable[[str], object]:
    def converted(text: str) -> object:
        try:
            return convert(text)
        except (ValueError, ArithmeticError):
            return text

    return converted
