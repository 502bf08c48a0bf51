"""Reading maps, boards and grids out of a module's XML. What is left out takes VASSAL's default."""

import re
from collections.abc import Iterator
from itertools import islice
from math import isfinite, sqrt

from lxml import etree

from exporters.vassal.commands import Boards, parse_command
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.grids import (
    Axis,
    Grid,
    HexGrid,
    Numbering,
    PlainGrid,
    RegionGrid,
    Size,
    SquareGrid,
    Zone,
    ZonedGrid,
)
from exporters.vassal.foreign.maps import Board, Deck, Map
from exporters.vassal.sequence import join

Element = etree._Element

_LARGEST_NUMBER = 2**31
_LONGEST_FORMAT = 200
_MOST_ZEROS = 12
_MOST_ELEMENTS = 200_000
_MOST_CORNERS = 20_000


def kind(element: Element) -> str:
    """The last word of an element's Java class. Custom classes often keep it."""
    return element.tag.rpartition(".")[2] if isinstance(element.tag, str) else ""


def descendants(element: Element, *kinds: str) -> Iterator[Element]:
    return (found for found in element.iterdescendants() if kind(found) in kinds)


def children(element: Element, *kinds: str) -> Iterator[Element]:
    """The children of these kinds, looking into the editor's folders too."""
    for child in element:
        if kind(child) in kinds:
            yield child
        elif kind(child).endswith("Folder"):
            yield from children(child, *kinds)


def check_size(root: Element) -> Element:
    """Refuse XML that no module has, before any time is spent on it."""
    if root.getroottree().docinfo.doctype:  # type: ignore[attr-defined]
        raise VassalError("its XML declares a document type, which VASSAL never writes")
    if next(islice(root.iter(), _MOST_ELEMENTS, None), None) is not None:
        raise VassalError(f"its XML has more than {_MOST_ELEMENTS:,} elements")
    return root


def read_maps(root: Element) -> tuple[Map, ...]:
    return tuple(_map(element) for element in root.iterdescendants() if is_map(element))


def is_map(element: Element) -> bool:
    standard = kind(element) in ("Map", "PrivateMap", "PlayerHand", "WidgetMap")
    return standard or (kind(element) != "" and element.get("mapName") is not None and len(element) > 0)


def _map(element: Element) -> Map:
    name = element.get("mapName", "")
    pickers = [child for child in element if kind(child).endswith("BoardPicker")]
    boards = [read_board(board) for picker in pickers for board in children(picker, "Board")]
    usual = parse_command("".join(picker.findtext("setup") or "" for picker in pickers))
    if not isinstance(usual, Boards):
        usual = Boards(name, ((join([boards[0].name], "/"), 0, 0),)) if len(boards) == 1 else None
    decks = tuple(
        Deck(deck.get("name", ""), deck.get("owningBoard", ""), (_whole(deck, "x"), _whole(deck, "y")))
        for deck in children(element, "DrawPile")
    )
    margin = _whole(element, "edgeWidth"), _whole(element, "edgeHeight")
    private = kind(element) in ("PrivateMap", "PlayerHand") and not _flag(element, "visible")
    by_name = {board.name: board for board in reversed(boards)}
    return Map(name, margin, by_name, usual, decks, private, not private and not _flag(element, "launch"))


def read_board(element: Element) -> Board:
    """A board that still names an image is one whose image could not be measured."""
    size = None if element.get("image") else (_whole(element, "width", 500), _whole(element, "height", 500))
    zoned = next(children(element, "ZonedGrid"), None)
    grid: Grid | None = _plain_grid(element, size)
    if zoned is not None:
        background = _plain_grid(zoned, size)
        grid = ZonedGrid(tuple(_zone(zone, background) for zone in children(zoned, "Zone")), background)
    return Board(element.get("name", ""), size, _flag(element, "reversible"), grid)


def _zone(element: Element, background: PlainGrid | None) -> Zone:
    path = element.get("path", "")
    if path.count(",") > _MOST_CORNERS:
        raise VassalError(f"its zone at line {element.sourceline} has more than {_MOST_CORNERS:,} corners")
    corners = re.findall(r"(-?[0-9]{1,9}) ?, ?(-?[0-9]{1,9})", path)
    outline = tuple((int(x), int(y)) for x, y in corners)
    across, down = (range(min(values), max(values)) for values in zip(*outline or [(0, 0)], strict=True))
    grid = background if _flag(element, "useParentGrid") else _plain_grid(element, (len(across), len(down)))
    format = _text(element, "locationFormat", "$name$")
    return Zone(_text(element, "name"), outline, (across, down), format, grid)


def _plain_grid(parent: Element, extent: Size | None) -> PlainGrid | None:
    element = next(children(parent, "HexGrid", "SquareGrid", "RegionGrid"), None)
    if element is None:
        return None
    if kind(element) == "RegionGrid":
        regions = children(element, "Region")
        return RegionGrid({(_whole(r, "originx"), _whole(r, "originy")): _text(r, "name") for r in regions})
    found = next(children(element, f"{kind(element)}Numbering"), None)
    numbering = None if found is None else _numbering(found)
    if kind(element) == "SquareGrid":
        origin = _whole(element, "x0", 24), _whole(element, "y0", 24)
        dx, dy = _number(element, "dx", 48), _number(element, "dy", 48)
        return SquareGrid(origin, dx, dy, numbering, extent) if min(dx, dy) >= 1 else None
    origin = _whole(element, "x0"), _whole(element, "y0", 32)
    dy = _number(element, "dy", 64)
    dx = _number(element, "dx", sqrt(3) / 2 * dy)
    return (
        HexGrid(origin, dx, dy, numbering, extent, _flag(element, "sideways")) if min(dx, dy) >= 1 else None
    )


def _numbering(element: Element) -> Numbering:
    columns, rows = (
        Axis(
            element.get(f"{axis}Type", "N").startswith("A"),
            min(_whole(element, f"{axis}Leading", 1), _MOST_ZEROS),
            _whole(element, f"{axis}Off", 1),
            _flag(element, f"{axis}Descend"),
        )
        for axis in "hv"
    )
    return Numbering(
        columns,
        rows,
        element.get("first", "H").startswith("H"),
        _text(element, "sep"),
        element.get("stagger", "true").lower() == "true",
        _text(element, "locationFormat", "$gridLocation$"),
    )


def _text(element: Element, name: str, default: str = "") -> str:
    return element.get(name, default)[:_LONGEST_FORMAT]


def _flag(element: Element, name: str) -> bool:
    return element.get(name, "").lower() == "true"


def _whole(element: Element, name: str, default: int = 0) -> int:
    return int(_number(element, name, default))


def _number(element: Element, name: str, default: float) -> float:
    try:
        number = float(element.get(name) or default)
        if isfinite(number) and abs(number) < _LARGEST_NUMBER:
            return number
    except ValueError:
        pass
    raise VassalError(f"its {kind(element)} at line {element.sourceline} has no proper number for {name}")
