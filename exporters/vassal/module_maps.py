"""The map windows of a module that is to be written: boards, zones, hex grids and the tools on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor

from lxml import etree

from exporters.vassal.sequence import join

Point = tuple[int, int]

_BOARD = "module.map.boardPicker.board"
_FELT = "228,224,212"
_MOUSE_AND_KEYS = (
    "ForwardToKeyBuffer",
    "Scroller",
    "ForwardToChatter",
    "MenuDisplayer",
    "MapCenterer",
    "StackExpander",
    "PieceMover",
    "KeyBufferer",
)
LAYER = "Layer"
"""The Marker that says in which of a map's `layers` a piece lies."""

_ZOOMS = (0.25, 0.4, 0.6, 0.8, 1.0, 1.25, 1.6)


@dataclass(frozen=True, slots=True)
class Numbering:
    """How the lines of hexes that run one way are numbered."""

    cell: int
    number: int
    """The number of the line whose raw column or row is `cell`. A lettered line counts A as 0."""
    descending: bool = False
    digits: int = 2
    lettered: bool = False


@dataclass(frozen=True, slots=True)
class HexGrid:
    """Hexes in straight lanes `dx` apart, odd lanes shifted by half of `dy`. Sideways, lanes are rows."""

    x0: int
    y0: int
    dx: float
    dy: float
    sideways: bool
    lanes: Numbering
    along: Numbering
    """The numbering of the hexes within a lane."""
    lane_first: bool = True
    separator: str = ""


@dataclass(frozen=True, slots=True)
class Slots:
    """Squares that pieces snap to."""

    size: int


@dataclass(frozen=True, slots=True)
class Inches:
    """No snapping, and each place named by its nearest whole inches, as `12,30`."""

    origin: Point
    pixels: int


@dataclass(frozen=True, slots=True)
class Zone:
    """A part of a board. A place in it is called by the zone's name and then by its grid's, if any."""

    name: str
    outline: Sequence[Point]
    grid: HexGrid | Slots | Inches | None = None


@dataclass(frozen=True, slots=True)
class Board:
    name: str
    size: Point
    image: str = ""
    zones: Sequence[Zone] = ()


@dataclass(frozen=True, slots=True)
class MapWindow:
    name: str
    boards: Sequence[Board]
    """One is in use at a time."""
    layers: Sequence[str] = ()
    """Pieces stack only within a layer. The lowest comes first."""
    zoom: float = 1.0
    """The one of `_ZOOMS` at which a main map opens."""


def rectangle(left: int, top: int, right: int, bottom: int) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def element(parent: etree._Element, kind: str, **attributes: object) -> etree._Element:
    """Add a component, given by its Java class within `VASSAL.build`."""
    values = {name: str(v).lower() if isinstance(v, bool) else str(v) for name, v in attributes.items()}
    return etree.SubElement(parent, f"VASSAL.build.{kind}", values)


def add_main_map(parent: etree._Element, window: MapWindow, unmark_key: str) -> None:
    map = _add_map(parent, "module.Map", window, "Always")
    map.set("markUnmovedTooltip", "Clear every moved flag and trail")
    map.set("markUnmovedHotkey", unmark_key)
    map.set("onlyReportChangedLocation", "true")
    from_the_largest = len(_ZOOMS) - _ZOOMS.index(window.zoom)
    element(map, "module.map.Zoomer", zoomLevels=join(_ZOOMS, ","), zoomStart=from_the_largest)
    scale = round(min(0.25, 480 / max(window.boards[0].size)), 3)
    element(
        map,
        "module.map.GlobalMap",
        scale=scale,
        color="255,0,0",
        buttonText="Overview",
        tooltip="Show the whole map",
    )
    element(map, "module.map.HidePiecesButton", tooltip="Hide the counters to see the map")
    element(map, "module.map.ImageSaver", tooltip="Save the map as a picture")
    grid = next((zone.grid for zone in window.boards[0].zones if zone.grid), None)
    if grid:
        scale, tooltip = (
            (grid.pixels, "Measure in inches") if isinstance(grid, Inches) else (0, "Count hexes")
        )
        look = {"label": "Ruler", "tooltip": tooltip, "iconName": "", "threadColor": "200,0,0"}
        range = {"drawRange": True, "scale": scale, "round": "Up", "hideCounters": False, "global": "Never"}
        element(map, "module.map.LOS_Thread", threadName="Ruler", **look, **range)


def add_display(parent: etree._Element, window: MapWindow) -> None:
    """A map in a tab, for pieces that are not in play."""
    _add_map(element(parent, "widget.MapWidget", entryName=window.name), "widget.WidgetMap", window, "Never")


def add_card_table(parent: etree._Element, window: MapWindow) -> etree._Element:
    """A map in a window of its own, which a button opens."""
    map = _add_map(parent, "module.Map", window, "Never")
    map.attrib.update({"launch": "true", "buttonName": "Cards", "tooltip": "The decks", "icon": ""})
    element(map, "module.map.Zoomer", zoomLevels="0.4,0.6,0.8,1.0", zoomStart=3)
    return map


