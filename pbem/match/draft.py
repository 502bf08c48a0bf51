"""Writing a turn: orders go into a draft, which can be undone until it is signed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pbem.engine.game import Game
from pbem.engine.hand import Hand
from pbem.engine.nodes import Applied, Chance, Decision, Event
from pbem.engine.orders import Illegal
from pbem.errors import PbemError
from pbem.match.filing import extend_chain, link_for, sign
from pbem.match.match import Match, basis
from pbem.match.own_seals import OwnSeals
from pbem.match.pending import pending_notes
from pbem.match.referee import asked_by, run_draw, scene_of, seat_of, standing_of
from pbem.match.sealing import SealReader, SealWriter
from pbem.match.stored import SavedDraft
from pbem.next_steps import Action
from pbem.protocol.chain import after_turn
from pbem.protocol.faults import Foul
from pbem.protocol.messages import MOST_STEPS, Answer, Draw, Opening, Rolled, Step, Turn, other
from pbem.protocol.sealed import write_memo
from pbem.protocol.signed import Signed


class Draft:
    """The turn being written. It begins with the dice of the opponent's draw, if one is open."""

    game: Game[Any]
    answer: Answer | None
    steps: list[Step]
    events: list[Event]

    def __init__(self, match: Match) -> None:
        self._match = match
        self._ledger = match.ledger
        saved = match.draft
        self._sealed = OwnSeals(match, self._ledger, saved)
        if saved is None:
            self._given: list[int] = []
            self._rewind()
            self._give_automatic_orders()
        else:
            self.game = match.referee.game_at(saved.end, self._ledger.revision)
            self.answer, self.steps, self.events = saved.answer, list(saved.steps), list(saved.events)
            self._given = list(saved.given)

    @property
    def is_finished(self) -> bool:
        """Whether it must be sent before the player can give another order."""
        node = self.game.node()
        return not isinstance(node, Decision) or seat_of(self.game, node.side) != self._match.seat

    @property
    def is_empty(self) -> bool:
        """Whether it has neither an order nor dice to show."""
        return not (self.steps or self.answer)

    @property
    def orders(self) -> list[str]:
        """The orders that the player has given."""
        return [self.steps[index].order for index in self._given]

    def order(self, text: str, attachment: bytes = b"") -> Applied:
        """Add an order, or raise `BadOrder`. The events include those of any automatic orders that follow."""
        if self.is_finished:
            raise Illegal("", f"your turn has ended: {self._why_finished()}", Action.SEND("Send it."))
        first_step, first_event = len(self.steps), len(self.events)
        self._obey(text, attachment)
        self._given.append(first_step)
        self._give_automatic_orders()
        return Applied(self.steps[first_step].order, tuple(self.events[first_event:]))

    def hand(self) -> Hand:
        """The player's own secrets, to look at."""
        return self._seal_writer()

    def play_auto(self) -> None:
        """Let the built-in player go on until the turn must be sent."""
        while not self.is_finished:
            self.order(self.game.suggest(self._seal_writer()))

    def undo(self, count: int) -> list[str]:
        """Take back the last orders, and say which they were. Dice are never taken back."""
        undone = self.orders[-count:]
        if undone:
            kept = self.steps[: self._given[-len(undone)]]
            del self._given[-len(undone) :]
            self._rewind()
            for step in kept:
                self.events += self.game.order(step.order, SealReader(step)).events
                self.steps.append(step)
        return undone

    def save(self) -> None:
        end = standing_of(self.game, other(self._match.seat))
        parts = (tuple(self.steps), tuple(self._given), self._new_secrets(), tuple(self.events))
        draft = SavedDraft(basis(self._ledger), self.answer, *parts, end, scene_of(self.game))
        self._match.journal.set_fact("draft", draft)

    def turn(self, comment: str = "") -> Turn:
        ledger, asked = self._ledger, asked_by(self.game)
        needs_dice = isinstance(self.game.node(), Chance)
        return Turn(
            sequence=ledger.sequence + 1,
            previous=ledger.head,
            end=standing_of(self.game, other(self._match.seat)),
            answer=self.answer,
            steps=tuple(self.steps),
            draw=Draw(link_for(self._match, ledger, ledger.draws + 1), asked) if needs_dice else None,
            memo=write_memo(self._match.home.secret, self._new_secrets()),
            comment=comment,
        )

    def _rewind(self) -> None:
        ledger = self._ledger
        self.game = self._match.referee.game_at(ledger.standing, ledger.revision)
        self.answer, self.steps, self.events = None, [], []
        if ledger.open:
            link = link_for(self._match, ledger, ledger.open.number)
            rolled: list[Rolled] = []
            for beat in run_draw(self.game, ledger, link):
                rolled += (shown for _, shown in beat.rolls)
                self.events += beat.events
            self.answer = Answer(link, tuple(rolled))

    def _obey(self, text: str, attachment: bytes = b"") -> None:
        if len(self.steps) >= MOST_STEPS:
            raise Illegal(
                "", f"a turn holds at most {MOST_STEPS:,} orders", Action.SEND_NOW("Send it as it is.")
            )
        writer = self._seal_writer(attachment)
        applied = self.game.order(text, writer)
        step = writer.step(applied.order)
        self._sealed.drafted |= {step.seals[item].hex(): opening for item, opening in writer.seals.items()}
        self.steps.append(step)
        self.events += applied.events

    def _give_automatic_orders(self) -> None:
        while not self.is_finished and (order := self.game.automatic(self._seal_writer())):
            self._obey(order)

    def _seal_writer(self, attachment: bytes = b"") -> SealWriter:
        author = self._ledger.keys[self._match.seat].signing
        return SealWriter(self._ledger.match, author, self._sealed.after(self.steps), attachment)

    def _new_secrets(self) -> dict[str, Opening]:
        return {
            seal.hex(): self._sealed.drafted[seal.hex()]
            for step in self.steps
            for seal in step.seals.values()
        }

    def _why_finished(self) -> str:
        node = self.game.node()
        if isinstance(node, Decision):
            return f"the next decision is {self.game.pack.side_name(node.side)}'s"
        return "dice are needed before any further order" if isinstance(node, Chance) else "the game is over"


