"""Barrages."""

from collections.abc import Iterator, Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import halved, scaled
from pbem.engine.hexwar.spelling import aimed_at
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.nodes import Dice, Option
from pbem.engine.odds import Odds, Outcome
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import counted, listed
from pbem.next_steps import Action
from pbem.rules.karelia44 import declared
from pbem.rules.karelia44.charts import parse_barrage
from pbem.rules.karelia44.movement import phase_ban
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.state import FINNISH, OUT_OF_SUPPLY, SOVIET, WAVE, Attack

RANGE = 4
COORDINATED_GUNS = 3
FORTIFIED_LINES = ("VT", "VKT")


def gun_ban(game: KareliaRules, id: str) -> Ban | None:
    """Why a unit may not fire now, whatever the target."""
    state = game.state
    if not game.is_gun(id):
        return Ban("1.6a", "it is not artillery", "Leave it out.")
    if game.forces.has(id, WAVE):
        return Ban("2.7b", "2nd Wave artillery does not fire", "Leave it out.")
    if game.forces.side(id) == SOVIET and state.is_offensive:
        return Ban("2.6f", "in a Prepared Offensive all guns are part of the massive barrages")
    if game.forces.has(id, OUT_OF_SUPPLY):
        return Ban("1.4c", "it is out of supply", "Leave it out.")
    if id in state.fought:
        return Ban("1.6b", "it has already fired in this phase", "Leave it out.")
    if id in state.moved and id not in state.acting:
        return Ban(
            "3.4", "it has moved, and another unit has acted since", "Fire a gun straight after it moves."
        )
    return phase_ban(game, id)


def target_ban(game: KareliaRules, hex: Hex) -> Ban | None:
    if not game.forces.enemies_at(hex, game.phase.side):
        return Ban("1.6a", "no enemy unit is there", Action.OPTIONS("See the targets."))
    if hex in game.state.barraged:
        fix = "Name all its guns in one order." + Action.UNDO("Take back one that is not yet sent.")
        return Ban("1.6b" if game.phase.side == SOVIET else "3.4b", "it has had a barrage in this phase", fix)
    if any(attack.hex == hex for attack in game.state.attacks):
        return Ban("3.4", "the overrun of it is not yet resolved", "Order `roll` first.")
    return None


def plan_barrage(game: KareliaRules, hex: Hex, guns: Sequence[str]) -> Attack:
    """The barrage by these guns, or `Illegal`."""
    if ban := target_ban(game, hex):
        raise ban.error(f"{hex} cannot be barraged")
    if not guns:
        raise Illegal(
            "1.6a", f"no gun that may fire is in range of {hex}", Action.OPTIONS("See the barrages.")
        )
    for id in guns:
        if ban := gun_ban(game, id):
            raise ban.error(f"{id} cannot fire")
        if (distance := game.grid.distance(game.forces.place(id), hex)) > RANGE:
            raise Illegal("1.6a", f"{id} is {distance} hexes from {hex}, and guns reach 4", "Leave it out.")
    if game.phase.side == SOVIET and len(guns) > COORDINATED_GUNS:
        why = f"at most three Soviet guns may fire together, and {listed(guns)} do"
        raise Illegal("2.5b", why, "Leave some out.")
    if 0 < len(moved := [id for id in guns if id in game.state.moved]) < len(guns):
        why = f"guns fire together before all move or after all have, and only {listed(moved)} moved"
        raise Illegal("3.4a", why, "Move the others first, or leave them out.")
    return aim(game, hex, guns)


def aim(game: KareliaRules, hex: Hex, guns: Sequence[str]) -> Attack:
    """A barrage on its column. With no guns it is a massive one."""
    columns = game.barrage_table.columns
    is_dug_in = game.map.line.get(hex) in FORTIFIED_LINES and game.forces.friends_at(hex, FINNISH)
    modifier = declared.keep_shifts(game, {declared.FORTIFIED: -1} if is_dug_in else {})
    if not guns:
        return Attack("massive", hex, column=len(columns) - 1, shifts=modifier)
    strength = sum(game.strength(id, "bracketed") for id in guns)
    column = game.barrage_table.column_of(strength, len(columns) - 1)
    return Attack(
        "barrage", hex, list(guns), column, modifier, strengths=declared.keep_strengths(game, strength)
    )


def ready_guns(game: KareliaRules) -> list[str]:
    return [id for id in game.forces.on_map(game.phase.side) if game.is_gun(id) and not gun_ban(game, id)]


def best_battery(game: KareliaRules, hex: Hex, guns: Sequence[str]) -> list[str]:
    """The strongest of these ready guns that may fire on the hex together."""
    guns = [id for id in guns if game.grid.distance(game.forces.place(id), hex) <= RANGE]
    guns = [id for id in guns if id in game.state.moved] or guns
    guns.sort(key=lambda id: -game.strength(id, "bracketed"))
    return guns[:COORDINATED_GUNS] if game.phase.side == SOVIET else guns


def generate_barrages(game: KareliaRules, guns: Sequence[str]) -> Iterator[Attack]:
    """The heaviest barrage by these ready guns on each hex that they can fire at."""
    regions = game.map.regions
    in_range = regions.flood(regions.of(map(game.forces.place, guns)), limit=RANGE)
    for hex in regions.hexes(in_range & game.occupied(game.enemy(game.phase.side))):
        if not target_ban(game, hex):
            yield aim(game, hex, best_battery(game, hex, guns))


def work_out_odds(game: KareliaRules, barrage: Attack) -> Odds:
    guns = (scaled(id, game.forces.factors(id).bracketed, halved(game.handicaps(id))) for id in barrage.units)
    column = game.barrage_table.columns[barrage.column]
    chances = game.barrage_table.chances(barrage.column, 2, modifier=barrage.shift)
    return Odds(
        barrage.hex,
        tuple(guns),
        verb=barrage.kind,
        base_column=column,
        column=column,
        modifiers=declared.shifts_of(game, barrage),
        outcomes=tuple(Outcome(cell, chance, _outcome(cell)) for cell, chance in chances.items()),
    )


def option(game: KareliaRules, barrage: Attack) -> Option:
    return aimed_at("barrage", barrage.hex, barrage.units, declared.show_odds(game, barrage))


def resolve(game: KareliaRules, attack: Attack, dice: Dice) -> None:
    side, hex, column = game.phase.side, attack.hex, game.barrage_table.columns[attack.column]
    cell = game.barrage_table.result(attack.column, sum(dice) + attack.shift)
    text = f"{declared.describe(game, attack)}. Rolled {sum(dice)}: {_outcome(cell)}."
    game.report("barrage", text, side, units=attack.units, path=[hex], dice=dice, column=column, result=cell)
    steps = parse_barrage(cell)
    if steps is not None:
        game.disorganize(hex, "by the barrage")
    if steps:
        game.state.pending.append(
            PendingResult("lose", game.enemy(side), list(game.forces.at(hex)), steps, hex, "barrage")
        )


def _outcome(cell: str) -> str:
    steps = parse_barrage(cell)
    return "no effect" if steps is None else f"{counted(steps, 'step')} and DG" if steps else "DG"
