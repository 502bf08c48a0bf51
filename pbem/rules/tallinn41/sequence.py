"""The sequence of play (E1). The Axis moves and then fights; most Soviet units move after they fight."""

from msgspec.structs import replace

from pbem.engine.hexwar.rules import Phase
from pbem.rules.tallinn41.scenario import AXIS, SOVIET

_NAMES = {SOVIET: "Soviet", AXIS: "Axis"}


def sequence_of_play(*, has_face_down_orders: bool) -> tuple[Phase, ...]:
    return (
        replace(_phase(SOVIET, "set-up", "Set-up", "place", "auto"), setup=True),
        replace(_phase(AXIS, "set-up", "Set-up", "place", "auto"), setup=True),
        Phase("weather", "Weather Phase"),
        Phase("supply", "Supply Phase", SOVIET, ("supply",), interrupts=True),
        Phase("arrival", "Sea Transport Phase"),
        _interruption(SOVIET, "reinforcement", "Reinforcement Phase", "call", "release", "replace", "place"),
        Phase("garrison", "Garrison Roll of the Reinforcement Phase"),
        Phase("readiness", "Air Readiness Phase"),
        _phase(AXIS, "reinforcement", "Reinforcement and Interdiction Phase", "call", "interdict"),
        _phase(AXIS, "movement", "Movement Phase", "move", "place"),
        *_fighting(AXIS, SOVIET, has_face_down_orders),
        _phase(AXIS, "motorized", "Motorized Movement Phase", "move"),
        _phase(AXIS, "engineering", "Engineering Phase"),
        _phase(SOVIET, "motorized", "Motorized Movement Phase", "move"),
        *_fighting(SOVIET, AXIS, has_face_down_orders),
        _phase(SOVIET, "movement", "Movement Phase", "move", "place"),
        _phase(SOVIET, "engineering", "Engineering Phase", "fortify"),
        _phase(SOVIET, "surrender", "Surrender Phase"),
        Phase("turn-end", "End of the Turn"),
    )


def _fighting(attacker: str, defender: str, has_face_down_orders: bool) -> tuple[Phase, ...]:
    second_thoughts = (
        _interruption(attacker, "artillery", "Artillery Phase", "support"),
        _interruption(defender, "orders", "Orders Phase", "reveal"),
    )
    return (
        _phase(attacker, "declaration", "Attack Declaration Phase", "attack", "support"),
        _interruption(defender, "reaction", "Reaction Phase", "move", "support", "order"),
        *(second_thoughts if has_face_down_orders else ()),
        _phase(attacker, "combat", "Combat Phase"),
    )


def _phase(side: str, id: str, name: str, *verbs: str) -> Phase:
    return Phase(id, f"{_NAMES[side]} {name}", side, verbs)


def _interruption(side: str, id: str, name: str, *verbs: str) -> Phase:
    return replace(_phase(side, id, name, *verbs), interrupts=True)
