"""Ground losses, and their replacement (rules 34B and 34F4)."""

from fractions import Fraction

from pbem.engine.grid import Hex
from pbem.engine.hexwar.factors import parse_factors
from pbem.engine.hexwar.spelling import for_units, placed_at
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.orders import Ban, Illegal, parse_hex, split_clauses
from pbem.engine.wording import counted, show_number
from pbem.next_steps import Action
from pbem.rules.leningrad41.rules import RE, LeningradRules, Plan
from pbem.rules.leningrad41.scenario import aa_of
from pbem.rules.leningrad41.state import AUG_I, AXIS, JUL_I, REMOVED, SOVIET, SPARE, TALLINN
from pbem.rules.leningrad41.supply import Lines

LIMITS = {
    AXIS: {"engineer": (2, "RE"), "artillery": (2, "RE"), "commando": (1, "unit"), "airborne": (0, "unit")},
    SOVIET: {
        "cavalry": (6, "RE"),
        "political": (1, "unit"),
        "winterized": (3, "RE"),
        "airborne": (1, "RE"),
        "engineer": (2, "RE"),
    },
}
"""How much of each kind may be replaced in the whole game."""

_RULES = {AXIS: "34B1", SOVIET: "34B2"}


def lose_step(game: LeningradRules, id: str) -> None:
    """A large division that is eliminated leaves a cadre, if it is on the map."""
    forces, hex = game.forces, game.forces.place(id)
    if forces.steps(id) == 1 or not forces.is_on_map(id):
        destroy(game, id)
        return
    before = _worth(game, id)
    forces.set_losses(id, 1)
    _salvage(game, id, hex, before - _worth(game, id))
    text = f"{id} in {hex} is reduced to a cadre of {game.pack.unit[id].back}."
    game.report("loss", text, forces.side(id), units=[id], path=[hex])


def destroy(game: LeningradRules, id: str) -> None:
    """Eliminate a unit outright. One that is forced off the playing area can never be replaced."""
    forces, state = game.forces, game.state
    is_landing = id in state.bound
    hex = state.bound.pop(id) if is_landing else forces.place(id)
    pending = next((it for it in state.pending if id in it.units), None)
    is_driven_off = bool(pending and pending.kind == "retreat") and game.map.is_on_edge(hex)
    if not is_driven_off and not is_landing:
        _salvage(game, id, hex, _worth(game, id))
    forces.remove(id, REMOVED if is_driven_off or game.is_a(id, "resource") else ELIMINATED)
    fate = "is driven off the playing area, and out of the game" if is_driven_off else "is eliminated"
    game.report("loss", f"{id} in {hex} {fate}.", forces.side(id), units=[id], path=[hex])


def collect(game: LeningradRules) -> None:
    """The phasing side receives its replacement points, and the special ones for its losses."""
    state, rate = game.state, game.figures.salvage
    state.centres, state.converted = [], False
    for pool in _pools(game.side):
        special, state.salvage[pool] = divmod(state.salvage.get(pool, 0), rate)
        regular = game.schedule.replacements.get(pool, 0) if state.turn >= JUL_I else 0
        state.points[pool] = state.points.get(pool, 0) + regular + special
    if game.side == SOVIET and game.owner(game.named.tallinn) != SOVIET:
        state.points[TALLINN] = 0


def centres(game: LeningradRules) -> list[Hex]:
    """Where the phasing side's replaced units appear."""
    named = game.named
    hexes = named.supply[AXIS] if game.side == AXIS else (*named.leningrad, named.tallinn)
    return [hex for hex in hexes if game.owner(hex) == game.side]


def plan_replace(game: LeningradRules, text: str) -> Plan:
    names, clauses = split_clauses(text, "at")
    id, *others = game.own_units(game.side, names, on_map=False)
    forces, state, rule = game.forces, game.state, _RULES[game.side]
    is_cadre = forces.is_on_map(id) and forces.counters[id].losses > 0
    if others or not (is_cadre or forces.place(id) == ELIMINATED):
        raise Illegal(
            rule, "name one unit that is eliminated or is a cadre", Action.OPTIONS("See which they are.")
        )
    if ban := limit_ban(game, id):
        raise ban.error(f"{id} cannot be replaced")
    hex = forces.place(id) if is_cadre else next(iter(centres(game)), game.named.leningrad[0])
    hex = parse_hex(game.grid, clauses["at"]) if clauses else hex
    pools = _check_place(game, id, hex, is_cadre)
    cost = max(1, _worth(game, id, whole=True) - (_worth(game, id) if is_cadre else 0))
    if cost > (held := sum(state.points.get(pool, 0) for pool in pools)):
        raise Illegal(
            rule, f"{id} costs {counted(cost, 'replacement point')}, and you can spend {held} in {hex}"
        )

    def carry_out() -> None:
        owed = cost
        for pool in pools:
            paid = min(owed, state.points.get(pool, 0))
            state.points[pool], owed = state.points.get(pool, 0) - paid, owed - paid
        state.replaced.append(id)
        state.centres += [] if is_cadre else [hex]
        forces.set_losses(id, 0)
        forces.put(id, hex)
        text = f"{id} is {'rebuilt' if is_cadre else 'replaced'} in {game.board.name(hex)}"
        game.report("replace", f"{text} for {counted(cost, 'point')}.", game.side, units=[id], path=[hex])

    return Plan(placed_at("replace", [id], hex, counted(cost, "point"), cost), carry_out)


