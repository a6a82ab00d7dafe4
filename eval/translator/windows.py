"""Window functions and their frames."""

import math
from dataclasses import replace

from sqlglot import exp

from translator import numbers
from translator.aggregates import aggregate, dissect
from translator.conversion import alike, settled
from translator.scope import Scope
from translator.syntax import AGGREGATES, Node
from translator.terms import Json, Term, Untranslatable, call, cases, test, value

UNORDERED_WINDOW = "a window may number tied rows in any order"
MOST_PRECEDING = 1_000_000
NO_ORDER = [{"value": 1}]


def sort_entry(term: Term, ordered: Node) -> Json:
    direction = {"direction": "desc"} if ordered.args.get("desc") else {}
    return settled(term).json | direction | ({"nulls": "first"} if ordered.args.get("nulls_first") else {})


def backwards(sort: list[Json]) -> list[Json]:
    directions = ["asc" if entry.get("direction") == "desc" else "desc" for entry in sort]
    return [
        entry | {"direction": direction, "nulls": "last" if entry.get("nulls") == "first" else "first"}
        for entry, direction in zip(sort, directions, strict=True)
    ]


def clause(scope: Scope, window: Node, key: str) -> object:
    """A window's own clause, or that of the named window which it extends."""
    if own := window.args.get(key):
        return own
    base = window.alias.lower()
    named = scope.select.args.get("windows") or [] if scope.select and base else []
    return next((clause(scope, each, key) for each in named if each.name.lower() == base), None)


def offset_of(spec: Node, end: str) -> float:
    """An end of the frame, in rows after the current one."""
    bound = spec.args.get(end) or "CURRENT ROW"
    sign = -1 if str(spec.args.get(f"{end}_side")).upper() == "PRECEDING" else 1
    if isinstance(bound, str):
        return sign * math.inf if bound.upper() == "UNBOUNDED" else 0
    if str(spec.args.get("kind")).upper() != "ROWS" or not bound.is_int or spec.args.get("exclude"):
        raise Untranslatable("a window frame by range of values")
    return sign * int(bound.name)


def framed(partition: Json, sort: list[Json], start: float, end: float, by_rows: bool) -> Json:
    if (start, end) == (-math.inf, math.inf) or (not sort and not by_rows):
        return partition
    if end != 0:
        return framed(partition, backwards(sort), -end, 0, by_rows)
    rows = {"preceding": int(min(-start, MOST_PRECEDING))} if by_rows else {}
    return partition | {"sort": sort or NO_ORDER} | rows


def windowed(over: Json, function: str, like: Term, *args: Term | int) -> Term:
    return Term(
        call(function, like.type, *args).json | {"over": over or {"all": True}}, like.type, like.width, like.is_key
    )


def over_frame(scope: Scope, node: Node, partition: Json, sort: list[Json], frame: tuple[float, float, bool]) -> Term:
    start, end, by_rows = frame
    if 0 in (start, end) or (start, end) == (-math.inf, math.inf):
        return aggregate(scope, node, framed(partition, sort, start, end, by_rows))
    found = dissect(node)
    if found.name not in ("sum", "count", "avg") or found.filter:
        raise Untranslatable("a window frame that does not end at the current row")

    # A plan's frame ends at the current row, so any other is a sum or a difference of such frames.
    def piece(name: str, first: float, last: float) -> Term:
        part = aggregate(
            scope,
            exp.Anonymous(this=name, expressions=[each.copy() for each in found.args]),
            framed(partition, sort, first, last, True),
        )
        return call("coalesce", part.type, part, 0, width=part.width)

    def total(name: str) -> Term:
        if end < 0:
            return numbers.subtract(piece(name, start, 0), piece(name, end + 1, 0))
        if start > 0:
            return numbers.subtract(piece(name, 0, end), piece(name, 0, start - 1))
        return numbers.subtract(numbers.add(piece(name, start, 0), piece(name, 0, end)), piece(name, 0, 0))

    if found.name == "avg":
        return numbers.divide(total("sum"), total("count"))
    return total("count") if found.name == "count" else cases([(test(total("count"), ">", 0), total("sum"))])


def neighbour(scope: Scope, name: str, args: list[Term], over: Json) -> Term:
    distance = args[1].constant if len(args) > 1 else 1
    if not isinstance(distance, int):
        raise Untranslatable(f"{name} by a computed distance")
    if distance < 0:
        name, distance = "lead" if name == "lag" else "lag", -distance
    count = [] if distance == 1 else [distance]
    found = windowed(over, name, args[0], args[0], *count)
    if len(args) < 3 or args[2].type == "null":
        return found
    found, default = alike(scope, [found, args[2]])
    return cases([(test(windowed(over, name, value(1), 1, *count), "is_null"), default)], found)


def window(scope: Scope, node: exp.Window) -> Term:
    keys, order, spec = (clause(scope, node, key) for key in ("partition_by", "order", "spec"))
    partition: Json = {"partition_by": [scope.term(key).json for key in keys]} if isinstance(keys, list) else {}
    sort = (
        [sort_entry(scope.term(each.this), each) for each in order.expressions] if isinstance(order, exp.Order) else []
    )
    frame = (-math.inf, 0.0, False)
    if isinstance(spec, exp.WindowSpec):
        frame = (offset_of(spec, "start"), offset_of(spec, "end"), str(spec.args.get("kind")).upper() == "ROWS")
    found = dissect(node.this)
    if found.name in AGGREGATES:
        return over_frame(scope, node.this, partition, sort, frame)

    over = partition | {"sort": sort or NO_ORDER}
    args = [scope.term(argument) for argument in found.args]
    counter = replace(value(1), width=8)
    if found.name in ("rank", "dense_rank"):
        return windowed(over, found.name, counter)
    if found.name == "percent_rank":
        return windowed(over, found.name, value(0.5))
    if found.name == "cume_dist":
        return numbers.divide(windowed(over, "count", counter), windowed(partition, "count", counter))
    scope.lenient(UNORDERED_WINDOW)
    if found.name in ("row_number", "ntile"):
        return windowed(over, found.name, counter, *args)
    if found.name in ("lag", "lead"):
        return neighbour(scope, found.name, args, over)
    if found.name == "first_value" and frame[0] == -math.inf:
        return windowed(over, found.name, args[0], args[0])
    if found.name == "last_value" and frame[1] == math.inf:
        return windowed(over | {"sort": backwards(over["sort"])}, "first_value", args[0], args[0])
    if found.name == "last_value" and frame[1] == 0:
        return args[0]
    raise Untranslatable(f"the window function {found.name}")
