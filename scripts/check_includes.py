#!/usr/bin/env python3
"""Checks the direction of the includes in src and include.

The first table under "Where things are" in docs/architecture.md orders the folders, highest first. A folder may
include from the rows below its own. An engine's folder may be included only by itself and by the registry.
"""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = Path("docs/architecture.md")
ENGINES = Path("src/engine")
REGISTRY = ENGINES / "registry.cpp"


def read_rows(root: Path) -> dict[Path, int]:
    """Each folder of the table, with the number of its row."""
    section = re.search(r"^#+ Where things are\n(?:[^|#].*\n|\n)*((?:\|.*\n)+)", (root / PAGE).read_text(), re.M)
    if not section:
        sys.exit(f'{PAGE} has no table under "Where things are".')
    return {
        Path(folder): number
        for number, row in enumerate(section[1].splitlines())
        for folder in re.findall(r"`([^`]+)`", row.split("|")[1])
    }


def read_includes(root: Path, file: Path) -> Iterator[tuple[int, Path]]:
    """The line and path of each of the project's own files that `file` includes."""
    for number, line in enumerate((root / file).read_text().splitlines(), 1):
        if found := re.match(r'\s*#\s*include\s*["<]([^">]+)', line):
            paths = (Path(os.path.normpath(base / found[1])) for base in (file.parent, Path("src"), Path("include")))
            if included := next((path for path in paths if (root / path).is_file()), None):
                yield number, included


def listed_folder(file: Path, rows: dict[Path, int]) -> Path | None:
    return next((folder for folder in file.parents if folder in rows), None)


def engine_folder(file: Path) -> Path | None:
    return next((folder for folder in file.parents if folder.parent == ENGINES), None)


def objection(file: Path, included: Path, rows: dict[Path, int]) -> str | None:
    engine = engine_folder(included)
    if engine and file == REGISTRY:
        return None
    if engine and engine != engine_folder(file):
        return f"only {REGISTRY} may include from {engine}"
    own, other = listed_folder(file, rows), listed_folder(included, rows)
    if own and own != other and (not other or rows[other] <= rows[own]):
        return f"{other or included.parent} is not below {own} in {PAGE}"
    return None


def findings(root: Path) -> Iterator[str]:
    rows = read_rows(root)
    files = sorted(path.relative_to(root) for top in ("src", "include") for path in (root / top).rglob("*.[ch]pp"))
    for folder in rows:
        if not (root / folder).is_dir():
            yield f"{PAGE}: {folder} does not exist"
    for folder in sorted({file.parent for file in files if not listed_folder(file, rows)}):
        yield f"{PAGE}: {folder} has no row"
    for file in files:
        for line, included in read_includes(root, file):
            if reason := objection(file, included, rows):
                yield f"{file}:{line}: includes {included}, but {reason}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).parents[1], help="the checkout")
    found = list(findings(parser.parse_args().root))
    print("\n".join(found) or "Every include points down.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
