"""The stand-alone checker against the published vectors. Like the checker, this uses nothing from pbem."""

import ast
import json
import lzma
import re
import shutil
import subprocess
import sys
import zlib
from base64 import b64decode, b64encode
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from tests.vectors.sets import CARDS, FORMAT_1, FORMAT_2, HERE, each_bad_count, each_bad_file, each_set
from tools import check_record

CHECKER = Path(check_record.__file__)
# A record has no armour and no envelope, and so none of their faults.
UNOPENED = {"not-a-turn", "damaged", "unknown-format", "not-for-you", "altered"}
UNBUNDLED = {"bad/no-message.pbem", "bad/two-authors.pbem", "bad/wrong-length.pbem"}
FIRST_GOLDEN_OF_EACH_GAME = {
    f"{path.parent.name}-{path.name.partition('-')[0]}": path
    for path in sorted((HERE.parent / "golden").glob("revision-*/*.json.xz"), reverse=True)
}


def unwrap(vectors, name):
    """Open a turn file, and give its signed messages as a record holds them."""
    armoured = vectors.text(name).split("BEGIN PBEM TURN")[1].split("END PBEM TURN")[0]
    data = b64decode(armoured)[:-8]
    kind = data[5]
    if kind in (0, 2):
        return [b64encode(data[6:]).decode()]
    secret = bytes.fromhex(vectors.index["secrets"][0])
    private = X25519PrivateKey.from_private_bytes(
        HKDF(SHA256(), 32, None, b"pbem v1 encryption key").derive(secret)
    )
    suite = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)
    key = suite.decrypt(data[6:86], private, info=b"pbem v1 content key")
    plain = ChaCha20Poly1305(key).decrypt(bytes(12), data[166:], data[:166])
    return [b64encode(signed).decode() for signed in ([plain] if kind == 1 else unbundle(plain))]


def unbundle(plain):
    while plain:
        end = 4 + int.from_bytes(plain[:4])
        yield plain[4:end]
        plain = plain[end:]


def body(message):
    return json.loads(zlib.decompress(b64decode(message)[128:]))


def signed_again(vectors, seat, message, *, match=None, **changes):
    secret = bytes.fromhex(vectors.index["secrets"][seat])
    key = Ed25519PrivateKey.from_private_bytes(
        HKDF(SHA256(), 32, None, b"pbem v1 signing key").derive(secret)
    )
    head = (match or b64decode(message)[:32]) + key.public_key().public_bytes_raw()
    packed = zlib.compress(json.dumps(body(message) | changes).encode())
    return b64encode(head + key.sign(check_record.digest("message", head, packed)) + packed).decode()


def record_of(vectors, after):
    invitation, *rest = (
        message for name in vectors.index["good"][:after] for message in unwrap(vectors, name)
    )
    record = {"pbem_record": vectors.format, "invitation": invitation, "chain": [], "others": []}
    for message in rest:
        is_numbered = body(message)["type"] in ("acceptance", "turn", "amendment")
        record["chain" if is_numbered else "others"].append(message)
    return record


@pytest.fixture
def check(tmp_path, capsys):
    """Gives what the checker says of a record."""

    def run(record):
        (tmp_path / "record.json").write_text(json.dumps(record))
        try:
            check_record.main(str(tmp_path / "record.json"))
        except SystemExit as fault:
            return fault.code
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("vectors", "size", "result", "receipts"),
    [
        (FORMAT_1, "17 messages, 8 dice", "Claimed by seat 0", []),
        (FORMAT_2, "34 messages, 20 dice", "Final, by both closing notes", [6, 1, 1]),
    ],
    ids=["format 1", "format 2"],
)
def test_the_good_record_passes(vectors, size, result, receipts):
    command = [sys.executable, "-I", CHECKER, vectors.folder / "record.json"]
    assert subprocess.check_output(command, text=True, timeout=60).splitlines() == [
        f"{size}, position {vectors.index['position_hash']}. Rules not checked.",
        f"{result}: a draw.",
        *(f"Appointment {n}: receipts {count}, last count checked." for n, count in enumerate(receipts, 1)),
    ]


def test_the_cards_are_checked_only_beside_their_own_checker(tmp_path, check):
    assert check(CARDS.record).splitlines()[2:-1] == [
        f"Deck {name!r}, proved: {', '.join(f'{pile} {size}' for pile, size in sizes.items())}."
        for name, sizes in CARDS.index["decks"].items()
    ]
    command = [sys.executable, "-I", shutil.copy(CHECKER, tmp_path), CARDS.folder / "record.json"]
    assert "Cards not checked" in subprocess.check_output(command, text=True, timeout=60)


