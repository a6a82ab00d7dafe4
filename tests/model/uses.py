"""The grants that a plan needs, read from "Grants follow the data", and policies that lack one of them."""

import json
from dataclasses import dataclass, field

from .clock import BUCKETS
from .functions import AGGREGATES
from .generate_policy import AGGREGATES_FOR, OPERATORS_FOR
from .operands import columns_of
from .operators import PATTERNS
from .tree import alias_of, arguments, bare, left_of
from .view import form_of, listing

NOBODY = {"caller": "roles", "operator": "contains", "value": "nobody"}
GRANTED_AS = {"within": "between", **dict.fromkeys(PATTERNS, "like")}


@dataclass(frozen=True, order=True)
class Use:
    grant: str
    resource: str
    name: str = ""
    word: str = ""  # one operator, aggregate, bucket or value


@dataclass
class Names:
    """What names mean at one level. The inputs of a term are the (resource, column) pairs that it shows."""

    sources: dict
    steps: dict
    outer: "Names | None"
    aliases: set = field(default_factory=set)  # empty until after select


class Uses:
    def __init__(self, view, plan):
        self.resources, self.found = view["resources"], set()
        self.plan(plan, {}, None, nested=False)

    def need(self, grant, inputs, word=""):
        self.found |= {Use(grant, *each, word) for each in inputs}
        return inputs

    def plan(self, plan, steps, outer, nested=True):
        """The inputs of each output."""
        steps = dict(steps)
        for step in plan.get("with", []):
            steps[step["as"]] = self.plan(step["plan"], steps, None)
        sources = {"": plan.get("resource")} | {join["as"]: join["resource"] for join in plan.get("join", [])}
        names = Names(sources, steps, outer)
        for source in set(sources.values()) & set(self.resources):
            self.found.add(Use("root", source))
            if nested or "join" in plan or "combine" in plan:
                self.found.add(Use("open", source))
        for condition in [*(join.get("on") for join in plan.get("join", [])), plan.get("filters")]:
            self.condition(condition, names, is_filter=condition is plan.get("filters"))
        outputs = {alias_of(entry): self.need("selectable", self.term(entry, names)) for entry in plan["select"]}
        for entry in plan.get("group_by", []):
            is_alias = "bucket" not in entry and not self.column(entry.get("column", ""), names)
            inputs = outputs.get(entry.get("column")) if is_alias and list(bare(entry)) == ["column"] else None
            grouped = self.need("groupable", inputs or self.term(entry, names))
            self.need("selectable", grouped if entry.get("fill") else [])
            if "bucket" in entry and inputs is None:
                self.need("groupable_by", self.own_column(entry, names), entry["bucket"])
        names.aliases = set(outputs)
        having = plan.get("having", [])
        for condition in having if isinstance(having, list) else [having]:
            self.condition(condition, names)
        self.condition(plan.get("qualify"), names)
        for entry in plan.get("sort", []):
            self.need("sortable", self.term(entry, names))
        for part in plan.get("combine", []):
            for alias, inputs in zip(outputs, self.plan(part["plan"], steps, outer).values(), strict=True):
                outputs[alias] = outputs[alias] + inputs
        return outputs

    def follow(self, source, path):
        previous = None
        for step in path:
            if step == "pivot":
                source = previous["via"]["resource"]
            else:
                self.found.add(Use("relation", source, step))
                previous = self.resources[source]["relations"][step]
                source = previous["resource"]
        return source

    def start(self, path, names):
        return (names.sources[path[0]], path[1:]) if path and path[0] in names.sources else (names.sources[""], path)

    def column(self, path, names):
        *prefix, name = path.split(".")
        source, prefix = self.start(prefix, names)
        if source in names.steps or source is None:
            return names.steps.get(source, {}).get(name, [])
        source = self.follow(source, prefix)
        resource = self.resources[source]
        if name in resource["measures"]:
            self.found.add(Use("visible", source, name))
        is_column = listing(resource, name)[0] or name in resource["computed"]
        return self.need("visible", [(source, name)] if is_column else [])

    def own_column(self, term, names):
        """The input of a term that is a resource's column and no more."""
        path = term.get("column")
        if path is None or "function" in term or path in names.aliases:
            return []
        return [] if self.start(path.split(".")[:-1], names)[0] in names.steps else self.column(path, names)

    def term(self, term, names):
        if "function" in term:
            return self.call(term, names)
        if "column" in term:
            return [] if term["column"] in names.aliases else self.column(term["column"], names)
        if "cases" in term:
            for case in term["cases"]:
                self.condition(case["when"], names)
            results = [case["then"] for case in term["cases"]] + [term.get("else", {})]
            return [each for result in results for each in self.term(result, names)]
        if "plan" in term:
            return next(iter(self.plan(term["plan"], names.steps, names).values()))
        if "outer" in term:
            for _ in range(term.get("levels", 1)):
                names = names.outer
            return self.column(term["outer"], names)
        return []

    def call(self, term, names):
        args = arguments(term)
        inputs = [each for arg in args for each in self.term(arg, names)]
        over = term.get("over", {})
        for part in over.get("partition_by", []):
            self.need("computable", self.term(part, names))
        for entry in over.get("sort", []):
            self.need("sortable", self.term(entry, names))
        if term["function"] not in AGGREGATES:
            return self.need("computable", inputs)
        self.condition(term.get("filters"), names)
        self.need("aggregatable", inputs)
        if args and term["function"] in AGGREGATES_FOR["int"]:
            self.need("aggregatable", self.own_column(args[0], names), term["function"])
        return []

    def condition(self, condition, names, is_filter=True):
        if not condition:
            return
        operator, right = condition["operator"], condition.get("right", {})
        for part in condition.get("conditions", []):
            self.condition(part, names, is_filter)
        if "relation" in condition:
            target = self.follow(*self.start(condition["relation"].split("."), names))
            self.condition(condition.get("filters"), Names({"": target}, names.steps, names))
        elif operator in ("exists", "not_exists"):
            self.term(right, names)
        elif "conditions" not in condition:
            left = left_of(condition)
            inputs = self.term(left, names) + self.term(right, names)
            if right and "value" not in right:
                self.need("computable", inputs)
            else:
                own = self.need("filterable", self.own_column(left, names), GRANTED_AS.get(operator, operator))
                self.values(own, condition.get("value", []))
            self.need("filterable", inputs if is_filter else [])

    def values(self, inputs, written):
        limited = [each for each in inputs if "filter_values" in (listing(self.resources[each[0]], each[1])[1] or {})]
        for value in written if isinstance(written, list) else [written]:
            self.need("filter_values", limited, json.dumps(value))


