"""Setting up, and bringing on reinforcements (rules 36 and 34A)."""

from collections.abc import Iterator, Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.game import split_destination
from pbem.engine.hexwar.paths import MP
from pbem.engine.hexwar.rules import Zone
from pbem.engine.hexwar.spelling import placed_at
from pbem.engine.hexwar.state import POOL, UNPLACED, Counter
from pbem.engine.orders import Ban, Illegal, parse_hex
from pbem.engine.wording import listed, with_verb
from pbem.next_steps import Action
from pbem.rules.leningrad41.airbases import bases, basing_ban, capacity
from pbem.rules.leningrad41.errata import ENTRY_HEX, HELD_AIRCRAFT
from pbem.rules.leningrad41.rules import LeningradRules, Plan
from pbem.rules.leningrad41.scenario import Force
from pbem.rules.leningrad41.state import EFT, HELD, SOVIET, SPARE, STRATEGIC, TURNS, LeningradState

_DISTRICTS = {"baltic": "the Baltic MD", "leningrad": "the Leningrad MD", "germany": "Germany"}


def opening_state(game: LeningradRules, seats: list[str]) -> LeningradState:
    """Ground units wait to be set up. Aircraft and ships start where the scenario suggests."""
    state = LeningradState(seats=seats)
    for id in game.pack.unit:
        force = game.force_of.get(id)
        counters = state.aircraft if game.is_a(id, "air") else state.ships if game.is_a(id, "ship") else None
        place = UNPLACED if force else POOL if id in game.arrival_of else SPARE
        if force and counters is not None:
            place = HELD if force.held else force.units[id]
        if force and place == HELD:
            state.bases[id] = force.units[id]
        (state.counters if counters is None else counters)[id] = Counter(place)
    return state


def zone(game: LeningradRules, id: str) -> Zone | Ban:
    return _entry_zone(game, id) if game.phase.id == "reinforcement" else _set_up_zone(game, id)


def generate_places(game: LeningradRules, id: str) -> Iterator[Hex]:
    """Where a unit of any arm may be placed now, the suggested hex first."""
    if id in game.forces.counters:
        return placing.generate_places(game, id)
    found = zone(game, id)
    return iter(() if isinstance(found, Ban) else found.hexes)


def plan_place(game: LeningradRules, text: str) -> Plan:
    names, place = split_destination(text)
    units, hex = game.own(names, on_map=False), parse_hex(game.grid, place)
    if game.phase.setup and game.map.district(hex) == "western":
        raise Illegal("36", f"{hex} is in the Western MD, where nothing may set up", "Choose another hex.")
    ground = [id for id in units if id in game.forces.counters]
    if ground and (ban := game.placing_ban(ground, hex)):
        raise ban.error(f"{listed(ground)} cannot be placed in {hex}")
    for id in (it for it in units if it not in ground):
        found = zone(game, id)
        ban = found if isinstance(found, Ban) else basing_ban(game, id, hex) if game.is_a(id, "air") else None
        if not ban and isinstance(found, Zone) and hex not in found.hexes:
            ban = Ban(found.rule, f"it must be placed {found.where}", Action.OPTIONS("See the hexes.", id))
        if ban:
            raise ban.error(f"{id} cannot be placed in {hex}")
    return Plan(placed_at("place", units, hex), lambda: _bring_on(game, units, hex))


def due(game: LeningradRules) -> list[str]:
    """The phasing side's reinforcements and activated aircraft that have yet to enter."""
    waiting = [id for arm in (game.forces, game.air, game.fleet) for id in arm.friends_at(POOL, game.side)]
    return [id for id in waiting if _turn_of(game, id) <= game.state.turn]


def announce(game: LeningradRules) -> None:
    """Units that were to be raised in a city that the enemy owns are lost."""
    for id in due(game):
        arrival = game.arrival_of.get(id)
        if arrival and arrival.city and all(game.owner(hex) != game.side for hex in arrival.city):
            game.arm(id).remove(id)
            game.report("loss", f"{id} is eliminated, as the enemy owns its city.", game.side, units=[id])
    if units := due(game):
        game.report("arrival", f"Ready to enter: {listed(units)}.", game.side, units=units)