def limit_ban(game: LeningradRules, id: str) -> Ban | None:
    side, unit = game.forces.side(id), game.pack.unit[id]
    if side == SOVIET and aa_of(unit):
        return Ban(_RULES[side], "no Soviet AA unit may be")
    for kind, (most, measure) in LIMITS[side].items():
        if not game.is_a(id, kind) or (kind == "airborne" and game.is_a(id, "commando")):
            continue
        units = [
            it for it in (*game.state.replaced, id) if game.forces.side(it) == side and game.is_a(it, kind)
        ]
        total = Fraction(sum(map(game.full_size, units)), RE) if measure == "RE" else len(units)
        if total > most:
            limit = f"the game allows {counted(most, measure)} of {kind} replacements"
            return Ban(_RULES[side], f"{limit}, and that would make {show_number(total)}" if most else limit)
    return None


def plan_convert(game: LeningradRules, text: str) -> Plan:
    id, *others = game.own_units(game.side, text)
    forces, state = game.forces, game.state
    spare = [it for it in forces.friends_at(SPARE, game.side) if game.is_a(it, "conversion")]
    spare = [it for it in spare if it not in state.split]
    if others or not is_convertible(game, id):
        raise Illegal("34F4", "name one Soviet 3-6 rifle division")
    if state.turn < AUG_I or state.converted or not spare:
        raise Illegal("34F4", "one division a turn may be converted, from Aug I on")

    def carry_out() -> None:
        hex, marks = forces.place(id), forces.counters[id].marks
        state.converted = True
        state.spent[spare[0]] = state.spent.pop(id, 0)
        if id in state.railed:
            state.railed.append(spare[0])
        forces.remove(id, REMOVED)
        forces.put(spare[0], hex)
        for mark in marks:
            forces.mark(spare[0], mark)
        text = f"{id} in {hex} is converted to the 4-6 division {spare[0]}."
        game.report("replace", text, game.side, units=[id, spare[0]], path=[hex])

    return Plan(for_units("convert", [id]), carry_out)


def is_convertible(game: LeningradRules, id: str) -> bool:
    unit = game.pack.unit[id]
    return (unit.side, unit.size, unit.front) == (SOVIET, "XX", "3-6") and game.is_a(id, "rifle")


def _pools(side: str) -> tuple[str, ...]:
    return (SOVIET, TALLINN) if side == SOVIET else (AXIS,)


def _worth(game: LeningradRules, id: str, *, whole: bool = False) -> int:
    factors = (whole and parse_factors(game.pack.unit[id].front)) or game.forces.factors(id)
    return max(factors.attack, factors.defence)


def _salvage(game: LeningradRules, id: str, hex: Hex, strength: int) -> None:
    """An isolated loss gives nothing, unless it can be traced to Tallinn."""
    side, tallinn = game.forces.side(id), game.named.tallinn
    lines = Lines(game, side)
    pool = side
    if lines.is_isolated(hex):
        pool = TALLINN if side == game.owner(tallinn) == SOVIET and lines.joins(tallinn, hex) else ""
    if pool:
        game.state.salvage[pool] = game.state.salvage.get(pool, 0) + strength


def _check_place(game: LeningradRules, id: str, hex: Hex, is_cadre: bool) -> tuple[str, ...]:
    """Refuse a hex in which the unit cannot be replaced, or give the pools that may pay for it."""
    side, tallinn, rule = game.side, game.named.tallinn, _RULES[game.side]
    if is_cadre and (
        hex != game.forces.place(id) or game.turns_unsupplied(id) or game.is_beside_enemy(hex, side)
    ):
        raise Illegal(rule, f"{id} is rebuilt where it stands, if it is in supply and not next to the enemy")
    if not is_cadre and hex not in centres(game):
        raise Illegal(
            rule, f"{hex} is not one of your replacement centres: {', '.join(centres(game)) or 'none'}"
        )
    stack = game.joined([id], hex)
    if ban := game.stacking_ban(stack, hex, restored=id):
        raise ban.error(f"{id} cannot be replaced in {hex}")
    if side == AXIS:
        return _pools(side)
    lines = Lines(game, side)
    if lines.is_isolated(tallinn):
        return (TALLINN,) if hex == tallinn or (is_cadre and lines.joins(tallinn, hex)) else (SOVIET,)
    placed = game.state.centres
    if hex == tallinn and not is_cadre and 2 * (placed.count(tallinn) + 1) > len(placed) + 1:
        raise Illegal(
            rule, "at most half of a turn's replaced units appear at Tallinn", "Place Leningrad's first."
        )
    return _pools(side)
