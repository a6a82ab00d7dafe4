"""Writes a failing trial as a file for tests/cases, with the model's rows as the expected ones."""

import json
from datetime import date, time

from .compare import rendered
from .schema import TABLES, stored_row
from .shrink import words_in
from .values import Raw


def flow(value):
    def plain(other):
        if isinstance(other, Raw):
            return f"SQL: {other.sql}"
        return other.isoformat() if isinstance(other, date | time) else float(other)

    return json.dumps(value, default=plain, ensure_ascii=False)


def table_lines(trial, data):
    words = words_in([trial.policy, trial.plan])
    for name in trial.policy["resources"]:
        columns = {column: field.storage for column, field in TABLES[name].items() if column in words | {"id"}}
        rows = [row | stored_row(name, {k: v for k, v in row.items() if not isinstance(v, Raw)}) for row in data[name]]
        listed = [[row[column] for column in columns] for row in rows]
        yield f"  {name}: {flow({'columns': columns, 'rows': listed})}"


def expected_lines(trial):
    try:
        answer = trial.answer()
    except Exception:
        # The model has no meaning for damaged plans or extreme rows, and the failure must still be printed.
        return ["    rows: []  # The model has no answer: fill in what is right."]
    zone, start = trial.access().clock.zone, trial.plan.get("offset", 0)
    rows = [[rendered(value, zone) for value in row] for run in answer.ties for row in run][start:]
    limit = 1000 if trial.plan.get("with_ties") else trial.plan.get("limit", 100)
    return [f"    rows: {flow(rows[:limit])}"] + ["    truncated: true"] * (len(rows) > limit)


def text_case(trial, notes):
    lines = [f"# {line}" for note in notes for line in note.splitlines()]
    lines += ["tables:", *table_lines(trial, trial.data)]
    if trial.twin:
        lines += ["# The other run had these rows:", *(f"#{line}" for line in table_lines(trial, trial.twin))]
    lines += ["policy:"] + [f"  {key}: {flow(value)}" for key, value in trial.policy.items() if key != "resources"]
    lines += ["  resources:"]
    for name, resource in trial.policy["resources"].items():
        lines.append(f"    {name}: {flow({key: value for key, value in resource.items() if value != {}})}")
    lines += ["cases:", f"  trial {trial.seed}:", f"    caller: {flow(trial.caller)}", f"    now: {flow(trial.now)}"]
    return "\n".join([*lines, f"    plan: {flow(trial.sent())}", *expected_lines(trial), ""])
