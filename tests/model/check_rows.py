"""The properties about right answers: invariants 6, 7, 8, 9, 11 and 14."""

import copy
import json
from collections import Counter
from dataclasses import replace
from random import Random

from .campaign import accepted, require
from .compare import difference, same_rows
from .generate_data import generate_caller
from .generate_plans import PlanGenerator
from .generate_policy import group
from .generate_terms import COMPUTABLE, Reach
from .mutate import mutated
from .operands import EXACT, Operand, columns_along, columns_of
from .trials import with_plans, worlds
from .uses import Uses, is_shown
from .view import conceals, listing, without_hidden

DEFAULT_LIMIT = 100
# Codes, with words of their messages.
FORESEEN = dict.fromkeys(["fan_out_aggregate", "unsupported_on_engine", "plan_too_large"], "")
FORESEEN |= {"value_type_mismatch": "whole number", "invalid_join": "In a left join"}


def limit_of(plan, default=DEFAULT_LIMIT):
    """The model's answer already ends after the ties."""
    return 1000 if plan.get("with_ties") else plan.get("limit", default)


def require_right(trial, reply, answer=None, offset=0, limit=None):
    plan = trial.plan
    limit = limit_of(plan) if limit is None else limit
    found = difference(
        answer or trial.answer(), reply, plan.get("offset", 0) + offset, limit, trial.access().clock.zone
    )
    require(not found, "the rows differ from the model's", found)


def is_foreseen(error):
    """The generator keeps to the grants, but not to these rules, and takes an integer for any number."""
    return error["code"] in FORESEEN and FORESEEN[error["code"]] in error["message"]


def right_rows(trial, rig, _other):
    reply = rig.run(trial)
    if accepted(reply):
        require_right(trial, reply)
    else:
        first = reply["errors"][0]
        require(is_foreseen(first), f"a granted plan was refused: {first['code']}: {first['message']}", reply)
    return reply


class ManyTerms(PlanGenerator):
    """Most plans hold many deep terms, and no filter that would spare them a row."""

    def plan(self):
        if not self.full or not self.open_roots or self.chance(0.3):
            return super().plan()
        self.is_open, self.steps = False, {}
        resource = self.pick(self.open_roots + ["invoices"] * 3 * ("invoices" in self.open_roots))
        reach = self.reach_of(resource, to_many=False, nesting=0).only(lambda operand: operand.is_open)
        if self.chance(0.3):
            terms = [self.aggregate(reach).term for _ in range(6)]
        else:
            terms = [self.computed(reach).term for _ in range(6)]
            terms += [self.term(self.pick(COMPUTABLE), reach, 3) for _ in range(2)]
            terms += [window.term for window in self.windows(reach, [Operand({"column": "id"}, "int")])]
        return {"resource": resource, "select": [term | {"as": f"c{index}"} for index, term in enumerate(terms)]}


def many_terms(seed, _engine):
    for world in worlds(seed):
        if world.policy["resources"]["invoices"]["open"]:
            yield from with_plans(world, generator=ManyTerms)


def mutants(seed, _engine):
    for world in worlds(seed):
        view = world.view()
        for trial in with_plans(world):
            root = trial.plan.get("resource") if trial.plan.get("resource") in view["resources"] else "invoices"
            columns = [operand.term["column"] for operand in columns_of(view, root)]
            yield replace(trial, plan=mutated(trial.random(), trial.plan, columns))


def runs_or_is_refused(trial, rig, _other):
    reply = rig.run(trial)
    accepted(reply)
    return reply


class Predicates(PlanGenerator):
    """Plans that list the keys of the rows that pass one condition."""

    def plan(self):
        self.is_open = True
        resource = self.pick(self.open_roots)
        reach = self.reach_of(resource, to_many=False).only(lambda operand: operand.is_open)
        test = self.group(replace(reach, computing=True), 2)
        return {"resource": resource, "select": [{"column": "id"}], "filters": test}


def predicates(seed, _engine):
    for world in worlds(seed):
        if world.policy["resources"]["invoices"]["open"]:
            yield from with_plans(world, generator=Predicates)


