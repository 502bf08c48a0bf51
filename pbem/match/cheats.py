"""Files that modified software might send, for the demo to catch. None is journalled or sent."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from pbem.engine.game import Game
from pbem.engine.orders import BadOrder
from pbem.match.draft import Draft
from pbem.match.filing import file_of
from pbem.match.match import Match
from pbem.match.rules import run_draw
from pbem.match.sealing import SealReader
from pbem.protocol.armour import armour, unarmour
from pbem.protocol.envelope import bundle_file
from pbem.protocol.formats import stamped
from pbem.protocol.messages import Step, Turn
from pbem.protocol.signed import Signed

Cheat = tuple[str, str]
"""What the cheat does, in words that follow their name, and the file."""


def illegal_move(match: Match, honest: Turn) -> Cheat | None:
    """The turn, with one move swapped for a move that breaks a numbered rule."""
    ledger = match.ledger
    game = match.rules.game_at(ledger.standing, ledger.revision)
    list(run_draw(game, ledger, honest.dice))
    for number, step in enumerate(honest.steps):
        before = game.save()
        events = game.order(step.order, SealReader(step)).events
        if move := next((event for event in events if event.kind == "move" and event.units), None):
            after = game.save()
            for order in _long_moves(game, before, step.order, move.units, move.path):
                if _breaks_a_rule(game, before, order):
                    turn = replace(honest, steps=(*honest.steps[:number], Step(order)))
                    return f"slips in the order `{order[:80]}`, and signs the turn", _file(match, turn)
            game.restore(after)
    return None


def false_die(match: Match, honest: Turn) -> Cheat | None:
    """The turn, with its first roll reported as another."""
    if not honest.rolled or (roll := honest.rolled[0]).faces == 1:
        return None
    face = 1 if roll.shown[0] == roll.faces else roll.faces
    rolled = (replace(roll, shown=(face, *roll.shown[1:])), *honest.rolled[1:])
    turn = replace(
        honest,
        answer=honest.answer and replace(honest.answer, rolled=rolled),
        keeper_answer=honest.keeper_answer and replace(honest.keeper_answer, rolled=rolled),
    )
    return f"reports a {roll.shown[0]} as a {face}, and signs the turn", _file(match, turn)


def altered_file(match: Match, honest: Turn) -> Cheat | None:
    """The turn, with one bit changed and the checksum put right."""
    data = bytearray(unarmour(_file(match, honest)))
    data[-40] ^= 1
    return "sends a turn, and someone changes one bit of it on the way", armour(bytes(data))


def honest_turn(match: Match) -> Turn:
    draft = Draft(match)
    draft.play_auto()
    return stamped(draft.turn(), match.ledger.format)


def _long_moves(
    game: Game[Any], state: bytes, order: str, units: tuple[str, ...], path: tuple[str, ...]
) -> Iterator[str]:
    """The same order, but to where another unit stands."""
    game.restore(state)
    places = dict.fromkeys(p.place for p in game.position().pieces if p.place not in game.pack.boxes)
    for place in list(places)[:: max(1, len(places) // 8)]:
        with suppress(BadOrder):
            game.restore(state)
            yield game.drag(units, [place])
        if path and path[-1] in order:
            yield place.join(order.rsplit(path[-1], 1))


def _breaks_a_rule(game: Game[Any], state: bytes, order: str) -> bool:
    game.restore(state)
    try:
        game.order(order, SealReader(Step(order)))
    except BadOrder as error:
        return bool(error.rule)
    return False


def _file(match: Match, turn: Turn) -> str:
    """With the rest of the sitting, if there is one."""
    signed = Signed.write(match.home.secret, match.header.match, turn)
    if match.held:
        return bundle_file([*map(match.signed, match.held), signed], match.ledger.keys)
    return file_of(signed, match.ledger)
