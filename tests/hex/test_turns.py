"""The sequence of play, special rules, supply, arrivals, replacements, victory and declared rules."""

import pytest

from pbem.engine.orders import BadOrder
from pbem.engine.packs import BadPack
from pbem.rules.hex.design.switches import Air, Losses
from tests.hex.drill import DE, NOTHING, checked, drill

DUEL = {"a": "4-4 @0303", "r": "2-4 @0403"}


def phases(*entries):
    return "".join(f"; [[phases]]; {entry}" for entry in entries)


def names(game, count):
    """Of the next phases that are played."""
    played = []
    for _ in range(count):
        played.append(game.phase.name.removesuffix(" Phase"))
        game.do("end")
    return played


def finished(game):
    while not game.winner:
        game.do("end")
    return game


def test_each_side_plays_the_list_in_turn():
    rules = 'game.first = "Red"; game.labels = "dawn, noon"' + phases(
        'kind = "movement"; name = "Tank"; side = "Blue"; when = "not turn 1"', 'kind = "movement"'
    )
    game = drill(rules)
    assert names(game, 5) == ["Red Movement", "Blue Movement", "Red Movement", "Blue Tank", "Blue Movement"]
    assert "Turn 2 (noon) begins" in game.log


def test_a_list_that_names_every_side_is_played_as_it_stands():
    entries = (
        f'kind = "{kind}"; side = "{side}"' for kind in ("movement", "combat") for side in ("Blue", "Red")
    )
    assert names(drill(phases(*entries), **DUEL), 4) == [
        "Blue Movement",
        "Red Movement",
        "Blue Combat",
        "Red Combat",
    ]


def test_a_phase_may_be_for_some_units_and_have_its_own_switches():
    rules = phases(
        'kind = "movement"; units = "armour"; rule = "4.2"; movement.pace = "x2"',
        'kind = "movement"; name = "Main"',
    )
    game = drill(rules, a="4-2 armour @0301", b="4-2 @0501")
    game.refuses("4.2", "move b to 0502", "is for armour", unless="move a to 0305")
    game.do("end")
    game.refuses("movement", "move a to 0305", unless="move b to 0502")


def test_a_recovery_phase_takes_a_marker_off():
    rules = phases('kind = "movement"', 'kind = "combat"', 'kind = "recovery"')
    game = drill(rules, results={"DE": "defender is disrupted"}, **DUEL).fight("0403", DE)
    assert game.to_phase("red", "combat").marked("disrupted") == {"r"}
    assert game.to_phase("blue", "movement", 2).marked("disrupted") == set()


def test_night_bars_combat_and_entering_zones():
    rules = (
        '[[special]]; name = "night"; rule = "10.2"; when = "turn 2"; '
        'zones.entering = "never"; combat.attackers = "none"'
    )
    game = drill(rules, b="4-4 @0502", **DUEL)
    day = game.copy()
    game.to_phase("blue", "movement", 2).refuses("10.2", "move b to 0503", "(night)", unless=day)
    assert names(game, 4) == ["Blue Movement", "Red Movement", "Blue Movement", "Blue Combat"]


def test_mud_by_a_roll_slows_and_halves():
    rules = 'rolls.weather = "1d6"; conditions.mud = "weather roll at least 5"; [[special]]; when = "mud"; '
    rules += 'movement.allowance = 1; movement.flat_cost = 1; combat.attacking = "x1/2"'
    mud, dry = (drill(rules, hexes="0302,woods", **DUEL) for _ in range(2))
    mud.dice(5)
    dry.dice(4)
    mud.refuses("movement", "move a to 0302 0301", unless=dry)
    assert (mud.cost("a", "0302"), mud.facts()["In force"]) == (1, "mud")
    assert (mud.fight().column("0403"), dry.fight().column("0403")) == ("1:1", "2:1")


