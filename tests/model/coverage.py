"""The kinds of node and the functions that a plan holds, and those that a run must reach."""

from .clock import BUCKETS, FISCAL_BUCKETS
from .functions import AGGREGATES, SCALARS
from .operators import OPERATORS
from .tree import nodes
from .windows import WINDOWS

FUNCTIONS = {*SCALARS, *AGGREGATES, *WINDOWS}
KEYS = """filters group_by having sort limit offset distinct with join combine cases else plan outer levels relation
    over partition_by preceding fill nulls left right args qualify with_ties"""
WORDS = {
    "function": FUNCTIONS,
    "bucket": [*BUCKETS, *FISCAL_BUCKETS, "hour"],
    "type": ["inner", "left"],
    "direction": ["asc", "desc"],
    "operator": [
        *OPERATORS,
        *["and", "or", "not", "any", "none", "all", "exists", "not_exists"],
        *["union", "union_all", "intersect", "except"],
    ],
}


def features(plan):
    """The plan may be a damaged one, with any value under any key. A key that is null counts as absent."""
    found = set()
    for written in nodes(plan):
        node = {key: value for key, value in written.items() if value is not None}
        found |= {f"{key} {value}" if key in WORDS else key for key, value in node.items()}
        if "function" in node and "filters" in node:
            found.add("filtered aggregate")
        if node.get("operator") in ("in", "not_in") and isinstance(node.get("right"), dict) and "plan" in node["right"]:
            found.add(f"{node['operator']} a plan")
        if "over" in node and "filters" in node:
            found.add("filtered window")
        if ".pivot." in str(node.get("column")):
            found.add("link column")
    return found


def required():
    wanted = {*KEYS.split(), "filtered aggregate", "filtered window", "in a plan", "not_in a plan", "link column"}
    wanted |= {f"{key} {word}" for key, words in WORDS.items() for word in words}
    return wanted
