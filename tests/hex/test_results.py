"""Result codes, and the sections `losses`, `retreat` and `advance`."""

import pytest

from tests.hex.drill import AE, AR, DE, DR, EX, chart, drill

DUEL = {"a": "4-4 @0303", "r": "2-4 @0304"}
"""`r` can go back to 0305, 0204 or 0404."""
TWO_HEXES = {"DR": "defender retreats 2"}
CORRIDOR = "0201-0208 0401-0408,lake"
"""Leaves column 3 alone open."""


def after(rules, effects, **units):
    """A game in which the one attack has had this result."""
    return drill(rules, results={"DR": effects}, **units).fight("0304", DR)


def test_codes_are_defined_in_a_sheet_and_explained():
    sheet = chart("results", "Code,Effects,Rule; DR,defender loses 1 step and is disrupted,7.6")
    game = drill(more=sheet, results={"DR": "no effect"}, **DUEL | {"r": "2-4/1-4 @0304"}).fight("0304", DR)
    assert (game.losses("r"), game.marked("disrupted")) == (1, {"r"})
    assert ("7.6", "On DR, the defender loses 1 step and is disrupted.") in [
        (it.number, it.summary) for it in game.rules
    ]


def test_codes_of_steps_and_hexes_need_no_sheet():
    table = chart("combat", "Die,1:1; 1-6,A1D1r2")
    game = drill('combat.codes = "steps"', more=table, hexes=CORRIDOR, a="4-4/2-4 @0303", r="2-4/1-4 @0304")
    game.fight("0304", 1)
    assert (game.losses("a"), game.losses("r"), game.at("r")) == (1, 1, "0306")


def test_both_retreat_with_the_defender_first():
    game = after("", "both retreat 1", **DUEL)
    assert game.pending_choice().units == ("r",)
    game.do("retreat to 0305")
    assert game.pending_choice().units == ("a",)


# Losses

THREE = {"a": "4-4 @0303", "b": "2-4 @0203", "c": "1-4 @0403"}


def test_an_exchange_is_paid_in_printed_strength():
    game = drill(hexes="0304,town", r="3-4 @0304", **THREE).fight("0304", EX)
    assert (game.pending_choice().count, game.pending_choice().measure) == (3, "strength point")
    game.refuses("losses", "lose a, b", "only 3", unless="lose b, c")
    standing = drill(options={}, r="3-4 @0304", **THREE).fight("0304", EX)
    assert standing.dead == {"r", "b", "c"}


def test_an_exchange_may_count_terrain_and_fall_on_the_weaker():
    effects, rules = "weaker is eliminated; stronger matches", 'losses.exchange = "modified"'
    assert after(rules, effects, hexes="0304,town", r="3-4 @0304", **THREE).pending_choice().count == 6
    assert after(rules, effects, hexes="0304,town", r="3-4 @0304", a="4-4 @0303").dead == {"a", "r"}
    assert after("", effects, r="4-4 @0304", a="4-4 @0303").dead == {"a", "r"}


def test_an_exchange_of_steps_and_then_a_retreat():
    effects = "defender loses 1 step; attacker matches; defender retreats 2"
    game = after("", effects, hexes=CORRIDOR, a="8-4/4-4 @0303", r="6-4/3-4 @0304")
    assert (game.losses("a"), game.losses("r"), game.at("r")) == (1, 1, "0306")


def test_half_an_exchange_and_a_fixed_strength():
    assert (
        after("", "defender is eliminated; attacker matches half", r="3-4 @0304", **THREE)
        .pending_choice()
        .count
        == 2
    )
    assert after("", "attacker loses 4 strength", r="3-4 @0304", **THREE).pending_choice().count == 4


def test_an_attacker_who_cannot_pay():
    for rules, lost in (("", ("a", "r")), ('losses.short = "no effect"', ())):
        assert drill(rules, a="2-4 @0303", r="3-4 @0304").fight("0304", EX).dead == set(lost)


