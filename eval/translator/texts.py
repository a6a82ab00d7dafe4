"""Functions on text."""

from translator import numbers
from translator.conversion import to_integer, to_text
from translator.scope import Scope
from translator.terms import Term, Untranslatable, call, cases, test, value


def length(text: Term) -> Term:
    return value(len(text.constant)) if isinstance(text.constant, str) else call("length", "integer", text, width=4)


def position(text: Term, piece: Term | str) -> Term:
    return call("position", "integer", text, piece, width=4)


def at_least(number: Term, least: int) -> Term:
    if isinstance(number.constant, int):
        return value(max(number.constant, least))
    return call("greatest", "integer", number, least)


def cut(text: Term, start: Term | int, count: Term | int | None = None) -> Term:
    return call("substring", "string", text, start, *([] if count is None else [count]))


def tail(text: Term, count: Term) -> Term:
    return cut(text, at_least(numbers.add(numbers.subtract(length(text), count), 1), 1))


def is_negative(number: Term) -> bool:
    return isinstance(number.constant, int) and number.constant < 0


def substring(scope: Scope, text: Term, start: Term, count: Term | None) -> Term:
    if scope.sqlite and is_negative(start):
        return cut(tail(text, numbers.negative(start)), 1, count)
    if isinstance(start.constant, int) and start.constant >= 1:
        return cut(text, start, count)
    # Places before the first use up the count.
    first = at_least(start, 1)
    return cut(text, first, count and at_least(numbers.subtract(numbers.add(start, count), first), 0))


def concat(scope: Scope, terms: list[Term]) -> Term:
    pieces = [to_text(scope, term) for term in terms]
    if all(piece.constant is not None for piece in pieces):
        return value("".join(str(piece.constant) for piece in pieces))
    return pieces[0] if len(pieces) == 1 else call("concat", "string", *pieces)


def or_empty(text: Term) -> Term:
    return text if text.constant is not None else call("coalesce", "string", text, "")


def trim(text: Term, side: str, characters: Term | None) -> Term:
    if characters is not None and characters.constant != " ":
        character = characters.constant
        if not isinstance(character, str) or len(character) != 1:
            raise Untranslatable("trimming several characters")
        # Only spaces can be trimmed, so the character and the space trade places meanwhile.
        masked = call("replace", "string", call("replace", "string", text, " ", "\x1f"), character, " ")
        return call(
            "replace", "string", call("replace", "string", trim(masked, side, None), " ", character), "\x1f", " "
        )
    if side == "both":
        return call("trim", "string", text)
    guarded = call("trim", "string", call("concat", "string", *((text, "|") if side == "leading" else ("|", text))))
    return cut(guarded, 1, numbers.subtract(length(guarded), 1)) if side == "leading" else cut(guarded, 2)


def split_part(text: Term, separator: Term, index: Term) -> Term:
    if not isinstance(index.constant, int) or not 1 <= index.constant <= 5:
        raise Untranslatable("split_part beyond the first five parts")
    rest = call("concat", "string", text, *[separator] * index.constant)
    for _ in range(index.constant - 1):
        rest = cut(rest, numbers.add(position(rest, separator), length(separator)))
    return cut(rest, 1, numbers.subtract(position(rest, separator), 1))


def pad(text: Term, size: Term, filler: Term, on_left: bool) -> Term:
    if not isinstance(size.constant, int) or not isinstance(filler.constant, str):
        raise Untranslatable("padding to a computed size")
    missing = numbers.subtract(size, length(text))
    padding = cut(value(filler.constant * size.constant), 1, missing)
    whole = call("concat", "string", *((padding, text) if on_left else (text, padding)))
    return cases([(test(missing, ">", 0), whole)], cut(text, 1, size))


def function(scope: Scope, name: str, args: list[Term]) -> Term | None:
    def text(index: int) -> Term:
        return to_text(scope, args[index])

    def count(index: int) -> Term:
        return to_integer(scope, args[index])

    if name in ("lower", "upper"):
        if isinstance(written := text(0).constant, str) and written.isascii():
            return value(written.lower() if name == "lower" else written.upper())
        return call(name, "string", text(0))
    if name in ("length", "char_length", "character_length"):
        return length(text(0))
    if name in ("substr", "substring"):
        if not scope.sqlite and args[1].type == "string":
            raise Untranslatable("a regular expression")
        return substring(scope, text(0), count(1), count(2) if len(args) > 2 else None)
    if name in ("instr", "strpos"):
        return position(text(0), text(1))
    if name == "replace":
        return call("replace", "string", text(0), text(1), text(2))
    if name in ("trim", "btrim", "ltrim", "rtrim"):
        side = {"ltrim": "leading", "rtrim": "trailing"}.get(name, "both")
        return trim(text(0), side, text(1) if len(args) > 1 else None)
    if name == "left":
        return cut(
            text(0), 1, at_least(numbers.add(length(text(0)), count(1)), 0) if is_negative(count(1)) else count(1)
        )
    if name == "right":
        return cut(text(0), numbers.subtract(1, count(1))) if is_negative(count(1)) else tail(text(0), count(1))
    if name == "concat":
        return concat(scope, [or_empty(text(index)) for index in range(len(args))])
    if name == "concat_ws":
        pieces = [or_empty(concat(scope, [args[0], piece])) for piece in args[1:]]
        return cut(concat(scope, pieces), numbers.add(length(text(0)), 1))
    if name == "split_part":
        return split_part(text(0), text(1), count(2))
    if name in ("lpad", "rpad"):
        return pad(text(0), count(1), text(2) if len(args) > 2 else value(" "), name == "lpad")
    if name == "starts_with":
        place = position(text(0), text(1))
        return cases([(test(place, "=", 1), True), (test(place, "!=", 1), False)])
    return None
