"""The files in a turn of Ostfront: with and without queued orders, and with a dice keeper."""

from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from pbem.app.keeping import throwaway_keeper
from pbem.app.rolling import get_dice
from pbem.engine.packs import load_pack
from pbem.match.match import Match
from pbem.match.self_play import SelfPlay
from pbem.protocol.messages import Keeper, Turn

SCENARIO = "6"
"""Hedgehog: the ready lists have ten units a side, and all start on the table."""
TURNS = 3
"""Later turns are shorter, as units are lost."""


def measure(queue: str, keeper: Keeper | None, games: int) -> Counter[str]:
    """The files of both players together."""
    pack, counts = load_pack("ostfront"), Counter[str]()
    dice = (keeper, get_dice) if keeper else None
    for _ in range(games):
        with (
            TemporaryDirectory() as folder,
            closing(SelfPlay(Path(folder), pack, SCENARIO, options={"queue": queue}, keeper=dice)) as match,
        ):
            while not match.is_over:
                writer = match.writer
                first = writer.ledger.sequence + 1
                by_person = match.exchange().by_person
                turn = writer.game().position().turn
                if turn == str(TURNS + 1):
                    break
                if turn.isdecimal():
                    counts.update(files=1, by_person=by_person, only_dice=not _has_orders(writer, first))
    return counts


def run(games: int = 1) -> None:
    print(f"Ostfront scenario {SCENARIO}, ten units a side: the mean of turns 1-{TURNS} in {games} game(s)")
    print(f"{'':24}{'files':>8}{'by a person':>14}{'only dice':>12}")
    with throwaway_keeper() as keeper:
        for source in (None, keeper):
            for queue in ("off", "on"):
                counts = measure(queue, source, games)
                files, by_person, only_dice = (
                    counts[it] / (games * TURNS) for it in ("files", "by_person", "only_dice")
                )
                way = f"queue={queue}, {'keeper' if source else 'links'}"
                print(f"  {way:22}{files:8.1f}{by_person:14.1f}{only_dice:12.1f}", flush=True)


def _has_orders(match: Match, first: int) -> bool:
    turns = (match.signed(entry.hash).message for entry in match.journal.shelf("chain", first))
    return any(isinstance(turn, Turn) and turn.steps for turn in turns)
