"""Missions, patrols, air combat, AA, drops and air replacements."""

import pytest

from pbem.rules.leningrad41 import airbases
from pbem.rules.leningrad41.state import AUG_I, SURPRISE
from pbem.rules.leningrad41.supply import Lines
from tests.leningrad41.drill import REAL, drill

ASKING = {"standing": "off"}
QUIET = {"soviet": {"air": "none"}}


def raid(axis, soviet, order, **terms):
    """The Axis flies from 1828 against a division in 1816, past the Soviet base in 1818."""
    stacks = {"1828": axis, "1818": soviet, "1816": "10R", "1815": "1Inf"}
    game = drill("axis air", stacks, options=ASKING, **terms)
    game.do(order, "end")
    return game


def test_17_an_airbase_flies_only_its_capacity_and_each_unit_once():
    stacks = {"1828": "Ju88-1 Ju88-2 Ju88-3 Ju88-4 He111", "1816": "10R"}
    game = drill("axis air", stacks, {"He111": "inoperative"})
    game.refuses("17", "fly support 1816 with He111", "inoperative", unless=game.but(fit="He111"))
    game.do("fly support 1816 with Ju88-1, Ju88-2")
    game.refuses("17", "fly support 1816 with Ju88-1", "already", unless="fly support 1816 with Ju88-3")
    game.refuses(
        "17", "fly support 1816 with Ju88-3, Ju88-4", "only 3", unless="fly support 1816 with Ju88-3"
    )


def test_17_an_air_unit_transfers_to_a_friendly_base():
    game = drill("axis movement", {"1828": "Ju88-1"})
    game.refuses("17", "move Ju88-1 to 1818", unless=game.but(owners={"1B:1818": "axis"}))
    game.do("move Ju88-1 to 2728")
    game.refuses("17", "move Ju88-1 to 1828", unless=game.but(moved=[]))


def test_17_aircraft_escape_from_a_captured_base_if_they_can_fly():
    game = drill("axis movement", {"1819": "1Inf", "1818": "I16-1 I16-2"}, {"I16-2": "inoperative"})
    game.do("move 1Inf to 1818")
    assert (game.at("I16-1"), game.marks_of("I16-1"), game.at("I16-2")) == ("1518", ("inoperative",), "eet")


def test_18_extended_range_is_twice_the_range_at_half_the_bombing():
    game = drill(
        "axis air", {"1828": "Ju87-1 Ju87-2", "1816": "10R", "1815": "1Inf", "1809": "11R", "1810": "5R"}
    )
    game.refuses("18", "fly support 1809 with Ju87-1", unless="fly support 1810 with Ju87-1")
    game.do("fly support 1816 with Ju87-1, Ju87-2", "end")
    assert game.odds_of("1816").startswith("13 to 4")


def test_19_a_close_escort_is_patrol_attacked_first_and_then_reverts():
    game = raid("Ju88-1 Me110", "I16-1 I16-2", "fly support 1816 with Ju88-1 close Me110")
    game.refuses(
        "19", "patrol Ju88-1 with I16-1", "close escort", unless=game.after("patrol Me110 with I16-2")
    )
    game.do("patrol Me110 with I16-1", "patrol Ju88-1 with I16-2", "end")
    game.dice(1, 6)
    assert [sortie.unit for sortie in game.state.sorties] == ["Me110"]


def test_19_a_regular_escort_shields_nothing_from_patrols():
    assert raid("Ju88-1 Me110", "I16-1", "fly support 1816 with Ju88-1, Me110").can(
        "patrol Ju88-1 with I16-1"
    )


def test_19_a_close_escort_declares_extended_range_and_suffers_for_it_all_the_way():
    stacks = {"1828": "Ju88-1 Me109-1", "1824": "I16-1", "1816": "10R"}
    edges = []
    for escort in ", Me109-1", " close Me109-1 extended":
        game = drill("axis air", stacks, options=ASKING, airfields=["1B:1824"])
        game.refuses(
            "19",
            "fly support 1816 with Ju88-1 close Me109-1",
            "extended",
            unless="fly support 1816 with Ju88-1 close Me109-1 extended",
        )
        game.do(f"fly support 1816 with Ju88-1{escort}", "end", "patrol Me109-1 with I16-1", "end")
        game.dice(1)
        edges.append(game.log.partition("attacks Me109-1 at ")[2][:2])
    assert edges == ["-3", "-1"]


