"""Database views with subqueries inside. Each part gives both its SQL and its meaning."""

from dataclasses import dataclass, replace

from ..values import any_of, connect, negate
from .schema import CHILDREN, CLIENT_COLLATIONS, FIELDS, NAMES, PARENTS, SIDES, TENANT_IDS

# Copies of a row for other tenants get keys beyond those of any table.
COPY_STEP = 100_000


def table_of(name):
    return f"untidy_{name}"


def value_of(operand, frame):
    """An operand is a number or `alias.column`, and a frame maps aliases to rows."""
    if isinstance(operand, int):
        return operand
    alias, column = operand.split(".")
    return frame[alias] and frame[alias][column]


def equal(left, right):
    return None if left is None or right is None else left == right


class Tables:
    def __init__(self, stored):
        self.stored, self._indexes = stored, {}

    def having(self, name, column, value):
        if (name, column) not in self._indexes:
            index = self._indexes[name, column] = {}
            for row in self.stored[name]:
                index.setdefault(row[column], []).append(row)
        return [] if value is None else self._indexes[name, column].get(value, [])


@dataclass(frozen=True)
class Equal:
    """Views test only for equality, in which a doubtful cell is a value like any other on every engine."""

    left: str
    right: str | int

    def sql(self):
        return f"{self.left} = {self.right}"

    def truth(self, _tables, frame):
        return equal(value_of(self.left, frame), value_of(self.right, frame))


@dataclass(frozen=True)
class Group:
    operator: str
    parts: tuple

    def sql(self):
        inside = (" OR " if self.operator == "or" else " AND ").join(part.sql() for part in self.parts)
        return f"NOT ({inside})" if self.operator == "not" else f"({inside})"

    def truth(self, tables, frame):
        return connect(self.operator, [part.truth(tables, frame) for part in self.parts])


@dataclass(frozen=True)
class Subquery:
    """`[NOT] EXISTS`, or with `member` and `output`, `[NOT] IN`. `link` picks its rows, and `tests` narrow them."""

    name: str
    alias: str
    link: Equal
    tests: tuple
    negated: bool
    member: str | None = None
    output: str | None = None

    def sql(self):
        where = " AND ".join(part.sql() for part in (self.link, *self.tests))
        select = f"(SELECT {self.output or 1} FROM {table_of(self.name)} {self.alias} WHERE {where})"
        no = "NOT " * self.negated
        return f"{self.member} {no}IN {select}" if self.member else f"{no}EXISTS {select}"

    def truth(self, tables, frame):
        rows = tables.having(self.name, self.link.left.split(".")[1], value_of(self.link.right, frame))
        frames = (frame | {self.alias: row} for row in rows)
        frames = (each for each in frames if all(test.truth(tables, each) for test in self.tests))
        if self.member:
            outputs = {value_of(self.output, each) for each in frames}
            found = any_of(equal(value_of(self.member, frame), output) for output in outputs)
        else:
            found = any(frames)
        return negate(found) if self.negated else found


