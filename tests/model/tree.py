"""Walks over plans as plain JSON."""

ENTRY_KEYS = ("as", "direction", "nulls", "fill")


def nodes(tree):
    """Every object in the tree, parents first."""
    pending = [tree]
    while pending:
        part = pending.pop()
        if isinstance(part, dict):
            yield part
            pending += reversed(part.values())
        elif isinstance(part, list):
            pending += reversed(part)


def own_nodes(tree):
    """The objects whose paths start at this plan's resource: not those in subplans or in relation tests."""
    if isinstance(tree, dict):
        yield tree
        children = [] if "relation" in tree else [child for key, child in tree.items() if key != "plan"]
    else:
        children = tree if isinstance(tree, list) else []
    for child in children:
        yield from own_nodes(child)


def bare(entry):
    """The term of an entry in `select`, `group_by` or `sort`."""
    return {key: value for key, value in entry.items() if key not in ENTRY_KEYS}


def arguments(term):
    return [{"column": term["column"]}] if "column" in term else term.get("args", [])


def left_of(condition):
    return condition.get("left") or {
        key: condition[key] for key in ("function", "column", "per", "bucket") if key in condition
    }


def alias_of(entry):
    parts = [entry[key].replace(".", "_") for key in ("function", "column") if key in entry]
    return entry.get("as") or "_".join(parts)
