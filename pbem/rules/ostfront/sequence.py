"""The stages of a game, by phase. A state's agenda names them, so their names never change."""

from collections.abc import Callable

from pbem.rules.ostfront import bag, deployment, light, phases, preparation
from pbem.rules.ostfront.procedures import Procedure
from pbem.rules.ostfront.skirmish import Skirmish

Stage = Callable[[Skirmish, str], Procedure[None]]

_PHASES: dict[str, dict[str, Stage]] = {
    "Army lists": {"muster": preparation.muster, "agree": preparation.agree, "open": preparation.open_list},
    "The ground": {
        "night": light.choose_light,
        "ground": preparation.choose_ground,
        "hill": preparation.place_hill,
        "objective": preparation.place_objective,
    },
    "Deployment": {
        "spades": deployment.roll_to_dig_in,
        "deploy": deployment.deploy,
        "ordeal": deployment.suffer_opening_losses,
    },
    "Orders": {"turn": phases.begin_turn, "draw": bag.draw, "order": bag.give_order},
    "End of turn": {"close": phases.close_turn, "return": phases.return_dice, "reinforce": phases.reinforce},
    "End of game": {"disclose": phases.disclose, "verdict": phases.give_verdict},
}
STAGES = {name: (phase, stage) for phase, stages in _PHASES.items() for name, stage in stages.items()}
