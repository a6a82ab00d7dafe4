"""The report. Its last line is `N of M equal`."""

from collections import defaultdict
from collections.abc import Iterator

from evaluation.verdicts import Verdict
from evaluation.weights import compact, ratio, weight
from support.short_form import shortened


def keys_in(json: object) -> Iterator[tuple[str, object]]:
    if isinstance(json, dict):
        yield from json.items()
    for part in json.values() if isinstance(json, dict) else json if isinstance(json, list) else []:
        yield from keys_in(part)


def uses_join(verdict: Verdict) -> bool:
    return any(key == "join" for key, _ in keys_in(verdict.plan))


def uses_relation(verdict: Verdict) -> bool:
    pairs = list(keys_in(verdict.plan))
    joins = [entry for key, entries in pairs if key == "join" and isinstance(entries, list) for entry in entries]
    joined = {entry.get("as", entry["resource"]) for entry in joins}
    paths = [str(path).split(".") for key, path in pairs if key in ("column", "outer")]
    return any(key == "relation" for key, _ in pairs) or any(len(path) > 1 + (path[0] in joined) for path in paths)


def equal_among(verdicts: list[Verdict]) -> str:
    return f"{sum(not verdict.cause for verdict in verdicts)} of {len(verdicts)}"


def weights(verdicts: list[Verdict]) -> str:
    """Of the plans that gave the right rows."""
    right = [each for each in verdicts if not each.cause]
    sql = weight(each.question.sql for each in right)
    short, long = weight(compact(shortened(each.plan)) for each in right), weight(compact(each.plan) for each in right)
    return f"tokens of plans against their SQL: {ratio(short, sql)} (in the long form: {ratio(long, sql)})"


def report(verdicts: list[Verdict], engine: str, left_out: int) -> Iterator[str]:
    misses = defaultdict(list)
    for verdict in verdicts:
        if verdict.cause:
            misses[verdict.cause].append(verdict)
    for cause, group in sorted(misses.items(), key=lambda item: (-len(item[1]), item[0])):
        yield f"{len(group)} missed: {cause}"
        for verdict in group:
            yield f"  {verdict.question.id}: {' '.join(verdict.question.sql.split())}"
            if verdict.detail:
                yield f"    {verdict.detail}"
        yield ""
    yield f"engine: {engine}"
    yield f"left out, for want of data: {left_out}"
    yield f"plans that follow a relation: {sum(map(uses_relation, verdicts))}"
    yield f"plans that need a join: {sum(map(uses_join, verdicts))}"
    yield weights(verdicts)
    yield f"equal where the gold answer has rows: {equal_among([each for each in verdicts if not each.gold_is_empty])}"
    yield f"equal where the gold answer is empty: {equal_among([each for each in verdicts if each.gold_is_empty])}"
    yield f"{equal_among(verdicts)} equal"
