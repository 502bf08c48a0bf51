"""A pack's own font, and whether its font and pictures can be used."""

from collections.abc import Sequence
from pathlib import Path

from exporters.art.images import read_picture
from exporters.art.lettering import Font, Fonts, check_font
from exporters.art.records import ArtError
from pbem.engine.pack import Pack
from pbem.engine.packs import BadPack, pack_image
from pbem.engine.packs.faults import Fault, Origin
from pbem.engine.packs.images import image_names, is_font
from pbem.resources import ASSETS
from pbem.vassal.board import SAVE_AGAIN, explained, lay_out
from pbem.vassal.scans import picture_faults

FONTS = Fonts(
    *(Font(ASSETS / "fonts" / f"RobotoCondensed-{n}.ttf") for n in ("Medium", "Bold", "MediumItalic"))
)

_OTHER_FONT = "Use a TrueType or OpenType file."


def fonts_of(pack: Pack, folders: Sequence[Path]) -> Fonts:
    """Ours stands in for a font that is not on this computer, and for each letter that it lacks."""
    plain, bold = (pack_image(folders, name) for name in (pack.art.font, pack.art.bold_font or pack.art.font))
    with explained(_OTHER_FONT):
        for path in filter(None, (plain, bold)):
            check_font(path)
    return Fonts(
        Font(plain, FONTS.plain.path) if plain else FONTS.plain,
        Font(bold, FONTS.bold.path) if bold else FONTS.bold,
        Font(plain, FONTS.italic.path) if plain else FONTS.italic,
    )


def check_pictures(pack: Pack, folders: Sequence[Path]) -> None:
    """Raise `BadPack` unless each of the pack's own files can be read and its map's holds the grid."""
    faults = []
    for name in dict.fromkeys(name for _, name in image_names(pack)):
        if path := pack_image(folders, name):
            try:
                (check_font if is_font(name) else read_picture)(path)
            except ArtError as error:
                fix = _OTHER_FONT if is_font(name) else SAVE_AGAIN
                faults.append(Fault(Origin(name), str(error).replace(str(path), "the file"), fix))
    if not faults and pack.map and (path := lay_out(pack, folders).picture):
        faults += picture_faults(pack.map, read_picture(path))
    if faults:
        raise BadPack(faults)