def test_a_tally_sets_off_a_special_rule_for_good():
    rules = (
        'conditions.shaken = "once Red in 0403 at most 0"; '
        '[[special]]; when = "shaken"; combat.attacking.Blue = "1R"'
    )
    game = drill(rules, b="4-4 @0707", s="2-4 @0708", t="1-4 @0503", **DUEL).fight()
    assert game.column("0708") == "2:1"
    game.fight("0403", DE).do("hold")
    assert game.column("0708") == "3:1"
    game.to_phase("red", "movement").do("move t to 0403")
    assert game.state.true == ["shaken"]


def test_a_scenario_overrides_the_game():
    scenario = (
        '[setup]\na = "0505, reduced"\nRed = "absent"\nred = "0909"\n[game]\nturns = 1\n[stacking]\nlimit = 2'
    )
    game = drill(more={"scenarios/1.toml": scenario}, a="4-4/2-4 @0303", b="4-4 @0504", r="1-1 @0101")
    assert (game.at("a"), game.losses("a"), "r" in game.forces.counters) == ("0505", 1, False)
    game.do("move b to 0505", "end", "end")
    assert game.winner == "draw"


@pytest.mark.parametrize(
    ("phrase", "units"),
    [
        ("Blue cavalry", "b"),
        ("CAVALRY or guards", "abr"),
        ("cavalry not guard", "b"),
        ("all except infantry, Red", "b"),
        ("reduced", "r"),
        ("friendly full strength not blue", ""),
        ("enemy attack-capable cavalry", "r"),
    ],
)
def test_naming_units(phrase, units):
    game = drill(
        f'losses.immune = "{phrase}"',
        a="4-4 infantry guard @0101",
        b="2-4 cavalry @0102",
        r="2-4/1-4 cavalry guard @0505, reduced",
    )
    assert "".join(game.get(Losses.immune, "blue").among(game, "blue")) == units


@pytest.mark.parametrize(
    ("phrase", "hexes"),
    [
        ("0101 0102, Prize", "0101 0102 0901"),
        ("0101-0202 except woods", "0101 0201 0202"),
        ("north edge that is within 1 of 0401", "0301 0401 0501"),
        ("next to Red that is south edge", "0809 0909"),
        ("stars that are held by Red", "0901"),
        ("road", "0505 0506"),
    ],
)
def test_naming_places(phrase, hexes):
    rules = f'places.here = "{phrase}"; holding.at_start.Red = "anywhere"; air.where = "here"'
    game = drill(rules, hexes="0102,woods", routes="road,0505 0506")
    assert " ".join(game.map.in_order(game.get(Air.where, "blue").find(game, "blue"))) == hexes


# Supply

SOURCE = 'supply.sources.Blue = "0301"'
LANE = {"hexes": "0201-0208 0401-0408 0309,lake", "a": "4-4 @0306"}


@pytest.mark.parametrize(
    ("cut", "open", "more"),
    [
        ("supply.length = 4", "supply.length = 5", {}),
        ("supply.length = 1", 'supply.length = 1; supply.roads = "road"', {"routes": "road,0301-0305"}),
        (
            'supply.length = 1; supply.roads = "road"; supply.road_length = 3',
            'supply.length = 1; supply.roads = "road"; supply.road_length = 4',
            {"routes": "road,0301-0305"},
        ),
        ('supply.blocked_by = "0303"', 'supply.blocked_by = "0306"', {}),
        (
            "",
            'zones.supply = "allowed"',
            {"hexes": "0201-0208 0401-0402 0404-0408 0309,lake", "r": "1-1 @0403"},
        ),
        (
            "",
            'zones.friends_cancel = "supply"',
            {
                "hexes": "0201-0208 0401-0402 0404-0408 0309,lake",
                "r": "1-1 @0403",
                "b": "1-1 @0303",
                "c": "1-1 @0304",
            },
        ),
    ],
)
def test_a_line_of_supply(cut, open, more):
    games = (drill(f"{SOURCE}; {rules}", **LANE | more) for rules in (cut, open))
    assert ["a" in game.marked("unsupplied") for game in games] == [True, False]


