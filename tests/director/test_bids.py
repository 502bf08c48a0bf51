"""Sealed bids for sides, in any match."""

import json

import pytest
from msgspec.structs import replace

from pbem.engine.bidding import with_bids
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import BIDDERS
from pbem.engine.nodes import Chance, Over
from pbem.engine.orders import BadOrder
from pbem.engine.packs import load_pack
from pbem.match.opening import check_terms
from pbem.match.rules import MatchRules, standing_of
from pbem.protocol.chain import read_invitation
from pbem.protocol.faults import BadFile
from pbem.rules import rules_system
from tests.anygame.tiny import write_module
from tests.page.client import serve  # noqa: F401
from tests.players import STARTER, Player, in_step

pytestmark = pytest.mark.usefixtures("no_vassal_files")

IN_WORDS = ("--text", "Ridge", "--between", "Blue", "Red")


def begin(folder, *terms, accepting=()):
    ann, ben = Player(folder, "Ann"), Player(folder, "Ben")
    ann.json("new", *terms, "--side", "bid", "--to", ben.email)
    ben.json("receive", "--accept", *accepting, *ann.post())
    ben.send_to(ann)
    return ann, ben


def bid(ann, ben, hers, his):
    """Gives all that Ann is told."""
    ben.play(his)
    told = ann.run("receive", *ben.post()).stdout
    ann.play(hers)
    ann.send_to(ben)
    return told + ann.run("receive", *ben.post("--now")).stdout


def bidding(game, scenario, sealed):
    """A game whose bidders have sealed these values, by any means, and shown them."""
    pack = load_pack(game)
    game = with_bids(rules_system(pack.system))(pack, scenario)
    game.start(BIDDERS)
    enclosures = {bidder: Enclosure({"bid": value}) for bidder, value in zip(BIDDERS, sealed, strict=True)}
    for order in ("bid", "bid", "reveal", "reveal"):
        if not isinstance(game.node(), Over):
            game = game.copy()
            game.order(order, enclosures[game.node().side])
    return game


@pytest.mark.parametrize(
    ("id", "scenario"), [("karelia44", "2"), ("tallinn41", "1"), ("ostfront", "1"), ("amsel", "1")]
)
def test_a_checked_game_then_begins_just_as_if_those_sides_had_been_chosen(id, scenario):
    first, second = (side.id for side in load_pack(id).sides)
    game = bidding(id, scenario, (f"2 for {first}", f"3 for {first}"))
    plain = rules_system(game.pack.system)(game.pack, scenario)
    plain.start((second, first))
    assert (game.save(), game.node()) == (plain.save(), plain.node())
    order = plain.suggest(Enclosure())
    assert game.order(order) == plain.order(order)


@pytest.mark.parametrize(("face", "seats"), [(3, ["red", "blue"]), (4, ["blue", "red"])])
def test_a_die_settles_equal_bids_for_one_side(face, seats):
    game = bidding(STARTER, "1", ("2 for red", "2 for red")).copy()
    assert isinstance(game.node(), Chance)
    game.roll([(face,)])
    assert game.state.seats == seats


def test_players_who_want_different_sides_both_get_them():
    assert bidding(STARTER, "1", ("0 for red", "9 for blue")).state.seats == ["red", "blue"]


@pytest.mark.parametrize("sealed", ["1000 for red", "-1 for red", "3", "3 for green"])
def test_a_sealed_value_that_is_no_bid_forfeits(sealed):
    node = bidding(STARTER, "1", ("999 for red", sealed)).node()
    assert (node.winner, node.reason) == ("host", "The invited player sealed an illegal bid, and forfeits.")


def test_nothing_else_can_be_done_until_the_sides_are_settled():
    game = with_bids(rules_system(""))(load_pack(STARTER), "1")
    game.start(BIDDERS)
    for order, attachment in (("end", b""), ("roll d6: x", b""), ("reveal", b""), ("bid 1 red", b"file")):
        with pytest.raises(BadOrder, match="not settled"):
            game.order(order, Enclosure(attachment=attachment))
    assert game.order("bid 1 Red").order == "bid"


def test_a_match_in_words_calls_the_bidders_by_name(tmp_path):
    ann, ben = begin(tmp_path, *IN_WORDS)
    assert "seal your bid" in ben.status["next"]
    assert "bid POINTS for SIDE" in ben.run("play", "bid 3", code=1).output
    told = bid(ann, ben, "bid 2 for blue", "bid 37 for Blue")
    assert told.index("Ben has sealed a bid.") < told.index("Ben bid 37 for the Blue side.")
    assert "host" not in told.lower() and "guest" not in told.lower()
    assert (ann.status["side"], ben.status["side"], ben.status["to_move"]) == ("red", "blue", "me")
    in_step(ann, ben)
    assert "Ben plays the Blue side, for a bid of 37." in " ".join(ann.json("audit")["findings"])


def test_a_game_with_bids_of_its_own_calls_the_bidders_by_name(tmp_path):
    ann, ben = begin(tmp_path, "leningrad41", "1")
    assert "Ann plays the Soviet side, for a bid of 40." in bid(ann, ben, "bid 40", "bid 30")


def test_bids_on_a_module(tmp_path):
    module = write_module(tmp_path / "tiny.vmod")
    ann, ben = begin(tmp_path, "--module", module, "--setup", "clash", accepting=("--module", module))
    bid(ann, ben, "bid 5 for Red Army", "bid 4 red-army")
    assert (ann.status["side"], ben.status["side"], ben.status["to_move"]) == ("red-army", "blue", "me")


def test_bids_on_the_page(tmp_path, serve):  # noqa: F811
    ann, ben = Player(tmp_path, "Ann"), Player(tmp_path, "Ben")
    serve(ann).post("/matches", title="Ridge", side="Blue", against="Red", by_bid="on", to=ben.email)
    ann.send_to(ben)
    page, path = serve(ben), f"/matches/{ben.match.name}"
    assert [it["order"] for it in page.get(f"{path}/desk")["bids"]] == ["bid 0 for blue", "bid 0 for red"]
    page.post(f"{path}/bid", text="bid 371 for red")
    desk = page.get(f"{path}/desk")
    assert desk["bids"] == [] and "Ben has sealed a bid." in json.dumps(desk)


def test_bids_in_words_need_two_named_sides(tmp_path):
    ann = Player(tmp_path, "Ann")
    invite = ("new", "--text", "Ridge", "--side", "bid", "--to", "ben@example.org")
    assert "--between" in ann.refused(*invite, code=2)["next"]
    ann.json(*invite, "--between", "Blue", "Red")


def test_format_1_has_no_bids_but_a_games_own(tmp_path):
    ann = Player(tmp_path, "Ann")
    ann.json("new", STARTER, "1", "--side", "bid", "--to", "ben@example.org")
    invitation = read_invitation(ann.match.invitation)
    check_terms(invitation, MatchRules(invitation.terms))
    rules = MatchRules(replace(invitation.terms, format=1))
    with pytest.raises(BadFile, match="its sides are not the game's"):
        check_terms(replace(invitation, terms=rules.terms, start=standing_of(rules.start()[0], 1)), rules)
