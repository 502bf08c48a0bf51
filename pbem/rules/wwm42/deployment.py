"""The five steps of the initial placement (33.5), and the restrictions on them (33.51)."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pbem.engine.grid import Hex
from pbem.engine.hexwar.rules import Zone
from pbem.engine.hexwar.state import POOL
from pbem.engine.orders import Ban
from pbem.engine.pack import Unit
from pbem.engine.wording import counted, listed
from pbem.rules.wwm42 import caucasus
from pbem.rules.wwm42.errata import WHOLE_SET_UP
from pbem.rules.wwm42.kinds import (
    AIRFIELD,
    ARMOUR,
    CORPS,
    FORT,
    GROUND,
    LEADER,
    MOTORIZED,
    PARTISAN,
    WINGS,
    WORKS,
)
from pbem.rules.wwm42.rules import MOST_CORPS, WarRules
from pbem.rules.wwm42.scenario import CRIMEA, RESERVE, Sector
from pbem.rules.wwm42.state import AXIS, SOVIET

AXIS_FRONT, SOVIET_FRONT, AXIS_REST, SOVIET_REST, RESERVES = range(5)
"""The steps, which are the first five phases."""

MOSCOW_FORTS = 4
MOSCOW_TANKS = 2

Where = Mapping[str, Hex]
"""The hex of each of a side's counters that is on the map, now or in a set-up that is being tried."""


class Post(NamedTuple):
    """A place for one corps of a panzer group."""

    city: str
    sector: str
    kind: str
    is_full: bool = False


POSTS = (
    *(Post(city, "AGC", ARMOUR, is_full=True) for city in ("Smolensk", "Orel")),
    *(Post(city, "AGC", kind) for city in ("Smolensk", "Orel") for kind in (ARMOUR, MOTORIZED)),
    *(Post(city, "AGS", kind) for city in ("Kursk", "Stalino") for kind in (ARMOUR, ARMOUR, MOTORIZED)),
)
"""What 33.51 asks for within two hexes of each city, the most exacting first."""


def box(unit: Unit) -> str:
    """Where a unit of the force tables waits to be set up."""
    return f"{unit.side}-{unit.parent.lower()}"


def sector_of(game: WarRules, id: str) -> str:
    """Divisions belong to the Finnish front, where alone a corps may break down."""
    return game.forces.unit[id].parent or "FIN"


def sectors(game: WarRules) -> dict[str, Sector]:
    return game.situation.sectors[game.phase.side]


def positions(game: WarRules) -> dict[str, Hex]:
    forces, side = game.forces, game.phase.side
    return {
        id: forces.place(id) for id in forces.counters if forces.side(id) == side and forces.is_on_map(id)
    }


def due(game: WarRules) -> list[str]:
    """The units of this step: those that it has placed, and those that it may yet place."""
    return [id for id in game.forces.counters if not step_ban(game, id)]


def step_ban(game: WarRules, id: str) -> Ban | None:
    """Why a counter is not one of this step's."""
    forces, step = game.forces, game.state.phase
    kind, sector, place = forces.kind[id], sector_of(game, id), forces.place(id)
    if forces.side(id) != game.phase.side:
        return Ban("33.5", "it is the other side's")
    if forces.is_on_map(id):
        return None if id in game.state.moved else Ban("33.5", f"{id} was fixed in {place} before this step")
    if not place.startswith(f"{game.phase.side}-") and (place, kind) != (POOL, PARTISAN):
        return Ban("33.5", f"{id} is not among the forces to set up")
    if game.phase.side == SOVIET and (sector == RESERVE or kind == PARTISAN) != (step == RESERVES):
        return Ban("33.5", "reserves and partisans are placed in step 5, after all else")
    if step == AXIS_FRONT and (kind == LEADER or (kind in GROUND and sector in (RESERVE, CRIMEA))):
        return Ban("33.5", f"{id} has no front-line hex to hold, and is placed in step 3")
    return None


