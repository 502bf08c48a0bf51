"""Killed at any write, or out of disk there, a keeper forgets no receipt and gives no number twice."""

import ctypes
import json
import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from pbem.errors import TryAgain
from tests.keeper.callers import Keeping, asking
from tests.match.crashing import UNHARMED, failing_disk
from tests.needs import ROOT


@pytest.mark.parametrize("fault", ["kill", "full"])
def test_at_each_write(tmp_path, fault):
    command = [sys.executable, "-m", "tests.keeper.test_crashes", tmp_path, fault]
    told = subprocess.check_output(command, cwd=ROOT, env=failing_disk(tmp_path))
    given = {}
    for writes, receipt in map(json.loads, told.splitlines()):
        given.setdefault(writes, []).append(bytes.fromhex(receipt))
    folders = list(tmp_path.glob("keeper-*"))
    assert len(folders) > 30
    assert {len(given.get(writes, ())) for writes in range(len(folders) + 1)} == {0, 1, 2}
    for folder in folders:
        keeper, last = Keeping(folder), b""
        for number, receipt in enumerate(given.get(int(folder.name.partition("-")[2]), ()), 1):
            assert keeper(asking(number, last, turn=b"luckier")).receipts == (receipt,)
            last = receipt
        assert keeper.receipt(3, keeper.receipt(2, keeper.receipt())), "it is fit to go on"


def give_two_receipts(folder, writes):
    keeper, last = Keeping(folder), b""
    for number in (1, 2):
        reply = keeper(asking(number, last))
        if reply.refused:
            assert reply.refused == "busy"
            return
        (last,) = reply.receipts
        print(json.dumps([writes, last.hex()]), flush=True)


def run_with_each_fault(folder, fault):
    disk = ctypes.CDLL(os.environ["LD_PRELOAD"])
    sys.dont_write_bytecode = True
    for writes in count():
        if child := os.fork():
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            assert code in (UNHARMED, 0 if fault == "full" else -9), writes
            if code == UNHARMED:
                return
            continue
        code = 0
        try:
            disk.arm(ctypes.c_long(writes), fault == "full")
            give_two_receipts(folder / f"keeper-{writes}", writes)
            code = 0 if disk.has_struck() else UNHARMED
        except (TryAgain, OSError):
            pass
        except BaseException:
            code = 1
        os._exit(code)


if __name__ == "__main__":
    run_with_each_fault(Path(sys.argv[1]), sys.argv[2])
