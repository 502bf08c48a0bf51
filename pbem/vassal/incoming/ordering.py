"""Giving a player's intents to the game as orders, as far as they are legal."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, Protocol

from pbem.engine.enclosure import Enclosure
from pbem.engine.game import Game
from pbem.engine.nodes import Applied
from pbem.engine.orders import BadOrder, Illegal
from pbem.engine.wording import listed
from pbem.vassal.incoming.intents import Intent, ends_phase
from pbem.vassal.incoming.losses import TakenSteps, holding_order, is_loss, retreating_with
from pbem.vassal.incoming.trial import Trial
from pbem.vassal.setups import ending

_MOST_FAULTS = 20
_MOST_PASSES = 6


class Draft(Protocol):
    """Where orders are given: the draft of a turn."""

    @property
    def game(self) -> Game[Any]: ...

    @property
    def is_finished(self) -> bool: ...

    def order(self, text: str) -> Applied: ...

    def remark(self, words: str) -> bool: ...

    def enclosure(self) -> Enclosure: ...


@dataclass
class Reading:
    """What came of a file. The legal orders stand, whatever the faults."""

    applied: list[Applied] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    faults: list[BadOrder] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Each drag or command that was not tried because of a fault, and why."""
    given_since_phase_of_fault: int = 0
    """How many orders to take back, to be in the phase of the first fault again."""
    remarks: list[str] = field(default_factory=list)
    """The player's chat, which goes with the turn."""


