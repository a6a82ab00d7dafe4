"""Aggregates, over a group or over a window."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlglot import exp

from translator import numbers
from translator.conversion import to_number, to_text
from translator.scope import Scope
from translator.syntax import Node, function_name
from translator.terms import Json, Term, Untranslatable, all_of, call, cases, test

JOINED_ORDER = "texts are joined in an order that a plan cannot choose"

PICKS = ("percentile_disc", "mode")

Fold = Callable[..., Term]


@dataclass
class Call:
    """An aggregate's call, taken apart."""

    node: Node
    name: str
    args: list[Node]
    distinct: bool = False
    filter: Node | None = None
    order: list[exp.Ordered] | None = None

    @property
    def reads_marked_rows(self) -> bool:
        return self.name in PICKS or (self.distinct and self.name not in ("count", "min", "max"))


def dissect(node: Node) -> Call:
    if isinstance(node, exp.Filter):
        return replace(dissect(node.this), filter=node.expression.this)
    if isinstance(node, exp.WithinGroup):
        return replace(dissect(node.this), order=node.expression.expressions)
    found = Call(node, function_name(node), [])
    for argument in node.expressions:
        if isinstance(argument, exp.Order):
            found.order, argument = argument.expressions, argument.this
        found.distinct |= isinstance(argument, exp.Distinct)
        found.args += argument.expressions if isinstance(argument, exp.Distinct) else [argument]
    found.args = [argument for argument in found.args if not isinstance(argument, exp.Star)]
    return found


def summable(scope: Scope, term: Term) -> Term:
    if term.type == "interval":
        return term
    term = to_number(scope, term)
    return call("to_number", "number", term, width=term.width) if term.is_key else term


def count(scope: Scope, found: Call, fold: Fold) -> Term:
    if len(found.args) > 1 or (found.args and isinstance(found.args[0], exp.Tuple)):
        items = found.args if len(found.args) > 1 else found.args[0].expressions
        texts = [call("coalesce", "string", to_text(scope, scope.term(item)), "\x1e") for item in items]
        args = [call("concat", "string", *(piece for text in texts for piece in (text, "\x1f")))]
    else:
        args = [scope.term(argument) for argument in found.args]
    if not found.distinct and args and args[0].constant is not None:
        args = []
    return fold("count_distinct" if found.distinct else "count", "integer", *args, width=8)


def spread(name: str, values: Term, fold: Fold) -> Term:
    deviation = fold("stddev", "number", values)
    if name in ("stddev", "stddev_samp"):
        return deviation
    variance = call("power", "number", deviation, 2)
    if name.endswith("_pop"):
        size = fold("count", "integer", values)
        variance = cases(
            [(test(size, "=", 1), 0)], numbers.multiply(variance, numbers.divide(numbers.subtract(size, 1), size))
        )
    return call("sqrt", "number", variance) if name == "stddev_pop" else variance


def covariance(name: str, first: Term, second: Term, fold: Fold) -> Term:
    x, y = (cases([(test(other, "is_not_null"), own)]) for own, other in ((first, second), (second, first)))
    means = numbers.multiply(fold("avg", "number", x), fold("avg", "number", y))
    population = numbers.subtract(fold("avg", "number", numbers.multiply(first, second)), means)
    if name == "covar_pop":
        return population
    size = fold("count", "integer", x)
    sample = numbers.multiply(population, numbers.divide(size, numbers.subtract(size, 1)))
    deviations = numbers.multiply(fold("stddev", "number", x), fold("stddev", "number", y))
    return sample if name == "covar_samp" else numbers.divide(sample, deviations)


