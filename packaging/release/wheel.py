"""A wheel that holds its libraries, for every Python from 3.12 on."""

import shutil
import sys
from pathlib import Path

from release import ROOT, run


def pack(python: Path, licences: Path, build: Path, scratch: Path, out: Path) -> None:
    settings = ["wheel.py-api=cp312", f"build-dir={build}"]
    settings += [f"cmake.define.QUERYGATE_{option}=ON" for option in ("SELF_CONTAINED", "CONSOLE")]
    run(python, "-m", "pip", "wheel", *(f"-C{setting}" for setting in settings), "-w", scratch / "linked", ROOT)
    run(sys.executable, "-m", "wheel", "unpack", "-d", scratch / "unpacked", *scratch.glob("linked/*.whl"))
    shutil.copy(licences, *scratch.glob("unpacked/*/*.dist-info/licenses"))
    run(sys.executable, "-m", "wheel", "pack", "-d", scratch, *scratch.glob("unpacked/*"))
    run(sys.executable, "-m", "auditwheel", "repair", "-w", out, *scratch.glob("*.whl"))
