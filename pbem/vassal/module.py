"""A pack as a VASSAL module."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from exporters.art.images import png
from exporters.vassal.module import Inventory, Module, write_module
from exporters.vassal.module_maps import LAYER, Board, MapWindow
from exporters.vassal.pieces import Trait
from exporters.vassal.saves import SavedGame
from exporters.vassal.text import plain
from pbem.engine.game import Game
from pbem.engine.pack import Pack, Tabletop
from pbem.rules import rules_system
from pbem.vassal.artwork import Artwork
from pbem.vassal.counters import LAYERS, UNIT_PROTOTYPE, Counters, steps_shown
from pbem.vassal.decks import card_table, card_traits, generate_piles
from pbem.vassal.help import help_page
from pbem.vassal.identity import module_metadata
from pbem.vassal.menus import Menus
from pbem.vassal.names import card_back_picture, card_picture, face_picture, picture
from pbem.vassal.places import MAIN_MAP, Places
from pbem.vassal.scene import STAMP, Scene
from pbem.vassal.setups import set_up

_DICE = ((1, 6), (2, 6), (1, 10))


def build_module(pack: Pack, folders: Sequence[Path] = (), playing: Game[Any] | None = None) -> bytes:
    """The `.vmod`. `folders` hold the pack's own pictures; `playing` adds a table that its players agreed."""
    rules = rules_system(pack.system).for_pack(pack)
    games = [set_up(pack, scenario.id) for scenario in pack.scenarios]
    tables = list(dict.fromkeys(game.tabletop() for game in (*games, playing) if game)) or [None]
    metadata = module_metadata(pack, folders, playing.tabletop() if playing else None)
    counters = Counters(Places(pack, folders, tables[0]), Menus.of(rules))
    art = Artwork(pack, folders, tables[0])
    images = dict(_counter_images(art, counters))
    images |= {picture("chart", id): art.chart(chart) for id, chart in pack.charts.items()}
    boards = [_board(pack, folders, table, images) for table in tables]
    module = Module(
        metadata,
        sides=[plain(side.name) for side in pack.sides],
        map=MapWindow(MAIN_MAP, boards, LAYERS),
        inventory=Inventory(f"{LAYER} = {LAYERS[1]}", ("Side", "CurrentMap", "Type")),
        displays=list(counters.places.display_windows()),
        card_table=card_table(pack) if pack.cards else None,
        piles=list(generate_piles(pack, counters.gpid)),
        prototypes={UNIT_PROTOTYPE: counters.prototype()},
        palette=_palette(counters),
        setups={
            setup_title(game): SavedGame(
                tuple(Scene(game, folders).begin(game.position(), with_decks=True)), (), metadata
            )
            for game in games
        },
        properties=[STAMP],
        buttons=counters.menus.toolbar,
        dice=_DICE,
        charts=[(plain(chart.title), picture("chart", id)) for id, chart in pack.charts.items()],
        help=help_page(pack, rules),
        images=images,
    )
    return write_module(module)


def setup_title(game: Game[Any]) -> str:
    return plain(f"{game.scenario.id}. {game.scenario.title}")


def _board(pack: Pack, folders: Sequence[Path], table: Tabletop | None, images: dict[str, bytes]) -> Board:
    places = Places(pack, folders, table)
    name = picture("board", places.board_name)
    images[name] = Artwork(pack, folders, table).board_png()
    return places.main_board(name)


def _palette(counters: Counters) -> dict[str, list[list[Trait]]]:
    pack = counters.pack
    tabs: dict[str, list[list[Trait]]] = {}
    for unit in pack.units:
        tabs.setdefault(plain(f"{pack.side_name(unit.side)} units"), []).append(counters.slot(unit))
    for card in pack.cards:
        tabs.setdefault(plain(f"{card.deck} cards"), []).append(card_traits(card, counters.gpid))
    others = [*map(counters.marker, counters.markers), *map(counters.track_marker, pack.tracks)]
    return ({"Markers": others} if others else {}) | tabs


def _counter_images(art: Artwork, counters: Counters) -> Iterator[tuple[str, bytes]]:
    pack = counters.pack
    for unit in pack.units:
        yield from ((face_picture(unit, face), art.face(unit, face)) for face in range(len(unit.faces)))
    if not counters.places.tabletop:
        for steps in {steps for unit in pack.units for steps in steps_shown(unit)}:
            yield picture("steps", str(steps)), art.number("steps" if steps > 1 else "step", steps)
    for marker in counters.markers:
        yield picture("marker", marker.id), art.marker(marker)
    yield from ((picture("badge", marker.id), art.badge(marker)) for marker in counters.statuses)
    yield from ((picture("track", track.id), art.track_marker(track)) for track in pack.tracks)
    yield from ((card_picture(card), png(art.card_image(card))) for card in pack.cards)
    yield from ((card_back_picture(deck), png(art.card_back_image(deck))) for deck in pack.decks)
