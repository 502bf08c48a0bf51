"""Steps that a player takes off counters in order to retreat less far, or not at all.

The rules have it the other way about: a stack holds or stops short, and then owes steps, which are taken at
once if a standing order or the stack leaves no choice.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pbem.engine.game import Game
from pbem.engine.nodes import Applied
from pbem.engine.orders import Illegal
from pbem.engine.wording import counted
from pbem.vassal.incoming.intents import Intent
from pbem.vassal.menus import LOSE


def is_loss(intent: Intent) -> bool:
    return intent.menu is not None and intent.menu.template == LOSE


def retreating_with(game: Game[Any], unit: str) -> set[str]:
    """The units in its hex that must now retreat, if it must."""
    choice = game.pending_choice()
    if not (choice and choice.kind == "retreat" and unit in choice.units):
        return set()
    places = {piece.unit: piece.place for piece in game.position().pieces}
    return {other for other in choice.units if places[other] == places[unit]}


def holding_order(game: Game[Any], stack: set[str], losses: Sequence[Intent]) -> str:
    """The order to hold, if these losses pay for that."""
    choice = game.pending_choice()
    assert choice
    holds = (it for it in choice.options if it.verb == "hold" and it.cost and stack.issuperset(it.units))
    if not (hold := next(holds, None)):
        fix = "Drag it along its retreat."
        raise Illegal(choice.rule, "a step cannot now be lost instead of retreating", fix)
    price, paid = int(hold.cost or 0), sum(unit in stack for loss in losses for unit in loss.units)
    if paid < price:
        fix = "Lose the rest, or drag the stack part of the way."
        raise Illegal(choice.rule, f"holding costs {counted(price, 'step')}, and the log loses {paid}", fix)
    return hold.order


class TakenSteps:
    """Losses that the rules have taken by themselves, and that the player's commands have yet to match."""

    def __init__(self) -> None:
        self._units: Counter[str] = Counter()
        self._stacks: dict[str, tuple[str, ...]] = {}

    def note(self, applied: Applied, named: Sequence[str] = ()) -> None:
        """`named` are the units whose losses the order itself was for."""
        losses = [event for event in applied.events if event.kind == "loss"]
        self._units += Counter(unit for event in losses for unit in event.units) - Counter(named)
        for event in applied.events:
            if event.kind == "retreat":
                self._stacks |= dict.fromkeys(event.units, event.units)

    def match(self, unit: str) -> str | None:
        """Who has lost the step that this unit was to lose: itself, or another of its stack."""
        loser = next((it for it in (unit, *self._stacks.get(unit, ())) if self._units[it]), None)
        if loser:
            self._units[loser] -= 1
        return loser
