"""Whether a model's rows are the gold rows. A question in words fixes neither the columns' order nor their number."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from evaluation.databases import Row
from evaluation.rows import drawn_from, plain_rows

MOST_ARRANGEMENTS = 200


def first_day(value: Any) -> Any:
    """A month is written 2026-08 in a result, and often 2026-08-01 by gold SQL."""
    return f"{value}-01" if type(value) is str and re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", value) else value


def picked(rows: Sequence[Row], places: Sequence[int]) -> list[Row]:
    return [[row[place] for place in places] for row in rows]


def same_rows(first: Sequence[Row], second: Sequence[Row]) -> bool:
    a, b = ([[first_day(value) for value in row] for row in rows] for rows in (first, second))
    return len(a) == len(b) and drawn_from(plain_rows(a, b), plain_rows(b, a))


def arrangements(narrow: Sequence[Row], wide: Sequence[Row]) -> Iterator[tuple[int, ...]]:
    """Ways to give each column of `narrow` its own column of `wide`. One with the same values goes before others."""
    places = range(len(wide[0]))
    choices = [
        [place for place in places if same_rows(picked(narrow, [own]), picked(wide, [place]))] or list(places)
        for own in range(len(narrow[0]))
    ]
    every = itertools.islice(itertools.product(*choices), MOST_ARRANGEMENTS)
    return (choice for choice in every if len(set(choice)) == len(choice))


def holds(wide: Sequence[Row], narrow: Sequence[Row], also: Callable[[list[Row]], bool] = lambda _: False) -> bool:
    """Whether some columns of `wide` are the rows of `narrow` in any order, or are accepted by `also`."""
    if not narrow or len(wide) != len(narrow):
        return False
    candidates = (picked(wide, places) for places in arrangements(narrow, wide))
    return any(same_rows(rows, narrow) or also(rows) for rows in candidates)
