"""Files in a Karelia game turn, and how many need a person, with the built-in player on both sides."""

import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import mean

from benchmarks.karelia import patient_pack, play_turns
from pbem.app.keeping import throwaway_keeper
from pbem.app.rolling import get_dice
from pbem.match.self_play import SelfPlay

TURNS = 6
WAYS = {"defaults": {}, "strict": {"volleys": "off", "standing": "off"}, "keeper": {"volleys": "off"}}
"""With a keeper the aim is 4.3 files."""


def run() -> None:
    print(f"{'':22}{'files':>8}{'most':>6}{'by a person':>14}{'most':>6}{'sittings':>11}{'most':>6}")
    for scenario in "123":
        for way, options in WAYS.items():
            counts = count_files(scenario, options, has_keeper=way == "keeper")
            cells = (
                f"{mean(c.values()):{w}.1f}{max(c.values()):6}"
                for c, w in zip(counts, (8, 14, 11), strict=True)
            )
            print(f"scenario {scenario}, {way:10}{''.join(cells)}", flush=True)
    print("\nA sitting is a run of one person's files, between which `watch` sends all the opponent's.")


def count_files(scenario: str, options: dict[str, str], *, has_keeper: bool) -> list[Counter[int]]:
    files, by_person, sittings = Counter[int](), Counter[int](), Counter[int]()
    with (
        tempfile.TemporaryDirectory() as folder,
        throwaway_keeper() as keeper,
        closing(
            SelfPlay(
                Path(folder),
                patient_pack(),
                scenario,
                options=options,
                keeper=(keeper, get_dice) if has_keeper else None,
            )
        ) as self_play,
    ):
        seated = None
        for turn, exchange in play_turns(self_play, TURNS):
            if turn:
                files[turn] += 1
                by_person[turn] += exchange.by_person
                if exchange.by_person and exchange.received.match:
                    sittings[turn] += exchange.received.match.seat != seated
                    seated = exchange.received.match.seat
    return [files, by_person, sittings]
