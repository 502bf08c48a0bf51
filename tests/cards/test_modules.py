"""Decks that come from a VASSAL module, and cards in the opponent's replay."""

# ruff: noqa: E501

import pytest

from exporters.vassal.foreign.decks import ModuleCard, read_decks
from tests.anygame.pair import begin_on, deliver, text_of
from tests.anygame.tiny import CLASH, build_file, drag, write_log, write_module
from tests.cards.players import cards, check_in_step, deck_of, hand, refused

DECKS = """
<PrototypeContainer>
  <PrototypeDefinition name="Card">+/null/obs;70,130;back.png;Flip;I;?\tpiece;;;;/null\tnull;0;0;</PrototypeDefinition>
  <PrototypeDefinition name="Storm">+/null/prototype;Card\temb2;;2;;;2;;;2;;;;1;false;0;0;storm.png;\\\tpiece;;;;/</PrototypeDefinition>
</PrototypeContainer>
<Map mapName="Cards">
  <DrawPile name="Early">
    <CardSlot entryName="Levy">+/null/prototype;Card\tpiece;;;levy1.png;Levy/\tnull;0;0;1</CardSlot>
    <CardSlot entryName="Storm: &lt;b&gt;gale&lt;/b&gt;, hail">+/null/prototype;Storm\tpiece;;;;/\tnull;0;0;2</CardSlot>
    <DeckSubFolder name="Twins">
      <CardSlot entryName="Truce">+/null/prototype;Card\tpiece;;;truce.png;Truce/\tnull;0;0;3</CardSlot>
      <CardSlot entryName="Truce">+/null/prototype;Card\tpiece;;;truce.png;Truce/\tnull;0;0;4</CardSlot>
    </DeckSubFolder>
  </DrawPile>
  <DrawPile name="Discards"/>
  <DrawPile name="Late">
    <CardSlot entryName="Levy">+/null/prototype;Card\tpiece;;;levy2.png;Levy/\tnull;0;0;5</CardSlot>
  </DrawPile>
  <DrawPile name="Late"><CardSlot>+/null/piece;;;missing.png;/null;0;0;6</CardSlot></DrawPile>
</Map>
</VASSAL.build.GameModule>"""


@pytest.fixture
def module(tmp_path):
    images = {f"images/{name}.png": name.encode() for name in ("back", "storm", "levy1", "levy2", "truce")}
    xml = build_file().replace(b"</VASSAL.build.GameModule>", DECKS.encode())
    return write_module(tmp_path / "tiny.vmod", xml, **images)


def test_each_card_has_its_title_and_the_picture_of_its_face(module):
    assert read_decks(module) == {
        "Early": [
            ModuleCard("Levy [levy1]", "levy1.png"),
            ModuleCard("Storm: gale , hail", "storm.png"),
            ModuleCard("Truce", "truce.png"),
            ModuleCard("Truce", "truce.png"),
        ],
        "Late": [ModuleCard("Levy [levy2]", "levy2.png")],
        "Late 2": [ModuleCard("Card 1", "")],
    }


def test_a_card_from_the_module_is_played_and_named_in_the_replay(module, tmp_path):
    host, guest = begin_on(tmp_path, module, "Blue", "--setup", "Clash")
    assert "Early (4); Late (1); Late 2 (1)" in refused(host, "deck", "Events")["next"]
    assert refused(host, "deck", "Events", "--from-module", "Middle")["reason"] == "bad-deck"
    cards(host, "deck", "Events", "--own", "--from-module", "early", "--from-module", "Late")
    cards(host, "draw", "Events", 5)
    cards(host, "play", "levy2")
    host.json("play", write_log(tmp_path / "move.vlog", CLASH, drag("Guards", "0101", "0102")))
    _, (log,) = deliver(host, guest)
    assert "Levy [levy2]" in text_of(log)
    assert "Truce" not in text_of(log)
    assert (deck_of(guest)["hands"]["opponent"]["size"], len(hand(host))) == (4, 4)
    check_in_step(host, guest)

    module.rename(moved := tmp_path / "moved.vmod")
    assert refused(host, "hand", "--pictures", tmp_path / "hand")["reason"] == "needs-module"
    cards(host, "hand", "--pictures", tmp_path / "hand", "--module", moved)
    pictures = sorted(path.read_bytes() for path in (tmp_path / "hand").iterdir())
    assert pictures == [b"levy1", b"storm", b"truce", b"truce"]
