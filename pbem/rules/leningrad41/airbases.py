"""Airbases, air losses and their replacement (rules 17, 22A1, 26, 27, 31F2 and 31M)."""

from collections.abc import Sequence
from fractions import Fraction

from pbem.engine.grid import Hex
from pbem.engine.hexwar.spelling import along
from pbem.engine.hexwar.state import POOL
from pbem.engine.nodes import Dice, Roll
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import agreeing, listed
from pbem.next_steps import Action
from pbem.rules.leningrad41.errata import HELD_AIRCRAFT, PVO_TRANSFER, SURPRISE_ESCAPE
from pbem.rules.leningrad41.rules import LeningradRules, Plan
from pbem.rules.leningrad41.scenario import Rating, aa_of, parse_rating
from pbem.rules.leningrad41.state import EET, EFT, HELD, INOPERATIVE, REMNANTS, REMOVED, SOVIET, SURPRISE

TRANSFER = 3
"""How many times its range an air unit may fly to another base."""


def rating(game: LeningradRules, id: str) -> Rating:
    found = parse_rating(game.pack.unit[id].front)
    assert found, "pack_faults has read every air unit"
    return found


def is_fighter(game: LeningradRules, id: str) -> bool:
    return rating(game, id).kind == "F"


def full_capacity(game: LeningradRules, hex: Hex) -> int:
    return max(it.airbase for it in game.map.effects(hex)) + game.figures.airfield * game.has_airfield(hex)


def capacity(game: LeningradRules, hex: Hex) -> int:
    return full_capacity(game, hex) - game.state.hits.get(hex, 0)


def bases(game: LeningradRules, side: str) -> list[Hex]:
    hexes = dict.fromkeys((*game.map.cities, *game.map.airfields, *game.state.airfields))
    return [hex for hex in hexes if game.owner(hex) == side]


def basing_ban(game: LeningradRules, id: str, hex: Hex) -> Ban | None:
    if game.is_a(id, "pvo") and hex not in game.named.leningrad:
        return Ban("31M", "the Leningrad PVO must be based in Leningrad")
    if game.owner(hex) != game.air.side(id) or not full_capacity(game, hex):
        return Ban("17", f"{hex} is not a city or an airfield of yours", Action.OPTIONS("See the bases.", id))
    return None


def take_off_ban(game: LeningradRules, id: str, along: Sequence[str] = ()) -> Ban | None:
    """Why an air unit cannot fly now, after those in `along` have."""
    air, flown = game.air, game.state.flown
    if not air.is_on_map(id):
        return Ban("17", "it is not an air unit on an airbase")
    if air.has(id, INOPERATIVE):
        return Ban("17", "it is inoperative")
    if id in flown:
        return Ban("17", "it has flown already in this player turn")
    base = air.place(id)
    if sum(it in flown or it in along for it in air.at(base)) >= capacity(game, base):
        return Ban("17", f"only {capacity(game, base)} air units may fly from {base} in a player turn")
    return None


def ready(game: LeningradRules) -> list[str]:
    """The air units that the side whose phase it is could fly now."""
    return [id for id in game.air.on_map(game.side) if not take_off_ban(game, id)]


def check_take_off(game: LeningradRules, units: Sequence[str]) -> None:
    for count, id in enumerate(units):
        if ban := take_off_ban(game, id, units[:count]):
            raise ban.error(f"{id} cannot fly")


def plan_transfer(game: LeningradRules, units: Sequence[str], hex: Hex) -> Plan:
    air = game.air
    for id in units:
        ban = basing_ban(game, id, hex)
        reach = TRANSFER * rating(game, id).range
        if game.phase.id != "movement" or id in game.state.moved or air.has(id, INOPERATIVE):
            ban = Ban("17", "an operative air unit changes base once a turn, in the movement phase")
        elif _is_tied_to_base(game, id):
            ban = Ban("31M", "the Leningrad PVO only patrols and intercepts")
        elif not 0 < game.grid.distance(air.place(id), hex) <= reach:
            ban = Ban("17", f"it may transfer to another base within {reach} hexes")
        if ban:
            raise ban.error(f"{id} cannot transfer to {hex}")

    def carry_out() -> None:
        game.state.moved += units
        for start, group in air.by_place(units).items():
            _rebase(game, group, hex, f"{agreeing('transfer', group)} from {start} to")

    return Plan(along("move", units, [air.place(units[0]), hex]), carry_out)


def escape(game: LeningradRules, hex: Hex) -> None:
    """Operative aircraft leave a captured base for the nearest other, and are inoperative there."""
    for id in game.air.at(hex):
        refuges = [it for it in bases(game, game.air.side(id)) if not basing_ban(game, id, it)]
        refuge = min(refuges, key=lambda it: game.grid.distance(hex, it), default=None)
        is_near = refuge and game.grid.distance(hex, refuge) <= TRANSFER * rating(game, id).range
        if refuge and is_near and _can_escape(game, id):
            game.air.mark(id, INOPERATIVE)
            _rebase(game, [id], refuge, f"escapes from {hex}, inoperative, to")
        else:
            destroy(game, id, hex)


def destroy(game: LeningradRules, id: str, hex: Hex) -> None:
    side = game.air.side(id)
    box = REMOVED if game.is_a(id, "pvo") else EFT if game.owner(hex) == side else EET
    game.air.remove(id, box)
    fate = {REMOVED: "for good", EFT: "over friendly territory", EET: "over enemy territory"}[box]
    game.report("loss", f"{id} is eliminated {fate}.", side, units=[id], path=[hex])


