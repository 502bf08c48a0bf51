"""Counters and markers, for every bundled game."""

from dataclasses import replace
from itertools import combinations

import pytest
from PIL import Image, ImageChops, ImageStat

from exporters.art.colours import contrast, legible
from exporters.art.counters import draw_counter, draw_marker, letter_counter
from exporters.art.curves import overlap
from exporters.art.lettering import Font
from exporters.art.pen import Pen
from exporters.art.records import COUNTER, Face, Livery
from exporters.art.silhouettes import silhouette, soldier
from exporters.art.soldiers import ANCIENT, HORSE_AND_MUSKET, draw_soldier
from exporters.art.symbols import marks_of
from pbem.engine.pack import Pack
from pbem.engine.packs import bundled_packs, load_pack
from pbem.vassal.artwork import Artwork, footprint
from pbem.vassal.legend import face_of
from pbem.vassal.own_art import FONTS

FACE = Face(Livery("#c9a46a"), "infantry", "381", "109 Div", "III", "4-3-5", 2)


@pytest.fixture(scope="module", params=bundled_packs())
def pack(request: pytest.FixtureRequest) -> Pack:
    return load_pack(request.param)


def faces(pack: Pack) -> list[Face]:
    cardboard = [unit for unit in pack.units if not footprint(unit)]
    return [face_of(pack, unit, face) for unit in cardboard for face in range(len(unit.faces))]


def assert_text_is_clear(face: Face) -> None:
    pen = Pen.blank(COUNTER, COUNTER, 1, face.livery.colour)
    letter_counter(pen, face, FONTS)
    assert pen.written
    assert all(edge >= 2 and edge <= COUNTER - 2 for box in pen.written for edge in box), face
    symbol = [] if silhouette(face.type) or soldier(face.type, face.symbols) else [(18, 13, 54, 35)]
    assert not any(overlap(a, b) for a, b in combinations([*pen.written, *symbol], 2)), face


def test_text_never_clips_or_collides(pack: Pack) -> None:
    for face in [FACE, *faces(pack)]:
        assert_text_is_clear(face)


def test_no_bundled_counter_has_its_text_cut_short(pack: Pack, monkeypatch: pytest.MonkeyPatch) -> None:
    drawn = []
    mask = Font.mask

    def noting(font: Font, text: str, size: int, width: int) -> Image.Image:
        drawn.append(text)
        return mask(font, text, size, width)

    monkeypatch.setattr(Font, "mask", noting)
    for face in faces(pack):
        letter_counter(Pen.blank(COUNTER, COUNTER), face, FONTS)
    for marker in pack.markers:
        draw_marker(marker.text or marker.name, marker.colour, FONTS)
    assert drawn
    assert {text for text in drawn if text.endswith("…")} == set()


@pytest.mark.parametrize("text", ["W" * 200, "Åland Ägäjp Öljy", "Гвардейская стрелковая", "(12)-[10]-10/4"])
def test_any_text_stays_in_its_place(text: str) -> None:
    assert_text_is_clear(replace(FACE, name=text, parent=text, factors=text))


def test_every_bundled_unit_type_has_a_symbol(pack: Pack) -> None:
    assert {
        face.type for face in faces(pack) if not marks_of(face.type) and not silhouette(face.type)
    } == set()


@pytest.mark.parametrize("letter", "äöåšžõÄÖЖЯёй")
def test_finnish_and_cyrillic_letters_are_in_every_font(letter: str) -> None:
    for font in (FONTS.plain, FONTS.bold, FONTS.italic):
        assert font.mask(letter, 20, 99).tobytes() != font.mask("漢", 20, 99).tobytes()


@pytest.mark.parametrize(
    "other",
    [
        replace(FACE, livery=replace(FACE.livery, side=1)),
        replace(FACE, livery=replace(FACE.livery, stripe="#ffffff")),
        replace(FACE, livery=replace(FACE.livery, flag=("#0072ce", "#000000", "#ffffff"))),
        replace(FACE, lost=1),
        replace(FACE, motorized=True),
        replace(FACE, stand_in=True),
        replace(FACE, type="cavalry"),
    ],
)
def test_what_a_counter_says_shows_in_grey(other: Face) -> None:
    first, second = (draw_counter(face, FONTS).convert("L") for face in (FACE, other))
    assert sum(ImageChops.difference(first, second).histogram()[30:]) >= 15


def test_ink_can_be_read_on_any_colour() -> None:
    colours = [
        f"#{r:02x}{g:02x}{b:02x}" for r in range(0, 256, 51) for g in range(0, 256, 17) for b in (0, 255)
    ]
    assert min(contrast(colour, legible(colour, "#777777")) for colour in colours) >= 4


def test_a_figure_is_as_wide_as_its_footprint() -> None:
    pack = load_pack("ostfront")
    art = Artwork(pack)
    for unit in {unit.type: unit for unit in pack.units}.values():
        picture: Image.Image = art.unit_image(unit)
        assert abs(picture.width - 48 * float(unit.extra["footprint"])) <= 2
        assert ImageStat.Stat(picture.getchannel("A")).mean[0] == pytest.approx(255 * 0.785, rel=0.06)


@pytest.mark.parametrize(
    ("symbols", "pictures"), [("horse-and-musket", HORSE_AND_MUSKET), ("ancient", ANCIENT)]
)
def test_each_soldier_is_drawn_for_his_name_and_keeps_clear_of_the_text(symbols, pictures):
    for name, picture in pictures.items():
        assert soldier(name, symbols) is picture
        pen = Pen.centred(80, 80)
        draw_soldier(pen, picture, "#000000", "#ffffff")
        left, top, right, bottom = (edge - 40 for edge in pen.image.getbbox())
        assert max(-left, right) <= 23 and max(-top, bottom) <= 18, name
        assert_text_is_clear(replace(FACE, type=name, symbols=symbols, size="XXX"))


@pytest.mark.parametrize(
    ("type", "symbols", "shown"),
    [
        ("Light Infantry", "horse-and-musket", HORSE_AND_MUSKET["skirmisher"]),
        ("light cavalry", "horse-and-musket", HORSE_AND_MUSKET["cavalry"]),
        ("Guard cuirassiers", "horse-and-musket", HORSE_AND_MUSKET["heavy cavalry"]),
        ("foot artillery", "horse-and-musket", HORSE_AND_MUSKET["artillery"]),
        ("mounted archers", "ancient", ANCIENT["horse archer"]),
        ("war elephants", "nato", ANCIENT["elephant"]),
        ("hussars", "nato", ()),
        ("tank", "ancient", ()),
        ("frigate", "nato", ()),
    ],
)
def test_a_type_is_read_in_the_words_of_its_period(type, symbols, shown):
    assert soldier(type, symbols) == shown
