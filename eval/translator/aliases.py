"""While it works, the translator names every column and join. This drops the names that a plan can do without."""

from collections.abc import Iterator

from translator.terms import Json


def objects_in(json: object) -> Iterator[Json]:
    if isinstance(json, dict):
        yield json
    for part in json.values() if isinstance(json, dict) else json if isinstance(json, list) else []:
        yield from objects_in(part)


def default_alias(entry: Json) -> str:
    """Empty where the translator does not rely on one."""
    if entry.keys() - {"as", "column", "function"}:
        return ""
    return "_".join(entry[key] for key in ("function", "column") if key in entry).replace(".", "_")


def drop_from(select: list[Json], kept: set[str], used: set[str]) -> None:
    for entry in select:
        alias, default = entry.get("as", ""), default_alias(entry)
        others = {each.get("as", default_alias(each)).lower() for each in select if each is not entry}
        hides_a_column = default in used and default != entry.get("column")
        is_needless = alias not in kept | used and not hides_a_column and default.lower() not in others
        if alias and default and (alias == default or is_needless):
            del entry["as"]


def drop_needless_aliases(plan: Json, kept: set[str]) -> None:
    """`kept` are the names that the SQL gives. A name stays too if any part of the plan reads it."""
    parts = list(objects_in(plan))
    used = {part[key].rpartition(".")[2] for part in parts for key in ("column", "outer") if key in part}
    for part in parts:
        drop_from(part.get("select", []), kept, used)
        for entry in part.get("join", []):
            if entry.get("as") == entry["resource"]:
                del entry["as"]
