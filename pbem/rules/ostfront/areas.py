"""The parts of the table that the rules treat as one, and all that they use at a point."""

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from pbem.engine.queries import Area, Feature
from pbem.engine.tabletop.geometry import INCH, Point, distance
from pbem.engine.tabletop.notation import format_point
from pbem.engine.tabletop.regions import tile
from pbem.engine.tabletop.table import TerrainPiece
from pbem.rules.ostfront.arrivals import Gate, due_turn, flanks_of, gates
from pbem.rules.ostfront.fortifications import building_areas
from pbem.rules.ostfront.mines import is_open_to_mines, sections_of
from pbem.rules.ostfront.morale import FLAG_REACH
from pbem.rules.ostfront.secrets import is_sealed
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import SEWER, WAITING, Troop
from pbem.rules.ostfront.victory import holds_objective, objective_reach
from pbem.rules.ostfront.wording import word_objective

_BESIDE = INCH // 2

_GOINGS = {
    "open": "",
    "road": "vehicles go twice as far",
    "rough": "Advance only, and no wheels or guns",
    "snow": "Advance only and no wheels or guns, but open to skis and Soviet tanks",
    "mud": "men Advance only; vehicles and guns roll for deep mud, or with mud=off find it rough",
    "ice": "units roll for thin ice, unless ice=off",
    "water": "impassable",
    "rubble": "Advance only, and no wheels or guns; men have cover by their order",
    "high-rubble": "as rubble, and tracked vehicles roll to cross it",
    "building": "holds one unit on foot",
    "bunker": "holds one unit on foot",
    "obstacle": "crossed at an Advance, and not by wheels or guns",
    "roadblock": "crossed at an Advance, and only by men",
}


def generate_areas(skirmish: Skirmish) -> Iterator[Area]:
    """A zone that is no rectangle comes as several areas of one name."""
    yield Area("play", "The table", outline=_places(skirmish.table.base.points), rule="5.10")
    for side in skirmish.sides:
        if not skirmish.state.turn:
            yield from _generate_set_up_areas(skirmish, side)
        yield from _generate_entries(skirmish, side)
    yield from _generate_proposals(skirmish)
    for troop in skirmish.on_table():
        yield from _generate_ranges(skirmish, troop)
    for objective in skirmish.state.objectives:
        if reach := objective_reach(skirmish):
            name = f"Ground of {word_objective(objective.name)}"
            centre = format_point(objective.at)
            yield Area("control", name, objective.holder, centre=centre, radius=reach / INCH, rule="3.5")


def _places(points: Iterable[Point]) -> tuple[str, ...]:
    return tuple(map(format_point, points))


def _generate_proposals(skirmish: Skirmish) -> Iterator[Area]:
    now, proposed = skirmish.tabletop.shapes, skirmish.state.proposal
    if proposed is None:
        return
    for deed, shapes, others in (("Add", proposed, now), ("Remove", now, proposed)):
        for shape in (shape for shape in shapes if shape not in others):
            there_and_back = shape.points if shape.closed else (*shape.points, *shape.points[-2:0:-1])
            name = f"{deed}: {skirmish.charts.pack.terrain[shape.kind].name}"
            yield Area("proposal", name, outline=_places(there_and_back), rule="2.1")


def _generate_set_up_areas(skirmish: Skirmish, side: str) -> Iterator[Area]:
    force = skirmish.scenario.forces[side]
    regions = [(f"Set-up: {area.name}", "2.4", partial(skirmish.is_in, area, side)) for area in force.areas]
    if not force.areas and force.obstacles:
        regions += (
            (f"Works: {a.name}", "2.3", partial(skirmish.is_in, a, side)) for a in building_areas(force)
        )
    if sections_of(skirmish, side):
        regions.append(("Concealed minefields", "12.1", partial(is_open_to_mines, skirmish, side)))
    for name, rule, holds in regions:
        for rectangle in tile(skirmish.table, holds):
            yield Area("set-up", name, side, outline=_places(rectangle.points), rule=rule)


