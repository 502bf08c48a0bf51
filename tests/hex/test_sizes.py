"""Whatever makes for much work counts toward the limit on terms, so that no pack can hang its reader."""

import pytest

from pbem.engine.hexwar.placing import suggest_places
from pbem.engine.packs import BadPack
from pbem.rules.hex import scenario
from pbem.rules.hex.design import words
from pbem.rules.hex.rules import DataRules
from tests.hex.drill import checked, drill, files

WIDE = {"pack.toml": files()["pack.toml"].replace("0909", "4040")}


def army(size, place):
    return {f"a{n}": f"4-4 @{place}" for n in range(size)}


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(words, "MOST_TERMS", 400)
    monkeypatch.setattr(scenario, "MOST_TERMS_IN_A_PACK", 600)


def test_a_block_counts_by_its_hexes():
    def blocks(block):
        return checked(f'places.p = "{", ".join([block] * 30)}"', more=WIDE)

    with pytest.raises(BadPack, match="terms"):
        blocks("0101-4040")
    blocks("0101-0404")


@pytest.mark.parametrize("term", ["Blue in town", "Blue holds Red"])
def test_a_phrase_counts_by_the_units_that_it_goes_through(term):
    rules = f'conditions.c = "{" or ".join([term] * 40)}"'
    with pytest.raises(BadPack, match="terms"):
        checked(rules, **army(100, "absent"))
    checked(rules, **army(5, "absent"))


def test_a_set_up_counts_by_its_choices():
    with pytest.raises(BadPack, match="terms"):
        checked(more=WIDE, **army(30, "anywhere"))
    checked(more=WIDE, **army(30, "north edge"))


def test_a_set_up_counts_by_the_units_that_have_a_choice():
    with pytest.raises(BadPack, match="terms"):
        checked('stacking.limit = "none"', **army(150, "0101 0102"))
    checked('stacking.limit = "none"', **army(15, "0101 0102"))


def test_a_set_up_is_not_tried_unit_by_unit_in_every_hex(monkeypatch):
    asked, stacking_ban = [], DataRules.stacking_ban

    def noting(game, stack, hex):
        asked.append(hex)
        return stacking_ban(game, stack, hex)

    game = drill(more=WIDE, **army(20, "anywhere"))
    monkeypatch.setattr(DataRules, "stacking_ban", noting)
    assert len(suggest_places(game, game.unplaced())) == 20
    assert len(asked) <= 5 * 20


def test_scenarios_share_a_limit():
    def scenarios(count):
        more = {f"scenarios/s{n}.toml": "game.turns = 2" for n in range(count)}
        return checked(f'conditions.c = "{" or ".join(["turn 9"] * 200)}"', more=more)

    with pytest.raises(BadPack, match="terms between them"):
        scenarios(3)
    scenarios(2)


def test_a_switch_has_only_so_many_values():
    def doublings(count):
        return checked("; ".join(f'combat.attacking."{"all" + "!" * n}" = "x9"' for n in range(count)))

    with pytest.raises(BadPack, match="more than 150 values"):
        doublings(151)
    doublings(150)
