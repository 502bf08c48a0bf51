"""What a pack's module holds: its windows, pieces, buttons and set-ups."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from exporters.vassal.module import Inventory, Module
from exporters.vassal.module_maps import LAYER, MapWindow
from exporters.vassal.pieces import Trait
from exporters.vassal.saves import SavedGame
from exporters.vassal.text import plain
from pbem.engine.game import Game
from pbem.rules import rules_system
from pbem.vassal.artwork import Artwork
from pbem.vassal.counters import LAYERS, Counters, steps_shown
from pbem.vassal.decks import card_table, card_traits, generate_piles
from pbem.vassal.guides import outlines
from pbem.vassal.help import help_page
from pbem.vassal.identity import module_metadata
from pbem.vassal.menus import Menus
from pbem.vassal.names import picture
from pbem.vassal.outlook import SIGN, SIGNALS, WITHOUT_A_MATCH
from pbem.vassal.places import MAIN_MAP, Places
from pbem.vassal.scene import STAMP, Scene
from pbem.vassal.setups import setup_title

_DICE = ((1, 6), (2, 6), (1, 10))
_WHOLE_TABLE = 0.4
"""The zoom at which a six-foot table fits a screen."""


def contents_of(places: Sequence[Places], games: Sequence[Game[Any]], playing: Game[Any] | None) -> Module:
    """With no pictures but those of its markers."""
    pack, folders = places[0].pack, places[0].folders
    rules = rules_system(pack.system).for_pack(pack)
    metadata = module_metadata(pack, folders, playing)
    counters = Counters(places[0], Menus.of(rules, playing), games)
    boards = [it.main_board(picture("board", it.board_name)) for it in places]
    return Module(
        metadata,
        sides=[plain(side.name) for side in pack.sides],
        map=MapWindow(MAIN_MAP, boards, LAYERS, _WHOLE_TABLE if places[0].tabletop else 1.0),
        inventory=Inventory(f"{LAYER} = {LAYERS[1]}", ("Side", "CurrentMap", "Type")),
        displays=list(counters.places.display_windows()),
        card_table=card_table(pack) if pack.cards else None,
        piles=list(generate_piles(pack, counters.gpid)),
        prototypes=counters.prototypes(),
        palette=_palette(counters),
        setups={setup_title(game): SavedGame(_opening(game, folders), (), metadata) for game in games},
        properties={STAMP: "", **WITHOUT_A_MATCH},
        signals=SIGNALS,
        sign=SIGN,
        buttons=counters.menus.toolbar,
        dice=_DICE,
        charts=[(plain(chart.title), picture("chart", id)) for id, chart in pack.charts.items()],
        help=help_page(pack, rules, playing),
        images=dict(_marker_images(Artwork(pack, folders, places[0].tabletop), counters)),
    )


def _opening(game: Game[Any], folders: Sequence[Path]) -> tuple[str, ...]:
    scene = Scene(game, folders)
    lines = outlines(game, scene.places.board, with_zones=False)
    return *scene.begin(game.position(), with_decks=True), *scene.draw(lines), *scene.look(game)


def _palette(counters: Counters) -> dict[str, list[list[Trait]]]:
    pack = counters.pack
    tabs: dict[str, list[list[Trait]]] = {}
    for unit in pack.units:
        tabs.setdefault(plain(f"{pack.side_name(unit.side)} units"), []).append(counters.slot(unit))
    for card in pack.cards:
        tabs.setdefault(plain(f"{card.deck} cards"), []).append(card_traits(card, counters.gpid))
    others = [*map(counters.marker, counters.markers), *map(counters.track_marker, pack.tracks)]
    return ({"Markers": others} if others else {}) | tabs


def _marker_images(art: Artwork, counters: Counters) -> Iterator[tuple[str, bytes]]:
    pack = counters.pack
    if not counters.places.tabletop:
        for steps in {steps for unit in pack.units for steps in steps_shown(unit)}:
            yield picture("steps", str(steps)), art.number("steps" if steps > 1 else "step", steps)
    for marker in counters.markers:
        yield picture("marker", marker.id), art.marker(marker)
    yield from ((picture("badge", marker.id), art.badge(marker)) for marker in counters.statuses)
    yield from ((picture("track", track.id), art.track_marker(track)) for track in pack.tracks)
