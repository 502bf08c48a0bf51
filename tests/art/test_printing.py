"""Counter sheets and tiled maps, and the commands that write them."""

import json
import re
import shutil
import subprocess
from functools import partial
from itertools import combinations
from pathlib import Path

import pytest
from PIL import Image

from exporters.art.curves import overlap
from exporters.art.paper import usable
from exporters.art.pdf import Page, write_pdf
from exporters.art.play_aids import chart_pages
from exporters.art.records import Cell, Point, Table
from exporters.art.sheets import Cutout, sheet_pages
from exporters.art.tiles import OVERLAP, tile_pages, tiling
from pbem.engine.packs import load_pack
from pbem.resources import ASSETS
from pbem.vassal.order_of_battle import order_of_battle
from pbem.vassal.own_art import FONTS
from pbem.vassal.printing import PAPERS
from tests.packs.helpers import pbem, write

STARTER = ASSETS / "starter"


def plain(colour: tuple[int, int, int]) -> Image.Image:
    return Image.new("RGB", (50, 50), colour)


def cutouts(number: int) -> list[Cutout]:
    """Each has its number in its red and green, and is blue on the back."""
    return [
        Cutout((12.7, 12.7), *(partial(plain, (n % 250, n // 250, blue)) for blue in (0, 200)))
        for n in range(number)
    ]


def colour_at(page: Page, x: float, y: float) -> object:
    for picture, (left, top, right, bottom) in page.pictures:
        if left <= x < right and top <= y < bottom:
            across, down = (x - left) / (right - left), (y - top) / (bottom - top)
            return picture.getpixel((int(across * picture.width), int(down * picture.height)))
    return None


@pytest.mark.parametrize("paper", PAPERS.values())
@pytest.mark.parametrize("number", [3, 17, 260])
def test_each_back_lies_behind_its_front(paper: Point, number: int) -> None:
    pages = list(sheet_pages("Game", cutouts(number), paper, FONTS))
    seen = set()
    for front, back in zip(pages[::2], pages[1::2], strict=True):
        for x, y in (
            (x + 0.3, y + 0.3) for x in range(0, 215, 5) for y in range(0, int(usable(paper)[3]), 5)
        ):
            match colour_at(front, x, y):
                case (red, green, 0):
                    assert colour_at(back, paper[0] - x, y) == (red, green, 200)
                    seen.add((red, green))
    assert len(seen) == number


def test_a_cut_that_strays_between_two_colours_shows_neither_on_the_other():
    red, blue = (200, 0, 0), (0, 0, 200)
    pieces = [Cutout((12.7, 12.7), partial(plain, rgb), colour=f"#{bytes(rgb).hex()}") for rgb in (red, blue)]
    (page,) = sheet_pages("Game", [pieces[0]] * 3 + [pieces[1]] * 3, PAPERS["a4"], FONTS)
    cuts = sorted({a[0] for a, b in page.lines if a[0] == b[0] and a[1] < 100})
    assert len(cuts) == 6
    for y in (18, 30):
        assert [{colour_at(page, x + stray, y) for stray in (-0.9, 0.9)} for x in cuts] == [{red}] * 3 + [
            {blue}
        ] * 3


@pytest.mark.parametrize("paper", PAPERS.values())
def test_charts_stay_on_the_page_and_clear_of_each_other(paper):
    def table(rows, columns):
        return Table("Chart", tuple(tuple(Cell(f"{r}.{c}") for c in range(columns)) for r in range(rows)))

    pages = list(chart_pages("Game", [table(4, 2), table(9, 3), table(3, 30), table(41, 2)], paper, FONTS))
    boxes = [[box for _, box in page.pictures[1:]] for page in pages]
    assert sum(map(len, boxes)) == 5  # The longest is in two parts.
    for box in (box for page in boxes for box in page):
        assert overlap(box, usable(paper)) == pytest.approx(overlap(box, box))
    assert not any(overlap(a, b) for page in boxes for a, b in combinations(page, 2))


def test_an_order_of_battle_has_each_unit_once_under_its_turn(tmp_path):
    units = "side,name,hex,turn,entry\nA,late,,10,0101\nA,soon,,2,0102\nA,here,0202,,\nB,foe,0303,,\n"
    write(tmp_path / "units.csv", units)
    write(tmp_path / "pack.toml", '[map]\ncorners = ["0101", "0303"]\n')
    listed = [
        (side, heading, it.unit.id, it.caption)
        for side, forces in order_of_battle(load_pack(tmp_path), "1").items()
        for heading, units in forces.items()
        for it in units
    ]
    assert listed == [
        ("a", "At the start", "here", "0202"),
        ("a", "Turn 2", "soon", "0102"),
        ("a", "Turn 10", "late", "0101"),
        ("b", "At the start", "foe", "0303"),
    ]
    assert pbem("export", "order-of-battle", tmp_path, "-o", tmp_path / "a.pdf").exit_code == 0
    assert b"/Count 2 " in (tmp_path / "a.pdf").read_bytes()


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler's pdftoppm to draw a PDF")
def test_a_counter_is_half_an_inch_wide_when_the_pdf_is_drawn(tmp_path: Path) -> None:
    pdf = write_pdf("Игра (1)", sheet_pages("Game", cutouts(6), PAPERS["letter"], FONTS), lossless=True)
    (tmp_path / "a.pdf").write_bytes(pdf)
    command = ["pdftoppm", "-r", "100", "-singlefile", str(tmp_path / "a.pdf"), str(tmp_path / "a")]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    with Image.open(tmp_path / "a.ppm") as page:
        assert page.size == (850, 1100)
        row = [page.getpixel((x, 70)) for x in range(850)]
        marks = [x for x in range(850) if page.getpixel((x, 36)) != (255, 255, 255)]
    assert row.count((1, 0, 0)) == pytest.approx(50, abs=1)
    assert marks[-1] - marks[0] == pytest.approx(150, abs=1)


@pytest.mark.parametrize("size", [(100, 100), (400, 250), (875, 622)])
def test_tiles_put_every_point_of_the_map_at_its_true_place(size: tuple[int, int]) -> None:
    ramps = Image.linear_gradient("L")
    picture = Image.merge("RGB", [r.resize(size) for r in (ramps.rotate(90), ramps, ramps)])
    paper, columns, rows = tiling(size, PAPERS["a4"])
    pages = list(tile_pages("Game", picture, size, PAPERS["a4"], FONTS))
    left, top, right, bottom = usable(paper)
    assert len(pages) == columns * rows
    for x, y in (
        (x, y) for x in (*range(0, size[0], 23), size[0] - 1) for y in (0, size[1] // 2, size[1] - 1)
    ):
        across, down = right - left - OVERLAP, bottom - top - OVERLAP
        column, row = min(int(x // across), columns - 1), min(int(y // down), rows - 1)
        at = left + x + 0.5 - column * across, top + y + 0.5 - row * down
        assert colour_at(pages[row * columns + column], *at) == picture.getpixel((x, y))


def test_a_spreadsheet_alone_gives_pictures_and_sheets_for_both_papers(tmp_path: Path) -> None:
    sheet = write(tmp_path / "army.csv", "name,front,back\n../CON,4-4,2-2\nЖ,1-1,\nЯ,1-1,\n")
    out = tmp_path / "out"
    files = json.loads(pbem("export", "counters", sheet, "-o", out, "--json").stdout)["files"]
    assert sorted(map(Path, files)) == sorted(out.rglob("*.*"))
    assert sorted(Path(file).name for file in files) == [
        "counters-a4.pdf",
        "counters-letter.pdf",
        "unit-2.png",
        "unit-con-back.png",
        "unit-con.png",
        "unit.png",
    ]
    assert b"/MediaBox [0 0 612.00 792.00]" in (out / "counters-letter.pdf").read_bytes()


def test_larger_counters_need_a_larger_map(tmp_path: Path) -> None:
    def pages(*size: object) -> int:
        assert pbem("export", "map", STARTER, "-o", tmp_path / "map.pdf", *size).exit_code == 0
        return len(re.findall(rb"/Type /Page ", (tmp_path / "map.pdf").read_bytes()))

    assert pages() < pages("--size", 19) < pages("--size", 30)


@pytest.mark.parametrize(
    ("faulty", "sound", "code", "said"),
    [
        (("map", "ostfront"), ("map", "ostfront", "4"), 2, "Name one after the game: 1 ("),
        (
            ("map", STARTER, "-o", "map.gif"),
            ("map", STARTER, "-o", "map.png"),
            2,
            "neither a .png nor a .pdf",
        ),
        (("map", STARTER / "units.csv"), ("map", STARTER), 1, "has no map"),
        (("charts", STARTER / "units.csv"), ("charts", STARTER), 1, "has no charts"),
        (("charts", STARTER, "-o", "a.png"), ("charts", STARTER, "-o", "a.pdf"), 2, "End it with .pdf"),
        (("order-of-battle", STARTER, "9"), ("order-of-battle", STARTER, "1"), 1, "no scenario '9'"),
        (("map", "ostfornt", "4"), ("map", "ostfront", "4"), 1, "Did you mean ostfront?"),
    ],
)
def test_what_cannot_be_exported_is_explained(
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
    faulty: tuple[object, ...],
    sound: tuple[object, ...],
    code: int,
    said: str,
) -> None:
    monkeypatch.chdir(tmp_path)
    result = pbem("export", *faulty)
    assert result.exit_code == code
    assert said in result.output
    assert list(tmp_path.iterdir()) == []
    assert pbem("export", *sound).exit_code == 0
    assert list(tmp_path.iterdir())
