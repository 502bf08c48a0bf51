"""Declaring attacks, committing artillery and aircraft to them, and the defender's orders."""

from collections.abc import Iterator, Sequence

from pbem.engine.grid import Hex
from pbem.engine.hand import Hand
from pbem.engine.hexwar.factors import listed
from pbem.engine.hexwar.paths import Ban
from pbem.engine.orders import Unreadable, fold
from pbem.rules.tallinn41 import air
from pbem.rules.tallinn41.ground import HELD_IN_GARRISON, Ground
from pbem.rules.tallinn41.scenario import (
    ADDITIONAL_RETREAT,
    FACE_DOWN,
    FLOWN,
    GARRISON,
    KBF_RANGE,
    NO_RETREAT,
    SOVIET,
    UNSUPPLIED,
)
from pbem.rules.tallinn41.state import Battle

ORDERS = {NO_RETREAT: "No Retreat", ADDITIONAL_RETREAT: "Additional Retreat"}

# Attacks and support


def attack_ban(game: Ground, id: str, hex: Hex) -> Ban | None:
    place = game.forces.place(id)
    if game.is_a(id, "air") or not game.forces.factors(id).attack:
        return Ban("E8", f"{id} has no attack strength")
    if not game.forces.is_on_map(id):
        return Ban("E8", f"{id} is not on the map")
    if game.forces.has(id, GARRISON):
        return HELD_IN_GARRISON
    if id in game.state.fought:
        return Ban("E8", f"{id} is already in an attack", "`pbem undo` takes a declaration back.")
    if hex not in game.grid.neighbours(place):
        return Ban("E8", f"{id} is not next to it")
    if isinstance(ban := game.terrain.cost(game.mover(id), place, hex), Ban):
        return Ban("E8", f"{id} could not move there: {ban.why}")
    return None


def support_ban(game: Ground, id: str, hex: Hex, support: Sequence[str]) -> Ban | None:
    """Why a unit may not join the support that a battle has so far."""
    forces, side = game.forces, game.forces.side(id)
    if game.is_a(id, "air"):
        if game.phase.id == "artillery":
            return Ban("E12", "aircraft are committed when the attack is declared")
        if len(game.of_side(game.flagged(support, "air"), side)) >= air.MISSION_SIZE:
            return Ban("E12", f"a side may send at most {air.MISSION_SIZE} aircraft to a hex")
        return air.flight_ban(game, id)
    place, reach = forces.place(id), game.troop[id].range
    if not game.support_factor(id) or not forces.is_on_map(id):
        return Ban("E11", f"{id} is not artillery on the map")
    if game.is_supporting(id):
        return Ban("E11", f"{id} is already firing in support of a battle")
    if (distance := game.grid.distance(place, hex)) > reach:
        return Ban("E11", f"{id} has a range of {reach}, and is {distance} hexes away")
    if place != hex and place in game.state.battles:
        return Ban("E11", f"{id} is under attack, and can fire only for its own hex")
    if forces.has(id, UNSUPPLIED):
        return Ban("E20", f"{id} is out of supply")
    if game.is_a(id, "naval"):
        ships = game.flagged(support, "naval")
        return Ban("S19", f"only one ship may fire on a hex, and {ships[0]} does") if ships else None
    if side == SOVIET and place in game.state.interdicted:
        return Ban("E14", f"{id} is under air interdiction")
    return HELD_IN_GARRISON if forces.has(id, GARRISON) else None


def able_support(game: Ground, side: str, hex: Hex, support: Sequence[str]) -> list[str]:
    """The units that could each be the next to join the support of a battle."""
    units = [id for id in game.of_side(game.troop, side) if game.support_factor(id) or game.is_a(id, "air")]
    return [id for id in units if not support_ban(game, id, hex, support)]


def with_units(game: Ground, side: str, hex: Hex, units: Sequence[str], *, may_attack: bool) -> Battle:
    """The battle as it would be if these units joined it, or `Illegal`. Changes nothing."""
    known = game.state.battles.get(hex, Battle())
    battle = Battle([*known.attackers], [*known.support], order=known.order)
    if may_attack and not game.forces.enemies_at(hex, side):
        raise Ban("E8", "no enemy is there").error(f"{hex} cannot be attacked")
    for id in units:
        if may_attack and not game.support_factor(id) and not game.is_a(id, "air"):
            if ban := attack_ban(game, id, hex):
                raise ban.error(f"{id} cannot attack {hex}")
            battle.attackers.append(id)
        elif ban := support_ban(game, id, hex, battle.support):
            raise ban.error(f"{id} cannot give support at {hex}")
        else:
            battle.support.append(id)
    if not battle.attackers:
        fix = "An attack needs an adjacent unit with an attack strength; guns and aircraft only support one."
        raise Ban("E8", f"no unit attacks {hex}", fix).error()
    return battle


