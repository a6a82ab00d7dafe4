"""Invariants 2, 3 and 15 for the describe tool's `values`, and for the hints that come with empty answers."""

import json
from dataclasses import replace

from .campaign import require
from .schema import TABLES
from .tree import nodes

# With the usual time, a busy machine would drop a hint on one side alone.
PATIENT = {"hint_timeout_ms": 30_000}


def patient(worlds):
    def trials(seed, engine):
        policies = {}
        for trial in worlds(seed, engine):
            policy = trial.policy | {"limits": trial.policy.get("limits", {}) | PATIENT}
            yield replace(trial, policy=policies.setdefault(json.dumps(policy), policy))

    return trials


def calls_for(trial):
    """About the paths that the plan names, and about one column of its table, whether that is listed or not."""
    random, resource = trial.random(), trial.plan.get("resource", "invoices")
    paths = sorted({node["column"] for node in nodes(trial.plan) if isinstance(node.get("column"), str)})
    paths = [*random.sample(paths, min(2, len(paths))), random.choice(list(TABLES.get(resource, ["id"])))]
    for path in paths:
        yield (
            "describe_query_resource",
            {"values": f"{resource}.{path}", "search": random.choice(["", "an", "exmaple"])},
        )
        for test in (["=", "nothing like it"], ["between", ["1901-01-01", "1901-01-02"]]):
            yield "query_data", {"resource": resource, "select": [["count"]], "filters": [path, *test]}


def require_same_look_ups(trial, twin, rig, other, kind):
    for tool, arguments in calls_for(trial):
        one, two = (
            each.request("call", side, tool=tool, arguments=arguments, timeout_ms=30_000)["text"]
            for each, side in ((rig, trial), (other, twin))
        )
        one, two = (
            {key: value for key, value in json.loads(text).items() if key != "request_id"} for text in (one, two)
        )
        require(one == two, kind, arguments, one, two)
    return rig.run(trial)


def blind_to_the_twin(trial, rig, other):
    twin = replace(trial, data=trial.twin)
    return require_same_look_ups(trial, twin, rig, other, "what the caller may not see changed a look-up")


def blind_to_the_hidden(trial, rig, other):
    twin = replace(trial, policy=trial.view())
    return require_same_look_ups(trial, twin, rig, other, "a hidden thing changed a look-up")
