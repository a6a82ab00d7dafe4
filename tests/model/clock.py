"""Calendar arithmetic in a zone: buckets, windows and date literals."""

import calendar
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from .values import Period, Undetermined

BUCKETS = ["day", "week", "month", "quarter", "year"]
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


def add_months(moment, count):
    year, month = divmod(moment.year * 12 + moment.month - 1 + count, 12)
    if not 1 <= year <= 9999:
        raise Undetermined("beyond the calendar")
    return moment.replace(year=year, month=month + 1, day=min(moment.day, calendar.monthrange(year, month + 1)[1]))


def start_of(day, bucket):
    if bucket in MONTHS_IN:
        return date(day.year, day.month - (day.month - 1) % MONTHS_IN[bucket], 1)
    return day - timedelta(days=day.weekday() if bucket == "week" else 0)


def shift(start, bucket, count):
    if bucket in MONTHS_IN:
        return add_months(start, count * MONTHS_IN[bucket])
    return start + timedelta(days=count * (7 if bucket == "week" else 1))


def period(day, bucket):
    week = day.isocalendar()
    texts = {
        "day": day.isoformat(),
        "week": f"{week.year:04}-W{week.week:02}",
        "month": f"{day.year:04}-{day.month:02}",
        "quarter": f"{day.year:04}-Q{(day.month + 2) // 3}",
        "year": f"{day.year:04}",
    }
    return Period(start_of(day, bucket), texts[bucket])


@dataclass(frozen=True)
class Clock:
    now: datetime
    zone: ZoneInfo

    def wall(self, moment):
        if isinstance(moment, datetime):
            # Python's calendar has no room for an offset at its two ends.
            local = moment if moment.year in (1, 9999) else moment.astimezone(self.zone)
            return local.replace(tzinfo=None, fold=0)
        return moment if isinstance(moment, time) else datetime.combine(moment, time())

    def day(self, moment):
        return self.wall(moment).date()

    def from_wall(self, wall):
        earlier, later = (wall.replace(tzinfo=self.zone, fold=fold).astimezone(UTC) for fold in (0, 1))
        if earlier != later:
            raise Undetermined("a wall clock that daylight saving skips or repeats")
        return earlier

    def instant(self, moment):
        return moment if isinstance(moment, datetime) else self.from_wall(self.wall(moment))

    def read(self, text):
        """A literal of a plan: a bare date stays a date, and a time without an offset is local."""
        if len(text) == 10:
            return date.fromisoformat(text)
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else self.from_wall(moment)

    def window(self, name):
        """Inclusive bounds. A date stands for its whole day."""
        today = self.day(self.now)
        words = {"today": "this_day", "yesterday": "last_day", "tomorrow": "next_day"}.get(name, name).split("_")
        sign = {"last": -1, "next": 1}.get(words[0], 0)
        if words[1] == "to":
            return start_of(today, words[0]), self.now
        if len(words) == 2:
            start = shift(start_of(today, words[1]), words[1], sign)
            return start, shift(start, words[1], 1) - timedelta(days=1)
        count, unit = sign * int(words[1]), words[2]
        if unit in ("seconds", "minutes", "hours"):
            return sorted([self.now + timedelta(**{unit: count}), self.now])
        return sorted([self.from_wall(shift(self.wall(self.now), unit[:-1], count)), self.now])
