"""The forces as the game begins, and the choices that the set-up offers besides placing them."""

from collections.abc import Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.state import POOL, Counter
from pbem.engine.orders import Ban
from pbem.engine.wording import agreeing, listed, with_verb
from pbem.rules.wwm42 import deployment
from pbem.rules.wwm42.kinds import GROUND, PARTISAN
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.scenario import RESERVE
from pbem.rules.wwm42.state import AXIS, LATER, SIBERIAN, SOVIET, STOCK

MOST_SIBERIANS = 6


def opening_counters(game: WarRules) -> dict[str, Counter]:
    situation = game.situation
    places = {id: game.map.hex(spot) for spot, units in situation.garrisons.items() for id in units}
    places |= {id: LATER for units in situation.arrivals.values() for id in units}
    places |= {repair.unit: LATER for repair in situation.repairs}
    counters = {}
    for unit in game.pack.units:
        usual = deployment.box(unit) if unit.parent else POOL if unit.type == PARTISAN else STOCK
        counters[unit.id] = Counter(places.get(unit.id, usual), int(unit.id in situation.reduced))
    return counters


def placing_ban(game: WarRules, units: Sequence[str], hex: Hex) -> Ban | None:
    """Why units that could each be set up in a hex may not go there together, or leave where they are."""
    forces = game.forces
    reserves = [id for id in units if forces.unit[id].parent == RESERVE]
    if len(reserves) > 1:
        where = deployment.positions(game) | dict.fromkeys(reserves, hex)
        for id in reserves:
            if hex not in (zone := deployment.zone(game, id, where)).hexes:
                return Ban(zone.rule, f"{id} must be placed {zone.where}")
    lifted = [id for id in units if forces.place(id) != hex]
    return deployment.crowding_ban(game, game.joined(units, hex), hex) or deployment.lifting_ban(game, lifted)


def lay_aside(game: WarRules, units: Sequence[str]) -> str:
    """Take up units that were placed in this step."""
    for id in units:
        if ban := deployment.step_ban(game, id) or deployment.lifting_ban(game, units):
            raise ban.error(f"{id} cannot be laid aside")
    take_up(game, units)
    return f"aside {', '.join(units)}"


def take_up(game: WarRules, units: Sequence[str]) -> None:
    for id in units:
        is_partisan = game.forces.kind[id] == PARTISAN
        game.forces.put(
            id, POOL if is_partisan else f"{game.phase.side}-{deployment.sector_of(game, id).lower()}"
        )
        game.state.moved.remove(id)
    game.report("place", f"{with_verb(units, 'are')} laid aside.", game.phase.side, units=units)


def siberian_ban(game: WarRules, units: Sequence[str]) -> Ban | None:
    forces = game.forces
    if strangers := [id for id in units if forces.kind[id] not in GROUND or not forces.unit[id].parent]:
        return Ban("33.52", f"only ground units of the deployment table may be, and not {listed(strangers)}")
    named = [id for id in forces.of_kind(SOVIET, *GROUND) if forces.has(id, SIBERIAN)]
    if again := [id for id in units if id in named]:
        return Ban("33.52", f"{listed(again)} already {agreeing('are', again)}")
    if len(named) + len(units) > MOST_SIBERIANS:
        return Ban("33.52", f"only {MOST_SIBERIANS} units may be, and {len(named)} already are")
    return None


def name_siberians(game: WarRules, units: Sequence[str]) -> str:
    if ban := siberian_ban(game, units):
        raise ban.error(f"{listed(units)} cannot be made Siberian")
    for id in units:
        game.forces.mark(id, SIBERIAN)
    game.report("siberian", f"{with_verb(units, 'are')} Siberian.", SOVIET, units=units)
    return f"siberian {', '.join(units)}"


def splitting_ban(game: WarRules, id: str) -> Ban | None:
    forces = game.forces
    if not forces.is_corps(id) or forces.unit[id].parent != "FIN":
        return Ban("33.51", "only a German or Finnish corps of the Finnish front may")
    if any(forces.is_corps(other) for other in forces.friends_at(STOCK, AXIS)):
        return Ban("33.51", "only one corps may, and one has")
    if not _divisions(game, id):
        return Ban("33.51", "there are no division counters of its nation")
    return deployment.step_ban(game, id)


def break_down(game: WarRules, id: str) -> str:
    """Exchange a corps for a division for each of its steps."""
    if ban := splitting_ban(game, id):
        raise ban.error(f"{id} cannot break down")
    divisions, box = _divisions(game, id), deployment.box(game.forces.unit[id])
    game.forces.remove(id, STOCK)
    game.state.moved = [other for other in game.state.moved if other != id]
    for division in divisions:
        game.forces.put(division, box)
    game.report("split", f"{id} breaks down into {listed(divisions)}.", AXIS, units=[id, *divisions])
    return f"split {id}"


def _divisions(game: WarRules, id: str) -> list[str]:
    forces = game.forces
    spare = forces.only(forces.friends_at(STOCK, AXIS), *GROUND)
    return [other for other in spare if forces.nation(other) == forces.nation(id)][: forces.steps(id)]
