"""Compulsory combat: who must still fight, and whether an attack would leave someone unable to."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from pbem.engine.grid import Hex
from pbem.engine.orders import Ban
from pbem.rules.hex.design.switches import Combat
from pbem.rules.hex.rules import DataRules

Bond = tuple[str, Hex]
"""A unit, and an enemy hex that it is bound to and may still attack."""


def generate_contacts(game: DataRules, may_attack: Callable[[str, Hex], bool]) -> Iterator[tuple[str, str]]:
    """Each unit of the phasing side, with each enemy whose nearness binds it."""
    side, forces = game.phase.side, game.forces
    if game.step.kind != "combat" or not game.get(Combat.compulsory, side):
        return
    by_zone = game.get(Combat.contact, side) == "zone"
    optional = game.get(Combat.optional_at, side).find(game, side)
    for id in forces.on_map(side):
        place = forces.place(id)
        for hex in game.grid.neighbours(place):
            enemies = forces.enemies_at(hex, side)
            if enemies and not optional & game.map.regions.of((place, hex)) and may_attack(id, hex):
                yield from ((id, it) for it in enemies if not by_zone or place in game.controlled_by(it))


class Duties:
    def __init__(self, game: DataRules, may_attack: Callable[[str, Hex], bool]) -> None:
        self.game, state, side = game, game.state, game.phase.side
        contacts = generate_contacts(game, may_attack)
        if game.get(Combat.duties, side) == "fixed":
            opening = set(state.contacts)
            contacts = (contact for contact in contacts if contact in opening)
        pairs = list(contacts)
        self.bonds: list[Bond] = list(dict.fromkeys((id, game.forces.place(enemy)) for id, enemy in pairs))
        self.units = list(dict.fromkeys(id for id, _ in pairs if id not in state.fought))
        """Those that must attack."""
        self.hexes = list(dict.fromkeys(game.forces.place(it) for _, it in pairs if it not in state.attacked))
        """Those that must be attacked."""
        self._once, self._several = game.get(Combat.once, side), game.get(Combat.several_hexes, side)
        self._together = game.get(Combat.stacks_attack, side) == "together"

    def ban(self, units: Collection[str], hexes: Collection[Hex]) -> Ban | None:
        """Why these units may not attack these hexes: another would be left with nobody to fight."""
        game, side = self.game, self.game.phase.side
        left = [
            (id, hex)
            for id, hex in self.bonds
            if (id not in units or self._once == "defenders")
            and (hex not in hexes or self._once == "attackers")
        ]
        busy, covered = {id for id, _ in left}, {hex for _, hex in left}
        if idle := [id for id in self.units if id not in units and id not in busy]:
            why = f"{idle[0]} must attack, and would have no enemy left"
            return game.ban(Combat.compulsory, side, why, "Add it to this attack.")
        waiting = [hex for hex in self.hexes if hex not in hexes]
        unmet = [hex for hex in waiting if hex not in covered]
        if not self._several and self._once != "defenders":
            possible = self._matched(self.bonds, self.hexes) - (len(self.hexes) - len(waiting))
            unmet = (unmet or waiting) if self._matched(left, waiting) < possible else []
        if unmet:
            why = f"{unmet[0]} must be attacked, and would have no attacker left"
            fix = "Attack it first, or as well." if self._several else "Keep a unit back for it."
            return game.ban(Combat.compulsory, side, why, fix)
        return None

    def generate_least(self) -> Iterator[tuple[list[Hex], list[str]]]:
        """Small attacks, of which one at least leaves all the rest able to fight."""
        for id, hex in self.bonds:
            if id not in self.units and hex not in self.hexes:
                continue
            party = self._party(id)
            lone_units = [it for it in self.units if self.targets(it) == [hex]]
            lone_hexes = [it for it in self.targets(id) if all(unit in party for unit in self._bound_to(it))]
            if lone_units:
                yield [hex], lone_units
            if self._several and hex in lone_hexes:
                yield list(dict.fromkeys([hex, *lone_hexes])), party
            yield [hex], list(dict.fromkeys([*party, *lone_units]))

    def _party(self, id: str) -> list[str]:
        place = self.game.forces.place
        if not self._together:
            return [id]
        return list(dict.fromkeys(it for it, _ in self.bonds if place(it) == place(id)))

    def targets(self, id: str) -> list[Hex]:
        return [hex for it, hex in self.bonds if it == id]

    def _bound_to(self, hex: Hex) -> list[str]:
        return [id for id, it in self.bonds if it == hex]

    def _matched(self, bonds: Iterable[Bond], hexes: Sequence[Hex]) -> int:
        """The most of these hexes that could each have an attacker of its own."""
        suitors: dict[Hex, list[str]] = {}
        for id, hex in bonds:
            suitors.setdefault(hex, []).append(self.game.forces.place(id) if self._together else id)
        target: dict[str, Hex] = {}
        for first in hexes:
            came_by: dict[Hex, tuple[Hex, str] | None] = {first: None}
            queue, free = [first], None
            for hex in queue:
                if free := next(((hex, it) for it in suitors.get(hex, ()) if it not in target), None):
                    break
                for it in suitors.get(hex, ()):
                    if target[it] not in came_by:
                        came_by[target[it]] = hex, it
                        queue.append(target[it])
            while free:
                target[free[1]] = free[0]
                free = came_by[free[0]]
        return len(target)
