"""Writes a plan of the long form in the short one, from the manual's table. What it does not know, it leaves long."""

SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
AGGREGATES = {"count", "count_distinct", "sum", "avg", "min", "max", "median", "percentile", "stddev", "join_text"}
OPTIONS = {"as", "filters", "over", "per", "bucket", "fill"}
LIST_TAKERS = ("in", "not_in", "between", "has_any", "has_all")
SCALARS = (str, int, float, bool)


def is_name(value):
    return isinstance(value, str) and value != "" and value[0] not in "[{" and value != "*"


def has_only(node, required, optional=()):
    return isinstance(node, dict) and set(required) <= set(node) <= {*required, *optional}


def each(items, shorten):
    return [shorten(item) for item in items] if isinstance(items, list) else items


def inside(node):
    """An object that stays one, with its parts shortened."""
    if not isinstance(node, dict):
        return node
    return {key: PARTS[key](value) if key in PARTS else value for key, value in node.items()}


def with_options(form, node):
    options = inside({key: value for key, value in node.items() if key in OPTIONS})
    return [*form, options] if options else form


def term(node):
    if has_only(node, ["column"]) and is_name(node["column"]):
        return node["column"]
    if has_only(node, ["value"]) and isinstance(node["value"], int | float | bool):
        return node["value"]
    if has_only(node, ["plan"], ["as"]) and isinstance(node["plan"], dict) and node["plan"].get("select"):
        return shortened(node["plan"]) | {key: node[key] for key in node if key == "as"}
    cases = node["cases"] if has_only(node, ["cases"], ["else", *OPTIONS]) else None
    if cases and isinstance(cases, list) and all(has_only(case, ["when", "then"]) for case in cases):
        pairs = [part for case in cases for part in (condition(case["when"]), term(case["then"]))]
        return with_options(["if", *pairs, *([term(node["else"])] if "else" in node else [])], node)
    return call(node) or inside(node)


def call(node):
    if has_only(node, ["function", "column"], OPTIONS):
        args = [{"column": node["column"]}]
    elif has_only(node, ["function"], ["args", *OPTIONS]):
        args = node.get("args", [])
    else:
        return None
    name = node["function"]
    if not is_name(name) or not isinstance(args, list):
        return None
    args = each(args, term)
    if name in SIGNS and len(args) == 2:
        name = SIGNS[name]
        if isinstance(args[0], list) and args[0][:1] == [name] and not isinstance(args[0][-1], dict):
            args = args[0][1:] + args[1:]
    return with_options([name, *args], node)


def condition(node):
    if not isinstance(node, dict) or not is_name(operator := node.get("operator")):
        return inside(node)
    if "conditions" in node and not node["conditions"]:
        return node
    if has_only(node, ["operator", "conditions"]) and isinstance(node["conditions"], list):
        parts = each(node["conditions"], condition)
        if operator == "and" and len(parts) == 1:
            return parts[0]
        if operator == "and":
            return parts
        return parts[0] if operator == "or" and len(parts) == 1 else [operator, *parts]
    if has_only(node, ["operator", "relation"], ["filters"]):
        return [node["relation"], operator, *([condition(node["filters"])] if "filters" in node else [])]
    if has_only(node, ["operator", "right"]) and has_only(node["right"], ["plan"]):
        return [operator, term(node["right"])]
    return comparison(node) or inside(node)


def comparison(node):
    left = {key: value for key, value in node.items() if key not in ("operator", "value", "right")}
    left = left["left"] if has_only(left, ["left"]) else left
    if not left or not isinstance(left, dict) or "left" in left or {"value", "right"} <= set(node):
        return None
    form = [term(left), node["operator"]]
    if not isinstance(form[0], str | list | dict):
        form[0] = left
    if "value" in node:
        fits = isinstance(node["value"], list if node["operator"] in LIST_TAKERS else SCALARS)
        return [*form, node["value"]] if fits else None
    if "right" in node:
        right = term(node["right"])
        return [*form, node["right"] if isinstance(right, SCALARS) else right]
    return form


def having(node):
    return condition({"operator": "and", "conditions": node}) if isinstance(node, list) else condition(node)


def sort_key(node):
    if not isinstance(node, dict) or node.get("direction", "asc") not in ("asc", "desc"):
        return inside(node)
    key = term({name: value for name, value in node.items() if name not in ("direction", "nulls")})
    descending = node.get("direction") == "desc"
    if not isinstance(key, str | list | dict):
        return node
    if "nulls" in node:
        return [node.get("direction", "asc"), key, {"nulls": node["nulls"]}]
    if isinstance(key, str):
        return node if key.startswith("-") or " " in key else "-" * descending + key
    return ["desc", key] if descending else key


def steps(listed):
    if not isinstance(listed, list) or not all(
        has_only(step, ["as", "plan"]) and is_name(step["as"]) for step in listed
    ):
        return each(listed, inside)
    named = {step["as"]: shortened(step["plan"]) for step in listed}
    return named if len(named) == len(listed) else each(listed, inside)


def combination(node):
    return [node["operator"], shortened(node["plan"])] if has_only(node, ["operator", "plan"]) else inside(node)


def holds(tree, test):
    """Whether an object of this plan, outside its subplans, passes the test."""
    if isinstance(tree, dict):
        return test(tree) or any(holds(part, test) for key, part in tree.items() if key != "plan")
    return isinstance(tree, list) and any(holds(part, test) for part in tree)


def implies_its_groups(plan):
    """Whether group_by lists just the columns that are selected beside aggregates."""

    def aggregates(node):
        return is_name(node.get("function")) and node["function"] in AGGREGATES and "over" not in node

    select, keys = plan.get("select"), plan.get("group_by")
    if not isinstance(select, list) or not isinstance(keys, list) or not keys:
        return False
    if not holds([select, plan.get("having"), plan.get("sort")], aggregates):
        return False
    plain = [entry for entry in select if not holds(entry, aggregates)]
    if not all(has_only(entry, ["column"], ["as"]) for entry in plain):
        return False
    return keys == [{"column": entry["column"]} for entry in plain]


def uses_short_form(tree):
    """Whether a list or a name stands anywhere for a term or a condition."""
    if not isinstance(tree, dict):
        return isinstance(tree, list) and any(map(uses_short_form, tree))
    lists = [tree.get(key) for key in ("select", "group_by", "sort", "partition_by", "args", "conditions")]
    parts = [part for each in lists for part in (each if isinstance(each, list) else [each])]
    parts += [tree.get(key) for key in ("filters", "on", "when", "qualify")]
    return any(is_name(part) or (part and isinstance(part, list)) for part in parts) or uses_short_form(
        [*tree.values()]
    )


def shortened(plan):
    if isinstance(plan, dict) and implies_its_groups(plan):
        plan = {key: value for key, value in plan.items() if key != "group_by"}
    return inside(plan)


PARTS = {
    **dict.fromkeys(["select", "group_by", "partition_by", "args"], lambda items: each(items, term)),
    **dict.fromkeys(["filters", "on", "when", "qualify"], condition),
    **dict.fromkeys(["left", "right", "then", "else"], term),
    **dict.fromkeys(["join", "cases"], lambda items: each(items, inside)),
    "conditions": lambda items: each(items, condition),
    "having": having,
    "sort": lambda items: each(items, sort_key),
    "over": inside,
    "with": steps,
    "combine": lambda items: each(items, combination),
    "plan": shortened,
}
