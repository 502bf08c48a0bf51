"""A pack's cards: in a match, in VASSAL and on paper."""

import re

import pytest
from PIL import Image

from exporters.art import cards as drawing
from exporters.art.pen import Pen
from exporters.art.records import CARD, CardFace
from exporters.vassal.foreign.decks import read_decks
from exporters.vassal.text import plain
from pbem.engine.packs import load_pack, read_pack
from pbem.vassal.artwork import Artwork
from pbem.vassal.module import build_module
from pbem.vassal.names import card_picture
from pbem.vassal.outgoing import write_position
from pbem.vassal.own_art import FONTS
from pbem.vassal.setups import set_up, setup_title
from tests.cards.players import cards, hand, refused, there_and_back
from tests.needs import needs_vassal
from tests.packs.helpers import pbem, write
from tests.page.client import serve
from tests.players import begin
from tests.vassal.positions import orders, play
from tests.vassal.probe import probe

__all__ = ["serve"]

STORM = plain("Storm; <b>gale</b>, hail")
CARDS = """Deck,Card name,Ops,Effect,Colour,Qty
Events,"Storm; <b>gale</b>, hail",2,No unit may move.,blue,
events,Forced March,1,One stack moves twice.,red,2
Tactics,Feint,,,,8
"""


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "game" / "cards.csv", CARDS)
    write(tmp_path / "game" / "pack.toml", '[map]\ncorners = ["0101", "0303"]\n')
    return write(tmp_path / "game" / "units.csv", "side,name,hex\nBlue,A,0101\nRed,B,0303\n").parent


def test_a_packs_deck_is_dealt_in_a_match_with_its_pictures(folder, tmp_path):
    blue, red = begin(tmp_path, folder, "1", "blue")
    assert "Events (3); Tactics (8)" in refused(blue, "deck", "Events")["next"]
    cards(blue, "deck", "Events", "--from-module", "events")
    cards(blue, "draw", "Events", 3, "--wait")
    there_and_back(blue, red)
    assert sorted(hand(blue)) == ["Forced March", "Forced March", "Storm; <b>gale</b>, hail"]
    cards(blue, "hand", "--pictures", tmp_path / "hand")
    assert len({Image.open(path).tobytes() for path in (tmp_path / "hand").iterdir()}) == 2


def test_the_page_offers_the_decks_and_draws_their_cards(folder, tmp_path, serve):
    blue, _ = begin(tmp_path, folder, "1", "blue")
    client, path = serve(blue), f"/matches/{blue.match.name}/cards"
    assert client.get(f"{path}/module") == {"Events": 3, "Tactics": 8}
    picture = card_picture(load_pack(folder).cards[0])
    assert client.call("GET", f"{path}/picture?name={picture}").data.startswith(b"\x89PNG")
    assert client.call("GET", f"{path}/picture?name=other-{picture}").status == 400


def test_the_module_has_each_deck(folder):
    (module := folder / "game.vmod").write_bytes(build_module(load_pack(folder)))
    decks = read_decks(module)
    assert {name: len(cards) for name, cards in decks.items()} == {"Events": 3, "Tactics": 8}
    assert len({card.picture for card in decks["Events"]}) == 2


def test_nine_cards_go_on_a_sheet_with_their_backs_behind(folder):
    assert pbem("export", "cards", folder, "-o", folder / "cards.pdf").exit_code == 0
    assert len(re.findall(rb"/Type /Page ", (folder / "cards.pdf").read_bytes())) == 4
    (folder / "cards.csv").unlink()
    assert "has no cards" in pbem("export", "cards", folder).output


def test_a_back_does_not_take_the_colour_of_one_card(folder):
    art = Artwork(load_pack(folder))
    banners = {art.card_image(card).getpixel((14, 40)) for card in art.pack.decks["Events"]}
    assert len(banners) == 2
    assert art.card_back_image("Events").getpixel((14, 40)) not in banners


@pytest.mark.parametrize("words", [1, 60, 900])
def test_any_text_stays_on_its_card(monkeypatch, words):
    pen = Pen.blank(*CARD, 1, "#ffffff")
    monkeypatch.setattr(drawing, "_blank", lambda *_: pen)
    drawing.draw_card(CardFace("D" * 60, "Word " * 12, "#8c3b36", "1000", "Retreat " * words), FONTS)
    assert len(pen.written) > 3
    assert all(
        10 <= x0 < x1 <= CARD[0] - 10 and 10 <= y0 < y1 <= CARD[1] - 10 for x0, y0, x1, y1 in pen.written
    )


def test_two_cards_of_one_title_are_pointed_out(folder):
    write(folder / "cards.csv", CARDS + "Tactics,Forced March,,,,\n")
    assert read_pack(folder).remarks == []
    write(folder / "cards.csv", CARDS + "Events,forced march,,,,\n")
    assert "two cards of the deck" in pbem("pack", "check", folder).output


@needs_vassal
def test_in_vassal_a_card_is_drawn_and_discarded_and_gives_no_order(folder):
    game = set_up(load_pack(folder), "1")
    (module := folder / "game.vmod").write_bytes(build_module(game.pack))
    acts = (
        "--button",
        "Cards",
        "--move",
        f"{STORM}=Map of the cards:900,200",
        "--key",
        f"{STORM}=Discard",
    )
    acts += ("--move", "A=0102", "--log", folder / "a.vlog")
    report = probe(module, "--setup", setup_title(game), "--side", "Blue", *acts)
    piles = [piece["properties"].get("DeckName") for piece in report["pieces"] if piece["map"] != "Map"]
    assert sorted(piles) == ["Events", "Events", "Events: discards", *["Tactics"] * 8]
    assert orders(play(game, (folder / "a.vlog").read_bytes())) == ["move A to 0102"]
    (folder / "match.vsav").write_bytes(write_position(game))
    assert {piece["map"] for piece in probe(module, "--load", folder / "match.vsav")["pieces"]} == {"Map"}
