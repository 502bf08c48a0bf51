"""How soon a file past a limit is refused."""

import tempfile
from pathlib import Path

from benchmarks.measuring import measure
from tests.hostile import LIMITS


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, (command, file, limit) in LIMITS.items():
            Path(folder, file).write_bytes(limit.make(limit.past))
            print(f"{name:24}{measure(*command, Path(folder, file), home=Path(folder), code=1, runs=2)}")
