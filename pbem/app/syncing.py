"""Fetching turns from the mail account, answering dice and sending what waits: once, or as mail comes."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace

from msgspec import structs

from pbem.app.progress import Progress, quietly
from pbem.app.receiving import Incoming, take_in
from pbem.app.sending import Delivery, mail_files
from pbem.app.status import status_of
from pbem.app.watching import BackOff, Outage, keep_watching, may_pass
from pbem.errors import PbemError, TryAgain
from pbem.mail.account import require_account
from pbem.mail.bookmarks import Bookmarks
from pbem.mail.finding import find_turns
from pbem.mail.findings import Findings
from pbem.mail.imap import INBOX, Mailbox, open_mailbox
from pbem.mail.sending import file_copies
from pbem.match.home import Home
from pbem.match.match import Match
from pbem.match.pending import is_closing_due, pending_notes
from pbem.match.unattended import answer_unattended, close_unattended, why_unanswered
from pbem.rules import CannotJudge


@dataclass
class Round:
    """One fetch, and the sending that followed."""

    incoming: Incoming
    deliveries: list[Delivery] = field(default_factory=list)
    """One for each match that signed or mailed something."""
    errors: list[PbemError] = field(default_factory=list)
    """Of signing and sending. One match's trouble does not hold up the others."""
    in_play: list[Match] = field(default_factory=list)
    """The matches that it sent for, and that are not over."""
    calling: list[Match] = field(default_factory=list)
    """Those that need a person, for a reason that no earlier round has told of."""
    unanswered: list[tuple[Match, str]] = field(default_factory=list)
    """Those whose opponent waits for dice that could not be sent, each with the reason. It is given once."""
    time_warnings: list[tuple[Match, str]] = field(default_factory=list)

    @property
    def has_news(self) -> bool:
        return bool(
            self.incoming.files
            or self.incoming.skipped
            or self.deliveries
            or self.errors
            or self.unanswered
            or self.time_warnings
            or self.incoming.has_news_of_keepers
        )


