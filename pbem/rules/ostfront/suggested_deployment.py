"""The suggested deployment, which fills in whatever a player has left undone."""

from pbem.engine.orders import Illegal
from pbem.engine.tabletop.geometry import INCH, Point, distance
from pbem.engine.tabletop.notation import format_point
from pbem.rules.ostfront.fortifications import building_order, bunkers_of, erect, point_on_front, suggest_work
from pbem.rules.ostfront.list_lines import matches
from pbem.rules.ostfront.placement import (
    generate_faults,
    is_motorised,
    lift,
    place_unit,
    units_in,
    units_in_area,
    wave_share,
    why_no_room,
)
from pbem.rules.ostfront.scenario import Zone, share_of
from pbem.rules.ostfront.skirmish import Skirmish, names
from pbem.rules.ostfront.state import ABOARD, POOL, RESERVE, TABLE, WAVE, Troop
from pbem.rules.ostfront.transport import embark, no_room


def spots_for(skirmish: Skirmish, troop: Troop, area: Zone) -> list[Point]:
    """Places in an area, the best first: forward, in cover, and off the mines."""
    side, table = troop.side, skirmish.table
    depth = (
        table.span(skirmish.state.edges[side])[1] * (2 if troop.is_gun or troop.type == "mortar" else 3) // 8
    )
    ideal = point_on_front(skirmish, side, troop.number, depth)
    mines = [field.outline for field in skirmish.state.minefields if field.at]

    def rank(spot: Point) -> int:
        effects = table.surface(spot).effects
        wants_sky = troop.is_vehicle or troop.is_gun or troop.type == "mortar"
        footing = 0 if effects.going in ("open", "road") else -1
        shelter = footing if wants_sky else min(effects.cover, 2)
        danger = 99 * INCH if any(field.contains(spot) for field in mines) else 0
        return distance(spot, ideal) - 6 * INCH * shelter + danger

    return sorted(skirmish.spots_in(area, side), key=rank)


def spell_deployment(skirmish: Skirmish, side: str) -> list[str]:
    """The plain orders that do what `deploy_rest` does."""
    trial = skirmish.trial()
    began_again = deploy_rest(trial, side)
    built = trial.state.works[len(skirmish.state.works) :]
    orders = [building_order(work).order for work in built]
    if began_again:
        orders.append(f"reserve {names(skirmish.force_of(side))}")
    for troop in trial.on_table(side):
        if began_again or skirmish.troop[troop.id].where == POOL:
            orders.append(f"place {troop.id} at {format_point(troop.at)} facing {troop.facing}")
    return [*orders, *spell_holding_back(trial, side)] if began_again else orders


def spell_holding_back(skirmish: Skirmish, side: str) -> list[str]:
    """The plain orders that do what `hold_back` does."""
    trial = skirmish.trial()
    pool = [troop for troop in trial.force_of(side) if troop.where == POOL]
    hold_back(trial, side)
    orders = [f"board {troop.id} on {troop.carrier}" for troop in pool if troop.where == ABOARD]
    for where in (WAVE, RESERVE):
        if held := [troop for troop in pool if troop.where == where]:
            orders.append(f"{where} {names(held)}")
    return orders


def deploy_rest(skirmish: Skirmish, side: str) -> bool:
    """Build and place what is left. If the player's own choices leave no way, begin again, and say so.

    Format 1 signs `auto` and `end` bare, so what this and `hold_back` do with its packs must never change.
    """
    while work := suggest_work(skirmish, side):
        erect(skirmish, side, work.marker, work.at)
    trial = skirmish.trial()
    _place_rest(trial, side)
    hold_back(trial, side)
    begins_again = any(fault.rule != "5.9" for fault in generate_faults(trial, side))
    if begins_again:
        for troop in skirmish.force_of(side):
            lift(troop)
    _place_rest(skirmish, side)
    return begins_again


def _place_rest(skirmish: Skirmish, side: str) -> None:
    force, size = skirmish.scenario.forces[side], len(skirmish.force_of(side))
    first = [
        next((t for t in skirmish.force_of(side) if matches(t, (word,))), None) for word in force.must_deploy
    ]
    pool = sorted(
        (troop for troop in skirmish.force_of(side) if troop.where == POOL),
        key=lambda troop: (troop not in first, troop.is_vehicle and force.deployed != "all"),
    )
    for work in bunkers_of(skirmish, side)[: force.bunkers]:
        fit = (troop for troop in pool if troop.type in ("infantry", "machine-gun", "officer"))
        troop = min(fit, key=lambda troop: troop.type == "officer", default=None)
        if troop and not why_no_room(skirmish, troop, work.at):
            pool.remove(troop)
            place_unit(skirmish, troop, work.at)
    for troop in pool if force.areas else ():
        if len(units_in(skirmish, side, TABLE)) >= share_of(force.deployed, size)[-1]:
            break
        area = min(
            force.areas, key=lambda a: len(units_in_area(skirmish, side, a)) - share_of(a.share, size)[0]
        )
        spot = next(
            (spot for spot in spots_for(skirmish, troop, area) if not why_no_room(skirmish, troop, spot)),
            None,
        )
        if spot is None:
            raise Illegal("2.4", f"no room was found for {troop} in {area.name}", "Place your units by hand.")
        place_unit(skirmish, troop, spot)


def hold_back(skirmish: Skirmish, side: str) -> None:
    """What is left in the pool takes any free transport, and makes up the first wave or else the reserve."""
    force, troops = skirmish.scenario.forces[side], skirmish.force_of(side)
    for troop in sorted(troops, key=lambda troop: (not troop.is_gun, -len(troop.men))):
        if troop.where == POOL and (troop.is_gun or troop.slot == "squad"):
            places = (POOL, WAVE, RESERVE) if force.mounted else (POOL,)
            free = [
                v for v in troops if v.is_vehicle and v.where in places and not no_room(skirmish, troop, v)
            ]
            if free:
                embark(skirmish, troop, min(free, key=lambda vehicle: vehicle.seats))
    pool = [troop for troop in troops if troop.where == POOL]
    for troop in sorted(pool, key=lambda troop: (-len(skirmish.passengers(troop)), not troop.is_armoured)):
        size = len(units_in(skirmish, side, WAVE)) + 1 + len(skirmish.passengers(troop))
        goes = size <= wave_share(skirmish, side)[-1] and (
            is_motorised(skirmish, troop) or not force.motorised_wave
        )
        hold(skirmish, troop, WAVE if goes else RESERVE)


def hold(skirmish: Skirmish, troop: Troop, where: str) -> None:
    lift(troop, where)
    skirmish.report("place", f"{troop}: {skirmish.charts.pack.boxes[where].lower()}.", troop)
