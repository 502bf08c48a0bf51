"""Weather and aircraft: readiness, interdiction, air combat and anti-aircraft fire."""

from collections.abc import Iterator
from itertools import cycle

from pbem.engine.grid import Hex
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.orders import Ban
from pbem.rules.tallinn41.rules import TallinnRules
from pbem.rules.tallinn41.scenario import AXIS, DAMAGED, FLOWN, READY, SOVIET, STORM
from pbem.rules.tallinn41.state import Throw

MISSION_SIZE = 3
_STORM_MODIFIER = 2
_SOVIET_AA_LIMIT = 2
_FATES = {"Aborted": FLOWN, "Damaged": DAMAGED, "Destroyed": ELIMINATED}
"""From the mildest to the worst."""


def roll_weather(game: TallinnRules, throw: Throw, die: int) -> None:
    game.state.weather = game.charts.read("weather", die, "Weather")
    game.tell(throw, die, f", {game.state.weather}")


def readiness_throws(game: TallinnRules) -> list[Throw]:
    return [
        Throw("readiness", side=game.forces.side(id), unit=id)
        for box in (FLOWN, DAMAGED)
        for id in game.forces.at(box)
    ]


def roll_readiness(game: TallinnRules, throw: Throw, die: int) -> None:
    box = game.forces.place(throw.unit)
    modifier = _STORM_MODIFIER if (game.state.weather, throw.side, box) == (STORM, SOVIET, FLOWN) else 0
    result = game.charts.read("readiness", die + modifier, f"{throw.side.capitalize()} {box}").lower() or box
    storm = f", +{modifier} for the storm" if modifier else ""
    game.tell(throw, die, f"{storm}, {'still' if result == box else 'now'} {result}")
    game.forces.put(throw.unit, result)


def flight_ban(game: TallinnRules, id: str) -> Ban | None:
    if game.forces.place(id) != READY:
        return Ban("E12", f"{id} is not ready", "Aircraft roll to recover in each Air Readiness Phase.")
    return None


def interdiction_ban(game: TallinnRules, id: str, hex: Hex) -> Ban | None:
    if not game.is_a(id, "air") or not game.support_factor(id):
        return Ban("E14", "only a bomber can")
    if hex in game.map.sea:
        return Ban("E14", "that is open sea")
    if hex in game.state.interdicted:
        return Ban("E14", "it is interdicted already")
    return flight_ban(game, id)


def interdict(game: TallinnRules, id: str, hex: Hex) -> str:
    if ban := interdiction_ban(game, id, hex):
        raise ban.error(f"{id} cannot interdict {hex}")
    game.forces.put(id, FLOWN)
    game.state.interdicted.append(hex)
    game.report("air", f"{id} interdicts {game.board.name(hex)}.", AXIS, units=[id], path=[hex])
    return f"interdict {hex} with {id}"


def mission(game: TallinnRules, hex: Hex, side: str) -> list[str]:
    """A side's aircraft over a battle."""
    return game.of_side(game.flagged(game.state.attacks[hex].support, "air"), side)


def air_combat_throws(game: TallinnRules, hex: Hex) -> Iterator[Throw]:
    """Each fighter fires once, all at the same moment. Escorts draw fire before the bombers do."""
    for side in AXIS, SOVIET:
        fighters = [id for id in mission(game, hex, side) if not game.support_factor(id)]
        targets = sorted(mission(game, hex, game.enemy(side)), key=game.support_factor)
        for id, target in zip(fighters, cycle(targets), strict=False):
            yield Throw("air-combat", side=side, unit=id, hex=hex, target=target)


def roll_air_combat(game: TallinnRules, throw: Throw, die: int) -> None:
    advantage = game.forces.factors(throw.unit).attack - game.forces.factors(throw.target).attack
    result = game.charts.read("air-combat", die, game.charts.air_column(advantage))
    _hit(game, throw, die, f" at {advantage:+}", result)


def anti_aircraft_throws(game: TallinnRules, hex: Hex) -> Iterator[Throw]:
    for side in AXIS, SOVIET:
        bombers = filter(game.support_factor, mission(game, hex, game.enemy(side)))
        for id in bombers if _guns(game, hex, side) else ():
            yield Throw("anti-aircraft", side=side, hex=hex, target=id)


def roll_anti_aircraft(game: TallinnRules, throw: Throw, die: int) -> None:
    guns = _guns(game, throw.hex, throw.side)
    modifier = min(guns, _SOVIET_AA_LIMIT) if throw.side == SOVIET else guns
    _hit(game, throw, die, f", {modifier:+} for the guns", game.charts.read("anti-aircraft", die + modifier))


def _guns(game: TallinnRules, hex: Hex, side: str) -> int:
    near = (id for place in game.grid.within(hex, 1) for id in game.forces.friends_at(place, side))
    return len(game.flagged(near, "anti-aircraft"))


def _hit(game: TallinnRules, throw: Throw, die: int, working: str, result: str) -> None:
    id, attack, boxes = throw.target, game.state.attacks[throw.hex], list(_FATES.values())
    fate = "turns back" if result == "Aborted" else f"is {result.lower()}"
    game.tell(throw, die, f"{working}, and {id} {fate}" if result else f"{working}, no effect")
    if result:
        attack.support = [other for other in attack.support if other != id]
        game.forces.put(id, max(_FATES[result], game.forces.place(id), key=boxes.index))
