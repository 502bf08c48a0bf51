"""Ships, naval transport and amphibious landings (rules 28 and 31L2)."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from pbem.engine.grid import Hex
from pbem.engine.hexwar.game import split_destination
from pbem.engine.hexwar.paths import reach
from pbem.engine.hexwar.spelling import along
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.nodes import Dice, Roll
from pbem.engine.orders import Ban, Illegal, parse_hexes
from pbem.engine.wording import counted, listed
from pbem.rules.leningrad41.airbases import rating, take_off_ban
from pbem.rules.leningrad41.landings import come_down
from pbem.rules.leningrad41.railways import check_past_surprise
from pbem.rules.leningrad41.rules import RE, LeningradRules, Plan
from pbem.rules.leningrad41.scenario import aa_of
from pbem.rules.leningrad41.state import ADMIN, AUG_I, AXIS, JUL_I, LANDED, SOVIET, Voyage
from pbem.rules.leningrad41.victory import award

MOST_TRANSPORTS = 4

_DRY = Ban("28", "ships keep to the sea, and to coasts that the enemy does not hold")
_NO_LANDING = ("cavalry", "artillery", "motorized", "position", "resource")


class Hull(NamedTuple):
    id: str = ""
    number: int = 0
    """An Axis transport has no counter, and is known by its place in the convoy."""

    @property
    def name(self) -> str:
        return self.id or f"Transport {self.number}"


def transport_rolls(game: LeningradRules) -> list[Roll]:
    return [Roll("Axis naval transports", side=game.side, key=("transports",))]


def resolve_transports(game: LeningradRules, dice: Sequence[Dice]) -> None:
    (roll,) = dice
    game.state.transports = min(roll[0], MOST_TRANSPORTS)
    text = f"The Axis rolls {roll[0]} and has {counted(game.state.transports, 'naval transport')} this turn."
    game.report("sea", text, AXIS, dice=roll)


def plan_sail(game: LeningradRules, text: str) -> Plan:
    names, hexes = split_destination(text)
    units, end, state = game.own(names), parse_hexes(game.grid, hexes)[-1], game.state
    check_past_surprise(game, "naval movement")
    if game.phase.id != "movement" or any(id in game.air.counters for id in units):
        raise Illegal("28", "only ships and ground units sail, and only in the movement phase")
    start, *others = dict.fromkeys(game.arm(id).place(id) for id in units)
    if others or start not in game.map.ports or start == end:
        raise Illegal("28", f"{listed(units)} must sail together from one port to another place")
    ships = [id for id in units if id in game.fleet.counters]
    cargo = [id for id in units if id not in ships]
    if gone := [id for id in ships if id in state.moved]:
        raise Illegal("28", f"{listed(gone)} sailed already in this turn")
    _check_destination(game, cargo, start, end)
    ships, transports = _find_transports(game, ships, cargo, start)
    _check_route(game, start, end)

    def carry_out() -> None:
        state.moved += ships
        state.transports -= transports
        state.voyages.append(Voyage(start, end, ships, cargo, transports))
        for id in cargo:
            game.spend(id, game.allowance(id))
            state.bound[id] = end
        fleet = listed(ships) if ships else counted(transports, "transport")
        text = f"{fleet} will sail from {game.board.name(start)} to {game.board.name(end)}"
        text += f", carrying {listed(cargo)}." if cargo else "."
        game.report("sea", text, game.side, units=[*ships, *cargo], path=[start, end])

    return Plan(along("sail", [*ships, *cargo], [start, end]), carry_out)


def route(game: LeningradRules, start: Hex, end: Hex, barred: Sequence[Hex] = ()) -> list[Hex]:
    """The shortest way by sea, or none."""

    def step(a: Hex, b: Hex) -> int | Ban:
        return 1 if _is_navigable(game, start, a, b) and b not in barred else _DRY

    found = reach(game.grid, start, step, None, goal=end)
    return found.path(end) if end in found.cost else []


def landfalls(game: LeningradRules, start: Hex, barred: Sequence[Hex]) -> Collection[Hex]:
    """Every hex that has a `route`. A list of voyages asks this for each, so the answer is kept."""
    question = start, tuple(barred), game.side, game.forces.changes[game.enemy(game.side)]
    if question not in game.landfalls:
        found = game.board.spread([start], lambda a, b: _is_navigable(game, start, a, b) and b not in barred)
        game.landfalls[question] = found
    return game.landfalls[question]


def _is_navigable(game: LeningradRules, start: Hex, a: Hex, b: Hex) -> bool:
    """A voyage may end on a coast that the enemy holds, but not pass along it."""
    sea, neighbours = game.map.sea, game.grid.neighbours
    if b not in sea and b not in game.map.coast:
        return False
    if a != start and a not in sea and game.is_enemy_held(a, game.side):
        return False
    is_wet = a in sea or b in sea or "strait" in game.board.hexside(a, b)
    return is_wet or any(it in sea and it in neighbours(b) for it in neighbours(a))


def closed_waters(game: LeningradRules) -> list[Hex]:
    """Where the guns of Saaremaa keep the Axis from sailing."""
    if game.side != AXIS or game.state.turn < JUL_I or game.state.saaremaa_fell:
        return []
    return [near for hex in game.map.saaremaa for near in game.grid.within(hex, 1)]


def passage_rolls(game: LeningradRules) -> list[Roll]:
    return [_passage_roll(game, hull, it.end) for it in game.state.voyages for hull in _hulls(it)]


def dangers(game: LeningradRules, voyage: Voyage) -> dict[str, int]:
    """What is added to each passage roll, by its cause. Only ships have AA: their cargo never fires."""
    enemy, way = game.enemy(game.side), route(game, voyage.start, voyage.end, closed_waters(game))
    bombers = [id for id in game.air.on_map(enemy) if rating(game, id).bombing and not take_off_ban(game, id)]
    is_bombed = any(
        game.grid.distance(game.air.place(id), hex) <= rating(game, id).range
        for id in bombers
        for hex in (voyage.start, voyage.end)
    )
    shores = (near for hex in way for near in game.grid.within(hex, 1) if near in game.map.coast)
    found = {
        "enemy bombers": -is_bombed,
        "AA": int(is_bombed and sum(aa_of(game.pack.unit[id]) for id in voyage.ships) >= 2),
        "an enemy shore": -any(game.owner(hex) == enemy for hex in shores),
    }
    return {cause: amount for cause, amount in found.items() if amount}


def resolve_passages(game: LeningradRules, dice: Sequence[Dice]) -> None:
    voyages, game.state.voyages, rolls = game.state.voyages, [], iter(dice)
    for voyage, modifiers in [(it, dangers(game, it)) for it in voyages]:
        fates = {hull: _pass(game, voyage, hull, modifiers, next(rolls)) for hull in _hulls(voyage)}
        lifts = [fate for hull, fate in fates.items() if not hull.id or game.is_a(hull.id, "transport")]
        _unload(game, voyage, lifts.count("-"), len(lifts) - lifts.count("sunk"))


def damage(game: LeningradRules, id: str) -> None:
    fleet = game.fleet
    if fleet.steps(id) == 1:
        sink(game, id)
        return
    fleet.set_losses(id, fleet.counters[id].losses + 1)
    text = f"{id} is damaged, and {counted(fleet.steps(id), 'more hit')} will sink it."
    game.report("loss", text, fleet.side(id), units=[id], path=[fleet.place(id)])


def sink(game: LeningradRules, id: str) -> None:
    game.report("loss", f"{id} is sunk.", game.fleet.side(id), units=[id], path=[game.fleet.place(id)])
    game.fleet.remove(id, ELIMINATED)
    if game.is_a(id, "capital") and game.fleet.side(id) == SOVIET:
        award(game, AXIS, 1, f"sinking {id}")


def flee(game: LeningradRules, hex: Hex) -> None:
    """Ships leave a captured port for the nearest other, taking a hit."""
    for id in game.fleet.at(hex):
        ports = [it for it in game.map.ports if game.owner(it) == game.fleet.side(id)]
        if ports:
            _berth(game, id, min(ports, key=lambda it: game.grid.distance(hex, it)), "flees")
        (damage if ports else sink)(game, id)


def _check_destination(game: LeningradRules, cargo: Sequence[str], start: Hex, end: Hex) -> None:
    is_port = end in game.map.ports and game.owner(end) == game.side
    if not is_port and not (cargo and end in game.map.coast):
        raise Illegal("28", f"{end} is neither a port of yours nor a coast on which to land troops")
    for id in cargo:
        if not game.allowance(id):
            raise Illegal("28", f"{id} has no movement points left")
        if not is_port and any(game.is_a(id, kind) for kind in _NO_LANDING):
            raise Illegal("28C2b", f"{id} cannot make an amphibious landing", "Sail it to a port of yours.")
        if game.forces.has(id, ADMIN) and (
            game.owner(end) != game.side or game.is_beside_enemy(end, game.side)
        ):
            raise Illegal(
                "6B", f"{id} has used administrative movement, and {end} is the enemy's or next to it"
            )
    if cargo and (ban := game.stop_ban(cargo, [start, end])):
        raise ban.error(f"{listed(cargo)} cannot sail to {end}")


def _find_transports(
    game: LeningradRules, ships: list[str], cargo: Sequence[str], port: Hex
) -> tuple[list[str], int]:
    """The ships with any further transports that the cargo needs, or how many Axis transports it takes."""
    lift = game.figures.sea_lift
    needed = -(-game.size(cargo) // (lift * RE))
    short = max(0, needed - sum(game.is_a(id, "transport") for id in ships))
    idle = (id for id in game.fleet.friends_at(port, game.side) if id not in (*ships, *game.state.moved))
    spare = [id for id in idle if game.is_a(id, "transport")]
    free = game.state.transports if game.side == AXIS else len(spare)
    if short > free:
        why = f"{listed(cargo)} would fill {counted(needed, 'transport')} of {lift} REs"
        raise Illegal("28C1", f"{why}, and you have {needed - short + free} free at {port}")
    return (ships, short) if game.side == AXIS else (ships + spare[:short], 0)


def _check_route(game: LeningradRules, start: Hex, end: Hex) -> None:
    closed = closed_waters(game)
    if start not in closed and end in landfalls(game, start, closed):
        return
    if closed and end in landfalls(game, start, ()):
        why = f"the way from {start} to {end} passes Saaremaa, whose guns bar it to the Axis"
        raise Illegal("31L2", why, "Take the island first.")
    raise _DRY.error(f"there is no way by sea from {start} to {end}")


def _hulls(voyage: Voyage) -> list[Hull]:
    return [Hull(id) for id in voyage.ships] + [Hull(number=n + 1) for n in range(voyage.transports)]


def _passage_roll(game: LeningradRules, hull: Hull, end: Hex) -> Roll:
    key = ("passage", hull.id, end) if hull.id else ("transport-passage", hull.number, end)
    return Roll(f"Passage of {hull.name} to {end}", side=game.side, key=key)


def _pass(game: LeningradRules, voyage: Voyage, hull: Hull, modifiers: dict[str, int], roll: Dice) -> str:
    fate = game.charts.rolls.under("Passage", roll[0] + sum(modifiers.values()))
    causes = "".join(f", {amount:+} for {cause}" for cause, amount in modifiers.items())
    words = {"-": "gets through", "returns": "turns back", "hit": "is hit and turns back", "sunk": "is lost"}
    text = f"{hull.name}, bound for {game.board.name(voyage.end)}, rolls {roll[0]}{causes}: it {words[fate]}."
    game.report("sea", text, game.side, units=[hull.id] if hull.id else [], path=[voyage.end], dice=roll)
    if not hull.id:
        return fate
    if fate in ("hit", "sunk"):
        (damage if fate == "hit" else sink)(game, hull.id)
    elif fate == "-" and voyage.end in game.map.ports and game.owner(voyage.end) == game.side:
        _berth(game, hull.id, voyage.end, "sails")
        is_run = voyage.start == game.named.tallinn and voyage.end in game.named.leningrad
        if is_run and game.state.turn == AUG_I and game.side == SOVIET and game.is_a(hull.id, "transport"):
            award(game, SOVIET, 4, f"bringing {hull.id} from Tallinn to Leningrad")
    return fate if game.fleet.is_on_map(hull.id) else "sunk"


def _unload(game: LeningradRules, voyage: Voyage, arrived: int, afloat: int) -> None:
    """The cargo named first is on the transports that got through, and the last on those that sank."""
    is_landing = voyage.end not in game.map.ports or game.owner(voyage.end) != game.side
    lift = game.figures.sea_lift * RE
    loads = [game.size(voyage.cargo[: count + 1]) for count in range(len(voyage.cargo))]
    for id, load in zip(voyage.cargo, loads, strict=True):
        if load <= arrived * lift:
            game.forces.mark(id, LANDED, is_landing)
            come_down(game, id, "lands" if is_landing else "comes ashore")
            continue
        del game.state.bound[id]
        if load > afloat * lift:
            game.eliminate(id)


def _berth(game: LeningradRules, id: str, port: Hex, verb: str) -> None:
    start = game.fleet.place(id)
    game.fleet.put(id, port)
    text = f"{id} {verb} from {start} to {game.board.name(port)}."
    game.report("move", text, game.fleet.side(id), units=[id], path=[start, port])
