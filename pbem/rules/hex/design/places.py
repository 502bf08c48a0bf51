"""Phrases that pick out hexes: `north edge except woods`, `port that is held`, `within 2 of 0505`."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from operator import and_, or_

from pbem.engine.grid import Hex
from pbem.engine.hexwar.regions import Region
from pbem.engine.packs.faults import BadValue, choose, quote
from pbem.engine.packs.mangled import HexColumn
from pbem.rules.hex.design.scene import Finder, Places, Scene
from pbem.rules.hex.design.units import read_units
from pbem.rules.hex.design.words import HEXES_TO_A_TERM, Words, items, key, look_up, plain

_WITHIN = re.compile(r"(?:within ([0-9]{1,2})(?: hex| hexes)? of|next to) ((?!within |next to ).+)")
_HELD = re.compile(r"held(?: by (.+))?")
_DEEPEST = 10


def read_places(text: str, words: Words, *, watch: bool = True) -> Places:
    """With `watch`, the game keeps track of who holds these hexes if the phrase asks that."""
    wanted, _, unwanted = plain(text).partition(" except ")
    places = _joined([_any_of(part, words) for part in re.split(r" that (?:is|are) ", wanted)], and_)
    if unwanted:
        places = _joined([places, _outside(_any_of(unwanted, words), words)], and_)
    if places.depth > _DEEPEST:
        raise BadValue("too many named places are built on one another", "Write this one out in full.")
    if watch and places.asks_holder:
        words.watched |= places.bound
    return places._replace(text=text, depth=places.depth + 1)


def _any_of(text: str, words: Words) -> Places:
    names = [text] if key(text) in words.ground else items(text)
    if not names:
        raise BadValue("no hexes are named", "Name some, or write anywhere or nowhere.")
    return _joined([_term(name, words) for name in names], or_)


def _joined(parts: Sequence[Places], join: Callable[[int, int], int]) -> Places:
    def find(scene: Scene, side: str) -> Region:
        return reduce(join, (part.find(scene, side) for part in parts))

    return Places(
        "",
        reduce(join, (part.bound for part in parts)),
        find if any(part.finder for part in parts) else None,
        any(part.asks_holder for part in parts),
        any(part.asks_supply for part in parts),
        sum(part.terms for part in parts),
        max(part.depth for part in parts),
    )


def _outside(places: Places, words: Words) -> Places:
    everywhere = words.board.regions.everywhere
    if not places.finder:
        return places._replace(bound=everywhere & ~places.bound)
    return places._replace(bound=everywhere, finder=lambda scene, side: ~places.find(scene, side))


def _term(text: str, words: Words) -> Places:
    words.spend()
    regions = words.board.regions
    if (hexes := read_hexes(text, words)) is not None:
        return Places(text, regions.of(hexes))
    for name in (text, text.removeprefix("the ")):
        if isinstance(named := look_up(words.places, name), Places):
            words.spend(named.terms)
            return named
        if (region := look_up(words.ground, name)) is not None:
            return Places(text, region)
    if within := _WITHIN.fullmatch(text):
        return _around(_term(within[2], words), int(within[1] or 1), words)
    if held := _HELD.fullmatch(text):
        return Places(text, regions.everywhere, _held_by(held[1], words), asks_holder=True)
    if text == "supplied":
        return Places(text, regions.everywhere, lambda scene, side: scene.supplied(side), asks_supply=True)
    if text.startswith("marked "):
        marker = words.one_of(words.markers, text.removeprefix("marked "), "marker")
        return Places(text, regions.everywhere, _marked(marker))
    return _under_units(text, words)


def read_hexes(text: str, words: Words) -> list[Hex] | None:
    """Hexes parted by spaces, or the block between two corners. None if the text is not of that kind."""
    grid = words.board.grid
    if hex := grid.find(text):
        return [hex]
    corners = [grid.find(name) for name in re.split(r" to | ?- ?", text)]
    if len(corners) == 2 and corners[0] and corners[1]:
        columns, rows = map(sorted, zip(grid.cells[corners[0]], grid.cells[corners[1]], strict=True))
        words.spend((columns[1] - columns[0] + 1) * (rows[1] - rows[0] + 1) // HEXES_TO_A_TERM)
        block = ((c, r) for c in range(columns[0], columns[1] + 1) for r in range(rows[0], rows[1] + 1))
        return [grid.hexes[cell] for cell in block if cell in grid.hexes]
    hexes = [hex for name in text.split() if (hex := grid.find(name))]
    return hexes if hexes and len(hexes) == len(text.split()) else None


def _around(centre: Places, radius: int, words: Words) -> Places:
    flood = words.board.regions.flood
    words.spend(radius)
    if centre.asks_holder:
        words.watched |= centre.bound

    def find(scene: Scene, side: str) -> Region:
        return flood(centre.find(scene, side), limit=radius)

    bound = flood(centre.bound, limit=radius)
    return centre._replace(bound=bound, finder=centre.finder and find, terms=centre.terms + radius)


def _held_by(name: str | None, words: Words) -> Finder:
    if name in ("enemy", "the enemy"):
        return lambda scene, side: scene.held(words.other(side))
    holder = words.side(name) if name else ""
    return lambda scene, side: scene.held(holder or side)


def _marked(marker: str) -> Finder:
    return lambda scene, side: scene.board.regions.of(hex for it, hex in scene.state.laid if it == marker)


def _under_units(text: str, words: Words) -> Places:
    """The hexes that some units stand in; or else the fault that the text is no place at all."""
    regions = words.board.regions
    with suppress(BadValue):
        units = read_units(text, words)
        words.spend_on_every_unit()

        def find(scene: Scene, side: str) -> Region:
            return regions.of(
                map(scene.forces.place, filter(scene.forces.is_on_map, units.among(scene, side)))
            )

        return Places(text, regions.everywhere if units.ids else 0, find, terms=10)
    if re.fullmatch(r"(?:[^\W\d]{0,2}\d[\w.:]*(?: to |[ -]+|$))+", text):
        column = HexColumn(words.board.grid)
        return Places(text, regions.of(column.find(name) for name in re.split(r" to |[ -]+", text) if name))
    known = (*words.places, *words.ground, "held", "supplied")
    raise BadValue(f"there is no place {quote(text)}", choose(text, known))
