"""Reminding the opponent that the match waits for them. It is plain mail, and no part of the match."""

from dataclasses import dataclass, replace

from pbem.app.status import status_of
from pbem.errors import PbemError
from pbem.instructions import REMINDER_EMAIL
from pbem.mail.account import load_account
from pbem.mail.compose import TAG, Person, match_subject, new_message, stamp
from pbem.match.durations import HOUR, show_date, show_duration
from pbem.match.match import Match
from pbem.match.pending import pending_notes
from pbem.next_steps import Action


@dataclass(frozen=True)
class Reminder:
    to: str
    subject: str
    body: str
    mailed: bool = False


def write_reminder(match: Match) -> Reminder:
    """Ready to be pasted into an email."""
    match.check_not_over()
    status, header = status_of(match), match.header
    if status.outbox:
        raise PbemError("Your opponent waits for a file of yours.", Action.SEND("Send it."), reason="unsent")
    if status.to_move == "me" and not _awaits_answer(match):
        raise PbemError("It is your move.", Action.STATUS("See where the match stands."), reason="your-move")
    what = "your answer" if status.to_move == "me" or not match.is_accepted else "your move"
    news = f"Our match of {header.title} waits for {what}."
    if (timing := status.time) and status.to_move == "opponent":
        if timing.waited >= HOUR:
            news += f" By my clock it has done so for {show_duration(timing.waited)}."
        if timing.due:
            news += f" The time limit for it is {show_date(timing.due)}."
    subject = match_subject(header.title, header.invitation[:16].hex())
    return Reminder(
        match.address, f"{TAG} {subject}", REMINDER_EMAIL.format(news=news, sender=header.me.name)
    )


def send_reminder(match: Match) -> Reminder:
    """Mail it by the player's account. With none, it is only written."""
    reminder, account = write_reminder(match), load_account(match.home.folder)
    if account is None:
        return reminder

    from pbem.mail.smtp import send_message

    sender, subject = Person(match.header.me.name, account.address), reminder.subject.removeprefix(f"{TAG} ")
    message = new_message(sender, Person("", reminder.to), subject, reminder.body)
    stamp(message)
    send_message(account, message)
    return replace(reminder, mailed=True)


def _awaits_answer(match: Match) -> bool:
    pending = pending_notes(match)
    return bool(pending.proposed or pending.refused)
