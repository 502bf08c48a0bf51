"""Modules written from packs."""

import io
import zipfile
from pathlib import Path

import pytest
from lxml import etree
from msgspec.structs import replace
from PIL import Image

from exporters.vassal.commands import AddPiece, Spot, parse_command
from exporters.vassal.pieces import Trait, gpid, markers, parse_traits
from exporters.vassal.saves import read_saved_game
from exporters.vassal.table import Table
from exporters.vassal.text import plain
from pbem.engine.grid import Grid, Sheet
from pbem.engine.pack import Chart, Entry, Map, Marker, Pack, Picture, Scenario, Side, Track, Unit
from pbem.engine.packs import load_pack
from pbem.resources import ASSETS
from pbem.vassal.identity import module_metadata
from pbem.vassal.module import build_module
from pbem.vassal.outgoing import write_log
from pbem.vassal.places import MAIN_MAP, Places
from pbem.vassal.setups import set_up, setup_title
from tests.needs import needs_vassal
from tests.vassal.commands import run_pbem
from tests.vassal.probe import assert_shows, probe, units_in

STARTER = load_pack(ASSETS / "starter")
HOSTILE = [
    "<html><b>x</b>",
    "$Side$",
    "{1+1}",
    "a;b",
    "a/b",
    "a\tb",
    "end\\",
    "\\;",
    "'q'",
    "007",
    "Häme-Жуков",
]


