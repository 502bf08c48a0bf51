"""Each family plays whole games by the shared checks; and the manual's examples are sound rules."""

import copy
import random
import re
from functools import cache

import pytest
from msgspec.structs import replace

from pbem.engine.nodes import Decision
from pbem.rules.hex import GAME
from pbem.rules.hex.design.design import FAMILIES
from pbem.rules.hex.design.switches import SECTION_OF, SECTIONS, Artillery
from tests.games.random_play import RandomPlay
from tests.games.test_queries import QuestionedPlay
from tests.hex.drill import chart, checked, drill
from tests.needs import ROOT, on_demand
from tests.vassal.test_games import Play, mouse_at, outline, play_at_vassal
from tools import hex_switches

CODES = {
    "waterloo": "Ae Ar Dr Dr Ex De",
    "blue-and-gray": "Ae Ar Dr Dr Ex De",
    "moscow": "AL NE DR DRL EX DE",
    "westwall": "A2 Br D1 D2 D4 De",
    "standard-combat": "A1r1 A1 D1r1 A1D1 D1r2 D2r3",
    "afrika-korps": "AE AB2 DB2 DB2 EX DE",
}
EXTRAS = {
    "blue-and-gray": (
        'exit.hexes.Blue = "east edge"; [[points]]; for = "friendly exited"; [[points]]; for = "stars held"'
    ),
    "moscow": 'replacements.points = 1; replacements.rebuilt_at = { Blue = "west edge", Red = "east edge" }',
    "westwall": (
        'air.points.Blue = 3; exit.hexes = "north edge"; '
        'exit.returns_after = 1; [[declared]]; name = "Engineers"; may = "roll"'
    ),
    "standard-combat": (
        'supply.sources = { Blue = "west edge", Red = "east edge" }; '
        'retreat.toward = { Blue = "west edge", Red = "east edge" }'
    ),
    "afrika-korps": 'movement.bonus = 3; movement.bonus_roads = "road"; counters.non_combat = "artillery"',
}

FIRST_OR_ON_DEMAND = pytest.mark.parametrize(
    "family", [FAMILIES[0], *(pytest.param(family, marks=on_demand) for family in FAMILIES[1:])]
)


@cache
def family_pack(family):
    gun = "4-2-4-1-4" if family == "westwall" else "3-3"
    back = "/2-4" if family in ("moscow", "standard-combat") else ""
    headings = "-2,0,+2,+5" if family == "westwall" else "1:2,1:1,2:1,3:1"
    codes, first = CODES[family].split(), 2 if family == "standard-combat" else 1
    rows = (
        f"{first * (n + 1)},{','.join(codes[min(5, max(0, n + shift))] for shift in (-1, 0, 0, 1))}"
        for n in range(6)
    )
    units = {id: f"5-4{back} @03{row:02}" for row, id in enumerate("abcd", 3)}
    units |= {id: f"4-4{back} @05{row:02}" for row, id in enumerate("rstu", 3)}
    units |= {
        "g": f"{gun} artillery @0204",
        "w": f"{gun} artillery @0605",
        "v": f"3-4{back} @within 1 of 0705",
    }
    units |= {"e": f"6-6{back} armour exploit @turn 2: west edge"}
    return checked(
        f'game.family = "{family}"; holding.at_start.Red = "anywhere"; {EXTRAS.get(family, "")}',
        hexes="0505 0706,town,,1; 0402 0407,woods; 0604,lake",
        routes="road,0105 0205 0305 0405 0505 0605 0705",
        hexsides="river,0503 0402; river,0503 0403",
        more=chart("combat", "\n".join([f"Roll,{headings}", *rows])),
        **units,
    ).pack


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("games", [1, pytest.param(30, marks=on_demand)])
def test_random_games_end(family, games):
    for seed in range(games):
        assert RandomPlay(family_pack(family), "1", seed).play(5000), seed