def test_who_picks_losses_and_who_may_take_them():
    units, effects = (
        {"a": "4-4/2-4 @0303", "b": "2-4/1-4 hq @0203", "r": "2-4 @0304"},
        "attacker loses 2 steps",
    )
    free = after("", effects, **units)
    after('losses.first = "strongest"', effects, **units | {"c": "4-4/2-4 @0403"}).refuses(
        "losses", "lose b", unless=free
    )
    after('losses.spread = "yes"', effects, **units).refuses("losses", "lose b, b", unless=free)
    assert after('losses.immune = "hq"', effects, **units).dead == {"a"}
    hostile = after('losses.chosen_by = "enemy"', effects, **units)
    assert (free.deciding, hostile.deciding, hostile.do("lose a, a")) == ("blue", "red", "lose a, a")


# Retreats


def test_the_owner_or_the_winner_steers():
    assert drill(**DUEL).fight("0304", DR).deciding == "red"
    game = drill('retreat.steered_by = "winner"', **DUEL).fight("0304", DR)
    assert (game.deciding, set(game.unit_options(["r"]).destinations)) == ("blue", {"0305", "0204", "0404"})
    game.do("retreat r to 0404")
    assert game.at("r") == "0404"


def test_an_enemy_zone_bars_a_retreat_or_costs_a_step():
    units = DUEL | {"r": "2-4/1-4 @0304"}
    games = [
        drill(f'zones.retreat = "{it} [Z]"', **units).fight("0304", DR)
        for it in ("barred", "costs a step", "allowed")
    ]
    games[0].refuses("Z", "retreat to 0203", "zone of control of a", unless=games[1])
    for game in games[1:]:
        game.do("retreat to 0203")
    assert [game.losses("r") for game in games[1:]] == [1, 0]


def test_a_friend_may_cancel_a_zone_for_a_retreat():
    units = DUEL | {"s": "1-4 @0203"}
    game, twin = (
        drill(f"stacking.limit = 2; {it}", **units).fight("0304", DR)
        for it in ("", 'zones.friends_cancel = "retreat"')
    )
    game.refuses("zones", "retreat r to 0203", unless=twin)


def test_the_winner_may_have_to_spare_the_unit():
    rules = 'retreat.steered_by = "winner"; zones.retreat = "costs a step"'
    cruel = drill(f'{rules}; retreat.spared = "no"', **DUEL).fight("0304", DR)
    drill(rules, **DUEL).fight("0304", DR).refuses(
        "retreat", "retreat r to 0203", "costs it less", unless=cruel
    )
    deadly = drill('retreat.steered_by = "winner"; retreat.spared = "no"', **DUEL).fight("0304", DR)
    deadly.do("retreat r to 0203")
    assert deadly.at("r") == "eliminated"


def test_a_path_leads_away_or_may_bend_but_never_returns():
    game, bending = (
        drill(it, results=TWO_HEXES, **DUEL).fight("0304", DR) for it in ("", 'retreat.path = "any"')
    )
    game.refuses("retreat", "retreat to 0305 0404", "farther", unless=bending)
    bending.refuses("retreat", "retreat to 0305 0304", "already used", unless="retreat to 0305 0306")
    game.refuses("retreat", "retreat to 0305", "the retreat is 2 hexes", unless="retreat to 0306")


def test_a_retreat_may_have_to_lead_toward_home():
    game = drill('retreat.toward = "west edge"', **DUEL).fight("0304", DR)
    game.refuses("retreat", "retreat to 0404", "away from west edge", unless="retreat to 0204")


def test_a_blocked_retreat_eliminates_or_costs_a_step_a_hex():
    map = {"hexes": f"{CORRIDOR}; 0306,lake", "results": TWO_HEXES} | DUEL | {"r": "2-4/1-4 @0304"}
    assert drill(**map).fight("0304", DR).at("r") == "eliminated"
    game = drill('retreat.blocked = "steps"', **map).fight("0304", DR)
    assert (game.at("r"), game.losses("r")) == ("0305", 1)
    assert drill(a="4-4 @0102", r="2-4 @0101", hexes="0201,lake").fight("0101", DR).at("r") == "eliminated"


