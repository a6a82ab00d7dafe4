"""What the gate costs, beside the bare drivers and two other MCP servers."""

from typing import Any

Json = dict[str, Any]


class Mismatch(Exception):
    """Two things that are being compared did not do the same work."""