@pytest.mark.parametrize(("length", "lacking"), [(4, {"a"}), (5, set())])
def test_a_class_may_trace_a_path_of_its_own(length, lacking):
    rules = f'paths.fuelled = {{ sources = "0301", length = {length} }}; supply.path.armour = "fuelled"'
    game = drill(f"{SOURCE}; {rules}", **LANE | {"a": "4-4 armour @0306", "b": "4-4 @0307"})
    assert game.marked("unsupplied") & {"a", "b"} == lacking


@pytest.mark.parametrize(("zones", "points"), [("barred", 0), ("allowed", 1)])
def test_a_path_may_serve_victory_alone(zones, points):
    path = f'paths.linked = {{ sources = "0301", zones = "{zones}", side = "Blue", rule = "17.3" }}'
    lane = LANE | {"hexes": "0201-0208 0401-0402 0404-0408 0309,lake", "r": "1-1 @0403"}
    game = drill(f'{path}; [[points]]; for = "a in linked"', **lane)
    assert (game.points("blue"), game.marked("unsupplied")) == (points, set())
    assert ["0306" in it.hexes for it in game.areas() if it.name == "linked (Blue)"] == [bool(points)]
    assert game.rules[0].summary.startswith(
        'A hex is "linked" if the Blue side can trace from it any distance'
    )


def test_a_path_may_lead_to_an_earlier_one():
    rules = (
        'paths.railhead = { sources = "0301", length = 2 }; '
        'paths.fed = { sources = "friendly hq that is railhead", length = 3 }; supply.path.a = "fed"'
    )
    games = (drill(rules, h=f"1-4 hq @{hex}", **LANE) for hex in ("0304", "0303"))
    assert [game.marked("unsupplied") for game in games] == [{"a"}, set()]


def test_a_zone_cannot_depend_on_a_path_that_it_blocks():
    with pytest.raises(BadPack, match="cannot depend on supply"):
        checked('paths.fed.sources = "0301"; zones.not_into = "fed"')
    checked('paths.fed.sources = "0301"; movement.closed = "fed"')


def test_a_unit_may_be_the_source():
    game = drill(
        'supply.sources.Blue = "friendly hq"; supply.length = 2',
        a="4-4 @0303",
        b="4-4 @0308",
        h="1-4 hq @0301",
    )
    assert game.marked("unsupplied") == {"b", "blue"}


@pytest.mark.parametrize(
    ("tested", "marks"), [("each phase", [1, 1, 1]), ("supply phase", [0, 1, 1]), ("own turn", [0, 0, 1])]
)
def test_when_supply_is_tested(tested, marks):
    sequence = phases('kind = "movement"', 'kind = "movement"; name = "Second"', 'kind = "supply"')
    game = drill(f'{SOURCE}; supply.length = 5; supply.tested = "{tested}"{sequence}', **LANE)
    game.do("move a to 0307", "end")
    found = ["a" in game.marked("unsupplied")]
    found.append("a" in game.to_phase("red", "movement").marked("unsupplied"))
    assert [*found, "a" in game.to_phase("blue", "movement", 2).marked("unsupplied")] == marks


def test_lack_of_supply_weakens_and_then_kills():
    rules = (
        f'{SOURCE}; supply.length = 1; supply.dies_after = {{ a = 2 }}; combat.attacking.unsupplied = "x1/2"'
    )
    game = drill(rules, **DUEL)
    assert game.fight().strengths("0403") == (2, 2)
    assert game.to_phase("blue", "movement", 2).at("a") == "0303"
    assert game.to_phase("red", "movement", 2).at("a") == "eliminated"


def test_an_attack_uses_up_a_supply_counter():
    rules = 'counters.non_combat = "supply"; supply.counters = "supply [14]"; supply.counter_range = 2'
    far = {"d": "0-4 supply @0306", "b": "1-4 @0402"} | DUEL
    game = drill(rules, d="0-4 supply @0301", **DUEL).fight()
    drill(f'{rules}; supply.needed_from = "1:1"', **far).fight().refuses(
        "14", "attack 0403 with a", unless="attack 0403 with b"
    )
    game.fight("0403", NOTHING).do("end")
    assert (game.at("d"), game.state.lost) == ("eliminated", {})


