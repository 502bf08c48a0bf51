"""The work of railroad and construction engineers (rules 14A4, 38C2 and 22A1)."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from pbem.engine.grid import Hex
from pbem.engine.hexwar.paths import MP, show_mp
from pbem.engine.hexwar.spelling import for_units
from pbem.engine.orders import Illegal
from pbem.rules.leningrad41.railways import has_gauge, has_rail, is_track
from pbem.rules.leningrad41.rules import RE, LeningradRules, Plan
from pbem.rules.leningrad41.state import AXIS, REMOVED, SOVIET, STRATEGIC
from pbem.rules.leningrad41.supply import Lines

REPAIR = 4 * MP
UPGRADE = 8
"""Times the cost of regauging."""


def plan_regauge(game: LeningradRules, text: str) -> Plan:
    id, hex = _worker(game, text, "14A4", "railroad")
    if not has_gauge(game, SOVIET, hex) or has_gauge(game, AXIS, hex):
        raise Illegal("14A4", f"{hex} has no broad-gauge railway that needs regauging")
    if hex in game.state.broken:
        raise Illegal("14A4", f"the railway in {hex} is broken", f"Order first: repair {id}")
    _check_supplied(game, id, "14A4")
    task = f"regauges the railway in {hex}"
    return _job(game, "regauge", id, _regauging(game, id), task, lambda: game.state.regauged.append(hex))


def plan_repair(game: LeningradRules, text: str) -> Plan:
    id, hex = _worker(game, text, "14A4", "railroad", "construction")
    if hex not in game.state.broken:
        raise Illegal("14A4", f"{hex} has no broken railway")
    return _job(
        game, "repair", id, REPAIR, f"repairs the railway in {hex}", lambda: game.state.broken.remove(hex)
    )


def plan_demolish(game: LeningradRules, text: str) -> Plan:
    id, hex = _worker(game, text, "14A4")
    if not has_rail(game, hex) or hex in game.state.broken:
        raise Illegal("14A4", f"{hex} has no unbroken railway")
    cost = MP if game.is_a(id, "railroad") else game.figures.demolition * MP
    return _job(
        game, "demolish", id, cost, f"breaks the railway in {hex}", lambda: game.state.broken.append(hex)
    )


def plan_upgrade(game: LeningradRules, text: str) -> Plan:
    """The engineer puts all the MPs that it has, or that are still needed, into the road in its hex."""
    id, hex = _worker(game, text, "38C2", "railroad")
    state = game.state
    if "road" not in game.board.routes_in(hex) or hex in state.upgraded:
        raise Illegal("38C2", f"{hex} has no road left to upgrade")
    resource = None if hex in state.roadwork else _resource(game, id, "38C2")
    rate = _regauging(game, id) // MP
    needed = UPGRADE * _regauging(game, id) - state.roadwork.get(hex, 0) * rate
    cost = min(needed, game.allowance(id))
    task = f"upgrades the road in {hex} to a railway"
    if cost < needed:
        task = f"works on the road in {hex}, which needs {show_mp(needed - cost)} more"

    def finish() -> None:
        _use(game, resource)
        state.roadwork[hex] = state.roadwork.get(hex, 0) + cost // rate
        if cost == needed:
            del state.roadwork[hex]
            state.upgraded.append(hex)

    return _job(game, "upgrade", id, cost, task, finish)


def plan_build(game: LeningradRules, text: str) -> Plan:
    id, hex = _worker(game, text, "22A1", "construction")
    if game.has_airfield(hex) or game.map.is_a(hex, "swamp"):
        raise Illegal("22A1", f"{hex} is swamp or has an airfield already")
    if game.state.spent.get(id):
        raise Illegal("22A1", f"{id} has spent MPs, and an airfield takes its whole movement phase")
    resource = _resource(game, id, "22A1")

    def finish() -> None:
        _use(game, resource)
        game.state.airfields.append(hex)

    return _job(game, "build", id, game.allowance(id), f"builds an airfield in {hex}", finish)


def clear_rails(game: LeningradRules, units: Sequence[str], path: Sequence[Hex]) -> None:
    """A railroad engineer opens, for this turn, the standard-gauge line that it follows from an open one."""
    if not any(game.is_a(id, "railroad") for id in units):
        return
    fresh = game.state.fresh
    followed = [hex for a, b in pairwise(path) if is_track(game, AXIS, a, b) for hex in (a, b)]
    cleared = []
    for hex in (*followed, *reversed(followed)):
        near = (it for it in game.grid.neighbours(hex) if is_track(game, AXIS, hex, it))
        if hex in fresh and any(it not in fresh and game.owner(it) == game.side for it in near):
            fresh.remove(hex)
            cleared.append(hex)
    if cleared:
        game.report("rail", f"The rails are cleared in {' '.join(cleared)}.", game.side, units=units)


def _worker(game: LeningradRules, text: str, rule: str, *kinds: str) -> tuple[str, Hex]:
    id, *others = game.own_units(game.side, text)
    if others:
        raise Illegal(rule, "one unit does the work", "Give an order for each.")
    if game.is_stores(id) or (kinds and not any(game.is_a(id, kind) for kind in kinds)):
        raise Illegal(rule, f"that is work for a {' or '.join(kinds) or 'combat'} unit, and {id} is none")
    return id, game.forces.place(id)


def _regauging(game: LeningradRules, id: str) -> int:
    """A regiment's cost is printed; a battalion takes twice as long."""
    return MP if game.size([id]) >= RE else 2 * MP


def _check_supplied(game: LeningradRules, id: str, rule: str) -> None:
    if game.turns_unsupplied(id):
        raise Illegal(rule, f"{id} is out of supply")


def _resource(game: LeningradRules, id: str, rule: str) -> str:
    """The nearest resource point to which a supplied engineer can trace an overland supply line."""
    _check_supplied(game, id, rule)
    forces, hex, limit = game.forces, game.forces.place(id), game.figures.overland
    points = [
        it for it in forces.on_map(game.side) if game.is_a(it, "resource") and it not in game.state.bound
    ]
    near = sorted((game.grid.distance(hex, forces.place(it)), it) for it in points)
    for distance, point in near:
        if distance <= limit and Lines(game, game.side).joins(hex, forces.place(point), limit):
            return point
    raise Illegal(
        rule, f"{id} can trace no overland line of {limit} hexes to a resource point", "Rail one up."
    )


def _use(game: LeningradRules, resource: str | None) -> None:
    if resource:
        game.forces.remove(resource, REMOVED)
        game.report("rail", f"The work uses up {resource}.", game.side, units=[resource])


def _job(game: LeningradRules, verb: str, id: str, cost: int, task: str, finish: Callable[[], None]) -> Plan:
    game.check_mp(id, cost, "14A4", verb)

    def carry_out() -> None:
        game.spend(id, cost)
        game.forces.mark(id, STRATEGIC, False)
        text = f"{id} {task} ({show_mp(cost)})."
        game.report("rail", text, game.side, units=[id], path=[game.forces.place(id)])
        finish()

    return Plan(for_units(verb, [id], show_mp(cost), cost / MP), carry_out)
