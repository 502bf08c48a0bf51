import textwrap
import zlib

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.protocol.armour import armour, find_armour, unarmour
from pbem.protocol.envelope import encrypted_file, open_file, readable_file
from pbem.protocol.faults import BadFile
from pbem.protocol.keys import Secret
from pbem.protocol.messages import Resignation
from pbem.protocol.signed import LARGEST_MESSAGE, NO_MATCH, Signed

WRITER, READER, STRANGER = (Secret(bytes([n]) * 32) for n in range(3))
MATCH = b"m" * 32
SIGNED = Signed.write(WRITER, MATCH, Resignation(3, b"h" * 32, comment="well played"))
PLAIN = msgspec.json.encode(SIGNED.message)
FILE = encrypted_file(SIGNED, (WRITER.keys, READER.keys))


def reason(text, secret=READER):
    with pytest.raises(BadFile) as refusal:
        open_file(text, lambda: secret)[0].message  # noqa: B018
    assert refusal.value.hint
    return refusal.value.reason


def opened(text):
    (signed,) = open_file(text, lambda: READER)
    return signed


def signed_body(body):
    return encrypted_file(Signed.write_bytes(WRITER, MATCH, body), (WRITER.keys, READER.keys))


@pytest.mark.parametrize("secret", [WRITER, READER])
def test_both_players_can_read_a_file(secret):
    assert open_file(FILE, lambda: secret) == [SIGNED]


def test_nobody_else_can():
    assert reason(FILE, STRANGER) == "not-for-you"
    assert WRITER.keys.signing not in unarmour(FILE)
    assert MATCH not in unarmour(FILE)


@given(st.binary(max_size=400), st.integers(20, 90), st.sampled_from(["", "> ", ">> > ", "| "]))
def test_armour_survives_quoting_and_rewrapping(data, width, quote):
    lines = textwrap.wrap(armour(data).replace("\n", " "), width, break_on_hyphens=False)
    assert unarmour("Hello,\r\n" + "".join(f"{quote}{line}\r\n" for line in lines) + "Bye") == data


def test_damage_is_told_apart_from_alteration_at_every_byte():
    data = unarmour(FILE)
    assert opened(armour(data)) == SIGNED
    for place in range(6, len(data)):
        changed = data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]
        assert reason(armour(changed)) in ("altered", "not-for-you")
    lines = FILE.splitlines()
    assert opened("\n".join(lines)) == SIGNED
    assert reason("\n".join(lines[:2] + lines[3:])) == "damaged"
    assert reason(FILE[:200]) == "damaged"


def test_a_changed_body_is_forgery():
    body = zlib.compress(PLAIN.replace(b"well", b"badly"))
    forged = Signed(SIGNED.data[:128] + body)
    assert reason(encrypted_file(forged, (WRITER.keys, READER.keys))) == "forged"
    assert opened(signed_body(body)).message.comment == "badly played"


def test_only_a_file_of_no_match_may_be_readable():
    assert reason(readable_file(SIGNED)) == "malformed"
    assert opened(readable_file(Signed.write(WRITER, NO_MATCH, SIGNED.message))).message == SIGNED.message


def test_an_unknown_format_is_refused_by_name():
    def in_format(number):
        return armour(b"pbem" + bytes([number]) + unarmour(FILE)[5:])

    with pytest.raises(BadFile, match="format 7"):
        opened(in_format(7))
    assert opened(in_format(1)) == SIGNED


def test_a_decompression_bomb_is_refused():
    def of_size(size):
        return signed_body(zlib.compress(PLAIN.ljust(size), 1))

    assert reason(of_size(LARGEST_MESSAGE + 1)) == "too-large"
    assert opened(of_size(LARGEST_MESSAGE)).message == SIGNED.message


@pytest.mark.parametrize(
    ("sound", "faulty"),
    [
        (b'"well played"', b"[" * 100_000),
        (b'"sequence":3,', b""),
        (b'"resignation"', b'"spell"'),
        (b"well", b"\xff"),
    ],
    ids=["nested", "incomplete", "unknown kind", "not UTF-8"],
)
def test_a_signed_body_that_is_no_message_is_malformed(sound, faulty):
    assert reason(signed_body(zlib.compress(PLAIN.replace(sound, faulty)))) == "malformed"
    assert opened(signed_body(zlib.compress(PLAIN))).message == SIGNED.message


@given(st.text() | st.binary().map(armour) | st.binary().map(lambda data: armour(b"pbem\x01\x01" + data)))
def test_no_other_text_opens(text):
    assert reason(text)
    assert all(block.endswith("-----\n") for block in find_armour(text))


@given(st.binary() | st.binary().map(zlib.compress))
def test_no_other_body_opens(body):
    assert reason(signed_body(body)) == "malformed"
