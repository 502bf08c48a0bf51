"""Flying air missions, in movement groups (rules 19, 20 and 25)."""

from collections.abc import Sequence

from pbem.engine.grid import Hex
from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal, Unreadable, fold, parse_hex, split_clauses, split_list
from pbem.engine.wording import listed, with_verb
from pbem.rules.leningrad41.airbases import check_not_pvo, check_take_off, full_capacity, is_fighter, rating
from pbem.rules.leningrad41.errata import DEEP_DROPS
from pbem.rules.leningrad41.railways import has_rail, has_yards
from pbem.rules.leningrad41.rules import RE, LeningradRules, Plan
from pbem.rules.leningrad41.state import SEP_II, Mission, Sortie

MISSIONS: dict[Mission, str] = {
    "support": "ground support",
    "airbase": "airbase bombing",
    "yard": "marshalling yard bombing",
    "ships": "ship bombing",
    "drop": "an air drop",
}
YARDS = ("city", "major-city")
_MOST_AIMS = 30


def plan_fly(game: LeningradRules, text: str) -> Plan:
    head, clauses = split_clauses(text, "with", "via", "close", "extended", "hit")
    word, _, target = head.partition(" ")
    mission = next((it for it in MISSIONS if it == fold(word)), None)
    if mission is None or clauses.get("extended"):
        raise Unreadable(f"{head[:40]!r} is not a mission and its hex", f"Missions: {', '.join(MISSIONS)}.")
    hex, named = parse_hex(game.grid, target), game.own(clauses.get("with", ""))
    close = game.own(clauses["close"]) if clauses.get("close") else []
    cargo = [id for id in named if id in game.forces.counters]
    units = [id for id in dict.fromkeys((*named, *close)) if id not in cargo]
    check_take_off(game, units)
    check_not_pvo(game, units)
    if "close" in clauses and not close:
        close = [id for id in units if is_fighter(game, id)]
    units = [*(id for id in units if id not in close), *close]
    force = [id for id in units if not is_fighter(game, id)]
    _check_group(game, mission, force, close, cargo)
    _check_target(game, mission, hex, cargo)
    assembly = game.air.place(force[0]) if close else hex
    assembly = parse_hex(game.grid, clauses["via"]) if "via" in clauses else assembly
    aims, loads = _read_aims(game, mission, hex, clauses.get("hit", "")), _load(game, force, cargo)
    group, is_declared = len(game.state.flown), "extended" in clauses
    sorties = []
    for id in units:
        is_far = _is_extended(game, id, assembly, hex, is_declared or id not in close)
        if is_far and id in force and mission == "drop" and game.corrects(DEEP_DROPS):
            why = f"{id} drops only within its printed range of {rating(game, id).range} hexes"
            raise Illegal("25", why, "Choose a nearer hex, or move to a nearer base.")
        sorties.append(
            Sortie(id, mission, hex, assembly, group, id in close, is_far, loads.get(id, []), aims)
        )

    def carry_out() -> None:
        game.state.sorties += sorties
        game.state.flown += units
        game.state.bound |= dict.fromkeys(cargo, hex)
        _report(game, sorties, force, cargo)

    parts = {
        "with": ", ".join(id for id in (*units, *cargo) if id not in close),
        "via": assembly if close or assembly != hex else "",
        "close": ", ".join(close),
        "hit": ", ".join(aims),
    }
    order = " ".join(f"{word} {words}" for word, words in parts.items() if words)
    order += " extended" if is_declared else ""
    return Plan(Option(f"fly {mission} {hex} {order}", units=(*units, *cargo), target=hex), carry_out)


def flight_path(game: LeningradRules, sortie: Sortie) -> tuple[list[Hex], int]:
    """The hexes flown over, and the index of the one in which the group joins up."""
    out = game.map.line(game.air.place(sortie.unit), sortie.assembly)
    return out + game.map.line(sortie.assembly, sortie.hex)[1:], len(out) - 1


def targets(game: LeningradRules, mission: Mission, hex: Hex) -> list[str]:
    """The enemy aircraft on the ground in a hex, or the enemy ships there."""
    if mission == "ships":
        return game.fleet.enemies_at(hex, game.side)
    return [
        id
        for id in game.air.enemies_at(hex, game.side)
        if mission == "airbase" and id not in game.state.flown
    ]


def _check_group(
    game: LeningradRules, mission: Mission, force: Sequence[str], close: Sequence[str], cargo: Sequence[str]
) -> None:
    if strays := [id for id in close if id not in game.air.counters or not is_fighter(game, id)]:
        raise Illegal("19", f"only fighters fly close escort, and not {listed(strays)}")
    if not force:
        raise Illegal("20", "fighters fly only as escorts", "Name them in one order with what they escort.")
    if game.phase.interrupts and mission != "support":
        raise Illegal("20", "in the enemy's turn, bombers fly only ground support")
    is_drop = mission == "drop"
    if unfit := [id for id in force if (rating(game, id).kind == "T") != is_drop]:
        raise Illegal("20", f"{listed(unfit)} cannot fly {MISSIONS[mission]}")
    if is_drop != bool(cargo):
        raise Illegal("25", "a drop carries airborne units, and no other mission carries any")
    for id in cargo:
        if not game.is_a(id, "airborne") or game.turns_unsupplied(id) or id in game.state.bound:
            raise Illegal("25", f"{id} is not an airborne unit that is in supply and still on the ground")


