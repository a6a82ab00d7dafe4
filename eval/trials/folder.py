"""A trial's folder: its questions, a copy of each database with its policy, and the log. It holds no gold SQL."""

import datetime as dt
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from evaluation import Unusable

# The default limit, so that one reply holds a whole answer.
PAGE = 100


@dataclass
class Task:
    # The folder of questions that it is from, and its id there.
    source: str
    id: str
    db: str
    text: str
    # The file that holds it, if that is not the folder's own.
    file: str = ""


@dataclass
class Try:
    """One call of a tool."""

    arm: str
    number: int
    tool: str
    arguments: str
    status: int
    reply: str


@dataclass
class Trial:
    folder: Path
    now: dt.datetime
    # A task's number is its place here, from 1.
    tasks: list[Task]

    @staticmethod
    def open(folder: Path) -> "Trial":
        if not (folder / "trial.json").is_file():
            raise Unusable(f"{folder} is not a folder that `eval/trial start` made")
        saved = json.loads((folder / "trial.json").read_text("utf-8"))
        return Trial(folder, dt.datetime.fromisoformat(saved["now"]), [Task(**task) for task in saved["tasks"]])

    def save(self) -> None:
        saved = {"now": self.now.isoformat(), "tasks": [asdict(task) for task in self.tasks]}
        (self.folder / "trial.json").write_text(json.dumps(saved, indent=2) + "\n", "utf-8")

    def database_path(self, task: Task) -> Path:
        databases = list(dict.fromkeys((each.source, each.db) for each in self.tasks))
        return self.folder / f"database_{databases.index((task.source, task.db)) + 1}.sqlite"

    def policy_path(self, task: Task) -> Path:
        return self.database_path(task).with_suffix(".yaml")

    def facts_path(self, task: Task) -> Path:
        return self.database_path(task).with_suffix(".txt")

    def record(self, attempt: Try) -> None:
        # One write of a whole line, so that calls made side by side do not mix.
        with (self.folder / "log.jsonl").open("ab", buffering=0) as log:
            log.write(json.dumps(asdict(attempt)).encode() + b"\n")

    def tries(self, arm: str) -> list[Try]:
        log = self.folder / "log.jsonl"
        logged = [Try(**json.loads(line)) for line in log.read_text("utf-8").splitlines()] if log.exists() else []
        return [each for each in logged if each.arm == arm]
