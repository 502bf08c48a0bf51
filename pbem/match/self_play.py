"""Two throwaway players on one computer, who exchange real files. The built-in player gives their orders."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pbem.engine.nodes import Event
from pbem.engine.pack import Pack
from pbem.errors import PbemError
from pbem.match.closing import close_if_due
from pbem.match.draft import drafting, sign_turn
from pbem.match.home import Home
from pbem.match.identity import Identity
from pbem.match.match import Match, Outgoing
from pbem.match.opening import BY_BID, invite
from pbem.match.received import Received, by_sitting
from pbem.match.receiving import receive
from pbem.match.unattended import answer_unattended, needs_no_person
from pbem.protocol.keys import Secret
from pbem.protocol.messages import Keeper, Referee


@dataclass(frozen=True)
class Exchange:
    file: Outgoing
    received: Received
    events: tuple[Event, ...]
    """The file's own. `received` also has the dice that its reader went on to roll."""
    by_person: bool
    """It held a decision, so it could not have been written unattended."""


class SelfPlay:
    def __init__(
        self,
        folder: Path,
        pack: Pack,
        scenario: str,
        side: str = "",
        options: Mapping[str, str] | None = None,
        keeper: tuple[Keeper, Callable[[Match], object]] | None = None,
        referee: Referee | None = None,
    ) -> None:
        """Make both players, and have the second accept the first's invitation. `side` is the first's.

        A `keeper` comes with the function that gets a draft's dice from it.
        """
        appointed = keeper[0] if keeper else None
        self._get_dice = keeper[1] if keeper else None
        side = side or pack.sides[0].id
        other = next(other.id for other in pack.sides if other.id != side)
        host, guest = (
            _new_home(folder / role, role, pack.side_name(role))
            for role in (("host", "guest") if side == BY_BID else (side, other))
        )
        inviter = invite(
            host, pack, scenario, side, guest.identity.email, options, keeper=appointed, referee=referee
        )
        invitation = self._carry(inviter, guest, None)
        assert invitation.received.match
        self.homes = (host, guest)
        self.matches = (inviter, invitation.received.match)
        self.opening = (invitation, self._carry(self.matches[1], host, inviter))

    @property
    def is_over(self) -> bool:
        return self.matches[0].result is not None

    @property
    def writer(self) -> Match:
        return self.matches[self.matches[0].ledger.standing.holder or 0]

    @property
    def reader(self) -> Match:
        return self.matches[1 - self.writer.seat]

    def exchange(self) -> Exchange:
        """Have the player who holds the move write one file, and the other verify it. The last is closed."""
        writer, reader = self.writer, self.reader
        by_person = self._write(writer)
        exchange = self._carry(writer, self.homes[reader.seat], reader, by_person=by_person)
        for sender, receiver in ((reader, writer), (writer, reader)):
            if close_if_due(sender):
                (closing,) = sender.outbox()
                sender.mark_sent(closing)
                receive(self.homes[receiver.seat], [closing.text], only=receiver)
        if writer.ledger != reader.ledger:
            raise PbemError("The two players disagree on the position.", "Report this as a fault in pbem.")
        return exchange

    def close(self) -> None:
        for match in self.matches:
            match.journal.close()

    def _write(self, writer: Match) -> bool:
        """Says whether it took a person."""
        if not self._get_dice and answer_unattended(writer):
            return False
        by_person = False
        while True:
            by_person |= not needs_no_person(writer)
            with drafting(writer) as draft:
                draft.play_auto()
            if not (self._get_dice and draft.needs_dice):
                sign_turn(writer)
                return by_person
            self._get_dice(writer)

    def _carry(self, sender: Match, home: Home, match: Match | None, *, by_person: bool = True) -> Exchange:
        (file,) = sender.outbox()
        sender.mark_sent(file)
        known = match if match and match.is_accepted else None
        first = known.ledger.sequence + 1 if known else 0
        taken = receive(home, [file.text], accepting=True, only=known)
        if error := next((received.error for received in taken if received.error), None):
            raise error
        events = tuple(
            event for entry in sender.journal.shelf("chain", first) for event in sender.events(entry)
        )
        turns = (received for received in taken if received.kind != "closing")
        return Exchange(file, list(by_sitting(turns))[-1], events, by_person)


def _new_home(folder: Path, role: str, title: str) -> Home:
    home = Home(folder)
    home.adopt(Identity.create(f"{title} player", f"{role}@example.org", Secret()))
    return home
