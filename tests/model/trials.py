"""A trial is one generated request with all that it runs against. A seed gives an endless series of them."""

import itertools
from dataclasses import dataclass, replace
from datetime import datetime
from random import Random

from support.short_form import shortened

from .access import Access
from .generate_data import generate_caller, generate_data
from .generate_plans import PlanGenerator
from .generate_policy import generate_policy
from .interpreter import Interpreter
from .memo import remembered
from .schema import NOWS
from .view import without_hidden

# Loading a world costs as much as several plans, so a soak raises this.
plans_per_world = 15
access_to = remembered(16)(Access)


@dataclass(frozen=True)
class Trial:
    seed: str
    policy: dict
    data: dict
    caller: dict
    now: datetime
    full: bool  # whether plans use the full language, or the base format alone
    plan: dict | None = None
    twin: dict | None = None  # other data, on which the plan must give the same answer
    short: bool = False  # whether the plan is sent in its short form

    def sent(self):
        return shortened(self.plan) if self.short else self.plan

    def random(self):
        """For a check's own choices, so that they repeat while a failure shrinks."""
        return Random(self.seed)

    def view(self):
        return without_hidden(self.policy, self.caller)

    def access(self):
        return access_to(self.policy, self.data, self.caller, self.now)

    def answer(self):
        return Interpreter(self.access()).answer(self.plan)


def worlds(seed, hiding=1, concealing=None):
    """Trials without a plan. Every fourth policy opens nothing, and half of those get base plans only."""
    for index in itertools.count():
        random = Random(f"{seed}/{index}")
        policy = generate_policy(random, [1, 0.85, 0, 1][index % 4], hiding, concealing or hiding)
        data, caller, now = generate_data(random), generate_caller(random), random.choice(NOWS)
        yield Trial(f"{seed}/{index}", policy, data, caller, now, full=index % 8 != 2)


def with_plans(world, count=None, view=None, generator=PlanGenerator):
    plans = generator(Random(f"{world.seed}/plans"), view or world.view(), world.full)
    for index in range(count or plans_per_world):
        yield replace(world, seed=f"{world.seed}/{index}", plan=plans.plan(), short=index % 2 == 1)


def granted_plans(seed, _engine, concealing=1):
    for world in worlds(seed, concealing=concealing):
        yield from with_plans(world)
