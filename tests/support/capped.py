"""Fails a test when one request takes too much memory or processor time."""

import contextlib
import os
import re
import resource
from pathlib import Path

from support.driver import Driver

MEGABYTE = 2**20
# AddressSanitizer would otherwise hold on to what was freed.
SMALL_QUARANTINE = {"ASAN_OPTIONS": "quarantine_size_mb=1"}


class Cap:
    """On a process that has started up. Processor time, unlike the clock, does not depend on the machine's load."""

    def __init__(self, process, megabytes=250, seconds=10):
        self.megabytes, self.seconds = megabytes, seconds
        self._facts = Path(f"/proc/{process.pid}")
        # A runaway then fails by itself, and spares the machine. A sanitizer starts with terabytes of addresses.
        addresses = (self._megabytes("VmSize") + 3000) * MEGABYTE
        _, hard = resource.prlimit(process.pid, resource.RLIMIT_AS)
        resource.prlimit(process.pid, resource.RLIMIT_AS, (addresses, hard))

    @contextlib.contextmanager
    def holding(self):
        (self._facts / "clear_refs").write_text("5")  # Forgets the peak so far.
        megabytes, seconds = self._megabytes("VmHWM"), self._seconds()
        yield
        assert self._megabytes("VmHWM") - megabytes < self.megabytes
        assert self._seconds() - seconds < self.seconds

    def _megabytes(self, name):
        return int(re.search(rf"{name}:\s*(\d+)", (self._facts / "status").read_text())[1]) // 1024

    def _seconds(self):
        user, system = (self._facts / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


class CappedDriver(Driver):
    def __init__(self, folder, **bounds):
        super().__init__(folder, env=SMALL_QUARANTINE)
        super().request_text("memory")
        self._cap = Cap(self.process, **bounds)

    def request_text(self, op, **fields):
        with self._cap.holding():
            return super().request_text(op, **fields)
