"""Who fights, and reaching a column: the sections `combat`, `artillery`, `air` and `overrun`."""

from fractions import Fraction

import pytest

from tests.hex.drill import AR, COMBAT, DE, DR, NOTHING, chart, drill
from tests.hex.test_movement import terrain

DUEL = {"a": "4-4 @0303", "r": "2-4 @0403"}
TWO_ON_TWO = {"a": "4-4 @0303", "b": "4-4 @0304", "r": "2-4 @0403", "s": "2-4 @0402"}
"""`a` touches both enemies, and `b` only `r`."""
COMPULSORY = 'combat.compulsory = "yes [7]"'
SEVERAL = 'combat.several_hexes = "yes"'
ARMY = {"c": "1-1 @0707", "t": "1-1 @0708"}
"""Another fight, which keeps the combat phase open."""


def test_an_attack_is_signed_in_full_and_rolled_at_once():
    game = drill(**DUEL).fight()
    assert (game.do("attack 403"), game.asked) == ("attack 0403 with a", ["Attack on 0403 at 2:1"])
    game.dice(DE)
    assert game.at("r") == "eliminated"


@pytest.mark.parametrize(
    ("strict", "lax", "map", "words"),
    [
        ('combat.attackers = "not infantry"', "", {}, "may not attack"),
        ("", 'combat.across_closed = "yes"', {"hexsides": "river,0303 0403"}, "no attack crosses the river"),
        (
            'combat.into_closed = "no"',
            "",
            {"more": terrain("Woods,road,-"), "hexes": "0403,woods", "routes": "road,0403 0404"},
            "could not enter",
        ),
    ],
)
def test_who_may_attack(strict, lax, map, words):
    units = DUEL | {"c": "1-1 cavalry @0707", "t": "1-1 @0708"}
    game, twin = drill(strict, **map, **units).fight(), drill(lax, **map, **units).fight()
    game.refuses("combat", "attack 0403 with a", words, unless=twin)


@pytest.mark.parametrize(
    ("once", "second", "words"),
    [("defenders", "0402 with a", "already attacked"), ("attackers", "0403 with b", "already been attacked")],
)
def test_once_in_a_phase(once, second, words):
    games = (
        drill(rules, **TWO_ON_TWO).fight("0403 with a", NOTHING) for rules in ("", f'combat.once = "{once}"')
    )
    next(games).refuses("combat", f"attack {second}", words, unless=next(games))


def test_several_hexes_if_each_attacker_touches_each():
    game = drill(SEVERAL, **TWO_ON_TWO).fight()
    drill(**TWO_ON_TWO).fight().refuses("combat", "attack 0403 0402 with a", "on one hex", unless=game)
    game.refuses("combat", "attack 0403 0402 with a, b", "not adjacent", unless="attack 0403 0402 with a")
    assert game.strengths("0403 0402 with a") == (4, 4)
    assert "attack 0402 0403 with a" in [option.order for option in game.unit_options(["a"]).options]


def test_a_stack_may_have_to_attack_together():
    units = DUEL | {"b": "4-4 @0303"}
    game = drill('stacking.limit = 2; combat.stacks_attack = "together"', **units).fight()
    game.refuses("combat", "attack 0403 with a", "Add b", unless=drill("stacking.limit = 2", **units).fight())


def test_attacks_may_all_be_declared_before_any_roll():
    for game in (
        drill('combat.declaring = "all first"', **TWO_ON_TWO),
        drill(options={"volleys": "on"}, **TWO_ON_TWO),
    ):
        game.fight("0403 with b").do("attack 0402 with a", "end")
        assert len(game.asked) == 2
    assert len(drill(**TWO_ON_TWO).fight("0403 with b").asked) == 1


# Compulsory combat


def test_the_phase_cannot_end_while_an_attack_is_owed():
    game = drill(COMPULSORY, **DUEL).fight()
    game.refuses("7", "end", "a must attack", unless=drill(**DUEL).fight())
    assert game.facts()["Must be attacked"] == "0403"
    game.fight("0403", NOTHING).do("end")


def test_no_attack_may_strand_a_unit_or_an_enemy():
    game = drill(f"{COMPULSORY}; {SEVERAL}", **TWO_ON_TWO).fight()
    game.refuses("7", "attack 0403 with a", "b must attack", unless="attack 0403 with b")
    game.refuses("7", "attack 0403 with a, b", "0402 must be attacked", unless="attack 0402 with a")


