"""SQL's operators, on numbers, dates and intervals."""

from dataclasses import replace

from sqlglot import exp

from translator import intervals, numbers
from translator.conversion import narrowest, to_calendar, to_integer, to_number
from translator.dates import as_timestamp
from translator.scope import Scope
from translator.syntax import Node
from translator.terms import CALENDAR, Term, Untranslatable, call, value

WHOLE_DIVISION = "a decimal that happens to be whole is divided as an integer"

OPERATORS = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, exp.Pow)


def on_numbers(scope: Scope, node: Node, left: Term, right: Term) -> Term:
    left, right = to_number(scope, left), to_number(scope, right)
    if isinstance(node, exp.Div):
        if scope.sqlite and right.width and not left.width and "column" in left.json:
            scope.lenient(WHOLE_DIVISION)
        return numbers.quotient(left, right) if left.width and right.width else numbers.divide(left, right)
    if isinstance(node, exp.Pow):
        return call("power", "number", left, right)
    if isinstance(node, exp.Mod):
        if scope.sqlite:
            left, right = to_integer(scope, left), to_integer(scope, right)
        return numbers.modulo(left, right)
    if isinstance(node, exp.Mul):
        return numbers.multiply(left, right)
    return numbers.add(left, right) if isinstance(node, exp.Add) else numbers.subtract(left, right)


def on_moment(node: Node, moment: Term, other: Term) -> Term:
    subtracts = isinstance(node, exp.Sub)
    if other.type == "string":
        is_date = subtracts and str(other.constant)[4:5] == "-"
        other = to_calendar(other) if is_date else intervals.to_interval(other)
    if other.type == "interval":
        return as_timestamp(intervals.shift(narrowest(moment), intervals.negative(other) if subtracts else other))
    if other.type == moment.type == "date":
        return call("days_between", "integer", other, moment, width=4)
    if other.type in CALENDAR:
        return intervals.between(other, moment)
    if other.type == "time":
        raise Untranslatable("arithmetic on a time of day")
    return call("add_days", moment.type, moment, numbers.whole(numbers.negative(other) if subtracts else other))


def on_interval(node: Node, interval: Term, other: Term) -> Term:
    if isinstance(node, exp.Mul):
        return intervals.scaled(interval, other)
    if isinstance(node, exp.Div):
        return intervals.scaled(interval, numbers.divide(1, other))
    other = intervals.to_interval(other)
    return intervals.total(interval, intervals.negative(other) if isinstance(node, exp.Sub) else other)


def operate(scope: Scope, node: Node) -> Term:
    left, right = scope.term(node.this), scope.term(node.expression)
    if scope.sqlite:
        return on_numbers(scope, node, left, right)
    if "time" in (left.type, right.type):
        raise Untranslatable("arithmetic on a time of day")
    if left.type == "string" and right.type in (*CALENDAR, "interval") and isinstance(node, exp.Add | exp.Sub):
        left = to_calendar(left)
    if left.type in CALENDAR:
        return on_moment(node, left, right)
    if right.type in CALENDAR:
        return on_moment(node, right, left)
    if left.type == "interval":
        return on_interval(node, left, right)
    if right.type == "interval":
        return on_interval(node, right, left)
    return on_numbers(scope, node, left, right)


def negated(scope: Scope, term: Term) -> Term:
    return intervals.negative(term) if term.type == "interval" else numbers.negative(to_number(scope, term))


def rounded(function: str, number: Term, places: Term | None) -> Term:
    """`round` or `to_integer`, to so many places. The result is no integer to SQL."""
    if places is None or places.constant == 0:
        return replace(number, width=0) if number.type == "integer" else call(function, "integer", number)
    if function == "round" and isinstance(places.constant, int) and places.constant > 0:
        return call("round", "number", number, min(places.constant, 15))
    scale = value(10**places.constant) if isinstance(places.constant, int) else call("power", "number", 10, places)
    return numbers.divide(call(function, "integer", numbers.multiply(number, scale)), scale)
