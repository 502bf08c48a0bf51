"""What the page holds while it is open. All that matters is on disk, so closing it loses nothing."""

import threading
from pathlib import Path
from typing import NamedTuple

from pbem.app.board.sessions import Sessions
from pbem.app.editor.shelf import Shelf
from pbem.app.homes import Home, passphrase_from_environment
from pbem.app.launching import NewLogs, log_folder
from pbem.errors import PbemError
from pbem.page.news import News
from pbem.page.uploads import Uploads
from pbem.page.watcher import Watcher


class AwaitedLogs(NamedTuple):
    name: str
    """Of the match that VASSAL was last opened on."""
    logs: NewLogs


class Window:
    """One for the server, however many tabs show it."""

    def __init__(self, folder: Path | None, first_file: Path | None = None) -> None:
        self.home = Home(folder, _ask_passphrase)
        self.uploads = Uploads()
        self.boards = Sessions()
        self.shelf = Shelf(self.home.folder)
        self.news = News()
        self.watcher = Watcher(self.news)
        self.awaited_logs: AwaitedLogs | None = None
        self.picking_up = threading.Lock()
        self._first_files = [self.uploads.adopt(first_file)] if first_file else []

    def unlock(self, passphrase: str) -> None:
        home = Home(self.home.folder, lambda: passphrase)
        home.unlock()
        self.home = home

    def keep_watch(self) -> None:
        """Follow the mail account, which a command may have set up, changed or removed."""
        self.watcher.follow(self.home)

    def await_logs(self, name: str) -> None:
        self.awaited_logs = AwaitedLogs(name, NewLogs(log_folder(self.home)))

    def take_first_files(self) -> list[str]:
        """The upload that the command named, for the first tab that asks."""
        files, self._first_files = self._first_files, []
        return files

    def close(self) -> None:
        self.watcher.stop()
        self.uploads.close()


def _ask_passphrase() -> str:
    try:
        return passphrase_from_environment()
    except PbemError:
        raise PbemError("Your keys are locked.", "Reload the page.", reason="wrong-passphrase") from None
