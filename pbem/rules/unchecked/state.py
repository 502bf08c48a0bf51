"""What an unchecked game keeps."""

from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from pbem.engine.game import State
from pbem.engine.pack import Pack
from pbem.errors import PbemError
from pbem.rules import is_on_foreign_module


class Pinned(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A module or an extension, of which both players must have the very same file."""

    name: str
    version: str
    sha256: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]

    @property
    def title(self) -> str:
        return f"{self.name} version {self.version}"


class ModuleTerms(Pinned, frozen=True):
    """What the pack of a match on someone else's VASSAL module says of it, under `data.module`."""

    outline: tuple[str, ...]
    """The XML of its maps, grids and toolbar, cut into parts."""
    extensions: tuple[Pinned, ...] | None = None
    """Format 1 says nothing of them."""


class NewModule(Pinned, frozen=True):
    """The version that the players have agreed to move to."""

    extensions: tuple[Pinned, ...]
    outline: bytes
    """As its differences from that of the terms."""


class Lying(NamedTuple):
    """A piece on such a module, as far as format 1 checks that it is the same from one log to the next."""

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
    """In format 1 only: where that file ends, or the set-up; None if the set-up has no file."""
    places: dict[str, str] = {}
    """Units that have moved, the latest last, and where they are."""
    losses: dict[str, int] = {}
    marks: dict[str, list[str]] = {}
    """The markers on each unit or place."""
    interrupted_at: int = 0
    """The last step of the latest file that counts, if the rest was undone."""
    last_author: str = ""
    """The side whose files the other may still interrupt."""
    files_in_a_row: int = 0
    has_rolled: bool = False
    """Whether dice have come since the first of those."""
    module: NewModule | None = None
    facings: dict[str, int] = {}
    """Units that have turned, and the degrees at which they stand."""

    def close_to_interruption(self) -> None:
        self.last_author, self.files_in_a_row, self.has_rolled = "", 0, False

    def check_format_1(self) -> None:
        of_logs = self.interrupted_at, self.last_author, self.files_in_a_row, self.has_rolled, self.module
        if any(of_logs) or self.facings:
            raise ValueError("the state has parts that format 1 lacks")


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
