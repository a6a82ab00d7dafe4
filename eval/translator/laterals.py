"""LATERAL, where the subquery has one row at most. Each of its columns is then a subquery as a value."""

from sqlglot import exp

from translator.rewrites import output_name, selected
from translator.syntax import Node, aggregates_of, conjuncts
from translator.terms import Untranslatable


def only_column(query: exp.Select, entry: Node) -> exp.Subquery:
    single = query.copy()
    for ordered in single.args["order"].expressions if single.args.get("order") else []:
        ordered.set("this", selected(single, ordered.this).copy())
    single.set("expressions", [entry.unalias().copy()])
    return single.subquery()


def inline(select: exp.Select, join: exp.Join) -> None:
    lateral = join.this
    query = lateral.this.unnest()
    if not isinstance(query, exp.Select) or conjuncts(join.args.get("on")):
        raise Untranslatable("LATERAL with a condition or a function")
    folds = bool(aggregates_of(query)) and not query.args.get("group")
    if not folds and not (query.args.get("limit") and query.args["limit"].expression == exp.Literal.number(1)):
        raise Untranslatable("LATERAL with several rows")
    join.pop()
    names = [name.lower() for name in lateral.alias_column_names] or map(output_name, query.expressions)
    entries = dict(zip(names, query.expressions, strict=False))
    for column in list(select.find_all(exp.Column)):
        name, table = column.name.lower(), column.table.lower()
        is_own = table == lateral.alias.lower() if table else column.parent_select is select
        if is_own and name in entries:
            subquery = only_column(query, entries[name])
            column.replace(
                exp.Alias(this=subquery, alias=exp.to_identifier(name)) if column.parent is select else subquery
            )
    if join.side != "LEFT" and (not folds or query.args.get("having")):
        select.where(exp.Exists(this=query.copy()), copy=False)


def inline_laterals(select: exp.Select) -> None:
    for join in list(select.args.get("joins") or []):
        if isinstance(join.this, exp.Lateral):
            if select.is_star:
                raise Untranslatable("LATERAL under SELECT *")
            inline(select, join)
