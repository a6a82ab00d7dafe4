"""A driver that fails its test when one request takes too much memory or processor time."""

import os
import re
import resource
from pathlib import Path

from support.driver import Driver

MEGABYTE = 2**20


class CappedDriver(Driver):
    """Processor time, unlike the clock, does not depend on what else the machine is doing."""

    def __init__(self, folder, megabytes=250, seconds=10):
        # AddressSanitizer would otherwise hold on to what was freed.
        super().__init__(folder, env={"ASAN_OPTIONS": "quarantine_size_mb=1"})
        self.megabytes, self.seconds = megabytes, seconds
        self._facts = Path(f"/proc/{self.process.pid}")
        super().request_text("memory")
        # A runaway then fails by itself, and spares the machine. A sanitizer starts with terabytes of addresses.
        addresses = (self._megabytes("VmSize") + 3000) * MEGABYTE
        resource.prlimit(self.process.pid, resource.RLIMIT_AS, (addresses, addresses))

    def request_text(self, op, **fields):
        (self._facts / "clear_refs").write_text("5")  # Forgets the peak so far.
        megabytes, seconds = self._megabytes("VmHWM"), self._seconds()
        reply = super().request_text(op, **fields)
        assert self._megabytes("VmHWM") - megabytes < self.megabytes, reply[:300]
        assert self._seconds() - seconds < self.seconds, reply[:300]
        return reply

    def _megabytes(self, name):
        return int(re.search(rf"{name}:\s*(\d+)", (self._facts / "status").read_text())[1]) // 1024

    def _seconds(self):
        user, system = (self._facts / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
