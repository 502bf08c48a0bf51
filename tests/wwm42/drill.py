"""The real map, with only the counters that a test names.

S1620 lies in open steppe, east of the front. Around it are S1519, S1520, S1619, S1621, S1719 and S1720.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Self

from pbem.engine.editions import Edition
from pbem.engine.enclosure import Enclosure
from pbem.engine.hexwar.state import Counter
from pbem.engine.nodes import Chance, Event
from pbem.engine.packs import load_pack
from pbem.rules.wwm42.game import WarWithoutMercy
from pbem.rules.wwm42.kinds import PARTISAN
from pbem.rules.wwm42.scenario import turn_number
from pbem.rules.wwm42.state import LATER, STOCK, Account
from tests.games.drilling import Drilling

PACK = load_pack("wwm42")
FIRST_EDITION = Edition(1, True)


class Drill(Drilling, WarWithoutMercy):
    """A game that can be put in any position. It keeps its secrets, and the events of its last step."""

    told = ""

    def __init__(self, *terms: Any) -> None:
        super().__init__(*terms)
        self.board, self.map = _geography()
        self.enclosure = Enclosure()

    def after(self, *orders: str) -> Self:
        """A twin that has been given these orders too."""
        twin = self.copy()
        twin.enclosure = Enclosure(dict(self.enclosure.secrets))
        for order in orders:
            twin.do(order)
        return twin

    def having(self, stacks: Mapping[str, str]) -> Self:
        """A twin in which these units are here instead."""
        twin = self.after()
        twin.put(stacks)
        return twin

    def holding(self, side: str, *spots: str) -> Self:
        twin = self.after()
        twin.give(side, *spots)
        return twin

    def richer(self, owner: str, kind: str) -> Self:
        twin = self.after()
        twin.add_points(Account(owner, kind), 1)
        return twin

    def during(self, phase: str, turn: str = "") -> Self:
        twin = self.after()
        twin.jump(phase, turn)
        return twin

    def put(self, stacks: Mapping[str, str]) -> None:
        """By hex, place name or box. A `-` after a unit's id reduces it."""
        for spot, stack in stacks.items():
            for name in stack.split():
                id, hex = name.rstrip("-"), self.map.hex(spot)
                if PACK.unit[id].type != PARTISAN and hex in self.map.held:
                    self.take(PACK.unit[id].side, hex)
                self.forces.put(id, hex)
                self.forces.set_losses(id, name.count("-"))

    def do(self, *orders: str) -> str:
        """Give orders, and return the last as it was signed."""
        for order in orders:
            signed = self.order(order, self.enclosure).order
            self._tell(self._events)
        return signed

    def dice(self, *faces: int) -> None:
        node = self.node()
        assert isinstance(node, Chance)
        assert len(node.rolls) == len(faces)
        self._tell(self.roll([(face,) for face in faces]))

    def jump(self, phase: str, turn: str = "") -> None:
        """Begin a phase such as `soviet movement`, and hold it open even if there is nothing to do."""
        self._events = []
        index = [f"{p.side} {p.id}".strip() for p in self.phases].index(phase)
        if turn:
            self.state.turn = turn_number(turn) - (phase == "weather")
        self.enter_phase(index)
        self.state.ended = not self.phase.verbs
        self._tell(self._events)

    def give(self, side: str, *spots: str) -> None:
        for hex in self.map.hexes(spots):
            self.take(side, hex)

    def offered(self, about: str = "") -> list[str]:
        return [option.order for option in self.options(about)]

    def _tell(self, events: Iterable[Event]) -> None:
        self.told = " ".join(event.text for event in events)


@cache
def _geography():
    """All drills share it, as working out the map's zones costs more than most tests."""
    game = WarWithoutMercy(PACK, "1")
    return game.board, game.map


@cache
def _saved(step: int) -> bytes:
    game = Drill(PACK, "1")
    if step == 1:
        game.start()
    else:
        game.restore(_saved(step - 1))
        while game.phase.setup and game.state.phase < step - 1:
            game.order(game.suggest(Enclosure()))
    return game.save()


def at_step(step: int, edition: Edition | None = None, **options: str) -> Drill:
    """The suggested set-up as far as a step of 33.5. Step 6 is the first turn."""
    game = Drill(PACK, "1", options, edition)
    game.restore(_saved(step))
    return game


def drill(
    phase: str,
    stacks: Mapping[str, str],
    turn: str = "JUN 1",
    options: Mapping[str, str] | None = None,
    points: Mapping[str, int] | None = None,
    edition: Edition | None = None,
    **state: Any,
) -> Drill:
    """Only these units are in play, as `Drill.put` takes them. Points are by account: `axis infantry`."""
    game = at_step(1, edition, **(options or {}))
    game.state.counters = {
        id: Counter(STOCK if counter.place == STOCK else LATER) for id, counter in game.state.counters.items()
    }
    game.restored()
    game.put(stacks)
    for account, number in (points or {}).items():
        game.add_points(Account(*account.split()), number)
    for name, value in state.items():
        setattr(game.state, name, value)
    game.jump(phase, turn)
    return game
