"""What `make dist` runs to build a release's files."""

import platform
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION: str = re.findall(r"project\(querygate VERSION ([\d.]+)", (ROOT / "CMakeLists.txt").read_text())[0]
MACHINE = platform.machine()


def run(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True, check=True).stdout
