"""Strongpoints, which the Soviets dig and the Axis levels (E21)."""

from pbem.engine.grid import Hex
from pbem.engine.orders import Ban
from pbem.engine.wording import counted
from pbem.rules.tallinn41.rules import TallinnRules
from pbem.rules.tallinn41.scenario import AXIS, SOVIET, UNSUPPLIED


def digging_ban(game: TallinnRules, hex: Hex) -> Ban | None:
    limit = game.values.strongpoints_per_turn
    if len(game.state.digging) >= limit:
        return Ban("E21", f"only {counted(limit, 'strongpoint')} may be begun in a turn")
    if game.works(hex) or hex in game.state.digging:
        return Ban("E21", "it has works already")
    if hex in game.enemy_zoc(SOVIET):
        return Ban("E21", "it is in an enemy zone of control")
    return (
        None if _has_diggers(game, hex) else Ban("E21", "no supplied unit with an attack strength is there")
    )


def dig(game: TallinnRules, hex: Hex) -> str:
    if ban := digging_ban(game, hex):
        raise ban.error(f"{hex} cannot be fortified")
    game.state.digging.append(hex)
    game.report("engineering", f"A strongpoint is begun in {game.board.name(hex)}.", SOVIET, path=[hex])
    return f"fortify {hex}"


def finish_digging(game: TallinnRules) -> None:
    for hex in game.state.digging:
        is_done = _has_diggers(game, hex)
        if is_done:
            game.state.strongpoints.append(hex)
        text = f"The strongpoint in {game.board.name(hex)} is {'finished' if is_done else 'abandoned'}."
        game.report("engineering", text, SOVIET, path=[hex])
    game.state.digging = []


def level_works(game: TallinnRules) -> None:
    for works in game.state.strongpoints, game.state.digging:
        for hex in [hex for hex in works if game.forces.friends_at(hex, AXIS)]:
            works.remove(hex)
            game.report(
                "engineering", f"The strongpoint in {game.board.name(hex)} is destroyed.", AXIS, path=[hex]
            )


def _has_diggers(game: TallinnRules, hex: Hex) -> bool:
    units = game.forces.friends_at(hex, SOVIET)
    return any(game.forces.factors(id).attack and not game.forces.has(id, UNSUPPLIED) for id in units)
