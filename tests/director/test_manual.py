"""The round in docs/director.md, run from that page's own commands."""

import csv
import re
import shlex
from contextlib import ExitStack
from pathlib import Path

import pytest

from pbem.app.keeping import WebKeeper
from tests.needs import ROOT
from tests.players import Player

BLOCKS = re.findall(r"```console\n(.*?)```", (ROOT / "docs" / "director.md").read_text("utf-8"), re.DOTALL)


def follow(player, block, **blanks):
    """Run a block with its capitals filled in, and give what it printed."""
    filled = {name.upper().replace("_", "-"): value for name, value in blanks.items()}
    commands = (shlex.split(line)[1:] for line in block.splitlines())
    return "".join(player.run(*(filled.get(word, word) for word in words)).stdout for words in commands)


def mailed_by(player):
    """The file that `send` has left for the player to attach."""
    (file,) = Path().glob("*.pbem")
    return file.rename(player.folder / file.name)


@pytest.fixture
def keeper_urls(monkeypatch):
    """`keeper serve` comes back at once, and its keeper runs on until the test ends."""
    urls = []
    with ExitStack() as running:
        monkeypatch.setattr(
            WebKeeper,
            "run",
            lambda keeper: urls.append(running.enter_context(keeper.in_background()).address),
        )
        yield urls


def bid_and_play_a_turn(inviter, invited):
    """Afterwards the invited player has the move."""
    invited.play("bid 1 for allies")
    invited.send_to(inviter)
    inviter.play("bid 2 for allies")
    inviter.send_to(invited)
    invited.send_to(inviter)
    assert inviter.json("roll", "2d6", "Hood fires")["rolls"]
    inviter.send_to(invited)


def test_a_round_of_eight_with_a_keeper_and_one_forfeit(tmp_path, calendar, keeper_urls, monkeypatch):
    monkeypatch.chdir(tmp_path)
    set_up, invite, accept, complain, rule, obey, publish = BLOCKS
    director = Player(tmp_path, "director", init=False)
    fingerprint = re.search(r"(?:[0-9a-f]{4} ){7}[0-9a-f]{4}", follow(director, set_up.replace("8765", "0")))[
        0
    ]

    players = [Player(tmp_path, name) for name in ("Ann", "Ben", "Cat", "Dan", "Eva", "Fay", "Gus", "Hal")]
    ann, ben, cat, dan, eva, fay, gus, hal = players
    for inviter, invited in zip(players[::2], players[1::2], strict=True):
        follow(inviter, invite, opponent=invited.email, keeper_url=keeper_urls[0], fingerprint=fingerprint)
        assert fingerprint in follow(invited, accept, invitation=mailed_by(inviter))
        inviter.json("receive", mailed_by(invited))
        bid_and_play_a_turn(inviter, invited)

    for loser, winner in ((ben, ann), (cat, dan)):
        loser.json("resign")
        loser.send_to(winner)
    eva.json("propose", "draw")
    eva.send_to(fay)
    fay.json("agree")
    fay.send_to(eva)
    eva.send_to(fay)

    calendar.wait(10)
    assert "10 days" in follow(gus, complain, record="gus.json")
    told = follow(director, rule, record="gus.json", silent_player="Hal")
    assert "Hal has the move" in told and "time for the move ends at 2031-03-08" in told
    (ruling,) = Path("rulings").glob("*.pbem")
    assert "You win" in follow(gus, obey, ruling=ruling)

    for player in players[:-1]:
        player.json("export", "record", "-o", f"round-1/{player.name}.json")
    assert "8 players, 4 matches: 4 final." in follow(director, publish)
    rows = list(csv.DictReader(Path("round-1/standings.csv").read_text("utf-8-sig").splitlines()))
    assert [f"{row['place']} {row['player']} {row['points']}" for row in rows] == [
        *("1 Ann 1", "1 Dan 1", "1 Gus 1", "4 Eva 0.5", "4 Fay 0.5", "6 Ben 0", "6 Cat 0", "6 Hal 0")
    ]
    assert rows[0]["fingerprint"] == ann.json("identity")["fingerprint"]
    assert "Gus wins. The referee ruled it a forfeit." in Path("round-1/standings.html").read_text("utf-8")
    assert "Gus wins" in follow(hal, obey, ruling=ruling)