def test_with_one_hex_an_attack_as_many_enemies_as_can_be_must_be_attacked():
    game = drill(COMPULSORY, **TWO_ON_TWO).fight()
    game.refuses("7", "attack 0403 with a, b", "Keep a unit back", unless="attack 0403 with b")
    outnumbered = drill(COMPULSORY, a="4-4 @0303", r="2-4 @0403", s="2-4 @0402").fight("0403 with a", NOTHING)
    outnumbered.do("end")
    assert outnumbered.phase.side == "red"


@pytest.mark.parametrize(
    ("bound", "free", "map"),
    [
        (
            'zones.not_out_of = "town"; combat.contact = "adjacent"',
            'zones.not_out_of = "town"',
            {"hexes": "0403,town"},
        ),
        ("", 'combat.optional_at = "town"', {"hexes": "0403,town"}),
        ('combat.across_closed = "yes"', "", {"hexsides": "river,0303 0403"}),
    ],
)
def test_what_contact_is(bound, free, map):
    games = [drill(f"{COMPULSORY}; {rules}", **map, **DUEL) for rules in (bound, free)]
    for game in games:
        game.do("end")
    assert [bool(game.unfinished()) for game in games] == [True, False]


def test_duties_are_fixed_as_the_phase_opens_or_live():
    units = {"a": "4-4 @0303", "b": "4-4 @0505", "r": "2-4 @0403"}
    rules = f'{COMPULSORY}; combat.once = "attackers"; zones.retreat = "allowed"; combat.duties = '
    games = [drill(f'{rules}"{duties}"', **units).fight("0403 with a", DR) for duties in ("live", "fixed")]
    for game in games:
        game.do("retreat r to 0504", "hold")
    games[0].refuses("7", "end", "b must attack", unless=games[1])


def test_a_unit_that_cannot_reach_the_table_may_die_before_combat():
    units, rules = {"a": "1-4 @0303", "r": "9-4 @0403"}, f'{COMPULSORY}; combat.below = "forbidden"'
    for more, place in (('combat.too_weak = "eliminated"', "eliminated"), ("", "0303")):
        game = drill(f"{rules}; {more}", **units)
        game.do("end")
        assert (game.at("a"), game.phase.side) == (place, "red")


# Reaching a column

DIFFERENCES = chart(
    "combat",
    COMBAT.replace("1:2,1:1,2:1,3:1,4:1", '"-3,2",-1,0,+1-3,+4 or more') + "Town,-,-1,+1,+4,+8",
)
SHIFT = 'combat.attacking = "2L"'


@pytest.mark.parametrize(
    ("rules", "attack", "defence", "map", "column"),
    [
        ("", 11, 4, {}, "2:1"),
        ('combat.rounding = "nearest"', 11, 4, {}, "3:1"),
        ('combat.rounding = "nearest"', 9, 4, {}, "2:1"),
        ("", 1, 9, {}, "1:2"),
        ("", 9, 0, {}, "4:1"),
        (SHIFT, 12, 2, {}, "2:1"),
        (f'{SHIFT}; combat.cap = "after shifts"', 12, 2, {}, "4:1"),
        ('combat.attacking = "1R"', 1, 3, {}, "1:1"),
        ('combat.attacking = "1R"; combat.cap = "after shifts"', 1, 3, {}, "1:2"),
        ("", 8, 2, {"hexes": "0403,town"}, "2:1"),
        ("", 8, 2, {"hexes": "0303,town"}, "4:1"),
        ("", 8, 2, {"hexes": "0403,hill"}, "3:1"),
        ("", 8, 2, {"hexes": '0403,"hill, town"'}, "2:1"),
        ('combat.benefits = "added"', 8, 2, {"hexes": '0403,"hill, town"'}, "1:1"),
        ("", 8, 2, {"hexes": "0403,woods", "more": terrain("Woods,2,attack x1/2")}, "2:1"),
        ('combat.defending = "strength +2"', 8, 2, {}, "2:1"),
        ('combat.odds = "difference"', 5, 2, {"more": DIFFERENCES}, "+1-3"),
        ('combat.odds = "difference"', 2, 4, {"more": DIFFERENCES}, "-3,2"),
        ('combat.odds = "difference"', 9, 2, {"more": DIFFERENCES}, "+4 or more"),
    ],
)
def test_the_column(rules, attack, defence, map, column):
    game = drill(rules, **map, a=f"{attack}-4 @0303", r=f"{defence}-4 @0403").fight()
    assert game.column("0403") == column


