"""Wings: their bases and missions (S8), and interdiction (S9)."""

from collections.abc import Iterator, Sequence

from pbem.engine.grid import Hex
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import listed
from pbem.rules.wwm42.allies import area_ban
from pbem.rules.wwm42.kinds import AIR_TRANSPORT, AIRFIELD, BOMBERS, FIGHTER, WINGS
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.state import FLOWN, OUT_OF_SUPPLY

RULE = "S8"
FERRY = 3
"""A wing changes base at this many times its range."""
MOST_INTERCEPTORS = 2


def mission_ban(game: WarRules, id: str, hex: Hex, times: int = 1) -> Ban | None:
    """Why a wing on the map cannot fly to a hex."""
    if game.forces.has(id, FLOWN):
        return Ban(RULE, f"{id} has already flown in this turn")
    limit, distance = game.forces.factors(id).move * times, game.grid.distance(game.forces.place(id), hex)
    return (
        Ban(RULE, f"{id} can fly {limit} hexes, and {hex} is {distance} away") if distance > limit else None
    )


def able(game: WarRules, side: str, hex: Hex, *kinds: str) -> list[str]:
    """The wings of these kinds that can fly a mission to a hex."""
    return [id for id in game.forces.in_play(side, *kinds) if not mission_ban(game, id, hex)]


def interceptors(game: WarRules, side: str, hex: Hex) -> list[str]:
    """The fighters that rise against a raid: the strongest, and of those the nearest."""
    forces = game.forces

    def rank(id: str) -> tuple[int, int]:
        return -forces.factors(id).defence, game.grid.distance(forces.place(id), hex)

    return sorted(able(game, side, hex, FIGHTER), key=rank)[:MOST_INTERCEPTORS]


def bombing(game: WarRules, wings: Sequence[str]) -> int:
    factors = sum(game.forces.factors(id).attack for id in game.forces.only(wings, *BOMBERS))
    return factors // 2 if game.state.weather in ("mud", "snow") else factors


def fly(game: WarRules, wings: Sequence[str]) -> None:
    for id in wings:
        game.forces.mark(id, FLOWN)


def refit(game: WarRules, side: str) -> None:
    """As a side's turn begins its wings are ready again, and its interdiction ends."""
    for id in game.forces.of_kind(side, *WINGS):
        game.forces.mark(id, FLOWN, False)
    game.state.interdicted.pop(side, None)


def bases(game: WarRules, side: str) -> list[Hex]:
    fields = [game.forces.place(id) for id in game.forces.in_play(side, AIRFIELD)]
    return list(dict.fromkeys((*fields, *game.held_by(side, game.board.stars))))


def rebase(game: WarRules, wings: Sequence[str], hex: Hex) -> str:
    if ban := _rebasing_ban(game, wings, hex):
        raise ban.error(f"{listed(wings)} cannot move to {hex}")
    fly(game, wings)
    for start, stack in game.forces.by_place(wings).items():
        game.relocate("move", stack, [start, hex], " by air")
    return f"move {', '.join(wings)} to {hex}"


def generate_bases(game: WarRules, wings: Sequence[str]) -> Iterator[Hex]:
    return (hex for hex in bases(game, game.forces.side(wings[0])) if not _rebasing_ban(game, wings, hex))


def interdict(game: WarRules, hex: Hex, wings: Sequence[str]) -> str:
    side = game.forces.side(wings[0])
    if ban := interdiction_ban(game, hex, wings):
        raise ban.error(f"{listed(wings)} cannot interdict {hex}")
    fly(game, wings)
    hexes = game.state.interdicted.setdefault(side, {})
    hexes[hex] = hexes.get(hex, 0) + bombing(game, wings)
    text = (
        f"{game.board.name(hex)} is interdicted by {listed(wings)}, with {hexes[hex]} bombing factors in all."
    )
    game.report("air", text, side, units=wings, path=[hex])
    return f"interdict {hex} with {', '.join(wings)}"


def generate_targets(game: WarRules, id: str) -> Iterator[Hex]:
    """The enemy hexes that a wing can interdict, nearest first."""
    forces = game.forces
    near = () if forces.has(id, FLOWN) else game.grid.within(forces.place(id), forces.factors(id).move)
    return iter(game.held_by(game.enemy(forces.side(id)), near))


def interdiction_ban(game: WarRules, hex: Hex, wings: Sequence[str]) -> Ban | None:
    if len(game.forces.only(wings, *BOMBERS)) < len(wings):
        return Ban("S9", "only bombers and attack aircraft interdict")
    if hex not in game.map.held:
        return Ban("S9", "it is not a land hex in play")
    return next(filter(None, (mission_ban(game, id, hex) for id in wings)), None)


def airlift(game: WarRules, id: str, wanted: Sequence[str]) -> str:
    """An air transport puts one unit back in supply until the next check."""
    side, hex = game.forces.side(id), game.forces.place(id)
    if not game.forces.has(id, OUT_OF_SUPPLY):
        raise Illegal(RULE, f"{id} is not out of supply", "Name a unit that is.")
    transports = [wing for wing in able(game, side, hex, AIR_TRANSPORT) if not wanted or wing in wanted][:1]
    if not transports:
        none = f"{listed(wanted)} is not an" if wanted else "there is no"
        why = f"{none} air transport that has yet to fly and is in range of {hex}"
        raise Illegal(RULE, why, "Move one nearer.")
    fly(game, transports)
    game.forces.mark(id, OUT_OF_SUPPLY, False)
    game.report("supply", f"{transports[0]} flies supplies to {id} in {hex}.", side, units=[id], path=[hex])
    return f"airlift {id}" if game.edition.is_format_1 else f"airlift {id} by {transports[0]}"


def _rebasing_ban(game: WarRules, wings: Sequence[str], hex: Hex) -> Ban | None:
    if game.holder(hex) != game.forces.side(wings[0]):
        return Ban(RULE, "a base must be in a hex that its side holds")
    for id in wings:
        if game.forces.place(id) == hex:
            return Ban(RULE, f"{id} is there already")
        if ban := mission_ban(game, id, hex, FERRY) or area_ban(game, id, hex):
            return ban
    return game.stacking_ban(game.joined(wings, hex), hex)
