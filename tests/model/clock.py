"""Calendar arithmetic in a zone: buckets, windows and date literals."""

import calendar
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from .values import Period, Undetermined

BUCKETS = ["day", "week", "month", "quarter", "year"]
FISCAL_BUCKETS = ["fiscal_quarter", "fiscal_year"]
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "fiscal_quarter": 3, "fiscal_year": 12}
WEEKDAYS = [name.lower() for name in calendar.day_name]
MONTHS = [name.lower() for name in calendar.month_name[1:]]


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
    week_starts: str = "monday"
    year_starts: str = "january"

    def start_of(self, day, bucket):
        """Counts back to the day on which the calendar says that such a period starts."""
        if bucket == "week":
            while WEEKDAYS[day.weekday()] != self.week_starts:
                if day == date.min:
                    raise Undetermined("beyond the calendar")
                day -= timedelta(days=1)
            return day
        if bucket not in FISCAL_BUCKETS:
            return start_of(day, bucket)
        day = day.replace(day=1)
        while (day.month - 1 - MONTHS.index(self.year_starts)) % MONTHS_IN[bucket]:
            day = add_months(day, -1)
        return day

    def period(self, moment, bucket):
        if bucket == "hour":
            wall = self.wall(moment)
            return moment - timedelta(minutes=wall.minute, seconds=wall.second, microseconds=wall.microsecond)
        start = self.start_of(self.day(moment), bucket)
        if bucket not in FISCAL_BUCKETS:
            return period(start, "day" if bucket == "week" and self.week_starts != "monday" else bucket)
        year = self.start_of(start, "fiscal_year")
        text = f"FY{year.year:04}" + (f"-{(year.year + 1) % 100:02}" if year.month > 1 else "")
        return Period(start, text if bucket == "fiscal_year" else f"{text}-Q{(start.month - year.month) % 12 // 3 + 1}")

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
        if name.endswith("_to_date"):
            return self.start_of(today, name.removesuffix("_to_date")), self.now
        if not words[1].isdigit():
            bucket = "_".join(words[1:])
            start = shift(self.start_of(today, bucket), bucket, sign)
            return start, shift(start, bucket, 1) - timedelta(days=1)
        count, unit = sign * int(words[1]), words[2]
        if unit in ("seconds", "minutes", "hours"):
            return sorted([self.now + timedelta(**{unit: count}), self.now])
        return sorted([self.from_wall(shift(self.wall(self.now), unit[:-1], count)), self.now])
