"""Positions to try one rule at a time in, with the real counters and charts.

A hex of four digits is on sheet 1B. The plain map is clear but for what is listed here, and Germany is its
columns 25 to 33. A railway runs along row 27, of standard gauge as far east as column 22, and a road along
row 20.
"""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from pbem.engine.editions import Edition
from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Decision
from pbem.engine.orders import BadOrder
from pbem.engine.pack import Hexside, Pack, Place, Route
from pbem.engine.packs import load_pack
from pbem.rules.leningrad41.game import Leningrad
from pbem.rules.leningrad41.state import JUL_I, REMOVED, SPARE
from tests.games.drilling import Drilling

REAL = load_pack("leningrad41")
assert REAL.map
RELEASED = Edition(1, is_format_1=True)


def spelt(text: str) -> str:
    return re.sub(r"(?<![:\w])([0-9]{4})\b", r"1B:\1", text)


def row(number: int, west: int, east: int) -> tuple[str, ...]:
    return tuple(f"1B:{number}{column:02}" for column in range(west, east - 1, -1))


def _places() -> dict[str, Place]:
    terrain = {"1215": "woods", "1210": "major-city", "1205": "fort", "1505": "swamp", "2015": "swamp"}
    terrain |= dict.fromkeys(("2712", "2728", "1818", "1828", "1705"), "city")
    places = {spelt(hex): Place((kind,)) for hex, kind in terrain.items()}
    places["1B:1518"] = Place(extra={"airfield": "yes"})
    for hex in (hex for number in range(10, 31) for hex in row(number, 33, 25)):
        places[hex] = replace(places.get(hex, Place()), extra={"district": "germany"})
    return places


PLAIN = replace(
    REAL,
    map=replace(
        REAL.map,
        places=_places(),
        routes=(
            Route("standard-rail", row(27, 33, 22)),
            Route("rail", row(27, 22, 1)),
            Route("rail", ("1B:2609", "1B:2709")),
            Route("road", row(20, 33, 1)),
            Route("road", ("1B:2725", "1B:2625", "1B:2525")),
        ),
        hexsides=(Hexside("river", ("1B:1412", "1B:1411")), Hexside("river", ("1B:2012", "1B:2011"))),
    ),
)


class Drill(Drilling, Leningrad):
    """A game that can be put in any position."""

    def do(self, *orders: str, enclosure: Enclosure | None = None) -> str:
        for order in orders:
            signed = self.order(spelt(order), enclosure).order
        return signed

    def accepts(self, order: str) -> str:
        return super().accepts(spelt(order))

    def refuses(self, rule: str, order: str, words: str = "", *, unless: "str | Drill") -> None:
        super().refuses(rule, order, spelt(words), unless=unless)

    def but(self, *, at: Mapping[str, str] | None = None, fit: str = "", **state: Any) -> "Drill":
        """A copy with units `at` other places, a `fit` one rid of its markers, or other state."""
        twin = self.copy()
        for id, place in (at or {}).items():
            twin.arm(id).put(id, spelt(place))
        for mark in twin.marks_of(fit) if fit else ():
            twin.arm(fit).mark(fit, mark, False)
        for name, value in state.items():
            setattr(twin.state, name, value)
        return twin

    def after(self, *orders: str) -> "Drill":
        twin = self.copy()
        twin.do(*orders)
        return twin

    def enter(self, name: str) -> None:
        """Jump to a phase such as `soviet movement`, and hold it open even if there is nothing to do."""
        self.enter_phase([f"{phase.side} {phase.id}" for phase in self.phases].index(name))
        self.state.ended = not self.phase.verbs

    def at(self, id: str) -> str:
        return self.arm(id).place(id).removeprefix("1B:")

    def marks_of(self, id: str) -> tuple[str, ...]:
        return self.arm(id).counters[id].marks

    def odds_of(self, attack: str) -> str:
        return self.odds(spelt(attack))[0]

    def can(self, order: str) -> bool:
        before = self.save()
        try:
            self.do(order)
        except BadOrder:
            return False
        self.restore(before)
        return True

    @property
    def deciding(self) -> str:
        node = self.node()
        return f"{node.side} {self.phase.id}" if isinstance(node, Decision) else ""


def drill(
    phase: str,
    stacks: Mapping[str, str],
    marks: Mapping[str, str] | None = None,
    *,
    pack: Pack = PLAIN,
    options: Mapping[str, str] | None = None,
    axis: str = "",
    turn: int = JUL_I,
    edition: Edition | None = None,
    **state: Any,
) -> Drill:
    """Only these units are in play, by hex or box. Each owns its hex, and the Axis owns those in `axis`."""
    game = Drill(pack, "1", options, edition)
    game.start()
    game.state.turn, game.state.bases = turn, {}
    for id in pack.unit:
        if game.arm(id).place(id) != SPARE:
            game.arm(id).remove(id, REMOVED)
    owners = dict.fromkeys(spelt(axis).split(), "axis")
    for place, names in stacks.items():
        for id in names.split():
            game.arm(id).put(id, spelt(place))
            owners[spelt(place)] = pack.unit[id].side
    first = game.map.first_owner
    game.state.owners = {h: side for h, side in owners.items() if h in game.grid.cells and side != first(h)}
    for id, mark in (marks or {}).items():
        game.forces.set_losses(id, 1) if mark == "cadre" else game.arm(id).mark(id, mark)
    for name, value in state.items():
        setattr(game.state, name, value)
    game.enter(phase)
    return game
