import subprocess
import sys

import pytest

from tests.hostile import LIMITS
from tests.needs import ROOT
from tests.players import Player

CAPPED = """import resource
resource.setrlimit(resource.RLIMIT_AS, (512 * 2**20,) * 2)
from pbem.cli.main import main
main()"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux, to cap a process's memory")
@pytest.mark.parametrize("name", LIMITS)
def test_a_file_past_a_limit_is_refused_within_512_mb(tmp_path, name):
    command, file, limit = LIMITS[name]
    (tmp_path / file).write_bytes(limit.make(limit.past))
    reader = Player(tmp_path, "guest")
    ran = subprocess.run(
        [sys.executable, "-c", CAPPED, *command, tmp_path / file],
        env=reader.environment,
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 1
    assert limit.said in ran.stderr
    assert "Next: " in ran.stderr
    assert "MemoryError" not in ran.stderr
    assert [path.name for path in reader.folder.iterdir()] == ["identity.json"]


@pytest.mark.parametrize("name", LIMITS)
def test_the_same_file_within_the_limit_is_accepted(tmp_path, monkeypatch, name):
    command, file, limit = LIMITS[name]
    monkeypatch.chdir(tmp_path)
    (tmp_path / file).write_bytes(limit.make(limit.within))
    Player(tmp_path, "guest").run(*command, file)
