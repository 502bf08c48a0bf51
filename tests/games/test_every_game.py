import os
import subprocess
import sys

import pytest

from pbem.engine.packs import bundled_packs, check_pack, load_pack
from pbem.rules import rules_system
from tests.games.random_play import RandomPlay
from tests.needs import ROOT, on_demand, slow_on_demand

PACKS = {id: load_pack(id) for id in bundled_packs()}
SCENARIOS = [(id, scenario.id) for id, pack in PACKS.items() for scenario in pack.scenarios]
GAMES_ON_DEMAND = int(os.environ.get("PBEM_RANDOM_GAMES", 1000))


@pytest.mark.parametrize("game", PACKS)
def test_the_pack_is_sound_and_says_what_is_ours(game):
    pack = PACKS[game]
    assert check_pack(pack) == rules_system(pack.system).pack_faults(pack) == []
    assert "stand-in" in pack.about.lower()


def test_nothing_in_karelia_is_declared():
    assert {rule.status for rule in rules_system("karelia44").rules} == {"enforced"}


@pytest.mark.parametrize(("game", "scenario"), SCENARIOS)
@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=on_demand)])
def test_random_play_of_an_opening(game, scenario, seed):
    play = RandomPlay(PACKS[game], scenario, seed)
    assert play.play(300) or play.beats == 300


@pytest.mark.parametrize("game", slow_on_demand(PACKS, "leningrad41", "wwm42"))
def test_random_play_to_the_end(game):
    assert RandomPlay(PACKS[game], "2" if game == "karelia44" else "1", 2).play()


@on_demand
@pytest.mark.parametrize("game", PACKS)
@pytest.mark.parametrize("batch", range(20))
def test_a_thousand_random_games(game, batch):
    scenarios = PACKS[game].scenarios
    for seed in range(batch, GAMES_ON_DEMAND, 20):
        assert RandomPlay(PACKS[game], scenarios[seed % len(scenarios)].id, seed).play(), seed


def test_positions_depend_on_neither_the_hash_seed_nor_the_locale():
    """`tests/compat` holds positions made elsewhere, so running it under another Python checks that too."""
    script = (
        "import hashlib\n"
        "from pbem.engine.packs import bundled_packs, load_pack\n"
        "from tests.games.random_play import RandomPlay\n"
        "for pack in map(load_pack, bundled_packs()):\n"
        "    play = RandomPlay(pack, pack.scenarios[0].id, 3)\n"
        "    play.sense = 0.9\n"
        "    play.play(200)\n"
        "    print(hashlib.sha256(play.game.save()).hexdigest())"
    )
    settings = [
        {"PYTHONHASHSEED": "1", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        {"PYTHONHASHSEED": "2", "LC_ALL": "C.UTF-8"},
    ]

    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | setting, cwd=ROOT)
        for setting in settings
    )
    assert first == second
    assert len(first.split()) == len(PACKS)
