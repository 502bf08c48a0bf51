"""Telling a player what can be done now."""

from collections.abc import Iterator

from pbem.engine.hexwar.options import Listing
from pbem.engine.hexwar.spelling import aimed_at, for_units
from pbem.engine.nodes import Option
from pbem.engine.wording import listed
from pbem.rules.tallinn41 import air, engineering, reinforcements, supply
from pbem.rules.tallinn41.defender_orders import ORDERS, face_down, order_ban
from pbem.rules.tallinn41.phases import TallinnPhases
from pbem.rules.tallinn41.rules import TallinnRules
from pbem.rules.tallinn41.scenario import ARRIVING, GARRISON_PRICE, READY, SOVIET


def prompt(game: TallinnRules) -> str:
    phase = game.phase
    arrivals = game.forces.friends_at(ARRIVING, phase.side)
    match phase.id:
        case "set-up":
            task = "`place` your units, or take the suggestion with `auto`"
        case "supply":
            task = "the ports cannot feed everyone, so choose who comes first with `supply`"
        case "reinforcement" if phase.side == SOVIET:
            verbs = dict.fromkeys(option.verb for option in game.generate_options())
            task = ", ".join(f"`{verb}`" for verb in verbs) or "nothing is left to do"
        case "movement":
            task = "`move`" + (f", and `place` {listed(arrivals)}" if arrivals else "")
        case "reaction":
            task = f"answer the attack on {listed(game.state.attacks)} with `move`, `support` or `order`"
        case "orders":
            return f"{phase.name}: `reveal` your orders."
        case _:
            task = ", ".join(f"`{verb}`" for verb in phase.verbs)
    return f"{phase.name}: {task}; then `end`."


class TallinnListing(Listing[TallinnPhases]):
    def __iter__(self) -> Iterator[Option]:
        for options in self._preparations(), self.attacks(), self._answers():
            yield from self.wanted(options)
        yield from self.placings_and_moves()

    def _preparations(self) -> Iterator[Option]:
        game, verbs, side = self.game, self.verbs, self.side
        if "supply" in verbs:
            yield from supply.Harbours(game).options()
        if "call" in verbs:
            yield from reinforcements.call_options(game, side)
        if "release" in verbs and not reinforcements.payment_ban(game):
            yield Option("release", f"{GARRISON_PRICE} VP for {listed(reinforcements.garrison(game))}")
        for id in self.own(game.troop) if "replace" in verbs else ():
            if not reinforcements.replacement_ban(game, id):
                yield for_units("replace", [id])
        for id in self.own(game.forces.at(READY)) if "interdict" in verbs else ():
            stacks = game.forces.stacks(SOVIET)
            posts = [place for place, stack in stacks.items() if self.unit or game.flagged(stack, "hq")]
            for place in [self.hex] if self.hex else posts:
                if not air.interdiction_ban(game, id, place):
                    yield aimed_at("interdict", place, [id])
        for place in game.forces.stacks(side) if "fortify" in verbs else ():
            if not engineering.digging_ban(game, place):
                yield Option(f"fortify {place}", units=game.forces.at(place), target=place)

    def _answers(self) -> Iterator[Option]:
        """To the attacks that are declared."""
        game, verbs, combat = self.game, self.verbs, self.game.combat
        for place in game.state.attacks if "support" in verbs else ():
            for id in combat.able_support(self.side, combat.declared(place)):
                yield aimed_at("support", place, [id])
        for place in game.state.attacks if "order" in verbs else ():
            for order in () if order_ban(game, self.side, place) else ORDERS:
                yield Option(f"order {place} {order}", units=game.forces.at(place), target=place)
        if "reveal" in verbs and face_down(game):
            yield Option("reveal")
