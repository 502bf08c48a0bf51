"""What any VASSAL module, saved game or log holds. No record here has a password."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from exporters.vassal.archive import Metadata
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.anything import read_anything
from exporters.vassal.foreign.changes import CONCEALED, is_concealed
from exporters.vassal.foreign.controls import outline_controls, read_controls
from exporters.vassal.foreign.logs import Played, Replay, roster_of, without_disguises
from exporters.vassal.foreign.module import Module
from exporters.vassal.saves import SavedGame
from pbem.app.progress import Progress, quietly
from pbem.vassal.unreadable import reading_any_file

__all__ = ["ForeignPiece", "GameContents", "LogStep", "Metadata", "ModuleContents", "inspect", "pieces_of"]

LogStep = Played


@dataclass(frozen=True)
class ForeignPiece:
    id: str
    name: str
    map: str
    x: int
    y: int
    location: str | None
    place: str
    concealed: bool
    invisible: bool


@dataclass(frozen=True)
class ModuleContents:
    module: Module
    sha256: str


@dataclass(frozen=True)
class GameContents:
    """A saved game or, with steps, a log."""

    saved_from: Metadata
    named_by: Metadata | None
    """The module that was given to name its places."""
    players: list[tuple[str, str]]
    """Each name and side."""
    steps: list[LogStep]
    pieces: list[ForeignPiece]
    """As they stand at the end."""


def inspect(
    file: Path, module: Path | None = None, progress: Progress = quietly
) -> ModuleContents | GameContents | Metadata:
    """`module` names the hexes of a saved game or log. Bare metadata is the label of a module."""
    progress(f"Reading {file.name}")
    with reading_any_file(file):
        found = read_anything(file)
    if isinstance(found, Module):
        with file.open("rb") as opened:
            return ModuleContents(found, hashlib.file_digest(opened, "sha256").hexdigest())
    if not isinstance(found, SavedGame):
        return found
    naming = _read_module(module) if module else None
    progress("Following the pieces")
    with reading_any_file(file):
        controls = read_controls(outline_controls(naming.xml)) if naming else None
        replay = Replay(without_disguises(found), naming.maps if naming else (), controls)
        steps = list(replay.steps())
        players = [(player.name, player.side) for player in roster_of(found).values()]
        return GameContents(
            found.module, naming.metadata if naming else None, players, steps, pieces_of(replay)
        )


def pieces_of(replay: Replay) -> list[ForeignPiece]:
    """Every piece that is on a map, as the game stands."""
    atlas, pieces = replay.atlas, []
    for id, piece in replay.snapshot().items():
        look, spot = piece.look, piece.spot
        location = atlas.locate(spot)
        pieces.append(
            ForeignPiece(
                id=id,
                name=look.name,
                map=atlas.map_name(spot),
                x=spot.x,
                y=spot.y,
                location=location.name if location else None,
                place=atlas.describe(spot),
                concealed=is_concealed(piece, look, atlas),
                invisible=look.invisible,
            )
        )
    return pieces


def without_secrets(pieces: list[ForeignPiece]) -> list[ForeignPiece]:
    """As an opponent sees them. Even an id or a place in the list would tell hidden pieces apart."""
    concealed = (replace(p, id="", name=CONCEALED) for p in pieces if p.concealed and not p.invisible)
    return [piece for piece in pieces if not piece.concealed] + sorted(
        concealed, key=lambda p: (p.map, p.x, p.y)
    )


def _read_module(path: Path) -> Module:
    with reading_any_file(path):
        module = read_anything(path)
        if not isinstance(module, Module):
            raise VassalError("it is not a module")
        return module
