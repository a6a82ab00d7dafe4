"""Scores a trial's log. Looking at the data can only lower a score: every refused query counts, whatever it was for."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path

from evaluation import Unusable
from evaluation.databases import Row, sqlite_file
from evaluation.datasets import open_dataset
from evaluation.verdicts import allowed, sample
from evaluation.weights import ratio, weight
from trials.arms import ARMS, Arm
from trials.folder import Task, Trial, Try
from trials.matching import holds

EQUAL, NARROWER, DIFFERENT, UNANSWERED = "equal", "some gold columns left out", "rows differ", "no valid query"


@dataclass
class Score:
    number: int
    task: Task
    queries: list[Try]
    outcome: str
    detail: tuple[str, ...] = ()

    @property
    def refusals(self) -> list[Try]:
        return [each for each in self.queries if each.status != 0]

    def valid_by(self, tries: int) -> bool:
        """A refusal that no valid query follows was not mended."""
        return bool(self.queries) and self.queries[-1].status == 0 and len(self.refusals) < tries


def compare(trial: Trial, task: Task, answer: list[Row]) -> tuple[str, str, list[Row]]:
    """The outcome, with the gold SQL and its rows. An alternative counts where SQLite can run it."""
    dataset = open_dataset(Path(task.source))
    entry = next(
        entry for entry in dataset.entries(Path(task.file) if task.file else None) if str(entry["id"]) == task.id
    )
    question = dataset.question(entry, "sqlite")
    assert question
    with sqlite_file(trial.database_path(task)) as database:
        run = partial(database.query_at, now=trial.now)
        golds = {question.reference_sql: question.published or run(question.reference_sql)}
        for sql in entry.get("sql_alternatives", []):
            with contextlib.suppress(sqlite3.Error):
                golds.setdefault(sql, run(sql))
        if any(holds(answer, gold, partial(allowed, sql, "sqlite", run, gold=gold)) for sql, gold in golds.items()):
            outcome = EQUAL
        else:
            outcome = NARROWER if any(holds(gold, answer) for gold in golds.values()) else DIFFERENT
    return outcome, question.reference_sql, golds[question.reference_sql]


def score(trial: Trial, arm: Arm, number: int, tries: list[Try]) -> Score:
    task = trial.tasks[number - 1]
    queries = [each for each in tries if each.number == number and each.tool == arm.query_tool]
    last = next((each for each in reversed(queries) if each.status == 0), None)
    if last is None:
        return Score(number, task, queries, UNANSWERED)
    answer: list[Row] = [list(row.values()) for row in json.loads(last.reply, parse_float=Decimal)["rows"]]
    outcome, sql, gold = compare(trial, task, answer)
    detail = (f"gold: {sql}", f"sent: {last.arguments}", f"gold {sample(gold)}, answer {sample(answer)}")
    return Score(number, task, queries, outcome, detail)


def described(each: Score, lines: list[str]) -> Iterator[str]:
    yield f"  {each.number}. {each.task.id}: {each.task.text}"
    yield from (f"    {' '.join(line.split())}" for line in lines)


def stumbles(arm: Arm, scores: list[Score]) -> Iterator[str]:
    if refused := [each for each in scores if each.refusals]:
        yield f"With {arm.name}, {len(refused)} with refusals"
        for each in refused:
            yield from described(each, [f"{one.arguments} => {one.reply}" for one in each.refusals])
        yield ""
    for outcome in (UNANSWERED, DIFFERENT, NARROWER):
        if group := [each for each in scores if each.outcome == outcome]:
            yield f"With {arm.name}, {len(group)} missed: {outcome}"
            for each in group:
                yield from described(each, list(each.detail))
            yield ""


def figures(trial: Trial, arm: Arm, tries: list[Try], scores: list[Score]) -> dict[str, int]:
    """A database's tool definitions count once, however often the model printed them."""
    databases = {trial.database_path(task): task for task in trial.tasks}
    queries = [each for each in tries if each.tool == arm.query_tool]
    tokens = {
        "tokens written": weight(each.arguments for each in tries),
        "tokens read: tool definitions": weight(arm.definitions(trial, task) for task in databases.values()),
        "tokens read: descriptions": weight(each.reply for each in tries if each.tool != arm.query_tool),
        "tokens read: results and errors": weight(each.reply for each in queries),
    }
    return tokens | {
        "tokens in all": sum(tokens.values()),
        "tokens without the definitions": sum(tokens.values()) - tokens["tokens read: tool definitions"],
        "calls": len(tries),
        "queries refused": sum(each.status != 0 for each in queries),
        "valid at the first try": sum(each.valid_by(1) for each in scores),
        "valid by the third try": sum(each.valid_by(3) for each in scores),
        "right answers": sum(each.outcome == EQUAL for each in scores),
    }


def report(trial: Trial) -> Iterator[str]:
    columns = {}
    for arm in ARMS:
        if tries := trial.tries(arm.name):
            scores = [score(trial, arm, number, tries) for number in range(1, len(trial.tasks) + 1)]
            yield from stumbles(arm, scores)
            columns[arm.name] = figures(trial, arm, tries, scores)
    if not columns:
        raise Unusable(f"no model has called a tool in {trial.folder}")
    first, *others = columns.values()
    headings = [*columns, *(f"against {name}" for name in list(columns)[1:])]
    yield f"| {len(trial.tasks)} questions | {' | '.join(headings)} |\n|-|{'-|' * len(headings)}"
    for name, figure in first.items():
        cells = [f"{each[name]:,}" for each in columns.values()] + [ratio(figure, each[name]) for each in others]
        yield f"| {name} | {' | '.join(cells)} |"
