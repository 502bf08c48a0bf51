import pytest
from hypothesis import settings

from pbem.protocol.dice import Cup

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
