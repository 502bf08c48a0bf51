"""A message that is ready to be pasted into webmail, for files that were written and not mailed."""

from dataclasses import dataclass
from pathlib import Path

from pbem.app.sending import Delivery, letter_for
from pbem.mail.compose import draft, pasteable, subject_of
from pbem.match.match import Match


@dataclass(frozen=True)
class Attachment:
    name: str
    text: str
    email: str
    """An `.eml` file with it attached, which a mail program opens ready to send."""


@dataclass(frozen=True)
class ReadyMessage:
    to: str
    subject: str
    body: str
    """It holds every file, so that it needs no attachment."""
    files: list[Attachment]


def sent_folder(match: Match) -> Path:
    return match.folder / "sent"


def ready_message(match: Match, delivery: Delivery) -> ReadyMessage | None:
    names, me = {path.name for path in delivery.written}, match.header.me
    letters = [letter_for(match, file, me.email) for file in match.own_files() if file.name in names]
    if not letters:
        return None
    files = [Attachment(letter.filename, letter.data.decode(), draft(letter).decode()) for letter in letters]
    return ReadyMessage(delivery.to, subject_of(letters[0]), pasteable(letters), files)
