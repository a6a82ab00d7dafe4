"""The three layouts of a folder of questions, and how each loads its databases."""

import contextlib
import csv
import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evaluation import Unusable
from evaluation.copying import copy_database
from evaluation.databases import Database, Engine, Row, sqlite_file

Entry = dict[str, Any]


class Untyped(str):
    """A cell of a published answer, which does not say whether it is a number."""


@dataclass
class Question:
    id: str
    db: str
    # What is translated, and its dialect.
    sql: str
    dialect: str
    # What the reference database runs, and its dialect.
    reference_sql: str
    reference_dialect: str
    published: list[Row] | None = None


@dataclass
class Loaded:
    # Plans run on the target, and gold SQL on the reference. Mostly they are one.
    target: Database
    reference: Database


class Dataset:
    """The Spider layout, `db/NAME.sqlite`, which the others depart from."""

    default_engine = "sqlite"

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def entries(self, path: Path | None = None) -> list[Entry]:
        """`path` is a file of other questions about the same databases."""
        path = path or self.folder / "questions.jsonl"
        entries = []
        for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
            try:
                entries += [json.loads(line)] if line.strip() else []
            except ValueError as error:
                raise Unusable(f"{path}:{number}: {error}") from error
            if entries and not (isinstance(entries[-1], dict) and {"id", "db", "sql"} <= entries[-1].keys()):
                raise Unusable(f"{path}:{number}: a question is an object with id, db and sql")
        return entries

    def question(self, entry: Entry, engine: str) -> Question | None:
        """Nothing where the question has no data, or no gold SQL, for this engine."""
        if not self.sqlite_path(entry["db"]).exists():
            return None
        return Question(str(entry["id"]), entry["db"], entry["sql"], "sqlite", entry["sql"], "sqlite")

    def sqlite_path(self, db: str) -> Path:
        nested = self.folder / "db" / db / f"{db}.sqlite"
        return nested if nested.exists() else self.folder / "db" / f"{db}.sqlite"

    @contextlib.contextmanager
    def load(self, db: str, engine: Engine) -> Iterator[Loaded]:
        with sqlite_file(self.sqlite_path(db)) as original:
            if engine.name == "sqlite":
                yield Loaded(original, original)
                return
            with engine.new_database() as copy:
                copy_database(original, copy)
                yield Loaded(copy, original)


class Defog(Dataset):
    """`postgres/NAME.sql`. The other engines get `sqlite/NAME.sqlite`, and each question's `sql_sqlite`."""

    default_engine = "postgres"

    def question(self, entry: Entry, engine: str) -> Question | None:
        if engine != "postgres":
            return super().question(entry | {"sql": entry["sql_sqlite"]}, engine) if entry.get("sql_sqlite") else None
        if not (self.folder / "postgres" / f"{entry['db']}.sql").exists():
            return None
        return Question(str(entry["id"]), entry["db"], entry["sql"], "postgres", entry["sql"], "postgres")

    def sqlite_path(self, db: str) -> Path:
        return self.folder / "sqlite" / f"{db}.sqlite"

    @contextlib.contextmanager
    def load(self, db: str, engine: Engine) -> Iterator[Loaded]:
        if engine.name != "postgres":
            with super().load(db, engine) as loaded:
                yield loaded
            return
        with engine.new_database() as database:
            database.run_script((self.folder / "postgres" / f"{db}.sql").read_text("utf-8-sig"))
            # A dump may leave the search path empty.
            database.query("RESET search_path")
            database.analyze()
            yield Loaded(database, database)


class Tpch(Dataset):
    """`schema.sql`, `data/TABLE.tbl.gz` and `answers/qNN.csv`. Every engine gets the plan of the one `sql`."""

    def question(self, entry: Entry, engine: str) -> Question | None:
        name = str(entry["id"])
        reference = (
            (entry["sql"], "postgres") if engine == "postgres" else (entry.get("sql_sqlite") or entry["sql"], "sqlite")
        )
        return Question(name, entry["db"], entry["sql"], "postgres", *reference, self.answer(name))

    def answer(self, name: str) -> list[Row] | None:
        number = re.search(r"\d+$", name)
        path = self.folder / "answers" / f"q{int(number[0]):02}.csv" if number else None
        if not path or not path.exists():
            return None
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file, delimiter="|"))[1:]
        return [[None if cell in ("", "NULL") else Untyped(cell) for cell in row or [""]] for row in rows]

    def fill(self, database: Database) -> None:
        script = (self.folder / "schema.sql").read_text("utf-8-sig")
        database.run_script(script)
        for table in re.findall(r"(?i)CREATE\s+TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?([^\s(]+)", script):
            plain = self.folder / "data" / (table.strip('"').lower() + ".tbl")
            data = plain.read_bytes() if plain.exists() else gzip.decompress(plain.with_suffix(".tbl.gz").read_bytes())
            lines = filter(None, re.split(r"\r?\n", data.decode("utf-8-sig")))
            database.insert(table, ([cell or None for cell in line.removesuffix("|").split("|")] for line in lines))
        database.analyze()

    @contextlib.contextmanager
    def load(self, db: str, engine: Engine) -> Iterator[Loaded]:
        with contextlib.ExitStack() as stack:
            target = reference = stack.enter_context(engine.new_database())
            self.fill(target)
            if engine.name not in ("sqlite", "postgres"):
                reference = stack.enter_context(Engine("sqlite", engine.folder).new_database())
                self.fill(reference)
            yield Loaded(target, reference)


def open_dataset(folder: Path) -> Dataset:
    if not (folder / "questions.jsonl").is_file():
        raise Unusable(f"{folder} has no questions.jsonl")
    for mark, layout in (("schema.sql", Tpch), ("postgres", Defog), ("sqlite", Defog), ("db", Dataset)):
        if (folder / mark).exists():
            return layout(folder)
    raise Unusable(f"{folder} has none of db/ (Spider's layout), postgres/ (defog's) and schema.sql (TPC-H's)")