SAMPLES = {
    "units": ["all", "none", "artillery", "not reduced", "armour, a, r", "disrupted"],
    "places": ["anywhere", "town", "next to enemy", "north edge", "west edge except held by enemy"],
    "an effect with no multiplier": ["1R", "die +1"],
    "an effect": ["x1/2", "1R", "die +1", "strength -2"],
    "kinds of terrain": ["road", "river"],
    "movement points": [0, 1, 3],
    "a number or a count": [2, "stars held"],
    "text": ["end column", "no effect"],
}


def any_value(chance, switch):
    shape = switch.form.shape
    samples = next((values for name, values in SAMPLES.items() if shape.startswith(name)), [])
    numbers = [1, 2, 3] if shape[0].isdigit() else []
    return chance.choice([*samples, *numbers, *re.findall("`(.*?)`", shape), switch.default])


@pytest.mark.parametrize("games", [2, pytest.param(100, marks=on_demand)])
def test_any_mixture_of_switches_is_played_to_its_end(games):
    played = 0
    for seed in range(20 * games):  # Many mixtures are refused.
        chance = random.Random(seed)
        pack = family_pack(chance.choice(FAMILIES))
        rules = copy.deepcopy(pack.data["rules"])
        free = [it for it in SECTION_OF if it.scope in ("unit", "side") and it is not Artillery.own_table]
        for switch in chance.sample(free, 30):
            name = next(name for name, it in SECTIONS[SECTION_OF[switch]].items() if it is switch)
            rules.setdefault(SECTION_OF[switch], {})[name] = any_value(chance, switch)
        pack = replace(pack, data={"rules": rules})
        if not GAME.pack_faults(pack):
            assert RandomPlay(pack, "1", seed).play(5000), seed
            played += 1
        if played == games:
            break
    assert played == games


@FIRST_OR_ON_DEMAND
def test_what_is_offered_is_what_happens(family):
    play = QuestionedPlay(family_pack(family))
    play.play(45)
    assert set(play.checked) >= {"reason", "move", "place", "odds"}


@FIRST_OR_ON_DEMAND
def test_a_game_is_played_in_vassal_with_no_typed_order(family):
    play, verbs = Play(family_pack(family), standing="off"), set()
    for _ in range(14):
        list(play.forced())
        if not isinstance(play.game.node(), Decision):
            break
        mouse = mouse_at(play.game)
        goal, typed = play_at_vassal(play.game, mouse, play.enclosure)
        assert not typed
        verbs |= {order.split()[0] for order in play.read(mouse.log())}
        assert outline(play.game) == outline(goal)
    assert verbs >= {"move", "attack"}


def test_the_built_in_player_goes_for_what_wins():
    for victory, place in (("Blue holds 0707", "0707"), ("Blue exited", "exited")):
        game = drill(f'exit.hexes = "0501"; [[victory]]; winner = "Blue"; when = "{victory}"', a="4-3 @0303")
        while not game.winner:
            game.do(game.suggest(None) if game.deciding == "blue" else "end")
        assert (game.winner, game.at("a")) == ("blue", place)


def test_the_page_of_switches_is_up_to_date():
    assert hex_switches.PAGE.read_text("utf-8") == hex_switches.page(), "run: python -m tools.hex_switches"


def test_the_manuals_examples_are_one_sound_game():
    manual = (ROOT / "docs" / "hex-rules.md").read_text("utf-8")
    terrain, results = re.findall(r"```csv\n(.*?)```", manual, re.DOTALL)
    rules = "\n".join(re.findall(r"```toml\n(.*?)```", manual, re.DOTALL))
    settings = (
        '[[sides]]\nid = "blue"\nname = "French"\n[[sides]]\n'
        'id = "red"\nname = "Allied"\n[map]\ncorners = ["0101", "0909"]'
    )
    texts = {
        "rules.toml": rules,
        "pack.toml": settings,
        "charts/terrain.csv": terrain,
        "charts/results.csv": results,
    }
    pack = checked(more=texts, hexes="0505,town,Ligny", routes="road,0101 0102", a="4-4 cavalry @0303").pack
    assert RandomPlay(pack, "1", 1).play(5000)
