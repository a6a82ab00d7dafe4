"""Which answers a gold query allows: SQL leaves open the order of tied rows, and which of them a limit keeps."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from sqlglot import exp

from evaluation.databases import Row
from evaluation.rows import Plain, drawn_from, plain_rows, same_row, same_sequence
from translator.rewrites import output_name, selected
from translator.syntax import Node, parse, unwrap, write

Run = Callable[[str], list[Row]]
MOST_VARIANTS = 64


def outermost(sql: str, dialect: str) -> Node:
    tree = parse(sql, dialect)
    while isinstance(tree, exp.Subquery) and not (tree.args.get("order") or tree.args.get("limit")):
        tree = tree.this
    return tree


def without_aliases(select: exp.Select, key: Node) -> Node:
    """SQLite reads an alias inside a sort key's expression, but not inside another entry of select."""
    aliases = {entry.alias.lower(): entry.this for entry in select.expressions if isinstance(entry, exp.Alias)}

    def spelled(node: Node) -> Node:
        is_alias = isinstance(node, exp.Column) and not node.table and node.name.lower() in aliases
        return exp.paren(aliases[node.name.lower()]) if is_alias and not node.find_ancestor(exp.Anonymous) else node

    return selected(select, key).copy() if isinstance(key, exp.Column) else key.copy().transform(spelled)


def key_places(tree: Node, width: int) -> list[int]:
    """Where each sort key is in a row. A key that is not selected is added to the query."""
    places = []
    for ordered in tree.args["order"].expressions if tree.args.get("order") else []:
        key = unwrap(ordered.this)
        if key.is_int:
            places.append(int(key.name) - 1)
        elif isinstance(tree, exp.Select):
            places.append(width)
            width += 1
            tree.select(exp.alias_(without_aliases(tree, key), f"sort_key_{width}"), copy=False)
        else:
            entries = (
                each for select in tree.find_all(exp.Select, bfs=False) for each in enumerate(select.expressions)
            )
            places.append(
                next(at for at, entry in entries if entry.unalias() == key or output_name(entry) == key.name.lower())
            )
    return places


def tied_groups(tree: Node, dialect: str, run: Run, like: Sequence[Row]) -> list[list[Plain]]:
    """Every row that the query has before its limit, in runs of equal sort keys."""
    width = len(like[0])
    places = key_places(tree, width)
    tree.set("limit", None)
    tree.set("offset", None)
    groups: list[list[Plain]] = []
    last = None
    for row in plain_rows(run(write(tree, dialect))):
        key = tuple(row[place] for place in places)
        if last is None or not same_row(key, last):
            groups.append([])
        groups[-1].append(row[:width])
        last = key
    return groups


def fits(rows: list[Plain], groups: list[list[Plain]], offset: int) -> bool:
    start = -offset
    for group in groups:
        if not drawn_from(rows[max(start, 0) : max(start + len(group), 0)], group):
            return False
        start += len(group)
    return start >= len(rows)


def allows(sql: str, dialect: str, run: Run, gold: Sequence[Row], answer: Sequence[Row]) -> bool:
    """Whether `answer` is one that the query could give. `gold` is the one that it gave."""
    expected, got = plain_rows(gold, answer), plain_rows(answer, gold)
    if same_sequence(expected, got) or len(expected) != len(got):
        return len(expected) == len(got)
    tree = outermost(sql, dialect)
    if not any(tree.args.get(clause) for clause in ("order", "limit", "offset")):
        return drawn_from(got, expected)
    offset = int(tree.args["offset"].expression.name) if tree.args.get("offset") else 0
    groups = tied_groups(tree, dialect, run, gold)
    # The groups come from a rewritten query, so they count only if they explain the gold rows too.
    return fits(expected, groups, offset) and fits(got, groups, offset)


def tie_breaks(sql: str, dialect: str) -> Iterator[str]:
    """The query with the ties at its inner limits settled by their outputs, upwards or downwards."""

    def limited(tree: Node) -> list[exp.Select]:
        return [select for select in tree.find_all(exp.Select) if select is not tree and select.args.get("limit")]

    count = len(limited(outermost(sql, dialect)))
    for choice in itertools.islice(itertools.product((False, True), repeat=count), MOST_VARIANTS if count else 0):
        tree = outermost(sql, dialect)
        for select, descending in zip(limited(tree), choice, strict=True):
            positions = range(1, len(select.expressions) + 1)
            select.order_by(
                *(exp.Ordered(this=exp.Literal.number(at), desc=descending) for at in positions), copy=False
            )
        yield write(tree, dialect)
