"""The properties about what a caller can learn: invariants 2, 3, 13, 15 and 16."""

import base64
import copy
import json
import re
from dataclasses import replace

from .campaign import accepted, require
from .check_rows import ManyTerms
from .compare import same_rows
from .generate_data import EXTREMES, disturbed, readable, spoiled, with_extremes
from .generate_plans import PlanGenerator
from .mutate import misspelled
from .rig import TABLE_PREFIX
from .schema import SECRET_DIGITS
from .shrink import unscoped
from .tree import nodes
from .trials import with_plans, worlds
from .view import without_hidden


def told(reply):
    """What the agent gets. `detail` is the driver's addition, for the operator."""
    return {key: value for key, value in reply.items() if key not in ("detail", "request_id")}


def in_any_order(rows):
    return sorted(rows, key=lambda row: [f"{v:.6e}" if type(v) in (int, float) else repr(v) for v in row.values()])


def require_same(trial, one, other, kind):
    """The order of unsorted rows is not promised, nor therefore which of them a limit keeps."""
    one, other, plan = told(one), told(other), trial.plan
    if one == other:
        return
    rows = [reply.pop("rows", []) for reply in (one, other)]
    require(one == other, kind, one, other)
    if "sort" not in plan:
        rows = [[], []] if one["truncated"] or plan.get("offset") else map(in_any_order, rows)
    if not same_rows(*(rows := list(rows))):
        # This raises if the plan leaves its answer open, as with a tie at an inner limit.
        trial.answer()
        require(False, kind, *rows)


def disturbed_worlds(seed, engine):
    for world in worlds(seed):
        random, context = world.random(), (world.caller, world.now)
        twin = disturbed(random, world.policy, world.data, *context)
        twin = spoiled(random, twin, readable(world.policy, twin, *context), engine)
        yield from with_plans(replace(world, twin=twin))


def unaffected_by_other_rows(trial, rig, other):
    reply, disturbed_reply = rig.run(trial), other.run(replace(trial, data=trial.twin))
    if told(reply) != told(disturbed_reply):
        one, two = (readable(trial.policy, data, trial.caller, trial.now) for data in (trial.data, trial.twin))
        seen = [
            [row for t, rows in data.items() for row in rows if row["id"] in one[t]]
            for data in (trial.data, trial.twin)
        ]
        assert one == two and seen[0] == seen[1], "the twin differs inside the scope"
        accepted(disturbed_reply)
        require_same(trial, reply, disturbed_reply, "rows outside the scope changed the reply")
    return reply


EXTREME_LITERALS = {
    "int": [2**63 - 1, -(2**63), 2**31, 10**9, -(10**9), 10**6, 50_000],
    "num": [1e29, -1e29, 1e-29, 1e30, 1e308, 5e-324, 68.9],
    "loose": [*EXTREMES["string"], "x" * 4000],
    "date": ["0001-01-01", "9999-12-31"],
    "time": ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z"],
}


class Straining(ManyTerms):
    def literal(self, operand, plain=False):
        if operand.kind in EXTREME_LITERALS and not operand.thresholds and self.chance(0.15):
            return self.pick(EXTREME_LITERALS[operand.kind])
        return super().literal(operand, plain)


def extreme_worlds(seed, engine):
    """An optimiser may run any term before the scope. With no scope, it must run them on the extreme rows."""
    for world in worlds(seed):
        policy, data = unscoped(world.policy, world.data), with_extremes(world.random(), world.data, engine)
        for trial in with_plans(replace(world, policy=policy, data=data), generator=Straining):
            # These rows span 10,000 years, which would take millions of days to fill.
            for node in nodes(trial.plan):
                if node.get("fill"):
                    node["bucket"] = "year"
            yield trial


def hiding_worlds(seed, _engine):
    """Plans that name what is hidden, half of them with a slip that asks for a suggestion."""
    for world in worlds(seed, hiding=3):
        world = replace(world, caller=world.caller | {"roles": world.random().choice([[], [], ["admin"]])})
        for trial in with_plans(world, view=without_hidden(world.policy, None)):
            random = trial.random()
            names = [(n, key) for n in nodes(trial.plan) for key in ("column", "resource", "relation") if key in n]
            if random.random() < 0.5:
                node, key = random.choice(names)
                node[key] = misspelled(random, node[key])
            yield trial


