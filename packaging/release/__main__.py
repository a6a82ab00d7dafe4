"""Builds a release's files into dist/, and publishes nothing. `make dist` runs it."""

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from release import MACHINE, ROOT, VERSION, libraries, npm, program, run, wheel

OUT = ROOT / "dist"


def build_image() -> None:
    if not shutil.which("docker") or subprocess.run(["docker", "info"], capture_output=True, check=False).returncode:
        print("No Docker engine answers, so there is no container image.", file=sys.stderr)
        return
    run("docker", "build", "--file", ROOT / "packaging/Dockerfile", "--tag", f"querygate:{VERSION}", OUT)
    run("docker", "save", "--output", OUT / f"querygate-{VERSION}-image.tar", f"querygate:{VERSION}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m release", description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder that has the program and the library")
    parser.add_argument("python", type=Path, help="a Python 3.12")
    options = parser.parse_args()
    build = options.build.resolve()
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    with tempfile.TemporaryDirectory() as name:
        scratch, licences, one_file = Path(name), OUT / "LICENSES.txt", OUT / f"querygate-{VERSION}-linux-{MACHINE}"
        files = libraries.needed_by(build / "querygate")
        licences.write_text(libraries.licences(files, build))
        run("strip", "-o", scratch / "program", build / "querygate")
        program.pack(files | {"querygate": scratch / "program"}, scratch, one_file)
        npm.pack(one_file, licences, scratch, OUT)
        wheel.pack(options.python, licences, build.with_name(f"{build.name}-wheel"), scratch, OUT)
        run("cpack", "-G", "DEB", "-B", scratch / "debian", cwd=build)
        for package in scratch.glob("debian/*.deb"):
            shutil.move(package, OUT)
    build_image()
    sums = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in sorted(OUT.iterdir())]
    (OUT / "SHA256SUMS").write_text("".join(sums))
    print(run("ls", "-lh", OUT), end="")


main()
