"""Every part of an order can be given by pointing. `tests.games.test_verbs` shows the same of every verb."""

from contextlib import closing

import pytest

from pbem.app.board.armies import Purchase, catalogue_of, price_list
from pbem.app.board.pointer import Pointer
from pbem.app.packs import new_pack
from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Chance
from pbem.engine.packs import load_pack
from pbem.match.opening import BY_BID
from pbem.match.self_play import SelfPlay
from pbem.rules import rules_system
from tests.ostfront.drill import HEER, PACK, Drill, Table, box, deploying
from tests.page.pointing import can_point

SQUAD = "regular heer-squad, 10 men, panzerfaust"


def with_a_die(*shapes):
    drill = (
        Drill(*shapes).axis(SQUAD, "32,24").axis("regular panzer-iv", "27,30").axis("regular truck", "27,20")
    )
    return (
        drill.soviet()
        .soviet("regular t-34", "38,27")
        .soviet(at="38,34", marks=["dug-in"])
        .stage("order axis")
    )


def pointer_of(table):
    return Pointer(table.game, table.game.copy(), {})


@pytest.mark.parametrize(
    "order",
    [
        "fire A1 at S2 also S1",
        "fire A1 at S1 with panzerfaust",
        "fire A1 at any",
        "advance A1 facing 200",
        "advance A1 to 33.25,22 34,21 facing 120 at S2 also S1",
        "run A1 to 30,18 facing 5",
        "reverse A2 to 25.5,30 at S2",
        "assault A1 at S1 by 38,20",
        "assault A2 at S3 to 38,34",
        "board A1 on A3",
        "board A1 on A3 by 31,20",
    ],
)
def test_an_order_with_a_die(order):
    assert can_point(with_a_die().game, {}, order)


def test_the_odds_of_a_shot_begin_with_who_fires_at_whom():
    offers = pointer_of(with_a_die()).at(["A2"], "38,27", ["S2"]).offers
    odds = next(offer.odds for offer in offers if offer.verb == "fire")
    assert odds.caption.startswith("A2 (")
    assert odds.caption.endswith("away")
    assert not any("away" in note for note in odds.notes)


def test_a_detail_offers_only_the_values_that_are_legal():
    pointer = pointer_of(with_a_die())
    (fire,) = (offer for offer in pointer.at(["A1"], "38,27", ["S2"]).offers if offer.verb == "fire")
    values = {detail.name: detail.values for detail in pointer.with_details([fire], {}).details}
    assert values == {"Small arms at": ("S1", "S3"), "Only with": ("panzerfaust",)}
    refused = pointer.with_details([fire], {"Only with": ["rifle"]})
    assert refused.offers == []
    assert "small arms cannot harm armour" in refused.refusal.why


@pytest.mark.parametrize(
    "order", ["terrain woods 10,10 16,10 16,15", "terrain wall 10,10 16,10", "terrain remove 12,3"]
)
def test_a_change_to_the_terrain_is_pointed_out_and_shown(order):
    table = Table(3)
    assert can_point(table.game, {}, order)
    (proposal,) = (area for area in table.do(order).game.areas() if area.kind == "proposal")
    assert proposal.name.startswith("Remove" if "remove" in order else "Add")


def test_terrain_is_not_asked_for_until_the_sides_are_settled(tmp_path):
    assert pointer_of(Table(1)).takes_outlines
    with closing(SelfPlay(tmp_path, PACK, "1", BY_BID)) as pair:
        game = pair.writer.game()
        assert not Pointer(game, game.copy(), {}).takes_outlines


@pytest.fixture(scope="module")
def defence():
    return deploying(3, "axis", minefields="agreed").game


@pytest.mark.parametrize(
    "order",
    [
        "place A2 at 30.25,18 facing 135",
        "build wire-ns at 20,18",
        "mines flamethrower at 20,24",
        "conceal anti-tank at 20,24",
        "conceal nothing",
    ],
)
def test_an_order_of_the_deployment(defence, order):
    assert can_point(defence, {}, order)


def test_a_line_of_sight_goes_to_each_enemy_from_where_a_unit_is_or_would_be():
    game = Drill(box("building", "32,22", "35,26", "B1")).axis(HEER).soviet().soviet(at="70,44").stage().game
    assert [(it.end, it.is_clear) for it in game.sights("A1")] == [("40,24", False), ("70,44", True)]
    assert [it.is_clear for it in game.sights("A1", "33,34")] == [True, True]


def test_every_unit_that_waits_for_a_die_is_ready():
    drill = with_a_die().axis(at="10,10").axis(at="10,20").axis(at="10,30", order="down").stage("order axis")
    assert sorted(pointer_of(drill).ready) == ["A1", "A2", "A3", "A4", "A5"]


@pytest.mark.parametrize(
    ("guise", "option"), [("captured", "captured"), ("impostor", "tactics"), ("disguised", "tactics")]
)
def test_the_catalogue_has_a_guise_only_if_the_terms_allow_it(guise, option):
    assert not [it for it in catalogue_of(Table(8).game, "axis").profiles if it.guise == guise]
    game = Table(8, **{option: "on"}).game
    profile = next(it for it in catalogue_of(game, "axis").profiles if it.guise == guise)
    lines = ["lieutenant", "2 x heer-squad", "brandenburgers"]
    priced = price_list(game, "axis", lines, Purchase(profile.id, next(iter(profile.prices)), guise=guise))
    assert priced.faults == []
    assert priced.lines[-1][0].startswith(guise)


def test_only_a_defender_is_offered_minefields():
    game = Table(3, minefields="bought").game
    assert catalogue_of(game, "soviet").minefield == ""
    assert price_list(game, "axis", [catalogue_of(game, "axis").minefield]).lines == [("minefield", 50)]


def test_a_designers_own_switches_and_declared_rules(tmp_path):
    new_pack(tmp_path / "own")
    rules = tmp_path / "own" / "rules.toml"
    text = rules.read_text().replace("[combat]", '[combat]\nworse_odds = "yes"\n#', 1)
    rules.write_text(f'{text}\n[[declared]]\nname = "bonus"\nrule = "11"\nmay = "score"\n')
    pack = load_pack(tmp_path / "own")
    game = rules_system(pack.system)(pack, "1")
    game.start()
    while not (attacks := [it.order for it in game.options() if it.verb == "attack" and "2:1" in it.note]):
        game.order(game.suggest(Enclosure()))
        while isinstance(node := game.node(), Chance):
            game.roll([(3,) * it.dice for it in node.rolls])
    assert can_point(game, {}, f"{attacks[0]} at 1:1")
    assert can_point(game, {}, "declare bonus score -1")
