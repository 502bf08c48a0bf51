"""A module's many pictures, drawn by a second process while this one gets on with the map.

It is a fresh interpreter that is told everything on its standard input. Forking is unsafe on macOS and in a
program with threads, and `multiprocessing` would run the caller's main module again on Windows.
"""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from exporters.art.images import png
from pbem.engine.pack import Pack, Tabletop
from pbem.vassal.artwork import Artwork
from pbem.vassal.names import card_back_picture, card_picture, face_picture, picture

_FEWEST_UNITS = 100
"""Fewer are drawn in about the time that Python takes to start."""
_START = "import sys; sys.path[:] = sys.argv[1:]; from pbem.vassal.painter import main; main()"


class Job(msgspec.Struct, frozen=True):
    """All of a pack's units, cards and charts, and any tables."""

    pack: Pack
    folders: list[bytes]
    tables: dict[str, Tabletop]
    """By the name of each one's picture."""

    @classmethod
    def of(cls, pack: Pack, folders: Sequence[Path], tables: dict[str, Tabletop]) -> "Job":
        return cls(pack, list(map(os.fsencode, folders)), tables)


def paint_here(job: Job) -> dict[str, bytes]:
    return dict(_generate_pictures(job))


def paint_apart(job: Job) -> dict[str, bytes] | None:
    """None if it is not worth it, or fails. Then `paint_here` does the job, or says why it cannot be done."""
    can_start = sys.executable and not getattr(sys, "frozen", False)
    if not can_start or len(job.pack.units) < _FEWEST_UNITS or (os.cpu_count() or 1) < 2:
        return None
    try:
        ran = subprocess.run(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            input=msgspec.msgpack.encode(job),
            capture_output=True,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return msgspec.msgpack.decode(ran.stdout, type=dict[str, bytes])
    except (OSError, subprocess.CalledProcessError, msgspec.DecodeError):
        return None


def main() -> None:
    job = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Job)
    sys.stdout.buffer.write(msgspec.msgpack.encode(paint_here(job)))


def _generate_pictures(job: Job) -> Iterator[tuple[str, bytes]]:
    pack, folders = job.pack, [Path(os.fsdecode(folder)) for folder in job.folders]
    art = Artwork(pack, folders)
    for unit in pack.units:
        yield from ((face_picture(unit, face), art.face(unit, face)) for face in range(len(unit.faces)))
    yield from ((card_picture(card), png(art.card_image(card))) for card in pack.cards)
    yield from ((card_back_picture(deck), png(art.card_back_image(deck))) for deck in pack.decks)
    yield from ((picture("chart", id), art.chart(chart)) for id, chart in pack.charts.items())
    yield from ((name, Artwork(pack, folders, table).board_png()) for name, table in job.tables.items())
