"""Games played in a browser, by clicking only what the board offers."""

from contextlib import closing
from random import Random
from urllib.parse import quote

import pytest

from pbem.engine.packs import bundled_packs, load_pack
from pbem.match.draft import sign_turn
from pbem.match.receiving import receive
from pbem.match.self_play import SelfPlay
from tests.needs import on_demand
from tests.page.clicking import Clicker
from tests.page.mouse import Mouse
from tests.players import Player

QUICKEST = "tallinn41"
BEFORE_TURN_1 = {"Set-up", "Surprise"}
SHORTEST = {"karelia44": "2"}


@pytest.mark.parametrize(
    "game", [pytest.param(game, marks=() if game == QUICKEST else on_demand) for game in bundled_packs()]
)
@pytest.mark.usefixtures("same_dice")
def test_two_homes_play_a_game_turn_by_mouse(tmp_path, open_page, game):
    turns = set()

    def is_in_turn_2(view):
        turns.add(view["heading"].partition(" · ")[0])
        return len(turns - BEFORE_TURN_1) > 1

    with closing(SelfPlay(tmp_path, load_pack(game), SHORTEST.get(game, "1"))) as pair:
        (tmp_path / "drawings").mkdir()
        players = []
        for match in pair.matches:
            (match.home.folder / "drawings").symlink_to(tmp_path / "drawings")  # The map is drawn once.
            tab = open_page(match.home, f"#/match/{quote(match.name)}")
            players.append(Clicker(Mouse(tab, f"/matches/{quote(match.name)}"), Random(1), 1))
        while True:
            writer, reader = pair.writer, pair.reader
            view = players[writer.seat].play(is_in_turn_2)
            if is_in_turn_2(view) or view["waiting"] == "over":
                break
            assert view["waiting"] == "send"
            sign_turn(writer)
            (file,) = writer.outbox()
            writer.mark_sent(file)
            assert not receive(reader.home, [file.text], only=reader)[0].error
            players[reader.seat].mouse.notice_arrival()
        assert pair.matches[0].ledger == pair.matches[1].ledger
    for player in players:
        assert player.given.keys() & {"move", "advance", "run"}


@on_demand
@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("game", bundled_packs())
def test_a_whole_game_against_the_computer_has_no_dead_end(tmp_path, open_page, game, seat):
    pack = load_pack(game)
    tab = open_page(Player(tmp_path, "newcomer", init=False), "#/practice")
    card = tab.get_by_role("region", name=pack.title)
    card.get_by_role("combobox").select_option(SHORTEST.get(game, "1"))
    card.get_by_role("button", name=f"Play {pack.sides[seat].name}").click()
    view = Clicker(Mouse(tab, f"/practice/{game}"), Random(seat)).play()
    assert view["prompt"].startswith(("You win.", "You lose.", "It is a draw."))
