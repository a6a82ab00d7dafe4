"""Translates SQL into plans. It is a measuring instrument, and no part of the product."""

import json
from dataclasses import dataclass

from sqlglot import exp

from translator import aliases, conditions, expressions, queries, syntax
from translator.schema import Schema
from translator.scope import Scope, Translation
from translator.terms import Json


@dataclass
class Translated:
    plan: Json
    # Where the SQL leans on its engine, or leaves its answer open. The plan takes the standard meaning.
    leniencies: set[str]
    # The SQL with every loose column grouped, as the plan reads it.
    strict_sql: str


def translate(sql: str, dialect: str, schema: Schema) -> Translated:
    """Raises Untranslatable. `dialect` is `sqlite` or `postgres`."""
    tree = syntax.parse(sql, dialect)
    named = {alias.alias.lower() for alias in tree.find_all(exp.Alias)}
    translation = Translation(schema, dialect, expressions.term, conditions.condition, queries.query)
    plan = queries.query(Scope(translation), tree).plan
    steps = needed_steps(translation.steps, plan)
    # Through JSON, so that no part is shared between two places.
    plan = json.loads(json.dumps(({"with": steps} if steps else {}) | plan))
    aliases.drop_needless_aliases(plan, named)
    return Translated(plan, translation.leniencies, syntax.write(tree, dialect))


def resources_in(part: object) -> set[str]:
    if isinstance(part, list):
        return {name for item in part for name in resources_in(item)}
    if not isinstance(part, dict):
        return set()
    return resources_in(list(part.values())) | ({part["resource"]} if "resource" in part else set())


def needed_steps(steps: list[Json], plan: Json) -> list[Json]:
    """A clause that was restated and translated again leaves its first steps behind."""
    read = resources_in(plan)
    for step in reversed(steps):
        if step["as"] in read:
            read |= resources_in(step["plan"])
    return [step for step in steps if step["as"] in read]