@dataclass(frozen=True)
class View:
    """The rows of a table, as `t`, with the same columns. With a `join`, `j` gives the tenant.

    The join is to each row's parent, `inner` or `left`, or it is `tenants`, which offers each row to every tenant.
    With `sides`, literals that a client of that `collation` wrote take the place of the column `side`.
    """

    name: str
    where: object = None
    join: str | None = None
    sides: tuple = ()
    collation: str | None = None

    def sql(self):
        columns, source = {column: f"t.{column}" for column in FIELDS}, f"{table_of(self.name)} t"
        if self.join == "tenants":
            columns |= {"id": f"t.id + (j.tenant - 1) * {COPY_STEP}", "tenant": "j.tenant"}
            source = f"{table_of('tenants')} j, {source}"
        elif self.join:
            columns["tenant"] = "j.tenant"
            source += f" {self.join.upper()} JOIN {table_of(PARENTS[self.name])} j ON j.id = t.parent_id"
        if self.sides:
            columns["side"] = "CASE WHEN t.level = 1 THEN '{}' ELSE '{}' END".format(*self.sides)
        select = ", ".join(f"{term} AS {column}" for column, term in columns.items())
        return f"SELECT {select} FROM {source}" + (f" WHERE {self.where.sql()}" if self.where else "")

    def joined(self, tables, row):
        if self.join == "tenants":
            return [{"tenant": tenant} for tenant in TENANT_IDS]
        parents = tables.having(PARENTS[self.name], "id", row["parent_id"]) if self.join else []
        return parents if parents or self.join == "inner" else [None]

    def shown(self, row, joined):
        if self.join:
            row = row | {"tenant": joined and joined["tenant"]}
        if self.join == "tenants":
            row = row | {"id": row["id"] + (row["tenant"] - 1) * COPY_STEP}
        return row | {"side": self.sides[row["level"] != 1]} if self.sides else row

    def rows(self, stored):
        tables = Tables(stored)
        return [
            self.shown(row, joined)
            for row in stored[self.name]
            for joined in self.joined(tables, row)
            if not self.where or self.where.truth(tables, {"t": row, "j": joined})
        ]


class ViewGenerator:
    def __init__(self, random, name):
        self.random, self.name = random, name
        self.join = random.choice([*[None] * 4, "tenants", "tenants", *["inner", "left"] * (name in PARENTS)])
        self.aliases = iter(f"s{index}" for index in range(99))

    def constant(self, alias):
        column = self.random.choice(["tenant", "level"])
        return Equal(f"{alias}.{column}", self.random.choice([1, 1, 2]))

    def subquery(self, name, outer, depth):
        random, alias = self.random, next(self.aliases)
        links = [(CHILDREN[name], "parent_id", f"{outer}.id")] * 6 if name in CHILDREN else []
        links += [(PARENTS[name], "id", f"{outer}.parent_id")] * 3 if name in PARENTS else []
        inner, column, value = random.choice([*links, (random.choice(NAMES), "level", random.choice([1, 5]))])
        tests = [self.constant(alias) for _ in range(random.choice([0, 1, 1, 2, 2]))]
        tests = list({test.left: test for test in tests}.values())
        if depth and random.random() < 0.2:
            tests.append(self.subquery(inner, alias, depth - 1))
        compared = ()
        if random.random() < (0.7 if self.join else 0.35):
            own_tenant = "j.tenant" if self.join else "t.tenant"
            compared = random.choice([*[(own_tenant, f"{alias}.tenant")] * 3, (f"{outer}.level", f"{alias}.level")])
            tests = [test for test in tests if getattr(test, "left", None) != compared[1]]
        return Subquery(inner, alias, Equal(f"{alias}.{column}", value), tuple(tests), random.random() < 0.2, *compared)

    def condition(self, depth):
        first = self.subquery(self.name, "t", depth)
        operator = self.random.choice([None, "or", "and", *["or" if self.join else None] * 3])
        if not operator:
            return first
        second = self.constant("t") if self.random.random() < 0.6 else self.subquery(self.name, "t", depth)
        both = Group(operator, tuple(self.random.sample([first, second], 2)))
        return Group("not", (both,)) if self.random.random() < 0.1 else both


def filtering_view(random, name, stored, depth):
    """If a few tries find one, it keeps some rows and leaves others out."""
    for _ in range(4):
        generator = ViewGenerator(random, name)
        view = View(name, generator.condition(depth), generator.join)
        if 0 < len(view.rows(stored)) < len(replace(view, where=None).rows(stored)):
            break
    return view


def generate_view(random, theme, name, stored, large):
    """None where the resource is the table itself."""
    view = filtering_view(random, name, stored, depth=int(not large)) if random.random() < theme.views else None
    if random.random() < theme.literals:
        literals = {"sides": tuple(random.sample(SIDES, 2)), "collation": random.choice(CLIENT_COLLATIONS)}
        return replace(view or View(name), **literals)
    return view
