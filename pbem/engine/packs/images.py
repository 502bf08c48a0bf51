"""An owner's pictures and fonts. A pack holds only their names, which never lead out of its folder."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pbem.engine.orders import fold
from pbem.engine.pack import Pack, Unit
from pbem.engine.packs.faults import Flaw, Part, quote

_SCANS = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")
_PICTURES = (*_SCANS, ".svg")
_FONTS = (".ttf", ".otf", ".ttc")
_STEP = re.compile(r'[^\x00-\x1f\\:*?"<>|. ][^\x00-\x1f\\:*?"<>|]{0,99}')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


def pack_image(folders: Iterable[Path], name: str) -> Path | None:
    """The picture that a pack names, in any letter case, from the first of `folders` that has it."""
    if not _is_safe(name):
        return None
    for folder in folders:
        path: Path | None = folder
        for step in name.split("/"):
            path = child(path, step) if path else None
        if path and path.is_file() and path.resolve().is_relative_to(folder.resolve()):
            return path
    return None


def child(folder: Path, name: str) -> Path | None:
    """What a folder holds under this name, as Windows and macOS would find it."""
    if (folder / name).exists():
        return folder / name
    held = sorted(folder.iterdir()) if folder.is_dir() else []
    return next((path for path in held if path.name.casefold() == name.casefold()), None)


def image_name_flaws(name: str, part: Part) -> Iterator[Flaw]:
    if part[0] == "art" and part[1] != "icons":
        if name and not _is_safe(name, _FONTS):
            fix = "Put a .ttf or .otf file in the pack's folder and give its name."
            yield Flaw(part, f"{quote(name)} is not the name of a font inside the pack", fix)
    elif name and not _is_safe(name, _SCANS if part[0] == "map" else _PICTURES):
        fix = "Put a PNG or JPEG file in the pack's folder and give its name, such as images/tank.png."
        yield Flaw(part, f"{quote(name)} is not the name of a picture inside the pack", fix)


def missing_images(pack: Pack, folder: Path, known: Pack | None = None) -> Iterator[Flaw]:
    """The pictures that `pack` names and `folder` lacks, but for those that the `known` pack names too."""
    elsewhere = {name for _, name in image_names(known)} if known else set()
    for part, name in image_names(pack):
        if name not in elsewhere and _is_safe(name) and not pack_image([folder], name):
            problem = f"there is no {'font' if is_font(name) else 'picture'} {quote(name)}"
            yield Flaw(part, problem, "Put it in the folder, or correct its name.")


def is_font(name: str) -> bool:
    return name.lower().endswith(_FONTS)


def icon_of(pack: Pack, unit: Unit) -> str:
    """The unit's own, or its type's. A cell of that column that names no picture is only a remark."""
    if (own := unit.extra.get("icon", "").replace("\\", "/")).lower().endswith(_PICTURES):
        return own
    return next((name for type, name in pack.art.icons.items() if fold(type) == fold(unit.type)), "")


def image_names(pack: Pack) -> Iterator[tuple[Part, str]]:
    for index, unit in enumerate(pack.units):
        names = [image for _, image in unit.faces]
        if (icon := icon_of(pack, unit)) not in pack.art.icons.values():
            names.append(icon)
        yield from ((("units", index), name) for name in names if name)
    for index, marker in enumerate(pack.markers):
        yield from (
            (("markers", index, key), name) for key in ("image", "icon") if (name := getattr(marker, key))
        )
    for index, card in enumerate(pack.cards):
        yield from ((("cards", index), name) for name in (card.image, card.icon) if name)
    yield from ((("art", "icons", type), name) for type, name in pack.art.icons.items() if name)
    yield from ((("art", key), name) for key in ("font", "bold_font") if (name := getattr(pack.art, key)))
    if pack.map and pack.map.picture:
        yield ("map", "picture", "file"), pack.map.picture.file


def _is_safe(name: str, suffixes: tuple[str, ...] = (*_PICTURES, *_FONTS)) -> bool:
    steps = name.split("/")
    is_plain = all(_STEP.fullmatch(step) and not _WINDOWS_DEVICE.fullmatch(step) for step in steps)
    return is_plain and len(steps) <= 6 and name.lower().endswith(suffixes)
