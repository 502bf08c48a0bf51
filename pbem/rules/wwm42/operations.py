"""Amphibious assaults and airborne drops (33.63, S12). The target is sealed a turn ahead."""

from collections.abc import Iterator, Sequence

from pbem.engine.enclosure import Enclosure
from pbem.engine.grid import Hex
from pbem.engine.hexwar.movement import Move, plan_move
from pbem.engine.hexwar.paths import reach
from pbem.engine.hexwar.state import POOL
from pbem.engine.orders import Ban, Illegal
from pbem.rules.wwm42 import air, caucasus, navy
from pbem.rules.wwm42.allies import area_ban
from pbem.rules.wwm42.kinds import AIR_TRANSPORT, AIRBORNE, GROUND
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.scenario import TURNS, turn_number
from pbem.rules.wwm42.state import AFLOAT, AMPHIBIOUS, PLANNED, Account, Voyage

RULE = "S12"
FIRST_PLANS = "JUN 2"


def planning_ban(game: WarRules, id: str) -> Ban | None:
    forces, turn = game.forces, game.state.turn
    if turn < turn_number(FIRST_PLANS):
        return Ban(navy.BALTIC_RULE, f"no landing or drop may be planned before {FIRST_PLANS}")
    if turn == len(TURNS):
        return Ban(RULE, "there is no turn left to carry it out in")
    if id in game.state.plans:
        return Ban(RULE, "it has a plan already")
    if forces.kind[id] != AIRBORNE and (
        forces.kind[id] not in GROUND or forces.place(id) not in game.map.ports
    ):
        return Ban(RULE, "only an airborne unit, or a ground unit in a port, can plan one")
    return None


def plan(game: WarRules, id: str, target: Hex | None, enclosure: Enclosure) -> str:
    """Seal a unit's target. The signed order leaves it out, so on replay it is None."""
    if ban := planning_ban(game, id) or (target_ban(game, id, target) if target else None):
        raise ban.error(f"{id} cannot plan that operation")
    enclosure.seal(_item(game, id, game.state.turn + 1), target)
    game.state.plans[id] = game.state.turn + 1
    game.forces.mark(id, PLANNED)
    game.report("plan", f"{id} seals a plan for {TURNS[game.state.turn]}.", game.forces.side(id), units=[id])
    return f"plan {id}"


def target_ban(game: WarRules, id: str, hex: Hex) -> Ban | None:
    if hex not in game.map.held:
        return Ban(RULE, "the target is not a land hex in play")
    if game.forces.kind[id] != AIRBORNE and not game.map.is_coast(hex):
        return Ban(RULE, f"{hex} is not on a coast")
    return area_ban(game, id, hex)


def generate_targets(game: WarRules, id: str) -> Iterator[Hex]:
    """Enemy hexes that a unit could plan for, nearest first."""
    near = () if planning_ban(game, id) else game.grid.within(game.forces.place(id), 12)
    return (
        hex for hex in game.held_by(game.enemy(game.forces.side(id)), near) if not target_ban(game, id, hex)
    )


def due(game: WarRules) -> list[str]:
    """The units whose plans must be launched or cancelled in this Movement Phase."""
    plans = game.state.plans.items()
    return [id for id, turn in plans if turn == game.state.turn and game.forces.side(id) == game.phase.side]


def launching_ban(game: WarRules, id: str) -> Ban | None:
    """What both players can see to stand in a planned operation's way."""
    forces, side = game.forces, game.forces.side(id)
    if not forces.is_on_map(id) or not forces.has(id, PLANNED):
        return Ban(RULE, "it has been off the map since it planned")
    if ban := game.move_ban(id):
        return ban
    if forces.kind[id] == AIRBORNE:
        return (
            None if _transports(game, id) else Ban(RULE, "no air transport that has yet to fly is in its hex")
        )
    if not game.points(Account(side, AMPHIBIOUS)):
        when = game.situation.amphibious_points.get(side)
        return Ban(
            navy.BALTIC_RULE, f"an assault costs an amphibious point, and the side's only one comes on {when}"
        )
    return None if navy.carriers(game, [id]) else Ban(RULE, "no ship that can lift it is in its hex and free")


def launch(
    game: WarRules, id: str, enclosure: Enclosure, wanted: Sequence[str], course: Sequence[Hex]
) -> str:
    """Open a plan and carry it out. If its target proves out of reach, it is called off at no cost."""
    _check_due(game, id)
    if ban := launching_ban(game, id):
        raise ban._replace(fix=f"`cancel {id}` gives the plan up.").error(f"{id} cannot set out")
    carrier, target = _carrier(game, id, wanted), _target(game, id, enclosure)
    is_drop = game.forces.kind[id] == AIRBORNE
    if is_drop and course:
        raise Illegal(RULE, "a drop flies straight to its target", "Leave out `via`.")
    ban = target_ban(game, id, target) or caucasus.leaving_ban(game, [id], target)
    if not ban and not game.forces.enemies_at(target, game.forces.side(id)):
        ban = game.stacking_ban(game.joined([id], target), target)
    journey = ban or (_flight(game, carrier, target) if is_drop else _voyage(game, carrier, target, course))
    _close(game, id)
    signed = f"launch {id} by {carrier}"
    if isinstance(journey, Ban):
        game.report(
            "plan", f"{id}'s operation is called off: {journey.why}.", game.forces.side(id), units=[id]
        )
    elif is_drop:
        _drop(game, id, journey)
    else:
        _land(game, id, journey, target)
        signed += f" via {' '.join(journey.path[1:])}"
    return f"launch {id}" if game.edition.is_format_1 else signed


