"""A position as every display sees it: the terminal, a picture, VASSAL and the report. It holds no secret."""

from msgspec import Struct


class Piece(Struct, frozen=True, omit_defaults=True):
    """Where a unit is and what state it is in."""

    unit: str
    place: str
    """A hex, a key of `Pack.boxes`, or on a tabletop `x,y` in inches."""
    losses: int = 0
    """Steps, or men, lost."""
    marks: tuple[str, ...] = ()
    """Ids of the pack's markers that it carries."""
    counts: dict[str, int] = {}
    """Numbers that it carries, such as pins."""
    facing: int = 0
    """Degrees clockwise from the top edge."""


class Mark(Struct, frozen=True, omit_defaults=True):
    """One of the pack's markers, lying in a place of its own."""

    marker: str
    place: str
    label: str = ""
    """What orders call it, if anything."""


class Position(Struct, frozen=True, omit_defaults=True):
    turn: str
    phase: str
    pieces: tuple[Piece, ...] = ()
    """Every unit in the scenario, the bottom of each stack first."""
    marks: tuple[Mark, ...] = ()
    tracks: dict[str, str] = {}
    """The box that each of the pack's tracks stands at."""
    facts: dict[str, str] = {}
    """Whatever else a player wants to see, by caption: the score, the weather, attacks declared."""
