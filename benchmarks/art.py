"""Loading each bundled pack and drawing it."""

import time
from collections.abc import Callable
from functools import partial

from pbem.engine.packs import bundled_packs, load_pack
from pbem.vassal.artwork import Artwork


def run() -> None:
    print(f"{'seconds of CPU':16}{'load':>8}{'board':>8}{'counters':>10}")
    for game in bundled_packs():
        loading, pack = _seconds(partial(load_pack, game)), load_pack(game)
        art = Artwork(pack, (), pack.scenarios[0].tabletop)
        print(
            f"{game:16}{loading:8.2f}{_seconds(art.board_png):8.2f}{_seconds(partial(_counters, art)):10.2f}"
        )


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _counters(art: Artwork) -> None:
    for unit in art.pack.units:
        for face in range(len(unit.faces)):
            art.face(unit, face)