def is_shown(view, use):
    resource = view["resources"].get(use.resource)
    if not resource or not use.name:
        return bool(resource)
    if use.grant == "relation":
        return use.name in resource["relations"]
    return bool(listing(resource, use.name)[0]) or use.name in resource["computed"] | resource["measures"]


def revoked(trial, use):
    """The policy without one grant, and with every other that it can keep."""
    resource = json.loads(json.dumps(trial.policy["resources"][use.resource]))
    if use.grant == "relation":
        resource["relations"][use.name]["visible_when"] = NOBODY
    elif use.grant in ("root", "open"):
        for name, spec in [*resource["columns"].items(), *resource["computed"].items()]:
            if name != "api_token":
                spec.setdefault("open", resource["open"])
        resource[use.grant] = False
    else:
        spec = (resource["computed"] | resource["measures"]).get(use.name) or listing(resource, use.name)[1]
        changes = withheld(trial.view(), use)
        # The other variants keep the grant, so that the wrong one would let the plan through.
        own = [each for each in spec.get("variants", []) if form_of({"variants": [each]}, trial.caller) is not None]
        (own[0] if own and use.grant != "visible" else spec).update(changes)
    return trial.policy | {"resources": trial.policy["resources"] | {use.resource: resource}}


def withheld(view, use):
    if use.grant == "visible":
        return {"visible_when": NOBODY}
    operand = next(each for each in columns_of(view, use.resource) if each.term["column"] == use.name)
    if use.grant == "filter_values":
        return {use.grant: [value for value in operand.thresholds if json.dumps(value) != use.word]}
    if use.word:
        words = {
            "filterable": OPERATORS_FOR[operand.kind],
            "aggregatable": AGGREGATES_FOR[operand.kind],
            "groupable_by": BUCKETS,
        }
        return {use.grant: [word for word in words[use.grant] if word != use.word]}
    if use.grant == "selectable" and use.name != "api_token":
        others = ["filterable", "sortable", "groupable", "aggregatable"] + ["groupable_by"] * bool(operand.buckets())
        is_masked = "mask" in (listing(view["resources"][use.resource], use.name)[1] or {})
        return dict.fromkeys(others, True) | {"selectable": False} | ({"mask": False} if is_masked else {})
    return {use.grant: False} | ({"groupable_by": False} if use.grant == "groupable" else {})
