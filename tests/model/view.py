"""What a policy shows to one caller: the policy with everything hidden taken out."""

from .memo import remembered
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


def form_of(spec, caller):
    """A column's settings with the caller's variant in place of the list, or None if the caller has none."""
    if "variants" not in spec:
        return spec
    for variant in spec["variants"]:
        passes = caller_passes(variant["when"], caller) if "when" in variant else True
        if passes is None:
            break
        if passes:
            return {key: value for key, value in (spec | variant).items() if key not in ("variants", "when")}
    return None


def conceals(spec):
    return "mask" in spec or "filter_values" in spec


@remembered(16)
def without_hidden(policy, caller):
    """A policy that lacks what this one hides from the caller. With no caller, nothing is hidden or varies."""

    def shown(things):
        rules = {name: thing.get("visible_when") for name, thing in things.items()}
        return {
            name: thing
            for name, thing in things.items()
            if caller is None or rules[name] is None or caller_passes(rules[name], caller)
        }

    resources = {name: dict(resource) for name, resource in shown(policy["resources"]).items()}
    for resource in resources.values():
        forms = {
            name: form_of(spec, caller) if caller else {key: spec[key] for key in spec if key != "variants"}
            for name, spec in shown(resource["columns"]).items()
        }
        resource["columns"] = {name: form for name, form in forms.items() if form is not None}
        relations = shown(resource["relations"])
        resource["relations"] = {name: spec for name, spec in relations.items() if spec["resource"] in resources}

    def is_readable(resource, path):
        """No generated term merely compares a column that has `filter_values`."""
        step, dot, rest = path.partition(".")
        if not dot:
            spec = listing(resource, path)[1]
            return spec is not None and "filter_values" not in spec
        return step in resource["relations"] and is_readable(resources[resource["relations"][step]["resource"]], rest)

    for resource in resources.values():
        for section in ("computed", "measures"):
            resource[section] = {
                name: spec
                for name, spec in shown(resource[section]).items()
                if all(is_readable(resource, node["column"]) for node in nodes(spec["term"]) if "column" in node)
            }
    return policy | {"resources": resources}


def listing(resource, name):
    """The table's column that a resource exposes as `name`, and its settings."""
    if (spec := resource["columns"].get(name)) is not None and "as" not in spec:
        return name, spec
    for field, spec in resource["columns"].items():
        if spec.get("as", field) == name:
            return field, spec
    return None, None


def is_many(relation):
    return relation.get("many", "via" in relation)
