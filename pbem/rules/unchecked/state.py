"""What an unchecked game keeps."""

from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from pbem.engine.game import State
from pbem.engine.pack import Pack
from pbem.errors import PbemError
from pbem.rules import is_on_foreign_module


class ModuleTerms(Struct, frozen=True, forbid_unknown_fields=True):
    """What the pack of a match on someone else's VASSAL module says of it, under `data.module`."""

    name: str
    version: str
    sha256: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
    outline: tuple[str, ...]
    """The XML of its maps and grids, cut into parts."""

    @property
    def title(self) -> str:
        return f"{self.name} version {self.version}"


class Lying(NamedTuple):
    """A piece on such a module, as far as it must be the same from one log to the next."""

    map: str
    x: int
    y: int
    name: str
    settings: str
    """A hash of its image, layers, labels, properties and facing."""
    hiding: str
    """`masked`, `invisible`, `deck` or nothing."""


class UncheckedState(State, omit_defaults=True, forbid_unknown_fields=True):
    mover: str = ""
    turn: int = 1
    """How many times the move has been held, by either side."""
    requests: list[str] = []
    """The `roll` and `draw` orders that wait for the next exchange of dice."""
    then: str = ""
    """While dice are awaited, the side that moves after them."""
    sealed: dict[str, dict[str, int]] = {}
    """Each side's unopened notes: the name, and the note's number."""
    notes: int = 0
    last_log: str = ""
    """The SHA-256 of the latest VASSAL file, which holds the position of a game on another's module."""
    pieces: list[Lying] | None = None
    """Where that file ends, or the set-up; None if the module has no file for its set-up."""
    places: dict[str, str] = {}
    """Units that have moved, the latest last, and where they are."""
    losses: dict[str, int] = {}
    marks: dict[str, list[str]] = {}
    """The markers on each unit or place."""


def is_in_words(pack: Pack) -> bool:
    """Whether the match has no map, counters or module: its moves are what the players say."""
    return pack.data.get("text") is True


def module_of(pack: Pack) -> ModuleTerms | None:
    if not is_on_foreign_module(pack):
        return None
    try:
        return msgspec.convert(pack.data["module"], ModuleTerms)
    except msgspec.ValidationError as error:
        raise PbemError(
            f"The terms do not say properly which module they are for: {error}.",
            "Ask for a new invitation.",
            reason="bad-terms",
        ) from None
