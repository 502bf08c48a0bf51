"""The Axis's obligation to garrison Pskov (rule 33)."""

from pbem.engine.orders import Ban
from pbem.rules.leningrad41.errata import PSKOV_GARRISON
from pbem.rules.leningrad41.planning import first_plan
from pbem.rules.leningrad41.rules import LeningradRules, Plan
from pbem.rules.leningrad41.state import AXIS


def owed(game: LeningradRules) -> Plan | None:
    """A move that would garrison Pskov, if the Axis has held it since its turn began and has yet to."""
    pskov = game.named.pskov
    if not game.corrects(PSKOV_GARRISON) or (game.side, game.phase.id) != (AXIS, "movement"):
        return None
    if game.owner(pskov) != AXIS or pskov in game.state.fresh or game.is_garrisoned():
        return None
    units = [id for id in game.forces.on_map(AXIS) if game.is_garrison([id])]
    units.sort(key=lambda id: game.forces.factors(id).attack)
    return first_plan(game, (f"{verb} {id} to {pskov}" for id in units for verb in ("move", "admin", "rail")))


def ending_ban(game: LeningradRules) -> Ban | None:
    if plan := owed(game):
        return Ban("33", "Pskov lacks its garrison, and one can reach it", f"One way: {plan.order}")
    return None