def zone(game: WarRules, id: str, where: Where) -> Zone:
    """Where one of this step's units, other than a partisan, may go."""
    step, side = game.state.phase, game.phase.side
    name, kind = sector_of(game, id), game.forces.kind[id]
    if name == RESERVE and side == AXIS:
        hexes = [hex for hex, country in game.map.country.items() if country in ("east-prussia", "poland")]
        return Zone(hexes, "in East Prussia, or in Poland west of the Soviet border", "33.5")
    if name == RESERVE:
        return _reserve_zone(game, id, where)
    if name == CRIMEA:
        hexes = game.held_by(AXIS, (*near(game, "Sevastopol", 2), *near(game, "Kerch", 1)))
        return Zone(hexes, "within 2 hexes of Sevastopol or 1 of Kerch", "33.53")
    sector = sectors(game)[name]
    if step == AXIS_FRONT and kind in GROUND:
        return Zone(sector.front, f"in a front-line hex of {name}, or wait for step 3", "33.5")
    least, most = int(step == SOVIET_REST and sector.aside_behind_front), 3 if step < AXIS_REST else 4
    hexes = [hex for hex, depth in game.map.depths[side, name].items() if least <= depth <= most]
    words = f"in sector {name}, within {most} hexes of its front line" + (" but not in it" if least else "")
    if (side, name, kind) == (SOVIET, "CEN", FORT):
        return Zone(
            list(dict.fromkeys((*hexes, *near(game, "Moscow", 2)))), f"{words} or 2 of Moscow", "33.51"
        )
    if name == "CAU" and kind in GROUND:
        watch = sorted(hex for frontier in game.map.frontiers.values() for hex in frontier)
        return Zone(list(dict.fromkeys((*hexes, *watch))), f"{words}, or 3 of Turkey or Iran", "33.51")
    return Zone(hexes, words, "33.51")


def near(game: WarRules, city: str, radius: int) -> list[Hex]:
    return game.grid.within(game.map.hex(city), radius)


def _reserve_zone(game: WarRules, id: str, where: Where) -> Zone:
    forces, moscow = game.forces, game.held_by(SOVIET, near(game, "Moscow", 2))
    if "guards" in forces.unit[id].flags:
        return Zone(moscow, "within 2 hexes of Moscow", "33.5")
    others = {u: hex for u, hex in where.items() if u != id and sector_of(game, u) == RESERVE}
    if forces.kind[id] != ARMOUR:
        cities = [city for city in game.situation.reserve_cities if game.map.hex(city) not in others.values()]
        return Zone(
            game.map.hexes(cities), f"in a city that has no reserve unit yet: {', '.join(cities)}", "33.5"
        )
    tanks, stalingrad = [others[u] for u in forces.only(others, ARMOUR)], game.map.hex("Stalingrad")
    hexes = [*moscow] if sum(hex in moscow for hex in tanks) < MOSCOW_TANKS else []
    if stalingrad not in tanks:
        hexes.append(stalingrad)
    return Zone(hexes, "so that two tank corps are within 2 hexes of Moscow and one is in Stalingrad", "33.5")


def crowding_ban(game: WarRules, stack: Sequence[str], hex: Hex) -> Ban | None:
    """The fronts may not fill a city that a reserve corps has yet to enter."""
    is_full = game.forces.divisions(stack) > (MOST_CORPS - 1) * CORPS
    if is_full and game.state.phase < RESERVES and hex in game.map.hexes(game.situation.reserve_cities):
        return Ban("33.5", "room must be left there for a corps of the reserve")
    return None


def lifting_ban(game: WarRules, units: Sequence[str]) -> Ban | None:
    """Why counters that are placed may not be taken up again: wings would be left with no base."""
    for id in filter(game.forces.is_on_map, game.forces.only(units, AIRFIELD)):
        hex = game.forces.place(id)
        if ban := game.stacking_ban([other for other in game.forces.at(hex) if other not in units], hex):
            return ban._replace(fix="Place the wings elsewhere first, or lay them `aside`.")
    return None


# What a step must have done before it ends


