"""A keeper on loopback that can be stopped and started, and two players who have appointed it."""

import shutil
from contextlib import ExitStack

from pbem.app.keeping import LOOPBACK, Limits, WebKeeper
from pbem.match.home import Home
from tests.players import Player


class Club(Player):
    def __init__(self, folder, name="club", *, init=True):
        super().__init__(folder, name, init=init)
        self.port, self._running = 0, ExitStack()
        self.start()

    def start(self):
        keeping = WebKeeper(Home(self.folder), LOOPBACK, self.port, Limits(burst=10**6))
        self.keeper = self._running.enter_context(keeping.in_background())
        self.url, self.port = self.keeper.address, int(self.keeper.address.rpartition(":")[2])

    def stop(self):
        self._running.close()


def begin_in_words(folder, *flags):
    """Blue has the move."""
    blue, red = Player(folder, "blue"), Player(folder, "red")
    blue.json("new", "--text", "War at Sea", "--side", "Allies", "--to", red.email, *flags)
    blue.send_to(red)
    red.send_to(blue)
    return blue, red


def copy_of(player, name):
    """The player's home as it is now, in a second folder that takes itself for the live one."""
    copy = Player(player.folder.parent, name, email=player.email, init=False)
    shutil.copytree(player.folder, copy.folder)
    copy.json("confirm", "--force")
    return copy
