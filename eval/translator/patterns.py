"""LIKE, ILIKE and GLOB, and the regular expressions that are no more than those."""

import re

from sqlglot import exp

from translator import numbers, regular, texts
from translator.conversion import to_text
from translator.scope import Scope
from translator.sqlite_dates import pieces_of
from translator.syntax import Node, function_name, unwrap
from translator.terms import Json, Term, Untranslatable, all_of, any_of, call, test, value

COMPUTED_PATTERN = "a computed pattern may hold a wildcard"

# A pattern is its runs between `%`. A run is its characters, with None for `_`.
Run = list[str | None]


def split(pattern: str, many: str, one: str, escape: str) -> list[Run]:
    runs: list[Run] = [[]]
    characters = iter(pattern)
    for character in characters:
        if character == escape:
            runs[-1].append(next(characters, escape))
        elif character == many:
            runs.append([])
        else:
            runs[-1].append(None if character == one else character)
    return runs


def like(text: Term, runs: list[Run]) -> Json:
    spelled = ("".join("_" if each is None else re.sub(r"([%_\\])", r"\\\1", each) for each in run) for run in runs)
    return test(text, "like", "%".join(spelled))


def anchored(text: Term, run: Run) -> list[Json]:
    """That the text starts with the run."""
    words = re.finditer(r"[^\0]+", "".join(each or "\0" for each in run))
    return [
        test(texts.position(texts.cut(text, word.start() + 1) if word.start() else text, word[0]), "=", 1)
        for word in words
    ]


def like_by_case(text: Term, runs: list[Run]) -> Json:
    """A plan's `like` ignores case, and `position` does not. `like` still settles the shape."""
    conditions = [like(text, runs)]
    if not any(each and each.lower() != each.upper() for run in runs for each in run):
        return conditions[0]
    conditions += anchored(text, runs[0])
    rest = texts.cut(text, len(runs[0]) + 1) if runs[0] else text
    if len(runs) > 1 and runs[-1]:
        conditions += anchored(texts.tail(text, value(len(runs[-1]))), runs[-1])
        rest = texts.cut(rest, 1, texts.at_least(numbers.subtract(texts.length(rest), len(runs[-1])), 0))
    for run in filter(None, runs[1:-1]):
        if None in run:
            raise Untranslatable("a case-sensitive pattern with _ between two %")
        place = texts.position(rest, "".join(map(str, run)))
        conditions.append(test(place, ">", 0))
        rest = texts.cut(rest, numbers.add(place, len(run)))
    needs_shape = any(None in run for run in runs) or len(runs) == 1 or bool(runs[0] and runs[-1])
    return all_of(*conditions[0 if needs_shape else 1 :])


def computed(scope: Scope, text: Term, pattern: Node, by_case: bool) -> Json:
    """The idiom `'%' || word || '%'`. The word is taken to hold no wildcard."""
    scope.lenient(COMPUTED_PATTERN)
    if (casing := function_name(pattern)) in ("lower", "upper"):
        pattern = unwrap(pattern.expressions[0])
    pieces = list(pattern.expressions) if function_name(pattern) == "concat" else pieces_of(pattern)
    opens, closes = (len(pieces) > 1 and pieces[end].is_string and pieces[end].name == "%" for end in (0, -1))
    middle = pieces[int(opens) : len(pieces) - int(closes)]
    if not middle or any({"%", "_"} & {*each.name} for piece in middle for each in piece.find_all(exp.Literal)):
        raise Untranslatable("a computed pattern")
    word = texts.concat(scope, [scope.term(piece) for piece in middle])
    if casing in ("lower", "upper"):
        word = call(casing, "string", word)
    if not by_case:
        text, word = call("lower", "string", text), call("lower", "string", word)
    if closes:
        return test(texts.position(text, word), ">=" if opens else "=", 1)
    return test(texts.tail(text, texts.length(word)) if opens else text, "=", word)


def any_alternative(text: Term, pattern: str, by_case: bool) -> Json:
    runs = (split(each, regular.ANY_TEXT, regular.ANY_CHARACTER, "") for each in regular.alternatives(pattern))
    return any_of(*((like_by_case if by_case else like)(text, each) for each in runs))


def matches(scope: Scope, node: Node, pattern: Node, escape: str | None) -> Json:
    text = to_text(scope, scope.term(node.this))
    by_case = isinstance(node, exp.Glob | exp.RegexpLike) or (isinstance(node, exp.Like) and not scope.sqlite)
    written = scope.term(pattern).constant
    if written is None and isinstance(node, exp.Like | exp.ILike):
        return computed(scope, text, pattern, by_case)
    if written is None or (isinstance(node, exp.Glob) and "[" in str(written)):
        raise Untranslatable("a regular expression")
    if isinstance(node, exp.RegexpLike | exp.RegexpILike):
        return any_alternative(text, str(written), by_case)
    if isinstance(node, exp.SimilarTo):
        return any_alternative(text, regular.from_similar(str(written)), by_case=True)
    if escape is None:
        escape = "" if scope.sqlite else "\\"
    runs = split(str(written), "*", "?", "") if isinstance(node, exp.Glob) else split(str(written), "%", "_", escape)
    return (like_by_case if by_case else like)(text, runs)
