"""Two published games that we did not write, as another engine transcribed and played them.

Set PBEM_VALOR to a checkout of github.com/DrEvil-TitaniumHelix/vsav-engine at 04a0e9d.
"""

import os
from collections import Counter
from pathlib import Path

import pytest
from msgspec.structs import replace

from pbem.app.packs import check_pack
from pbem.engine.pack import Unit
from pbem.rules.hex import GAME
from tests.hex import outside
from tests.hex.replay import Replay

GAMES = Path(os.environ.get("PBEM_VALOR", "/nowhere"), "games")

pytestmark = pytest.mark.skipif(not GAMES.is_dir(), reason="needs VALOR's folder: set PBEM_VALOR")

DOOMED = (
    "VALOR displaces a friend that has nowhere to go, and eliminates it; we eliminate the unit that retreats"
)
EXPLAINED = {
    "game1_claude_vs_policy": {
        212: "VALOR lets a second unit retreat before the displaced one has moved, and leaves three in a hex",
        542: "VALOR lets a chain of displacements come back to a hex that it has used",
        731: DOOMED,
    },
    "game2_claude_revised": {
        **dict.fromkeys((178, 232, 295, 355, 443, 490, 530, 557), DOOMED),
        448: "VALOR lets a reinforcement enter an enemy zone at night; our night bars that too",
        515: "VALOR looks to one side of a line of fire that runs between two hexes, and we to both",
        533: "VALOR stops a gun from firing once a unit that has attacked retreats into its hex",
    },
    "game3_fable_vs_champion": {},
}
"""By log and line."""


@pytest.fixture(scope="module")
def waterloo(tmp_path_factory):
    return check_pack(str(outside.waterloo(GAMES, tmp_path_factory.mktemp("waterloo")))).pack


@pytest.fixture(scope="module")
def chickamauga(tmp_path_factory):
    folder, faulty = outside.chickamauga(GAMES, tmp_path_factory.mktemp("chickamauga"))
    assert len(faulty) == 33
    return check_pack(str(folder)).pack


def staged(pack, example):
    """An example's units around 0210, which is a town, or in the open around 0505."""
    grid, attackers, defenders = pack.map.grid, example["attackers"], example["defenders"]
    centre = (
        "0210" if defenders[0].get("in_terrain") else "0211" if attackers[0].get("in_terrain") else "0505"
    )
    targets = [centre, grid.neighbours(centre)[3]][: len(defenders)]
    near = [hex for hex in grid.neighbours(centre) if all(hex in grid.neighbours(it) for it in targets)]
    posts = [
        grid.neighbours(grid.neighbours(centre)[3])[3] if is_far(example, unit) else near.pop(0)
        for unit in attackers
    ]
    units = [
        Unit(f"{side}{number}", side, "", type=unit["type"], front=unit["factors"], extra={"hex": hex})
        for side, party, hexes in (("french", attackers, posts), ("allied", defenders, targets))
        for number, (unit, hex) in enumerate(zip(party, hexes, strict=True))
    ]
    for unit, hex in zip((*attackers, *defenders), (*posts, *targets), strict=True):
        assert pack.map.terrain(hex) == (("town",) if unit.get("in_terrain") else ("clear",))
    game = GAME(replace(pack, units=tuple(units)), "1")
    game.start()
    if game.step.kind == "movement":
        game.order("end")
    return game, f"attack {' '.join(targets)} with {', '.join(unit.id for unit in units[: len(attackers)])}"


def is_far(example, unit):
    words = f"{example.get('geometry')} {unit.get('role')}".lower()
    return unit["type"] == "artillery" and ("two hexes apart" in words or "range 2" in words)


def test_all_27_printed_examples_give_the_printed_odds(waterloo):
    examples = outside.read(GAMES / "napoleon-at-waterloo/ingest/worked_examples.json")["examples"]
    printed, found, bombardments = {}, {}, 0
    for example in examples:
        game, order = staged(waterloo, example)
        game.order(order)
        (attack,) = game.state.attacks
        printed[example["id"]], found[example["id"]] = (
            example["stated_odds"].replace(" to ", ":"),
            attack.heading,
        )
        bombardments += bool(attack.guns)
    assert found == printed
    assert (len(found), bombardments) == (27, 4)


def test_the_seven_games_of_waterloo_replay_with_no_disagreement(waterloo):
    agreed = Counter()
    logs = sorted(GAMES.glob("napoleon-at-waterloo/playbook/corpus/*.log.jsonl"))
    for log in logs:
        replay = Replay(waterloo, log).run()
        assert replay.disagreements == []
        results = [result for line in replay.lines for result in line["result"]]
        losses = [result["losses"] for result in results if "losses" in result][-1]
        for code, side in outside.SIDES.items():
            assert replay.game.facts()[f"{side} strength lost"] == str(losses[code])
        assert replay.winner == outside.SIDES.get(results[-1]["winner"], "draw").lower()
        agreed += replay.agreed
    assert (len(logs), agreed.total(), agreed["battle"]) == (7, 2431, 264)


@pytest.mark.parametrize("log", EXPLAINED)
def test_a_game_of_chickamauga_ends_in_the_same_score(chickamauga, log):
    replay = Replay(chickamauga, GAMES / f"blue-and-gray-chickamauga/playbook/corpus/{log}.log.jsonl").run()
    assert [it.line for it in replay.disagreements] == sorted(EXPLAINED[log])
    final = replay.lines[-1]["result"][-1]
    assert {side.name: replay.game.points(side.id) for side in chickamauga.sides} == final["final_vp"]
    assert replay.winner == final["winner"].lower()
