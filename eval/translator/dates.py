"""Parts and periods of dates, and PostgreSQL's functions on them."""

from dataclasses import replace

from translator import intervals, numbers
from translator.conversion import padded, settled, to_calendar, to_datetime, to_integer
from translator.scope import Scope
from translator.terms import Term, Untranslatable, call, cases, test, value

MONTHS_AS_SECONDS = "an age is in months, which have no length in seconds"

EPOCH = Term({"value": "1970-01-01T00:00:00+00:00"}, "datetime")
PARTS = {name: name for name in ("year", "quarter", "month", "week", "day", "hour", "minute", "second")}
PARTS |= {"isodow": "day_of_week", "doy": "day_of_year"}


def now() -> Term:
    return call("now", "datetime")


def today() -> Term:
    return call("today", "date")


def unit_name(word: object) -> str:
    """`YEARS` is `year`."""
    if word is None:
        raise Untranslatable("a unit of time that is not a constant")
    return str(word).lower().removesuffix("s")


def part(field: str, moment: Term) -> Term:
    """The result has no width, as EXTRACT gives a numeric."""
    if moment.type == "interval":
        return intervals.extract(field, moment)
    if moment.type != "time":
        moment = to_calendar(moment)
    if field in PARTS:
        return call(PARTS[field], "integer", moment)
    if field == "epoch":
        return call("seconds_between", "number", EPOCH, moment)
    if field == "dow":
        return numbers.modulo(part("isodow", moment), 7)
    if field == "isoyear":
        return part("year", call("add_days", "date", truncate("week", moment), 3))
    if field == "decade":
        return numbers.quotient(part("year", moment), 10)
    if field == "century":
        return numbers.quotient(numbers.add(part("year", moment), 99), 100)
    raise Untranslatable(f"the {field} of a date")


def truncate(unit: str, moment: Term) -> Term:
    moment = to_calendar(moment)
    if unit in ("week", "month", "quarter", "year"):
        return call(f"start_of_{unit}", "date", moment)
    if unit == "day":
        return moment if moment.type == "date" else call("to_date", "date", moment)
    if unit == "hour":
        return call("start_of_hour", "datetime", moment)
    if unit in ("minute", "second"):
        seconds = numbers.multiply(part("minute", moment), 60)
        seconds = seconds if unit == "minute" else numbers.add(seconds, part("second", moment))
        return call("add_seconds", "datetime", truncate("hour", moment), seconds)
    if unit == "decade":
        years = numbers.modulo(part("year", moment), 10)
        return call("add_months", "date", truncate("year", moment), numbers.multiply(years, -12))
    raise Untranslatable(f"truncation to a {unit}")


def as_timestamp(moment: Term) -> Term:
    """In PostgreSQL a truncated or shifted date is a timestamp, and the difference of two is an interval."""
    return settled(to_datetime(moment))


def from_epoch(seconds: Term) -> Term:
    return call("from_unix", "datetime", seconds if seconds.type == "integer" else call("floor", "integer", seconds))


def from_parts(year: Term, month: Term, day: Term) -> Term:
    return call(
        "to_date", "date", call("concat", "string", padded(year, 4), "-", padded(month, 2), "-", padded(day, 2))
    )


def named(number: Term, names: list[str]) -> Term:
    return cases([(test(number, "=", index), name) for index, name in enumerate(names, 1)])


def postgres_function(scope: Scope, name: str, args: list[Term]) -> Term | None:
    if name in ("now", "current_timestamp", "transaction_timestamp", "statement_timestamp", "clock_timestamp"):
        return now()
    if name == "date":
        return truncate("day", args[0])
    if name == "date_part":
        return replace(part(unit_name(args[0].constant), args[1]), width=0)
    if name == "date_trunc":
        return as_timestamp(truncate(unit_name(args[0].constant), args[1]))
    if name == "age":
        scope.lenient(MONTHS_AS_SECONDS)
        return intervals.age(to_calendar(args[-1]), to_calendar(args[0]) if len(args) > 1 else today())
    if name == "to_timestamp" and len(args) == 1:
        return from_epoch(args[0])
    if name == "make_date":
        return from_parts(*(to_integer(scope, arg) for arg in args))
    if name == "make_interval":
        units = ("years", "months", "weeks", "days", "hours", "minutes", "seconds")
        result = intervals.interval({"days": value(0)})
        for amount, unit in zip(args, units, strict=False):
            result = intervals.total(result, intervals.of_unit(amount, unit))
        return result
    if name in ("justify_days", "justify_hours", "justify_interval"):
        return args[0]
    return None
