"""Air points."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from pbem.engine.game import ASK
from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import DiceTable
from pbem.engine.hexwar.factors import counted
from pbem.engine.nodes import Dice, Option, Roll
from pbem.engine.orders import Illegal, Unreadable
from pbem.rules.karelia44 import combat
from pbem.rules.karelia44.charts import parse_count
from pbem.rules.karelia44.errata import AIR_BEFORE_ODDS
from pbem.rules.karelia44.reinforcements import has_kuhlmey
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.state import FINNISH, SOVIET, Fight

MOST_IN_A_COMBAT = 2
DANGEROUS_ODDS = 2
ROLLS = (
    Roll("Soviet air points", side=SOVIET, key=("soviet-air",)),
    Roll("Finnish air points", side=FINNISH, key=("finnish-air",)),
)


def roll_points(game: KareliaRules, dice: Sequence[Dice]) -> None:
    table, (red, blue) = DiceTable(game.pack.charts["air"]), map(sum, dice)
    soviet = parse_count(table.result(0, red))
    finnish = parse_count(table.result(1 + has_kuhlmey(game), blue))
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


def spare(game: KareliaRules, side: str, fight: Fight) -> int:
    """How many more points a side could give to a fight."""
    return 0 if fight.is_barrage else min(points(game, side), MOST_IN_A_COMBAT - abs(fight.air))


def check(game: KareliaRules, side: str, fight: Fight, count: int) -> None:
    if count + abs(fight.air) > MOST_IN_A_COMBAT and count:
        raise Illegal("1.7", "at most two air points may be used in one combat", "Use fewer.")
    if count > points(game, side):
        left = counted(points(game, side), "air point")
        raise Illegal(
            "1.7", f"the {game.pack.side_name(side)} side has {left} left in this turn", "Use fewer."
        )


def spend(game: KareliaRules, side: str, fight: Fight, count: int) -> None:
    if count:
        game.state.air[side] -= count
        fight.air += count if side == game.phase.side else -count


def support(game: KareliaRules, side: str, fight: Fight, count: int) -> None:
    """Give air points to an attack that is already declared, on either side of it."""
    spend(game, side, fight, count)
    odds = "" if holds_back_odds(game, fight) else f": {combat.show_odds(game, fight)}"
    text = f"The {game.pack.side_name(side)} side uses {counted(count, 'air point')} at {fight.hex}{odds}."
    game.report("air", text, side, path=[fight.hex])


def is_too_late(game: KareliaRules, side: str) -> bool:
    """Whether a side has had its say about air points once an attack is declared."""
    return side == game.phase.side and game.corrects(AIR_BEFORE_ODDS)


def holds_back_odds(game: KareliaRules, fight: Fight) -> bool:
    """Whether a declared attack's odds wait for the defender to be asked about his air points."""
    defender = game.enemy(game.phase.side)
    is_asked = game.policy(defender, "air") == ASK and spare(game, defender, fight) > 0
    return is_asked and game.corrects(AIR_BEFORE_ODDS)


def declared_attack(game: KareliaRules, hex: Hex | None) -> Fight:
    fights = [f for f in game.state.volley if not f.is_barrage and hex in (None, f.hex)]
    if not fights:
        where = f" at {hex}" if hex else ""
        raise Illegal("1.7", f"no attack or overrun{where} is waiting for its dice", "Declare it first.")
    if fights[1:]:
        raise Unreadable("several attacks are declared", f"Say which, such as: air 1 at {fights[0].hex}.")
    return fights[0]


def generate_options(game: KareliaRules, side: str) -> Iterator[Option]:
    for fight in () if is_too_late(game, side) else game.state.volley:
        note = "" if holds_back_odds(game, fight) else f"now {combat.show_odds(game, fight)}"
        yield from (Option(f"air {n} at {fight.hex}", note) for n in range(1, spare(game, side, fight) + 1))


# The defender's choice


def open_to_defence(game: KareliaRules) -> list[Fight]:
    """The declared attacks that the defender could still shift, the strongest first."""
    defender = game.enemy(game.phase.side)
    fights = [
        fight
        for fight in game.state.volley
        if spare(game, defender, fight)
        and (holds_back_odds(game, fight) or combat.final_column(game, fight) is not None)
    ]
    return sorted(fights, key=lambda fight: -_strength(game, fight))


def serious_attacks(game: KareliaRules) -> list[Fight]:
    """Those that are no feint: any on a star, then any by several units with none stronger to come."""
    fights = [fight for fight in open_to_defence(game) if _is_dangerous(game, fight)]
    on_stars = [fight for fight in fights if fight.hex in game.ground.stars]
    in_force = [fight for fight in fights if fight not in on_stars and len(fight.units) > 1]
    may_go_on = game.phase.id == "movement" or (game.phase.id == "combat" and not game.state.ended)
    to_come = combat.generate_attacks(game) if in_force and may_go_on else ()
    threat = max((_strength(game, fight) for fight in to_come if _is_dangerous(game, fight)), default=0)
    return on_stars + [fight for fight in in_force if _strength(game, fight) >= threat]


def useful_defence(game: KareliaRules, fights: Iterable[Fight]) -> tuple[Fight, int] | None:
    """The fewest points that do the most against the first of these attacks that points would change."""
    for fight in fights:
        most = spare(game, game.enemy(game.phase.side), fight)
        columns = [combat.final_column(game, fight, -count) for count in range(most + 1)]
        if count := columns.index(columns[-1]):
            return fight, count
    return None


def _strength(game: KareliaRules, fight: Fight) -> Fraction:
    return sum((game.strength(id, "attack") for id in fight.units), Fraction())


def _is_dangerous(game: KareliaRules, fight: Fight) -> bool:
    column = combat.final_column(game, fight)
    return column is not None and game.combat_table.ratios[column] >= DANGEROUS_ODDS
