"""Attacks: who may join and support one, its odds, its rounds of dice, and its result."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import ATTACK, LIMIT, SEE_ATTACKS, Combat, Lineup, halved, scaled, units_in
from pbem.engine.hexwar.results import Fate, Result
from pbem.engine.hexwar.spelling import aimed_at
from pbem.engine.hexwar.state import PendingResult, ResultKind
from pbem.engine.odds import Change, Odds, Strength, show_chance
from pbem.engine.orders import Ban, Illegal, Unreadable
from pbem.engine.wording import listed, show_number, with_verb
from pbem.rules.tallinn41 import air
from pbem.rules.tallinn41.defender_orders import ORDERS
from pbem.rules.tallinn41.rules import ARMOUR_ATTRITION, HELD_IN_GARRISON, TallinnRules
from pbem.rules.tallinn41.scenario import (
    ADDITIONAL_RETREAT,
    AXIS,
    FLOWN,
    GARRISON,
    MUD,
    NO_RETREAT,
    SOVIET,
    UNSUPPLIED,
    UNTRIED,
)
from pbem.rules.tallinn41.state import Attack, Throw

_CLOSE_GROUND = ("city", "marsh")


class TallinnCombat(Combat[TallinnRules]):
    """Units join an attack order by order, so its odds are not fixed until its die is rolled."""

    faces = 10
    idle_words = ("on", "at")

    def __init__(self, game: TallinnRules) -> None:
        super().__init__(game)
        self.modifier_limit = game.values.modifier_limit
        self.retreat_length = game.values.retreat_length

    # Who may take part

    def unit_ban(self, id: str) -> Ban | None:
        return super().unit_ban(id) or (HELD_IN_GARRISON if self.game.forces.has(id, GARRISON) else None)

    def crossing_ban(self, id: str, start: Hex, hex: Hex) -> Ban | None:
        ban = super().crossing_ban(id, start, hex)
        return ban and Ban(self.rule, f"it could not move there: {ban.why}")

    def is_support(self, id: str) -> bool:
        return bool(self.game.support_factor(id)) or self.game.is_a(id, "air")

    def support_ban(self, id: str, lineup: Lineup) -> Ban | None:
        game, forces, hex = self.game, self.game.forces, lineup.hex
        side, place, reach = forces.side(id), forces.place(id), game.troop[id].range
        if game.is_a(id, "air"):
            if game.phase.id == "artillery":
                return Ban("E12", "aircraft are committed when the attack is declared")
            if len(game.of_side(game.flagged(lineup.support, "air"), side)) >= air.MISSION_SIZE:
                return Ban("E12", f"a side may send at most {air.MISSION_SIZE} aircraft to a hex")
            return air.flight_ban(game, id)
        if not game.support_factor(id) or not forces.is_on_map(id):
            return Ban("E11", f"{id} is not artillery on the map")
        if game.is_supporting(id):
            return Ban("E11", f"{id} is already firing in support of a battle")
        if (distance := game.grid.distance(place, hex)) > reach:
            return Ban("E11", f"{id} has a range of {reach}, and is {distance} hexes away")
        if place != hex and place in game.state.attacks:
            return Ban("E11", f"{id} is under attack, and can fire only for its own hex")
        if forces.has(id, UNSUPPLIED):
            return Ban("E20", f"{id} is out of supply")
        if game.is_a(id, "naval"):
            ships = game.flagged(lineup.support, "naval")
            return Ban("S19", f"only one ship may fire on a hex, and {ships[0]} does") if ships else None
        if side == SOVIET and place in game.state.interdicted:
            return Ban("E14", f"{id} is under air interdiction")
        return HELD_IN_GARRISON if forces.has(id, GARRISON) else None

    def able_support(self, side: str, lineup: Lineup) -> list[str]:
        """A side's units that could each be the next to give support."""
        units = filter(self.is_support, self.game.of_side(self.game.troop, side))
        return [id for id in units if not self.support_ban(id, lineup)]

    def engaged(self, side: str, hex: Hex) -> Lineup:
        known = self.game.state.attacks.get(hex, Attack())
        defenders = known.defenders or self.game.forces.at(hex)
        return Lineup(side, hex, [*known.attackers], [*defenders], [*known.support], stance=known.order)

    def declared(self, hex: Hex) -> Lineup:
        return self.engaged(self.game.forces.side(self.game.state.attacks[hex].attackers[0]), hex)

    # The odds

    def attack_strength(self, id: str, lineup: Lineup) -> Strength:
        game = self.game
        tried = _as_tried(id, game.forces.factors(id).attack, game.attack_strength(id))
        short = scaled(id, 0, halved({"being out of supply": game.forces.has(id, UNSUPPLIED)}))
        return Strength(id, tried.printed, tried.changes + short.changes)

    def defence_strength(self, id: str, lineup: Lineup) -> Strength:
        return _as_tried(id, self.game.forces.factors(id).defence, self.game.defence_strength(id))

    def support_strengths(self, side: str, lineup: Lineup) -> Iterable[Strength]:
        game = self.game
        guns = (id for id in game.of_side(lineup.support, side) if not game.is_a(id, "air"))
        return (Strength(id, game.support_factor(id)) for id in guns)

    def modifiers(self, lineup: Lineup) -> Mapping[str, int]:
        game, hex = self.game, lineup.hex

        def of_terrain(kind: str) -> int:
            return game.map.chart.number(kind, "Combat")

        def bombing(side: str) -> int:
            return sum(map(game.support_factor, game.of_side(game.flagged(lineup.support, "air"), side)))

        works = game.works(hex) if lineup.side == AXIS else ""
        ground = (kind for kind in game.board.terrain(hex) if kind != "fort")
        modifiers = {kind: of_terrain(kind) for kind in (*ground, works)}
        crossings = [game.board.hexside(game.forces.place(id), hex) for id in lineup.attackers]
        modifiers["river"] = min(max(map(of_terrain, kinds), default=0) for kinds in crossings)
        modifiers["air"] = bombing(game.enemy(lineup.side)) - bombing(lineup.side)
        if lineup.stance in ORDERS:
            modifiers[ORDERS[lineup.stance]] = 1 if lineup.stance == NO_RETREAT else -1
        is_open = not works and game.state.weather != MUD and not game.map.is_a(hex, *_CLOSE_GROUND)
        if (
            is_open
            and self._has_combined_arms(lineup.attackers)
            and not self._has_anti_tank(lineup.defenders)
        ):
            modifiers["combined arms"] = -1
        return modifiers

    def _has_combined_arms(self, attackers: Sequence[str]) -> bool:
        game, armour = self.game, self.game.flagged(attackers, "armour")
        wheeled = game.flagged(attackers, "motorized")
        return bool(armour) and any(id not in armour and not game.is_a(id, "anti-tank") for id in wheeled)

    def _has_anti_tank(self, defenders: Sequence[str]) -> bool:
        flagged = self.game.flagged
        return bool(flagged(defenders, "armour") or flagged(flagged(defenders, "anti-tank"), "motorized"))

    def notes(self, lineup: Lineup) -> Iterator[str]:
        game = self.game
        if untried := self._untried([*lineup.attackers, *game.forces.at(lineup.hex)]):
            yield f"Untried, and so 1 stronger or weaker by a die: {listed(untried)}."
        if game.flagged(lineup.support, "air"):
            yield "Fighters and anti-aircraft fire may turn aircraft back."
        may_react = game.phase.id not in ("artillery", "orders", "combat")
        if may_react and (cover := self.able_support(game.enemy(lineup.side), lineup)):
            yield f"The defender may still add: {', '.join(cover)}."

    def summary(self, odds: Odds) -> str:
        """`12 to 4 is 3:1, die +1 (woods +1, river +1, air -1)`."""
        ratio = f"{show_number(odds.attack)} to {odds.defence} is {odds.column}"
        reasons = ", ".join(f"{it.cause} {it.amount:+}" for it in odds.modifiers if it.cause != LIMIT)
        return f"{ratio}, die {odds.modifier:+} ({reasons})" if reasons else ratio

    def word_odds(self, odds: Odds) -> list[str]:
        attackers = (it.unit for it in odds.attackers if not self.is_support(it.unit))
        heading = f"{listed(attackers)} at {self.game.board.name(odds.target)}: {self.summary(odds)}"
        chances = (show_chance(it.chance, self._code_and_meaning(it.result)) for it in odds.outcomes)
        return [heading, *chances, *odds.notes]

    # Declaring and supporting

    def read_target(self, text: str) -> tuple[Hex, str | None]:
        hex, names = super().read_target(text)
        if names == "":
            raise Unreadable("no unit follows `with`")
        return hex, names

    def read_question(self, text: str) -> Lineup:
        """The odds can be asked by either side, in any phase, and of an attack as it stands."""
        hex, names = self.read_target(text)
        if not (defenders := self.game.forces.at(hex)):
            raise Illegal(self.rule, f"no unit is in {hex}", "Name a hex that the enemy holds.")
        if hex in self.game.state.attacks and not names:
            return self.declared(hex)
        return self.read_attack(self.game.enemy(self.game.forces.side(defenders[0])), text)

    def declare(self, lineup: Lineup) -> str:
        if not lineup.named:
            fix = "`support` adds guns and aircraft."
            raise Illegal(self.rule, f"all that may attack {lineup.hex} already do", fix)
        return super().declare(lineup)

    def give_support(self, hex: Hex, units: Sequence[str]) -> str:
        """To either side of an attack that is declared."""
        lineup = self.engaged(self.game.phase.side, hex)
        for id in units:
            self.join(lineup, id, in_support=True)
        if not lineup.attackers:
            raise Illegal(
                self.rule, f"no unit attacks {hex}, and support only adds to an attack", SEE_ATTACKS
            )
        self.commit(lineup)
        return aimed_at("support", hex, units).order

    def commit(self, lineup: Lineup, odds: Odds | None = None) -> None:
        game, hex, units = self.game, lineup.hex, lineup.named
        side, name, is_new = game.forces.side(units[0]), game.board.name(hex), hex not in game.state.attacks
        game.state.attacks[hex] = Attack(lineup.attackers, lineup.support, order=lineup.stance)
        game.state.fought += units
        for id in game.flagged(units, "air"):
            game.forces.put(id, FLOWN)
        if attackers := [id for id in units if id in lineup.attackers]:
            who = f"{with_verb(attackers, 'declare')} an" if is_new else f"{with_verb(attackers, 'join')} the"
            game.report("attack", f"{who} attack on {name}.", side, units=attackers, path=[hex])
        if support := [id for id in units if id not in attackers]:
            role = "defence of" if game.forces.friends_at(hex, side) else "attack on"
            text = f"{with_verb(support, 'support')} the {role} {name}."
            game.report("support", text, side, units=support, path=[hex])

    def covering_fire(self, side: str) -> Iterator[tuple[Hex, str]]:
        """The guns and aircraft that a defender would usually commit, the hardest-pressed hex first."""
        game = self.game

        def pressure(hex: Hex) -> int:
            return sum(map(game.attack_strength, game.state.attacks[hex].attackers))

        for lineup in map(self.declared, sorted(game.state.attacks, key=pressure, reverse=True)):
            firing = sum(gun.printed for gun in self.support_strengths(side, lineup))
            has_room = firing < sum(map(game.defence_strength, lineup.defenders))
            is_raided = bool(air.mission(game, lineup.hex, lineup.side))
            for id in sorted(self.able_support(side, lineup), key=game.support_factor, reverse=True):
                if (game.support_factor(id) or is_raided) if game.is_a(id, "air") else has_room:
                    yield lineup.hex, id

    # The Combat Phase

    def begin(self) -> None:
        for hex, attack in self.game.state.attacks.items():
            attack.defenders = list(self.game.forces.at(hex))

    def ask_for_dice(self) -> None:
        """Queue the next round of dice: for all the attacks in a volley, or else for the first."""
        state = self.game.state
        while state.attacks and not state.throws:
            for hex in self.game.next_volley(list(state.attacks)):
                state.throws += self._round(self.declared(hex), state.attacks[hex].stage)
                state.attacks[hex].stage += 1

    def _round(self, lineup: Lineup, stage: int) -> Iterator[Throw]:
        game, hex = self.game, lineup.hex
        if stage == 0:
            yield from air.air_combat_throws(game, hex)
            for id in self._untried([*lineup.attackers, *lineup.defenders]):
                yield Throw("untried", side=game.forces.side(id), unit=id, hex=hex)
        elif stage == 1:
            yield from air.anti_aircraft_throws(game, hex)
        else:
            yield Throw("combat", side=lineup.side, hex=hex)

    def _untried(self, units: Sequence[str]) -> list[str]:
        return [id for id in units if self.game.forces.has(id, UNTRIED)]

    def fight(self, hex: Hex, die: int) -> None:
        lineup = self.declared(hex)
        del self.game.state.attacks[hex]
        odds = self.work_out_odds(lineup)
        column, total = self.table.columns.index(odds.column), die + odds.modifier
        code, modified = self.table.result(column, total), f", making {total}" if odds.modifier else ""
        text = (
            f"{listed(lineup.attackers)} against {listed(lineup.defenders)} in {self.game.board.name(hex)}: "
            f"{self.summary(odds)}. The roll is {die}{modified}: {self._code_and_meaning(code)}."
        )
        self.report(lineup, text, (die,), column, code)
        result = self.read_result(code)
        self.carry_out(lineup, result._replace(defender=self._under_orders(lineup, result.defender)))

    def reported_units(self, lineup: Lineup) -> Sequence[str]:
        return [*lineup.attackers, *lineup.defenders]

    def word_retreat(self, hexes: int) -> str:
        return "retreats"

    def _code_and_meaning(self, code: str) -> str:
        return self.explain(code) if self.read_result(code) == Result() else f"{code} ({self.explain(code)})"

    def _under_orders(self, lineup: Lineup, fate: Fate) -> Fate:
        """The defender's fate, as his order changes it."""
        if lineup.stance == NO_RETREAT and fate.retreat:
            fate, change = Fate(fate.losses + 1), "stand, and lose one step more"
        elif lineup.stance == ADDITIONAL_RETREAT and not fate.is_eliminated:
            hexes = self.retreat_length + 1
            change = f"fall back {hexes} hexes{', and lose one step fewer' if fate.losses else ''}"
            fate = Fate(max(0, fate.losses - 1), hexes)
        else:
            return fate
        text = f"Under the order {ORDERS[lineup.stance]}, the defenders of {lineup.hex} {change}."
        self.game.report("order", text, path=[lineup.hex])
        return fate

    def suffer(self, lineup: Lineup, role: str, fate: Fate) -> None:
        """Ships and coast artillery cannot retreat."""
        for id in units_in(role, lineup) if fate.retreat else ():
            if self.game.troop[id].is_afloat or self.game.is_a(id, "coastal"):
                self.game.eliminate(id)
        super().suffer(lineup, role, fate)

    def demand(self, kind: ResultKind, lineup: Lineup, role: str, count: int) -> PendingResult:
        pending = super().demand(kind, lineup, role, count)
        if role == ATTACK and self._has_anti_tank(lineup.defenders):
            pending.role = ARMOUR_ATTRITION
        return pending


def roll_untried(game: TallinnRules, throw: Throw, die: int) -> None:
    mettle = game.charts.read("untried", die).lower()
    game.forces.mark(throw.unit, UNTRIED, on=False)
    if mettle:
        game.forces.mark(throw.unit, mettle)
    game.tell(throw, die, f", and it {f'proves {mettle}' if mettle else 'fights as printed'}")


def _as_tried(id: str, printed: int, tried: int) -> Strength:
    change = Change("proving steady" if tried > printed else "proving shaky", plus=tried - printed)
    return Strength(id, printed, (change,) if change.plus else ())