def flak(game: LeningradRules, hex: Hex, side: str, *, is_low: bool) -> Fraction:
    """The AA strength of `side` in a hex. Light AA counts half, unless its target flies low."""
    units = [id for id in game.forces.friends_at(hex, side) if id not in game.state.bound]
    units += game.fleet.friends_at(hex, side)
    heavy = sum(aa_of(game.pack.unit[id]) for id in units if game.is_a(id, "heavy") or game.is_a(id, "ship"))
    light = sum(aa_of(game.pack.unit[id]) for id in units) - heavy
    if game.owner(hex) == side:
        light += game.has_airfield(hex)
        if side == SOVIET and hex not in game.state.sacked:
            heavy += 3 if hex == game.named.kronshtadt else game.map.is_a(hex, "major-city")
    return heavy + Fraction(light, 1 if is_low else 2)


def surprise_rolls(game: LeningradRules) -> list[Roll]:
    return [
        Roll(f"Surprise air attack on {id}", side=game.side, key=("surprise", id)) for id in game.air.at(HELD)
    ]


def resolve_surprise(game: LeningradRules, dice: Sequence[Dice]) -> None:
    for id, roll in zip(game.air.at(HELD), dice, strict=True):
        result = game.charts.rolls.under("Surprise", roll[0])
        fate = "escapes harm" if result == "-" else f"is {'destroyed' if result == 'eliminated' else result}"
        text = f"The surprise air attack rolls {roll[0]}: {id} {fate}."
        game.report("air", text, game.side, units=[id], dice=roll)
        game.air.mark(id, INOPERATIVE, result == "inoperative")
        if result == "eliminated":
            del game.state.bases[id]
            game.air.put(id, EFT)
    if not game.corrects(HELD_AIRCRAFT):
        release_held(game)


def release_held(game: LeningradRules) -> None:
    """Aircraft that are still held go to the bases that were noted for them."""
    for id in game.air.at(HELD):
        base = game.state.bases.pop(id)
        game.air.put(id, base)
        game.report("place", f"{id} is placed in {game.board.name(base)}.", SOVIET, units=[id], path=[base])


def grounded(game: LeningradRules) -> list[str]:
    return [id for id in game.air.on_map(game.side) if game.air.has(id, INOPERATIVE)]


def repair_rolls(game: LeningradRules) -> list[Roll]:
    return [Roll(f"Repair of {id}", side=game.side, key=("repair", id)) for id in grounded(game)]


def resolve_repairs(game: LeningradRules, dice: Sequence[Dice]) -> None:
    for id, roll in zip(grounded(game), dice, strict=True):
        is_repaired = game.charts.rolls.under("Repair", roll[0]) == "repaired"
        game.air.mark(id, INOPERATIVE, not is_repaired)
        text = f"{id} rolls {roll[0]} and {'is repaired' if is_repaired else 'stays inoperative'}."
        game.report("air", text, game.side, units=[id], dice=roll)


def mend_bases(game: LeningradRules) -> None:
    """Each of the phasing side's airbases sheds one hit."""
    hits = {hex: count - (game.owner(hex) == game.side) for hex, count in game.state.hits.items()}
    game.state.hits = {hex: count for hex, count in hits.items() if count}


def replace_aircraft(game: LeningradRules) -> None:
    """Of each grouping, the best air unit comes back."""
    for box, size, rest in (EFT, 2, REMNANTS), (EET, 2, REMNANTS), (REMNANTS, 3, REMOVED):
        waiting = sorted(game.air.friends_at(box, game.side), key=lambda id: -_worth(rating(game, id)))
        while len(waiting) >= size:
            best, others = waiting.pop(0), [waiting.pop() for _ in range(size - 1)]
            game.air.put(best, POOL)
            for id in others:
                game.air.put(id, rest)
            fate = "goes to the remnants" if rest == REMNANTS else "leave play"
            text = f"Air replacement: {best} is activated, and {listed(others)} {fate}."
            game.report("air", text, game.side, units=[best, *others])


def check_not_pvo(game: LeningradRules, units: Sequence[str]) -> None:
    if guards := [id for id in units if game.is_a(id, "pvo")]:
        raise Illegal("31M", f"the Leningrad PVO only patrols and intercepts, and that is {listed(guards)}")


def _is_tied_to_base(game: LeningradRules, id: str) -> bool:
    return game.is_a(id, "pvo") and game.corrects(PVO_TRANSFER)


def _can_escape(game: LeningradRules, id: str) -> bool:
    is_surprised = game.state.turn == SURPRISE and game.corrects(SURPRISE_ESCAPE)
    return not (is_surprised or game.air.has(id, INOPERATIVE) or _is_tied_to_base(game, id))


def _worth(it: Rating) -> int:
    return it.attack + it.defence + it.bombing


def _rebase(game: LeningradRules, units: Sequence[str], hex: Hex, how: str) -> None:
    path = [game.air.place(units[0]), hex]
    for id in units:
        game.air.put(id, hex)
    text = f"{listed(units)} {how} {game.board.name(hex)}."
    game.report("move", text, game.air.side(units[0]), units=units, path=path)
