"""Runs a plan, clause by clause."""

import itertools
from dataclasses import dataclass

from .clock import shift
from .functions import AGGREGATES
from .paths import Level, Step, split
from .terms import Place, spelling
from .tree import alias_of, bare, nodes, own_nodes
from .values import Undetermined, tie_groups

MOST_FRAMES = 3000
MOST_PAIRS = 10_000


@dataclass
class Answer:
    """All rows before `offset` and `limit`, as runs whose inner order the plan's sort leaves open."""

    aliases: list
    ties: list


class Interpreter:
    def __init__(self, access):
        self.access = access
        self._uncorrelated = {}

    def answer(self, plan, outer=None, steps=None):
        steps = dict(steps or {})
        for step in plan.get("with", []):
            aliases = [alias_of(entry) for entry in step["plan"]["select"]]
            rows = self.rows(step["plan"], None, steps)
            steps[step["as"]] = Step(aliases, [dict(zip(aliases, row, strict=True)) for row in rows])
        level = Level(self.access, steps, {(): plan["resource"]} if "resource" in plan else {})
        level.aliases = {alias_of(entry): bare(entry) for entry in plan["select"]}
        clauses = [plan.get(key) for key in ("select", "filters", "group_by", "having", "sort", "qualify")]

        places = [Place(level, frame, outer, self.subplan) for frame in self.frames(plan, level, outer, clauses)]
        if plan.get("filters"):
            places = [place for place in places if place.truth(plan["filters"])]
        if plan.get("group_by") or any(is_aggregate(node, level) for node in own_nodes(clauses)):
            places = self.groups(plan, Place(level, {}, outer, self.subplan), places)
        else:
            shown = [*level.sources, *branches_of(level, [plan["select"], plan.get("sort"), plan.get("qualify")])]
            places = list({place.identity(shown): place for place in places}.values())
        if having := plan.get("having"):
            having = {"operator": "and", "conditions": having} if isinstance(having, list) else having
            places = [place for place in places if place.after_select().truth(having)]
        for place in places:
            place.peers = places
        if qualify := plan.get("qualify"):
            places = [place for place in places if place.after_select().truth(qualify)]

        aliases = list(level.aliases)
        rows = [(tuple(place.value(entry) for entry in plan["select"]), place) for place in places]
        if plan.get("distinct"):
            rows = list(dict(rows).items())
        for part in plan.get("combine", []):
            others = self.rows(part["plan"], outer, steps)
            rows = [(row, None) for row in combined(part["operator"], [row for row, _ in rows], others)]

        def sort_value(pair, entry):
            if list(bare(entry)) == ["column"] and entry["column"] in aliases:
                return pair[0][aliases.index(entry["column"])]
            return pair[1].after_select().value(entry)

        ties = tie_groups(rows, plan.get("sort", []), sort_value)
        if plan.get("with_ties"):
            before = itertools.accumulate(map(len, ties), initial=0)
            ties = [
                run for run, rows in zip(ties, before, strict=False) if rows < plan.get("offset", 0) + plan["limit"]
            ]
        return Answer(aliases, [[row for row, _ in run] for run in ties])

    def rows(self, plan, outer, steps):
        """The rows of an inner plan, cut by its own offset and limit."""
        ties = self.answer(plan, outer, steps).ties
        rows = [row for run in ties for row in run]
        start = plan.get("offset", 0)
        cut = slice(start, start + (len(rows) if plan.get("with_ties") else plan.get("limit", len(rows))))
        position = 0
        for run in ties:
            if len(set(run)) > 1 and any(position < edge < position + len(run) for edge in (cut.start, cut.stop)):
                raise Undetermined("a tie at an inner limit")
            position += len(run)
        return rows[cut]

    def subplan(self, plan, place):
        if id(plan) in self._uncorrelated:
            return self._uncorrelated[id(plan)][1]
        rows = self.rows(plan, place, place.level.steps)
        if not any("outer" in node for node in nodes(plan)):
            self._uncorrelated[id(plan)] = (plan, rows)
        return rows

    def frames(self, plan, level, outer, clauses):
        def rows_of(name):
            return level.steps[name].rows if name in level.steps else self.access.rows(name)

        frames = [{(): row} for row in rows_of(plan["resource"])] if "resource" in plan else [{}]
        for join in plan.get("join", []):
            key = (join.get("as", join["resource"]),)
            level.sources[key] = join["resource"]
            joined = []
            if len(frames) * len(rows_of(join["resource"])) > MOST_PAIRS:
                raise Undetermined("too many rows for nested loops")
            for frame in frames:
                pairs = [{**frame, key: row} for row in rows_of(join["resource"])]
                pairs = [p for p in pairs if "on" not in join or Place(level, p, outer, self.subplan).truth(join["on"])]
                joined += pairs or ([{**frame, key: None}] if join.get("type") == "left" else [])
            frames = bounded(joined)
        for branch in branches_of(level, clauses):
            frames = bounded(level.expand(frames, branch))
        return frames

    def groups(self, plan, empty, places):
        level, entries = empty.level, plan.get("group_by", [])
        terms = [group_term(entry, level) for entry in entries]
        groups = {} if terms else {(): []}
        for place in places:
            groups.setdefault(tuple(place.value(term) for term in terms), []).append(place)
        # A filled period takes what its other keys determine from a row that has them.
        frames = {key[1:]: members[0].frame for key, members in groups.items() if members}
        if any(entry.get("fill") for entry in entries):
            assert entries[0].get("fill")
            others = dict.fromkeys(key[1:] for key in groups) if terms[1:] else [()]
            for filled in self.periods(terms[0], plan.get("filters"), [key[0].start for key in groups if key[0]]):
                for rest in others:
                    groups.setdefault((filled, *rest), [])

        def place_of(key, members):
            keys = {spelling(term): value for term, value in zip(terms, key, strict=True)}
            for term, value in zip(terms, key, strict=True):
                if "bucket" in term:
                    keys.setdefault(spelling({"column": term["column"]}), value)
            frame = members[0].frame if members else frames.get(key[1:]) or dict.fromkeys(level.sources)
            return Place(level, frame, empty.outer, empty.run, members, keys)

        return [place_of(key, members) for key, members in groups.items()]

    def periods(self, term, filters, days):
        """Every period in the range of the filter on the bucket's column, or else in the data's."""
        clock = self.access.clock
        on_column = [node for node in own_nodes(filters) if node.get("column") == term["column"]]
        if on_column:
            test = on_column[0]
            is_required = filters is test or (filters["operator"] == "and" and test in filters["conditions"])
            if len(on_column) > 1 or not is_required or test.get("operator") not in ("between", "within"):
                raise Undetermined("a filter that is not one range")
            bounds = clock.window(test["value"]) if test["operator"] == "within" else map(clock.read, test["value"])
            first, last = map(clock.day, bounds)
        elif days:
            first, last = min(days), max(days)
        else:
            return
        start = clock.period(first, term["bucket"]).start
        while start <= last:
            yield clock.period(start, term["bucket"])
            start = shift(start, term["bucket"], 1)


def branches_of(level, clauses):
    """The to-many relations that the clauses follow, parents first."""
    prefixes = [split(node["column"])[0] for node in own_nodes(clauses) if "column" in node]
    return list(dict.fromkeys(many for prefix in prefixes for many in level.to_many(prefix)))


def bounded(frames):
    if len(frames) > MOST_FRAMES:
        raise Undetermined("too many rows for nested loops")
    return frames


def is_aggregate(node, level):
    if "function" in node and node["function"] in AGGREGATES and "over" not in node:
        return True
    return "column" in node and level.measure(node["column"]) is not None


def group_term(entry, level):
    term = bare(entry)
    is_alias = list(term) == ["column"] and not level.has_column(term["column"])
    return level.aliases[term["column"]] if is_alias else term


def combined(operator, rows, others):
    if operator == "union_all":
        return rows + others
    if operator == "union":
        return list(dict.fromkeys(rows + others))
    return [row for row in dict.fromkeys(rows) if (row in others) == (operator == "intersect")]
