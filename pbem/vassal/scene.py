"""The commands that lay a position out in VASSAL, and that change it into the next."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from exporters.vassal.commands import (
    BEGIN_SAVE,
    END_SAVE,
    Boards,
    ChangePiece,
    MovePiece,
    RemovePiece,
    SetProperty,
    Spot,
)
from exporters.vassal.module import turn_command
from exporters.vassal.pieces import Trait, add_piece, add_stack, piece_state
from exporters.vassal.piles import PILES_ARE_LAID
from exporters.vassal.text import plain
from pbem.engine.game import Game
from pbem.engine.position import Mark, Piece, Position
from pbem.vassal.counters import Counters
from pbem.vassal.decks import card_table
from pbem.vassal.guides import Outline, captions, front
from pbem.vassal.menus import Menus
from pbem.vassal.places import MAIN_MAP, Places

STAMP = "Position"
"""The global property that says which position a file was made from. Every step that we write changes it."""

_PAST = (240, 160)
"""Less than half of a small map window."""
_PEEKS = ((-1, -1), (1, -1), (-1, 1), (1, 1))
"""A marker that lies under others is moved towards a corner, so that it still shows."""


def describe_moment(position: Position) -> str:
    turn = f"Turn {position.turn}" if position.turn[:1].isdigit() else position.turn
    return f"{turn}, {position.phase}"


def stamp(position: Position) -> str:
    pieces = sorted((piece.unit, piece.place, piece.losses, piece.marks) for piece in position.pieces)
    marks = sorted((mark.marker, mark.place) for mark in position.marks)
    return f"{plain(describe_moment(position))} #{sha256(repr((pieces, marks)).encode()).hexdigest()[:12]}"


def stamped_moment(stamp: str) -> str:
    return stamp.rpartition(" #")[0]


@dataclass
class _Shown:
    id: str
    piece: Piece
    spot: Spot
    slot: int
    has_trail: bool = False


class Scene:
    """What VASSAL shows, as far as the commands made so far have taken it."""

    def __init__(self, game: Game[Any], folders: Sequence[Path] = ()) -> None:
        self.pack = game.pack
        self.places = Places(game.pack, folders, game.tabletop())
        self._counters = Counters(self.places, Menus.of(type(game), game), [game])
        self._units = {unit.id: unit for unit in game.units()}
        self._markers = {marker.id: marker for marker in game.pack.markers}
        self._shown: dict[str, _Shown] = {}
        self._stacks: dict[Spot, list[str]] = {}
        self._marks: dict[tuple[str, Spot, int], str] = {}
        self._tracks: dict[str, Spot] = {}
        self._stacking = not self.places.tabletop
        self._turn = ""
        self._beacons: dict[str, list[Trait]] = {}
        self._serial = count(1)

    def begin(
        self, position: Position, suggested: Mapping[str, Piece] | None = None, *, with_decks: bool = False
    ) -> list[str]:
        """A whole position, with no player in it, so that whoever opens it chooses a side.

        A match has its own, secret, cards. Decks are for play at one table.
        """
        boards = [Boards(MAIN_MAP, ((self.places.board_name, 0, 0),))]
        windows = [*self.places.display_windows(), *([card_table(self.pack)] if self.pack.cards else [])]
        boards += [Boards(window.name, ((window.boards[0].name, 0, 0),)) for window in windows]
        no_decks = [PILES_ARE_LAID] if self.pack.cards and not with_decks else []
        pieces = [command for piece in self._visible(position, suggested) for command in self._add(piece)]
        stacks = [
            add_stack(self._id("stack"), spot, ids) for spot, ids in self._stacks.items() if self._stacking
        ]
        stamped = SetProperty(STAMP, stamp(position))
        commands = (*self._surroundings(position), *pieces, *stacks, *no_decks, *boards, stamped)
        return [BEGIN_SAVE, *map(str, commands), END_SAVE]

    def show(self, pieces: Sequence[Piece], paths: Mapping[str, Sequence[str]]) -> list[str]:
        """Bring these units up to date. One that has a path leaves a trail along it."""
        changed = (piece for piece in pieces if self._is_changed(piece) and self._can_show(piece))
        return [str(c) for piece in changed for c in self._update(piece, paths.get(piece.unit, ()))]

    def settle(self, position: Position, suggested: Mapping[str, Piece] | None = None) -> list[str]:
        """Bring everything up to date."""
        pieces = self._visible(position, suggested)
        gone = self._shown.keys() - {piece.unit for piece in pieces}
        removals = [RemovePiece(self._lift(self._shown.pop(unit)).id) for unit in sorted(gone)]
        changes = self.show(pieces, {})
        return [*map(str, removals), *changes, *map(str, self._surroundings(position))]

    def draw(self, outlines: Sequence[Outline]) -> list[str]:
        counters, board = self._counters, self.places.board
        pieces = [counters.line(line, outline.colour) for outline in outlines for line in outline.lines]
        pieces += (counters.caption(it.caption, it.colour, at) for it, at in captions(outlines, board))
        return [str(add_piece(self._id("guide"), piece)) for piece in pieces]

    def look(self, game: Game[Any], zones: Sequence[Outline] = ()) -> list[str]:
        """Turn the view to the front."""
        at = front(game, self.places.board, [shown.piece for shown in self._shown.values()], zones)
        removals = [str(RemovePiece(id)) for id in self._beacons]
        # VASSAL centres only what is out of sight. So it looks at the corner first, and last a little past
        # the front, in case that was only just in sight from the corner.
        width, height = self.places.board.size
        past = min(at[0] + _PAST[0], width - 1), min(at[1] + _PAST[1], height - 1)
        self._beacons = {self._id("guide"): self._counters.beacon(point) for point in ((1, 1), at, past)}
        return [*removals, *(str(add_piece(id, beacon)) for id, beacon in self._beacons.items())]

    def clear_trails(self) -> list[str]:
        return [str(self._redraw(shown)) for shown in self._shown.values() if shown.has_trail]

    def _visible(self, position: Position, suggested: Mapping[str, Piece] | None) -> list[Piece]:
        pieces = [(suggested or {}).get(piece.unit, piece) for piece in position.pieces]
        return [piece for piece in pieces if not self._is_changed(piece) or self._can_show(piece)]

    def _is_changed(self, piece: Piece) -> bool:
        return piece.unit not in self._shown or self._shown[piece.unit].piece != piece

    def _can_show(self, piece: Piece) -> bool:
        """A pack from an invitation may lack a box that the rules put units in."""
        return piece.unit in self._units and self.places.spot(piece.place) is not None

    def _id(self, kind: str) -> str:
        return f"{kind}-{next(self._serial)}"

    def _add(self, piece: Piece) -> Iterator[object]:
        spot, slot = self._room_for(piece)
        shown = self._shown[piece.unit] = _Shown(self._id("unit"), piece, spot, slot)
        self._stacks.setdefault(spot, []).append(shown.id)
        yield add_piece(shown.id, self._counters.unit(self._units[piece.unit], piece, spot))

    def _room_for(self, piece: Piece) -> tuple[Spot, int]:
        slot = 0
        if piece.place in self.places.displays:
            taken = {shown.slot for shown in self._shown.values() if shown.piece.place == piece.place}
            slot = next(free for free in count() if free not in taken)
        spot = self.places.spot(piece.place, slot)
        assert spot is not None
        return spot, slot

    def _update(self, piece: Piece, path: Sequence[str]) -> Iterator[object]:
        shown = self._shown.get(piece.unit)
        if shown is None:
            yield from self._add(piece)
            shown = self._shown[piece.unit]
            if self._stacking:
                yield from self._join(shown)
        else:
            if shown.piece.place != piece.place:
                yield from self._move(shown, *self._room_for(piece))
            shown.piece = piece
            yield self._redraw(shown, path[:-1] if path and path[-1] == piece.place else ())

    def _move(self, shown: _Shown, to: Spot, slot: int) -> Iterator[object]:
        origin = self._lift(shown).spot
        stack = self._stacks.setdefault(to, [])
        yield MovePiece(shown.id, to, stack[-1] if stack and self._stacking else None, origin, None)
        if self._stacking and not stack:
            yield add_stack(self._id("stack"), to, [shown.id])
        stack.append(shown.id)
        shown.spot, shown.slot = to, slot

    def _join(self, shown: _Shown) -> Iterator[object]:
        """Put a new piece in the stack where it lies, or in one of its own."""
        *below, _ = self._stacks[shown.spot]
        if below:
            yield MovePiece(shown.id, shown.spot, below[-1], shown.spot, None)
        else:
            yield add_stack(self._id("stack"), shown.spot, [shown.id])

    def _lift(self, shown: _Shown) -> _Shown:
        self._stacks[shown.spot].remove(shown.id)
        return shown

    def _redraw(self, shown: _Shown, path: Sequence[str] = ()) -> ChangePiece:
        spots = [self.places.spot(place) for place in path] if shown.spot.map == MAIN_MAP else []
        trail = [(spot.x, spot.y) for spot in spots if spot and spot.map == MAIN_MAP]
        shown.has_trail = bool(trail)
        traits = self._counters.unit(self._units[shown.piece.unit], shown.piece, shown.spot, trail)
        return ChangePiece(shown.id, piece_state(traits))

    def _surroundings(self, position: Position) -> Iterator[object]:
        yield from self._lay_marks(position.marks)
        for track in self.pack.tracks:
            pixel = self.places.board.tracks[track.id].get(position.tracks.get(track.id, track.boxes[0]))
            spot, origin = Spot(MAIN_MAP, *pixel) if pixel else None, self._tracks.get(track.id)
            if spot and spot != origin:
                id = f"track-{self._counters.gpid('track', track.id)}"
                marker = self._counters.track_marker(track, spot)
                yield MovePiece(id, spot, None, origin, None) if origin else add_piece(id, marker)
                self._tracks[track.id] = spot
        if position.turn != self._turn and position.turn.isdecimal():
            self._turn = position.turn
            yield turn_command(int(position.turn))

    def _lay_marks(self, marks: Sequence[Mark]) -> Iterator[object]:
        in_place: Counter[str] = Counter()
        wanted: dict[tuple[str, Spot, int], str] = {}
        for mark in marks:
            index = in_place[mark.place]
            in_place[mark.place] += 1
            if mark.marker in self._markers and (spot := self._mark_spot(mark, index)):
                wanted[mark.marker, spot, index] = mark.label
        for key in [key for key in self._marks if key not in wanted]:
            yield RemovePiece(self._marks.pop(key))
        for key in [key for key in wanted if key not in self._marks]:
            id = self._marks[key] = self._id("mark")
            yield add_piece(id, self._counters.marker(self._markers[key[0]], key[1], wanted[key]))

    def _mark_spot(self, mark: Mark, index: int) -> Spot | None:
        spot = self.places.spot(mark.place, -1 - index)
        if spot is None or spot.map != MAIN_MAP or self.places.tabletop:
            return spot
        if not index and not self._stacks.get(spot):
            return spot
        x, y = (way * self.places.board.counter // 6 for way in _PEEKS[index % len(_PEEKS)])
        return Spot(MAIN_MAP, spot.x + x, spot.y + y)
