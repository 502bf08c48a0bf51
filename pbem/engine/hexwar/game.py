"""The base of every hex game: the sequence of play, and the orders that all of them share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

from pbem.engine.enclosure import Enclosure
from pbem.engine.grid import Hex
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.areas import generate_areas, generate_features, generate_zones
from pbem.engine.hexwar.combat import Combat
from pbem.engine.hexwar.movement import Move, immobile_ban, plan_move
from pbem.engine.hexwar.options import Listing
from pbem.engine.hexwar.paths import show_mp
from pbem.engine.hexwar.pending import ANSWERS, ResultQueue
from pbem.engine.hexwar.rules import H, HexRules
from pbem.engine.hexwar.spelling import placed_at
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.hexwar.verbs import COMMON_POLICIES, naming_hold, word_tasks
from pbem.engine.nodes import Chance, Decision, Event, Menu, Node, Option, Roll
from pbem.engine.odds import Odds
from pbem.engine.orders import (
    Ban,
    Illegal,
    Unreadable,
    fold,
    parse_hex,
    parse_hexes,
    split_clauses,
    split_list,
)
from pbem.engine.position import Mark, Position
from pbem.engine.queries import Area, Detail, Feature, PendingChoice
from pbem.engine.wording import listed


class HexGame(HexRules[H]):
    """A game supplies `phases`, the hooks of `HexRules`, and a method `obey_VERB` for each verb of its own.

    In each phase `begin_phase` runs; its side gives orders until `end`, unless `can_act` finds nothing to do;
    whenever `rolls` asks for dice they go to `resolve`; results are carried out; and `finish_phase` runs.
    """

    policies = COMMON_POLICIES
    dice_verbs: ClassVar[tuple[str, ...]] = ("attack", "overrun")
    listing: ClassVar[type[Listing[Any]]] = Listing
    combat: Combat[Any]

    def restored(self) -> None:
        super().restored()
        self.results = self.result_queue()

    def result_queue(self) -> ResultQueue:
        return ResultQueue(self)

    # What a game adds

    def begin_phase(self) -> None:
        """Do what happens by itself as a phase begins. Setting `state.outcome` ends the game."""

    def finish_phase(self) -> None:
        """Do what happens by itself once a phase's orders, dice and results are all done."""

    def can_act(self) -> bool:
        """Whether a phase that has just begun offers its side anything. If not, nobody is asked."""
        return next(self.generate_options(), None) is not None

    def unfinished(self) -> Ban | None:
        """Why the phase may not be ended yet."""
        waiting = self.unplaced() if self.phase.setup else ()
        if not waiting:
            return None
        names = listed([*waiting[:5], f"{len(waiting) - 5} more"] if len(waiting) > 5 else waiting)
        return Ban(self.cite("set-up"), f"{names} must still be placed", "`auto` places all that are left.")

    def rolls(self) -> Sequence[Roll]:
        """The dice that are needed now, if any. Cheap, and changes nothing."""
        return ()

    def prompt(self) -> str:
        return f"{self.phase.name}: {word_tasks(self.phase.verbs)}, then `end`."

    def menus(self) -> Iterable[Menu]:
        pending = self.results.asked
        return naming_hold(super().menus(), f"Hold: no {pending.kind}") if pending else super().menus()

    def generate_options(self, unit: str = "", hex: Hex = "") -> Iterator[Option]:
        """The phase's legal orders other than `end`: all for a unit or a hex, or else a few for each unit."""
        return iter(self.listing(self, self.combat, unit, hex))

    def command_ranges(self) -> Iterable[Area]:
        return ()

    def hex_status(self, hex: Hex) -> Iterable[Feature]:
        """What the game's own rules use in a hex, that no marker or area shows."""
        return ()

    def marks(self) -> Sequence[Mark]:
        return ()

    def tracks(self) -> dict[str, str]:
        return {}

    def facts(self) -> dict[str, str]:
        return {}

    # The sequence of play

    def node(self) -> Node:
        if self.state.outcome:
            return self.worded(self.state.outcome)
        if pending := self.results.asked:
            return Decision(pending.side, self.results.prompt(pending))
        if rolls := self.rolls():
            return Chance(tuple(rolls))
        return Decision(self.phase.side, self.prompt())

    def start(self, seats: Sequence[str] | None = None) -> tuple[Event, ...]:
        self._events = []
        self.state = self.initial_state(list(seats or (side.id for side in self.pack.sides)))
        self.restored()
        self.enter_phase(self.state.phase)
        self.proceed()
        return tuple(self._events)

    def proceed(self) -> None:
        while not self.state.outcome:
            self.results.settle()
            if self.state.outcome or self.state.pending or self.is_waiting():
                return
            self.finish_phase()
            if not self.state.outcome:
                self.enter_phase(self.state.phase + 1)

    def is_waiting(self) -> bool:
        """Whether the phase still needs orders or dice. It may take forced steps to find out."""
        return not self.state.ended or bool(self.rolls())

    def enter_phase(self, index: int) -> None:
        """Begin a phase; the one after the last is the first of the next turn."""
        state, first = self.state, self._first_phase
        state.phase = index if index < len(self.phases) else first
        state.moved, state.fought, state.ended = [], [], False
        if state.phase == first:
            state.turn += 1
            state.passing = []
            self.report("turn", f"{self.turn_name()} begins.")
        self.begin_phase()
        phase = self.phase
        is_passed = phase.side in state.passing and not phase.interrupts and not self.unfinished()
        state.ended = bool(state.outcome) or not phase.verbs or is_passed or not self.can_act()
        if not state.ended:
            self.report("phase", f"{phase.name}.", phase.side)

    @cached_property
    def _first_phase(self) -> int:
        """Of a turn."""
        return sum(phase.setup for phase in self.phases)

    def turn_name(self) -> str:
        return f"Turn {self.state.turn}" if self.state.turn else "Set-up"

    def position(self) -> Position:
        turn = str(self.state.turn) if self.state.turn else "Set-up"
        phase = "Game over" if self.state.outcome else self.phase.name
        return Position(turn, phase, self.forces.pieces(), tuple(self.marks()), self.tracks(), self.facts())

    # Orders

    def obey(self, side: str, verb: str, rest: str, enclosure: Enclosure) -> str:
        self.check_verb(verb)
        method: Callable[[str, str], str] = getattr(self, f"obey_{verb}")
        return method(side, rest)

    def check_verb(self, verb: str) -> None:
        """Refuse an order that has no place at this point of the turn."""
        if pending := self.results.asked:
            if verb not in ANSWERS[pending.kind]:
                raise self.results.first_ban(pending).error()
        elif verb != "end" and verb not in self.phase.verbs:
            later = (
                p for p in self.phases[self.state.phase :] if p.side == self.phase.side and verb in p.verbs
            )
            fix = next((f"`end` each phase until the {phase.name}." for phase in later), self.prompt())
            raise Illegal(self.cite("sequence"), f"`{verb}` is not an order for the {self.phase.name}", fix)

    def obey_end(self, side: str, rest: str) -> str:
        if pending := self.results.asked:
            return self.results.hold(pending)
        phase = self.phase
        word = fold(rest).removesuffix("phase").strip()
        if (
            word != "turn"
            and not phase.id.startswith(word)
            and word != fold(phase.name).removesuffix(" phase")
        ):
            fix = f"A phase with nothing to do ends by itself. To end this one: end {phase.id}"
            raise Illegal(self.cite("sequence"), f"this is the {phase.name}, not {rest[:40]!r}", fix)
        if ban := self.unfinished():
            raise ban.error(f"the {phase.name} cannot end")
        self.state.ended = True
        if word == "turn" and not phase.interrupts and not phase.setup:
            self.state.passing.append(side)
            return "end turn"
        return f"end {phase.id}"

    def obey_place(self, side: str, rest: str) -> str:
        names, place = split_destination(rest)
        units, hex = self.own_units(side, names, on_map=False), parse_hex(self.grid, place)
        if ban := self.placing_ban(units, hex):
            raise ban.error(f"{listed(units)} cannot be placed in {hex}")
        self.place(units, hex)
        return placed_at("place", units, hex).order

    def place(self, units: Sequence[str], hex: Hex) -> None:
        """Carry out a legal `place`."""
        placing.place(self, units, hex)

    def auto_orders(self, side: str, enclosure: Enclosure) -> Iterable[str]:
        self.check_verb("auto")
        steps = placing.suggest_steps(self, self.unplaced())
        return [placed_at("place", units, hex).order for hex, units in steps]

    def obey_auto(self, side: str, rest: str) -> str:
        """Format 1 signs this bare, so what it does there can never change."""
        refuse_more("auto", rest)
        for hex, units in placing.suggest_places(self, self.unplaced()).items():
            placing.place(self, units, hex)
        return "auto"

    def obey_move(self, side: str, rest: str) -> str:
        names, hexes = split_destination(rest)
        move = plan_move(self, self.own_units(side, names), parse_hexes(self.grid, hexes))
        self.make_move(move)
        return move.order

    def make_move(self, move: Move) -> None:
        self.state.moved += move.units
        if move.goes_anywhere:
            self.relocate("move", move.units, move.path, f" ({show_mp(move.cost)})")

    def obey_attack(self, side: str, rest: str) -> str:
        return self.combat.declare(self.combat.read_attack(side, rest))

    def obey_lose(self, side: str, rest: str) -> str:
        return self.results.lose(self._asked(), self.losers(side, rest))

    def losers(self, side: str, text: str, *, on_map: bool = True) -> list[str]:
        """The units named to take losses. One that is named twice loses two steps."""
        return [id for name in split_list(text) or [""] for id in self.own_units(side, name, on_map=on_map)]

    def obey_retreat(self, side: str, rest: str) -> str:
        names, hexes = split_destination(rest)
        units = self.own_units(side, names) if names else []
        return self.results.retreat(self._asked(), units, parse_hexes(self.grid, hexes))

    def obey_advance(self, side: str, rest: str) -> str:
        names, clauses = split_clauses(rest, "to", "into")
        hexes = [hex for text in clauses.values() for hex in parse_hexes(self.grid, text)]
        return self.results.advance(self._asked(), self.own_units(side, names), hexes)

    def obey_hold(self, side: str, rest: str) -> str:
        refuse_more("hold", rest)
        return self.results.hold(self._asked())

    def _asked(self) -> PendingResult:
        if pending := self.results.asked:
            return pending
        raise Illegal(self.cite("sequence"), "no combat result is waiting to be carried out", self.prompt())

    # Help for the player

    def barred_verbs(self, side: str) -> set[str]:
        own = {verb for phase in self.phases if phase.side == side for verb in phase.verbs}
        return {verb for phase in self.phases for verb in phase.verbs}.difference(own, *ANSWERS.values())

    def options(self, about: str = "") -> list[Option]:
        if not isinstance(self.node(), Decision):
            return []
        if pending := self.results.asked:
            return self.results.options(pending)
        ending = [] if self.unfinished() else [Option(f"end {self.phase.id}")]
        if not about:
            return [*self.generate_options(), *ending]
        if hex := self.grid.find(about):
            own = self.forces.friends_at(hex, self.phase.side)
            found = [o for id in own for o in self.generate_options(unit=id)] or [
                *self.generate_options(hex=hex)
            ]
        else:
            units = self.own_units(self.phase.side, about, on_map=False)
            found = [option for id in units for option in self.generate_options(unit=id)]
        return list(dict.fromkeys(found))

    def options_for(self, units: Sequence[str]) -> Iterator[Option]:
        if pending := self.results.asked:
            yield from self.results.options_for(pending, units)
            return
        listing = self.listing(self, self.combat)
        options = listing.for_stack(units) if len(units) > 1 else self.generate_options(unit=units[0])
        yield from (it for it in options if set(units) <= set(it.units) and it.verb != "attack")
        yield from listing.unlisted(units)
        if "attack" in self.phase.verbs and self._are_in_play(units):
            yield from (attack for attack in self.combat.attacks_by(units) if isinstance(attack, Option))

    def details(self, option: Option) -> Iterator[Detail]:
        return self.listing(self, self.combat).details(option)

    def waiting_ban(self, units: Sequence[str]) -> Ban | None:
        present = {piece.unit for piece in self.position().pieces}
        if not present.issuperset(units):
            return Ban(self.cite("set-up"), "it is not in this scenario")
        return super().waiting_ban(units)

    def idle_ban(self, units: Sequence[str]) -> Ban:
        verbs = self.phase.verbs
        if pending := self.results.asked:
            return self.results.idle_ban(pending, units)
        if "attack" in verbs and self._are_in_play(units):
            return self.combat.idle_ban(units)
        if "move" in verbs and all(map(self.forces.is_on_map, units)):
            apart = Ban(self.cite("movement"), "they are not in one hex")
            return immobile_ban(self, units) if self.is_stack(units) else apart
        if "place" in verbs:
            bans = (zone for id in units if isinstance(zone := self.zone(id), Ban))
            return next(bans, Ban(self.cite("set-up"), "no hex where it may be placed is open"))
        if "move" in verbs and self._are_in_play(units):
            return Ban(self.cite("movement"), "it is not on the map")
        return Ban(self.cite("sequence"), f"it can be given no order in the {self.phase.name}", self.prompt())

    def _are_in_play(self, units: Sequence[str]) -> bool:
        """Whether they are among `forces`, on the map or in a box. A game may keep other arms apart."""
        return all(id in self.forces.counters for id in units)

    def work_out_odds(self, text: str) -> Odds:
        verb, _, rest = text.strip().partition(" ")
        return self.combat.answer(self.combat.read_question(rest if fold(verb) == "attack" else text))

    def word_odds(self, odds: Odds) -> list[str]:
        return self.combat.word_odds(odds)

    def pending_choice(self) -> PendingChoice | None:
        pending = self.results.asked
        return self.results.choice(pending) if pending and not self.state.outcome else None

    def areas(self) -> list[Area]:
        is_placing = "place" in self.phase.verbs and not self.state.outcome
        units = (piece.unit for piece in self.position().pieces) if is_placing else ()
        waiting = [id for id in units if self.pack.unit[id].side == self.phase.side]
        return [*generate_areas(self), *self.command_ranges(), *generate_zones(self, waiting)]

    def features(self, place: str) -> list[Feature]:
        if place not in self.grid.cells:
            return []
        areas = [*generate_areas(self), *self.command_ranges()]
        return [*generate_features(self, place, areas, self.marks()), *self.hex_status(place)]

    def drag(self, units: Sequence[str], path: Sequence[str]) -> str:
        names, pending = ", ".join(units), self.results.asked
        hexes = [place for place in path if place in self.grid.cells]
        if pending and pending.kind == "lose" and path[-1] not in hexes:
            return f"lose {names}"
        if path[-1] not in hexes:
            raise Illegal("", f"{listed(units)} cannot be taken off the map now", "Undo that move.")
        if pending and pending.kind != "lose":
            return f"{pending.kind} {names} to {' '.join(hexes)}"
        if self.phase.setup or not all(map(self.forces.is_on_map, units)) or self.phase.verbs == ("place",):
            return f"place {names} at {hexes[-1]}"
        return f"move {names} to {' '.join(hexes)}"

    def breaches(self) -> list[str]:
        faults = []
        for id, counter in self.forces.counters.items():
            if not self.forces.is_on_map(id):
                continue
            if not 0 <= counter.losses < self.forces.unit[id].steps:
                faults.append(f"{id} is on the map with {counter.losses} steps lost.")
            if id not in self.forces.at(counter.place):
                faults.append(f"{id} is missing from the stack in {counter.place}.")
            if self.forces.enemies_at(counter.place, self.forces.side(id)):
                faults.append(f"{id} shares {counter.place} with the enemy.")
        return faults


def split_destination(text: str) -> tuple[str, str]:
    """Cut `A, B to 47.05` into the units and the hexes. Any of the usual little words may join them."""
    names, clauses = split_clauses(text, "to", "at", "in", "into", "via")
    if not clauses:
        raise Unreadable("the order does not say where")
    via = [clauses.pop("via")] if "via" in clauses else []
    return names, " ".join([*via, *clauses.values()])


def refuse_more(verb: str, rest: str) -> None:
    if rest:
        raise Unreadable(f"nothing may follow `{verb}`, and {rest[:40]!r} does")
