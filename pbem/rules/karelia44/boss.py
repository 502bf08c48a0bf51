"""The Boss's patience, withdrawals and victory."""

from collections.abc import Iterator, Sequence

from pbem.engine.editions import Wording
from pbem.engine.hexwar.charts import DiceTable
from pbem.engine.hexwar.spelling import for_units
from pbem.engine.hexwar.state import POOL
from pbem.engine.nodes import Dice, Option, Over, Roll
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import counted, listed
from pbem.next_steps import Action
from pbem.rules.karelia44.errata import STARS_OF_SCENARIO_2
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.state import FINNISH, SOVIET, WITHDRAWN

MOST_POINTS = 5
STEPS_FOR_A_POINT = 24
ROLL = Roll("The Boss's patience", side=SOVIET, key=("patience",))


def roll_patience(game: KareliaRules, dice: Dice) -> None:
    state = game.state
    lost = min(DiceTable(game.pack.charts["boss"]).count(0, sum(dice)), state.boss_points)
    state.boss_points -= lost
    news = f"{counted(lost, 'Boss Point')} lost" if lost else "no Boss Point lost"
    text = f"The Boss's patience: rolled {sum(dice)}, {news}, {state.boss_points} left."
    game.report("boss", text, SOVIET, dice=dice)
    if not state.boss_points:
        _finish(game, _verdict(game))


def check_lines(game: KareliaRules) -> None:
    """Reward the taking of a defensive line, and end the game if that wins it."""
    for line in ("MLR", "VT"):
        if line in game.state.awards and _is_occupied(game, line):
            _award(game, line, f"taking the {line}")
    last = game.terms.sudden_death
    if not last or game.state.outcome:
        return
    if not game.corrects(STARS_OF_SCENARIO_2):
        if _is_occupied(game, last):
            _finish(game, game.ending(SOVIET, "line-occupied", last))
    elif _is_captured(game, last):
        _finish(game, game.ending(SOVIET, "line-captured", last))


def points(game: KareliaRules) -> dict[str, int]:
    """Each side's victory points. A star counts for the last side to enter it."""
    totals = {SOVIET: 0, FINNISH: 0}
    for hex, worth in game.map.stars.items():
        totals[SOVIET if hex in game.state.held else FINNISH] += worth
    return totals


def soviet_stars(game: KareliaRules) -> int:
    """How many count for the Soviets, where the scenario goes by stars and not points."""
    if game.corrects(STARS_OF_SCENARIO_2):
        return sum(bool(game.forces.friends_at(hex, SOVIET)) for hex in game.map.stars)
    return sum(hex in game.state.held for hex in game.map.stars)


def show_score(game: KareliaRules) -> str:
    if needed := game.terms.victory_stars:
        return _show_stars(game, soviet_stars(game), needed)
    totals = points(game)
    return _show_points(totals[SOVIET], totals[FINNISH], game.terms.victory_points)


def _show_stars(game: KareliaRules, stars: int, needed: int) -> str:
    verb = "occupy" if game.corrects(STARS_OF_SCENARIO_2) else "hold"
    return f"The Soviets {verb} {counted(stars, 'star')} and need {needed}"


def _show_points(soviet: int, finnish: int, needed: int) -> str:
    return f"Soviet {soviet} VP, Finnish {finnish} VP; {needed} win"


ENDINGS: Wording = {
    "line-occupied": "The Soviets occupy every star of the {0} line.",
    "line-captured": "The Soviets have captured every star of the {0} line.",
    "stars": lambda game, turn, *score: f"{_out_of_patience(turn)} {_show_stars(game, *score)}.",
    "points": lambda game, turn, *score: f"{_out_of_patience(turn)} {_show_points(*score)}.",
}


def _out_of_patience(turn: int) -> str:
    return f"The Boss's patience ran out in turn {turn}."


def _verdict(game: KareliaRules) -> Over:
    turn = game.state.turn
    if needed := game.terms.victory_stars:
        stars = soviet_stars(game)
        return game.ending(SOVIET if stars >= needed else FINNISH, "stars", turn, stars, needed)
    totals, needed = points(game), game.terms.victory_points
    winners = [side for side in totals if totals[side] >= needed]
    winner = winners[0] if len(winners) == 1 else None
    return game.ending(winner, "points", turn, totals[SOVIET], totals[FINNISH], needed)


def _finish(game: KareliaRules, outcome: Over) -> None:
    game.state.outcome = outcome
    result = f"The {game.pack.side_name(outcome.winner)} side wins." if outcome.winner else "It is a draw."
    game.report("result", f"{game.worded(outcome).reason} {result}", outcome.winner or "")


