"""Antiaircraft fire, and the bombing that follows it (rules 22, 20F2a and 7A4)."""

from collections.abc import Sequence

from pbem.engine.nodes import Dice, Roll
from pbem.engine.wording import show_number
from pbem.rules.leningrad41.airbases import capacity, destroy, flak, is_fighter, rating
from pbem.rules.leningrad41.fighters import RESULTS, raiders, suffer
from pbem.rules.leningrad41.missions import targets
from pbem.rules.leningrad41.navy import damage
from pbem.rules.leningrad41.rules import LeningradRules
from pbem.rules.leningrad41.state import INOPERATIVE, Sortie


def flak_rolls(game: LeningradRules) -> list[Roll]:
    side = game.enemy(game.side)
    return [Roll(f"AA fire on {it.unit}", 2, side=side, key=("flak", it.unit)) for it, _ in _under_fire(game)]


def resolve_flak(game: LeningradRules, dice: Sequence[Dice]) -> None:
    for (sortie, strength), roll in zip(_under_fire(game), dice, strict=True):
        result = game.charts.aa.at_strength(strength, sum(roll))
        text = f"AA of strength {strength} fires on {sortie.unit} and rolls {sum(roll)}: {RESULTS[result]}."
        game.report("air", text, game.enemy(game.side), units=[sortie.unit], path=[sortie.hex], dice=roll)
        suffer(game, sortie.unit, result, sortie.hex)


def bombing_rolls(game: LeningradRules) -> list[Roll]:
    return [
        Roll(f"Bombing of {it.hex} by {it.unit}", side=game.side, key=("bombing", it.hex, it.unit))
        for it in _bombers(game)
    ]


def resolve_bombing(game: LeningradRules, dice: Sequence[Dice]) -> None:
    hits: dict[int, int] = {}
    for sortie, roll in zip(_bombers(game), dice, strict=True):
        strength = rating(game, sortie.unit).bombing // (1 + sortie.extended)
        is_hit = strength > 0 and game.charts.bombing.at_strength(strength, roll[0]) == "H"
        text = f"{sortie.unit} bombs {game.board.name(sortie.hex)} with {show_number(strength)}"
        text += f" and rolls {roll[0]}: {'a hit' if is_hit else 'a miss'}."
        game.report("air", text, game.side, units=[sortie.unit], path=[sortie.hex], dice=roll)
        if is_hit:
            before = hits.get(sortie.group, 0)
            hits[sortie.group] = before + 1
            _hit(game, sortie, sortie.aims[before:])


def _under_fire(game: LeningradRules) -> list[tuple[Sortie, int]]:
    """Escorts keep clear of AA, and a strength of less than 1 does not fire."""
    sorties = (it for it in raiders(game, game.side) if not is_fighter(game, it.unit))
    enemy = game.enemy(game.side)
    found = ((it, int(flak(game, it.hex, enemy, is_low=rating(game, it.unit).kind != "B"))) for it in sorties)
    return [(sortie, strength) for sortie, strength in found if strength]


def _bombers(game: LeningradRules) -> list[Sortie]:
    sorties = (it for it in raiders(game, game.side) if it.mission in ("airbase", "yard", "ships"))
    return [it for it in sorties if not is_fighter(game, it.unit)]


def _hit(game: LeningradRules, sortie: Sortie, aims: Sequence[str]) -> None:
    state, hex, enemy = game.state, sortie.hex, game.enemy(game.side)
    present = targets(game, sortie.mission, hex)
    chosen = [id for id in aims if id in present]
    if sortie.mission == "yard":
        state.yard_hits[enemy] = state.yard_hits.get(enemy, 0) + 1
        text = (
            f"The next {game.pack.side_name(enemy)} rail capacity falls by {state.yard_hits[enemy]} in all."
        )
        game.report("air", text, game.side, path=[hex])
    elif sortie.mission == "ships" and present:
        damage(game, (chosen or [min(present, key=lambda id: _ship_rank(game, id))])[0])
    elif sortie.mission == "airbase":
        if capacity(game, hex) > 0:
            state.hits[hex] = state.hits.get(hex, 0) + 1
            game.report(
                "air", f"The capacity of {hex} falls to {capacity(game, hex)}.", game.side, path=[hex]
            )
        if present:
            _hit_aircraft(game, (chosen or [max(present, key=lambda id: game.air.has(id, INOPERATIVE))])[0])


def _ship_rank(game: LeningradRules, id: str) -> tuple[bool, int]:
    """Unless told otherwise, bombers go for the battleship or cruiser that is nearest to sinking."""
    return not game.is_a(id, "capital"), game.fleet.steps(id)


def _hit_aircraft(game: LeningradRules, id: str) -> None:
    hex = game.air.place(id)
    if not game.air.has(id, INOPERATIVE):
        game.air.mark(id, INOPERATIVE)
        game.report(
            "air", f"{id} is hit on the ground and is inoperative.", game.side, units=[id], path=[hex]
        )
    else:
        destroy(game, id, hex)
