"""pbem against the published vectors."""

import msgspec
import pytest

from pbem.app.card_table import hand_of
from pbem.match.audit import audit
from pbem.match.home import Home
from pbem.match.identity import Identity
from pbem.match.receiving import receive
from pbem.match.record import Record, read_record, record_of
from pbem.protocol.keys import Secret
from tests.vectors.make import make
from tests.vectors.make_cards import make_cards
from tests.vectors.sets import CARDS, FORMAT_2, VectorSet, each_bad_count, each_bad_file, each_set


def reader(folder, vectors, seat, after=None):
    home, secret = Home(folder), Secret(bytes.fromhex(vectors.index["secrets"][seat]))
    home.adopt(Identity.create("Reader", "reader@example.org", secret))
    assert not any(it.error for it in receive(home, map(vectors.text, vectors.index["good"][:after])))
    return home


def dropped_rolls(report):
    return sum(len(service.dropped) for service in report.keepers.services)


@each_set
@pytest.mark.parametrize("seat", [0, 1])
def test_the_good_files(tmp_path, vectors, seat):
    home, index = reader(tmp_path, vectors, seat), vectors.index
    ledger = home.match().ledger
    assert home.identity.keys.fingerprint == index["fingerprints"][seat]
    assert (ledger.match.hex(), ledger.position_hash) == (index["match_id"], index["position_hash"])
    assert ledger.standing.result


@each_set
def test_the_record(vectors):
    report = audit(read_record(vectors.folder / "record.json"))
    assert (report.passed, dropped_rolls(report)) == (True, 0)
    assert report.ledger.position_hash == vectors.index["position_hash"]
    assert (report.final, report.doubles) == (vectors is FORMAT_2, [])
    assert all(service.is_last_count_checked for service in report.keepers.services)


@each_bad_file(lambda bad: not bad.get("proof"))
def test_a_bad_file_fails_for_its_own_reason(tmp_path, vectors, bad):
    home = reader(tmp_path, vectors, bad["reader"], bad["after"])
    *earlier, last = receive(home, [vectors.text(bad["file"])])
    assert not any(received.error for received in earlier)
    assert last.error.reason == bad["reason"]


@each_bad_file(lambda bad: bad.get("proof"))
def test_a_proof_is_taken_in_and_reported(tmp_path, vectors, bad):
    home = reader(tmp_path, vectors, bad["reader"], bad["after"])
    assert not any(received.error for received in receive(home, [vectors.text(bad["file"])]))
    assert dropped_rolls(audit(record_of(home.match()))) == 1


@each_bad_count
def test_a_bad_count_fails_or_proves_a_dropped_roll(bad):
    report = audit(msgspec.convert(FORMAT_2.with_count(bad), Record))
    if bad["reason"] == "dropped-roll":
        assert (report.passed, dropped_rolls(report)) == (True, 1)
    else:
        assert report.failure.reason == bad["reason"]


@pytest.mark.parametrize("seat", [0, 1])
def test_each_secret_reads_its_own_hand(tmp_path, seat):
    held = hand_of(reader(tmp_path, CARDS, seat).match()).hand
    assert [card.card for card in held] == CARDS.index["hands"][seat] != []


@pytest.mark.parametrize(("vectors", "write"), [(FORMAT_2, make), (CARDS, make_cards)], ids=["dice", "cards"])
def test_a_new_set_can_be_made_and_replaces_none(tmp_path, vectors, write):
    write(tmp_path / "set")
    assert VectorSet(2, tmp_path / "set").index["bad"][: len(vectors.index["bad"])] == vectors.index["bad"]
    with pytest.raises(FileExistsError):
        write(tmp_path / "set")
