"""What tool definitions and results weigh, in characters of compact JSON and in tokens of o200k_base.

    PYTHONPATH=tests .venv/bin/python bench/tokens.py

It needs what `scripts/setup node` installs. QUERYGATE_BUILD names the build folder.
"""

import importlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

agents, databases, drivers, sized, counter = (
    importlib.import_module(f"support.{name}") for name in ("agent", "database", "driver", "sized_policies", "tokens")
)


def samples(driver: Any, folder: Path) -> Iterator[tuple[str, str]]:
    def agent(sample: tuple[Any, Any], **toolset: str) -> Any:
        database = agents.create_tables(databases.Database("sqlite", folder=folder), sample[0])
        return agents.Agent(driver, database).load(sample[1], toolset=toolset)

    for name, sample, styles in [
        ("8 columns", sized.eight_columns(), ["per_resource", "two_tools", "table"]),
        ("6 resources, 120 columns", sized.six_resources(), ["per_resource", "two_tools", "table"]),
        ("the same, open", sized.six_resources(True), ["two_tools"]),
        ("1,000 resources, open", sized.many_resources(1000, True), ["two_tools"]),
    ]:
        for style in styles:
            loaded = agent(sample, style=style)
            yield f"{name}: `{style}`, MCP", agents.compact(loaded.definitions())
            yield f"{name}: `{style}`, OpenAI", agents.compact(loaded.definitions(provider="openai"))
            yield f"{name}: `{style}`, OpenAI strict", agents.compact(loaded.definitions(None, "openai", True))

    loaded = agent(sized.six_resources(True))
    yield "all six at one look, open", loaded.text("describe_query_resource", {})
    yield "one dictionary of the six, open", loaded.text("describe_query_resource", {"resource": "customers"})
    yield "the language page", loaded.text("describe_query_resource", {"language": True})
    yield "the functions page", loaded.text("describe_query_resource", {"functions": True})

    tables, policy = sized.eight_columns()
    tables["invoices"]["rows"] = [
        [key, f"2026-07-{key % 28 + 1:02}", key * 12.5, "paid", 0, None] for key in range(100)
    ]
    select = [{"column": name} for name in ("invoice_id", "issued_at", "total", "status")]
    for form in ("objects", "arrays"):
        reply = agent((tables, policy), rows=form).text("query_data", {"resource": "invoices", "select": select})
        yield f"100 rows of 4 columns, as {form}", reply


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, drivers.Driver(folder) as driver:
        texts = dict(samples(driver, Path(folder)))
        counts = counter.count_tokens(texts.values())
    print("| what | characters | tokens |\n|-|-|-|")
    for (name, text), tokens in zip(texts.items(), counts, strict=True):
        print(f"| {name} | {len(text):,} | {tokens:,} |")


if __name__ == "__main__":
    main()