def _generate_entries(skirmish: Skirmish, side: str) -> Iterator[Area]:
    """Each is a stretch of a table edge. A sealed flank might be any."""
    users: dict[Gate, list[str]] = {}
    for troop in skirmish.force_of(side):
        if (
            troop.where in WAITING
            and troop.flank != SEWER
            and max(1, skirmish.state.turn) >= due_turn(skirmish, troop)
        ):
            flanks = flanks_of(skirmish, side) if is_sealed(skirmish, side, troop.flank) else (troop.flank,)
            for gate in dict.fromkeys(
                g for flank in flanks for g in gates(skirmish, replace(troop, flank=flank))
            ):
                users.setdefault(gate, []).append(troop.id)
    table, own = skirmish.table, skirmish.state.edges[side]
    for (edge, reach), units in users.items():
        along = (table.point_from(edge, far, 0) for far in range(0, table.span(edge)[0] + 1, INCH))
        if stretch := [point for point in along if table.depth_from(own, point) <= reach]:
            ends = _places((stretch[0], stretch[-1]))
            yield Area("entry", f"Entry by the {edge} edge", side, tuple(units), outline=ends, rule="5.8")


def _generate_ranges(skirmish: Skirmish, troop: Troop) -> Iterator[Area]:
    """A radius is from the unit's centre to the rim of another."""
    charts = skirmish.charts
    around = partial(Area, side=troop.side, units=(troop.id,), centre=format_point(troop.at))
    helps = []
    if troop.bonus and (troop.is_vehicle or troop.carries("officer")):
        helps.append(
            ("Morale bonus", "4.2", charts.inches("officer") * (2 if "far-reaching" in troop.flags else 1))
        )
    if "commissar" in troop.flags and troop.carries("officer"):
        helps.append(("Commissar", "4.6", charts.inches("commissar")))
    if troop.carries("medic"):
        helps.append(("Medic", "6.3", charts.inches("medic")))
    if troop.carries("flag"):
        helps.append(("Flag", "4.7", FLAG_REACH))
    for name, rule, reach in helps:
        yield around("command", f"{name} of {troop.id}", radius=(reach + troop.radius) / INCH, rule=rule)
    for weapon in (charts.weapons[name] for name in dict.fromkeys(troop.kit) if name in charts.weapons):
        if weapon.reach:
            radius = (weapon.reach + troop.radius) / INCH
            yield around("range", f"Range of the {weapon.name} of {troop.id}", radius=radius, rule="6.1")


def generate_features(skirmish: Skirmish, point: Point) -> Iterator[Feature]:
    table, state = skirmish.table, skirmish.state
    surface = table.surface(point)
    yield _terrain(skirmish, surface, is_underfoot=True)
    for piece in table.terrain:
        if (
            piece.closed
            and piece is not surface
            and piece.contains(point)
            and (piece.effects.cover or piece.effects.dense)
        ):
            yield _terrain(skirmish, piece, is_underfoot=False)
        elif not piece.closed and piece.is_near(point, _BESIDE):
            yield _terrain(skirmish, piece, is_underfoot=True)
    if surface.name in state.blazes:
        yield Feature("status", "blaze", "On fire", effect="cannot be entered; lights up 6 inches by night")
    if any(work.marker == "foxholes" and distance(work.at, point) <= INCH for work in state.works):
        yield Feature("status", "foxholes", "Empty foxholes", effect="men who stop here are dug in")
    for field in state.minefields:
        if field.at and field.outline.contains(point):
            effect = "cleared: attacks on a 6" if field.cleared else f"{field.kind or 'unknown'} mines"
            yield Feature("status", "minefield", f"Minefield {field.id}", effect=effect)
    for objective in state.objectives:
        if holds_objective(skirmish, objective, point):
            holder = skirmish.side_name(objective.holder) if objective.holder else "nobody"
            name = word_objective(objective.name).capitalize()
            yield Feature("victory", "objective", name, effect=f"held by {holder}")
    for side, force in skirmish.scenario.forces.items():
        for area in force.areas:
            if skirmish.is_in(area, side, point):
                yield Feature("status", "set-up", f"{skirmish.side_name(side)} set-up: {area.name}")


def _terrain(skirmish: Skirmish, piece: TerrainPiece, *, is_underfoot: bool) -> Feature:
    effects, name = piece.effects, skirmish.charts.pack.terrain[piece.kind].name
    words = [_GOINGS.get(effects.going, "")] if is_underfoot else []
    if effects.cover:
        words.append(f"cover -{effects.cover}")
    if effects.dense:
        words.append("blocks sight through it")
    if effects.high:
        words.append("sees over low cover")
    if is_underfoot and skirmish.scenario.city and effects.going in ("open", "road"):
        words.append("+1 to damage men and soft vehicles")
    title = f"{name} {piece.name}" if piece.name and piece.name != piece.kind else name
    effect = "; ".join(filter(None, words))
    return Feature("terrain", piece.kind, title, effect=effect, provenance=skirmish.tabletop.provenance)
