"""A designer's icons and font, and counters with more than two faces."""

import io
from base64 import b64encode

import pytest
from PIL import Image, ImageChops, ImageFont

from exporters.art.images import png, read_picture
from exporters.art.lettering import Font
from exporters.art.records import ArtError
from pbem.engine.packs import BadPack, load_pack
from pbem.resources import ASSETS
from pbem.rules import rules_system
from pbem.vassal.artwork import Artwork
from pbem.vassal.own_art import FONTS
from pbem.vassal.printing import counter_files, counters_pdf
from pbem.vassal.snapshot import tags_of
from tests.packs.helpers import pbem, write

GREEN = (0, 200, 0, 255)


def svg(body, head=""):
    xmlns = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'{head}<svg {xmlns} viewBox="0 0 40 20">{body}</svg>'


def artwork(folder, units, settings=""):
    write(folder / "units.csv", units)
    write(folder / "pack.toml", settings)
    return Artwork(load_pack(folder), [folder])


def colours(picture):
    return {colour for _, colour in picture.convert("RGBA").getcolors(2**20)}


@pytest.mark.parametrize("file", ["icon.png", "icon.svg"])
def test_an_icon_takes_the_symbols_place_and_leaves_the_rest(tmp_path, file):
    Image.new("RGBA", (300, 200), GREEN).save(tmp_path / "icon.png")
    write(tmp_path / "icon.svg", svg('<rect width="30" height="20" fill="#00c800"/>'))
    art = artwork(tmp_path, f"id,name,type,front,icon\na,1,bomber,4-4,{file}\nb,1,bomber,4-4,\n")
    own, usual = (art.unit_image(unit).convert("RGB") for unit in art.pack.units)
    left, top, right, bottom = ImageChops.difference(own, usual).getbbox()
    assert GREEN in colours(own)
    assert left >= 12 and top >= 3 and right <= 58 and bottom <= 37


@pytest.mark.parametrize("paper", ["", '<rect width="40" height="20" fill="white"/>'])
def test_a_types_black_icon_takes_the_ink_of_a_dark_counter(tmp_path, paper):
    write(tmp_path / "tent.svg", svg(f'{paper}<path d="M5 18 20 2 35 18z"/>'))
    art = artwork(tmp_path, "name,type,colour\nA,Camp,black\n", '[art.icons]\ncamp = "tent.svg"\n')
    counter = art.unit_image(art.pack.units[0])
    assert counter.getpixel((35, 25)) == (255, 255, 255, 255)
    assert counter.getpixel((18, 12)) == counter.getpixel((60, 60))


def test_an_icon_column_that_names_no_picture_is_kept_as_before(tmp_path):
    assert artwork(tmp_path, "name,icon\nA,crossed swords\n").pack.units[0].extra["icon"] == "crossed swords"
    with pytest.raises(BadPack, match="no picture"):
        artwork(tmp_path, "name,icon\nA,swords.png\n")
    with pytest.raises(BadPack, match="inside the pack"):
        artwork(tmp_path, "name,icon\nA,../swords.png\n")


@pytest.mark.parametrize(
    "shape",
    [
        '<image width="40" height="20" href="{}"/>',
        '<image width="40" height="20" xlink:href="{}"/>',
        '<filter id="f"><feImage href="{}"/></filter><rect width="40" height="20" filter="url(#f)"/>',
    ],
)
def test_an_svg_may_embed_a_picture_but_not_read_one(tmp_path, shape):
    data = png(Image.new("RGBA", (8, 4), GREEN))
    (tmp_path / "other.png").write_bytes(data)
    embedded = f"data:image/png;base64,{b64encode(data).decode()}"
    assert GREEN in colours(read_picture(write(tmp_path / "a.svg", svg(shape.format(embedded)))))
    for link in (tmp_path / "other.png", "other.png", "http://127.0.0.1:9/other.png"):
        with pytest.raises(ArtError, match="not embedded"):
            read_picture(write(tmp_path / "a.svg", svg(shape.format(link))))


