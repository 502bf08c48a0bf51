"""Whole commands on a 14-turn Karelia campaign, against Python importing click and Ed25519."""

import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.karelia import patient_pack, play_turns
from benchmarks.measuring import Cost, floor, measure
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
        _row("status", "2 x", 25, home, "status")
        for first, last in ((1, 4), (5, 10), (11, TURNS)):
            within = [exchange for turn, exchange in played if first <= turn <= last]
            heaviest = max(within, key=lambda exchange: orders[exchange.file.sequence])
            reader, file = _about_to_read(files, heaviest, folder / f"reader-{first}")
            job = f"verify, heaviest of turns {first}-{last}: {orders[heaviest.file.sequence]} orders"
            _row(job, "3 x, 80 MB", 25, reader, "verify", file)
        total = sum(orders.values())
        whole = _row(f"audit: {total:,} orders", "25 x, 150 MB", 9, home, "audit")
        start = _row(
            "audit: no orders", "", 9, _about_to_read(files, played[0][1], folder / "unplayed")[0], "audit"
        )
        export = ("export", "vassal", "karelia44", "-o", folder / "karelia44.vmod")
        _row("the module from nothing", "20 x, 500 MB", 3, folder / "new", *export)
        print(
            f"\nThe audit takes {total / whole.seconds:,.0f} orders a second, "
            f"or {total / (whole.seconds - start.seconds):,.0f} once started (aim 2,500)."
        )
        largest = max(len(exchange.file.text) for _, exchange in played)
        print(f"The largest of {len(played)} turn files has {largest:,} bytes (aim 20,000).")


def _row(job: str, aim: str, runs: int, home: Path, *arguments: object) -> Cost:
    """The floor and the command take turns, so that a machine's slow spells fall on both."""
    floors, costs = zip(*((floor(), measure(*arguments, home=home)) for _ in range(runs)), strict=True)
    base, cost = min(floors).seconds, min(costs)
    print(f"{job:44}{cost} {cost.seconds / base:5.1f} x {base:.3f} s   {aim and f'aim {aim}'}", flush=True)
    return cost


def _about_to_read(files: list[Exchange], next: Exchange, folder: Path) -> tuple[Path, Path]:
    """The home of the player who gets this file, rebuilt up to the one before it, and the file."""
    assert next.received.match
    home = Home(folder)
    home.adopt(next.received.match.home.identity)
    receive(home, [exchange.file.text for exchange in files[: files.index(next)]])
    (folder / "next.pbem").write_text(next.file.text)
    return folder, folder / "next.pbem"
