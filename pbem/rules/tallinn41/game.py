"""Tallinn as a player meets it: the orders, and the help with them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from pbem.engine.grid import Hex
from pbem.engine.hand import Hand
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.game import refuse_more, split_destination
from pbem.engine.hexwar.state import ELIMINATED, POOL, UNPLACED
from pbem.engine.hexwar.verbs import ADVANCES
from pbem.engine.nodes import Choice, Option
from pbem.engine.orders import Illegal, Unreadable, fold, parse_hex, parse_hexes, split_clauses
from pbem.engine.pack import Pack
from pbem.engine.position import Mark
from pbem.rules.tallinn41 import (
    advice,
    air,
    declarations,
    display,
    engineering,
    movement,
    player,
    reinforcements,
    supply,
)
from pbem.rules.tallinn41.charts import chart_faults
from pbem.rules.tallinn41.errata import ERRATA, GUARDED_ADVANCE
from pbem.rules.tallinn41.format1 import FORMAT_1
from pbem.rules.tallinn41.rulebook import RULES
from pbem.rules.tallinn41.scenario import (
    ARRIVING,
    AXIS,
    DAMAGED,
    FLOWN,
    GROUPS,
    READY,
    SOVIET,
    TALLINN,
    WITHDRAWN,
)
from pbem.rules.tallinn41.terrain import map_faults
from pbem.rules.tallinn41.troops import troop_faults
from pbem.rules.tallinn41.turn import Turn
from pbem.rules.tallinn41.verbs import CHOICES, GUARDED_ADVANCES, POLICIES, VERBS
from pbem.rules.tallinn41.victory import ENDINGS

_BOXES = (
    UNPLACED,
    POOL,
    *GROUPS[SOVIET],
    *GROUPS[AXIS],
    ARRIVING,
    READY,
    FLOWN,
    DAMAGED,
    WITHDRAWN,
    ELIMINATED,
)


class Tallinn(Turn):
    revision = 2
    errata = ERRATA
    endings = ENDINGS
    format_1 = FORMAT_1
    rules = RULES
    verbs = VERBS
    choices = CHOICES
    policies = POLICIES

    @classmethod
    def pack_faults(cls, pack: Pack) -> list[str]:
        if pack.map is None or sorted(side.id for side in pack.sides) != [AXIS, SOVIET]:
            return ["The pack needs a map, and the two sides soviet and axis."]
        boxes = [f"The pack needs a box {box!r}." for box in _BOXES if box not in pack.boxes]
        return [*boxes, *map_faults(pack.map), *troop_faults(pack, pack.map.grid), *chart_faults(pack)]

    @cached_property
    def standing_orders(self) -> tuple[Choice, ...]:
        if self.corrects(GUARDED_ADVANCE):
            return POLICIES
        return tuple(ADVANCES if policy is GUARDED_ADVANCES else policy for policy in POLICIES)

    def obey(self, side: str, verb: str, rest: str, hand: Hand) -> str:
        if verb not in ("order", "reveal"):
            return super().obey(side, verb, rest, hand)
        self.check_verb(verb)
        if verb == "reveal":
            refuse_more(verb, rest)
            return declarations.reveal(self, side, hand)
        place, _, order = rest.partition(" ")
        return declarations.give_order(self, side, parse_hex(self.grid, place), order, hand)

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
        return reinforcements.replace(self, self._one_unit(side, rest))

    def obey_interdict(self, side: str, rest: str) -> str:
        hex, names = self._read_target(rest)
        return air.interdict(self, self._one_unit(side, names), hex)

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

    def obey_attack(self, side: str, rest: str) -> str:
        hex, names = self._read_target(rest)
        units = self._attackers(side, hex, names)
        if not units and hex in self.state.battles:
            raise Illegal("E8", f"all that may attack {hex} already do", "`support` adds guns and aircraft.")
        declarations.commit(self, side, hex, units, may_attack=True)
        return f"attack {hex} with {', '.join(units)}"

    def obey_support(self, side: str, rest: str) -> str:
        hex, names = self._read_target(rest)
        units = self.own_units(side, names, on_map=False)
        declarations.commit(self, side, hex, units, may_attack=False)
        return f"support {hex} with {', '.join(units)}"

    def _read_target(self, text: str) -> tuple[Hex, str]:
        """Cut `2304 with A, B` into the hex and the names."""
        target, clauses = split_clauses(text, "with")
        place = " ".join(word for word in target.split() if fold(word) not in ("on", "at"))
        if clauses and not clauses["with"]:
            raise Unreadable("no unit follows `with`")
        return parse_hex(self.grid, place), clauses.get("with", "")

    def _attackers(self, side: str, hex: Hex, names: str) -> list[str]:
        return self.own_units(side, names, on_map=False) if names else advice.able_attackers(self, hex, side)

    def _one_unit(self, side: str, text: str) -> str:
        id, *others = self.own_units(side, text, on_map=False)
        if others:
            raise Unreadable("this order takes one unit", "Give an order for each.")
        return id

    # Help for the player

    def prompt(self) -> str:
        return advice.prompt(self)

    def generate_options(self, unit: str = "", hex: Hex = "") -> Iterator[Option]:
        yield from advice.generate_options(self, unit, hex)
        yield from super().generate_options(unit, hex)

    def automatic(self, hand: Hand) -> str | None:
        return "reveal" if self.phase.id == "orders" and not self.state.outcome else None

    def odds(self, text: str) -> list[str]:
        verb, _, rest = text.strip().partition(" ")
        hex, names = self._read_target(rest if fold(verb) == "attack" else text)
        if not (defenders := self.forces.at(hex)):
            raise Illegal("E8", f"no unit is in {hex}", "Name a hex that the enemy holds.")
        side = self.enemy(self.forces.side(defenders[0]))
        units = [] if hex in self.state.battles and not names else self._attackers(side, hex, names)
        return advice.prospects(self, hex, declarations.with_units(self, side, hex, units, may_attack=True))

    def drag(self, units: Sequence[str], path: Sequence[str]) -> str:
        names, end, verbs = ", ".join(units), path[-1], self.phase.verbs
        if self.state.duties or end not in self.grid.cells:
            return super().drag(units, path)
        origins = {self.forces.place(id) for id in units}
        if "attack" in verbs:
            return f"attack {end} with {names}"
        if origins == {READY}:
            return f"{'interdict' if 'interdict' in verbs else 'support'} {end} with {names}"
        if origins == {ELIMINATED} and end == TALLINN:
            return f"replace {names}"
        if origins == {ARRIVING} and "move" in verbs and (path[1:] or placing.placing_ban(self, units, end)):
            return f"move {names} to {' '.join(place for place in path if place in self.grid.cells)}"
        return super().drag(units, path)

    def suggest(self, hand: Hand) -> str:
        return player.suggest(self)

    def marks(self) -> Sequence[Mark]:
        return display.marks(self)

    def tracks(self) -> dict[str, str]:
        return display.tracks(self)

    def facts(self) -> dict[str, str]:
        return display.facts(self)

    def breaches(self) -> list[str]:
        return [*super().breaches(), *display.generate_breaches(self)]
