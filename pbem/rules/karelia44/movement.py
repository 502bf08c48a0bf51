"""Who may move in each phase, and where a move may end."""

from collections.abc import Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.movement import Move
from pbem.engine.hexwar.paths import reach
from pbem.engine.orders import Ban
from pbem.engine.wording import listed
from pbem.rules.karelia44.errata import FREED_TO_EXPLOIT
from pbem.rules.karelia44.rules import STACKING_LIMIT, KareliaRules
from pbem.rules.karelia44.state import DG, FINNISH, SOVIET, WAVE


def phase_ban(game: KareliaRules, id: str) -> Ban | None:
    """Why a unit may neither move nor fire in this phase."""
    if game.phase.id == "reaction" and _starts_in_zoc(game, id):
        return Ban("3.5", "a unit in an enemy zone of control cannot react")
    if game.phase.id != "exploitation":
        return None
    if game.forces.has(id, DG):
        return Ban("1.5a", "a DG unit cannot exploit")
    if not game.is_a(id, "exploit") and not game.forces.has(id, WAVE):
        return Ban("1.8", "only exploitation-capable units and the 2nd Wave act in this phase")
    if id not in game.state.pinned:
        return None
    if game.phase.side == SOVIET or not game.corrects(FREED_TO_EXPLOIT):
        return Ban("1.8", "it began the phase in an enemy zone of control")
    if _starts_in_zoc(game, id):
        return Ban("3.4c", "it is in an enemy zone of control", "A barrage may lift that first.")
    return None


def _starts_in_zoc(game: KareliaRules, id: str) -> bool:
    return id not in game.state.moved and game.is_in_zoc(id)


def move_ban(game: KareliaRules, id: str) -> Ban | None:
    if id in game.state.fought and id not in game.state.acting:
        return Ban(
            "3.4", "it has fired, and another unit has acted since", "Move a gun straight after it fires."
        )
    return phase_ban(game, id)


def stop_ban(game: KareliaRules, units: Sequence[str], path: Sequence[Hex]) -> Ban | None:
    """Overstacking is no bar: it is punished if it lasts."""
    if game.forces.side(units[0]) == FINNISH:
        return None
    hex = path[-1]
    if ban := game.army_ban(game.joined(units, hex)) or game.range_ban(units, path):
        return ban
    for id in units:
        if id in game.state.strays and (best := ways_back(game, id)) and hex not in best:
            return _stray_ban(game, id, best)
    return None


def note_move(game: KareliaRules, move: Move) -> None:
    """Record a move that has been made, for the overrun or barrage that may follow it."""
    state, end = game.state, move.path[-1]
    state.party, state.trail = list(move.units), list(move.path)
    if game.phase.side == FINNISH and not any(id in state.fought for id in move.units):
        guns = [id for id in move.units if game.is_gun(id)]
        waiting = [id for id in state.acting if id not in state.fought]
        state.acting = waiting + guns if guns else []
    warn_of_overstacking(game, end)


def warn_of_overstacking(game: KareliaRules, hex: Hex) -> None:
    stack = game.forces.at(hex)
    if len(stack) > STACKING_LIMIT:
        text = (
            f"{hex} holds {len(stack)} units. They will be disorganized if more than three are there "
            "when any combat is fought, or at the end of the player turn (1.1)."
        )
        game.report("warning", text, game.forces.side(stack[0]), units=stack, path=[hex])


def punish_overstacking(game: KareliaRules, hexes: Sequence[Hex] = ()) -> None:
    """Disorganize the overstacks in these hexes, or else on the whole map."""
    for hex in hexes or (*game.forces.stacks(SOVIET), *game.forces.stacks(FINNISH)):
        if len(game.forces.at(hex)) > STACKING_LIMIT:
            game.disorganize(hex, "by overstacking (1.1)")


