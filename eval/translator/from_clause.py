"""FROM: its tables, and the joins that a plan has to build from inner and left ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlglot import exp

from translator.joins import Tables, arrange
from translator.outputs import selecting
from translator.schema import Column
from translator.scope import Planned, Scope, Source
from translator.series import series
from translator.syntax import Node, conjuncts, function_name
from translator.terms import Term, Untranslatable, all_of, test, value

Extra = Callable[[], Term]


def renamed(source: Source, names: Sequence[str]) -> Source:
    """After `AS t(a, b)`."""
    columns = list(source.resource.columns.items())
    listed = {name.lower(): column for name, (_, column) in zip(names, columns, strict=False)}
    resource = replace(source.resource, columns=listed | dict(columns[len(names) :]), relations=[])
    return replace(source, resource=resource) if names else source


def values_query(node: exp.Values) -> Node:
    def row(items: list[Node]) -> exp.Select:
        return exp.select(*(exp.alias_(item.copy(), f"column{index}") for index, item in enumerate(items, 1)))

    rows = [row(each.expressions) for each in node.expressions]
    return rows[0] if len(rows) == 1 else exp.union(*rows, distinct=False)


def open_table(scope: Scope, node: Node) -> Source:
    alias = node.alias_or_name.lower()
    if isinstance(node, exp.Subquery):
        source = scope.step(alias, node.this)
    elif isinstance(node, exp.Values):
        source = scope.step(alias, values_query(node))
    elif not isinstance(node, exp.Table):
        raise Untranslatable(f"SQL's {node.key} in FROM")
    elif function_name(node.this) == "generate_series":
        source = series(scope, alias or "generate_series", node.this.expressions)
    elif not node.db and node.name.lower() in scope.ctes:
        source = scope.ctes[node.name.lower()]()
    else:
        schema = scope.translation.schema
        resource = schema.get(f"{node.db}.{node.name}".lower()) or schema.get(node.name.lower())
        if resource is None:
            raise Untranslatable("a table or table function that the drafted policy does not have")
        source = Source(alias, resource)
    # Every table needs a name of its own, for the conditions that USING stands for.
    alias = alias or f"table {len(scope.sources)}"
    return renamed(replace(source, alias=alias, merged=set()), node.alias_column_names)


def all_rows(scope: Scope, tables: Tables, extras: Sequence[Extra] = ()) -> Planned:
    """A plan that selects every column of these tables, then the extras."""
    root, clauses = arrange(replace(scope, select=None), tables)
    outputs = [(f"{source.alias}_{name}", source.column(name)) for source, name in held_columns(scope, tables)]
    return selecting(clauses, outputs + [("extra", extra()) for extra in extras], root)


def held_columns(scope: Scope, tables: Tables) -> list[tuple[Source, str]]:
    members = [source for source in scope.sources if source.holder() in (*tables.inner, *tables.optional)]
    return [(source, name) for source in members for name, column in source.resource.columns.items() if column.name]


def move_into_step(scope: Scope, tables: Tables, planned: Planned) -> tuple[Source, list[Column]]:
    """From here on, the tables are read through a step with the plan of `all_rows`. Gives the step, and its extras."""
    held = held_columns(scope, tables)
    step = scope.translation.add_step("joined", planned)
    for (source, name), (_, column) in zip(held, planned.outputs, strict=False):
        source.resource = replace(source.resource, columns=source.resource.columns | {name: column})
        source.host = step
    return step, [column for _, column in planned.outputs[len(held) :]]


def one_table(scope: Scope, tables: Tables) -> Source:
    if len(tables.inner) == 1 and not tables.optional and not tables.conditions:
        return tables.inner[0]
    return move_into_step(scope, tables, all_rows(scope, tables))[0]


def full_join(scope: Scope, left: Tables, right: Source, on: list[Node]) -> Source:
    """The left join, and then the right rows that found no partner."""
    marked, (marker,) = move_into_step(scope, left, all_rows(scope, left, [lambda: value(1)]))
    both = Tables([marked], {right: on})
    planned = all_rows(scope, both)
    lonely = all_rows(scope, Tables([right], {marked: on}))
    missing = test(Term({"column": f"{marked.prefix}{marker.name}"}, "integer"), "is_null")
    planned.plan["combine"] = [{"operator": "union_all", "plan": lonely.plan | {"filters": all_of(missing)}}]
    return move_into_step(scope, both, planned)[0]


def using(scope: Scope, join: exp.Join, earlier: list[Source], joined: Source) -> list[Node]:
    names = [name.name.lower() for name in join.args.get("using") or []]
    if join.method == "NATURAL":
        names = [name for name in joined.resource.columns if any(name in each.resource.columns for each in earlier)]
    conditions: list[Node] = []
    for name in names:
        source = next(each for each in earlier if name in each.resource.columns and name not in each.merged)
        left = scope.coalesced.get(name) or exp.column(name, source.alias)
        right = exp.column(name, joined.alias)
        conditions.append(exp.EQ(this=left.copy(), expression=right))
        joined.merged.add(name)
        if join.side in ("RIGHT", "FULL"):
            scope.coalesced[name] = exp.Anonymous(this="coalesce", expressions=[left.copy(), right.copy()])
    return conditions


def read_item(scope: Scope, node: Node) -> Tables:
    while isinstance(node, exp.Subquery) and isinstance(node.this, exp.Table | exp.Subquery) and not node.alias:
        if node.args.get("joins"):
            break
        node = node.this
    scope.sources.append(open_table(scope, node))
    return read_joins(scope, Tables([scope.sources[-1]]), node.args.get("joins") or [])


def read_joins(scope: Scope, tables: Tables, joins: list[exp.Join]) -> Tables:
    for join in joins:
        earlier = list(scope.sources)
        joined = read_item(scope, join.this)
        on = conjuncts(join.args.get("on")) + using(scope, join, earlier, scope.sources[len(earlier)])
        if join.side == "LEFT":
            tables.optional[one_table(scope, joined)] = on
        elif join.side == "RIGHT":
            joined.optional[one_table(scope, tables)] = on
            tables = joined
        elif join.side == "FULL":
            tables = Tables([full_join(scope, tables, one_table(scope, joined), on)])
        else:
            conditions = tables.conditions + joined.conditions + on
            tables = Tables(tables.inner + joined.inner, tables.optional | joined.optional, conditions)
    return tables


def read_from(scope: Scope, select: exp.Select) -> Tables:
    """Fills the scope with the tables, and gives them with the conditions of ON and WHERE."""
    if select.args.get("laterals"):
        raise Untranslatable("SQL's lateral in FROM")
    if clause := select.args.get("from_"):
        tables = read_joins(scope, read_item(scope, clause.this), select.args.get("joins") or [])
    else:
        tables = Tables([scope.translation.one_row()])
    if where := select.args.get("where"):
        tables.conditions = tables.conditions + conjuncts(where.this)
    return tables
