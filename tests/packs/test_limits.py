"""No pack, however damaged or hostile, gives a traceback or is worked on for long before it is refused."""

import contextlib
import io
import json
import random
import struct
import sys
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import pytest
from PIL import Image

from pbem.engine.pack import Pack
from pbem.engine.packs import check_pack, differences, load_pack, pack_image, provenance
from pbem.engine.packs.values import value_files
from pbem.errors import PbemError
from pbem.files import write_file
from pbem.resources import ASSETS
from pbem.vassal.artwork import Artwork
from tests.needs import on_demand
from tests.packs.helpers import pbem, refusal, workbook, write

STARTER = load_pack(ASSETS / "starter")
SCRAPS = [
    *(
        "",
        " ",
        "\n",
        ",",
        ";",
        "\t",
        '"',
        "'",
        "\0",
        "\\",
        "=",
        "[",
        "]",
        "{",
        "}",
        "*",
        "-",
        ".",
        "#",
        "²",
        "٣",
    ),
    *("0", "-1", "9" * 30, "0101", "47.1", "4/3/2010", "1:02", "1e9", "nan", "true", "none", "../x.png", "ß"),
    *("[]", "{}", "[[]]", "1979-05-27", '""', "[map]", "[[sides]]", "[setup]", "x" * 400, "\u202e", "<html>"),
]
VALUES: list[object] = [
    None,
    True,
    0,
    -1,
    10**9,
    "",
    " ",
    "0101",
    "a",
    "W" * 299,
    "\n",
    "../x.png",
    [],
    {},
    [0, 0],
    [[0, 0]],
]
SEEDS = [pytest.param(1, 1, id="few"), pytest.param(2, 40, marks=on_demand, id="many")]


def draw(pack: Pack) -> None:
    art = Artwork(pack)
    for unit in pack.units[:8]:
        art.unit_image(unit)
    for marker in pack.markers:
        art.marker_image(marker)
        art.marker_tag(marker)
    art.board_image(0.1)


def damaged(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(data) + 1)
        data = data[:start] + chance.choice(SCRAPS).encode() + data[start + chance.choice((0, 1, 4, 30)) :]
    return data


@pytest.mark.parametrize(("seed", "rounds"), SEEDS)
def test_damaged_files_are_read_or_refused(starter: Path, tmp_path: Path, seed: int, rounds: int) -> None:
    chance, values = random.Random(seed), tmp_path / "values"
    for name, data in value_files(STARTER, as_csv=True).items():
        write_file(values / name, data)
    paths = sorted(tmp_path.rglob("*.*"))
    outcomes = set()
    for _ in range(120 * rounds):
        path = chance.choice(paths)
        whole = path.read_bytes()
        path.write_bytes(damaged(whole, chance))
        try:
            pack = load_pack(starter, values if values in path.parents else None)
        except PbemError as error:
            outcomes.add("refused" if error.hint else "refused with no next step")
        else:
            assert check_pack(pack) == []
            outcomes.add("read")
        path.write_bytes(whole)
    assert outcomes == {"read", "refused"}


def slots(holder: Any) -> Iterator[tuple[Any, Any]]:
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from slots(holder[key])


@pytest.mark.parametrize(("seed", "rounds"), SEEDS)
def test_an_invitations_pack_that_passes_the_check_can_be_compared_and_drawn(seed: int, rounds: int) -> None:
    chance, passed = random.Random(seed), 0
    for _ in range(300 * rounds):
        tree = json.loads(msgspec.json.encode(STARTER))
        holder, key = chance.choice(list(slots(tree)))
        holder[key] = chance.choice(VALUES)
        with contextlib.suppress(msgspec.ValidationError):
            pack = msgspec.convert(tree, Pack)
            if not check_pack(pack):
                assert bool(differences(STARTER, pack)) == (pack != STARTER)
                provenance(pack)
                draw(pack)
                passed += 1
    assert passed


def nested(depth: int) -> Any:
    return [nested(depth - 1)] if depth else 0


def zigzag(strokes: int) -> list[object]:
    return [{"kind": "woods", "points": [[0, 0], [900, 900]] * strokes}]


def sheets(columns: int, rows: int) -> list[object]:
    return [{"columns": columns, "rows": rows}]


def road(trips: int) -> list[object]:
    return [{"kind": "road", "hexes": ["0101", "0102"] * trips}]


def picture(file: str) -> object:
    return {"file": file, "anchors": {"0101": [58, 50], "1008": [837, 800]}}


def table(strokes: int) -> object:
    return {"width": 900, "depth": 900, "shapes": zigzag(strokes)}


def army(size: int) -> list[object]:
    more = ({"id": f"u{number}", "side": "red", "name": "a"} for number in range(len(STARTER.units), size))
    return [*STARTER.units, *more]