def _check_target(game: LeningradRules, mission: Mission, hex: Hex, cargo: Sequence[str]) -> None:
    side, is_enemys = game.side, game.owner(hex) != game.side
    if mission == "drop":
        if hex not in game.map.land or hex == game.forces.place(cargo[0]):
            raise Illegal("25", f"{hex} is not another land hex of the playing area")
        if ban := game.stacking_ban(game.joined(cargo, hex), hex):
            raise ban.error(f"{listed(cargo)} cannot drop in {hex}")
        if game.state.turn == SEP_II and game.corrects(DEEP_DROPS) and not _is_by_division(game, hex):
            why = f"in the last turn a drop must be next to a division of yours, and {hex} is not"
            raise Illegal("25", why, "Choose a hex at the front.")
    elif mission == "support" and game.phase.interrupts:
        if not game.forces.friends_at(hex, side):
            raise Illegal("20", f"you have no ground unit in {hex} to support")
    elif mission == "support" and not game.is_enemy_held(hex, side):
        raise Illegal("20", f"no enemy ground unit is in {hex}")
    elif mission == "airbase" and not (is_enemys and full_capacity(game, hex)):
        raise Illegal("20F2a", f"{hex} is not an enemy airbase")
    elif mission == "yard" and not has_yards(game, game.enemy(side)):
        raise Illegal("7A4", "bombing cannot lower the Axis rail capacity", "Choose another mission.")
    elif mission == "yard" and not (is_enemys and has_rail(game, hex) and game.map.is_a(hex, *YARDS)):
        raise Illegal(
            "7A4", f"{hex} has no marshalling yard", "Bomb an enemy dot or major city on a railway."
        )
    elif mission == "ships" and not targets(game, mission, hex):
        raise Illegal("20", f"no enemy ship is in {hex}")


def _is_by_division(game: LeningradRules, hex: Hex) -> bool:
    near = (id for place in game.grid.within(hex, 1) for id in game.forces.friends_at(place, game.side))
    return any(map(game.is_division, near))


def _read_aims(game: LeningradRules, mission: Mission, hex: Hex, text: str) -> list[str]:
    """A unit is named once for each hit that it is to take."""
    names = split_list(text)[:_MOST_AIMS]
    aims = [game.roster.find(name, game.enemy(game.side)).id for name in names]
    if absent := [id for id in aims if id not in targets(game, mission, hex)]:
        raise Illegal("20F2a", f"this mission cannot hit {listed(absent)} in {hex}")
    return aims


def _load(game: LeningradRules, transports: Sequence[str], cargo: Sequence[str]) -> dict[str, list[str]]:
    loads: dict[str, list[str]] = {id: [] for id in transports}
    lift = game.figures.air_lift
    for id in cargo:
        here = (it for it in transports if game.air.place(it) == game.forces.place(id))
        carrier = next((it for it in here if game.size([*loads[it], id]) <= lift * RE), None)
        if carrier is None:
            raise Illegal(
                "25", f"no transport in {game.forces.place(id)} has room for {id}: each lifts {lift} RE"
            )
        loads[carrier].append(id)
    return loads


def _is_extended(game: LeningradRules, id: str, assembly: Hex, hex: Hex, may_extend: bool) -> bool:
    """Extended range is up to twice the printed range."""
    length = game.grid.distance(game.air.place(id), assembly) + game.grid.distance(assembly, hex)
    usual = rating(game, id).range
    if length > 2 * usual:
        raise Illegal("18", f"{id} would fly {length} hexes, and its extended range is {2 * usual}")
    if length > usual and not may_extend:
        why = f"{id} would fly {length} hexes as a close escort, and its range is {usual}"
        raise Illegal("19", why, "Declare extended range: add `extended` to the order.")
    return length > usual


def _report(
    game: LeningradRules, sorties: Sequence[Sortie], force: Sequence[str], cargo: Sequence[str]
) -> None:
    first = sorties[0]
    notes = {
        "carrying": cargo,
        "with a close escort of": [it.unit for it in sorties if it.close],
        "escorted by": [it.unit for it in sorties if not it.close and it.unit not in force],
        "joining up over": [] if first.assembly == first.hex else [first.assembly],
        "at extended range for": [it.unit for it in sorties if it.extended],
    }
    text = f"{with_verb(force, 'fly')} {MISSIONS[first.mission]}"
    text += f" at {game.board.name(first.hex)}"
    text += "".join(f", {words} {listed(names)}" for words, names in notes.items() if names)
    game.report("air", f"{text}.", game.side, units=[it.unit for it in sorties], path=[first.hex])
