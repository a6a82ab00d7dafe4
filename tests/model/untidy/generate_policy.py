"""Policies whose scopes are generated test by test, and their callers."""

from ..generate_policy import NULL_TESTS, group, related, test, to
from .schema import CHILDREN, FIELDS, NAMES, OWNERS, PARENTS, SIDES, UNLISTED

MOST_ROWS = 10_000
MOST_VALUES = 1000
ORDER = ["=", "!=", "<", ">="]
TENANT = test("tenant", "=", {"caller": "tenant_id"})
# For each column, operators with the values that they may take.
TESTS = {
    "tenant": [
        *[(["="], [{"caller": "tenant_id"}])] * 3,
        (ORDER, [{"caller": "tenant_id"}]),
        (["in", "in", "not_in"], [{"caller": "tenants"}]),
    ],
    "level": [(ORDER, [0, 1, 3]), (["in", "not_in"], [[0, 1], [3, 5]]), (["between"], [[0, 2]])],
    "grade": [(ORDER, [0, 1, 3]), (["in", "not_in"], [[0, 1], {"caller": "tenants"}])],
    "amount": [(ORDER, [0, 2.5, 10])],
    "flag": [(["=", "=", "!="], [True, True, False])],
    "due": [(ORDER, ["2026-03-01", "2026-03-29"]), (["within"], ["this_year", "this_quarter"])],
    "side": [(["=", "!="], SIDES)],
    "owner": [(["=", "=", "!=", "starts_with"], [{"caller": "name"}]), (["in", "not_in"], [{"caller": "names"}])],
    "account": [(["in", "in", "not_in"], [{"caller": "accounts"}])],
    "serial": [(["in", "in", "not_in"], [{"caller": "serials"}])],
}


def relations_of(name):
    """Those that match on text are for scopes alone."""
    relations = {}
    if parent := PARENTS.get(name):
        relations |= {"parent": to(parent, "parent_id", "id"), "named_parent": to(parent, "parent_code", "code")}
    if child := CHILDREN.get(name):
        relations["children"] = to(child, "id", "parent_id", many=True)
        relations["named_children"] = to(child, "code", "parent_code", many=True)
        relations["high_children"] = to(child, "id", "parent_id", many=True, scope=test("level", ">", 0))
    return relations


RELATIONS = {name: relations_of(name) for name in NAMES}


class ScopeGenerator:
    def __init__(self, random, theme, layout, columns):
        self.random, self.theme, self.layout, self.columns = random, theme, layout, columns
        # A scope may not reach the same to-many relation by two paths.
        self.walked = set()

    def column_test(self, path=()):
        column = self.random.choice(self.columns)
        name = ".".join([*path, column])
        if FIELDS[column].nulls and self.random.random() < 0.2:
            return test(name, self.random.choice(NULL_TESTS))
        return test(name, *map(self.random.choice, self.random.choice(TESTS[column])))

    def step(self, name, to_one=False):
        by_name = self.random.random() < self.theme.text_keys
        steps = [
            step
            for step, relation in RELATIONS[name].items()
            # A view has one key, so `named_parent` would not be known to reach a single row of it.
            if step.startswith("named_") == (by_name and not self.layout[relation["resource"]].view)
            and not (to_one and relation.get("many"))
        ]
        return self.random.choice(steps)

    def path(self, name, hops):
        path = []
        for _ in range(2 if hops > 1 and self.random.random() < 0.2 else 1):
            path.append(self.step(name))
            name = RELATIONS[name][path[-1]]["resource"]
        return path, name

    def rule(self, name, depth, hops, inherits=True):
        """`through` leads only to a parent, and never from inside a relation test, so no scope needs itself."""
        kinds = ["column"] * 3 + ["and", "or", "not", "not"] * (depth > 0)
        kinds += ["path", "any", "none", "all"] * (hops > 0) + ["through"] * 3 * (inherits and name in PARENTS)
        kind = self.random.choice(kinds)
        if kind == "column":
            return self.column_test()
        if kind == "through":
            return {"through": self.step(name, to_one=True)}
        if kind in ("and", "or", "not"):
            count = self.random.choice([1, 1, 2]) if kind == "not" else 2
            return group(kind, *(self.rule(name, depth - 1, hops, inherits) for _ in range(count)))
        path, target = self.path(name, hops)
        if kind == "path" and path[0] not in self.walked:
            self.walked.add(path[0])
            return self.column_test(path)
        kind = "any" if kind == "path" else kind
        if kind != "all" and self.random.random() < 0.15:
            return related(".".join(path), kind)
        return related(".".join(path), kind, self.rule(target, min(depth, 1), hops - len(path), inherits=False))

    def scope(self, name, hops):
        if self.random.random() < self.theme.plain_scopes:
            return self.random.choice([TENANT, TENANT, "public"])
        self.walked.clear()
        return self.rule(name, 2, hops)


def generate_resource(random, name, scope, is_view):
    resource = {
        "open": True,
        "root": True,
        "scope": scope,
        "columns": {column: dict(field.settings) for column, field in FIELDS.items() if column not in UNLISTED},
        "relations": RELATIONS[name],
        "computed": {},
        "measures": {},
    }
    if is_view:
        resource["key"] = ["id"]
        # SQLite declares no type for a view's expression.
        resource["columns"]["id"] = {"type": "integer"}
    return resource | ({"soft_delete": "deleted_at"} if random.random() < 0.5 else {})


def generate_policy(random, theme, layout, columns, large):
    scopes = ScopeGenerator(random, theme, layout, columns)
    return {
        "version": 1,
        "caller": {
            **{"tenant_id": "integer", "tenants": ["integer"], "name": "string", "names": ["string"]},
            **{"accounts": ["string"], "serials": ["integer"]},
        },
        "limits": {
            **{"relation_depth": 9, "filter_depth": 10, "filter_nodes": 200},
            **{"max_result_bytes": 10**7, "max_rows": MOST_ROWS},
        },
        "resources": {
            name: generate_resource(random, name, scopes.scope(name, 1 if large else 2), bool(layout[name].view))
            for name in NAMES
        },
    }


def long_list(random, tidy):
    """Different numbers, as many as a list may hold or nearly. The widest changes from one list to the next."""
    width, count = random.randint(4, 14), random.choice([MOST_VALUES] * 5 + [MOST_VALUES - 1])
    stored = [row["serial"] for rows in tidy.values() for row in rows if row["serial"] < 10**width]
    numbers = dict.fromkeys(random.sample(stored, min(len(stored) * 2 // 3, count // 2)))
    while len(numbers) < count:
        numbers[random.randrange(10 ** (width - 1), 10**width)] = None
    return random.sample(list(numbers), count)


def generate_caller(random, tenant, tidy, long_lists):
    serials = long_list(random, tidy) if long_lists else []
    return {
        "id": f"user{tenant}",
        "tenant_id": tenant,
        "tenants": random.choice([[tenant], [tenant], [tenant, 3], [1, 2], []]),
        "name": random.choice(OWNERS),
        "names": random.sample(OWNERS, random.randint(1, 3)),
        "accounts": [str(serial) for serial in serials],
        "serials": serials,
    }
