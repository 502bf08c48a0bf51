"""A game that a player sits at, be it a match or practice."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from pbem.engine.game import Game
from pbem.engine.nodes import Event

Waiting = Literal["orders", "roll", "send", "opponent", "over"]
"""For the player's orders; for them to get dice, or to send their turn; for the opponent; or for nothing."""

Watcher = Callable[[Sequence[Event], Game[Any]], None]
"""Called with no events for the start, then after each order or set of dice."""


class Chapter(Struct, frozen=True):
    """A stretch of play by one player: in a match, a signed turn or the draft."""

    title: str
    comment: str = ""


class Board(ABC):
    picture_folders: Sequence[Path] = ()
    """Where the pack's own pictures may be."""

    @abstractmethod
    def game(self) -> Game[Any]:
        """As the player sees it. Ask it, and give it no order."""

    @abstractmethod
    def side(self) -> str: ...

    @abstractmethod
    def secrets(self) -> dict[str, str]:
        """What the player has sealed."""

    @abstractmethod
    def waiting(self) -> tuple[Waiting, str]:
        """What is waited for and, unless that is orders, a sentence that says so."""

    @abstractmethod
    def orders(self) -> list[str]:
        """Those that can be taken back."""

    @abstractmethod
    def recent(self) -> Sequence[Event]:
        """What has happened in the last chapter, if the player has given orders in it."""

    @abstractmethod
    def order(self, text: str) -> Sequence[Event]: ...

    @abstractmethod
    def undo(self) -> None: ...

    @abstractmethod
    def roll(self) -> None: ...

    @abstractmethod
    def chapters(self) -> list[Chapter]: ...

    @abstractmethod
    def first_news(self) -> int:
        """The number of the first chapter after the player's last order."""

    @abstractmethod
    def replay(self, chapter: int, watch: Watcher) -> str:
        """Play a chapter again, and say what that has verified."""
