"""The one-file program: launcher.cpp, with its payload."""

import hashlib
import zlib
from pathlib import Path

from release import ROOT, VERSION, run

# The table has the layout of `Packed` in launcher.cpp.
PAYLOAD = """
.section .rodata
.global packed_files, packed_count, edition
.balign 8
packed_count: .quad {count}
packed_files:
{table}
edition: .asciz "{edition}"
{contents}
.section .note.GNU-stack, "", %progbits
"""


def pack(files: dict[str, Path], scratch: Path, out: Path) -> None:
    table, contents, digest = [], [], hashlib.sha256()
    for at, (name, file) in enumerate(files.items()):
        size = (scratch / f"packed{at}").write_bytes(zlib.compress(file.read_bytes(), 9))
        digest.update(name.encode() + hashlib.sha256(file.read_bytes()).digest())
        table.append(f".quad name{at}, bytes{at}, {size}, {file.stat().st_size}")
        contents.append(f'name{at}: .asciz "{name}"\nbytes{at}: .incbin "packed{at}"')
    edition = f"{VERSION}-{digest.hexdigest()[:16]}"
    (scratch / "payload.s").write_text(
        PAYLOAD.format(count=len(files), table="\n".join(table), edition=edition, contents="\n".join(contents))
    )
    flags = ["-std=c++20", "-O2", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-static", "-s"]
    run("g++", *flags, ROOT / "packaging/launcher.cpp", "payload.s", "-lz", "-o", out, cwd=scratch)
