"""A player who runs the first release itself, until they upgrade."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.needs import ROOT
from tests.players import Player

RELEASE = ROOT / ".venv" / "release"

needs_release = pytest.mark.skipif(
    not (RELEASE / "pbem").is_dir(), reason="needs the first release, which `make test` installs from git"
)

# The files for VASSAL take most of the time of an exchange, and have no part in a verdict.
_MAIN = (
    "import pbem.cli.receipts as receipts, pbem.cli.main as cli;"
    "receipts._write_for_vassal = lambda match: [];"
    "cli.main()"
)


class ReleasePlayer(Player):
    has_upgraded = False

    def run(self, *args, code=0, input=None):
        if self.has_upgraded:
            return super().run(*args, code=code, input=input)
        done = subprocess.run(
            [sys.executable, "-P", "-c", _MAIN, *map(str, args)],
            input=input or "",
            env=self.environment | {"PYTHONPATH": str(RELEASE)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return SimpleNamespace(stdout=done.stdout, output=done.stdout + done.stderr)

    def upgrade(self):
        self.has_upgraded = True
