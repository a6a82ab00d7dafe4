"""Runs one property over many trials, counts what they reached, and shrinks those that fail."""

import itertools
import json
import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from . import coverage
from .shrink import shrunk_trial
from .text_case import text_case
from .values import Undetermined

TOO_SLOW = "an accepted plan timed out"


class Violation(Exception):
    """A broken promise. `kind` must stay the same while the trial shrinks."""

    def __init__(self, kind, evidence=""):
        super().__init__(f"{kind}\n{evidence}")
        self.kind = kind


def require(holds, kind, *evidence):
    if not holds:
        raise Violation(kind, "\n".join(e if isinstance(e, str) else json.dumps(e)[:1500] for e in evidence))


def accepted(reply):
    """A plan may be refused, but once accepted it runs (invariant 6)."""
    require(reply.get("error") != "timeout", TOO_SLOW)
    if reply.get("error", "invalid_query_plan") != "invalid_query_plan":
        words = [word for word in reply["detail"].split("\n")[-1].split() if word.isalpha()]
        raise Violation(f"an accepted plan failed: {' '.join(words[:6])}", reply["detail"])
    return "error" not in reply


@dataclass(frozen=True)
class Property:
    """`trials(seed, engine)` is endless. `check(trial, rig, other_rig)` gives a reply, or raises a `Violation`.

    A property with tables of its own says how to turn a rig to them, and how its trials shrink and are written down.
    """

    trials: Callable
    check: Callable
    rig: Callable = lambda rig: rig
    shrunk: Callable = shrunk_trial
    written: Callable = text_case


@dataclass
class Tally:
    plans: int = 0
    accepted: int = 0
    with_rows: int = 0
    undetermined: int = 0
    refusals: Counter = field(default_factory=Counter)
    reached: set = field(default_factory=set)
    failures: dict = field(default_factory=dict)
    timed_out: list = field(default_factory=list)

    def count(self, trial, reply):
        if "error" in reply:
            self.refusals[reply["errors"][0]["code"]] += 1
            return
        self.accepted += 1
        if reply["rows"]:
            self.with_rows += 1
            self.reached |= coverage.features(trial.plan)

    def __str__(self):
        refusals = ", ".join(f"{count} {code}" for code, count in self.refusals.most_common(4))
        return (
            f"{self.plans} plans, {self.accepted} accepted, {self.with_rows} with rows, "
            f"{self.undetermined} undetermined, {len(self.timed_out)} timed out, {len(self.failures)} failed; "
            f"refused: {refusals or 'none'}"
        )


class Campaign:
    """No trial starts after `deadline`, by `time.monotonic`. If `patient`, a plan that times out is only noted."""

    def __init__(self, prop, rigs, seed, most_failures=1, deadline=math.inf, patient=False):
        self.prop, self.rigs = prop, [prop.rig(rig) for rig in rigs]
        self.most_failures, self.deadline, self.patient = most_failures, deadline, patient
        self.engine = rigs[0].engine
        self.trials = prop.trials(seed, self.engine)
        self.tally = Tally()

    def is_over(self):
        return len(self.tally.failures) >= self.most_failures or time.monotonic() >= self.deadline

    def run(self, count, wanted=lambda trial: True):
        """With a `count` of None, it runs until it is over."""
        for trial in filter(wanted, itertools.islice(self.trials, count)):
            if self.is_over():
                break
            self.tally.plans += 1
            try:
                self.tally.count(trial, self.checked(trial))
            except Undetermined:
                self.tally.undetermined += 1
            except Violation as violation:
                self.report(trial, violation)
        return self.tally

    def unreached(self):
        return coverage.required() - self.tally.reached

    def run_until_all_is_reached(self, most):
        """Goes on through the trials, running only those with something new."""
        while most > 0 and self.unreached() and not self.tally.failures and not self.is_over():
            self.run(50, lambda trial: coverage.features(trial.plan) & self.unreached())
            most -= 50

    def checked(self, trial):
        try:
            return self.prop.check(trial, *self.rigs)
        except RecursionError:
            raise
        except (RuntimeError, TimeoutError) as error:
            raise Violation("the driver crashed or hung", str(error)[:200]) from error

    def report(self, trial, violation):
        smallest = [violation]

        def still_fails(candidate):
            try:
                self.checked(candidate)
            except Violation as found:
                if found.kind == violation.kind:
                    smallest.append(found)
                    return True
            except Exception:
                # A smaller trial may be one that the policy loader or the model has no meaning for.
                pass
            return False

        small = trial if violation.kind == TOO_SLOW else self.prop.shrunk(trial, still_fails)
        try:
            sql = self.rigs[0].request("explain", small)
        except (RuntimeError, TimeoutError):
            sql = {}
        notes = [f"{self.engine}, trial {trial.seed}: {smallest[-1]}", sql.get("sql", ""), str(sql.get("bindings", ""))]
        text = self.prop.written(small, notes)
        if self.patient and violation.kind == TOO_SLOW:
            self.tally.timed_out.append(text)
        else:
            self.tally.failures.setdefault((violation.kind, frozenset(coverage.features(small.plan))), text)
