"""The portable Windows folder, run by Wine with no network."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import PureWindowsPath

import pytest

from tests.players import Player

needs_wine = pytest.mark.skipif(
    not all(map(shutil.which, ("wine", "micromamba", "unshare", "nsenter", "ld", "ip"))),
    reason="needs Wine and micromamba, and Linux's tools for a network of its own",
)


def windows_path(path):
    return str(PureWindowsPath("Z:", path))


class Wine:
    def __init__(self, folder, prefix, network):
        self.folder, self.prefix, self._network = folder, prefix, network
        self.env = {
            name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PBEM"))
        }
        self.env |= {
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=",
        }

    def inside(self, *words):
        return [
            "nsenter",
            "--preserve-credentials",
            "--user",
            "--net",
            f"--target={self._network}",
            *map(str, words),
        ]

    def run(self, *words, code=0, env=None):
        """What it printed, through a pipe."""
        command, environment = self.inside("wine", *words), self.env | (env or {})
        ran = subprocess.run(command, env=environment, input=b"", capture_output=True, timeout=600)
        assert ran.returncode == code, (ran.stdout + ran.stderr).decode(errors="replace")
        return ran.stdout.decode()

    def python(self, script, *arguments):
        return self.run(self.folder / "python" / "python.exe", "-I", "-c", script, *arguments)


@contextmanager
def started(folder, prefix):
    _suit_wine_8(folder / "python")
    keep_open = ["unshare", "--map-root-user", "--net", "sh", "-c", "ip link set lo up && echo && exec cat"]
    with subprocess.Popen(keep_open, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as network:
        assert network.stdout.readline()
        wine = Wine(folder, prefix, network.pid)
        prefix.mkdir()
        quiet = {"env": wine.env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        try:  # Whatever Wine leaves running would hold a pipe open, so it is started with none.
            for words in (
                ("wineserver", "-p"),
                ("wine", "wineboot", "-i"),
                ("wine", "winecfg", "-v", "win10"),
            ):
                subprocess.run(wine.inside(*words), check=True, **quiet)
            yield wine
        finally:
            subprocess.run(wine.inside("wineserver", "-k"), **quiet)


def _suit_wine_8(python):
    """It lacks the library that `cryptography` gets its randomness from, and crashes in WMI."""
    (python / "DLLs" / "_wmi.pyd").unlink()
    exports = python / "random.def"
    exports.write_text("LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    library = python / "bcryptprimitives.dll"
    subprocess.run(["ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, exports], check=True)


class WindowsPlayer(Player):
    def __init__(self, wine, folder, name, home=None):
        super().__init__(folder, name, init=False)
        self.wine, self.env = wine, {"PBEM_HOME": home or windows_path(self.folder)}
        self.run("init", "--name", name, "--email", "windows@example.org")
        self.email = "windows@example.org"

    def run(self, *args, code=0):
        words = (windows_path(arg) if isinstance(arg, os.PathLike) else arg for arg in args)
        return self.wine.run(self.wine.folder / "pbem.exe", *words, code=code, env=self.env)

    def json(self, *args, code=0, input=None):
        return json.loads(self.run(*args, "--json", code=code))
