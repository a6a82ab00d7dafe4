"""Pieces of a plan, with the types that translating needs to know."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
Scalar = str | int | float | bool

NUMERIC = ("integer", "number")
CALENDAR = ("date", "datetime")


class Untranslatable(Exception):
    """The SQL uses something that has no plan, or that this translator does not know."""


@dataclass(frozen=True)
class Term:
    """`type` is one of the policy's types, `untyped`, `null`, or `interval`, which a plan holds as seconds."""

    json: Json
    type: str
    # The bytes of an SQL integer, which divides without a fraction. 0 where SQL keeps the fraction.
    width: int = 0
    # Opening a resource grants no sum of a key.
    is_key: bool = False
    # What it was made from: an interval's months, days and seconds; the `moment` of a time of day, which is held as
    # text; the `number` that digits spell; or the `date` of which a datetime is the midnight.
    parts: Mapping[str, "Term"] = field(default_factory=dict)

    @property
    def constant(self) -> Scalar | None:
        return self.json.get("value")


def value(scalar: Scalar) -> Term:
    kinds = {bool: "boolean", int: "integer", float: "number", str: "string"}
    return Term({"value": scalar}, kinds[type(scalar)], 4 if type(scalar) is int else 0)


def as_term(operand: Term | Scalar) -> Term:
    return operand if isinstance(operand, Term) else value(operand)


def call(function: str, result: str, *operands: Term | Scalar, width: int = 0) -> Term:
    args = [as_term(operand).json for operand in operands]
    if len(args) == 1 and args[0].keys() == {"column"}:
        return Term({"function": function, **args[0]}, result, width)
    return Term({"function": function, **({"args": args} if args else {})}, result, width)


def null(kind: str = "null") -> Term:
    """A plan has no null constant, only terms that come out null."""
    if kind in CALENDAR:
        return call(f"to_{kind}", kind, "")
    samples: dict[str, Scalar] = {"string": "", "boolean": True}
    return call("nullif", kind, samples.get(kind, 0), samples.get(kind, 0), width=4)


def cases(branches: Sequence[tuple[Json, Term | Scalar]], otherwise: Term | Scalar | None = None) -> Term:
    """The results must be of one kind already."""
    results = [as_term(result) for _, result in branches] + ([] if otherwise is None else [as_term(otherwise)])
    json: Json = {"cases": [{"when": when, "then": as_term(then).json} for when, then in branches]}
    if otherwise is not None:
        json["else"] = results[-1].json
    return one_of(json, results)


def one_of(json: Json, results: Sequence[Term]) -> Term:
    """A term whose value is that of one of `results`."""
    kind = "number" if any(result.type == "number" for result in results) else results[0].type
    return Term(json, kind, joint_width(results))


def joint_width(terms: Iterable[Term]) -> int:
    widths = [term.width for term in terms]
    return max(widths) if all(widths) else 0


def test(left: Term, operator: str, right: Term | Scalar | list[Scalar] | None = None) -> Json:
    """A condition, in its shortest spelling."""
    json: Json = {**(left.json if left.json.keys() == {"column"} else {"left": left.json}), "operator": operator}
    if isinstance(right, Term):
        return json | (right.json if right.constant is not None else {"right": right.json})
    return json if right is None else json | {"value": right}


def connect(connective: str, conditions: Iterable[Json]) -> Json:
    flat = [part for each in conditions for part in (each["conditions"] if each["operator"] == connective else [each])]
    return flat[0] if len(flat) == 1 else {"operator": connective, "conditions": flat}


def all_of(*conditions: Json) -> Json:
    return connect("and", conditions)


def any_of(*conditions: Json) -> Json:
    return connect("or", conditions)


OPPOSITE = {"=": "!=", "<": ">=", ">": "<=", "in": "not_in", "like": "not_like", "is_null": "is_not_null"}
OPPOSITE |= {"exists": "not_exists", "any": "none"}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}


def negate(condition: Json) -> Json:
    operator = condition["operator"]
    if operator in OPPOSITE:
        return condition | {"operator": OPPOSITE[operator]}
    if operator == "not":
        return all_of(*condition["conditions"])
    return {"operator": "not", "conditions": condition["conditions"] if operator == "and" else [condition]}


def truth(holds: bool) -> Json:
    return test(value(1), "=", int(holds))


def unknown() -> Json:
    return test(null(), "=", 0)


def is_true(condition: Json) -> Json:
    """False where the condition is unknown."""
    return test(cases([(condition, 1)], 0), "=", 1)