@pytest.mark.parametrize(
    ("rule", "attack", "code"),
    [
        ("", 10, ""),
        ("", 11, "DE"),
        ('combat.attacking = "1L"', 11, ""),
        ('combat.attacking = "1L"', 12, "DE"),
    ],
)
def test_a_difference_may_be_over_the_table(rule, attack, code):
    table = chart("combat", "Die,0,+1-5,+6-8; 1-6,AR,-,DR")
    rules = f'combat.odds = "difference"; combat.above = "DE"; {rule}'
    game = drill(rules, more=table, a=f"{attack}-4 @0303", r="2-4 @0403").fight("0403")
    assert (game.dead, bool(game.asked)) == (({"r"}, False) if code else (set(), True))


@pytest.mark.parametrize(
    ("counted", "effect", "strengths", "column"),
    [
        ("all", "x2", (12, 3), "4:1"),
        ("each", "x2", (8, 3), "2:1"),
        ("any", "1L", (12, 3), "3:1"),
        ("each", "1L", (12, 3), "2:1"),
        ("each", "strength +1", (12, 5), "2:1"),
    ],
)
def test_a_hexside_may_count_unit_by_unit(counted, effect, strengths, column):
    units = {"a": "4-4 @0303", "b": "4-4 @0304", "c": "4-4 @0402", "r": "3-4 @0403"}
    ground = {"hexsides": "stream,0303 0403; stream,0304 0403", "more": terrain(f"Stream,+1,{effect}")}
    game = drill(f'combat.hexsides = "{counted}"', **ground, **units).fight()
    assert (game.strengths("0403"), game.column("0403")) == (strengths, column)


@pytest.mark.parametrize("ground", [{"hexsides": "river,0301 0302"}, {"hexes": "0302,lake"}])
def test_what_guns_alone_fire_over_may_help_the_defender(ground):
    units = {"g": "3-3 artillery @0301", "h": "3-3 artillery @0305", "a": "4-4 @0403", "r": "3-4 @0303"}
    game = drill(
        'artillery.guns = "artillery"; artillery.hindered_by = "river, lake"', **ground, **units
    ).fight()
    defences = [game.strengths(f"0303 with {party}")[1] for party in ("g", "h", "g, h", "g, a")]
    assert defences == [6, 3, 3, 3]


@pytest.mark.parametrize(
    ("rule", "defence", "column"), [("", 6, "1:1"), ('artillery.hindrance = "2L"', 3, "1:2")]
)
def test_a_game_says_what_hindered_guns_suffer(rule, defence, column):
    rules = f'artillery.guns = "artillery"; artillery.hindered_by = "lake"; {rule}'
    game = drill(rules, hexes="0302,lake", g="6-3 artillery @0301", r="3-4 @0303").fight()
    assert (game.strengths("0303"), game.column("0303")) == ((6, defence), column)


def test_terrain_may_pick_another_line_of_headings():
    charts = DIFFERENCES | terrain("Town,1,line Town")
    for hexes, column in (("0403,town", 2), ("0505,town", 3)):
        game = drill('combat.odds = "difference"', more=charts, hexes=hexes, a="5-4 @0303", r="2-4 @0403")
        assert game.fight("0403").state.attacks[0].column == column


@pytest.mark.parametrize(("fractions", "total"), [("kept", 3), ("dropped", 2), ("rounded up", 4)])
def test_halves(fractions, total):
    game = drill(
        f'combat.attacking = "x1/2"; combat.fractions = "{fractions}"',
        a="3-4 @0303",
        b="3-4 @0304",
        r="1-4 @0403",
    )
    assert game.fight().strengths("0403") == (total, 1)


def test_a_hexside_counts_when_all_or_any_cross_it_or_unit_by_unit():
    units = {"hexsides": "stream,0303 0403", "b": "4-4 @0304"} | DUEL
    game = drill(**units).fight()
    assert (game.strengths("0403 with a"), game.strengths("0403 with a, b")) == ((4, 4), (8, 2))
    assert drill('combat.hexsides = "any"', **units).fight().strengths("0403") == (8, 4)
    assert drill(more=terrain("Stream,+1,attack x1/2"), **units).fight().strengths("0403") == (6, 2)


