"""Runs translated plans through the querygate program, and compares their rows with those of the gold SQL."""

import datetime as dt
import os
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Unusable(Exception):
    """The run cannot go on: its folder, program or server is not as it must be."""


def instant(text: str) -> dt.datetime:
    moment = dt.datetime.fromisoformat(text)
    return moment.astimezone(dt.UTC) if moment.tzinfo else moment.replace(tzinfo=dt.UTC)


def with_clock(sql: str, now: dt.datetime) -> str:
    """SQLite's clock can be set only by writing the instant into the SQL."""
    stamp = now.strftime("%Y-%m-%d %H:%M:%S")
    sql = re.sub(r"(?i)(?<=[(,])\s*'now'|\bCURRENT_TIMESTAMP\b", f"'{stamp}'", sql)
    return re.sub(r"(?i)\bCURRENT_DATE\b", f"'{stamp[:10]}'", sql)


def find_program() -> Path:
    program = Path(os.environ.get("QUERYGATE_BUILD") or ROOT / "build").resolve() / "querygate"
    if not os.access(program, os.X_OK):
        raise Unusable(f"{program} is missing: run `make build`, or set QUERYGATE_BUILD")
    return program