def test_an_svgs_entities_bring_in_no_file(tmp_path):
    shape = '<rect xmlns="http://www.w3.org/2000/svg" width="40" height="20" fill="#00c800"/>'
    head = f'<!DOCTYPE svg [<!ENTITY part SYSTEM "{write(tmp_path / "part.xml", shape).as_uri()}">]>'
    assert GREEN in colours(read_picture(write(tmp_path / "a.svg", svg(shape, head))))
    assert GREEN not in colours(read_picture(write(tmp_path / "a.svg", svg("&part;", head))))


def test_an_svgs_text_and_its_own_parts_are_drawn(tmp_path):
    body = '<defs><text id="t" y="18" font-family="Absent" fill="#00c800">HH</text></defs><use href="#t"/>'
    write(tmp_path / "a.svg", svg(body))
    art = artwork(tmp_path, "name,icon\nA,a.svg\n")
    assert GREEN in colours(art.unit_image(art.pack.units[0]))


@pytest.mark.parametrize(
    ("file", "faulty", "said"),
    [
        ("a.svg", "<svg", "damaged at line 1"),
        ("a.svg", "<html/>", "not an SVG"),
        ("a.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="0" height="0"/>', "cannot be drawn"),
        ("a.ttf", "Not a font", "not a font"),
    ],
)
def test_a_damaged_icon_or_font_is_named(tmp_path, file, faulty, said):
    write(tmp_path / "a.svg", svg('<circle r="9"/>'))
    (tmp_path / "a.ttf").write_bytes((ASSETS / "fonts" / "RobotoCondensed-Bold.ttf").read_bytes())
    write(tmp_path / "units.csv", "name,icon\nA,a.svg\n")
    write(tmp_path / "pack.toml", '[art]\nfont = "a.ttf"\n')
    assert pbem("pack", "check", tmp_path).exit_code == 0
    folder = tmp_path / "later"
    for name in ("a.svg", "a.ttf", "units.csv", "pack.toml"):
        write(folder / name, "").write_bytes(
            faulty.encode() if name == file else (tmp_path / name).read_bytes()
        )
    for command in (("pack", "check", folder), ("export", "counters", folder, "-o", tmp_path / "c.png")):
        result = pbem(*command)
        assert result.exit_code == 1 and file in result.output and said in result.output


def test_a_packs_font_letters_its_counters_where_it_is_to_be_had(tmp_path):
    (tmp_path / "a.ttf").write_bytes((ASSETS / "fonts" / "RobotoCondensed-MediumItalic.ttf").read_bytes())
    usual = artwork(tmp_path, "name,front\nA,4-4\n")
    own = artwork(tmp_path, "name,front\nA,4-4\n", '[art]\nfont = "a.ttf"\n')
    (unit,) = own.pack.units
    assert own.unit_image(unit) != usual.unit_image(unit) == Artwork(own.pack).unit_image(unit)


def test_a_letter_that_a_font_lacks_comes_from_ours(tmp_path):
    (latin := tmp_path / "latin.ttf").write_bytes(ImageFont.load_default().font_bytes)
    alone, with_ours = Font(latin), Font(latin, FONTS.plain.path)
    assert (alone.lacks("Ж漢"), with_ours.lacks("Ж漢")) == ("Ж漢", "漢")
    assert with_ours.mask("Ж", 20, 99) == FONTS.plain.mask("Ж", 20, 99)
    assert with_ours.mask("R", 20, 99) != FONTS.plain.mask("R", 20, 99)


def test_each_loss_turns_up_the_next_face(tmp_path):
    art = artwork(tmp_path, "name,front,back,Face 3,Face 4\nA,4-4-10,3-3-10,2/2/2010,1-1-10\n")
    game = rules_system("")(art.pack, "1")
    game.start()
    (unit,), shown = art.pack.units, []
    for _ in range(4):
        (piece,) = game.position().pieces
        assert piece.place != "eliminated" and not tags_of(art, piece, unit)
        shown.append(unit.factors(piece.losses))
        game.order("lose A")
    assert shown == ["4-4-10", "3-3-10", "2-2-10", "1-1-10"]
    assert game.position().pieces[0].place == "eliminated"
    assert len({Image.open(io.BytesIO(data)).tobytes() for _, data in counter_files(art)}) == 4
    two_counters = b"/Width 312 /Height 600"  # One above the other, with their bleed.
    assert counters_pdf(art, "a4", 24).pdf.count(two_counters) == 2
