"""The board of a match."""

from collections.abc import Sequence
from typing import Any

from pbem.app import playing
from pbem.app.board.board import Board, Chapter, Waiting, Watcher
from pbem.app.own_module import picture_folders_of
from pbem.app.status import status_of
from pbem.engine.game import Game
from pbem.engine.nodes import Event
from pbem.match.match import Match
from pbem.match.own_seals import own_secrets
from pbem.match.rules import run_draw
from pbem.match.sealing import SealReader
from pbem.protocol.faults import Foul
from pbem.protocol.messages import Turn
from pbem.rules import CannotJudge

_OPENING = "Both players signed these terms."
_CHECKED = "Verified: the signature, the dice, and every order against the rules."
_DECLARED = "Verified: the signature, the dice, and every order but those marked as declared."
_RULED = "An amendment that carries out the referee's ruling."
_AGREED = "Both players signed this change."
_SETTLED = "Signed and settled. This pbem cannot check its orders again."
_DRAFT = "Any dice here are verified and final. Orders here are not signed yet."


class MatchBoard(Board):
    def __init__(self, match: Match) -> None:
        self._match = match
        self._invitation = match.header.invitation
        self.picture_folders = picture_folders_of(match)

    def go_on_with(self, match: Match) -> None:
        """Use this opening of the same match, and keep the rules that are already loaded."""
        match.rules = self._match.rules
        self._match = match

    def is_of(self, match: Match) -> bool:
        return match.header.invitation == self._invitation

    def game(self) -> Game[Any]:
        return self._match.game()

    def side(self) -> str:
        return status_of(self._match).side

    def secrets(self) -> dict[str, str]:
        return own_secrets(self._match)

    def waiting(self) -> tuple[Waiting, str]:
        status = status_of(self._match)
        opponent = status.opponent.name
        if status.over:
            return "over", status.result or ""
        if status.to_move == "opponent":
            return "opponent", f"It is {opponent}'s move."
        if status.needs_dice and status.keeper:
            return "roll", "Dice are needed. Rolling makes your orders so far final."
        if status.needs_dice:
            return "send", f"Dice are needed. Send your turn, and they come with {opponent}'s reply."
        if status.ready_to_send:
            return "send", f"Your turn is done. Send it to {opponent}."
        return "orders", ""

    def orders(self) -> list[str]:
        draft = self._match.draft if self._match.is_my_move else None
        return [draft.steps[index].order for index in draft.given] if draft else []

    def recent(self) -> Sequence[Event]:
        draft = self._match.draft if self._match.is_my_move else None
        return draft.events if draft and draft.given else ()

    def order(self, text: str) -> Sequence[Event]:
        return playing.play_order(self._match, text).events

    def undo(self) -> None:
        playing.undo(self._match)

    def roll(self) -> None:
        from pbem.app.rolling import get_dice

        get_dice(self._match)

    def chapters(self) -> list[Chapter]:
        match = self._match
        header, chapters = match.header, [Chapter("The opening")]
        for entry in match.journal.shelf("chain", 1):
            author = header.me if entry.seat == match.seat else header.opponent
            comment = match.signed(entry.hash).message.comment
            chapters.append(Chapter(f"Turn file {entry.sequence}, from {author.name}", comment))
        draft = match.draft if match.is_my_move else None
        return [*chapters, Chapter("Your turn so far")] if draft and draft.events else chapters

    def first_news(self) -> int:
        match = self._match
        if self.orders():
            return match.ledger.sequence + 2
        return (match.journal.fact("played", int) or 0) + 1

    def replay(self, chapter: int, watch: Watcher) -> str:
        if chapter == 0:
            game, events = self._match.rules.start()
            watch((), game)
            watch(events, game)
            return _OPENING
        if chapter > self._match.ledger.sequence:
            return self._replay_draft(watch)
        return self._replay_signed(chapter, watch)

    def _replay_signed(self, sequence: int, watch: Watcher) -> str:
        match, rules = self._match, self._match.rules
        entry, *_ = match.journal.shelf("chain", sequence)
        before, after = match.ledger_before(sequence), match.ledger_before(sequence + 1)
        message, events = match.signed(entry.hash).message, match.events(entry)
        watch((), rules.game_at(before.standing, match.ledger.revision))
        if isinstance(message, Turn):
            try:
                rules.judge(before, entry.seat, message, lambda beat, game: watch(beat.events, game))
                return _DECLARED if any(event.declared for event in events) else _CHECKED
            except (CannotJudge, Foul):
                pass  # It is settled, so it is shown as one leap.
        watch(events, rules.game_at(after.standing, match.ledger.revision))
        if after.rulings > before.rulings:
            return _RULED
        return _SETTLED if isinstance(message, Turn) else _AGREED

    def _replay_draft(self, watch: Watcher) -> str:
        ledger, draft = self._match.ledger, self._match.draft
        game = self._match.rules.game_at(ledger.standing, ledger.revision)
        watch((), game)
        if draft:
            for beat in run_draw(game, ledger, draft.dice):
                watch(beat.events, game)
            for step in draft.steps:
                watch(game.order(step.order, SealReader(step)).events, game)
        return _DRAFT
