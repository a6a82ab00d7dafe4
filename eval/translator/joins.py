"""Chooses a plan's root, and reaches each other table by a relation where one fits, or else by a join.

A to-one path adds no rows, so it always means what SQL's join does. A to-many path is taken only where no aggregate
can tell: SQL repeats the parent for each child, and a plan's aggregates do not.
"""

from dataclasses import dataclass, field

from sqlglot import exp

from translator.schema import Relation
from translator.scope import Scope, Source, free_name
from translator.syntax import Node, after_grouping, aggregates_of, function_name, own_nodes, unwrap
from translator.terms import Json, Term, all_of, cases, test

PRODUCT = "a join has no condition"


@dataclass
class Tables:
    """A FROM clause of inner and left joins."""

    inner: list[Source] = field(default_factory=list)
    # The tables of left joins, with the parts of their ON.
    optional: dict[Source, list[Node]] = field(default_factory=dict)
    # The parts of the inner joins' ON, and of WHERE.
    conditions: list[Node] = field(default_factory=list)


def matched_columns(
    scope: Scope, source: Source, target: Source, conditions: list[Node]
) -> dict[tuple[str, str], Node]:
    """The conditions that equate a column of `source` with one of `target`."""
    matched: dict[tuple[str, str], Node] = {}
    for condition in conditions:
        if isinstance(condition, exp.EQ):
            sides = unwrap(condition.this), unwrap(condition.expression)
            for own, other in (sides, sides[::-1]):
                if scope.find(own) is source and scope.find(other) is target:
                    matched[own.name.lower(), other.name.lower()] = condition
    return matched


def without(conditions: list[Node], used: list[Node]) -> list[Node]:
    return [condition for condition in conditions if all(condition is not each for each in used)]


def always_one(source: Source) -> Term:
    """1, as a term of the table. An `on` must read both sides, so a product compares two of these."""
    name = next(name for name, column in source.resource.columns.items() if column.name and column.type != "json")
    return cases([(test(source.column(name), "is_null"), 1)], 1)


class Arrangement:
    def __init__(self, scope: Scope, tables: Tables, root: Source) -> None:
        self.scope, self.tables, self.root = scope, tables, root
        self.conditions = tables.conditions
        self.placed = [root]
        self.paths: dict[Source, tuple[Source, Relation]] = {}
        self.joins: dict[Source, list[Node]] = {}
        while waiting := [each for each in (*tables.inner, *tables.optional) if each not in self.placed]:
            ready = [each for each in waiting if self.needs(each) <= {each, *self.placed}]
            if not any(self.follow(each) for each in ready):
                self.join(max(ready, key=self.promise))

    def needs(self, target: Source) -> set[Source]:
        return {source for part in self.tables.optional.get(target, []) for source in self.scope.tables_in(part)}

    def relation_to(self, source: Source, target: Source) -> tuple[Relation, list[Node]] | None:
        on = self.tables.optional.get(target)
        matched = matched_columns(self.scope, source, target, self.conditions if on is None else on)
        for relation in source.resource.relations:
            if relation.target != target.resource.name or not relation.match <= matched.keys():
                continue
            used = [matched[pair] for pair in relation.match]
            # A path means one row throughout a plan, so it cannot stand for a second table.
            fits = (source, relation) not in self.paths.values() and not (on and without(on, used))
            if fits and (not relation.many or (on is not None and self.counts_only(target))):
                return relation, used
        return None

    def counts_only(self, child: Source) -> bool:
        """Whether the query is of a parent and this child, shows the child, and aggregates nothing but the child."""
        select = self.scope.select
        if select is None or len(self.scope.sources) != 2:
            return False
        for aggregate in aggregates_of(select):
            plain = len(aggregate.expressions) == 1 and self.scope.find(aggregate.expressions[0]) is child
            if not plain and function_name(aggregate) not in ("min", "max"):
                return False
        return any(self.scope.find(node) is child for node in own_nodes(*after_grouping(select)))

    def follow(self, target: Source) -> bool:
        for source in self.placed:
            if found := self.relation_to(source, target):
                self.paths[target] = source, found[0]
                self.conditions = without(self.conditions, found[1])
                self.placed.append(target)
                return True
        return False

    def ties(self, target: Source) -> list[Node]:
        """The conditions that could be this table's `on`."""
        if target in self.tables.optional:
            return self.tables.optional[target]
        reads = ((each, self.scope.tables_in(each)) for each in self.conditions if not each.find(exp.Query))
        return [each for each, read in reads if {target} < read <= {target, *self.placed}]

    def promise(self, target: Source) -> tuple[bool, bool, int]:
        ties = self.ties(target)
        onward = sum(bool(self.relation_to(target, other)) for other in self.tables.inner if other not in self.placed)
        return bool(ties), any(isinstance(tie, exp.EQ) for tie in ties), onward

    def join(self, target: Source) -> None:
        self.joins[target] = self.ties(target)
        self.conditions = without(self.conditions, self.joins[target])
        self.placed.append(target)

    def name_tables(self) -> None:
        self.root.prefix = ""
        taken = {name.lower() for name in self.root.resource.relation_names}
        for target in self.placed[1:]:
            if target in self.paths:
                source, relation = self.paths[target]
                target.prefix = f"{source.prefix}{relation.name}."
                target.reached_from = "" if relation.many else self.root.resource.name
            else:
                name = free_name(target.alias or target.resource.name, taken)
                taken.add(name)
                target.prefix = f"{name}."

    def join_entry(self, target: Source) -> Json:
        on = [self.scope.condition(part) for part in self.joins[target]]
        earlier = self.placed[: self.placed.index(target)]
        tied = any({target} < self.scope.tables_in(part) for part in self.joins[target])
        if not tied and not target.single_row and not all(source.single_row for source in earlier):
            self.scope.lenient(PRODUCT)
            on.append(test(always_one(target), "=", always_one(self.root)))
        entry: Json = {"resource": target.resource.name, "as": target.prefix[:-1]}
        return (
            entry | ({"type": "left"} if target in self.tables.optional else {}) | ({"on": all_of(*on)} if on else {})
        )

    def presence(self, filters: list[Json]) -> list[Json]:
        """A path keeps a row that it finds no partner for, and an inner join does not."""
        compared = [each["column"] for each in filters if "column" in each and each["operator"] != "is_null"]
        tests: list[Json] = []
        for target, (_, relation) in reversed(self.paths.items()):
            if target not in self.tables.optional and not any(path.startswith(target.prefix) for path in compared):
                tests.insert(0, test(target.column(min(relation.match)[1]), "is_not_null"))
                compared.append(tests[0]["column"])
        return tests

    def clauses(self) -> Json:
        self.name_tables()
        joins = [self.join_entry(target) for target in self.joins]
        filters = [self.scope.condition(condition) for condition in self.conditions]
        filters = self.presence(filters) + filters
        return ({"join": joins} if joins else {}) | ({"filters": all_of(*filters)} if filters else {})


def arrange(scope: Scope, tables: Tables) -> tuple[Source, Json]:
    """The root that needs the fewest joins, and the plan's `join` and `filters`."""
    best = min((Arrangement(scope, tables, root) for root in tables.inner), key=lambda each: len(each.joins))
    return best.root, best.clauses()
