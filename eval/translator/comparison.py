"""Comparing two terms, after the conversions that SQL makes."""

from dataclasses import replace

from translator import conversion
from translator.conversion import MIXED_TYPES, moment_of, narrowest, number_of, to_number, to_text
from translator.scope import Scope
from translator.terms import CALENDAR, NUMERIC, Json, Term, call, test, unknown, value

MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


def with_constant(scope: Scope, term: Term, constant: Term) -> tuple[Term, Term]:
    written = constant.constant
    if "moment" in term.parts and not scope.sqlite:
        return term, value(":".join(f"{part:0>2}" for part in f"{written}:00".split(":")[:3]))
    if term.type in CALENDAR:
        moment = moment_of(written)
        if scope.sqlite and not (moment and str(written)[4:8:3] == "--" and str(written)[9:10].isdigit()):
            if number_of(str(written)) is not None:
                scope.lenient(MIXED_TYPES)
            return to_text(scope, term), to_text(scope, constant)
        if str(written).lower() in ("now", "today"):
            return comparable(scope, term, call(str(written).lower(), "datetime" if written == "now" else "date"))
        has_time = moment is not None and (moment.hour, moment.minute, moment.second) != (0, 0, 0)
        if term.type == "date" and not (has_time and constant.type == "datetime"):
            return term, conversion.to_date(constant)
        # Beside a datetime, a plan's bare date is that whole day, and SQL's is its midnight.
        return conversion.to_datetime(term), conversion.to_datetime(constant)
    if term.type == "string" and constant.type in CALENDAR and not scope.sqlite:
        return with_constant(scope, conversion.convert(scope, term, constant.type), constant)
    if term.type in NUMERIC:
        number = number_of(written) if isinstance(written, str) else written
        if number is None:
            scope.lenient(MIXED_TYPES)
            return (to_text(scope, term), constant) if term.type == "integer" else (term, value(1e300))
        fractional = isinstance(number, float) and not number.is_integer()
        term = call("to_number", "number", term) if fractional and term.type == "integer" else term
        return term, value(int(number) if isinstance(number, bool) else number)
    return term, conversion.convert(scope, constant, term.type)


def comparable(scope: Scope, left: Term, right: Term) -> tuple[Term, Term]:
    if right.constant is not None:
        return with_constant(scope, left, right)
    if left.constant is not None:
        return with_constant(scope, right, left)[::-1]
    if narrowest(left).type == narrowest(right).type == "date":
        return narrowest(left), narrowest(right)
    kinds = {left.type, right.type}
    if kinds == {*CALENDAR}:
        return conversion.to_datetime(left), conversion.to_datetime(right)
    if len(kinds) == 1 or "untyped" in kinds or kinds == {*NUMERIC}:
        return left, right
    if kinds & {*NUMERIC}:
        return to_number(scope, left, compared=True), to_number(scope, right, compared=True)
    return to_text(scope, left), to_text(scope, right)


def compare(scope: Scope, left: Term, operator: str, right: Term) -> Json:
    if "null" in (left.type, right.type):
        return unknown()
    if left.constant is not None and right.constant is None:
        left, operator, right = right, MIRRORED.get(operator, operator), left
    left, right = comparable(scope, left, right)
    if left.type == "boolean" and operator in MIRRORED:
        left, right = to_number(scope, left), to_number(scope, right)
    return test(conversion.settled(left), operator, replace(right, parts={}))
