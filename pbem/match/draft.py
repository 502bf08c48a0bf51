"""Writing a turn: orders go into a draft, which can be undone until it is signed."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from pbem.engine.enclosure import Awaited, Enclosure
from pbem.engine.game import Game
from pbem.engine.nodes import Applied, Chance, Decision, Event
from pbem.engine.orders import Illegal
from pbem.errors import PbemError
from pbem.match.filing import extend_chain, follow_cards, link_for, sign
from pbem.match.match import Match, basis
from pbem.match.own_seals import OwnSeals
from pbem.match.pending import pending_notes
from pbem.match.rules import asked_by, events_of_cards, run_draw, scene_of, seat_of, standing_of
from pbem.match.sealing import SealReader, SealWriter
from pbem.match.stored import SavedDraft
from pbem.next_steps import Action
from pbem.protocol.chain import after_turn
from pbem.protocol.faults import Foul
from pbem.protocol.messages import (
    LONGEST_TEXT,
    MOST_STEPS,
    Answer,
    Cards,
    Draw,
    KeeperAnswer,
    KeeperDraw,
    Opening,
    Rolled,
    Step,
    Turn,
    other,
)
from pbem.protocol.sealed import write_memo
from pbem.protocol.signed import Signed

if TYPE_CHECKING:
    from pbem.protocol.cards.table import Table

GET_DICE = Action.ROLL("Get the dice from the keeper.")


class Draft:
    """The turn being written. It begins with the dice of the open draw, if there is one."""

    game: Game[Any]
    dice: Answer | KeeperAnswer | None
    replies: Cards | None
    """The cards that the dice pick, and the shuffles and shares that the player owes."""
    steps: list[Step]
    events: list[Event]

    def __init__(self, match: Match) -> None:
        if match.awaits_keeper:
            raise PbemError("Your last orders wait for their dice.", GET_DICE, reason="needs-dice")
        self._match = match
        self.labels: dict[str, str] = {}
        """The words for each roll that it has just thrown, by what is signed for it."""
        self._ledger = match.ledger
        saved = match.draft
        self._sealed = OwnSeals(match, self._ledger, saved)
        self._card_table: Table | None = None
        self.replies = saved.replies if saved else None
        self._remarks = list(saved.remarks) if saved else []
        if saved is None:
            self._given: list[int] = []
            self._rewind()
            self._give_automatic_orders()
        else:
            self.game = match.rules.game_at(saved.end, self._ledger.revision)
            self.dice, self.steps, self.events = saved.dice, list(saved.steps), list(saved.events)
            self._given = list(saved.given)

    @property
    def is_finished(self) -> bool:
        """Whether it must be sent before the player can give another order."""
        node = self.game.node()
        return not isinstance(node, Decision) or seat_of(self.game, node.side) != self._match.seat

    @property
    def needs_dice(self) -> bool:
        """A draw that only waits for the opponent's cards needs none, and a keeper is no help with it."""
        node = self.game.node()
        return isinstance(node, Chance) and bool(node.rolls or self._cards_await() != "opponent")

    @property
    def is_empty(self) -> bool:
        """Whether it has no order, no dice and no cards to show."""
        return not (self.steps or self.dice or self.replies)

    @property
    def orders(self) -> list[str]:
        """The orders that the player has given."""
        return [self.steps[index].order for index in self._given]

    def card_table(self) -> "Table":
        from pbem.match.card_draft import table_after

        if self._card_table is None:
            self._card_table = table_after(self._match, self.dice, self.replies, self.steps)
        return self._card_table

    def check_not_finished(self) -> None:
        if self.is_finished:
            if self.needs_dice and self._match.keeper:
                raise Illegal("", "dice are needed before any further order", GET_DICE)
            raise Illegal("", f"your turn has ended: {self._why_finished()}", Action.SEND("Send it."))

    def order(self, text: str, attachment: bytes = b"", cards: Cards | None = None) -> Applied:
        """Add an order, or raise `BadOrder`. The events include those of any automatic orders that follow."""
        self.check_not_finished()
        first_step, first_event = len(self.steps), len(self.events)
        self._obey(text, attachment, cards)
        self._given.append(first_step)
        self._give_automatic_orders()
        return Applied(self.steps[first_step].order, tuple(self.events[first_event:]))

    def remark(self, words: str) -> bool:
        """Keep a line for the turn's comment, if there is room. Undoing the next order takes it back."""
        if len(self._comment(words)) > LONGEST_TEXT:
            return False
        self._remarks.append((len(self._given), words))
        return True

    def change_replies(self, replies: Cards | None) -> None:
        """No order may yet have acted with cards."""
        steps, self.replies = self.steps, replies
        self._rewind()
        self._replay(steps)

    def enclosure(self) -> Enclosure:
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
            self._remarks = [(given, words) for given, words in self._remarks if given < len(self._given)]
            self._rewind()
            self._replay(kept)
        return undone

    def save(self) -> None:
        end = standing_of(self.game, other(self._match.seat))
        parts = (tuple(self.steps), tuple(self._given), self._new_secrets(), tuple(self.events))
        answer, keeper_answer = self._answers()
        draft = SavedDraft(
            basis(self._ledger), answer, *parts, end, scene_of(self.game), keeper_answer, self.needs_dice
        )
        self._match.journal.set_fact(
            "draft", replace(draft, replies=self.replies, remarks=tuple(self._remarks))
        )

    def redo(self, turn: Turn, secrets: dict[str, Opening]) -> None:
        """Give again the orders of the player's own turn, which began where this draft does."""
        self._sealed.drafted |= secrets
        self.replies = turn.cards
        self._rewind()
        self._given = list(range(len(turn.steps)))
        self._replay(turn.steps)

    def turn(self, comment: str = "", *, by_keeper: bool = False) -> Turn:
        """Any dice that it needs are asked of the opponent, or else `by_keeper`."""
        if len(self._comment(comment)) > LONGEST_TEXT:
            fault = f"With your chat from VASSAL, the comment has more than {LONGEST_TEXT:,} characters."
            raise PbemError(fault, "Shorten it.")
        ledger, seat, asked = self._ledger, self._match.seat, asked_by(self.game)
        draw, keeper_draw = None, None
        if self.needs_dice and by_keeper and ledger.appointment:
            keeper_draw = KeeperDraw(self._next_number(), os.urandom(32), asked)
        elif isinstance(self.game.node(), Chance):
            draw = Draw(link_for(self._match, ledger, ledger.draws + 1), asked)
        answer, keeper_answer = self._answers()
        return Turn(
            sequence=ledger.sequence + 1,
            previous=ledger.head,
            end=standing_of(self.game, seat if keeper_draw else other(seat)),
            answer=answer,
            keeper_answer=keeper_answer,
            steps=tuple(self.steps),
            draw=draw,
            keeper_draw=keeper_draw,
            memo=write_memo(self._match.home.secret, self._new_secrets()),
            cards=self.replies,
            comment=self._comment(comment),
        )

    def _comment(self, last: str) -> str:
        return "\n".join(filter(None, (*(words for _, words in self._remarks), last)))

    def _rewind(self) -> None:
        ledger = self._ledger
        self.game = self._match.rules.game_at(ledger.standing, ledger.revision)
        self.dice, self.steps, self.events = None, [], []
        if ledger.open:
            self.dice = Answer(link_for(self._match, ledger, ledger.open.number), ())
        elif receipt := self._match.receipt:
            self.dice = KeeperAnswer(receipt, ())
        rolled: list[Rolled] = []
        for beat in run_draw(self.game, ledger, self.dice):
            rolled += (shown for _, shown in beat.rolls)
            self.labels |= {shown.label: roll.label for roll, shown in beat.rolls}
            self.events += beat.events
        self.dice = self.dice and replace(self.dice, rolled=tuple(rolled))
        self._card_table = None
        if ledger.cards and not self.replies:
            from pbem.match.card_draft import write_replies

            self.replies = write_replies(self._match, self.dice)
        self.events += events_of_cards(self.game, self.replies)

    def _replay(self, steps: Sequence[Step]) -> None:
        for step in steps:
            self.events += self.game.order(step.order, SealReader(step)).events
            self.events += events_of_cards(self.game, step.cards)
            self.steps.append(step)

    def _answers(self) -> tuple[Answer | None, KeeperAnswer | None]:
        return (None, self.dice) if isinstance(self.dice, KeeperAnswer) else (self.dice, None)

    def _next_number(self) -> int:
        """This turn may itself show the receipt before."""
        ledger = self._ledger
        assert ledger.appointment
        draw = ledger.at_keeper
        is_same_keeper = draw is not None and draw.appointment == len(ledger.appointments) - 1
        return ledger.appointment.count + (2 if is_same_keeper else 1)

    def _obey(self, text: str, attachment: bytes = b"", cards: Cards | None = None) -> None:
        if len(self.steps) >= MOST_STEPS:
            raise Illegal(
                "", f"a turn holds at most {MOST_STEPS:,} orders", Action.SEND_NOW("Send it as it is.")
            )
        writer = self._seal_writer(attachment)
        writer.has_cards, writer.cards_await = cards is not None, self._cards_await()
        applied = self.game.order(text, writer)
        step = writer.step(applied.order, cards)
        self._sealed.drafted |= {step.seals[item].hex(): opening for item, opening in writer.seals.items()}
        self.steps.append(step)
        self.events += applied.events + events_of_cards(self.game, cards)
        if cards:
            self._card_table = None

    def _cards_await(self) -> Awaited:
        if not (self._ledger.cards or self._card_table or any(step.cards for step in self.steps)):
            return ""
        table = self.card_table()
        return (
            "dice" if table.waits_for_dice else "opponent" if table.waits_for(other(self._match.seat)) else ""
        )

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
            return f"the next decision is {self.game.side_name(node.side)}'s"
        if not isinstance(node, Chance):
            return "the game is over"
        return "dice are needed before any further order" if node.rolls else "it waits for cards"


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


