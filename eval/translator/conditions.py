"""SQL's predicates as a plan's conditions."""

from sqlglot import exp

from translator import intervals, patterns, subqueries
from translator.comparison import compare
from translator.conversion import to_boolean, to_calendar, to_text
from translator.scope import Scope
from translator.syntax import Node, operands, unwrap
from translator.terms import (
    Json,
    Term,
    Untranslatable,
    all_of,
    any_of,
    call,
    connect,
    is_true,
    negate,
    test,
    truth,
    unknown,
)

OPERATORS: dict[type[Node], str] = {exp.EQ: "=", exp.NEQ: "!=", exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
PATTERNS = (exp.Like, exp.ILike, exp.Glob, exp.RegexpLike, exp.RegexpILike, exp.SimilarTo)
PREDICATES = (
    *OPERATORS,
    *PATTERNS,
    *(exp.And, exp.Or, exp.Not, exp.In, exp.Between, exp.Is, exp.Exists, exp.Escape, exp.NullSafeEQ, exp.NullSafeNEQ),
)


def listed(node: Node) -> list[Node] | None:
    """The items of `ANY(ARRAY[…])` or `ALL('{…}')`."""
    node = unwrap(node)
    if isinstance(node, exp.Cast):
        return listed(node.this)
    if node.is_string:
        return [exp.Literal.string(item.strip().strip('"')) for item in node.name.strip("{}").split(",")]
    return list(node.expressions) if isinstance(node, exp.Array) else None


def quantifier(node: Node) -> tuple[bool, Node] | None:
    """Whether it is ALL, and what it ranges over."""
    if isinstance(node, exp.Any | exp.All):
        return isinstance(node, exp.All), node.this
    if isinstance(node, exp.Anonymous) and node.name.lower() in ("all", "some"):
        return node.name.lower() == "all", node.expressions[0]
    return None


def compare_rows(scope: Scope, left: list[Node], operator: str, right: list[Node]) -> Json:
    if operator in ("=", "!="):
        pairs = zip(left, right, strict=True)
        return connect("and" if operator == "=" else "or", (comparison(scope, a, operator, b) for a, b in pairs))
    if len(left) == 1:
        return comparison(scope, left[0], operator, right[0])
    tied = all_of(comparison(scope, left[0], "=", right[0]), compare_rows(scope, left[1:], operator, right[1:]))
    return any_of(comparison(scope, left[0], operator[0], right[0]), tied)


def comparison(scope: Scope, left: Node, operator: str, right: Node) -> Json:
    left, right = unwrap(left), unwrap(right)
    if ranged := quantifier(right):
        every, over = ranged
        if (items := listed(over)) is None:
            return subqueries.quantified(scope, left, operator, over, every)
        return connect("and" if every else "or", (comparison(scope, left, operator, item) for item in items))
    if isinstance(left, exp.Tuple):
        if isinstance(right, exp.Subquery) and operator == "=":
            return subqueries.member(scope, left, right)
        return compare_rows(scope, left.expressions, operator, right.expressions)
    if any(isinstance(side, exp.Collate) and side.expression.name.lower() == "nocase" for side in (left, right)):
        first, second = (call("lower", "string", to_text(scope, scope.term(side))) for side in (left, right))
        return test(first, operator, second)
    if isinstance(right, exp.Add | exp.Sub) and isinstance(right.expression, exp.Interval):
        shift = scope.term(right.expression)
        # A plan shifts by whole seconds, but measures to the microsecond.
        if intervals.has_fraction(shift) and shift.parts.keys() == {"seconds"}:
            gap = intervals.between(to_calendar(scope.term(right.this)), scope.term(left))
            return test(gap, operator, intervals.negative(shift) if isinstance(right, exp.Sub) else shift)
    return compare(scope, scope.term(left), operator, scope.term(right))


def merged(conditions: list[Json], operators: list[str], operator: str) -> Json | None:
    """One `in` or `between` for several tests of one term against constants."""
    rest = [{key: part for key, part in each.items() if key not in ("operator", "value")} for each in conditions]
    if [each["operator"] for each in conditions] != operators or any(each != rest[0] for each in rest):
        return None
    if not all("value" in each for each in conditions):
        return None
    return rest[0] | {"operator": operator, "value": [each["value"] for each in conditions]}


def membership(scope: Scope, node: exp.In) -> Json:
    if query := node.args.get("query"):
        return subqueries.member(scope, unwrap(node.this), query)
    if not node.expressions:
        return truth(False)
    equal = [comparison(scope, node.this, "=", item) for item in node.expressions]
    return merged(equal, ["="] * len(equal), "in") or any_of(*equal)


def between(scope: Scope, node: exp.Between) -> Json:
    def within(low: Node, high: Node) -> Json:
        ends = [comparison(scope, node.this, ">=", low), comparison(scope, node.this, "<=", high)]
        return merged(ends, [">=", "<="], "between") or all_of(*ends)

    low, high = node.args["low"], node.args["high"]
    return any_of(within(low, high), within(high, low)) if node.args.get("symmetric") else within(low, high)


def same(scope: Scope, left: Term, right: Term) -> Json:
    both_null = all_of(test(left, "is_null"), test(right, "is_null"))
    return any_of(is_true(compare(scope, left, "=", right)), both_null)


def identity(scope: Scope, node: Node) -> Json:
    other = node.expression
    if isinstance(other, exp.Null):
        return test(scope.term(node.this), "is_null")
    if isinstance(other, exp.Boolean):
        holds = scope.condition(node.this)
        return is_true(holds if other.this else negate(holds))
    return same(scope, scope.term(node.this), scope.term(other))


def pattern(scope: Scope, node: Node, escape: str | None = None) -> Json:
    every, over = quantifier(node.expression) or (True, None)
    items = [node.expression] if over is None else listed(over)
    if items is None:
        raise Untranslatable("patterns from a subquery")
    found = [patterns.matches(scope, node, unwrap(item), escape) for item in items]
    return connect("and" if every else "or", map(negate, found) if node.args.get("negate") else found)


def condition(scope: Scope, node: Node) -> Json:
    node = unwrap(node)
    if id(node) in scope.computed or not isinstance(node, PREDICATES):
        term = scope.term(node)
        if term.type == "null":
            return unknown()
        term = to_boolean(scope, term)
        return test(term, "=", True) if term.constant is None else truth(bool(term.constant))
    if isinstance(node, exp.And | exp.Or):
        return connect(node.key, (scope.condition(part) for part in operands(node, type(node))))
    if isinstance(node, exp.Not):
        if isinstance(node.this, exp.In) and node.this.args.get("query"):
            scope.lenient(subqueries.NULL_IN_LIST)
        return negate(scope.condition(node.this))
    if type(node) in OPERATORS:
        return comparison(scope, node.this, OPERATORS[type(node)], node.expression)
    if isinstance(node, exp.In):
        return membership(scope, node)
    if isinstance(node, exp.Between):
        return between(scope, node)
    if isinstance(node, exp.Exists):
        return subqueries.exists(scope, node.this)
    if isinstance(node, exp.Escape):
        return pattern(scope, node.this, node.expression.name)
    if isinstance(node, PATTERNS):
        return pattern(scope, node)
    holds = identity(scope, node)
    return negate(holds) if node.args.get("negate") or isinstance(node, exp.NullSafeNEQ) else holds
