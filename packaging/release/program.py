"""The one-file program: launcher.cpp, with its payload."""

import hashlib
import zlib
from pathlib import Path

from release import ROOT, VERSION, run

PAYLOAD = """
.section .rodata
.global payload, payload_bytes, unpacked_bytes, edition
.balign 8
payload_bytes: .quad {packed}
unpacked_bytes: .quad {unpacked}
edition: .asciz "{edition}"
payload: .incbin "payload"
.section .note.GNU-stack, "", %progbits
"""


def pack(files: dict[str, Path], scratch: Path, out: Path) -> None:
    whole = b"".join(f"{name}\0{file.stat().st_size}\0".encode() + file.read_bytes() for name, file in files.items())
    packed = zlib.compress(whole, 9)
    edition = f"{VERSION}-{hashlib.sha256(whole).hexdigest()[:16]}"
    (scratch / "payload").write_bytes(packed)
    (scratch / "payload.s").write_text(PAYLOAD.format(packed=len(packed), unpacked=len(whole), edition=edition))
    flags = ["-std=c++20", "-O2", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-static", "-s"]
    run("g++", *flags, ROOT / "packaging/launcher.cpp", "payload.s", "-lz", "-o", out, cwd=scratch)
