"""Finding the attacks that can be made, and those that must be."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import Lineup
from pbem.engine.nodes import Option
from pbem.engine.odds import Odds
from pbem.engine.orders import (
    Ban,
    Illegal,
)
from pbem.rules.hex import artillery
from pbem.rules.hex.combat import MOST_HEXES, DataCombat
from pbem.rules.hex.design.switches import Combat


class Targets(DataCombat):
    def weigh(
        self, hexes: Sequence[Hex], units: Sequence[str], *, with_air: bool = False
    ) -> tuple[Lineup, Odds] | Ban:
        """The attack by these units on these hexes, or why they cannot make it."""
        try:
            lineup = self.line_up(self.game.phase.side, hexes[0], units, hexes[1:])
        except Illegal as refusal:
            return refusal.ban
        lineup.points = self.air_for(lineup) if with_air else 0
        odds = self.work_out_odds(lineup)
        return odds.ban or (lineup, odds)

    def generate_duties(self) -> Iterator[tuple[Lineup, Odds]]:
        """Attacks that some duty calls for. While there is one, the phase cannot end."""
        duties, side = self.duties, self.game.phase.side
        whole = (([hex], self.adjacent_to(side, [hex])) for hex in duties.hexes)
        for parties in (duties.generate_least(), whole):
            for hexes, units in parties:
                if not isinstance(attack := self.weigh(hexes, units), Ban):
                    yield attack

    def generate_attacks(self, side: str) -> Iterator[tuple[Lineup, Odds]]:
        """On each hex, the strongest attack; then the small ones that duties call for."""
        seen = set()
        for attack in (
            *filter(None, map(self._strongest, self.game.forces.hexes_of(self.game.enemy(side)))),
            *self.generate_duties(),
        ):
            if (parties := (frozenset(attack[0].hexes), frozenset(attack[0].named))) not in seen:
                seen.add(parties)
                yield attack

    def _strongest(self, hex: Hex) -> tuple[Lineup, Odds] | None:
        side = self.game.phase.side
        near, guns = self.adjacent_to(side, [hex]), self.guns_for(side, [hex])
        parties = ([*near, *guns], near, guns, *([id] for id in near))
        attacks = (
            self.weigh([hex], units, with_air=air) for air in (False, True) for units in parties if units
        )
        return next((attack for attack in attacks if not isinstance(attack, Ban)), None)

    def attacks_by(self, units: Sequence[str]) -> Iterator[Option | Ban]:
        """Their attack on each hex or hexes in reach, with help if they need it; or why there is none."""
        game, side = self.game, self.game.forces.side(units[0])
        if not all(map(game.forces.is_on_map, units)):
            return
        targets = [
            hex
            for hex in game.forces.hexes_of(game.enemy(side))
            if all(self._reaches(id, hex) for id in units)
        ]
        for hex in targets:
            attack = self._with_help(hex, units)
            yield attack if isinstance(attack, Ban) else self.option(*attack)
        near = [hex for hex in targets if any(self.is_in_contact(id, hex) for id in units)][:MOST_HEXES]
        for count in range(2, len(near) + 1) if game.get(Combat.several_hexes, side) else ():
            for hexes in combinations(near, count):
                attacks = (
                    self.weigh([first, *(it for it in hexes if it != first)], units) for first in hexes
                )
                yield from (self.option(*attack) for attack in attacks if not isinstance(attack, Ban))
        duties = (attack for attack in self.generate_duties() if set(units) <= set(attack[0].named))
        yield from (self.option(*attack) for attack in duties)

    def _with_help(self, hex: Hex, units: Sequence[str]) -> tuple[Lineup, Odds] | Ban:
        """Alone if they can; else with those who have no other enemy; else with all who are adjacent."""
        alone = self.weigh([hex], units)
        if not isinstance(alone, Ban):
            return alone
        bound = [id for id in self.duties.units if self.duties.targets(id) == [hex]]
        parties = (bound, self.adjacent_to(self.game.phase.side, [hex]))
        attacks = (self.weigh([hex], list(dict.fromkeys([*units, *helpers]))) for helpers in parties)
        return next((attack for attack in attacks if not isinstance(attack, Ban)), alone)

    def _reaches(self, id: str, hex: Hex) -> bool:
        return self.is_in_contact(id, hex) or (
            self.game.is_gun(id) and not artillery.aim_ban(self.game, id, hex)
        )
