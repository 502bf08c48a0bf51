import time

import pytest

from tests.director.calendar import Calendar


@pytest.fixture
def calendar(monkeypatch, no_vassal_files):
    calendar = Calendar()
    monkeypatch.setattr(time, "time", lambda: calendar.now)
    return calendar
