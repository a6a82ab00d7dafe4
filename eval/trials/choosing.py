"""Which questions a round asks. The choice never depends on whether the translator or the product can answer one."""

import contextlib
import datetime as dt
import hashlib
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sqlglot import exp

from evaluation import Unusable, find_program
from evaluation.databases import Engine
from evaluation.datasets import open_dataset
from evaluation.gate import with_deleted_rows
from translator.syntax import parse
from translator.terms import Untranslatable
from trials.folder import PAGE, Task, Trial


def is_hard(sql: str, dialect: str) -> bool:
    """A second SELECT (subquery, common table or set operation), a window, a CASE, a division, or three tables."""
    try:
        tree = parse(sql, dialect)
    except Untranslatable:
        return False
    selects, tables = (len(list(tree.find_all(kind))) for kind in (exp.Select, exp.Table))
    return selects > 1 or tables > 2 or tree.find(exp.Window, exp.Case, exp.Div) is not None


def hard_tasks(source: Path, engine: Engine, now: dt.datetime) -> Iterator[Task]:
    """One for each hard gold query that gives 1 to PAGE rows on SQLite."""
    dataset = open_dataset(source)
    entries = [entry for entry in dataset.entries() if entry.get("question") and entry.get("sqlite_agrees", True)]
    seen = set()
    with contextlib.ExitStack() as stack:
        loaded = {}
        for entry in entries:
            question = dataset.question(entry, "sqlite")
            if not question or not is_hard(question.sql, question.dialect):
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
                text = " ".join(f"{entry['question']} {entry.get('instructions') or ''}".split())
                yield Task(str(source.resolve()), question.id, question.db, text)


def round_of(pool: list[Task], count: int, number: int, seed: int) -> list[Task]:
    """The seed orders the pool, and each round takes the next `count`. They are then listed by database."""
    if number * count > len(pool):
        raise Unusable(f"round {number} of {count} needs {number * count} hard questions, and there are {len(pool)}")
    ordered = sorted(pool, key=lambda task: hashlib.sha256(f"{seed} {task.db} {task.id}".encode()).digest())
    return sorted(ordered[(number - 1) * count : number * count], key=lambda task: (task.source, task.db))


def prepare(trial: Trial, task: Task, engine: Engine) -> None:
    path = trial.database_path(task)
    with (
        open_dataset(Path(task.source)).load(task.db, engine) as loaded,
        contextlib.closing(sqlite3.connect(path)) as copy,
    ):
        loaded.target.connection.backup(copy)
    command = [str(find_program()), "init", f"sqlite:{path.name}", "--open", "-o", trial.policy_path(task).name]
    drafted = subprocess.run(command, cwd=trial.folder, capture_output=True, encoding="utf-8", check=False)
    if drafted.returncode != 0:
        raise Unusable(f"no policy was drafted for {task.db}: {drafted.stderr.strip()}")
    policy = trial.policy_path(task)
    policy.write_text(with_deleted_rows(policy.read_text("utf-8")), "utf-8")


def start(folder: Path, sources: list[Path], count: int, number: int, seed: int, now: dt.datetime) -> str:
    if folder.exists():
        raise Unusable(f"{folder} exists; a trial needs a new folder")
    with tempfile.TemporaryDirectory() as scratch, contextlib.closing(Engine("sqlite", Path(scratch))) as engine:
        pool = [task for source in sources for task in hard_tasks(source, engine, now)]
        trial = Trial(folder, now, round_of(pool, count, number, seed))
        folder.mkdir(parents=True)
        for task in {trial.database_path(task): task for task in trial.tasks}.values():
            prepare(trial, task, engine)
    trial.save()
    return (
        f"Round {number}: {count} of {len(pool)} hard questions. "
        f"Give one conversation `eval/trial ask {folder}`, and another `eval/trial ask-sql {folder}`."
    )
