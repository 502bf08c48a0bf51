"""Air points."""

from collections.abc import Iterable, Iterator, Sequence

from pbem.engine.game import ASK
from pbem.engine.grid import Hex
from pbem.engine.hexwar.charts import DiceTable
from pbem.engine.nodes import Dice, Option, Roll
from pbem.engine.odds import Number
from pbem.engine.orders import Illegal, Unreadable
from pbem.engine.wording import counted
from pbem.rules.karelia44 import declared
from pbem.rules.karelia44.errata import AIR_BEFORE_ODDS
from pbem.rules.karelia44.reinforcements import has_kuhlmey
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.state import FINNISH, SOVIET, Attack

MOST_IN_A_COMBAT = 2
DANGEROUS_ODDS = 2
ROLLS = (
    Roll("Soviet air points", side=SOVIET, key=("soviet-air",)),
    Roll("Finnish air points", side=FINNISH, key=("finnish-air",)),
)


def roll_points(game: KareliaRules, dice: Sequence[Dice]) -> None:
    table, (red, blue) = DiceTable(game.pack.charts["air"]), map(sum, dice)
    soviet = table.count(0, red)
    finnish = table.count(1 + has_kuhlmey(game), blue)
    side, net = SOVIET if soviet > finnish else FINNISH, abs(soviet - finnish)
    game.state.air = {side: net} if net else {}
    kuhlmey = " with Group Kuhlmey" if has_kuhlmey(game) else ""
    news = f"The {game.pack.side_name(side)} side has {net} to use" if net else "Neither side has any to use"
    text = (
        f"Air points: the Soviets rolled {red} for {soviet}, the Finns {blue} for {finnish}{kuhlmey}. {news}."
    )
    game.report("air", text, side if net else "", dice=(red, blue))


def points(game: KareliaRules, side: str) -> int:
    return game.state.air.get(side, 0)


def spare(game: KareliaRules, side: str, given: int = 0) -> int:
    """How many more points a side could give to an attack that has had so many."""
    return min(points(game, side), MOST_IN_A_COMBAT - abs(given))


def spare_for(game: KareliaRules, side: str, attack: Attack) -> int:
    return 0 if attack.is_barrage else spare(game, side, attack.air)


def check(game: KareliaRules, side: str, count: int, given: int = 0) -> None:
    if count + abs(given) > MOST_IN_A_COMBAT and count:
        raise Illegal("1.7", "at most two air points may be used in one combat", "Use fewer.")
    if count > points(game, side):
        left = counted(points(game, side), "air point")
        raise Illegal(
            "1.7", f"the {game.pack.side_name(side)} side has {left} left in this turn", "Use fewer."
        )


def spend(game: KareliaRules, side: str, attack: Attack, count: int) -> None:
    if count:
        game.state.air[side] -= count
        attack.air += count if side == game.phase.side else -count


def support(game: KareliaRules, side: str, attack: Attack, count: int) -> None:
    """Give air points to an attack that is already declared, on either side of it."""
    spend(game, side, attack, count)
    odds = "" if holds_back_odds(game, attack) else f": {declared.show_odds(game, attack)}"
    text = f"The {game.pack.side_name(side)} side uses {counted(count, 'air point')} at {attack.hex}{odds}."
    game.report("air", text, side, path=[attack.hex])


def is_too_late(game: KareliaRules, side: str) -> bool:
    """Whether a side has had its say about air points once an attack is declared."""
    return side == game.phase.side and game.corrects(AIR_BEFORE_ODDS)


def holds_back_odds(game: KareliaRules, attack: Attack) -> bool:
    """Whether a declared attack's odds wait for the defender to be asked about his air points."""
    defender = game.enemy(game.phase.side)
    is_asked = game.policy(defender, "air") == ASK and spare_for(game, defender, attack) > 0
    return is_asked and game.corrects(AIR_BEFORE_ODDS)


def declared_attack(game: KareliaRules, hex: Hex | None) -> Attack:
    attacks = [f for f in game.state.attacks if not f.is_barrage and hex in (None, f.hex)]
    if not attacks:
        where = f" at {hex}" if hex else ""
        raise Illegal("1.7", f"no attack or overrun{where} is waiting for its dice", "Declare it first.")
    if len(attacks) > 1:
        raise Unreadable("several attacks are declared", f"Say which, such as: air 1 at {attacks[0].hex}.")
    return attacks[0]


def generate_options(game: KareliaRules, side: str) -> Iterator[Option]:
    for attack in () if is_too_late(game, side) else game.state.attacks:
        note = "" if holds_back_odds(game, attack) else f"now {declared.show_odds(game, attack)}"
        for count in range(1, spare_for(game, side, attack) + 1):
            yield Option(f"air {count} at {attack.hex}", note, cost=count, target=attack.hex)


# The defender's choice


def open_to_defence(game: KareliaRules) -> list[Attack]:
    """The declared attacks that the defender could still shift, the strongest first."""
    defender = game.enemy(game.phase.side)
    attacks = [
        attack
        for attack in game.state.attacks
        if spare_for(game, defender, attack)
        and (holds_back_odds(game, attack) or declared.final_column(game, attack) is not None)
    ]
    return sorted(attacks, key=lambda attack: -_strength(game, attack.units))


def serious_attacks(game: KareliaRules) -> list[Attack]:
    """Those that are no feint: any on a star, then any by several units with none stronger to come."""
    attacks = [attack for attack in open_to_defence(game) if _is_dangerous(game, attack)]
    on_stars = [attack for attack in attacks if attack.hex in game.map.stars]
    in_force = [attack for attack in attacks if attack not in on_stars and len(attack.units) > 1]
    may_go_on = game.phase.id == "movement" or (game.phase.id == "combat" and not game.state.ended)
    to_come = game.combat.generate_attacks(game.phase.side) if in_force and may_go_on else ()
    dangerous = (
        it for it, odds in to_come if odds.column and game.combat.table.ratio(odds.column) >= DANGEROUS_ODDS
    )
    threat = max((_strength(game, lineup.attackers) for lineup in dangerous), default=0)
    return on_stars + [attack for attack in in_force if _strength(game, attack.units) >= threat]


def useful_defence(game: KareliaRules, attacks: Iterable[Attack]) -> tuple[Attack, int] | None:
    """The fewest points that do the most against the first of these attacks that points would change."""
    for attack in attacks:
        most = spare_for(game, game.enemy(game.phase.side), attack)
        columns = [declared.final_column(game, attack, -count) for count in range(most + 1)]
        if count := columns.index(columns[-1]):
            return attack, count
    return None


def _strength(game: KareliaRules, units: Sequence[str]) -> Number:
    return sum(game.strength(id, "attack") for id in units)


def _is_dangerous(game: KareliaRules, attack: Attack) -> bool:
    column = declared.final_column(game, attack)
    return column is not None and game.combat.table.ratios[column] >= DANGEROUS_ODDS
