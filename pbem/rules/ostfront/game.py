"""The game: an agenda of stages, each of which is one procedure."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from pbem.engine.editions import Edition, word
from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Menu, Option, Over
from pbem.engine.odds import Odds
from pbem.engine.orders import fold
from pbem.engine.pack import Pack, Tabletop, Unit
from pbem.engine.position import Mark, Position
from pbem.engine.queries import Area, Detail, Feature, Sight
from pbem.engine.tabletop.notation import format_point, parse_point
from pbem.rules.ostfront import bag, deployment, light, preparation
from pbem.rules.ostfront.areas import generate_areas, generate_features
from pbem.rules.ostfront.army_lists import columns_of, lines_from_rows
from pbem.rules.ostfront.charts import Charts
from pbem.rules.ostfront.display import generate_secret_mines, position_of
from pbem.rules.ostfront.errata import ERRATA
from pbem.rules.ostfront.faults import generate_pack_faults
from pbem.rules.ostfront.format1 import FORMAT_1
from pbem.rules.ostfront.odds import word_odds, work_out_odds
from pbem.rules.ostfront.pointing import generate_details, generate_menus, generate_sights
from pbem.rules.ostfront.procedures import ProceduralGame, Procedure, Question
from pbem.rules.ostfront.rulebook import RULES
from pbem.rules.ostfront.secrets import Forfeit
from pbem.rules.ostfront.sequence import STAGES, Stage
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import ABOARD, POOL, TABLE, Minefield, OstfrontState
from pbem.rules.ostfront.suggested_deployment import spell_deployment
from pbem.rules.ostfront.variants import lacking_variants
from pbem.rules.ostfront.verbs import CHOICES, POLICIES, VERBS
from pbem.rules.ostfront.wording import ENDINGS, ROLLS, word_fault


class Ostfront(ProceduralGame[OstfrontState]):
    rules = RULES
    cites: ClassVar = {"sequence": "3.1"}
    revision = 2
    errata = ERRATA
    labels = ROLLS
    endings = ENDINGS
    format_1 = FORMAT_1
    verbs = VERBS
    choices = CHOICES
    policies = POLICIES
    state_type = OstfrontState

    def __init__(
        self,
        pack: Pack,
        scenario: str,
        options: Mapping[str, str] | None = None,
        edition: Edition | None = None,
    ) -> None:
        super().__init__(pack, scenario, options, edition)
        self.charts = Charts(pack, self.scenario, self.option, self.edition.revision)

    def initial_state(self, seats: list[str]) -> OstfrontState:
        scenario, table, (host, guest) = self.charts.scenario, self.scenario.tabletop, seats
        state = OstfrontState(
            seats,
            agenda=[f"muster {guest}", f"muster {host}", f"open {host}", f"open {guest}", "ground"],
            last_turn=scenario.turns,
            edges={side: force.edge for side, force in scenario.forces.items()},
            dark=scenario.light in light.BEGINS_DARK,
        )
        for variant in lacking_variants(self.scenario, self.option):
            self.report("warning", f"This scenario has no variant for {variant}, which changes nothing.")
        if self.option["night"] == "rolled":
            state.agenda.insert(state.agenda.index("ground"), "night")
        if scenario.mined_centre and table:
            defender = next(side for side, force in scenario.forces.items() if force.areas)
            state.minefields.append(
                Minefield("M0", defender, (table.width // 2, table.depth // 2), "anti-tank")
            )
        return state

    def restored(self) -> None:
        self.skirmish = Skirmish(self, self.charts)
        super().restored()

    def next_procedure(self) -> Procedure[None] | Over:
        if self.state.result:
            self._phase = "End of game"
            return self.state.result
        name, _, side = self.state.agenda.pop(0).partition(" ")
        self._phase, stage = STAGES[name]
        return self._run(stage, side)

    def _run(self, stage: Stage, side: str) -> Procedure[None]:
        try:
            yield from stage(self.skirmish, side)
        except Forfeit as forfeit:
            key = (*forfeit.key, *forfeit.fault) if self.edition.is_format_1 else forfeit.key
            self.state.result = self.ending(self.skirmish.enemy(forfeit.side), *key)
            fault = f" The fault: {word_fault(forfeit.fault)}." if forfeit.fault else ""
            self.report("forfeit", word(ENDINGS, self, forfeit.key) + fault, forfeit.side)

    def auto_orders(self, side: str, enclosure: Enclosure) -> Iterable[str]:
        if not isinstance(self.waiting, deployment.Deployment):
            return super().auto_orders(side, enclosure)
        return spell_deployment(self.skirmish, side)

    def position(self) -> Position:
        return position_of(self.skirmish, self._phase)

    def secret_marks(self, side: str, sealed: Mapping[str, str]) -> Iterable[Mark]:
        return generate_secret_mines(self.skirmish, side, sealed)

    def units(self) -> Sequence[Unit]:
        return self.skirmish.counters()

    def tabletop(self) -> Tabletop:
        return self.skirmish.tabletop

    def closing_order(self) -> str | None:
        return "end" if isinstance(self.waiting, bag.Orders) and self.waiting.writing else None

    def work_out_odds(self, text: str) -> Odds:
        return work_out_odds(self.skirmish, text)

    def word_odds(self, odds: Odds) -> list[str]:
        return word_odds(odds)

    def unlisted_units(self) -> Iterable[str]:
        if isinstance(self.waiting, deployment.Deployment):
            return (troop.id for troop in self.skirmish.force_of(self.waiting.side) if troop.where == POOL)
        return (
            (troop.id for troop in self.waiting.unwritten()) if isinstance(self.waiting, bag.Orders) else ()
        )

    def menus(self) -> Iterable[Menu]:
        return generate_menus(self.skirmish, self.waiting) if isinstance(self.waiting, Question) else ()

    def details(self, option: Option) -> Iterable[Detail]:
        if not isinstance(self.waiting, Question) or not option.units:
            return ()
        return generate_details(self.skirmish, self.waiting, option)

    def sights(self, unit: str, place: str = "") -> list[Sight]:
        return list(generate_sights(self.skirmish, self.skirmish.troop[unit], place))

    def areas(self) -> list[Area]:
        return list(generate_areas(self.skirmish))

    def features(self, place: str) -> list[Feature]:
        if place in self.pack.boxes or not self.skirmish.table.holds(point := parse_point(place)):
            return []
        return list(generate_features(self.skirmish, point))

    def orders_from_rows(self, rows: Sequence[Sequence[str]]) -> list[str]:
        """While a list is awaited, every row that is no order is a line of it."""
        orders = super().orders_from_rows(rows)
        if not isinstance(self.waiting, preparation.Muster):
            return orders
        verbs = [fold(order).partition(" ")[0] for order in orders]
        is_order = any(re.match(r"army (?!list:?$)", fold(order)) for order in orders)
        if is_order and not any(map(columns_of, rows)):  # Above headings it is a title.
            return orders
        apart = ("terrain", "standing")
        lines = lines_from_rows(
            [row for row, verb in zip(rows, verbs, strict=True) if verb not in (*apart, "army")]
        )
        others = [order for order, verb in zip(orders, verbs, strict=True) if verb in apart]
        return [*others, f"army {'; '.join(lines)}"] if lines else orders

    def breaches(self) -> list[str]:
        skirmish, found = self.skirmish, []
        for troop in self.state.troops:
            if troop.where == TABLE and not skirmish.table.holds(troop.at):
                found.append(f"{troop} is off the table, at {format_point(troop.at)}.")
            if troop.where == ABOARD and not skirmish.bearer(troop).is_in_play:
                found.append(f"{troop} is aboard a vehicle that is out of the battle.")
            if troop.is_in_play and not (troop.is_vehicle or troop.men):
                found.append(f"{troop} has no men.")
            if troop.is_in_play and troop.pins >= self.charts.morale[troop.quality]:
                found.append(f"{troop} has pins enough to rout it.")
        return found

    @classmethod
    def pack_faults(cls, pack: Pack) -> list[str]:
        return list(generate_pack_faults(pack, cls.settle_options({}), cls.revision))