def test_a_retreat_may_be_shortened_by_steps_or_terrain():
    units = {"results": TWO_HEXES, "hexes": "0305,town"} | DUEL | {"r": "2-4/1-4 @0304"}
    plain = drill(**units).fight("0304", DR)
    for rules, losses in (('retreat.steps_instead = "yes"', 1), ('retreat.stops_in = "town"', 0)):
        game = drill(rules, **units).fight("0304", DR)
        plain.refuses("retreat", "retreat to 0305", unless=game)
        game.do("retreat to 0305")
        assert game.losses("r") == losses


@pytest.mark.parametrize(
    ("town", "rule", "ends"),
    [
        ("0305", "", {"0307"}),
        ("0304", "", {"0306", "0307"}),
        ("0304", "retreat.shortened_by = 2", {"0305", "0306", "0307"}),
        ("0304", "retreat.shortened_by = 4", {"0304", "0305", "0306", "0307"}),
        ("0304", 'retreat.shortened_by = 2; retreat.steered_by = "winner"', {"0305"}),
    ],
)
def test_terrain_may_take_some_hexes_off_a_retreat_that_begins_in_it(town, rule, ends):
    rules = f'retreat.shortened_in = "town"; advance.by = "none"; {rule}'
    game = after(rules, "defender retreats 3", hexes=f"{CORRIDOR}; {town},town", **DUEL)
    pending = game.results.asked
    assert (
        {it.path[-1] if it.path else "0304" for it in game.options()} if pending else {game.at("r")}
    ) == ends
    if pending:
        assert "fewer from 0304" in game.node().prompt


FILE = {"hexes": CORRIDOR, "s": "1-4 artillery @0305"} | DUEL
DISPLACE = 'retreat.full_hex = "displace"'


@pytest.mark.parametrize(
    ("rules", "more", "places"),
    [
        ("", {}, ("eliminated", "0305")),
        ('retreat.full_hex = "further"', {}, ("0306", "0305")),
        ('retreat.full_hex = "overstack"', {}, ("0305", "0305")),
        (DISPLACE, {}, ("0305", "0306")),
        (DISPLACE, {"t": "1-4 @0306"}, ("0305", "0306")),
        (f'{DISPLACE}; retreat.chains = "no"', {"t": "1-4 @0306"}, ("eliminated", "0305")),
        (DISPLACE, {"t": "1-4 @0306", "b": "1-4 @0308"}, ("eliminated", "0305")),
    ],
)
def test_a_retreat_into_a_full_hex(rules, more, places):
    game = drill(rules, **FILE | more).fight("0304", DR)
    assert (game.at("r"), game.at("s")) == places


def test_a_friend_is_displaced_only_as_a_last_resort():
    game = drill(DISPLACE, **FILE | {"hexes": ""}).fight("0304", DR)
    game.refuses("retreat", "retreat to 0305", "no other way", unless="retreat to 0404")


def test_a_ring_of_friends_with_no_way_out_does_not_loop():
    ring = {"s": "1-4 @0305", "t": "1-4 @0306", "u": "1-4 @0405"}
    game = drill(DISPLACE, hexes="0201-0208 0401-0404 0406 0307 0501-0508,lake", **DUEL, **ring).fight(
        "0304", DR
    )
    assert game.dead == {"r"}


def test_a_displaced_gun_may_not_fire():
    units = {
        "hexes": CORRIDOR,
        "a": "4-4 @0304",
        "g": "3-4 artillery @0303",
        "r": "2-4 @0305",
        "s": "2-4 @0502",
    }
    rules = f'{DISPLACE}; artillery.guns = "artillery"'
    game, twin = (
        drill(f"{rules}; {it}", **units).fight("0305 with a", AR)
        for it in ("", 'retreat.displaced_fire = "yes"')
    )
    game.refuses("retreat", "attack 0502 with g", "displaced", unless=twin)


