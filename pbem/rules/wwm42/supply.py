"""What being cut off from supply does (S6)."""

from collections.abc import Callable

from pbem.engine.grid import Hex
from pbem.engine.wording import with_verb
from pbem.rules.wwm42.kinds import SHIPS
from pbem.rules.wwm42.navy import home_sea
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.state import OUT_OF_SUPPLY, SOVIET

RULE = "S6"


def supply_test(game: WarRules, side: str) -> Callable[[Hex], bool]:
    region, bit = game.supplied(side), game.map.regions.bit
    return lambda hex: bool(region & bit[hex])


def check_supply(game: WarRules, side: str) -> None:
    """Mark the units that are cut off. One that was cut off last turn too loses a step, unless it is fed."""
    is_supplied = supply_test(game, side)
    cut_off, relieved, starving = [], [], []
    for id in game.forces.on_map(side):
        if is_supplied(game.forces.place(id)):
            if game.forces.has(id, OUT_OF_SUPPLY):
                game.forces.mark(id, OUT_OF_SUPPLY, False)
                relieved.append(id)
        elif not game.forces.has(id, OUT_OF_SUPPLY):
            game.forces.mark(id, OUT_OF_SUPPLY)
            cut_off.append(id)
        elif not _is_fed(game, side, game.forces.place(id)):
            starving.append(id)
    for units, news in (
        (relieved, "back in supply"),
        (cut_off, "out of supply"),
        (starving, "still cut off"),
    ):
        if units:
            game.report("supply", f"{with_verb(units, 'are')} {news}.", side, units=units)
    for id in starving:
        game.lose_step(id)


def _is_fed(game: WarRules, side: str, hex: Hex) -> bool:
    """Enough to live on reaches the Leningrad pocket, and a port on a sea where the side has a ship."""
    if side == SOVIET and hex in game.situation.pocket and game.holder(game.map.hex("Leningrad")) == side:
        return True
    sea = game.map.ports.get(hex)
    return any(home_sea(game, id) == sea for id in game.forces.in_play(side, *SHIPS))
