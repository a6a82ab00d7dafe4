"""generate_series. A plan makes rows only by `fill`, so this fills days, and counts the series' steps by them."""

from sqlglot import exp

from translator import intervals, numbers
from translator.conversion import settled, to_calendar, to_datetime
from translator.outputs import from_step
from translator.scope import Scope, Source
from translator.syntax import Node, function_name
from translator.terms import NUMERIC, Term, Untranslatable, all_of, any_of, call, test, value

ORIGIN = "2000-01-01"


def counter(scope: Scope, bounds: Source, last: Term) -> tuple[Source, Term]:
    """A step with a row for each number from 0 to `last`, which is a term of `bounds`."""
    add_step = scope.translation.add_step
    ends = [from_step(bounds, [("day", call("add_days", "date", ORIGIN, end))]) for end in (value(0), last)]
    ends[0].plan |= {"filters": test(last, ">=", 0)}
    ends[0].plan["combine"] = [{"operator": "union_all", "plan": ends[1].plan | {"filters": test(last, ">=", 0)}}]
    both = add_step("ends", ends[0])
    day = both.column("day")
    days = add_step("days", from_step(both, group_by=[day.json | {"bucket": "day", "fill": True}]))
    return days, call("days_between", "integer", ORIGIN, days.column("day"), width=4)


def over_bounds(scope: Scope, name: str, bounds: Source, step: Term) -> Source:
    """`bounds` is one row with `start` and `stop`."""
    start, stop = bounds.column("start"), bounds.column("stop")
    size = step
    if start.type in NUMERIC:
        span = numbers.subtract(stop, start)
    elif (step := intervals.to_interval(step)).parts.keys() == {"months"}:
        span, size = numbers.add(call("months_between", "integer", start, stop), 1), step.parts["months"]
    else:
        span, size = call("seconds_between", "number", start, stop), step
    # As aggregates these are computed once. Otherwise each use would repeat their terms, and the plan grow too large.
    known = [("start", start), ("stop", stop), ("last", call("floor", "integer", numbers.divide(span, size)))]
    once = from_step(bounds, [(label, call("max", term.type, term)) for label, term in known])
    bounds = scope.translation.add_step("bounds", once)
    days, index = counter(scope, bounds, bounds.column("last"))
    bounds.prefix = "bounds."
    start, stop = bounds.column("start"), bounds.column("stop")
    if start.type in NUMERIC:
        item = numbers.add(start, numbers.multiply(index, step))
    else:
        item = intervals.shift(to_datetime(start), intervals.scaled(step, index))
        start, stop = to_datetime(start), to_datetime(stop)
    rising = all_of(test(item, "<=", stop), test(item, ">=", start))
    falling = all_of(test(item, ">=", stop), test(item, "<=", start))
    join = [{"resource": bounds.resource.name, "as": "bounds"}]
    return scope.translation.add_step(name, from_step(days, [(name, item)], join=join, filters=any_of(rising, falling)))


def series(scope: Scope, name: str, args: list[Node], around: exp.Select | None = None) -> Source:
    """`around` is the query that selects the series, whose aggregates may be the bounds."""
    query = around.copy() if around else exp.Select()
    query.set(
        "expressions", [exp.alias_(bound.copy(), alias) for bound, alias in zip(args, ("start", "stop"), strict=False)]
    )
    for clause in ("order", "limit", "offset", "with_"):
        query.set(clause, None)
    bounds = scope.step("bounds", query)
    if not bounds.single_row:
        raise Untranslatable("a series for each row")
    if len(args) > 2 and "string" in (bounds.column("start").type, bounds.column("stop").type):
        typed = [(end, settled(to_calendar(bounds.column(end)))) for end in ("start", "stop")]
        bounds = scope.translation.add_step("bounds", from_step(bounds, typed))
    return over_bounds(scope, name, bounds, scope.sibling().term(args[2]) if len(args) > 2 else value(1))


def selected_series(select: exp.Select) -> Node | None:
    calls = (
        node for entry in select.expressions for node in entry.walk(prune=lambda each: isinstance(each, exp.Query))
    )
    return next((node for node in calls if function_name(node) == "generate_series"), None)
