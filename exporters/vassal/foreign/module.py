"""What is needed of someone else's module to follow a game on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from exporters.vassal.archive import Archive, Metadata, read_xml
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.buildfile import Element, check_size, children, descendants, kind, read_maps
from exporters.vassal.foreign.extensions import Extension, active_extensions, extend
from exporters.vassal.foreign.grids import Size
from exporters.vassal.foreign.images import HEAD, LONGEST_SIDE, SHORT_HEAD, image_size
from exporters.vassal.foreign.maps import Map
from exporters.vassal.saves import SavedGame, read_saved_game

BUILD_FILES = ("buildFile.xml", "buildFile")
PICTURE = "measuredImage"
"""The attribute that names a board's image once it has been measured."""
_MOST_BOARDS = 5_000
_MOST_LONG_HEADS = 100
_LARGEST_XML = 48 * 2**20


@dataclass(frozen=True, slots=True)
class Setup:
    name: str
    menu: str
    """The menus that it stands in, parted by slashes."""
    file: str
    """The saved game in the module, or nothing for one that starts from the at-start stacks."""

    @property
    def full_name(self) -> str:
        return f"{self.menu}/{self.name}" if self.menu else self.name


@dataclass(frozen=True, slots=True)
class Module:
    metadata: Metadata
    sides: tuple[str, ...]
    setups: tuple[Setup, ...]
    maps: tuple[Map, ...]
    slots: int
    """How many pieces its palettes, decks and at-start stacks define."""
    has_java: bool
    xml: Element = field(repr=False)
    """With what its extensions add."""
    extensions: tuple[Extension, ...] = ()


def read_module(source: bytes | Path, extensions: Sequence[Path] | None = None) -> Module:
    """Read a `.vmod` of any VASSAL version, with these extensions or else all that VASSAL would load."""
    if extensions is None:
        extensions = active_extensions(source) if isinstance(source, Path) else ()
    with Archive(source) as archive:
        root, has_java = _read_build_file(archive), _has_java(archive)
        added = []
        for path in extensions:
            try:
                with Archive(path) as more:
                    xml, has_java = _read_build_file(more), has_java or _has_java(more)
                    _measure_boards(xml, archive)
                    extend(root, xml)
            except VassalError as error:
                raise VassalError(f"its extension {path.name} is at fault: {error}") from None
            added.append(Extension(path, xml.get("version", "")))
        return replace(module_in(check_size(root), has_java=has_java), extensions=tuple(added))


def read_setup(source: bytes | Path, setup: Setup, extensions: Sequence[Extension] = ()) -> SavedGame:
    """The position of a set-up that has a file, which an extension may hold."""
    for holder in (source, *(extension.path for extension in extensions)):
        with Archive(holder) as archive:
            if setup.file in archive.names:
                return read_saved_game(archive.read(setup.file))
    raise VassalError(f"it holds no {setup.file}")


def module_in(root: Element, *, has_java: bool = False) -> Module:
    """What a module's XML says. Without its images, the sizes of most boards are not known."""
    if kind(root) not in ("GameModule", "BasicModule", "ModuleExtension"):
        raise VassalError("it is no VASSAL module")
    about = Metadata(*(root.get(name, "") for name in ("name", "version", "VassalVersion", "description")))
    entries = (entry for roster in children(root, "PlayerRoster") for entry in children(roster, "entry"))
    sides = tuple(dict.fromkeys(entry.text for entry in entries if entry.text))
    setups = tuple(_setup(e) for e in descendants(root, "PredefinedSetup") if e.get("isMenu") != "true")
    slots = sum(1 for _ in descendants(root, "PieceSlot", "CardSlot"))
    return Module(about, sides, setups, read_maps(root), slots, has_java, root)


def _read_build_file(archive: Archive) -> Element:
    name = next((name for name in BUILD_FILES if name in archive.names), None)
    if name is None:
        saved = "savedGame" in archive.names
        raise VassalError("it is a saved game or a log, not a module" if saved else "it is no VASSAL module")
    root = check_size(read_xml(archive.read(name, _LARGEST_XML), name))
    _measure_boards(root, archive)
    return root


def _has_java(archive: Archive) -> bool:
    return any(name.endswith((".class", ".jar")) for name in archive.names)


def _setup(element: Element) -> Setup:
    menus = [above.get("name", "") for above in element.iterancestors() if kind(above) == "PredefinedSetup"]
    file = element.get("file", "") if element.get("useFile", "true") == "true" else ""
    return Setup(element.get("name", ""), "/".join(reversed(menus)), file)


def _measure_boards(root: Element, archive: Archive) -> None:
    """Give each board the size of its image, in place of the image."""
    boards = [board for board in descendants(root, "Board") if board.get("image")]
    if len(boards) > _MOST_BOARDS:
        raise VassalError(f"it has more than {_MOST_BOARDS:,} boards")
    sizes = _image_sizes([board.get("image", "") for board in boards], archive)
    for board in boards:
        if size := sizes.get(board.get("image", "")):
            board.set(PICTURE, board.get("image", ""))
            del board.attrib["image"]
            board.set("width", str(size[0]))
            board.set("height", str(size[1]))


def _image_sizes(images: list[str], archive: Archive) -> dict[str, Size | None]:
    sizes = {}
    long_heads = 0
    for image in dict.fromkeys(images):
        name = next(
            (name for name in (f"images/{image}", f"images/{image}.gif") if name in archive.names), ""
        )
        size = image_size(archive.head(name, SHORT_HEAD)) if name else None
        if name and not size and long_heads < _MOST_LONG_HEADS:
            long_heads += 1
            size = image_size(archive.head(name, HEAD))
        if size and max(size) > LONGEST_SIDE:
            raise VassalError(f"one of its boards claims to be {size[0]:,} by {size[1]:,} pixels")
        sizes[image] = size
    return sizes
