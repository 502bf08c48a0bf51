"""Coming down from the sea or the air: drops, special operations and assaults (rules 25 and 36)."""

from collections.abc import Iterator, Sequence

from pbem.engine.enclosure import Enclosure
from pbem.engine.grid import Hex
from pbem.engine.hexwar.state import UNPLACED
from pbem.engine.nodes import Dice, Roll
from pbem.engine.orders import Ban, Illegal, parse_hex, split_clauses
from pbem.rules.leningrad41.rules import LeningradRules
from pbem.rules.leningrad41.state import AXIS, DISRUPTED, DROPPED, SCATTERED, SOVIET, SPARE, UNDER_WAY

BADLY_DISRUPTED = -1
"""The highest disruption roll that scatters a unit."""


def come_down(game: LeningradRules, id: str, verb: str) -> None:
    """Put a unit where it was bound for. If the enemy is there, it waits to attack."""
    hex, start, side = game.state.bound[id], game.forces.place(id), game.forces.side(id)
    if game.is_enemy_held(hex, side):
        game.forces.put(id, UNDER_WAY)
        text = f"{id} {verb} among the enemy in {game.board.name(hex)}, and must attack."
        game.report("landing", text, side, units=[id], path=[hex])
        return
    del game.state.bound[id]
    game.forces.put(id, hex)
    path = [start, hex] if start in game.grid.cells else [hex]
    game.report("move", f"{id} {verb} in {game.board.name(hex)}.", side, units=[id], path=path)
    game.entered([id], [hex])


def finish_assaults(game: LeningradRules) -> None:
    """Landing forces take the hex that they have cleared, and are lost in any other."""
    for id in game.forces.at(UNDER_WAY):
        if game.is_enemy_held(game.state.bound[id], game.side):
            game.eliminate(id)
        else:
            come_down(game, id, "forms up")


def drop_rolls(game: LeningradRules) -> list[Roll]:
    return [Roll(f"Disruption of {id}", side=game.side, key=("drop", id)) for id in _jumpers(game)]


def resolve_drops(game: LeningradRules, dice: Sequence[Dice]) -> None:
    forces, side = game.forces, game.side
    for id, roll in zip(_jumpers(game), dice, strict=True):
        hex = game.state.bound[id]
        is_opposed = game.is_enemy_held(hex, side)
        modifier = min(it.drop for it in game.map.effects(hex))
        modifier -= 2 if is_opposed else hex in game.enemy_zoc(side)
        total = roll[0] + modifier
        result = "badly disrupted" if total <= BADLY_DISRUPTED else game.charts.rolls.under("Drop", total)
        shown = f"{roll[0]}{modifier:+} = {total}" if modifier else total
        fate = result.replace("-", "in good order")
        text = f"{id} jumps over {game.board.name(hex)} and rolls {shown}: {fate}."
        game.report("landing", text, side, units=[id], path=[hex], dice=roll)
        if result == "badly disrupted" and is_opposed:
            game.eliminate(id)
            continue
        forces.mark(id, DROPPED)
        forces.mark(id, DISRUPTED, result == "disrupted")
        forces.mark(id, SCATTERED, result == "badly disrupted")
        come_down(game, id, "drops")


def commandos(game: LeningradRules) -> list[str]:
    """Those that could be given a special operation."""
    units = [*game.forces.friends_at(UNPLACED, AXIS), *game.forces.on_map(AXIS)]
    return [id for id in units if game.is_a(id, "commando")]


def raid_ban(game: LeningradRules, hex: Hex) -> Ban | None:
    most = game.figures.raid_reach
    if 0 < game.map.distances(game.map.germany).get(hex, 0) <= most:
        return None
    return Ban("36", f"a special operation is aimed at a Soviet land hex within {most} hexes of Germany")


def raid_targets(game: LeningradRules) -> Iterator[Hex]:
    return (hex for hex in game.map.land if not raid_ban(game, hex))


def seal_operation(game: LeningradRules, text: str, enclosure: Enclosure) -> str:
    names, clauses = split_clauses(text, "at")
    id, *others = game.own_units(AXIS, names, on_map=False)
    if others or id not in commandos(game):
        raise Illegal("36", "name one Brandenburger unit that has no operation yet")
    hex = parse_hex(game.grid, clauses["at"]) if clauses else None
    if hex and (ban := raid_ban(game, hex)):
        raise ban.error(f"{id} cannot be sent to {hex}")
    enclosure.seal(_item(id), hex)
    game.state.planned[id] = ""
    game.forces.put(id, SPARE)
    game.report("plan", f"{id} is given a special operation, whose target is sealed.", AXIS, units=[id])
    return f"plan {id}"


def reveal_operations(game: LeningradRules, enclosure: Enclosure) -> str:
    for id, hex in {id: enclosure.open(_item(id)) for id in game.state.planned}.items():
        if hex not in game.grid.cells or raid_ban(game, hex):
            game.state.outcome = game.ending(SOVIET, "illegal-target", id)
            break
        game.state.planned[id] = hex
        game.report("plan", f"The target of {id} is {game.board.name(hex)}.", AXIS, units=[id], path=[hex])
    game.state.ended = True
    return "reveal"


def raid_rolls(game: LeningradRules) -> list[Roll]:
    return [Roll(f"Special operation of {id}", side=AXIS, key=("raid", id)) for id in game.state.planned]


def resolve_raids(game: LeningradRules, dice: Sequence[Dice]) -> None:
    planned, game.state.planned = game.state.planned, {}
    for (id, hex), roll in zip(planned.items(), dice, strict=True):
        is_lost = game.charts.rolls.under("Raid", roll[0]) == "eliminated"
        text = f"{id} rolls {roll[0]} for its special operation, and {'is caught' if is_lost else 'gets in'}."
        game.report("landing", text, AXIS, units=[id], path=[hex], dice=roll)
        game.state.bound[id] = hex
        if is_lost:
            game.eliminate(id)
        else:
            game.forces.mark(id, DROPPED)
            come_down(game, id, "appears")


def _jumpers(game: LeningradRules) -> list[str]:
    return [id for sortie in game.state.sorties for id in sortie.cargo]


def _item(id: str) -> str:
    return f"operation-{id}"
