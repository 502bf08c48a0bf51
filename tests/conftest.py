import gc
from collections import Counter
from functools import cache
from itertools import count

import pytest
from hypothesis import settings

from pbem.protocol import dice
from pbem.protocol.dice import Cup
from pbem.protocol.keys import Secret
from pbem.protocol.messages import DiceCommitment

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


_walked_chains = cache(dice._stops.__wrapped__)


def pytest_collection_finish():
    """As a command does, spare the collector what will last."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _known_chains(monkeypatch):
    """A test's players have the keys and the chains of the last test's, as a chain takes 50 ms to make.

    The chains are real, and the dice differ all the same, since they also depend on the match.
    """
    players, chains = count(), Counter()

    def commit(secret):
        chains[secret.data] += 1
        nonce = chains[secret.data].to_bytes(32)
        return DiceCommitment(nonce, dice._own_link(secret, nonce, 0, 0))

    for module in ("pbem.app.identity", "pbem.match.self_play"):
        monkeypatch.setattr(f"{module}.Secret", lambda: Secret(b"player %25d" % next(players)))
    monkeypatch.setattr("pbem.match.opening.commit", commit)
    monkeypatch.setattr(dice, "_stops", _walked_chains)


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    """That is for a loss of power. The tests of crashes run processes of their own, which do wait."""
    monkeypatch.setattr("pbem.match.journal.DURABILITY", "OFF")
    monkeypatch.setattr("os.fsync", lambda _: None)


@pytest.fixture(autouse=True)
def _own_surroundings(monkeypatch, tmp_path):
    """No test can touch the home of the person who runs it, and a fault in pbem shows its traceback."""
    monkeypatch.setenv("PBEM_HOME", str(tmp_path / "unused-home"))
    monkeypatch.setenv("PBEM_DEBUG", "1")
    monkeypatch.delenv("PBEM_PASSPHRASE", raising=False)


@pytest.fixture
def no_vassal_files(monkeypatch):
    """They take most of the time of an exchange, and tests/vassal has their tests."""
    monkeypatch.setattr("pbem.cli.vassal_text.write_turn_files", lambda match: None)


@pytest.fixture
def same_dice(monkeypatch):
    """Each draw's dice depend on its number alone, for a test that needs a match to take one course."""
    begin = Cup.__init__
    monkeypatch.setattr(Cup, "__init__", lambda cup, match, draw, halves: begin(cup, b"", draw, (b"a", b"b")))
