"""How a world is stored, and its rows."""

import itertools
from dataclasses import dataclass

from ..generate_data import generate_value
from ..values import Label
from .schema import COLLATED, DOUBTFUL_CELLS, ENUMS, FIELDS, NAMES, PARENTS, STAGES, TEXTS
from .views import View


@dataclass(frozen=True)
class Table:
    types: dict
    indexed: tuple
    analysed: bool
    view: View | None = None


def generate_sizes(random, large):
    """At most one table is large, or a subquery that no index serves would take long."""
    sizes = {name: random.randint(0, 3) if random.random() < 0.12 else random.randint(6, 40) for name in NAMES}
    if large:
        sizes[random.choice([*NAMES, "notes"])] = random.choice([250, 400, 700, 1200, 2500])
    return sizes


def generate_table(random, engine, theme):
    texts, types = list(TEXTS[engine]), {column: field.storage for column, field in FIELDS.items()}
    types["stage"] = ENUMS[engine]
    for column in COLLATED:
        # Titles hold letters that neither latin1 nor the rules of "C" know.
        fitting = [text for text in texts if column != "title" or not ("latin1" in text or '"C"' in text)]
        types[column] = random.choice(fitting) if theme.collations else texts[0]
    if random.random() < 0.5:
        types |= {"tenant": "integer NOT NULL", "parent_id": "integer NOT NULL"}
    indexed = [c for c in ("tenant", "level", "parent_id", "parent_code", "account") if random.random() < 0.4]
    return Table(types, tuple(indexed), random.random() < 0.6)


def spellings(index):
    """Keys that differ only in case, an accent or trailing space."""
    return [f"{a}{index}{b}{end}" for a, b, end in itertools.product("eEé", "bB", ["", " "])]


def generate_codes(random, count, kept_apart):
    codes = {}
    for index in itertools.count():
        for code in random.sample(spellings(index), 4):
            codes.setdefault(kept_apart(code), code)
        if len(codes) >= count:
            return random.sample(list(codes.values()), count)


def generate_serials(random, count):
    """Some start with others, so that one that is cut short is another's."""
    serials = {}
    while len(serials) < count:
        digits = str(random.randrange(10**13, 10**14))
        serials |= dict.fromkeys(int(digits[:width]) for width in random.sample(range(4, 15), 2))
    return list(serials)[:count]


def stage_of(engine, serial):
    """Every fifth is null. SQLite has no enums."""
    stage = [*STAGES, None][serial % 5]
    return stage if engine == "sqlite" or not stage else Label.named(stage, dict(zip(STAGES, itertools.count())))


def generate_rows(random, engine, table, size, parents):
    codes = generate_codes(random, size, TEXTS[engine][table.types["code"]])
    rows = []
    for key, code, serial in zip(itertools.count(1), codes, generate_serials(random, size)):
        row = {column: generate_value(random, field) for column, field in FIELDS.items() if field.pool}
        # One beyond the last parent, and other spellings of its code, so that some references dangle.
        parent_id = random.randint(1, len(parents) + 1)
        parent_code = random.choice(parents)["code"] if parents else code
        if random.random() < 0.3:
            parent_code = random.choice(spellings(parent_code.rstrip()[1:-1]))
        links = {"parent_id": parent_id, "parent_code": parent_code}
        row |= {column: None if random.random() < FIELDS[column].nulls else value for column, value in links.items()}
        if "NOT NULL" in table.types["tenant"]:
            row |= {"tenant": row["tenant"] or 1, "parent_id": parent_id}
        row["stage"] = stage_of(engine, serial)
        rows.append(row | {"id": key, "code": code, "serial": serial, "account": str(serial)})
    return rows


def generate_tables(random, engine, theme, large):
    """The layout, and the tidy rows of each table."""
    sizes, tidy = generate_sizes(random, large), {}
    layout = {name: generate_table(random, engine, theme) for name in NAMES}
    for name in NAMES:
        tidy[name] = generate_rows(random, engine, layout[name], sizes[name], tidy.get(PARENTS.get(name), []))
    return layout, tidy


def with_doubtful_cells(random, engine, tidy):
    def spoiled(row):
        cells = DOUBTFUL_CELLS[engine].items()
        return row | {column: random.choice(odd) for column, odd in cells if random.random() < 0.2}

    return {name: [spoiled(row) for row in rows] for name, rows in tidy.items()}
