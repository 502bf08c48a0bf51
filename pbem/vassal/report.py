"""Positions and events in the terms of the report's map."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from math import sqrt

from PIL import Image

from exporters.art.images import jpeg, png
from exporters.art.records import Pixel
from exporters.report.records import Happening, Replay, Scene, Sprite, Token
from pbem.engine.nodes import Event
from pbem.engine.pack import Marker, Unit
from pbem.engine.position import Piece, Position
from pbem.vassal.artwork import Artwork
from pbem.vassal.snapshot import facts_of, heading, marker_of, tags_of

_MOST_BOARD_PIXELS = 10_000_000
"""With this, the page of the largest bundled game is small enough to send by email."""
_UNMARKED = ("place", "phase")
"""Kinds of event whose places would only clutter the map."""


class Storyboard:
    """Turns positions into scenes, and gathers each picture that they need once."""

    def __init__(self, art: Artwork, units: Sequence[Unit]) -> None:
        self._art = art
        self._units = art.pack.unit | {unit.id: unit for unit in units}
        self._sprites: list[Sprite] = []
        self._indexes: dict[Hashable, tuple[int, ...]] = {}

    def scene(self, position: Position) -> Scene:
        art = self._art
        tokens: dict[str, Token] = {}
        levels: Counter[Pixel] = Counter()
        for mark in position.marks:
            if at := art.board.locate(mark.place):
                marker = marker_of(art.pack, mark)
                (sprite,) = self._drawn(marker, partial(self._marker_pictures, marker))
                tokens[f"mark {mark.marker} {mark.place} {levels[at]}"] = Token(
                    marker.name, sprite, at, levels[at]
                )
                levels[at] += 1
        for piece in position.pieces:
            if (at := art.board.locate(piece.place)) and (unit := self._units.get(piece.unit)):
                tokens[f"unit {unit.id}"] = self._token(piece, unit, at, levels[at])
                levels[at] += 1
        return Scene(heading(position), tuple(facts_of(art.pack, position)), tokens)

    def happening(self, event: Event) -> Happening:
        places = () if event.kind in _UNMARKED else event.path
        points = tuple(filter(None, map(self._art.board.locate, places)))
        is_move = event.kind in ("move", "place", "retreat", "advance")
        return Happening(event.text, points, is_move, event.kind == "phase", event.declared)

    def replay(self) -> Replay | None:
        """The board, and the pictures of every scene so far. A game with no map has none."""
        art, board = self._art, self._art.board
        if not board.grid and not art.tabletop:
            return None
        size = board.size[0], board.panel_top
        zoom = min(1, sqrt(_MOST_BOARD_PIXELS / size[0] / size[1]))
        picture = art.board_image(zoom).crop((0, 0, round(size[0] * zoom), round(size[1] * zoom)))
        ground = Sprite(jpeg(picture, 65), size)
        return Replay(ground, tuple(self._sprites), board.legend.notice, art.tabletop is not None)

    def _token(self, piece: Piece, unit: Unit, at: Pixel, level: int) -> Token:
        face = unit.face(piece.losses)
        (sprite,) = self._drawn((unit.id, face), lambda: [self._art.unit_image(unit, face)])
        state = (unit.id, piece.losses, piece.marks, *piece.counts.items())
        tags = self._drawn(state, lambda: tags_of(self._art, piece, unit))
        name = " ".join(filter(None, (unit.label, unit.factors(piece.losses), f"at {piece.place}")))
        return Token(name, sprite, at, level, piece.facing, tags)

    def _marker_pictures(self, marker: Marker) -> list[Image.Image]:
        return [self._art.marker_image(marker)]

    def _drawn(self, key: Hashable, draw: Callable[[], Sequence[Image.Image]]) -> tuple[int, ...]:
        if key not in self._indexes:
            self._indexes[key] = tuple(map(self._index, draw()))
        return self._indexes[key]

    def _index(self, picture: Image.Image) -> int:
        sprite = Sprite(png(picture), picture.size)
        if sprite not in self._sprites:
            self._sprites.append(sprite)
        return self._sprites.index(sprite)
