"""Plans that show plainly which rows a resource has, by each way in which a plan can reach it."""

import copy

from ..generate_plans import PlanGenerator
from ..generate_policy import NULL_TESTS, group, test
from ..operators import PATTERNS
from ..tree import nodes
from .generate_policy import MOST_ROWS, MOST_VALUES, ORDER, long_list
from .schema import CHILDREN, FIELDS, NAMES, PARENTS, SIDES, STAGES

PARTS = ["são", "SÃ", "sa", "омск", "Ом", "οδοσ", "Σ", "ς", "É", "e", "K", "\u212a", "S", "AB"]
VALUES = {
    "tenant": [1, 2, 3],
    "level": [0, 1, 2, 3],
    "grade": [0, 1, 2, 3],
    "amount": [0, 2.5, 10, 100],
    "flag": [True, False],
    "due": ["2026-01-01", "2026-03-01", "2026-03-29"],
    "stage": STAGES,
    "side": SIDES,
    "title": PARTS,
    # Numbers, by which a text of digits is ordered as one.
    "account": [5000, 10**6, 10**9, 10**12],
}
OPERATORS = {"flag": ["=", "!="], "side": ["=", "!="], "title": PATTERNS, "account": ["<", ">="]}


class AnyPlans(PlanGenerator):
    favourite = "projects"


def plan_view(policy, without):
    """What `AnyPlans` may use: no relation that matches on text, and no column that is in `without`."""
    without = {*without, "serial", "account", "stage"}
    resources = {
        name: resource
        | {
            "columns": {c: spec for c, spec in resource["columns"].items() if c not in without},
            "relations": {step: spec for step, spec in resource["relations"].items() if not step.startswith("named_")},
        }
        for name, resource in policy["resources"].items()
    }
    return {"resources": resources, "fields": dict.fromkeys(NAMES, FIELDS)}


def listing(name, *columns, **clauses):
    select = [{"column": column} for column in columns]
    return {"resource": name, "select": select, **clauses, "sort": select, "limit": MOST_ROWS}


class Probes:
    def __init__(self, random, tidy, theme):
        self.random, self.tidy, self.columns, self.long_lists = random, tidy, theme.plan_columns, theme.long_lists

    def list_for(self, column):
        numbers = long_list(self.random, self.tidy)
        return numbers if column == "serial" else [str(number) for number in numbers]

    def test(self, prefix=""):
        pick = self.random.choice
        if self.long_lists:
            column = pick(["account", "account", "account", "serial"])
            return test(prefix + column, pick(["in", "in", "not_in"]), self.list_for(column))
        column = pick(self.columns)
        if self.random.random() < 0.15:
            return test(prefix + column, pick(NULL_TESTS))
        condition = test(prefix + column, pick(OPERATORS.get(column, ORDER)), pick(VALUES[column]))
        return group("not", condition) if self.random.random() < 0.2 else condition

    def rows(self, name):
        filtered = self.random.random() < (0.7 if self.long_lists else 0.3)
        return listing(name, "id", **({"filters": self.test()} if filtered else {}))

    def totals(self, name):
        pick = self.random.choice
        numbers = ["amount", "level", "grade"]
        terms = [{"function": pick(["sum", "avg", "min", "max", "count"]), "column": column} for column in numbers]
        select = [{"column": "side"}, {"function": "count"}, {"function": "count", "filters": self.test()}, *terms]
        select = [term | {"as": f"c{index}"} for index, term in enumerate(select)]
        return {"resource": name, "select": select, "group_by": [{"column": "side"}]}

    def order(self, name):
        """By an enum, a text that every collation orders alike, or a number that may be blank."""
        column = self.random.choice(["stage", "stage", "side", "amount", "grade"])
        if self.random.random() < 0.3:
            return {"resource": name, "select": [{"function": each, "column": column} for each in ("min", "max")]}
        first = {"column": column, "direction": self.random.choice(["asc", "desc"])}
        return listing(name, column, "id") | {"sort": [first, {"column": "id"}]}

    def plan(self, name, kind=None):
        """A plan that reads `name`: as its root, or from a neighbour."""
        ways = [(CHILDREN.get(name), "parent", "parent_id", "id"), (PARENTS.get(name), "children", "id", "parent_id")]
        root, step, own, other = self.random.choice([way for way in [ways[0], *ways] if way[0]])
        kind = kind or self.random.choice(["rows", "rows", "path", "path", "totals", "test", "join", "join", "subplan"])
        if kind in ("rows", "totals", "order"):
            return getattr(self, kind)(name)
        if kind == "path":
            filtered = self.long_lists or self.random.random() < 0.2
            return listing(root, "id", f"{step}.id", **({"filters": self.test(f"{step}.")} if filtered else {}))
        if kind == "test":
            operator = self.random.choice(["any", "none", "all"])
            filters = {"relation": step, "operator": operator, "filters": group("and", self.test())}
            return listing(root, "id", filters=filters)
        if kind == "join":
            on = group("and", {"left": {"column": own}, "operator": "=", "right": {"column": f"j.{other}"}})
            join = {"resource": name, "as": "j", "type": self.random.choice(["inner", "left"]), "on": on}
            return listing(root, "id", "j.id", join=[join])
        subplan = {"plan": {"resource": name, "select": [{"column": other}]}}
        filters = {"left": {"column": own}, "operator": self.random.choice(["in", "not_in"]), "right": subplan}
        return listing(root, "id", filters=filters)

    def with_other_values(self, plan):
        """The same statement, for a connection that has kept it."""
        # A term that is both selected and grouped must stay the same in both places.
        plan, others = copy.deepcopy(plan), {}
        for node in nodes(plan):
            column, value = node.get("column", "").rpartition(".")[2], node.get("value")
            if value is None or "function" in node or "bucket" in node:
                continue
            if isinstance(value, list) and len(value) >= MOST_VALUES - 1:
                node["value"] = self.list_for(column)
            elif column in VALUES and node["operator"] in OPERATORS.get(column, ORDER) and "having" not in plan:
                node["value"] = others.setdefault((column, value), self.random.choice(VALUES[column]))
        return plan