class MailSync:
    """It never accepts an invitation, a proposal or a declared step: those are for a person."""

    def __init__(self, home: Home, only: str | None = None, progress: Progress = quietly) -> None:
        """With `only`, it still fetches for every match, and sends for the one of that name."""
        self._account = require_account(home.folder)
        home.unlock()  # While a person is here, and before a connection is open.
        self.address = self._account.address
        self._home = home
        self._only = only
        self._progress = progress
        self._held: set[bytes] = set()
        """Files that the server has refused for good, which are not offered to it again."""
        self._automatic: set[bytes] = set()
        """Files that were signed in a round, and so by nobody."""
        self._told: set[str] = set()
        """The folders whose trouble an earlier round has named."""
        self._needs: dict[str, object] = {}
        self._reasons: dict[str, tuple[int, str]] = {}
        self._warned: dict[str, int | None] = {}
        self._back_off = BackOff()

    def once(self, *, everything: bool = False) -> Round:
        """With `everything`, search every folder again from the start."""
        round = None
        try:
            with open_mailbox(self._account) as mailbox:
                round = self._run(mailbox, everything)
                file_copies(self._home.folder, mailbox)
        except PbemError as error:
            if round is None:
                raise
            round.errors.append(error)
        return round

    def watch(self, interval: float) -> Generator[Round | Outage, None, None]:
        """Run a round whenever mail comes, and every `interval` seconds, until the caller closes this."""
        return keep_watching(self._account, lambda mailbox: self._rounds(mailbox, interval), self._back_off)

    def _rounds(self, mailbox: Mailbox, interval: float) -> Iterator[Round]:
        is_copy_refused = False
        while True:
            round = self._run(mailbox)
            yield round
            try:
                file_copies(self._home.folder, mailbox)
            except TryAgain as error:
                if not is_copy_refused:
                    yield Round(Incoming([]), errors=[error])
                is_copy_refused = True
            else:
                is_copy_refused = False
            if refused := next((error for error in round.errors if error.reason == "login"), None):
                raise refused
            if any(map(may_pass, round.errors)):
                mailbox.wait(min(self._back_off.next_pause(), interval))
            else:
                self._back_off.reset()
                mailbox.wait(interval)

    def _run(self, mailbox: Mailbox, everything: bool = False) -> Round:
        waiting = {entry.hash for match in self._home.matches() for entry in match.journal.outbox()}
        round = Round(self._fetch(mailbox, everything))
        self._name_troubles(mailbox, round)
        try:
            matches = [self._home.match(self._only)] if self._only else self._home.matches()
        except PbemError as error:
            if not round.has_news:
                raise
            round.errors.append(error)  # What was fetched is saved, and must still be told of.
            return round
        for match in matches:
            self._send(match, round, waiting)
        round.in_play = [match for match in matches if not match.result]
        for match in round.in_play:
            self._warn_of_time(match, round)
        for match in matches:
            if (need := _need_for_a_person(match)) and need != self._needs.get(match.name):
                self._needs[match.name] = need
                round.calling.append(match)
        return round

    def _warn_of_time(self, match: Match, round: Round) -> None:
        """Once for each deadline. The player's own calls for them again."""
        timing = status_of(match).time
        if timing and timing.warning and self._warned.get(match.name) != timing.due:
            self._warned[match.name] = timing.due
            round.time_warnings.append((match, timing.warning))
            self._needs.pop(match.name, None)

    def _fetch(self, mailbox: Mailbox, everything: bool) -> Incoming:
        bookmarks, matches = Bookmarks(self._home.folder, self._account), self._home.matches()
        if everything:
            bookmarks.forget()
        rebuilding = everything or not matches or not all(m.is_live or m.result for m in matches)
        # Sent mail shows whether another copy of a match has signed something.
        folders = mailbox.all_folders() if rebuilding else mailbox.arrival_folders() + mailbox.sent_folders()
        senders = sorted({address for match in matches if not match.result for address in _writers(match)})
        findings = Findings()
        for folder in dict.fromkeys(folders):
            self._progress(f"Searching {folder}")
            for message in mailbox.unseen(folder, bookmarks, senders):
                findings.add(find_turns(message, f"a message in {folder}"))
        self._progress("")
        findings.bounces = [bounce for bounce in findings.bounces if bounce.ours]
        incoming = take_in(self._home, findings)
        bookmarks.save()
        new = [file for file in incoming.files if file.outcome != "duplicate"]
        return structs.replace(incoming, files=new)

    def _name_troubles(self, mailbox: Mailbox, round: Round) -> None:
        """Each once, until it has passed. Turns seldom lie outside the inbox, so only that is an error."""
        new = {folder: trouble for folder, trouble in mailbox.troubles.items() if folder not in self._told}
        self._told = set(mailbox.troubles)
        if INBOX in new:
            round.errors.append(new.pop(INBOX))
        skipped = [*round.incoming.skipped, *(trouble.message for trouble in new.values())]
        round.incoming = structs.replace(round.incoming, skipped=skipped)

    def _answer(self, match: Match, round: Round) -> bool:
        """Sign what needs no person, and say whether there was any such turn."""
        if match.is_my_move and match.appointments:
            from pbem.app.keeper_checks import check_keepers
            from pbem.app.rolling import roll_unattended

            is_checked = any(check.match.name == match.name for check in round.incoming.keeper_checks)
            check = None if is_checked else check_keepers(match)
            if check and (check.faults or check.warnings):
                round.incoming.keeper_checks.append(check)
            if match.keeper:
                try:
                    roll_unattended(match)
                except TryAgain as error:  # If nothing is signed yet, the opponent can answer the dice.
                    if match.awaits_keeper:
                        self._say_why(match, error.message.rstrip("."), round)
        if answer_unattended(match):
            return True
        self._say_why(match, why_unanswered(match), round)
        return False

    def _say_why(self, match: Match, reason: str, round: Round) -> None:
        if reason and self._reasons.get(match.name) != (match.ledger.sequence, reason):
            self._reasons[match.name] = match.ledger.sequence, reason
            round.unanswered.append((match, reason))

    def _send(self, match: Match, round: Round, waiting: set[bytes]) -> None:
        """`waiting` has the files that were signed before the round."""
        delivery = Delivery(match.address)
        try:
            if self._answer(match, round):
                delivery.signed = match.ledger.sequence
            close_unattended(match)
        except CannotJudge as error:
            self._say_why(match, error.message.rstrip("."), round)
        except PbemError as error:
            round.errors.append(error)
        try:
            files = [file for file in match.outbox() if file.hash not in self._held]
            self._automatic |= {file.hash for file in files} - waiting
            mailed = mail_files(match, files, self._account, automatic=self._automatic)
            delivery = replace(mailed, signed=delivery.signed, overtaken=[])
        except PbemError as error:
            round.errors.append(error)
        if delivery.fault:
            round.errors.append(delivery.fault)
            if delivery.fault.reason == "mail-refused":
                self._held.update(file.hash for file in files)
        if delivery.signed or delivery.mailed:
            round.deliveries.append(delivery)


def _writers(match: Match) -> list[str]:
    referee = match.header.referee
    return [match.address, referee.email] if referee and referee.email else [match.address]


def _need_for_a_person(match: Match) -> object:
    """Nothing if the match needs nobody, and otherwise a value that changes with each new need."""
    if not match.is_accepted:
        return None
    pending, head = pending_notes(match), match.ledger.head
    if (ending := match.ending) and ending.is_final:
        return None
    if pending.offered or pending.objection:
        return head, [signed.hash for signed in pending.offered], pending.objection
    return head if match.is_my_move or is_closing_due(match) else None
