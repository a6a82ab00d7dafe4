"""The value of a term, and the truth of a condition, at one row or one group."""

import json
from dataclasses import dataclass, field, replace

from . import functions
from .masks import masked
from .memo import remembered
from .operators import compare, constant, holds
from .paths import Level, split
from .schema import PRIORITIES
from .tree import arguments, bare, left_of, own_nodes
from .values import Label, any_of, connect, negate, plain, quantify, tie_groups
from .view import form_of, listing
from .windows import over_partition


@remembered(1000)
def spelling(term):
    return json.dumps(bare(term), sort_keys=True)


@dataclass
class Place:
    level: Level
    frame: dict
    outer: "Place | None"
    run: object  # runs a subplan: (plan, place) -> list of rows
    group: list | None = None  # the places of a group's rows
    keys: dict = field(default_factory=dict)  # a group's keys, by spelling
    peers: list = field(default_factory=list)  # the places that windows range over
    windows: dict = field(default_factory=dict)
    aliases_first: bool = False

    def after_select(self):
        return replace(self, aliases_first=True)

    def inside(self, source, row, outer):
        return Place(Level(self.level.access, self.level.steps, {(): source}), {(): row}, outer, self.run)

    def value(self, term):
        clock = self.level.access.clock
        name = term.get("column")
        may_be_alias = name in self.level.aliases and "function" not in term and "bucket" not in term
        if may_be_alias and (self.aliases_first or not self.level.has_column(name)):
            return replace(self, aliases_first=False).value(self.level.aliases[name])
        if self.keys and (spelled := spelling(term)) in self.keys:
            return self.keys[spelled]
        if "over" in term:
            return self.window(term)
        if term.get("function") in functions.AGGREGATES:
            return self.aggregate(term)
        if "function" in term:
            return functions.call(term["function"], [self.value(arg) for arg in arguments(term)], clock)
        if "bucket" in term:
            moment = self.column(name)
            return moment and clock.period(moment, term["bucket"])
        if name:
            return self.column(name)
        if "cases" in term:
            chosen = next((case["then"] for case in term["cases"] if self.truth(case["when"])), term.get("else"))
            return chosen and self.value(chosen)
        if "plan" in term:
            (row,) = self.run(term["plan"], self) or [(None,)]
            return row[0]
        if "outer" in term:
            place = self
            for _ in range(term.get("levels", 1)):
                place = place.outer
            spelled = spelling({"column": term["outer"]})
            return place.keys[spelled] if spelled in place.keys else place.column(term["outer"])
        # Generated plans write a label only beside its enum, where it stands for its code.
        return Label.named(term["value"], PRIORITIES) if term["value"] in PRIORITIES else constant(term["value"])

    def column(self, path):
        if measure := self.level.measure(path):
            return replace(self, aliases_first=False).value(measure)
        prefix, name = split(path)
        source, row = self.level.source(prefix), self.level.row(self.frame, prefix)
        if source in self.level.steps:
            return row and row[name]
        resource = self.level.access.resources[source]
        if name in resource["computed"]:
            return row and self.inside(source, row, None).value(resource["computed"][name]["term"])
        stored, spec = listing(resource, name)
        if name.endswith("_token"):
            return "[REDACTED]"
        value = row and plain(row[stored or name])
        if value is None or not spec:
            return value
        if isinstance(codes := spec.get("enum"), dict):
            return Label.named(next(label for label, code in codes.items() if code == value), codes)
        access = self.level.access
        return masked(form_of(spec, access.caller).get("mask"), value, access.clock)

    def identity(self, prefixes):
        return tuple(id(self.frame.get((*prefix, "pivot")) or self.frame[prefix]) for prefix in prefixes)

    def aggregate(self, term):
        """Each row of `per` counts once: by default, of the arguments' last to-many relation or of the root."""
        args, level = arguments(term), self.level
        paths = [split(node["column"])[0] for node in own_nodes(args) if "column" in node]
        grain = max((many for prefix in paths for many in level.to_many(prefix)), key=len, default=None)
        per = tuple(term["per"].split(".")) if term.get("per", level.sources.get(())) != level.sources.get(()) else None
        values = {}
        for place in self.group:
            if "filters" in term and not place.truth(term["filters"]):
                continue
            if per or grain:
                row = level.row(place.frame, per) if per else place.frame[(*grain, "pivot")] or place.frame[grain]
                if row is None:
                    continue
                identity = id(row)
            else:
                identity = place.identity(level.sources)
            values[identity] = place.value(args[0]) if args else True
        return functions.aggregate(term["function"], values.values(), *(constant(arg["value"]) for arg in args[1:]))

    def window(self, term):
        spelled, over = (spelling(term), self.aliases_first), term["over"]
        if spelled not in self.windows:
            partitions = {}
            for place in self.peers:
                key = tuple(place.after_select().value(part) for part in over.get("partition_by", []))
                partitions.setdefault(key, []).append(place)
            for places in partitions.values():
                groups = tie_groups(places, over.get("sort", []), lambda p, entry: p.after_select().value(entry))
                args = [[p.window_arguments(term, self.aliases_first) for p in group] for group in groups]
                results = over_partition(term["function"], args, over.get("preceding"))
                for place, result in zip((p for group in groups for p in group), results, strict=True):
                    place.windows[spelled] = result
        return self.windows[spelled]

    def window_arguments(self, term, in_sort):
        if "filters" in term and not replace(self, aliases_first=in_sort).truth(term["filters"]):
            return [None]
        return [self.after_select().value(arg) for arg in arguments(term)]

    def truth(self, condition):
        operator, clock = condition["operator"], self.level.access.clock
        if "conditions" in condition:
            return connect(operator, [self.truth(part) for part in condition["conditions"]])
        if "relation" in condition:
            return self.relation_test(condition)
        right = condition.get("right")
        if operator in ("exists", "not_exists"):
            return bool(self.run(right["plan"], self)) == (operator == "exists")
        left = self.value(left_of(condition))
        if right is None or "value" in right:
            return holds(operator, left, (right or condition).get("value"), clock)
        if operator == "in":
            return any_of(compare("=", left, row[0], clock) for row in self.run(right["plan"], self))
        if operator == "not_in":
            others = [row[0] for row in self.run(right["plan"], self) if row[0] is not None]
            return negate(any_of(compare("=", left, other, clock) for other in others))
        return compare(operator, left, self.value(right), clock)

    def relation_test(self, condition):
        path = condition["relation"].split(".")
        start = (path.pop(0),) if (path[0],) in self.level.sources else ()
        target, rows = self.level.access.reached(self.level.source(start), self.frame[start], path)
        inner = condition.get("filters")
        truths = [self.inside(target, row, self).truth(inner) if inner else True for row in rows]
        return quantify(condition["operator"], truths)
