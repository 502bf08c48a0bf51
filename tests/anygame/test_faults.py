"""Files that real VASSAL wrote, and that the first release got wrong."""

import pytest

from tests.anygame.pair import all_held_by, begin_on, deliver, text_of
from tests.needs import SHARED, needs_shared

pytestmark = needs_shared

FAULTS = SHARED / "faults"
START = ("tiny.vmod", "--setup", FAULTS / "start.vsav")


def play(folder, log, module, *flags):
    host, guest = begin_on(folder, FAULTS / module, "Blue", *flags)
    host.run("play", FAULTS / log)
    said, [file] = deliver(host, guest)
    return guest, said, file


@pytest.mark.parametrize(
    ("log", "start", "told"),
    [
        ("other-vp.vlog", START, ["VP is 40, not 0", "the turn is Turn 7, not Turn 1"]),
        (
            "buttons.vlog",
            START,
            [
                "NOT verifiable: Ann rolls a 3",
                "NOT verifiable: Weather is Mud",
                "NOT verifiable: the deck Draw was shuffled",
                "NOT verifiable: a draw was made from the deck Draw",
                "VP: 0 -> 5",
            ],
        ),
        ("card.vlog", START, ["Card F: Draw -> Discards", "that begins where the game stood"]),
        ("named.vlog", ("named.vmod",), ["1st Guards: 0101 -> 0202"]),
    ],
)
def test_what_is_told(tmp_path, log, start, told):
    _, said, _ = play(tmp_path, log, *start)
    assert [words for words in told if words not in said] == []


def test_a_private_note_is_not_sent(tmp_path):
    guest, _, _ = play(tmp_path, "notes.vlog", *START)
    assert "ambush" in text_of(FAULTS / "notes.vlog")
    assert "ambush" not in all_held_by(guest)


def test_an_extension_and_a_blank_password(tmp_path):
    _, said, file = play(tmp_path, "island.vlog", "ext/tiny.vmod", "--setup", "Island landing")
    assert "Alpha: 0101 -> 3202" in said
    assert "PLAYER\talias-" in text_of(file)
    assert "PLAYER\t\t" not in text_of(file)
