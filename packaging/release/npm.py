"""The npm package, and the platform's package that holds the program for it."""

import json
import shutil
from pathlib import Path

from release import MACHINE, ROOT, VERSION, run

PROCESSOR = {"x86_64": "x64", "aarch64": "arm64"}[MACHINE]


def pack(program: Path, licences: Path, scratch: Path, out: Path) -> None:
    name = f"querygate-linux-{PROCESSOR}"
    client = json.loads((ROOT / "npm/package.json").read_text())
    for key in ("scripts", "prettier", "devDependencies"):
        del client[key]
    holder = {"name": name, "description": "The querygate program", "license": "SEE LICENSE IN LICENSES.txt"}
    packages = [
        (client | {"optionalDependencies": {name: VERSION}}, [ROOT / "npm/README.md", ROOT / "LICENSE"]),
        (holder | {"os": ["linux"], "cpu": [PROCESSOR]}, []),
    ]
    shutil.copytree(ROOT / "npm/lib", scratch / "querygate/lib")
    (scratch / name).mkdir()
    shutil.copy(program, scratch / name / "querygate")
    shutil.copy(licences, scratch / name)
    for manifest, files in packages:
        folder = scratch / str(manifest["name"])
        (folder / "package.json").write_text(json.dumps(manifest | {"version": VERSION}, indent=2))
        for file in files:
            shutil.copy(file, folder)
        run("npm", "pack", "--silent", "--pack-destination", out, cwd=folder)
