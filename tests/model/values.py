"""The model's values: None, bool, int, Decimal, str, date, datetime (in UTC), Period and Label."""

from dataclasses import dataclass, field
from datetime import date


class Undetermined(Exception):
    """The language leaves the answer open, as with a tie at an inner limit."""


@dataclass(frozen=True, order=True)
class Period:
    start: date
    text: str


@dataclass(frozen=True, order=True)
class Label:
    """A member of a labelled enum, which sorts by its code."""

    code: int
    text: str = field(compare=False)
    codes: dict = field(compare=False)  # of all its labels

    @staticmethod
    def named(text, codes):
        return Label(codes[text], text, codes)


@dataclass(frozen=True)
class Raw:
    """An SQL literal for a value that the model has no type for. It stands only in rows that no plan may read."""

    sql: str


@dataclass(frozen=True)
class Doubtful:
    """A stored value that is not null and cannot be read as its column's type. It may stand in any row."""

    sql: str
    in_plans: object = None


def plain(value):
    """A cell as a plan reads it."""
    return value.in_plans if isinstance(value, Doubtful) else value


def all_of(truths):
    truths = list(truths)
    return False if False in truths else None if None in truths else True


def any_of(truths):
    return negate(all_of(negate(truth) for truth in truths))


def negate(truth):
    return None if truth is None else not truth


def connect(operator, truths):
    return any_of(truths) if operator == "or" else all_of(truths) if operator == "and" else negate(all_of(truths))


def quantify(operator, truths):
    """`any`, `none` and `all` are never unknown."""
    if operator == "all":
        return all(truth is True for truth in truths)
    return any(truth is True for truth in truths) == (operator == "any")


def tie_groups(items, entries, value_of):
    """Sorts `items` by a plan's sort entries, and returns the runs of items that tie."""
    keyed = [([value_of(item, entry) for entry in entries], item) for item in items]
    for index, entry in reversed(list(enumerate(entries))):
        nulls = [pair for pair in keyed if pair[0][index] is None]
        rest = [pair for pair in keyed if pair[0][index] is not None]
        rest.sort(key=lambda pair, index=index: pair[0][index], reverse=entry.get("direction") == "desc")
        keyed = nulls + rest if entry.get("nulls") == "first" else rest + nulls
    groups, previous = [], None
    for key, item in keyed:
        if key != previous:
            groups.append([])
        groups[-1].append(item)
        previous = key
    return groups
