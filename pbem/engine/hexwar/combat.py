"""The one way to attack: who may take part, the odds, the declaration, and what a result demands."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from pbem.engine.grid import Hex
from pbem.engine.hexwar.charts import CombatTable
from pbem.engine.hexwar.results import Fate, Result, parse_result
from pbem.engine.hexwar.rules import HexRules
from pbem.engine.hexwar.spelling import aimed_at
from pbem.engine.hexwar.state import PendingResult, ResultKind
from pbem.engine.nodes import Dice, Option
from pbem.engine.odds import Change, Modifier, Number, Odds, Outcome, Strength, total
from pbem.engine.orders import Ban, Illegal, parse_hex, split_clauses, without_words
from pbem.engine.wording import counted, listed, show_number
from pbem.next_steps import Action

G = TypeVar("G", bound=HexRules[Any])

ATTACK, DEFENCE = "attack", "defence"
"""The two roles in a combat."""

HALF = Fraction(1, 2)
LIMIT = "the limit"
"""The cause of the modifier that keeps the sum of the others within `Combat.modifier_limit`."""

LEAVE_OUT = "Leave it out."
SEE_ATTACKS = Action.OPTIONS("See the attacks that can be made.")


class Lineup(Struct):
    """Who takes part in an attack."""

    side: str
    hex: Hex
    attackers: list[str]
    defenders: list[str]
    support: list[str] = []
    """Either side's guns, ships and aircraft, which add their strength and suffer no result."""
    named: list[str] = []
    """Those that the order brings in, as it is to be signed."""
    start: Hex = ""
    """Where the attackers will all be, if it is not where they are."""
    points: int = 0
    """Air points, or the like, that are spent on it."""
    then: str = ""
    """`advance` or `hold`, if the order overrides the standing one."""
    stance: str = ""
    """How the defenders have been ordered to fight, in a game that lets them be."""
    others: list[Hex] = []
    """Further hexes that the same attack is on."""
    limit: str = ""
    """A worse column that the attacker has chosen."""
    posts: dict[str, Hex] = {}
    """Where single units will be, in an attack that is only planned."""

    @property
    def hexes(self) -> list[Hex]:
        return [self.hex, *self.others]