def joined_text(scope: Scope, found: Call, fold: Fold) -> Term:
    if not found.order or found.order[0].this != found.args[0] or found.order[0].args.get("desc"):
        scope.lenient(JOINED_ORDER)
    separator = scope.term(found.args[1]).constant if len(found.args) > 1 else ","
    text = to_text(scope, scope.term(found.args[0]))
    if separator == ", ":
        return fold("join_text", "string", text)
    # The separator is fixed, so the texts' own commas are hidden while it is replaced.
    joined = fold("join_text", "string", call("replace", "string", text, ",", "\x1f"))
    return call("replace", "string", call("replace", "string", joined, ", ", str(separator)), "\x1f", ",")


def percentile(scope: Scope, found: Call, fold: Fold) -> Term:
    fraction = scope.term(found.args[0]).constant
    if not found.order or not isinstance(fraction, int | float):
        raise Untranslatable("a percentile at a computed fraction")
    values = summable(scope, scope.term(found.order[0].this))
    kind = "interval" if values.type == "interval" else "number"
    fraction = round(1 - fraction, 12) if found.order[0].args.get("desc") else fraction
    return fold("median", kind, values) if fraction == 0.5 else fold("percentile", kind, values, fraction)


def paths_in(json: object) -> list[str]:
    if isinstance(json, list):
        return [path for item in json for path in paths_in(item)]
    if not isinstance(json, dict):
        return []
    own = [json["column"]] if "column" in json else []
    return own + paths_in([part for key, part in json.items() if key != "plan"])


def counted_rows(scope: Scope, term: Json) -> Json:
    """SQL counts a joined table's value again for each row that reaches it, and a plan must say so."""
    reached = {each.prefix: each.reached_from for each in scope.sources if each.holder() is each}
    roots = {reached.get(path[: path.rfind(".") + 1], "") for path in paths_in(term)}
    return {"per": roots.pop()} if roots and "" not in roots else {}


def aggregate(scope: Scope, node: Node, over: Json | None = None) -> Term:
    found = dissect(node)
    filters = [scope.condition(found.filter)] if found.filter else []
    if found.reads_marked_rows:
        if id(found.node) not in scope.marks:
            raise Untranslatable(f"{found.name} of distinct values in a window")
        filters.append(test(scope.marks[id(found.node)], "=", 1))

    def fold(function: str, kind: str, *args: Term | float, width: int = 0) -> Term:
        term = call(function, kind, *args, width=width)
        extra = ({"filters": all_of(*filters)} if filters else {}) | (
            {} if over is None else {"over": over or {"all": True}}
        )
        if over is None and function not in ("min", "max", "count_distinct"):
            extra |= counted_rows(scope, term.json)
        return replace(term, json=term.json | extra)

    if found.name == "count":
        return count(scope, found, fold)
    if found.name in ("string_agg", "group_concat"):
        return joined_text(scope, found, fold)
    if found.name == "percentile_cont":
        return percentile(scope, found, fold)
    if found.name in PICKS and found.order:
        term = scope.term(found.order[0].this)
        return fold("max" if found.order[0].args.get("desc") else "min", term.type, term, width=term.width)
    term = scope.term(found.args[0])
    if found.name in ("bool_and", "every", "bool_or") or (found.name in ("min", "max") and term.type == "boolean"):
        extreme = fold("max" if found.name in ("bool_or", "max") else "min", "integer", to_number(scope, term))
        return cases([(test(extreme, "=", 1), True), (test(extreme, "=", 0), False)])
    if found.name in ("min", "max"):
        return replace(fold(found.name, term.type, term, width=term.width), is_key=term.is_key)
    term = summable(scope, term)
    if found.name == "sum":
        # PostgreSQL sums a bigint as a numeric.
        return fold("sum", term.type, term, width=8 if term.width == 4 or (term.width and scope.sqlite) else 0)
    if found.name == "total":
        return call("coalesce", "number", fold("sum", term.type, term), 0)
    if found.name in ("avg", "median"):
        return fold(found.name, "interval" if term.type == "interval" else "number", term)
    if found.name in ("corr", "covar_pop", "covar_samp"):
        return covariance(found.name, term, summable(scope, scope.term(found.args[1])), fold)
    return spread(found.name, term, fold)