def test_a_retreated_unit_may_add_nothing_but_shares_the_result():
    units = FILE | {"g": "3-4 artillery @0307"}
    for again, defence in (("yes", 3), ("no", 1)):
        game = drill(f'stacking.limit = 2; artillery.guns = "g"; retreat.defends_again = "{again}"', **units)
        game.fight("0304 with a", DR).do("hold")
        assert game.strengths("0305 with g") == (3, defence)
        assert game.fight("0305 with g", DE).dead == {"s", "r"}


def test_a_stack_may_have_to_keep_together():
    units = DUEL | {"s": "1-4 @0304"}
    game, twin = (
        drill(f'stacking.limit = 2; retreat.split = "{it}"', **units).fight("0304", DR)
        for it in ("no", "yes")
    )
    game.refuses("retreat", "retreat r to 0305", "together", unless=twin)


def test_a_unit_may_have_to_flee_contact():
    units = {"hexes": CORRIDOR, "a": "1-4 train @0303", "r": "2-4 @0304"}
    for rules, hex in (('retreat.flees = "train"', "0302"), ("", "0303")):
        game = drill(rules, **units)
        game.do("end")
        assert game.at("a") == hex


# Advances

PAIR = {"a": "4-4 @0303", "b": "4-4 cavalry @0203", "r": "2-4 @0304"}


def won(rules, **more):
    return drill(f"stacking.limit = 2; {rules}", **PAIR | more).fight("0304", DE)


@pytest.mark.parametrize(
    ("strict", "lax", "order"),
    [
        ('advance.by = "infantry"', "", "advance b"),
        ("", "advance.hexes = { cavalry = 2 }", "advance b to 0304 0305"),
        ('advance.into = { cavalry = "Prize" }', "", "advance b"),
        ('advance.hexes = 2; advance.stops_in_zone = "yes"', "advance.hexes = 2", "advance b to 0304 0204"),
    ],
)
def test_who_advances_and_how_far(strict, lax, order):
    won(strict, s="1-1 @0404").refuses("advance", order, unless=won(lax, s="1-1 @0404"))


def test_how_many_advance():
    for how_many, is_asked in (("any", True), ("one", False), ("one a hex", False)):
        game = won(f'advance.how_many = "{how_many}"')
        game.do("advance a")
        assert bool(game.pending_choice()) == is_asked
    for how_many, is_asked in (("one", False), ("one a hex", True)):
        rules = f'combat.several_hexes = "yes"; advance.how_many = "{how_many}"'
        game = drill(rules, a="4-4 @0303", b="4-4 @0404", r="1-4 @0304", s="1-4 @0403").fight("0304 0403", DE)
        game.do("advance a to 0403")
        assert bool(game.pending_choice()) == is_asked


def test_an_advance_may_keep_to_the_path_of_the_retreat():
    game = after('advance.hexes = 3; advance.along_retreat = "yes"', "defender retreats 2", **DUEL)
    game.do("retreat to 0305 0306")
    game.refuses("advance", "advance a to 0304 0404", "path of the retreat", unless="advance a to 0304 0305")
    assert game.ways() == {"0304", "0305"}


def test_defenders_may_advance_and_are_then_out_of_the_phase():
    units, rules = DUEL | {"b": "4-4 @0302"}, 'advance.defenders = "yes"; combat.once = "attackers"'
    assert not drill(**units).fight("0304", AE).pending_choice()
    games = [drill(f"{rules}; {it}", **units).fight("0304", AE) for it in ("", 'advance.then_out = "no"')]
    for game in games:
        game.do("advance r")
    games[0].refuses("advance", "attack 0303 with b", "just advanced", unless=games[1])


def test_a_gun_that_fired_from_afar_does_not_advance():
    game = won('artillery.guns = "g"; advance.hexes = 2', g="3-3 @0302")
    assert "g" not in game.pending_choice().units
    assert "a" in game.pending_choice().units
