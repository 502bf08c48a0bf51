"""The base of every hex game: the sequence of play, and the orders that all of them share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from pbem.engine.grid import Hex
from pbem.engine.hand import Hand
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.duties import ANSWERS, Duties
from pbem.engine.hexwar.factors import listed
from pbem.engine.hexwar.movement import Move, generate_moves, plan_move, sample_move
from pbem.engine.hexwar.paths import Ban, show_mp
from pbem.engine.hexwar.rules import H, HexRules
from pbem.engine.hexwar.state import UNPLACED, Duty
from pbem.engine.hexwar.verbs import COMMON_POLICIES
from pbem.engine.nodes import Chance, Decision, Event, Node, Option, Roll
from pbem.engine.orders import Illegal, Unreadable, fold, parse_hex, parse_hexes, split_clauses, split_list
from pbem.engine.position import Mark, Position


class HexGame(HexRules[H]):
    """A game supplies `phases`, the hooks of `HexRules`, and a method `obey_VERB` for each verb of its own.

    In each phase `begin_phase` runs; its side gives orders until `end`, unless `can_act` finds nothing to do;
    whenever `rolls` asks for dice they go to `resolve`; duties are carried out; and `finish_phase` runs.
    """

    policies = COMMON_POLICIES

    def restored(self) -> None:
        super().restored()
        self.duties = Duties(self)

    # What a game adds

    def begin_phase(self) -> None:
        """Do what happens by itself as a phase begins. Setting `state.outcome` ends the game."""

    def finish_phase(self) -> None:
        """Do what happens by itself once a phase's orders, dice and duties are all done."""

    def can_act(self) -> bool:
        """Whether a phase that has just begun offers its side anything. If not, nobody is asked."""
        return next(self.generate_options(), None) is not None

    def unfinished(self) -> Ban | None:
        """Why the phase may not be ended yet."""
        waiting = self.unplaced() if self.phase.setup else ()
        if not waiting:
            return None
        names = listed(waiting[:5] + [f"{len(waiting) - 5} more"] * (len(waiting) > 5))
        return Ban(self.cite("set-up"), f"{names} must still be placed", "`auto` places all that are left.")

    def rolls(self) -> Sequence[Roll]:
        """The dice that are needed now, if any. Cheap, and changes nothing."""
        return ()

    def prompt(self) -> str:
        verbs = ", ".join(f"`{verb}`" for verb in self.phase.verbs)
        return f"{self.phase.name}: {verbs}, then `end`."

    def generate_options(self, unit: str = "", hex: Hex = "") -> Iterator[Option]:
        """The phase's legal orders other than `end`: all for a unit or a hex, or else a few for each unit."""
        side, verbs = self.phase.side, self.phase.verbs
        if "auto" in verbs and not unit and not hex and self._has_suggestion():
            yield Option("auto", "the suggested set-up for all that is not yet placed")
        units = [unit] if unit else [id for id in self.forces.counters if self.forces.side(id) == side]
        for id in units:
            if "place" in verbs and (unit or not self.forces.is_on_map(id)):
                places = (place for place in placing.generate_places(self, id) if not hex or place == hex)
                yield from (Option(f"place {id} at {place}") for place in islice(places, None if unit else 1))
            if "move" in verbs and self.forces.is_on_map(id):
                yield from (
                    Option(m.order, show_mp(m.cost)) for m in self._moves_to_list(id, bool(unit), hex)
                )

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
        if duty := self.duties.asked:
            return Decision(duty.side, self.duties.prompt(duty))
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
            self.duties.settle()
            if self.state.outcome or self.state.duties or self.is_waiting():
                return
            self.finish_phase()
            if not self.state.outcome:
                self.enter_phase(self.state.phase + 1)

    def is_waiting(self) -> bool:
        """Whether the phase still needs orders or dice. It may take forced steps to find out."""
        return not self.state.ended or bool(self.rolls())

    def enter_phase(self, index: int) -> None:
        """Begin a phase; the one after the last is the first of the next turn."""
        state = self.state
        first = sum(phase.setup for phase in self.phases)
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

    def turn_name(self) -> str:
        return f"Turn {self.state.turn}" if self.state.turn else "Set-up"

    def position(self) -> Position:
        turn = str(self.state.turn) if self.state.turn else "Set-up"
        phase = "Game over" if self.state.outcome else self.phase.name
        return Position(turn, phase, self.forces.pieces(), tuple(self.marks()), self.tracks(), self.facts())

    # Orders

    def obey(self, side: str, verb: str, rest: str, hand: Hand) -> str:
        self.check_verb(verb)
        method: Callable[[str, str], str] = getattr(self, f"obey_{verb}")
        return method(side, rest)

    def check_verb(self, verb: str) -> None:
        """Refuse an order that has no place at this point of the turn."""
        rule = self.cite("sequence")
        if duty := self.duties.asked:
            if verb not in ANSWERS[duty.kind]:
                raise Illegal(
                    rule, f"the fight at {duty.hex} must be settled first", self.duties.prompt(duty)
                )
        elif verb != "end" and verb not in self.phase.verbs:
            later = (
                p for p in self.phases[self.state.phase :] if p.side == self.phase.side and verb in p.verbs
            )
            fix = next((f"`end` each phase until the {phase.name}." for phase in later), self.prompt())
            raise Illegal(rule, f"`{verb}` is not an order for the {self.phase.name}", fix)

    def obey_end(self, side: str, rest: str) -> str:
        if duty := self.duties.asked:
            return self.duties.hold(duty)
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
        self.check_placing(units, hex)
        placing.place(self, units, hex)
        return f"place {', '.join(units)} at {hex}"

    def check_placing(self, units: Sequence[str], hex: Hex) -> None:
        if ban := placing.placing_ban(self, units, hex):
            raise ban.error(f"{listed(units)} cannot be placed in {hex}")

    def auto_orders(self, side: str, hand: Hand) -> Iterable[str]:
        self.check_verb("auto")
        return [
            f"place {', '.join(units)} at {hex}"
            for hex, units in placing.suggest_steps(self, self.unplaced())
        ]

    def obey_auto(self, side: str, rest: str) -> str:
        """Format 1 signs this bare, so what it does there can never change."""
        refuse_more("auto", rest)
        for hex, units in placing.suggest_places(self, self.unplaced()).items():
            placing.place(self, units, hex)
        return "auto"

    def unplaced(self) -> list[str]:
        """The units that the side must place in this phase, and `auto` will."""
        waiting = self.forces.friends_at(UNPLACED, self.phase.side)
        return [id for id in waiting if not isinstance(self.zone(id), Ban)]

    def obey_move(self, side: str, rest: str) -> str:
        names, hexes = split_destination(rest)
        move = plan_move(self, self.own_units(side, names), parse_hexes(self.grid, hexes))
        self.make_move(move)
        return move.order

    def make_move(self, move: Move) -> None:
        self.state.moved += move.units
        if move.path[1:]:
            self.relocate("move", move.units, move.path, f" ({show_mp(move.cost)})")

    def obey_lose(self, side: str, rest: str) -> str:
        return self.duties.lose(self._duty(), self.losers(side, rest))

    def losers(self, side: str, text: str, *, on_map: bool = True) -> list[str]:
        """The units named to take losses. One that is named twice loses two steps."""
        return [id for name in split_list(text) or [""] for id in self.own_units(side, name, on_map=on_map)]

    def obey_retreat(self, side: str, rest: str) -> str:
        names, hexes = split_destination(rest)
        units = self.own_units(side, names) if names else []
        return self.duties.retreat(self._duty(), units, parse_hexes(self.grid, hexes))

    def obey_advance(self, side: str, rest: str) -> str:
        names, clauses = split_clauses(rest, "to", "into")
        hexes = [hex for text in clauses.values() for hex in parse_hexes(self.grid, text)]
        return self.duties.advance(self._duty(), self.own_units(side, names), hexes)

    def obey_hold(self, side: str, rest: str) -> str:
        refuse_more("hold", rest)
        return self.duties.hold(self._duty())

    def _duty(self) -> Duty:
        if duty := self.duties.asked:
            return duty
        raise Illegal(self.cite("sequence"), "no combat result is waiting to be carried out", self.prompt())

    # Help for the player

    def options(self, about: str = "") -> list[Option]:
        if not isinstance(self.node(), Decision):
            return []
        if duty := self.duties.asked:
            return self.duties.options(duty)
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

    def drag(self, units: Sequence[str], path: Sequence[str]) -> str:
        names, duty = ", ".join(units), self.duties.asked
        hexes = [place for place in path if place in self.grid.cells]
        if duty and duty.kind == "lose" and path[-1] not in hexes:
            return f"lose {names}"
        if path[-1] not in hexes:
            raise Illegal("", f"{listed(units)} cannot be taken off the map now", "Undo that move.")
        if duty and duty.kind != "lose":
            return f"{duty.kind} {names} to {' '.join(hexes)}"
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

    def _moves_to_list(self, id: str, is_full: bool, hex: Hex) -> Iterator[Move]:
        if hex:
            return (move for move in generate_moves(self, [id]) if move.path[-1] == hex)
        if is_full:
            return generate_moves(self, [id])
        # One step stands for all of a unit's moves. It varies, so that play from this list gets about.
        move = sample_move(self, id, self.state.turn + len(self.state.moved))
        return iter([move] if move else [])

    def _has_suggestion(self) -> bool:
        try:
            return bool(placing.suggest_places(self, self.unplaced()))
        except Illegal:
            return False


def split_destination(text: str) -> tuple[str, str]:
    """Cut `A, B to 47.05` into the units and the hexes. Any of the usual little words may join them."""
    names, clauses = split_clauses(text, "to", "at", "in", "into", "via")
    if not clauses:
        raise Unreadable("the order does not say where")
    return names, " ".join(clauses[word] for word in sorted(clauses, key=lambda word: word != "via"))


def refuse_more(verb: str, rest: str) -> None:
    if rest:
        raise Unreadable(f"nothing may follow `{verb}`, and {rest[:40]!r} does")