@contextmanager
def drafting(match: Match) -> Iterator[Draft]:
    """Work on the draft. It is saved only if the block ends without an error."""
    with match.changing():
        check_my_move(match)
        draft = Draft(match)
        yield draft
        draft.save()


def check_my_move(match: Match) -> None:
    match.check_not_over()
    if match.ledger.standing.holder != match.seat:
        raise PbemError(
            f"It is {match.header.opponent.name}'s move.",
            Action.SEND("Send what waits.")
            if match.journal.outbox()
            else Action.RECEIVE("When their file comes, take it in."),
            reason="not-your-move",
        )


def sign_turn(match: Match, comment: str = "", *, unfinished: bool = False) -> None:
    """Sign the draft into the outbox. An unfinished one shows the opponent the turn so far."""
    with match.changing():
        check_my_move(match)
        if pending_notes(match).awaits_void:
            raise PbemError("You have asked to void your last turn.", "Wait for your opponent's answer.")
        draft = Draft(match)
        may_go_unfinished = unfinished and not draft.is_empty
        if not (draft.is_finished or may_go_unfinished):
            raise PbemError(
                f"Your turn is not finished. {scene_of(draft.game).prompt}",
                Action.PLAY("Go on,") + Action.SEND_NOW("or send it as it is."),
                reason="unfinished",
            )
        before = match.ledger
        signed = Signed(sign(match, draft.turn(comment)).data)
        turn = signed.message
        assert isinstance(turn, Turn)
        try:  # Nothing leaves that the opponent's pbem would refuse.
            after = after_turn(before, signed, turn)
            events = match.referee.judge(before, match.seat, turn)
        except Foul as foul:
            raise PbemError(
                f"The draft does not pass pbem's own check, so it was not signed. {foul.message}",
                Action.UNDO("Take orders back,") + "and report this as a fault in pbem.",
            ) from foul
        extend_chain(match, signed, match.seat, after, events, send=True)
        if draft.orders:
            match.journal.set_fact("played", turn.sequence)


def sign_if_ready(match: Match, comment: str = "", *, now: bool = False) -> bool:
    """Sign the turn if the player has finished it and no note is pending, or with `now` as it is."""
    with match.changing():
        if not match.is_my_move:
            return False
        draft = Draft(match)
        if now:
            should_sign = draft.is_finished or not draft.is_empty
        elif match.journal.outbox():  # The player may mean only to send what waits.
            should_sign = not pending_notes(match).any and _finish(draft)
        else:
            _check_nothing_pending(match, draft)
            # Orders that leave the turn unfinished go on to `sign_turn`, which says what they lack.
            should_sign = _finish(draft) or bool(draft.orders)
        if should_sign:
            sign_turn(match, comment, unfinished=now)
        return should_sign


def _finish(draft: Draft) -> bool:
    """End the turn for a player who has given all but its closing order. Says whether it is finished."""
    if not draft.is_finished and draft.orders and (closing := draft.game.closing_order()):
        draft.order(closing)
        draft.save()
    return draft.is_finished


def _check_nothing_pending(match: Match, draft: Draft) -> None:
    pending = pending_notes(match)
    declines_by_playing_on = pending.offered and draft.orders
    if pending.any and not declines_by_playing_on:
        raise PbemError(
            "A proposal or a refusal is open, and signing your turn would end it.",
            Action.STATUS("See how to settle it,") + Action.SEND_NOW("or play on regardless."),
            reason="open-matter",
        )


def answer_unattended(match: Match) -> bool:
    """Sign the turn if it needs no person: no order of theirs, no declared step, no pending note."""
    with match.changing():
        if not match.is_my_move or not match.is_live or pending_notes(match).any:
            return False
        if any(event.declared for entry in match.unanswered() for event in match.events(entry)):
            return False
        draft = Draft(match)
        if not draft.is_finished or draft.orders:
            return False
        sign_turn(match)
        return True
