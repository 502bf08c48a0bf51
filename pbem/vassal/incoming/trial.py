"""Trying orders on a copy of the game, to find out what the player meant before anything is given."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from pbem.engine.enclosure import Enclosure
from pbem.engine.game import Game
from pbem.engine.nodes import Decision
from pbem.engine.orders import BadOrder
from pbem.vassal.incoming.intents import Intent
from pbem.vassal.setups import ending

_MOST_PHASES = 12
_SAMPLE = 6
"""How many intents of a run are tried in a phase, to see whether they belong in it."""
_MOST_CUTS = 8


class Trial:
    def __init__(self, game: Game[Any], enclosure: Enclosure) -> None:
        self._game = game
        self._enclosure = enclosure
        self._node = game.node()

    def phases_to_end(self, run: Sequence[Intent], pressed: int, least: int) -> int:
        """How many phases to end before these intents, when the button was pressed that often.

        VASSAL cannot show that a phase with nothing to do has ended by itself, so a player may press too
        often; and may forget to. A later phase is never looked for while the order has a place in this one,
        or an illegal move could pass as a legal one of the next phase.
        """
        phases = self._phases_ahead()
        counts = sorted(range(least, len(phases)), key=lambda count: abs(count - pressed))
        best, most = pressed, (0, False)
        for count in counts:
            if count > pressed and best == pressed and most > (0, False):
                continue
            legal = sum(self._is_legal(phases[count], [intent]) for intent in run[:_SAMPLE])
            if legal == len(run[:_SAMPLE]):
                return count
            if (fit := (legal, bool(legal) or self._is_offered(phases[count], run[0]))) > most:
                best, most = count, fit
        return best

    def refusals(self, run: Sequence[Intent], phases: int) -> list[tuple[Intent, BadOrder]]:
        """Why each intent would be refused after ending that many phases; nothing if any would be legal."""
        ahead, refused = self._phases_ahead(), []
        for intent in run if phases < len(ahead) else ():
            self._copy.restore(ahead[phases])
            try:
                if order := intent.word(self._copy):
                    self._copy.order(order, self._spare_hand())
                return []
            except BadOrder as error:
                refused.append((intent, error))
        return refused

    def allows(self, intents: Sequence[Intent]) -> bool:
        return self._is_legal(self._game.save(), intents)

    def with_attackers_joined(self, run: Sequence[Intent]) -> list[Intent]:
        """Units that were dragged onto an enemy one by one attack together, if they may not do so in turn."""
        if not isinstance(self._node, Decision):
            return list(run)
        enemies = {unit.id for unit in self._game.units() if unit.side != self._node.side}
        held = {piece.place for piece in self._game.position().pieces if piece.unit in enemies}
        attacks: dict[tuple[str | None, ...], list[Intent]] = {}
        for intent in run:
            if intent.menu is None and intent.drops[-1] in held:
                attacks.setdefault(intent.drops, []).append(intent)
        joined = list(run)
        for first, *others in attacks.values():
            together = replace(first, units=tuple(unit for it in (first, *others) for unit in it.units))
            if others and self.allows([together]) and not self.allows([first, *others]):
                joined = [together if it is first else it for it in joined if it not in others]
        return joined

    def cut(self, intent: Intent) -> list[Intent]:
        """A drag as two, if its first part is an order of another kind: an advance, say, before a move."""
        is_entering = any(
            piece.unit == intent.units[0] and piece.place in self._game.pack.boxes
            for piece in self._game.position().pieces
        )
        for length in reversed(range(1, min(len(intent.drops), _MOST_CUTS))):
            first = replace(intent, drops=intent.drops[:length])
            if self.allows([first]) and self._is_own() and (is_entering or self._copy.node() != self._node):
                return [first, replace(intent, drops=intent.drops[length:])]
        return []

    @cached_property
    def _copy(self) -> Game[Any]:
        return self._game.copy()

    def _phases_ahead(self) -> list[bytes]:
        """The game now, and after each `end` for as long as the player keeps the move."""
        phases = [self._game.save()]
        self._copy.restore(phases[0])
        try:
            while len(phases) <= _MOST_PHASES:
                for order in ending(self._copy, "end"):
                    self._copy.order(order, self._spare_hand())
                if not self._is_own():
                    break
                phases.append(self._copy.save())
        except BadOrder:
            pass
        return phases

    def _is_legal(self, state: bytes, intents: Sequence[Intent]) -> bool:
        self._copy.restore(state)
        try:
            for intent in intents:
                if not self._is_own():
                    return False
                if order := intent.word(self._copy):
                    self._copy.order(order, self._spare_hand())
        except BadOrder:
            return False
        return True

    def _is_offered(self, state: bytes, intent: Intent) -> bool:
        """Whether orders of this kind can be given, though this one may be illegal."""
        self._copy.restore(state)
        try:
            verb = intent.word(self._copy).partition(" ")[0]
        except BadOrder:
            return False
        return any(option.verb == verb for option in self._copy.options())

    def _is_own(self) -> bool:
        node = self._copy.node()
        return (
            isinstance(node, Decision) and isinstance(self._node, Decision) and node.side == self._node.side
        )

    def _spare_hand(self) -> Enclosure:
        return Enclosure(dict(self._enclosure.secrets))
