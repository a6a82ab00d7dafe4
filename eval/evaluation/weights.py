"""What texts weigh in a model's context."""

import json
from collections.abc import Iterable

from support.tokens import count_tokens


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def weight(texts: Iterable[str]) -> int:
    return sum(count_tokens(texts))


def ratio(ours: int, theirs: int) -> str:
    return f"{ours / theirs:.2f}" if theirs else "-"
