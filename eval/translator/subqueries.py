"""Subqueries as values and in conditions."""

from dataclasses import replace

from sqlglot import exp

from translator.comparison import comparable, compare
from translator.joins import matched_columns
from translator.outputs import columns_of, from_step
from translator.scope import Planned, Scope, Source
from translator.syntax import Node, aggregates_of, conjuncts
from translator.terms import Json, Term, Untranslatable, all_of, any_of, call, negate, test

FIRST_ROW = "a subquery with several rows is used as one value"
NULL_IN_LIST = "NOT IN reads a subquery that may hold a null"


def output_of(planned: Planned, json: Json) -> Term:
    if len(planned.outputs) != 1:
        raise Untranslatable("a subquery with several columns as a value")
    column = planned.outputs[0][1]
    return Term(json, column.type, column.width, column.is_key)


def as_value(planned: Planned) -> Term:
    return output_of(planned, {"plan": planned.plan if planned.single_row else planned.plan | {"limit": 1}})


def scalar(scope: Scope, query: Node) -> Term:
    planned = scope.subplan(query)
    if scope.sqlite and not planned.single_row and "sort" not in planned.plan:
        scope.lenient(FIRST_ROW)
    return as_value(planned)


def has_rows(plan: Json) -> Json:
    return {"operator": "exists", "right": {"plan": plan}}


def relation_test(scope: Scope, query: Node) -> Json | None:
    """EXISTS over one table that a relation leads to."""
    if not isinstance(query, exp.Select) or aggregates_of(query):
        return None
    if {key for key, clause in query.args.items() if clause} != {"expressions", "from_", "where"}:
        return None
    table = query.args["from_"].this
    name = table.name.lower() if isinstance(table, exp.Table) else ""
    if name in scope.ctes or name not in scope.translation.schema:
        return None
    target = Source(table.alias_or_name.lower(), scope.translation.schema[name])
    inner = replace(scope.nested(), sources=[target])
    both = replace(scope, sources=[target, *scope.sources])
    conditions = conjuncts(query.args["where"].this)
    for source in scope.sources:
        matched = matched_columns(both, source, target, conditions)
        for relation in [] if source.host else source.resource.relations:
            if relation.target == target.resource.name and relation.match <= matched.keys():
                used = [matched[pair] for pair in relation.match]
                rest = [inner.condition(each) for each in conditions if each not in used]
                found: Json = {"relation": source.prefix + relation.name, "operator": "any"}
                return found | ({"filters": all_of(*rest)} if rest else {})
    return None


def exists(scope: Scope, query: Node) -> Json:
    return relation_test(scope, query) or has_rows(scope.subplan(query).plan)


def member(scope: Scope, left: Node, query: Node) -> Json:
    if isinstance(left, exp.Tuple):
        step, inner = scope.step("members", query), scope.nested()
        pairs = zip(left.expressions, columns_of(step), strict=True)
        equal = [compare(inner, column, "=", inner.term(node)) for node, (_, column) in pairs]
        return has_rows(from_step(step, filters=all_of(*equal)).plan)
    planned = scope.subplan(query)
    listed = output_of(planned, {"plan": planned.plan})
    term, converted = comparable(scope, scope.term(left), listed)
    if converted is listed:
        return test(term, "in", listed)
    step = scope.translation.add_step("members", planned)
    _, converted = comparable(scope, scope.term(left), columns_of(step)[0][1])
    return test(term, "in", as_list(from_step(step, [("member", converted)])))


def as_list(planned: Planned) -> Term:
    return output_of(planned, {"plan": planned.plan})


def quantified(scope: Scope, left: Node, operator: str, query: Node, every: bool) -> Json:
    """ANY and ALL, by the subquery's least and greatest value."""
    if operator == ("!=" if every else "="):
        found = member(scope, left, query)
        return negate(found) if every else found
    planned = scope.subplan(query)
    selected = planned.plan["select"][0]
    if "combine" in planned.plan or "limit" in planned.plan or "group_by" in planned.plan or "function" in selected:
        planned = from_step(scope.translation.add_step("candidates", planned))
    column = output_of(planned, {key: part for key, part in planned.plan["select"][0].items() if key != "as"})
    rows = {key: part for key, part in planned.plan.items() if key not in ("sort", "distinct")}
    ends = ("min", "max") if operator in ("=", "!=") else ("max" if (">" in operator) == every else "min",)
    plans = [rows | {"select": [call(end, column.type, column).json]} for end in ends]
    tests = [compare(scope, scope.term(left), operator, output_of(planned, {"plan": plan})) for plan in plans]
    if not every:
        return all_of(has_rows(rows), any_of(*tests))
    nulls = rows | {"filters": all_of(test(column, "is_null"), *([rows["filters"]] if "filters" in rows else []))}
    return any_of(negate(has_rows(rows)), all_of(*tests, negate(has_rows(nulls))))
