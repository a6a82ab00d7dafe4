"""Makes a failing series smaller, and writes it down as statements, a policy and requests."""

import time
from dataclasses import replace

from ..shrink import shrunk
from ..text_case import flow
from .rig import cell_statements, loadable, stored_row
from .schema import FIELDS, NAMES
from .views import Group, table_of

# Each attempt builds the tables anew, which is slow on a server.
SHRINKING_SECONDS = 15


def simpler_rules(rule):
    if isinstance(rule, dict):
        yield "public"
        for part in rule.get("conditions", []):
            yield part
            yield rule | {"conditions": [part]} if len(rule["conditions"]) > 1 else part


def with_resource(trial, name, resource):
    return replace(trial, policy=trial.policy | {"resources": trial.policy["resources"] | {name: resource}})


def with_view(trial, name, view):
    return trial.over(trial.layout | {name: replace(trial.layout[name], view=view)}, trial.tidy, trial.stored)


def simpler(trial):
    """Series that lack a request, or a part of a scope or a view."""
    requests = trial.requests()
    if len(requests) > 1:
        yield from (trial.asking(requests[:index] + requests[index + 1 :]) for index in range(len(requests)))
    for name, resource in trial.policy["resources"].items():
        yield from (with_resource(trial, name, resource | {"scope": rule}) for rule in simpler_rules(resource["scope"]))
        if "soft_delete" in resource:
            yield with_resource(trial, name, {key: resource[key] for key in resource if key != "soft_delete"})
    for name, table in trial.layout.items():
        if view := table.view:
            yield with_view(trial, name, None)
            parts = view.where.parts if isinstance(view.where, Group) else ()
            yield from (with_view(trial, name, replace(view, where=part)) for part in parts)


def without_rows(trial, name, serials):
    def cut(tables):
        return tables | {name: [row for row in tables[name] if row["serial"] not in serials]}

    return trial.over(trial.layout, cut(trial.tidy), cut(trial.stored))


def shrunk_series(trial, still_fails):
    end, trial = time.monotonic() + SHRINKING_SECONDS, replace(trial, alone=True)

    def fails(candidate):
        return time.monotonic() < end and still_fails(candidate)

    def all_asking(plan):
        return trial.asking([(plan, caller) for _, caller in trial.requests()])

    while found := next(filter(fails, simpler(trial)), None):
        trial = found
    if all(plan == trial.plan for plan, _ in trial.earlier) and len(flow(trial.plan)) < 3000:
        trial = all_asking(shrunk(trial.plan, lambda plan: fails(all_asking(plan))))
    size = max(len(rows) for rows in trial.tidy.values())
    while size and time.monotonic() < end:
        for name in NAMES:
            serials = [row["serial"] for row in trial.tidy[name]]
            for start in range(0, len(serials), size):
                if time.monotonic() < end and fails(
                    fewer := without_rows(trial, name, set(serials[start : start + size]))
                ):
                    trial = fewer
        size //= 2
    return trial


def table_lines(trial, name):
    table, rows = trial.layout[name], trial.tidy[name]
    yield f"{table_of(name)}: {', '.join(f'{column} {table.types[column]}' for column in FIELDS)}"
    yield f"  unique: id, code; indexed: {', '.join(table.indexed) or 'nothing else'}; analysed: {table.analysed}"
    yield from (f"  {flow(list(stored_row(row).values()))}" for row in rows[:40])
    if rows[40:]:
        yield f"  and {len(rows) - 40} more rows"
    if table.view:
        yield f"  its view, by a client in {table.view.collation or 'any collation'}: {table.view.sql()}"


def written_series(trial, notes):
    lines = [f"# {line[:3000]}" for note in notes for line in note.splitlines()]
    lines += [
        line for name in NAMES if trial.tidy[name] or trial.layout[name].view for line in table_lines(trial, name)
    ]
    lines.append(f"policy: {flow(loadable(trial))}")
    lines += [f"scope of {name}: {flow(each['scope'])}" for name, each in trial.policy["resources"].items()]
    if trial.changed:
        lines.append("once it has loaded, {} has its {} {}".format(*trial.changed))
    lines += [f"once it has loaded: {sql}" for name in NAMES for sql in cell_statements(name, trial.stored[name])]
    lines.append(f"now: {flow(trial.now)}")
    for plan, caller in trial.requests():
        lines += [f"plan: {flow(plan)[:3000]}", f"  caller: {flow(caller)[:500]}"]
    return "\n".join([*lines, ""])
