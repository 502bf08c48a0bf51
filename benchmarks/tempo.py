"""How often the players of Ostfront must sit down to write a file, with and without queued orders."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from pbem.engine.packs import load_pack
from pbem.match.self_play import SelfPlay

SCENARIO = "6"
"""Hedgehog: the ready lists have ten units a side, and all start on the table."""
TURNS = 3
"""Later turns are shorter, as units are lost."""


def measure(queue: str, games: int) -> tuple[float, float]:
    """For each turn and both players together: the files that need a person, and all the files."""
    pack, counts = load_pack("ostfront"), Counter[str]()
    for _ in range(games):
        with TemporaryDirectory() as folder:
            match = SelfPlay(Path(folder), pack, SCENARIO, options={"queue": queue})
            while not match.is_over:
                by_person = match.exchange().by_person
                turn = match.reader.game().position().turn
                if turn == str(TURNS + 1):
                    break
                if turn.isdecimal():
                    counts.update(sittings=by_person, files=1)
            match.close()
    return counts["sittings"] / (games * TURNS), counts["files"] / (games * TURNS)


def run(games: int = 5) -> None:
    print(f"Ostfront scenario {SCENARIO}, ten units a side: the mean of turns 1-{TURNS} in {games} games")
    for queue in ("off", "on"):
        sittings, files = measure(queue, games)
        print(f"  queue={queue:<3}  {sittings:4.1f} sittings a turn, in {files:4.1f} files")
