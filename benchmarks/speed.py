"""Whole commands on a 14-turn Karelia campaign, against Python importing click and Ed25519."""

import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.karelia import patient_pack, play_turns
from benchmarks.measuring import Cost, floor, measure, median_of
from pbem.match.audit import audit
from pbem.match.home import Home
from pbem.match.receiving import receive
from pbem.match.record import record_of
from pbem.match.self_play import Exchange, SelfPlay

TURNS = 14


def run() -> None:
    with (
        tempfile.TemporaryDirectory() as name,
        closing(SelfPlay(Path(name), patient_pack(), "1")) as self_play,
    ):
        folder, home = Path(name), self_play.matches[0].home.folder
        played = list(play_turns(self_play, TURNS))
        files = [*self_play.opening, *(exchange for _, exchange in played)]
        orders = {c.sequence: c.orders for c in audit(record_of(self_play.matches[0])).chapters}
        _rows(25, ("status", "2 x", partial(measure, "status", home=home)))
        for first, last in ((1, 4), (5, 10), (11, TURNS)):
            within = [exchange for turn, exchange in played if first <= turn <= last]
            heaviest = max(within, key=lambda exchange: orders[exchange.file.sequence])
            reader, file = _about_to_read(files, heaviest, folder / f"reader-{first}")
            job = f"verify, heaviest of turns {first}-{last}: {orders[heaviest.file.sequence]} orders"
            _rows(25, (job, "2.5 x, 80 MB", partial(measure, "verify", file, home=reader)))
        total = sum(orders.values())
        unplayed, _ = _about_to_read(files, files[2], folder / "unplayed")
        whole, start = _rows(
            15,
            (f"audit: {total:,} orders", "25 x, 150 MB", partial(measure, "audit", home=home)),
            ("audit: no orders", "", partial(measure, "audit", home=unplayed)),
        )
        _rows(7, ("the module from nothing", "20 x, 500 MB", _export_module))
        print(
            f"\nThe audit takes {total / whole.seconds:,.0f} orders a second, "
            f"or {total / (whole.seconds - start.seconds):,.0f} once started (aim 4,000)."
        )
        largest = max(len(exchange.file.text) for _, exchange in played)
        print(f"The largest of {len(played)} turn files has {largest:,} bytes (aim 20,000).")


def _rows(runs: int, *jobs: tuple[str, str, Callable[[], Cost]]) -> list[Cost]:
    """The median of each job. They and the floor take turns, so that a machine's slow spells fall on all."""
    rounds = [[floor(), *(run() for _, _, run in jobs)] for _ in range(runs)]
    base, *costs = map(median_of, zip(*rounds, strict=True))
    for (job, aim, _), cost in zip(jobs, costs, strict=True):
        times = f"{cost.seconds / base.seconds:5.2f} x {base.seconds:.3f} s"
        print(f"{job:44}{cost} {times}   {aim and f'aim {aim}'}", flush=True)
    return costs


def _export_module() -> Cost:
    with tempfile.TemporaryDirectory() as name:
        return measure("export", "vassal", "karelia44", "-o", Path(name, "k.vmod"), home=Path(name, "home"))


def _about_to_read(files: list[Exchange], next: Exchange, folder: Path) -> tuple[Path, Path]:
    """The home of the player who gets this file, rebuilt up to the one before it, and the file."""
    assert next.received.match
    home = Home(folder)
    home.adopt(next.received.match.home.identity)
    receive(home, [exchange.file.text for exchange in files[: files.index(next)]])
    (folder / "next.pbem").write_text(next.file.text)
    return folder, folder / "next.pbem"
