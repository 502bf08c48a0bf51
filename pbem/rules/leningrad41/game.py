"""Leningrad: 1941 as a player meets it: the orders, and the help with them."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine.enclosure import Enclosure
from pbem.engine.hexwar.game import refuse_more
from pbem.engine.hexwar.spelling import overrun
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.hexwar.verbs import ADVANCES
from pbem.engine.nodes import Decision, Option
from pbem.engine.orders import Ban, Illegal
from pbem.engine.pack import Pack
from pbem.engine.position import Position
from pbem.rules.leningrad41 import airbases, display, faults, landings, options, player, victory
from pbem.rules.leningrad41.errata import ERRATA, GUARDED_ADVANCE
from pbem.rules.leningrad41.format1 import FORMAT_1
from pbem.rules.leningrad41.phases import LeningradPhases
from pbem.rules.leningrad41.planning import PLANNERS
from pbem.rules.leningrad41.rulebook import RULES
from pbem.rules.leningrad41.state import TURNS
from pbem.rules.leningrad41.verbs import BIDDING, CHOICES, POLICIES, VERBS


class Leningrad(LeningradPhases):
    rules = RULES
    revision = 2
    errata = ERRATA
    endings = {
        "illegal-target": "The Axis sealed an illegal target for {0}, and forfeits.",
        "final-score": victory.word_final_score,
    }
    format_1 = FORMAT_1
    verbs = VERBS
    choices = CHOICES
    policies = POLICIES
    dice_verbs = ("attack", "fly")
    former_policies = {GUARDED_ADVANCE: ADVANCES}
    bid_terms = BIDDING
    listing = options.LeningradListing
    hex_status = display.hex_status
    marks = display.marks

    @classmethod
    def pack_faults(cls, pack: Pack) -> list[str]:
        return faults.pack_faults(pack)

    def automatic(self, enclosure: Enclosure) -> str | None:
        return "reveal" if self.phase.id == "operations" and not self.state.outcome else None

    # Orders

    def obey(self, side: str, verb: str, rest: str, enclosure: Enclosure) -> str:
        self.check_verb(verb)
        if verb == "plan":
            return landings.seal_operation(self, rest, enclosure)
        if verb == "reveal":
            return landings.reveal_operations(self, enclosure)
        if verb not in PLANNERS:
            return super().obey(side, verb, rest, enclosure)
        plan = PLANNERS[verb](self, rest)
        plan.carry_out()
        return plan.order

    def obey_roll(self, side: str, rest: str) -> str:
        refuse_more("roll", rest)
        if not self.state.attacks:
            raise Illegal("9A", "no attack is declared that needs dice", self.prompt())
        self.state.impatient = True
        return "roll"

    def drag(self, units: Sequence[str], path: Sequence[str]) -> str:
        names, end = ", ".join(units), path[-1]
        if self.results.asked or end not in self.grid.cells:
            return super().drag(units, path)
        if "place" in self.phase.verbs:
            is_lost = self.arm(units[0]).place(units[0]) == ELIMINATED
            return f"{'replace' if is_lost else 'place'} {names} at {end}"
        if any(id in self.fleet.counters for id in units):
            return f"sail {names} to {end}"
        if units[0] in self.forces.counters and self.is_enemy_held(end, self.side):
            return overrun(end, units, [self.forces.place(units[0]), *path[:-1]]).order
        return f"move {names} to {' '.join(path)}"

    # Help for the player

    def prompt(self) -> str:
        return options.prompt(self) or super().prompt()

    def options(self, about: str = "") -> list[Option]:
        if not about or self.results.asked or self.grid.find(about) or not isinstance(self.node(), Decision):
            return super().options(about)
        return [option for id in self.own(about, on_map=False) for option in self.generate_options(id)]

    def idle_ban(self, units: Sequence[str]) -> Ban:
        is_flying_time = not {"fly", "intercept"}.isdisjoint(self.phase.verbs)
        grounded = (
            airbases.take_off_ban(self, id) for id in units if is_flying_time and self.air.is_on_map(id)
        )
        return next(filter(None, grounded), None) or super().idle_ban(units)

    def suggest(self, enclosure: Enclosure) -> str:
        return player.suggest(self)

    def position(self) -> Position:
        position = super().position()
        weakest_first = sorted(position.pieces, key=lambda piece: self.forces.factors(piece.unit).defence)
        idle = [piece for piece in weakest_first if not self.forces.factors(piece.unit).defence]
        pieces = (*idle, *self.fleet.pieces(), *self.air.pieces(), *weakest_first[len(idle) :])
        return replace(position, turn=TURNS[self.state.turn], pieces=pieces)

    def tracks(self) -> dict[str, str]:
        return {"turn": TURNS[self.state.turn]} if self.state.turn else {}

    def facts(self) -> dict[str, str]:
        return display.facts(self)

    def breaches(self) -> list[str]:
        return [*super().breaches(), *display.generate_breaches(self)]
