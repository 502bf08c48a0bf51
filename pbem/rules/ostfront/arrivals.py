"""Where and when units come on to the table: the first wave, reserves, outflankers and sewers."""

from collections.abc import Iterator
from typing import NamedTuple

from pbem.engine.orders import Illegal
from pbem.engine.tabletop.geometry import INCH, Point, ahead, distance
from pbem.engine.tabletop.notation import format_point
from pbem.engine.tabletop.table import EDGES, OPPOSITE
from pbem.rules.ostfront.modifiers import Reasons, applying
from pbem.rules.ostfront.movement import crowding, passage
from pbem.rules.ostfront.skirmish import Skirmish, measure
from pbem.rules.ostfront.state import HEADQUARTERS, LONG_JUMP, OUTFLANKING, RESERVE, SEWER, WAVE, Troop

_FURTHER = 12 * INCH
"""How much further along its flank a unit may enter on each later turn."""
_SEWER_CLEARANCE = 6 * INCH


class Gate(NamedTuple):
    """An edge that a unit may enter by, as far as `reach` from its side's own edge."""

    edge: str
    reach: int


def flanks_of(skirmish: Skirmish, side: str) -> tuple[str, ...]:
    own = skirmish.state.edges[side]
    return skirmish.scenario.forces[side].flanks or tuple(e for e in EDGES if e not in (own, OPPOSITE[own]))


def may_use_sewers(skirmish: Skirmish, troop: Troop) -> bool:
    on_foot = troop.is_infantry and "mounted" not in troop.marks
    return skirmish.scenario.city and on_foot and troop.slot in ("squad", "sniper", *HEADQUARTERS)


def due_turn(skirmish: Skirmish, troop: Troop) -> int:
    figure = skirmish.charts.figure
    return {WAVE: 1, RESERVE: figure["reserve turn"], OUTFLANKING: figure["outflank turn"]}[troop.where]


def penalties(skirmish: Skirmish, troop: Troop) -> Reasons:
    """To the order test of a unit in reserve."""
    raiding = troop.where == OUTFLANKING and "behind-lines" in troop.flags
    return applying(
        ("sewers", -2, troop.flank == SEWER),
        ("reserve", -1, troop.flank != SEWER and not raiding),
        ("sabotage", -1, skirmish.fields(skirmish.enemy(troop.side), "sabotage")),
        ("on foot", -1, "on-foot" in troop.marks),
    )


def gates(skirmish: Skirmish, troop: Troop) -> list[Gate]:
    force, own = skirmish.scenario.forces[troop.side], skirmish.state.edges[troop.side]
    whole = skirmish.table.span(own)[1]
    half = whole // 2 if force.enters_half else 0
    if troop.where != OUTFLANKING:
        return [Gate(own, 0), *(Gate(edge, half) for edge in flanks_of(skirmish, troop.side) if half)]
    reach = half + force.flank_inches * INCH + (skirmish.state.turn - due_turn(skirmish, troop)) * _FURTHER
    behind = "deep-raid" in troop.flags or LONG_JUMP in troop.flags
    flank = Gate(troop.flank, _FURTHER if "sabotaged" in troop.marks else reach)
    return [flank, *([Gate(OPPOSITE[own], whole)] if behind else [])]


def entrance(skirmish: Skirmish, troop: Troop, first: Point) -> tuple[Point, int]:
    """Where a unit that makes for `first` comes on, and its facing there."""
    table, own = skirmish.table, skirmish.state.edges[troop.side]
    if troop.flank == SEWER:
        if near := skirmish.within(first, _SEWER_CLEARANCE + troop.radius, skirmish.foes(troop)):
            raise Illegal("13.3", f"{troop} must come up more than 6 inches from {near[0]}")
        if skirmish.going(first) == "water":
            raise Illegal("13.3", f"{troop} cannot come up in deep water")
        return first, EDGES[own]
    ways = [(table.nearest_on(gate.edge, first), gate) for gate in gates(skirmish, troop)]
    if within := [(point, gate) for point, gate in ways if table.depth_from(own, point) <= gate.reach]:
        point, gate = min(within, key=lambda way: distance(way[0], first))
        return point, EDGES[gate.edge]
    point, gate = ways[0]
    problem = f"{troop} enters within {measure(gate.reach)} of the {own} edge, not at {format_point(point)}"
    raise Illegal("5.9", problem)


def generate_entry_points(skirmish: Skirmish, troop: Troop, goal: Point) -> Iterator[tuple[Point, int]]:
    """Places where a unit might come on, with the facing; the nearest to `goal` first."""
    table, own = skirmish.table, skirmish.state.edges[troop.side]
    if troop.flank == SEWER:
        steps = [(spot, EDGES[own]) for spot in skirmish.grid]
    else:
        steps = [
            (point, EDGES[edge])
            for edge, reach in gates(skirmish, troop)
            for along in range(2 * INCH, table.span(edge)[0], 2 * INCH)
            if table.depth_from(own, point := table.point_from(edge, along, 0)) <= reach
        ]
    for point, facing in sorted(steps, key=lambda step: distance(step[0], goal)):
        inside = ahead(point, facing, INCH)
        if passage(skirmish, troop, skirmish.going(inside)) != "barred" and not crowding(
            skirmish, troop, inside
        ):
            yield point, facing
