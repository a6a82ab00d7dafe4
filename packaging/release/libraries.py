"""The shared libraries that a release holds, and their licences."""

import re
from pathlib import Path

from release import MACHINE, ROOT, run

SYSTEM = Path(f"/usr/lib/{MACHINE}-linux-gnu")
LOADED_AT_FIRST_USE = ["libpq.so.5", "libmariadb.so.3", "libcurl.so.4"]
# DuckDB's library is the user's own, and needs these beside the C library that we bring.
PARTS_OF_LIBC = ["libdl.so.2", "libpthread.so.0", "librt.so.1"]
WAYS_TO_LOG_IN = ["caching_sha2_password.so", "sha256_password.so", "client_ed25519.so"]
COMPILED_IN = ["libboost1.81-dev", "libcli11-dev", "libutfcpp-dev"]


def needed_by(program: Path) -> dict[str, Path]:
    """Each file by the name that it is loaded under."""
    found = {name: SYSTEM / name for name in LOADED_AT_FIRST_USE + PARTS_OF_LIBC}
    found |= {name: SYSTEM / "libmariadb3/plugin" / name for name in WAYS_TO_LOG_IN}
    listed = run("ldd", program, *found.values())
    found |= {name: Path(path) for name, path in re.findall(r"(\S+) => (/\S+)", listed)}
    return found | {"loader": Path(re.findall(r"^\s+(/\S*/ld-\S+)", listed, re.MULTILINE)[0])}


def licences(files: dict[str, Path], build: Path) -> str:
    owners = {run("dpkg-query", "--search", f"*/{file.resolve().name}").partition(":")[0] for file in files.values()}
    parts = {"querygate": ROOT / "LICENSE", "The console's page": build / "console/licenses.txt"}
    parts["nanobind, in the wheel"] = next(ROOT.glob(".venv/lib/*/site-packages/nanobind-*.dist-info/licenses/LICENSE"))
    for package in sorted(owners | set(COMPILED_IN)):
        source = run("dpkg-query", "--show", "--showformat=${source:Package} ${source:Version}", package)
        parts[f"{package}, unchanged, from Debian's source package {source}"] = Path(
            f"/usr/share/doc/{package}/copyright"
        )
    texts = {title: file.read_text() for title, file in parts.items()}
    for name in sorted(set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", "".join(texts.values())))):
        if Path(name).is_file():
            texts[name] = Path(name).read_text()
    return "".join(f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text}\n" for title, text in texts.items())