def _is_captured(game: KareliaRules, line: str) -> bool:
    stars = game.map.line_stars(line)
    return bool(stars) and all(hex in game.state.held for hex in stars)


def _is_occupied(game: KareliaRules, line: str) -> bool:
    stars = game.map.line_stars(line)
    return bool(stars) and all(game.forces.friends_at(hex, SOVIET) for hex in stars)


def _award(game: KareliaRules, award: str, deed: str) -> None:
    state = game.state
    state.awards.remove(award)
    if state.boss_points < MOST_POINTS:
        state.boss_points += 1
        text = f"The Soviets gain a Boss Point for {deed}, and have {state.boss_points}."
    else:
        text = f"The Boss Point for {deed} is wasted, as the Soviets already have five."
    game.report("boss", text, SOVIET)


# Withdrawals


def on_map(game: KareliaRules, *, guards: bool) -> list[str]:
    return [id for id in game.forces.on_map(SOVIET) if game.is_a(id, "guards") == guards]


def withdrawal_ban(game: KareliaRules, award: str) -> Ban | None:
    """Why the Boss Point for withdrawing `steps` or `guards` cannot be had now."""
    state = game.state
    if award not in state.awards:
        is_used = award in game.terms.boss_awards
        return Ban(
            "2.1c", "it earns a Boss Point only once" if is_used else "this scenario does not allow it"
        )
    if state.moved:
        return Ban("2.1c", "withdrawals come before any move of the Soviet Movement Phase")
    if award == "guards":
        if waiting := [id for id in game.forces.at(POOL) if game.is_a(id, "guards")]:
            return Ban("2.1c", f"all Guards must be on the map, and {listed(waiting)} must still enter")
        return None if on_map(game, guards=True) else Ban("2.1c", "no Guards are left")
    if state.withdrawn_steps + sum(map(game.forces.steps, on_map(game, guards=False))) < STEPS_FOR_A_POINT:
        return Ban("2.1c", f"there are not {STEPS_FOR_A_POINT} steps on the map outside the Guards")
    return None


def withdraw(game: KareliaRules, units: Sequence[str] | None) -> str:
    """Withdraw these units, or with None all Guards."""
    state, guards = game.state, on_map(game, guards=True)
    award = "guards" if units is None or any(id in guards for id in units) else "steps"
    if award == "guards" and units is not None and sorted(units) != sorted(guards):
        raise Illegal("2.1c", "Guards are withdrawn all together and by themselves", "Order: withdraw guards")
    if ban := withdrawal_ban(game, award):
        raise ban.error("there can be no such withdrawal")
    units = guards if award == "guards" else units or ()
    steps = sum(map(game.forces.steps, units))
    for id in units:
        game.forces.remove(id, WITHDRAWN)
    text = f"The Soviets withdraw {counted(steps, 'step')}: {listed(units)}."
    game.report("withdrawal", text, SOVIET, units=units)
    if award == "guards":
        _award(game, award, "withdrawing the Guards")
        return "withdraw guards"
    state.withdrawn_steps += steps
    if state.withdrawn_steps >= STEPS_FOR_A_POINT:
        state.withdrawn_steps = 0
        _award(game, award, f"withdrawing {STEPS_FOR_A_POINT} steps")
    return f"withdraw {', '.join(units)}"


def unfinished_withdrawal(game: KareliaRules) -> Ban | None:
    if steps := game.state.withdrawn_steps:
        why = f"only {steps} of the {STEPS_FOR_A_POINT} steps have been withdrawn"
        return Ban("2.1c", why, "Withdraw the rest first," + Action.UNDO("or take the withdrawal back."))
    return None


def generate_withdrawals(game: KareliaRules) -> Iterator[Option]:
    if not withdrawal_ban(game, "steps"):
        front = game.map.distances(game.forces.stacks(FINNISH))
        rear = sorted(
            on_map(game, guards=False), key=lambda id: (game.is_hq(id), -front.get(game.forces.place(id), 0))
        )
        units, steps = [], game.state.withdrawn_steps
        while steps < STEPS_FOR_A_POINT:
            units.append(rear.pop(0))
            steps += game.forces.steps(units[-1])
        yield for_units("withdraw", units, "a Boss Point for 24 steps; these are farthest back")
    if not withdrawal_ban(game, "guards"):
        yield Option("withdraw guards", "a Boss Point for all Guards", units=tuple(on_map(game, guards=True)))