def test_a_benefit_may_be_for_one_side():
    for side, column in (("Red", "1:1"), ("Blue", "2:1")):
        forts = chart("terrain", f"Terrain,Move,Combat,Combat: {side}; Clear,1,-,-; Fort,1,-,1L")
        assert drill(more=forts, hexes="0403,fort", **DUEL).fight().column("0403") == column


def test_the_die_is_modified_and_read_at_the_tables_ends():
    game = drill(more=terrain("Woods,2,die +2"), hexes="0403,woods", **DUEL).fight()
    assert game.work_out_odds("0403").outcomes[-1].chance == Fraction(1, 2)
    assert "rolls 5+2 = 7: DE" in game.fight("0403", 5).log


@pytest.mark.parametrize(
    ("dice", "rows", "chance"),
    [("2d6", ("2-11", "12"), Fraction(1, 36)), ("1d10-1", ("0-8", "9"), Fraction(1, 10))],
)
def test_other_dice(dice, rows, chance):
    game = drill(
        f'combat.dice = "{dice}"', more=chart("combat", "Roll,1:1; {},-; {},DE".format(*rows)), **DUEL
    ).fight()
    assert game.work_out_odds("0403").outcomes[-1].chance == chance
    game.fight("0403", 12 if dice == "2d6" else 10)
    assert game.at("r") == "eliminated"


def test_beyond_the_table():
    weak, strong = {"a": "1-4 @0303", "r": "3-4 @0403"} | ARMY, {"a": "5-4 @0303", "r": "1-4 @0403"}
    drill('combat.below = "forbidden [4]"', **weak).fight().refuses(
        "4", "attack 0403", unless=drill(**weak).fight()
    )
    futile = drill('combat.below = "no effect"', **weak).fight("0403")
    assert (futile.asked, futile.at("a"), "no effect" in futile.log) == ([], "0303", True)
    assert drill('combat.above = "DE"', **strong).fight("0403").at("r") == "eliminated"
    assert drill('combat.above = "DE"', **strong | {"a": "4-4 @0303"}).fight("0403").asked


def test_the_attacker_may_choose_worse_odds():
    game = drill('combat.worse_odds = "yes"', **DUEL).fight()
    drill(**DUEL).fight().refuses("combat", "attack 0403 at 1:1", "may not choose", unless=game)
    game.refuses("combat", "attack 0403 at 3:1", "2:1 or a worse", unless="attack 0403 at 1-2")
    assert (game.do("attack 0403 at 1-1"), game.asked) == (
        "attack 0403 with a at 1:1",
        ["Attack on 0403 at 1:1"],
    )


def test_an_automatic_victory_lifts_a_zone_in_the_movement_phase():
    rules, units = (
        'combat.automatic_victory = "7:1 [13]"',
        {"b": "1-4 @0302", "r": "1-4 @0403", "s": "1-4 @0203"},
    )
    game = drill(rules, a="7-4 @0303", **units)
    drill(rules, a="6-4 @0303", c="1-1 @0202", **units).refuses(
        "13", "attack 0403 with a", "takes 7:1", unless=game
    )
    game.do("attack 0403 with a", "move b to 0402 0403 0304")
    game.fight().refuses("13", "attack 0203 with a", "automatic victory", unless="attack 0203 with b")


def test_an_automatic_victory_may_leave_its_victim_until_the_combat_phase():
    units = {"a": "7-4 @0303", "b": "7-4 @0302", "r": "1-4 @0403"}
    rules = 'combat.automatic_victory = "7:1"; combat.victim_removed = "{} [13]"'
    game, prompt, unfought = (
        drill(rules.format(it), **units) for it in ("combat phase", "at once", "at once")
    )
    for it in (game, prompt):
        it.do("attack 0403 with a")
    game.refuses("movement", "move b to 0402 0403", "the enemy is there", unless=prompt)
    unfought.refuses("zones", "move b to 0402 0503 0504", unless=game)
    for it in (game, unfought):
        it.do("move b to 0402")
    game.refuses("13", "attack 0403 with b", "already been won", unless=unfought)
    assert (game.dead, game.facts()["Beaten, with no zone"]) == (set(), "r")
    game.do("end")
    assert (game.dead, game.state.beaten) == ({"r"}, [])


