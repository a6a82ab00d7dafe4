"""A bar for each figure that has a target."""

import math
from html import escape

from speed.figure import Figure, rounded

WIDTH, LINE, TOP = 900, 22, 50
# Where the target stands, and how far from it a figure is that is twice as good or bad.
TARGET, DOUBLING, FARTHEST = 730, 55, 2.5
STYLE = """text {font: 13px system-ui, sans-serif; fill: #1f2328} .paper {fill: #fff} line {stroke: #1f2328}
.met {fill: #2f7d5b} .missed {fill: #c2571a}"""


def draw(figures: list[Figure]) -> str:
    shares = [(figure, share) for figure in figures if (share := figure.share_of_target)]
    height = TOP + LINE * len(shares) + 12
    parts = [
        f'<style>{STYLE}</style><rect class="paper" width="{WIDTH}" height="{height}"/>',
        '<text x="12" y="26" font-weight="600">Each ratio beside its target, on a scale of doublings</text>',
        f'<text x="{TARGET - 10}" y="26" text-anchor="end">← better than the target</text>',
        f'<text x="{TARGET + 10}" y="26">worse →</text>',
    ]
    for index, (figure, share) in enumerate(shares):
        top = TOP + LINE * index
        length = min(abs(math.log2(share)), FARTHEST) * DOUBLING
        missed = share > 1
        kind = "missed" if missed else "met"
        start, label = (TARGET, TARGET - 6) if missed else (TARGET - length, TARGET + 6)
        figures_text = f"{rounded(figure.ratio)}, target {figure.at_most or figure.at_least:g}"
        parts += [
            f'<text x="12" y="{top + 12}">{escape(figure.work)}</text>',
            f'<rect class="{kind}" x="{start:.0f}" y="{top}" width="{length:.0f}" height="15"/>',
            f'<text x="{label}" y="{top + 12}" text-anchor="{"end" if missed else "start"}">{figures_text}</text>',
        ]
    parts.append(f'<line x1="{TARGET}" x2="{TARGET}" y1="{TOP - 8}" y2="{height - 8}"/>')
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}">', *parts, "</svg>\n"])
