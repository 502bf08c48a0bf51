import pytest

from tests.keeper.club import Club, begin_in_words


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path)
    yield club
    club.stop()


@pytest.fixture
def players(tmp_path, club):
    return begin_in_words(tmp_path, "--keeper", club.url)
