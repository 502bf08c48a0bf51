"""Signing a turn, and getting signed files to the opponent: by mail, by hand, or into a folder."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from pbem.app.comments import checked_comment
from pbem.errors import PbemError
from pbem.files import write_file
from pbem.match.closing import close_if_due
from pbem.match.draft import ends_at_dice, sign_if_ready
from pbem.match.match import Match, Outgoing
from pbem.match.pending import is_closing_due, pending_notes
from pbem.match.people import checked_address
from pbem.next_steps import Action

if TYPE_CHECKING:
    from pbem.app.rolling import Rolls
    from pbem.mail.account import Account
    from pbem.mail.compose import Letter

__all__ = ["Delivery", "Outgoing", "mail_files", "resend", "send", "send_signed"]


@dataclass
class Delivery:
    """What has left the outbox. A file leaves it only once it is safely mailed or written."""

    to: str
    signed: int | None = None
    """The number of the turn that was signed for it."""
    closed: bool = False
    """Whether a closing note was signed for it."""
    rolls: "Rolls | None" = None
    """The dice that the keeper gave on the way."""
    mailed: list[Outgoing] = field(default_factory=list)
    overtaken: list[Outgoing] = field(default_factory=list)
    """Those that another pbem, such as one that watches, mailed while this one was about to."""
    written: list[Path] = field(default_factory=list)
    """Files for the player to attach."""
    drafts: list[Path] = field(default_factory=list)
    """For each of those, an email that is ready to be sent."""
    to_paste: Path | None = None
    """The text of one message that holds them all, for a mail program that opens no such email."""
    fault: PbemError | None = None
    """Why the rest is still in the outbox, or why the turn was not signed."""
    copy_fault: PbemError | None = None
    """Why the account's sent mail has no copy yet. The next sync puts one there."""

    @property
    def is_empty(self) -> bool:
        return not (self.mailed or self.overtaken or self.written or self.fault)


def send(
    match: Match,
    comment: str = "",
    *,
    now: bool = False,
    by_links: bool = False,
    out: Path | None = None,
    by_hand: Path | None = None,
) -> Delivery:
    """Sign the turn if it is ready, or `now` as it is, or else a closing note, and deliver all that waits.

    With a keeper, dice that the turn ends on are got first, unless they are to come `by_links` from the
    opponent. If they leave the player a decision, the sitting goes on and nothing more is signed.

    Files are written to `out` if that is given, and otherwise mailed. With no account they are written,
    each with a ready email, to the folder `by_hand` or else to one of the match's own.
    """
    rolls, signed, closed, fault = None, None, False, None
    comment = checked_comment(comment)
    try:
        if match.is_my_move and match.appointments:
            rolls = _consult_keeper(match, now=now, by_links=by_links)
        draft = match.draft if rolls else None
        is_to_go_on = draft is not None and draft.end.holder == match.seat and not now
        if not is_to_go_on and sign_if_ready(match, comment, now=now):
            signed = match.ledger.sequence
        closed = _close(match, comment)
    except PbemError as error:
        if not match.journal.outbox():
            raise
        fault = error  # What is signed already goes all the same.
    delivery = _deliver(match, match.outbox(), out, by_hand)
    return replace(delivery, signed=signed, closed=closed, rolls=rolls, fault=delivery.fault or fault)


def send_signed(match: Match) -> Delivery:
    """Deliver what waits, such as a proposal, and sign nothing more."""
    return _deliver(match, match.outbox(), None, None)


def _close(match: Match, comment: str) -> bool:
    if not is_closing_due(match):
        return False
    if match.appointments:
        from pbem.app.keeper_checks import check_keepers

        if check := check_keepers(match):
            check.stop_for_news()
    return close_if_due(match, comment)


def _consult_keeper(match: Match, *, now: bool, by_links: bool) -> "Rolls | None":
    """Get any dice that the turn ends on, and otherwise check the count before the opponent's is settled."""
    from pbem.app.keeper_checks import check_keepers
    from pbem.app.rolling import get_dice

    if match.journal.outbox() and pending_notes(match).any and not now:
        return None
    may_roll = match.keeper is not None and not by_links
    if match.awaits_keeper or (may_roll and ends_at_dice(match, closing=not now, now=now)):
        return get_dice(match, now=now)
    if check := check_keepers(match, wait=match.must_check_keeper):
        check.stop_for_news()
    return None


