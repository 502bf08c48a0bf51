"""Timing whole commands, each in a process of its own."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

# The peak is read from inside, since a child's own `ru_maxrss` starts from its parent's.
_PEAK = """import atexit, os, sys
if os.path.exists("/proc/self/status"):
    peak = lambda: open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
    atexit.register(lambda: print(peak(), file=sys.stderr))
"""
_FLOOR = "import click\nfrom cryptography.hazmat.primitives.asymmetric import ed25519"
_PBEM = "from pbem.__main__ import main\nmain()"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak, or 0 where the system does not tell it."""

    def __str__(self) -> str:
        return f"{self.seconds:6.3f} s {self.megabytes:5.0f} MB"


def floor() -> Cost:
    """Python importing click and Ed25519."""
    return _run(_FLOOR, (), {}, 0)


def median_of(costs: Sequence[Cost]) -> Cost:
    return Cost(median(cost.seconds for cost in costs), median(cost.megabytes for cost in costs))


def measure(*arguments: object, home: Path | None = None, code: int = 0, runs: int = 1) -> Cost:
    """The fastest of some runs of a `pbem` command, from start to exit."""
    environment = {"PBEM_HOME": str(home)} if home else {}
    return min(_run(_PBEM, arguments, environment, code) for _ in range(runs))


def _run(script: str, arguments: tuple[object, ...], environment: dict[str, str], code: int) -> Cost:
    command = [sys.executable, "-c", _PEAK + script, *map(str, arguments)]
    began = time.perf_counter()
    ran = subprocess.run(
        command, env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    seconds = time.perf_counter() - began
    if ran.returncode != code or "fault of its own" in ran.stderr:
        raise RuntimeError(ran.stderr)
    peak = "".join(ran.stderr.split()[-1:])
    return Cost(seconds, int(peak) / 1024 if peak.isdigit() else 0)
