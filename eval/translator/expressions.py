"""SQL's expressions as a plan's terms."""

from sqlglot import exp

from translator import arithmetic, conversion, dates, functions, intervals, sqlite_dates, subqueries, texts
from translator.aggregates import aggregate
from translator.conditions import PREDICATES
from translator.scope import Scope
from translator.syntax import Node, function_name, is_aggregate, unwrap
from translator.terms import Term, Untranslatable, cases, negate, null, value
from translator.windows import window


def column(scope: Scope, node: exp.Column) -> Term:
    if found := scope.read(node):
        return found
    # SQLite reads a quoted name that no column has as text.
    if scope.sqlite and not node.table and node.this.args.get("quoted"):
        return value(node.name)
    raise Untranslatable("a name that is no column here, as in a derived table that reads an outer row")


def constant(node: Node) -> Term | None:
    if isinstance(node, exp.Literal):
        return value(node.name if node.is_string else int(node.name) if node.name.isdigit() else float(node.name))
    if isinstance(node, exp.Boolean):
        return value(bool(node.this))
    if isinstance(node, exp.Null):
        return null()
    if isinstance(node, exp.CurrentDate):
        return dates.today()
    return dates.now() if isinstance(node, exp.CurrentTimestamp | exp.Localtimestamp) else None


def interval(scope: Scope, node: exp.Interval) -> Term:
    amount, unit = scope.term(node.this), node.text("unit")
    if amount.constant is not None:
        return intervals.parse(f"{amount.constant} {unit}".strip())
    return intervals.of_unit(amount, unit)


def special_call(scope: Scope, node: Node) -> Term | None:
    """Functions with a syntax of their own."""

    def call(name: str, *keys: str) -> Term:
        return functions.scalar_call(scope, name, [node.args[key] for key in keys if node.args.get(key)])

    if isinstance(node, exp.Cast):
        built = node.to.is_type("interval") and sqlite_dates.computed_interval(scope, node.this)
        return built or conversion.cast(scope, scope.term(node.this), node.to)
    if isinstance(node, exp.Extract):
        return dates.part(dates.unit_name(node.name), scope.term(node.expression))
    if isinstance(node, exp.Substring):
        return call("substr", "this", "start", "length")
    if isinstance(node, exp.StrPosition):
        return call("strpos", "this", "substr")
    if isinstance(node, exp.Trim):
        name = {"LEADING": "ltrim", "TRAILING": "rtrim"}.get(str(node.args.get("position")).upper(), "trim")
        return call(name, "this", "expression")
    if isinstance(node, exp.Case):
        branches = [(each.this, each.args["true"]) for each in node.args["ifs"]]
        return functions.case_of(scope, branches, node.args.get("default"), node.this)
    return None


def term(scope: Scope, node: Node) -> Term:
    node = unwrap(node)
    if id(node) in scope.computed:
        return scope.computed[id(node)]
    if isinstance(node, exp.Column):
        return column(scope, node)
    if isinstance(node, exp.Query):
        return subqueries.scalar(scope, node)
    if isinstance(node, exp.Window):
        return window(scope, node)
    if isinstance(node, exp.Filter | exp.WithinGroup) and is_aggregate(node.find(exp.Anonymous, bfs=False) or node):
        return aggregate(scope, node)
    if isinstance(node, exp.Anonymous):
        if is_aggregate(node):
            return aggregate(scope, node)
        return functions.scalar_call(scope, function_name(node), node.expressions)
    if isinstance(node, arithmetic.OPERATORS):
        return arithmetic.operate(scope, node)
    if isinstance(node, exp.Neg):
        return arithmetic.negated(scope, scope.term(node.this))
    if isinstance(node, exp.DPipe):
        return texts.concat(scope, [scope.term(piece) for piece in sqlite_dates.pieces_of(node)])
    if isinstance(node, exp.Interval):
        return interval(scope, node)
    if isinstance(node, PREDICATES):
        holds = scope.condition(node)
        yes, no = (1, 0) if scope.sqlite else (True, False)
        return cases([(holds, yes), (negate(holds), no)])
    in_utc = isinstance(node, exp.AtTimeZone) and node.args["zone"].name.upper() == "UTC"
    if in_utc or isinstance(node, exp.Collate):
        return scope.term(node.this)
    if found := constant(node) or special_call(scope, node):
        return found
    raise Untranslatable(f"SQL's {function_name(node.this) if isinstance(node, exp.WithinGroup) else node.key}")