def faults_with(part: tuple[str | int, ...], value: object) -> list[str]:
    holder = tree = json.loads(msgspec.json.encode(STARTER))
    for step in part[:-1]:
        holder = holder[step]
    holder[part[-1]] = value
    return check_pack(msgspec.convert(tree, Pack))


@pytest.mark.parametrize(
    ("part", "hostile", "sound", "said"),
    [
        (("map", "grid", "sheets"), sheets(10**8, 8), sheets(300, 8), "1 to 300 columns"),
        (("map", "grid", "sheets"), sheets(300, 101), sheets(300, 100), "more than 30,000 hexes"),
        (("map", "grid", "row_digits"), 10**9, 2, "1 to 4 digits"),
        (("map", "routes"), road(5000), road(50), "more routes"),
        (("map", "shapes"), zigzag(500), zigzag(5), "too long to draw"),
        (("map", "picture"), picture("../../id.png"), picture("id.png"), "inside the pack"),
        (("scenarios", 0, "tabletop"), table(500), table(5), "too intricate"),
        (("units",), army(5001), army(5000), "more than 5,000 units"),
        (("units", 0, "name"), "\x1b[2J", "[2J", "control character"),
        (("id",), "../game", "game", "cannot be used"),
        (("data",), {"deep": nested(200)}, {"deep": nested(10)}, "too deeply nested"),
        (("data",), {"wide": [0] * 500_000}, {"wide": [0] * 5000}, "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else "",
)
def test_a_hostile_pack_is_refused(
    part: tuple[str | int, ...], hostile: object, sound: object, said: str
) -> None:
    assert said in " ".join(faults_with(part, hostile))
    assert faults_with(part, sound) == []


@pytest.mark.parametrize(
    ("hostile", "sound"),
    [
        ("../scan.png", "scan.png"),
        ("{outside}/scan.png", "a/scan.png"),
        ("a/../../scan.png", "a/a/scan.png"),
        ("C:/scan.png", "C/scan.png"),
        ("nul.png", "null.png"),
    ],
)
def test_a_pictures_name_never_leads_out_of_the_pack(starter: Path, hostile: str, sound: str) -> None:
    hostile = hostile.format(outside=starter.parent)
    (starter / "a").mkdir()
    write(starter / sound, "")
    if sys.platform != "win32":  # There, some of these names are of a drive or a device.
        write(starter / hostile, "")
    assert pack_image([starter], hostile) is None
    write(starter / "units.csv", f"name,image\nA,{hostile}\n")
    assert "not the name of a picture inside the pack" in refusal(starter)
    assert pack_image([starter], sound) == starter / sound
    write(starter / "units.csv", f"name,image\nA,{sound}\n")
    assert load_pack(starter).units[0].image == sound


def png_that_claims(side: int) -> bytes:
    """One pixel, whatever its header says."""
    small = io.BytesIO()
    Image.new("1", (1, 1)).save(small, "PNG")
    data = small.getvalue()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def test_a_huge_picture_is_refused_from_its_header(starter: Path) -> None:
    write(starter / "units.csv", "name,image\nA,a.png\n")
    for command in (("pack", "check", starter), ("export", "counters", starter, "-o", starter / "c.png")):
        for side in (10_000, 60_000):
            (starter / "a.png").write_bytes(png_that_claims(side))
            result = pbem(*command)
            assert result.exit_code == 1
            assert "more than 80 million pixels" in result.output
        (starter / "a.png").write_bytes(png_that_claims(1))
        assert pbem(*command).exit_code == 0


def test_a_zip_bomb_is_refused_unopened(tmp_path: Path) -> None:
    def padded(kilobytes: int) -> Path:
        path = workbook(tmp_path / "units.xlsx", {"units": [["name"], ["A"]]})
        with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("xl/worksheets/sheet2.xml", b"<c/>" * (kilobytes * 256))
        return path

    for megabytes in (3, 30):
        assert f"unpacks to {megabytes} MB" in refusal(padded(megabytes * 1024))
    assert [unit.name for unit in load_pack(padded(300)).units] == ["A"]


def test_a_chart_too_large_to_draw_is_refused_by_name(starter: Path) -> None:
    def draw_chart(rows: int) -> object:
        cells = [f"{'W' * 40}{number}" for number in range(60)]
        write(starter / "charts/combat.csv", "\n".join(",".join([str(row), *cells]) for row in range(rows)))
        pack = load_pack(starter)
        return Artwork(pack).chart(pack.charts["combat"])

    with pytest.raises(PbemError, match="too large to draw") as caught:
        draw_chart(300)
    assert "Combat Results" in caught.value.hint
    assert draw_chart(2)
