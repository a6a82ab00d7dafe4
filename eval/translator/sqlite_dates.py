"""SQLite's date functions, and their modifiers."""

import re

from sqlglot import exp

from translator import dates, intervals, numbers
from translator.conversion import clock_text, to_calendar, to_integer
from translator.date_formats import strftime
from translator.scope import Scope
from translator.syntax import Node, unwrap
from translator.terms import NUMERIC, Term, Untranslatable, call

FUNCTIONS = ("date", "datetime", "time", "julianday", "unixepoch", "strftime")
JULIAN_EPOCH = 2_440_587.5


def pieces_of(node: Node) -> list[Node]:
    node = unwrap(node)
    return pieces_of(node.this) + pieces_of(node.expression) if isinstance(node, exp.DPipe) else [node]


def computed_interval(scope: Scope, node: Node) -> Term | None:
    """The idiom `'-' || n || ' days'`, in either dialect."""
    *front, last = pieces_of(node)
    sign = front.pop(0).name.strip() if len(front) == 2 and front[0].is_string else ""
    if len(front) != 1 or not last.is_string or sign not in ("", "+", "-"):
        return None
    amount = to_integer(scope, scope.term(front[0]))
    return intervals.of_unit(numbers.negative(amount) if sign == "-" else amount, last.name.strip())


def modified(scope: Scope, moment: Term, node: Node) -> Term:
    modifier = node.name.lower().strip() if node.is_string else ""
    if modifier in ("utc", "localtime", "unixepoch"):
        return moment
    if modifier.startswith("start of "):
        return dates.truncate(modifier.removeprefix("start of "), moment)
    if weekday := re.fullmatch(r"weekday (\d)", modifier):
        ahead = numbers.modulo(numbers.subtract(int(weekday[1]) + 7, dates.part("isodow", moment)), 7)
        return call("add_days", moment.type, moment, ahead)
    by = intervals.parse(modifier) if modifier else computed_interval(scope, node)
    if by is None:
        raise Untranslatable("a computed date modifier")
    shifted = intervals.shift(moment, by)
    if "months" not in by.parts or moment.json.get("function") in ("start_of_month", "start_of_year"):
        return shifted
    # Where a plan stops at the month's last day, SQLite runs on into the next month.
    return call(
        "add_days", shifted.type, shifted, numbers.subtract(dates.part("day", moment), dates.part("day", shifted))
    )


def moment_of(scope: Scope, args: list[Node]) -> Term:
    moment = scope.term(args[0]) if args else dates.now()
    if str(moment.constant).lower() == "now":
        moment = dates.now()
    elif len(args) > 1 and args[1].name.lower() == "unixepoch":
        moment = dates.from_epoch(to_integer(scope, moment))
    elif moment.type in NUMERIC:
        moment = dates.from_epoch(numbers.multiply(numbers.subtract(moment, JULIAN_EPOCH), intervals.DAY))
    moment = to_calendar(moment)
    for modifier in args[1:]:
        moment = modified(scope, moment, modifier)
    return moment


def function(scope: Scope, name: str, args: list[Node]) -> Term:
    if name == "strftime":
        return strftime(scope.term(args[0]), moment_of(scope, args[1:]))
    moment = moment_of(scope, args)
    if name == "date":
        return dates.truncate("day", moment)
    if name == "datetime":
        return dates.as_timestamp(moment)
    if name == "time":
        return clock_text(moment)
    if name == "unixepoch":
        return call("floor", "integer", dates.part("epoch", moment), width=8)
    return numbers.add(numbers.divide(dates.part("epoch", moment), intervals.DAY), JULIAN_EPOCH)
