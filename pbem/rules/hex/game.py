"""Reading each order, and answering front ends."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, Self

from pbem.engine.editions import Edition
from pbem.engine.enclosure import Enclosure
from pbem.engine.grid import Hex
from pbem.engine.hexwar.game import split_destination
from pbem.engine.hexwar.movement import immobile_ban
from pbem.engine.hexwar.overruns import Overrun
from pbem.engine.hexwar.paths import StepCost
from pbem.engine.hexwar.rules import Zone
from pbem.engine.hexwar.spelling import for_units
from pbem.engine.hexwar.state import POOL, PendingResult
from pbem.engine.hexwar.verbs import naming_hold, word_tasks
from pbem.engine.nodes import Decision, Menu, Node, Option
from pbem.engine.odds import Odds
from pbem.engine.orders import Ban, Illegal, Unreadable, fold, parse_hex, parse_hexes, split_clauses
from pbem.engine.pack import Pack
from pbem.engine.packs.faults import Flaw
from pbem.engine.position import Mark
from pbem.engine.queries import Area, Feature
from pbem.engine.wording import listed
from pbem.rules.hex import (
    artillery,
    declared,
    display,
    faults,
    movement,
    player,
    reinforcements,
    replacements,
    stacking,
    victory,
)
from pbem.rules.hex.battles import STRENGTH, fighting_worth
from pbem.rules.hex.design.switches import Artillery, Losses
from pbem.rules.hex.options import DataListing, generate_declarations
from pbem.rules.hex.overruns import DataOverruns
from pbem.rules.hex.phases import DataPhases
from pbem.rules.hex.rulebook import rules_of
from pbem.rules.hex.scenario import designs_of
from pbem.rules.hex.state import EXITED, Attack
from pbem.rules.hex.verbs import CHOICES, POLICIES, VERBS, policies_for, verbs_for


class DataGame(DataPhases):
    """Each pack gets a subclass of its own from `for_pack`, with its verbs, standing orders and rules."""

    verbs = VERBS
    choices = CHOICES
    policies = POLICIES
    endings = {"victory": victory.word_victory, "points": victory.word_points}
    listing = DataListing
    fitted_to: ClassVar[Pack | None] = None

    def __new__(cls, pack: Pack, *terms: str | Mapping[str, str] | Edition | None, **named: object) -> Self:
        return super().__new__(cls.for_pack(pack))

    @classmethod
    def for_pack(cls, pack: Pack) -> type[Self]:
        if cls.fitted_to is pack:
            return cls
        designs = designs_of(pack)
        if cls not in designs.systems:
            fittings = {
                "fitted_to": pack,
                "verbs": verbs_for(designs.sound, cls.verbs),
                "policies": policies_for(designs.sound),
                "rules": rules_of(designs.sound),
                "further_columns": tuple(column for it in designs.sound for column in it.words.used_columns),
            }
            designs.systems[cls] = type(cls.__name__, (cls,), fittings)
        return designs.systems[cls]

    @classmethod
    def located_faults(cls, pack: Pack) -> list[Flaw]:
        if flaws := designs_of(pack).flaws:
            return flaws
        games = (cls(pack, scenario.id) for scenario in pack.scenarios)
        return [flaw for index, game in enumerate(games) for flaw in faults.generate_flaws(game, index)]

    @classmethod
    def pack_faults(cls, pack: Pack) -> list[str]:
        return [f"{problem}. {fix}" for _, problem, fix in cls.located_faults(pack)]

    # The answers to `HexRules`

    def step_cost(self, id: str) -> StepCost:
        return self.remembered(("steps", id), lambda: movement.step_cost(self, id))

    def allowance(self, id: str) -> int:
        return movement.allowance(self, id)

    def move_ban(self, id: str) -> Ban | None:
        return super().move_ban(id) or movement.move_ban(self, id)

    def stop_ban(self, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
        return stacking.stop_ban(self, units, path)

    def zone(self, id: str) -> Zone | Ban:
        return self.remembered(("zone", id, self.state.phase), lambda: reinforcements.zone(self, id))

    def placing_ban(self, units: Sequence[str], hex: Hex) -> Ban | None:
        return super().placing_ban(units, hex) or (
            None if self.phase.setup else reinforcements.quota_ban(self, units)
        )

    def loss_candidates(self, pending: PendingResult) -> list[str]:
        units = pending.units
        if not units or pending.role == stacking.EXCESS:
            return units
        side = self.forces.side(units[0])
        if self.get(Losses.spread, side):
            fewest = min(map(pending.hit.count, units))
            units = [id for id in units if pending.hit.count(id) == fewest]
        if self.get(Losses.first, side) == "strongest" and not pending.hit:
            role = 0 if side == self.phase.side else 1
            most = max(self.forces.factors(id)[role] for id in units)
            units = [id for id in units if self.forces.factors(id)[role] == most]
        return units

    def loss_worth(self, pending: PendingResult, id: str) -> int:
        return max(1, fighting_worth(self, id, is_whole=False)) if pending.role == STRENGTH else 1

    def loss_measure(self, pending: PendingResult) -> str:
        return {STRENGTH: "strength point", stacking.EXCESS: "unit"}.get(pending.role, "step")

    def loss_preference(self, pending: PendingResult) -> Sequence[str]:
        if self.forces.side(pending.units[0]) != pending.side:
            return sorted(self.loss_candidates(pending), key=lambda id: -self.strength(id))
        if pending.role == stacking.EXCESS:
            return sorted(pending.units, key=self.strength)
        return self.cheapest_losses(pending) if pending.role == STRENGTH else ()

    def own_units(self, side: str, text: str, *, on_map: bool = True) -> list[str]:
        """Whoever decides a result names its units, though they may be the enemy's."""
        pending = self.results.asked
        return super().own_units(self.forces.side(pending.units[0]) if pending else side, text, on_map=on_map)

    # Orders

    @property
    def fire_asked(self) -> Attack | None:
        """The attack against which the defender must say which guns fire."""
        return None if self.state.outcome or self.state.pending else self.combat.awaiting_fire

    def node(self) -> Node:
        if attack := self.fire_asked:
            guns = ", ".join(artillery.defensive_guns(self, attack))
            prompt = f"{listed(attack.hexes)} is attacked. `support` with any of {guns}, or `hold`."
            return Decision(self.enemy(self.phase.side), prompt)
        return super().node()

    def prompt(self) -> str:
        if self.phase.setup:
            return f"{self.phase.name}: `place` each unit, or take the suggestion with `auto`; then `end`."
        if self.step.kind == "combat" and self.has_volleys:
            return f"{self.phase.name}: declare each `attack`, then `end` to roll them all."
        is_due = any(isinstance(self.zone(id), Zone) for id in self.forces.friends_at(POOL, self.phase.side))
        verbs = word_tasks(verb for verb in self.phase.verbs if verb != "place" or is_due)
        return f"{self.phase.name}: {verbs}, then `end`." if verbs else f"{self.phase.name}: `end`."

    def check_verb(self, verb: str) -> None:
        if not self.fire_asked:
            super().check_verb(verb)
        elif verb not in ("support", "hold"):
            raise Illegal(
                self.cite("sequence"), "the guns must be settled first", "Give `support` or `hold`."
            )

    def place(self, units: Sequence[str], hex: Hex) -> None:
        if self.phase.setup:
            super().place(units, hex)
        else:
            reinforcements.enter(self, units, hex)

    def obey_move(self, side: str, rest: str) -> str:
        names, hexes = split_destination(rest)
        movement.check_stops(self, self.own_units(side, names), parse_hexes(self.grid, hexes))
        return super().obey_move(side, rest)

    def obey_exit(self, side: str, rest: str) -> str:
        names, clauses = split_clauses(rest, "via", "by", "at", "to")
        via = [hex for text in clauses.values() for hex in parse_hexes(self.grid, text)]
        move = movement.plan_exit(self, self.own_units(side, names), via)
        movement.leave(self, move)
        return movement.exit_option(move).order

    def _read_overrun(self, side: str, text: str) -> Overrun:
        target, clauses = split_clauses(text, "with", "via")
        via = parse_hexes(self.grid, clauses["via"]) if "via" in clauses else []
        units = self.own_units(side, clauses.get("with", ""))
        return DataOverruns(self, self.combat).plan(parse_hex(self.grid, target), units, via)

    def obey_overrun(self, side: str, rest: str) -> str:
        overrun = self._read_overrun(side, rest)
        odds = self.combat.work_out_odds(overrun.lineup)
        if odds.ban:
            raise odds.ban.error(f"{odds.target} cannot be overrun")
        self.make_move(overrun.move)
        self.combat.commit(overrun.lineup, odds)
        return overrun.option().order

    def obey_support(self, side: str, rest: str) -> str:
        attack, guns = self.fire_asked, self.own_units(side, rest)
        assert attack, "`check_verb` allows it at no other time"
        self.combat.add_fire(attack, guns)
        return for_units("support", guns).order

    def obey_hold(self, side: str, rest: str) -> str:
        if not rest and (attack := self.fire_asked):
            self.combat.add_fire(attack, ())
            return "hold"
        return super().obey_hold(side, rest)

    def obey_replace(self, side: str, rest: str) -> str:
        name, clauses = split_clauses(rest, "at")
        id = self.one_unit(side, name, on_map=False)
        if "at" not in clauses and not self.forces.is_on_map(id) and not replacements.unit_ban(self, id):
            raise Unreadable(f"the order does not say where {id} is rebuilt")
        hex = parse_hex(self.grid, clauses["at"]) if "at" in clauses else self.forces.place(id)
        return replacements.replace(self, id, hex)

    def obey_declare(self, side: str, rest: str) -> str:
        return declared.obey(self, rest)

    def drag(self, units: Sequence[str], path: Sequence[str]) -> str:
        names, hexes = ", ".join(units), [place for place in path if place in self.grid.cells]
        if path[-1] == EXITED and not self.results.asked:
            return f"exit {names}" + (f" via {' '.join(hexes)}" if hexes else "")
        if "replace" in self.phase.verbs and hexes:
            return f"replace {names} at {hexes[-1]}"
        return super().drag(units, path)

    # Help for the player

    def suggest(self, enclosure: Enclosure) -> str:
        return self._fire_options()[0].order if self.fire_asked else player.next_order(self)

    def _fire_options(self) -> list[Option]:
        assert self.fire_asked
        guns = artillery.defensive_guns(self, self.fire_asked)
        most = guns[: self.get(Artillery.most, self.enemy(self.phase.side))]
        parties = (for_units("support", party) for party in (most, *([id] for id in guns)))
        return [*dict.fromkeys(parties), Option("hold")]

    def options(self, about: str = "") -> list[Option]:
        return self._fire_options() if self.fire_asked else super().options(about)

    def options_for(self, units: Sequence[str]) -> Iterator[Option]:
        if not (attack := self.fire_asked):
            yield from super().options_for(units)
        elif not artillery.number_ban(self, self.forces.side(units[0]), units):
            is_able = set(units) <= set(artillery.defensive_guns(self, attack))
            yield from [for_units("support", units)] if is_able else ()

    def waiting_ban(self, units: Sequence[str]) -> Ban | None:
        pending = self.results.asked
        is_asked = pending and not self.state.outcome and set(units) <= set(pending.units)
        return None if is_asked else super().waiting_ban(units)

    def idle_ban(self, units: Sequence[str]) -> Ban:
        if self.fire_asked:
            return Ban(self.cite("artillery"), "it cannot fire in defence against this attack")
        if not self.results.asked and "replace" in self.phase.verbs:
            return replacements.unit_ban(self, units[0]) or Ban(
                self.cite("replacements"), "no hex is open to it"
            )
        if not self.results.asked and "move" in self.phase.verbs and all(map(self.forces.is_on_map, units)):
            apart = Ban(self.cite("movement"), "they are not in one hex")
            return immobile_ban(self, units) if self.is_stack(units) else apart
        return super().idle_ban(units)

    def work_out_odds(self, text: str) -> Odds:
        verb, _, rest = text.strip().partition(" ")
        if fold(verb) == "overrun":
            return self.combat.answer(self._read_overrun(self.phase.side, rest).lineup)
        return super().work_out_odds(text)

    def menus(self) -> Iterable[Menu]:
        menus = (*super().menus(), *generate_declarations(self))
        return naming_hold(menus, "Hold fire") if self.fire_asked else menus

    def areas(self) -> list[Area]:
        return [it for it in super().areas() if it.kind != "supply" or self.needs_supply(it.side)]

    def features(self, place: str) -> list[Feature]:
        has_supply = any(map(self.needs_supply, self.sides))
        return [
            it for it in super().features(place) if has_supply or (it.kind, it.id) != ("status", "supply")
        ]

    def command_ranges(self) -> Iterable[Area]:
        return (*display.exits(self), *display.paths(self))

    def hex_status(self, hex: Hex) -> Iterable[Feature]:
        return display.hex_status(self, hex)

    def marks(self) -> Sequence[Mark]:
        return display.marks(self)

    def tracks(self) -> dict[str, str]:
        return display.tracks(self)

    def facts(self) -> dict[str, str]:
        return display.facts(self)
