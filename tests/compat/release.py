"""A player who runs the first release itself, until they upgrade."""

import json
import os
import subprocess
import sys
from functools import cache
from types import SimpleNamespace

import pytest

from tests.needs import ROOT
from tests.players import Player

RELEASE = ROOT / ".venv" / "release"

needs_release = pytest.mark.skipif(
    not (RELEASE / "pbem").is_dir(), reason="needs the first release, which `make test` installs from git"
)

# The files for VASSAL take most of the time of an exchange, and have no part in a verdict.
_SERVE = """
import json, sys
import pbem.cli.receipts as receipts
from click.testing import CliRunner
from pbem.cli.main import cli

receipts._write_for_vassal = lambda match: []
for line in sys.stdin:
    result = CliRunner().invoke(cli, *json.loads(line))
    print(json.dumps([result.exit_code, result.stdout, result.output, repr(result.exception)]), flush=True)
"""


@cache
def _release():
    """One process for all its commands, which ends with this one's pipe."""
    command, env = [sys.executable, "-P", "-c", _SERVE], os.environ | {"PYTHONPATH": str(RELEASE)}
    return subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


class ReleasePlayer(Player):
    has_upgraded = False

    def run(self, *args, code=0, input=None):
        if self.has_upgraded:
            return super().run(*args, code=code, input=input)
        print(json.dumps([list(map(str, args)), input, self.env]), file=_release().stdin, flush=True)
        exit_code, stdout, output, exception = json.loads(_release().stdout.readline())
        assert exit_code == code, output + exception
        return SimpleNamespace(stdout=stdout, output=output)

    def upgrade(self):
        self.has_upgraded = True
