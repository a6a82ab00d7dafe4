"""Window functions over one partition."""

from decimal import Decimal

from .functions import aggregate
from .values import Undetermined

RANKS = {"rank", "dense_rank", "percent_rank"}
POSITIONAL = {"row_number", "ntile", "lag", "lead", "first_value"}
WINDOWS = RANKS | POSITIONAL


def tile(index, rows, parts):
    size, larger = divmod(rows, parts)
    return [part + 1 for part in range(parts) for _ in range(size + (part < larger))][index]


def over_partition(name, peer_groups, preceding):
    """`peer_groups` holds each row's arguments, in order and with ties together. Yields a value for each row."""
    rows = [args for peers in peer_groups for args in peers]
    if (name in POSITIONAL or preceding is not None) and len(rows) > len(peer_groups):
        raise Undetermined("a window that depends on the order of ties")
    values = [args[0] if args else True for args in rows]
    start = 0
    for dense_rank, peers in enumerate(peer_groups, 1):
        end = start + len(peers)
        frame = values[0 if preceding is None else max(0, start - preceding) : end]
        args = peers[0]
        if name in ("rank", "row_number"):
            result = start + 1
        elif name == "dense_rank":
            result = dense_rank
        elif name == "percent_rank":
            result = Decimal(start) / max(1, len(rows) - 1)
        elif name == "ntile":
            result = tile(start, len(rows), args[0])
        elif name in ("lag", "lead"):
            other = start + (args[1] if len(args) > 1 else 1) * (-1 if name == "lag" else 1)
            result = values[other] if 0 <= other < len(rows) else None
        elif name == "first_value":
            result = frame[0]
        else:
            result = aggregate(name, frame, *args[1:])
        yield from [result] * len(peers)
        start = end
