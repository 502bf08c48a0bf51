"""The standing orders that look at the ground: `advance wary` and `retreat stubborn`."""

from collections.abc import Iterator

from pbem.engine.grid import Hex
from pbem.engine.hexwar.pending import ResultQueue
from pbem.engine.hexwar.retreats import Retreat, legal_retreats
from pbem.engine.hexwar.state import PendingResult
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.state import FINNISH

STEPS_FOR_A_STAR = 2
"""How many more steps than a retreat would cost are paid to keep one."""


class KareliaResults(ResultQueue):
    game: KareliaRules

    def _settle_advance(self, pending: PendingResult) -> bool:
        if not pending.settled and self.game.policy(pending.side, "advance") == "wary":
            pending.units = list(self._free_to_advance(pending))
        return super()._settle_advance(pending)

    def _settle_retreat(self, pending: PendingResult) -> bool:
        if self.game.policy(pending.side, "retreat") == "stubborn" and (
            stand := self._stand_on_star(pending)
        ):
            self._retreat(pending, stand)
            return True
        return super()._settle_retreat(pending)

    def _free_to_advance(self, pending: PendingResult) -> Iterator[str]:
        """Finns do not leave a line for open ground, and a star or a line keeps a garrison."""
        prize = self._worth(pending.side, pending.hex)
        for hex, stack in self.forces.by_place(pending.units).items():
            worth = self._worth(pending.side, hex)
            others = (id for id in self.forces.at(hex) if id not in stack)
            if pending.side == FINNISH and hex in self.game.map.line and not prize:
                continue
            if worth and worth >= prize and not any(self.forces.factors(id).attack for id in others):
                stack.remove(min(stack, key=lambda id: self.forces.factors(id).attack))
            yield from stack

    def _worth(self, side: str, hex: Hex) -> int:
        """Any star is worth more than a hex of a line, which only the Finns have a use for."""
        return (
            1 + self.game.map.stars[hex]
            if hex in self.game.map.stars
            else int(side == FINNISH and hex in self.game.map.line)
        )

    def _stand_on_star(self, pending: PendingResult) -> Retreat | None:
        units = self._first_stack(pending)
        if self.forces.place(units[0]) not in self.game.map.stars:
            return None
        retreats = legal_retreats(self.game, pending, units)
        most = min(retreats[0].steps + STEPS_FOR_A_STAR, sum(map(self.forces.steps, units)) - 1)
        return next((r for r in retreats if r.holds and r.steps <= most), None)
