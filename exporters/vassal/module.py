"""Writing a module (`.vmod`) from plain records. Text in them must have been through `plain`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from lxml import etree

from exporters.vassal.archive import Metadata, write_archive, write_xml
from exporters.vassal.module_maps import MapWindow, add_card_table, add_display, add_main_map, element
from exporters.vassal.pieces import Trait, add_piece, basic_name, gpid
from exporters.vassal.piles import Pile
from exporters.vassal.saves import SavedGame, write_saved_game
from exporters.vassal.sequence import join
from exporters.vassal.traits import Key, basic_piece, named

GPID_LIMIT = 1_000_000_000
"""Every slot's gpid is below this, so that slots added in VASSAL's editor cannot clash with ours."""

UNMARK_MOVED = named("UnmarkMoved")
"""Clears the moved flags on the main map, and presses `TIDY` on every piece."""
TIDY = named("Tidy")
LOOK = named("Look")
"""Pressed on every piece when a game has been opened, and by the sign."""


@dataclass(frozen=True, slots=True)
class Button:
    """A toolbar button that changes a global property of its own."""

    label: str
    tooltip: str
    property: str
    change: str
    """As `traits.add` or `traits.ask` give it."""
    report: str
    menu: tuple[str, ...] = ()
    """The drop-down menus that it sits in, outermost first. Labels are unique among all buttons."""
    also: tuple[Key, ...] = ()
    """Further keys that it presses."""


@dataclass(frozen=True, slots=True)
class Signal:
    """A key that changes a global property, with no button."""

    key: Key
    property: str
    change: str
    report: str


@dataclass(frozen=True, slots=True)
class Inventory:
    filter: str
    """A property expression that picks the pieces to list."""
    groups: Sequence[str]


@dataclass(frozen=True, slots=True)
class Module:
    metadata: Metadata
    sides: Sequence[str]
    map: MapWindow
    inventory: Inventory
    displays: Sequence[MapWindow] = ()
    card_table: MapWindow | None = None
    piles: Sequence[Pile] = ()
    """They lie on the card table."""
    prototypes: Mapping[str, Sequence[Trait]] = field(default_factory=dict)
    palette: Mapping[str, Sequence[Sequence[Trait]]] = field(default_factory=dict)
    """The pieces in each tab."""
    setups: Mapping[str, SavedGame] = field(default_factory=dict)
    properties: Mapping[str, str] = field(default_factory=dict)
    """Global ones, with their first values."""
    signals: Sequence[Signal] = ()
    sign: str = ""
    """The property whose value heads the toolbar."""
    buttons: Sequence[Button] = ()
    dice: Sequence[tuple[int, int]] = ()
    """How many dice, of how many faces."""
    charts: Sequence[tuple[str, str]] = ()
    """Titles and image names."""
    help: str = ""
    """A page of HTML."""
    images: Mapping[str, bytes] = field(default_factory=dict)


def write_module(module: Module, more_images: Callable[[], Mapping[str, bytes]] = dict) -> bytes:
    """`more_images` is called once all else is packed, since it may have to wait for them."""

    def generate_members() -> Iterator[tuple[str, bytes]]:
        yield "buildFile.xml", write_xml(_build_file(module))
        yield "moduledata", module.metadata.xml()
        yield "help.html", module.help.encode("ascii", "xmlcharrefreplace")
        yield from ((_setup_file(n), write_saved_game(it)) for n, it in enumerate(module.setups.values()))
        yield from ((f"images/{name}", data) for name, data in sorted(module.images.items()))
        yield from ((f"images/{name}", data) for name, data in sorted(more_images().items()))

    return write_archive(generate_members())


def turn_command(number: int) -> str:
    """The command that sets the module's turn tracker."""
    return f"TURNTurnTracker0\t0|{number};0;false;-1"


def _build_file(module: Module) -> etree._Element:
    about = module.metadata
    root = etree.Element("VASSAL.build.GameModule", name=about.name, version=about.version)
    root.attrib.update({"description": about.description, "VassalVersion": about.vassal_version})
    root.set("nextPieceSlotId", str(GPID_LIMIT))
    _add_basics(root, module)
    _add_setups(root, module)
    _add_buttons(root, module)
    _add_pieces(root, module)
    add_main_map(root, module.map, UNMARK_MOVED)
    _add_windows(root, module)
    return root


def _add_basics(root: etree._Element, module: Module) -> None:
    element(root, "module.BasicCommandEncoder")
    help = element(root, "module.Documentation")
    element(help, "module.documentation.HelpFile", title="How to play", fileName="help.html")
    element(root, "module.Chatter")
    element(root, "module.KeyNamer")
    roster = element(root, "module.PlayerRoster", buttonText="Change side")
    for side in module.sides:
        etree.SubElement(roster, "entry").text = side
    options = {"autoReport": "Always", "chatterHTMLSupport": "Never", "playerIdFormat": "$PlayerName$"}
    element(root, "module.GlobalOptions", storeLeadingZeroIntegersAsStrings=True, **options)
    tracker = element(root, "module.turn.TurnTracker", name="Turn", turnFormat="$level1$")
    tracker.set("reportFormat", "Now: $newTurn$")
    element(tracker, "module.turn.CounterTurnLevel", property="Turn", start=1, turnFormat="Turn $value$")


