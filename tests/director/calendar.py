"""Time that passes only when a test says so, and the smallest match to spend it on."""

from contextlib import contextmanager
from datetime import UTC, datetime

from tests.players import Player

DAY = 86_400
START = int(datetime(2031, 3, 1, tzinfo=UTC).timestamp())


class Calendar:
    def __init__(self):
        self.now = START

    def wait(self, days):
        self.now += round(days * DAY)

    @contextmanager
    def wrong_by(self, days):
        self.wait(days)
        yield
        self.wait(-days)


def begin_in_words(folder, *flags):
    """Ann, who moves first, and Ben."""
    ann, ben = Player(folder, "Ann"), Player(folder, "Ben")
    ann.json("new", "--text", "Ridge", "--side", "Blue", "--against", "Red", "--to", ben.email, *flags)
    ann.send_to(ben)
    ben.send_to(ann)
    return ann, ben


def move(player):
    """The files of a turn."""
    player.json("say", "I advance.")
    return player.post()