# Set-up and reinforcements


def test_units_set_up_in_their_zones_in_order():
    game = drill(
        'game.sets_up_first = "Blue"', a="4-4 @within 1 of 0303", b="4-4 @0101 0102", r="4-4 @east edge"
    )
    game.refuses("set-up", "place a at 0305", "within 1 of 0303", unless="place a at 0304")
    game.refuses("set-up", "end", "must still be placed", unless=drill())
    game.do("auto", "end")
    assert (game.phase.name, drill(a="4-4 @0101 0102", r="4-4 @east edge").phase.side) == (
        "Red Set-up",
        "red",
    )


def test_a_unit_whose_hexes_the_enemy_has_taken_stays_out():
    game = drill(a="4-4 @0101 0102", b="4-4 @0101 0102", r="4-4 @0101 0303")
    game.do("place r at 0101", "end", "place a at 0102", "end")
    assert (game.at("b"), game.state.turn) == ("setup", 1)


def test_a_game_in_which_nobody_can_act_still_stops_to_ask():
    game = drill("movement.allowance = 0")
    assert (game.state.turn, [option.order for option in game.options()]) == (2, ["end movement"])


DUE = {"a": "4-3 @turn 1: 0301 0501", "b": "4-3 @turn 1: 0301 0501", "hexes": "0301,woods"}


def test_a_reinforcement_enters_on_its_turn_and_hexes():
    game = drill(c="4-4 @turn 2: west edge", **DUE)
    game.refuses("reinforcements", "place a at 0401", "0301 0501", unless="place a at 0301")
    game.refuses(
        "reinforcements", "place c at 0101", "not due", unless=game.copy().to_phase("blue", "movement", 2)
    )


@pytest.mark.parametrize(
    ("rules", "left"),
    [
        ("", [1, 1]),
        ("reinforcements.cost = 0", [3, 3]),
        ("reinforcements.cost = 1; reinforcements.column = 1", [2, 1]),
        ("reinforcements.cost = 0; reinforcements.allowance = 2", [2, 2]),
    ],
)
def test_what_entry_costs(rules, left):
    game = drill(f"stacking.limit = 2; {rules}", **DUE)
    game.do("place a at 0301", "place b at 0301")
    assert [game.allowance(id) / 120 for id in "ab"] == left


@pytest.mark.parametrize(
    ("hexes", "left"), [("nowhere", [2, 2, 2]), ("0301 0501", [2, 2, 1]), ("north edge", [2, 1, 0])]
)
def test_several_entry_hexes_may_share_a_column(hexes, left):
    rules = f'reinforcements.column = 1; reinforcements.one_column = "{hexes}"'
    game = drill(rules, **dict.fromkeys("abc", "4-3 @turn 1: north edge"))
    game.do("place a at 0301", "place b at 0401", "place c at 0501")
    assert [game.allowance(id) / 120 for id in "abc"] == left


@pytest.mark.parametrize(
    ("strict", "lax", "more", "order"),
    [
        ('zones.entry = "barred"', "", {"r": "1-1 @0302"}, "place b at 0301"),
        (
            "",
            'reinforcements.blocked = "nearest"',
            {"r": "1-1 @0301", "b": "4-3 @turn 1: 0301"},
            "place b at 0201",
        ),
        ('reinforcements.empty_hex = "yes"', "", {}, "place b at 0501"),
        ("reinforcements.most = 1", "reinforcements.most = 2", {}, "place b at 0301"),
        ('reinforcements.may_wait = "no"', "", {}, "end"),
    ],
)
def test_what_bars_an_entry_or_a_delay(strict, lax, more, order):
    games = [drill(f"stacking.limit = 2; {rules}", **DUE | more) for rules in (strict, lax)]
    for game in games:
        game.do("place a at 0501")
    games[0].refuses("reinforcements", order, unless=games[1])


