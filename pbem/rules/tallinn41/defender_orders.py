"""The orders that a defender may give to a hex under attack (E10)."""

from pbem.engine.enclosure import Enclosure
from pbem.engine.grid import Hex
from pbem.engine.orders import Ban, Unreadable, fold
from pbem.engine.wording import listed
from pbem.rules.tallinn41.rules import TallinnRules
from pbem.rules.tallinn41.scenario import (
    ADDITIONAL_RETREAT,
    FACE_DOWN,
    KBF_RANGE,
    NO_RETREAT,
    SOVIET,
)

ORDERS = {NO_RETREAT: "No Retreat", ADDITIONAL_RETREAT: "Additional Retreat"}


def find_order(text: str) -> str:
    words = "-".join(fold(text).replace("-", " ").split())
    if words not in ORDERS:
        raise Unreadable(f"{text[:40]!r} is not a defender's order", f"Choose from: {', '.join(ORDERS)}.")
    return words


def order_ban(game: TallinnRules, side: str, hex: Hex) -> Ban | None:
    if hex not in game.state.attacks:
        return Ban("E10", "it is not under attack")
    if game.state.attacks[hex].order:
        return Ban("E10", "it has one already")
    if side != SOVIET or any(map(game.commands_left, game.commanders(hex))):
        return None
    if in_range := game.commanders(hex):
        return Ban("E10", f"no command point is left to {listed(in_range)}")
    if kbf := game.flagged(game.forces.on_map(SOVIET), "disorganized"):
        return Ban("S26", f"no HQ is in range, and {kbf[0]} commands only within {KBF_RANGE} hexes")
    return Ban("E10", "no HQ is in range")


def give_order(game: TallinnRules, side: str, hex: Hex, text: str, enclosure: Enclosure) -> str:
    """A face-down order is sealed, so that the signed line, and its replay, has no `text`."""
    is_face_down = game.option["orders"] == "face-down"
    order = find_order(text) if text or not is_face_down else None
    if ban := order_ban(game, side, hex):
        raise ban.error(f"{hex} cannot be given an order")
    if is_face_down:
        enclosure.seal(_sealed_as(game, hex), order)
    shown = FACE_DOWN if is_face_down or not order else order
    game.state.attacks[hex].order = shown
    source = ""
    if side == SOVIET:
        hq = next(hq for hq in game.commanders(hex) if game.commands_left(hq))
        game.spend_command(hq)
        source = f" from {hq}"
    what = f"the order {ORDERS[shown]}" if shown in ORDERS else "a face-down order"
    game.report("order", f"The defenders of {game.board.name(hex)} get {what}{source}.", side, path=[hex])
    return f"order {hex}" if is_face_down else f"order {hex} {order}"


def face_down(game: TallinnRules) -> list[Hex]:
    return [hex for hex, attack in game.state.attacks.items() if attack.order == FACE_DOWN]


def reveal(game: TallinnRules, side: str, enclosure: Enclosure) -> str:
    opened = {hex: enclosure.open(_sealed_as(game, hex)) for hex in face_down(game)}
    for hex, order in opened.items():
        if order not in ORDERS:
            game.state.outcome = game.ending(game.enemy(side), "illegal-seal", side, hex)
            game.report("result", game.worded(game.state.outcome).reason, side, path=[hex])
            break
        game.state.attacks[hex].order = order
        game.report("order", f"The order in {game.board.name(hex)} is {ORDERS[order]}.", side, path=[hex])
    game.state.ended = True
    return "reveal"


def _sealed_as(game: TallinnRules, hex: Hex) -> str:
    return f"order-{game.state.turn}-{hex}"
