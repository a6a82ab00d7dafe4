"""The properties about what the gate accepts: invariants 1, 4, 5 and 12."""

import copy
import json
import re
from dataclasses import replace
from datetime import date, timedelta

from .campaign import accepted, require
from .check_secrecy import require_same
from .generate_terms import SHORT_WINDOWS, WINDOWS
from .schema import CLOCKS, PRIORITIES, STATUSES, UUIDS
from .tree import alias_of, nodes
from .uses import Uses, revoked


def needs_its_grants(trial, rig, other):
    reply = rig.run(trial)
    if not accepted(reply):
        return reply
    # Once the column `product_id` is hidden, that name rightly means the plan's own output of `product.id`.
    aliases = {alias_of(entry) for node in nodes(trial.plan) for entry in node.get("select", [])}
    uses, random = sorted(Uses(trial.view(), trial.plan).found), trial.random()
    uses = [use for use in uses if use.grant != "visible" or "_" not in use.name or use.name not in aliases]
    # By kind first, or the commonest kinds would crowd out the rest.
    for grant in random.sample(kinds := sorted({use.grant for use in uses}), min(2, len(kinds))):
        use = random.choice([use for use in uses if use.grant == grant])
        without = other.request("explain", replace(trial, policy=revoked(trial, use)))
        require(without.get("error") == "invalid_query_plan", f"accepted without the grant {use.grant}", str(use))
    return reply


MARK = "zq9"
AWKWARD = f"{MARK}'\"`;--/*?$1\\\\ "
CYCLES = [STATUSES, list(PRIORITIES), UUIDS, [clock.isoformat() for clock in CLOCKS]]
NEXT_WORD = {a: b for words in CYCLES for a, b in zip(words, words[1:] + words[:1], strict=True)}


def another(value):
    """A different value of the same form. Equal values stay equal, since a term in `group_by` must match its use."""
    if isinstance(value, list):
        return [another(item) for item in value]
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + 1
    if isinstance(value, float):
        return value + 0.0625 if value % 1 else value + 1
    if re.fullmatch(r"\d{4}-[WQ]?\d\d?", value):
        return f"{int(value[:4]) - 1}{value[4:].replace('W53', 'W52')}"
    if re.match(r"\d{4}-\d\d-\d\d", value):
        return (date.fromisoformat(value[:10]) + timedelta(days=1)).isoformat() + value[10:]
    if re.fullmatch(r"-?[\d.]+", value):
        return re.sub(r"\d$", lambda digit: str(int(digit[0]) % 9 + 1), value)
    if value in WINDOWS + SHORT_WINDOWS:
        return re.sub(r"\d+", lambda count: str(int(count[0]) // 2 + 2), value)
    return {"True": "False", "False": "True"}.get(value) or NEXT_WORD.get(value) or AWKWARD + value


# With so many arguments, the last is a count. Engines take a count, and `preceding`, only as digits.
COUNTED = {"round": 2, "lag": 2, "lead": 2, "ntile": 1}


def reworded(plan):
    """The plan with other values, and other names for its outputs, steps and joins. `limit: 1` makes it a value."""
    plan = copy.deepcopy(plan)
    fractions = [node["args"][1] for node in nodes(plan) if node.get("function") == "percentile"]
    counts = [
        node["args"][-1] for node in nodes(plan) if len(node.get("args", [])) == COUNTED.get(node.get("function"))
    ]
    for node in nodes(plan):
        for key in ("value", "limit", "offset"):
            if any(node is count for count in counts) or (key == "limit" and node.get(key) == 1):
                continue
            if any(node is fraction for fraction in fractions):
                node["value"] = 1 - node["value"] if key == "value" else node["value"]
            elif key in node and (key == "value" or 0 < node[key] < 1000):
                node[key] = another(node[key])
    return json.loads(re.sub(r'(?<=["._])((?:s\d_)?c\d+|[sj]\d|v)(?=["._])', rf"{MARK}_\1", json.dumps(plan)))


# These engines are told in digits how many rows to give, and DuckDB also how wide a number may be.
SIZES_IN_DIGITS = {
    "postgres": r"LIMIT \d+",
    "duckdb": r"(TRY_)?CAST|AS (DECIMAL\(\d+, \d+\)|BIGINT|HUGEINT|DOUBLE)|(LIMIT|OFFSET) \d+|[() ]",
}


def same_statement(trial, rig, _other):
    changed = replace(trial, plan=reworded(trial.plan))
    one, two = rig.request("explain", trial), rig.request("explain", changed)
    if "error" in one or "error" in two:
        return one if "error" in one else two
    require(MARK not in two["sql"], "a plan's text is in the statement", two)
    sizes = SIZES_IN_DIGITS.get(rig.engine, "^$")
    one_sql, two_sql = (re.sub(sizes, "", each["sql"]) for each in (one, two))
    require(one_sql == two_sql, "values changed the statement", changed.plan, two)
    reply = rig.run(changed)
    accepted(reply)
    return reply


def codes(reply):
    return [error["code"] for error in reply.get("errors", [])]


def parsed_strictly(trial, rig, _other):
    """An unknown or repeated key is refused in whichever object it stands."""
    reply = rig.run(trial)
    if not accepted(reply):
        return reply
    plan, random = json.loads(json.dumps(trial.sent())), trial.random()
    trial = replace(trial, short=False)
    steps = [each["with"] for each in nodes(plan) if isinstance(each.get("with"), dict)]
    node = random.choice([each for each in nodes(plan) if each and each not in steps])
    key = random.choice(list(node))
    stranger = random.choice(["raw", "sql", "expression", "caller", "scope", "with_deleted", key.upper()])
    node[stranger] = node[key]
    refusal = rig.run(replace(trial, plan=plan))
    require("unknown_key" in codes(refusal), "an unknown key passed", plan, refusal)
    text = json.dumps(plan).replace(f'"{stranger}":', f'"{key}":')
    refusal = rig.run(replace(trial, plan=text))
    require(codes(refusal) == ["duplicate_key"], "a repeated key passed", text, refusal)
    return reply


OTHER_VALUES = {"tenant_id": 3, "tenants": [2, 3], "name": "bob", "since": "2027-01-01", "zone": "Pacific/Auckland"}
OTHER_VALUES |= {"week": "wednesday", "fiscal": "september"}


def fails_closed(trial, rig, _other):
    """Without an attribute there is a refusal, or else the answer does not depend on that attribute."""
    random = trial.random()
    name = random.choice([*OTHER_VALUES, "tenant_id"])
    broken = {key: value for key, value in trial.caller.items() if key != name}
    mistyped = ["x", 1.5, True, [1]] if name == "tenant_id" else [[[1]], True] if name != "name" else [["ann"]]
    broken |= random.choice([{}, {}, {name: None}, {name: random.choice(mistyped)}])
    reply = rig.run(replace(trial, caller=broken))
    if reply.get("error") in ("caller_incomplete", "invalid_usage") or not accepted(reply):
        require("rows" not in reply, "a refusal has rows", reply)
        return reply
    for value in (trial.caller[name], OTHER_VALUES[name]):
        whole = replace(trial, caller=trial.caller | {name: value})
        one, two = (each | {"next_cursor": None} for each in (reply, rig.run(whole)))
        require_same(whole, one, two, f"an answer was given without the attribute {name}")
    return reply
