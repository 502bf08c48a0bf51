import pytest

from tests.windows.wine import started


@pytest.fixture(scope="package")
def wine(tmp_path_factory):
    pytest.importorskip("distlib", reason="`make windows` installs what builds the folder")
    from tools.windows_folder import build

    place = tmp_path_factory.mktemp("windows")
    build(place / "my games" / "pbem")
    with started(place / "my games" / "pbem", place / "wine") as wine:
        yield wine