def _add_map(parent: etree._Element, kind: str, window: MapWindow, mark_moved: str) -> etree._Element:
    # A report that began with a piece's name would let that name switch HTML on.
    move = "Moved: $pieceName$, $previousLocation$ to $location$"
    formats = {"moveWithinFormat": move, "moveToFormat": move, "changeFormat": "$message$"}
    formats["createFormat"] = "Placed: $pieceName$ at $location$"
    map = element(parent, kind, mapName=window.name, markMoved=mark_moved, **formats)
    map.attrib.update({"color": "255,200,0", "thickness": "3", "backgroundcolor": "70,70,70"})
    picker = element(map, "module.map.BoardPicker")
    for board in window.boards:
        _add_board(picker, board)
    element(map, "module.map.StackMetrics", unexSepX=2, unexSepY=3, exSepX=14, exSepY=22)
    for tool in _MOUSE_AND_KEYS:
        element(map, f"module.map.{tool}")
    element(map, "module.map.HighlightLastMoved", enabled=True, color="255,0,0", thickness=2)
    if window.layers:
        element(map, "module.map.LayeredPieceCollection", property=LAYER, layerOrder=",".join(window.layers))
    viewer = {"version": 4, "minDisplayPieces": 1, "delay": 500, "graphicsZoom": "1.25", "fontSize": 12}
    shown = {"showgraph": True, "showgraphsingle": True, "showtext": True, "showNoStack": True}
    texts = {"summaryReportFormat": "At $LocationName$", "counterReportFormat": "", "enableHTML": False}
    element(map, "module.map.CounterDetailViewer", display="from all layers", **viewer, **shown, **texts)
    return map


def _add_board(picker: etree._Element, board: Board) -> None:
    width, height = board.size
    look = {"image": board.image} if board.image else {"width": width, "height": height, "color": _FELT}
    parent = element(picker, "module.map.boardPicker.Board", name=board.name, reversible=False, **look)
    zones = element(parent, f"{_BOARD}.ZonedGrid")
    for zone in board.zones:
        _add_zone(zones, zone)


def _add_zone(zones: etree._Element, zone: Zone) -> None:
    grid = zone.grid
    format = "$name$" if zone.name else ""
    if isinstance(grid, HexGrid | Inches):
        format += "$gridLocation$"
    attributes = {"name": zone.name or "Field", "path": ";".join(f"{x},{y}" for x, y in zone.outline)}
    parent = element(
        zones, f"{_BOARD}.mapgrid.Zone", useParentGrid=False, locationFormat=format, **attributes
    )
    if isinstance(grid, HexGrid):
        _add_hexes(parent, grid, zone.outline)
    elif isinstance(grid, Slots):
        squares = {"dx": grid.size, "dy": grid.size, "x0": grid.size // 2, "y0": grid.size // 2}
        element(parent, f"{_BOARD}.SquareGrid", visible=True, color="200,195,180", **squares)
    elif isinstance(grid, Inches):
        squares = {"dx": grid.pixels, "dy": grid.pixels, "x0": grid.origin[0], "y0": grid.origin[1]}
        inches = element(parent, f"{_BOARD}.SquareGrid", visible=False, snapTo=False, **squares)
        numbers = {"hType": "N", "vType": "N", "hOff": 0, "vOff": 0, "hLeading": 0, "vLeading": 0}
        element(inches, f"{_BOARD}.mapgrid.SquareGridNumbering", first="H", sep=",", **numbers)


def _add_hexes(zone: etree._Element, grid: HexGrid, outline: Sequence[Point]) -> None:
    geometry = {"x0": grid.x0, "y0": grid.y0, "dx": repr(grid.dx), "dy": repr(grid.dy)}
    hexes = element(zone, f"{_BOARD}.HexGrid", sideways=grid.sideways, snapTo=True, visible=False, **geometry)
    # VASSAL counts a descending line back from a number that it takes from the zone's size, in this odd way.
    width, height = (max(axis) - min(axis) for axis in zip(*outline, strict=True))
    vertical, horizontal = floor(height / grid.dx + 0.5), floor(width / grid.dy + 0.5)
    lanes, along = grid.lanes, grid.along
    down, across = (lanes, along) if grid.sideways else (along, lanes)
    attributes: dict[str, object] = {"hDescend": across.descending, "vDescend": down.descending}
    ends = (vertical, horizontal) if grid.sideways else (horizontal, vertical)
    for axis, line, end in zip("hv", (lanes, along), ends, strict=True):
        attributes[f"{axis}Off"] = line.number - (end - line.cell if line.descending else line.cell)
        attributes[f"{axis}Type"] = "A" if line.lettered else "N"
        attributes[f"{axis}Leading"] = max(0, line.digits - 1)
    attributes |= {"first": "H" if grid.lane_first else "V", "sep": grid.separator}
    element(hexes, f"{_BOARD}.mapgrid.HexGridNumbering", stagger=False, visible=False, **attributes)
