"""The portable Windows folder, run by Wine on a screen and a loopback network of its own."""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import PureWindowsPath

import pytest

from tests.mail.servers import HOST
from tests.players import Player

needs_wine = pytest.mark.skipif(
    not all(map(shutil.which, ("wine", "Xvfb", "micromamba", "unshare", "nsenter", "ld", "ip"))),
    reason="needs Wine, Xvfb and micromamba, and Linux's tools for a network of its own",
)

PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
"""Under Wine, Python does not start with a stream that is a Linux file."""
_LISTEN = f"""import socket, sys
listener = socket.create_server(("{HOST}", int(sys.argv[1])))
socket.send_fds(socket.socket(fileno=0), [b"."], [listener.fileno()])
"""


def windows_path(path):
    return str(PureWindowsPath("Z:", path))


class Wine:
    def __init__(self, folder, prefix, network, display):
        self.folder, self.prefix, self._network = folder, prefix, network
        self.env = {
            name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PBEM"))
        }
        self.env |= {
            "DISPLAY": display,
            "HOME": str(prefix.parent),  # Wine links Documents to a folder there.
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
    def running(self, python, *arguments):
        command = self.inside("wine", self.folder / "python" / python, "-I", *arguments)
        with subprocess.Popen(command, env=self.env, **PIPES) as process:
            try:
                yield process
            finally:
                process.kill()

    @contextmanager
    def reaching(self, port):
        """Let Wine's programs call a server of the test's, at the same port of their own loopback."""
        ours, theirs = socket.socketpair()
        with ours, theirs:
            subprocess.run(self.inside(sys.executable, "-c", _LISTEN, port), stdin=theirs, check=True)
            _, (descriptor,), *_ = socket.recv_fds(ours, 1, 1)
        with socket.socket(fileno=descriptor) as listener:
            threading.Thread(target=_take_calls, args=(listener, port), daemon=True).start()
            try:
                yield
            finally:
                listener.shutdown(socket.SHUT_RDWR)


def _take_calls(listener, port):
    with suppress(OSError):
        while True:
            threading.Thread(target=_relay, args=(listener.accept()[0], port), daemon=True).start()


def _relay(caller, port):
    with suppress(OSError), caller, socket.create_connection((HOST, port)) as server:
        other = {caller: server, server: caller}
        while True:
            for end in select.select(list(other), [], [])[0]:
                if not (data := end.recv(2**16)):
                    return
                other[end].sendall(data)


@contextmanager
def _screen():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "800x600x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextmanager
def started(folder, prefix):
    _suit_wine_8(folder / "python")
    keep_open = ["unshare", "--map-root-user", "--net", "sh", "-c", "ip link set lo up && echo && exec cat"]
    with (
        _screen() as display,
        subprocess.Popen(keep_open, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as network,
    ):
        assert network.stdout.readline()
        wine = Wine(folder, prefix, network.pid, display)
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
    def __init__(self, wine, folder, name, home=None, email="windows@example.org"):
        super().__init__(folder, name, email=email, init=False)
        self.wine, self.env = wine, {"PBEM_HOME": windows_path(self.folder) if home is None else home}
        self.run("init", "--name", name, "--email", email)

    def run(self, *args, code=0):
        words = (windows_path(arg) if isinstance(arg, os.PathLike) else arg for arg in args)
        return self.wine.run(self.wine.folder / "pbem.exe", *words, code=code, env=self.env)

    def json(self, *args, code=0, input=None):
        return json.loads(self.run(*args, "--json", code=code))
