"""Plans have no intervals. One is kept here as months, days and seconds, and reaches a plan as seconds."""

import re
from dataclasses import replace
from functools import reduce

from translator import numbers
from translator.terms import Term, Untranslatable, call, cases, test, value

DAY = 86_400
SECONDS = {"months": 30 * DAY, "days": DAY, "seconds": 1}

# The first letters of a unit, and its size in one of the three parts. Longer beginnings come first.
UNITS: list[tuple[str, str, float]] = [
    ("millenni", "months", 12_000),
    ("cent", "months", 1200),
    ("dec", "months", 120),
    ("y", "months", 12),
    ("q", "months", 3),
    ("mon", "months", 1),
    ("w", "days", 7),
    ("d", "days", 1),
    ("h", "seconds", 3600),
    ("mil", "seconds", 1e-3),
    ("ms", "seconds", 1e-3),
    ("mic", "seconds", 1e-6),
    ("us", "seconds", 1e-6),
    ("m", "seconds", 60),
    ("s", "seconds", 1),
]


def interval(parts: dict[str, Term]) -> Term:
    seconds = reduce(numbers.add, (numbers.multiply(amount, SECONDS[part]) for part, amount in parts.items()))
    return Term(seconds.json, "interval", parts=parts)


def parts_of(term: Term) -> dict[str, Term]:
    return dict(term.parts) or {"seconds": replace(term, type="number")}


def unit_of(word: str) -> tuple[str, float]:
    for beginning, part, size in UNITS:
        if word.lower().startswith(beginning):
            return part, size
    raise Untranslatable(f"an interval in {word}")


def of_unit(amount: Term, word: str) -> Term:
    part, size = unit_of(word)
    return interval({part: numbers.multiply(amount, size)})


def parse(text: str) -> Term:
    amounts = {"months": 0.0, "days": 0.0, "seconds": 0.0}
    pieces = re.findall(r"([+-]?)\s*(?:(\d+):(\d+)(?::([\d.]+))?|([\d.]+)\s*([a-zA-Z]*))", text)
    if not pieces:
        raise Untranslatable(f"the interval '{text}'")
    for sign, hours, minutes, seconds, amount, word in pieces:
        part, size = unit_of(word or "s")
        count = float(amount) if amount else int(hours) * 3600 + int(minutes) * 60 + float(seconds or 0)
        amounts[part] += count * size * (-1 if (sign == "-") != text.endswith("ago") else 1)
    for larger, smaller, size in (("months", "days", 30), ("days", "seconds", DAY)):
        amounts[smaller] += (amounts[larger] - int(amounts[larger])) * size
        amounts[larger] = int(amounts[larger])
    parts = {part: value(int(count) if count == int(count) else count) for part, count in amounts.items() if count}
    return interval(parts or {"days": value(0)})


def to_interval(term: Term) -> Term:
    if term.type in ("interval", "null"):
        return replace(term, type="interval")
    if isinstance(term.constant, str):
        return parse(term.constant)
    raise Untranslatable("an interval read from computed text")


def scaled(term: Term, factor: Term) -> Term:
    if factor.type != "integer":
        return interval({"seconds": numbers.multiply(replace(term, type="number", parts={}), factor)})
    return interval({part: numbers.multiply(amount, factor) for part, amount in parts_of(term).items()})


def negative(term: Term) -> Term:
    return interval({part: numbers.negative(amount) for part, amount in parts_of(term).items()})


def total(left: Term, right: Term) -> Term:
    parts = parts_of(left)
    for part, amount in parts_of(right).items():
        parts[part] = numbers.add(parts[part], amount) if part in parts else amount
    return interval(parts)


def has_fraction(term: Term) -> bool:
    seconds = parts_of(term).get("seconds")
    return seconds is not None and isinstance(seconds.constant, float) and not seconds.constant.is_integer()


def shift(moment: Term, by: Term) -> Term:
    if has_fraction(by):
        raise Untranslatable("a shift by a fraction of a second")
    parts = parts_of(by)
    for part in SECONDS:
        if part in parts:
            kind = "datetime" if part == "seconds" else moment.type
            moment = call(f"add_{part}", kind, moment, numbers.whole(parts[part]))
    return moment


def between(start: Term, end: Term) -> Term:
    return interval({"seconds": call("seconds_between", "number", start, end)})


def age(start: Term, end: Term) -> Term:
    """PostgreSQL's AGE, which borrows the days of the month in which it starts."""
    months = call("months_between", "integer", start, end)
    first = call("start_of_month", "date", start)
    borrowed = call("days_between", "integer", first, call("add_months", "date", first, 1))
    days = numbers.subtract(call("day", "integer", end), call("day", "integer", start))
    forward, backward = test(end, ">=", start), test(end, "<", start)
    borrowing = {"operator": "and", "conditions": [forward, test(days, "<", 0)]}
    lending = {"operator": "and", "conditions": [backward, test(days, ">", 0)]}
    days = cases([(borrowing, numbers.add(days, borrowed)), (lending, numbers.subtract(days, borrowed))], days)
    parts = {"months": months, "days": days}
    if "datetime" in (start.type, end.type):
        clocks = [call("seconds_between", "number", call("to_date", "date", each), each) for each in (end, start)]
        parts["seconds"] = numbers.subtract(*clocks)
    return interval(parts)


def extract(field: str, term: Term) -> Term:
    parts = parts_of(term)
    months, days, seconds = (parts.get(part, value(0)) for part in SECONDS)
    if field == "epoch":
        total_seconds = Term(term.json, "number")
        # A year has 365.25 days, which is 5.25 more than twelve months.
        leap = numbers.multiply(numbers.quotient(months, 12), 453_600)
        return numbers.add(total_seconds, leap) if "months" in parts else total_seconds
    if "days" in parts and "seconds" in parts:
        seconds = numbers.add(numbers.multiply(days, DAY), seconds)
    fields = {
        "year": numbers.quotient(months, 12),
        "month": numbers.modulo(months, 12),
        "day": numbers.quotient(seconds, DAY) if "seconds" in parts else days,
        "hour": numbers.quotient(numbers.modulo(seconds, DAY), 3600),
        "minute": numbers.quotient(numbers.modulo(seconds, 3600), 60),
        "second": numbers.modulo(seconds, 60),
    }
    if field not in fields:
        raise Untranslatable(f"the {field} of an interval")
    return replace(fields[field], width=0)
