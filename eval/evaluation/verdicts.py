"""One question, from its gold SQL to equal rows or the cause of a miss."""

import contextlib
import datetime as dt
from dataclasses import dataclass
from functools import partial

from evaluation import ties
from evaluation.databases import DRIVER_ERRORS, Row
from evaluation.datasets import Loaded, Question
from evaluation.gate import Gate, Refused, unlimited
from support.short_form import shortened
from translator import Translated, translate
from translator.grouping import UNGROUPED
from translator.terms import Json, Untranslatable

# What SQL of an unforeseen form may raise in the code that takes it apart. That is one miss, and the run goes on.
SURPRISES = (ArithmeticError, AttributeError, LookupError, RuntimeError, StopIteration, TypeError, ValueError)


@dataclass
class Verdict:
    question: Question
    # Empty where the rows are equal.
    cause: str = ""
    detail: str = ""
    gold_is_empty: bool = False
    # In the long form. The short form of it is what runs.
    plan: Json | None = None


def sample(rows: list[Row]) -> str:
    return f"{len(rows)} row{'s' * (len(rows) != 1)} " + str([[str(cell) for cell in row] for row in rows[:2]])[:160]


def allowed(sql: str, dialect: str, run: ties.Run, answer: list[Row], gold: list[Row] | None = None) -> bool:
    with contextlib.suppress(Untranslatable, *DRIVER_ERRORS, *SURPRISES):
        return ties.allows(sql, dialect, run, run(sql) if gold is None else gold, answer)
    return False


def places_of(kind: type, rows: list[Row]) -> set[int]:
    return {place for row in rows for place, cell in enumerate(row) if type(cell) is kind}


def cause_of_difference(
    question: Question, translated: Translated, run: ties.Run, gold: list[Row], answer: list[Row]
) -> str:
    """A loose column is blamed only if the gold SQL, grouped by it too, gives the plan's rows."""
    if UNGROUPED in translated.leniencies and allowed(translated.strict_sql, question.dialect, run, answer):
        return f"lenient gold SQL: {UNGROUPED}"
    suspects = sorted(translated.leniencies - {UNGROUPED})
    if places_of(bool, answer) & places_of(str, gold):
        suspects.append("a boolean column gives the text that SQLite let it hold")
    return "rows differ" + (f", and in the gold SQL {' and '.join(suspects)}" if suspects else " for no known cause")


def judge(question: Question, loaded: Loaded, gate: Gate, clock: dt.datetime) -> Verdict:
    sql, dialect = question.reference_sql, question.reference_dialect
    try:
        with loaded.reference.reading(clock) as now:
            run = partial(loaded.reference.query_at, now=now)
            gold = run(sql) if question.published is None else question.published
    except DRIVER_ERRORS as error:
        return Verdict(question, "the gold SQL fails", str(error).splitlines()[0])

    verdict = partial(Verdict, question, gold_is_empty=not gold)
    try:
        translated = translate(question.sql, question.dialect, gate.schema)
    except Untranslatable as error:
        return verdict(f"not translated: {error}")
    except SURPRISES as error:
        return verdict("not translated: a fault in the translator", repr(error))

    verdict = partial(verdict, plan=translated.plan)
    try:
        answer = gate.run(unlimited(shortened(translated.plan)), now)
    except Refused as refusal:
        return verdict(f"refused: {refusal.code}", str(refusal))
    if allowed(sql, dialect, run, answer, gold) or any(
        allowed(each, dialect, run, answer) for each in ties.tie_breaks(sql, dialect)
    ):
        return verdict()
    return verdict(
        cause_of_difference(question, translated, run, gold, answer), f"gold {sample(gold)}, plan {sample(answer)}"
    )
