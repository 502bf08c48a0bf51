"""A stacking limit that applies only as a phase ends."""

from collections.abc import Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.movement import Move
from pbem.engine.hexwar.paths import Reach, reach
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.orders import Ban
from pbem.engine.wording import with_verb
from pbem.rules.hex.design.switches import Stacking
from pbem.rules.hex.rules import DataRules
from pbem.rules.hex.state import DISRUPTED

EXCESS = "excess"
"""The role of a loss that overstacking causes."""


def overstacked(game: DataRules, side: str) -> list[Hex]:
    def work_out() -> list[Hex]:
        return [hex for hex, stack in game.forces.stacks(side).items() if game.stacking_ban(stack, hex)]

    return game.remembered(("overstacked", side), work_out)


def stop_ban(game: DataRules, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
    """Where too many are refused, a move may crowd a hex only if units yet to move can clear it."""
    side, end = game.forces.side(units[0]), path[-1]
    ban = game.stacking_ban(game.joined(units, end), end)
    if game.get(Stacking.checked, side) == "each move":
        return ban
    if game.get(Stacking.excess, side) != "refused" or not (ban or overstacked(game, side)):
        return None
    stuck, _ = _clear(game, side, units, end)
    if stuck is None or (not ban and _clear(game, side)[0]):
        return None
    limit = ban or game.stacking_ban(game.forces.friends_at(stuck, side), stuck)
    why = f"{limit.why}, and " if limit else ""
    return game.ban(Stacking.limit, side, f"{why}{stuck} could not then be cleared", "Choose another hex.")


def relief(game: DataRules) -> Move | None:
    """The next move that clears a crowded hex, if the side must and can clear them all."""
    side = game.phase.side
    if "move" not in game.phase.verbs or game.get(Stacking.excess, side) != "refused":
        return None
    stuck, moves = _clear(game, side) if overstacked(game, side) else (None, [])
    return moves[0] if moves and not stuck else None


def unfinished(game: DataRules) -> Ban | None:
    if not (move := relief(game)):
        return None
    why = f"too many units are in {move.path[0]}"
    return game.ban(Stacking.limit, game.phase.side, why, f"One way to clear it: {move.order}")


def _clear(
    game: DataRules, side: str, units: Sequence[str] = (), end: Hex = ""
) -> tuple[Hex | None, list[Move]]:
    """After a move, send units to the nearest room until no hex is crowded. Gives any hex that stays so."""
    crowded = sorted({*overstacked(game, side), *filter(None, [end])})
    stacks: dict[Hex, list[str]] = {}

    def stack(hex: Hex) -> list[str]:
        if hex not in stacks:
            staying = [id for id in game.forces.friends_at(hex, side) if id not in units]
            stacks[hex] = [*staying, *units] if hex == end else staying
        return stacks[hex]

    moves = []
    for hex in crowded:
        for id in [id for id in stack(hex) if id not in units and game.bulk(id) and not game.move_ban(id)]:
            if not game.stacking_ban(stack(hex), hex):
                break
            found = _reach(game, id)
            free = (to for to in found.cost if to != hex and not game.stacking_ban([*stack(to), id], to))
            if to := next(free, None):
                stack(hex).remove(id)
                stack(to).append(id)
                moves.append(Move([id], found.path(to), found.cost[to]))
        if stack(hex) and game.stacking_ban(stack(hex), hex):
            return hex, moves
    return None, moves


def _reach(game: DataRules, id: str) -> Reach:
    def work_out() -> Reach:
        return reach(game.grid, game.forces.place(id), game.step_cost(id), game.allowance(id))

    return game.remembered(("reach", id), work_out)


def enforce(game: DataRules) -> bool:
    """As a phase ends, punish one crowded hex, and say whether there was a loss to take."""
    for side in game.sides:
        for hex in overstacked(game, side):
            stack = game.forces.friends_at(hex, side)
            if game.get(Stacking.excess, side) != DISRUPTED:
                game.report("warning", f"Too many units are in {game.board.name(hex)}.", side, path=[hex])
                culprits = [id for id in stack if game.bulk(id)] or stack
                game.state.pending.append(PendingResult("lose", side, culprits, 1, hex, EXCESS))
                return True
            if marked := game.forces.mark_all(stack, DISRUPTED):
                text = f"{with_verb(marked, 'are')} disrupted, as too many units are in {hex}."
                game.report("status", text, side, units=marked, path=[hex])
    return False
