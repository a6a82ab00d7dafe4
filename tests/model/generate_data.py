"""Rows and callers."""

from datetime import UTC, date, datetime, time
from decimal import Decimal

from .access import Access
from .clock import MONTHS, WEEKDAYS
from .schema import TABLES, ZONES
from .values import Raw

SIZES = {"customers": 12, "invoices": 26, "lines": 44, "products": 8, "tags": 7, "invoice_tags": 40, "comments": 24}
EXTREMES = {
    "integer": [2**31 - 1, -(2**31), 0, -1],
    "bigint": [2**63 - 1, -(2**63), 2**31, 0, -1],
    "decimal": [Decimal("99999999999999.9999"), Decimal("-99999999999999.9999"), Decimal(0), Decimal("0.0001")],
    "double": [1.7e308, -1.7e308, 1e-300, 1e30, 0.0],
    "date": [date(1, 1, 1), date(9999, 12, 31), date(1582, 10, 10)],
    "datetime": [datetime(1, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, 23, 59, 59, 999999, tzinfo=UTC)],
    "timestamptz": [datetime(1970, 1, 1, 0, 0, 1, tzinfo=UTC), datetime(2038, 1, 19, 3, 14, 7, tzinfo=UTC)],
    "string": ["9" * 190, "1e99", "9" * 30 + "e99", "0000-00-00", "9999-12-31T23:59:59-15:59", "0001-01-01T00:00+15:00"]
    + ["\\", "%\\", "(", "NaN", "😀", "12\n"],
    "boolean": [True, False],
    "time": [time.min, time.max],
    "uuid": ["00000000-0000-0000-0000-000000000000", "ffffffff-ffff-4fff-bfff-ffffffffffff"],
}
# SQL literals, by engine and storage.
ZERO_DATES = ["'0000-00-00'", "'2026-00-00'", "'2026-02-00'", "'0000-01-01'"]
MYSQL_ODDITIES = {"date": ZERO_DATES, "timestamptz": ZERO_DATES[:1], "time": ["'838:59:59'", "'-838:59:59'"]}
ANYTHING = ["'text'", "''", "x'ff00'", "9e999", "-9e999", "-9223372036854775808", "CAST(x'c328' AS TEXT)"]
ODDITIES = {
    "sqlite": dict.fromkeys([*EXTREMES, "json"], ANYTHING),
    "postgres": {
        "decimal": ["'NaN'"],
        "time": ["'24:00:00'"],
        "double": ["'NaN'", "'Infinity'", "'-Infinity'", "'5e-324'"],
        "date": ["'infinity'", "'-infinity'", "'5874897-12-31'", "'4714-11-24 BC'"],
        "timestamptz": ["'infinity'", "'-infinity'", "'294276-12-31 23:59:59'", "'4714-11-24 BC'"],
    },
    "mysql": MYSQL_ODDITIES,
    "mariadb": MYSQL_ODDITIES,
    "duckdb": {
        "time": ["'24:00:00'"],
        "double": ["'NaN'", "'Infinity'", "'-Infinity'", "'5e-324'"],
        "date": ["'infinity'", "'-infinity'", "'5881580-07-10'", "'5877642-06-25 (BC)'"],
        "timestamptz": ["'infinity'", "'-infinity'", "'294247-01-09 00:00:00'", "'290309-12-23 (BC) 00:00:00'"],
    },
    "trino": {
        "double": ["nan()", "infinity()", "-infinity()", "'4.9e-324'"],
        "date": ["'5881580-07-11'", "'-5877641-06-23'"],
        "timestamptz": ["'+70000-12-31 23:59:59 Pacific/Apia'", "'-4714-11-24 00:00:00 UTC'"],
    },
}
# For a column that is read as another type than it is stored as.
MEMBERS = ['"x"', "1e300", "99999999999999999999999", "1.5", "[1]", "{}", "null", "true", '""']
MISREAD = {
    "bigint": [str(2**63 - 1), str(-(2**63)), str(10**15), str(-(10**14))],
    "datetime": ["'0001-01-01 00:00:00'", "'9999-12-31 23:59:59'"],
    "json": ["'[]'", "'5'", *(f"""'{{"a b": {{"c": {member}}}}}'""" for member in MEMBERS)],
}
UNREAD_BY_SCOPES = {"total", "tax", "weight", "price", "credit", "shipped", "joined", "added", "assigned"}
UNREAD_BY_SCOPES |= {"code", "note", "name", "body", "stars", "rank", "vip", "priority", "seen", "tier", "checked"}
UNREAD_BY_SCOPES |= {"stock", "cutoff", "serial", "email", "phone", "fee"}


