"""Calls of scalar functions."""

import math
from functools import reduce

from sqlglot import exp

from translator import date_formats, dates, numbers, sqlite_dates, texts
from translator.arithmetic import rounded
from translator.comparison import compare
from translator.conversion import alike, to_date, to_datetime, to_number
from translator.scope import Scope
from translator.syntax import Node
from translator.terms import Term, Untranslatable, call, cases, one_of, test, value


def coalesce(terms: list[Term]) -> Term:
    return terms[0] if len(terms) == 1 else one_of(call("coalesce", "", *terms).json, terms)


def choice(scope: Scope, name: str, args: list[Term]) -> Term | None:
    """Functions whose result is one of their arguments."""
    if name in ("coalesce", "ifnull"):
        return coalesce(alike(scope, args))
    if name == "nullif":
        first, second = alike(scope, args)
        return one_of(call("nullif", "", first, second).json, [first, second])
    if name not in ("greatest", "least", "max", "min"):
        return None
    function = "greatest" if name in ("greatest", "max") else "least"

    def extreme(left: Term, right: Term) -> Term:
        strict = one_of(call(function, "", left, right).json, [left, right])
        # PostgreSQL passes over a null.
        return strict if scope.sqlite else coalesce([strict, left, right])

    return reduce(extreme, alike(scope, args))


def mathematical(scope: Scope, name: str, terms: list[Term]) -> Term | None:
    def arg(index: int) -> Term:
        return to_number(scope, terms[index])

    def ln(operand: Term | int) -> Term:
        return call("ln", "number", operand)

    if name == "abs":
        return call("abs", arg(0).type, arg(0), width=arg(0).width)
    if name in ("round", "trunc"):
        return rounded("round" if name == "round" else "to_integer", arg(0), arg(1) if len(terms) > 1 else None)
    if name in ("floor", "ceil", "ceiling"):
        return call(name.removesuffix("ing"), "integer", arg(0), width=arg(0).width if scope.sqlite else 0)
    if name in ("sqrt", "ln", "exp"):
        return call(name, "number", arg(0))
    if name in ("power", "pow"):
        return call("power", "number", arg(0), arg(1))
    if name in ("log", "log10", "log2"):
        return numbers.divide(ln(arg(-1)), ln(arg(0) if len(terms) > 1 else 2 if name == "log2" else 10))
    if name in ("mod", "div"):
        return (numbers.modulo if name == "mod" else numbers.quotient)(arg(0), arg(1))
    if name == "sign":
        return cases([(test(arg(0), operator, 0), sign) for operator, sign in ((">", 1), ("<", -1), ("=", 0))])
    if name in ("radians", "degrees"):
        return numbers.multiply(arg(0), math.pi / 180 if name == "radians" else 180 / math.pi)
    return value(math.pi) if name == "pi" else None


def calendrical(scope: Scope, name: str, args: list[Term]) -> Term | None:
    if name == "to_char":
        return date_formats.to_char(*args)
    if name == "to_date":
        return to_date(date_formats.read(*args))
    if name == "to_timestamp" and len(args) == 2:
        return to_datetime(date_formats.read(*args))
    return dates.postgres_function(scope, name, args)


def case_of(scope: Scope, branches: list[tuple[Node, Node]], default: Node | None, subject: Node | None = None) -> Term:
    def holds(when: Node) -> dict[str, object]:
        return compare(scope, scope.term(subject), "=", scope.term(when)) if subject else scope.condition(when)

    nodes = [then for _, then in branches] + ([] if default is None or isinstance(default, exp.Null) else [default])
    results = alike(scope, [scope.term(node) for node in nodes])
    whens = [holds(when) for when, _ in branches]
    return cases(list(zip(whens, results, strict=False)), results[-1] if len(results) > len(whens) else None)


def scalar_call(scope: Scope, name: str, nodes: list[Node]) -> Term:
    if scope.sqlite and name in sqlite_dates.FUNCTIONS:
        return sqlite_dates.function(scope, name, nodes)
    if name == "iif":
        return case_of(scope, [(nodes[0], nodes[1])], nodes[2])
    args = [scope.term(node) for node in nodes]
    for family in (choice, mathematical, texts.function, calendrical):
        if result := family(scope, name, args):
            return result
    raise Untranslatable(f"the function {name}")
