"""Translates SQL into plans. It is a measuring instrument, and no part of the product."""

from dataclasses import dataclass

from translator import conditions, expressions, queries, syntax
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
    translation = Translation(schema, dialect, expressions.term, conditions.condition, queries.query)
    plan = queries.query(Scope(translation), tree).plan
    steps = needed_steps(translation.steps, plan)
    return Translated(({"with": steps} if steps else {}) | plan, translation.leniencies, syntax.write(tree, dialect))


def resources_in(json: object) -> set[str]:
    if isinstance(json, list):
        return {name for item in json for name in resources_in(item)}
    if not isinstance(json, dict):
        return set()
    return resources_in(list(json.values())) | ({json["resource"]} if "resource" in json else set())


def needed_steps(steps: list[Json], plan: Json) -> list[Json]:
    """A clause that was restated and translated again leaves its first steps behind."""
    read = resources_in(plan)
    for step in reversed(steps):
        if step["as"] in read:
            read |= resources_in(step["plan"])
    return [step for step in steps if step["as"] in read]
