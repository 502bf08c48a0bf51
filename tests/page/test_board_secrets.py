"""What a player has sealed is on their own board, and nowhere else."""

import json
from contextlib import closing
from urllib.parse import quote

from pbem.engine.packs import load_pack
from pbem.match.draft import drafting
from pbem.match.self_play import SelfPlay
from tests.players import Player

PLACE = "10.25,23.75"


def conceal(pair):
    """The inviter conceals a minefield as soon as that can be done, and the turn is sent."""
    while True:
        with drafting(pair.writer) as draft:
            while not draft.is_finished:
                if any(option.verb == "mines" for option in draft.game.options()):
                    draft.order(f"conceal anti-tank at {PLACE}")
                    break
                draft.order(draft.game.suggest(draft.enclosure()))
            is_laid = bool(draft.game.state.minefields)
        pair.exchange()
        if is_laid:
            return


def all_on_the_board(client, match):
    board = f"/matches/{quote(match.name)}/board"
    view = client.get(board)["view"]
    return view, [client.get(f"{board}/replay/{chapter}") for chapter in range(len(view["chapters"]))]


def test_a_concealed_minefield_is_drawn_for_its_owner_alone(tmp_path, serve):
    with closing(SelfPlay(tmp_path, load_pack("ostfront"), "3", "axis")) as pair:
        conceal(pair)
        owner, opponent = pair.matches
        view, replays = all_on_the_board(serve(owner.home), owner)
        (mines,) = (token for token in view["tokens"] if token["is_secret"])
        assert (mines["place"], mines["name"]) == (PLACE, "Anti-tank mines M1: only you see this")
        assert any(mines in frame["changed"] for frame in replays[-1]["frames"])

        theirs = json.dumps(all_on_the_board(serve(opponent.home), opponent))
        assert "Minefield M1 is concealed" in theirs
        assert PLACE not in theirs

        player, report = Player(tmp_path, owner.home.folder.name, init=False), tmp_path / "report.html"
        player.run("export", "report", "--out", report)
        assert "Minefield M1 is concealed" in report.read_text("utf-8")
        assert PLACE not in report.read_text("utf-8")
        assert (
            PLACE not in Player(tmp_path, opponent.home.folder.name, init=False).run("show", "--json").output
        )