class OrderGiver:
    def __init__(self, draft: Draft, *, is_ordered: bool = True) -> None:
        """A saved game is not `is_ordered`: it does not say when its phases were ended."""
        self.reading = Reading()
        self._draft = draft
        self._is_ordered = is_ordered
        self._runs: deque[list[Intent]] = deque()
        self._has_acted = False
        """Whether the file has given an order in the present phase."""
        self._ended_unasked = 0
        self._astray: set[str] = set()
        """Units that are not where the player's screen has them, since a drag was refused."""
        self._taken = TakenSteps()
        self._has_left_phase_of_fault = False

    def take(self, runs: Sequence[Sequence[Intent]]) -> Reading:
        """After a fault, a phase is ended only for an order that stands, so that it can be put right."""
        self._runs = deque(map(list, runs))
        ends: list[Intent] = []
        while self._runs:
            run = self._runs.popleft()
            if run and ends_phase(run):
                ends += run
            elif (run := self._sifted(run)) and not (ends and self._is_all_refused(run, ends)):
                self._take_run(run, ends)
                ends = []
        if not self.reading.faults:
            self._end_phases(ends if self._is_ordered else ends[self._ended_unasked :])
        elif not self._draft.is_finished:
            self._leave_out(ends, "the phase stays open, so that you can go on")
        return self.reading

    def _sifted(self, run: Sequence[Intent]) -> list[Intent]:
        """Without what a fault has made meaningless."""
        if self.reading.faults and self._draft.is_finished:
            self._leave_out(run, "no more orders can be given yet")
            return []
        if len(self.reading.faults) >= _MOST_FAULTS:
            self._leave_out(run, "too much before it was refused")
            return []
        kept = []
        for intent in run:
            astray = [unit for unit in intent.units if unit in self._astray]
            others = tuple(unit for unit in intent.units if unit not in astray)
            if not astray:
                kept.append(intent)
                continue
            if others and not intent.menu:
                kept.append(replace(intent, units=others))
                intent = replace(intent, units=tuple(astray))
            self._leave_out([intent], f"it rests on the refused move of {listed(astray)}")
        return kept

    def _is_all_refused(self, run: Sequence[Intent], ends: Sequence[Intent]) -> bool:
        """After a fault: whether ending these phases would gain nothing. If so, the run is refused."""
        if not self.reading.faults:
            return False
        if any(end.menu and end.menu.template != "end" for end in ends):
            return False
        trial = self._trial()
        singly = [it for whole in run for way in (*whole.divisions(self._draft.game), [whole]) for it in way]
        phases = trial.phases_to_end(run, len(ends), int(self._has_acted))
        if not trial.refusals(singly, phases):
            return False
        self._refuse_all(trial.refusals(run, phases))
        return True

    def _take_run(self, run: list[Intent], ends: list[Intent]) -> None:
        """Intents that are refused are tried again after the rest, which may have made room for them."""
        faults = len(self.reading.faults)
        if any(end.menu and end.menu.template != "end" for end in ends):
            self._end_phases(ends)
        elif ends:
            self._find_phase(run, ends)
        if len(self.reading.faults) > faults:
            self._leave_out(run, "the phase before it could not be ended")
            return
        refused: list[tuple[Intent, BadOrder]] = []
        run = self._trial().with_attackers_joined(run)
        for _ in range(_MOST_PASSES):
            given = len(self.reading.applied)
            refused = self._try_each(run)
            run = [intent for intent, _ in refused]
            if not run or self._draft.is_finished:
                break
            if len(self.reading.applied) == given and not (self._cut(run) or self._find_phase(run, [])):
                break
        else:
            refused = self._try_each(run)
        self._refuse_all([(intent, error) for intent, error in refused if error is not _NOT_TRIED])
        if untried := [intent for intent, error in refused if error is _NOT_TRIED]:
            self._runs.appendleft(untried)

    def _try_each(self, run: Sequence[Intent]) -> list[tuple[Intent, BadOrder]]:
        refused: list[tuple[Intent, BadOrder]] = []
        for number, intent in enumerate(run):
            # A drag may wait for later ones. A command may not: dice might be asked for without it.
            if refused and intent.menu:
                return refused + [(later, _NOT_TRIED) for later in run[number:]]
            try:
                self._give(intent.word(self._draft.game), intent.units if is_loss(intent) else ())
            except BadOrder as error:
                if is_loss(intent):
                    refused += self._lose_instead(intent, run[number + 1 :], error)
                    continue
                ways = intent.divisions(self._draft.game)
                parts = next((way for way in ways if not intent.menu or self._trial().allows(way)), None)
                refused += self._try_each(parts) if parts else [(intent, error)]
        return refused

    def _lose_instead(
        self, intent: Intent, later: Sequence[Intent], error: BadOrder
    ) -> list[tuple[Intent, BadOrder]]:
        """Take refused losses one by one, as the price of retreating less far."""
        singly = [replace(intent, units=(unit,)) for unit in intent.units]
        for number, loss in enumerate(singly):
            try:
                self._lose(loss, [*singly[number:], *takewhile(is_loss, later)])
            except BadOrder as refusal:
                is_retreat = number or retreating_with(self._draft.game, loss.units[0])
                return [(replace(intent, units=intent.units[number:]), refusal if is_retreat else error)]
        return []

    def _lose(self, loss: Intent, losses: Sequence[Intent]) -> None:
        """`losses` are this one and those that follow it at once."""
        (unit,), game = loss.units, self._draft.game
        loser = self._taken.match(unit)
        if not loser and not self._draft.is_finished and (stack := retreating_with(game, unit)):
            following = self._runs[0] if self._runs else []
            if drags := [it for it in following if not it.menu and stack.issuperset(it.units)]:
                for drag in drags:
                    self._give(drag.word(game))
                    following.remove(drag)
            else:
                self._give(holding_order(game, stack, losses))
            loser = self._taken.match(unit)
        if not loser:
            self._give(loss.word(game), loss.units)
        elif loser != unit:
            self.reading.notes.append(
                f"{loser} lost the step, and not {unit}: the rules or your standing order for losses chose."
            )

    def _cut(self, run: list[Intent]) -> bool:
        """Give the first part of any drags that ran on into the next decision; `run` keeps the rest."""
        given = len(self.reading.applied)
        for number, intent in enumerate(run[:_MOST_FAULTS]):
            if intent.menu is None and len(intent.drops) > 1 and (halves := self._trial().cut(intent)):
                self._give(halves[0].word(self._draft.game))
                run[number] = halves[1]
        return len(self.reading.applied) > given

    def _find_phase(self, run: Sequence[Intent], ends: Sequence[Intent]) -> bool:
        """End phases up to the one that the run belongs in, and say whether any was."""
        if self._draft.is_finished:
            return False
        count = self._trial().phases_to_end(run, len(ends), int(bool(ends) and self._has_acted))
        self._end_phases(ends[:count])
        for _ in range(count - len(ends)):
            phase = self._draft.game.position().phase
            self._end("end")
            self._ended_unasked += 1
            self.reading.notes.append(f"Ended the {phase}, since your next order belongs in a later phase.")
        return count > 0

    def _end_phases(self, ends: Sequence[Intent]) -> None:
        for intent in ends:
            if self._draft.is_finished:
                return
            try:
                self._end(intent.word(self._draft.game))
            except BadOrder as error:
                self._refuse(intent, error)
                return

    def _end(self, order: str) -> None:
        for step in ending(self._draft.game, order):
            self._has_left_phase_of_fault |= bool(self.reading.faults)
            self._give(step)
        self._has_acted = False

    def _give(self, order: str, losers: Sequence[str] = ()) -> None:
        if order:
            applied = self._draft.order(order)
            self.reading.applied.append(applied)
            self.reading.given_since_phase_of_fault += self._has_left_phase_of_fault
            self._taken.note(applied, losers)
            self._has_acted = True

    def _trial(self) -> Trial:
        return Trial(self._draft.game, self._draft.enclosure())

    def _refuse_all(self, refused: Sequence[tuple[Intent, BadOrder]]) -> None:
        """Once the turn has ended, all are refused for one reason, which is given once."""
        room = 1 if self._draft.is_finished else _MOST_FAULTS - len(self.reading.faults)
        for intent, error in refused[:room]:
            self._refuse(intent, error)
        why = "no more orders can be given yet" if self._draft.is_finished else "it is not legal either"
        self._leave_out([intent for intent, _ in refused[room:]], why)
        self._astray.update(unit for intent, _ in refused if intent.drops for unit in intent.units)

    def _refuse(self, intent: Intent, error: BadOrder) -> None:
        error.message = f"{intent.describe(self._places())} is refused. {error.message.rstrip('.')}."
        error.args = (error.message,)
        self.reading.faults.append(error)

    def _leave_out(self, intents: Sequence[Intent], why: str) -> None:
        self.reading.left_out += (f"{intent.describe({})}, since {why}." for intent in intents)

    def _places(self) -> dict[str, str]:
        return {piece.unit: piece.place for piece in self._draft.game.position().pieces}


_NOT_TRIED = Illegal("", "an earlier command was refused")
