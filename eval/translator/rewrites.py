"""Clauses that a plan lacks, restated in SQL that it can follow."""

import itertools
from typing import cast

from sqlglot import exp

from translator.syntax import Node, function_name, is_aggregate, own_nodes, unwrap

GROUPINGS = (exp.Rollup, exp.Cube, exp.GroupingSets)


def output_name(entry: Node) -> str:
    if isinstance(entry, exp.Alias | exp.Column) or entry.alias:
        return entry.alias_or_name.lower()
    if isinstance(entry, exp.Cast | exp.Paren | exp.Window | exp.Filter | exp.WithinGroup):
        return output_name(entry.this)
    return function_name(entry) or "value"


def selected(select: exp.Select, key: Node) -> Node:
    """What a sort key stands for: an entry of select by position or name, or else itself."""
    key = unwrap(key)
    if key.is_int:
        return cast(Node, select.expressions[int(key.name) - 1].unalias())
    if isinstance(key, exp.Column) and not key.table:
        named = (entry for entry in select.expressions if output_name(entry) == key.name.lower())
        return next((entry.unalias() for entry in named), key)
    return key


def ranked(select: exp.Select, function: str, partition: list[Node], most: int) -> exp.Select:
    """Keeps the rows whose rank in the query's own order is at most `most`."""
    inner = select.copy()
    order = inner.args.get("order")
    entries = list(order.expressions) if order else []
    for entry in entries:
        entry.set("this", selected(inner, entry.this).copy())
    keys = [selected(inner, key).copy() for key in partition]
    rank = exp.Window(this=exp.Anonymous(this=function), partition_by=keys, order=order and order.copy())
    outputs = [entry.unalias() for entry in inner.expressions] + [entry.this for entry in entries] + [rank]
    names = [output_name(entry) for entry in inner.expressions]
    for group in inner.args["group"].expressions if inner.args.get("group") else []:
        group.replace(selected(inner, group).copy())
    inner.set("expressions", [exp.alias_(each.copy(), f"_{index}") for index, each in enumerate(outputs)])
    for clause in ("distinct", "order", "limit", "offset"):
        inner.set(clause, None)
    outer = exp.select(*(exp.alias_(exp.column(f"_{index}"), name) for index, name in enumerate(names)))
    for index, entry in enumerate(entries, len(names)):
        entry.set("this", exp.column(f"_{index}"))
    outer.set("order", order)
    outer.set("offset", select.args.get("offset"))
    return outer.from_(inner.subquery("ranked")).where(exp.column(f"_{len(outputs) - 1}") <= most)


def key_sets(key: Node) -> list[list[Node]]:
    def items(node: Node) -> list[Node]:
        return list(node.expressions) if isinstance(node, exp.Tuple) else [unwrap(node)]

    parts = [items(part) for part in key.expressions]
    if isinstance(key, exp.Rollup):
        return [list(itertools.chain(*parts[:size])) for size in range(len(parts), -1, -1)]
    if isinstance(key, exp.Cube):
        chosen = (choice for size in range(len(parts) + 1) for choice in itertools.combinations(parts, size))
        return [list(itertools.chain(*choice)) for choice in chosen]
    return parts if isinstance(key, exp.GroupingSets) else [items(key)]


def grouping_sets(select: exp.Select) -> Node:
    """One query for each set of keys, in which the other keys are null."""
    choices = itertools.product(*map(key_sets, select.args["group"].expressions))
    sets = [[selected(select, key) if key.is_int else key for part in choice for key in part] for choice in choices]
    every_key = [key for keys in sets for key in keys]
    queries = []
    for keys in sets:
        query = select.copy()
        for node in list(own_nodes(*query.expressions, query.args.get("having"))):
            if function_name(node) == "grouping":
                flags = "".join("0" if key in keys else "1" for key in node.expressions)
                node.replace(exp.Literal.number(int(flags, 2)))
            elif node in every_key and node not in keys and not any(map(is_aggregate, ancestors(node))):
                node.replace(exp.alias_(exp.null(), output_name(node)) if node.parent is query else exp.null())
        query.set("group", exp.Group(expressions=[key.copy() for key in keys]) if keys else None)
        for clause in ("order", "limit", "offset"):
            query.set(clause, None)
        queries.append(query)
    union = exp.union(*queries, distinct=False) if len(queries) > 1 else queries[0]
    for clause in ("order", "limit", "offset"):
        union.set(clause, select.args.get(clause))
    return union


def ancestors(node: Node) -> list[Node]:
    return [node.parent, *ancestors(node.parent)] if node.parent and not isinstance(node.parent, exp.Query) else []


def restated(select: exp.Select) -> Node | None:
    """The query without DISTINCT ON, WITH TIES or grouping sets, if it has one of them."""
    distinct, limit, group = (select.args.get(clause) for clause in ("distinct", "limit", "group"))
    if distinct and distinct.args.get("on"):
        query = ranked(select, "row_number", distinct.args["on"].expressions, 1)
        query.set("limit", limit)
        return query
    options = limit and limit.args.get("limit_options")
    if limit and options and options.args.get("with_ties"):
        return ranked(select, "rank", [], int(limit.args["count"].name) if limit.args.get("count") else 1)
    if group and any(isinstance(key, GROUPINGS) for key in group.expressions):
        return grouping_sets(select)
    return None