def test_a_victim_goes_as_the_turn_ends_if_no_combat_phase_follows():
    rules = 'combat.automatic_victory = "7:1"; combat.victim_removed = "combat phase"'
    game = drill(f'{rules}; [[phases]]; kind = "movement"', a="7-4 @0303", r="1-4 @0403")
    game.do("attack 0403 with a")
    assert not game.dead
    assert game.to_phase("red", "movement").dead == {"r"}


def test_a_barrage_wins_no_automatic_victory():
    rules = 'combat.automatic_victory = "7:1"; artillery.guns = "artillery"; artillery.own_table = "yes"'
    units = {"g": "1-4 artillery @0401", "a": "7-4 @0303", "r": "1-4 @0403"}
    game = drill(rules, more=chart("barrage", "Die,1; 1-6,DR"), **units)
    game.refuses("combat", "attack 0403 with g", "takes 7:1", unless="attack 0403 with a")


# Overruns

OVERRUN = 'overrun.by = "armour"'
CHARGE = {"a": "4-4 armour @0301", "r": "2-4 @0304"}


def test_an_overrun_ends_a_move_with_an_attack():
    game = drill(f'{OVERRUN}; overrun.effect = "x1/2"', **CHARGE)
    assert game.column("overrun 0304 with a") == "1:1"
    assert game.do("overrun 0304 with a") == "overrun 0304 with a via 0302 0303"
    game.dice(DE)
    game.do("advance a")
    assert (game.at("a"), game.step.kind) == ("0304", "movement")


@pytest.mark.parametrize(
    ("strict", "lax", "units", "rule"),
    [
        ('overrun.by = "Red"', OVERRUN, CHARGE, "overrun"),
        (f"{OVERRUN}; overrun.cost = 3", OVERRUN, CHARGE, "movement"),
        (
            f'{OVERRUN}; overrun.into = "town"',
            f'{OVERRUN}; overrun.into = "clear"',
            CHARGE | {"hexes": "0808,town"},
            "overrun",
        ),
        (OVERRUN, f'{OVERRUN}; overrun.from_zone = "yes"', CHARGE | {"a": "4-4 armour @0303"}, "overrun"),
    ],
)
def test_what_an_overrun_needs(strict, lax, units, rule):
    drill(strict, **units).refuses(rule, "overrun 0304 with a", unless=drill(lax, **units))


# Guns

GUNS = 'artillery.guns = "artillery"'
BATTERY = {"g": "3-3 artillery @0301", "r": "3-4 @0303"} | ARMY


@pytest.mark.parametrize(
    ("strict", "lax", "units", "words"),
    [
        ("", 'artillery.range = "2-3"', BATTERY | {"g": "3-3 artillery @0306"}, "its range is 2"),
        ('artillery.blocked_by = "woods"', "", BATTERY | {"hexes": "0302,woods"}, "cannot see past 0302"),
        ('artillery.alone = "no"', "", BATTERY, "may not attack alone"),
        ("", 'artillery.in_contact = "may fire"', BATTERY | {"s": "1-4 @0201"}, "in contact"),
        (
            'zones.not_across = "river"',
            'zones.not_across = "river"; artillery.over_closed = "yes"',
            BATTERY | {"g": "3-3 artillery @0302", "hexsides": "river,0302 0303"},
            "is 1 away",
        ),
    ],
)
def test_what_a_gun_needs(strict, lax, units, words):
    game, twin = (drill(f"{GUNS}; {rules}", **units).fight() for rules in (strict, lax))
    game.refuses("artillery", "attack 0303 with g", words, unless=twin)


def test_sight_along_a_hexside_is_blocked_only_by_both_hexes():
    units, rules = BATTERY | {"g": "3-3 artillery @0103"}, f'{GUNS}; artillery.blocked_by = "woods"'
    game, twin = (drill(rules, hexes=f"{hexes},woods", **units).fight() for hexes in ("0202 0203", "0202"))
    game.refuses("artillery", "attack 0303 with g", "cannot see", unless=twin)


def test_a_range_and_strengths_on_the_counter():
    rules = (
        f'{GUNS}; artillery.range = "printed"; counters.factors.artillery = "barrage-fire-range-defence-move"'
    )
    game = drill(rules, g="6-2-4-1-7 artillery @0307", h="6-2-3-1-7 artillery @0703", r="3-4 @0303").fight()
    game.refuses("artillery", "attack 0303 with h", unless="attack 0303 with g")
    assert game.strengths("0303 with g") == (6, 3)


