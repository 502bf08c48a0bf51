"""Setting up, and coming onto the map."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from pbem.engine.grid import Hex
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.rules import Zone
from pbem.engine.hexwar.state import POOL, UNPLACED
from pbem.engine.orders import Ban
from pbem.engine.wording import counted
from pbem.rules.hex.design.starts import Start
from pbem.rules.hex.design.switches import Exit, Movement, Reinforcements, Zones
from pbem.rules.hex.rules import DataRules
from pbem.rules.hex.state import EXITED


def fixed_hex(game: DataRules, start: Start) -> Hex | None:
    """Where a unit begins, if its player has no choice."""
    places = start.where
    is_fixed = start.box == UNPLACED and places and not places.finder and places.bound.bit_count() == 1
    return next(game.map.regions.hexes(places.bound)) if places and is_fixed else None


def zone(game: DataRules, id: str) -> Zone | Ban:
    start, side, box = game.design.starts[id], game.forces.side(id), game.forces.place(id)
    rule = start.rule or game.cite("set-up" if game.phase.setup else "entry")
    if game.phase.setup and start.box == UNPLACED and start.where:
        if hex := fixed_hex(game, start):
            return Ban(rule, f"it begins in {hex}")
        region = start.where.find(game, side) & ~game.get(Movement.closed, id).find(game, side)
        hexes = game.map.set_up_hexes(region, game.mover(id))
        return Zone(hexes, f"at: {start.where.text}", rule)
    if box == EXITED and (delay := game.get(Exit.returns_after, id)):
        turn, hex = game.state.exits[id]
        if game.state.turn < turn + delay:
            return game.ban(Exit.returns_after, id, f"it cannot return until turn {turn + delay}")
        edges = reduce(
            or_, (it for it in game.map.edges if game.map.is_in(it, hex)), game.map.regions.bit[hex]
        )
        return _entry(
            game, id, game.get(Exit.hexes, id).find(game, side) & edges, "the edge that it left by", rule
        )
    if box != POOL or not start.where:
        return Ban(rule, "it is not a reinforcement that waits to enter")
    if game.phase.setup or not start.when.holds(game, side):
        return Ban(rule, f"it is not due yet, but on: {start.when.text}")
    return _entry(game, id, start.where.find(game, side), start.where.text, rule)


def _open(game: DataRules, id: str, region: Region) -> list[Hex]:
    closed, mover = game.get(Movement.closed, id).find(game, game.forces.side(id)), game.mover(id)

    def work_out() -> list[Hex]:
        return [hex for hex in game.map.in_order(region & ~closed) if game.map.can_stand(hex, mover)]

    return game.remembered(("open", region & ~closed, mover), work_out)


def _entry(game: DataRules, id: str, region: Region, where: str, rule: str) -> Zone | Ban:
    side, regions = game.forces.side(id), game.map.regions
    if ban := game.phase_ban(id) or quota_ban(game, [id]):
        return ban
    barred = game.occupied(game.enemy(side))
    if game.get(Zones.entry, id) == "barred" or game.get(Zones.entering, id) == "never":
        barred |= regions.of(game.enemy_zoc(side))
        where += ", clear of enemy zones of control"
    if game.get(Reinforcements.empty_hex, id):
        barred |= game.occupied(side)
        where += ", in an empty hex"
    hexes = _open(game, id, region & ~barred)
    if not hexes and game.get(Reinforcements.blocked, id) == "nearest":
        rim = game.map.edges[0] | game.map.edges[1] | game.map.edges[2] | game.map.edges[3]
        within = rim if region & rim else -1
        rings = (_open(game, id, ring & ~barred) for ring in regions.rings(region, within))
        hexes, where = next(filter(None, rings), []), f"the nearest open hex to {where}"
    return Zone(hexes, f"at: {where}", rule) if hexes else Ban(rule, f"it cannot enter at: {where}")


def quota_ban(game: DataRules, units: Sequence[str]) -> Ban | None:
    """Units whose limit is one and the same setting share it."""
    for id in units:
        setting = game.setting(Reinforcements.most, id)
        party = [it for it in (*game.state.arrived, *units) if game.forces.side(it) == game.forces.side(id)]
        sharing = (it for it in party if game.setting(Reinforcements.most, it) is setting)
        if setting.value is not None and len(set(sharing)) > setting.value:
            return game.ban(
                Reinforcements.most, id, f"only {counted(setting.value, 'such unit')} may arrive in a turn"
            )
    return None


def enter(game: DataRules, units: Sequence[str], hex: Hex) -> None:
    """Each pays for the hex, and may then move on with what it has left."""
    state, is_in_zone = game.state, hex in game.zone_against(game.phase.side, "movement")
    for id in units:
        cost = game.get(Reinforcements.cost, id)
        ahead = _count_ahead(game, id, hex)
        cost = game.map.ground(hex, game.mover(id)) if cost is None else cost
        toll = game.get(Zones.entering_cost, id) if is_in_zone else 0
        state.spent[id] = cost + toll + ahead * game.get(Reinforcements.column, id)
        state.arrived[id] = hex
        state.exits.pop(id, None)
        if is_in_zone and game.get(Zones.entering, id) == "stop":
            state.moved.append(id)
    placing.place(game, units, hex)


def _count_ahead(game: DataRules, id: str, hex: Hex) -> int:
    """The units that have come on in this turn in the same column."""
    arrived, side = game.state.arrived, game.forces.side(id)
    if not game.is_at(Reinforcements.one_column, id, hex):
        return list(arrived.values()).count(hex)
    friends = (entry for it, entry in arrived.items() if game.forces.side(it) == side)
    return sum(game.is_at(Reinforcements.one_column, id, entry) for entry in friends)


def unfinished(game: DataRules) -> Ban | None:
    for id in game.forces.friends_at(POOL, game.phase.side) if "place" in game.phase.verbs else ():
        if not game.get(Reinforcements.may_wait, id) and (
            hex := next(placing.generate_places(game, id), None)
        ):
            fix = f"For instance: place {id} at {hex}"
            return game.ban(Reinforcements.may_wait, id, f"{id} is due, and may not be held back", fix)
    return None