def test_it_imports_nothing_of_ours() -> None:
    sources = (CHECKER, CHECKER.with_name("check_cards.py"))
    nodes = [node for source in sources for node in ast.walk(ast.parse(source.read_bytes()))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += ["." * node.level + (node.module or "") for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {name.split(".")[0] for name in names} - sys.stdlib_module_names == {"cryptography"}


@pytest.mark.parametrize("game", FIRST_GOLDEN_OF_EACH_GAME)
def test_a_golden_match_passes(game, check):
    golden = json.loads(lzma.decompress(FIRST_GOLDEN_OF_EACH_GAME[game].read_bytes()))
    assert f"position {golden['position_hash']}." in check(golden["record"])


def is_ruling(vectors, message):
    """Some of format 1's bad messages cannot be read at all."""
    return vectors is FORMAT_2 and body(message)["type"] == "ruling"


def is_in_a_chain(bad):
    return bad["after"] and not (
        bad["reason"] in UNOPENED or bad["file"] in UNBUNDLED or bad.get("needs_rules")
    )


@each_bad_file(is_in_a_chain)
def test_a_bad_vector_fails_for_its_reason(vectors, bad, check):
    record, messages = record_of(vectors, bad["after"]), unwrap(vectors, bad["file"])
    # A record keeps the second of two messages signed at one place outside the chain.
    part = "others" if bad["reason"] == "double-signed" or is_ruling(vectors, messages[-1]) else "chain"
    record[part] += messages[:-1]
    assert "Fault" not in check(record)
    if part == "others":
        place = f"other message {len(record[part]) + 1}"
    elif bad.get("proof"):
        place = "seat 0's request 3"
    else:
        place = f"message {len(record['chain']) if vectors is FORMAT_1 else body(messages[-1])['sequence']}"
    record[part].append(messages[-1])
    assert check(record) == f"Fault in {place}: {bad['reason']}"


@each_bad_file(lambda bad: not bad["after"])
def test_a_bad_invitation_fails_for_its_reason(vectors, bad, check):
    def accepted(name):
        (invitation,) = unwrap(vectors, name)
        acceptance = signed_again(
            vectors, 1, vectors.record["chain"][0], match=check_record.Message(invitation).hash
        )
        return {"pbem_record": vectors.format, "invitation": invitation, "chain": [acceptance], "others": []}

    assert "Fault" not in check(accepted(vectors.index["good"][0]))
    assert check(accepted(bad["file"])) == f"Fault in message 0: {bad['reason']}"


@pytest.mark.parametrize(
    "field", [{}, {"time": 1}, {"link_only": True}, {"keeper_draw": {"number": 1}}], ids=str
)
def test_format_1_has_no_later_field(field, check):
    record = record_of(FORMAT_1, 3)
    record["chain"][1] = signed_again(FORMAT_1, 0, record["chain"][1], **field)
    assert check(record).startswith("Fault in message 1: malformed" if field else "3 messages")


@each_bad_count
def test_a_bad_count_fails_for_its_reason(bad, check):
    place = "seat 0's request 7" if bad["reason"] == "dropped-roll" else "count 1"
    assert check(FORMAT_2.with_count(bad)) == f"Fault in {place}: {bad['reason']}"


def test_a_count_that_leaves_out_a_receipt_is_not_the_last(check):
    shorter = FORMAT_2.with_count({"count": FORMAT_2.record["counts"][0] | {"receipts": []}})
    assert "Appointment 1: receipts 6, last count not checked." in check(shorter)


def test_a_record_that_is_cut_short_proves_no_dropped_roll(check):
    said = check(record_of(FORMAT_2, 5) | {"counts": FORMAT_2.record["counts"][:1]})
    assert said.endswith(
        "last count not checked.\nRolls past the end of this record: 1. It may be cut short.\n"
    )


@each_set
@pytest.mark.parametrize("part", ["chain", "others"])
def test_every_signature_is_checked(vectors, part, check):
    for index, message in enumerate(vectors.record[part]):
        signed, messages = bytearray(b64decode(message)), list(vectors.record[part])
        signed[64] ^= 1
        messages[index] = b64encode(signed).decode()
        assert re.fullmatch(
            r"Fault in (other )?message \d+: forged", check(vectors.record | {part: messages})
        )


@pytest.mark.parametrize(
    "record",
    [
        None,
        [],
        {},
        FORMAT_1.record | {"chain": []},
        FORMAT_1.record | {"others": [7]},
        FORMAT_2.record | {"counts": [7]},
    ],
)
def test_json_that_is_no_record_is_malformed(record, check):
    assert re.fullmatch(r"Fault in .*: malformed", check(record))


def test_a_fault_is_status_1(tmp_path):
    done = subprocess.run([sys.executable, "-I", CHECKER, tmp_path / "none"], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr.startswith(b"Fault in the record")) == (1, True)