def test_19_a_group_joins_up_in_its_assembly_hex_and_may_go_round_a_patrol():
    game = raid("Ju88-1", "I16-1", "fly support 1816 with Ju88-1 via 1020")
    assert "joining up over 1B:1020" in game.log
    stacks = {"1828": "Ju88-1 Ju88-2", "1818": "I16-1", "1812": "10R"}
    game = drill("axis air", stacks, options=ASKING)
    game.do("fly support 1812 with Ju88-1 via 1018", "fly support 1812 with Ju88-2", "end")
    game.refuses("19", "patrol Ju88-1 with I16-1", "does not pass", unless="patrol Ju88-2 with I16-1")
    game.do("patrol Ju88-2 with I16-1")


@pytest.mark.parametrize("options", [ASKING, {}])
def test_20_no_soviet_air_unit_flies_in_the_surprise_turn(options):
    stacks = {"1828": "Ju88-1", "1818": "I16-1 SB2-1", "1816": "10R", "1815": "1Inf"}
    game = drill("axis air", stacks, options=options, turn=SURPRISE)
    game.do("fly support 1816 with Ju88-1", "end")
    assert (game.deciding, game.state.flown) == ("axis combat", ["Ju88-1"])


def test_20_the_standing_order_intercepts_and_supports_without_asking():
    game = drill("axis air", {"1828": "Ju88-1", "1818": "I16-1 SB2-1", "1816": "10R", "1815": "1Inf"})
    game.do("fly support 1816 with Ju88-1", "end")
    assert game.asked == ["Ju88-1 fires on I16-1", "I16-1 fires on Ju88-1"]
    game.dice(12, 12)
    assert game.odds_of("1816").startswith("12 to 5")


def test_20f2a_a_hit_falls_on_the_base_and_on_an_air_unit_of_the_bombers_choice():
    stacks = {"1828": "Ju88-1 Ju88-2 Ju88-3", "1818": "I16-1 I16-2 SB2-1"}
    game = drill("axis air", stacks, standing=QUIET)
    game.refuses(
        "20F2a", "fly airbase 1818 with Ju88-1 hit I16-3", unless="fly airbase 1818 with Ju88-1 hit I16-2"
    )
    game.refuses("20F2a", "fly airbase 1817 with Ju88-1", unless="fly airbase 1818 with Ju88-1")
    game.do("fly airbase 1818 with Ju88-1, Ju88-2, Ju88-3 hit SB2-1, SB2-1, I16-2", "end")
    game.dice(6, 6, 6)
    assert (game.at("SB2-1"), game.marks_of("I16-2"), game.marks_of("I16-1")) == ("eft", ("inoperative",), ())
    assert "The capacity of 1B:1818 falls to 0" in game.log


def test_20f2a_capacity_never_falls_below_zero():
    game = drill("axis air", {"1828": "Ju88-1", "1818": "I16-1", "1030": "1Pz"}, hits={"1B:1818": 3})
    game.do("fly airbase 1818 with Ju88-1", "end")
    game.dice(6)
    assert (airbases.capacity(game, "1B:1818"), game.marks_of("I16-1")) == (0, ("inoperative",))


def test_21_every_escort_is_engaged_before_any_bomber():
    game = raid("Ju88-1 Me110", "I16-1 I16-2 SB2-1", "fly support 1816 with Ju88-1, Me110")
    game.refuses(
        "21", "intercept Ju88-1 with I16-1", "every escort", unless=game.after("intercept Me110 with I16-2")
    )
    game.refuses("21", "intercept Me110 with SB2-1", "only fighters", unless="intercept Me110 with I16-1")
    game.do("intercept Me110 with I16-1", "intercept Ju88-1 with I16-2")


def test_21b_the_printed_example_of_three_interceptors_and_one_escort():
    game = raid("Ju88-1 Me110", "I16-1 I16-2 MiG3-1", "fly support 1816 with Ju88-1, Me110")
    game.do("intercept Me110 with I16-2, MiG3-1, I16-1", "end")
    game.refuses("21b", "aim Ju88-1 at MiG3-1", unless="aim Me110 at MiG3-1")
    game.do("aim Me110 at MiG3-1", "end")
    assert game.asked == ["Me110 fires on MiG3-1", "I16-2 fires on Me110"]
    game.dice(2, 12)
    assert game.asked == ["MiG3-1 fires on Me110"], "it still fires, as results wait for the firing to stop"
    game.dice(5)
    assert "The firing stops before I16-1 can fire" in game.log
    assert (game.at("MiG3-1"), game.marks_of("Me110"), game.deciding) == (
        "eft",
        ("inoperative",),
        "axis combat",
    )


