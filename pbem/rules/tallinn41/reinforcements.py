"""The reinforcement groups, the Hango convoy, replacement points and the release of the garrison."""

import re
from collections.abc import Iterator

from pbem.engine.hexwar.state import ELIMINATED, POOL
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban, Unreadable, fold
from pbem.engine.wording import counted, listed, with_verb
from pbem.rules.tallinn41.rules import TallinnRules
from pbem.rules.tallinn41.scenario import (
    ARRIVING,
    AXIS,
    FIRST_GARRISON_PAYMENT,
    FIRST_GARRISON_ROLL,
    GARRISON,
    GARRISON_PRICE,
    GARRISON_ROLL,
    GROUPS,
    HANGO,
    LAST_TURN,
    READY,
    SOVIET,
    TALLINN,
    WITHDRAWN,
)
from pbem.rules.tallinn41.state import Throw

# Groups


def find_group(side: str, text: str) -> str:
    """`Hango`, `the Moonsund group`, `pool 2` or just `2`."""
    words = [
        word for word in re.findall(r"[a-z]+|[0-9]+", fold(text)) if word not in ("the", "group", "pool")
    ]
    for group in GROUPS[side]:
        if words == [group.removeprefix("pool-")]:
            return group
    raise Unreadable(f"you have no group called {text[:40]!r}", f"Choose from: {', '.join(GROUPS[side])}.")


def call_ban(game: TallinnRules, side: str, group: str) -> Ban | None:
    rule, first = "S9" if side == SOVIET else "S13", game.charts.groups[group].first_turn
    if group in game.state.called:
        return Ban(rule, f"it was chosen on GT{game.state.called[group]}")
    return Ban(rule, f"it is not available until GT{first}") if game.state.turn < first else None


def call_options(game: TallinnRules, side: str) -> Iterator[Option]:
    if side == SOVIET and game.state.turn == LAST_TURN:
        return
    for group in GROUPS[side]:
        if not call_ban(game, side, group):
            price, _, points = game.charts.groups[group]
            contents = [id for id in game.forces.at(group) if not game.is_a(id, "rsc")]
            contents += [counted(points, "replacement point")] if points else []
            risk = "; it risks sea losses and costs the Kirov" if group == HANGO else ""
            yield Option(f"call {group}", f"{price} VP for {listed(contents)}{risk}")


def call(game: TallinnRules, side: str, group: str) -> str:
    state, title = game.state, game.pack.boxes[group]
    if ban := call_ban(game, side, group):
        raise ban.error(f"{title} cannot be called")
    price = game.charts.groups[group].price
    state.called[group] = state.turn
    state.points += price if side == SOVIET else -price
    if side == AXIS:
        game.report("reinforcement", f"The Axis pays {price} VP for {title}.", side)
        _receive_axis_group(game, group)
    elif state.turn < LAST_TURN:
        text = f"The Soviets pay {price} VP for the {title}, which will arrive on GT{state.turn + 1}."
        game.report("reinforcement", text, side)
    else:
        game.report(
            "warning", f"The Soviets pay {price} VP for the {title}, too late for it to arrive.", side
        )
    return f"call {group}"


def receive_scheduled(game: TallinnRules, side: str) -> None:
    waiting = game.forces.friends_at(POOL, side)
    _make_ready(game, [id for id in waiting if game.troop[id].start.turn <= game.state.turn])


def receive_convoys(game: TallinnRules) -> None:
    """The Soviet groups chosen in the last turn. The Hango Group must first roll for its losses."""
    for group in GROUPS[SOVIET]:
        if game.state.called.get(group) != game.state.turn - 1:
            continue
        units, points = game.forces.at(group), game.charts.groups[group].replacements
        game.state.replacements += points
        _make_ready(game, units)
        if group == HANGO:
            game.state.throws += [Throw("sea-loss", side=SOVIET, unit=id) for id in units]
            game.state.throws += [Throw("sea-loss", side=SOVIET)] * points
            for id in game.flagged(game.forces.on_map(SOVIET), "cruiser"):
                game.forces.remove(id, WITHDRAWN)
                text = f"{id} is removed from play as the Hango Group arrives."
                game.report("loss", text, SOVIET, units=[id], path=[TALLINN])


