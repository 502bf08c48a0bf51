"""Turns in what Outlook saves."""

import struct
from random import Random

import pytest

from pbem.mail.finding import find_turns
from tests.mail.letters import numbers
from tests.mail.outlook import attachment, compound_file, text
from tests.mail.test_finding import HTML, TURN, email, zipped

NOTE = text("001A", "IPM.Note") | text("0037", "[pbem] Karelia")
ATTACHED = NOTE | text("1000", "My move.") | attachment(TURN.encode())


@pytest.mark.parametrize(
    "data",
    [
        compound_file(ATTACHED),
        compound_file(NOTE | text("1000", f"Привет!\r\n{TURN}")),
        compound_file(NOTE | {"__substg1.0_1000001E": TURN.encode()}),
        compound_file(NOTE | {"__substg1.0_10130102": HTML.encode()}),
        compound_file(NOTE | attachment(zipped(TURN))),
        compound_file(NOTE | attachment(ATTACHED)),
        compound_file(ATTACHED | {"__substg1.0_10090102": bytes(6_000_000)}),
        email(attachment=compound_file(ATTACHED), name="Forwarded.msg").as_bytes(),
        compound_file({"WordDocument": TURN.encode("utf-16-le")}),
        b"\x78\x9f\x3e\x22" + bytes(200) + TURN.encode(),
    ],
    ids="attached pasted ansi html zipped forwarded large in-an-email word winmail".split(),  # noqa: SIM905
)
def test_the_turn_is_found(data):
    found = find_turns(data)
    assert (numbers(found.turns), found.bounces, found.skipped) == ([1], [], [])


def test_a_notice_of_undelivered_mail_is_a_bounce():
    notice = (
        text("001A", "REPORT.IPM.Note.NDR") | text("1000", "550 5.1.1 No such user") | attachment(ATTACHED)
    )
    found = find_turns(
        compound_file(notice | {"__recip_version1.0_#00000000": text("3003", "a@example.org")})
    )
    (bounce,) = found.bounces
    assert (found.turns, numbers(bounce.turns)) == ([], [1])
    assert (bounce.recipient, bounce.reason) == ("a@example.org", "550 5.1.1 No such user")


def test_rich_text_alone_is_named():
    assert "only Rich Text" in find_turns(compound_file(NOTE | {"__substg1.0_10090102": b"LZFu"})).skipped[0]


@pytest.mark.parametrize("at", [30, 44, 64, 72])
def test_a_header_that_claims_too_much_is_refused(at):
    data = bytearray(compound_file(ATTACHED))
    struct.pack_into("<I", data, at, 2**30)
    assert "an Outlook message is damaged" in find_turns(bytes(data)).skipped[0]


def test_a_damaged_file_never_gives_a_traceback():
    whole, dice, skipped = compound_file(ATTACHED), Random(0), 0
    for _ in range(400):
        data = bytearray(whole[: dice.choice([len(whole), dice.randrange(8, len(whole))])])
        for _ in range(8):
            data[dice.randrange(7, len(data))] = dice.choice([0, 1, 2, 255])
        skipped += bool(find_turns(bytes(data)).skipped)
    assert 0 < skipped < 400
