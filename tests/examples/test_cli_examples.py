"""The invoices example, and the commands in the manual's pages on the command line, run as written."""

import json
import os
import re
import subprocess

import pytest

from support import cli
from support.invoices import EXAMPLE, Invoices, copy_example

ENVIRONMENT = os.environ | {"QUERYGATE_BUILD": str(cli.BUILD), "PATH": f"{cli.BUILD}:{os.environ['PATH']}"}


def blocks(page, language):
    text = (cli.ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def test_the_demo(tmp_path):
    copy_example(tmp_path)
    for _ in range(2):
        done = subprocess.run([tmp_path / "demo.sh"], env=ENVIRONMENT, capture_output=True, text=True, check=True)
    shown = re.sub(" +", " ", done.stdout)
    expected = ["2026-01 675", "2026-01 2300", "widget 45 5", '"did_you_mean":"total"', "Quarry Works 900"]
    places = [shown.index(part) for part in expected]
    assert places == sorted(places)
    stages = [json.loads(line)["stage"] for line in (tmp_path / "audit.jsonl").read_text().splitlines()]
    assert stages == ["executed"] * 3 + ["rejected", "executed"]


def test_the_embedded_gate(tmp_path):
    command = [cli.BUILD / "querygate_embed", Invoices(tmp_path).database_file]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    north, auditor, stranger = map(json.loads, done.stdout.splitlines())
    assert (north["rows"], auditor["rows"]) == ([{"paid": 1062.5}], [{"paid": 3812.5}])
    assert stranger["error"] == "caller_incomplete"
    assert done.stderr.splitlines() == ["north: executed", "auditor: executed", "stranger: rejected"]


def test_the_library_page_shows_code_that_is_built_and_run():
    sources = [EXAMPLE / "embed.cpp", *(cli.ROOT / "tests" / "library").glob("*.cpp")]
    built = "".join("".join(source.read_text() for source in sources).split())
    shown = blocks("library.md", "cpp")
    assert shown
    assert [block for block in shown if "".join(block.split()) not in built] == []


@pytest.mark.parametrize("page", ["getting-started.md", "commands.md"])
def test_the_pages_commands_print_what_it_shows(page, tmp_path):
    """In a `console` block, `$` starts a command, `>` continues it, and `…` stands for any output."""
    copy_example(tmp_path / "examples" / "invoices")
    steps = re.findall(r"^\$ (.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.MULTILINE)
    script = "".join(re.sub(r"\n> ", "\n", command) + "printf '\\0'\n" for command, _ in steps)
    done = subprocess.run(["sh", "-c", "exec 2>&1\n" + script], cwd=tmp_path, env=ENVIRONMENT, capture_output=True)
    *outputs, _ = done.stdout.decode().replace("\r\n", "\n").split("\0")
    assert steps
    for (command, shown), output in zip(steps, outputs, strict=True):
        pattern = ".*".join(map(re.escape, shown.replace("…\n", "…").split("…")))
        assert re.fullmatch(pattern, output, re.DOTALL), f"{command}{output}"


def test_the_commands_page_names_every_option():
    page = (cli.ROOT / "docs" / "commands.md").read_text()
    commands = re.findall(r"^  ([a-z]+) {2,}", cli.run("--help").stdout, re.MULTILINE)
    helps = [cli.run(*command.replace("audit", "audit report").split(), "--help").stdout for command in commands]
    options = set(re.findall(r"^  (?:-\w,)?(--[a-z-]+)", "".join(helps), re.MULTILINE))
    assert "--format" in options
    assert [name for name in [*commands, *options] if not re.search(rf"[`/]{name}[` ]", page)] == []