def _add_setups(root: etree._Element, module: Module) -> None:
    for n, title in enumerate(module.setups):
        element(root, "module.PredefinedSetup", name=title, file=_setup_file(n), useFile=True, isMenu=False)
    element(root, "module.PredefinedSetup", name="Empty map", useFile=False, isMenu=False)


def _setup_file(index: int) -> str:
    return f"setup-{index + 1}.vsav"


def _add_buttons(root: etree._Element, module: Module) -> None:
    properties = element(root, "module.properties.GlobalProperties")
    for name, value in module.properties.items():
        property = element(properties, "module.properties.GlobalProperty", name=name, initialValue=value)
        for signal in (signal for signal in module.signals if signal.property == name):
            changer = {"hotkey": signal.key, "propChanger": signal.change, "reportFormat": signal.report}
            element(property, "module.properties.ChangePropertyButton", text="", icon="", **changer)
    if module.sign:
        look = {"hotkey": LOOK, "icon": "", "reportSingle": True, "deckCount": -1}
        sign = {"buttonText": f"${module.sign}$", "tooltip": "Where the game stands. Click to see the front"}
        element(root, "module.GlobalKeyCommand", name="Sign", **sign, **look)
        element(root, "module.StartupGlobalKeyCommand", name="Look", **look)
    menus: dict[str, dict[str, None]] = {}
    for button in module.buttons:
        _add_button(root, properties, button)
        for menu, item in zip(button.menu, (*button.menu[1:], button.label), strict=False):
            menus.setdefault(menu, {})[item] = None
    for menu, items in reversed(menus.items()):
        element(root, "module.ToolbarMenu", text=menu, tooltip=menu, menuItems=join(items, ","))
    hidden = {"text": "", "icon": "", "buttonText": "", "reportSingle": True, "deckCount": -1}
    element(root, "module.GlobalKeyCommand", name="Tidy", buttonHotkey=UNMARK_MOVED, hotkey=TIDY, **hidden)
    for count, faces in module.dice:
        name = f"{count}d{faces}"
        die = element(root, "module.DiceButton", name=name, text=name, nDice=count, nSides=faces)
        die.attrib.update({"reportTotal": "true", "reportFormat": "Unverified roll: $name$ = $result$"})
        die.set("tooltip", "A roll for play at one table: it never counts in a match by email")


def _add_button(root: etree._Element, properties: etree._Element, button: Button) -> None:
    counts = button.change.startswith("I")
    limits = {"isNumeric": counts, "min": 0, "max": 1_000_000, "initialValue": "0" if counts else ""}
    property = element(properties, "module.properties.GlobalProperty", name=button.property, **limits)
    look = {"text": button.label, "tooltip": button.tooltip}
    if button.also:
        key = named(button.property)
        element(root, "module.DoActionButton", doHotkey=True, hotkeys=join((key, *button.also), ","), **look)
        look = {"text": "", "icon": "", "hotkey": key}
    changer = {"propChanger": button.change, "reportFormat": button.report}
    element(property, "module.properties.ChangePropertyButton", **look, **changer)


def _add_pieces(root: etree._Element, module: Module) -> None:
    prototypes = element(root, "module.PrototypesContainer")
    for name, traits in module.prototypes.items():
        definition = element(prototypes, "module.PrototypeDefinition", name=name)
        definition.text = str(add_piece("null", (*traits, basic_piece("", "", ""))))
    window = element(root, "module.PieceWindow", name="Counters", text="Counters", defaultWidth=340)
    tabs = element(window, "widget.TabWidget", entryName="Counters")
    for title, pieces in module.palette.items():
        tab = element(tabs, "widget.ListWidget", entryName=title, width=320, height=260, divider=130)
        for piece in pieces:
            slot = element(tab, "widget.PieceSlot", entryName=basic_name(piece), gpid=gpid(piece))
            slot.text = str(add_piece("null", piece))


def _add_windows(root: etree._Element, module: Module) -> None:
    if module.displays:
        tabs = _add_tabbed_window(root, "Off the map", "Reinforcements, eliminated units and other displays")
        for display in module.displays:
            add_display(tabs, display)
    if module.card_table:
        table = add_card_table(root, module.card_table)
        for pile in module.piles:
            pile.define(table)
    if module.charts:
        tabs = _add_tabbed_window(root, "Charts", "The game's tables")
        for title, image in module.charts:
            element(tabs, "widget.Chart", chartName=title, fileName=image)
    inventory = element(root, "module.Inventory", name="Units", text="Units", tooltip="List every unit")
    inventory.attrib.update({"include": module.inventory.filter, "icon": "", "leafFormat": "$PieceName$"})
    inventory.attrib.update({"groupBy": join(module.inventory.groups, ","), "pieceZoom": "0.5"})


def _add_tabbed_window(root: etree._Element, name: str, tooltip: str) -> etree._Element:
    window = element(root, "module.ChartWindow", name=name, text=name, tooltip=tooltip, icon="")
    return element(window, "widget.TabWidget", entryName=name)
