"""A message that is ready to be pasted into webmail, for files that were written and not mailed."""

from dataclasses import dataclass
from pathlib import Path

from pbem.app.sending import Delivery, letter_for
from pbem.instructions import PASTED_EMAIL
from pbem.mail.compose import compose, draft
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
    what = "invites you to play" if letters[0].invitation else "has sent you the next file in your match of"
    greeting = PASTED_EMAIL.format(sender=me.name, what=what, game=match.header.title)
    body = "\n".join([greeting, *(file.text for file in files)])
    return ReadyMessage(delivery.to, str(compose(letters[0])["Subject"]), body, files)
