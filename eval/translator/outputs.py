"""Naming what a plan selects."""

from collections.abc import Iterable

from translator.schema import Column
from translator.scope import Planned, Source, free_name
from translator.terms import Json, Term


def selecting(plan: Json, outputs: Iterable[tuple[str, Term]], root: Source) -> Planned:
    """Completes a plan with `select`. An alias would hide a column of the root from `sort`, so none takes its name."""
    shadowed = {(column.name or "").lower() for column in root.resource.columns.values()}
    taken: set[str] = set()
    entries, columns = [], []
    for sql_name, term in outputs:
        own = {term.json["column"].lower()} if term.json.keys() == {"column"} else set()
        alias = free_name(sql_name, taken | (shadowed - own))
        taken.add(alias)
        entries.append(term.json if term.json == {"column": alias} else term.json | {"as": alias})
        columns.append((sql_name, Column(alias, term.type, term.width, term.is_key)))
    return Planned({"resource": root.resource.name, "select": entries} | plan, columns)


def from_step(step: Source, outputs: Iterable[tuple[str, Term]] | None = None, **clauses: object) -> Planned:
    """A plan over one step, which selects all of it unless `outputs` are given."""
    return selecting(clauses, columns_of(step) if outputs is None else outputs, step)


def columns_of(source: Source) -> list[tuple[str, Term]]:
    return [(name, source.column(name)) for name in source.resource.columns]
