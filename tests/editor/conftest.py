import pytest

from pbem.engine.packs import load_pack
from tests.editor.games import write_vale
from tests.editor.scanner import scan_of


@pytest.fixture(scope="session")
def vale(tmp_path_factory):
    return load_pack(write_vale(tmp_path_factory.mktemp("vale")))


@pytest.fixture(scope="session")
def scan(vale):
    return scan_of(vale, zoom=0.7)
