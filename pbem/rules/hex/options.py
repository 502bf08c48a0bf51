"""The legal orders of a phase."""

from collections.abc import Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from pbem.engine.hexwar.options import Listing
from pbem.engine.nodes import Menu, Option
from pbem.engine.queries import Detail
from pbem.rules.hex import declared, movement, replacements, stacking
from pbem.rules.hex.design.switches import Combat
from pbem.rules.hex.overruns import DataOverruns
from pbem.rules.hex.rules import DataRules
from pbem.rules.hex.targets import Targets

_MOST_AIR_LISTED = 6


def generate_declarations(game: DataRules) -> Iterator[Menu]:
    """The deeds of declared rules for which VASSAL has the player type."""
    for rule in game.design.declared.values():
        begun = f"declare {rule.id}"
        for deed, marker in product((it for it in rule.may if it in ("mark", "unmark")), game.pack.markers):
            label = f"{rule.name}: {deed} as {marker.name}"
            yield from (Menu(label, f"{begun} {deed} {it} as {marker.id}") for it in ("{units}", "{target}"))
        if "score" in rule.may:
            yield Menu(f"{rule.name}: gain a point", f"{begun} score 1")
            yield Menu(f"{rule.name}: lose a point", f"{begun} score -1")


class DataListing(Listing[DataRules]):
    combat: Targets

    def __iter__(self) -> Iterator[Option]:
        yield from super().__iter__()
        if self.is_general and (relief := stacking.relief(self.game)):
            yield relief.option
        for id in self.own(self.forces.counters):
            if "replace" in self.verbs:
                yield from self.sample(self.wanted(replacements.generate_options(self.game, id)))
            if self.forces.is_on_map(id):
                yield from self.sample(self.wanted(self._endings([id])))
        if self.is_general and "declare" in self.verbs:
            rules = (
                rule for rule in self.game.design.declared.values() if not declared.rule_ban(self.game, rule)
            )
            yield from (Option(f"declare {rule.id}", "not checked") for rule in rules)

    def for_stack(self, units: Sequence[str]) -> Iterator[Option]:
        yield from super().for_stack(units)
        if self.game.is_stack(units):
            yield from self._endings(units)

    def _endings(self, units: Sequence[str]) -> Iterator[Option]:
        """The moves that end otherwise than in a hex."""
        if "overrun" in self.verbs:
            for overrun in DataOverruns(self.game, self.combat).generate(units):
                if not (odds := self.combat.work_out_odds(overrun.lineup)).ban:
                    yield overrun.option(self.combat.summary(odds))
        if "exit" in self.verbs:
            yield from map(movement.exit_option, movement.generate_exits(self.game, units))

    def details(self, option: Option) -> Iterator[Detail]:
        if option.verb == "attack" and self.game.get(Combat.worse_odds, self.side):
            lines = self.game.design.tables["combat"].lines.values()
            yield Detail(
                "At lower odds", " at {}", tuple(dict.fromkeys(it.text for line in lines for it in line))
            )

    def unlisted(self, units: Sequence[str]) -> Iterator[Option]:
        """Their attacks with air points."""
        if "attack" not in self.verbs or not self.game.state.air.get(self.side):
            return
        for attack in (it for it in self.combat.attacks_by(units) if isinstance(it, Option)):
            lineup = self.combat.read_attack(self.side, attack.order.partition(" ")[2])
            for points in range(1, min(self.combat.air_for(lineup), _MOST_AIR_LISTED) + 1):
                supported = replace(lineup, points=points)
                if not (odds := self.combat.work_out_odds(supported)).ban:
                    yield self.combat.option(supported, odds)