def note_entry(game: KareliaRules, units: Sequence[str], hexes: Sequence[Hex]) -> None:
    """Note who now holds the stars and the lines in these hexes, and any 2nd Wave drawn into battle."""
    state = game.state
    if game.forces.side(units[0]) == SOVIET:
        stars, viipuri, line = game.map.stars, game.campaign.viipuri, game.map.line
        entered = dict.fromkeys(hexes)
        taken = [hex for hex in entered if (hex in stars or hex in viipuri) and hex not in state.held]
        state.held += taken
        state.breached += [hex for hex in entered if hex in line and hex not in state.breached]
    else:
        taken = [hex for hex in state.held if hex in hexes]
        state.held = [hex for hex in state.held if hex not in hexes]
        state.breached = [hex for hex in state.breached if hex not in hexes]
        if state.waves:
            _disturb_waves(game, units, hexes)
    for hex in taken:
        if hex in game.map.stars:
            side, star = (
                game.forces.side(units[0]),
                f"the {game.map.stars[hex]} VP star in {game.board.name(hex)}",
            )
            text = f"The {game.pack.side_name(side)} side takes {star}."
            game.report("objective", text, side, path=[hex])


def _disturb_waves(game: KareliaRules, finns: Sequence[str], path: Sequence[Hex]) -> None:
    for hex in dict.fromkeys(n for step in path for id in finns for n in game.controlled_from(id, step)):
        if units := game.forces.mark_all(game.forces.at(hex), WAVE, on=False):
            text = f"A Finnish zone of control reaches {hex} and takes {listed(units)} out of the 2nd Wave."
            game.report("wave", text, SOVIET, units=units, path=[hex])


# Units that a retreat has put where they may not go by choice


def gap(game: KareliaRules, id: str, hex: Hex) -> int:
    """How far a Soviet unit in the hex would be from where it belongs: in range, or for an HQ on a road."""
    if game.is_hq(id):
        return game.map.distances(game.map.road_hexes).get(hex, 0)
    return game.range_gap([id], hex)


def ways_back(game: KareliaRules, id: str) -> list[Hex]:
    """The hexes in a stray's reach that bring it farthest back. None, if it can do no better than stay."""
    start, step_cost = game.forces.place(id), game.step_cost(id)
    steps = (hex for hex in game.grid.neighbours(start) if not isinstance(step_cost(start, hex), Ban))
    hexes = [*reach(game.grid, start, step_cost, game.allowance(id)).cost, *steps]
    gaps = {hex: gap(game, id, hex) for hex in hexes if not game.army_ban(game.joined([id], hex))}
    least = min(gaps.values(), default=0)
    return [hex for hex in gaps if gaps[hex] == least] if least < gap(game, id, start) else []


def way_back(game: KareliaRules, id: str, hex: Hex) -> str:
    """The order for one of those. It gives the whole path, as a straight step may cost more than a detour."""
    found = reach(game.grid, game.forces.place(id), game.step_cost(id), game.allowance(id))
    return f"move {id} to {' '.join(found.path(hex)[1:] or [hex])}"


def forget_returned(game: KareliaRules) -> None:
    forces = game.forces
    game.state.strays = [
        id for id in game.state.strays if forces.is_on_map(id) and gap(game, id, forces.place(id))
    ]


def overdue_stray(game: KareliaRules) -> Ban | None:
    """Why the phase may not end: a stray could move back, and has not."""
    for id in game.state.strays if game.phase.side == SOVIET and "move" in game.phase.verbs else ():
        if game.forces.is_on_map(id) and not game.move_ban(id) and (best := ways_back(game, id)):
            return _stray_ban(game, id, best)
    return None


def _stray_ban(game: KareliaRules, id: str, best: Sequence[Hex]) -> Ban:
    rule, whence = ("2.2e", "off the road") if game.is_hq(id) else ("2.2d", "out of its HQ's range")
    why = f"{id} was forced {whence} and must go back as fast as it can"
    return Ban(rule, why, f"One way: {way_back(game, id, best[0])}")
