"""A pack as a VASSAL module. What is slow to import is left until the painter is at work."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pbem.engine.game import Game
from pbem.engine.pack import Pack
from pbem.vassal.names import picture
from pbem.vassal.painter import Job, Painter, paint
from pbem.vassal.places import Places
from pbem.vassal.setups import set_up


def build_module(
    pack: Pack, folders: Sequence[Path] = (), playing: Game[Any] | None = None, painter: Painter | None = None
) -> bytes:
    """The `.vmod`. `folders` hold the pack's own pictures; `playing` adds a table that its players agreed."""
    # A set-up may choose a table. Those on a map can wait until the painter is at work.
    is_on_map = pack.map and not any(scenario.tabletop for scenario in pack.scenarios)
    games = [] if is_on_map else [set_up(pack, scenario.id) for scenario in pack.scenarios]
    tables = list(dict.fromkeys(game.tabletop() for game in (*games, playing) if game)) or [None]
    places = [Places(pack, folders, table) for table in tables]
    ours, theirs = _share_out(places)
    with painter or Painter() as painter:
        painter.begin(theirs)
        from exporters.vassal.module import write_module
        from pbem.vassal.contents import contents_of

        games = games or [set_up(pack, scenario.id) for scenario in pack.scenarios]
        module = contents_of(places, games, playing)
        return write_module(replace(module, images={**module.images, **paint(ours)}), painter.finish)


def _share_out(places: Sequence[Places]) -> tuple[Job, Job]:
    """This process's pictures, and the painter's. A map takes about as long as all else in its module."""
    pack, folders = places[0].pack, [os.fsencode(folder) for folder in places[0].folders]
    boards = [(picture("board", it.board_name), it.tabletop) for it in places]
    has_map = pack.map is not None
    return (
        Job(pack, folders, dict(boards[1::2]), with_pieces=has_map),
        Job(pack, folders, dict(boards[::2]), with_pieces=not has_map),
    )
