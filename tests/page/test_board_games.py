"""Games played in a browser, by clicking only what the board offers."""

from contextlib import closing
from random import Random
from urllib.parse import quote

import pytest
from PIL import Image

from pbem.engine.packs import bundled_packs, load_pack
from pbem.match.draft import drafting, sign_turn
from pbem.match.receiving import receive
from pbem.match.self_play import SelfPlay
from pbem.vassal.artwork import Artwork
from tests.needs import on_demand
from tests.page.clicking import Clicker
from tests.page.mouse import Mouse
from tests.players import Player

BEFORE_TURN_1 = {"Set-up", "Surprise"}
SHORTEST = {"karelia44": "2"}
BLURRED = 0.25
SMALL_ARMY = "army inexperienced lieutenant, mounted; 2 x cavalry-squad, mounted"


@pytest.fixture
def blank_ground(monkeypatch):
    monkeypatch.setattr(Artwork, "board_part", lambda art, corner, size: Image.new("RGB", size, "tan"))


def set_up(pair):
    """The built-in player sets both sides up, and they pass whatever else comes before the first turn."""
    while pair.writer.game().position().turn in BEFORE_TURN_1:
        with drafting(pair.writer) as draft:
            while not draft.is_finished and (turn := draft.game.position().turn) in BEFORE_TURN_1:
                order = draft.game.suggest(draft.enclosure()) if turn == "Set-up" else "end"
                draft.order(SMALL_ARMY if order.startswith("army") else order)
        if draft.is_finished:
            send(pair)


def send(pair):
    writer, reader = pair.writer, pair.reader
    sign_turn(writer)
    (file,) = writer.outbox()
    writer.mark_sent(file)
    assert not receive(reader.home, [file.text], only=reader)[0].error


@pytest.mark.parametrize("game", bundled_packs())
@pytest.mark.usefixtures("same_dice", "blank_ground")
def test_two_homes_play_a_game_turn_by_mouse(tmp_path, open_page, game):
    turns = set()

    def is_in_turn_2(view):
        turns.add(view["heading"].partition(" · ")[0])
        return len(turns - BEFORE_TURN_1) > 1

    with closing(SelfPlay(tmp_path, load_pack(game), SHORTEST.get(game, "1"))) as pair:
        set_up(pair)
        (tmp_path / "drawings").mkdir()
        players = []
        for match in pair.matches:
            (match.home.folder / "drawings").symlink_to(tmp_path / "drawings")  # Counters are drawn once.
            tab = open_page(match.home, f"#/match/{quote(match.name)}", sharpness=BLURRED)
            players.append(Clicker(Mouse(tab, f"/matches/{quote(match.name)}"), Random(1), 1))
        while True:
            view = players[pair.writer.seat].play(is_in_turn_2)
            if is_in_turn_2(view) or view["waiting"] == "over":
                break
            assert view["waiting"] == "send"
            send(pair)
            players[pair.writer.seat].mouse.notice_arrival()
        assert pair.matches[0].ledger == pair.matches[1].ledger
    for player in players:
        assert player.given.keys() & {"move", "advance", "run"}


@on_demand
@pytest.mark.usefixtures("blank_ground")
@pytest.mark.parametrize("game", bundled_packs())
@pytest.mark.parametrize("seat", [0, 1])
def test_a_whole_game_against_the_computer_has_no_dead_end(tmp_path, open_page, game, seat):
    pack = load_pack(game)
    tab = open_page(Player(tmp_path, "newcomer", init=False), "#/practice", sharpness=BLURRED)
    card = tab.get_by_role("region", name=pack.title)
    card.get_by_role("combobox").select_option(SHORTEST.get(game, "1"))
    card.get_by_role("button", name=f"Play {pack.sides[seat].name}").click()
    view = Clicker(Mouse(tab, f"/practice/{game}"), Random(seat)).play()
    assert view["prompt"].startswith(("You win.", "You lose.", "It is a draw."))
