"""Runs translated plans through the querygate program, and compares their rows with those of the gold SQL."""

import datetime as dt
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Unusable(Exception):
    """The run cannot go on: its folder, program or server is not as it must be."""


def instant(text: str) -> dt.datetime:
    moment = dt.datetime.fromisoformat(text)
    return moment.astimezone(dt.UTC) if moment.tzinfo else moment.replace(tzinfo=dt.UTC)
