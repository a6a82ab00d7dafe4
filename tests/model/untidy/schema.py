"""The columns of the three resources, and the ways in which each engine can store them."""

import unicodedata
from dataclasses import replace

from ..schema import DAY, FLAG, INSTANTS, MONEY, NOTES, Field
from ..values import Doubtful

NAMES = ["teams", "projects", "notes"]
PARENTS = {"projects": "teams", "notes": "projects"}
CHILDREN = {parent: child for child, parent in PARENTS.items()}
TENANT_IDS = [1, 2, 3]
SIDES = ["east", "north", "west"]
# Many a collation takes some of these for equal.
OWNERS = ["ann", "Ann", "ANN", "ann ", "änn", "bob", "Bob"]
# The Kelvin sign and the long s have ASCII letters among their cases, which must not match them.
TITLES = [*NOTES, "são", "SAO", "ОМСК", "ΟΔΟΣ", "ÉVORA", "évora", "5 k", "5 \u212a", "ſ"]
# As the database's enum declares them, which is not the order of the alphabet.
STAGES = ["new", "active", "review", "done"]
STAGE_LIST = ", ".join(f"'{stage}'" for stage in STAGES)
ENUMS = {"sqlite": "TEXT", "postgres": "untidy_stage"}
ENUMS |= dict.fromkeys(["mysql", "mariadb", "duckdb"], f"enum({STAGE_LIST})")
LEVEL = Field("int", "integer", [0, 1, 1, 2, 3, 5])

FIELDS = {
    "id": Field("int", "integer", nulls=0),
    "parent_id": Field("int", "integer", nulls=0.08),
    "tenant": Field("int", "integer", [1, *TENANT_IDS], nulls=0.05),
    "level": LEVEL,
    "grade": replace(LEVEL, storage="string", settings={"type": "integer"}, stored=str),
    "amount": Field("num", "decimal", MONEY),
    "flag": FLAG,
    "due": DAY,
    "deleted_at": Field("time", "datetime", INSTANTS[:2], nulls=0.88),
    "stage": Field("label", "enum", stored=lambda stage: getattr(stage, "text", stage)),
    "side": Field("text", "string", SIDES, settings={"type": "string"}),
    "title": Field("loose", "string", TITLES),
    "owner": Field("loose", "string", OWNERS),
    "code": Field("loose", "string", nulls=0),
    "parent_code": Field("loose", "string", nulls=0.05),
    # Digits of any width. A row's serial is its own, and its account is that number as text.
    "serial": Field("int", "bigint", nulls=0),
    "account": Field("text", "string", nulls=0),
}
# In a plan these would compare by their collation, which the model does not know.
UNLISTED = {"deleted_at", "owner", "code", "parent_code"}
COLLATED = ["side", "title", "owner", "code", "parent_code", "account"]


def exact(text):
    return text


def unpadded(text):
    return text.rstrip(" ")


def loose(text):
    return unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode().lower().rstrip(" ")


# Each type of text, with what a unique key of that type must keep apart.
MYSQL_TEXTS = {
    "varchar(40)": loose,
    "varchar(40) COLLATE utf8mb4_bin": unpadded,
    "varchar(40) COLLATE utf8mb4_general_ci": loose,
    "varchar(40) COLLATE utf8mb4_unicode_ci": loose,
    "varchar(40) COLLATE utf8mb3_bin": unpadded,
    "varchar(40) COLLATE latin1_swedish_ci": loose,
}
TEXTS = {
    "sqlite": {"TEXT": exact, "TEXT COLLATE NOCASE": loose, "TEXT COLLATE RTRIM": unpadded},
    "postgres": {"text": exact, 'varchar(40) COLLATE "C"': exact, "text COLLATE caseless": loose, "citext": loose},
    "mysql": MYSQL_TEXTS | {"varchar(40) COLLATE utf8mb4_0900_bin": exact},
    "mariadb": MYSQL_TEXTS | {"varchar(40) COLLATE utf8mb4_nopad_bin": exact},
    "duckdb": {"VARCHAR": exact, "VARCHAR COLLATE NOCASE": loose, "VARCHAR COLLATE NOACCENT": loose},
}
CLIENT_COLLATIONS = ["utf8mb4_unicode_ci", "utf8mb4_general_ci", "utf8mb4_bin"]


def literals(*sqls):
    return [Doubtful(sql) for sql in sqls]


BLANKS = literals("''", "'  '", "'N/A'", "'NULL'", "'-'")
WORDS = literals("''", "'N/A'", "'many'", "'1-other'", "'3 or so'")
NO_DATES = literals("''", "'soon'", "'N/A'", "'31/03/2026'", "1774950000", "1774950000000")
CODES = [Doubtful(str(code), code) for code in (2, 2, 3, -1)]
MYSQL_CELLS = {"grade": WORDS, "flag": CODES, "due": literals("'0000-00-00'", "'2026-02-00'")}
DOUBTFUL_CELLS = {
    "sqlite": dict.fromkeys(["parent_id", "tenant", "amount"], BLANKS)
    | {"level": WORDS, "grade": WORDS, "due": NO_DATES, "deleted_at": NO_DATES},
    "postgres": {"grade": WORDS},
    "duckdb": {"grade": WORDS},
    "mysql": MYSQL_CELLS,
    "mariadb": MYSQL_CELLS,
}
# A doubtful cell in these is shown as it is stored, so plans only test them.
SHOWN_AS_STORED = {"level", "flag", "due"}
