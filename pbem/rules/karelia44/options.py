"""Telling a player what can be done now."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from pbem.engine.hexwar.options import Listing
from pbem.engine.hexwar.overruns import Overrun
from pbem.engine.hexwar.spelling import for_units, placed_at
from pbem.engine.nodes import Option
from pbem.engine.queries import Detail
from pbem.engine.wording import counted
from pbem.rules.karelia44 import air, barrage, boss, offensive, reinforcements, setup
from pbem.rules.karelia44.overruns import KareliaOverruns
from pbem.rules.karelia44.rules import STACKING_LIMIT, KareliaRules
from pbem.rules.karelia44.state import SOVIET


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
    verbs = _worth_naming(phase.verbs, has_moved=bool(state.moved))
    if state.attacks:
        return f"{phase.name}: {verbs}; then `end`, or `roll` to see the dice and stay in this phase."
    return f"{phase.name}: {verbs}, then `end`."


@cache
def _worth_naming(verbs: tuple[str, ...], *, has_moved: bool) -> str:
    unasked = {"air", "roll", *(["withdraw"] if has_moved else [])}
    return ", ".join(f"`{verb}`" for verb in verbs if verb not in unasked)


class KareliaListing(Listing[KareliaRules]):
    def __iter__(self) -> Iterator[Option]:
        game, verbs, unit = self.game, self.verbs, self.unit
        yield from self.placings_and_moves()
        if "lose" in verbs and not self.hex:
            yield from setup.generate_losses(game, unit)
        if (game.phase.id, self.side) == ("reinforcement", SOVIET):
            crowded = (
                it
                for it in reinforcements.generate_returns(game)
                if len(game.forces.at(it[1])) >= STACKING_LIMIT
            )
            yield from self.wanted(
                placed_at("place", [hq], hex, "overstacked, for want of room") for hq, hex in crowded
            )
        if "offensive" in verbs:
            yield from offensive.generate_options(game, unit, self.hex)
        if "barrage" in verbs:
            yield from self.wanted(self._barrages(self.own(barrage.ready_guns(game))))
        yield from self.attacks()
        for stack in game.forces.stacks(self.side).values() if "overrun" in verbs else ():
            if units := self.own(stack):
                yield from self.wanted(self._overruns(KareliaOverruns(game).generate(units)))
        if "withdraw" in verbs and self.is_general:
            yield from boss.generate_withdrawals(game)
        if game.state.attacks and self.is_general:
            yield from air.generate_options(game, self.side)
            yield Option("roll", "the dice for all that is declared")

    def for_stack(self, units: Sequence[str]) -> Iterator[Option]:
        game, verbs = self.game, self.verbs
        yield from super().for_stack(units)
        if "wave" in verbs and game.is_stack(units) and not offensive.wave_ban(game, units):
            yield for_units("wave", units)
        if "barrage" in verbs and set(units) <= set(barrage.ready_guns(game)):
            yield from self._barrages(units)
        if "overrun" in verbs and game.is_stack(units):
            yield from self._overruns(KareliaOverruns(game).generate(units))

    def unlisted(self, units: Sequence[str]) -> Iterator[Option]:
        game = self.game
        if "overrun" in self.verbs:
            yield from self._overruns(KareliaOverruns(game).generate_follow_ups(units))
        may_withdraw = "withdraw" in self.verbs and not boss.withdrawal_ban(game, "steps")
        if may_withdraw and set(units) <= set(boss.on_map(game, guards=False)):
            yield for_units("withdraw", units, f"toward a Boss Point for {boss.STEPS_FOR_A_POINT} steps")

    def details(self, option: Option) -> Iterator[Detail]:
        if option.verb in ("attack", "overrun"):
            yield Detail("If the hex is emptied", " then {}", ("advance", "hold"))

    def _barrages(self, guns: Sequence[str]) -> Iterator[Option]:
        return (barrage.option(self.game, it) for it in barrage.generate_barrages(self.game, guns))

    def _overruns(self, found: Iterable[Overrun]) -> Iterator[Option]:
        return (it.option(self.combat.summary(self.combat.work_out_odds(it.lineup))) for it in found)
