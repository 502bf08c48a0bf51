"""Running a command that is killed, or finds the disk full, at each of its writes in turn.

A server process with `failing_disk.c` preloaded imports pbem once, and forks for each run.
"""

import ctypes
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from itertools import count
from pathlib import Path
from pkgutil import walk_packages

import pytest

import pbem
from pbem.cli.main import cli
from pbem.match.confirming import confirm
from pbem.match.filing import link_for
from tests.needs import ROOT

UNHARMED = 100
"""The exit code of a run that ended before its fault was due."""


def failing_disk(folder):
    """The environment of a process whose writes can be made to fail."""
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("needs Linux and a C compiler, to fail the writes of a real process")
    library = folder / "failing_disk.so"
    source = Path(__file__).with_name("failing_disk.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    return os.environ | {"LD_PRELOAD": str(library)}


@contextmanager
def fault_server(folder):
    command, env = [sys.executable, "-m", "tests.match.crashing"], failing_disk(folder)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, env=env, **pipes) as server:
        yield server


def at_each_write(server, fault, player, args, prepare=lambda: None):
    """Yield after each run, which starts from the player's home as it is now and meets its fault later."""
    has_match = player.folder.joinpath("matches").exists()
    if has_match:
        link_for(player.match, player.match.ledger, 1)  # Or every run would walk the whole chain of dice.
    original = player.folder.with_name(f"{player.name}-original")
    shutil.copytree(player.folder, original)
    for writes in count():
        shutil.rmtree(player.folder)
        shutil.copytree(original, player.folder)
        if has_match:
            confirm(player.match)
        prepare()
        request = {"args": list(map(str, args)), "env": player.env, "writes": writes, "fill": fault == "full"}
        print(json.dumps(request), file=server.stdin, flush=True)
        code = int(server.stdout.readline())
        if code == UNHARMED:
            assert writes > 10
            return
        assert code in ((0, 3) if fault == "full" else (-signal.SIGKILL,)), f"write {writes}"
        yield


def serve():
    for module in walk_packages(pbem.__path__, "pbem."):
        if not module.name.startswith(("pbem.__main__", "pbem.desktop.")):
            import_module(module.name)
    disk = ctypes.CDLL(os.environ["LD_PRELOAD"])
    sys.dont_write_bytecode = True
    for line in sys.stdin:
        request = json.loads(line)
        if child := os.fork():
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
            continue
        code = 99
        try:
            os.environ.update(request["env"])
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            disk.arm(ctypes.c_long(request["writes"]), request["fill"])
            cli([*request["args"], "--json"])
        except SystemExit as exit:
            code = exit.code if disk.has_struck() or exit.code else UNHARMED
        finally:
            os._exit(code)


if __name__ == "__main__":
    serve()