def resend(
    match: Match,
    first: int | None = None,
    *,
    to: str | None = None,
    out: Path | None = None,
    by_hand: Path | None = None,
) -> Delivery:
    """Deliver the same bytes again, from turn `first` on or else all that is not yet answered.

    `to` is the opponent's new address, for this and later files.
    """
    own = match.own_files()
    files = _unanswered(match, own) if first is None else [file for file in own if file.sequence >= first]
    if not files:
        raise PbemError(
            "You have signed no such file.", Action.LOG("See who wrote each turn."), reason="no-such-turn"
        )
    if to:
        match.redirect(checked_address(to))
    return _deliver(match, files, out, by_hand, again=True)


def mail_files(
    match: Match,
    files: Sequence[Outgoing],
    account: "Account",
    *,
    again: bool = False,
    automatic: Collection[bytes] = (),
) -> Delivery:
    """Mail them in turn, up to the first that fails. Unless `again`, only those that still wait.

    `automatic` has the hashes of those that were signed with nobody present.
    """
    from pbem.mail.lock import sending_alone
    from pbem.mail.sending import send_letter

    delivery, home = Delivery(match.address), match.home.folder
    for file in files:
        try:
            with sending_alone(home):
                if not again and all(entry.hash != file.hash for entry in match.journal.outbox()):
                    delivery.overtaken.append(file)
                    continue
                letter = letter_for(match, file, account.address)
                send_letter(home, account, replace(letter, automatic=file.hash in automatic))
                delivery.mailed.append(file)
                match.mark_sent(file)
        except PbemError as error:
            error.next_step += "The file is signed and kept:" + Action.SEND("send it again.")
            delivery.fault = error
            break
    return delivery


def _unanswered(match: Match, own: list[Outgoing]) -> list[Outgoing]:
    """Or else the player's last file."""
    theirs = match.journal.last(0 if match.seat else 1)
    if theirs is None:
        return own
    # Once they have written, they have had the invitation; a note may bear their own turn's number.
    return [file for file in own if file.sequence >= theirs.sequence and file.kind != "invitation"] or own[
        -1:
    ]


def _deliver(
    match: Match, files: Sequence[Outgoing], out: Path | None, by_hand: Path | None, *, again: bool = False
) -> Delivery:
    if not files:
        return Delivery(match.address)
    if out:
        return Delivery(match.address, written=[_write(match, file, out) for file in files])

    from pbem.mail.account import load_account

    account = load_account(match.home.folder)
    if account is None:
        return _write_with_drafts(match, files, by_hand)
    delivery = mail_files(match, files, account, again=again)
    if not delivery.fault:
        delivery.copy_fault = _keep_copies(match.home.folder, account)
    return delivery


def _keep_copies(home: Path, account: "Account") -> PbemError | None:
    from pbem.mail.sending import file_copies, waiting_copies

    if waiting_copies(home):
        from pbem.mail.imap import open_mailbox

        try:
            with open_mailbox(account) as mailbox:
                file_copies(home, mailbox)
        except PbemError as error:
            return error
    return None


def _write(match: Match, file: Outgoing, folder: Path) -> Path:
    write_file(folder / file.name, file.text.encode())
    match.mark_sent(file)
    return folder / file.name


def _write_with_drafts(match: Match, files: Sequence[Outgoing], folder: Path | None) -> Delivery:
    from pbem.mail.compose import draft, pasteable

    letters = [letter_for(match, file, match.header.me.email) for file in files]
    name, text = Path(files[-1].name).with_suffix(".email.txt"), pasteable(letters).encode()
    folder = folder or match.folder / "sent"
    try:
        write_file(folder / name, text)
    except PermissionError:
        folder = match.folder / "sent"
        write_file(folder / name, text)
    delivery = Delivery(match.address, to_paste=folder / name)
    for file, letter in zip(files, letters, strict=True):
        delivery.drafts.append(path := folder / Path(file.name).with_suffix(".eml"))
        write_file(path, draft(letter))
        delivery.written.append(_write(match, file, folder))
    return delivery


def letter_for(match: Match, file: Outgoing, sender: str) -> "Letter":
    from pbem.mail.compose import Letter, Person

    header = match.header
    opponent = Person(header.opponent.name if header.opponent.fingerprint else "", match.address)
    return Letter(
        Person(header.me.name, sender),
        opponent,
        header.title,
        header.invitation[:16].hex(),
        file.name,
        file.text.encode(),
        invitation=file.kind == "invitation",
    )
