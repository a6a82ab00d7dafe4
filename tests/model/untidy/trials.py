"""Series of requests, in worlds that are untidy in one way or in all."""

import itertools
from dataclasses import dataclass, replace
from random import Random

from ..schema import NOWS
from ..trials import Trial
from .generate_plans import AnyPlans, Probes, plan_view
from .generate_policy import TESTS, generate_caller, generate_policy
from .generate_tables import generate_tables, with_doubtful_cells
from .schema import DOUBTFUL_CELLS, NAMES, SHOWN_AS_STORED
from .views import generate_view


@dataclass(frozen=True)
class Theme:
    """What is untidy. The fractions are chances."""

    scope_columns: tuple = ("tenant", "tenant", "level")
    plan_columns: tuple = ("tenant", "level", "grade", "amount", "flag", "due", "side")
    plain_scopes: float = 0  # that a scope is public or names the tenant
    views: float = 0  # that a resource is a view with subqueries
    literals: float = 0  # that it is a view with literals
    collations: bool = False
    text_keys: float = 0  # that a scope's relation matches on text
    doubtful: bool = False
    long_lists: bool = False
    any_plans: float = 0  # that a plan comes from the whole language
    policies: int = 3  # for each set of tables, each with views of its own
    kinds: tuple = ("rows", None)  # of the plans that each resource of a policy gets; None is any


@dataclass(frozen=True)
class Series(Trial):
    """`data` holds the resources' rows, which for a view come from `stored`. The policy loads over `tidy`."""

    layout: dict | None = None
    tidy: dict | None = None
    stored: dict | None = None
    earlier: tuple = ()  # the plans and callers that the connection serves first
    changed: tuple = ()  # a table, its column, and what befalls that after the earlier requests
    alone: bool = False  # whether the connection must have served nothing else

    def over(self, layout, tidy, stored):
        data = {name: table.view.rows(stored) if table.view else stored[name] for name, table in layout.items()}
        return replace(self, layout=layout, tidy=tidy, stored=stored, data=data)

    def requests(self):
        return [*self.earlier, (self.plan, self.caller)]

    def asking(self, requests):
        return replace(self, earlier=tuple(requests[:-1]), plan=requests[-1][0], caller=requests[-1][1])


def worlds(theme, seed, engine):
    """Each with its callers, and whether a table is large, as in every fourth set of tables."""
    doubtful = [column for column in DOUBTFUL_CELLS[engine] if theme.doubtful and column in TESTS]
    columns = [*theme.scope_columns, *doubtful * 3]
    for index in itertools.count():
        random, large = Random(f"{seed}/{index}"), index % 4 == 3
        layout, tidy = generate_tables(random, engine, theme, large)
        stored = with_doubtful_cells(random, engine, tidy) if theme.doubtful else tidy
        for number in range(min(theme.policies, 2) if large else theme.policies):
            views = {name: generate_view(random, theme, name, stored, large) for name in NAMES}
            layout = {name: replace(table, view=views[name]) for name, table in layout.items()}
            policy = generate_policy(random, theme, layout, columns, large)
            callers = [generate_caller(random, tenant, tidy, theme.long_lists) for tenant in (1, 2, 1)]
            world = Series(f"{seed}/{index}/{number}", policy, {}, {}, random.choice(NOWS), full=True)
            yield world.over(layout, tidy, stored), callers, large


def repeated_plans(theme, seed, engine):
    """Each plan four times: once again as it was, and twice with other values from other callers."""
    for world, callers, large in worlds(theme, seed, engine):
        random = world.random()
        probes = Probes(random, world.tidy, theme)
        anything = AnyPlans(random, plan_view(world.policy, SHOWN_AS_STORED if theme.doubtful else ()), True)
        for index, (kind, name) in enumerate(itertools.product(theme.kinds, NAMES)):
            # The model's nested loops are too slow for just any plan over a large table.
            is_free = not kind and not large and random.random() < theme.any_plans
            plan = anything.plan() if is_free else probes.plan(name, kind)
            first, *others = random.sample(callers, len(callers))
            requests = [(plan, first), *((probes.with_other_values(plan), caller) for caller in others)]
            twice = random.randrange(len(requests))
            requests.insert(twice, requests[twice])
            yield replace(world, seed=f"{world.seed}/{index}").asking(requests)
