"""Karelia matches of a set length, for the benchmarks to measure."""

from collections.abc import Iterator

from msgspec.structs import replace

from pbem.engine.pack import Entry, Pack
from pbem.engine.packs import load_pack
from pbem.match.self_play import Exchange, SelfPlay


def patient_pack() -> Pack:
    """Karelia with a Boss who never loses patience, so that a match lasts as long as it is played."""
    pack = load_pack("karelia44")
    boss = pack.charts["boss"]
    rows = dict.fromkeys(boss.rows, (Entry("0"),))
    return replace(pack, charts=pack.charts | {"boss": replace(boss, rows=rows)})


def play_turns(self_play: SelfPlay, turns: int) -> Iterator[tuple[int, Exchange]]:
    """Each file, with the game turn in which it begins. The set-up is turn 0."""
    while True:
        name = self_play.matches[0].scene.turn
        turn = int(name) if name.isdigit() else 0
        if turn > turns:
            return
        yield turn, self_play.exchange()