def test_a_unit_may_arrive_by_a_roll_at_a_held_port_in_its_own_phase():
    rules = 'rolls.convoy = "1d6"' + phases('kind = "reinforcement"', 'kind = "movement"')
    units = {
        "a": "4-4 @convoy roll at most 2: town that is held",
        "b": "4-4 @0303",
        "hexes": "0303 0505,town",
    }
    lucky, unlucky = (drill(f"stacking.limit = 2; {rules}", **units) for _ in range(2))
    lucky.dice(2)
    unlucky.dice(3)
    lucky.refuses("reinforcements", "place a at 0505", unless="place a at 0303")
    assert (lucky.step.kind, unlucky.step.kind) == ("reinforcement", "movement")


# Replacements

DEPOT = 'replacements.rebuilt_at = "north edge"' + phases('kind = "replacement"', 'kind = "movement"')
WORN = {"a": "6-4/2-4 @0303, reduced", "b": "4-4/3-4 cavalry @eliminated", "c": "1-4/1-4 @0505, reduced"}


def test_replacements_restore_a_step_or_rebuild_a_unit():
    game = drill(f"replacements.points = 2; {DEPOT}", **WORN)
    game.refuses("replacements", "replace b at 0102", "north edge", unless="replace b at 0101")
    before = game.copy()
    game.do("replace b at 0101")
    game.refuses("replacements", "replace b", "in this phase", unless="replace a")
    game.do("replace a")
    game.refuses("replacements", "replace c", "0 are left", unless=before)
    assert (game.at("b"), game.losses("b"), game.losses("a")) == ("0101", 1, 0)


@pytest.mark.parametrize(
    "limit",
    [
        'replacements.counted_in = "strength"',
        'replacements.to = "not a"',
        'replacements.restored_at = "supplied"; supply.sources = "0505"; supply.length = 1',
    ],
)
def test_the_limits_on_replacements(limit):
    game, twin = (drill(f"replacements.points = 3; {rules}; {DEPOT}", **WORN) for rules in (limit, ""))
    game.refuses("replacements", "replace a", unless=twin)


def test_replacements_may_be_saved():
    for saved, points in (("yes", 2), ("no", 1)):
        game = drill(f'replacements.points = 1; replacements.saved = "{saved}"; {DEPOT}', **WORN)
        assert game.to_phase("blue", "replacement", 2).state.replacements["blue"] == points


# Victory


def test_a_hex_is_held_by_the_last_to_enter_or_by_who_is_there():
    for by, winner in (("last to enter", "blue"), ("occupying", "red")):
        game = drill(f'holding.by = "{by}"; holding.at_start.Red = "Prize"', a="4-4 @0902")
        game.do("move a to 0901 0801")
        assert finished(game).winner == winner


def test_a_tie_is_a_draw_unless_a_side_wins_it():
    assert (finished(drill()).winner, finished(drill('game.tie = "Red"')).winner) == ("draw", "red")


@pytest.mark.parametrize(
    ("points", "scores"),
    [
        ('for = "enemy strength lost"; each = 3', (6, 0)),
        ('for = "Red steps lost"; side = "Red"; each = -1', (0, -2)),
        ('for = "friendly strength in 0101-0505"; scored = "each turn"', (12, 0)),
        ('for = "10"; side = "Blue"; when = "r eliminated"', (10, 0)),
        ('for = "10"; side = "Blue"; when = "a eliminated"', (0, 0)),
        ('for = "hexes in 0303 0909 that are held"', (1, 1)),
    ],
)
def test_points(points, scores):
    game = drill(f"[[points]]; {points}", a="4-4 @0303", r="2-4/1-4 @0403").fight("0403", DE)
    game.do("hold")
    assert tuple(map(finished(game).points, game.sides)) == scores


