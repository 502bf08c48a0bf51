"""The sequence of play."""

from pbem.engine.hexwar.rules import Phase
from pbem.rules.leningrad41.state import AXIS, SOVIET, SURPRISE

WORK = ("regauge", "repair", "demolish", "upgrade", "build")
"""The orders that a unit carries out in its own hex."""

_MOVING = ("move", "admin", "rail", "sail", "overrun", "split", "combine", "spend", *WORK)

_SET_UP = (
    Phase("baltic-setup", "Baltic MD Set-up", SOVIET, ("place", "auto"), setup=True),
    Phase("axis-setup", "Axis Set-up", AXIS, ("place", "plan", "auto"), setup=True),
    Phase("soviet-setup", "Soviet Set-up", SOVIET, ("place", "auto"), setup=True),
)
_SURPRISE_ONLY = (
    Phase("operations", "Special Operations", AXIS, ("reveal",)),
    Phase("surprise", "Surprise Air Attack", AXIS),
    Phase("raids", "Special Operations", AXIS),
)
_NOT_IN_SURPRISE = ("repairs", "transports", "reinforcement", "interception")


def _player_turn(side: str, enemy: str) -> tuple[Phase, ...]:
    """A phase of the rules that has several rounds of dice is several here, under one name."""
    own, other = side.title(), enemy.title()
    return (
        Phase("initial", f"{own} Initial Phase", side),
        *(_SURPRISE_ONLY if side == AXIS else ()),
        Phase("repairs", f"{own} Initial Phase", side),
        *([Phase("transports", f"{own} Initial Phase", side)] if side == AXIS else ()),
        Phase("reinforcement", f"{own} Reinforcement Phase", side, ("place", "replace", "convert")),
        Phase("movement", f"{own} Movement Phase", side, _MOVING),
        Phase("air", f"{own} Air Phase", side, ("fly",)),
        Phase("interception", f"{other} Air Defence", enemy, ("patrol", "intercept", "fly"), interrupts=True),
        Phase("interception", f"{own} Interception", side, ("patrol", "intercept")),
        Phase("patrols", f"{own} Air Phase", side),
        Phase("aim", f"{own} Choice of Air Targets", side, ("aim",)),
        Phase("aim", f"{other} Choice of Air Targets", enemy, ("aim",), interrupts=True),
        *(Phase(id, f"{own} Air Phase", side) for id in ("dogfights", "flak", "bombing", "drops")),
        Phase("combat", f"{own} Combat Phase", side, ("attack", "roll")),
        Phase("exploitation", f"{own} Exploitation Phase", side, ("move", "overrun")),
    )


_THROUGH_AXIS = (*_SET_UP, *_player_turn(AXIS, SOVIET))
_DEPLOYMENT = Phase("deployment", "Soviet Air Deployment", SOVIET, ("place",), interrupts=True)
PHASES = (*_THROUGH_AXIS, *_player_turn(SOVIET, AXIS), _DEPLOYMENT)
"""A saved state holds an index into these. So the deployment is listed last, and reached by a detour."""

DEPLOYMENT = PHASES.index(_DEPLOYMENT)
AFTER_DEPLOYMENT = PHASES.index(_SURPRISE_ONLY[-1])


def is_played(index: int, turn: int) -> bool:
    """The surprise turn is the Axis's alone, and no Soviet air unit flies in it."""
    phase = PHASES[index]
    if turn == SURPRISE:
        return index < len(_THROUGH_AXIS) and phase.id not in _NOT_IN_SURPRISE
    return phase not in (*_SURPRISE_ONLY, _DEPLOYMENT)
