"""Minefields."""

from fractions import Fraction
from itertools import product

import pytest

from tests.ostfront.drill import HEER, Drill, box, deploying

CROSS = "advance A1 to 33,24"


def mined(order="mines anti-personnel at 33,24", unit=HEER, **options):
    drill = Drill(**options).axis(unit).stage("deploy soviet")
    drill.order(order)
    return drill


def is_hit(drill, order, *faces):
    drill.stage("order axis").order(order)
    return "no hits" not in drill.game.roll([faces])[0].text


def test_12_1_two_minefields_may_become_one_real_and_two_dummies():
    table = deploying(3, "axis")
    assert table.order("mines anti-tank at 10,24") == "mines at 10,24"
    for order, words in (
        ("mixed at 20,24", "allowed"),
        ("dummy at 12,24", "overlap"),
        ("dummy at 20,30", "gap"),
    ):
        table.refuses("12.1", f"mines {order}", words, unless="mines dummy at 20,24")
    table.order("mines dummy at 20,24")
    one_less = deploying(3, "axis").do("mines anti-tank at 10,24", "mines dummy at 20,24")
    table.do("mines dummy at 30,24").refuses("12.1", "mines dummy at 40,24", "allowed", unless=one_less)


def test_12_1_concealment_halves_the_allowance_and_shows_nothing():
    table = deploying(3, "axis")
    assert table.order("conceal anti-personnel at 10,24") == "conceal"
    table.refuses("12.1", "conceal anti-personnel at 20,24", "when concealed", unless="conceal nothing")
    table.refuses("12.1", "mines anti-personnel at 20,24", "all marked", unless=deploying(3, "axis"))
    assert table.game.position().marks == ()
    deploying(2, "soviet").refuses(
        "12.1", "mines dummy at 20,10", "no minefields", unless=deploying(9, "soviet")
    )


def test_12_1_only_anti_tank_mines_lie_in_water():
    drill = Drill(box("water", "30,0", "38,48")).stage("deploy soviet")
    drill.refuses("12.1", "mines anti-personnel at 33,24", unless="mines anti-tank at 33,24")
    assert drill.order("mines anti-tank at 33,24") == "mines at 33,24"


@pytest.mark.parametrize(("quality", "sixths"), [("inexperienced", 4), ("regular", 3), ("veteran", 2)])
def test_12_2_the_chance_of_a_hit(quality, sixths):
    assert sum(is_hit(mined(unit=f"{quality} heer-squad"), CROSS, face) for face in range(1, 7)) == sixths


def test_12_2_running_regulars_are_hit_seven_times_in_eight():
    hits = [is_hit(mined(), "run A1 to 37,24", *faces) for faces in product((3, 4), repeat=3)]
    assert Fraction(sum(hits), len(hits)) == Fraction(7, 8)


def test_12_2_a_hit_shows_the_kind_and_a_miss_does_not():
    assert mined().give(CROSS, 3).state.minefields[0].kind == ""
    drill = mined().give(CROSS, 4, 3, 2, 1)
    assert (drill.state.minefields[0].kind, drill["A1"].pins, len(drill["A1"].men)) == (
        "anti-personnel",
        3,
        4,
    )


def test_12_2_each_kind_has_its_victims():
    assert mined("mines anti-tank at 33,24").give(CROSS, 4)["A1"].pins == 0
    assert mined("mines dummy at 33,24").give(CROSS, 4).state.minefields[0].cleared
    assert mined("mines mixed at 33,24", "panzer-iii").give(CROSS, 4, 1, 4, 4, 1)["A1"].where == "eliminated"
    assert mined("mines flamethrower at 33,24").give(CROSS, 4, 1, 1, 6, 6, 1)["A1"].where == "eliminated"


def test_12_2_engineers_roll_a_hit_again():
    assert mined(unit="sturmpioniere").give(CROSS, 6, 4)["A1"].pins == 0


def test_12_3_a_tank_or_a_shell_clears_a_minefield():
    assert mined(unit="panzer-iii").give(CROSS, 4, 1, 1, 4).state.minefields[0].cleared
    for hits in (5, 6):
        drill = mined("mines anti-personnel at 50,24", "medium-mortar").give("fire A1 at M1", 6, hits)
        assert drill.state.minefields[0].cleared == (hits == 6)


def test_12_4_clearing_by_hand():
    drill = mined(unit="sturmpioniere, mine-gear")
    outside = mined(unit="sturmpioniere, mine-gear").stage()
    outside.refuses("12.4", "clear A1", unless=drill.give(CROSS, 1).again())
    drill.give("clear A1", 2)
    assert (drill.state.minefields[0].cleared, drill["A1"].order) == (True, "down")


def test_12_5_a_concealed_minefield_appears_only_when_it_is_entered():
    drill = mined("conceal anti-personnel at 33,24").give("advance A1 to 29,24")
    assert drill.state.minefields[0].at is None
    assert drill.again().give(CROSS, 1).state.minefields[0].at == (3300, 2400)
    assert drill.stage("disclose soviet").roll().state.result is None


def test_12_5_a_denied_minefield_forfeits_at_the_opening():
    drill = mined("conceal anti-personnel at 33,24").stage("order axis")
    drill.order(CROSS)
    drill.order("reveal nothing")
    result = drill.stage("disclose soviet").roll().game.node()
    assert result.winner == "axis"
    assert "denied that M1 lay in the path of A1 on turn 1" in result.reason


@pytest.mark.parametrize(("sealed", "winner"), [("dummy", None), ("mixed", "soviet"), ("nonsense", "soviet")])
def test_12_5_an_illegal_kind_or_too_many_mines_forfeit(sealed, winner):
    table = deploying(3, "axis")
    table.order("mines anti-tank at 10,24")
    table.order("mines dummy at 20,24")
    table.enclosures["axis"].secrets["M2"] = sealed
    result = table.stage("disclose axis").roll().state.result
    assert (result and result.winner) == winner


def test_a_side_alone_is_shown_its_sealed_minefields():
    table = deploying(3, "axis").do("mines anti-tank at 10,24", "mines dummy at 20,24")
    sealed = {"M1": "anti-tank", "M2": "dummy"}
    shown = [(it.marker, it.place, it.label) for it in table.game.secret_marks("axis", sealed)]
    assert shown == [("minefield-anti-tank", "10,24", "M1"), ("minefield", "20,24", "M2, a dummy")]
    assert not list(table.game.secret_marks("soviet", sealed))
    bluff = deploying(3, "axis").do("conceal nothing")
    assert not list(bluff.game.secret_marks("axis", {"M1": "nothing"}))
