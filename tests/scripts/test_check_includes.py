"""scripts/check_includes.py on a small tree. `make lint` runs it on the real one."""

import subprocess
import sys

import pytest

from support.cli import ROOT

PAGE = """## Where things are

Each folder includes only from those below it.

| folder | job |
|-|-|
| `src/http`, `src/mcp` | Servers over `src/value` |
| `src/engine` | Engines |
| `src/value` | Values |
| `include/querygate` | Public headers |

| folder | job |
|-|-|
| `python` | Not in the order |
"""
FILES = {
    "docs/architecture.md": PAGE,
    "include/querygate/gate.hpp": "#include <string>",
    "src/value/json.hpp": "#include <querygate/gate.hpp>",
    "src/engine/engine.hpp": '#include "value/json.hpp"',
    "src/engine/registry.cpp": '#include "engine/one/one.hpp"\n#include "engine/two/two.hpp"',
    "src/engine/one/one.hpp": '#include "engine/engine.hpp"',
    "src/engine/one/one.cpp": '#include "engine/one/one.hpp"',
    "src/engine/two/two.hpp": "",
    "src/http/http.hpp": '#include "engine/engine.hpp"',
    "src/mcp/mcp.hpp": "",
}


def check(root, changes):
    for name, text in (FILES | changes).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    done = subprocess.run([sys.executable, ROOT / "scripts/check_includes.py", root], capture_output=True, text=True)
    return done.returncode, (done.stdout + done.stderr).splitlines()


def test_includes_that_point_down_pass(tmp_path):
    assert check(tmp_path, {}) == (0, ["Every include points down."])


@pytest.mark.parametrize(
    ("file", "included", "reason"),
    [
        ("src/value/new.cpp", '"engine/engine.hpp"', "src/engine is not below src/value"),
        ("src/value/new.cpp", "<engine/engine.hpp>", "src/engine is not below src/value"),
        ("src/value/new.cpp", '"../engine/engine.hpp"', "src/engine is not below src/value"),
        ("src/http/new.cpp", '"mcp/mcp.hpp"', "src/mcp is not below src/http"),
        ("src/engine/registry.cpp", '"mcp/mcp.hpp"', "src/mcp is not below src/engine"),
        ("include/querygate/new.hpp", '"value/json.hpp"', "src/value is not below include/querygate"),
        ("src/http/new.cpp", '"engine/one/one.hpp"', "may include from src/engine/one"),
        ("src/engine/new.cpp", '"engine/one/one.hpp"', "may include from src/engine/one"),
        ("src/engine/two/new.cpp", '"engine/one/one.hpp"', "may include from src/engine/one"),
    ],
)
def test_any_other_include_is_named(tmp_path, file, included, reason):
    status, (line,) = check(tmp_path, {file: f"\n#include {included}"})
    assert status == 1 and line.startswith(f"{file}:2: ") and reason in line


@pytest.mark.parametrize(
    ("changes", "finding"),
    [
        ({"src/new/new.cpp": ""}, "src/new has no row"),
        ({"docs/architecture.md": PAGE.replace("`src/mcp`", "`src/mcp`, `src/old`")}, "src/old does not exist"),
        ({"docs/architecture.md": PAGE.replace("Where things are", "Folders")}, "has no table"),
    ],
)
def test_the_page_and_the_tree_must_agree(tmp_path, changes, finding):
    status, (line,) = check(tmp_path, changes)
    assert status == 1 and finding in line