def partitions(trial, rig, _other):
    test = trial.plan["filters"]
    known = {"cases": [{"when": when, "then": {"value": 1}} for when in (test, group("not", test))]}
    parts = [test, group("not", test), {"left": known, "operator": "is_null"}, None]
    replies = [rig.run(replace(trial, plan=trial.plan | {"filters": part})) for part in parts]
    for reply in replies:
        if not accepted(reply):
            return reply
    *found, everything = [Counter(json.dumps(row) for row in reply["rows"]) for reply in replies]
    require(sum(found, Counter()) == everything, "true, false and unknown do not add up", *found, everything)
    return replies[0]


class Branches(PlanGenerator):
    """Aggregates of invoices and their other children, in plans that also join `branch`."""

    branch = ""

    def plan(self):
        def along(name):
            return [
                operand for operand in columns_along(self.view, "invoices", name) if operand.term["column"][-2:] != "id"
            ]

        others = [name for name in self.view["resources"]["invoices"]["relations"] if name != self.branch]
        summed = Reach([operand for name in [(), *zip(others, strict=True)] for operand in along(name)], "invoices")
        joined = Reach(along((self.branch,)), "invoices")
        plan, keys = {"resource": "invoices", "limit": 1000}, []
        only_summed = self.chance(0.3)
        groupable = [o for o in joined.operands if o.kind in EXACT and o.may("groupable")]
        if groupable and not only_summed and self.chance(0.5):
            keys.append(self.key(plan, self.pick(groupable), True))
        if not only_summed and (not keys or self.chance(0.3)):
            plan["filters"] = self.group(joined, 1)
        outputs = keys + [self.aggregate(summed) for _ in range(3)]
        plan["select"] = [output.term | {"as": f"c{index}"} for index, output in enumerate(outputs)]
        plan["sort"] = [{"column": "c0"}]
        if only_summed or self.chance(0.4):
            plan["select"].append(self.aggregate(joined).term | {"as": "grows"})
        return plan


def doubled_branches(seed, _engine):
    """The twin has each row of one branch twice. Some policies wrongly declare that branch to-one."""
    for world in worlds(seed):
        tables = {"lines": "lines", "tags": "invoice_tags", "comments": "comments"}
        branch = world.random().choice(
            [name for name in tables if name in world.view()["resources"]["invoices"]["relations"]]
        )
        policy = copy.deepcopy(world.policy)
        if Random(f"{world.seed}/to-one").random() < 0.4:
            policy["resources"]["invoices"]["relations"][branch]["many"] = False
        rows = world.data[tables[branch]]
        twin = world.data | {tables[branch]: rows + [row | {"id": row["id"] + 100} for row in rows]}
        generator = type("OneBranch", (Branches,), {"branch": branch})
        yield from with_plans(replace(world, policy=policy, twin=twin), generator=generator)


def never_inflated(trial, rig, other):
    reply, doubled = rig.run(trial), other.run(replace(trial, data=trial.twin))
    if accepted(reply) and accepted(doubled):
        before, after = ([row | {"grows": None} for row in each["rows"]] for each in (reply, doubled))
        require(same_rows(before, after), "other children changed an aggregate", before, after)
    return reply


def limits_hold(trial, rig, _other):
    """Pages under a row cap add up to the answer, and each says whether more follows."""
    cap, plan = trial.random().choice([1, 2, 3, 7]), trial.plan
    first = reply = rig.run(trial, max_rows=cap)
    if not accepted(reply):
        return reply
    answer, size, rows = trial.answer(), min(cap, limit_of(plan, cap)), []
    # A cursor keeps the first page's clock for the plan. A scope's window follows the real one.
    scopes = [resource["scope"] for resource in trial.policy["resources"].values()]
    then = trial.now if '"within"' in json.dumps(scopes) else trial.now.replace(year=2031)
    for _ in range(6):
        require(len(reply["rows"]) <= size, "the row cap does not hold", reply)
        rows += reply["rows"]
        require_right(trial, reply | {"rows": rows, "row_count": len(rows)}, answer, limit=len(rows) or size)
        require(len(reply["rows"]) == size or not reply["truncated"], "a short page is truncated", reply)
        if "next_cursor" not in reply:
            require(not reply["truncated"] or "sort" not in plan, "a sorted, truncated result has no cursor", reply)
            break
        require(reply["truncated"], "a whole result has a cursor", reply)
        later = replace(trial, plan=plan | {"cursor": reply["next_cursor"]}, now=then)
        reply = rig.run(later, max_rows=cap)
        require(accepted(reply), "a cursor is refused", reply)
    return first


