import json
from pathlib import Path

import pytest

from pbem.match.audit import audit
from pbem.match.home import Home
from pbem.match.identity import Identity
from pbem.match.receiving import receive
from pbem.match.record import read_record
from pbem.protocol.keys import Secret

HERE = Path(__file__).parent
VECTORS = json.loads((HERE / "vectors.json").read_text())


def reader(folder, seat, files):
    home = Home(folder)
    home.adopt(
        Identity.create("Reader", "reader@example.org", Secret(bytes.fromhex(VECTORS["secrets"][seat])))
    )
    assert not any(
        received.error for received in receive(home, [(HERE / file).read_text() for file in files])
    )
    return home


@pytest.mark.parametrize("seat", [0, 1])
def test_the_good_files(tmp_path, seat):
    home = reader(tmp_path, seat, VECTORS["good"])
    ledger = home.match().ledger
    assert home.identity.keys.fingerprint == VECTORS["fingerprints"][seat]
    assert (ledger.match.hex(), ledger.position_hash) == (VECTORS["match_id"], VECTORS["position_hash"])
    assert ledger.standing.result


def test_the_record():
    report = audit(read_record(HERE / "record.json"))
    assert report.passed
    assert report.ledger.position_hash == VECTORS["position_hash"]


@pytest.mark.parametrize("vector", VECTORS["bad"], ids=lambda vector: Path(vector["file"]).stem)
def test_a_bad_file_fails_for_its_own_reason(tmp_path, vector):
    home = reader(tmp_path, vector["reader"], VECTORS["good"][: vector["after"]])
    (received,) = receive(home, [(HERE / vector["file"]).read_text()])
    assert received.error.reason == vector["reason"]
