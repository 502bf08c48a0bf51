"""The odds of an attack that is written as its order would be, and the lines that tell of them."""

from msgspec.structs import replace

from pbem.engine.odds import Odds, show_outcomes
from pbem.engine.orders import Illegal, fold, split_clauses
from pbem.engine.tabletop.geometry import bearing
from pbem.rules.ostfront.assault import check_assault
from pbem.rules.ostfront.assault_odds import assault_odds
from pbem.rules.ostfront.commands import CLAUSE_WORDS, Command, parse_command, target_named
from pbem.rules.ostfront.legality import check_move, route_of
from pbem.rules.ostfront.modifiers import explain
from pbem.rules.ostfront.shot_odds import shot_odds
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import TABLE, Troop
from pbem.rules.ostfront.wording import count_of

_ATTACKS = ("fire", "advance", "reverse", "dismount", "assault")


def work_out_odds(skirmish: Skirmish, text: str) -> Odds:
    """Without a verb it is a Fire order. Either side's unit may be the attacker, whoever has the die."""
    word, _, rest = text.strip().partition(" ")
    verb, rest = (fold(word), rest) if fold(word) in _ATTACKS else ("fire", text)
    side = skirmish.find(split_clauses(rest, *CLAUSE_WORDS)[0], "").side
    command = parse_command(skirmish, side, verb, rest)
    attacker = _as_it_attacks(skirmish, command)
    target = target_named(skirmish, attacker, command.target) if command.target else None
    if target is None or attacker.where != TABLE or target.where != TABLE:
        raise Illegal("6.1", "name a firer and a target that are both on the table", "For example: S2 at A3")
    if verb != "assault":
        return replace(shot_odds(skirmish, attacker, target, command.mode), verb=verb)
    check_assault(skirmish, attacker, target, command.corners, command.stop)
    return replace(assault_odds(skirmish, command), verb=verb)


def _as_it_attacks(skirmish: Skirmish, command: Command) -> Troop:
    """The unit, at the end of any move that comes before its shot."""
    if command.verb in ("fire", "assault"):
        return command.troop
    check_move(skirmish, command, aimed=False)
    mover, path = route_of(skirmish, command)
    if len(path) > 1 and command.verb != "reverse":
        mover.facing = bearing(*path[-2:])
    facing = mover.facing if command.facing is None else command.facing
    return replace(mover, where=TABLE, at=path[-1], facing=facing)


def word_odds(odds: Odds) -> list[str]:
    """The first note says who attacks whom, or why it cannot."""
    heading, *notes = odds.notes
    if not odds.attackers:
        return [heading]
    details = _word_shots(odds) if odds.attackers[0].weapon else _word_blows(odds)
    likely = [outcome for outcome in odds.outcomes if 200 * outcome.chance > 1]
    return [heading, *details, *notes, *show_outcomes(likely)]


def _word_shots(odds: Odds) -> list[str]:
    lines = []
    for shots, hits, damages in zip(odds.attackers, odds.stages[::2], odds.stages[1::2], strict=True):
        reasons = [(each.cause, each.amount) for each in odds.modifiers if each.weapon == shots.weapon]
        lines.append(
            f"{count_of(int(shots.value), f'{shots.weapon} shot')}: each hits with {hits.chance}"
            f"{explain(reasons)}, and a hit damages with {damages.chance}."
        )
    return lines


def _word_blows(odds: Odds) -> list[str]:
    lines = []
    for dice, stage in zip((*odds.attackers, *odds.defenders), odds.stages, strict=False):
        thrown = count_of(int(dice.value), "die", "dice")
        lines.append(f"{dice.unit} rolls {thrown}: {stage.result} with {stage.chance}.")
    return lines