@pytest.mark.parametrize(
    ("hex", "strength"), [("1B:1815", 1), ("2A:0931", 1), ("2A:0832", 3), ("1B:1705", 0), ("1B:1905", 0)]
)
def test_22a1_the_intrinsic_aa_of_cities(hex, strength):
    game = drill("axis air", {}, pack=REAL)
    assert airbases.flak(game, hex, "soviet", is_low=False) == strength


def test_22a1_a_city_that_was_captured_has_no_aa_again():
    game = drill("axis movement", {"1211": "1Inf", "1208": "10R"})
    game.do("move 1Inf to 1210 1211")
    game.enter("soviet movement")
    game.do("move 10R to 1210")
    assert airbases.flak(game, "1B:1210", "soviet", is_low=True) == 0


def test_22a1_a_new_airfield_has_light_aa():
    game = drill("axis movement", {"1030": "32Bau 1Inf AxRes1"})
    game.refuses("22A1", "build 1Inf", unless="build 32Bau")
    game.do("build 32Bau")
    assert airbases.flak(game, "1B:1030", "axis", is_low=True) == 1


@pytest.mark.parametrize(("bomber", "roll"), [("Ju88-1", "Bombing"), ("Ju87-1", "AA fire")])
def test_22b_a_strength_of_less_than_one_does_not_fire(bomber, roll):
    game = drill("axis air", {"1828": bomber})
    game.do(f"fly airbase 1518 with {bomber}", "end")
    assert game.asked[0].startswith(roll)


def test_22b_cargo_never_fires():
    game = drill("soviet movement", {"0711": "NT1 PosAA1"}, pack=REAL)
    assert airbases.flak(game, "1B:0711", "soviet", is_low=False) == 2
    game.do("sail PosAA1 to 2A:0931")
    assert airbases.flak(game, "1B:0711", "soviet", is_low=False) == 0


def drop(hex, roll, more=None):
    game = drill("axis air", {"1818": "Ju52 1FJ", "1030": "1Pz", **(more or {})})
    game.do(f"fly drop {hex} with Ju52, 1FJ", "end")
    game.dice(roll)
    return game


def test_25_only_airborne_units_drop_and_a_transport_lifts_one_re():
    game = drill("axis air", {"1828": "Ju52 Ju88-1 1FJ 1Brand 667Pio"})
    game.refuses("25", "fly drop 1820 with Ju52, 667Pio", unless="fly drop 1820 with Ju52, 1FJ")
    game.refuses("25", "fly drop 1820 with Ju52, 1FJ, 1Brand", "room", unless="fly drop 1820 with Ju52, 1FJ")
    game.refuses("20", "fly drop 1820 with Ju88-1, 1FJ", unless="fly drop 1820 with Ju52, 1FJ")


def test_25_a_unit_that_drops_on_the_enemy_must_attack():
    game = drop("1820", 6, {"1820": "4Eng"})
    game.do("end")
    assert game.asked == ["Attack on 1B:1820 at 6:1"]
    game.dice(6)
    assert game.at("1FJ") == "1820"


def test_25a_minus_one_leaves_no_attack_and_half_the_defence():
    game = drop("1505", 1, {"1504": "3Bde 47Art", "1503": "1Inf"})
    game.refuses("9A", "attack 1504 with 1FJ", "0 against 5", unless=game.but(fit="1FJ"))
    game.enter("soviet combat")
    assert " to 1 1/2 is" in game.odds_of("1505")


def test_25a_minus_one_in_an_enemy_hex_eliminates():
    assert drop("1820", 1, {"1820": "4Eng"}).at("1FJ") == "eliminated"
    assert drop("1820", 2, {"1820": "4Eng"}).at("1FJ") == "under-way"


def test_25e_airborne_units_are_supported_in_the_turn_of_their_drop():
    game = drop("1820", 6, {"1819": "10R"})
    assert game.odds_of("1819").startswith("3 to 4")
    game.do("end", "end")
    game.enter("axis combat")
    assert game.odds_of("1819").startswith("1 1/2 to 4")


@pytest.mark.parametrize(("hex", "is_supplied"), [("2718", True), ("2712", False)])
def test_25f_a_drop_cuts_supply_once_it_has_its_own_or_a_turn_later(hex, is_supplied):
    def is_cut():
        return not Lines(game, "soviet").overland(game.map.regions.bit[f"1B:{hex}"])

    game = drop(hex, 6)
    assert not is_cut()
    game.enter("soviet initial")
    assert is_cut() == is_supplied
    game.enter("axis initial")
    assert is_cut()


