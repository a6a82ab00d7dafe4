"""Whether a result of the product is one that the model's answer allows."""

import math
from datetime import date, datetime, time
from decimal import Decimal

from .values import Label, Period


def rendered(value, zone):
    if isinstance(value, Period | Label):
        return value.text
    if isinstance(value, datetime):
        text = value.astimezone(zone).isoformat()
        return text[:-6].rstrip("0") + text[-6:] if value.microsecond else text
    return value.isoformat() if isinstance(value, date | time) else value


def same_value(expected, got):
    if isinstance(expected, bool) or isinstance(got, bool):
        return expected is got
    if not isinstance(expected, int | float | Decimal) or got is None:
        return expected == got
    try:
        # Only a number with more than 15 digits may come as text.
        if isinstance(got, str) and sum(map(str.isdigit, got)) <= 15:
            return False
        return math.isclose(expected, float(got), rel_tol=1e-9, abs_tol=1e-9)
    except ValueError:
        return False


def same_row(expected, got):
    return len(expected) == len(got) and all(map(same_value, expected, got))


def same_rows(expected, got):
    """For two lists of the product's rows, whose inexact numbers may differ in the last digits."""
    return len(expected) == len(got) and all(
        same_row(list(one.values()), list(other.values())) for one, other in zip(expected, got, strict=True)
    )


def shown(rows):
    return "[" + ", ".join("(" + ", ".join(map(str, row)) + ")" for row in rows[:12]) + (", …]" if rows[12:] else "]")


def position_in(run, row):
    """An equal row is looked for first, which in a long run is far quicker."""
    if row in run and same_row(run[found := run.index(row)], row):
        return found
    return next((index for index, candidate in enumerate(run) if same_row(candidate, row)), None)


def difference(answer, result, offset, limit, zone):
    """None if the result is right. Rows that tie in the sort may come in any order, also across the limit."""
    ties = [[[rendered(value, zone) for value in row] for row in run] for run in answer.ties]
    candidates = [run for run in ties for _ in run]
    expected = [row for run in ties for row in run][offset : offset + limit]
    got = [list(row.values()) for row in result["rows"]]
    both = f"expected {len(expected)}: {shown(expected)}\ngot {len(got)}: {shown(got)}"
    if list(result["columns"]) != answer.aliases:
        return f"the columns are {list(result['columns'])}, not {answer.aliases}"
    if len(got) != len(expected) or result["row_count"] != len(got):
        return f"the number of rows differs\n{both}"
    for position, row in enumerate(got, offset):
        run = candidates[position]
        found = position_in(run, row)
        if found is None:
            return f"row {position - offset} is {shown([row])}, not one of {shown(run)}\n{both}"
        del run[found]
    if result["truncated"] != (len(candidates) > offset + limit):
        return f"truncated is {result['truncated']} with {len(candidates)} rows in all"
    return None
