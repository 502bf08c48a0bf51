"""The orders that the built-in player never gives, made with the mouse and read back from the log."""

from pbem.vassal.incoming import play_file
from pbem.vassal.places import Places
from tests.vassal.player import Table
from tests.vassal.positions import mouse_at, orders
from tests.wwm42.drill import PACK, at_step, drill


def read(game, mouse):
    return orders(play_file(Table(game, game.enclosure), mouse.log(), Places(PACK)))


def test_set_up_commands():
    game = at_step(2)
    mouse = mouse_at(game)
    mouse.click("4Gd", "Make Siberian")
    mouse.click("1Cav", "Lay aside")
    mouse.press("End phase")
    read(game, mouse)
    assert (game.forces.has("4Gd", "siberian"), game.at("1Cav"), game.node().side) == (
        True,
        "soviet-nor",
        "axis",
    )


def test_a_plan_is_sealed():
    game = drill("soviet reinforcement", {"Moscow": "1Abn SovT1"}, "JUN 2")
    mouse = mouse_at(game)
    mouse.aim("4027")
    mouse.click("1Abn", "Plan a landing or drop at the target")
    assert read(game, mouse) == ["plan 1Abn"]
    assert list(game.enclosure.secrets.values()) == ["4027"]


def test_a_voyage_and_an_interdiction():
    game = drill("soviet movement", {"Novorossiysk": "BlackSeaFleet 72Rif SovB2", "Kerch": "2Rum"})
    mouse = mouse_at(game)
    mouse.drag("72Rif", "S2929")
    mouse.click("72Rif", "That move was by sea")
    mouse.click("2Rum", "Mark as target")
    mouse.click("SovB2", "Interdict the target")
    voyage = game.accepts("ship 72Rif to S2929 by BlackSeaFleet")
    assert read(game, mouse) == [voyage, "interdict S2724 with SovB2"]
