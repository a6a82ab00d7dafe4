"""Typed terms and conditions over a list of operands."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

from .clock import period
from .operands import EXACT, FITS, POOLS, Operand, columns_along, columns_of, grain_of, target_of
from .operators import COMPARISONS, PATTERNS
from .schema import DAYS

WINDOWS = [
    *["today", "yesterday", "tomorrow", "month_to_date", "quarter_to_date", "year_to_date"],
    *[f"{which}_{unit}" for which in ("this", "last", "next") for unit in ("week", "month", "quarter", "year")],
    *["this_fiscal_year", "last_fiscal_year", "last_fiscal_quarter", "next_fiscal_quarter", "fiscal_year_to_date"],
    *["last_1_days", "last_30_days", "last_3_weeks", "last_1_months", "last_5_months", "last_2_years"],
    *["next_1_days", "next_30_days", "next_5_months", "next_2_years"],
]
SHORT_WINDOWS = ["last_12_hours", "last_48_hours", "last_720_minutes", "last_9999_seconds", "next_48_hours"]
LIKES = ["a%", "%b", "%B%", "_b%", "%\\%%", "a\\_b", "a_b", "%", "x1_", "%€", "__", "%'%", "%ã_%", "2026-__-%"]
PARTS = ["a", "B", "ab", "%", "_", "\\", "ОМ", " ", "Σ", "'", "2", "SAO", "ã"]

# Each is "function result parameters…", in the kinds that schema.py defines.
# `calendar` is a date or an instant, `a|b` either, `#` a small constant.
SIGNATURES = [
    line.split()
    for line in [
        *[f"{name} {k} {k} {k}" for name in ("add", "subtract", "multiply", "modulo") for k in ("int", "num")],
        *["add approx approx approx", "multiply approx approx num", "abs int int", "abs num num", "abs ratio ratio"],
        *["divide ratio int int", "divide approx approx num", "round num num #", "round num ratio #"],
        *[f"{name} int num" for name in ("round", "floor", "ceil", "to_integer")],
        *["power approx num num", "sqrt approx num", "ln approx num", "exp approx num"],
        *[f"{name} {k} {k} {k}" for name in ("nullif", "greatest", "least") for k in ("num", "text", "date", "time")],
        *[f"coalesce {k} {k} {k}" for k in ("int", "num", "text", "loose", "date", "time", "bool")],
        *["coalesce num num int num", "concat text text text", "concat loose loose loose loose", "length int loose"],
        *["lower loose loose", "upper loose loose", "trim loose loose", "position int loose loose"],
        *["substring text text int", "substring loose loose int int", "replace loose loose loose loose"],
        *["now time", "today date", "start_of_hour time time", "seconds_between num time calendar"],
        *[f"{name} int calendar" for name in ("year", "quarter", "month", "week", "day", "day_of_week", "day_of_year")],
        *[f"{name} int time|clock" for name in ("hour", "minute", "second")],
        *[f"start_of_{unit} date calendar" for unit in ("week", "month", "quarter", "year")],
        *[f"{unit}_between int calendar calendar" for unit in ("days", "months", "years")],
        *[f"add_{unit} {k} {k} int" for unit in ("days", "months") for k in ("date", "time")],
        *["add_seconds time calendar int", "to_integer int loose", "to_number ratio loose", "to_number num num"],
        *["to_string loose int", "to_string loose calendar", "to_string loose text|uuid", "to_date date loose"],
        *["to_date date calendar", "to_datetime time loose", "to_datetime time calendar", "from_unix time int"],
    ]
]
COMPUTABLE = ["int", "num", "ratio", "approx", "text", "loose", "date", "time"]
SIGNATURES_OF = {kind: [each for each in SIGNATURES if each[1] == kind] for kind in [*COMPUTABLE, "bool"]}
COMPARABLE = ["int", "num", "text", "date", "time"]
# The prefix of a joined column, which no path of relations has.
JOINED = ("",)
ONE = Operand({"value": 1}, "int")


@dataclass(frozen=True)
class Reach:
    """What a term may use at one place in a plan."""

    operands: list
    resource: str | None = None  # where relation tests start
    outer: list = field(default_factory=list)  # the operands of the enclosing levels, nearest first
    nesting: int = 0  # how many more subplans or relation tests may open
    computing: bool = False  # inside a term, where only open columns serve
    joins: tuple = ()  # the names and resources of the joins, where relation tests may start too

    def open_ones(self, kind):
        return [operand for operand in self.operands if operand.grants is None and kind in FITS[operand.kind]]

    def only(self, keep):
        return replace(self, operands=[operand for operand in self.operands if keep(operand)])


class TermGenerator:
    """Leaves `subplan` and `may_nest` to the plan generator."""

    def __init__(self, random, view, full):
        self.random = random
        self.view = view
        self.full = full
        self.unseen = SIGNATURES

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, items):
        return self.random.choice(items)

    def literal(self, operand, plain=False):
        if operand.thresholds:
            return self.pick(operand.thresholds)
        value = self.pick(operand.pool or POOLS[operand.kind])
        if isinstance(value, datetime):
            offset = timezone(timedelta(minutes=self.pick([0, 120, -300, 330])))
            exact = value.astimezone(offset).isoformat()
            return self.pick([exact, exact, exact[:10], exact[:10], exact[:19], exact[:16].replace("T", " ")])
        if isinstance(value, date | time):
            return value.isoformat()
        if operand.kind in ("int", "num", "bool") and not plain and self.chance(0.1):
            return str(value)
        return float(value) if isinstance(value, Decimal) else value

    def constant(self, kind):
        if kind in ("date", "time"):
            text = self.pick(POOLS[kind]).isoformat()
            return {"function": "to_date" if kind == "date" else "to_datetime", "args": [{"value": text}]}
        return {"value": self.literal(Operand({}, kind), plain=True)}

    def term(self, kind, reach, depth, constants=0.0):
        """A term whose kind is `kind` or narrower."""
        if kind == "calendar":
            kind = self.pick(["date", "time"])
        if kind == "#":
            return {"value": self.random.randint(0, 2)}
        if kind in ("time|clock", "text|uuid"):
            usual, rare = kind.split("|")
            leaves = reach.open_ones(rare)
            return self.pick(leaves).term if leaves and self.chance(0.5) else self.term(usual, reach, depth, constants)
        leaves = reach.open_ones(kind)
        if self.chance(constants) or (not leaves and depth <= 0):
            return self.constant(kind)
        if leaves and (depth <= 0 or self.chance(0.2)):
            return self.pick([leaf for leaf in leaves if leaf.kind == kind] * 3 + leaves).term
        if self.chance(0.12):
            tested = replace(reach.only(lambda o: o.is_open), computing=True)
            cases = [
                {"when": self.condition(tested, 0), "then": self.term(kind, reach, 0, 0.4)}
                for _ in range(self.random.randint(1, 2))
            ]
            return {"cases": cases} | ({"else": self.term(kind, reach, depth - 1, 0.4)} if self.chance(0.7) else {})
        if kind in COMPARABLE and self.may_nest(reach) and self.chance(0.15):
            return {"plan": self.subplan(reach, kind, single=True)}
        name, _, *parameters = self.pick(SIGNATURES_OF[kind])
        return self.call(name, parameters, reach, depth)

    def call(self, name, parameters, reach, depth):
        args = [self.term(each, reach, depth - 1, 0.4 if index else 0) for index, each in enumerate(parameters)]
        if len(args) == 1 and list(args[0]) == ["column"] and self.chance(0.5):
            return {"function": name, **args[0]}
        return {"function": name} | ({"args": args} if args else {})

    def computed(self, reach, kinds=COMPUTABLE):
        """Goes through every function in turn, so that a short run reaches them all."""
        depth = self.pick([1, 1, 2])
        if self.chance(0.6) and (due := [signature for signature in self.unseen if signature[1] in kinds]):
            name, kind, *parameters = self.pick(due)
            self.unseen = [other for other in self.unseen if other[0] != name] or SIGNATURES
            term = self.call(name, parameters, reach, depth)
        else:
            kind = self.pick([kind for kind in kinds if kind in COMPUTABLE])
            term = self.term(kind, reach, depth)
        return Operand(term, kind, summable=False)

    def labelled(self, reach):
        """A term of a labelled enum, which keeps the order of the codes. None if there is no such column."""
        leaves = [operand.term for operand in reach.open_ones("label")]
        if not leaves:
            return None
        term = self.pick(leaves)
        for _ in range(self.pick([0, 1, 1, 2])):
            other = self.pick([self.pick(leaves), self.constant("label"), self.constant("label")])
            term = {"function": self.pick(["coalesce", "nullif", "greatest", "least"]), "args": [term, other]}
        return Operand(term, "label", summable=False)

    def group(self, reach, depth):
        operator = self.pick(["and", "or", "or", "not"] if self.full else ["and", "or", "or"])
        count = self.pick([1, 1, 2] if operator == "and" else [1, 2, 2, 3])
        return {"operator": operator, "conditions": [self.condition(reach, depth - 1) for _ in range(count)]}

    def condition(self, reach, depth):
        if depth > 0 and self.chance(0.3):
            return self.group(reach, depth)
        if self.full:
            if reach.nesting > 0 and reach.resource and self.chance(0.2) and (test := self.relation_test(reach)):
                return test
            if self.may_nest(reach) and self.chance(0.15):
                return self.subplan_test(reach)
            if self.chance(0.3 if reach.outer else 0.12) and (comparison := self.comparison(reach)):
                return comparison
            if self.chance(0.15):
                return self.test(self.computed(reach, COMPARABLE))
            if self.chance(0.04) and (left := self.labelled(reach)):
                return {"left": left.term, "operator": self.pick(list(COMPARISONS)), "right": self.labelled(reach).term}
        testable = [operand for operand in reach.operands if operand.is_filterable and operand.kind != "period"]
        return self.test(self.pick(testable) if testable else ONE)

    def test(self, operand, without=()):
        operator = self.pick([name for name in operand.operators() if name not in without])
        test = (dict(operand.term) if list(operand.term) == ["column"] else {"left": operand.term}) | {
            "operator": operator
        }
        if operator in PATTERNS:
            test["value"] = self.pick(LIKES if operator.endswith("like") else PARTS)
        elif operator == "within":
            test["value"] = self.pick(WINDOWS + (SHORT_WINDOWS if operand.kind == "time" else []))
        elif operator in ("in", "not_in"):
            test["value"] = [self.literal(operand) for _ in range(self.random.randint(1, 4))]
        elif operator == "between":
            bounds = [self.literal(operand, plain=True) for _ in range(2)]
            test["value"] = sorted(bounds) if self.chance(0.9) else bounds
        elif operator in COMPARISONS:
            test["value"] = self.literal(operand)
        return test

    def comparison(self, reach):
        """Two terms, the second perhaps from further out."""
        lefts = [operand for operand in reach.operands if operand.is_open and operand.kind in COMPARABLE]
        if not lefts:
            return None
        left, operator = self.pick(lefts), self.pick(list(COMPARISONS))
        kind = self.pick(["date", "time"]) if left.kind in ("date", "time") else left.kind
        outers = [
            {"outer": operand.term["column"]} | ({"levels": levels} if levels > 1 else {})
            for levels, operands in enumerate(reach.outer, 1)
            for operand in operands
            if operand.fits(kind)
        ]
        if outers:
            return {"left": left.term, "operator": operator, "right": self.pick(outers)}
        if left.buckets() and (others := [o for o in lefts if o.buckets()]) and self.chance(0.4):
            bucket = {"bucket": self.pick(left.buckets())}
            others = [other for other in others if bucket["bucket"] in other.buckets()] or [left]
            # The caller's calendar decides how some periods are spelled.
            spelled_alike = ["day", "month", "quarter", "year"] + ["week"] * ("calendar" not in self.view)
            if bucket["bucket"] in spelled_alike and self.chance(0.4):
                return left.term | bucket | {"operator": operator, "value": period(self.pick(DAYS), **bucket).text}
            return {"left": left.term | bucket, "operator": operator, "right": self.pick(others).term | bucket}
        return {"left": left.term, "operator": operator, "right": self.term(kind, reach, self.pick([0, 1]))}

    def path(self, resource, to_many=True):
        """A random path of relations. It may be empty."""
        prefix = ()
        for _ in range(self.pick([1, 1, 1, 2, 2, 3])):
            names = list(self.view["resources"][target_of(self.view, resource, prefix)]["relations"])
            longer = [(*prefix, name) for name in names]
            longer = [each for each in longer if to_many or not grain_of(self.view, resource, each)]
            prefix = self.pick(longer) if longer else prefix
        return prefix

    def enclosing(self, reach):
        """What a level that opens here can name with `outer`."""
        own = [operand for operand in reach.operands if operand.is_open and list(operand.term) == ["column"]]
        if reach.resource:
            own = [o for o in own if o.prefix == JOINED or not grain_of(self.view, reach.resource, o.prefix)]
        return [own, *reach.outer]

    def relation_test(self, reach):
        *joined, start = self.pick([(reach.resource,), *reach.joins])
        path = self.path(start)[:2]
        if not path:
            return None
        test = {"relation": ".".join([*joined, *path]), "operator": self.pick(["any", "none", "all"])}
        if test["operator"] == "all" or self.chance(0.75):
            target = target_of(self.view, start, path)
            operands = columns_of(self.view, target)
            if onward := self.path(target, to_many=False)[:1]:
                operands = operands + columns_along(self.view, target, onward)
            inside = Reach(operands, target, self.enclosing(reach), reach.nesting - 1, reach.computing)
            test["filters"] = self.group(inside.only(lambda o: o.is_open or not reach.computing), 1)
        return test

    def subplan_test(self, reach):
        lefts = [operand for operand in reach.operands if operand.is_open and operand.kind in COMPARABLE]
        if not lefts or self.chance(0.4):
            return {"operator": self.pick(["exists", "not_exists"]), "right": {"plan": self.subplan(reach, "int")}}
        left, operator = self.pick(lefts), self.pick(["in", "not_in", "in", "not_in", ">", "<="])
        kind = self.pick(["date", "time"]) if left.kind in ("date", "time") else left.kind
        plan = self.subplan(reach, kind, single=operator in COMPARISONS)
        return {"left": left.term, "operator": operator, "right": {"plan": plan}}

    def days(self):
        return sorted(day.isoformat() for day in self.random.sample(DAYS[2:], 2))

    def exact(self, reach):
        return self.computed(reach, [kind for kind in EXACT if kind in COMPUTABLE])
