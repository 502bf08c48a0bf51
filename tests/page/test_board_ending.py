"""A small practice game, clicked through to its end and beyond."""

from pbem.app.board.practice import start_practice_of
from pbem.match.home import Home
from tests.hex.drill import chart, pack_of
from tests.needs import on_demand
from tests.page.mouse import Mouse
from tests.players import Player

UNDER_THE_DICE = 750, 660


@on_demand
def test_a_reinforcement_moves_on_a_click_advances_and_the_end_offers_more(tmp_path, open_page):
    player = Player(tmp_path, "newcomer", init=False)
    units = {"a": "8-4 @0907", "late": "4-4 @turn 1: 0101", "r": "2-4 @0908"}
    pack = pack_of("game.turns = 1", more=chart("combat", "Die,1:1; 1-6,DE"), **units)
    start_practice_of(Home(player.folder), "own-drill", pack, "1", "blue")
    tab = open_page(player, "#/practice/own-drill")
    mouse = Mouse(tab, "/practice/own-drill")
    mouse.skip_replay()

    mouse.click_on(mouse.panel.locator("[data-unit=late]"))
    mouse.click("0101")
    mouse.click("0103")
    assert mouse.place_of("late") == "0103"

    mouse.press("End phase")
    mouse.drag(mouse.find("0908"), UNDER_THE_DICE)
    mouse.click("0908")
    mouse.click("0908")
    tab.locator(".throw").wait_for()
    card, (x, y) = tab.locator(".throw").bounding_box(), mouse.find("0908")
    assert not (0 < x - card["x"] < card["width"] and 0 < y - card["y"] < card["height"])
    assert tab.locator(".throw").get_attribute("data-corner") != "bottom right"
    mouse.skip_replay()
    assert mouse.panel.get_by_role("button", name="Hold: no advance", exact=True).count() == 1
    mouse.click("0908")
    assert mouse.place_of("a") == "0908"

    while mouse.view["waiting"] != "over":
        mouse.press("End phase")
        mouse.skip_replay()
    assert mouse.panel.get_by_role("link", name="Invite").get_attribute("href") == "#/invite/drill"
    mouse.press("Watch the whole game")
    assert mouse.settle() == "replay"
    mouse.skip_replay()
    mouse.press("Play again")
    mouse.panel.locator("[data-unit=late]").wait_for()
    assert mouse.place_of("a") == "0907"
