"""A second process, which draws some of a module's pictures while this one gets on with the rest.

This module imports little, so that a painter can be got ready early.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from pbem.engine.pack import Pack, Tabletop
from pbem.second_process import SecondProcess

_FEWEST_UNITS = 100
"""A smaller game is drawn in about the time that Python takes to start."""


class Job(msgspec.Struct, frozen=True):
    pack: Pack
    folders: list[bytes]
    boards: dict[str, Tabletop | None]
    """By the name of each one's picture. None is the pack's map."""
    with_pieces: bool
    """Also all the pack's units, cards and charts."""


class Painter:
    """Does one job. If it is small, or the other process fails, this one does it, or says why it cannot."""

    def __init__(self) -> None:
        self._process: SecondProcess | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._dismiss()

    def get_ready(self) -> None:
        """Start the process, which may be done before there is a job for it."""
        self._process = self._process or SecondProcess.start(__name__, "pbem.vassal.artwork")

    def begin(self, job: Job) -> None:
        self._job = job
        if len(job.pack.units) < _FEWEST_UNITS:
            self._dismiss()
            return
        self.get_ready()
        if self._process:
            self._process.tell(msgspec.msgpack.encode(job))

    def finish(self) -> dict[str, bytes]:
        if self._process:
            with suppress(OSError, msgspec.DecodeError):
                return msgspec.msgpack.decode(self._process.output.read(), type=dict[str, bytes])
        return paint(self._job)

    def _dismiss(self) -> None:
        if self._process:
            self._process.dismiss()
            self._process = None


def paint(job: Job) -> dict[str, bytes]:
    return dict(_generate_pictures(job))


def main() -> None:
    job = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Job)
    # Closing it spares the reader the wait for our exit.
    with os.fdopen(sys.stdout.fileno(), "wb") as output:
        output.write(msgspec.msgpack.encode(paint(job)))


def _generate_pictures(job: Job) -> Iterator[tuple[str, bytes]]:
    from exporters.art.images import png
    from pbem.vassal.artwork import Artwork
    from pbem.vassal.names import card_back_picture, card_picture, face_picture, picture

    pack, folders = job.pack, [Path(os.fsdecode(folder)) for folder in job.folders]
    yield from ((name, Artwork(pack, folders, table).board_png()) for name, table in job.boards.items())
    if not job.with_pieces:
        return
    art = Artwork(pack, folders)
    for unit in pack.units:
        yield from ((face_picture(unit, face), art.face(unit, face)) for face in range(len(unit.faces)))
    yield from ((card_picture(card), png(art.card_image(card))) for card in pack.cards)
    yield from ((card_back_picture(deck), png(art.card_back_image(deck))) for deck in pack.decks)
    yield from ((picture("chart", id), art.chart(chart)) for id, chart in pack.charts.items())