def bring_on_rest(game: LeningradRules) -> None:
    """Whatever was not placed enters at its suggested hex, or is delayed."""
    for id in due(game):
        if hex := next(generate_places(game, id), None):
            _bring_on(game, [id], hex)
        else:
            game.report("arrival", f"{id} has no open entry hex, and is delayed.", game.side, units=[id])


def _turn_of(game: LeningradRules, id: str) -> int:
    return TURNS.index(game.arrival_of[id].turn) if id in game.arrival_of else 0


def _set_up_zone(game: LeningradRules, id: str) -> Zone | Ban:
    force = game.force_of.get(id)
    if force is None or id in game.state.planned:
        return Ban("36", f"{id} does not set up on the map")
    if force.held and game.corrects(HELD_AIRCRAFT):
        if game.phase.id != "deployment" or game.air.place(id) == EFT:
            return Ban("31F2", f"{id} is placed after the surprise air attack, if it survives")
    elif f"{force.step}-setup" != game.phase.id:
        return Ban(
            "36", f"{id} sets up in another step: first the Baltic MD, then the Axis, then the other Soviets"
        )
    home = force.units[id]
    hexes = [hex for hex in _ground_for(game, force, id) if hex in game.map.land]
    if game.is_a(id, "air"):
        hexes = [hex for hex in hexes if not basing_ban(game, id, hex)]
    elif game.is_a(id, "ship"):
        hexes = [hex for hex in hexes if hex in game.map.ports]
    where = f"in {_DISTRICTS.get(force.district, 'the playing area')}"
    where += f", within {force.within} hexes of {home}" if force.within is not None else ""
    return Zone(hexes, f"in {home}" if force.within == 0 else where, "36")


def _ground_for(game: LeningradRules, force: Force, id: str) -> Sequence[Hex]:
    home = force.units[id]
    if force.within is None:
        return game.map.district_from(force.district, home)
    near = game.grid.within(home, force.within)
    return [hex for hex in near if game.map.district(hex) == (force.district or game.map.district(home))]


def _entry_zone(game: LeningradRules, id: str) -> Zone | Ban:
    side, named = game.pack.unit[id].side, game.named
    if game.arm(id).place(id) != POOL:
        return Ban("34A", f"{id} is not a reinforcement that has yet to enter")
    if _turn_of(game, id) > game.state.turn:
        return Ban("34A", f"{id} arrives on {game.arrival_of[id].turn}")
    if game.is_a(id, "air"):
        hexes = sorted(bases(game, side), key=lambda hex: _base_rank(game, side, hex))
        return Zone(hexes, "on an airbase of yours", "27C")
    arrival = game.arrival_of[id]
    entries = named.strategic_entries if arrival.rail == "strategic" else arrival.hexes or arrival.city
    if side == SOVIET and arrival.rail != "strategic" and game.corrects(ENTRY_HEX):
        entries = tuple(named.gate if hex == named.gated_entry else hex for hex in entries)
    hexes = [hex for hex in entries if game.owner(hex) == side]
    if side == SOVIET and game.owner(named.gate) != side:
        hexes = [hex for hex in hexes if hex != named.gated_entry]
    if not hexes:
        return Ban("34A", f"{id} is delayed while the enemy holds its way in")
    return Zone(hexes, f"in {' or '.join(hexes)}", "34A")


def _base_rank(game: LeningradRules, side: str, hex: Hex) -> tuple[bool, bool, int]:
    """An aircraft is offered a base with room, out of the front line and toward Leningrad."""
    is_full = len(game.air.at(hex)) >= capacity(game, hex)
    return is_full, game.is_beside_enemy(hex, side), game.grid.distance(hex, game.named.leningrad[0])


def _bring_on(game: LeningradRules, units: Sequence[str], hex: Hex) -> None:
    state = game.state
    for id in units:
        if id in state.bases and game.phase.setup:
            state.bases[id] = hex
        else:
            state.bases.pop(id, None)
            game.arm(id).put(id, hex)
        arrival = game.arrival_of.get(id)
        if arrival and id in game.forces.counters and _turn_of(game, id) == state.turn:
            state.spent[id] = arrival.spent * MP
            if arrival.rail:
                state.railed.append(id)
            game.forces.mark(id, STRATEGIC, arrival.rail == "strategic")
    text = f"{with_verb(units, 'are')} placed in {game.board.name(hex)}."
    game.report("place", text, game.side, units=units, path=[hex])
