import pytest

from pbem.engine.nodes import Over
from pbem.match import opening
from pbem.rules.unchecked import GAME
from tests.keeper.conftest import club
from tests.match.director import Director

__all__ = ["club"]


@pytest.fixture(params=[1, 2], ids=lambda number: f"format {number}")
def format(request, monkeypatch):
    monkeypatch.setattr(opening, "FORMAT", request.param)
    return request.param


@pytest.fixture
def director(tmp_path):
    return Director(tmp_path, "director")


@pytest.fixture
def race(monkeypatch):
    """The starter gets an ending: Blue wins once a unit is in 0904."""
    node = GAME.node
    won = Over("blue", "Blue is through.")
    monkeypatch.setattr(GAME, "node", lambda game: won if b'"0904"' in game.save() else node(game))
