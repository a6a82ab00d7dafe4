"""SQL converts between types silently, and a plan does so in words."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from translator import intervals, numbers
from translator.scope import Scope
from translator.terms import CALENDAR, NUMERIC, Term, Untranslatable, call, cases, null, test, value

TEXT_AS_NUMBER = "text is used as a number"
FRACTION_AS_TEXT = "a fraction is written as text"
MIXED_TYPES = "numbers and text are mixed in one column or comparison"

NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*")


def number_of(text: str) -> int | float | None:
    if not NUMBER.fullmatch(text):
        return None
    return int(text) if text.strip().lstrip("+-").isdigit() else float(text)


def moment_of(text: object) -> dt.datetime | None:
    """A constant date or datetime, in UTC."""
    match = re.fullmatch(r"(\d{4})[-/](\d\d?)[-/](\d\d?)([ T].+)?", str(text).strip())
    try:
        moment = match and dt.datetime.fromisoformat(f"{match[1]}-{match[2]:0>2}-{match[3]:0>2}{match[4] or ''}")
    except ValueError:
        return None
    return moment and (moment.astimezone(dt.UTC) if moment.tzinfo else moment.replace(tzinfo=dt.UTC))


def to_number(scope: Scope, term: Term, compared: bool = False) -> Term:
    if term.type == "boolean":
        return cases([(test(term, "=", True), 1), (test(term, "=", False), 0)])
    if term.type in (*NUMERIC, "untyped", "null"):
        return term
    if "number" in term.parts:
        return replace(term.parts["number"], width=8)
    if isinstance(term.constant, str) and (number := number_of(term.constant)) is not None:
        return value(number)
    read = call("to_number", "number", call("trim", "string", to_text(scope, term)))
    if not scope.sqlite:
        return read
    scope.lenient(TEXT_AS_NUMBER)
    if term.type in CALENDAR:
        return call("year", "integer", term, width=8)
    # SQLite computes with a word as 0, though it never finds the two equal.
    return read if compared else call("coalesce", "number", read, cases([(test(term, "is_not_null"), 0)]))


def to_integer(scope: Scope, term: Term) -> Term:
    """Drops a fraction."""
    term = to_number(scope, term)
    return term if term.type == "integer" else call("to_integer", "integer", term, width=8)


def padded(number: Term, digits: int = 0) -> Term:
    """An integer as text, with leading zeros up to so many digits."""
    if isinstance(number.constant, int):
        return value(f"{number.constant:0{digits}}")
    text = call("to_string", "string", call("add", "integer", number, 10**digits) if digits else number)
    return replace(call("substring", "string", text, 2) if digits else text, parts={"number": number})


def clock_text(moment: Term) -> Term:
    """The time of day. A plan has no way to make one, so it is text, which sorts alike."""
    hour, minute, second = (padded(call(part, "integer", moment), 2) for part in ("hour", "minute", "second"))
    return replace(call("concat", "string", hour, ":", minute, ":", second), parts={"moment": moment})


def decimal_text(scope: Scope, number: Term) -> Term:
    """PostgreSQL keeps the places of a rounded number. Any other is written to six, less its trailing zeros."""
    fixed = not scope.sqlite and number.json.get("function") == "round"
    places = number.json["args"][1]["value"] if fixed else 6
    scaled = call("round", "integer", numbers.multiply(call("abs", "number", number), 10**places))
    pieces = [
        cases([(test(number, "<", 0), "-")], ""),
        call("to_string", "string", numbers.quotient(scaled, 10**places)),
    ]
    fraction = call("concat", "string", ".", padded(numbers.modulo(scaled, 10**places), places))
    if not fixed:
        scope.lenient(FRACTION_AS_TEXT)
        fraction = call(
            "replace", "string", call("trim", "string", call("replace", "string", fraction, "0", " ")), " ", "0"
        )
        fraction = call("coalesce", "string", call("nullif", "string", fraction, "."), ".0" if scope.sqlite else "")
    return call("concat", "string", *pieces, *([fraction] if places else []))


def to_text(scope: Scope, term: Term) -> Term:
    if term.type == "string":
        return term
    if term.type == "null":
        return null("string")
    if term.type == "boolean":
        words = ("1", "0") if scope.sqlite else ("true", "false")
        return cases([(test(term, "=", True), words[0]), (test(term, "=", False), words[1])])
    if term.constant is not None:
        return value(str(term.constant))
    if term.type == "datetime":
        return call("concat", "string", call("to_string", "string", term), " ", clock_text(term))
    if term.type == "number":
        return decimal_text(scope, term)
    if term.type == "time":
        return clock_text(term)
    if term.type in ("interval", "json"):
        raise Untranslatable(f"a {term.type} as text")
    return call("to_string", "string", term)


def narrowest(term: Term) -> Term:
    """The date itself, where a datetime is only a date's midnight."""
    return term.parts.get("date", term)


