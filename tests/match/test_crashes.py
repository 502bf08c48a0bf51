"""G7: killed at any write, or out of disk there, a command loses nothing and signs nothing twice."""

import shutil

import pytest

from pbem.match.receiving import receive
from tests.match.crashing import at_each_write, fault_server
from tests.needs import on_demand
from tests.players import STARTER, Player, begin

pytestmark = pytest.mark.parametrize("fault", ["kill", "full"])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with fault_server(tmp_path_factory.mktemp("disk")) as server:
        yield server


def test_receive(server, fault, tmp_path):
    blue, red = begin(tmp_path)
    blue.play("move 7 to 0204", "roll 20d6: attack", "end")
    (file,) = blue.post()
    outcomes, dice = set(), set()
    for _ in at_each_write(server, fault, red, ["receive", file]):
        outcomes.add(receive(red.match.home, [file.read_text()])[0].outcome)
        match = red.match
        assert match.ledger == blue.match.ledger
        assert match.is_live
        dice.add(match.draft.answer)
    assert outcomes == {"applied", "duplicate"}
    assert len(dice) == 1


def test_send(server, fault, tmp_path):
    blue, red = begin(tmp_path)
    blue.play("seal plan: north", "roll 2d6: attack", "end")
    out, escapes = tmp_path / "out", set()

    def clear():
        shutil.rmtree(out, ignore_errors=True)

    for _ in at_each_write(server, fault, blue, ["send", "--out", out, "--comment", "first"], clear):
        escaped = {path.read_text() for path in out.rglob("*.pbem")}
        escapes.add(bool(escaped))
        blue.json("send", "--out", out / "again", "--comment", "a turn signed now would differ")
        (text,) = escaped | {path.read_text() for path in out.rglob("*.pbem")}
        (received,) = receive(red.match.home, [text], keep=False)
        assert "3 orders" in " ".join(received.checked)
        assert blue.match.own_files()[-1].text == text
        assert blue.match.is_live
    assert escapes == {True, False}


@on_demand
def test_accepting_an_invitation(server, fault, tmp_path):
    host, guest = Player(tmp_path, "host"), Player(tmp_path, "guest")
    host.json("new", STARTER, "--side", "blue", "--to", guest.email)
    (invitation,) = host.post()
    for _ in at_each_write(server, fault, guest, ["receive", "--accept", invitation]):
        guest.json("receive", "--accept", invitation)
        (acceptance,) = guest.match.outbox()
        assert receive(host.match.home, [acceptance.text], keep=False)[0].outcome == "applied"
        assert guest.match.is_live
