"""The rules that a match is played under, and judging signed turns by them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct

from pbem.engine.attachments import Attachments
from pbem.engine.editions import Edition, spell
from pbem.engine.game import BIDDERS, UNNAMED_PLAYERS, Game
from pbem.engine.nodes import Chance, Decision, Event, Over, Roll
from pbem.engine.orders import BadOrder
from pbem.engine.pack import Pack
from pbem.engine.position import Position
from pbem.errors import PbemError
from pbem.match.sealing import SealReader
from pbem.match.stored import Scene
from pbem.protocol.chain import cup_of
from pbem.protocol.faults import BadFile, Foul
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import (
    MOST_ROLLS,
    Answer,
    Asked,
    Cards,
    KeeperAnswer,
    Result,
    Rolled,
    Seat,
    Standing,
    Step,
    Terms,
    Turn,
    other,
)
from pbem.rules import CannotJudge, rules_system

LARGEST_PACK = 6 * 2**20
"""As JSON. It is judged before it is decoded, since a byte can become fifty."""


class Beat(Struct, frozen=True):
    """One order, or one set of dice, and what came of it."""

    events: tuple[Event, ...]
    step: Step | None = None
    rolls: tuple[tuple[Roll, Rolled], ...] = ()


Watcher = Callable[[Beat, Game[Any]], None]
"""Called after each beat, with the game as it then stands."""


class MatchRules:
    def __init__(
        self, terms: Terms, attachments: Attachments | None = None, players: Sequence[str] = UNNAMED_PLAYERS
    ) -> None:
        self.terms = terms
        self._players = players
        self._attachments = attachments or Attachments()
        self._games: dict[int, Game[Any]] = {}

    @cached_property
    def pack(self) -> Pack:
        if len(self.terms.pack) > LARGEST_PACK:
            raise BadFile(
                f"The game in the invitation is larger than {LARGEST_PACK // 2**20} MB.",
                "Play with a smaller pack.",
                reason="too-large",
            )
        try:
            return msgspec.json.decode(self.terms.pack, type=Pack)
        except (msgspec.DecodeError, RecursionError) as error:
            raise BadFile(
                f"The game in the invitation cannot be read ({str(error)[:200]}).",
                "Upgrade pbem, or ask for a new invitation.",
                reason="malformed",
            ) from error

    @property
    def side_names(self) -> list[str]:
        """By seat, as the terms give them; where bids do, the players' own."""
        return list(map(self.pack.side_name, self.terms.sides) if self.terms.sides else self._players)

    def new_game(self, revision: int | None) -> Game[Any]:
        """A game with no state yet, under that revision of the rules or else the latest."""
        system = rules_system(self.pack.system, revision)
        if self.terms.sides is None:
            from pbem.engine.bidding import with_bids

            system = with_bids(system)
        edition = Edition(revision or system.revision, is_format_1=self.terms.format == 1)
        with own_faults("the terms"):
            game = system(self.pack, self.terms.scenario, self.terms.options, edition)
        game.attachments, game.players = self._attachments, self._players
        return game

    def game_at(self, standing: Standing, revision: int) -> Game[Any]:
        """The game at a position. There is one for each revision, so this moves any that was given before."""
        game = self._games.get(revision)
        if game is None or not hasattr(game, "state") or game.save() != standing.state.encode():
            game = self._games[revision] = game or self.new_game(revision)
            with own_faults("the position"):
                game.restore(standing.state.encode())
        return game

    def start(self) -> tuple[Game[Any], tuple[Event, ...]]:
        game = self._games[self.terms.revision] = self.new_game(self.terms.revision)
        with own_faults("the set-up"):
            return game, game.start(self.terms.sides or BIDDERS)

    def labels(self, standing: Standing, revision: int) -> dict[str, str]:
        """The words for each roll that a position asks for, by what is signed for it."""
        try:
            with own_faults("the position"):
                game = self.game_at(standing, revision)
                node = game.node()
        except CannotJudge:
            return {}
        return (
            {game.signed_label(roll): roll.label for roll in node.rolls} if isinstance(node, Chance) else {}
        )

    def judge(self, ledger: Ledger, seat: Seat, turn: Turn, watch: Watcher | None = None) -> list[Event]:
        """Replay a turn that the protocol has passed, from the ledger before it. Raises `Foul`."""
        game = self.game_at(ledger.standing, ledger.revision)
        if not (turn.dice or turn.steps or (turn.cards and turn.cards.facts) or turn.asked is not None):
            raise Foul("malformed", f"Turn {turn.sequence} holds no order and no dice.")
        events: list[Event] = []
        for beat in _replay(game, ledger, seat, turn):
            events += beat.events
            if watch:
                watch(beat, game)
        needed = asked_by(game) if isinstance(game.node(), Chance) else None
        if turn.asked != needed:
            raise Foul("false-dice", f"Turn {turn.sequence} does not ask for the rolls that its orders need.")
        if turn.end != standing_of(game, seat if turn.keeper_draw else other(seat)):
            raise Foul(
                "false-position",
                f"Turn {turn.sequence} ends in a position that its orders do not give"
                f"{_difference(game, turn.end)}.",
            )
        return events


