"""Damages a plan at random, to reach what the typed generator never writes."""

import copy

from .coverage import WORDS
from .shrink import is_condition, is_term
from .tree import nodes

JUNK = [None, True, 0, -1, 1.5, 2**63, 1e308, "", "x", "2026-02-30", "\0", "0001-01-01", "9999-12-31", [], {}, [[]]]
VALUES = [1, -1, 0.5, 2**63 - 1, -(2**63), 1e30, 1e-30, 1e308, True, "", "a", "1", "2026-03-29", "9999-12-31T23:59:59Z"]


def misspelled(random, name):
    place = random.randrange(len(name))
    return name[:place] + random.choice(["", "x", name[place].upper()]) + name[place + 1 :]


def mutated(random, plan, columns):
    """One or two changes: another column, word, value or subtree, a slip of spelling, or junk."""
    plan = copy.deepcopy(plan)
    for _ in range(random.choice([1, 1, 2])):
        everything = list(nodes(plan))
        node = random.choice([each for each in everything if each])
        key, roll = random.choice(list(node)), random.random()
        if roll < 0.06:
            node[key] = copy.deepcopy(random.choice(JUNK))
        elif roll < 0.12 and len(node) > 1:
            del node[key]
        elif roll < 0.2 and isinstance(node[key], str) and node[key]:
            node[key] = misspelled(random, node[key])
        elif roll < 0.4 and node is not plan:
            fits = is_condition if is_condition(node) else is_term
            other = copy.deepcopy(random.choice([each for each in everything if fits(each)] or [node]))
            kept = {"as": node["as"]} if "as" in node else {}
            node.clear()
            node.update({name: value for name, value in other.items() if name != "as"} | kept)
        elif key in WORDS:
            node[key] = random.choice(sorted(WORDS[key]))
        elif key == "value":
            node[key] = random.choice(VALUES)
        elif "column" in node:
            node["column"] = random.choice(columns)
    return plan
