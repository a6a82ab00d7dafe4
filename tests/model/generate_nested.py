"""The parts of a plan that read another plan or resource: joins, subplans and set operations."""

from dataclasses import replace

from .generate_policy import group
from .generate_terms import COMPARABLE, Reach, TermGenerator
from .operands import RESULT_KINDS, Operand

SET_OPERATORS = ["union", "union_all", "intersect", "except"]


class NestingGenerator(TermGenerator):
    """Leaves the clauses of a single plan to the plan generator."""

    def joined(self, plan, reach):
        for name in ["j1", "j2"][: self.pick([1, 1, 1, 2])]:
            source = self.pick(self.open_roots + list(self.steps) * 4)
            theirs = self.columns(source, name)
            ours = [o for o in reach.operands if o.is_open and o.kind in COMPARABLE and not self.grain(reach, o)]
            pairs = [(a, b) for a in ours for b in theirs if b.is_open and a.kind == b.kind]
            if not pairs:
                break
            left, right = self.pick(pairs)
            on = [{"left": left.term, "operator": self.pick(["=", "=", "=", "<"]), "right": right.term}]
            if self.chance(0.3):
                on.append(self.condition(Reach(ours + [o for o in theirs if o.is_open]), 0))
            join = {"resource": source, "as": name, "type": self.pick(["inner", "left"])}
            if source not in self.single_rows or self.chance(0.3):
                join["on"] = group("and", *on)
            plan.setdefault("join", []).append(join)
            joins = reach.joins if source in self.steps else (*reach.joins, (name, source))
            reach = replace(reach, operands=reach.operands + theirs, joins=joins)
        return reach

    def subplan(self, reach, kind, single=False):
        """A plan with one column of the kind and, if `single`, at most one row."""
        source = self.pick(self.open_roots + list(self.steps) * 3)
        outer = self.enclosing(reach) if self.chance(0.7) else []
        inside = self.reach_of(source, self.chance(0.3), outer, reach.nesting - 1).only(lambda o: o.is_open)
        plan = {"resource": source}
        if self.chance(0.08):
            inside = self.joined(plan, inside).only(lambda operand: operand.is_open)
        conditions = [self.comparison(inside)] if outer else []
        conditions = [each for each in conditions if each] + [self.condition(inside, 0)] * self.chance(0.4)
        if conditions:
            plan["filters"] = {"operator": "and", "conditions": conditions}
        leaves = inside.open_ones(kind)
        leaf = self.pick(leaves) if leaves else Operand(self.constant(kind), kind, summable=False)
        term, keys = leaf.term, [o for o in inside.operands if o.term == {"column": "id"}]
        if single and keys and "join" not in plan and not self.grain(inside, leaf) and self.chance(0.15):
            key = self.pick([o for operands in outer[:1] for o in operands if o.kind == "int"] or [None])
            right = {"right": {"outer": key.term["column"]}} if key else {"value": 3}
            plan["filters"] = {"operator": "and", "conditions": [{"column": "id", "operator": "=", **right}]}
        elif single and (not leaves or self.chance(0.3)):
            self.sort(plan, [Operand({"column": "v"}, kind)], 1)
            plan["limit"] = 1
        elif single:
            names = [name for name in leaf.aggregates() if RESULT_KINDS.get(name, kind) == kind]
            term = self.settled({"function": self.pick(names), **leaf.term}, inside)
        elif self.chance(0.15):
            self.sort(plan, [Operand({"column": "v"}, kind)], 1)
            plan |= {"limit": 3} | ({"offset": 1} if self.chance(0.3) else {})
        elif leaves and self.chance(0.2):
            plan |= {"group_by": [term], "having": [{"function": "count", "operator": ">", "value": self.pick([1, 2])}]}
        elif self.chance(0.1):
            plan["distinct"] = True
        elif self.chance(0.12):
            other = self.subplan(replace(reach, nesting=1), kind, self.chance(0.3))
            plan["combine"] = [{"operator": self.pick(SET_OPERATORS), "plan": other}]
        return plan | {"select": [term | {"as": "v"}]}

    def combination(self, inner=False):
        """A plan with `combine`, and its outputs."""
        kinds = [self.pick(COMPARABLE) for _ in range(self.pick([1, 1, 2]))]
        labelled = "invoices" in self.open_roots and Reach(self.columns("invoices")).open_ones("label")
        if labelled and self.chance(0.1):
            kinds[0] = "label"
        counted = self.chance(0.25)
        names = [f"c{index}" for index in range(len(kinds) + counted)]

        def part():
            source = "invoices" if "label" in kinds else self.pick(self.open_roots)
            reach = self.reach_of(source, True, nesting=1).only(lambda operand: operand.is_open)
            flat = replace(reach, nesting=0)
            terms = [
                self.labelled(flat).term if k == "label" else self.term(k, flat, self.pick([0, 0, 1])) for k in kinds
            ]
            plan = {"resource": source} | ({"group_by": terms} if counted else {})
            outputs = terms + [{"function": "count"}] * counted
            plan["select"] = [term | {"as": name} for name, term in zip(names, outputs, strict=True)]
            return plan | ({"filters": self.group(reach, 1)} if self.chance(0.4) else {})

        plan = part()
        plan["combine"] = [
            {"operator": self.pick(SET_OPERATORS), "plan": part()} for _ in range(self.pick([1, 1, 2, 3]))
        ]
        outputs = [
            Operand({"column": name}, kind, summable=False) for name, kind in zip(names, [*kinds, "int"], strict=False)
        ]
        if not inner and self.chance(0.6):
            self.sort(plan, outputs, 2)
        return plan | ({"limit": 4} if not inner and self.chance(0.3) else {}), outputs
