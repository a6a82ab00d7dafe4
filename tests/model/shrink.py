"""Makes a failing trial smaller while it still fails: first its plan, then its policy, then its rows."""

import copy
import json
import re
from dataclasses import replace

from .tree import ENTRY_KEYS, nodes

TERM_KEYS = {"column", "function", "cases", "plan", "value", "outer"}


def is_condition(node):
    return "operator" in node and "plan" not in node


def is_term(node):
    return "operator" not in node and not TERM_KEYS.isdisjoint(node)


def smaller(tree):
    """Every tree that lacks one part of this one, or has a part in the place of its parent."""
    if isinstance(tree, list):
        for index in range(len(tree)):
            if len(tree) > 1:
                yield tree[:index] + tree[index + 1 :]
        for index, item in enumerate(tree):
            yield from ([*tree[:index], other, *tree[index + 1 :]] for other in smaller(item))
    elif isinstance(tree, dict):
        kept = {key: tree[key] for key in ENTRY_KEYS if key in tree}
        for inner in list(nodes(tree))[1:]:
            if any(fits(tree) and fits(inner) for fits in (is_condition, is_term, lambda node: "select" in node)):
                yield {**inner, **kept}
        for key in tree:
            if key not in ("resource", "select", "operator", "column", "value", "as", "function", "args"):
                yield {other: value for other, value in tree.items() if other != key}
        for key, value in tree.items():
            yield from ({**tree, key: other} for other in smaller(value))


def shrunk(plan, fails, attempts=600):
    tried = set()
    while True:
        for candidate in sorted(map(json.dumps, smaller(plan)), key=len):
            if candidate in tried or len(tried) >= attempts:
                continue
            tried.add(candidate)
            if fails(json.loads(candidate)):
                plan = json.loads(candidate)
                break
        else:
            return plan


def pruned(policy, trial):
    """Without the columns, terms, relations and resources whose names the plan and the scopes do not hold."""
    policy = copy.deepcopy(policy)
    resources = policy["resources"]
    words = words_in(trial.plan)
    for resource in resources.values():
        for section in ("computed", "measures"):
            resource[section] = {name: spec for name, spec in resource[section].items() if name in words}
            words |= words_in(resource[section])
    words |= words_in([resource["scope"] for resource in resources.values()])
    for resource in resources.values():
        columns = resource["columns"].items()
        resource["columns"] = {name: spec for name, spec in columns if spec.get("as", name) in words | {"id"}}
        resource["relations"] = {name: spec for name, spec in resource["relations"].items() if name in words}
    kept = words & set(resources)
    for _ in resources:
        kept |= words_in([resources[name]["relations"] for name in kept]) & set(resources)
    return policy | {"resources": {name: resource for name, resource in resources.items() if name in kept}}


def words_in(tree):
    return set(re.findall(r"\w+", json.dumps(tree)))


def unscoped(policy, names):
    def opened(resource):
        return {key: value for key, value in resource.items() if key != "soft_delete"} | {"scope": "public"}

    return policy | {"resources": {n: opened(r) if n in names else r for n, r in policy["resources"].items()}}


def without_rows(trial, table, keys):
    def cut(data):
        return data and data | {table: [row for row in data[table] if row["id"] not in keys]}

    return replace(trial, data=cut(trial.data), twin=cut(trial.twin))


def shrunk_trial(trial, fails):
    def attempt(candidate):
        return candidate if fails(candidate) else trial

    trial = replace(trial, plan=shrunk(trial.plan, lambda plan: fails(replace(trial, plan=plan))))
    trial = attempt(replace(trial, policy=pruned(trial.policy, trial)))
    for name in trial.policy["resources"]:
        trial = attempt(replace(trial, policy=unscoped(trial.policy, {name})))
    trial = attempt(replace(trial, policy=pruned(trial.policy, trial)))
    trial = attempt(replace(trial, policy=trial.policy | {"timezone": "UTC"}))
    for table in trial.data:
        size = 64
        while size and (keys := sorted({row["id"] for row in trial.data[table] + (trial.twin or trial.data)[table]})):
            for start in range(0, len(keys), size):
                trial = attempt(without_rows(trial, table, set(keys[start : start + size])))
            size = min(size, len(keys)) // 2
    return trial
