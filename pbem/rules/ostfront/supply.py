"""The supply handicap: the larger side's units run out of ammunition and fuel."""

from pbem.rules.ostfront.procedures import Procedure, die, keyed, roll_all
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import OUT_OF_AMMUNITION, OUT_OF_FUEL, OUT_OF_SUPPLY, Troop
from pbem.rules.ostfront.wording import count_of

SHOT, MOVED = "shot", "moved"
"""Marks that last until the order in which they were earned has been carried out."""


def note_use(skirmish: Skirmish, troop: Troop, deed: str) -> None:
    if skirmish.option["supply"] != "off" and troop.side == skirmish.scenario.larger_side:
        troop.mark(deed)


def issue_supplies(skirmish: Skirmish) -> Procedure[None]:
    """A die for each unit that has not had one yet."""
    if skirmish.option["supply"] != "stock":
        return
    force = skirmish.force_of(skirmish.scenario.larger_side)
    new = [
        troop for troop in force if troop.is_in_play and not (troop.supply or OUT_OF_SUPPLY in troop.marks)
    ]
    rolled = yield from roll_all([keyed(("supplies", troop.id), troop.side) for troop in new])
    for troop, dice in zip(new, rolled, strict=True):
        troop.supply = dice[0]
        skirmish.report("status", f"{troop} may move or shoot {count_of(dice[0], 'time')}.", troop, dice=dice)


def count_supplies(skirmish: Skirmish) -> Procedure[None]:
    """Charge every unit that has moved or shot since the last count."""
    for troop in skirmish.state.troops:
        has_shot, has_moved = SHOT in troop.marks, MOVED in troop.marks
        if not (has_shot or has_moved):
            continue
        troop.unmark(SHOT, MOVED)
        if skirmish.option["supply"] == "stock":
            _draw_on_stock(skirmish, troop)
            continue
        if has_moved and troop.is_vehicle:
            yield from _roll_for(skirmish, troop, "petrol", OUT_OF_FUEL)
        if has_shot:
            yield from _roll_for(skirmish, troop, "ammunition", OUT_OF_AMMUNITION)


def _draw_on_stock(skirmish: Skirmish, troop: Troop) -> None:
    troop.supply = max(0, troop.supply - 1)
    if not troop.supply:
        troop.mark(OUT_OF_SUPPLY)
        skirmish.report("status", f"{troop} is out of supply, and can neither move nor shoot.", troop)


def _roll_for(skirmish: Skirmish, troop: Troop, kind: str, mark: str) -> Procedure[None]:
    face = yield from die((kind, troop.id), troop.side)
    skirmish.report("status", f"{skirmish.label((kind, str(troop)))}: {face}.", troop, dice=(face,))
    if face == 1:
        troop.mark(mark)
