"""GROUP BY, and what SQLite lets a grouped query read besides its keys."""

from collections.abc import Iterator
from functools import partial

from sqlglot import exp

from translator.aggregates import dissect
from translator.conversion import settled
from translator.from_clause import all_rows, move_into_step
from translator.joins import Tables
from translator.scope import Scope
from translator.syntax import Node, after_grouping, aggregates_of, is_aggregate, unwrap, with_modifiers
from translator.terms import Json, Term, value
from translator.windows import NO_ORDER, windowed

UNGROUPED = "a column is neither grouped nor aggregated"


def key_nodes(select: exp.Select) -> list[Node]:
    """The keys, with positions replaced by what they name."""
    group = select.args.get("group")
    keys = [unwrap(key) for key in group.expressions] if group else []
    keys = [item for key in keys for item in (key.expressions if isinstance(key, exp.Tuple) else [key])]
    return [select.expressions[int(key.name) - 1].unalias() if key.is_int else key for key in keys]


def keys_of(scope: Scope, select: exp.Select) -> list[Json]:
    keys = [settled(scope.term(node)).json for node in key_nodes(select)]
    return [key for index, key in enumerate(keys) if key not in keys[:index]]


def loose_columns(scope: Scope, node: Node, keys: list[Node]) -> Iterator[exp.Column]:
    """The columns of this level under `node` that are outside every key and aggregate."""
    if isinstance(node, exp.Query) or node in keys or is_aggregate(node):
        return
    if isinstance(node, exp.Filter) and is_aggregate(node.this):
        return
    if not isinstance(node, exp.Column):
        for child in node.iter_expressions():
            yield from loose_columns(scope, child, keys)
        return
    source = scope.find(node)
    sorts_by_alias = isinstance(node.parent, exp.Ordered) and scope.aliased(node)
    grouped = any(scope.find(key) is source and key.name.lower() == node.name.lower() for key in keys)
    if source and not sorts_by_alias and not grouped:
        yield node


def group_loose_columns(scope: Scope, select: exp.Select) -> None:
    """SQLite takes such a column from any row of the group. Grouping by it too is the same if all rows agree."""
    keys = key_nodes(select)
    if not scope.sqlite or not (keys or aggregates_of(select)):
        return
    keys += [expression for key in keys if not scope.find(key) and (expression := scope.aliased(key))]
    for column in [column for clause in after_grouping(select) for column in loose_columns(scope, clause, keys)]:
        scope.lenient(UNGROUPED)
        select.group_by(column.copy(), copy=False)


def mark_first_values(scope: Scope, select: exp.Select, tables: Tables) -> Tables:
    """For sum(DISTINCT x) and its like, a step numbers the repeats of each value, and the aggregate takes the first."""
    calls = [dissect(with_modifiers(node)) for node in aggregates_of(select)]
    calls = [each for each in calls if each.distinct and each.name not in ("count", "min", "max")]
    if not calls:
        return tables

    def repeat(argument: Node, condition: Node | None) -> Term:
        parts = [scope.term(node).json for node in (argument, condition) if node]
        return windowed({"partition_by": keys_of(scope, select) + parts, "sort": NO_ORDER}, "row_number", value(1))

    extras = [partial(repeat, each.args[0], each.filter) for each in calls]
    step, numbers = move_into_step(scope, tables, all_rows(scope, tables, extras))
    for each, number in zip(calls, numbers, strict=True):
        scope.computed[id(each.args[0].parent)] = Term({"column": number.name}, "integer")
    return Tables([step])
