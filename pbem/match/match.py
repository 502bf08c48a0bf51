"""One match on disk. Reading its status loads neither the rules nor the cryptography."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct

from pbem.engine.nodes import Event
from pbem.errors import PbemError, TryAgain
from pbem.match import live
from pbem.match.journal import Entry, Journal
from pbem.match.profile import Profile
from pbem.match.stored import Arrived, Dropped, Header, KeptCount, KeptReceipt, LostSitting, SavedDraft, Scene
from pbem.next_steps import Action
from pbem.protocol.endings import Ending, LastWords
from pbem.protocol.ledger import Appointment, Ledger, lapsed_appointment
from pbem.protocol.messages import Agreement, Closing, Invitation, Keeper, Result, Ruling, Seat, Standing

if TYPE_CHECKING:
    from pbem.engine.game import Game
    from pbem.match.rules import MatchRules
    from pbem.protocol.signed import Signed

JOURNAL = "journal.sqlite"

T = TypeVar("T")


class Outgoing(Struct, frozen=True):
    """A signed file of the player's own. It is journalled, and only this text is ever sent."""

    hash: bytes
    kind: str
    """The type of its message, such as `invitation`, `turn` or `refusal`."""
    sequence: int
    name: str
    """A file name. Names sort in the order in which the files are to be received."""
    text: str


