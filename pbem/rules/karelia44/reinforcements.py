"""Reinforcements, and the return of a lost HQ."""

from collections.abc import Iterator, Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.charts import DiceTable
from pbem.engine.hexwar.rules import Zone
from pbem.engine.hexwar.state import ELIMINATED, POOL
from pbem.engine.nodes import Dice, Roll
from pbem.engine.orders import Ban
from pbem.engine.wording import listed
from pbem.next_steps import Action
from pbem.rules.karelia44.errata import HQ_RETURN
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.setup import group_box
from pbem.rules.karelia44.state import FINNISH, SOVIET, WITHDRAWN

SOVIET_UNITS_A_TURN = 6
ARRIVAL_ROLL = Roll("Finnish reinforcements", side=FINNISH, key=("arrival",))


def has_kuhlmey(game: KareliaRules) -> bool:
    return any(group.kuhlmey for group in game.campaign.groups[: game.state.groups])


def roll_arrival(game: KareliaRules, dice: Dice) -> None:
    news = "none arrive"
    if DiceTable(game.pack.charts["reinforcement"]).count(0, sum(dice)):
        group = game.campaign.groups[game.state.groups]
        game.state.groups += 1
        names = ["Group Kuhlmey", *group.units] if group.kuhlmey else group.units
        news = f"Group {game.state.groups} arrives with {listed(names)}"
    game.report("reinforcement", f"Finnish reinforcements: rolled {sum(dice)}, {news}.", FINNISH, dice=dice)


def quota_ban(game: KareliaRules, units: Sequence[str]) -> Ban | None:
    entering = sum(not game.is_hq(id) for id in (*game.state.moved, *units))
    if game.phase.side == SOVIET and entering > SOVIET_UNITS_A_TURN:
        return Ban("2.3", "at most six units may enter in a turn", "Bring the rest on next turn.")
    return None


def entry_zone(game: KareliaRules, id: str) -> Zone | Ban:
    forces, box = game.forces, game.forces.place(id)
    if id in game.state.lost_hqs:
        return Ban("2.2b", f"{id} had nowhere to return to in the turn after its loss, and never comes back")
    if box == ELIMINATED and game.is_hq(id):
        return Zone(_rallying_points(game, id), f"in a road hex with a unit of {game.army(id)} Army", "2.2b")
    if box == WITHDRAWN:
        return Ban("2.1c", f"{id} was withdrawn and never comes back")
    if box == POOL:
        hexes = game.map.entries[SOVIET]
        return quota_ban(game, [id]) or Zone(hexes, f"in one of {', '.join(hexes)}", "2.3")
    if box in map(group_box, range(1, game.state.groups + 1)):
        city = (hex for hex in game.campaign.viipuri if game.map.is_in(game.map.area, hex))
        hexes = [*(hex for hex in city if hex not in game.state.held), *game.map.entries[FINNISH]]
        return Zone(hexes, f"in one of {', '.join(hexes)}", "3.2a")
    rule = "2.3" if forces.side(id) == SOVIET else "3.2a"
    return Ban(rule, f"{id} is not a reinforcement that may enter now", Action.OPTIONS("See those that are."))


# Eliminated HQs


def generate_returns(game: KareliaRules) -> Iterator[tuple[str, Hex]]:
    """Each HQ that must come back now, with one hex for it: a full one, if none has room."""
    for hq in _awaited_hqs(game):
        hexes = list(placing.generate_places(game, hq))
        if not hexes and game.corrects(HQ_RETURN):
            hexes = [hex for hex in _rallying_points(game, hq) if not game.army_ban(game.joined([hq], hex))]
        if hexes:
            yield hq, hexes[0]


def overdue_hq(game: KareliaRules) -> Ban | None:
    """Why the Soviet Reinforcement Phase may not end."""
    for hq, hex in generate_returns(game):
        return Ban("2.2b", f"{hq} must return", f"One way: place {hq} at {hex}")
    return None


def write_off_hqs(game: KareliaRules) -> None:
    """An HQ that is still away as the Soviet Reinforcement Phase ends has missed its one chance."""
    for hq in _awaited_hqs(game) if game.corrects(HQ_RETURN) else ():
        game.state.lost_hqs.append(hq)
        text = f"No unit of {game.army(hq)} Army is in a road hex, so {hq} never returns (2.2b)."
        game.report("reinforcement", text, SOVIET, units=[hq])


def _awaited_hqs(game: KareliaRules) -> list[str]:
    eliminated = game.forces.at(ELIMINATED)
    return [hq for hq in game.headquarters.values() if hq in eliminated and hq not in game.state.lost_hqs]


def _rallying_points(game: KareliaRules, hq: str) -> list[Hex]:
    roads = game.board.on_routes("road") if game.corrects(HQ_RETURN) else game.map.road_hexes
    army = (id for id in game.forces.on_map(SOVIET) if game.army(id) == game.army(hq))
    return [hex for hex in game.forces.by_place(army) if hex in roads]
