import pytest

from tests.anygame.pair import begin_on
from tests.anygame.tiny import write_module


@pytest.fixture
def module(tmp_path):
    return write_module(tmp_path / "tiny.vmod")


@pytest.fixture
def pair(tmp_path, module):
    return begin_on(tmp_path, module, "blue", "--setup", "clash")


@pytest.fixture
def log(tmp_path):
    return tmp_path / "turn.vlog"