def test_26_27c_air_reinforcements_enter_at_once_with_no_allowance():
    game = drill("soviet reinforcement", {"pool": "LaGG3 Pe2", "1010": "10R"})
    game.refuses("34A", "place Pe2 at 1818", "Aug I", unless=game.but(turn=AUG_I))
    game.refuses("17", "place LaGG3 at 1828", unless="place LaGG3 at 1818")
    game.do("place LaGG3 at 1818")
    assert not airbases.take_off_ban(game, "LaGG3")


def test_27b_six_losses_return_four():
    game = drill("soviet reinforcement", {"eft": "I16-1 I16-2 I16-3 SB2-1", "eet": "SB2-2 SB2-3"})
    assert len(game.air.at("pool")) == 4
    assert game.air.at("eft") == game.air.at("eet") == game.air.at("remnants") == ()


def test_27b_each_box_makes_its_own_groupings():
    game = drill("soviet reinforcement", {"eft": "I16-1", "eet": "I16-2", "remnants": "SB2-1 SB2-2"})
    assert game.air.at("pool") == ()


def test_31m_the_pvo_stays_in_leningrad_and_flies_no_escort():
    game = drill("soviet movement", {"2A:0931": "PVO1 SB2-1 I16-1", "2A:1133": "1Inf"}, pack=REAL)
    assert sum("pvo" in unit.flags for unit in REAL.units) == 5
    game.refuses("31M", "move PVO1 to 2A:1131", unless="move I16-1 to 2A:1131")
    game.do("end")
    game.refuses(
        "31M", "fly support 2A:1133 with SB2-1, PVO1", unless="fly support 2A:1133 with SB2-1, I16-1"
    )


def test_31m_the_pvo_intercepts_and_its_losses_are_for_good():
    game = drill("axis air", {"2A:0931": "PVO1", "1705": "Ju88-1"}, pack=REAL)
    game.do("fly airbase 2A:0931 with Ju88-1", "end")
    game.dice(2, 12)
    assert game.at("PVO1") == "removed"


def test_17_a_transfer_is_at_most_three_times_the_range():
    game = drill("soviet movement", {"1818": "I153-1"}, airfields=["2A:1833", "2A:1832"])
    game.refuses("17", "move I153-1 to 2A:1832", "within 18 hexes", unless="move I153-1 to 2A:1833")


def test_19_a_patrol_reaches_three_hexes_whatever_the_range():
    stacks = {"1828": "Ju88-1", "1818": "MiG3-1", "1822": "10R", "1030": "1Pz"}
    game = drill("axis air", stacks, options=ASKING, airfields=["1B:1819"])
    game.do("fly support 1822 with Ju88-1", "end")
    game.refuses("19", "patrol Ju88-1 with MiG3-1", "within 3 hexes", unless=game.but(at={"MiG3-1": "1819"}))


def test_21_interception_reaches_half_the_range():
    game = drill("axis air", {"1828": "Ju88-1", "1818": "MiG3-1 I16-1", "1822": "10R"}, options=ASKING)
    game.do("fly support 1822 with Ju88-1", "end")
    game.refuses("21", "intercept Ju88-1 with I16-1", "within 3 hexes", unless="intercept Ju88-1 with MiG3-1")


@pytest.mark.parametrize(("bombers", "attack"), [("Ju88-1", 11), ("Ju88-1, Ju88-2", 14)])
def test_20_air_support_at_most_doubles_the_attack(bombers, attack):
    game = drill("axis air", {"1828": "Ju88-1 Ju88-2", "1816": "10R", "1815": "61Inf"})
    game.do(f"fly support 1816 with {bombers}", "end")
    assert game.odds_of("1816").startswith(f"{attack} to 4 is")


@pytest.mark.parametrize(("defender", "defence"), [("10R", 6), ("3Bde", 2)])
def test_20_air_support_at_most_doubles_the_defence(defender, defence):
    game = drill("axis air", {"1818": "SB2-1 SB2-2", "1816": defender, "1815": "1Inf"}, options=ASKING)
    game.enter("soviet interception")
    game.do("fly support 1816 with SB2-1, SB2-2", "end")
    assert game.odds_of("1816").startswith(f"8 to {defence} is")
