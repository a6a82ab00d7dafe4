"""Parsing SQL, and the few questions that are asked of its tree everywhere."""

from collections.abc import Iterator
from typing import cast

import sqlglot
from sqlglot import exp
from sqlglot.dialects.postgres import Postgres
from sqlglot.dialects.sqlite import SQLite
from sqlglot.parsers.postgres import PostgresParser
from sqlglot.parsers.sqlite import SQLiteParser

from translator.terms import Untranslatable

Node = exp.Expr

# sqlglot rewrites the functions that it knows into forms of its own. Here a call keeps its name and arguments, unless
# it has a syntax of its own.
OWN_SYNTAX = ("CAST", "EXTRACT", "POSITION", "SUBSTRING", "TRIM")


class PlainPostgres(Postgres):
    class Parser(PostgresParser):
        FUNCTIONS = {}
        FUNCTION_PARSERS = {name: PostgresParser.FUNCTION_PARSERS[name] for name in OWN_SYNTAX}


class PlainSqlite(SQLite):
    class Parser(SQLiteParser):
        FUNCTIONS = {}
        FUNCTION_PARSERS = {"CAST": SQLiteParser.FUNCTION_PARSERS["CAST"]}


DIALECTS = {"postgres": PlainPostgres, "sqlite": PlainSqlite}

AGGREGATES = {
    *("count", "sum", "total", "avg", "min", "max", "string_agg", "group_concat", "bool_and", "bool_or", "every"),
    *("stddev", "stddev_samp", "stddev_pop", "variance", "var_samp", "var_pop", "percentile_cont", "median"),
    *("corr", "covar_pop", "covar_samp", "percentile_disc", "mode"),
}


def parse(sql: str, dialect: str) -> Node:
    try:
        return unwrap(sqlglot.parse_one(sql.strip().rstrip(";"), read=DIALECTS[dialect]))
    except sqlglot.errors.SqlglotError as error:
        raise Untranslatable(f"SQL that sqlglot cannot parse ({str(error).splitlines()[0]})") from error


def write(tree: Node, dialect: str) -> str:
    return tree.sql(dialect=DIALECTS[dialect])


def unwrap(node: Node) -> Node:
    while isinstance(node, exp.Paren):
        node = node.this
    return node


def function_name(node: Node) -> str:
    return node.name.lower() if isinstance(node, exp.Anonymous) else ""


def is_aggregate(node: Node) -> bool:
    """Whether this call folds a group's rows: no window, and not SQLite's min or max of several values."""
    name = function_name(node)
    if name not in AGGREGATES or (name in ("min", "max") and len(node.expressions) > 1):
        return False
    whole = with_modifiers(node)
    return not (isinstance(whole.parent, exp.Window) and whole.arg_key == "this")


def with_modifiers(node: Node) -> Node:
    """An aggregate with its FILTER and WITHIN GROUP."""
    while isinstance(node.parent, exp.Filter | exp.WithinGroup) and node.arg_key == "this":
        node = node.parent
    return node


def own_nodes(*roots: Node | None) -> Iterator[Node]:
    """Every node under the roots, but none inside a subquery."""
    for root in roots:
        if root is not None:
            yield from root.walk(prune=lambda node: isinstance(node, exp.Query))


def after_grouping(select: exp.Select) -> list[Node]:
    """The clauses that see groups, not rows."""
    clauses = (select.args.get("having"), select.args.get("order"), *select.args.get("windows", []))
    return [*select.expressions, *(clause for clause in clauses if clause)]


def aggregates_of(select: exp.Select) -> list[Node]:
    return [node for node in own_nodes(*after_grouping(select)) if is_aggregate(node)]


def operands(node: Node, connective: type[exp.Connector]) -> list[Node]:
    node = unwrap(node)
    if not isinstance(node, connective):
        return [node]
    return operands(node.this, connective) + operands(node.expression, connective)


def conjuncts(node: Node | None) -> list[Node]:
    """The parts of an AND. What every branch of an OR repeats is one of them, since it may be a join's condition."""
    parts = []
    for part in operands(node, exp.And) if node else []:
        branches = [operands(branch, exp.And) for branch in operands(part, exp.Or)]
        shared = [each for each in branches[0] if all(each in branch for branch in branches)]
        if len(branches) == 1 or not shared:
            parts.append(part)
            continue
        rests = [[each for each in branch if each not in shared] for branch in branches]
        parts += shared
        if all(rests):
            parts.append(cast(Node, exp.or_(*(exp.and_(*rest) for rest in rests))))
    return [part for part in parts if part != exp.true()]