def cancel(game: WarRules, id: str, enclosure: Enclosure) -> str:
    _check_due(game, id)
    target = _target(game, id, enclosure)
    _close(game, id)
    aim = f" for {game.board.name(target)}" if target else ""
    game.report("plan", f"{id} gives up its plan{aim}.", game.forces.side(id), units=[id])
    return f"cancel {id}"


def recall(game: WarRules) -> None:
    """As the Combat Phase ends, a unit that did not get ashore goes back to its port."""
    forces = game.forces
    for id, voyage in game.state.afloat.items():
        ship, port = voyage.ship, voyage.port
        forces.mark(id, AFLOAT, False)
        if forces.is_on_map(id) and game.map.is_water(forces.place(id)):
            has_room = not game.stacking_ban(game.joined([id], port), port)
            forces.put(id, port if has_room else POOL)
            if forces.is_on_map(ship):
                forces.put(ship, port)
            where = game.board.name(port) if has_room else "the reinforcements, as its port is full"
            game.report(
                "naval", f"{id} did not get ashore, and goes back to {where}.", forces.side(id), units=[id]
            )
    game.state.afloat = {}


def _item(game: WarRules, id: str, turn: int) -> str:
    return f"plan-{turn}-{list(game.pack.unit).index(id)}"


def _check_due(game: WarRules, id: str) -> None:
    if id not in due(game):
        raise Illegal(
            RULE, f"{id} has no plan for this turn", "`plan` one in the Reinforcement Phase before."
        )


def _target(game: WarRules, id: str, enclosure: Enclosure) -> Hex:
    """The target, or nothing if what was sealed is no hex."""
    sealed = enclosure.open(_item(game, id, game.state.turn))
    return sealed if sealed in game.grid.cells else ""


def _close(game: WarRules, id: str) -> None:
    del game.state.plans[id]
    game.forces.mark(id, PLANNED, False)


def _transports(game: WarRules, id: str) -> list[str]:
    hex = game.forces.place(id)
    return [
        t for t in air.able(game, game.forces.side(id), hex, AIR_TRANSPORT) if game.forces.place(t) == hex
    ]


def _carrier(game: WarRules, id: str, wanted: Sequence[str]) -> str:
    able = _transports(game, id) if game.forces.kind[id] == AIRBORNE else navy.carriers(game, [id])
    if wanted and wanted[0] not in able:
        raise Illegal(RULE, f"{wanted[0]} cannot carry {id}", f"Name one of: {', '.join(able)}.")
    return (wanted or able)[0]


def _flight(game: WarRules, transport: str, target: Hex) -> Move | Ban:
    if game.forces.enemies_at(target, game.forces.side(transport)):
        return Ban(RULE, f"the enemy is in {target}")
    flight = Move([transport], [game.forces.place(transport), target], 0)
    return air.mission_ban(game, transport, target) or flight


def _voyage(game: WarRules, ship: str, beach: Hex, course: Sequence[Hex]) -> Move | Ban:
    """The way to the sea off a beach: through the hexes given, or else the shortest."""
    offshore = [hex for hex in game.grid.neighbours(beach) if game.map.is_water(hex)]
    if course and course[-1] not in offshore:
        raise Illegal(RULE, f"{course[-1]} is not the sea off {beach}", "End the course beside the target.")
    if course:
        return plan_move(game, [ship], course)
    found = reach(game.grid, game.forces.place(ship), navy.step_cost(game, ship), game.allowance(ship))
    for hex, cost in found.cost.items():
        if hex in offshore and not navy.anchoring_ban(game, [ship], hex):
            return Move([ship], found.path(hex), cost)
    return Ban(RULE, f"{ship} cannot reach the sea off {beach}")


def _drop(game: WarRules, id: str, flight: Move) -> None:
    air.fly(game, flight.units)
    game.state.moved.append(id)
    game.relocate("move", [id], flight.path, f", dropped by {flight.units[0]}")


def _land(game: WarRules, id: str, voyage: Move, beach: Hex) -> None:
    side, port, station = game.forces.side(id), voyage.path[0], voyage.path[-1]
    game.add_points(Account(side, AMPHIBIOUS), -1)
    navy.sail(game, voyage, [id])
    if game.forces.enemies_at(beach, side):
        game.forces.mark(id, AFLOAT)
        game.state.afloat[id] = Voyage(voyage.units[0], port, beach)
        text = f"{id} is off {game.board.name(beach)}, and must attack it to get ashore."
        game.report("naval", text, side, units=[id], path=[beach])
    else:
        game.relocate("move", [id], [station, beach], " in an amphibious assault")
