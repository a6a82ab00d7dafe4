"""One comparison, and its line in the table."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

HEADING = "| work | querygate | beside | | ratio | target |\n|-|-|-|-|-|-|"


def rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


@dataclass
class Figure:
    work: str
    unit: str
    ours: Sequence[float]
    beside: str
    theirs: Sequence[float]
    at_most: float | None = None
    at_least: float | None = None
    # Where the ratio is not that of the two medians.
    given_ratio: float | None = None

    @property
    def ratio(self) -> float:
        return self.given_ratio or statistics.median(self.ours) / statistics.median(self.theirs)

    @property
    def share_of_target(self) -> float | None:
        """Above 1 is a miss."""
        if self.at_least:
            return self.at_least / self.ratio
        return self.ratio / self.at_most if self.at_most else None

    def spelled(self, samples: Sequence[float]) -> str:
        median = f"{rounded(statistics.median(samples))} {self.unit}"
        if len(samples) < 3:
            return median
        low, _, high = statistics.quantiles(samples, method="inclusive")
        return f"{median} ({rounded(low)}–{rounded(high)})"

    def row(self) -> str:
        target = f"≤ {self.at_most:g}" if self.at_most else f"≥ {self.at_least:g}" if self.at_least else ""
        if (self.share_of_target or 0) > 1:
            target += " **missed**"
        cells = [
            self.work,
            self.spelled(self.ours),
            self.beside,
            self.spelled(self.theirs),
            rounded(self.ratio),
            target,
        ]
        return f"| {' | '.join(cells)} |"
