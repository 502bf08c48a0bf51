"""Tallinn as a player meets it: the orders, and the help with them."""

from collections.abc import Sequence

from pbem.engine.enclosure import Enclosure
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.game import refuse_more, split_destination
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.hexwar.verbs import ADVANCES
from pbem.engine.orders import parse_hex, parse_hexes, split_clauses
from pbem.engine.pack import Pack
from pbem.rules.tallinn41 import (
    air,
    defender_orders,
    display,
    engineering,
    faults,
    movement,
    options,
    player,
    reinforcements,
    supply,
)
from pbem.rules.tallinn41.errata import ERRATA, GUARDED_ADVANCE
from pbem.rules.tallinn41.format1 import FORMAT_1
from pbem.rules.tallinn41.phases import TallinnPhases
from pbem.rules.tallinn41.rulebook import RULES
from pbem.rules.tallinn41.scenario import (
    ARRIVING,
    AXIS,
    READY,
    TALLINN,
)
from pbem.rules.tallinn41.verbs import CHOICES, POLICIES, VERBS
from pbem.rules.tallinn41.victory import ENDINGS


class Tallinn(TallinnPhases):
    revision = 2
    errata = ERRATA
    endings = ENDINGS
    format_1 = FORMAT_1
    rules = RULES
    verbs = VERBS
    choices = CHOICES
    policies = POLICIES
    former_policies = {GUARDED_ADVANCE: ADVANCES}
    listing = options.TallinnListing
    prompt = options.prompt
    command_ranges = display.command_ranges
    hex_status = display.hex_status
    marks = display.marks
    tracks = display.tracks
    facts = display.facts

    @classmethod
    def pack_faults(cls, pack: Pack) -> list[str]:
        return faults.pack_faults(pack)

    def obey(self, side: str, verb: str, rest: str, enclosure: Enclosure) -> str:
        if verb not in ("order", "reveal"):
            return super().obey(side, verb, rest, enclosure)
        self.check_verb(verb)
        if verb == "reveal":
            refuse_more(verb, rest)
            return defender_orders.reveal(self, side, enclosure)
        place, _, order = rest.partition(" ")
        return defender_orders.give_order(self, side, parse_hex(self.grid, place), order, enclosure)

    # The start of the turn

    def obey_supply(self, side: str, rest: str) -> str:
        names, clauses = split_clauses(rest, "from")
        port = parse_hex(self.grid, clauses["from"]) if clauses else ""
        return supply.Harbours(self).allot(self.own_units(side, names), port)

    def obey_call(self, side: str, rest: str) -> str:
        return reinforcements.call(self, side, reinforcements.find_group(side, rest))

    def obey_release(self, side: str, rest: str) -> str:
        refuse_more("release", rest)
        return reinforcements.pay_for_release(self)

    def obey_replace(self, side: str, rest: str) -> str:
        return reinforcements.replace(self, self.one_unit(side, rest, on_map=False))

    def obey_interdict(self, side: str, rest: str) -> str:
        hex, names = self.combat.read_target(rest)
        return air.interdict(self, self.one_unit(side, names or "", on_map=False), hex)

    # Moving and digging

    def obey_place(self, side: str, rest: str) -> str:
        waiting = self.forces.friends_at(ARRIVING, AXIS)
        order = super().obey_place(side, rest)
        self.state.entering += filter(self.forces.is_on_map, waiting)
        return order

    def obey_move(self, side: str, rest: str) -> str:
        names, hexes = split_destination(rest)
        units = self.own_units(side, names, on_map=False)
        if "place" not in self.phase.verbs or any(self.forces.place(id) != ARRIVING for id in units):
            return super().obey_move(side, rest)
        entry, move = movement.plan_entry(self, units, parse_hexes(self.grid, hexes))
        self.state.entering += self.of_side(units, AXIS)
        placing.place(self, units, entry)
        if move:
            self.make_move(move)
        return f"move {', '.join(units)} to {' '.join(move.path if move else [entry])}"

    def obey_fortify(self, side: str, rest: str) -> str:
        return engineering.dig(self, parse_hex(self.grid, rest))

    # Fighting

    def obey_support(self, side: str, rest: str) -> str:
        hex, names = self.combat.read_target(rest)
        return self.combat.give_support(hex, self.own_units(side, names or "", on_map=False))

    # Help for the player

    def automatic(self, enclosure: Enclosure) -> str | None:
        return "reveal" if self.phase.id == "orders" and not self.state.outcome else None

    def drag(self, units: Sequence[str], path: Sequence[str]) -> str:
        names, end, verbs = ", ".join(units), path[-1], self.phase.verbs
        if self.state.pending or end not in self.grid.cells:
            return super().drag(units, path)
        origins = {self.forces.place(id) for id in units}
        if "attack" in verbs:
            return f"attack {end} with {names}"
        if origins == {READY}:
            return f"{'interdict' if 'interdict' in verbs else 'support'} {end} with {names}"
        if origins == {ELIMINATED} and end == TALLINN:
            return f"replace {names}"
        if origins == {ARRIVING} and "move" in verbs and (len(path) > 1 or self.placing_ban(units, end)):
            return f"move {names} to {' '.join(place for place in path if place in self.grid.cells)}"
        return super().drag(units, path)

    def suggest(self, enclosure: Enclosure) -> str:
        return player.suggest(self)

    def breaches(self) -> list[str]:
        return [*super().breaches(), *display.generate_breaches(self)]