def to_date(term: Term) -> Term:
    term = narrowest(term)
    if term.type == "null":
        return null("date")
    if moment := moment_of(term.constant):
        return Term({"value": moment.date().isoformat()}, "date")
    return term if term.type == "date" else call("to_date", "date", term)


def to_datetime(term: Term) -> Term:
    if term.type == "null":
        return null("datetime")
    if moment := moment_of(term.constant):
        return Term({"value": moment.isoformat()}, "datetime")
    if term.type == "datetime":
        return term
    return replace(call("to_datetime", "datetime", term), parts={"date": term} if term.type == "date" else {})


def to_calendar(term: Term) -> Term:
    """A date or a datetime, whichever the term is."""
    if term.type in CALENDAR or "moment" in term.parts:
        return narrowest(term.parts.get("moment", term))
    return to_date(term) if term.constant is not None and len(str(term.constant)) <= 10 else to_datetime(term)


def to_boolean(scope: Scope, term: Term) -> Term:
    if term.type == "boolean":
        return term
    if term.type == "null":
        return null("boolean")
    if term.constant is not None:
        return value(str(term.constant).lower() not in ("0", "0.0", "f", "false", "n", "no", "off"))
    if term.type == "string" and not scope.sqlite:
        word = call("lower", "string", term)
        return cases([(test(word, "in", ["t", "true", "1"]), True), (test(word, "in", ["f", "false", "0"]), False)])
    number = to_number(scope, term)
    return cases([(test(number, "!=", 0), True), (test(number, "=", 0), False)])


def convert(scope: Scope, term: Term, kind: str) -> Term:
    if kind in NUMERIC:
        return to_number(scope, term)
    if kind == "string":
        return to_text(scope, term)
    if kind == "boolean":
        return to_boolean(scope, term)
    if kind == "interval":
        return intervals.to_interval(term)
    if kind in CALENDAR:
        return to_date(term) if kind == "date" else to_datetime(term)
    return term


def common_type(scope: Scope, terms: Sequence[Term]) -> str:
    """The type of a result that may be any of the terms. Quoted constants follow the others where they can."""
    kinds = {term.type for term in terms if not isinstance(term.constant, str) or term.type != "string"}
    kinds -= {"null", "untyped"}
    texts = [str(term.constant) for term in terms if term.type == "string" and term.constant is not None]
    if not kinds:
        return "string" if texts else terms[0].type
    if kinds <= {*CALENDAR} and all(map(moment_of, texts)):
        return max(kinds, key=len)
    if kinds <= {*NUMERIC, "boolean"} and kinds != {"boolean"} and all(number_of(text) is not None for text in texts):
        return "number" if "number" in kinds else "integer"
    if len(kinds) == 1 and not (scope.sqlite and texts):
        return kinds.pop()
    if kinds & {*NUMERIC}:
        scope.lenient(MIXED_TYPES)
    return "string"


def alike(scope: Scope, terms: Sequence[Term]) -> list[Term]:
    kind = common_type(scope, terms)
    return [null(kind) if term.type == "null" else settled(convert(scope, term, kind)) for term in terms]


def settled(term: Term) -> Term:
    """On its own, a constant date would be taken for text."""
    return call(f"to_{term.type}", term.type, term) if term.type in CALENDAR and term.constant is not None else term


def cast(scope: Scope, term: Term, target: exp.DataType) -> Term:
    kind = exp.DataType.Type
    sizes = [int(size.name) for size in target.expressions if size.name.isdigit()]
    if target.is_type(*exp.DataType.INTEGER_TYPES):
        number = to_number(scope, term)
        if number.type != "integer":
            number = call("to_integer" if scope.sqlite else "round", "integer", number)
        return replace(number, width=8 if target.is_type(kind.BIGINT) else 4)
    if target.is_type(*exp.DataType.REAL_TYPES):
        number = to_number(scope, term)
        if target.is_type(kind.DECIMAL) and sizes and not scope.sqlite:
            return call("round", "number", number, sizes[1] if len(sizes) > 1 else 0)
        return number if scope.sqlite and target.is_type(kind.DECIMAL) else replace(number, width=0)
    if target.is_type(*exp.DataType.TEXT_TYPES):
        text = to_text(scope, term)
        return call("substring", "string", text, 1, sizes[0]) if sizes and not scope.sqlite else text
    if target.is_type(kind.BOOLEAN):
        return to_boolean(scope, term)
    if target.is_type(kind.DATE):
        return to_date(term)
    if target.is_type(kind.TIMESTAMP, kind.TIMESTAMPTZ, kind.TIMESTAMPNTZ, kind.DATETIME):
        return to_datetime(term)
    if target.is_type(kind.INTERVAL):
        return intervals.to_interval(term)
    if target.is_type(kind.TIME) and term.type == "datetime":
        return clock_text(term)
    if target.is_type(kind.TIME, kind.UUID) and (term.constant is not None or term.type in ("time", "uuid")):
        return term
    raise Untranslatable(f"a cast to {target.sql().lower()}")
