"""Giving a player's intents to the game as orders, as far as they are legal."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from pbem.engine.enclosure import Enclosure
from pbem.engine.game import Game
from pbem.engine.nodes import Applied
from pbem.engine.orders import BadOrder, Illegal
from pbem.vassal.incoming.intents import Intent, ends_phase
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

    def enclosure(self) -> Enclosure: ...


@dataclass
class Reading:
    """What came of a file. The legal orders stand, whatever the faults."""

    applied: list[Applied] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    faults: list[BadOrder] = field(default_factory=list)


class OrderGiver:
    def __init__(self, draft: Draft, *, is_ordered: bool = True) -> None:
        """A saved game is not `is_ordered`: it does not say when its phases were ended."""
        self.reading = Reading()
        self._draft = draft
        self._is_ordered = is_ordered
        self._has_acted = False
        """Whether the file has given an order in the present phase."""
        self._ended_unasked = 0

    def take(self, runs: Sequence[Sequence[Intent]]) -> Reading:
        """Stop after the first run with a fault, since what follows may rest on it."""
        ends: list[Intent] = []
        for number, run in enumerate(runs):
            if ends_phase(run):
                ends += run
                continue
            self._take_run(list(run), ends)
            ends = []
            if self.reading.faults:
                if left := sum(len(later) for later in runs[number + 1 :] if not ends_phase(later)):
                    self.reading.notes.append(f"Later drags and commands left out: {left}.")
                return self.reading
        self._end_phases(ends if self._is_ordered else ends[self._ended_unasked :])
        return self.reading

    def _take_run(self, run: list[Intent], ends: list[Intent]) -> None:
        """Intents that are refused are tried again after the rest, which may have made room for them."""
        if any(end.menu and end.menu.template != "end" for end in ends):
            self._end_phases(ends)
        elif ends:
            self._find_phase(run, ends)
        refused: list[tuple[Intent, BadOrder]] = []
        for _ in range(_MOST_PASSES):
            if self.reading.faults:
                return
            given = len(self.reading.applied)
            refused = self._try_each(run)
            run = [intent for intent, _ in refused]
            if not run or self._draft.is_finished:
                break
            if len(self.reading.applied) == given and not (self._cut(run) or self._find_phase(run, [])):
                break
        else:
            refused = self._try_each(run)
        for intent, error in refused[:_MOST_FAULTS]:
            self._refuse(intent, error)

    def _try_each(self, run: Sequence[Intent]) -> list[tuple[Intent, BadOrder]]:
        refused: list[tuple[Intent, BadOrder]] = []
        for number, intent in enumerate(run):
            # A drag may wait for later ones. A command may not: dice might be asked for without it.
            if refused and intent.menu:
                return refused + [(later, _NOT_TRIED) for later in run[number:]]
            try:
                self._give(intent.word(self._draft.game))
            except BadOrder as error:
                ways = intent.divisions(self._draft.game)
                parts = next((way for way in ways if not intent.menu or self._trial().allows(way)), None)
                refused += self._try_each(parts) if parts else [(intent, error)]
        return refused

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
            self._give(step)
        self._has_acted = False

    def _give(self, order: str) -> None:
        if order:
            self.reading.applied.append(self._draft.order(order))
            self._has_acted = True

    def _trial(self) -> Trial:
        return Trial(self._draft.game, self._draft.enclosure())

    def _refuse(self, intent: Intent, error: BadOrder) -> None:
        if error is not _NOT_TRIED:
            starts = {piece.unit: piece.place for piece in self._draft.game.position().pieces}
            error.message = f"{intent.describe(starts)} is refused. {error.message.rstrip('.')}."
            error.args = (error.message,)
            self.reading.faults.append(error)


_NOT_TRIED = Illegal("", "an earlier command was refused")