@pytest.mark.parametrize(
    ("tested", "turn", "phase"),
    [
        ('tested = "at once"', 1, "blue"),
        ('tested = "each turn"', 1, "red"),
        ("turns_running = 2", 2, "red"),
        ("", 3, "red"),
    ],
)
def test_when_a_victory_is_tested(tested, turn, phase):
    game = drill(
        f'[[victory]]; winner = "Blue"; name = "Decisive"; when = "Blue holds Prize"; {tested}', a="4-4 @0902"
    )
    game.do("move a to 0901")
    assert (finished(game).state.turn, game.phase.side) == (turn, phase)
    assert game.node().reason == "Decisive: Blue holds Prize."


@pytest.mark.parametrize(
    ("when", "winner"),
    [
        ("Blue holds 0303 and 0109", "blue"),
        ("Blue holds 0303 and Prize", "draw"),
        ("Blue holds Prize or 0303", "blue"),
        ("Blue holds Prize or turn 3 and not Red holds 0909", "draw"),
        ("turn 3 or turn 1 and turn 2", "blue"),
    ],
)
def test_conditions_are_joined_as_in_english(when, winner):
    assert finished(drill(f'[[victory]]; winner = "Blue"; when = "{when}"', a="4-4 @0303")).winner == winner


def test_bands_of_a_ratio_and_a_draw():
    for score, winner in ((10, "blue"), (9, "draw")):
        rules = f'[[points]]; side = "Blue"; for = {score}; [[points]]; side = "Red"; for = 4; '
        rules += (
            '[[victory]]; winner = "Blue"; '
            'when = "Blue points at least 2.5 times Red points"; [[victory]]; winner = "draw"'
        )
        assert finished(drill(rules)).winner == winner


# Declared rules

ODD = '[[declared]]; name = "Odd rule"; rule = "12.1"; side = "Blue"; units = "not r"; where = "0101-0505"; '
EVERYTHING = 'may = "move, eliminate, reduce, restore, mark, unmark, roll, score"'


def test_a_declared_order_is_signed_and_shown_as_declared():
    game = drill(ODD + EVERYTHING, s="2-4/1-4 @0707", **DUEL)
    applied = game.order("declare ODD-RULE move a to 505: by boat")
    assert applied.order == "declare odd-rule move a to 0505: by boat"
    assert [(event.declared, "Odd rule (12.1)" in event.text) for event in applied.events] == [(True, True)]
    for deed in ("reduce s", "mark s as disrupted", "mark 0101 as disrupted", "score 3", "roll"):
        game.do(f"declare odd-rule {deed}")
    game.dice(4)
    assert (game.losses("s"), game.marked("disrupted"), game.points("blue"), len(game.marks())) == (
        1,
        {"s"},
        3,
        1,
    )
    for deed in ("restore s", "unmark s as disrupted", "unmark 0101 as disrupted", "eliminate a"):
        game.do(f"declare odd-rule {deed}")
    assert (game.losses("s"), game.marked("disrupted"), game.marks(), game.dead) == (0, set(), [], {"a"})
    assert [rule.number for rule in game.rules if rule.status == "declared"] == ["12.1"]


@pytest.mark.parametrize(
    "deed", ["eliminate a", "move r to 0505", "move a to 0606", "move a to 0403", "move a to 0101"]
)
def test_a_declared_order_keeps_within_its_rule(deed):
    game = drill(f'{ODD}may = "move"', hexes="0101,lake", **DUEL)
    game.refuses("12.1", f"declare odd-rule {deed}", unless="declare odd-rule move a to 0505")


def test_a_declared_rule_has_its_side_and_its_time():
    game = drill(f'{ODD}when = "turn 1"', **DUEL)
    first = game.copy()
    game.to_phase("red", "movement").refuses("12.1", "declare odd-rule", "Blue side", unless=first)
    game.to_phase("blue", "movement", 2).refuses("12.1", "declare odd-rule", "turn 1", unless=first)
    with pytest.raises(BadOrder, match="not an order"):
        drill().do("declare odd-rule")
