"""What a file shows on the player's screen, in the game's own terms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from exporters.vassal import traits
from exporters.vassal.commands import (
    AddPiece,
    ChangePiece,
    Command,
    MovePiece,
    RemovePiece,
    Spot,
    parse_command,
)
from exporters.vassal.errors import VassalError
from exporters.vassal.pieces import Trait, markers
from exporters.vassal.table import Table, TablePiece
from exporters.vassal.text import plain
from pbem.engine.pack import Unit
from pbem.vassal.counters import (
    MARKER_ID,
    ORDER,
    ORDER_TEXT,
    ORDERS_GIVEN,
    STEP,
    TARGET_MARKER,
    UNIT_ID,
    status_layer,
)
from pbem.vassal.places import Places

_LONGEST_PIECE = 100_000
_SEARCH_COST = 100
_MOST_READING = 60_000_000
"""Characters of pieces that one file may cost to read. A short command can change a long piece."""


@dataclass(frozen=True, slots=True)
class Face:
    """All that a counter shows but its place."""

    unit: str = ""
    marker: str = ""
    """A counter is a unit or a marker, by its id."""
    losses: int | None = None
    """None on a counter that has no reduced side."""
    marks: frozenset[str] = frozenset()
    facing: int = 0
    orders_given: int = 0
    order: str = ""
    text: str = ""


@dataclass(frozen=True, slots=True)
class Sight:
    face: Face
    spot: Spot = field(compare=False)
    place: str | None


class Screen:
    """Follows commands, and says what each batch of them has changed."""

    def __init__(self, places: Places, units: Sequence[Unit]) -> None:
        self.places = places
        self.table = Table()
        self.sights: dict[str, Sight] = {}
        """Units and markers, by VASSAL's id for the piece."""
        self._units = {plain(unit.id): unit.id for unit in units}
        self._markers = {plain(marker.id): marker.id for marker in (*places.pack.markers, TARGET_MARKER)}
        self._statuses = {status_layer(marker): marker.id for marker in places.pack.markers}
        self._faces: dict[str, tuple[str, Face]] = {}
        self._renamed: dict[str, str] = {}
        self._read = 0

    def follow(self, commands: Sequence[Command | None]) -> list[tuple[Sight | None, Sight | None]]:
        """Each counter that has changed, as it was and as it is, with None for one that is not there."""
        touched: dict[str, None] = {}
        self._recognise(commands)
        for command in commands:
            if isinstance(command, ChangePiece | MovePiece | RemovePiece) and command.id in self._renamed:
                command = replace(command, id=self._renamed[command.id])
            self.table.apply(command)
            if isinstance(command, AddPiece | ChangePiece | MovePiece | RemovePiece):
                stack = self.table.stacks.get(command.id)
                touched |= stack.members if stack else {command.id: None}
        changes = []
        for id in touched:
            before, after = self.sights.pop(id, None), self._look(id)
            if after:
                self.sights[id] = after
            if before != after:
                changes.append((before, after))
        return changes

    def open(self, commands: Iterable[str]) -> None:
        self.follow([parse_command(text) for text in commands])

    def units(self) -> dict[str, list[Sight]]:
        """The counters of each unit. A player can draw a second one from the palette."""
        found: dict[str, list[Sight]] = {}
        for sight in self.sights.values():
            if sight.face.unit:
                found.setdefault(sight.face.unit, []).append(sight)
        return found

    def _recognise(self, commands: Sequence[Command | None]) -> None:
        """Refresh Counters gives every piece a new id, and may leave that out of the log."""
        known = {command.id for command in commands if isinstance(command, AddPiece)}
        for command in sorted(commands, key=lambda command: isinstance(command, MovePiece)):
            if not isinstance(command, ChangePiece | MovePiece) or command.id in known:
                continue
            if not any(command.id in ids for ids in (self.table.pieces, self.table.stacks, self._renamed)):
                self._spend(_SEARCH_COST * len(self.sights))
                if old := next((id for id in self.sights if self._is_meant(id, command)), None):
                    self._renamed[command.id] = old

    def _is_meant(self, id: str, command: ChangePiece | MovePiece) -> bool:
        """A unit's state has its id. Markers never change, so one is known by where it lay."""
        sight = self.sights[id]
        if isinstance(command, MovePiece):
            return bool(sight.face.marker) and sight.spot == command.origin
        return bool(sight.face.unit) and _label(self.table.pieces[id].state) == _label(command.state)

    def _spend(self, cost: int) -> None:
        self._read += cost
        if self._read > _MOST_READING:
            raise VassalError("it does far more to its pieces than any turn does")

    def _look(self, id: str) -> Sight | None:
        piece = self.table.pieces.get(id)
        if piece is None:
            self._faces.pop(id, None)
            return None
        state, face = self._faces.get(id, (None, Face()))
        if state is not piece.state:
            face = self._face(piece)
            self._faces[id] = piece.state, face
        return Sight(face, piece.spot, self.places.place(piece.spot)) if face.unit or face.marker else None

    def _face(self, piece: TablePiece) -> Face:
        size = len(piece.type) + len(piece.state)
        self._spend(size)
        if size > _LONGEST_PIECE:
            raise VassalError("its pieces are larger than any that this module has")
        parts = piece.traits
        about = markers(parts)
        if UNIT_ID not in about:
            return Face(marker=self._markers.get(about.get(MARKER_ID, ""), ""))
        states = {traits.name_of(trait): trait.state for trait in parts}
        try:
            return Face(
                unit=self._units.get(about[UNIT_ID], about[UNIT_ID][:60]),
                losses=int(states[STEP]) - 1 if STEP in states else None,
                marks=frozenset(id for layer, id in self._statuses.items() if states.get(layer) == "2"),
                facing=_facing(parts),
                orders_given=int(states.get(ORDERS_GIVEN) or 0),
                order=states.get(ORDER, ""),
                text=states.get(ORDER_TEXT, ""),
            )
        except (ValueError, OverflowError):
            raise VassalError("the state of a counter in it is damaged") from None


def _label(state: str) -> str:
    """The state of a unit's Marker trait, which lies next to the basic piece."""
    return state.rpartition("\t")[0].rpartition("\t")[2]


def _facing(parts: Sequence[Trait]) -> int:
    return sum(traits.facing(trait) for trait in parts if trait.kind == "rotate") % 360
