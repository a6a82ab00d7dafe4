"""What SQL's names mean at one level of a query, and how a plan spells them there."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace

from sqlglot import exp

from translator.schema import Column, Resource, Schema
from translator.syntax import Node
from translator.terms import Json, Term, Untranslatable


@dataclass
class Planned:
    """A plan, and its outputs under their SQL names."""

    plan: Json
    outputs: list[tuple[str, Column]]
    single_row: bool = False


@dataclass(eq=False)
class Source:
    """One table in FROM: a resource, or a step."""

    alias: str
    resource: Resource
    single_row: bool = False
    # What precedes its columns in the plan: nothing for the root, otherwise a join's name or a path, and a dot.
    prefix: str = ""
    # Set where a to-one relation leads to it: the plan's resource, whose rows repeat its own.
    reached_from: str = ""
    # Set once its rows are read through a step, which holds its columns under other names.
    host: "Source | None" = None
    # Columns that USING merged with an earlier table's.
    merged: set[str] = field(default_factory=set)

    def column(self, name: str, levels: int = 0) -> Term:
        column = self.resource.columns[name]
        if column.name is None:
            raise Untranslatable("a column that the drafted policy withholds")
        path = self.holder().prefix + column.name
        json: Json = {"outer": path} if levels else {"column": path}
        return Term(json | ({"levels": levels} if levels > 1 else {}), column.type, column.width, column.is_key)

    def holder(self) -> "Source":
        return self.host.holder() if self.host else self


def free_name(wanted: str, taken: Container[str]) -> str:
    """A plan's word that is close to `wanted`, and not among the lower-case names in `taken`."""
    stem = re.sub(r"[^a-z0-9]+", "_", wanted.lower()).strip("_")[:40] or "value"
    name = stem = f"n_{stem}" if stem[0].isdigit() or stem == "pivot" else stem
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    return name


@dataclass
class Translation:
    """The state of one whole query. The three callables let the parts of the grammar recurse into each other."""

    schema: Schema
    dialect: str
    term: Callable[["Scope", Node], Term]
    condition: Callable[["Scope", Node], Json]
    query: Callable[["Scope", Node], Planned]
    steps: list[Json] = field(default_factory=list)
    # Where the SQL leans on its engine, or leaves its answer open.
    leniencies: set[str] = field(default_factory=set)

    def add_step(self, wanted: str, planned: Planned) -> Source:
        """Every step goes to the top of the plan, where all that follows can see it."""
        taken = {resource.name.lower() for resource in self.schema.values()} | {step["as"] for step in self.steps}
        name = free_name(wanted or "step", taken)
        self.steps.append({"as": name, "plan": planned.plan})
        columns: dict[str, Column] = {}
        for sql_name, column in planned.outputs:
            columns[free_name(sql_name, columns) if sql_name in columns else sql_name] = column
        return Source(wanted, Resource(name, columns), planned.single_row)

    def one_row(self) -> Source:
        """What a SELECT without FROM reads. A count gives one row even of an empty table."""
        plan = {"resource": next(iter(self.schema.values())).name, "select": [{"function": "count"}]}
        known = next((step["as"] for step in self.steps if step["plan"] == plan), None)
        outputs = [("", Column("count", "integer"))]
        if known:
            return Source("", Resource(known, dict(outputs)), single_row=True)
        return self.add_step("one_row", Planned(plan, outputs, single_row=True))


@dataclass
class Scope:
    translation: Translation
    parent: "Scope | None" = None
    ctes: dict[str, Callable[[], Source]] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    select: exp.Select | None = None
    # Expressions that an earlier step has computed, by the id of their node.
    computed: dict[int, Term] = field(default_factory=dict)
    # For an aggregate's node: the column that is 1 on the rows that it reads.
    marks: dict[int, Term] = field(default_factory=dict)
    # The columns that a FULL JOIN merges by USING, which come from either side.
    coalesced: dict[str, Node] = field(default_factory=dict)

    @property
    def sqlite(self) -> bool:
        return self.translation.dialect == "sqlite"

    def term(self, node: Node) -> Term:
        return self.translation.term(self, node)

    def condition(self, node: Node) -> Json:
        return self.translation.condition(self, node)

    def subplan(self, node: Node) -> Planned:
        return self.translation.query(self.nested(), node)

    def step(self, name: str, node: Node) -> Source:
        return self.translation.add_step(name, self.translation.query(Scope(self.translation, ctes=self.ctes), node))

    def nested(self) -> "Scope":
        return Scope(self.translation, self, self.ctes)

    def sibling(self) -> "Scope":
        return replace(self, sources=[], select=None, computed={}, marks={}, coalesced={})

    def lenient(self, cause: str) -> None:
        self.translation.leniencies.add(cause)

    def find(self, column: Node) -> Source | None:
        """The table of this level that has the column."""
        if not isinstance(column, exp.Column):
            return None
        table, name = column.table.lower(), column.name.lower()
        for source in self.sources:
            if name in source.resource.columns and (source.alias == table if table else name not in source.merged):
                return source
        return None

    def aliased(self, column: Node) -> Node | None:
        """The selected expression that a bare name stands for."""
        if not isinstance(column, exp.Column) or column.table or not self.select:
            return None
        for entry in self.select.expressions:
            inside = any(node is column for node in entry.walk())
            if isinstance(entry, exp.Alias) and entry.alias.lower() == column.name.lower() and not inside:
                return entry.unalias()
        return None

    def read(self, column: exp.Column) -> Term | None:
        scope: Scope | None = self
        levels = 0
        while scope:
            if not column.table and (merged := scope.coalesced.get(column.name.lower())):
                return self.term(merged)
            if source := scope.find(column):
                return source.column(column.name.lower(), levels)
            if levels == 0 and (expression := self.aliased(column)):
                return self.term(expression)
            scope, levels = scope.parent, levels + 1
        return None

    def tables_in(self, node: Node) -> set[Source]:
        """The tables of this level that an expression may read, its subqueries included."""
        return {source.holder() for column in node.find_all(exp.Column) if (source := self.find(column))}