def run_draw(game: Game[Any], ledger: Ledger, answer: Answer | KeeperAnswer | None) -> Iterator[Beat]:
    """Roll the open draw, on through further chance and forced steps to the first live decision."""
    cup = cup_of(ledger, answer)
    thrown = 0
    while cup and isinstance(node := game.node(), Chance):
        thrown += sum(roll.dice for roll in node.rolls) or 1
        if thrown > MOST_ROLLS:
            raise Foul("too-large", f"The draw has more than {MOST_ROLLS:,} dice.")
        rolled = [
            Rolled(game.signed_label(roll), roll.faces, cup.roll(roll.dice, roll.faces))
            for roll in node.rolls
        ]
        with own_faults("the dice"):
            events = game.roll([roll.shown for roll in rolled])
        yield Beat(events, rolls=tuple(zip(node.rolls, rolled, strict=True)))


def events_of_cards(game: Game[Any], cards: Cards | None) -> tuple[Event, ...]:
    if cards is None:
        return ()

    from pbem.match.card_events import card_events

    return card_events(game, cards.facts)


def asked_by(game: Game[Any]) -> tuple[Asked, ...]:
    node = game.node()
    return (
        tuple(Asked(game.signed_label(r), r.dice, r.faces) for r in node.rolls)
        if isinstance(node, Chance)
        else ()
    )


def standing_of(game: Game[Any], at_chance: Seat) -> Standing:
    """The game as the protocol sees it. When dice are needed, `at_chance` writes next."""
    state, node = game.save().decode(), game.node()
    if isinstance(node, Over):
        reason = spell(node.key) if node.key else node.reason
        return Standing(state, None, Result(seat_of(game, node.winner) if node.winner else None, reason))
    return Standing(state, seat_of(game, node.side) if isinstance(node, Decision) else at_chance)


def seat_of(game: Game[Any], side: str) -> Seat:
    return 1 if game.state.seats.index(side) else 0


def scene_of(game: Game[Any]) -> Scene:
    position, node = game.position(), game.node()
    prompt = node.prompt if isinstance(node, Decision) else ""
    result = node.reason if isinstance(node, Over) else ""
    return Scene(tuple(game.state.seats), position.turn, position.phase, prompt, result)


def changes(before: Position, after: Position) -> list[str]:
    """How two positions differ, for a person to read."""
    was = {piece.unit: piece for piece in before.pieces}
    found = [
        f"{piece.unit} is in {piece.place}, not {old.place}"
        if old.place != piece.place
        else f"{piece.unit} has {piece.losses} lost and markers [{', '.join(piece.marks)}], "
        f"not {old.losses} and [{', '.join(old.marks)}]"
        for piece in after.pieces
        if (old := was.get(piece.unit)) and old != piece
    ]
    old_facts = {"Turn": before.turn, "Phase": before.phase, **before.tracks, **before.facts}
    new_facts = {"Turn": after.turn, "Phase": after.phase, **after.tracks, **after.facts}
    found += [f"{k} is {v}, not {old_facts.get(k)}" for k, v in new_facts.items() if old_facts.get(k) != v]
    return found


@contextmanager
def own_faults(what: str) -> Iterator[None]:
    """If the rules trip over something from outside, that proves no cheating, and must not pass."""
    try:
        yield
    except PbemError:
        raise
    except Exception as error:
        raise CannotJudge(
            f"Cannot judge: pbem's rules could not make sense of {what} "
            f"({type(error).__name__}: {error!s:.200}).",
            "Nothing was changed. Upgrade pbem; if that does not help, report this with the file.",
        ) from error


def _replay(game: Game[Any], ledger: Ledger, seat: Seat, turn: Turn) -> Iterator[Beat]:
    rolled: list[Rolled] = []
    for beat in run_draw(game, ledger, turn.dice):
        rolled += (shown for _, shown in beat.rolls)
        yield beat
    if tuple(rolled) != turn.rolled:
        raise Foul("false-dice", f"Turn {turn.sequence} lists other rolls than the rules call for.")
    if turn.cards:
        yield Beat(events_of_cards(game, turn.cards))
    for number, step in enumerate(turn.steps, 1):
        node = game.node()
        if isinstance(node, Decision) and seat_of(game, node.side) != seat:
            raise Foul("out-of-turn", f"{_name(turn, number)} is the other side's decision.", step=number)
        seals = SealReader(step)
        try:
            applied = game.order(step.order, seals)
            seals.check_all_used()
        except BadOrder as error:
            message = f"{_name(turn, number)} is illegal. {error.message.rstrip('.')}."
            raise Foul("illegal-order", message, step=number, rule=error.rule) from error
        except Exception:
            with own_faults(f"order {number}"):
                raise
        if applied.order != step.order and not game.edition.is_format_1:
            message = (
                f"{_name(turn, number)} is not written out in full, which would be {applied.order[:120]!r}."
            )
            raise Foul("illegal-order", message, step=number)
        yield Beat(applied.events + events_of_cards(game, step.cards), step)


def _name(turn: Turn, number: int) -> str:
    return f"Turn {turn.sequence}, order {number} ({turn.steps[number - 1].order[:120]!r})"


def _difference(game: Game[Any], claimed: Standing) -> str:
    """Moves the game, which the caller is about to give up."""
    true = game.position()
    try:
        with own_faults("the position"):
            game.restore(claimed.state.encode())
            found = changes(true, game.position())
    except PbemError:
        return ""
    return f": in it {'; '.join(found[:5])}" if found else ""
