"""A prepared plan gives what compiling afresh would: a part of invariant 14.

In a test build the gate compiles every hit again, and fails the request if the two differ.
"""

import copy
from dataclasses import replace
from datetime import timedelta

from .campaign import accepted, require
from .check_requests import another
from .check_rows import require_right
from .generate_data import generate_caller
from .tree import nodes


def with_other_values(plan, random):
    plan = copy.deepcopy(plan)
    valued = [node for node in nodes(plan) if node.get("value") is not None]
    for node in valued:
        if random.random() < (0.6 if "operator" in node else 0.15):
            alike = [each["value"] for each in valued if type(each["value"]) is type(node["value"])]
            node["value"] = random.choice([another(node["value"]), another(node["value"]), random.choice(alike)])
    return plan


def prepared_alike(trial, rig, _other):
    """The second request records the plan, and those after it may use the recording."""
    reply = rig.run(trial)
    if not accepted(reply):
        return reply
    random = trial.random()
    # One of these writes rows straight to bytes, and the other through their values.
    for way in ("run", "run_to_values"):
        again = rig.request(way, trial, timeout_ms=30_000)
        require(again.get("rows") == reply["rows"], "a repeated request gave other rows", again)
    neighbour = replace(trial, caller=trial.caller | {"tenant_id": 3 - trial.caller["tenant_id"]})
    if accepted(answer := rig.run(neighbour)):
        require_right(neighbour, answer)
    for _ in range(8):
        stranger = {key: value for key, value in generate_caller(random).items() if random.random() < 0.2}
        caller = {key: value for key, value in (trial.caller | stranger).items() if random.random() < 0.97}
        now = trial.now + timedelta(days=random.choice([0, 0, 1, 45]))
        varied = replace(trial, plan=with_other_values(trial.plan, random), caller=caller, now=now)
        explained = rig.request("explain", varied)
        require("prepared plan" not in explained.get("detail", ""), "a prepared plan differs", varied.plan, caller)
    page = rig.run(trial, max_rows=1)
    for _ in range(4):
        if "next_cursor" in page:
            page = rig.run(replace(trial, plan=trial.plan | {"cursor": page["next_cursor"]}), max_rows=1)
            accepted(page)
    return reply
