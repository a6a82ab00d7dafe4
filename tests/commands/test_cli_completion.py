"""`querygate completion`, typed at in the real shells on a terminal."""

import os
import pty
import re
import select
import shutil
import subprocess

import pytest

from support import cli

# Each shell's arguments and start-up commands. Ctrl-T then prints the line as it stands, and clears it.
SHELLS = {
    "bash": (
        ["--norc", "--noprofile"],
        """source ./script; bind -x '"\\C-t": printf "\\n<%s>%s\\n" "$READLINE_LINE" done; READLINE_LINE='""",
    ),
    "zsh": (
        ["-f"],
        "fpath=($PWD/functions $fpath); autoload -U compinit; compinit -u -D; bindkey -e; "
        """show() { printf '\\n<%s>%s\\n' "$BUFFER" done; BUFFER= }; zle -N show; bindkey '^T' show""",
    ),
    "fish": (
        ["--no-config"],
        "set fish_autosuggestion_enabled 0; source ./script; "
        """bind \\ct 'printf "\\n<%s>%s\\n" (commandline) done; commandline ""'""",
    ),
}
COMPLETED = {
    "desc": "describe",
    "--vers": "--version",
    "audit re": "audit report",
    "-p check expl": "-p check explain",
    "audit report --to": "audit report --top",
    "query --format c": "query --format csv",
    "query --format=t": "query --format=table",
    "query --max-rows 5 --ti": "query --max-rows 5 --timeout-ms",
    "explain --ti": "explain --ti",
    "tools --for an": "tools --for anthropic",
    "query plan-f": "query plan-file.json",
    "check --strict -p plan-f": "check --strict -p plan-file.json",
    "check --plans plan": "check --plans plans",
    "query --prompt plan-f": "query --prompt plan-f",
    "describe plan-f": "describe plan-f",
    "completion z": "completion zsh",
}


def read_until(terminal, pattern):
    shown = ""
    while not (found := re.search(pattern, shown)):
        assert select.select([terminal], [], [], 30)[0], shown
        shown += os.read(terminal, 65536).decode(errors="replace")
    return found


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_and_values(shell, tmp_path):
    if not shutil.which(shell):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{shell} is not installed")
    arguments, start = SHELLS[shell]
    for folder in ("functions", "plans"):
        (tmp_path / folder).mkdir()
    for file in ("script", "functions/_querygate"):
        (tmp_path / file).write_text(cli.run("completion", shell).stdout)
    (tmp_path / "plan-file.json").touch()
    ours, theirs = pty.openpty()
    env = {"PATH": f"{cli.BUILD}:{os.environ['PATH']}", "HOME": str(tmp_path), "TERM": "dumb", "LANG": "C.UTF-8"}
    command = ["setsid", "--ctty", shell, *arguments, "-i"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=tmp_path, env=env) as process:
        try:
            os.write(ours, f"{start}; printf 'is%s\\n' ready\n".encode())
            read_until(ours, r"isready[^$]*\S ")
            lines = {}
            for typed in COMPLETED:
                os.write(ours, f"querygate {typed}\t\x14".encode())
                lines[typed] = read_until(ours, r"<querygate (.*)>done")[1].rstrip(" =/")
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert lines == COMPLETED


@pytest.mark.parametrize("shell", SHELLS)
def test_a_script_has_every_command_and_option_of_the_help(shell):
    script = cli.run("completion", shell).stdout.replace(" -l ", " --")
    commands = re.findall(r"^  ([a-z]+) {2,}", cli.run("--help").stdout, re.MULTILINE)
    helps = "".join(cli.run(*name.replace("audit", "audit report").split(), "--help").stdout for name in commands)
    options = re.findall(r"^  (?:-\w,)?(--[a-z-]+)", helps, re.MULTILINE)
    assert "--update-snapshot" in options
    assert [name for name in [*commands, *options] if name not in script] == []


def test_an_unknown_shell_is_told_the_known_ones():
    done = cli.run("completion", "csh")
    assert (done.returncode, done.stdout) == (2, "")
    assert "bash,fish,zsh" in done.stderr
