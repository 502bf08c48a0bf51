"""From declaring barrages and attacks to their dice. With volleys off, each is a volley of one."""

from collections.abc import Sequence

from pbem.engine.game import ASK
from pbem.engine.grid import Hex
from pbem.rules.karelia44 import air, barrage, declared
from pbem.rules.karelia44.errata import EVERY_OVERSTACK
from pbem.rules.karelia44.movement import punish_overstacking
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.state import FINNISH, Attack


def declare(game: KareliaRules, attack: Attack) -> None:
    state, side = game.state, game.phase.side
    places = game.forces.by_place(attack.units)
    if attack.is_barrage:
        state.barraged.append(attack.hex)
        # Guns that have fired may now move, and others in their hexes may still take their turn.
        beside = [id for id in state.acting if game.forces.place(id) in places and id not in attack.units]
        state.acting = [*beside, *attack.units] if side == FINNISH else []
    else:
        punish_overstacking(game, () if game.corrects(EVERY_OVERSTACK) else [*places, attack.hex])
        state.fought.append(attack.hex)
        state.acting = []
    state.fought += attack.units
    state.party, state.trail = [], []
    state.attacks.append(attack)
    game.report("declare", f"{describe(game, attack)}.", side, units=attack.units, path=[attack.hex])
    if _is_void(game, attack) and not air.holds_back_odds(game, attack):
        text = f"At these odds the attack on {attack.hex} will have no effect (2.5d)."
        game.report("warning", text, side, path=[attack.hex])
    if not game.has_volleys:
        state.stage = "air"


def describe(game: KareliaRules, attack: Attack) -> str:
    odds = "" if air.holds_back_odds(game, attack) else f": {declared.show_odds(game, attack)}"
    return f"{declared.title(game, attack.kind, attack.hex, attack.units)} is declared{odds}"


def _is_void(game: KareliaRules, attack: Attack) -> bool:
    return not attack.is_barrage and declared.final_column(game, attack) is None


def load_massive_barrages(game: KareliaRules) -> None:
    state = game.state
    hexes = game.next_volley(state.massive)
    state.attacks = [barrage.aim(game, hex, ()) for hex in hexes if game.forces.at(hex)]
    state.massive = state.massive[len(hexes) :]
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
    for attack in list(state.attacks):
        if _is_void(game, attack):
            text = f"{declared.describe(game, attack)}. No effect (2.5d)."
            game.report("combat", text, game.phase.side, units=attack.units, path=[attack.hex])
            state.attacks.remove(attack)
    state.party, state.trail = [], []
    state.stage = "dice" if state.attacks else "results"


def sweep_along(game: KareliaRules, units: Sequence[str], hex: Hex) -> None:
    """Units that retreat into a hex whose own defenders are about to retreat must go on with them."""
    for pending in game.state.pending:
        if pending.kind == "retreat" and pending.hex == hex and pending.units:
            pending.units += units