def generate_value(random, field, extreme=0.0):
    if random.random() < field.nulls:
        return None
    if field.refers_to:
        # One beyond the last row, so that some references dangle.
        return random.randint(1, SIZES[field.refers_to] + 1)
    return random.choice(EXTREMES[field.storage] if random.random() < extreme and not field.settings else field.pool)


def generate_row(random, table, key, extreme=0.0):
    fields = TABLES[table]
    return {name: key if name == "id" else generate_value(random, field, extreme) for name, field in fields.items()}


def generate_data(random):
    return {table: [generate_row(random, table, key + 1) for key in range(size)] for table, size in SIZES.items()}


def generate_caller(random):
    caller = {
        "id": f"user{random.randint(1, 99)}",
        "tenant_id": random.choice([1, 1, 1, 2]),
        "tenants": random.choice([[1], [1], [1, 2], [1, 3], [2, 3, 9], [1, 2], [1], []]),
        "name": random.choice(["ann", "ann", "ann", "Ann", "a%"]),
        "roles": [role for role, chance in [("admin", 0.15), ("support", 0.6)] if random.random() < chance],
        "since": random.choice(["2025-01-01", "2026-01-01"]),
        "zone": random.choice(ZONES),
        "week": random.choice(WEEKDAYS),
        "fiscal": random.choice(MONTHS),
    }
    if random.random() < 0.7:
        caller["level"] = random.randint(1, 3)
    return caller


def readable(policy, data, caller, now):
    """The keys of the rows that some plan could reach, counting the deleted ones where a relation opts in."""
    access = Access(policy, data, caller, now)
    relations = [relation for each in policy["resources"].values() for relation in each["relations"].values()]
    revived = {relation["resource"] for relation in relations if relation.get("with_deleted")}
    return {name: {row["id"] for row in access.rows(name, with_deleted=name in revived)} for name in TABLES}


def disturbed(random, policy, data, caller, now):
    """The same data for this caller, after rows outside the scope were added, changed and deleted."""
    before = readable(policy, data, caller, now)

    def applied(data, table, changes):
        """A scope may test other rows, so a change that moves any row into or out of reach is left out."""
        rows = {row["id"]: row for row in data[table]} | dict(changes)
        candidate = data | {table: [rows[key] for key in sorted(rows) if rows[key]]}
        if readable(policy, candidate, caller, now) == before:
            return candidate
        half = len(changes) // 2
        return applied(applied(data, table, changes[:half]), table, changes[half:]) if half else data

    for table, original in data.items():
        access, resource, changes = Access(policy, data, caller, now), policy["resources"][table], []
        hidden = [row["id"] for row in original if row["id"] not in before[table]]
        # Key 0 comes before every other, and the next free key is the one that references dangle to.
        for key in [*hidden, 0, *range(len(original) + 1, len(original) + 9)]:
            rows = (generate_row(random, table, key, 0.6) for _ in range(4 if random.random() < 0.8 else 0))
            unseen = (
                r for r in rows if r.get(resource.get("soft_delete")) or not access.admits(resource["scope"], table, r)
            )
            changes.append((key, next(unseen, None)))
        data = applied(data, table, changes)
    return data


def with_extremes(random, data, engine):
    """Every other row holds extreme values, and what only this engine can store."""
    data = {
        table: [generate_row(random, table, row["id"], 0.6) if row["id"] % 2 else row for row in rows]
        for table, rows in data.items()
    }
    return spoiled(random, data, {table: range(0, len(rows) + 1, 2) for table, rows in data.items()}, engine)


def oddities(field, engine):
    return ODDITIES[engine].get(field.storage, []) + (MISREAD[field.storage] if field.settings else [])


def spoiled(random, data, keep, engine):
    """Puts what only this engine can store into the rows whose keys are not in `keep`."""

    def spoil(table, row):
        columns = [name for name in row if name in UNREAD_BY_SCOPES and random.random() < 0.3]
        choices = {name: oddities(TABLES[table][name], engine) for name in columns}
        return row | {name: Raw(random.choice(odd)) for name, odd in choices.items() if odd}

    return {name: [r if r["id"] in keep[name] else spoil(name, r) for r in rows] for name, rows in data.items()}
