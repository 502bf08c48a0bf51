"""The standing orders that look at the ground: `advance wary` and `retreat stubborn`."""

from collections.abc import Iterator

from pbem.engine.grid import Hex
from pbem.engine.hexwar.duties import Duties
from pbem.engine.hexwar.retreats import Retreat, legal_retreats
from pbem.engine.hexwar.state import Duty
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.state import FINNISH

STEPS_FOR_A_STAR = 2
"""How many more steps than a retreat would cost are paid to keep one."""


class KareliaDuties(Duties):
    game: KareliaRules

    def _settle_advance(self, duty: Duty) -> bool:
        if not duty.settled and self.game.policy(duty.side, "advance") == "wary":
            duty.units = list(self._free_to_advance(duty))
        return super()._settle_advance(duty)

    def _settle_retreat(self, duty: Duty) -> bool:
        if self.game.policy(duty.side, "retreat") == "stubborn" and (stand := self._stand_on_star(duty)):
            self._retreat(duty, stand)
            return True
        return super()._settle_retreat(duty)

    def _free_to_advance(self, duty: Duty) -> Iterator[str]:
        """Finns do not leave a line for open ground, and a star or a line keeps a garrison."""
        prize = self._worth(duty.side, duty.hex)
        for hex, stack in self.forces.by_place(duty.units).items():
            worth = self._worth(duty.side, hex)
            others = (id for id in self.forces.at(hex) if id not in stack)
            if duty.side == FINNISH and hex in self.game.ground.line and not prize:
                continue
            if worth and worth >= prize and not any(self.forces.factors(id).attack for id in others):
                stack.remove(min(stack, key=lambda id: self.forces.factors(id).attack))
            yield from stack

    def _worth(self, side: str, hex: Hex) -> int:
        """Any star is worth more than a hex of a line, which only the Finns have a use for."""
        ground = self.game.ground
        return 1 + ground.stars[hex] if hex in ground.stars else int(side == FINNISH and hex in ground.line)

    def _stand_on_star(self, duty: Duty) -> Retreat | None:
        units = self._first_stack(duty)
        if self.forces.place(units[0]) not in self.game.ground.stars:
            return None
        retreats = legal_retreats(self.game, duty, units)
        most = min(retreats[0].steps + STEPS_FOR_A_STAR, sum(map(self.forces.steps, units)) - 1)
        return next((r for r in retreats if len(r.path) == 1 and r.steps <= most), None)
