"""GROUP BY, and what SQLite lets a grouped query read besides its keys."""

from collections.abc import Iterator
from functools import partial

from sqlglot import exp

from translator import numbers
from translator.aggregates import Call, dissect
from translator.conversion import narrowest, settled
from translator.from_clause import Extra, all_rows, move_into_step
from translator.joins import Tables
from translator.scope import Scope
from translator.syntax import Node, after_grouping, aggregates_of, is_aggregate, unwrap, with_modifiers
from translator.terms import Json, Term, cases, test, value
from translator.windows import NO_ORDER, sort_entry, windowed

UNGROUPED = "a column is neither grouped nor aggregated"


def key_nodes(select: exp.Select) -> list[Node]:
    """The keys, with positions replaced by what they name."""
    group = select.args.get("group")
    keys = [unwrap(key) for key in group.expressions] if group else []
    keys = [item for key in keys for item in (key.expressions if isinstance(key, exp.Tuple) else [key])]
    return [select.expressions[int(key.name) - 1].unalias() if key.is_int else key for key in keys]


def keys_of(scope: Scope, select: exp.Select) -> list[Json]:
    keys = [settled(narrowest(scope.term(node))).json for node in key_nodes(select)]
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


def group_loose_columns(scope: Scope, select: exp.Select, unread: bool) -> None:
    """SQLite takes such a column from any row of the group. Grouping by it too is the same if all rows agree.

    The columns of an inner `SELECT *` are mostly `unread`, so they must not split the groups.
    """
    keys = key_nodes(select)
    if not scope.sqlite or not (keys or aggregates_of(select)):
        return
    if not keys:
        select.set("order", None)
    keys += [expression for key in keys if not scope.find(key) and (expression := scope.aliased(key))]
    for column in [column for clause in after_grouping(select) for column in loose_columns(scope, clause, keys)]:
        scope.lenient(UNGROUPED)
        if unread and column.parent is select:
            column.replace(exp.alias_(exp.Anonymous(this="min", expressions=[column.copy()]), column.name))
        else:
            select.group_by(column.copy(), copy=False)


def mark(scope: Scope, select: exp.Select, found: Call, frequency: Term | None) -> Term:
    """1 on the rows that the aggregate is to read."""
    keys = keys_of(scope, select) + ([scope.term(found.filter).json] if found.filter else [])
    if not found.order or found.distinct:
        over = {"partition_by": [*keys, scope.term(found.args[0]).json], "sort": NO_ORDER}
        return windowed(over, "row_number", value(1))
    if frequency:
        return windowed({"partition_by": keys, "sort": [frequency.json | {"direction": "desc"}]}, "rank", value(1))
    values, group = scope.term(found.order[0].this), {"partition_by": keys}
    so_far = windowed(group | {"sort": [sort_entry(values, found.order[0])]}, "count", value(1), values)
    needed = numbers.multiply(windowed(group, "count", value(1), values), scope.term(found.args[0]))
    return cases([(test(so_far, ">=", needed), 1)])


def frequency_of(scope: Scope, select: exp.Select, found: Call) -> Term:
    assert found.order
    values = scope.term(found.order[0].this)
    keys = keys_of(scope, select) + ([scope.term(found.filter).json] if found.filter else [])
    return windowed({"partition_by": [*keys, values.json]}, "count", value(1), values)


def mark_rows(scope: Scope, select: exp.Select, tables: Tables) -> Tables:
    """sum(DISTINCT x), percentile_disc and mode are plain aggregates over some rows, which a step marks."""
    calls = [found for node in aggregates_of(select) if (found := dissect(with_modifiers(node))).reads_marked_rows]

    def add_columns(extras: list[Extra]) -> list[Term]:
        nonlocal tables
        if not extras:
            return []
        step, columns = move_into_step(scope, tables, all_rows(scope, tables, extras))
        tables = Tables([step])
        return [Term({"column": column.name}, "integer") for column in columns]

    frequencies = add_columns([partial(frequency_of, scope, select, each) for each in calls if each.name == "mode"])
    marks = [partial(mark, scope, select, each, frequencies.pop(0) if each.name == "mode" else None) for each in calls]
    for each, column in zip(calls, add_columns(list(marks)), strict=True):
        scope.marks[id(each.node)] = column
    return tables
