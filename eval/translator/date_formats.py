"""Dates to text and back, by PostgreSQL's templates and by those of strftime."""

import calendar
import re
from collections.abc import Callable

from translator import numbers
from translator.conversion import moment_of, padded, to_calendar, to_date, to_datetime
from translator.dates import from_parts, named, part
from translator.terms import Term, Untranslatable, call, cases, test, value

MONTHS = list(calendar.month_name)[1:]
DAYS = list(calendar.day_name)

# A template's word: how to compute it, and its digits.
NUMBERS: dict[str, tuple[Callable[[Term], Term], int]] = {
    "YYYY": (lambda moment: part("year", moment), 4),
    "IYYY": (lambda moment: part("isoyear", moment), 4),
    "YY": (lambda moment: numbers.modulo(part("year", moment), 100), 2),
    "Q": (lambda moment: part("quarter", moment), 1),
    "MM": (lambda moment: part("month", moment), 2),
    "IW": (lambda moment: part("week", moment), 2),
    "WW": (lambda moment: numbers.quotient(numbers.add(part("doy", moment), 6), 7), 2),
    "DDD": (lambda moment: part("doy", moment), 3),
    "DD": (lambda moment: part("day", moment), 2),
    "ID": (lambda moment: part("isodow", moment), 1),
    "D": (lambda moment: numbers.add(part("dow", moment), 1), 1),
    "HH24": (lambda moment: part("hour", moment), 2),
    "HH12": (lambda moment: twelve_hour(moment), 2),
    "HH": (lambda moment: twelve_hour(moment), 2),
    "MI": (lambda moment: part("minute", moment), 2),
    "SS": (lambda moment: part("second", moment), 2),
}
NAMES = {
    "MONTH": ("month", MONTHS, 9),
    "MON": ("month", MONTHS, 3),
    "DAY": ("isodow", DAYS, 9),
    "DY": ("isodow", DAYS, 3),
}
WORDS = "|".join(sorted([*NUMBERS, *NAMES, "AM", "PM"], key=len, reverse=True))
TOKEN = re.compile(rf'(FM)?({WORDS})|"([^"]*)"|(.)', re.IGNORECASE | re.DOTALL)

STRFTIME = {"Y": "YYYY", "m": "MM", "d": "DD", "H": "HH24", "M": "MI", "S": "SS", "j": "DDD", "u": "ID", "V": "IW"}
STRFTIME |= {"G": "IYYY", "I": "HH12", "p": "AM", "F": "YYYY-MM-DD", "T": "HH24:MI:SS", "R": "HH24:MI", "%": "%"}


def twelve_hour(moment: Term) -> Term:
    return numbers.add(numbers.modulo(numbers.add(part("hour", moment), 11), 12), 1)


def template_of(term: Term) -> str:
    if not isinstance(term.constant, str) or not term.constant:
        raise Untranslatable("a date format that is not a constant")
    return term.constant


def joined(pieces: list[Term]) -> Term:
    pieces = [piece for piece in pieces if piece.constant != ""] or pieces[:1]
    return pieces[0] if len(pieces) == 1 else call("concat", "string", *pieces)


def spell(moment: Term, word: str, compact: bool) -> Term:
    if word.upper() in NUMBERS:
        compute, digits = NUMBERS[word.upper()]
        unpadded = compact or digits in (1, 4)
        return padded(compute(moment), 0 if unpadded else digits)
    cased = str.upper if word.isupper() else str.lower if word.islower() else str.title
    if word.upper() not in NAMES:
        hour = part("hour", moment)
        return cases([(test(hour, "<", 12), cased("am")), (test(hour, ">=", 12), cased("pm"))])
    field, names, length = NAMES[word.upper()]
    return named(part(field, moment), [cased(name[:length]).ljust(0 if compact else length) for name in names])


def to_char(moment: Term, template: Term) -> Term:
    moment = moment.parts.get("moment", moment)
    if moment.type not in ("date", "datetime", "time"):
        raise Untranslatable(f"to_char of a {moment.type}")
    tokens = TOKEN.findall(template_of(template))
    return joined(
        [spell(moment, word, bool(fm)) if word else value(quoted + other) for fm, word, quoted, other in tokens]
    )


def strftime(template: Term, moment: Term) -> Term:
    moment = to_calendar(moment)
    pieces = []
    for letter, text in re.findall(r"%(.)|([^%]+)", template_of(template)):
        if letter in STRFTIME:
            pieces.append(to_char(moment, value(STRFTIME[letter])))
        elif letter == "s":
            pieces.append(padded(call("floor", "integer", part("epoch", moment))))
        elif letter == "w":
            pieces.append(padded(part("dow", moment)))
        elif letter == "W":
            days = numbers.subtract(numbers.add(part("doy", moment), 7), part("isodow", moment))
            pieces.append(padded(numbers.quotient(days, 7), 2))
        elif letter:
            raise Untranslatable(f"strftime's %{letter}")
        else:
            pieces.append(value(text))
    return joined(pieces)


def split_at(text: Term, separator: str) -> tuple[Term, Term]:
    """What is before the first separator, and what is after. Text that the query joins is cut at its own constants."""
    pieces = [Term(json, "string") for json in text.json["args"]] if text.json.get("function") == "concat" else [text]
    for index, piece in enumerate(pieces):
        before, found, after = str(piece.constant or "").partition(separator)
        if found:
            return joined([*pieces[:index], value(before)]), joined([value(after), *pieces[index + 1 :]])
    end = call("position", "integer", call("concat", "string", text, separator), separator)
    before_end = call("substring", "string", text, 1, numbers.subtract(end, 1))
    return before_end, call("substring", "string", text, numbers.add(end, len(separator)))


def read(text: Term, template: Term) -> Term:
    """TO_DATE and TO_TIMESTAMP. A field ends at the template's next separator, or else after its digits."""
    pattern = template_of(template).upper()
    iso = {"YYYY-MM-DD": to_date, "YYYY-MM-DD HH24:MI:SS": to_datetime}.get(pattern)
    if iso and (moment_of(text.constant) or "column" in text.json):
        return iso(text)
    fields = {}
    tokens = [(word, quoted + other) for _, word, quoted, other in TOKEN.findall(pattern)]
    for (word, _), (next_word, separator) in zip(tokens, [*tokens[1:], ("", "")], strict=True):
        if not word:
            continue
        field = text
        if separator:
            field, text = split_at(text, separator)
        elif next_word:
            length = NUMBERS[word][1] if word in NUMBERS else 3
            field, text = call("substring", "string", text, 1, length), call("substring", "string", text, length + 1)
        fields[word] = call("trim", "string", field)
    return assemble(fields)


def assemble(texts: dict[str, Term]) -> Term:
    fields = {word: call("to_integer", "integer", text) for word, text in texts.items()}
    for word in {"MONTH", "MON"} & fields.keys():
        short = call("lower", "string", call("substring", "string", texts[word], 1, 3))
        place = call("position", "integer", "".join(name[:3].lower() + " " for name in MONTHS), short)
        fields["MM"] = numbers.quotient(numbers.add(call("nullif", "integer", place, 0), 3), 4)
    if unknown := fields.keys() - {"YYYY", "MM", "MONTH", "MON", "DD", "HH24", "MI", "SS"}:
        raise Untranslatable(f"reading a date's {min(unknown)}")
    moment = from_parts(*(fields.get(word, value(1)) for word in ("YYYY", "MM", "DD")))
    for word, size in (("HH24", 3600), ("MI", 60), ("SS", 1)):
        if word in fields:
            moment = call("add_seconds", "datetime", moment, numbers.multiply(fields[word], size))
    return moment
