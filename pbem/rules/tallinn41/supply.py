"""General supply, the capacity of Soviet ports, and the surrender of those who are cut off."""

from collections.abc import Iterator, Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.regions import Region
from pbem.engine.hexwar.supply import Leg, trace
from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal
from pbem.engine.wording import counted, listed, with_verb
from pbem.next_steps import Action
from pbem.rules.tallinn41.charts import ROADS
from pbem.rules.tallinn41.rules import TallinnRules
from pbem.rules.tallinn41.scenario import AXIS, EMERGENCY, MUD, SOVIET, UNSUPPLIED
from pbem.rules.tallinn41.state import Throw

_STATUS = {"": "back in supply", EMERGENCY: "on emergency supply", UNSUPPLIED: "out of supply"}


def supplied_from(game: TallinnRules, side: str, sources: Sequence[Hex]) -> Region:
    """Along roads from the sources, and then overland. The Axis cannot convert the railways (S4)."""
    routes = game.board.along(*ROADS, "rail") if side == SOVIET else game.board.along(*ROADS)
    limit = game.values.supply_range_in_mud if game.state.weather == MUD else game.values.supply_range
    legs = Leg(routes), Leg(game.map.walls, limit, game.map.play_area)
    return trace(game.map.regions, game.map.regions.of(sources), game.traceable(side), legs)


class Harbours:
    """Which Soviet units depend on the ports of limited capacity, and how those ports are shared out (S7)."""

    def __init__(self, game: TallinnRules) -> None:
        self.game = game
        capacities = {hex: game.charts.capacity(game.map.ports[hex]) for hex in game.ports_of(SOVIET)}
        self.room = {hex: points for hex, points in capacities.items() if points is not None}
        """What each has left, once the player's own choices are met."""
        plenty = supplied_from(game, SOVIET, [hex for hex in capacities if hex not in self.room])
        needy = [id for id in _consumers(game, SOVIET) if not _is_in(game, plenty, id)]
        reach = {port: supplied_from(game, SOVIET, [port]) for port in self.room} if needy else {}
        self.ports = {id: [port for port in reach if _is_in(game, reach[port], id)] for id in needy}
        """The ports open to each unit that has yet to be given one."""
        for id, port in game.state.rations.items():
            self.room[port] -= game.troop[id].stacking
            del self.ports[id]

    def short(self) -> list[str]:
        """Who goes without if the rest is shared out by the standing order: to the strongest first."""
        room, short = dict(self.room), []
        for id in sorted(self.ports, key=lambda id: -self.game.defence_strength(id)):
            port = max(self.ports[id], key=room.__getitem__, default="")
            if port and room[port] >= self.game.troop[id].stacking:
                room[port] -= self.game.troop[id].stacking
            else:
                short.append(id)
        return short

    def is_choice(self) -> bool:
        return any(self.ports[id] for id in self.short())

    def options(self) -> Iterator[Option]:
        for id, ports in self.ports.items():
            for port in ports:
                if self.game.troop[id].stacking <= self.room[port]:
                    note = f"{self.game.troop[id].stacking} of the {self.room[port]} points left"
                    yield Option(f"supply {id} from {port}", note, units=(id,), target=port)

    def allot(self, units: Sequence[str], port: Hex) -> str:
        """With no port named, the one with most room that they all reach."""
        game = self.game
        for id in units:
            if id not in self.ports:
                raise Illegal("S7", f"{id} is in supply already", Action.OPTIONS("See the units in need."))
            if not self.ports[id] or (port and port not in self.ports[id]):
                raise Illegal("S6", f"{id} cannot trace supply to {port or 'any port'}", "Name another unit.")
        shared = [hex for hex in self.room if all(hex in self.ports[id] for id in units)]
        if not shared:
            raise Illegal("S6", f"no one port reaches {listed(units)}", "Give an order for each.")
        port = port or max(shared, key=self.room.__getitem__)
        points, name = sum(game.troop[id].stacking for id in units), game.board.name(port)
        if points > self.room[port]:
            left = counted(self.room[port], "stacking point")
            raise Illegal("S7", f"{name} can supply {left} more, not {points}", "Name fewer units.")
        game.state.rations |= dict.fromkeys(units, port)
        game.report("supply", f"{name} supplies {listed(units)}.", SOVIET, units=units, path=[port])
        return f"supply {', '.join(units)} from {port}"


def mark_supply(game: TallinnRules) -> None:
    """The first failure is Emergency Supply, and the next Out of Supply."""
    fed = game.supplied(AXIS)
    short = {
        SOVIET: Harbours(game).short(),
        AXIS: [id for id in _consumers(game, AXIS) if not _is_in(game, fed, id)],
    }
    game.state.rations = {}
    forces = game.forces
    for side, hungry in short.items():
        news: dict[str, list[str]] = {}
        for id in _consumers(game, side):
            before = next((status for status in (EMERGENCY, UNSUPPLIED) if forces.has(id, status)), "")
            mark = "" if id not in hungry else UNSUPPLIED if before else EMERGENCY
            for status in EMERGENCY, UNSUPPLIED:
                forces.mark(id, status, on=status == mark)
            if mark != before:
                news.setdefault(mark, []).append(id)
        for mark, units in news.items():
            game.report("supply", f"{with_verb(units, 'are')} {_STATUS[mark]}.", side, units=units)


def surrender_throws(game: TallinnRules) -> list[Throw]:
    """One for each hex of out-of-supply Soviet units that is next to the enemy."""
    enemy = game.forces.stacks(AXIS)
    return [
        Throw("surrender", side=SOVIET, hex=hex)
        for hex in game.forces.stacks(SOVIET)
        if _starving(game, hex) and any(near in enemy for near in game.grid.neighbours(hex))
    ]


def roll_surrender(game: TallinnRules, throw: Throw, die: int) -> None:
    units = _starving(game, throw.hex)
    is_fortified = game.works(throw.hex) or "city" in game.board.terrain(throw.hex)
    gives_up = game.charts.read("surrender", die, "Fortified" if is_fortified else "Open")
    outcome = with_verb(units, "surrender") if gives_up else f"{with_verb(units, 'hold')} out"
    game.tell(throw, die, f", and {outcome}", units)
    for id in units if gives_up else ():
        game.forces.remove(id)


def _is_in(game: TallinnRules, region: Region, id: str) -> bool:
    return game.map.is_in(region, game.forces.place(id))


def _starving(game: TallinnRules, hex: Hex) -> list[str]:
    return [id for id in game.forces.at(hex) if game.forces.has(id, UNSUPPLIED)]


def _consumers(game: TallinnRules, side: str) -> list[str]:
    return [id for id in game.forces.on_map(side) if game.troop[id].needs_supply]