def members(module: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(module)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def slots(module: bytes) -> list[list[Trait]]:
    root = etree.fromstring(members(module)["buildFile.xml"])
    commands = (parse_command(slot.text or "") for slot in root.iter("VASSAL.build.widget.PieceSlot"))
    return [
        parse_traits(command.type, command.state) for command in commands if isinstance(command, AddPiece)
    ]


def written(pack: Pack, folder: Path) -> Path:
    (folder / "game.vmod").write_bytes(build_module(pack, [folder]))
    return folder / "game.vmod"


def hostile_pack() -> Pack:
    """Every name that a pack can give, as awkward as can be."""
    units = tuple(Unit(text, "a", text, text, text, front="1-1", back="0-1", steps=2) for text in HOSTILE)
    setup = {unit.id: f"01{n % 4 + 1:02}" for n, unit in enumerate(units)}
    everything = " ".join(HOSTILE) + "\\"
    return Pack(
        "hostile",
        everything,
        (Side("a", HOSTILE[0]), Side("b", "end\\")),
        about=everything,
        units=units,
        markers=tuple(Marker(f"m{n}", text) for n, text in enumerate(HOSTILE)),
        map=Map(Grid((Sheet(4, 4),))),
        charts={"c": Chart(everything, "d6", ("A",), {"1": (Entry("x"),)})},
        tracks=(Track("t", everything, ("$x$", "{1+1}")),),
        boxes={f"b{n}": text for n, text in enumerate(HOSTILE)},
        scenarios=(Scenario("1", everything, data={"setup": setup}),),
    )


def test_the_same_pack_gives_the_same_bytes() -> None:
    assert build_module(STARTER) == build_module(load_pack(ASSETS / "starter"))


def test_a_module_holds_no_java_and_every_picture_that_it_names() -> None:
    files = members(build_module(STARTER))
    assert {Path(name).suffix for name in files} == {"", ".xml", ".html", ".vsav", ".png"}
    text = files["buildFile.xml"].decode().replace("\\", "")
    named = {word for word in text.translate(dict.fromkeys(b'";,', " ")).split() if word.endswith(".png")}
    assert named == {name.removeprefix("images/") for name in files if name.endswith(".png")}


def test_every_unit_and_nothing_else_has_a_unit_id() -> None:
    ids = [markers(slot).get("UnitId") for slot in slots(build_module(STARTER))]
    assert sorted(filter(None, ids)) == sorted(STARTER.unit)
    assert None in ids


def test_gpids_are_unique_and_outlast_other_changes() -> None:
    more = replace(STARTER, units=(Unit("new", "blue", "New"), *reversed(STARTER.units)))
    before, after = ({slot[-1].type: gpid(slot) for slot in slots(build_module(p))} for p in (STARTER, more))
    assert len(set(after.values())) == len(after) == len(before) + 1
    assert before.items() <= after.items()


def test_the_version_follows_the_art(tmp_path: Path) -> None:
    first, *others = STARTER.units
    own = replace(STARTER, units=(replace(first, image="tank.png"), *others))
    versions = [
        module_metadata(STARTER),
        module_metadata(replace(STARTER, units=(replace(first, front="9"), *others))),
    ]
    for colour in ("red", "blue"):
        Image.new("RGB", (20, 20), colour).save(tmp_path / "tank.png")
        versions.append(module_metadata(own, [tmp_path]))
    assert len({about.version for about in versions}) == 4


def test_a_set_up_has_each_unit_in_its_hex_and_no_player() -> None:
    saved = read_saved_game(members(build_module(STARTER))["setup-1.vsav"])
    places, pieces = Places(STARTER), Table(saved.position).pieces.values()
    seen = {
        markers(p.traits)["UnitId"]: places.place(p.spot) for p in pieces if "UnitId" in markers(p.traits)
    }
    assert seen == {piece.unit: piece.place for piece in set_up(STARTER, "1").position().pieces}
    assert not any(command.startswith("PLAYER") for command in saved.position)


def test_the_margin_is_no_hex() -> None:
    assert Places(STARTER).place(Spot(MAIN_MAP, 2, 2)) is None


def test_hostile_names_keep_the_files_whole() -> None:
    module = build_module(hostile_pack())
    assert {markers(slot).get("UnitId") for slot in slots(module)} == {None, *map(plain, HOSTILE)}
    assert b"<b>x</b>" not in members(module)["help.html"]


@needs_vassal
def test_hostile_names_stay_text_in_vassal(tmp_path: Path) -> None:
    pack = hostile_pack()
    module, game = written(pack, tmp_path), set_up(pack, "1")
    start = game.position()
    moved = [(game.order(f"move {HOSTILE[n]} to 0404").events, game.position()) for n in (0, 1, 2, 6)]
    (tmp_path / "turn.vlog").write_bytes(write_log(game, start, moved))
    acts = [
        act
        for text in HOSTILE
        for act in ("--move", f"{plain(text)}=0303", "--key", f"{plain(text)}=Lose a step")
    ]
    report = probe(
        module, "--load", tmp_path / "turn.vlog", *acts, "--refresh", "--save", tmp_path / "again.vsav"
    )
    chat = "\n".join(report["chat"]).replace("\u200b", "")
    for text in HOSTILE:
        assert f"Moved: {text.replace(chr(9), ' ')}, " in chat
    assert "<html><b>x</b> moves <html><b>x</b> from" in chat
    reloaded = units_in(probe(module, "--load", tmp_path / "again.vsav"))
    assert {id: unit["location"] for id, unit in reloaded.items()} == dict.fromkeys(
        map(plain, HOSTILE), "0303"
    )


def _sheets() -> tuple[Sheet, ...]:
    """One for each way of counting, each starting on an odd or an even line."""
    return (
        Sheet(5, 3, "A:", 0, 0, 9, 28, 1, 1),
        Sheet(5, 3, "B:", 5, 0, 9, 28, 1, -1),
        Sheet(5, 3, "C:", 0, 3, 9, 28, -1, 1),
        Sheet(5, 3, "D:", 5, 3, 9, 28, -1, -1),
    )


@needs_vassal
@pytest.mark.parametrize(
    "grid",
    [
        Grid(_sheets()),
        Grid(_sheets(), shifted="first", row_first=True, separator=".", column_digits=1),
        Grid(_sheets(), pointy=True, letters="rows", row_first=True),
        Grid(_sheets(), pointy=True, shifted="first", letters="columns", row_digits=3),
    ],
    ids=["flat", "rows-first", "pointy", "lettered"],
)
@pytest.mark.parametrize("is_scanned", [False, True], ids=["drawn", "scanned"])
def test_vassal_names_every_hex_as_the_engine_does(grid: Grid, is_scanned: bool, tmp_path: Path) -> None:
    first, *_, last = grid.cells
    anchors = {
        hex: (round(grid.centre(hex)[0] * 71.3) + 33, round(grid.centre(hex)[1] * 70.1) + 21)
        for hex in (first, last)
    }
    Image.new("RGB", (900, 600), "white").save(tmp_path / "map.png")
    board = Map(grid, picture=Picture("map.png", anchors) if is_scanned else None)
    pack = replace(STARTER, map=board, scenarios=(Scenario("1", "Empty"),))
    places = Places(pack, [tmp_path])
    queries = [part for x, y in places.board.centres.values() for part in ("--locate", f"{MAIN_MAP}:{x},{y}")]
    located = probe(written(pack, tmp_path), "--setup", "1. Empty", *queries)["located"]
    assert [found["location"] for found in located] == list(grid.cells)
    assert [places.place(Spot(MAIN_MAP, at["snapX"], at["snapY"])) for at in located] == list(grid.cells)


@needs_vassal
@pytest.mark.parametrize("has_map", [False, True], ids=["bare", "mapped"])
def test_a_spreadsheet_of_300_units_opens(has_map: bool, tmp_path: Path) -> None:
    folder = tmp_path / "pack"
    folder.mkdir()
    types = ("infantry", "armour", "artillery", "cavalry", "hq")
    hexes = [f"{n % 10 + 1:02}{n % 7 + 1:02}" * has_map for n in range(300)]
    rows = (f"{('Blue', 'Red')[n % 2]},{n},{types[n % 5]},{n % 9}-3-4,1-1-4,{hexes[n]}" for n in range(300))
    (folder / "units.csv").write_text("\n".join(("side,name,type,front,back,hex", *rows)))
    if has_map:
        (folder / "pack.toml").write_text('format = 1\ntitle = "Many"\n[map]\ncorners = ["0101", "1008"]\n')
    source = folder if has_map else folder / "units.csv"
    run_pbem(tmp_path, "export", "vassal", source, "-o", tmp_path / "many.vmod")
    game = set_up(load_pack(source), load_pack(source).scenarios[0].id)
    report = probe(tmp_path / "many.vmod", "--setup", setup_title(game))
    assert len(units_in(report)) == 300
    assert_shows(report, game)


@needs_vassal
def test_the_windows_and_tools_open(tmp_path: Path) -> None:
    buttons = ("Counters", "Off the map", "Charts", "Units", "Ruler", "Overview", "Next Turn")
    acts = [part for button in buttons for part in ("--button", button)]
    report = probe(written(STARTER, tmp_path), "--setup", "1. The Bridge", *acts)
    assert "* Now: Turn 2" in report["chat"]
