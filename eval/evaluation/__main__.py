"""The command line of eval/run."""

import argparse
import contextlib
import datetime as dt
import json
import re
import signal
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from evaluation import Unusable, find_program, instant
from evaluation.databases import DRIVER_ERRORS, ENGINES, Engine
from evaluation.datasets import Dataset, Question, open_dataset
from evaluation.gate import Gate, Refused, unlimited
from evaluation.report import report
from evaluation.verdicts import Verdict, judge
from support.short_form import shortened


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="eval/run", description="Compares translated plans with gold SQL.")
    parser.add_argument(
        "folder", metavar="DIR", type=Path, help="questions and data, laid out like Spider, defog or TPC-H"
    )
    parser.add_argument("--engine", choices=ENGINES, help="default: postgres for defog's layout, otherwise sqlite")
    parser.add_argument("--plans", metavar="FOLDER", type=Path, help="write each plan and each policy here")
    parser.add_argument("--only", metavar="REGEX", type=re.compile, default="", help="the questions whose id has this")
    now = dt.datetime.now(dt.UTC).replace(microsecond=0)
    parser.add_argument("--now", type=instant, default=now, help="the clock for gold SQL that SQLite runs (ISO 8601)")
    return parser.parse_args()


def save(folder: Path | None, name: str, text: str) -> None:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / re.sub(r"[^\w.-]", "_", name)).write_text(text, "utf-8")


def ask(
    dataset: Dataset, engine: Engine, questions: list[Question], arguments: argparse.Namespace
) -> Iterator[Verdict]:
    """The questions are all of one database."""
    program, db = find_program(), questions[0].db
    with contextlib.ExitStack() as stack:
        try:
            loaded = stack.enter_context(dataset.load(db, engine))
            gate = Gate(program, loaded.target, engine.folder)
        except (Refused, *DRIVER_ERRORS) as error:
            cause = "no policy was drafted" if isinstance(error, Refused) else "the database does not load"
            yield from (Verdict(question, cause, " ".join(str(error).split())) for question in questions)
            return
        save(arguments.plans, f"{db}.yaml", gate.policy)
        known: dict[str, Verdict] = {}
        for question in questions:
            if question.sql not in known or question.published is not None:
                known[question.sql] = judge(question, loaded, gate, arguments.now)
            verdict = replace(known[question.sql], question=question)
            if verdict.plan:
                save(arguments.plans, f"{question.id}.json", json.dumps(unlimited(shortened(verdict.plan))) + "\n")
            yield verdict


def evaluate(arguments: argparse.Namespace) -> None:
    dataset = open_dataset(arguments.folder)
    name = arguments.engine or dataset.default_engine
    entries = [entry for entry in dataset.entries() if arguments.only.search(str(entry["id"]))]
    questions = [question for entry in entries if (question := dataset.question(entry, name))]
    if not questions:
        raise Unusable(f"{arguments.folder} has no such question with data for {name}")
    verdicts: list[Verdict] = []
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Engine(name, Path(folder))) as engine:
        for db in dict.fromkeys(question.db for question in questions):
            verdicts += ask(dataset, engine, [question for question in questions if question.db == db], arguments)
    print("\n".join(report(verdicts, name, len(entries) - len(questions))))


def main() -> int:
    # A throw-away server must be removed however the run ends.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        evaluate(parse_arguments())
    except (Unusable, OSError) as error:
        print(f"eval/run: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
