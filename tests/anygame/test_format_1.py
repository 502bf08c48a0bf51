"""A match in format 1 keeps its whole logs and its listed pieces, and is told more truly."""

import pytest
from msgspec.structs import replace

from exporters.vassal.foreign.module import read_module
from exporters.vassal.foreign.outline import write_outline
from exporters.vassal.pieces import Trait, add_piece
from exporters.vassal.saves import read_saved_game
from pbem.match import opening
from pbem.match.home import Home
from pbem.rules.unchecked.format1_logs import end_of
from pbem.vassal.foreign_terms import module_pack
from tests.anygame.pair import deliver
from tests.anygame.tiny import CLASH, drag, game_of, piece, write_log
from tests.players import Player, in_step

NAMED = str(add_piece("n", [Trait("basicName;1st Guards"), Trait("piece;;;;", "Field;40;180;1;0")]))
VP = "GlobalProperty\t;VP;{};Module"


@pytest.fixture
def pair(tmp_path, module, monkeypatch):
    """As the first release invites."""
    monkeypatch.setattr(opening, "FORMAT", 1)
    pack = module_pack(module, "Clash", "Blue")
    terms = {name: pack.data["module"][name] for name in ("name", "version", "sha256")}
    terms["outline"] = [write_outline(read_module(module).xml, with_controls=False)]
    scenario = replace(pack.scenarios[0], data={"pieces": [list(lying) for lying in end_of(CLASH)]})
    host, guest = Player(tmp_path, "host"), Player(tmp_path, "guest")
    pack = replace(pack, scenarios=(scenario,), data={"module": terms})
    opening.invite(Home(host.folder), pack, "clash", "blue", guest.email)
    guest.run("receive", "--accept", "--module", module, *host.post())
    guest.send_to(host)
    return host, guest


def test_pieces_are_listed_as_the_first_release_lists_them():
    """It misses the Basic Name trait, the mask of a blank password, and most of a flat list of traits."""
    flat = piece("Flat", "0101").replace("\\", "").replace("null\tnull;", "null\tField;7;8")
    assert end_of(game_of(NAMED, piece("Spy", "0101", owner=""), flat)) == [
        ("Field", 7, 8, "I", "cf3e9b74dcc37d0d", ""),
        ("Field", 40, 40, "Spy", "d6107b34449a042c", ""),
        ("Field", 40, 180, "unnamed piece", "055539df4a0b804c", ""),
    ]


def test_logs_travel_whole_and_more_is_told_than_is_judged(pair, log):
    host, guest = pair
    host.run("play", write_log(log, CLASH, NAMED, VP.format(0)))
    said, [file] = deliver(host, guest)
    assert "whose pieces begin where the game stood" in said
    assert "1st Guards: added at 0103" in said
    assert "unnamed piece" in guest.run("show", "--state").output
    turn = guest.match.signed(guest.match.journal.last().hash).message
    assert read_saved_game(turn.steps[0].attachment).position == CLASH.position

    other = game_of(*CLASH.position[1:-1], NAMED, VP.format(40))
    guest.run("play", write_log(log, other, drag("Tanks", "0504", "0403")))
    said, [file] = deliver(guest, host)
    assert "VP is 40, not 0" in said
    assert "Tanks is at 0504, not 0403" in host.refused("play", write_log(log, other, "-/n"))["message"]
    assert "that begins where" in host.run("play", write_log(log, file, "-/n")).output
    deliver(host, guest)
    in_step(host, guest)
    guest.run("audit")


def test_a_flat_list_is_sent_nested(pair, log):
    host, _ = pair
    flat = game_of(*(command.replace("\\", "") for command in CLASH.position[1:-1]))
    host.run("play", write_log(log, flat, "-/Tanks"))
    assert read_saved_game(host.match.draft.steps[0].attachment).position == CLASH.position


def test_what_format_1_lacks_is_refused_with_a_way_round(pair, log, module):
    host, guest = pair
    host.run("play", write_log(log, CLASH, "-/Tanks", "-/Rifles"))
    deliver(host, guest)
    assert "FILE.vsav" in guest.refused("interrupt", 1)["next"]
    assert "new match" in guest.refused("propose", "module", module)["next"]
