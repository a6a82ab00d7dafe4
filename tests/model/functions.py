"""What each function means, from its one-line description."""

import math
import re
import statistics
from datetime import UTC, date, datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

from .clock import add_months, start_of
from .values import Period, Undetermined

WIDE = Context(prec=120)
LARGEST = Decimal("1e30")
# e to this power is about LARGEST.
LARGEST_EXPONENT = 69
STAMP = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?")


def power(base, exponent):
    if base == 0:
        return None if exponent < 0 else int(exponent == 0)
    if (base < 0 and exponent != int(exponent)) or abs(exponent * abs(base).ln()) >= LARGEST_EXPONENT:
        return None
    return base**exponent


def letterwise(change):
    """No letter becomes two, and none depends on its place in a word, as a final sigma would."""
    return lambda text: "".join(other if len(other := change(letter)) == 1 else letter for letter in text)


lower, upper = letterwise(str.lower), letterwise(str.upper)


def substring(text, start, count=None):
    if start < 1 or (count is not None and count < 0):
        return None
    return text[int(start) - 1 :][: None if count is None else int(count)]


def read_stamp(text):
    try:
        return datetime.fromisoformat(text) if STAMP.fullmatch(text) else None
    except ValueError:
        return None


def to_integer(value):
    return int(value) if not isinstance(value, str) or re.fullmatch(r"-?\d{1,18}", value) else None


def to_number(value):
    is_number = not isinstance(value, str) or re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d\d?)?", value)
    return Decimal(value) if is_number else None


def from_unix(seconds):
    try:
        return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(seconds))
    except OverflowError:
        return None


def to_date(clock, value):
    if not isinstance(value, str):
        return clock.day(value)
    return (stamp := read_stamp(value)) and stamp.date()


def to_datetime(clock, value):
    if not isinstance(value, str):
        return clock.instant(value)
    return (stamp := read_stamp(value)) and stamp.replace(tzinfo=stamp.tzinfo or UTC).astimezone(UTC)


def months_between(start, end):
    if end < start:
        return -months_between(end, start)
    return (end.year - start.year) * 12 + end.month - start.month - (end.day < start.day)


def shifted(clock, moment, move):
    """Moves a date, or an instant's wall clock."""
    try:
        result = move(clock.wall(moment))
    except OverflowError:
        raise Undetermined("beyond the calendar") from None
    if not 1971 <= result.year <= 2037:
        raise Undetermined("beyond the years for which every engine has zone rules")
    return clock.from_wall(result) if isinstance(moment, datetime) else result.date()


ARITHMETIC = {
    "add": WIDE.add,
    "subtract": WIDE.subtract,
    "multiply": WIDE.multiply,
    "divide": lambda a, b: a / b if b else None,
    "modulo": lambda a, b: WIDE.remainder(a, b) if b else None,
    "abs": abs,
    "round": lambda a, digits=0: a.quantize(Decimal(1).scaleb(-int(digits)), ROUND_HALF_UP, WIDE),
    "floor": math.floor,
    "ceil": math.ceil,
    "power": power,
    "sqrt": lambda a: a.sqrt() if a >= 0 else None,
    "ln": lambda a: a.ln() if a > 0 else None,
    "exp": lambda a: a.exp() if abs(a) < LARGEST_EXPONENT else None,
}
PLAIN = {
    "greatest": max,
    "least": min,
    "concat": lambda *texts: "".join(texts),
    "length": len,
    "lower": lower,
    "upper": upper,
    "trim": lambda text: text.strip(" "),
    "substring": substring,
    "position": lambda text, part: text.find(part) + 1,
    "replace": lambda text, old, new: text.replace(old, new) if old else text,
    "to_integer": to_integer,
    "to_number": to_number,
    "from_unix": from_unix,
}
OF_DAYS = {
    "year": lambda day: day.year,
    "quarter": lambda day: (day.month + 2) // 3,
    "month": lambda day: day.month,
    "week": lambda day: day.isocalendar().week,
    "day": lambda day: day.day,
    "day_of_week": date.isoweekday,
    "day_of_year": lambda day: day.timetuple().tm_yday,
    "start_of_month": lambda day: start_of(day, "month"),
    "start_of_quarter": lambda day: start_of(day, "quarter"),
    "start_of_year": lambda day: start_of(day, "year"),
    "days_between": lambda a, b: (b - a).days,
    "months_between": months_between,
    "years_between": lambda a, b: int(months_between(a, b) / 12),
}
CLOCKED = {
    "now": lambda clock: clock.now,
    "today": lambda clock: clock.day(clock.now),
    "start_of_week": lambda clock, a: clock.start_of(a.start if isinstance(a, Period) else clock.day(a), "week"),
    "hour": lambda clock, a: clock.wall(a).hour,
    "minute": lambda clock, a: clock.wall(a).minute,
    "second": lambda clock, a: clock.wall(a).second,
    "start_of_hour": lambda clock, a: clock.from_wall(clock.wall(a).replace(minute=0, second=0, microsecond=0)),
    "seconds_between": lambda clock, a, b: Decimal(repr((clock.instant(b) - clock.instant(a)).total_seconds())),
    "add_days": lambda clock, a, count: shifted(clock, a, lambda wall: wall + timedelta(days=int(count))),
    "add_months": lambda clock, a, count: shifted(clock, a, lambda wall: add_months(wall, int(count))),
    "add_seconds": lambda clock, a, count: clock.instant(a) + timedelta(seconds=int(count)),
    "to_string": lambda clock, a: str(clock.day(a) if isinstance(a, date) else a if isinstance(a, str) else int(a)),
    "to_date": to_date,
    "to_datetime": to_datetime,
}
SCALARS = {"coalesce", "nullif", *ARITHMETIC, *PLAIN, *OF_DAYS, *CLOCKED}


def call(name, args, clock):
    if name == "coalesce":
        return next((arg for arg in args if arg is not None), None)
    if name == "nullif":
        return None if args[0] == args[1] else args[0]
    if None in args:
        return None
    if name in ARITHMETIC:
        return None if any(abs(arg) > LARGEST for arg in args) else ARITHMETIC[name](*map(Decimal, args))
    if name in OF_DAYS:
        return OF_DAYS[name](*(arg.start if isinstance(arg, Period) else clock.day(arg) for arg in args))
    return PLAIN[name](*args) if name in PLAIN else CLOCKED[name](clock, *args)


def percentile(values, fraction):
    values = sorted(values)
    place = (len(values) - 1) * Decimal(fraction)
    low, high = values[math.floor(place)], values[math.ceil(place)]
    return low + (high - low) * (place % 1)


COUNTS = {"count": len, "count_distinct": lambda values: len(set(values))}
AGGREGATES = {
    **COUNTS,
    "sum": sum,
    "avg": lambda values: Decimal(sum(values)) / len(values),
    "min": min,
    "max": max,
    "median": lambda values: percentile(values, "0.5"),
    "percentile": percentile,
    "stddev": lambda values: statistics.stdev(map(Decimal, values)) if len(values) > 1 else None,
    "join_text": lambda values: ", ".join(sorted(values, key=str.encode)),
}


def aggregate(name, values, *constants):
    values = [value for value in values if value is not None]
    return AGGREGATES[name](values, *constants) if values or name in COUNTS else None
