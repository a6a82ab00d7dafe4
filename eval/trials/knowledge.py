"""What a data set knows beyond its schema: its questions' instructions, and each database's glossary."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

# "ASP (average selling price) = …" or "Net Commission Total (NCT) = …"
DEFINITION = re.compile(r"(?P<term>[\w ]{2,40}(?: \([\w %-]+\))?)(?P<rest>(?: [\w ]{1,40})? = .+)", re.DOTALL)


def facts_of(source: Path, db: str, entries: Iterable[dict[str, Any]]) -> list[str]:
    """Those of all the database's questions, since an operator does not know which will be asked. Each comes once."""
    metadata = source / "metadata" / f"{db}.json"
    glossary = json.loads(metadata.read_text("utf-8-sig")).get("glossary", "") if metadata.exists() else ""
    facts = re.split(r"(?m)^- ", glossary) + [entry.get("instructions") or "" for entry in entries if entry["db"] == db]
    return list(dict.fromkeys(" ".join(fact.split()) for fact in facts if fact.strip()))


def as_policy_keys(facts: list[str]) -> str:
    """A definition becomes a term of the glossary, and anything else a note. JSON is YAML."""
    glossary: dict[str, str] = {}
    notes = []
    for fact in facts:
        if (found := DEFINITION.fullmatch(fact)) and found["term"] not in glossary:
            glossary[found["term"]] = found["rest"].removeprefix(" =").strip()
        else:
            notes.append(fact)
    return f"notes: {json.dumps(notes)}\nglossary: {json.dumps(glossary)}\n"
