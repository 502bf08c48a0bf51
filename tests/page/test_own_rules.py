"""A game whose rules are data, played by mouse."""

from contextlib import closing
from random import Random
from urllib.parse import quote

from pbem.app.board.practice import start_practice_of
from pbem.match.home import Home
from pbem.match.self_play import SelfPlay
from tests.hex.drill import chart, checked
from tests.needs import on_demand
from tests.page.clicking import Clicker
from tests.page.mouse import Mouse
from tests.page.test_board_games import send
from tests.players import Player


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


def test_a_declared_rule_takes_a_remark_which_is_kept_if_it_is_refused(tmp_path, open_page):
    rule = '[[declared]]\nname = "Parley"\nrule = "11"'
    player = Player(tmp_path, "designer", init=False)
    pack = checked(rule, a="4-4 @0202", r="2-4 @0606").pack
    start_practice_of(Home(player.folder), "own-drill", pack, "1", pack.sides[0].id)
    mouse = Mouse(tab := open_page(player, "#/practice/own-drill", sharpness=0.25), "/practice/own-drill")
    mouse.press("Declare parley")
    remark = tab.get_by_label("A remark for your opponent")
    remark.fill("ah" * 151)
    remark.press("Enter")
    tab.get_by_role("dialog").get_by_text("up to 300 characters").wait_for()
    assert (remark.input_value(), mouse.view["orders"]) == ("ah" * 151, [])
    remark.fill("<b>Noon</b>: the mill")
    remark.press("Enter")
    remark.wait_for(state="detached")
    assert mouse.view["orders"] == ["declare parley: <b>Noon</b>: the mill"]
    assert "<b>Noon</b>: the mill" in mouse.panel.inner_text()