def commit(game: Ground, side: str, hex: Hex, units: Sequence[str], *, may_attack: bool) -> None:
    battle = with_units(game, side, hex, units, may_attack=may_attack)
    verb = "join" if hex in game.state.battles else "declare"
    game.state.battles[hex] = battle
    game.state.fought += units
    for id in game.flagged(units, "air"):
        game.forces.put(id, FLOWN)
    name = game.board.name(hex)
    if attackers := [id for id in units if id in battle.attackers]:
        attack = "the attack" if verb == "join" else "an attack"
        text = f"{listed(attackers)} {verb}{'' if attackers[1:] else 's'} {attack} on {name}."
        game.report("attack", text, side, units=attackers, path=[hex])
    if support := [id for id in units if id not in attackers]:
        role = "defence of" if game.forces.friends_at(hex, side) else "attack on"
        text = f"{listed(support)} {'support' if support[1:] else 'supports'} the {role} {name}."
        game.report("support", text, side, units=support, path=[hex])


def covering_fire(game: Ground, side: str) -> Iterator[tuple[Hex, str]]:
    """The guns and aircraft that a defender would usually commit, the hardest-pressed hex first."""

    def pressure(hex: Hex) -> int:
        return sum(map(game.attack_strength, game.state.battles[hex].attackers))

    for hex in sorted(game.state.battles, key=pressure, reverse=True):
        support = game.state.battles[hex].support
        own = game.of_side(support, side)
        firing = sum(game.support_factor(id) for id in own if not game.is_a(id, "air"))
        has_room = firing < sum(map(game.defence_strength, game.forces.at(hex)))
        is_raided = bool(air.mission(game, hex, game.enemy(side)))
        for id in sorted(able_support(game, side, hex, support), key=game.support_factor, reverse=True):
            if (game.support_factor(id) or is_raided) if game.is_a(id, "air") else has_room:
                yield hex, id


# The defender's orders


def find_order(text: str) -> str:
    words = "-".join(fold(text).replace("-", " ").split())
    if words not in ORDERS:
        raise Unreadable(f"{text[:40]!r} is not a defender's order", f"Choose from: {', '.join(ORDERS)}.")
    return words


def order_ban(game: Ground, side: str, hex: Hex) -> Ban | None:
    if hex not in game.state.battles:
        return Ban("E10", "it is not under attack")
    if game.state.battles[hex].order:
        return Ban("E10", "it has one already")
    if side != SOVIET or any(map(game.commands_left, game.commanders(hex))):
        return None
    if in_range := game.commanders(hex):
        return Ban("E10", f"no command point is left to {listed(in_range)}")
    if kbf := game.flagged(game.forces.on_map(SOVIET), "disorganized"):
        return Ban("S26", f"no HQ is in range, and {kbf[0]} commands only within {KBF_RANGE} hexes")
    return Ban("E10", "no HQ is in range")


def give_order(game: Ground, side: str, hex: Hex, text: str, hand: Hand) -> str:
    """A face-down order is sealed, so that the signed line, and its replay, has no `text`."""
    is_face_down = game.option["orders"] == "face-down"
    order = find_order(text) if text or not is_face_down else None
    if ban := order_ban(game, side, hex):
        raise ban.error(f"{hex} cannot be given an order")
    if is_face_down:
        hand.seal(_sealed_as(game, hex), order)
    shown = FACE_DOWN if is_face_down or not order else order
    game.state.battles[hex].order = shown
    source = ""
    if side == SOVIET:
        hq = next(hq for hq in game.commanders(hex) if game.commands_left(hq))
        game.spend_command(hq)
        source = f" from {hq}"
    what = f"the order {ORDERS[shown]}" if shown in ORDERS else "a face-down order"
    game.report("order", f"The defenders of {game.board.name(hex)} get {what}{source}.", side, path=[hex])
    return f"order {hex}" if is_face_down else f"order {hex} {order}"


def face_down(game: Ground) -> list[Hex]:
    return [hex for hex, battle in game.state.battles.items() if battle.order == FACE_DOWN]


def reveal(game: Ground, side: str, hand: Hand) -> str:
    opened = {hex: hand.open(_sealed_as(game, hex)) for hex in face_down(game)}
    for hex, order in opened.items():
        if order not in ORDERS:
            game.state.outcome = game.ending(game.enemy(side), "illegal-seal", side, hex)
            game.report("result", game.worded(game.state.outcome).reason, side, path=[hex])
            break
        game.state.battles[hex].order = order
        game.report("order", f"The order in {game.board.name(hex)} is {ORDERS[order]}.", side, path=[hex])
    game.state.ended = True
    return "reveal"


def _sealed_as(game: Ground, hex: Hex) -> str:
    return f"order-{game.state.turn}-{hex}"
