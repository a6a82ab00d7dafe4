"""Regular expressions that are a few alternatives of LIKE patterns: no repetition but `.*` and `.+`."""

import itertools
import re
import string

from translator.terms import Untranslatable

MOST_ALTERNATIVES = 40
# What is no plain character in an alternative.
ANY_TEXT, ANY_CHARACTER, START, END = "\0", "\1", "\2", "\3"
SYMBOLS = {".*": ANY_TEXT, ".+": ANY_CHARACTER + ANY_TEXT, ".": ANY_CHARACTER, "^": START, "$": END}
TOKEN = re.compile(r"\.[*+]|\\.|\[[^\]]+\]|\(\?:|.", re.DOTALL)


def too_rich() -> Untranslatable:
    return Untranslatable("a regular expression")


def spellings(token: str) -> list[str]:
    if token == r"\d":
        return list(string.digits)
    if token in ("*", "+", "{", "[", "?") or re.match(r"\\\w|\[[\^\[]", token):
        raise too_rich()
    if token.startswith("["):
        return [character for character in string.printable if re.fullmatch(token, character)]
    return [SYMBOLS.get(token, token[-1])]


def expand(tokens: list[str]) -> list[str]:
    """Consumes the tokens up to the end of their group."""
    finished: list[str] = []
    growing = [""]
    while tokens and (token := tokens.pop(0)) != ")":
        if token == "|":
            finished, growing = finished + growing, [""]
            continue
        options = expand(tokens) if token in ("(", "(?:") else spellings(token)
        if tokens[:1] == ["?"]:
            del tokens[0]
            options.append("")
        growing = ["".join(pair) for pair in itertools.product(growing, options)]
        if len(finished + growing) > MOST_ALTERNATIVES:
            raise too_rich()
    return finished + growing


def alternatives(pattern: str) -> list[str]:
    """Patterns for the whole text, written with ANY_TEXT and ANY_CHARACTER."""
    whole = [ANY_TEXT + each + ANY_TEXT for each in expand(TOKEN.findall(pattern))]
    anchored = [each.removeprefix(ANY_TEXT + START).removesuffix(END + ANY_TEXT) for each in whole]
    return [each for each in anchored if START not in each and END not in each]


def from_similar(pattern: str) -> str:
    """SIMILAR TO's pattern as a regular expression."""
    plain = {"%": ".*", "_": ".", ".": r"\.", "^": r"\^", "$": r"\$"}
    return "^(" + re.sub(r"\\.|\[[^\]]+\]|.", lambda token: plain.get(token[0], token[0]), pattern) + ")$"
