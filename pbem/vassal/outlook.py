"""The phases that a player can go through before they must stop, and the toolbar's sign that follows them.

VASSAL knows no rule, so a file lists those phases in global properties, and End phase steps through them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from exporters.vassal import traits
from exporters.vassal.module import Signal
from exporters.vassal.text import plain
from pbem.engine.game import Game
from pbem.engine.hexwar.game import HexGame
from pbem.engine.nodes import Decision
from pbem.engine.orders import BadOrder
from pbem.engine.position import Position
from pbem.vassal.setups import SETUP

SIGN = "Phase"
"""The global property that the toolbar shows."""
STOP = "STOP here, and end your log"

NEXT_PHASE, FIGHT, HALT = map(traits.named, ("NextPhase", "Fight", "Halt"))

_MOST_PHASES = 8
_MOST_CHOICES = 40
_AT_ONE_TABLE = "Go to the front"
_ENDED = "Order_end"
"""How often End phase has been pressed."""

AFTER_FIGHT = traits.set_to(
    f'{{{SIGN} == GetProperty("Phase_" + {_ENDED}) ? GetProperty("Fight_" + {_ENDED}) : {SIGN}}}'
)
_AFTER_END = traits.set_to(
    f'{{{SIGN} == GetProperty("Phase_" + ({_ENDED} - 1)) && GetProperty("Phase_" + {_ENDED}) != ""'
    f' ? GetProperty("Phase_" + {_ENDED}) : Stop}}'
)
SIGNALS = tuple(
    Signal(key, SIGN, change, "Now: $newValue$")
    for key, change in ((NEXT_PHASE, _AFTER_END), (FIGHT, AFTER_FIGHT), (HALT, traits.set_to("{Stop}")))
)
WITHOUT_A_MATCH = {SIGN: _AT_ONE_TABLE, "Stop": _AT_ONE_TABLE} | {
    f"{kind}_{n}": "" for kind in ("Phase", "Fight") for n in range(_MOST_PHASES + 1)
}


@dataclass(frozen=True)
class Stage:
    """What lies between two presses of End phase."""

    name: str
    has_volleys: bool = False

    @property
    def after_fight(self) -> str:
        advice = "declare all, End phase, then STOP" if self.has_volleys else "finish this attack, then STOP"
        return f"{self.name}: {advice}"


def caption(position: Position) -> str:
    """Where no rules are checked, the turn counts the moves."""
    counted = "Move" if position.phase.endswith(" to move") else "Turn"
    turn = f"{counted} {position.turn}" if position.turn[:1].isdigit() else position.turn
    return position.phase if turn in position.phase else f"{turn}, {position.phase}"


def stages_ahead(game: Game[Any]) -> list[Stage]:
    """For the side that is to decide, if it declares nothing that needs dice."""
    node = game.node()
    if not isinstance(node, Decision):
        return []
    copy, stages, choice = game.copy(), list[Stage](), game.pending_choice()
    try:
        for _ in range(_MOST_CHOICES):
            if not (pending := copy.pending_choice()) or pending.side != node.side:
                break
            copy.order(pending.options[-1 if pending.kind == "advance" else 0].order)
        while len(stages) < _MOST_PHASES and _is_to_decide(copy, node.side):
            stage, position = _stage(copy), copy.position()
            left = copy.state.phase if isinstance(copy, HexGame) else 0
            _end_phase(copy)
            stages += [stage, *_opened_by_moving(copy, left, position.turn)]
    except BadOrder:
        if not (stages or choice):
            is_free = isinstance(game, HexGame) or game.position().turn == SETUP
            return [_stage(game) if is_free else Stage(f"{caption(game.position())}: one order, then STOP")]
        stages += [_stage(copy)] if _is_to_decide(copy, node.side) else []
    if choice:
        then = stages[0] if stages else Stage("STOP")
        stages[:1] = [Stage(f"Settle the fight at {choice.place}; then {then.name}", then.has_volleys)]
    return stages[:_MOST_PHASES]


def sign_properties(stages: list[Stage], now: str) -> dict[str, str]:
    """With no stage, the sign only says `now`."""
    values = {SIGN: stages[0].name if stages else now, "Stop": STOP}
    for n, stage in enumerate(stages):
        values |= {f"Phase_{n}": stage.name, f"Fight_{n}": stage.after_fight}
    return {name: plain(value) for name, value in values.items()}


def _is_to_decide(game: Game[Any], side: str) -> bool:
    node = game.node()
    return isinstance(node, Decision) and node.side == side


def _end_phase(game: Game[Any]) -> None:
    """Whatever must be placed first is placed as suggested."""
    try:
        game.order("end")
    except BadOrder:
        game.order("auto")
        game.order("end")


def _stage(game: Game[Any]) -> Stage:
    return Stage(caption(game.position()), isinstance(game, HexGame) and game.has_volleys)


def _opened_by_moving(game: Game[Any], left: int, turn: str) -> Iterator[Stage]:
    """A combat phase was passed over for want of a target, which the moves of phase `left` may yet give."""
    if not isinstance(game, HexGame) or "move" not in game.phases[left].verbs:
        return
    end = game.state.phase if game.state.phase >= left else len(game.phases)
    for index in range(left + 1, end):
        if "attack" in (phase := game.phases[index]).verbs and phase.side == game.phases[left].side:
            there = game.copy()
            there.state.phase = index
            yield Stage(caption(Position(turn, phase.name)), there.has_volleys)
            return
