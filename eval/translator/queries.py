"""Whole queries: WITH, SELECT and set operations."""

from dataclasses import replace
from functools import cache, partial

from sqlglot import exp

from translator import grouping, rewrites
from translator.conversion import common_type, convert, settled
from translator.from_clause import read_from, renamed, values_query
from translator.joins import Tables, arrange
from translator.laterals import inline_laterals
from translator.outputs import columns_of, from_step, selecting
from translator.rewrites import output_name
from translator.scope import Planned, Scope, Source
from translator.series import selected_series, series
from translator.syntax import Node, aggregates_of, unwrap
from translator.terms import NUMERIC, Json, Term, Untranslatable, call, null, truth, value
from translator.windows import NO_ORDER, sort_entry, windowed

SORTED_BY_HIDDEN = "distinct rows are sorted by something that is not selected"


def with_ctes(scope: Scope, node: Node) -> Scope:
    """A common table becomes a step when it is first read."""

    def define(before: Scope, cte: exp.CTE) -> Source:
        return renamed(before.step(cte.alias.lower(), cte.this), cte.alias_column_names)

    clause = node.args.get("with_")
    for cte in clause.expressions if clause else []:
        name = cte.alias.lower()
        reads_itself = any(table.name.lower() == name for table in cte.this.find_all(exp.Table))
        if reads_itself and name not in scope.translation.schema and name not in scope.ctes:
            raise Untranslatable("a recursive query")
        scope = replace(scope, ctes=scope.ctes | {name: cache(partial(define, scope, cte))})
    return scope


def paging(scope: Scope, node: Node) -> Json:
    clauses: Json = {}
    for key in ("limit", "offset"):
        if not (clause := node.args.get(key)):
            continue
        amount = (
            clause.args.get("count") or exp.Literal.number(1) if isinstance(clause, exp.Fetch) else clause.expression
        )
        if isinstance(amount, exp.Var | exp.Null):
            continue
        number = scope.term(amount).constant
        if not isinstance(number, int):
            raise Untranslatable(f"a computed {key}")
        if number > 0 or (number == 0 and key == "limit"):
            clauses[key] = number
    return clauses


def paged(scope: Scope, planned: Planned, node: Node) -> Planned:
    clauses = paging(scope, node)
    if clauses.get("limit") == 0:
        return from_step(scope.translation.add_step("no_rows", planned), filters=truth(False))
    return Planned(planned.plan | clauses, planned.outputs, planned.single_row or clauses.get("limit") == 1)


def expand_stars(scope: Scope, select: exp.Select) -> None:
    entries: list[Node] = []
    for entry in select.expressions:
        if not (isinstance(entry, exp.Star) or (isinstance(entry, exp.Column) and entry.is_star)):
            entries.append(entry)
            continue
        table = entry.text("table").lower()
        columns = [
            exp.column(name, None if name in scope.coalesced and not table else source.alias, quoted=True)
            for source in scope.sources
            for name in source.resource.columns
            if (source.alias == table if table else name not in source.merged)
        ]
        # PostgreSQL puts the columns of USING first.
        merged = set() if scope.sqlite or table else {name for source in scope.sources for name in source.merged}
        entries += sorted(columns, key=lambda column: column.name not in merged)
    select.set("expressions", entries)


def sort_of(scope: Scope, select: exp.Select, outputs: list[tuple[str, Term]], planned: Planned) -> list[Json]:
    entries = []
    for ordered in select.args["order"].expressions:
        key = rewrites.selected(select, ordered.this)
        index = next((index for index, entry in enumerate(select.expressions) if entry.unalias() == key), None)
        term = settled(scope.term(key)) if index is None else outputs[index][1]
        alias = next(
            (
                column.name
                for (_, own), (_, column) in zip(outputs, planned.outputs, strict=True)
                if own.json == term.json
            ),
            None,
        )
        if alias is None and select.args.get("distinct"):
            scope.lenient(SORTED_BY_HIDDEN)
            if not select.args.get("group") and not aggregates_of(select):
                planned.plan["group_by"] = [own.json for _, own in outputs]
                term = call("max" if ordered.args.get("desc") else "min", term.type, term)
            planned.plan.pop("distinct", None)
        entries.append(sort_entry(Term({"column": alias}, term.type) if alias else term, ordered))
    return entries


def read_tables(scope: Scope, select: exp.Select) -> Tables:
    if call_of_series := selected_series(select):
        source = series(scope, "series", call_of_series.expressions, select)
        scope.computed[id(call_of_series)] = source.column("series")
        return Tables([source])
    return read_from(scope, select)


def plain_select(scope: Scope, select: exp.Select) -> Planned:
    scope.select = select
    inline_laterals(select)
    tables = read_tables(scope, select)
    inner_star = select.is_star and select.parent is not None
    expand_stars(scope, select)
    if restated := rewrites.restated(select):
        return query(scope.sibling(), restated)
    grouping.group_loose_columns(scope, select, inner_star)
    root, clauses = arrange(scope, grouping.mark_rows(scope, select, tables))
    outputs = [(output_name(entry), settled(scope.term(entry.unalias()))) for entry in select.expressions]
    if keys := grouping.keys_of(scope, select):
        clauses["group_by"] = keys
    if having := select.args.get("having"):
        clauses["having"] = as_having(scope.condition(having.this))
    if select.args.get("distinct"):
        clauses["distinct"] = True
    planned = selecting(clauses, outputs, root)
    if select.args.get("order"):
        planned.plan["sort"] = sort_of(scope, select, outputs, planned)
    single_source = root.single_row and "join" not in clauses
    planned.single_row = single_source or (not keys and bool(aggregates_of(select)) and not selected_series(select))
    return paged(scope, planned, select)


