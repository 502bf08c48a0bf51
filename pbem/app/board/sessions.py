"""The boards that a front end has open. They hold nothing that is not on disk too."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from pbem.app.board.match_board import MatchBoard
from pbem.app.board.practice import Practice
from pbem.app.board.session import Session
from pbem.app.overview import medium_of
from pbem.errors import PbemError
from pbem.match.home import Home
from pbem.match.match import Match


class Sessions:
    """Any thread may ask for one, and has it to itself."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._matches: dict[str, tuple[MatchBoard, Session]] = {}
        self._practices: dict[str, Session] = {}

    @contextmanager
    def of_match(self, match: Match) -> Iterator[Session]:
        with self._lock:
            known = self._matches.get(match.name)
            if not (known and known[0].is_of(match)):
                if medium_of(match) != "checked":
                    raise PbemError(
                        "pbem does not check this game's rules.", "Play it in VASSAL, or in words."
                    )
                board = MatchBoard(match)
                known = self._matches[match.name] = board, Session(board, _drawings(match.home.folder))
        board, session = known
        with session.lock:
            board.go_on_with(match)
            yield session

    @contextmanager
    def of_practice(self, home: Home, name: str) -> Iterator[Session]:
        with self._lock:
            if name not in self._practices:
                self._practices[name] = Session(Practice(home, name), _drawings(home.folder))
            session = self._practices[name]
        with session.lock:
            yield session

    def forget_practice(self, name: str) -> None:
        """It has been begun again."""
        with self._lock:
            self._practices.pop(name, None)


def _drawings(home: Path) -> Path:
    return home / "drawings"
