"""What a position shows besides its units, and what no position should."""

from collections.abc import Iterator

from pbem.engine.grid import Hex
from pbem.engine.position import Mark
from pbem.engine.queries import Feature
from pbem.engine.wording import listed, show_number
from pbem.rules.wwm42 import caucasus, rail
from pbem.rules.wwm42.allies import area_ban
from pbem.rules.wwm42.kinds import GROUND, PARTISAN
from pbem.rules.wwm42.replacements import severed_routes
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.state import AMPHIBIOUS, ARMS, LENINGRAD, SIDES, Account
from pbem.rules.wwm42.victory import victory_points

_COUNTRIES = {
    "ussr": "the Soviet Union",
    "annexed": "annexed by the Soviet Union",
    "neutral": "a neutral one",
}


def marks(game: WarRules) -> list[Mark]:
    """Of the hexes that have changed hands, those that score or carry supply are marked when empty."""
    state, board = game.state, game.board
    taken = (hex for hex in state.taken if hex in board.stars or "rail" in board.routes_in(hex))
    return [
        *(Mark(f"{state.taken[hex]}-control", hex) for hex in taken if not game.forces.at(hex)),
        *(Mark("interdiction", hex) for hexes in state.interdicted.values() for hex in hexes),
        *(Mark("attack", attack.hex) for attack in state.attacks),
    ]


def hex_status(game: WarRules, hex: Hex) -> Iterator[Feature]:
    if side := game.holder(hex):
        yield Feature("status", "holder", f"Held by the {game.pack.side_name(side)} side")
        if hex in game.any_enemy_zoc(side) and hex not in game.enemy_zoc(side):
            yield Feature("status", "limited-control", "Within a limited enemy zone of control")
    if country := game.map.country.get(hex):
        name = _COUNTRIES.get(country, country.replace("-", " ").title())
        yield Feature("status", "country", f"Country: {name}")
    if sea := game.map.ports.get(hex):
        yield Feature("status", "port", f"Port on the {sea}")
    if hex in game.situation.pocket:
        yield Feature("status", "pocket", "Leningrad pocket")
    for frontier in (name for name, hexes in game.map.frontiers.items() if hex in hexes):
        yield Feature("status", "frontier", f"Frontier with {frontier.capitalize()}")


def facts(game: WarRules) -> dict[str, str]:
    state, bid = game.state, game.state.bids.winning
    trains = (
        f"{name} {show_number(rail.capacity_left(game, network))}"
        for network, name in rail.NETWORK_NAMES.items()
    )
    accounts = (*(Account(side, kind) for side in SIDES for kind in (*ARMS, AMPHIBIOUS)), LENINGRAD)
    points = (f"{game.account_name(account)} {n}" for account in accounts if (n := game.points(account)))
    released = (frontier.capitalize() for frontier in caucasus.NEEDS if caucasus.is_released(game, frontier))
    found = {
        "Axis victory points": show_number(victory_points(game)) + ("" if bid is None else f" (bid: {bid})"),
        "Points to spend": ", ".join(sorted(points)),
        "Rail capacity in corps": ", ".join(trains),
        "Lend Lease routes severed": ", ".join(severed_routes(game)),
        "Frontiers released": ", ".join(released),
        "Waiting for dice": "; ".join(f"{listed(a.attackers)} on {a.hex}" for a in state.attacks),
    }
    return {caption: text for caption, text in found.items() if text}


def generate_breaches(game: WarRules) -> Iterator[str]:
    state, forces = game.state, game.forces
    for hex, stack in forces.by_place(filter(forces.is_on_map, forces.counters)).items():
        if ban := game.stacking_ban(stack, hex):
            yield f"{hex} is overstacked: {ban.why}."
        for id in stack:
            if ban := area_ban(game, id, hex):
                yield f"{id} is in {hex}: {ban.why}."
            is_at_sea = game.map.is_water(hex) and (forces.kind[id] not in GROUND or id in state.afloat)
            if forces.kind[id] != PARTISAN and not is_at_sea and game.holder(hex) != forces.side(id):
                yield f"{id} is in {hex}, which its side does not hold."
    if min(state.points.values(), default=0) < 0:
        yield f"The points to spend are {state.points}."