def as_having(condition: Json) -> Json:
    """In `having`, the short `column` names an aggregate's alias only."""
    if "conditions" in condition:
        return condition | {"conditions": [as_having(part) for part in condition["conditions"]]}
    if "column" not in condition:
        return condition
    return {"left": {"column": condition["column"]}} | {key: part for key, part in condition.items() if key != "column"}


def retyped(scope: Scope, planned: Planned, kinds: list[str]) -> Planned:
    """The plan with its outputs converted, where they could not be combined as they are."""
    own = [column.type for _, column in planned.outputs]
    if all(
        a == b or a == "untyped" or {a, b} == {*NUMERIC} or (a, b) == ("null", "integer")
        for a, b in zip(own, kinds, strict=True)
    ):
        return planned
    step = scope.translation.add_step("operand", planned)
    pairs = zip(columns_of(step), kinds, strict=True)
    return from_step(
        step,
        [(name, null(kind) if term.type == "null" else convert(scope, term, kind)) for (name, term), kind in pairs],
    )


def output_index(node: Node, planned: Planned, key: Node) -> int:
    key = unwrap(key)
    if key.is_int:
        return int(key.name) - 1
    for select in node.find_all(exp.Select, bfs=False):
        for index, entry in enumerate(select.expressions[: len(planned.outputs)]):
            if entry.unalias() == key or (isinstance(key, exp.Column) and output_name(entry) == key.name.lower()):
                return index
    raise Untranslatable("a sort of combined rows by something that is not selected")


def sorted_by_outputs(scope: Scope, planned: Planned, node: Node) -> Planned:
    if order := node.args.get("order"):
        columns = [planned.outputs[output_index(node, planned, each.this)][1] for each in order.expressions]
        terms = [Term({"column": column.name}, column.type) for column in columns]
        planned.plan["sort"] = [sort_entry(*pair) for pair in zip(terms, order.expressions, strict=True)]
    return paged(scope, planned, node)


def closed(scope: Scope, planned: Planned) -> Planned:
    """A plan that more clauses can be added to. Its own limit would otherwise apply after them."""
    if planned.plan.keys() & {"limit", "offset"}:
        return from_step(scope.translation.add_step("operand", planned))
    return replace(planned, plan={key: part for key, part in planned.plan.items() if key != "sort"})


def numbered(scope: Scope, planned: Planned) -> Planned:
    """With a last column that tells the repeats of a row apart."""
    step = scope.translation.add_step("operand", planned)
    over = {"partition_by": [term.json for _, term in columns_of(step)], "sort": NO_ORDER}
    return from_step(step, [*columns_of(step), ("repeat", windowed(over, "row_number", value(1)))])


def set_operation(scope: Scope, node: exp.SetOperation) -> Planned:
    counts_repeats = not node.args.get("distinct") and node.key != "union"
    operator = node.key if node.args.get("distinct") or counts_repeats else "union_all"
    left, right = closed(scope, query(scope.sibling(), node.this)), query(scope.sibling(), node.expression)
    pairs = [(a, b) for (_, a), (_, b) in zip(left.outputs, right.outputs, strict=True)]
    kinds = [common_type(scope, [Term({}, column.type) for column in pair]) for pair in pairs]
    left, right = retyped(scope, left, kinds), retyped(scope, right, kinds)
    if counts_repeats:
        left, right = numbered(scope, left), numbered(scope, right)
    plan = left.plan | {"combine": [*left.plan.get("combine", []), {"operator": operator, "plan": right.plan}]}
    if counts_repeats:
        step = scope.translation.add_step("combined", Planned(plan, left.outputs))
        left = from_step(step, columns_of(step)[:-1])
        plan = left.plan
    outputs = [
        (name, replace(column, type=kind, width=min(a.width, b.width), is_key=a.is_key or b.is_key))
        for (name, column), kind, (a, b) in zip(left.outputs, kinds, pairs, strict=True)
    ]
    return sorted_by_outputs(scope, Planned(plan, outputs), node)


def query(scope: Scope, node: Node) -> Planned:
    node = unwrap(node)
    scope = with_ctes(scope, node)
    if isinstance(node, exp.Select):
        return plain_select(scope, node)
    if isinstance(node, exp.SetOperation):
        return set_operation(scope, node)
    if isinstance(node, exp.Values):
        return query(scope, values_query(node))
    if not isinstance(node, exp.Subquery):
        raise Untranslatable(f"a statement that is no query ({node.key})")
    planned = query(scope, node.this)
    if node.args.get("order"):
        planned = closed(scope, planned)
    return sorted_by_outputs(scope, planned, node)
