"""What only this game does in VASSAL: turning, firing after a drag, queues, works and sealed mines."""

from pathlib import Path

from pbem.vassal.incoming import play_file
from pbem.vassal.places import Places
from tests.ostfront.drill import RELEASE, Drill, Table, deploying
from tests.vassal.player import Table as Desk
from tests.vassal.positions import mouse_at, orders


def read(table, mouse):
    game = table.game
    desk = Desk(game, table.enclosures[game.node().side])
    return orders(play_file(desk, mouse.log(), Places(game.pack, (), game.tabletop())))


def skirmish(**options):
    return Drill(**options).soviet().soviet(at="50,10").axis().stage("order soviet")


def test_a_drag_is_an_advance_or_else_a_run():
    for place, verb in (("35,24", "advance"), ("33,24", "run")):
        drill = skirmish()
        assert read(drill, mouse_at(drill.game).drag("S1", place)) == [f"{verb} S1 to {place}"]


def test_a_drag_a_turn_and_a_shot_make_one_order():
    drill = skirmish()
    mouse = mouse_at(drill.game).click("A1", "Mark as target").drag("S1", "38,22", "36,22")
    assert read(drill, mouse.turn("S1", 250).click("S1", "Fire")) == [
        "advance S1 to 38,22 36,22 facing 250 at A1"
    ]


def test_queued_orders_are_sealed_as_they_were_given():
    drill = skirmish(queue="on")
    mouse = (
        mouse_at(drill.game).press("Queue orders").click("S1", "Fire at the best target").drag("S2", "45,10")
    )
    assert read(drill, mouse.press("End")) == ["queue", "queue S1", "queue S2", "end"]
    assert list(drill.enclosures["soviet"].secrets.values()) == ["fire S1 at any", "advance S2 to 45,10"]


def test_mines_are_laid_at_the_target_and_the_rest_is_set_up_as_shown():
    table = deploying(3, "axis")
    mouse = mouse_at(table.game).aim("10,24").press("Mines at the target", "mixed").press("End")
    assert "mines at 10,24" in read(table, mouse)
    assert table.enclosures["axis"].secrets["M1"] == "mixed"
    assert (len(table.state.works), table.game.node().side) == (12, "soviet")


def test_the_orders_of_revision_2_have_menus():
    drill = Drill().soviet("t-34").axis(order="fire", marks=["dug-in"]).stage("order soviet")
    mouse = mouse_at(drill.game).click("A1", "Mark as target").drag("S1", "28,24")
    assert read(drill, mouse.click("S1", "Drive over foxholes, to here")) == ["assault S1 at A1 to 28,24"]
    table = Table(5, night="rolled").do("army ready", "army ready").roll(6, 2, 5)
    assert read(table, mouse_at(table.game).press("Choose the light", "dusk")) == ["light dusk"]
    drill = Drill(scenario=8).axis("brandenburgers", "pool").axis("skorzeny", "pool").stage("deploy axis")
    mouse = mouse_at(drill.game).click("A1", "Outflank", "north").click("A1", "Long Jump")
    assert read(drill, mouse)[:2] == ["outflank A1", "jump A1"]


def test_a_log_from_the_releases_module_is_read_in_an_old_match():
    """The first release wrote `release.vlog` at this position. Never rewrite it."""
    drill = Drill(bare=False, edition=RELEASE, queue="on").soviet().soviet(at="40,30").axis(at="33,28")
    game = drill.stage("order soviet").game
    log = Path(__file__).with_name("release.vlog").read_bytes()
    play_file(Desk(game, drill.enclosures["soviet"]), log, Places(game.pack, (), game.tabletop()))
    assert list(drill.enclosures["soviet"].secrets.values()) == [
        "advance S1 to 39,23 at A1",
        "assault S2 at A1",
    ]
