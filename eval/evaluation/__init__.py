"""Runs translated plans through the querygate program, and compares their rows with those of the gold SQL."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Unusable(Exception):
    """The run cannot go on: its folder, program or server is not as it must be."""
