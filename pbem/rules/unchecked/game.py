"""The move passes back and forth, and whoever holds it may do anything. Only dice and seals are enforced."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from pbem.engine.attachments import Attachments
from pbem.engine.enclosure import Enclosure
from pbem.engine.facing import facings
from pbem.engine.game import Game
from pbem.engine.nodes import Chance, Decision, Dice, Menu, Node, Option, Rule, Verb
from pbem.engine.orders import Illegal, Unreadable, fold, parse_number
from pbem.engine.pack import Pack
from pbem.engine.position import Position
from pbem.next_steps import Action
from pbem.rules import is_in_words, is_on_foreign_module
from pbem.rules.unchecked.cards import CARDS, cards_order, needs_exchange
from pbem.rules.unchecked.counters import ELIMINATED, Counters, setup_faults
from pbem.rules.unchecked.dice import Draw, Requests, Throw, parse_draw, parse_throw
from pbem.rules.unchecked.format1 import FORMAT_1
from pbem.rules.unchecked.state import Lying, NewModule, UncheckedState, module_of

if TYPE_CHECKING:
    from pbem.rules.unchecked.logs import LogReader

MOST_SEALED = 200
LONGEST_NAME = 60

LOG = "log"
"""The order that carries a VASSAL log, which must begin where the last one ended."""
SAVE = "save"
"""The order that carries a VASSAL saved game: a new position, with no steps that lead to it."""
INTERRUPT = "interrupt"

_BEGINNINGS = {
    "exact": " that begins where the game stood",
    "pieces only": " whose pieces begin where the game stood",
    "differs": " that does NOT begin just where the game stood",
    "unknown": "",
}


class Unchecked(Game[UncheckedState]):
    state_type = UncheckedState
    format_1 = FORMAT_1
    choices = ()
    rules = (
        Rule("dice", "Dice and draws are fixed after their purpose is signed, and by neither player alone."),
        Rule("seals", "A sealed note is hidden until it is revealed, and cannot be changed."),
        Rule("logs", "A VASSAL log begins where the last one ended."),
        Rule("game", "Every rule of the game itself: moves are signed, and not checked.", "declared"),
    )
    verbs = (
        Verb("move", "move UNITS to PLACE [PLACE...]", "Move counters to a hex or a box.", (), ("place",)),
        Verb("lose", "lose UNITS", "Take a step from each.", (Menu("Lose a step", "lose {units}"),)),
        Verb(
            "restore", "restore UNITS", "Give each a step back.", (Menu("Restore a step", "restore {units}"),)
        ),
        Verb(
            "face",
            "face UNITS DIRECTION",
            "Turn counters, in a game with facing.",
            (Menu("Turn right, Turn left", "face {units} {facing}"),),
        ),
        Verb("eliminate", "eliminate UNITS", "Take off the map.", (Menu("Eliminate", "eliminate {units}"),)),
        Verb(
            "mark",
            "mark MARKER on UNIT | at HEX",
            "Place a marker.",
            (Menu("Add a marker", "mark {text} on {units}"),),
        ),
        Verb(
            "unmark",
            "unmark MARKER on UNIT | at HEX",
            "Remove a marker.",
            (Menu("Remove a marker", "unmark {text} on {units}"),),
        ),
        Verb("roll", "roll DICE: PURPOSE", "Ask for fair dice.", (Menu("Fair roll", "roll {text}"),)),
        Verb(
            "draw",
            "draw [N] from A, B, C: PURPOSE",
            "Ask for a blind draw from a list.",
            (Menu("Blind draw", "draw {text}"),),
        ),
        Verb("seal", "seal NAME: TEXT", "Commit to a note that stays hidden."),
        Verb("reveal", "reveal NAME", "Open a sealed note.", (Menu("Reveal a note", "reveal {text}"),)),
        Verb("say", "say TEXT", "Put a remark on the record.", (Menu("Remark", "say {text}"),)),
        Verb("wait", "wait", "Get the dice asked for, and keep the move.", (Menu("Wait for dice", "wait"),)),
        Verb("end", "end", "Get any dice asked for, and pass the move.", (Menu("End turn", "end"),)),
        Verb(CARDS, CARDS, "What is signed for an act with cards."),
        Verb(LOG, LOG, "What is signed when a VASSAL log is played on an existing module."),
        Verb(SAVE, SAVE, "What is signed when a saved game is played on an existing module."),
        Verb(INTERRUPT, "interrupt STEP", "On an existing module, undo the opponent's move after that step."),
    )
    _reader: "tuple[NewModule | None, LogReader] | None" = None

    def initial_state(self, seats: list[str]) -> UncheckedState:
        first = self.scenario.data.get("first")
        if is_on_foreign_module(self.pack) and not self.edition.is_format_1:
            first = self.pack.sides[0].id
        listed = self.scenario.data.get("pieces") if self.edition.is_format_1 else None
        pieces = msgspec.convert(listed, list[Lying] | None)
        return UncheckedState(seats=seats, mover=str(first) if first in seats else seats[0], pieces=pieces)

    @property
    def logs(self) -> "LogReader":
        from pbem.rules.unchecked.format1_logs import WholeReader
        from pbem.rules.unchecked.logs import DeltaReader
        from pbem.rules.unchecked.versions import terms_after

        moved = self.state.module
        if self._reader is None or self._reader[0] != moved:
            module = module_of(self.pack)
            if module is None:
                raise Illegal("logs", "this match is not played on an existing VASSAL module")
            reader = WholeReader if self.edition.is_format_1 else DeltaReader
            self._reader = moved, reader(terms_after(module, moved), self.scenario, self.attachments)
        return self._reader[1]

    def restored(self) -> None:
        if self.edition.is_format_1:
            self.state.check_format_1()
        self.counters = Counters(self.pack, self.scenario, self.state)
        self._requests = Requests(self.state.requests, is_format_1=self.edition.is_format_1)

    def node(self) -> Node:
        state = self.state
        if state.then:
            return Chance(tuple(roll for request in self._requests for roll in request.rolls(state.mover)))
        if is_in_words(self.pack):
            how = "Say your moves in words"
        else:
            how = "Log your moves in VASSAL" if is_on_foreign_module(self.pack) else "Make your moves"
        return Decision(state.mover, f"{how}, ask for any dice, then send. The rules are not checked.")

    def obey(self, side: str, verb: str, rest: str, enclosure: Enclosure) -> str:
        if enclosure.attachment and verb not in (LOG, SAVE):
            raise Illegal("", f"a `{verb}` order carries no file")
        if enclosure.has_cards or verb == CARDS:
            return cards_order(verb, rest, enclosure)
        if needs_exchange(verb, rest, enclosure) and not self.edition.is_format_1:
            return f"{self._finish(side, verb, for_cards=True)} {CARDS}"
        if rest and verb in (LOG, SAVE, "wait", "end") and (verb, fold(rest)) != ("end", "turn"):
            raise Unreadable(f"nothing follows `{verb}`")
        match verb:
            case "roll":
                return self._ask(side, parse_throw(rest))
            case "draw":
                return self._ask(side, parse_draw(rest))
            case "seal":
                return self._seal(side, rest, enclosure)
            case "reveal":
                return self._reveal(side, rest, enclosure)
            case "say":
                return self._say(side, rest)
            case "wait" | "end":
                return self._finish(side, verb)
            case "log" | "save":
                return self._attach(side, verb, enclosure)
            case "interrupt":
                return self._interrupt(side, rest)
        return self._handle_counters(side, verb, rest)

    def resolve(self, dice: Sequence[Dice]) -> None:
        state = self.state
        left = iter(dice)
        for request in self._requests:
            own = [next(left) for _ in request.rolls(state.mover)]
            does = "rolls" if isinstance(request, Throw) else "draws"
            text = f"{self.pack.side_name(state.mover)} {does} {request.title}: {request.outcome(own)}."
            self.report("roll", text, state.mover, dice=tuple(face for faces in own for face in faces))
        state.has_rolled |= bool(state.files_in_a_row and state.requests)
        self._pass_to(state.then)
        self._requests.clear()
        state.then = ""

    def proceed(self) -> None:
        """Nothing is ever forced."""

    def position(self) -> Position:
        state = self.state
        facts = {"Rules": "not checked"}
        if not self.edition.is_format_1 and (module := state.module or module_of(self.pack)):
            files = (module, *(module.extensions or ()))
            facts["Module"] = " with ".join(f"{file.title} (SHA-256 {file.sha256[:12]})" for file in files)
        if state.requests:
            facts["Dice asked for"] = "; ".join(request.title for request in self._requests)
        for side, notes in state.sealed.items():
            facts[f"Sealed by {self.pack.side_name(side)}"] = ", ".join(notes)
        phase = f"{self.pack.side_name(state.mover)} to move"
        return Position(str(state.turn), phase, self.counters.pieces(), self.counters.marks(), facts=facts)

    def options(self, about: str = "") -> list[Option]:
        state = self.state
        if about:
            return self._unit_options(about)
        options = [Option("end", "pass the move")]
        if state.requests:
            options.append(Option("wait", "get the dice and keep the move"))
        return options + [Option(f"reveal {name}") for name in state.sealed.get(state.mover, ())]

    def suggest(self, enclosure: Enclosure) -> str:
        return "end"

    def closing_order(self) -> str:
        return "end"

    def drag(self, units: Sequence[str], path: Sequence[str]) -> str:
        return f"move {', '.join(units)} to {' '.join(path)}"

    @classmethod
    def pack_faults(cls, pack: Pack) -> list[str]:
        if module := module_of(pack):
            from pbem.rules.unchecked.logs import DeltaReader

            readers = (DeltaReader(module, scenario, Attachments()) for scenario in pack.scenarios)
            return [fault for reader in readers for fault in reader.faults()]
        sides = [side.id for side in pack.sides]
        return [fault for scenario in pack.scenarios for fault in setup_faults(pack, scenario)] + [
            f"scenario {scenario.id}: `first` must be one of {', '.join(sides)}"
            for scenario in pack.scenarios
            if "first" in scenario.data and scenario.data["first"] not in sides
        ]

    def _ask(self, side: str, request: Throw | Draw) -> str:
        self._requests.add(request)
        self.report("request", f"{self.pack.side_name(side)} asks for {request.title}.", side)
        return request.order

    def _finish(self, side: str, verb: str, *, for_cards: bool = False) -> str:
        state = self.state
        if verb == "wait" and not (state.requests or for_cards):
            raise Illegal(
                "dice", "no dice have been asked for", "Ask with `roll`, or pass the move with `end`."
            )
        following = side if verb == "wait" else next(seat for seat in state.seats if seat != side)
        if state.requests or for_cards:
            state.then = following
        else:
            self._pass_to(following)
        return verb

    def _pass_to(self, side: str) -> None:
        if side != self.state.mover:
            if side == self.state.last_author:
                self.state.close_to_interruption()
            self.state.mover = side
            self.state.turn += 1
            self.report("phase", f"The move passes to {self.pack.side_name(side)}.", side)

    def _seal(self, side: str, rest: str, enclosure: Enclosure) -> str:
        name, _, text = (part.strip() for part in rest.partition(":"))
        if not re.fullmatch(rf"[\w.#/' -]{{1,{LONGEST_NAME}}}", name):
            raise Unreadable(
                f"a note's name is 1 to {LONGEST_NAME} letters, digits, spaces, dots or dashes",
                "Both players see the name; only the text after the colon is hidden.",
            )
        if self._note_named(side, name):
            raise Illegal("seals", f"{name!r} is sealed already", "Reveal it first, or use another name.")
        if len(self.state.sealed.get(side, ())) >= MOST_SEALED:
            raise Illegal("seals", f"{MOST_SEALED} notes are sealed already", "Reveal some first.")
        enclosure.seal(note_item(self.state.notes + 1), text or None)
        self.state.notes += 1
        self.state.sealed.setdefault(side, {})[name] = self.state.notes
        self.report("seal", f"{self.pack.side_name(side)} seals a note: {name}.", side)
        return f"seal {name}"

    def _reveal(self, side: str, asked: str, enclosure: Enclosure) -> str:
        notes = self.state.sealed.get(side, {})
        name = self._note_named(side, asked)
        if not name:
            held = f"You have sealed: {', '.join(notes)}." if notes else "You have no sealed note."
            raise Illegal("seals", f"nothing is sealed as {asked[:LONGEST_NAME]!r}", held)
        text = enclosure.open(note_item(notes[name]))
        del notes[name]
        if not notes:
            del self.state.sealed[side]
        self.report("reveal", f"{self.pack.side_name(side)} reveals {name}: {' '.join(text.split())}", side)
        return f"reveal {name}"

    def _note_named(self, side: str, asked: str) -> str:
        return next((name for name in self.state.sealed.get(side, ()) if fold(name) == fold(asked)), "")

    def _say(self, side: str, text: str) -> str:
        if not text:
            raise Unreadable("the order says nothing")
        self.report("remark", f"{self.pack.side_name(side)} says: {text}", side, declared=True)
        return f"say {text}"

    def _attach(self, side: str, verb: str, enclosure: Enclosure) -> str:
        logs, state = self.logs, self.state
        if not enclosure.attachment:
            raise Illegal("logs", "the order carries no VASSAL file", Action.PLAY_LOG("Give one."))
        reading = logs.read(enclosure.attachment, state, side, stepped=verb == LOG)
        what = f"a log{_BEGINNINGS[reading.continuity]}" if verb == LOG else "a saved game, with no steps"
        text = f"{self.pack.side_name(side)} plays {what}. Pieces masked in it are not secret."
        self.report(LOG, text, side, declared=True)
        self._events += reading.events
        return verb

    def _interrupt(self, side: str, text: str) -> str:
        step = parse_number(text, "the number of a step", 1, 10**6)
        author, has_rolled = self.pack.side_name(self.state.last_author), self.state.has_rolled
        steps = self.logs.interrupt(self.state, side, step)
        who = self.pack.side_name(side)
        text = f"{who} interrupts {author}'s move after step {step:,} of {steps:,}. The rest is undone."
        self.report(INTERRUPT, text, side, declared=True)
        if has_rolled:
            text = f"{who} could already see the dice of that move. They stay on the record."
            self.report("warning", text, side, declared=True)
        return f"{INTERRUPT} {step}"

    def _handle_counters(self, side: str, verb: str, rest: str) -> str:
        self._check_has_counters()
        counters = self.counters
        order, event = {
            "move": counters.move,
            "lose": counters.lose,
            "restore": counters.restore,
            "face": counters.face,
            "eliminate": counters.eliminate,
            "mark": counters.mark,
            "unmark": counters.unmark,
        }[verb](side, rest)
        self._events.append(event)
        return order

    def _check_has_counters(self) -> None:
        if is_on_foreign_module(self.pack):
            raise Illegal("logs", "this match's pieces move in VASSAL", Action.PLAY_LOG("Give its log."))
        if is_in_words(self.pack):
            raise Illegal("", "this match is played in words, and has no counters", "Write it as `say TEXT`.")

    def _unit_options(self, about: str) -> list[Option]:
        self._check_has_counters()
        unit = self.counters.roster.find(about, self.state.mover).id
        verbs = [] if self.counters.place(unit) == ELIMINATED else ["lose", "eliminate"]
        verbs += ["restore"] if unit in self.state.losses else []
        moves = [Option(f"move {unit} to {box}", "or to any hex") for box in self.pack.boxes]
        turns = [Option(f"face {unit} {direction}") for direction in facings(self.pack) if "lose" in verbs]
        return [Option(f"{verb} {unit}") for verb in verbs] + moves + turns


def note_item(number: int) -> str:
    """Notes are numbered, so that a name can be used again once its note is open."""
    return f"note-{number}"
