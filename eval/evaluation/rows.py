"""When two values, and two lists of rows, are the same."""

import base64
import datetime as dt
import json
import math
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from decimal import Decimal
from typing import Any

from evaluation.databases import Row
from evaluation.datasets import Untyped

# The precision of a four-byte float, which some of the data is stored as.
TOLERANCE = 1e-6
MOMENT = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:\d\d)?)?)?")
NUMBER = re.compile(r"-?\d+(\.\d+)?([eE][+-]?\d+)?")

Plain = tuple[Hashable, ...]


def plain(value: Any) -> Hashable:
    """One spelling for what drivers and JSON spell differently. A date is its midnight, and an interval its seconds."""
    if isinstance(value, str) and MOMENT.fullmatch(value):
        try:
            value = dt.datetime.fromisoformat(value)
        except ValueError:
            return str(value)
    if isinstance(value, dt.datetime):
        return value if value.tzinfo else value.replace(tzinfo=dt.UTC)
    if isinstance(value, dt.date):
        return dt.datetime.combine(value, dt.time(), dt.UTC)
    if isinstance(value, dt.timedelta):
        return value.total_seconds()
    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == value.to_integral_value() else float(value)
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, list | dict):
        return json.dumps(value, sort_keys=True, default=float)
    return value if value is None or isinstance(value, int | float) else str(value)


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal)


def plain_rows(rows: Sequence[Row], others: Sequence[Row] = ()) -> list[Plain]:
    """Text is read as a number only where `others` has numbers, and it is untyped or too long for a JSON number."""
    numeric = {index for row in others for index, value in enumerate(row) if is_number(value)}

    def cell(index: int, value: Any) -> Hashable:
        may_be_number = isinstance(value, Untyped) or (isinstance(value, str) and len(value) > 15)
        return plain(Decimal(value) if may_be_number and index in numeric and NUMBER.fullmatch(value) else value)

    return [tuple(cell(index, value) for index, value in enumerate(row)) for row in rows]


def same_value(a: object, b: object) -> bool:
    if isinstance(a, int | float) and isinstance(b, int | float) and float in (type(a), type(b)):
        return math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=1e-9)
    return a == b


def same_row(a: Plain, b: Plain) -> bool:
    return len(a) == len(b) and all(map(same_value, a, b))


def same_sequence(a: Sequence[Plain], b: Sequence[Plain]) -> bool:
    return len(a) == len(b) and all(map(same_row, a, b))


def drawn_from(part: Sequence[Plain], whole: Sequence[Plain]) -> bool:
    """Whether each row of `part` is a row of `whole`, none of which serves twice."""
    wanted, offered = Counter(part), Counter(whole)
    spare = sorted((offered - wanted).elements(), key=repr)
    for row in sorted((wanted - offered).elements(), key=repr):
        index = next((index for index, other in enumerate(spare) if same_row(row, other)), None)
        if index is None:
            return False
        del spare[index]
    return True
