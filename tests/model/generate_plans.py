"""Plans that a view grants, in the base format or the full language."""

import json
from dataclasses import replace

from .functions import AGGREGATES
from .generate_nested import NestingGenerator
from .generate_policy import COMPUTED
from .generate_terms import COMPARABLE, JOINED, ONE, WINDOWS, Reach
from .operands import (
    EXACT,
    RESULT_KINDS,
    SORTABLE,
    STATISTICS,
    Operand,
    columns_along,
    columns_of,
    grain_of,
    last_relation,
    measures_along,
)
from .operators import PATTERNS
from .paths import split
from .tree import alias_of, arguments, own_nodes


def is_total(entry):
    return entry.get("function") in AGGREGATES and "over" not in entry


class PlanGenerator(NestingGenerator):
    favourite = "invoices"

    def __init__(self, random, view, full):
        super().__init__(random, view, full)
        self.roots = [name for name, resource in view["resources"].items() if resource["root"]]
        self.open_roots = [name for name in self.roots if view["resources"][name]["open"]]
        self.steps, self.single_rows = {}, set()
        self.is_open = False

    def plan(self):
        self.steps, self.single_rows = {}, set()
        resource = self.pick(self.roots + [self.favourite] * 4)
        self.is_open = self.full and resource in self.open_roots
        plan = {}
        if self.is_open and self.chance(0.2):
            for name in ["s1", "s2"][: self.pick([1, 1, 2])]:
                source = self.pick(self.open_roots + list(self.steps) * 3)
                inner, outputs = self.combination(inner=True) if self.chance(0.15) else self.query(source, inner=True)
                if not {"group_by", "combine"} & set(inner) and any(map(is_total, inner["select"])):
                    self.single_rows.add(name)
                plan.setdefault("with", []).append({"as": name, "plan": inner})
                self.steps[name] = outputs
            resource = name if self.chance(0.6) else resource
        elif self.is_open and self.chance(0.1):
            return json.loads(json.dumps(self.combination()[0]))
        elif self.is_open and self.chance(0.03):
            terms = [self.subplan(Reach([], nesting=1), self.pick(COMPARABLE), single=True) for _ in range(2)]
            return json.loads(json.dumps({"select": [{"plan": t, "as": f"c{index}"} for index, t in enumerate(terms)]}))
        plan |= self.query(resource)[0]
        if self.chance(0.4):
            plan["limit"] = self.pick([1, 2, 3, 5, 8, 1000])
            if self.full and "sort" in plan and self.chance(0.3):
                plan["with_ties"] = True
        if self.full and self.chance(0.1):
            plan["offset"] = self.pick([0, 1, 2, 4])
        return json.loads(json.dumps(plan))

    def may_nest(self, reach):
        return self.is_open and reach.nesting > 0

    def columns(self, source, name=None):
        """The columns of a resource or step, or of a join of it under a name."""
        operands = self.steps[source] if source in self.steps else columns_of(self.view, source)
        if name is None:
            return operands
        return [replace(o.named(f"{name}.{o.term['column']}"), prefix=JOINED) for o in operands]

    def reach_of(self, source, to_many, outer=(), nesting=2):
        if source in self.steps:
            return Reach(self.columns(source), None, list(outer), nesting)
        paths = [self.path(source, to_many) for _ in range(self.pick([0, 1, 1, 2]))]
        prefixes = dict.fromkeys([(), *(path[: end + 1] for path in paths for end in range(len(path)))])
        operands = [operand for prefix in prefixes for operand in columns_along(self.view, source, prefix)]
        return Reach(operands, source, list(outer), nesting)

    def grain(self, reach, operand):
        return (
            grain_of(self.view, reach.resource, operand.prefix) if reach.resource and operand.prefix != JOINED else ()
        )

    def query(self, source, inner=False):
        """A plan without a limit of its own, and its outputs as a later plan would see them."""
        shape = self.pick(["rows"] * 4 + ["groups"] * 5 + ["windows", "windows", "periods"] * self.full)
        plan = {"resource": source}
        reach = self.reach_of(source, to_many=shape != "windows", nesting=1 if inner else 2)
        if self.is_open and self.chance(0.5 if self.steps else 0.12):
            reach = self.joined(plan, reach)
        if inner:
            reach = reach.only(lambda operand: operand.is_open)
        if self.chance(0.55):
            plan["filters"] = self.group(reach, 2) if self.chance(0.8) else self.condition(reach, 0)
        sorts = not inner and self.chance(0.6)
        if shape in ("rows", "windows"):
            outputs, unselected = self.rows(plan, reach, shape == "windows", sorts)
        else:
            outputs, unselected = self.groups(plan, reach, shape == "periods")
        outputs = self.select(plan, outputs, inner)
        if "group_by" in plan and self.chance(0.3) and not any(key.get("fill") for key in plan["group_by"]):
            self.having(plan, outputs, unselected)
        self.qualify(plan, outputs, unselected)
        if (
            self.full
            and (shape == "rows" or self.chance(0.3))
            and all(o.kind in EXACT and o.is_open for o in outputs)
            and self.chance(0.3)
        ):
            plan["distinct"], unselected = True, []
        sortable = [o for o in outputs + unselected if o.kind in SORTABLE]
        if inner and self.chance(0.25):
            self.sort(plan, [o for o in outputs if o.kind in SORTABLE], 9)
            plan["limit"] = self.pick([1, 3, 10])
            if "sort" in plan and self.chance(0.3):
                plan["with_ties"] = True
        elif sorts:
            self.sort(plan, sortable, self.pick([1, 1, 2, 3]))
        return plan, outputs

    def rows(self, plan, reach, windowed, sorts):
        selectable = [o for o in reach.operands if o.may("selectable")]
        outputs = self.random.sample(selectable, min(len(selectable), self.pick([1, 2, 3])))
        if self.full:
            outputs += [self.computed(reach) for _ in range(self.pick([0, 1, 2, 3]))]
            if self.chance(0.1) and (label := self.labelled(reach)):
                outputs.append(label)
        keys = [o for o in reach.operands if o.term["column"] in ("id", "j1.id", "j2.id")]
        unselected = [o for o in reach.operands if o.may("sortable")]
        if windowed:
            outputs += self.windows(reach, keys or reach.operands)
            unselected += self.windows(reach, keys or reach.operands) * 3 if sorts else []
        return outputs, unselected + [self.exact(reach) for _ in range(3 * self.full * sorts)]

    def groups(self, plan, reach, periodic):
        keys = []
        calendar = [o for o in reach.operands if o.buckets()]
        groupable = [o for o in reach.operands if o.kind in EXACT and o.may("groupable")]
        for operand in self.random.sample(groupable, min(len(groupable), self.pick([0, 1, 1, 1, 2]))):
            keys.append(self.key(plan, operand, self.chance(0.7)))
        if periodic and calendar:
            plan.pop("group_by", None)
            plan.pop("filters", None)
            operand = self.pick(calendar)
            keys = [self.key(plan, operand, True)]
            # The data spans years, which would be too many hours.
            plan["group_by"][0] |= {"fill": True, "bucket": plan["group_by"][0]["bucket"].replace("hour", "day")}
            if (others := [o for o in groupable if not o.buckets()]) and self.chance(0.3):
                keys.append(self.key(plan, self.pick(others), False))
            if "between" in operand.operators() and self.chance(0.6):
                bounds = self.pick([("between", self.days()), ("within", self.pick(WINDOWS))])
                plan["filters"] = {**operand.term, "operator": bounds[0], "value": bounds[1]}
        elif self.full and self.chance(0.25):
            bucketed = [key.term for key in keys if key.kind == "period"]
            plain = replace(reach.only(lambda o: o.term not in bucketed), nesting=0)
            keys.append(self.key(plan, self.exact(plain), False))
        aggregates = [self.aggregate(reach) for _ in range(self.pick([1, 2, 3] if not keys else [0, 1, 1, 2, 3]))]
        outputs = [key for key in keys if key.may("selectable") and (self.chance(0.9) or not aggregates)] + aggregates
        if {"column": "id"} in plan.get("group_by", []) and self.full and "join" not in plan:
            outputs.append(self.pick([o for o in reach.operands if not o.prefix and o.may("selectable")]))
            outputs[-1] = next((key for key in keys if key.term == outputs[-1].term), outputs[-1])
        for join in plan.get("join", []):
            # A step of one row needs no grouping, unless a left join may find it for only some rows.
            if join["resource"] in self.single_rows and not periodic and (join["type"] == "inner" or "on" not in join):
                free = [o for o in self.columns(join["resource"], join["as"]) if o.kind in COMPARABLE]
                outputs += [o for o in free[:1] if all(key.term != o.term for key in keys)]
        derived = Reach([o for o in keys + aggregates if o.kind != "period" and "bucket" not in o.term])
        derived = derived.only(lambda operand: operand.is_open and (operand in aggregates or not operand.buckets()))
        if self.full and derived.operands and aggregates and self.chance(0.3):
            outputs.append(self.computed(derived))
        plain = Reach([key for key in keys if key.is_open and key.kind != "period"], nesting=1)
        if self.may_nest(plain) and plain.operands and self.chance(0.15):
            kind = self.pick(COMPARABLE)
            outputs.append(Operand({"plan": self.subplan(plain, kind, single=True)}, kind, summable=False))
        if self.full and keys and all(key.is_open for key in keys) and self.chance(0.7 if periodic else 0.25):
            outputs += self.windows(Reach([o for o in keys + aggregates if o.is_open]), keys)
        unselected = [key for key in keys if key.may("sortable")]
        unselected += [self.aggregate(reach) for _ in range(self.full)]
        return outputs or [self.aggregate(reach)], unselected

    def key(self, plan, operand, bucketed):
        bucket = {"bucket": self.pick(operand.buckets())} if bucketed and operand.buckets() else {}
        plan.setdefault("group_by", []).append(operand.term | bucket)
        return replace(operand, kind="period") if bucket else operand

    def aggregate(self, reach):
        candidates = [o for o in reach.operands if o.aggregates()]
        if not candidates or self.chance(0.12):
            return self.filtered({"function": "count"}, "int", reach, None)
        if reach.joins and self.chance(0.2):
            name, source = self.pick(reach.joins)
            if measures := measures_along(self.view, source, ()):
                return (measure := self.pick(measures)).named(f"{name}.{measure.term['column']}")
        operand = self.pick(candidates + [o for o in candidates if "sum" in o.aggregates()] * 2)
        grain = self.grain(reach, operand)
        measures = reach.resource and operand.prefix == grain and measures_along(self.view, reach.resource, grain)
        if measures and self.chance(0.15):
            return self.pick(measures)
        names, argument = list(operand.aggregates()), operand.term
        if self.full and operand.is_open:
            if self.chance(0.3):
                # The root's columns are attributes of its direct children.
                grains = (
                    [grain, ()] if len(grain) == 1 and not any(o.prefix == JOINED for o in reach.operands) else [grain]
                )
                same = reach.only(lambda o: o.is_open and self.grain(reach, o) in grains and o.summable)
                operand = replace(self.computed(Reach(same.operands), COMPARABLE), summable=True)
                names, argument = operand.aggregates(), operand.term
            names += STATISTICS if "sum" in names and self.chance(0.5) else []
            names += ["join_text"] * 2 if operand.kind in ("text", "loose") else []
        name = self.pick(names + ["sum"] * 2 * ("sum" in names))
        term = (
            {"function": name, **argument} if list(argument) == ["column"] else {"function": name, "args": [argument]}
        )
        if name == "percentile":
            term = {"function": name, "args": [argument, {"value": self.pick([0, 0.25, 0.9, 1])}]}
        return self.filtered(self.settled(term, reach), RESULT_KINDS.get(name, operand.kind), reach, operand)

    def settled(self, term, reach):
        """The aggregate with a `per` wherever it may read beyond a to-one relation."""
        columns = [split(node["column"]) for node in own_nodes(arguments(term)) if "column" in node]
        columns = [(prefix, name) for prefix, name in columns if prefix[:1] not in [("j1",), ("j2",)]] or [((), "")]
        if not reach.resource:
            return term
        grain = max((grain_of(self.view, reach.resource, prefix) for prefix, _ in columns), key=len)
        prefixes = {prefix for prefix, _ in columns}
        computed = {name for names in COMPUTED.values() for name in names}
        if prefixes == {grain} and not computed & {name for _, name in columns} and self.chance(0.9):
            return term
        linked = grain and "via" in last_relation(self.view, reach.resource, grain)
        choices = [(*grain, "pivot") if linked else grain]
        if len(prefixes) == 1 and "column" in term and term["column"][:3] not in ("j1.", "j2."):
            choices += prefixes
        per = ".".join(self.pick(choices))
        return term | {"per": per or reach.resource} if per != reach.resource else term

    def filtered(self, term, kind, reach, operand):
        if self.full and self.chance(0.25):
            term["filters"] = self.group(replace(reach.only(lambda o: o.is_open), nesting=min(reach.nesting, 1)), 1)
        is_open = operand is None or operand.is_open
        grants = None if is_open else {"filterable": Operand({}, kind).operators(), "sortable": True}
        return Operand(term, kind, grants, summable=operand is not None and operand.summable)

    def windows(self, reach, keys):
        usable = [o for o in reach.operands if o.is_open and o.kind in EXACT]
        tiebreak = [key for key in keys if key.is_open and key.kind in EXACT]
        found = []
        for _ in range(self.pick([1, 2]) if usable else 0):
            over, operand = {}, self.pick(usable)
            if self.chance(0.5):
                over["partition_by"] = [self.pick(usable).term]
            ranks = ["rank", "dense_rank", "percent_rank"]
            running = [name for name in operand.aggregates() if name != "count_distinct"]
            name = self.pick([*ranks, "row_number", "ntile", "lag", "lead", "first_value", *running, *running[:1]])
            if name in running and self.chance(0.3):
                over["preceding"] = self.pick([0, 1, 2])
            if name not in running or "preceding" in over or self.chance(0.6):
                self.sort(over, usable, 1)
                if "preceding" in over or name not in ranks + running:
                    over["sort"] += [key.term for key in tiebreak]
            args = [] if name in [*ranks, "row_number"] else [{"value": 3}] if name == "ntile" else [operand.term]
            args += [{"value": 2}] if name in ("lag", "lead") and self.chance(0.4) else []
            kind = RESULT_KINDS.get(name, operand.kind if operand.term in args else "int")
            term = {"function": name, "over": over or {"all": True}} | ({"args": args} if args else {})
            if name in running and self.chance(0.2):
                term["filters"] = self.test(self.pick([o for o in usable if o.kind != "period"] or [ONE]))
            if name == "sum" and self.chance(0.3):
                term, kind = {"function": "divide", "args": [operand.term, term]}, "approx"
            found.append(Operand(term, "ratio" if name == "percent_rank" else kind, summable=False))
        return found

    def select(self, plan, operands, inner):
        plan["select"], outputs = [], []
        # A default alias that is also a column, as the `product_id` of `product.id` is, cannot be named.
        columns = {operand.term["column"] for operand in self.columns(plan["resource"])}
        for index, operand in enumerate(operands):
            entry = dict(operand.term)
            taken = [alias_of(other) for other in plan["select"]]
            is_short = "column" in entry and "over" not in entry
            if not is_short or inner or alias_of(entry) in taken or self.chance(0.5):
                entry["as"] = f"c{index}" if plan["resource"] not in self.steps else f"{plan['resource']}_c{index}"
            # An alias may shadow the column that it aggregates.
            keys = [key.get("column") for key in plan.get("group_by", [])]
            name = entry.get("column", "count").replace(".", "_")
            if not self.full and "function" in entry and name not in taken + keys and self.chance(0.2):
                entry["as"] = name
            if alias_of(entry) in taken or ("as" not in entry and alias_of(entry) in columns - {entry.get("column")}):
                entry["as"] = f"c{index}"
            if self.full and operand.term in plan.get("group_by", []) and "as" in entry and self.chance(0.5):
                plan["group_by"][plan["group_by"].index(operand.term)] = {"column": entry["as"]}
            plan["select"].append(entry)
            if operand.term != {"column": "api_token"} and not alias_of(entry).endswith("api_token"):
                outputs.append(replace(operand.named(alias_of(entry)), prefix=()))
        return outputs

    def having(self, plan, outputs, unselected):
        names = ("sum", "avg", "min", "max", "count", "count_distinct")
        aliases = [alias_of(e) for e in plan["select"] if e.get("function") in names and "over" not in e]
        candidates = [o for o in outputs if o.term["column"] in aliases]
        candidates += [o for o in unselected if o.term.get("function") in names]
        if candidates:
            without = [*PATTERNS, "in", "not_in", "within"]
            tests = [self.test(self.pick(candidates), without) for _ in range(self.pick([1, 1, 2]))]
            terms = Reach([o for o in unselected if o.is_open and o.kind in COMPARABLE], nesting=1)
            if self.full and terms.operands and self.chance(0.3):
                nests = self.may_nest(terms) and self.chance(0.5)
                keys = terms.only(lambda o: o.term in plan["group_by"])
                test = self.subplan_test(keys) if nests else self.comparison(replace(terms, nesting=0))
                # Here a bare `column` names an alias, so a bucketed key goes under `left`.
                if test and "bucket" in test:
                    test = {"operator": test.pop("operator"), "value": test.pop("value"), "left": test}
                tests.append(test)
            grouped = self.full and self.chance(0.4)
            plan["having"] = {"operator": self.pick(["or", "not"]), "conditions": tests} if grouped else tests

    def qualify(self, plan, outputs, unselected):
        aliases = [alias_of(entry) for entry in plan["select"] if "over" in entry]
        windows = [o for o in outputs if o.term["column"] in aliases] + [o for o in unselected if "over" in o.term]
        if (testable := [o for o in windows if o.kind in COMPARABLE]) and self.chance(0.4):
            plan["qualify"] = self.test(self.pick(testable))

    def sort(self, plan, operands, count):
        for operand in self.random.sample(operands, min(count, len(operands))):
            entry = operand.term | self.pick([{}, {"direction": "asc"}, {"direction": "desc"}, {"direction": "desc"}])
            plan.setdefault("sort", []).append(entry | ({"nulls": "first"} if self.full and self.chance(0.2) else {}))
