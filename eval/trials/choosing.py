"""Which questions a round asks. The choice never depends on whether the translator or the product can answer one."""

import contextlib
import datetime as dt
import hashlib
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlglot import exp

from evaluation import Unusable, find_program
from evaluation.databases import Engine
from evaluation.datasets import Entry, Question, open_dataset
from evaluation.gate import with_deleted_rows
from translator.syntax import parse
from translator.terms import Untranslatable
from trials.arms import ARMS
from trials.folder import PAGE, Task, Trial
from trials.knowledge import as_policy_keys, facts_of


def is_hard(sql: str, dialect: str) -> bool:
    """A second SELECT (subquery, common table or set operation), a window, a CASE, a division, or three tables."""
    try:
        tree = parse(sql, dialect)
    except Untranslatable:
        return False
    selects, tables = (len(list(tree.find_all(kind))) for kind in (exp.Select, exp.Table))
    return selects > 1 or tables > 2 or tree.find(exp.Window, exp.Case, exp.Div) is not None


@dataclass
class Choice:
    count: int
    round: int
    seed: int
    # Ask the questions that have instructions, without them, and put those in the policy.
    knowledge: bool
    # Ask those of this file in place of the data set's own.
    questions: Path | None

    def admits(self, entry: Entry, question: Question) -> bool:
        if self.questions:
            return True
        return bool(entry.get("instructions")) if self.knowledge else is_hard(question.sql, question.dialect)


def tasks_of(source: Path, choice: Choice, engine: Engine, now: dt.datetime) -> Iterator[Task]:
    """One for each gold query that the choice admits, and that gives 1 to PAGE rows on SQLite."""
    dataset, file = open_dataset(source), str(choice.questions.resolve()) if choice.questions else ""
    entries = [
        each for each in dataset.entries(choice.questions) if each.get("question") and each.get("sqlite_agrees", True)
    ]
    seen = set()
    with contextlib.ExitStack() as stack:
        loaded = {}
        for entry in entries:
            question = dataset.question(entry, "sqlite")
            if not question or not choice.admits(entry, question):
                continue
            if (key := (question.db, "".join(question.sql.lower().split()))) in seen:
                continue
            seen.add(key)
            if question.db not in loaded:
                loaded[question.db] = stack.enter_context(dataset.load(question.db, engine))
            rows = question.published
            with contextlib.suppress(sqlite3.Error):
                rows = rows or loaded[question.db].reference.query_at(question.reference_sql, now)
            if rows and len(rows) <= PAGE:
                instructions = "" if choice.knowledge else entry.get("instructions") or ""
                text = " ".join(f"{entry['question']} {instructions}".split())
                yield Task(str(source.resolve()), question.id, question.db, text, file)


def round_of(pool: list[Task], count: int, number: int, seed: int) -> list[Task]:
    """The seed orders the pool, and each round takes the next `count`. They are then listed by database."""
    if number * count > len(pool):
        raise Unusable(f"round {number} of {count} needs {number * count} questions, and there are {len(pool)}")
    ordered = sorted(pool, key=lambda task: hashlib.sha256(f"{seed} {task.db} {task.id}".encode()).digest())
    return sorted(ordered[(number - 1) * count : number * count], key=lambda task: (task.source, task.db))


def prepare(trial: Trial, task: Task, engine: Engine, knowledge: bool) -> None:
    path, dataset = trial.database_path(task), open_dataset(Path(task.source))
    with (
        dataset.load(task.db, engine) as loaded,
        contextlib.closing(sqlite3.connect(path)) as copy,
    ):
        loaded.target.connection.backup(copy)
    command = [str(find_program()), "init", f"sqlite:{path.name}", "--open", "-o", trial.policy_path(task).name]
    drafted = subprocess.run(command, cwd=trial.folder, capture_output=True, encoding="utf-8", check=False)
    if drafted.returncode != 0:
        raise Unusable(f"no policy was drafted for {task.db}: {drafted.stderr.strip()}")
    policy = trial.policy_path(task)
    facts = facts_of(dataset.folder, task.db, dataset.entries()) if knowledge else []
    policy.write_text(with_deleted_rows(policy.read_text("utf-8")) + as_policy_keys(facts), "utf-8")
    trial.facts_path(task).write_text("".join(f"\n- {fact}" for fact in facts), "utf-8")


def start(folder: Path, sources: list[Path], choice: Choice, now: dt.datetime) -> str:
    if folder.exists():
        raise Unusable(f"{folder} exists; a trial needs a new folder")
    with tempfile.TemporaryDirectory() as scratch, contextlib.closing(Engine("sqlite", Path(scratch))) as engine:
        pool = [task for source in sources for task in tasks_of(source, choice, engine, now)]
        trial = Trial(folder, now, round_of(pool, choice.count, choice.round, choice.seed))
        folder.mkdir(parents=True)
        for task in {trial.database_path(task): task for task in trial.tasks}.values():
            prepare(trial, task, engine, choice.knowledge)
    trial.save()
    commands = ", ".join(f"`eval/trial {arm.command} {folder}`" for arm in ARMS[: 3 if choice.knowledge else 2])
    return f"Round {choice.round}: {choice.count} of {len(pool)} questions. Give a conversation to each of {commands}."
