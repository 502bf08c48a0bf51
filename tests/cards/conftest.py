import pytest

from tests.cards.players import dealt
from tests.keeper.conftest import club

__all__ = ["club"]


@pytest.fixture
def players(tmp_path):
    return dealt(tmp_path)
