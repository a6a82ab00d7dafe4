"""What a mask, or a list of thresholds, leaves of a value."""

from .clock import period
from .operators import holds


def masked(mask, value, clock):
    if mask is None or value is None:
        return value
    if mask == "year":
        return period(clock.day(value), "year")
    if mask == "last_4":
        return "****" + (value[-4:] if len(value) > 4 else "")
    before, _, domain = value.rpartition("@")
    return f"{before[0]}***@{domain}" if before else "***"


def knowable(spec, value, clock):
    """All that a caller with these settings of a column may learn of one of its values."""
    if "filter_values" in spec:
        return [holds(name, value, threshold, clock) for threshold in spec["filter_values"] for name in "<>"]
    return masked(spec.get("mask"), value, clock)
