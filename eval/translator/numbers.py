"""Arithmetic on terms that are numbers already."""

import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from translator.terms import Term, as_term, call, joint_width, value

Operand = Term | int | float


def apply(function: str, fold: Callable[[Any, Any], Any] | None, first: Operand, second: Operand) -> Term:
    left, right = as_term(first), as_term(second)
    width = joint_width([left, right])
    # Only whole constants are folded: Python's fractions are binary, and SQL's are decimal.
    if fold and type(left.constant) is int and type(right.constant) is int:
        return replace(value(fold(left.constant, right.constant)), width=width)
    return call(function, "integer" if left.type == right.type == "integer" else "number", left, right, width=width)


def add(left: Operand, right: Operand) -> Term:
    return apply("add", operator.add, left, right)


def subtract(left: Operand, right: Operand) -> Term:
    return apply("subtract", operator.sub, left, right)


def multiply(left: Operand, right: Operand) -> Term:
    return as_term(left) if right == 1 else apply("multiply", operator.mul, left, right)


def modulo(left: Operand, right: Operand) -> Term:
    return apply("modulo", None, left, right)


def divide(left: Operand, right: Operand) -> Term:
    return call("divide", "number", left, right)


def quotient(left: Operand, right: Operand) -> Term:
    return call("to_integer", "integer", divide(left, right), width=joint_width([as_term(left), as_term(right)]))


def negative(term: Term) -> Term:
    if isinstance(term.constant, int | float):
        return replace(term, json={"value": -term.constant})
    return subtract(0, term)


def whole(term: Term) -> Term:
    return term if term.type == "integer" else call("round", "integer", term)
