"""What has happened since the player last gave orders, beat by beat."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pbem.engine.game import Game
from pbem.engine.nodes import Event
from pbem.engine.position import Position
from pbem.match.match import Match
from pbem.match.rules import Beat, events_of_cards, run_draw
from pbem.match.sealing import SealReader
from pbem.protocol.faults import Foul
from pbem.protocol.messages import Turn
from pbem.rules import CannotJudge


@dataclass
class Story:
    start: Position
    beats: list[tuple[Beat, Position]] = field(default_factory=list)
    """Each order, set of dice or amendment, and the position after it. The last is that of `Match.game`."""
    comments: list[tuple[str, str]] = field(default_factory=list)
    """The author's name and the words of each turn that came with any."""

    @property
    def happenings(self) -> list[tuple[tuple[Event, ...], Position]]:
        return [(beat.events, position) for beat, position in self.beats]

    def add(self, beat: Beat, game: Game[Any]) -> None:
        self.beats.append((beat, game.position()))


def story_of(match: Match) -> Story:
    """From the end of the player's last turn with orders of their own, through to their draft."""
    rules, revision = match.rules, match.ledger.revision
    ledger = match.ledger_before(_last_played(match) + 1)
    story = Story(rules.game_at(ledger.standing, revision).position())
    for entry in match.journal.shelf("chain", ledger.sequence + 1):
        message, after = match.signed(entry.hash).message, match.ledger_before(entry.sequence + 1)
        told = len(story.beats)
        if isinstance(message, Turn) and message.comment and entry.seat != match.seat:
            story.comments.append((match.names[entry.seat], message.comment))
        try:
            if isinstance(message, Turn):
                rules.judge(ledger, entry.seat, message, story.add)
        except (CannotJudge, Foul):  # It is settled, so it is shown as one leap.
            del story.beats[told:]
        if len(story.beats) == told:
            story.add(Beat(match.events(entry)), rules.game_at(after.standing, revision))
        ledger = after
    if draft := match.draft:
        game = rules.game_at(ledger.standing, revision)
        for beat in run_draw(game, ledger, draft.dice):
            story.add(beat, game)
        if draft.replies:
            story.add(Beat(events_of_cards(game, draft.replies)), game)
        for step in draft.steps:
            events = game.order(step.order, SealReader(step)).events + events_of_cards(game, step.cards)
            story.add(Beat(events, step), game)
    return story


def positions_before_orders(match: Match) -> Iterator[Position]:
    """The position before each order that the player has in the draft, the latest first."""
    draft, ledger = match.draft, match.ledger
    if draft is None or not draft.given:
        return
    game = match.rules.new_game(ledger.revision)
    game.restore(ledger.standing.state.encode())
    list(run_draw(game, ledger, draft.dice))
    positions, given = [], set(draft.given)
    for number, step in enumerate(draft.steps):
        if number in given:
            positions.append(game.position())
        game.order(step.order, SealReader(step))
    yield from reversed(positions)


def _last_played(match: Match) -> int:
    played, own = match.journal.fact("played", int), match.journal.last(match.seat)
    if match.is_live or own is None:
        return played or 0
    return own.sequence  # A rebuilt match cannot tell a person's turns from automatic answers.
