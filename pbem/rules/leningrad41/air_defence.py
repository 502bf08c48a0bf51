"""The standing order `air`, which answers enemy missions without an email."""

from collections.abc import Iterator

from pbem.rules.leningrad41.airbases import is_fighter, rating, ready
from pbem.rules.leningrad41.fighters import raiders
from pbem.rules.leningrad41.planning import first_plan
from pbem.rules.leningrad41.rules import LeningradRules, Plan


def next_answer(game: LeningradRules, policy: str) -> Plan | None:
    return first_plan(game, _generate_answers(game, policy)) if policy != "none" else None


def _generate_answers(game: LeningradRules, policy: str) -> Iterator[str]:
    """A fighter intercepts the least engaged enemy in its reach, or else patrols against the most dangerous.

    Then one bomber goes to each hex that the enemy's ground support has marked out for attack.
    """
    state, sorties, units = game.state, raiders(game, game.enemy(game.side)), ready(game)
    engaged = {fight.lone: len(fight.interceptors) for fight in state.dogfights}
    sorties.sort(key=lambda it: (engaged.get(it.unit, 0), -rating(game, it.unit).bombing))
    for id in (it for it in units if is_fighter(game, it)):
        for verb in "intercept", "patrol":
            yield from (f"{verb} {sortie.unit} with {id}" for sortie in sorties)
    covered = [sortie.hex for sortie in raiders(game, game.side)]
    hexes = dict.fromkeys(it.hex for it in sorties if it.mission == "support" and it.hex not in covered)
    for hex in hexes if policy == "defend" else ():
        near = (id for id in units if game.grid.distance(game.air.place(id), hex) <= rating(game, id).range)
        yield from (f"fly support {hex} with {id}" for id in near)