def test_guns_add_to_an_attack_within_their_limits():
    units = BATTERY | {"h": "3-3 artillery @0503", "a": "4-4 @0304", "s": "1-4 @0203"}
    game = drill(f"{GUNS}; {SEVERAL}", **units).fight()
    assert game.strengths("0303 with a, g, h") == (10, 3)
    drill(f"{GUNS}; artillery.most = 1", **units).fight().refuses(
        "artillery", "attack 0303 with a, g, h", unless=game
    )
    one_hex = drill(f'{GUNS}; {SEVERAL}; artillery.several_hexes = "no"', **units).fight()
    one_hex.refuses("artillery", "attack 0303 0203 with a, g", unless=game)


def test_guns_at_range_suffer_nothing_but_may_retreat():
    assert drill(GUNS, **BATTERY).fight("0303 with g", 1).at("g") == "0301"
    assert "AR, no effect" in drill(GUNS, **BATTERY).fight("0303 with g", AR).log
    game = drill(f'{GUNS}; artillery.may_retreat = "yes"', **BATTERY).fight("0303 with g", AR)
    assert "hold" in [option.order for option in game.options()]
    game.do("retreat g to 0201")
    assert game.at("g") == "0201"


def test_guns_alone_may_get_only_some_results():
    rules = f'{GUNS}; artillery.alone_results = "DR"'
    assert drill(rules, **BATTERY).fight("0303 with g", DE).at("r") == "0303"
    assert drill(rules, a="1-4 @0304", **BATTERY).fight("0303 with a, g", DE).at("r") == "eliminated"


def test_a_barrage_has_its_own_table_and_leaves_the_hex_open_to_attack():
    table = chart("barrage", "Die,1,3+; 1-5,-,-; 6,-,DG")
    units = BATTERY | {"h": "3-3 artillery @0503", "a": "4-4 @0304"}
    game = drill(
        f'{GUNS}; artillery.own_table = "yes"', more=table, results={"DG": "defender is disrupted"}, **units
    )
    game.fight().refuses("artillery", "attack 0303 with a, g", "by themselves", unless="attack 0303 with h")
    game.fight("0303 with g", 6).refuses(
        "artillery", "attack 0303 with h", "fired on", unless="attack 0303 with a"
    )
    assert game.marked("disrupted") == {"r"}


def test_guns_fire_in_defence_once_a_turn():
    rules, units = f'{GUNS}; artillery.defensive_fire = "yes"', TWO_ON_TWO | {"w": "2-3 artillery @0603"}
    game = drill(rules, **units).fight("0403 with b")
    assert game.deciding == "red"
    game.refuses("artillery", "support s", "not a gun", unless="support w")
    declined = game.copy()
    declined.do("hold")
    game.do("support w")
    assert (declined.asked, game.asked) == (["Attack on 0403 at 2:1"], ["Attack on 0403 at 1:1"])
    game.dice(NOTHING)
    assert game.fight("0402 with a").asked == ["Attack on 0402 at 2:1"]
    assert drill(rules, options={}, **units).fight("0403 with b").asked == ["Attack on 0403 at 1:1"]


# Air points


@pytest.mark.parametrize(("effect", "column"), [("strength +1", "3:1"), ("1R", "4:1")])
def test_air_points_help_an_attack(effect, column):
    game = drill(f'air.points = {{ Blue = 3 }}; air.effect = "{effect}"', **DUEL).fight()
    assert "attack 0403 with a air 2" in [option.order for option in game.unit_options(["a"]).options]
    assert game.fight("0403 air 2").asked == [f"Attack on 0403 at {column}"]
    assert game.state.air == {"blue": 1}


@pytest.mark.parametrize(
    "limit",
    ["air.points = 1", "air.points = 2; air.most = 1", 'air.points = 2; air.where = "within 2 of 0909"'],
)
def test_the_limits_on_air_points(limit):
    drill(limit, **DUEL).fight().refuses(
        "air", "attack 0403 air 2", unless=drill("air.points = 2", **DUEL).fight()
    )


def test_air_points_may_be_rolled_and_saved():
    for saved, points in (("yes", 7), ("no", 4)):
        game = drill(f'rolls.air = "1d6"; air.points.Blue = "air roll"; air.saved = "{saved}"')
        game.dice(3)
        game.do("end", "end")
        game.dice(4)
        assert game.state.air == {"blue": points}
