"""Rebuilding units, a step at a time."""

from collections.abc import Iterator

from pbem.engine.grid import Hex
from pbem.engine.hexwar.spelling import for_units, placed_at
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban
from pbem.engine.wording import counted
from pbem.rules.hex.design.switches import Replacements
from pbem.rules.hex.rules import DataRules, worth


def grant(game: DataRules) -> None:
    side, points = game.phase.side, game.state.replacements
    kept = points.get(side, 0) if game.get(Replacements.saved, side) else 0
    points[side] = kept + game.get(Replacements.points, side).total(game, side)


def _losses_after(game: DataRules, id: str) -> int:
    """An eliminated unit returns with one step."""
    return (game.forces.counters[id].losses if game.forces.is_on_map(id) else game.pack.unit[id].steps) - 1


def price(game: DataRules, id: str) -> int:
    if game.get(Replacements.counted_in, game.forces.side(id)) == "steps":
        return 1
    before = game.strength(id) if game.forces.is_on_map(id) else 0
    return max(1, worth(game.forces.face(id, _losses_after(game, id))) - before)


def unit_ban(game: DataRules, id: str) -> Ban | None:
    forces, side, rule = game.forces, game.forces.side(id), game.cite("replacements")
    if forces.place(id) != ELIMINATED and not (forces.is_on_map(id) and forces.counters[id].losses):
        return Ban(rule, "it is neither reduced nor eliminated")
    if not game.is_among(Replacements.to, id):
        return game.ban(
            Replacements.to, side, f"replacements are for: {game.get(Replacements.to, side).text}"
        )
    if id in game.state.used:
        return Ban(rule, "it has had a replacement in this phase")
    if price(game, id) > (left := game.state.replacements.get(side, 0)):
        why = f"it costs {counted(price(game, id), 'point')}, and {left} are left"
        return game.ban(Replacements.points, side, why)
    return game.phase_ban(id)


def hex_ban(game: DataRules, id: str, hex: Hex) -> Ban | None:
    is_rebuilt = not game.forces.is_on_map(id)
    switch = Replacements.rebuilt_at if is_rebuilt else Replacements.restored_at
    if not game.is_at(switch, id, hex):
        return game.ban(switch, id, f"it must be at: {game.get(switch, id).text}")
    if not is_rebuilt and hex != game.forces.place(id):
        return Ban(game.cite("replacements"), "it is not there")
    if game.forces.enemies_at(hex, game.forces.side(id)) or not game.map.can_stand(hex, game.mover(id)):
        return game.ban(switch, id, "that hex is not open to it")
    growth = game.bulk(id, _losses_after(game, id)) - game.bulk(id)
    return game.stacking_ban(game.joined([id], hex), hex, growth) if is_rebuilt or growth > 0 else None


def generate_options(game: DataRules, id: str) -> Iterator[Option]:
    if unit_ban(game, id):
        return
    if game.forces.is_on_map(id):
        if not hex_ban(game, id, game.forces.place(id)):
            yield for_units("replace", [id], cost=price(game, id))
        return
    for hex in game.map.in_order(game.get(Replacements.rebuilt_at, id).find(game, game.forces.side(id))):
        if not hex_ban(game, id, hex):
            yield placed_at("replace", [id], hex, cost=price(game, id))


def replace(game: DataRules, id: str, hex: Hex) -> str:
    """Obey the order, or raise `Illegal`."""
    if ban := unit_ban(game, id) or hex_ban(game, id, hex):
        raise ban.error(f"{id} cannot have a replacement")
    side, is_rebuilt, losses = game.forces.side(id), not game.forces.is_on_map(id), _losses_after(game, id)
    game.state.replacements[side] -= price(game, id)
    game.state.used.append(id)
    game.forces.put(id, hex)
    game.forces.set_losses(id, losses)
    text = f"{id} {'is rebuilt' if is_rebuilt else 'regains a step'} in {game.board.name(hex)}."
    game.report("replacement", text, side, units=[id], path=[hex])
    game.entered([id], [hex])
    return placed_at("replace", [id], hex).order if is_rebuilt else for_units("replace", [id]).order