class Match:
    def __init__(self, home: Profile, folder: Path) -> None:
        self.home = home
        self.folder = folder
        self.name = folder.name
        self.journal = Journal(folder / JOURNAL)
        self._last_read: tuple[bytes, Ledger] | None = None

    @property
    def header(self) -> Header:
        return self._fact("header", Header)

    @cached_property
    def seat(self) -> Seat:
        return self.header.seat

    @property
    def names(self) -> tuple[str, str]:
        """The players', by seat."""
        me, opponent = self.header.me.name, self.header.opponent.name
        return (opponent, me) if self.seat else (me, opponent)

    @property
    def scene(self) -> Scene:
        """The last signed position, in brief."""
        return self._fact("scene", Scene)

    @property
    def is_accepted(self) -> bool:
        return self.journal.last() is not None

    @property
    def is_live(self) -> bool:
        return live.is_live(self.journal)

    @property
    def ledger(self) -> Ledger:
        return self.ledger_before(2**31)

    def ledger_before(self, sequence: int) -> Ledger:
        entry = self.journal.last(before=sequence)
        if entry is None:
            raise PbemError(
                f"{self.header.opponent.email} has not accepted the invitation yet.",
                Action.RECEIVE("When their acceptance comes, take it in."),
                reason="not-accepted",
            )
        if self._last_read is None or self._last_read[0] != entry.hash:
            self._last_read = entry.hash, self.journal.part("ledger", entry.hash, Ledger)
        return self._last_read[1]

    @property
    def standing(self) -> Standing:
        """The last signed position; before the acceptance, the one that the invitation gives."""
        return self.ledger.standing if self.is_accepted else self._fact("start", Standing)

    @property
    def last_words(self) -> LastWords:
        words = LastWords()
        for entry in (*self.journal.shelf("note"), *self.journal.shelf("ruling")):
            if entry.kind == "resignation":
                words.resigned.add(entry.seat)
            elif entry.kind in ("closing", "ruling"):
                note = self.signed(entry.hash).message
                if isinstance(note, Closing):
                    words.closings.append((entry.seat, note))
                elif isinstance(note, Ruling):
                    words.rulings.append(note)
        return words

    @property
    def ending(self) -> Ending | None:
        last, words = self.journal.last(), self.last_words
        ending = words.ending(self.ledger, last.seat, self.is_in_chain) if last else None
        if ending and self.scene.result and not words.imposed:
            return Ending(Result(ending.result.winner, self.scene.result), ending.claimed_by)
        return ending

    @property
    def result(self) -> Result | None:
        ending = self.ending
        return ending.result if ending else None

    @property
    def open_ruling(self) -> Ruling | None:
        """The referee's ruling that has yet to be carried out."""
        if not self.journal.shelf("ruling"):
            return None
        return self.last_words.open_ruling(self.ledger, self.is_in_chain)

    def is_in_chain(self, hash: bytes) -> bool:
        entry = self.journal.entry(hash)
        return entry.shelf == "chain" if entry else hash == self.header.match

    @property
    def is_my_move(self) -> bool:
        """Whether the next turn is the player's to sign."""
        return self.is_accepted and not self.result and self.ledger.standing.holder == self.seat

    def check_not_over(self) -> None:
        if self.result:
            raise PbemError("The match is over.", Action.AUDIT("Check it from the start."), reason="over")

    @property
    def draft(self) -> SavedDraft | None:
        """The unsigned turn, if one was begun from the present position."""
        saved = self.journal.fact("draft", SavedDraft)
        return saved if saved and saved.basis == basis(self.ledger) else None

    @cached_property
    def rules(self) -> "MatchRules":
        from pbem.match.attachments import JournalAttachments
        from pbem.match.rules import MatchRules

        invitation = self.invitation.message
        assert isinstance(invitation, Invitation)
        return MatchRules(invitation.terms, JournalAttachments(self.journal), self.header.names)

    def set_header(self, header: Header) -> None:
        self.journal.set_fact("header", header)
        vars(self).pop("rules", None)  # They call the players by name.

    @property
    def is_bidding(self) -> bool:
        """Whether the player has no side yet, with the draft played."""
        draft = self.draft if self.is_accepted else None
        return (draft.scene if draft else self.scene).seats[self.seat] not in ("", *self.header.side_names)

    @cached_property
    def invitation(self) -> "Signed":
        return self.signed(self.header.invitation)

    def signed(self, hash: bytes) -> "Signed":
        from pbem.protocol.signed import Signed

        return Signed(self.journal.signed(hash))

    def game(self) -> "Game[Any]":
        """The game as the player sees it: the last signed position with the draft played on it."""
        if not self.is_accepted:
            return self.rules.game_at(self.standing, self.rules.terms.revision)
        ledger, draft = self.ledger, self.draft
        return self.rules.game_at(draft.end if draft else ledger.standing, ledger.revision)

    def events(self, entry: Entry) -> tuple[Event, ...]:
        return self.journal.part("events", entry.hash, tuple[Event, ...])

    def unanswered(self) -> list[Entry]:
        """The opponent's messages in the chain since the player's last."""
        mine = self.journal.last(self.seat)
        return self.journal.shelf("chain", mine.sequence + 1 if mine else 0)

    @property
    def arrived_at(self) -> int:
        """When the chain's last message was taken in, if it is the opponent's and the match keeps time."""
        arrived = self.journal.fact("arrived", Arrived)
        return arrived.time if arrived and arrived.head == self.ledger.head else 0

    @property
    def has_cards(self) -> bool:
        """Whether a deck has been declared, if only in the draft."""
        if not self.is_accepted:
            return False
        draft = self.draft
        return bool(self.ledger.cards or (draft and any(step.cards for step in draft.steps)))

    # The keeper

    @property
    def keeper(self) -> Keeper | None:
        appointment = self.ledger.appointment if self.is_accepted else None
        return appointment.keeper if appointment else None

    @property
    def appointments(self) -> list[Appointment]:
        """All whose counts are checked: the ledger's, and any that the player consented to and that lapsed.

        An opponent who could have made such a one may have done so in secret, for a try at a roll.
        """
        if not self.is_accepted or (ledger := self.ledger).format == 1:
            return []
        entries = [entry for entry in self.journal.shelf("note") if entry.kind in ("proposal", "agreement")]
        notes = [(entry, self.signed(entry.hash).message) for entry in entries]
        own = {
            note.proposal if isinstance(note, Agreement) else entry.hash
            for entry, note in notes
            if entry.seat == self.seat
        }
        lapsed = (lapsed_appointment(ledger, entry.hash, note) for entry, note in notes if entry.hash in own)
        return [*ledger.appointments, *filter(None, lapsed)]

    @property
    def receipt(self) -> bytes | None:
        """The keeper's answer to the open draw, if it has come."""
        draw, kept = self.ledger.at_keeper, self.journal.fact("receipt", KeptReceipt)
        return kept.receipt if draw and kept and kept.turn == draw.turn else None

    @property
    def awaits_keeper(self) -> bool:
        """The player has signed a turn whose dice have yet to come."""
        return self.is_my_move and self.ledger.at_keeper is not None and self.receipt is None

    @property
    def held(self) -> list[bytes]:
        """The hashes of the turns of the player's sitting, which are signed and not yet in any file."""
        return self.journal.fact("held", list[bytes]) or []

    @property
    def counts(self) -> dict[str, KeptCount]:
        """The last that each appointment's keeper gave, by its id."""
        return self.journal.fact("counts", dict[str, KeptCount]) or {}

    @property
    def dropped_roll(self) -> Dropped | None:
        """Until play goes on from it."""
        dropped = self.journal.fact("dropped", Dropped)
        return dropped if dropped and dropped.head == self.ledger.head else None

    @property
    def lost_sitting(self) -> LostSitting | None:
        lost = self.journal.fact("lost", LostSitting)
        if lost is None or self.ledger.sequence >= lost.first:
            return None
        return None if self.journal.fact("forced", bytes) == self.ledger.head else lost

    @property
    def must_check_keeper(self) -> bool:
        """A rebuilt match signs no turn until the keeper has told it of any sitting that was lost."""
        return bool(self.journal.fact("must-check", bool) and self.keeper and self.is_my_move)

    @property
    def may_sign(self) -> bool:
        """Whether this copy is sure to know all that the player has signed."""
        return self.is_live and not (self.lost_sitting or self.must_check_keeper)

    # The outbox

    def outbox(self) -> list[Outgoing]:
        return [self._outgoing(entry) for entry in self.journal.outbox()]

    def own_files(self) -> list[Outgoing]:
        """Everything that the player has signed, oldest first."""
        return [self._outgoing(entry) for entry in self.journal.own()]

    @property
    def address(self) -> str:
        """Where the opponent's files go."""
        return self.journal.fact("address", str) or self.header.opponent.email

    def redirect(self, address: str) -> None:
        self.journal.set_fact("address", address)

    def mark_sent(self, file: Outgoing) -> None:
        self.journal.mark_sent(file.hash)

    # Changing it

    @contextmanager
    def changing(self, *, keep: bool = True) -> Iterator[None]:
        """Hold the match against other commands, and keep all that is done inside or none of it."""
        outermost = not self.journal.is_changing
        with self.journal.changing(keep=keep):
            yield
        if outermost and keep:
            with suppress(OSError, TryAgain):  # The change is safe, and the next one renews instead.
                live.renew(self.journal)

    def _outgoing(self, entry: Entry) -> Outgoing:
        name = f"{self.name}-{entry.sequence:04}"
        if entry.kind in ("invitation", "acceptance"):
            name += f"-{entry.kind}"
        elif entry.kind in ("turn", "amendment"):
            name += "-turn"
        else:
            name += f"-turn_{entry.kind}-{entry.hash[:2].hex()}"
        text = self.journal.file(entry.hash) or ""
        return Outgoing(entry.hash, entry.kind, entry.sequence, f"{name}.pbem", text)

    def _fact(self, name: str, kind: type[T]) -> T:
        value = self.journal.fact(name, kind)
        if value is None:
            raise PbemError(f"{self.journal.path} is not a whole match.", "Move its folder elsewhere.")
        return value


def basis(ledger: Ledger) -> str:
    at_keeper = f"/{ledger.at_keeper.turn.hex()}" if ledger.at_keeper else ""
    cards = f"/{ledger.cards.hex()}" if ledger.cards else ""
    draws = f"{ledger.draws}/{ledger.open is not None}{at_keeper}"
    return f"{ledger.position_hash}/{ledger.revision}/{draws}{cards}"
