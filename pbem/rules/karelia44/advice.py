"""Telling a player what can be done now."""

from collections.abc import Iterator

from pbem.engine.grid import Hex
from pbem.engine.hexwar.factors import counted
from pbem.engine.nodes import Option
from pbem.rules.karelia44 import air, barrage, boss, combat, offensive, overruns, reinforcements, setup
from pbem.rules.karelia44.rules import STACKING_LIMIT, KareliaRules
from pbem.rules.karelia44.state import SOVIET, Fight


def prompt(game: KareliaRules) -> str:
    state, phase = game.state, game.phase
    if phase.setup:
        losses = ", `lose` the starting losses" if next(setup.owed_losses(game), None) else ""
        return f"{phase.name}: `place` your units{losses}, or take the suggestion with `auto`; then `end`."
    if phase.id == "offensive" and not state.is_offensive:
        return f"{phase.name}: announce one with `offensive`, or `end` to keep it for later."
    if phase.id == "offensive":
        left = counted(offensive.MASSIVE_BARRAGES - len(state.massive), "more barrage")
        return f"{phase.name}: aim {left} with `massive`, form the 2nd Wave with `wave`, then `end`."
    unasked = {"air", "roll", *(["withdraw"] if state.moved else [])}
    verbs = ", ".join(f"`{verb}`" for verb in phase.verbs if verb not in unasked)
    if state.volley:
        return f"{phase.name}: {verbs}; then `end`, or `roll` to see the dice and stay in this phase."
    return f"{phase.name}: {verbs}, then `end`."


def generate_options(game: KareliaRules, unit: str, hex: Hex) -> Iterator[Option]:
    """The orders of this game's own, for one unit, against one hex, or else for all."""
    verbs, side, is_general = game.phase.verbs, game.phase.side, not unit and not hex
    if "lose" in verbs and not hex:
        yield from setup.generate_losses(game, unit)
    if (game.phase.id, side) == ("reinforcement", SOVIET):
        for hq, place in reinforcements.generate_returns(game):
            if unit in ("", hq) and hex in ("", place) and len(game.forces.at(place)) >= STACKING_LIMIT:
                yield Option(f"place {hq} at {place}", "overstacked, for want of room")
    if "offensive" in verbs:
        yield from offensive.generate_options(game, unit, hex)
    if "barrage" in verbs:
        guns = [id for id in barrage.ready_guns(game) if unit in ("", id)]
        for fight in barrage.generate_barrages(game, guns):
            if hex in ("", fight.hex):
                yield Option(
                    f"barrage {fight.hex} with {', '.join(fight.units)}", barrage.show_odds(game, fight)
                )
    if "attack" in verbs:
        for fight in combat.generate_attacks(game):
            if hex in ("", fight.hex) and unit in ("", *fight.units):
                yield Option(
                    f"attack {fight.hex} with {', '.join(fight.units)}", combat.show_odds(game, fight)
                )
    if "overrun" in verbs:
        for stack in game.forces.stacks(side).values():
            for overrun in (
                overruns.generate_overruns(game, [unit] if unit else stack) if unit in ("", *stack) else ()
            ):
                if hex in ("", overrun.fight.hex):
                    yield Option(overrun.order, combat.show_odds(game, overrun.fight))
    if "withdraw" in verbs and is_general:
        yield from boss.generate_withdrawals(game)
    if game.state.volley and is_general:
        yield from air.generate_options(game, side)
        yield Option("roll", "the dice for all that is declared")


def air_warning(game: KareliaRules, fight: Fight) -> list[str]:
    """A line for `odds`, if the defender could shift the attack."""
    defender = game.enemy(game.phase.side)
    if not (count := air.spare(game, defender, fight)):
        return []
    policy = game.policy(defender, "air")
    return [f"The defender may shift it left with {counted(count, 'air point')} (standing order: {policy})."]
