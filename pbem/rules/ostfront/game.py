"""The game: an agenda of stages, each of which is one procedure."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar

from pbem.engine.editions import Edition, word
from pbem.engine.hand import Hand
from pbem.engine.nodes import Over
from pbem.engine.odds import Odds
from pbem.engine.orders import fold
from pbem.engine.pack import Pack, Tabletop, Unit
from pbem.engine.position import Position
from pbem.engine.queries import Area, Feature
from pbem.engine.tabletop.notation import format_point, parse_point
from pbem.rules.ostfront import bag, deployment, light, mustering, turn
from pbem.rules.ostfront.areas import generate_areas, generate_features
from pbem.rules.ostfront.battle import Battle
from pbem.rules.ostfront.book import Book
from pbem.rules.ostfront.display import position_of
from pbem.rules.ostfront.errata import ERRATA
from pbem.rules.ostfront.faults import generate_pack_faults
from pbem.rules.ostfront.format1 import FORMAT_1
from pbem.rules.ostfront.lists import columns_of, lines_from_rows
from pbem.rules.ostfront.odds import word_odds, work_out_odds
from pbem.rules.ostfront.rulebook import RULES
from pbem.rules.ostfront.script import Script, Scripted
from pbem.rules.ostfront.secrets import Forfeit
from pbem.rules.ostfront.staff import spell_deployment
from pbem.rules.ostfront.state import ABOARD, TABLE, BattleState, Minefield
from pbem.rules.ostfront.variants import lacking_variants
from pbem.rules.ostfront.verbs import CHOICES, POLICIES, VERBS
from pbem.rules.ostfront.wording import ENDINGS, ROLLS, word_fault

Stage = Callable[[Battle, str], Script[None]]

_PHASES: dict[str, dict[str, Stage]] = {
    "Army lists": {"muster": mustering.muster, "agree": mustering.agree, "open": mustering.open_list},
    "The ground": {
        "night": light.choose_light,
        "ground": mustering.choose_ground,
        "hill": mustering.place_hill,
        "objective": mustering.place_objective,
    },
    "Deployment": {
        "spades": deployment.roll_for_spades,
        "deploy": deployment.deploy,
        "ordeal": deployment.suffer_ordeals,
    },
    "Orders": {"turn": turn.begin_turn, "draw": bag.draw, "order": bag.give_order},
    "End of turn": {"close": turn.close_turn, "return": turn.return_dice, "reinforce": turn.reinforce},
    "End of game": {"disclose": turn.disclose, "verdict": turn.give_verdict},
}
_STAGES = {name: (phase, stage) for phase, stages in _PHASES.items() for name, stage in stages.items()}


class Ostfront(Scripted[BattleState]):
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
    state_type = BattleState

    def __init__(
        self,
        pack: Pack,
        scenario: str,
        options: Mapping[str, str] | None = None,
        edition: Edition | None = None,
    ) -> None:
        super().__init__(pack, scenario, options, edition)
        self.book = Book(pack, self.scenario, self.option, self.edition.revision)

    def initial_state(self, seats: list[str]) -> BattleState:
        terms, table, (host, guest) = self.book.terms, self.scenario.tabletop, seats
        state = BattleState(
            seats,
            agenda=[f"muster {guest}", f"muster {host}", f"open {host}", f"open {guest}", "ground"],
            last_turn=terms.turns,
            edges={side: force.edge for side, force in terms.forces.items()},
            dark=terms.light in light.BEGINS_DARK,
        )
        for variant in lacking_variants(self.scenario, self.option):
            self.report("warning", f"This scenario has no variant for {variant}, which changes nothing.")
        if self.option["night"] == "rolled":
            state.agenda.insert(state.agenda.index("ground"), "night")
        if terms.mined_centre and table:
            defender = next(side for side, force in terms.forces.items() if force.areas)
            state.minefields.append(
                Minefield("M0", defender, (table.width // 2, table.depth // 2), "anti-tank")
            )
        return state

    def restored(self) -> None:
        self.battle = Battle(self, self.book)
        super().restored()

    def next_procedure(self) -> Script[None] | Over:
        if self.state.result:
            self._phase = "End of game"
            return self.state.result
        name, _, side = self.state.agenda.pop(0).partition(" ")
        self._phase, stage = _STAGES[name]
        return self._run(stage, side)

    def _run(self, stage: Stage, side: str) -> Script[None]:
        try:
            yield from stage(self.battle, side)
        except Forfeit as forfeit:
            key = (*forfeit.key, *forfeit.fault) if self.edition.is_format_1 else forfeit.key
            self.state.result = self.ending(self.battle.enemy(forfeit.side), *key)
            fault = f" The fault: {word_fault(forfeit.fault)}." if forfeit.fault else ""
            self.report("forfeit", word(ENDINGS, self, forfeit.key) + fault, forfeit.side)

    def auto_orders(self, side: str, hand: Hand) -> Iterable[str]:
        if not isinstance(self.waiting, deployment.Deployment):
            return super().auto_orders(side, hand)
        return spell_deployment(self.battle, side)

    def position(self) -> Position:
        return position_of(self.battle, self._phase)

    def units(self) -> Sequence[Unit]:
        return self.battle.counters()

    def tabletop(self) -> Tabletop:
        return self.battle.tabletop

    def closing_order(self) -> str | None:
        return "end" if isinstance(self.waiting, bag.Orders) and self.waiting.writing else None

    def work_out_odds(self, text: str) -> Odds:
        return work_out_odds(self.battle, text)

    def word_odds(self, odds: Odds) -> list[str]:
        return word_odds(odds)

    def areas(self) -> list[Area]:
        return list(generate_areas(self.battle))

    def features(self, place: str) -> list[Feature]:
        if place in self.pack.boxes or not self.battle.table.holds(point := parse_point(place)):
            return []
        return list(generate_features(self.battle, point))

    def orders_from_rows(self, rows: Sequence[Sequence[str]]) -> list[str]:
        """While a list is awaited, every row that is no order is a line of it."""
        orders = super().orders_from_rows(rows)
        if not isinstance(self.waiting, mustering.Muster):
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
        battle, found = self.battle, []
        for troop in self.state.troops:
            if troop.where == TABLE and not battle.table.holds(troop.at):
                found.append(f"{troop} is off the table, at {format_point(troop.at)}.")
            if troop.where == ABOARD and not battle.bearer(troop).is_in_play:
                found.append(f"{troop} is aboard a vehicle that is out of the battle.")
            if troop.is_in_play and not (troop.is_vehicle or troop.men):
                found.append(f"{troop} has no men.")
            if troop.is_in_play and troop.pins >= self.book.morale[troop.quality]:
                found.append(f"{troop} has pins enough to rout it.")
        return found

    @classmethod
    def pack_faults(cls, pack: Pack) -> list[str]:
        return list(generate_pack_faults(pack, cls.settle_options({}), cls.revision))
