import pytest

from pbem.app.editor.shelf import Shelf
from pbem.engine.packs import load_pack
from tests.editor.games import write_vale
from tests.editor.scanner import scan_of


@pytest.fixture(scope="session")
def vale(tmp_path_factory):
    return load_pack(write_vale(tmp_path_factory.mktemp("vale")))


@pytest.fixture(scope="session")
def scan(vale):
    return scan_of(vale, zoom=0.7)


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path / "home")


@pytest.fixture
def project(shelf, tmp_path):
    return shelf.open(str(write_vale(tmp_path / "vale")))


@pytest.fixture
def values(shelf):
    """For the smallest bundled map."""
    return shelf.start("tallinn41", "")
