"""Games whose rules are data, played by mouse, with retreats that the winner steers."""

from contextlib import closing
from random import Random
from urllib.parse import quote

import pytest

from pbem.match.self_play import SelfPlay
from tests.hex.test_families import family_pack
from tests.needs import on_demand
from tests.page.clicking import Clicker
from tests.page.mouse import Mouse
from tests.page.test_board_games import send


@on_demand
@pytest.mark.usefixtures("same_dice")
@pytest.mark.parametrize("family", ["waterloo", "westwall"])
def test_two_homes_play_a_whole_game_by_mouse(tmp_path, open_page, family):
    """In these families attacks are compulsory, so that a player who clicks at random makes some."""
    with closing(SelfPlay(tmp_path, family_pack(family), "1", options={"standing": "off"})) as pair:
        players = []
        for match in pair.matches:
            tab = open_page(match.home, f"#/match/{quote(match.name)}", sharpness=0.25)
            players.append(Clicker(Mouse(tab, f"/matches/{quote(match.name)}"), Random(1)))
        while not pair.is_over:
            players[pair.writer.seat].play()
            send(pair)
            if not pair.is_over:
                players[pair.writer.seat].mouse.notice_arrival()
    assert set().union(*(player.given for player in players)) >= {"move", "attack", "retreat", "place"}
