"""A game whose rules are data, played by mouse."""

from contextlib import closing
from random import Random
from urllib.parse import quote

from pbem.match.self_play import SelfPlay
from tests.hex.drill import chart, checked
from tests.needs import on_demand
from tests.page.clicking import Clicker
from tests.page.mouse import Mouse
from tests.page.test_board_games import send


@on_demand
def test_a_compulsory_attack_and_a_retreat_that_the_winner_steers(tmp_path, open_page):
    """The units start in contact and every result is a retreat, so even random clicks must give both."""
    table = chart("combat", "Die,1:1; 1-6,Dr")
    pack = checked('game.family = "waterloo"', more=table, a="4-4 @0404", r="2-4 @0405").pack
    with closing(SelfPlay(tmp_path, pack, "1", options={"standing": "off"})) as pair:
        players = []
        for match in pair.matches:
            tab = open_page(match.home, f"#/match/{quote(match.name)}", sharpness=0.25)
            players.append(Clicker(Mouse(tab, f"/matches/{quote(match.name)}"), Random(1)))
        while not pair.is_over:
            players[pair.writer.seat].play()
            send(pair)
            if not pair.is_over:
                players[pair.writer.seat].mouse.notice_arrival()
    assert set().union(*(player.given for player in players)) >= {"attack", "retreat"}