class Combat(ABC, Generic[G]):
    """A game's rules of combat. It keeps nothing but what it has worked out from the pack."""

    dice: ClassVar[int] = 1
    faces: ClassVar[int] = 6
    rounds_to_nearest: ClassVar[bool] = False
    """Whether odds go to the nearest column, and not to the defender's favour."""
    refuses_low_odds: ClassVar[bool] = False
    """Whether an attack that falls short of the first column is illegal, and not fought on that column."""
    idle_words: ClassVar[tuple[str, ...]] = ()
    """Those that may come before the hex in an order."""
    modifier_limit: int | None = None
    retreat_length = 1
    """Of a result that does not say how far."""

    def __init__(self, game: G) -> None:
        self.game = game
        self.rule = game.cite("combat")
        self.table = CombatTable(game.pack.charts["combat"])
        self._outcomes: dict[tuple[int, int, str], tuple[Outcome, ...]] = {}

    # Who may take part

    def target_ban(self, side: str, hex: Hex) -> Ban | None:
        if not self.game.forces.enemies_at(hex, side):
            return Ban(self.rule, "no enemy unit is there", SEE_ATTACKS)
        return self.repeat_ban(hex)

    def repeat_ban(self, hex: Hex) -> Ban | None:
        if hex in self.game.state.fought:
            fix = "Name all its attackers in one order." + Action.UNDO("Take back one that is not yet sent.")
            return Ban(self.rule, "it has already been attacked in this phase", fix)
        return None

    def unit_ban(self, id: str) -> Ban | None:
        """Why a unit may attack nothing now."""
        if not self.game.forces.factors(id).attack:
            return Ban(self.rule, "it has no attack strength", LEAVE_OUT)
        if id in self.game.state.fought:
            return Ban(self.rule, "it has already attacked in this phase", LEAVE_OUT)
        return None

    def attacker_ban(self, id: str, hex: Hex, start: Hex = "") -> Ban | None:
        """Why a unit may not attack a hex from `start`, or else from where it is."""
        start = start or self.game.forces.place(id)
        if ban := self.unit_ban(id):
            return ban
        if start not in self.game.grid.neighbours(hex):
            why = f"it is in {start}, which is not adjacent" if start in self.game.grid.cells else ""
            return Ban(self.rule, why or "it is not on the map", LEAVE_OUT)
        return self.crossing_ban(id, start, hex)

    def crossing_ban(self, id: str, start: Hex, hex: Hex) -> Ban | None:
        """Why it may not attack that way, though it is adjacent: by default, it could not move there."""
        step = self.game.map.step(start, hex, self.game.mover(id))
        return step._replace(fix=LEAVE_OUT) if isinstance(step, Ban) else None

    def is_support(self, id: str) -> bool:
        return False

    def support_ban(self, id: str, lineup: Lineup) -> Ban | None:
        """Why a unit for which `is_support` holds may not join those in the lineup."""
        return None

    def party_ban(self, lineup: Lineup) -> Ban | None:
        """Why units that could each attack may not do so together."""
        return None

    def able_attackers(self, side: str, hex: Hex) -> list[str]:
        game = self.game
        near = (id for place in game.grid.neighbours(hex) for id in game.forces.friends_at(place, side))
        return [id for id in near if not self.is_support(id) and not self.attacker_ban(id, hex)]

    def party(self, side: str, hex: Hex) -> list[str]:
        """Who attacks when an order names nobody."""
        return self.able_attackers(side, hex)

    def engaged(self, side: str, hex: Hex) -> Lineup:
        """Who is in the attack before the order's units join it."""
        return Lineup(side, hex, [], self.game.forces.enemies_at(hex, side))

    def line_up(self, side: str, hex: Hex, units: Sequence[str]) -> Lineup:
        """The attack by these units, or `Illegal`."""
        if ban := self.target_ban(side, hex):
            raise ban.error(f"{hex} cannot be attacked")
        lineup = self.engaged(side, hex)
        for id in units:
            self.join(lineup, id, in_support=self.is_support(id))
        if not lineup.attackers:
            raise Illegal(self.rule, f"no ground unit attacks {hex}, and an attack needs one", SEE_ATTACKS)
        if ban := self.party_ban(lineup):
            raise ban.error()
        return lineup

    def join(self, lineup: Lineup, id: str, *, in_support: bool) -> None:
        """Add a unit to a lineup, or raise `Illegal`."""
        if in_support and (ban := self.support_ban(id, lineup)):
            raise ban.error(f"{id} cannot give support at {lineup.hex}")
        if not in_support and (ban := self.attacker_ban(id, lineup.hex)):
            raise ban.error(f"{id} cannot attack {lineup.hex}")
        (lineup.support if in_support else lineup.attackers).append(id)
        lineup.named.append(id)

    def origin(self, id: str, lineup: Lineup) -> Hex:
        return lineup.start or lineup.posts.get(id) or self.game.forces.place(id)

    # The odds

    def attack_strength(self, id: str, lineup: Lineup) -> Strength:
        return Strength(id, self.game.forces.factors(id).attack)

    def defence_strength(self, id: str, lineup: Lineup) -> Strength:
        return Strength(id, self.game.forces.factors(id).defence)

    def support_strengths(self, side: str, lineup: Lineup) -> Iterable[Strength]:
        """What is added to a side's strength on the ground, which it can at most double."""
        return ()

    def shifts(self, lineup: Lineup) -> Mapping[str, int]:
        """Columns to the right, by cause."""
        return {}

    def modifiers(self, lineup: Lineup) -> Mapping[str, int]:
        """What is added to the dice, by cause."""
        return {}

    def work_out_odds(self, lineup: Lineup) -> Odds:
        attackers = _supported(
            [self.attack_strength(id, lineup) for id in lineup.attackers],
            self.support_strengths(lineup.side, lineup),
        )
        defenders = _supported(
            [self.defence_strength(id, lineup) for id in lineup.defenders],
            self.support_strengths(self.game.enemy(lineup.side), lineup),
        )
        attack, defence, table = total(attackers), total(defenders), self.table
        shifts, modifiers = as_modifiers(self.shifts(lineup)), self._limited(self.modifiers(lineup))
        base = table.column(attack, defence, nearest=self.rounds_to_nearest)
        column = table.shifted(base, sum(shift.amount for shift in shifts))
        return Odds(
            lineup.hex,
            attackers,
            defenders,
            base_column=table.columns[base],
            shifts=shifts,
            column=table.columns[column],
            modifiers=modifiers,
            outcomes=self.outcomes(column, sum(modifier.amount for modifier in modifiers)),
            ban=self.odds_ban(lineup, attack, defence),
        )

    def odds_ban(self, lineup: Lineup, attack: Number, defence: Number) -> Ban | None:
        """Why an attack may not be made, though its odds can be told."""
        is_low = self.refuses_low_odds and attack < self.table.ratios[0] * defence
        return self.low_odds_ban(attack, defence) if is_low else None

    def low_odds_ban(self, attack: Number, defence: Number) -> Ban:
        why = f"{show_number(attack)} against {show_number(defence)} is under {self.table.columns[0]}"
        return Ban(self.rule, why, "Add units to the attack.")

    def outcomes(self, column: int, modifier: int) -> tuple[Outcome, ...]:
        question = column, modifier, self.game.phase.side  # A code may mean more for one side.
        if question not in self._outcomes:
            chances = self.table.chances(column, self.dice, self.faces, modifier).items()
            self._outcomes[question] = tuple(Outcome(code, it, self.explain(code)) for code, it in chances)
        return self._outcomes[question]

    def _limited(self, amounts: Mapping[str, int]) -> tuple[Modifier, ...]:
        net, limit = sum(amounts.values()), self.modifier_limit
        allowed = net if limit is None else max(-limit, min(limit, net))
        return as_modifiers({**amounts, LIMIT: allowed - net})

    def notes(self, lineup: Lineup) -> Iterable[str]:
        """Sentences on what may yet change the odds."""
        return ()

    def answer(self, lineup: Lineup) -> Odds:
        """The odds with their notes, for a player who has asked."""
        return replace(self.work_out_odds(lineup), notes=tuple(self.notes(lineup)))

    @abstractmethod
    def summary(self, odds: Odds) -> str:
        """The odds in a few words, for the note of an option."""

    @abstractmethod
    def word_odds(self, odds: Odds) -> list[str]: ...

    # Declaring

    def read_attack(self, side: str, text: str) -> Lineup:
        """The attack that `47.05 with A, B` stands for, or `BadOrder`."""
        hex, names = self.read_target(text)
        units = self.party(side, hex) if names is None else self.game.own_units(side, names, on_map=False)
        return self.line_up(side, hex, units)

    def read_question(self, text: str) -> Lineup:
        """The attack whose odds a player asks for."""
        return self.read_attack(self.game.phase.side, text)

    def read_target(self, text: str) -> tuple[Hex, str | None]:
        target, clauses = split_clauses(text, "with")
        return parse_hex(self.game.grid, without_words(target, *self.idle_words)), clauses.get("with")

    def declare(self, lineup: Lineup) -> str:
        """Make an attack, or raise `Illegal`. Return its order."""
        odds = self.work_out_odds(lineup)
        if odds.ban:
            raise odds.ban.error(f"{lineup.hex} cannot be attacked")
        self.commit(lineup, odds)
        return aimed_at("attack", lineup.hex, lineup.named).order

    @abstractmethod
    def commit(self, lineup: Lineup, odds: Odds) -> None:
        """Put a legal attack in the state, to wait for its dice, and report it."""

    # What can be attacked

    def contacts(self, side: str) -> dict[Hex, list[str]]:
        """Each enemy hex not yet attacked in this phase, with the adjacent units that have yet to attack."""
        forces, fought = self.game.forces, self.game.state.fought
        enemy = forces.stacks(self.game.enemy(side))
        found: dict[Hex, list[str]] = {}
        for id in forces.on_map(side):
            if id not in fought and forces.factors(id).attack:
                for hex in self.game.grid.neighbours(forces.place(id)):
                    if hex in enemy and hex not in fought:
                        found.setdefault(hex, []).append(id)
        return found

    def consider(self, side: str, hex: Hex, units: Sequence[str]) -> tuple[Lineup, Odds] | Ban:
        """The attack by these units, or why they cannot make it."""
        try:
            lineup = self.line_up(side, hex, units)
        except Illegal as refusal:
            return refusal.ban
        odds = self.work_out_odds(lineup)
        return odds.ban or (lineup, odds)

    def generate_attacks(self, side: str) -> Iterator[tuple[Lineup, Odds]]:
        """On each hex that can be attacked, the attack that an order naming nobody would make."""
        for hex in self.contacts(side):
            attack = self.consider(side, hex, self.party(side, hex))
            if not isinstance(attack, Ban) and attack[0].named:
                yield attack

    def attacks_by(self, units: Sequence[str]) -> Iterator[Option | Ban]:
        """For each hex in their reach: their attack, with help if they need it; or why there is none."""
        side = self.game.forces.side(units[0])
        for hex in self.contacts(side):
            if not all(self.is_support(id) or self.is_in_contact(id, hex) for id in units):
                continue
            attack = self.consider(side, hex, units)
            if isinstance(attack, Ban):
                attack = self.consider(side, hex, list(dict.fromkeys([*self.party(side, hex), *units])))
            yield attack if isinstance(attack, Ban) else self.option(*attack)

    def is_in_contact(self, id: str, hex: Hex) -> bool:
        return self.game.forces.place(id) in self.game.grid.neighbours(hex)

    def idle_ban(self, units: Sequence[str]) -> Ban:
        """Why these units can attack nothing."""
        bans = [
            *(self.unit_ban(id) for id in units if not self.is_support(id)),
            *(attack for attack in self.attacks_by(units) if isinstance(attack, Ban)),
        ]
        ban = next(filter(None, bans), Ban(self.rule, "no enemy that may be attacked is in reach"))
        return ban._replace(fix="") if ban.fix == LEAVE_OUT else ban

    def option(self, lineup: Lineup, odds: Odds) -> Option:
        return aimed_at("attack", lineup.hex, lineup.named, self.summary(odds))

    # Results

    def read_result(self, code: str) -> Result:
        return parse_result(code, self.retreat_length) or Result()

    def explain(self, code: str) -> str:
        """What a result does, in words."""
        result = self.read_result(code)
        fates = {"attacker": result.attacker, "defender": result.defender}
        return (
            "; ".join(f"the {who} {self._word(fate)}" for who, fate in fates.items() if any(fate))
            or "no effect"
        )

    def word_retreat(self, hexes: int) -> str:
        return f"must retreat {counted(hexes, 'hex', 'hexes')}"

    def _word(self, fate: Fate) -> str:
        parts = {
            f"loses {counted(fate.losses, 'step')}": fate.losses,
            self.word_retreat(fate.retreat): fate.retreat,
        }
        return (
            "is eliminated" if fate.is_eliminated else listed(part for part, count in parts.items() if count)
        )

    def report(self, lineup: Lineup, text: str, dice: Dice, column: int, code: str) -> None:
        """Tell of a roll on the table."""
        self.game.report(
            "combat",
            text,
            lineup.side,
            units=self.reported_units(lineup),
            path=[lineup.hex],
            dice=dice,
            column=self.table.columns[column],
            result=code,
        )

    def reported_units(self, lineup: Lineup) -> Sequence[str]:
        return lineup.attackers

    def carry_out(self, lineup: Lineup, result: Result) -> None:
        """Queue what a result demands: of the defender, then of the attacker, who may then advance."""
        self.suffer(lineup, DEFENCE, result.defender)
        self.suffer(lineup, ATTACK, result.attacker)
        if advance := self.advance(lineup, result):
            self.game.state.pending.append(advance)

    def suffer(self, lineup: Lineup, role: str, fate: Fate) -> None:
        if fate.is_eliminated:
            for id in units_in(role, lineup):
                self.game.eliminate(id)
        self.game.state.pending += self.demands(lineup, role, fate)

    def demands(self, lineup: Lineup, role: str, fate: Fate) -> list[PendingResult]:
        """One side's losses, and its retreat if it has one. A saved state holds these just as they are."""
        losses = self.demand("lose", lineup, role, fate.losses)
        return [losses, self.demand("retreat", lineup, role, fate.retreat)] if fate.retreat else [losses]

    def demand(self, kind: ResultKind, lineup: Lineup, role: str, count: int) -> PendingResult:
        side = lineup.side if role == ATTACK else self.game.enemy(lineup.side)
        return PendingResult(kind, side, list(units_in(role, lineup)), count, lineup.hex, role)

    def advance(self, lineup: Lineup, result: Result) -> PendingResult | None:
        """The attacker's leave to enter the hex, should it be emptied."""
        if result.attacker.retreat:
            return None
        return PendingResult("advance", lineup.side, list(lineup.attackers), 1, lineup.hex)


def units_in(role: str, lineup: Lineup) -> list[str]:
    return lineup.attackers if role == ATTACK else lineup.defenders


def scaled(id: str, printed: Number, multipliers: Mapping[str, Number]) -> Strength:
    """A strength with these multipliers, by cause. Those of 1 are left out."""
    return Strength(
        id, printed, tuple(Change(why, times) for why, times in multipliers.items() if times != 1)
    )


def halved(causes: Mapping[str, object]) -> dict[str, Number]:
    """A multiplier of one half for each of these causes that applies."""
    return {cause: HALF for cause, applies in causes.items() if applies}


def as_modifiers(amounts: Mapping[str, int]) -> tuple[Modifier, ...]:
    return tuple(Modifier(cause, amount) for cause, amount in amounts.items() if amount)


def _supported(ground: list[Strength], support: Iterable[Strength]) -> tuple[Strength, ...]:
    """All the strengths, with whatever support exceeds the strength on the ground taken off the last."""
    strengths, room = ground.copy(), total(ground)
    for strength in support:
        if strength.value > room:
            excess = Change("the limit on support", plus=room - strength.value)
            strength = replace(strength, changes=(*strength.changes, excess))
        room -= strength.value
        strengths.append(strength)
    return tuple(strengths)