def sign_turn(
    match: Match,
    comment: str = "",
    *,
    unfinished: bool = False,
    by_keeper: bool = False,
    link_only: bool = False,
) -> None:
    """Sign the draft into the outbox. An unfinished one shows the opponent the turn so far.

    One that asks for dice `by_keeper` is held back with the rest of the sitting.
    """
    with match.changing():
        check_my_move(match)
        if pending_notes(match).awaits_void:
            raise PbemError("You have asked to void your last turn.", "Wait for your opponent's answer.")
        draft = Draft(match)
        may_go_unfinished = (unfinished or link_only) and not draft.is_empty
        if not (draft.is_finished or may_go_unfinished):
            raise PbemError(
                f"Your turn is not finished. {scene_of(draft.game).prompt}",
                Action.PLAY("Go on,") + Action.SEND_NOW("or send it as it is."),
                reason="unfinished",
            )
        before = match.ledger
        written = replace(draft.turn(comment, by_keeper=by_keeper), link_only=link_only)
        signed = Signed(sign(match, written).data)
        turn = signed.message
        assert isinstance(turn, Turn)
        try:  # Nothing leaves that the opponent's pbem would refuse.
            after = follow_cards(match, before, after_turn(before, signed, turn), match.seat, turn)
            events = match.rules.judge(before, match.seat, turn)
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
        if not match.is_my_move or (match.awaits_keeper and match.journal.outbox()):
            return False
        draft = Draft(match)
        if now:
            should_sign = draft.is_finished or not draft.is_empty
        elif match.journal.outbox():  # The player may mean only to send what waits.
            should_sign = not pending_notes(match).any and _finish(match, draft)
        else:
            _check_nothing_pending(match, draft)
            # Orders that leave the turn unfinished go on to `sign_turn`, which says what they lack.
            should_sign = _finish(match, draft) or bool(draft.orders or match.held)
        if should_sign:
            sign_turn(match, comment, unfinished=now)
        return should_sign


def ends_at_dice(match: Match, *, closing: bool = False, now: bool = False) -> bool:
    """Whether the draft needs dice, and may be signed for them. `closing` first ends it, as sending does."""
    with match.changing():
        check_my_move(match)
        draft = Draft(match)
        if not now and (draft.needs_dice or closing):
            _check_nothing_pending(match, draft)
        if closing:
            _finish(match, draft)
        return draft.needs_dice


def _finish(match: Match, draft: Draft) -> bool:
    """End the turn for a player who has given all but its closing order. Says whether it is finished."""
    has_played = bool(draft.orders or match.held)
    if not draft.is_finished and has_played and (closing := draft.game.closing_order()):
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
