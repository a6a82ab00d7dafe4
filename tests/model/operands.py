"""What the plan generator may build with: the columns of a view, with their kinds and grants."""

from dataclasses import dataclass, replace

from .clock import BUCKETS, FISCAL_BUCKETS
from .generate_policy import AGGREGATES_FOR, COMPUTED, MEASURES, OPERATORS_FOR
from .memo import remembered
from .schema import (
    CENTS,
    CLOCKS,
    DAYS,
    EMAILS,
    INSTANTS,
    MONEY,
    NOTES,
    PHONES,
    PRIORITIES,
    STATUSES,
    TABLES,
    UUIDS,
    WORDS,
)
from .view import is_many

WIDER = {"int": "num", "num": "ratio", "ratio": "approx", "text": "loose", "contact": "loose"}
EXACT = ["int", "num", "text", "date", "time", "bool", "enum", "label", "period", "clock", "uuid", "contact", "year"]
SORTABLE = [*EXACT, "ratio"]
STATISTICS = ["median", "percentile", "stddev"]
RESULT_KINDS = {"count": "int", "count_distinct": "int", "avg": "ratio", "join_text": "loose"}
RESULT_KINDS |= dict.fromkeys(STATISTICS, "approx")
POOLS = {
    "int": [-1, 0, 1, 2, 3, 5, 12],
    "num": MONEY + CENTS,
    "ratio": MONEY,
    "approx": MONEY,
    "text": WORDS,
    "loose": NOTES,
    "enum": STATUSES,
    "label": list(PRIORITIES),
    "bool": [True, False],
    "date": DAYS,
    "time": INSTANTS,
    "clock": CLOCKS,
    "uuid": UUIDS,
    "contact": [*EMAILS, *PHONES, "a***@one.example", "a***@two.example", "***", "****0101", "****"],
    "year": ["2024", "2025", "2026", "2027"],
}


def widened(kind):
    return {kind} | (widened(WIDER[kind]) if kind in WIDER else set())


FITS = {kind: widened(kind) for kind in OPERATORS_FOR}


@dataclass(frozen=True)
class Operand:
    term: dict
    kind: str
    grants: dict | None = None  # None where the column is open
    summable: bool = True
    pool: tuple = ()
    prefix: tuple = ()

    @property
    def is_open(self):
        return self.grants is None

    @property
    def is_filterable(self):
        return self.grants is None or bool(self.grants.get("filterable"))

    def fits(self, kind):
        return kind in FITS[self.kind]

    def may(self, grant):
        return self.is_open or self.grants.get(grant, grant == "selectable" and not self.thresholds)

    @property
    def thresholds(self):
        return self.grants and self.grants.get("filter_values")

    def operators(self):
        granted = list(OPERATORS_FOR[self.kind] if self.is_open else self.grants.get("filterable", []))
        if "like" in granted:
            granted += ["not_like", "contains", "starts_with", "ends_with", "search"]
        takes_windows = "between" in granted and self.kind in ("date", "time") and not self.thresholds
        return granted + ["within"] * 3 * takes_windows

    def aggregates(self):
        if not self.is_open:
            return self.grants.get("aggregatable", [])
        return [name for name in AGGREGATES_FOR[self.kind] if self.summable or name not in ("sum", "avg")]

    def buckets(self):
        if self.kind not in ("date", "time") or list(self.term) != ["column"]:
            return []
        hours = ["hour"] * (self.kind == "time")
        return BUCKETS + FISCAL_BUCKETS + hours if self.is_open else self.grants.get("groupable_by", [])

    def named(self, path):
        return replace(self, term={"column": path})


def target_of(view, name, prefix):
    for step in prefix:
        name = view["resources"][name]["relations"][step]["resource"]
    return name


def last_relation(view, name, prefix):
    return view["resources"][target_of(view, name, prefix[:-1])]["relations"][prefix[-1]]


@remembered(5000)
def grain_of(view, name, prefix):
    """The prefix up to its last to-many relation."""
    while prefix and (prefix[-1] == "pivot" or not is_many(last_relation(view, name, prefix))):
        prefix = prefix[:-1]
    return prefix


@remembered(2000)
def columns_of(view, name, prefix=()):
    """The columns of the resource `name`, as a plan spells them under a prefix.

    A view of other tables than the usual ones holds their `fields`.
    """
    resource, found = view["resources"][name], []
    for column, spec in resource["columns"].items():
        field = view.get("fields", TABLES)[name][column]
        is_open = spec.get("open", resource["open"]) and spec.get("selectable", True) and column != "api_token"
        term = {"column": ".".join([*prefix, spec.get("as", column)])}
        kind = "year" if spec.get("mask") == "year" else field.kind
        pool = () if kind == "label" or column == "margin" or "mask" in spec else tuple(field.pool)
        grants = None if is_open and "filter_values" not in spec else spec
        found.append(Operand(term, kind, grants, not field.is_key, pool, prefix))
    for column in resource["computed"]:
        found.append(Operand({"column": ".".join([*prefix, column])}, COMPUTED[name][column][0], prefix=prefix))
    return found


def columns_along(view, name, prefix):
    """The columns at the end of a path of relations, and those of its link."""
    found = columns_of(view, target_of(view, name, prefix), prefix)
    if prefix and (via := last_relation(view, name, prefix).get("via")):
        return found + columns_of(view, via["resource"], (*prefix, "pivot"))
    return found


def measures_along(view, name, prefix):
    target = target_of(view, name, prefix)
    return [
        Operand({"column": ".".join([*prefix, measure])}, MEASURES[target][measure][0], prefix=prefix)
        for measure in view["resources"][target]["measures"]
    ]
