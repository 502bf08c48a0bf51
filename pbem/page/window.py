"""What the page holds while it is open. All that matters is on disk, so closing it loses nothing."""

from pathlib import Path

from pbem.app.homes import Home
from pbem.page.uploads import Uploads


class Window:
    """One for the server, however many tabs show it."""

    def __init__(self, folder: Path | None) -> None:
        self.home = Home(folder)
        self.uploads = Uploads()

    def close(self) -> None:
        self.uploads.close()
