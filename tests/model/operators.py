"""Comparisons, in three-valued logic."""

import operator
import re
import unicodedata
from datetime import date, datetime, time
from decimal import Decimal

from .functions import lower, to_number, upper
from .values import Label, Period, all_of, any_of, negate

COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
PATTERNS = ["like", "not_like", "contains", "starts_with", "ends_with", "search"]
ORDER_TESTS = ["<", "<=", ">", ">=", "between"]
OPERATORS = [*COMPARISONS, *PATTERNS, "in", "not_in", "between", "within", "is_null", "is_not_null"]


def constant(value):
    return Decimal(repr(value)) if isinstance(value, float) else value


def is_number(value):
    return type(value) in (int, float)


def literal_for(subject, value, clock):
    """Reads a plan's value as the type of what it is compared with."""
    if isinstance(subject, bool):
        return str(value).lower() in ("1", "true")
    if isinstance(subject, int | Decimal):
        # A flag may hold a number that is neither 0 nor 1.
        return Decimal(value if isinstance(value, bool) else str(value))
    if isinstance(subject, Label):
        return Label.named(value, subject.codes)
    if isinstance(subject, time):
        return time.fromisoformat(value)
    return clock.read(value) if isinstance(subject, date) else value


def compare(name, left, right, clock):
    if left is None or right is None:
        return None
    if isinstance(left, Period) and isinstance(right, str):
        left = left.text
    if isinstance(left, date) and isinstance(left, datetime) != isinstance(right, datetime):
        left, right = clock.day(left), clock.day(right)
    return COMPARISONS[name](left, right)


def folded(text):
    """Letter for letter, and never into ASCII or out of it."""
    return "".join(
        other if other.isascii() == letter.isascii() else letter
        for letter, other in zip(text, lower(upper(text)), strict=True)
    )


def without_accents(text):
    letters = [letter for letter in unicodedata.normalize("NFD", text) if not "\u0300" <= letter <= "\u036f"]
    return lower(upper("".join(letters)))


def matches(name, text, pattern, bytewise=False):
    if name == "search":
        return without_accents(pattern) in without_accents(text)
    if not bytewise:
        text, pattern = folded(text), folded(pattern)
    if name in ("like", "not_like"):
        wildcards = {"%": ".*", "_": "."}
        expression = "".join(wildcards.get(part) or re.escape(part[-1]) for part in re.findall(r"\\.|.", pattern))
    else:
        expression = {"contains": ".*{}.*", "starts_with": "{}.*", "ends_with": ".*{}"}[name].format(re.escape(pattern))
    return bool(re.fullmatch(expression, text, re.DOTALL)) != (name == "not_like")


def holds(name, subject, value, clock, bytewise=False):
    """`subject OPERATOR value`, where the value is as a plan spells it."""
    if name in ("is_null", "is_not_null"):
        return (subject is None) == (name == "is_null")
    if name in ("in", "not_in") and not value:
        return name == "not_in"
    if subject is None:
        return None
    if name in PATTERNS:
        return matches(name, subject, value, bytewise)
    if name in ORDER_TESTS and isinstance(subject, str) and is_number(value[0] if name == "between" else value):
        return holds(name, to_number(subject), value, clock)
    if name in COMPARISONS:
        return compare(name, subject, literal_for(subject, value, clock), clock)
    if name in ("in", "not_in"):
        # A list may hold a thousand values, and most need no reading.
        is_read = type(subject) in (int, str) and set(map(type, value)) == {type(subject)}
        found = subject in value if is_read else any_of(holds("=", subject, item, clock) for item in value)
        return found if name == "in" else negate(found)
    low, high = clock.window(value) if name == "within" else (literal_for(subject, item, clock) for item in value)
    return all_of([compare(">=", subject, low, clock), compare("<=", subject, high, clock)])