def generate_faults(game: WarRules, where: Where) -> Iterator[tuple[str, Ban]]:
    """Each thing that the step has left undone, with its sector."""
    step = game.state.phase
    waiting = [id for id in due(game) if id not in where]
    frontless = dict.fromkeys((CRIMEA, RESERVE), Sector()) if game.corrects(WHOLE_SET_UP) else {}
    for name, sector in (sectors(game) | frontless).items():
        if step < AXIS_REST and (ban := _front_ban(game, name, sector, where)):
            yield name, ban
        if ban := _waiting_ban(game, name, sector, [id for id in waiting if sector_of(game, id) == name]):
            yield name, ban
    if step in (AXIS_FRONT, AXIS_REST):
        for post, id in posted(game, where):
            if id is None or (step == AXIS_REST and id not in where):
                yield post.sector, _post_ban(post)
    if step == SOVIET_FRONT:
        if lacking := moscow_forts_lacking(game, where):
            yield "CEN", Ban("33.52", f"{lacking} more of CEN's forts must be within 2 hexes of Moscow")
        for frontier in caucasus.NEEDS:
            if any(caucasus.shortfall(game, frontier, where)):
                yield "CAU", caucasus.pending(frontier)


def gaps(game: WarRules, sector: Sector, where: Where) -> list[Hex]:
    """The hexes of a front line that still need a unit or, where the rule is relaxed, a zone of control."""
    relaxed = game.situation.relaxed
    manned = {where[id] for id in game.forces.only(where, *GROUND)}
    northmost = game.map.row(game.situation.relaxed_from_row)
    return [
        hex
        for hex in sector.front
        if hex not in manned
        and (
            hex not in relaxed
            or (game.map.row(hex) >= northmost and manned.isdisjoint(game.map.overland(hex)))
        )
    ]


def posted(game: WarRules, where: Where) -> list[tuple[Post, str | None]]:
    """Each post with the corps that fills it, or else one yet to be placed that can, or else None."""
    forces = game.forces
    free = list(forces.of_kind(AXIS, ARMOUR, MOTORIZED))

    def fill(post: Post, is_placed: bool) -> str | None:
        around = near(game, post.city, 2)
        for id in free:
            fits = (forces.unit[id].parent, forces.kind[id]) == (post.sector, post.kind)
            is_there = where.get(id) in around if is_placed else id not in where
            if fits and is_there and not (post.is_full and forces.counters[id].losses):
                free.remove(id)
                return id
        return None

    filled = [fill(post, True) for post in POSTS]
    return [(post, id or fill(post, False)) for post, id in zip(POSTS, filled, strict=True)]


def moscow_forts_lacking(game: WarRules, where: Where) -> int:
    moscow = near(game, "Moscow", 2)
    return max(0, MOSCOW_FORTS - sum(where[id] in moscow for id in game.forces.only(where, FORT)))


def _front_ban(game: WarRules, name: str, sector: Sector, where: Where) -> Ban | None:
    open_hexes = gaps(game, sector, where)
    if strict := [hex for hex in open_hexes if hex not in game.situation.relaxed]:
        return Ban(
            "33.5", f"each front-line hex needs a ground unit, and {name} has none in {listed(strict)}"
        )
    if open_hexes:
        return Ban("33.51", f"the Finnish front needs a unit or a zone of control in {listed(open_hexes)}")
    hexes = [where[id] for id in game.forces.only(where, *GROUND)]
    crowded = [hex for hex in sector.front if hexes.count(hex) > 1]
    if crowded and game.state.phase == AXIS_FRONT:
        return Ban(
            "33.5", f"step 1 puts only one ground unit in a hex, and there are more in {listed(crowded)}"
        )
    return None


def _waiting_ban(game: WarRules, name: str, sector: Sector, waiting: Sequence[str]) -> Ban | None:
    step, only = game.state.phase, game.forces.only
    if step >= AXIS_REST:
        waiting = [id for id in waiting if game.forces.kind[id] != PARTISAN]
        return Ban("33.5", f"{listed(waiting)} must still be placed") if waiting else None
    if works := only(waiting, *WORKS):
        return Ban("33.5", f"{listed(works)} must still be placed")
    ground = only(waiting, *GROUND) if step == SOVIET_FRONT else []
    for units, most, noun in (
        (ground, sector.ground_aside, "ground unit"),
        (only(waiting, *WINGS), sector.air_aside, "air unit"),
    ):
        if len(units) > most:
            return Ban(
                "33.5", f"{name} may lay aside {counted(most, noun)}, and has yet to place {listed(units)}"
            )
    return None


def _post_ban(post: Post) -> Ban:
    full = ", one at full strength," if post.sector == "AGC" else ""
    group = f"two panzer corps{full} and a motorized corps of {post.sector}"
    return Ban("33.51", f"{group} must set up within 2 hexes of {post.city}")
