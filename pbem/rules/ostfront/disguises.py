"""The Brandenburgers' tactics: impostors in the enemy's uniforms or vehicles, and disguised tanks."""

from pbem.engine.tabletop.geometry import INCH
from pbem.rules.ostfront.morale import check_morale
from pbem.rules.ostfront.procedures import Procedure
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import DISGUISED, IMPOSTOR, TABLE, Troop

_PLAIN_TO_SEE = 12 * INCH
_UNIFORMS_SEEN = 6 * INCH
_CREW_SEEN = 2 * INCH
"""One inch, beyond the inch that enemies always keep between them."""


def unmask(skirmish: Skirmish, troop: Troop) -> None:
    if DISGUISED in troop.marks:
        troop.unmark(DISGUISED)
        skirmish.report("status", f"{troop} is known for what it is.", troop)


def show_hand(skirmish: Skirmish, attacker: Troop) -> None:
    """An impostor that attacks gives itself away. A disguised tank does not."""
    if IMPOSTOR in attacker.flags:
        unmask(skirmish, attacker)


def sees_through(skirmish: Skirmish, attacker: Troop, target: Troop) -> Procedure[bool]:
    """Whether a unit knows its target for an enemy."""
    if DISGUISED not in target.marks or attacker.side == target.side:
        return True
    if attacker.gap(target) > _PLAIN_TO_SEE and (yield from check_morale(skirmish, attacker, "suspicion")):
        skirmish.report("order", f"{attacker} takes {target} for a friend.", attacker, target)
        return False
    unmask(skirmish, target)
    return True


def look_closely(skirmish: Skirmish, mover: Troop) -> Procedure[None]:
    """A unit has ended a move, which may have brought a disguise under the enemy's eyes."""
    if mover.where != TABLE:
        return
    for foe in skirmish.foes(mover):
        for viewer, suspect in ((mover, foe), (foe, mover)):
            if DISGUISED in suspect.marks and (yield from _is_found_out(skirmish, viewer, suspect)):
                unmask(skirmish, suspect)


def _is_found_out(skirmish: Skirmish, viewer: Troop, suspect: Troop) -> Procedure[bool]:
    gap = viewer.gap(suspect)
    if IMPOSTOR not in suspect.flags:
        return gap <= _PLAIN_TO_SEE
    if gap > (_CREW_SEEN if suspect.is_vehicle else _UNIFORMS_SEEN):
        return False
    extra = [("a crew out of sight", -1)] if suspect.is_vehicle else []
    return not (yield from check_morale(skirmish, viewer, "suspicion", extra))