def roll_sea_loss(game: TallinnRules, throw: Throw, die: int) -> None:
    steps, id = int(game.charts.read("sea-loss", die, game.state.weather)), throw.unit
    if not steps:
        game.tell(throw, die, ", no loss")
    elif id and steps < game.forces.steps(id):
        game.forces.set_losses(id, game.forces.counters[id].losses + steps)
        game.tell(throw, die, f", {counted(steps, 'step')} lost")
    else:
        game.tell(throw, die, ", lost at sea")
        if id:
            game.forces.remove(id)
        else:
            game.state.replacements -= 1


def _receive_axis_group(game: TallinnRules, group: str) -> None:
    """S15: its replacement points build RSCs at once, and any that are left over are lost."""
    units = game.forces.at(group)
    in_stock = [id for box in GROUPS[AXIS] for id in game.flagged(game.forces.at(box), "rsc")]
    built = in_stock[: game.charts.groups[group].replacements]
    _make_ready(game, [*(id for id in units if id not in in_stock), *built])


def _make_ready(game: TallinnRules, units: list[str] | tuple[str, ...]) -> None:
    for id in units:
        game.forces.put(id, READY if game.is_a(id, "air") else ARRIVING)
    if units:
        text = f"{with_verb(units, 'arrive')}."
        game.report("reinforcement", text, game.forces.side(units[0]), units=units)


# The Soviet replacement point


def replacement_ban(game: TallinnRules, id: str) -> Ban | None:
    place, troop = game.forces.place(id), game.troop[id]
    if troop.is_afloat:
        return Ban("S20", "ships cannot be restored")
    if not game.state.replacements:
        return Ban("S14", "there is no replacement point", "The only one comes with the Hango Group.")
    if troop.flags & {"air", "armour"} or not game.forces.factors(id).attack:
        return Ban("S14", "the point is for infantry")
    if place == ELIMINATED:
        return game.stacking_ban(game.joined([id], TALLINN), TALLINN)
    if place != TALLINN:
        return Ban("S14", f"it must be in {game.board.name(TALLINN)}, or else eliminated")
    return None if game.forces.counters[id].losses else Ban("S14", "it is at full strength")


def replace(game: TallinnRules, id: str) -> str:
    if ban := replacement_ban(game, id):
        raise ban.error(f"{id} cannot take a replacement")
    game.state.replacements -= 1
    is_rebuilt = game.forces.place(id) == ELIMINATED
    lost = game.forces.unit[id].steps if is_rebuilt else game.forces.counters[id].losses
    game.forces.put(id, TALLINN)
    game.forces.set_losses(id, lost - 1)
    text = f"{id} {'is rebuilt with one step' if is_rebuilt else 'regains a step'} in Tallinn."
    game.report("replacement", text, SOVIET, units=[id], path=[TALLINN])
    return f"replace {id}"


# The garrison


def garrison(game: TallinnRules) -> list[str]:
    return [id for id in game.forces.on_map(SOVIET) if game.forces.has(id, GARRISON)]


def payment_ban(game: TallinnRules) -> Ban | None:
    if not garrison(game):
        return Ban("S25", "no unit is in garrison")
    if game.state.turn < FIRST_GARRISON_PAYMENT:
        return Ban("S25", f"its release cannot be bought before GT{FIRST_GARRISON_PAYMENT}")
    return None


def pay_for_release(game: TallinnRules) -> str:
    if ban := payment_ban(game):
        raise ban.error("the garrison cannot be released")
    game.state.points += GARRISON_PRICE
    game.release(garrison(game), f"for {GARRISON_PRICE} VP")
    return "release"


def garrison_throws(game: TallinnRules) -> list[Throw]:
    is_due = game.state.turn >= FIRST_GARRISON_ROLL and garrison(game)
    return [Throw("garrison", side=SOVIET)] if is_due else []


def roll_garrison(game: TallinnRules, throw: Throw, die: int) -> None:
    game.tell(throw, die, ", which succeeds" if die <= GARRISON_ROLL else ", which fails")
    if die <= GARRISON_ROLL:
        game.release(garrison(game), "by the die")
