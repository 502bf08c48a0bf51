"""The picture of a position."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from PIL import Image

from exporters.art.images import png
from exporters.art.pen import Pen
from exporters.art.position import Caption, Token, draw_models, draw_stacks, frame_position
from exporters.art.records import Pixel
from pbem.engine.game import Game
from pbem.engine.pack import Marker, Pack, Unit
from pbem.engine.position import Mark, Piece, Position
from pbem.errors import PbemError
from pbem.vassal.artwork import Artwork


def position_png(game: Game[Any], folders: Sequence[Path] = ()) -> bytes:
    """The part of the board that is in play. `folders` may hold the pack's own pictures."""
    if not game.pack.map and not game.tabletop():
        raise PbemError(f"pbem has no map of {game.pack.title} to draw.", "Look at the position in VASSAL.")
    return png(position_image(Artwork(game.pack, folders, game.tabletop()), game.position(), game.units()))


def position_image(art: Artwork, position: Position, units: Sequence[Unit]) -> Image.Image:
    image, board = art.board_image(), art.board
    known = {unit.id: unit for unit in units}
    stacks: dict[Pixel, list[Token]] = {}
    models: list[tuple[Pixel, Token]] = []
    occupied = {piece.place for piece in position.pieces}
    on_stacks: dict[Pixel, list[Image.Image]] = {}
    for mark in position.marks:
        if centre := board.locate(mark.place):
            marker = marker_of(art.pack, mark)
            if art.tabletop:
                Pen(image).stamp(art.marker_image(marker), centre)
            elif mark.place in occupied:
                on_stacks.setdefault(centre, []).append(art.marker_tag(marker))
            else:
                stacks.setdefault(centre, []).append(Token(art.marker_image(marker)))
    for piece in position.pieces:
        if centre := board.locate(piece.place):
            unit = known[piece.unit]
            token = Token(
                art.unit_image(unit, unit.face(piece.losses)), tags_of(art, piece, unit), piece.facing
            )
            if art.tabletop:
                models.append((centre, token))
            else:
                stacks.setdefault(centre, []).append(token)
    for centre, tags in on_stacks.items():  # As counters, they would hide the stack or be hidden by it.
        top = stacks[centre].pop()
        stacks[centre].append(replace(top, tags=(*top.tags, *tags)))
    draw_stacks(image, stacks)
    draw_models(image, models)
    title = " · ".join(filter(None, (art.pack.title, heading(position))))
    facts = "  ·  ".join(f"{caption}: {value}" for caption, value in facts_of(art.pack, position))
    caption = Caption(title, (facts,), board.legend.notice)
    whole = (0, 36, board.size[0], board.panel_top - 8)
    return frame_position(image, whole if art.tabletop else board.field, list(stacks), caption, art.fonts)


def tags_of(art: Artwork, piece: Piece, unit: Unit) -> tuple[Image.Image, ...]:
    men = f"{unit.steps - piece.losses}/{unit.steps}" if unit.steps > 1 else ""
    tags = [art.name_tag(unit, note=men)] if art.tabletop else []
    tags += (art.number_tag(name, value) for name, value in piece.counts.items() if value)
    tags += (art.marker_tag(marker_named(art.pack, id)) for id in piece.marks)
    if not art.tabletop and not piece.marks and piece.losses >= len(unit.faces):
        tags.append(art.number_tag("lost", piece.losses))
    return tuple(tags)


def marker_named(pack: Pack, id: str) -> Marker:
    return next((marker for marker in pack.markers if marker.id == id), Marker(id, id))


def marker_of(pack: Pack, mark: Mark) -> Marker:
    """With the mark's label in its name."""
    marker = marker_named(pack, mark.marker)
    return msgspec.structs.replace(marker, name=f"{marker.name} {mark.label}") if mark.label else marker


def heading(position: Position) -> str:
    turn = f"Turn {position.turn}" if position.turn[:1].isdigit() else position.turn
    return " · ".join(dict.fromkeys(filter(None, (turn, position.phase))))


def facts_of(pack: Pack, position: Position) -> list[tuple[str, str]]:
    """What the board itself does not show: the score, the tracks and how many units each display holds."""
    held = Counter(piece.place for piece in position.pieces)
    tracks = {track.name: position.tracks[track.id] for track in pack.tracks if track.id in position.tracks}
    boxes = {title: str(held[id]) for id, title in pack.boxes.items() if held[id]}
    return list((boxes | tracks | position.facts).items())
