"""Another Python, for work that a second core can do while this one goes on.

It is a fresh interpreter that is told everything on its standard input. Forking is unsafe on macOS and in a
program with threads, and `multiprocessing` would run the caller's main module again on Windows.
"""

import os
import subprocess
import sys
from contextlib import suppress
from threading import Thread
from typing import IO

_START = "import gc, sys; gc.set_threshold(100_000); sys.path[:] = sys.argv[1:]; import {1}; {0}.main()"


class SecondProcess:
    """It may fail at any moment, and says nothing of why: its caller must be able to do without it."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._process = process
        self._input = process.stdin
        self.output: IO[bytes] = process.stdout
        self._telling: Thread | None = None

    @classmethod
    def start(cls, module: str, *preloaded: str) -> "SecondProcess | None":
        """Run that module's `main`, unless there is no other core or no Python to start."""
        if not sys.executable or getattr(sys, "frozen", False) or (os.cpu_count() or 1) < 2:
            return None
        script = _START.format(module, ", ".join((module, *preloaded)))
        try:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", script, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError:
            return None
        return cls(process)

    def tell(self, job: bytes) -> None:
        """Give it all its input, without waiting until that is read."""
        self._telling = Thread(target=self._write, args=(job,))
        self._telling.start()

    def dismiss(self) -> None:
        with self._process:
            self._process.kill()
            if self._telling:
                self._telling.join()

    def _write(self, job: bytes) -> None:
        with suppress(OSError), self._input:
            self._input.write(job)
