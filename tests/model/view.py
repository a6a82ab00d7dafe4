"""What a policy shows to one caller: the policy with everything hidden taken out."""

import copy

from .tree import nodes
from .values import connect


def caller_passes(rule, caller):
    if "conditions" in rule:
        return connect(rule["operator"], [caller_passes(part, caller) for part in rule["conditions"]])
    held, wanted = caller.get(rule["caller"]), rule["value"]
    if held is None:
        return None
    if rule["operator"] == "contains":
        return wanted in held
    return (held in (wanted if isinstance(wanted, list) else [wanted])) == (rule["operator"] in ("=", "in"))


def without_hidden(policy, caller):
    """A policy that lacks what this one hides from the caller. With no caller, nothing is hidden."""

    def shown(things):
        rules = {name: thing.get("visible_when") for name, thing in things.items()}
        return {
            name: thing
            for name, thing in things.items()
            if caller is None or rules[name] is None or caller_passes(rules[name], caller)
        }

    policy = copy.deepcopy(policy)
    resources = policy["resources"] = shown(policy["resources"])
    for resource in resources.values():
        resource["columns"] = shown(resource["columns"])
        relations = shown(resource["relations"])
        resource["relations"] = {name: spec for name, spec in relations.items() if spec["resource"] in resources}

    def is_listed(resource, path):
        step, dot, rest = path.partition(".")
        if not dot:
            return listing(resource, path)[0] is not None
        return step in resource["relations"] and is_listed(resources[resource["relations"][step]["resource"]], rest)

    for resource in resources.values():
        for section in ("computed", "measures"):
            resource[section] = {
                name: spec
                for name, spec in shown(resource[section]).items()
                if all(is_listed(resource, node["column"]) for node in nodes(spec["term"]) if "column" in node)
            }
    return policy


def listing(resource, name):
    """The table's column that a resource exposes as `name`, and its settings."""
    for field, spec in resource["columns"].items():
        if spec.get("as", field) == name:
            return field, spec
    return None, None


def is_many(relation):
    return relation.get("many", "via" in relation)
