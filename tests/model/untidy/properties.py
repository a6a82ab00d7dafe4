"""The properties over untidy worlds, under the numbers of their invariants."""

from dataclasses import replace
from functools import partial

from support.workloads import eventually

from ..campaign import Property, Violation, accepted, require
from ..check_rows import is_foreseen, require_right
from ..tree import nodes
from ..values import Doubtful
from .generate_plans import listing
from .generate_policy import RELATIONS
from .report import shrunk_series, written_series
from .rig import UntidyRig
from .schema import NAMES
from .trials import Theme, repeated_plans, worlds

RETYPED = "turned into text"


def fullest(replies):
    return max(replies, key=lambda reply: reply.get("row_count", 0))


def right_every_time(trial, rig, _other):
    rig.load(trial)
    rig.put_cells(trial)
    replies = []
    for number, request in enumerate(trial.requests(), 1):
        single = trial.asking([request])
        replies.append(reply := rig.send("run", single))
        try:
            if accepted(reply):
                require_right(single, reply)
            else:
                first = reply["errors"][0]
                require(is_foreseen(first), f"a granted plan was refused: {first['code']}", reply)
        except Violation as violation:
            raise Violation(violation.kind, f"in request {number}: {violation}") from None
    return fullest(replies)


def columns_read(policy, name, rule):
    """The tables and columns on which a scope decides."""
    if isinstance(rule, str):
        return
    for part in rule.get("conditions", []):
        yield from columns_read(policy, name, part)
    path = (rule.get("through") or rule.get("relation") or rule.get("column", "")).split(".")
    column = path.pop() if "column" in rule or "conditions" in rule else None
    for step in path:
        relation = RELATIONS[name][step]
        ((own, other),) = relation["match"].items()
        yield name, own
        name = relation["resource"]
        yield name, other
        yield from ((name, node["column"]) for node in nodes(relation.get("scope")))
    if column:
        yield name, column
    elif path:
        inner = policy["resources"][name]["scope"] if "through" in rule else rule.get("filters", "public")
        yield from columns_read(policy, name, inner)


def retyped_columns(seed, engine):
    """Half of the column's rows get a text that starts with the number that they held."""
    for world, callers, _ in worlds(Theme(plain_scopes=0.15, policies=1), seed, engine):
        random, resources = world.random(), world.policy["resources"]
        read = [found for name in NAMES for found in columns_read(world.policy, name, resources[name]["scope"])]
        if not read:
            continue
        name, column = random.choice(read)
        rows = [
            row | {column: Doubtful(f"'{row[column]}-other'")}
            if row[column] is not None and random.random() < 0.5
            else row
            for row in world.tidy[name]
        ]
        requests = [(listing(each, "serial"), caller) for each in NAMES for caller in callers[:2]]
        world = replace(world, changed=(name, column, RETYPED)).asking(random.sample(requests, len(requests)))
        yield world.over(world.layout, world.tidy, world.tidy | {name: rows})


def lost_columns(seed, engine):
    """A column that a scope or a soft delete reads is dropped or renamed."""
    for world, callers, _ in worlds(Theme(plain_scopes=0.15, policies=1), seed, engine):
        random, resources = world.random(), world.policy["resources"]
        read = [found for name in NAMES for found in columns_read(world.policy, name, resources[name]["scope"])]
        read += [(name, resources[name]["soft_delete"]) for name in NAMES if "soft_delete" in resources[name]]
        if read:
            requests = [(listing(each, "serial"), caller) for each in NAMES for caller in callers[:2]]
            changed = (*random.choice(read), random.choice(["dropped", "renamed"]))
            yield replace(world, changed=changed).asking(random.sample(requests, len(requests)))


def require_no_more_rows(singles, rig, has_noticed):
    """Until the gate has noticed, a plan may fail. From then on its resource is either closed or answers."""
    for single in singles:
        reply = rig.send("run", single)
        if reply.get("error") == "unavailable" and not has_noticed:
            continue
        if "error" in reply:
            closed = f"resources.{single.plan['resource']}" in rig.driver.request("degraded")
            require(closed and reply["error"] != "unavailable", "a resource that is not closed was refused", reply)
            continue
        admitted = {row["serial"] for row in single.access().rows(single.plan["resource"])}
        shown = {row["serial"] for row in reply["rows"]}
        require(shown <= admitted, "a changed column widened a scope", single.plan, single.caller, [*shown - admitted])
        require(shown == admitted or not has_noticed, "an open resource lost rows", single.plan, single.caller)


def never_widened(trial, rig, _other):
    """Some statements are prepared before the change and some after. A refusal ends the session, so all run twice."""
    singles = [trial.asking([request]) for request in trial.requests()]
    rig.load(trial)
    before = [rig.send("run", single) for single in singles[: len(singles) // 2 + 1]]
    require(all(map(accepted, before)), "a granted plan was refused", before)
    rig.alter(trial)
    require_no_more_rows(singles * 2, rig, has_noticed=False)
    require(eventually(lambda: rig.driver.request("degraded"), 60), "the change went unnoticed")
    require_no_more_rows(singles, rig, has_noticed=True)
    # A gate that starts after a change of type takes the new one for granted, and the model knows only the old.
    if trial.changed[2] != RETYPED:
        require(rig.restart() == {"ok": True}, "a gate did not start")
        require_no_more_rows(singles, rig, has_noticed=True)
    return fullest(before)


def untidy(trials, check=right_every_time):
    return Property(trials, check, UntidyRig, shrunk_series, written_series)


def themed(**settings):
    return untidy(partial(repeated_plans, Theme(**settings)))


TEXT_SCOPES = ("tenant", "tenant", "owner", "owner", "side")
UNTIDY_PROPERTIES = {
    "2-views": themed(views=0.85, plain_scopes=0.7, any_plans=0.3, policies=5, kinds=("rows", "path", None)),
    "2-keys": themed(scope_columns=TEXT_SCOPES, plain_scopes=0.15, collations=True, text_keys=0.9, policies=4),
    "7-untidy": themed(
        scope_columns=TEXT_SCOPES,
        plan_columns=(*Theme.plan_columns, "side", "stage", "stage", "account", "account", *["title"] * 5),
        plain_scopes=0.6,
        views=0.3,
        literals=0.3,
        collations=True,
        text_keys=0.3,
        doubtful=True,
        any_plans=0.65,
        policies=2,
        kinds=("rows", "order", None, None, None),
    ),
    "12-cells": themed(doubtful=True, policies=8),
    "12-retyped": untidy(retyped_columns, never_widened),
    "12-lost": untidy(lost_columns, never_widened),
    "14-lists": themed(scope_columns=("account", "account", "serial"), plain_scopes=0.5, long_lists=True, policies=2),
}
