"""A log travels as its differences from the last, and comes back whole."""

import lzma
import random
import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.delta import read_delta, write_delta
from exporters.vassal.saves import SavedGame, read_saved_game
from pbem.app.vassal_files import module_for
from pbem.engine.enclosure import Enclosure
from pbem.engine.orders import BadOrder
from pbem.rules.unchecked import Unchecked, files
from pbem.vassal.foreign_terms import module_pack
from tests.anygame.pair import begin_on, deliver, text_of
from tests.anygame.tiny import CLASH, drag, game_of, piece, write_log
from tests.players import Player, in_step

FIELDS = st.lists(st.sampled_from(["", "a", "ab\\", "b" * 40, "aab", "é"]), max_size=5).map("\t".join)
COMMANDS = st.builds("{}{}.".format, st.sampled_from(["+/1/", "+/2/", "D/1/", "CHAT"]), FIELDS)
GAMES = st.builds(
    SavedGame,
    st.lists(COMMANDS, max_size=12).map(tuple),
    st.lists(st.lists(COMMANDS, min_size=1, max_size=3).map(tuple), max_size=3).map(tuple),
)


@given(GAMES, GAMES)
def test_any_file_comes_back_from_its_differences(game, earlier):
    assert read_delta(write_delta(game, earlier), earlier) == game


def delta_of(parts, steps="[]", name=""):
    return lzma.compress(f'{{"module":["{name}","","",""],"steps":{steps},"parts":{parts}}}'.encode())


@pytest.mark.parametrize(
    ("bad", "twin"),
    [
        (delta_of("[[5,1]]"), delta_of("[[4,1]]")),
        (delta_of("[[0,0]]"), delta_of("[[0,1]]")),
        (delta_of("[[0,2000000]]"), delta_of("[[0,2000]]")),
        (delta_of('[[0,[[1,0,0,"x"]]]]'), delta_of('[[0,[[0,0,0,"x"]]]]')),
        (delta_of('[[0,[[0,6,5,"x"]]]]'), delta_of('[[0,[[0,5,5,"x"]]]]')),
        (delta_of('["a\\u001bb"]'), delta_of('["ab"]')),
        (delta_of('["a\\\\"]'), delta_of('["\\\\a"]')),
        (delta_of('["a"]', "[2]"), delta_of('["a"]', "[1]")),
        (delta_of('["a"]', name="\\u0001"), delta_of('["a"]', name="x")),
        (delta_of('["a"]') + b"more", delta_of('["a"]')),
        (delta_of('["a"]')[:-1], delta_of('["a"]')),
    ],
    ids=range(11),
)
def test_damaged_differences_are_refused(bad, twin):
    with pytest.raises(VassalError, match=r"damaged|larger than"):
        read_delta(bad, CLASH)
    assert list(read_delta(twin, CLASH).commands())


def test_a_turn_is_as_small_among_many_pieces_as_among_few(tmp_path, module, log):
    def size_of_a_turn(count):
        chance = random.Random(1)
        start = game_of(
            piece("Guards", "0101"), *(piece(chance.randbytes(9).hex(), "0303") for _ in range(count))
        )
        folder = tmp_path / str(count)
        host, guest = begin_on(folder, module, "blue", "--setup", write_log(tmp_path / "start.vsav", start))
        host.run("play", write_log(log, start, drag("Guards", "0101", "0102")))
        [sent] = host.post()
        guest.run("receive", sent)
        [written] = module_for(guest.match).write_turn_files().logs
        assert read_saved_game(written.read_bytes()).position == start.position
        return sent.stat().st_size

    assert size_of_a_turn(1000) < size_of_a_turn(1) + 100


def test_a_file_must_follow_the_last_one(module):
    game = Unchecked(module_pack(module, "Clash", "Blue"), "clash")
    game.start()
    first, second = (replace(CLASH, steps=((f"CHAT<host> - {word}",),)) for word in ("one", "two"))
    stale = game.logs.attachment(second, game.state)
    game.order("log", Enclosure(attachment=game.logs.attachment(first, game.state)))
    with pytest.raises(BadOrder, match="does not follow"):
        game.order("log", Enclosure(attachment=stale))
    game.copy().order("log", Enclosure(attachment=game.logs.attachment(second, game.state)))


def test_a_long_match_reads_only_its_latest_files_and_can_go_back_past_them(pair, log, monkeypatch, tmp_path):
    monkeypatch.setattr(files, "_LONGEST_WALK", 3)
    mover, waiter = host, guest = pair
    opened, hexes = CLASH, ["0101", "0102"]
    for _ in range(9):
        mover.run("play", write_log(log, opened, drag("Guards", *hexes)))
        _, [opened] = deliver(mover, waiter)
        mover, waiter, hexes = waiter, mover, hexes[::-1]

    read = []
    monkeypatch.setattr(files, "read_delta", lambda *given: read.append(given) or read_delta(*given))
    assert host.json("show")["pieces"][0]["location"] == "0102"
    assert len(read) <= 5

    host.run("propose", "take-back", "3")
    host.send_to(guest)
    guest.run("agree")
    _, [opened] = deliver(guest, host)
    assert (
        "Guards: 0101 -> 0303"
        in host.run("play", write_log(log, opened, drag("Guards", "0101", "0303"))).output
    )
    _, [opened] = deliver(host, guest)
    assert text_of(opened).count("M/Guards") == 3
    in_step(host, guest)
    guest.run("export", "record", "-o", tmp_path / "record.json")
    Player(tmp_path, "referee", init=False).run("audit", tmp_path / "record.json")


def test_a_match_that_is_rebuilt_from_its_mail_goes_on(pair, log, tmp_path):
    host, guest = pair
    host.run("play", write_log(log, CLASH, drag("Guards", "0101", "0102")))
    _, [opened] = deliver(host, guest)
    guest.run("play", write_log(log, opened, "-/Tanks"))
    deliver(guest, host)
    shutil.rmtree(host.folder / "matches")
    host.run("receive", *(tmp_path / "post").rglob("*.pbem"))
    host.run("confirm")
    host.run("play", write_log(log, log, drag("Guards", "0102", "0203")))
    assert "Guards: 0102 -> 0203" in deliver(host, guest)[0]
