"""Positions in which to try one rule at a time, with the real map, counters and charts.

B2212 and the six hexes around it are clear, with no river or road between them.
"""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from pbem.engine.editions import Edition
from pbem.engine.enclosure import Enclosure
from pbem.engine.pack import Pack
from pbem.engine.packs import load_pack
from pbem.rules.tallinn41.game import Tallinn
from tests.games.drilling import Drilling

PACK = load_pack("tallinn41")


class Drill(Drilling, Tallinn):
    """A game that can be put in any position."""

    def jump(self, phase: str) -> None:
        """Begin a phase such as `axis movement`, and play on to the first decision or dice."""
        self.enter_phase(self._index(phase))
        self.proceed()

    def hold_open(self, phase: str) -> None:
        """Begin a phase, and stay in it even if there is nothing to do."""
        self.enter_phase(self._index(phase))
        self.state.ended = False

    def fight(self, *orders: str) -> None:
        """Declare attacks, let the defender pass, and stop at the first dice."""
        self.do(*orders, "end")
        while self.phase.id == "reaction":
            self.do("end")

    def but(self, phase="", *, places=None, marks=None, losses=None, **state) -> "Drill":
        """A copy in which these facts differ."""
        twin = self.after()
        for id, place in (places or {}).items():
            twin.forces.put(id, place)
        for id, text in (marks or {}).items():
            twin.forces.counters[id].marks = tuple(text.split())
        for id, steps in (losses or {}).items():
            twin.forces.set_losses(id, steps)
        for name, value in state.items():
            setattr(twin.state, name, value)
        if phase:
            twin.hold_open(phase)
        return twin

    def after(self, *orders: str) -> "Drill":
        """A copy that has been given these orders."""
        twin = self.copy()
        twin.enclosure = Enclosure(dict(self.enclosure.secrets))
        twin.do(*orders)
        return twin

    def offered(self, verb: str) -> list[str]:
        return [option.order for option in self.options() if option.order.startswith(verb)]

    def _index(self, phase: str) -> int:
        side, _, id = phase.rpartition(" ")
        return next(n for n, known in enumerate(self.phases) if known.id == id and side in ("", known.side))


def with_unit(id: str, **changes: Any) -> Pack:
    units = [replace(unit, **changes) if unit.id == id else unit for unit in PACK.units]
    return replace(PACK, units=tuple(units))


def new_game(
    options: Mapping[str, str] | None = None, pack: Pack = PACK, edition: Edition | None = None
) -> Drill:
    game = Drill(pack, "1", options, edition)
    game.enclosure = Enclosure()
    game.start()
    return game


def drill(
    phase: str,
    stacks: Mapping[str, str],
    marks: Mapping[str, str] | None = None,
    options: Mapping[str, str] | None = None,
    pack: Pack = PACK,
    edition: Edition | None = None,
    **state: Any,
) -> Drill:
    """GT28, with only these units on the map or ready to fly. A phase that takes orders is held open."""
    game = new_game(options, pack, edition)
    forces = game.forces
    for id in (*forces.at("setup"), *forces.at("ready"), *forces.at("pool")):
        forces.put(id, "withdrawn")
    for place, stack in stacks.items():
        for id in stack.split():
            forces.put(id, place)
            forces.counters[id].marks = tuple((marks or {}).get(id, "").split())
    for name, value in {"turn": 28, **state}.items():
        setattr(game.state, name, value)
    game.state.turn -= phase == "weather"  # Entering it begins the next turn.
    game.restored()
    (game.hold_open if game.phases[game._index(phase)].verbs else game.jump)(phase)
    return game
