"""The same commands at ten times the units, hexes and messages."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks.measuring import Cost, measure
from pbem.engine.packs import load_pack
from pbem.match.draft import drafting, sign_turn
from pbem.match.receiving import receive
from pbem.match.self_play import SelfPlay
from pbem.resources import ASSETS

STARTER = ASSETS / "starter"


def run() -> None:
    jobs: list[tuple[Callable[[Path, int], dict[str, Cost]], int, str]] = [
        (_units, 300, "units"),
        (_hexes, 600, "hexes"),
        (_messages, 200, "messages"),
    ]
    for job, size, what in jobs:
        with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
            small, large = job(Path(few), size), job(Path(many), 10 * size)
        for name, cost in small.items():
            growth = f"{large[name].seconds / cost.seconds:4.1f} x"
            print(f"{name:8}{size:5} {what:9}{cost}   {10 * size:5}: {large[name]}   {growth}", flush=True)


def _units(folder: Path, count: int) -> dict[str, Cost]:
    rows = (
        f"{'Blue' if n % 2 else 'Red'},{n},{n // 3} Div,infantry,III,{n % 9}-4-5,2-2-5\n"
        for n in range(count)
    )
    (folder / "units.csv").write_text("side,name,parent,type,size,front,back\n" + "".join(rows))
    return {"module": measure("export", "vassal", folder / "units.csv", "-o", folder / "units.vmod")}


def _hexes(folder: Path, count: int) -> dict[str, Cost]:
    pack, side = shutil.copytree(STARTER, folder / "pack"), round(count**0.5)
    settings = (pack / "pack.toml").read_text("utf-8")
    (pack / "pack.toml").write_text(settings.replace('"1008"', f'"{side}{side}"'), "utf-8")
    return {"module": measure("export", "vassal", pack, "-o", folder / "hexes.vmod")}


def _messages(folder: Path, count: int) -> dict[str, Cost]:
    with closing(SelfPlay(folder, load_pack(STARTER), "1")) as self_play:
        for number in range(count):
            writer, reader = self_play.writer, self_play.reader
            with drafting(writer) as draft:
                draft.order("roll 2d6: attack")
                draft.order("end")
            sign_turn(writer)
            (file,) = writer.outbox()
            writer.mark_sent(file)
            if number < count - 1:
                receive(reader.home, [file.text], only=reader)
    (folder / "last.pbem").write_text(file.text)
    home = reader.home.folder
    return {
        "status": measure("status", home=home, runs=5),
        "verify": measure("verify", folder / "last.pbem", home=home, runs=5),
        "audit": measure("audit", home=home, runs=2),
    }
