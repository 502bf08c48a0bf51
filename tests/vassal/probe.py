"""Real VASSAL, driven through the probe in tests/probe."""

import json
import subprocess
from pathlib import Path
from typing import Any

from exporters.vassal.text import plain
from pbem.engine.game import Game
from pbem.engine.position import Piece
from pbem.vassal.places import MAIN_MAP, Places
from tests.needs import ROOT

PROBE = ROOT / "tests" / "probe" / "probe"

Report = dict[str, Any]


def run_probe(module: Path, *arguments: object) -> Report:
    """What VASSAL sees after these acts, with any errors of its own."""
    ran = subprocess.run([PROBE, module, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert ran.stdout, ran.stderr
    report: Report = json.loads(ran.stdout)
    return report


def probe(module: Path, *arguments: object) -> Report:
    """What VASSAL sees after these acts. Any error or warning of its own fails the test."""
    report = run_probe(module, *arguments)
    assert not report["errors"], report["errors"]
    return report


def units_in(report: Report) -> dict[str, Report]:
    pieces = [piece for piece in report["pieces"] if "UnitId" in piece["properties"]]
    units = {piece["properties"]["UnitId"]: piece for piece in pieces}
    assert len(units) == len(pieces)
    return units


def assert_shows(report: Report, game: Game[Any], suggested: dict[str, Piece] | None = None) -> None:
    """VASSAL has every unit where the engine has it, by VASSAL's own name for the place."""
    places, position, units = Places(game.pack, (), game.tabletop()), game.position(), units_in(report)
    assert set(units) == {plain(piece.unit) for piece in position.pieces}
    for piece in ((suggested or {}).get(piece.unit, piece) for piece in position.pieces):
        seen = units[plain(piece.unit)]
        if piece.place in places.displays:
            assert seen["map"] == places.displays[piece.place], piece
            continue
        assert seen["map"] == MAIN_MAP, piece
        if places.tabletop:
            inches = zip(seen["location"].split(","), piece.place.split(","), strict=True)
            assert all(abs(float(shown) - float(exact)) <= 0.55 for shown, exact in inches), piece
            assert round(float(seen["properties"]["Facing_Degrees"])) % 360 == piece.facing % 360, piece
        else:
            assert seen["location"] == piece.place, piece
            assert int(seen["properties"].get("Step_Level", 1)) == piece.losses + 1, piece
