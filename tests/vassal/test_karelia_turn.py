"""A whole game turn of Karelia '44 by drags and menu commands: played, sent, verified and replayed.

With real VASSAL, the built-in player's orders are acted out in it. With PBEM_RECORD=1 as well, the logs that
it writes become the fixtures for when there is none. Those come with the revision, pack and grid that they
were made on, so that new rules, values or art do not spoil them.
"""

import json
import lzma
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import astuple, replace
from pathlib import Path

import msgspec
import pytest

from exporters.art.layout import HexGrid
from exporters.vassal.archive import Archive, write_archive
from exporters.vassal.saves import obscure, reveal
from pbem.engine.pack import Pack
from pbem.engine.packs import load_pack
from pbem.match.match import Match
from pbem.match.self_play import SelfPlay
from pbem.protocol.dice import Cup
from pbem.rules.karelia44.game import Karelia
from pbem.vassal import module, places
from pbem.vassal.board import lay_out
from tests.needs import needs_vassal
from tests.vassal.commands import run_pbem
from tests.vassal.mouse import PASSWORD, Mouse
from tests.vassal.player import outline, play_at_vassal
from tests.vassal.probe import assert_shows, probe

FIXTURES = Path(__file__).parent / "fixtures"
EVERY_KIND = {"place", "barrage", "move", "attack", "lose", "retreat", "advance", "end"}

LogMaker = Callable[[Match, Path, Path, int], Path]
"""Gives a player's log, from their match, the module, the file that pbem named and the sitting's number."""


@pytest.fixture(autouse=True)
def loaded_dice(monkeypatch: pytest.MonkeyPatch) -> None:
    """The same dice in every run, whatever the players' keys."""

    make_cup = Cup.__init__
    monkeypatch.setattr(Cup, "__init__", lambda cup, _, draw, __: make_cup(cup, b"match", draw, (b"a", b"b")))


def play_turn_one(pack: Pack, folder: Path, make_log: LogMaker) -> tuple[SelfPlay, list[list[str]]]:
    """Everything after the acceptance goes through the command line. Returns the orders of each log."""
    pair, orders = SelfPlay(folder, pack, "2", options={"standing": "off"}), list[list[str]]()
    run_pbem(pair.writer.home.folder, "export", "vassal", "-o", folder / "first.vmod")
    run_pbem(pair.writer.home.folder, "export", "position", "-o", folder / "first.vsav")
    told = f"In VASSAL, open {folder / 'first.vsav'}\n  with the module: {folder / 'first.vmod'}"
    while pair.writer.game().position().turn != "2":
        writer, home = pair.writer, pair.writer.home.folder
        if named := re.search(r"In VASSAL, open (.*)\n(?s:.*)with the module: (.*)", told):
            log = make_log(writer, Path(named[2]), Path(named[1]), len(orders) + 1)
            orders.append(json.loads(run_pbem(home, "play", log, "--json").stdout)["orders"])
        reader, outbox = pair.reader, folder / f"outbox-{writer.ledger.sequence}"
        run_pbem(home, "send", "--out", outbox)
        (file,) = outbox.iterdir()
        assert "Verified" in run_pbem(reader.home.folder, "verify", file).output
        told = run_pbem(reader.home.folder, "receive", file).output
        assert writer.ledger.position_hash == reader.ledger.position_hash
    assert {order.split()[0] for log in orders for order in log} >= EVERY_KIND
    for match in pair.matches:
        run_pbem(match.home.folder, "audit")
        assert PASSWORD.encode() not in match.journal.path.read_bytes()
    return pair, orders


@needs_vassal
def test_a_turn_made_in_real_vassal(tmp_path: Path) -> None:
    def make_log(match: Match, vmod: Path, opened: Path, number: int) -> Path:
        game, log = match.game(), tmp_path / f"{number:02}.vlog"
        mouse = Mouse(game, opened.read_bytes())
        own = [
            piece.unit for piece in game.position().pieces if game.pack.unit[piece.unit].side == side(match)
        ]
        mouse.drag(own[0], "30.30").undo()
        mouse.arguments += ["--button", "2d6", *["--refresh"] * (number % 2)]
        goal, typed = play_at_vassal(game, mouse)
        assert not typed
        player = ("--side", game.pack.side_name(side(match)), "--password", PASSWORD)
        probe(vmod, "--load", opened, *player, *mouse.arguments, "--log", log)
        run_pbem(match.home.folder, "play", log)
        assert outline(match.game()) == outline(goal)
        run_pbem(match.home.folder, "undo", "--all")
        return log

    pack = load_pack("karelia44")
    pair, orders = play_turn_one(pack, tmp_path, make_log)
    run_pbem(pair.writer.home.folder, "export", "position", "-o", tmp_path / "last.vlog")
    assert_shows(probe(tmp_path / "first.vmod", "--load", tmp_path / "last.vlog"), pair.writer.game())
    if os.environ.get("PBEM_RECORD"):
        record(pack, sorted(tmp_path.glob("[0-9][0-9].vlog")), orders)


def test_a_turn_from_logs_that_vassal_wrote(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    recorded = json.loads((FIXTURES / "turn.json").read_text("utf-8"))
    pack = msgspec.json.decode(lzma.decompress((FIXTURES / "pack.json.xz").read_bytes()), type=Pack)
    grid = HexGrid(*recorded["grid"])
    monkeypatch.setattr(Karelia, "revision", recorded["revision"])
    monkeypatch.setattr(places, "lay_out", lambda *given: replace(lay_out(*given), grid=grid))
    monkeypatch.setattr(module, "build_module", lambda *_: b"")
    _, orders = play_turn_one(pack, tmp_path, lambda _, __, ___, number: FIXTURES / f"{number:02}.vlog")
    assert orders == recorded["orders"]


def test_the_fixtures_hold_no_password() -> None:
    for log in FIXTURES.glob("*.vlog"):
        with Archive(log) as archive:
            assert PASSWORD not in reveal(archive.read("savedGame"))


def side(match: Match) -> str:
    return match.scene.seats[match.seat]


def record(pack: Pack, logs: list[Path], orders: list[list[str]]) -> None:
    shutil.rmtree(FIXTURES, ignore_errors=True)
    FIXTURES.mkdir()
    for log in logs:
        with Archive(log) as archive:
            members = {name: archive.read(name) for name in sorted(archive.names)}
        members["savedGame"] = obscure(reveal(members["savedGame"]).replace(PASSWORD, "removed"))
        (FIXTURES / log.name).write_bytes(write_archive(members))
    (FIXTURES / "pack.json.xz").write_bytes(lzma.compress(msgspec.json.encode(pack)))
    grid = lay_out(pack).grid
    assert grid
    (FIXTURES / "turn.json").write_text(
        json.dumps({"revision": Karelia.revision, "grid": astuple(grid), "orders": orders}, indent=1) + "\n"
    )