def exporting_worlds(seed, _engine):
    """A query's own limits are too low for these results, and must not apply."""
    for world in worlds(seed):
        limits = world.policy["limits"] | {"max_rows": 2, "max_result_bytes": 256}
        settings = {"limits": limits, "exports": {"max_rows": 1000}}
        yield from with_plans(replace(world, policy=world.policy | settings))


def exported_whole(trial, rig, _other):
    """An export has the model's rows, or fails if it cannot hold them all. It is refused wherever a query is."""
    query, reply = rig.run(trial), rig.request("export", trial, timeout_ms=30_000)
    require(accepted(query) == accepted(reply), "an export and a query disagree on a plan", reply)
    if not accepted(reply):
        return reply
    limit = limit_of(trial.plan, 1000)
    # A query would say whether the plan's own limit has left rows out.
    with_flag = [reply | {"truncated": flag} for flag in ([False, True] if len(reply["rows"]) == limit else [False])]
    zone, offset = trial.access().clock.zone, trial.plan.get("offset", 0)
    found = [difference(trial.answer(), each, offset, limit, zone) for each in with_flag]
    require(not all(found), "an export's rows differ from the model's", found[0])
    if len(reply["rows"]) > 1:
        cut = rig.request("export", trial, timeout_ms=30_000, max_rows=len(reply["rows"]) - 1)
        require(cut.get("error") == "too_costly", "an export that lacks a row succeeds", cut)
    return reply


BYTE_BUDGET = 400


def small_budgets(seed, _engine):
    for world in worlds(seed):
        limits = world.policy["limits"] | {"max_result_bytes": BYTE_BUDGET}
        yield from with_plans(replace(world, policy=world.policy | {"limits": limits}))


def budget_holds(trial, rig, _other):
    reply = rig.run(trial)
    if not accepted(reply):
        return reply
    text = json.dumps(reply["rows"], separators=(",", ":"), ensure_ascii=False)
    require(len(text.encode()) <= BYTE_BUDGET, "the byte budget does not hold", reply)
    if "…[cut]" in text:
        require(reply["truncated"], "a cut text is not reported", reply)
    else:
        require_right(trial, reply, limit=len(reply["rows"]) if reply["truncated"] else None)
    return reply


def interleaved_callers(seed, _engine):
    """Each plan from four callers in turn, over one gate with its caches and connections."""
    for world in worlds(seed, hiding=2):
        random = world.random()
        callers = [world.caller, world.caller | {"tenant_id": 3 - world.caller["tenant_id"], "tenants": [2]}]
        callers += [generate_caller(random), generate_caller(random) | {"roles": ["admin", "support"]}]
        for trial in with_plans(world, count=4):
            yield from (replace(trial, caller=caller) for caller in random.sample(callers, len(callers)))


def own_authority(trial, rig, other):
    reply = rig.run(trial)
    if not accepted(reply):
        return reply
    view = trial.view()
    uses = Uses(without_hidden(trial.policy, None), trial.plan).found
    for use in uses:
        require(is_shown(view, use), "another caller's view was used", str(use))
    specs = [listing(view["resources"][use.resource], use.name)[1] or {} for use in uses if use.grant == "visible"]
    if any(map(conceals, specs)):
        alone = other.run(replace(trial, policy=view))
        require(accepted(alone) and same_rows(alone["rows"], reply["rows"]), "another caller's variant was used", alone)
    # The plan may take a masked year for a date, which the model gives no meaning.
    if all(spec.get("mask") != "year" for spec in specs):
        require_right(trial, reply)
    if "next_cursor" in reply:
        thief = replace(
            trial, plan=trial.plan | {"cursor": reply["next_cursor"]}, caller=trial.caller | {"id": "other"}
        )
        require(not accepted(rig.run(thief)), "another caller could use the cursor")
    return reply
