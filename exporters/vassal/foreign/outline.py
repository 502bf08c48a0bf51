"""What it takes of a module to tell a log: its maps, grids, decks and toolbar, with no art or code."""

from lxml import etree

from exporters.vassal.archive import read_xml
from exporters.vassal.foreign.buildfile import Element, check_size, is_map, kind, read_maps
from exporters.vassal.foreign.controls import Controls, outline_controls, read_controls
from exporters.vassal.foreign.maps import Map

_CELLS = "x0 y0 dx dy sideways"
_NUMBERING = "first sep stagger locationFormat hType vType hLeading vLeading hOff vOff hDescend vDescend"
_KEPT = {
    "BoardPicker": "",
    "setup": "",
    "Board": "name image width height reversible",
    "ZonedGrid": "",
    "Zone": "name path locationFormat useParentGrid",
    "HexGrid": _CELLS,
    "SquareGrid": _CELLS,
    "HexGridNumbering": _NUMBERING,
    "SquareGridNumbering": _NUMBERING,
    "RegionGrid": "",
    "Region": "name originx originy",
    "DrawPile": "name owningBoard x y",
}
_OF_MAPS = "mapName edgeWidth edgeHeight visible launch"


def write_outline(root: Element, *, with_controls: bool = True) -> str:
    """XML in ASCII, from which `read_outline` gives the same maps as the whole module does."""
    outline = etree.Element("maps")
    for element in filter(is_map, root.iterdescendants()):
        tag = kind(element) if kind(element) in ("PrivateMap", "PlayerHand") else "Map"
        _copy_children(element, _copy(element, outline, tag, _OF_MAPS))
    if with_controls:
        outline.append(outline_controls(root))
    return etree.tostring(outline, encoding="ascii").decode().replace("\x7f", "&#127;")


def read_outline(text: str) -> tuple[Map, ...]:
    return read_maps(_parse(text))


def controls_in(text: str) -> Controls:
    controls = _parse(text).find("Controls")
    return Controls() if controls is None else read_controls(controls)


def _parse(text: str) -> Element:
    return check_size(read_xml(text.encode("ascii", "replace"), "outline"))


def _copy(element: Element, parent: Element, tag: str, attributes: str) -> Element:
    values = ((name, element.get(name)) for name in attributes.split())
    copy = etree.SubElement(parent, tag, {name: value for name, value in values if value is not None})
    if tag == "setup":
        copy.text = element.text
    return copy


def _copy_children(element: Element, copy: Element) -> None:
    for child in element:
        tag = "BoardPicker" if kind(child).endswith("BoardPicker") else kind(child)
        if tag in _KEPT:
            _copy_children(child, _copy(child, copy, tag, _KEPT[tag]))
        elif tag.endswith("Folder"):
            _copy_children(child, copy)
