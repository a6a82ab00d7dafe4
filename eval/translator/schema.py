"""What a translator knows of a database: its tables, as the policy exposes them. SQL names are in lower case."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Column:
    # The exposed name, or nothing where the policy withholds the column.
    name: str | None
    type: str
    width: int = 0
    is_key: bool = False


@dataclass(frozen=True)
class Relation:
    name: str
    target: str
    many: bool
    # Pairs of SQL names: this table's column, and the target's.
    match: frozenset[tuple[str, str]]


@dataclass
class Resource:
    name: str
    columns: dict[str, Column]
    relations: list[Relation] = field(default_factory=list)
    # Every relation's name, those through a link table included.
    relation_names: frozenset[str] = frozenset()


# By table name, and by `schema.table` where the policy names a schema.
Schema = dict[str, Resource]