def as_if_absent(trial, rig, other):
    replies = [told(rig.run(trial)), told(other.run(replace(trial, policy=trial.view())))]
    # A cursor is bound to its policy.
    one, two = (reply | {"next_cursor": "next_cursor" in reply} for reply in replies)
    require_same(trial, one, two, "a hidden thing changed the reply")
    return replies[0]


def descriptions(rig, trial, resources):
    """All that the caller's agent is told, as the product wrote it."""
    rig.load(trial.policy)
    requests = [("resources", {}), ("tools", {"for": "mcp"}), ("tools", {"for": "openai", "strict": True})]
    for arguments in ({}, {"language": True}, {"functions": True}):
        requests.append(("call", {"tool": "describe_query_resource", "arguments": arguments}))
    for name in resources:
        describe = {"tool": "describe_query_resource", "arguments": {"resource": name}}
        requests += [("contract", {"resource": name}), ("call", describe)]
    return [rig.driver.request_text(op, caller=trial.caller, **fields) for op, fields in requests]


def disclosed(reply, rig):
    """The parts of a reply that only the operator may see."""
    server = rig.database.server
    secrets = [TABLE_PREFIX, rig.database.name, "deleted_at", r"\bSELECT\b", r"\bFROM\b", "sqlite3"]
    secrets += [re.escape(word) for word in (server.password, server.host) if word] if server else []
    reply = told(reply)
    # A cursor's random bytes spell three given letters now and then.
    cursor = base64.urlsafe_b64decode(reply.pop("next_cursor", "") + "==").decode("latin-1")
    return re.findall("|".join([*secrets, "qg_", "SQL"]), json.dumps(reply)) + re.findall("|".join(secrets), cursor)


def discloses_nothing(trial, rig, _other):
    reply = rig.run(trial)
    require(not disclosed(reply, rig), "a reply discloses the database", told(reply))
    return reply


class Prying(PlanGenerator):
    """Writes plans as if the filter-only and the redacted column were open, and favours them."""

    def __init__(self, random, view, full):
        view = copy.deepcopy(view)
        view["resources"]["invoices"]["columns"]["margin"] = {}
        super().__init__(random, view, full)

    def plan(self):
        while True:
            plan = super().plan()
            for node in nodes(plan):
                for key in {"column", "outer"} & set(node):
                    *prefix, name = node[key].split(".")
                    if name in STAND_INS and self.chance(0.3):
                        node[key] = ".".join([*prefix, STAND_INS[name]])
            if self.chance(0.25) and plan.get("resource") == "invoices" and not {"group_by", "combine"} & set(plan):
                plan |= {"sort": [{"column": "margin"}], "limit": 2}
            if 1 <= len(re.findall("margin|api_token", json.dumps(plan))) <= 2:
                return plan


STAND_INS = {"total": "margin", "tax": "margin", "region": "api_token"}


def secret_worlds(seed, _engine):
    """The twin has other tokens, and other margins in the same order and on the same side of every literal."""
    for world in worlds(seed):
        invoices = [row | {"margin": row["margin"] and row["margin"] * 3 + 1} for row in world.data["invoices"]]
        customers = [row | {"api_token": f"other{row['id'] % 2}"} for row in world.data["customers"]]
        twin = world.data | {"invoices": invoices, "customers": customers}
        yield from with_plans(replace(world, twin=twin), generator=Prying)


def keeps_secrets(trial, rig, other):
    replies = [rig.run(trial), other.run(replace(trial, data=trial.twin))]
    if cursor := replies[0].get("next_cursor"):
        opened = base64.urlsafe_b64decode(cursor + "==")
        require(SECRET_DIGITS.encode() + b"1" not in opened, "a cursor holds a secret in the clear", cursor)
    if "cursor_secret" in trial.policy:
        replies = [reply | {"next_cursor": len(reply.get("next_cursor", ""))} for reply in replies]
    require_same(trial, *replies, "a restricted column's values changed the reply")
    return replies[0]
