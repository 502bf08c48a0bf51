"""From declaring barrages and attacks to their dice. With volleys off, each is a volley of one."""

from collections.abc import Sequence

from pbem.engine.game import ASK
from pbem.engine.grid import Hex
from pbem.engine.nodes import Dice, Roll
from pbem.rules.karelia44 import air, barrage, combat
from pbem.rules.karelia44.errata import EVERY_OVERSTACK
from pbem.rules.karelia44.movement import punish_overstacking
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.state import FINNISH, Fight


def declare(game: KareliaRules, fight: Fight) -> None:
    state, side = game.state, game.phase.side
    places = game.forces.by_place(fight.units)
    if fight.is_barrage:
        state.barraged.append(fight.hex)
        # Guns that have fired may now move, and others in their hexes may still take their turn.
        beside = [id for id in state.acting if game.forces.place(id) in places and id not in fight.units]
        state.acting = [*beside, *fight.units] if side == FINNISH else []
    else:
        punish_overstacking(game, () if game.corrects(EVERY_OVERSTACK) else [*places, fight.hex])
        state.fought.append(fight.hex)
        state.acting = []
    state.fought += fight.units
    state.party, state.trail = [], []
    state.volley.append(fight)
    game.report("declare", f"{describe(game, fight)}.", side, units=fight.units, path=[fight.hex])
    if _is_void(game, fight) and not air.holds_back_odds(game, fight):
        text = f"At these odds the attack on {fight.hex} will have no effect (2.5d)."
        game.report("warning", text, side, path=[fight.hex])
    if game.option["volleys"] == "off":
        state.stage = "air"


def describe(game: KareliaRules, fight: Fight) -> str:
    chapter = barrage if fight.is_barrage else combat
    odds = "" if air.holds_back_odds(game, fight) else f": {chapter.show_odds(game, fight)}"
    return f"{chapter.title(game, fight)} is declared{odds}"


def _is_void(game: KareliaRules, fight: Fight) -> bool:
    return not fight.is_barrage and combat.final_column(game, fight) is None


def load_massive_barrages(game: KareliaRules) -> None:
    state = game.state
    count = 1 if game.option["volleys"] == "off" else len(state.massive)
    state.volley = [barrage.weigh(game, hex, ()) for hex in state.massive[:count] if game.forces.at(hex)]
    del state.massive[:count]
    state.stage = "air"


def settle_air(game: KareliaRules) -> bool:
    """Go on to the dice and say so, unless the defender must be asked about his air points."""
    defender = game.enemy(game.phase.side)
    policy = game.policy(defender, "air")
    if policy == ASK and air.open_to_defence(game):
        return False
    targets = {"sparing": air.serious_attacks, "defend": air.open_to_defence}.get(policy)
    while targets and (use := air.useful_defence(game, targets(game))):
        air.support(game, defender, *use)
    close(game)
    return True


def close(game: KareliaRules) -> None:
    """Fix the odds. An attack that is void needs no dice."""
    state = game.state
    for fight in list(state.volley):
        if _is_void(game, fight):
            text = f"{combat.title(game, fight)}: {combat.show_odds(game, fight)}. No effect (2.5d)."
            game.report("combat", text, game.phase.side, units=fight.units, path=[fight.hex])
            state.volley.remove(fight)
    state.party, state.trail = [], []
    state.stage = "dice" if state.volley else "results"


def rolls(game: KareliaRules) -> list[Roll]:
    names = {
        "massive": "Massive barrage on",
        "barrage": "Barrage on",
        "attack": "Attack on",
        "overrun": "Overrun of",
    }
    return [
        Roll(f"{names[fight.kind]} {fight.hex}", 2, side=game.phase.side, key=(fight.kind, fight.hex))
        for fight in game.state.volley
    ]


def resolve(game: KareliaRules, dice: Sequence[Dice]) -> None:
    for fight, roll in zip(game.state.volley, dice, strict=True):
        (barrage if fight.is_barrage else combat).resolve(game, fight, roll)
    game.state.volley = []


def sweep_along(game: KareliaRules, units: Sequence[str], hex: Hex) -> None:
    """Units that retreat into a hex whose own defenders are about to retreat must go on with them."""
    for duty in game.state.duties:
        if duty.kind == "retreat" and duty.hex == hex and duty.units:
            duty.units += units
