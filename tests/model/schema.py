"""The tables that every generated policy describes, and the values that their columns draw from.

A column's kind says what the engines agree on:
    int, num    exact numbers                    ratio   a double that sorts and compares reliably
    approx      a double that is only shown      text    lower-case letters and digits, alike in every collation
    contact     an address or a number, masked or not: no two differ first at a sign, so every collation agrees
    year        a date or an instant under the mask `year`
    loose       any text: never compared         enum, label, bool, date, time (an instant), period, clock, uuid
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo


def stored_row(table, row):
    fields = TABLES[table]
    return {name: None if value is None else fields[name].stored(value) for name, value in row.items()}


def decimals(text):
    return [Decimal(word) for word in text.split()]


def days(text):
    return [date.fromisoformat(word) for word in text.split()]


def instants(text):
    return [datetime.fromisoformat(word).replace(tzinfo=UTC) for word in text.split()]


# Month ends, ISO weeks that straddle a year, and the days on which the zones below change their clocks.
DAYS = days("""2024-02-29 2024-12-30 2025-10-26 2025-11-02 2025-12-28 2025-12-29 2025-12-31 2026-01-01 2026-01-31
    2026-02-28 2026-03-01 2026-03-08 2026-03-22 2026-03-23 2026-03-28 2026-03-29 2026-03-30 2026-03-31 2026-04-01
    2026-04-05 2026-06-30 2026-10-25 2026-11-01 2027-01-03""")
CHANGES = instants("""2025-10-26T01:00 2025-11-02T06:00 2025-12-31T23:00 2026-03-08T07:00 2026-03-28T23:00
    2026-03-29T01:00 2026-03-29T22:00 2026-03-30T04:00 2026-03-31T18:30 2026-04-01T00:00 2026-04-04T16:00""")
INSTANTS = [change + timedelta(seconds=step) for change in CHANGES for step in (-1800, -0.25, 0, 1, 3600, 40_271)]
NOWS = instants("2026-03-29T10:00 2026-03-29T22:30 2026-03-31T12:15:30 2026-04-01T02:00 2026-01-01T03:30")
ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata", "Australia/Sydney"]

WORDS = ["a", "ab", "abc", "ba", "bolt", "cog", "nut", "x1", "x10", "x2", "zed"]
NOTES = [
    *["", " ab ", "Ab", "AB c SÃO", "50% off", "a_b", "axb", "it's são", "a\\b", "5 €", "日本 Омск", "bolt, nut"],
    *["οδος?", "$1"],
]
CODES = [
    *["12", "-3", "007", "1.5", ".5", "1e2", "12x", "x", "", "99999999999999999999"],
    *["2026-03-29", "2026-02-30", "2024-02-29", "2026-03-29 01:30:00", "2026-03-29T23:30:00-05:00", "2026-13-01"],
]
EMAILS = ["abe@one.example", "ann@one.example", "azra@one.example", "amy@two.example", "bo@two.example", "cy", "di"]
PHONES = ["5550101", "7770101", "30300101", "5550202", "9990202", "112", "911"]
# A collation may call the first three equal. A scope must not.
OWNERS = ["ann", "Ann", "ann ", "anne", "bob", "a%"]
MONEY = decimals("-20 -2.5 0 0.25 1 2.5 10 10.5 19.75 100 250.5")
CENTS = decimals("0 0.1 0.2 0.3 0.35 1.05 2.5 -0.15 19.99")
CLOCKS = [time.fromisoformat(word) for word in ["00:00", "08:05:09", "09:30", "12:00:01", "23:59:59"]]
UUIDS = [f"{a * 8}-{b * 4}-4{a * 3}-8{b * 3}-{a * 11}{b}" for a, b in ["0f", "f0", "a1", "1a", "99"]]
STATUSES = ["draft", "sent", "paid", "void"]
PRIORITIES = {"low": 0, "normal": 1, "high": 5}
TENANTS = [1, 1, 1, 1, 2, 2, 3]
SECRET_DIGITS = "73196"


@dataclass(frozen=True)
class Field:
    kind: str
    storage: str
    pool: list = ()
    refers_to: str = ""
    nulls: float = 0.15
    # For a column that is stored as something else: what the policy says, and what the table then holds.
    settings: dict = field(default_factory=dict)
    stored: Callable = lambda value: value

    @property
    def is_key(self):
        return not self.pool


def reference(table):
    return Field("int", "integer", refers_to=table, nulls=0.08)


COMMON = {
    "id": Field("int", "integer", nulls=0),
    "deleted_at": Field("time", "datetime", INSTANTS[:2], nulls=0.88),
}
TENANT = Field("int", "integer", TENANTS, nulls=0.05)
TEXT = Field("text", "string", WORDS)
DAY = Field("date", "date", DAYS)
INSTANT = Field("time", "datetime", INSTANTS)
FLAG = Field("bool", "boolean", [True, False])
SMALL = Field("int", "integer", [-2, 0, 1, 1, 2, 3, 5, 12])
UNIX_TIME = Field(
    "time",
    "bigint",
    INSTANTS,
    settings={"type": "datetime", "stored_as": "unix_milliseconds"},
    stored=lambda instant: round(instant.timestamp() * 1000),
)
STORED_ZONE = ZoneInfo("America/Santiago")
LOCAL_TIME = Field(
    "time",
    "datetime",
    INSTANTS,
    settings={"stored_zone": STORED_ZONE.key},
    stored=lambda instant: instant.astimezone(STORED_ZONE).replace(tzinfo=None),
)


def json_member(name, like, declared):
    settings = {"from": name, "path": ["a b", "c"], "type": declared}
    return replace(like, storage="json", settings=settings, stored=lambda value: {"a b": {"c": value}, "c": 7})


TABLES = {
    "customers": {
        **COMMON,
        "tenant_id": TENANT,
        "referrer_id": reference("customers"),
        "name": TEXT,
        "region": Field("text", "string", ["east", "north", "west"]),
        "vip": FLAG,
        "credit": Field("num", "decimal", MONEY),
        "joined": DAY,
        "seen": UNIX_TIME,
        "tier": json_member("tier", TEXT, "string"),
        "email": Field("contact", "string", EMAILS),
        "phone": Field("contact", "string", PHONES),
        "api_token": Field("loose", "string", [f"tok{SECRET_DIGITS}{n}" for n in range(9)], nulls=0),
    },
    "invoices": {
        **COMMON,
        "tenant_id": TENANT,
        "customer_id": reference("customers"),
        "owner": Field("loose", "string", ["ann", "ann", "ann", *OWNERS]),
        "status": Field("enum", "string", STATUSES),
        "priority": Field("label", "integer", list(PRIORITIES.values())),
        "total": Field("num", "decimal", MONEY),
        "tax": Field("num", "decimal", CENTS),
        "weight": Field("ratio", "double", decimals("-1.5 0 0.125 0.5 2 7.75")),
        "issued": DAY,
        "created": INSTANT,
        "note": Field("loose", "string", NOTES),
        "code": Field("loose", "string", CODES),
        "paid": FLAG,
        "margin": Field("int", "integer", [int(f"{SECRET_DIGITS}{n}") for n in range(100, 110)]),
    },
    "lines": {
        **COMMON,
        "invoice_id": reference("invoices"),
        "product_id": reference("products"),
        "quantity": replace(SMALL, storage="bigint"),
        "price": Field("num", "decimal", CENTS),
        "fee": Field("num", "bigint", CENTS, settings={"minor_units": 2}, stored=lambda amount: int(amount * 100)),
        "shipped": replace(INSTANT, storage="timestamptz"),
    },
    "products": {
        **COMMON,
        "tenant_id": TENANT,
        "name": TEXT,
        "price": Field("num", "decimal", MONEY),
        "added": DAY,
        "checked": LOCAL_TIME,
        "cutoff": Field("clock", "time", CLOCKS),
        "serial": Field("uuid", "uuid", UUIDS),
        "stock": json_member("stock", SMALL, "integer"),
    },
    "tags": {**COMMON, "tenant_id": TENANT, "name": TEXT, "rank": replace(SMALL, storage="bigint")},
    "invoice_tags": {
        **COMMON,
        "tenant_id": TENANT,
        "invoice_id": reference("invoices"),
        "tag_id": reference("tags"),
        "strength": SMALL,
        "assigned": DAY,
    },
    "comments": {
        **COMMON,
        "tenant_id": TENANT,
        "subject_type": Field("text", "string", ["invoice", "invoice", "customer"], nulls=0.05),
        "subject_id": reference("invoices"),
        "body": Field("loose", "string", NOTES),
        "stars": SMALL,
    },
}
