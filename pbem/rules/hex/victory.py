"""Keeping the conditions up to date, and deciding who has won."""

from pbem.engine.nodes import Over
from pbem.rules.hex.design.entries import AT_ONCE, AT_THE_END, EACH_TURN, Victory
from pbem.rules.hex.rules import DataRules


def update_conditions(game: DataRules, *, may_latch: bool = False) -> None:
    """A condition that begins with `once` is settled only after victory has been tested."""
    state, side = game.state, game.phase.side
    game.forget(switches=False)
    if game.awaits_rolls:
        return
    for id, (name, condition, lasts) in game.design.conditions.items():
        was = id in state.true
        now = was or (may_latch and condition.holds(game, side)) if lasts else condition.holds(game, side)
        if now != was:
            state.true = sorted({*state.true} ^ {id})
            game.forget(switches=False)
            if state.turn:
                game.report("condition", f"{'Now' if now else 'No longer'} in force: {name}.")
    specials = [index for index, it in enumerate(game.settings.specials) if it.when.holds(game, side)]
    if specials != state.specials:
        state.specials = specials
        game.forget()


def review(game: DataRules) -> None:
    """After each order, and after each combat's losses and retreats; but not in the set-up."""
    update_conditions(game)
    if not game.state.turn or game.awaits_rolls:
        return
    if not game.state.outcome:
        game.state.outcome = _first(game, AT_ONCE)
    if not game.state.outcome and any(named.lasts for named in game.design.conditions.values()):
        update_conditions(game, may_latch=True)


def end_turn(game: DataRules) -> None:
    state, design = game.state, game.design
    for side in game.sides:
        if points := sum(game.score(it, side) for it in design.points if it.is_banked):
            state.scored[side] = state.scored.get(side, 0) + points
            game.report("score", f"The {game.pack.side_name(side)} side scores {points}.", side)
    review(game)
    for index, victory in enumerate(design.victories):
        turns = state.running.pop(index, 0) + 1
        if victory.tested == EACH_TURN and _is_met(game, victory):
            state.running[index] = turns
            if turns >= victory.turns_running and not state.outcome:
                state.outcome = game.ending(victory.winner, "victory", index)
    if not state.outcome and state.turn >= design.turns:
        state.outcome = verdict(game)


def verdict(game: DataRules) -> Over:
    """The result, were the last turn over."""
    first, second = game.sides
    lead = game.points(first) - game.points(second)
    winner = first if lead > 0 else second if lead < 0 else game.design.tie
    return _first(game, AT_THE_END) or game.ending(winner, "points", game.points(first), game.points(second))


def _first(game: DataRules, tested: str) -> Over | None:
    met = ((n, it) for n, it in enumerate(game.design.victories) if it.tested == tested and _is_met(game, it))
    return next((game.ending(victory.winner, "victory", index) for index, victory in met), None)


def _is_met(game: DataRules, victory: Victory) -> bool:
    return victory.when.holds(game, victory.winner or game.design.first)


def word_victory(game: DataRules, index: int) -> str:
    victory = game.design.victories[index]
    why = victory.when.text or "the last turn is over"
    text = ": ".join(filter(None, (victory.name, why))) + (f" ({victory.rule})" if victory.rule else "")
    return f"{text[0].upper()}{text[1:]}."


def word_points(game: DataRules, *points: int) -> str:
    if not game.design.points and not any(points):
        return "The last turn is over, and no condition of victory is met."
    scores = (f"{side.name} {score}" for side, score in zip(game.pack.sides, points, strict=True))
    return f"The last turn is over. Points: {', '.join(scores)}."
